"""One memory-based classifier per metric, combined by majority vote (Meurers et al. 2011, section 4.1)."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from cas_pipeline.learning import FloatArray, IntArray
from cas_pipeline.learning.feature_weights import compute_gain_ratios, compute_left_out_gain_ratios
from cas_pipeline.learning.instances import Queries
from cas_pipeline.learning.memory import MemoryBasedEstimator, count_neighbours, select_classes
from cas_pipeline.learning.metric_names import METRICS, NUMERIC_METRICS, Metric


class MetricVote(MemoryBasedEstimator):
    """A majority vote of `MemoryBasedClassifier(metric, k)` over several metrics, with one shared instance base.

    Args:
        metrics: The metrics that vote. The default is all seven.
        k: The number of distinct distances whose rows are neighbours.

    Example:
        `MetricVote().fit([[0.0], [1.0]], ["incorrect", "correct"]).predict([[0.9]])`
    """

    def __init__(self, metrics: Sequence[Metric] = METRICS, k: int = 1) -> None:
        self.metrics = metrics
        self.k = k

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows `X` with their labels `y`. Raises ValueError for an invalid parameter or input."""
        if isinstance(self.metrics, str) or not len(self.metrics):
            raise ValueError(f"metrics of MetricVote must list some of {', '.join(METRICS)}, not {self.metrics!r}.")
        for metric in self.metrics:
            self._check_metric(metric)
        self._fit_instance_base(X, y)
        base = self.instance_base_
        self._weights = {numeric: compute_gain_ratios(base, numeric=numeric) for numeric in (False, True)}
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        """Return one label per row of `X`."""
        return self.decide(self.votes(X))

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Return each class's share of the votes, with shape (rows, classes)."""
        return self.votes(X) / len(self.metrics)

    def leave_one_out(self, rows: ArrayLike | None = None, *, like_timbl: bool = False) -> NDArray:
        """Predict training rows from all other rows. See `MemoryBasedClassifier.leave_one_out` for the arguments."""
        return self.decide(self.leave_one_out_votes(rows, like_timbl=like_timbl))

    def votes(self, X: ArrayLike) -> IntArray:
        """Return the vote counts for `X`, with shape (rows, classes) and columns in the order of `classes_`."""
        queries, query_of_row = self._build_queries(X)
        return self._count_votes(queries, self._weights)[query_of_row]

    def leave_one_out_votes(self, rows: ArrayLike | None = None, *, like_timbl: bool = False) -> IntArray:
        """Return the vote counts behind `leave_one_out`, with shape (rows, classes)."""
        queries, query_of_row = self._build_left_out_queries(rows, like_timbl)
        base = self.instance_base_
        weights = {numeric: compute_left_out_gain_ratios(base, queries, numeric=numeric) for numeric in (False, True)}
        return self._count_votes(queries, weights)[query_of_row]

    def decide(self, votes: ArrayLike) -> NDArray:
        """Return the label with most `votes` per row. Ties go to the most frequent training label, then the first."""
        check_is_fitted(self)
        return self.classes_[select_classes(self.instance_base_, np.asarray(votes))]

    def _count_votes(self, queries: Queries, weights: Mapping[bool, FloatArray]) -> IntArray:
        """`weights` is keyed by whether the metric is numeric."""
        votes = np.zeros_like(queries.left_out)
        for metric in self.metrics:
            counts = count_neighbours(self.instance_base_, queries, metric, weights[metric in NUMERIC_METRICS], self.k)
            votes[np.arange(len(queries)), select_classes(self.instance_base_, counts, queries.left_out)] += 1
        return votes
