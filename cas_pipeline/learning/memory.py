"""TiMBL's IB1 classifier as a scikit-learn estimator: k nearest distances, with TiMBL's tie-breaking."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from cas_pipeline.errors import suggest_choice
from cas_pipeline.learning import FloatArray, IntArray
from cas_pipeline.learning.distances import EPSILON, compute_distances
from cas_pipeline.learning.feature_weights import compute_gain_ratios, compute_left_out_gain_ratios
from cas_pipeline.learning.instances import UNSEEN, InstanceBase, Queries
from cas_pipeline.learning.metric_names import METRICS, NUMERIC_METRICS, VECTOR_METRICS, Metric

MAX_CHUNK_SIZE = 2**20
"""The number of distances that are held in memory at once."""


class MemoryBasedEstimator(ClassifierMixin, BaseEstimator):
    """Base class of the classifiers whose model is an instance base."""

    k: int
    classes_: NDArray
    instance_base_: InstanceBase

    def _check_metric(self, metric: str) -> None:
        if metric not in METRICS:
            raise ValueError(f"{type(self).__name__} has no metric {metric!r}. {suggest_choice(str(metric), METRICS)}")

    def _fit_instance_base(self, X: ArrayLike, y: ArrayLike) -> None:
        if not isinstance(self.k, Integral) or self.k < 1:
            raise ValueError(f"The parameter k of {type(self).__name__} must be a positive integer, not {self.k!r}.")
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, class_indices = np.unique(labels, return_inverse=True)
        self.instance_base_ = InstanceBase(rows, class_indices)

    def _build_queries(self, X: ArrayLike) -> tuple[Queries, IntArray]:
        check_is_fitted(self)
        return self.instance_base_.build_queries(validate_data(self, X, dtype=np.float64, reset=False))

    def _build_left_out_queries(self, rows: ArrayLike | None, like_timbl: bool) -> tuple[Queries, IntArray]:
        check_is_fitted(self)
        indices = np.arange(len(self.instance_base_.labels))
        if rows is not None:
            indices = indices[np.atleast_1d(rows)] if np.size(rows) else indices[:0]
        return self.instance_base_.build_left_out_queries(indices, like_timbl)


class MemoryBasedClassifier(MemoryBasedEstimator):
    """Predicts the most frequent label among the training rows at the `k` nearest distances.

    Args:
        metric: One of `METRICS`.
        k: The number of distinct distances whose rows are neighbours.

    Attributes:
        classes_: The sorted labels.
        weights_: The gain ratio of each feature.

    Example:
        `MemoryBasedClassifier("numeric").fit([[0], [1]], ["low", "high"]).predict([[0.2]])`
    """

    def __init__(self, metric: Metric = "overlap", k: int = 1) -> None:
        self.metric = metric
        self.k = k

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows `X` with their labels `y`. Raises ValueError for an invalid parameter or input."""
        self._check_metric(self.metric)
        self._fit_instance_base(X, y)
        self.weights_ = compute_gain_ratios(self.instance_base_, numeric=self.metric in NUMERIC_METRICS)
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        """Return one label per row of `X`."""
        queries, query_of_row = self._build_queries(X)
        counts = count_neighbours(self.instance_base_, queries, self.metric, self.weights_, self.k)
        return self.classes_[select_classes(self.instance_base_, counts)[query_of_row]]

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Return each class's share of the neighbours, with shape (rows, classes)."""
        queries, query_of_row = self._build_queries(X)
        counts = count_neighbours(self.instance_base_, queries, self.metric, self.weights_, self.k)[query_of_row]
        return counts / counts.sum(axis=1, keepdims=True)

    def leave_one_out(self, rows: ArrayLike | None = None, *, like_timbl: bool = False) -> NDArray:
        """Predict training rows from all other rows, with the weights, bins and ranges of a fit without the row.

        Args:
            rows: The indices of the training rows, or None for all.
            like_timbl: Reproduce TiMBL's leave-one-out, which leaks the row's label into the Jeffrey divergence.

        Returns:
            One label per row.
        """
        queries, query_of_row = self._build_left_out_queries(rows, like_timbl)
        weights = compute_left_out_gain_ratios(self.instance_base_, queries, numeric=self.metric in NUMERIC_METRICS)
        counts = count_neighbours(self.instance_base_, queries, self.metric, weights, self.k)
        return self.classes_[select_classes(self.instance_base_, counts, queries.left_out)[query_of_row]]


def count_neighbours(base: InstanceBase, queries: Queries, metric: Metric, weights: FloatArray, k: int) -> IntArray:
    """Count the rows at the `k` nearest distances, plus the next if that breaks a tie. Shape (queries, classes)."""
    weights = np.broadcast_to(weights, queries.values.shape)
    counts = np.zeros_like(queries.left_out)
    if k == 1 and metric not in VECTOR_METRICS:
        # In TiMBL, identical rows decide alone, although zero weights or MVDM may put other rows at distance 0 too.
        counts = _count_identical_rows(base, queries)
    undecided = np.flatnonzero(_is_tied(counts))
    chunk_size = max(1, MAX_CHUNK_SIZE // max(len(base.instances), len(base.values)))
    for start in range(0, len(undecided), chunk_size):
        rows = undecided[start : start + chunk_size]
        chunk = queries[rows]
        distances = compute_distances(base, chunk, metric, weights[rows])
        counts[rows] = _count_nearest(base, chunk, distances, k, counts[rows])
    return counts


def select_classes(base: InstanceBase, counts: IntArray, left_out: IntArray | int = 0) -> IntArray:
    """Return the class with the highest count. Ties go to the most frequent class in training, then to the first."""
    frequencies = np.where(counts == counts.max(axis=1, keepdims=True), base.class_counts - left_out, -1)
    training_order = np.argsort(base.first_row_of_class)
    return training_order[frequencies[:, training_order].argmax(axis=1)]


def _count_identical_rows(base: InstanceBase, queries: Queries) -> IntArray:
    return (base.instance_counts[queries.instances] - queries.left_out) * (queries.instances != UNSEEN)[:, None]


def _count_nearest(
    base: InstanceBase, queries: Queries, distances: FloatArray, k: int, identical_counts: IntArray
) -> IntArray:
    # An instance whose only row is left out no longer exists.
    removed = np.flatnonzero((queries.instances != UNSEEN) & ~_count_identical_rows(base, queries).any(axis=1))
    distances[queries.instances[removed], removed] = np.inf
    counts = np.zeros_like(identical_counts)
    for _ in range(min(k, len(base.instances))):
        counts += _pop_nearest(base, queries, distances)
    counts = np.where(identical_counts.any(axis=1, keepdims=True), identical_counts, counts)

    tied = np.flatnonzero(_is_tied(counts))
    extended_counts = counts[tied] + _pop_nearest(base, queries[tied], distances[:, tied])
    is_resolved = ~_is_tied(extended_counts)
    counts[tied[is_resolved]] = extended_counts[is_resolved]
    return counts


def _pop_nearest(base: InstanceBase, queries: Queries, distances: FloatArray) -> IntArray:
    """Count the rows at each query's minimum distance, and set those entries of `distances` to infinity."""
    minima = distances.min(axis=0)
    # Far from 0, adding EPSILON changes nothing, but the bound must still exceed the minimum.
    bounds = np.maximum(minima + EPSILON, np.nextafter(minima, np.inf))
    instances, columns = np.divmod(np.flatnonzero(distances < bounds), max(len(queries), 1))
    distances[instances, columns] = np.inf
    identical_columns = columns[instances == queries.instances[columns]]
    counts = np.zeros_like(queries.left_out)
    np.add.at(counts, columns, base.instance_counts[instances])
    counts[identical_columns] -= queries.left_out[identical_columns]
    return counts


def _is_tied(counts: IntArray) -> NDArray[np.bool_]:
    return (counts == counts.max(axis=1, keepdims=True)).sum(axis=1) > 1
