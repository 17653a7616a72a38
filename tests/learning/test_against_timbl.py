"""Compares predictions with those of the timbl program."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from cas_pipeline.learning.memory import MemoryBasedClassifier
from cas_pipeline.learning.metric_names import METRICS

pytestmark = [pytest.mark.timbl, pytest.mark.skipif(not shutil.which("timbl"), reason="TiMBL is not installed")]


@pytest.fixture(scope="module")
def run_timbl():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "timbl.py"))["run_timbl"]


def generate_rows(count, labels, seed):
    """Rows like CoMiC's, with duplicates: ratios (some with more values than bins), a constant and a count."""
    random = np.random.default_rng(seed)
    quality = random.random((count, 1))
    words = random.integers(1, [3, 5, 14, 25], (count, 4))
    ratios = (random.binomial(words, quality**2) / words).round(4)
    X = np.column_stack([ratios, np.zeros(count), random.binomial(5, quality[:, 0] / 2)])
    grades = (quality[:, 0] + random.normal(0, 0.3, count)).clip(0, 0.99) * len(labels)
    return X, np.array(labels)[grades.astype(int)]


@pytest.mark.parametrize("labels", [["incorrect", "correct"], ["incorrect", "partially correct", "correct"]], ids=len)
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("metric", METRICS)
def test_left_out_and_new_rows_match_timbl(run_timbl, metric, k, labels):
    X, y = generate_rows(90, labels, seed=2)
    new_rows, _ = generate_rows(60, labels, seed=1)
    classifier = MemoryBasedClassifier(metric, k).fit(X, y)

    assert list(classifier.leave_one_out(like_timbl=True)) == list(run_timbl(X, y, metric, k))
    assert list(classifier.predict(new_rows)) == list(run_timbl(X, y, metric, k, new_rows))


def test_timbl_jeffrey_leave_one_out_leaks_the_label(run_timbl):
    X, y = generate_rows(90, ["incorrect", "correct"], seed=2)
    actual = MemoryBasedClassifier("jeffrey").fit(X, y).leave_one_out()
    timbl_labels = run_timbl(X, y, "jeffrey", 1)

    mismatches = np.flatnonzero(actual != timbl_labels)
    refitted = [run_timbl(np.delete(X, row, 0), np.delete(y, row), "jeffrey", 1, X[[row]])[0] for row in mismatches]

    assert len(mismatches) > 0
    assert list(actual[mismatches]) == refitted
    assert list(timbl_labels[mismatches]) == list(y[mismatches])
