"""Generated from typesystem/kinds.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import AnnotationBase, StringArray, uima_type
from cas_pipeline.layers.assessment import Target


@uima_type("cas_pipeline.type.KeySettings")
class KeySettings(AnnotationBase):
    """What the answer key states about the question. It is in the target view, if the key states anything."""

    kind: str | None = None
    """The stated kind of the question; unset if it is to be inferred."""
    tolerance: str | None = None
    """The permitted deviation of a number: absolute, as in 0.5, or relative, as in 2%. The decimal mark is a point."""
    required: int = 0
    """The number of list items that earn all points; 0 if it is not stated."""


@uima_type("cas_pipeline.type.WrongAnswer")
class WrongAnswer(AnnotationBase):
    """A known wrong answer from the answer key. It is in the target view."""

    value: str | None = None
    """Its text."""


@uima_type("cas_pipeline.type.KindVerdict")
class KindVerdict(AnnotationBase):
    """The result of comparing the answer with the key as one kind of question. Each kind's engine writes its own
    subtype, if the question may be of that kind."""

    kind: str | None = None
    """The name of the kind, as in the key's column kind."""
    fit: str | None = None
    """Whether the question is of this kind: stated, certain or possible."""
    target: Target | None = None
    """The target that gives the highest share."""
    status: str | None = None
    """decided; uncertain, if the share is only a proposal; or unparsed, if the answer cannot be read as this kind."""
    share: float = 0.0
    """The share of the points, from 0 to 1."""
    evidence: str | None = None
    """Why the answer loses points or is uncertain, such as 'other unit'."""
    missing: StringArray | None = None
    """The parts of the target that the answer lacks, in the target's words."""


@uima_type("cas_pipeline.type.NumberVerdict")
class NumberVerdict(KindVerdict):
    """The verdict on a value and its unit."""


@uima_type("cas_pipeline.type.DateVerdict")
class DateVerdict(KindVerdict):
    """The verdict on a date or a time."""


@uima_type("cas_pipeline.type.FormulaVerdict")
class FormulaVerdict(KindVerdict):
    """The verdict on a mathematical or chemical formula."""


@uima_type("cas_pipeline.type.ExactVerdict")
class ExactVerdict(KindVerdict):
    """The verdict on an exact wording."""


@uima_type("cas_pipeline.type.ListVerdict")
class ListVerdict(KindVerdict):
    """The verdict on a set of items."""


@uima_type("cas_pipeline.type.SequenceVerdict")
class SequenceVerdict(KindVerdict):
    """The verdict on an order of items."""
