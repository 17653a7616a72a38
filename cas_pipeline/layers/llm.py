"""Generated from typesystem/llm.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, DoubleArray, uima_type
from cas_pipeline.layers.assessment import FeatureSet
from cas_pipeline.layers.rubric import CriterionEstimate


@uima_type("cas_pipeline.type.LlmDistribution")
class LlmDistribution(AnnotationBase):
    """A language model's distribution over the points. It is absent if the model was not called for the answer."""

    shares: DoubleArray | None = None
    """The possible shares of the points, ascending from 0 to 1."""
    probabilities: DoubleArray | None = None
    """One for each share."""


@uima_type("cas_pipeline.type.LlmFeatures")
class LlmFeatures(FeatureSet):
    """Summaries of a language model's distribution over the points."""


@uima_type("cas_pipeline.type.LlmCriterionEstimate")
class LlmCriterionEstimate(CriterionEstimate):
    """A language model's evidence on a criterion."""


@uima_type("cas_pipeline.type.LlmWarning")
class LlmWarning(Annotation):
    """Words because of which a language model has not scored the answer, and a teacher must review it."""

    kind: str | None = None
    """instruction if the words address the grader, or unscored if the model gave no result for them."""


@uima_type("cas_pipeline.type.LlmFailure")
class LlmFailure(LlmWarning):
    """An answer for whose points a language model gave no result."""

    cause: str | None = None
    """too long, or no reply."""
