"""Weights and distances, against manually derived values."""

from math import log2, sqrt

import numpy as np
import pytest

from cas_pipeline.learning.distances import compute_distances
from cas_pipeline.learning.instances import InstanceBase, format_symbol
from cas_pipeline.learning.memory import MemoryBasedClassifier


def compute_row_distances(metric, rows, labels, query, weights):
    """Return the distance from the query to each training row."""
    base = InstanceBase(np.array(rows, dtype=float), np.array(labels))
    queries, _ = base.build_queries(np.array([query], dtype=float))
    return compute_distances(base, queries, metric, np.array([weights], dtype=float))[base.instance_of_row, 0]


def test_gain_ratio_is_information_gain_over_split_information():
    columns = {"decisive": [0, 0, 1, 1], "useless": [0, 1, 0, 1], "id": [1, 2, 3, 4], "constant": [7, 7, 7, 7]}
    columns["partial"] = [0, 0, 0, 1]
    classifier = MemoryBasedClassifier().fit(np.column_stack(list(columns.values())), list("aabb"))

    gain = 1 - 3 / 4 * (log2(3) - 2 / 3)
    split = 2 - 3 / 4 * log2(3)
    assert classifier.weights_ == pytest.approx([1, 0, 1 / 2, 0, gain / split])


@pytest.mark.parametrize(
    ("metric", "labels", "weight"),
    [
        ("overlap", "ab" * 20, 1 / log2(40)),
        ("numeric", "ab" * 20, 0),
        ("numeric", "aabb" * 10, 1 / log2(20)),
    ],
)
def test_numeric_weights_use_twenty_equal_frequency_bins(metric, labels, weight):
    classifier = MemoryBasedClassifier(metric).fit([[n**3] for n in range(40)], list(labels))
    assert classifier.weights_ == pytest.approx([weight])


def test_symbols_use_the_shortest_digits():
    assert [format_symbol(value) for value in (0, -0.0, 0.5, np.float64(0.3333), 3)] == [
        "0.0",
        "0.0",
        "0.5",
        "0.3333",
        "3.0",
    ]


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("overlap", [2, 3, 3]),
        ("levenshtein", [2 * 1, 2 * 2 + 1, 2 * 3 + 1]),  # 0.52 to 0.25 is one transposition.
        ("numeric", [2 * 0.27 / 0.75, 2 * 0.22 / 0.75 + 1 / 4, 2 * 0.48 / 0.75 + 3 / 4]),
    ],
)
def test_differences_are_weighted_and_summed(metric, expected):
    rows = [[0.25, 1], [0.3, 0], [1, 4]]
    assert compute_row_distances(metric, rows, [0, 1, 0], query=[0.52, 1], weights=[2, 1]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "query", "expected"),
    [
        ("mvdm", 1, [0, 1 / 4, 1 / 2]),
        ("jeffrey", 1, [0, (log2(3 / 2) / 4 + log2(2) / 4) / 2, (log2(2) / 2 + 1 / 2) / 2]),
        ("mvdm", 9, [1, 1, 1]),
        ("jeffrey", 9, [1, 1, 1]),
    ],
)
def test_value_difference_metrics_compare_class_distributions(metric, query, expected):
    # The first class has half of the 1s, three quarters of the 2s and all of the 3s.
    rows, labels = [[1], [2], [3], [1], [2], [2], [2]], [0, 0, 0, 1, 0, 0, 1]
    assert compute_row_distances(metric, rows, labels, [query], weights=[1])[:3] == pytest.approx(expected)


def test_cosine_ignores_length_and_a_zero_vector_is_far_from_all():
    distances = compute_row_distances("cosine", [[2, 2], [1, 0], [0, 0]], [0, 1, 0], query=[1, 1], weights=[3, 1])
    assert distances == pytest.approx([0, 1 - sqrt(3) / 2, 1])


def test_dot_product_prefers_the_longer_vector_to_the_identical_one():
    distances = compute_row_distances("dot", [[2, 2], [1, 1], [0, 1]], [0, 1, 0], query=[1, 1], weights=[3, 1])
    assert (1 - distances) * (2**31 - 1) == pytest.approx([8, 4, 1])
