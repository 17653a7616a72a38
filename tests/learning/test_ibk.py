import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

from cas_pipeline.learning.ibk import IBk
from cas_pipeline.learning.selection import SelectForIBk


def test_features_are_scaled_by_their_range():
    classifier = IBk().fit([[0, 0], [1000, 1]], ["low", "high"])
    # Scaled, the row is (0.6, 0.1): 0.37 from the first and 0.97 from the second.
    assert classifier.predict([[600, 0.1]]).tolist() == ["low"]


def test_rows_that_tie_with_the_last_neighbour_vote():
    classifier = IBk(k=1).fit([[0], [2], [2], [4]], ["a", "b", "b", "a"])
    assert classifier.predict_proba([[1]])[0] == pytest.approx([1.25 / 3.5, 2.25 / 3.5])


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=6))
def test_predictions_are_independent_of_the_batch(rows):
    classifier = IBk(k=2).fit([[0, 0], [1, 3], [2, 1], [3, 3], [0, 2]], list("abcab"))
    assert classifier.predict_proba(rows).tolist() == [classifier.predict_proba([row])[0].tolist() for row in rows]


@pytest.mark.parametrize("estimator", [IBk(k=3), SelectForIBk()], ids=repr)
def test_scikit_learn_conventions(estimator):
    check_estimator(estimator, on_skip=None)


@pytest.mark.parametrize(("weighting", "flags"), [("none", []), ("inverse", ["-I"]), ("similarity", ["-F"])])
def test_weka_gives_the_same_distributions(weighting, flags, weka, tmp_path):
    random = np.random.default_rng(0)
    # A coarse grid makes many ties, and the last feature is constant. Only the last row lies outside the ranges.
    rows, labels = random.integers(0, 5, (260, 5)) * [1, 8, 0.25, 2, 0], random.choice(list("abc"), 260)
    rows[-1] = [12, -32, 0.5, 4, 1]
    for name, part in (("train", slice(60)), ("test", slice(60, None))):
        header = ["@relation r", *(f"@attribute f{n} numeric" for n in range(5)), "@attribute c {a,b,c}", "@data"]
        lines = [",".join([*map(str, row), label]) for row, label in zip(rows[part], labels[part], strict=True)]
        (tmp_path / f"{name}.arff").write_text("\n".join(header + lines))
    files = ["-t", tmp_path / "train.arff", "-T", tmp_path / "test.arff"]
    output = weka("weka.classifiers.lazy.IBk", "-K", 5, *flags, *files, "-p", 0, "-distribution")
    expected = [line.split()[-1].split(",") for line in output.splitlines() if "*" in line]
    actual = IBk(5, weighting).fit(rows[:60], labels[:60]).predict_proba(rows[60:])
    assert actual == pytest.approx(np.array([[float(p.lstrip("*")) for p in row] for row in expected]), abs=0.00051)


def test_a_left_out_row_has_no_vote():
    classifier = IBk(k=1).fit([[0], [1], [5]], ["a", "b", "b"])
    assert classifier.predict_left_out_proba(np.array([0]))[0] == pytest.approx([0.2, 0.8])


def test_selection_drops_noise_and_constants():
    rows = np.random.default_rng(0).random((200, 20))
    rows[:, 0] = 1
    labels = rows[:, 3] + rows[:, 7] > 1
    assert SelectForIBk().fit(rows, labels).get_support(indices=True).tolist() == [3, 7]
