"""Chooses the graded answers that a question's prompts show."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from cas_components.llm.prompts import Example
from cas_pipeline.assessment.data.normalization import Tolerance, normalize_answer
from cas_pipeline.engine import State
from cas_pipeline.io.checksums import hash_values


class Record(NamedTuple):
    question: str
    """The checksum of the question's context."""
    example: Example


class ExampleState(State):
    """The choice and the order of the examples depend only on their texts, never on their grades or the input order."""

    examples: dict[str, tuple[Example, ...]] = {}
    """By the checksum of the question's context."""

    def add_questions(self, records: Iterable[Record], max_count: int) -> ExampleState:
        """Return a state that also has up to `max_count` examples for each new question of `records`."""
        duplicates_by_question: dict[str, dict[str, list[Example]]] = defaultdict(lambda: defaultdict(list))
        for question, example in records:
            duplicates_by_question[question][_hash_answer(example.text)].append(example)
        examples = {
            question: tuple(_merge_duplicates(duplicates[key]) for key in sorted(duplicates)[:max_count])
            for question, duplicates in duplicates_by_question.items()
        }
        return ExampleState(examples=examples | self.examples)

    def select_examples(self, question: str, answer: str) -> tuple[Example, ...]:
        """Return the examples for `answer`. An example gets only its predecessors, so it never sees its own grade."""
        key = _hash_answer(answer)
        return tuple(takewhile(lambda example: _hash_answer(example.text) != key, self.examples.get(question, ())))


def _hash_answer(text: str) -> str:
    return hash_values(normalize_answer(text, Tolerance.CASE))


def _merge_duplicates(duplicates: list[Example]) -> Example:
    return Example(min(text for text, _ in duplicates), fmean(share for _, share in duplicates))
