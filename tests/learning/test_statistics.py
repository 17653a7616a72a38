import re

import numpy as np
import pandas as pd
import pytest
from comic_examples import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap, pearsonr
from sklearn.metrics import accuracy_score, f1_score, root_mean_squared_error

from cas_pipeline import features
from cas_pipeline.learning.estimator_parser import build_pipeline
from cas_pipeline.learning.feature_weights import compute_information_gain
from cas_pipeline.learning.figures import compute_confidence_figures
from cas_pipeline.learning.significance import compute_bootstrap_intervals, run_mcnemar_test


def test_mcnemar_matches_the_example_in_r():
    """?mcnemar.test: 150 and 86 changes of opinion among 1,600."""
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [794, 150, 86, 570], axis=1)
    assert run_mcnemar_test(first, second) == pytest.approx((86, 150, 16.818, 4.115e-05), rel=1e-3)
    assert run_mcnemar_test(first, first) == (0, 0, 0, 1)


def test_vectorized_intervals_match_the_library_metrics():
    gold, noise = np.random.default_rng(1).integers(0, 3, (2, 100))
    predicted = np.where(np.arange(100) % 2, gold, noise)
    references = {
        "accuracy": accuracy_score,
        "macro_f1": lambda a, b: f1_score(a, b, average="macro"),
        "pearson": lambda a, b: pearsonr(a, b).statistic,
        "rmse": root_mean_squared_error,
    }
    actual = compute_bootstrap_intervals(gold, predicted, gold, predicted)
    for name, statistic in references.items():
        expected = bootstrap((gold, predicted), statistic, paired=True, n_resamples=200, method="percentile", rng=0)
        assert actual[name] == pytest.approx(list(expected.confidence_interval), abs=0.04)


def test_undefined_intervals_are_omitted():
    intervals = compute_bootstrap_intervals(["a"], ["a"], [0.1], [0.1])
    assert intervals == {"accuracy": [1, 1], "macro_f1": [1, 1], "rmse": [0, 0]}
    assert compute_bootstrap_intervals([], [], [], []) == {}
    # Some resamples of two items are constant; the interval comes from the others.
    assert compute_bootstrap_intervals(list("ab"), list("ab"), [0, 1], [0, 1])["pearson"] == [1, 1]


def test_calibration_error_and_review():
    actual = compute_confidence_figures([1, 1, 1, 0, 0, 1], [0.95] * 4 + [0.6] * 2, [0, 0, 0, 0, 1, 1])
    assert actual == pytest.approx({"calibration_error": 1 / 6, "automatic": 4 / 6, "automatic_accuracy": 0.75})


def test_information_gain_of_a_perfect_a_useless_and_a_half_good_feature():
    values = [[n, n % 2, n < 20 or n >= 60] for n in range(80)]
    assert compute_information_gain(values, ["a"] * 20 + ["b"] * 20 + ["c"] * 40) == pytest.approx([1.5, 0, 0.5])


@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from("abc")), min_size=1))
def test_information_gain_depends_on_the_order_of_values_alone(rows):
    plain, stretched = compute_information_gain(
        [[value, 2.0**value] for value, _ in rows], [label for _, label in rows]
    )
    assert 0 <= plain == stretched <= np.log2(3) + 1e-9


def test_weka_reads_the_arff_and_finds_the_same_gains(weka, tmp_path):
    graded = pd.read_csv(EXAMPLE, dtype=str).dropna(subset="label")
    table = features(graded, "de", pipeline="comic", out=tmp_path / "f.arff")
    output = weka("weka.attributeSelection.InfoGainAttributeEval", "-i", tmp_path / "f.arff")
    expected = {name: float(gain) for gain, name in re.findall(r"^ *([\d.]+) +\d+ (\w+)$", output, re.MULTILINE)}
    actual = dict(zip(expected, compute_information_gain(table[list(expected)], table.label), strict=True))
    assert (len(expected), max(expected.values()) > 0.2) == (13, True)
    assert actual == pytest.approx(expected, abs=1e-3)


def test_estimators_nest_and_are_seeded():
    select = "sklearn.feature_selection.SelectKBest(score_func=sklearn.feature_selection.chi2, k=2)"
    bagging = "sklearn.ensemble.BaggingClassifier(estimator=sklearn.svm.SVC(C=2))"
    actual = build_pipeline([select, bagging])
    assert (actual[0].score_func.__name__, actual[1].estimator.C, actual[1].random_state) == ("chi2", 2, 0)


@pytest.mark.parametrize(
    ("expression", "code"),
    [
        ("os.system(command='x')", "unknown-estimator"),
        ("sklearn.datasets.fetch_openml(name='x')", "invalid-estimator-expression"),
        ("sklearn.svm.SVC(C=open('x'))", "unknown-estimator"),
        ("sklearn.svm.SVC(C=x)", "invalid-estimator-expression"),
        ("sklearn.svm.SCV", "unknown-estimator"),
        ("sklearn.svm.SVC(c=1)", "invalid-estimator-argument"),
        ("sklearn.svm.SVC(", "invalid-estimator-expression"),
        ("sklearn.preprocessing.StandardScaler", "not-a-predictor"),
        ("sklearn.cluster.FeatureAgglomeration(memory='cache')", "forbidden-estimator-parameter"),
    ],
)
def test_an_expression_is_never_evaluated(expression, code, raises_code):
    with raises_code(code):
        build_pipeline([expression])


def test_a_misspelled_estimator_gets_a_suggestion(raises_code):
    with raises_code("unknown-estimator") as raised:
        build_pipeline(["sklearn.svm.SCV"])
    assert "SVC" in str(raised.value)
