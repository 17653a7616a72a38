"""The inputs of the stacked estimator: hyperparameters, answers and grades."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from cas_pipeline.learning import FloatArray


@dataclass(kw_only=True, eq=False, repr=False)
class Hyperparameters:
    """The parameters of `StackedEstimator`. Models store all of them, so a new default affects only new models."""

    # The global model
    fold_count: int = 5
    ridge_penalty: float = 2000.0
    intercept_penalty: float = 10.0
    min_feature_deviation: float = 0.05
    """Keeps a feature that is nearly always 0 from dominating where it is not."""
    max_z_score: float = 5.0
    relation_scale: float = 0.7
    """Regularizes each of the many dimensions of the relation vector more strongly than a feature."""
    trees_per_fold: int = 40
    min_samples_leaf: int = 8
    max_features: float = 0.3
    max_forest_weight: float = 0.6
    forest_half_weight_count: int = 150
    """The number of examples at which the forest has half of `max_forest_weight`."""
    label_smoothing: float = 0.15

    # The question model
    max_question_examples: int = 3000
    """Beyond this number, and beyond `max_related_examples` in total, an evenly spaced sample is used."""
    max_related_examples: int = 1000
    max_related_questions: int = 10
    min_question_similarity: float = 0.15
    noise_variance: float = 0.4
    character_ngram_weight: float = 0.4
    lemma_ngram_weight: float = 0.3
    lemma_weight: float = 0.3
    text_kernel_weight: float = 0.4
    additive_kernel_weight: float = 0.7
    """The weight of shared character n-grams, not normalized by length: the parts of an answer add points."""
    length_kernel_weight: float = 0.05
    feature_kernel_weight: float = 0.4
    coverage_kernel_weight: float = 0.3
    embedding_kernel_weight: float = 1.2
    constant_kernel_weight: float = 0.1
    embedding_gamma: float = 2.0
    gamma_scale: float = 0.7
    """The gamma of an RBF kernel is this, divided by the mean squared distance between its examples."""
    feature_prior_distance: float = 2.0
    """The squared distance per dimension that is assumed, with the weight of `prior_distance_count` examples."""
    coverage_prior_distance: float = 0.2
    prior_distance_count: int = 3
    neighbour_count: int = 3

    # The calibration
    default_signal_weights: tuple[float, ...] = (1.4, 1.6, 0.8, 1.0, 0.5)
    """The prior mean of the weights of `LabelSignals`."""
    default_share_weights: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    """The prior mean of the weights of `ShareSignals`."""
    signal_l2_penalty: float = 3.0
    bias_l2_penalty: float = 9.0
    share_l2_penalty: float = 1.0
    target_agreement: float = 0.95
    """Required of held-out answers above the threshold. The goal is 0.93, but a later class agrees less often."""
    default_threshold: float = 0.93
    min_seen_threshold: float = 0.8
    min_unseen_threshold: float = 0.9
    """Errors on one question are correlated, so held-out questions are weaker evidence than their size suggests."""
    seen_example_ratio: float = 0.5
    """A question with this share of the median number of examples is calibrated fully as a seen question."""

    # The ordinal model
    default_level_weights: tuple[float, ...] = (0.78, 0.95, 0.8, 2.0, 0.3, -0.4, 0.8, 0.3, 1.6, 2.0)
    """The prior mean of the weights of `LevelSignals`."""
    level_l2_penalties: tuple[float, ...] = (150.0, 30.0, 30.0, 30.0, 60.0, 60.0, 40.0, 40.0, 20.0, 0.3)
    """They are high because the review loop asks for the doubtful answers, which understate the grader's accuracy."""
    tempering_count: int = 4
    """The logits have half their size for a question without examples, and two thirds with this many."""
    level_pseudocount: float = 0.5
    default_error_variance: float = 0.12
    """The assumed mean squared error of the regressed share, with the weight of `default_error_count` examples."""
    default_error_count: int = 10


class GradeDistribution(NamedTuple):
    """The grade of one answer, or, with a leading axis in both fields, those of several."""

    probabilities: FloatArray
    """One per label."""
    share: FloatArray
    """The share of the points."""

    @classmethod
    def stack(cls, grades: Sequence[GradeDistribution]) -> GradeDistribution:
        return cls(*map(np.array, zip(*grades, strict=True)))

    @classmethod
    def from_matrix(cls, matrix: FloatArray) -> GradeDistribution:
        return cls(matrix[:, :-1], matrix[:, -1])

    def to_matrix(self) -> FloatArray:
        """Return both fields as the target matrix of one multi-output regression."""
        return np.column_stack(self)


class Sample(NamedTuple):
    """One answer."""

    question: str
    """Identifies the question."""
    target_lemmas: str
    """Like `forms` and `lemmas`, words separated by spaces."""
    forms: str
    lemmas: str
    coverage: FloatArray
    """How well the answer matches each word of the question's targets."""
    features: FloatArray
    embedding: FloatArray
    """A unit vector for the answer. Like `relation`, it is empty without a neural model."""
    relation: FloatArray
    """A vector for the relation between the answer and its target."""
    prior: GradeDistribution
    levels: tuple[float, ...] = ()
    """The shares that the question's scale admits, ascending. If it is empty, the share is only regressed."""
    external_share: float = math.nan
    """An independent estimate of the share, such as a language model's, or NaN."""


class ArrayModel(BaseModel):
    """Fitted values, as JSON values and NumPy arrays, which a model stores without pickle."""

    model_config = ConfigDict(arbitrary_types_allowed=True, frozen=True, extra="forbid", defer_build=True)

    def interpolate(self, other: Self, weight: float) -> Self:
        """Return the mean of both models' numeric fields, in which `self` has the given `weight`."""
        return type(self)(**{name: weight * value + (1 - weight) * getattr(other, name) for name, value in self})
