"""Entropy-based feature weights: TiMBL's gain ratio and Weka's information gain."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlogy

from cas_pipeline.learning import FloatArray, IntArray
from cas_pipeline.learning.instances import InstanceBase, Queries

BIN_COUNT = 20
"""TiMBL's default for -B."""


def compute_gain_ratios(base: InstanceBase, *, numeric: bool) -> FloatArray:
    """Return one weight per feature. If `numeric`, the values are binned first."""
    tables = (base.value_counts[span] for span in base.spans)
    if numeric:
        tables = (np.diff(_accumulate_counts(table)[_compute_bin_edges(len(table))], axis=0) for table in tables)
    return np.array([_compute_table_ratios(table) for table in tables])


def compute_left_out_gain_ratios(base: InstanceBase, queries: Queries, *, numeric: bool) -> FloatArray:
    """Return the weights without each query's training row, with shape (queries, features)."""
    compute_ratios = _compute_left_out_binned if numeric else _compute_left_out_symbolic
    columns = [
        compute_ratios(base.value_counts[span], slots - span.start, queries.left_out)
        for span, slots in zip(base.spans, queries.slots.T, strict=True)
    ]
    return np.column_stack(columns)


def _compute_left_out_symbolic(table: IntArray, ranks: IntArray, left_out: IntArray) -> FloatArray:
    """A row is in one cell and in one value's total, so only one term of each sum changes."""
    before, after = table[ranks], table[ranks] - left_out
    cell_sum = _compute_n_log_n(table).sum() + (_compute_n_log_n(after) - _compute_n_log_n(before)).sum(axis=1)
    all_values, new_term, old_term = (_compute_n_log_n(counts.sum(axis=1)) for counts in (table, after, before))
    return _compute_ratio(cell_sum, all_values.sum() + new_term - old_term, table.sum(axis=0) - left_out)


def _compute_left_out_binned(table: IntArray, ranks: IntArray, left_out: IntArray) -> FloatArray:
    """If only the left-out row has its value, the bin edges are recomputed without that value."""
    is_unique = (table[ranks].sum(axis=1) == 1)[:, None]
    edges = np.where(is_unique, _compute_bin_edges(len(table) - 1), _compute_bin_edges(len(table)))
    is_above = edges > ranks[:, None]
    totals = _accumulate_counts(table)[edges + (is_unique & is_above)] - is_above[..., None] * left_out[:, None]
    return _compute_table_ratios(np.diff(totals, axis=1))


def _compute_bin_edges(value_count: int) -> IntArray:
    """Each bin has equally many distinct values, whatever their frequency. The lower bins take the remainder."""
    size, remainder = divmod(value_count, BIN_COUNT)
    bins = np.arange(BIN_COUNT + 1)
    return bins * size + np.minimum(bins, remainder)


def _accumulate_counts(table: IntArray) -> IntArray:
    return np.pad(table.cumsum(axis=0), [(1, 0), (0, 0)])


def _compute_table_ratios(tables: IntArray) -> FloatArray:
    """The last two axes of `tables` are values and classes."""
    cell_sum = _compute_n_log_n(tables).sum(axis=(-2, -1))
    return _compute_ratio(cell_sum, _compute_n_log_n(tables.sum(axis=-1)).sum(axis=-1), tables.sum(axis=-2))


def _compute_ratio(cell_sum: FloatArray, value_sum: FloatArray, class_counts: IntArray) -> FloatArray:
    """(H(class) + H(value) - H(value, class)) / H(value), from the sums of n log n over cells and over values."""
    split = _compute_n_log_n(class_counts.sum(axis=-1)) - value_sum
    gain = split - _compute_n_log_n(class_counts).sum(axis=-1) + cell_sum
    # With two values, the split is at least 2 ln 2. Less is the rounding error of a constant feature, of weight 0.
    ratio = gain / np.where(split > 1, split, np.inf)
    # Equal weights must be exactly equal, or rounding errors would decide between equidistant neighbours.
    return np.maximum(ratio, 0).round(12)


def _compute_n_log_n(counts: NDArray) -> FloatArray:
    return xlogy(counts, counts)


def compute_information_gain(values: ArrayLike, labels: ArrayLike) -> FloatArray:
    """Return the gain in bits of each column of `values`, as Weka's InfoGainAttributeEval computes it.

    Columns are discretized by the MDL criterion of Fayyad and Irani (1993). A column without a cut has gain 0.
    """
    classes = np.unique(labels, return_inverse=True)[1]
    gains = []
    for column in np.asarray(values, dtype=float).T:
        ranks = np.unique(column, return_inverse=True)[1]
        table = np.zeros((ranks.max() + 1, classes.max() + 1))
        np.add.at(table, (ranks, classes), 1)
        gains.append((_count_bits(table.sum(axis=0)) - sum(map(_count_bits, _discretize_values(table)))) / len(classes))
    return np.array(gains).clip(0)


def _count_bits(counts: FloatArray) -> FloatArray:
    """Return the entropy along the last axis, multiplied by the total count."""
    return (_compute_n_log_n(counts.sum(axis=-1)) - _compute_n_log_n(counts).sum(axis=-1)) / np.log(2)


def _discretize_values(table: FloatArray) -> list[FloatArray]:
    """Return the class counts of each interval, given those of each value in ascending order."""
    pending, intervals = [table], []
    while pending:
        interval = pending.pop()
        if cut := _find_best_cut(interval):
            pending += [interval[:cut], interval[cut:]]
        else:
            intervals.append(interval.sum(axis=0))
    return intervals


def _find_best_cut(table: FloatArray) -> int:
    """Return the index of the first value above the cut, or 0 if no cut reduces the description length."""
    if len(table) < 2:
        return 0
    totals, below = table.sum(axis=0), table.cumsum(axis=0)[:-1]
    remaining_bits = _count_bits(below) + _count_bits(totals - below)
    best = int(remaining_bits.round(9).argmin())
    parent, left, right = (
        np.count_nonzero(counts) * _count_bits(counts) / counts.sum()
        for counts in (totals, below[best], totals - below[best])
    )
    cost = np.log2(len(below)) + np.log2(3.0 ** np.count_nonzero(totals) - 2) - (parent - left - right)
    return best + 1 if _count_bits(totals) - remaining_bits[best] > max(cost, 1e-9) else 0
