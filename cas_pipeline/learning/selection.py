"""Feature selection for IBk, from the training rows alone."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin, f_classif
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.ibk import IBk

MAX_LEFT_OUT_ROWS = 500
"""The size of the evenly spaced sample of rows for leave-one-out."""


class SelectForIBk(SelectorMixin, BaseEstimator):
    """Ranks the features by their ANOVA F, and keeps the first 2, 4, 8, ... or all of them.

    It keeps the number of features with which IBk has the lowest Brier score in leave-one-out.

    Args:
        k: The number of neighbours of that IBk.

    Example:
        `make_pipeline(SelectForIBk(k=5), IBk(k=5))`
    """

    def __init__(self, k: int = 5) -> None:
        self.k = k

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Select columns of `X` for predicting the labels `y`."""
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        with warnings.catch_warnings(action="ignore"):  # A constant feature has no F, and is ranked last.
            ranking = np.argsort(-np.nan_to_num(f_classif(rows, labels)[0], nan=-1), kind="stable")
        sizes = [2**power for power in range(1, (len(ranking) - 1).bit_length())] + [len(ranking)]
        best_size = min(sizes, key=lambda size: self._compute_brier_score(rows[:, ranking[:size]], labels))
        self.support_ = np.isin(np.arange(len(ranking)), ranking[:best_size])
        return self

    def _compute_brier_score(self, rows: FloatArray, labels: NDArray) -> float:
        classifier = IBk(self.k).fit(rows, labels)
        sample = np.linspace(0, len(rows) - 1, min(len(rows), MAX_LEFT_OUT_ROWS)).astype(int)
        return float(((classifier.predict_left_out_proba(sample) - classifier.one_hot_labels_[sample]) ** 2).sum())

    def _get_support_mask(self) -> NDArray:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
