"""Significance tests and confidence intervals."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import stats

from cas_pipeline.learning import FloatArray, IntArray

RESAMPLE_COUNT = 1000
MAX_CHUNK_SIZE = 1_000_000
"""The number of resampled items that are held in memory at once."""


class McNemarResult(NamedTuple):
    gained: int
    """The number of items that only the second system predicts correctly."""
    lost: int
    chi_square: float
    p: float


def run_mcnemar_test(first: ArrayLike, second: ArrayLike) -> McNemarResult:
    """Compare two systems by whether each is correct per item, with the continuity correction of R's mcnemar.test."""
    first, second = np.asarray(first, bool), np.asarray(second, bool)
    gained, lost = int((second & ~first).sum()), int((first & ~second).sum())
    chi_square = (abs(gained - lost) - 1) ** 2 / (gained + lost) if gained != lost else 0.0
    return McNemarResult(gained, lost, chi_square, float(stats.chi2.sf(chi_square, 1)))


class KendallResult(NamedTuple):
    w: float
    chi_square: float
    df: int
    p: float


def compute_kendalls_w(scores: ArrayLike) -> KendallResult | None:
    """Compute W with the tie correction from shape (items, raters). Return None if each rater's scores are constant."""
    if len(table := np.asarray(scores, float)) < 2 or not np.ptp(table, axis=0).any():
        return None
    ranks, (item_count, rater_count) = stats.rankdata(table, axis=0), table.shape
    w = float(ranks.sum(axis=1).var() / (rater_count * ranks.var(axis=0).sum()))
    chi_square = rater_count * (item_count - 1) * w
    return KendallResult(w, chi_square, item_count - 1, float(stats.chi2.sf(chi_square, item_count - 1)))


def run_paired_t_test(first: ArrayLike, second: ArrayLike) -> tuple[float | None, float | None]:
    """Return t and its two-sided p-value, or None for both if the differences are constant."""
    if np.ptp(np.asarray(first) - np.asarray(second)) < 1e-9:
        return None, None
    result = stats.ttest_rel(first, second)
    return round(float(result.statistic), 4), float(f"{result.pvalue:.4g}")


def compute_bootstrap_intervals(
    gold_labels: ArrayLike, predicted_labels: ArrayLike, gold_scores: ArrayLike, predicted_scores: ArrayLike
) -> dict[str, list[float]]:
    """Return the 95% percentile intervals of accuracy, macro F1, Pearson's r and RMSE, where they are defined."""
    if not (item_count := len(np.asarray(gold_labels))):
        return {}
    labels = np.unique([gold_labels, predicted_labels], return_inverse=True)[1].reshape(2, item_count)
    scores = np.array([gold_scores, predicted_scores], float).round(9)
    # SciPy requires two observations. Duplicating a single one changes no metric.
    samples = [np.resize(sample, max(item_count, 2)) for sample in (*labels, *scores)]
    with warnings.catch_warnings(action="ignore"):  # r is NaN for a constant resample.
        result = stats.bootstrap(
            samples,
            _compute_metrics,
            n_resamples=RESAMPLE_COUNT,
            batch=max(1, MAX_CHUNK_SIZE // item_count),
            paired=True,
            method="percentile",
            rng=0,
        )
    # One NaN would make SciPy's own interval NaN, so the percentiles are taken over the defined resamples.
    distributions = zip(("accuracy", "macro_f1", "pearson", "rmse"), result.bootstrap_distribution, strict=True)
    return {
        name: np.nanpercentile(values, [2.5, 97.5]).round(6).tolist()
        for name, values in distributions
        if not np.isnan(values).all()
    }


def _compute_metrics(
    gold: IntArray, predicted: IntArray, gold_scores: FloatArray, predicted_scores: FloatArray, axis: int
) -> FloatArray:
    """Compute the metrics of many resamples at once, which scikit-learn's functions cannot do."""
    is_correct = gold == predicted
    f1_scores = [
        2 * (is_correct & (gold == label)).sum(axis) / ((gold == label).sum(axis) + (predicted == label).sum(axis))
        for label in range(max(gold.max(), predicted.max()) + 1)
    ]
    pearson = stats.pearsonr(gold_scores, predicted_scores, axis=axis).statistic
    rmse = np.sqrt(((gold_scores - predicted_scores) ** 2).mean(axis))
    return np.array([is_correct.mean(axis), np.nanmean(f1_scores, axis=0), pearson, rmse])
