"""Converts the outputs of both models into label probabilities, a share of the points and a confidence threshold."""

from typing import NamedTuple, Self

import numpy as np
lazy from scipy.optimize import minimize

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.inputs import ArrayModel, GradeDistribution, Hyperparameters


class Evidence(NamedTuple):
    """The output of the question model, with one row per answer."""

    residual: GradeDistribution
    """The predicted difference between the gold grade and the prediction of the global model."""
    nearest: GradeDistribution
    """The maximum over the question's examples of their text similarity times their grade."""
    neighbourhood: GradeDistribution
    """The mean of the largest such products."""


class LabelSignals(NamedTuple):
    """The inputs of the conditional logit, each with shape (answers, labels)."""

    estimate: FloatArray
    residual: FloatArray
    log_baseline: FloatArray
    nearest: FloatArray
    neighbourhood: FloatArray


class ShareSignals(NamedTuple):
    """The inputs of the linear regression for the share of the points, each with one value per answer."""

    estimate: FloatArray
    residual: FloatArray
    nearest_deviation: FloatArray
    """The nearest example's share less the estimate, weighted by its similarity."""
    neighbourhood_deviation: FloatArray
    nearest_similarity: FloatArray
    curvature: FloatArray
    intercept: FloatArray


class Signals(NamedTuple):
    labels: FloatArray
    """Stacked `LabelSignals`, with shape (answers, labels, signals)."""
    shares: FloatArray
    """Stacked `ShareSignals`, with shape (answers, signals)."""


def compute_signals(baseline: GradeDistribution, evidence: Evidence) -> Signals:
    """`baseline` is the prediction of the global model."""
    residual, nearest, neighbourhood = evidence
    label_signals = LabelSignals(
        estimate=baseline.probabilities + residual.probabilities,
        residual=residual.probabilities,
        log_baseline=np.log(baseline.probabilities.clip(1e-3)),
        nearest=nearest.probabilities,
        neighbourhood=neighbourhood.probabilities,
    )
    estimate, nearest_similarity = baseline.share + residual.share, nearest.probabilities.max(axis=1)
    share_signals = ShareSignals(
        estimate=estimate,
        residual=residual.share,
        nearest_deviation=nearest.share - nearest_similarity * estimate,
        neighbourhood_deviation=neighbourhood.share - neighbourhood.probabilities.max(axis=1) * estimate,
        nearest_similarity=nearest_similarity,
        curvature=estimate * (1 - estimate),
        intercept=np.ones_like(estimate),
    )
    return Signals(np.stack(label_signals, axis=2), np.column_stack(share_signals))


class Calibration(ArrayModel):
    """The weights of the signals. They are regularized towards defaults, which thus prevail while examples are few."""

    signal_weights: np.ndarray
    label_biases: np.ndarray
    share_weights: np.ndarray
    threshold: float
    """The confidence below which held-out predictions agree too rarely with the teacher."""

    @classmethod
    def fit(
        cls, signals: Signals, grades: GradeDistribution, min_threshold: float, parameters: Hyperparameters
    ) -> Self:
        """`signals` must come from held-out predictions."""
        weights, biases = fit_label_weights(signals.labels, grades.probabilities, parameters)
        probabilities = compute_probabilities(signals.labels, weights, biases)
        return cls(
            signal_weights=weights,
            label_biases=biases,
            share_weights=_fit_share_weights(signals.shares, grades.share, parameters),
            threshold=select_threshold(probabilities, grades.probabilities, min_threshold, parameters),
        )

    def predict(self, signals: Signals) -> GradeDistribution:
        probabilities = compute_probabilities(signals.labels, self.signal_weights, self.label_biases)
        return GradeDistribution(probabilities, (signals.shares @ self.share_weights).clip(0, 1))


def compute_probabilities(signals: FloatArray, weights: FloatArray, biases: FloatArray) -> FloatArray:
    """Softmax, without the cost of importing scipy.special."""
    logits = signals @ weights + biases
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit_label_weights(
    signals: FloatArray, gold: FloatArray, parameters: Hyperparameters
) -> tuple[FloatArray, FloatArray]:
    """Return a weight per signal and a bias per label."""
    answer_count, label_count, signal_count = signals.shape
    indicators = np.broadcast_to(np.eye(label_count), (answer_count, label_count, label_count))
    defaults = np.append(parameters.default_signal_weights, np.zeros(label_count))
    penalties = np.repeat([parameters.signal_l2_penalty, parameters.bias_l2_penalty], [signal_count, label_count])
    values = fit_conditional_logit(np.dstack([signals, indicators]), np.zeros(label_count), gold, defaults, penalties)
    return values[:signal_count], values[signal_count:]


def fit_conditional_logit(
    signals: FloatArray, offsets: FloatArray, gold: FloatArray, defaults: FloatArray, penalties: FloatArray
) -> FloatArray:
    """Return a weight per signal. scikit-learn has no conditional logit, nor a prior mean such as `defaults`."""

    def compute_loss_and_gradient(weights: FloatArray) -> tuple[float, FloatArray]:
        probabilities = compute_probabilities(signals, weights, offsets)
        penalty_gradient = penalties * (weights - defaults)
        loss = -(gold * np.log(probabilities.clip(1e-12))).sum() + penalty_gradient @ (weights - defaults) / 2
        return loss, np.tensordot(probabilities - gold, signals) + penalty_gradient

    return minimize(compute_loss_and_gradient, defaults, jac=True, method="L-BFGS-B").x.round(6)


def _fit_share_weights(signals: FloatArray, shares: FloatArray, parameters: Hyperparameters) -> FloatArray:
    defaults = np.array(parameters.default_share_weights)
    gram_matrix = signals.T @ signals + parameters.share_l2_penalty * np.eye(len(defaults))
    return (defaults + np.linalg.solve(gram_matrix, signals.T @ (shares - signals @ defaults))).round(6)


def select_threshold(
    probabilities: FloatArray, gold: FloatArray, min_threshold: float, parameters: Hyperparameters
) -> float:
    """Return the lowest confidence above which the agreement, less one standard error, reaches the target.

    If the data supports no threshold below the default, return the default, or 1 if the data contradicts the default.
    """
    confidences, agreement = probabilities.max(axis=1), gold[np.arange(len(gold)), probabilities.argmax(axis=1)]
    order = np.argsort(-confidences, kind="stable")
    counts, confidences = np.arange(1, len(order) + 1), confidences[order]
    rates = (agreement[order].cumsum() + 0.5) / (counts + 1)
    standard_errors = np.sqrt(rates * (1 - rates) / counts)
    is_supported = (rates - standard_errors >= parameters.target_agreement) & (confidences >= min_threshold)
    above_default = np.flatnonzero(confidences >= parameters.default_threshold)
    is_contradicted = len(above_default) and (rates + standard_errors)[above_default[-1]] < parameters.target_agreement
    return float(confidences[is_supported].min(initial=1.0 if is_contradicted else parameters.default_threshold))
