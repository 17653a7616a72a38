"""Reads a question and its answer key from a CAS, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cas_components.lang import Language, get_language
from cas_pipeline.assessment.data.placeholders import remove_placeholders
from cas_pipeline.cas import Cas
from cas_pipeline.engine import DeclarationGroup, Reads, ReadsText
from cas_pipeline.layers.assessment import Mark, Submission, Target
from cas_pipeline.layers.kinds import KeySettings, WrongAnswer


class KeyText(NamedTuple):
    """A target, one of its variants or a known wrong answer, as written."""

    text: str
    marks: tuple[tuple[int, float], ...] = ()
    """The offset and the points of each mark such as "(2 P)", which `text` no longer contains."""


@dataclass(frozen=True)
class QuestionKey:
    language: Language
    text: str
    """The question, as written."""
    targets: tuple[KeyText, ...]
    max_score: float = 1.0
    kind: str = ""
    """The stated kind; empty if it is to be inferred."""
    tolerance: str = ""
    """Absolute, as in "0.5", or relative, as in "2%"; empty if it is not stated."""
    required: int = 0
    wrong_answers: tuple[str, ...] = ()


class QuestionKeyReader(DeclarationGroup):
    def __init__(self) -> None:
        self.question, self.submission = ReadsText("question"), Reads(Submission, optional=True)
        self.targets, self.marks = Reads(Target, view="target"), Reads(Mark, view="target", optional=True)
        self.settings = Reads(KeySettings, view="target", optional=True)
        self.wrong_answers = Reads(WrongAnswer, view="target", optional=True)

    def __call__(self, cas: Cas) -> QuestionKey:
        settings, marks = self.settings.first(cas) or KeySettings(), self.marks(cas)
        return QuestionKey(
            get_language(cas.language),
            self.question(cas),
            tuple(_read_key_text(target, marks) for target in remove_placeholders(self.targets(cas))),
            self._read_max_score(cas),
            settings.kind or "",
            settings.tolerance or "",
            settings.required,
            tuple(wrong_answer.value or "" for wrong_answer in self.wrong_answers(cas)),
        )

    def group_by_question(self, cases: Sequence[Cas]) -> list[list[Cas]]:
        """Return groups of CASes with one `QuestionKey`. They share their target view through the context cache."""
        groups: dict[object, list[Cas]] = {}
        for cas in cases:
            groups.setdefault((self.targets.first(cas), self.question(cas), self._read_max_score(cas)), []).append(cas)
        return list(groups.values())

    def _read_max_score(self, cas: Cas) -> float:
        return (submission.maxScore if (submission := self.submission.first(cas)) else 0) or 1.0


def _read_key_text(target: Target, marks: Sequence[Mark]) -> KeyText:
    own_marks = (mark for mark in marks if target.begin <= mark.begin <= target.end)
    return KeyText(target.text, tuple((mark.begin - target.begin, mark.points) for mark in own_marks))
