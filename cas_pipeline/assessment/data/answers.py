"""Questions, the answers to them and teachers' judgements, as plain data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from cas_pipeline.assessment.data.markup import infer_markup_role, may_contain_markup, strip_markup
lazy from cas_pipeline.batch.inputs import SerializedCas


@dataclass(frozen=True, slots=True)
class Target:
    """A model answer. The targets of one question are alternatives."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class RubricItem:
    """A level or a criterion of a rubric."""

    points: float
    description: str


@dataclass(frozen=True, slots=True)
class Question:
    """A question is identified by its text, targets, rubric, reading text and id together."""

    text: str
    targets: tuple[Target, ...]
    """Empty if the question has only a rubric or graded answers."""
    reading_text: str = ""
    id: str = ""
    form: str = field(default="", compare=False)
    """CREG's question form, such as "Wh"."""
    comprehension: str = field(default="", compare=False)
    """CREG's comprehension type, such as "Literal"."""
    kind: str = ""
    """The kind that the key states; empty if it is to be inferred."""
    tolerance: str = ""
    """The permitted deviation of a number, such as "0.5" or "2%". The decimal mark is a point."""
    required: int = 0
    """The number of list items that earn all points; 0 if it is not stated."""
    wrong_answers: tuple[str, ...] = ()
    levels: tuple[RubricItem, ...] = ()
    """A rubric by level, in ascending order of the points."""
    criteria: tuple[RubricItem, ...] = ()
    """A rubric by criteria, whose points add up."""

    @property
    def has_rubric(self) -> bool:
        return bool(self.levels or self.criteria)

    @property
    def effective_kind(self) -> str:
        """The stated kind, or else the one that `required` or a `tolerance` other than 0 implies."""
        return self.kind or ("list" if self.required else "number" if self.tolerance.strip("0.%") else "")

    @property
    def plain_text(self) -> str:
        return self.strip_markup(self.text)

    def strip_markup(self, text: str) -> str:
        """Return `text`, which belongs to this question, without an editor's HTML, unless markup is the subject."""
        if not may_contain_markup(text):
            return text
        return strip_markup(text, infer_markup_role(self.text, tuple(target.text for target in self.targets)))


@dataclass(frozen=True, slots=True)
class KindCorrection:
    """The kind that a teacher has entered into a grade table."""

    kind: str
    """Empty if the teacher has emptied the cell."""
    source: str = ""
    is_new: bool = True
    """Whether it was entered since the table was written."""


@dataclass(frozen=True, slots=True)
class GradeBasis:
    """The maximum and the key that a grade was given for."""

    max_score: float
    key_checksum: str
    """The checksum of the question, its targets, its rubric and its reading text."""
    target_excerpt: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Judgement:
    """A person's grade. Label and score are always filled; where the data gave one, the other is derived from it."""

    label: str
    score: float
    """In points, from 0 to the answer's `max_score`."""
    has_score: bool = False
    """Whether the data gave the score."""
    has_label: bool = True
    """Whether the data gave the label."""
    basis: GradeBasis | None = field(default=None, compare=False)
    """Known only for a grade from a grade table; any other grade refers to the answer's current key and maximum."""
    grader: str = field(default="", compare=False)
    """The name that was typed into `graded_by`."""

    @classmethod
    def from_parts(cls, label: str = "", score: float | None = None) -> Judgement | None:
        """Return a judgement from what the data has, or None if both are blank. `read_answers` derives the rest."""
        if not label and score is None:
            return None
        return cls(label, math.nan if score is None else score, has_score=score is not None, has_label=bool(label))


@dataclass(frozen=True, slots=True, order=True)
class MarkedStatement:
    """Words of an answer that a person has marked as a correct or an incorrect statement about a concept."""

    begin: int
    end: int
    concept: str
    correct: bool


@dataclass(frozen=True, slots=True)
class Answer:
    """One student's answer to one question."""

    id: str
    """Unique among the answers that were read together."""
    question: Question
    text: str
    """Exactly as written."""
    student: str = ""
    max_score: float = 1.0
    judgement: Judgement | None = None
    second_judgement: Judgement | None = None
    """A second rater's judgement."""
    target_id: str = ""
    """The target that an annotator found closest."""
    statements: tuple[MarkedStatement, ...] = ()
    """Their offsets refer to `plain_text`."""
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The input's own columns, in order, for the output."""
    source: str = field(default="", compare=False)
    """The file and the location in it, for messages."""
    previous_judgements: tuple[Judgement | None, ...] = field(default=(), compare=False)
    """The judgements that corrections have replaced, oldest first; None stands for ungraded."""
    stored_cas: SerializedCas | None = field(default=None, compare=False)
    """The CAS that the answer was read from, with its layers."""
    student_id: str = field(default="", compare=False)
    """A stable identifier that distinguishes students with the same name; empty if the input has only names."""
    outdated_judgement: Judgement | None = None
    """A grade given for another key or maximum. Until it is confirmed, `judgement` is None, so nothing learns it."""
    kind_correction: KindCorrection | None = field(default=None, compare=False)
    """Once `apply_kind_corrections` has run, it is the origin of `question.kind`."""
    is_from_grade_table: bool = field(default=False, compare=False)
    """Whether `source` is a table that `grade` has written, which may join several inputs."""

    @property
    def is_graded_in_review(self) -> bool:
        """Whether the answer arrived without a grade, and a teacher has corrected or confirmed the model's."""
        return self.previous_judgements[:1] == (None,)

    @property
    def latest_judgement(self) -> Judgement | None:
        """The teacher's most recent grade, whether valid or outdated."""
        return self.judgement or self.outdated_judgement

    @property
    def plain_text(self) -> str:
        """The text that the engines analyse, and that all offsets refer to. A stored CAS keeps its text."""
        return self.text if self.stored_cas else self.question.strip_markup(self.text)

    def get_size(self) -> int:
        return len(self.text)
