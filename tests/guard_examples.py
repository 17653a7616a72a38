"""Runs answers through the standard pipeline, up to its safeguards."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.slicing import sliced
from cas_pipeline.layers.meaning import Conflict, Evasion, Restatement

CASES_FILE = Path(__file__).with_name("guard_cases.txt")


@cache
def load_safeguard_flow(language):
    return Flow(sliced(load_pipeline("standard"), None, "analysis/restatements"), language)


def annotate_safeguards(answers, target, question="", language="de", text="", **key_settings):
    targets = [target] if isinstance(target, str) else target
    question_data = Question(
        question,
        tuple(Target(str(number), target_text) for number, target_text in enumerate(targets, 1)),
        text,
        **key_settings,
    )
    documents = [
        create_answer_cas(Answer(str(number), question_data, answer), language) for number, answer in enumerate(answers)
    ]
    return [job.cas for job in load_safeguard_flow(language).annotate(documents)]


def get_findings(cas):
    """Return the kinds of evasion and conflict, or 'same' for a restatement."""
    kinds = {finding.kind for layer in (Evasion, Conflict) for finding in cas.select(layer)}
    return {"same"} if cas.select(Restatement) else kinds


class SafeguardCase(NamedTuple):
    language: str
    question: str
    target: str
    text: str
    expected: dict[str, str]
    """For each answer, the expected finding."""


def read_safeguard_cases(path=CASES_FILE):
    for block in path.read_text(encoding="utf-8").split("\n\n")[1:]:
        language, *lines = block.strip().splitlines()
        fields = dict(line.split(" ", 1) for line in lines)
        context = fields.pop("Q"), fields.pop("T"), fields.pop("R", "")
        expected = {answer.strip(): kind for kind, answers in fields.items() for answer in answers.split("|")}
        yield SafeguardCase(language, *context, expected)


def find_unexpected_findings(case):
    """Return the findings of the answers for which they are not as `case` expects."""
    documents = annotate_safeguards(case.expected, case.target, case.question, case.language, case.text)
    actual = dict(zip(case.expected, map(get_findings, documents), strict=True))
    return {
        answer: actual[answer]
        for answer, kind in case.expected.items()
        if not _matches_expectation(actual[answer], kind)
    }


def _matches_expectation(actual, kind):
    return not actual if kind == "open" else "same" not in actual if kind == "unsure" else kind in actual
