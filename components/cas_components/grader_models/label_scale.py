"""The relation between the labels of the training data and shares of the points."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.inputs import GradeDistribution
from cas_pipeline.learning.stacked.ordinal import encode_levels
from cas_pipeline.learning.stacked.predictor import Prediction

_DOMINANT_PROBABILITY = 0.6
_PLAUSIBLE_RATIO = 0.15
_SHARE_EPSILON = 1e-6


class GoldLabel(NamedTuple):
    label: str
    share: float
    unlabelled: bool
    """Whether the teacher gave only a score, from which the label was derived."""
    overruled_evidence: str = ""
    """The evidence of a kind's verdict that this grade contradicts."""
    is_settled: bool = False
    """Whether a kind's verdict gives this grade. The answer then says nothing about free text, and trains no model."""
    rewordings: tuple[str, ...] = ()
    """The keys from `RewordingReader`."""


class GraderParameters(BaseModel, frozen=True, extra="forbid", defer_build=True):
    """The parameters of the steps before and after the stacked estimator. A model stores all of them."""

    max_incorrect_share: float = 0.75
    """The share that the prior gives to an answer that is just not correct."""
    untrained_estimate_floor: float = 0.25
    """Without training data, a share between this and 1 is only an estimate."""
    min_question_examples: int = 5
    """With fewer examples for a question, the marks of its target decide the share."""
    min_total_examples: int = 50
    """With this many examples, some of them with partial credit, the marks no longer decide."""
    min_uniform_examples: int = 10
    """Fewer examples that all have the same share do not show what distinguishes the answers to a question."""
    min_deduction_examples: int = 20
    min_protected_probability: float = 0.6
    """With fewer examples than the previous field, a deduction from an answer with this prior needs review."""
    min_override_confidence: float = 0.7
    """With fewer examples than both minimums, a less confident prediction does not replace that of the prior."""
    share_tolerance: float = 0.1
    """Mean shares that differ by less than this are the same level of the scale."""
    max_label_range: float = 0.25
    """A label whose examples span a wider range of shares does not determine the score."""
    label_pseudocount: float = 2.0
    prior_slope: float = 2.0
    """How quickly the prior moves to better labels as the logit rises above -1."""
    regression_weight: float = 3.0
    """The weight of the regressed share, relative to the share that is expected from the label probabilities."""
    max_share_correction: float = 0.05
    """For data with only scores: if clipping to the label's range changes the share by more, the label changes."""
    max_level_count: int = 21
    """On a scale with more levels, the share is regressed instead of being predicted as a level."""
    lexical_logit_weight: float = 0.7
    llm_logit_weight: float = 0.45
    """With the previous field, the weights of the shipped model and of a language model in their joint prior."""
    min_lexical_logit: float = -1.0
    min_example_support: float = 0.2
    """Points for an answer that is below this and the previous field rest on the language model alone."""


class LabelScale:
    """The labels of the training data, completed by one for all points and one for none."""

    def __init__(self, golds: Sequence[GoldLabel], parameters: GraderParameters | None = None) -> None:
        self._parameters = parameters = parameters or GraderParameters()
        self._counts = Counter(gold.label for gold in golds)
        shares = {label: [gold.share for gold in golds if gold.label == label] for label in sorted(self._counts)}
        custom_labels = [label for label in shares if LabelSet().get_share(label) is None]
        self.label_set = LabelSet(
            {label: float(np.mean(shares[label])) for label in custom_labels}, self._counts.elements()
        )
        for extreme in (1.0, 0.0):
            if not any(abs(np.mean(values) - extreme) < parameters.share_tolerance for values in shares.values()):
                shares.setdefault(self.label_set.get_label_for_share(extreme), [extreme])
        self.labels = list(shares)
        self.has_partial_credit = any(0 < gold.share < 1 for gold in golds)
        self._mean_shares = np.array([np.mean(values) for values in shares.values()])
        self._ranges = {label: (min(values), max(values)) for label, values in shares.items()}
        self._has_scores = any(gold.unlabelled for gold in golds)
        self.labels_determine_share = not self._has_scores and all(low == high for low, high in self._ranges.values())
        self._is_score_based = any(gold.unlabelled and 0 < gold.share < 1 for gold in golds)

    def encode_golds(self, golds: Sequence[GoldLabel]) -> GradeDistribution:
        """Return the mean distribution of the grades of one answer."""
        one_hot = [[gold.label == label for label in self.labels] for gold in golds]
        return GradeDistribution(np.mean(one_hot, axis=0), np.asarray(np.mean([gold.share for gold in golds])))

    def encode_priors(self, logits: FloatArray, shares: FloatArray) -> GradeDistribution:
        """Distribute the probability of being correct over the best labels, and the remainder over the others."""
        parameters = self._parameters
        is_best = self._mean_shares >= self._mean_shares.max() - parameters.share_tolerance
        frequencies = np.array([self._counts[label] + parameters.label_pseudocount for label in self.labels])
        odds = frequencies * np.exp(np.outer(parameters.prior_slope * (logits + 1), self._mean_shares))
        correct = 1 / (1 + np.exp(-logits[:, None]))
        best_labels, other_labels = (
            mass * odds * mask / (odds @ mask).clip(1e-300)[:, None]
            for mass, mask in ((correct, is_best), (1 - correct, ~is_best))
        )
        probabilities = best_labels + other_labels
        return GradeDistribution(probabilities, (shares + probabilities @ self._mean_shares) / 2)

    def decode_prediction(self, prediction: Prediction) -> tuple[str, float, float]:
        """Return label, share and confidence."""
        if prediction.levels.size:
            return self._decode_levels(prediction)
        return self._decode_regression(prediction.probabilities, prediction.share)

    def _decode_regression(self, probabilities: FloatArray, regressed_share: float) -> tuple[str, float, float]:
        """The confidence is that of the label. The share follows the label, unless the data has only scores."""
        index, weight = int(probabilities.argmax()), self._parameters.regression_weight
        estimate = float(weight * regressed_share + probabilities @ self._mean_shares) / (weight + 1)
        lowest, highest = self._ranges[self.labels[index]]
        share = min(max(estimate, lowest), highest)
        if self._is_score_based and abs(share - estimate) > self._parameters.max_share_correction:
            share, label = estimate, self.label_set.get_label_for_share(estimate)
            index = self.labels.index(label) if label in self.labels else index
        return self.labels[index], round(share, 6), round(float(probabilities[index]), 3)

    def _decode_levels(self, prediction: Prediction) -> tuple[str, float, float]:
        """The confidence is the probability of the share."""
        levels, probabilities = prediction.levels, prediction.level_probabilities
        if self.labels_determine_share:
            # Several labels may earn the same points, so the labels' own probabilities divide that of their level.
            membership = encode_levels(self._mean_shares, levels.tolist())
            level_ratios = probabilities / (prediction.probabilities @ membership).clip(1e-12)
            label_index = int((prediction.probabilities * (membership @ level_ratios)).argmax())
            label, index = self.labels[label_index], int(membership[label_index].argmax())
        else:
            index = _select_level(levels, probabilities, self._find_admissible_levels(prediction))
            label = self._select_label(float(levels[index]), prediction.probabilities)
        return label, float(levels[index]), round(float(probabilities[index]), 3)

    def _find_admissible_levels(self, prediction: Prediction) -> NDArray[np.bool]:
        """Where the teacher gives labels as well as scores, the most probable label limits an uncertain score."""
        if self._has_scores:
            return prediction.level_probabilities >= _PLAUSIBLE_RATIO * prediction.level_probabilities.max()
        lowest, highest = self._ranges[self.labels[prediction.probabilities.argmax()]]
        distances = np.abs(prediction.levels - prediction.levels.clip(lowest, highest))
        return distances <= distances.min() + _SHARE_EPSILON

    def _select_label(self, share: float, probabilities: FloatArray) -> str:
        """Return the most probable label that the teacher has used for such a `share`, or else the nearest."""
        candidates = {
            label: probability
            for (label, (lowest, highest)), probability in zip(self._ranges.items(), probabilities, strict=True)
            if lowest - _SHARE_EPSILON <= share <= highest + _SHARE_EPSILON
        }
        return max(candidates, key=candidates.__getitem__, default=self.label_set.get_label_for_share(share))

    def decode_prior(self, share: float, has_marks: bool) -> tuple[str, float]:
        """Return the label and share for the prior's `share`. Data with labels admits no estimated partial share."""
        share = share if share >= 1 or has_marks or self._has_scores else 0.0
        return self.label_set.get_label_for_share(share), round(share, 6)

    def has_wide_range(self, label: str) -> bool:
        """Return whether `label` leaves the score undetermined."""
        lowest, highest = self._ranges[label]
        return highest - lowest > self._parameters.max_label_range or (self._is_score_based and 0 < highest < 1)


def _select_level(levels: FloatArray, probabilities: FloatArray, is_admissible: NDArray[np.bool]) -> int:
    """Return the index of a dominant level, or else of the admissible level that is nearest to the expected share."""
    if probabilities.max() >= _DOMINANT_PROBABILITY:
        return int(probabilities.argmax())
    return int(np.where(is_admissible, np.abs(levels - levels @ probabilities), np.inf).argmin())
