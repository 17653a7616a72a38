import json
from itertools import combinations
from statistics import fmean

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statement_examples import TOY, create_table

from cas_pipeline import evaluate
from cas_pipeline.assessment.experiments.extractors import RETRIEVAL_METRICS, score_configurations

TRAINING = create_table(
    ("It drops.", "", "incorrect myosin: drops"), ("It is stuck.", "correct", "correct myosin: is stuck")
)
TEST = create_table(
    ("It falls off, yes, falls off.", "contradictory", "incorrect myosin: It falls off, yes, falls off"),
    ("It drops.", "widersprüchlich", "incorrect myosin: It drops"),
    ("It lets go.", "contradictory", "incorrect myosin: It lets go"),
    ("It is stuck and won't fall off: no ATP.", "correct", "correct myosin: It is stuck and won't fall off"),
    ("Nobody has marked that it gets stuck.", "correct"),
)


def index_metrics(rows, *keys):
    return {tuple(row[key] for key in keys): tuple(row[name] for name in RETRIEVAL_METRICS) for row in rows}


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("evaluated")
    evaluate(TRAINING, "en", test=TEST.assign(Origin="synthetic"), pipeline=TOY, out=output_directory)
    return output_directory


@pytest.fixture
def statements(output_directory):
    return json.loads((output_directory / "metrics.json").read_text())["toy"]["statements"]


def test_each_extractor_is_measured_on_the_marked_answers_and_concepts(statements):
    assert index_metrics(statements["extractors"], "concept", "function", "implementation") == {
        ("myosin", "correct", "rules"): (1, 1, 1),
        ("myosin", "correct", "learning"): (1, 1, 1),
        ("myosin", "correct", "hybrid"): (1, 1, 1),
        ("myosin", "incorrect", "rules"): (1 / 2, 1 / 3, 0.4),
        ("myosin", "incorrect", "learning"): (1, 1 / 3, 0.5),
        ("myosin", "incorrect", "hybrid"): (2 / 3, 2 / 3, 2 / 3),
    }


def test_incorrect_statements_are_scored_against_the_label_contradictory(statements):
    assert index_metrics([{"by": name, **row} for name, row in statements["contradictory"].items()], "by") == {
        ("rules",): (1 / 2, 1 / 3, 0.4),
        ("learning",): (1, 1 / 3, 0.5),
        ("hybrid",): (2 / 3, 2 / 3, 2 / 3),
    }


def test_the_tables_and_the_report_have_the_configurations(output_directory):
    table = pd.read_csv(output_directory / "configurations.csv").query("function == 'all'").round(3)
    assert table[["configuration", "f1_best", "f1_mean", "f1_worst"]].values.tolist() == [
        ["2ML", 0.75, 0.75, 0.75],
        ["1ML-1ER", 0.75, 0.725, 0.7],
        ["2ER", 0.7, 0.7, 0.7],
        ["hybrid", 0.833, 0.833, 0.833],
    ]
    assert len(pd.read_csv(output_directory / "extractors.csv")) == 6
    report = (output_directory / "report.html").read_text(encoding="utf-8")
    assert "1ML-1ER: 0.725, from 0.700 to 0.750" in report
    assert "trained on 2 other answers; the answers are synthetic." in report


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=6))
def test_the_closed_form_equals_exhaustive_search(pairs):
    extractors = [
        {"function": "correct", "implementation": name, "gold": 1, **dict.fromkeys(RETRIEVAL_METRICS, value)}
        for pair in pairs
        for name, value in zip(("learning", "rules"), pair, strict=True)
    ]
    for rule_count, row in enumerate(row for row in score_configurations(extractors) if row["function"] == "all"):
        choices = combinations(range(len(pairs)), rule_count)
        settings = [fmean(pair[index in rule_indices] for index, pair in enumerate(pairs)) for rule_indices in choices]
        expected = max(settings), fmean(settings), min(settings)
        assert (row["f1_best"], row["f1_mean"], row["f1_worst"]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("cv", ["none", "loo", 2])
def test_no_answer_is_tested_on_its_own_gold_statements(cv):
    extractors = evaluate(TEST, "en", pipeline=TOY, cv=cv).metrics["toy"]["statements"]["extractors"]
    assert [row["found"] for row in extractors if row["implementation"] == "learning"] == [0, 0]


def test_nothing_is_added_for_a_pipeline_without_statements_or_for_real_answers(tmp_path):
    result = evaluate(
        TEST.assign(origin=["synthetic"] * 4 + ["class"]), "en", pipeline="tasag", cv="none", out=tmp_path
    )
    assert result.method == "tested without training"
    assert not {"statements", "synthetic"} & result.metrics["tasag"].keys()
    assert not (tmp_path / "extractors.csv").exists()


def test_the_command_prints_a_summary(command, monkeypatch):
    monkeypatch.setattr("cas_pipeline.assessment.grading.session.DEFAULT_PIPELINE", TOY)
    TRAINING.to_csv("training.csv", index=False)
    TEST.assign(origin="synthetic").to_csv("test.csv", index=False)
    status, output = command("evaluate training.csv --test test.csv --language en --out out")
    assert status == 0
    assert "5 answers, trained on 2 other answers; the answers are synthetic:" in output
    assert "statements, 2ER: precision 0.750, recall 0.667, f1 0.700" in output
    assert "contradictory answers, learning: precision 1.000, recall 0.333, f1 0.500" in output
