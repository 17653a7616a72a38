"""Metrics of agreement between predictions and gold grades. A metric that is undefined for the data is None."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from sklearn.metrics import accuracy_score, cohen_kappa_score, f1_score

type Figures = dict[str, float | None]


def label_figures(gold: ArrayLike, predicted: ArrayLike) -> Figures:
    """Compute the agreement of two sequences of labels.

    Args:
        gold: The teacher's labels.
        predicted: One predicted label per gold label.

    Returns:
        `accuracy`, `macro_f1` and `weighted_f1` over the labels that occur in either sequence, and Cohen's `kappa`.

    Raises:
        ValueError: The sequences differ in length.

    Example:
        `label_figures(["a", "b"], ["a", "a"])["accuracy"]` is 0.5.
    """
    gold, predicted = _convert_pair(gold, predicted, object)
    if not len(gold):
        return dict.fromkeys(("accuracy", "macro_f1", "weighted_f1", "kappa"))
    labels, (gold, predicted) = np.unique([gold, predicted], return_inverse=True)
    return {
        "accuracy": float(accuracy_score(gold, predicted)),
        "macro_f1": float(f1_score(gold, predicted, average="macro", zero_division=0)),
        "weighted_f1": float(f1_score(gold, predicted, average="weighted", zero_division=0)),
        "kappa": float(cohen_kappa_score(gold, predicted)) if len(labels) > 1 else None,
    }


def score_figures(gold: ArrayLike, predicted: ArrayLike) -> Figures:
    """Compute the agreement of two sequences of scores, without rounding them.

    Args:
        gold: The teacher's scores, in points.
        predicted: One predicted score per gold score.

    Returns:
        `pearson`, `rmse`, and the quadratic weighted kappa `qwk`.

    Raises:
        ValueError: The sequences differ in length, or a score is not finite.

    Example:
        `score_figures([0, 1, 2], [0, 1, 2])["rmse"]` is 0.
    """
    gold, predicted = _convert_pair(gold, predicted, float)
    if not np.isfinite(np.stack([gold, predicted])).all():
        raise ValueError("gold and predicted must hold finite numbers. Remove the rows without a score.")
    if not len(gold):
        return dict.fromkeys(("pearson", "rmse", "qwk"))
    squared_error = np.mean((gold - predicted) ** 2)
    # The expected squared error of random pairing. With it, kappa needs no categories and so no rounding.
    chance_error = gold.var() + predicted.var() + (gold.mean() - predicted.mean()) ** 2
    return {
        "pearson": None if _is_constant(gold) or _is_constant(predicted) else float(np.corrcoef(gold, predicted)[0, 1]),
        "rmse": float(np.sqrt(squared_error)),
        "qwk": None if _is_constant(np.append(gold, predicted)) else float(1 - squared_error / chance_error),
    }


def compute_scale_figures(gold: ArrayLike, predicted: ArrayLike, maxima: ArrayLike, questions: ArrayLike) -> Figures:
    """Compute the agreement of scores on each question's own scale: its gold scores, 0 and its maximum.

    Args:
        gold: The teacher's scores, in points.
        predicted: One predicted score per gold score. It is rounded to the scale, and half up.
        maxima: The maximum of each score.
        questions: An identifier for the question of each score.

    Returns:
        `question_qwk`, the mean QWK of the questions whose gold scores vary, and `top_recall`, the share of the
        maximum gold scores that are predicted as such.

    Raises:
        ValueError: `gold` and `predicted` differ in length.

    Example:
        `compute_scale_figures([0, 2, 2], [0.2, 1.7, 0.6], [2, 2, 2], ["a", "a", "a"])["top_recall"]` is 0.5.
    """
    gold, predicted = _convert_pair(gold, predicted, float)
    maxima, questions = np.asarray(maxima, float), np.asarray(questions)
    rounded, kappas = np.empty_like(predicted), []
    for question in np.unique(questions):
        rows = questions == question
        scale = np.unique([0, *gold[rows], *maxima[rows]])
        rounded[rows] = scale[np.digitize(predicted[rows], (scale[1:] + scale[:-1]) / 2)]
        if not _is_constant(gold[rows]):
            kappas.append(score_figures(gold[rows], rounded[rows])["qwk"] or 0.0)
    is_found = np.isclose(rounded, maxima)[np.isclose(gold, maxima)]
    return {
        "question_qwk": float(np.mean(kappas)) if kappas else None,
        "top_recall": float(is_found.mean()) if len(is_found) else None,
    }


def compute_confidence_figures(is_correct: ArrayLike, confidences: ArrayLike, needs_review: ArrayLike) -> Figures:
    """Compute the expected calibration error over ten equal bins, and the share and accuracy of unreviewed rows."""
    is_correct, confidences = _convert_pair(is_correct, confidences, float)
    if not len(is_correct):
        return dict.fromkeys(("calibration_error", "automatic", "automatic_accuracy"))
    bin_errors = np.bincount((confidences * 10).astype(int).clip(0, 9), is_correct - confidences)
    unreviewed = is_correct[~np.asarray(needs_review, bool)]
    return {
        "calibration_error": float(np.abs(bin_errors).sum() / len(is_correct)),
        "automatic": len(unreviewed) / len(is_correct),
        "automatic_accuracy": float(unreviewed.mean()) if len(unreviewed) else None,
    }


def _is_constant(scores: NDArray) -> bool:
    """Rounding errors are ignored: 0.1 + 0.2 points equal 0.3 points."""
    return bool(np.ptp(scores) <= 1e-9)


def _convert_pair(gold: ArrayLike, predicted: ArrayLike, dtype: type) -> tuple[NDArray, NDArray]:
    first: NDArray = np.asarray(gold, dtype=dtype)
    second: NDArray = np.asarray(predicted, dtype=dtype)
    if first.ndim != 1 or first.shape != second.shape:
        raise ValueError(f"Expected one prediction per gold value, got shapes {first.shape} and {second.shape}.")
    return first, second
