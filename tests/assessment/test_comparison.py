"""The table for a paper."""

import shutil

import numpy as np
import pandas as pd
import pytest
from comic_examples import EXAMPLE

from cas_pipeline import evaluate
from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.experiments.comparison import Comparison
from cas_pipeline.assessment.experiments.metrics import run_rmse_test, run_williams_test
from cas_pipeline.learning.significance import compute_bootstrap_intervals

SCORED = [Answer(str(n), Question("?", ()), "", judgement=Judgement("", 1, True, has_label=False)) for n in range(9)]
COMMON = {"n": 9, "failed": 0, "majority": 0.5, "human": None}
METRICS = {
    "old_1": {**COMMON, "pearson": -0.1, "rmse": 1.5, "qwk": None, "intervals": {"pearson": [-0.3, 0.1]}},
    "[new] 50% R&D|x": {
        **COMMON,
        "pearson": 0.8,
        "rmse": 0.9,
        "qwk": 0.7,
        "intervals": {},
        "williams": {"p": 0.001, "significant": True},
    },
}


def test_latex_is_escaped_and_marks_the_best_and_the_significant():
    lines = Comparison.from_metrics(METRICS, SCORED, "leave-one-out", 0.05).to_latex().splitlines()
    assert lines[5:10] == [
        r"Pipeline & Pearson r & RMSE & QWK \\",
        r"\midrule",
        r"old\_1 & $-$0.100 & 1.500 & -- \\[-0.8ex]",
        r" & {\scriptsize [$-$0.300, 0.100]} &  &  \\",
        r"{[}new] 50\% R\&D\textbar{}x & \textbf{0.800}\rlap{$^{*}$} & \textbf{0.900} & 0.700 \\",
    ]
    assert r"9 answers to one question; leave-one-out. In brackets: 95\%" in lines[-3]
    assert r"differs from old\_1 at p \textless{} 0.05 (Williams's test" in lines[-3]


def test_markdown_is_escaped():
    assert Comparison.from_metrics(METRICS, SCORED, "leave-one-out", 0.05).to_markdown().splitlines()[2:4] == [
        "| old\\_1 | -0.100 [-0.300, 0.100] | 1.500 | \N{EN DASH} |",
        r"| \[new\] 50% R\&D\|x | **0.800**\* | **0.900** | 0.700 |",
    ]


def test_the_caption_counts_what_failed_and_a_second_rater_gets_a_row():
    metrics = {"only": METRICS["old_1"] | {"n": 8, "failed": 3, "human": {"n": 5, "pearson": 0.6}}}
    table = Comparison.from_metrics(metrics, SCORED, "leave-one-out", 0.05)
    assert "only leave out 1 that it could not grade. 2 more could not be analysed." in table.caption
    assert [(name, cells[0].value) for name, cells in table.baselines] == [("second rater (n = 5)", 0.6)]


def test_labelled_answers_get_the_label_metrics_in_python_and_in_the_files(tmp_path):
    result = evaluate(EXAMPLE, "de", out=tmp_path, pipeline=["comic", "tasag"], cv=4)
    table, tasag = result.table, result.metrics["tasag"]
    assert list(table.index) == ["comic", "tasag", "most frequent label"]
    assert table.loc["tasag"].tolist()[:4] == [
        tasag["accuracy"],
        *tasag["intervals"]["accuracy"],
        tasag["mcnemar"]["p"],
    ]
    assert "pearson" not in table
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "comparison.csv", index_col=0), table, check_dtype=False)
    assert (tmp_path / "comparison.tex").read_text() == result.latex


def test_scored_answers_get_the_score_metrics():
    rows = pd.read_csv(EXAMPLE, dtype=str).dropna(subset="label")
    rows = rows.assign(score=rows.label.map({"richtig": 1, "falsch": 0.25})).drop(columns="label")
    table = evaluate(rows, "de", pipeline=["comic", "tasag"], cv=4).table
    assert [name for name in table if "_" not in name] == ["pearson", "rmse", "qwk"]
    assert table.rmse_low["tasag"] < table.rmse["tasag"] < table.rmse_high["tasag"]
    assert table.loc["tasag", ["pearson_p", "rmse_p"]].between(0, 1).all()


def test_no_table_replaces_an_input(tmp_path, raises_code):
    with raises_code("output-is-input"):
        evaluate(shutil.copy(EXAMPLE, tmp_path / "comparison.csv"), "de", out=tmp_path)


@pytest.mark.slow
def test_the_false_positive_rate_equals_alpha():
    random = np.random.default_rng(0)
    trials = [(gold := random.normal(size=60), *(gold + random.normal(size=(2, 60)))) for _ in range(1000)]
    for test in (run_williams_test, run_rmse_test):
        assert np.mean([test(*map(list, trial)) < 0.05 for trial in trials]) == pytest.approx(0.05, abs=0.015)


def test_smaller_errors_are_significant_and_equal_scores_have_no_p_value():
    gold, near, far = [0, 1, 2, 3] * 5, [0, 1, 2, 2.5] * 5, [1, 0, 3, 1] * 5
    assert max(run_williams_test(gold, near, far), run_rmse_test(gold, near, far)) < 0.001
    assert (
        run_williams_test(gold, near, near),
        run_williams_test(gold, near, [1] * 20),
        run_rmse_test(gold, far, far),
    ) == (None,) * 3
    assert compute_bootstrap_intervals(["a", "a"], ["a", "a"], [0, 0], [2, 2])["rmse"] == [2, 2]
