from math import sqrt

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from cas_pipeline.learning.figures import compute_scale_figures, label_figures, score_figures

pytestmark = pytest.mark.filterwarnings("error")


def test_label_figures():
    # F1 is 4/5 for a and 2/3 for b. Chance agreement is 3/4 * 1/2 + 1/4 * 1/2.
    assert label_figures(list("aaab"), list("aabb")) == pytest.approx(
        {"accuracy": 3 / 4, "macro_f1": (4 / 5 + 2 / 3) / 2, "weighted_f1": (3 * 4 / 5 + 2 / 3) / 4, "kappa": 1 / 2}
    )


def test_scores_are_rounded_to_the_scale_of_each_question():
    gold, predicted = [0, 1, 2, 3, 3, 0, 10, 10, 1, 1], [0.4, 1.5, 2.2, 2.6, 2.4, 4, 6, 9, 1, 0.2]
    figures = compute_scale_figures(gold, predicted, [3] * 5 + [10] * 3 + [1] * 2, list("aaaaabbbcc"))
    first_kappa = cohen_kappa_score([0, 1, 2, 3, 3], [0, 2, 2, 3, 2], weights="quadratic")
    assert figures == pytest.approx({"question_qwk": (first_kappa + 1) / 2, "top_recall": 4 / 6})
    assert compute_scale_figures([], [], [], []) == {"question_qwk": None, "top_recall": None}


def test_a_label_that_is_only_predicted_counts_in_the_macro_average():
    assert label_figures(list("aa"), list("ab")) == pytest.approx(
        {"accuracy": 1 / 2, "macro_f1": 1 / 3, "weighted_f1": 2 / 3, "kappa": 0}
    )


def test_score_figures():
    # The variances are 2/3 and 2/9, the covariance is 1/3, and the means are 1/3 apart.
    assert score_figures([0, 1, 2], [1, 1, 2]) == pytest.approx(
        {"pearson": sqrt(3) / 2, "rmse": sqrt(1 / 3), "qwk": 2 / 3}
    )


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1), st.sampled_from([1, 0.5, 0.1]))
def test_qwk_equals_cohens_kappa_on_the_full_scale(pairs, step):
    gold, predicted = zip(*pairs, strict=True)
    assume(len({*gold, *predicted}) > 1)
    figures = score_figures([steps * step for steps in gold], [steps * step for steps in predicted])
    expected = cohen_kappa_score(gold, predicted, labels=range(7), weights="quadratic")
    assert figures["qwk"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("compute_figures", "gold", "predicted", "undefined"),
    [
        (label_figures, [], [], ["accuracy", "macro_f1", "weighted_f1", "kappa"]),
        (label_figures, ["a", "a"], ["a", "a"], ["kappa"]),
        (score_figures, [], [], ["pearson", "rmse", "qwk"]),
        (score_figures, [1], [2], ["pearson"]),
        (score_figures, [0, 1], [1, 1], ["pearson"]),
        (score_figures, [0.3, 0.1 + 0.2], [0.3, 0.3], ["pearson", "qwk"]),
    ],
)
def test_an_undefined_figure_is_none(compute_figures, gold, predicted, undefined):
    assert [name for name, figure in compute_figures(gold, predicted).items() if figure is None] == undefined


@pytest.mark.parametrize(
    ("gold", "predicted", "message"), [([1, 2], [1], "one prediction per gold value"), ([1, None], [1, 2], "finite")]
)
def test_unpaired_or_missing_scores_are_rejected(gold, predicted, message):
    with pytest.raises(ValueError, match=message):
        score_figures(gold, predicted)
