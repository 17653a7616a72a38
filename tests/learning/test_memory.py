import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.utils.estimator_checks import parametrize_with_checks

from cas_pipeline.learning import memory
from cas_pipeline.learning.feature_weights import compute_left_out_gain_ratios
from cas_pipeline.learning.memory import MemoryBasedClassifier
from cas_pipeline.learning.metric_names import METRICS
from cas_pipeline.learning.vote import MetricVote

RATIOS = st.sampled_from([0.0, 0.25, 0.3333, 0.5, 1.0]) | st.integers(0, 10_000).map(lambda n: n / 10_000)


@st.composite
def draw_training_set(draw):
    X = draw(arrays(float, (draw(st.integers(2, 12)), 3), elements=RATIOS))
    return X, draw(arrays("U1", len(X), elements=st.sampled_from("abc"), fill=st.nothing()))


def fit_on_line(points, k=1):
    """`points` maps a position to the labels of the rows there, one letter each."""
    rows = [([position], label) for position, labels in points.items() for label in labels]
    return MemoryBasedClassifier("numeric", k).fit(*zip(*rows, strict=True))


def test_k_counts_distances_not_rows():
    classifier = fit_on_line({-1: "a", 1: "a", 2: "bbb", 3: "aaaa"}, k=2)
    assert classifier.predict_proba([[0]]).tolist() == [[2 / 5, 3 / 5]]


def test_the_next_distance_breaks_a_tie():
    classifier = fit_on_line({1: "ab", 2: "b", 3: "aaaa"})
    assert list(classifier.predict([[0], [1]])) == ["b", "b"]
    assert classifier.predict_proba([[0]]).tolist() == [[1 / 3, 2 / 3]]


def test_a_tie_that_remains_goes_to_the_more_frequent_class():
    classifier = fit_on_line({1: "ab", 2: "ab", 3: "a", 4: "bbb", 5: "cccccc"})
    assert list(classifier.predict([[0]])) == ["b"]
    assert classifier.predict_proba([[0]]).tolist() == [[1 / 2, 1 / 2, 0]]


@pytest.mark.parametrize("labels", ["ab", "ba"])
def test_of_equally_frequent_classes_the_first_seen_wins(labels):
    assert list(fit_on_line({1: labels}).predict([[0]])) == [labels[0]]


def test_identical_rows_decide_without_others_at_distance_zero():
    # The second feature has weight 0, so the first three rows are all at distance 0 from the query.
    X = [[0, 0], [0, 1], [0, 1], [1, 0], [1, 1], [1, 1]]
    classifier = MemoryBasedClassifier().fit(X, list("abbbaa"))
    assert list(classifier.weights_)[1] == 0
    assert list(classifier.predict([[0, 0], [0, 2]])) == ["a", "b"]


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("labels", "left_out"), [("a", "a"), ("aa", "aa"), ("ab", "ba")])
@pytest.mark.filterwarnings("error")
def test_one_or_two_rows_are_enough(metric, k, labels, left_out):
    classifier = MemoryBasedClassifier(metric, k).fit([[1, 0], [0, 1]][: len(labels)], list(labels))
    assert list(classifier.predict([[1, 0]])) == ["a"]
    assert list(classifier.leave_one_out()) == list(left_out)


@pytest.mark.parametrize("metric", METRICS)
@given(data=draw_training_set(), k=st.integers(1, 3))
def test_leave_one_out_equals_refitting(metric, data, k):
    X, y = data
    row = len(X) - 1  # Without an earlier row, the classes might be first seen in another order.
    refitted = MemoryBasedClassifier(metric, k).fit(np.delete(X, row, 0), np.delete(y, row))
    assert MemoryBasedClassifier(metric, k).fit(X, y).leave_one_out()[row] == refitted.predict(X[[row]])[0]


@pytest.mark.parametrize("metric", ["overlap", "numeric"])
def test_weights_without_a_row_are_those_of_a_refit_even_where_bins_move(metric):
    random = np.random.default_rng(0)
    X, y = random.integers(0, [3, 25, 60, 1000], (61, 4)), random.integers(0, 3, 61)
    base = MemoryBasedClassifier(metric).fit(X, y).instance_base_
    queries, query_of_row = base.build_left_out_queries(np.arange(len(X)))

    weights = compute_left_out_gain_ratios(base, queries, numeric=metric == "numeric")[query_of_row]

    refits = [MemoryBasedClassifier(metric).fit(np.delete(X, row, 0), np.delete(y, row)) for row in range(len(X))]
    assert weights == pytest.approx(np.array([refit.weights_ for refit in refits]))


@pytest.mark.parametrize("metric", METRICS)
def test_neither_the_batch_nor_its_chunks_change_a_prediction(metric, monkeypatch):
    random = np.random.default_rng(0)
    X, y = (random.integers(0, 4, (140, 13)) / 3).round(4), random.choice(list("abc"), 100)
    classifier = MemoryBasedClassifier(metric, k=2).fit(X[:100], y)
    expected = classifier.predict_proba(X[90:]).tolist()

    assert [classifier.predict_proba([row])[0].tolist() for row in X[90:]] == expected
    monkeypatch.setattr(memory, "MAX_CHUNK_SIZE", 700)
    assert classifier.predict_proba(X[90:]).tolist() == expected


@pytest.mark.parametrize(("rows", "labels"), [([3, 0, 3], "bab"), ([], ""), ([False, True, False, True], "ab")])
def test_chosen_rows_are_left_out_in_the_order_given(rows, labels):
    assert list(fit_on_line({0: "a", 1: "a", 8: "b", 9: "b"}).leave_one_out(rows)) == list(labels)


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (MemoryBasedClassifier("cosinus"), "Did you mean 'cosine'"),
        (MemoryBasedClassifier(k=0), "k of MemoryBasedClassifier must be a positive integer, not 0"),
        (MetricVote(["dot", "euclid"]), "MetricVote has no metric 'euclid'"),
        (MetricVote([]), "must list some of overlap"),
        (MetricVote("dot"), "must list some of overlap"),
    ],
)
def test_an_invalid_parameter_is_named(classifier, message):
    with pytest.raises(ValueError, match=message):
        classifier.fit([[0]], ["a"])


@parametrize_with_checks([MemoryBasedClassifier(), MemoryBasedClassifier("numeric", k=3), MetricVote()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def count_votes(predictions):
    return [[list(row).count(label) for label in "abc"] for row in np.transpose(predictions)]


@pytest.mark.parametrize("k", [1, 3])
def test_each_metric_votes_as_its_own_classifier_predicts(k):
    random = np.random.default_rng(0)
    X, y, new = random.random((80, 4)).round(2), random.choice(list("abc"), 80), random.random((20, 4)).round(2)
    vote = MetricVote(k=k).fit(X, y)
    voters = [MemoryBasedClassifier(metric, k).fit(X, y) for metric in METRICS]

    assert vote.votes(new).tolist() == count_votes([voter.predict(new) for voter in voters])
    for like_timbl in (False, True):
        expected = count_votes([voter.leave_one_out(like_timbl=like_timbl) for voter in voters])
        assert vote.leave_one_out_votes(like_timbl=like_timbl).tolist() == expected


def test_the_majority_wins_and_its_share_is_the_probability():
    # Only the dot product prefers the longer vector to the identical one.
    vote = MetricVote().fit([[1, 0], [2, 2]], ["short", "long"])
    assert list(vote.predict([[1, 0]])) == ["short"]
    assert vote.predict_proba([[1, 0]]).tolist() == [[1 / 7, 6 / 7]]
    assert list(vote.leave_one_out()) == ["long", "short"]
    assert list(vote.leave_one_out([1])) == ["short"]


def test_a_tied_vote_goes_to_the_more_frequent_class_and_then_to_the_first_seen():
    vote = MetricVote().fit([[0], [1], [2], [3]], list("bacc"))
    assert list(vote.decide([[4, 0, 3], [3, 1, 3], [3, 3, 1]])) == ["a", "c", "b"]


def test_the_metrics_can_be_named_without_loading_numpy():
    program = "import sys, cas_pipeline.learning.metric_names; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
