"""Reads what a language model may know about a question. It includes no name and no id."""

import re
from dataclasses import dataclass, replace

from cas_pipeline.assessment.data.placeholders import remove_placeholders
from cas_pipeline.cas import Cas
from cas_pipeline.engine import DeclarationGroup, Reads, ReadsText
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.assessment import Mark, Submission, Target
from cas_pipeline.layers.kinds import WrongAnswer
from cas_pipeline.layers.rubric import Criterion, RubricLevel

STEM_LENGTH = 5
MIN_WORD_LENGTH = 4
"""Most shorter words are function words."""
OMISSION_MARK = "…"
_SENTENCE = re.compile(r"\S.{0,500}?(?:[.!?]+(?=\s)|$)|\S.{0,500}", re.MULTILINE)

type RubricItems = tuple[tuple[float, str], ...]
"""Pairs of points and a description."""


@dataclass(frozen=True)
class QuestionContext:
    question: str
    targets: tuple[str, ...] = ()
    reading_text: str = ""
    wrong_answers: tuple[str, ...] = ()
    levels: RubricItems = ()
    criteria: RubricItems = ()
    max_score: float = 1.0

    def compute_checksum(self) -> str:
        """Identify the question for its graded examples, whose shares do not depend on `max_score`."""
        return hash_values(self.question, self.targets, self.reading_text, self.levels, self.criteria)

    @property
    def key_text(self) -> str:
        """The question, the targets and the rubric."""
        descriptions = (description for _, description in (*self.levels, *self.criteria))
        return "\n".join([self.question, *self.targets, *descriptions])

    def shorten_reading_text(self, max_length: int) -> QuestionContext:
        """Keep the sentences of the reading text that share the most words with the key, in their original order."""
        sentences, stems = _SENTENCE.findall(self.reading_text), extract_stems(self.key_text)
        kept_indices = set()
        for index in sorted(range(len(sentences)), key=lambda index: -len(extract_stems(sentences[index]) & stems)):
            if len(sentences[index]) <= max_length:
                kept_indices.add(index)
                max_length -= len(sentences[index])
        parts = (
            sentence if index in kept_indices else OMISSION_MARK
            for index, sentence in enumerate(sentences)
            if not kept_indices.isdisjoint((index, index - 1))
        )
        return replace(self, reading_text=" ".join(parts))


def extract_stems(text: str) -> set[str]:
    return {word[:STEM_LENGTH] for word in re.findall(r"\w+", text.casefold()) if len(word) >= MIN_WORD_LENGTH}


class ContextReader(DeclarationGroup):
    def __init__(self) -> None:
        self.question, self.reading_text = ReadsText("question"), ReadsText("text", optional=True)
        self.targets, self.marks = Reads(Target, view="target"), Reads(Mark, view="target", optional=True)
        self.levels = Reads(RubricLevel, view="target", optional=True)
        self.criteria = Reads(Criterion, view="target", optional=True)
        self.wrong_answers = Reads(WrongAnswer, view="target", optional=True)
        self.submission = Reads(Submission, optional=True)

    def __call__(self, cas: Cas) -> QuestionContext:
        submission = self.submission.first(cas) or Submission()
        return QuestionContext(
            question=self.question(cas),
            targets=tuple(self._format_target(cas, target) for target in remove_placeholders(self.targets(cas))),
            reading_text=self.reading_text(cas),
            wrong_answers=tuple(sorted(answer.value or "" for answer in self.wrong_answers(cas))),
            levels=tuple(sorted((level.points, level.description or "") for level in self.levels(cas))),
            criteria=tuple((criterion.points, criterion.description or "") for criterion in self.list_criteria(cas)),
            max_score=submission.maxScore or 1.0,
        )

    def list_criteria(self, cas: Cas) -> list[Criterion]:
        return sorted(self.criteria(cas), key=lambda criterion: criterion.number)

    def _format_target(self, cas: Cas, target: Target) -> str:
        """Return the text of `target` with its marks, which the CAS holds as annotations."""
        text = target.text
        for mark in reversed(self.marks(cas)):
            if target.begin <= mark.begin <= target.end:
                offset = mark.begin - target.begin
                text = f"{text[:offset]} ({mark.points:g} P){text[offset:]}"
        return text
