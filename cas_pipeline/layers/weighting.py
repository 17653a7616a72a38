"""Generated from typesystem/weighting.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import uima_type
from cas_pipeline.layers.assessment import FeatureSet


@uima_type("cas_pipeline.type.PosFeatures")
class PosFeatures(FeatureSet):
    """The aligned share of each group of parts of speech."""


@uima_type("cas_pipeline.type.TfIdfFeatures")
class TfIdfFeatures(FeatureSet):
    """The summed tf.idf weights of the aligned words."""


@uima_type("cas_pipeline.type.QuestionFeatures")
class QuestionFeatures(FeatureSet):
    """An indicator for each question type."""


@uima_type("cas_pipeline.type.FocusFeatures")
class FocusFeatures(FeatureSet):
    """Whether answer and target make the same choice."""
