"""TiMBL's seven metrics. Each compares a query with the few distinct values of a feature, then sums over features."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.instances import UNSEEN, InstanceBase, Queries, format_symbol
from cas_pipeline.learning.metric_names import Metric

EPSILON = float(np.finfo(np.float64).eps)
"""Distances that differ by less than this are equal."""

_MAX_DOT_PRODUCT = 2.0**31 - 1


def compute_distances(base: InstanceBase, queries: Queries, metric: Metric, weights: FloatArray) -> FloatArray:
    """Return distances of shape (instances, queries).

    `weights` has shape (queries, features), because each left-out row has its own feature weights.
    """
    slot_weights = base.expand_to_slots(weights)
    if metric == "dot":
        # On TiMBL's scale, products that differ by less than about 5e-7 tie.
        return (_MAX_DOT_PRODUCT - _compute_dot_products(base, queries, slot_weights)) / _MAX_DOT_PRODUCT
    if metric == "cosine":
        return _compute_cosine_distances(base, queries, weights, slot_weights)
    return base.sum_over_features(_VALUE_DIFFERENCES[metric](base, queries) * slot_weights)


def _compute_dot_products(base: InstanceBase, queries: Queries, slot_weights: FloatArray) -> FloatArray:
    return base.sum_over_features(base.expand_to_slots(queries.values) * base.values[:, None] * slot_weights)


def _compute_cosine_distances(
    base: InstanceBase, queries: Queries, weights: FloatArray, slot_weights: FloatArray
) -> FloatArray:
    norms = base.sum_over_features(base.values[:, None] ** 2 * slot_weights)
    norms *= (queries.values**2 * weights).cumsum(axis=1)[:, -1]  # Unlike sum, cumsum adds in a fixed order.
    np.sqrt(norms, out=norms)
    norms += EPSILON
    cosines = np.divide(_compute_dot_products(base, queries, slot_weights), norms, out=norms)
    return np.subtract(1, cosines, out=cosines)


def _compute_overlap(base: InstanceBase, queries: Queries) -> FloatArray:
    return base.expand_to_slots(queries.values) != base.values[:, None]


def _compute_levenshtein(base: InstanceBase, queries: Queries) -> FloatArray:
    """TiMBL counts a transposition of adjacent characters as one edit, which is optimal string alignment."""
    tables = []
    for span, column in zip(base.spans, queries.values.T, strict=True):
        values, value_of_query = np.unique(column, return_inverse=True)
        edits = cdist([format_symbol(value) for value in values.tolist()], base.symbols[span], scorer=OSA.distance)
        tables.append(edits[value_of_query].T)
    return np.ascontiguousarray(np.concatenate(tables), dtype=np.float64)


def _compute_numeric(base: InstanceBase, queries: Queries) -> FloatArray:
    differences = np.abs(base.expand_to_slots(queries.values) - base.values[:, None])
    return differences / base.expand_to_slots(_compute_ranges(base, queries))


def _compute_ranges(base: InstanceBase, queries: Queries) -> FloatArray:
    """Return the feature ranges, with shape (queries, features), without extremes that only a left-out row has."""
    first_slots = np.array([span.start for span in base.spans])
    last_slots = first_slots + base.sizes - 1
    is_unique = (base.value_counts[queries.slots] == queries.left_out[:, None]).all(axis=2) & (base.sizes > 1)
    maxima = base.values[last_slots - (is_unique & (queries.slots == last_slots))]
    minima = base.values[first_slots + (is_unique & (queries.slots == first_slots))]
    return np.where(maxima > minima, maxima - minima, 1)  # A constant feature has weight 0, so its range is arbitrary.


def _compute_mvdm(base: InstanceBase, queries: Queries) -> FloatArray:
    """Half the sum over classes of |P(class | query value) - P(class | stored value)|."""
    total = np.zeros((len(base.values), len(queries)))
    for query_shares, stored_shares in _iterate_class_shares(base, queries):
        total += np.abs(base.expand_to_slots(query_shares) - stored_shares)
    return _override_special_values(base, queries, total / 2)


def _compute_jeffrey(base: InstanceBase, queries: Queries) -> FloatArray:
    """Half the sum over classes of (p - q) log2(p / q). Where p or q is 0, TiMBL adds |p - q| instead."""
    total = np.zeros((len(base.values), len(queries)))
    shares_by_class = _iterate_class_shares(base, queries)
    for (query_shares, stored_shares), left_out in zip(shares_by_class, queries.left_out.T, strict=True):
        factors = np.abs(base.expand_to_slots(_compute_log2(query_shares)) - _compute_log2(stored_shares))
        factors[np.isnan(factors)] = 1
        if queries.like_timbl:
            # TiMBL skips a class that had the value only in the left-out row, which favours that row's own label.
            factors[base.expand_to_slots((query_shares == 0) & (left_out[:, None] == 1))] = 0
        total += np.abs(base.expand_to_slots(query_shares) - stored_shares) * factors
    return _override_special_values(base, queries, total / 2)


def _compute_log2(shares: FloatArray) -> FloatArray:
    """The logarithm of 0 is NaN."""
    return np.log2(np.where(shares > 0, shares, np.nan))


def _iterate_class_shares(base: InstanceBase, queries: Queries) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Yield P(class | value) per class: for the queries, shape (queries, features), and the slots, shape (slots, 1)."""
    counts = base.value_counts[queries.slots] - queries.left_out[:, None]
    query_shares = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
    stored_shares = base.value_counts / base.value_counts.sum(axis=1, keepdims=True)
    return ((query_shares[..., label], stored_shares[:, [label]]) for label in range(len(base.class_counts)))


def _override_special_values(base: InstanceBase, queries: Queries, differences: FloatArray) -> FloatArray:
    """Set the difference to 1 for a query value without class shares, and to 0 between any other value and itself."""
    is_removed = (base.value_counts[queries.slots] == queries.left_out[:, None]).all(axis=2)
    is_unseen = (queries.slots == UNSEEN) | is_removed
    differences[base.expand_to_slots(is_unseen)] = 1
    differences[queries.slots[~is_unseen], np.nonzero(~is_unseen)[0]] = 0
    return differences


_VALUE_DIFFERENCES = frozendict(
    overlap=_compute_overlap,
    levenshtein=_compute_levenshtein,
    numeric=_compute_numeric,
    mvdm=_compute_mvdm,
    jeffrey=_compute_jeffrey,
)
"""Each returns the difference between every stored value and the query's value, with shape (slots, queries)."""
