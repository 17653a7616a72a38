"""A distribution over the levels of a question's own scale: a conditional logit with an ordinal term.

The term is the squared distance of a level from the regressed share. Alone, it is the adjacent-categories model.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.calibration import compute_probabilities, fit_conditional_logit, select_threshold
from cas_pipeline.learning.stacked.inputs import ArrayModel, GradeDistribution, Hyperparameters, Sample
from cas_pipeline.learning.stacked.question_model import QuestionEvidence


class LevelSignals(NamedTuple):
    """The inputs of the conditional logit. Each broadcasts to shape (answers, levels)."""

    proximity: FloatArray
    """Minus half the squared distance from the regressed share. The calibration divides it by the error variance."""
    vote: FloatArray
    """The question model's regression on the indicator of the level."""
    nearest: FloatArray
    neighbourhood: FloatArray
    log_frequency: FloatArray
    """The frequency of the level among the examples of all questions with this scale."""
    disuse: FloatArray
    """For a partial level that none of those examples has, the logarithm of their number."""
    is_top: FloatArray
    is_zero: FloatArray
    top_baseline: FloatArray
    """For the top level, the centred share that the global model predicts."""
    external: FloatArray
    """The level times that part of `Sample.external_share` which the examples do not explain."""


class HeldOutLevels(NamedTuple):
    """The held-out predictions for the examples of one question."""

    signals: FloatArray
    """Stacked `LevelSignals`, with shape (answers, levels, signals)."""
    gold: FloatArray
    """Indicators with shape (answers, levels)."""


def encode_levels(shares: FloatArray, levels: Sequence[float]) -> FloatArray:
    """Return a row of indicators for each of `shares`, which marks the nearest of `levels`."""
    if not levels:
        return np.empty((len(shares), 0))
    return np.eye(len(levels))[np.abs(np.subtract.outer(shares, levels)).argmin(axis=1)]


def compute_external_residuals(samples: Sequence[Sample], baseline: GradeDistribution) -> FloatArray:
    """Return how far each external estimate deviates from `baseline`, or NaN where there is none."""
    return np.array([sample.external_share for sample in samples]) - baseline.share


def compute_level_signals(
    samples: Sequence[Sample],
    baseline: GradeDistribution,
    evidence: QuestionEvidence,
    level_counts: FloatArray,
    example_count: int,
    parameters: Hyperparameters,
) -> FloatArray:
    """Return stacked `LevelSignals` for answers to one question.

    Args:
        samples: The answers.
        baseline: The global model's predictions for them.
        evidence: Its further outputs are the indicators of the levels, and then the external residual.
        level_counts: The number of examples at each level, for all answers or in a row for each.
        example_count: The number of the question's examples. The fewer they are, the smaller all signals.
        parameters: The hyperparameters.
    """
    levels = np.array(samples[0].levels)
    estimates = (baseline.share + evidence.grades.residual.share).clip(-0.5, 1.5)
    proximity = -(np.subtract.outer(estimates, levels) ** 2) / 2
    unexplained = compute_external_residuals(samples, baseline) - evidence.further[0, :, -1]
    vote, nearest, neighbourhood = evidence.further[:, :, :-1]
    signals = LevelSignals(
        proximity=proximity,
        vote=vote,
        nearest=nearest,
        neighbourhood=neighbourhood,
        log_frequency=np.log(level_counts + parameters.level_pseudocount),
        disuse=((level_counts == 0) & (levels % 1 > 0)) * np.log1p(level_counts.sum(axis=-1, keepdims=True)),
        is_top=(levels == 1).astype(float),
        is_zero=(levels == 0).astype(float),
        top_baseline=np.outer(baseline.share - 0.5, levels == 1),
        external=np.outer(np.nan_to_num(unexplained), levels),
    )
    factor = 1 - parameters.tempering_count / (example_count + 2 * parameters.tempering_count)
    return factor * np.stack(np.broadcast_arrays(*signals), axis=2)


class LevelCalibration(ArrayModel):
    """The weights of `LevelSignals`. All questions share them, whatever their scale, so their evidence is pooled."""

    weights: np.ndarray
    threshold: float
    """The confidence below which held-out predictions agree too rarely with the teacher."""

    @classmethod
    def fit(
        cls, parts: Sequence[HeldOutLevels], errors: FloatArray, min_threshold: float, parameters: Hyperparameters
    ) -> Self:
        """`errors` are those of the regressed shares. Like `parts`, they must come from held-out predictions."""
        assumed = parameters.default_error_count * parameters.default_error_variance
        variance = (errors @ errors + assumed) / (len(errors) + parameters.default_error_count)
        scales = np.array([1 / variance if name == "proximity" else 1 for name in LevelSignals._fields])
        weights = np.array(parameters.default_level_weights)
        if not parts:
            return cls(weights=weights * scales, threshold=parameters.default_threshold)
        signals, offsets, gold = _pad_levels(parts)
        weights = fit_conditional_logit(
            signals * scales, offsets, gold, weights, np.array(parameters.level_l2_penalties)
        )
        probabilities = compute_probabilities(signals, weights * scales, offsets)
        return cls(weights=weights * scales, threshold=select_threshold(probabilities, gold, min_threshold, parameters))

    def predict(self, signals: FloatArray) -> FloatArray:
        return compute_probabilities(signals, self.weights, np.zeros(1))


def _pad_levels(parts: Sequence[HeldOutLevels]) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Concatenate scales of different sizes. Return signals, offsets that exclude the padding, and gold indicators."""
    width = max(part.gold.shape[1] for part in parts)
    signals, offsets, gold = [], [], []
    for part in parts:
        padding = [(0, 0), (0, width - part.gold.shape[1])]
        signals.append(np.pad(part.signals, [*padding, (0, 0)]))
        offsets.append(np.pad(np.zeros_like(part.gold), padding, constant_values=-np.inf))
        gold.append(np.pad(part.gold, padding))
    return np.concatenate(signals), np.concatenate(offsets), np.concatenate(gold)
