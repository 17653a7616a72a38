"""Generated from typesystem/rubric.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, uima_type
from cas_pipeline.layers.dkpro import Div


@uima_type("cas_pipeline.type.RubricLevel")
class RubricLevel(AnnotationBase):
    """One level of a rubric by level. It is in the target view."""

    points: float = 0.0
    description: str | None = None
    """What an answer that is worth these points is like."""


@uima_type("cas_pipeline.type.Criterion")
class Criterion(AnnotationBase):
    """One criterion of a rubric whose points add up. It is in the target view."""

    number: int = 0
    """Its position in the rubric, from 1."""
    points: float = 0.0
    description: str | None = None


@uima_type("cas_pipeline.type.CriterionText")
class CriterionText(Div):
    """The description of a criterion in the target view, after the targets. Each is parsed separately."""

    criterion: Criterion | None = None


@uima_type("cas_pipeline.type.CriterionEstimate")
class CriterionEstimate(Annotation):
    """One engine's evidence on a criterion. It covers the words that come closest to meeting it, and is empty if there
    are none."""

    criterion: Criterion | None = None
    probability: float = 0.0
    """The probability that the answer meets the criterion."""
    finding: str | None = None
    """contradicted if the answer states the opposite of the criterion; else unset."""


@uima_type("cas_pipeline.type.CriterionResult")
class CriterionResult(Annotation):
    """Whether the answer meets a criterion. It covers the words that show it, and is empty if the answer earns nothing
    for the criterion or no such words were found."""

    criterion: Criterion | None = None
    met: bool = False
    points: float = 0.0
    """The points that the answer earns for the criterion. One that is not met has some only if no subset of the
    criteria gives the grade."""
