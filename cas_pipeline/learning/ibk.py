"""Weka's IBk as a scikit-learn estimator."""

from numbers import Integral
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from cas_pipeline.learning import FloatArray, IntArray

WEIGHTINGS = ("none", "inverse", "similarity")
TIE_TOLERANCE = 1e-12
"""Squared distances that differ by less than this are equal."""
MAX_CHUNK_SIZE = 2_000_000
"""The number of distances that are held in memory at once."""


class IBk(ClassifierMixin, BaseEstimator):
    """A k-nearest-neighbour classifier in which all rows that tie with the k-th neighbour also vote.

    The distance is Euclidean, with each feature scaled by its range. As in Weka, a query outside the training ranges
    extends them, but only for that query, so that no prediction depends on earlier queries.

    Args:
        k: The number of neighbours.
        weighting: "none", "inverse" for Weka's -I, or "similarity" for Weka's -F.

    Example:
        `IBk(k=1).fit([[0], [10]], ["low", "high"]).predict([[2]])`
    """

    classes_: NDArray
    rows_: FloatArray
    one_hot_labels_: FloatArray
    minima_: FloatArray
    maxima_: FloatArray

    def __init__(self, k: int = 1, weighting: Literal["none", "inverse", "similarity"] = "none") -> None:
        self.k = k
        self.weighting = weighting

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows `X` with their labels `y`. Raises ValueError for an invalid parameter or input."""
        if not isinstance(self.k, Integral) or self.k < 1:
            raise ValueError(f"The parameter k of IBk must be a positive integer, not {self.k!r}.")
        if self.weighting not in WEIGHTINGS:
            raise ValueError(f"IBk has no weighting {self.weighting!r}. Choose from: {', '.join(WEIGHTINGS)}.")
        self.rows_, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, class_indices = np.unique(labels, return_inverse=True)
        self.one_hot_labels_ = np.eye(len(self.classes_))[class_indices]
        self.minima_, self.maxima_ = self.rows_.min(axis=0), self.rows_.max(axis=0)
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        """Return one label per row of `X`."""
        class_indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_[class_indices]

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Return probabilities of shape (rows, classes). Each class starts with a vote of 1 / (training rows)."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        chunks = gen_batches(len(rows), max(1, MAX_CHUNK_SIZE // len(self.rows_)))
        return np.vstack([self._compute_proba(self._compute_squared_distances(rows[chunk])) for chunk in chunks])

    def predict_left_out_proba(self, row_indices: IntArray) -> FloatArray:
        """Like `predict_proba` for training rows, each without its own vote. The feature ranges are not refitted."""
        squared_distances = self._compute_squared_distances(self.rows_[row_indices])
        squared_distances[np.arange(len(row_indices)), row_indices] = self.n_features_in_ + 1
        return self._compute_proba(squared_distances)

    def _compute_squared_distances(self, rows: FloatArray) -> FloatArray:
        scales = _invert_ranges(self.maxima_ - self.minima_)
        squared_distances = cdist((rows - self.minima_) * scales, (self.rows_ - self.minima_) * scales, "sqeuclidean")
        for index in np.flatnonzero(((rows < self.minima_) | (rows > self.maxima_)).any(axis=1)):
            row = rows[index]
            extended_scales = _invert_ranges(np.maximum(self.maxima_, row) - np.minimum(self.minima_, row))
            squared_distances[index] = (self.rows_ - row) ** 2 @ extended_scales**2
        return squared_distances

    def _compute_proba(self, squared_distances: FloatArray) -> FloatArray:
        last_rank = min(self.k, len(self.rows_)) - 1
        radii = np.partition(squared_distances, last_rank, axis=1)[:, [last_rank]]
        weights = squared_distances <= radii + TIE_TOLERANCE
        if self.weighting != "none":
            distances = np.sqrt(squared_distances / self.n_features_in_)
            weights = weights * (1 / (distances + 0.001) if self.weighting == "inverse" else 1 - distances)
        votes = weights @ self.one_hot_labels_ + 1 / len(self.rows_)
        return votes / votes.sum(axis=1, keepdims=True)


def _invert_ranges(ranges: FloatArray) -> FloatArray:
    return np.divide(1, ranges, out=np.zeros_like(ranges), where=ranges > 0)
