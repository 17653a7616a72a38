import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from comic_examples import EXAMPLE
from lxml import etree
from sklearn.svm import SVC

from cas_components.grading.estimator import EstimatorGrader
from cas_components.preprocessing.segmenter import SpacySegmenter
from cas_pipeline import evaluate, features, grade, load_pipeline, train
from cas_pipeline.assessment.experiments.charts import draw_student_totals

VARIANTS = """
cv = 4
pipeline = "comic"
[variants]
plain = {}
few.set."grader/use" = ["keyword_overlap", "*_match"]
cased.set."givenness/ignore_case" = false
loose.set = {"aligner/any_of_a_type" = true, "grader/k" = 1}
"""
SETTINGS = {
    "plain": {},
    "few": {"grader/use": "keyword_overlap,*_match"},
    "cased": {"givenness/ignore_case": False},
    "loose": {"aligner/any_of_a_type": True, "grader/k": 1},
}


@pytest.fixture
def graded_rows():
    return pd.read_csv(EXAMPLE, dtype=str).dropna(subset="label").reset_index(drop=True)


@pytest.fixture
def experiment(tmp_path):
    (tmp_path / "variants.toml").write_text(VARIANTS)
    return tmp_path / "variants.toml"


def build_estimator_pipeline(*chain):
    comic = load_pipeline("comic")
    steps = [replace(s, engine=EstimatorGrader(estimator=chain)) if s.key == "grader" else s for s in comic.steps]
    return replace(comic, steps=steps)


def test_variants_share_their_annotation_and_grade_as_they_do_alone(graded_rows, experiment, monkeypatch):
    segmented, segment = [], SpacySegmenter.process_batch
    monkeypatch.setattr(SpacySegmenter, "process_batch", lambda s, cases: (segmented.extend(cases), segment(s, cases)))
    joint = evaluate(graded_rows, "de", experiment=experiment)
    assert len(segmented) == len(graded_rows) + 2 * graded_rows.question.nunique()
    for name, settings in SETTINGS.items():
        separate = evaluate(graded_rows, "de", cv=4, pipeline="comic", settings=settings).rows
        assert [row for row in joint.rows if row["pipeline"] == name] == [row | {"pipeline": name} for row in separate]


@pytest.mark.slow
def test_variants_grade_the_same_in_a_worker_process(graded_rows, experiment):
    expected = evaluate(graded_rows, "de", experiment=experiment).rows
    assert evaluate(graded_rows, "de", experiment=experiment, workers=1).rows == expected


def test_the_report_and_the_tables(graded_rows, experiment, tmp_path):
    rows = graded_rows.assign(
        label_2=graded_rows.label.mask(graded_rows.index < 12, "richtig"), Kurs=["<b>A"] * 9 + ["B"] * 39
    )
    result = evaluate(rows, "de", experiment=experiment, by="kurs", repeats=2, alpha=0.5, out=tmp_path)
    few = json.loads((tmp_path / "metrics.json").read_text())["few"]
    is_correct = (
        result.predictions.assign(is_correct=lambda table: table.label == table.gold_label)
        .groupby("pipeline")
        .is_correct
    )
    first, second = (is_correct.get_group(name).to_numpy() for name in ("plain", "few"))
    assert (few["mcnemar"]["gained"], few["mcnemar"]["lost"]) == ((second > first).sum(), (second < first).sum())
    assert few["mcnemar"]["significant"] == (few["mcnemar"]["p"] < 0.5)
    assert few["intervals"]["accuracy"][0] < second.mean() < few["intervals"]["accuracy"][1]
    assert few["human"]["accuracy"] == (rows.label == rows.label_2).mean() < 1
    assert few["majority"] == rows.label.value_counts(normalize=True).max()
    assert pd.read_csv(tmp_path / "features.csv").feature[0].endswith("overlap")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("Learning curves", "&lt;b&gt;A", "second rater", 'data-n="1"'))
    assert not re.search(r"<b>A|https?://|<script", page)


def test_macro_accuracy_weights_each_question_equally(graded_rows):
    result = evaluate(graded_rows[4:], "de", pipeline="comic", cv=4, by=["question_id"])
    is_correct = (result.predictions.label == result.predictions.gold_label).groupby(result.predictions.question_id)
    overall, *questions = (row for row in result.groups if row["by"] in ("all", "question_id"))
    assert [row["micro"] for row in questions] == pytest.approx(is_correct.mean().tolist())
    assert (overall["micro"], overall["macro"]) == pytest.approx(
        (is_correct.sum().sum() / 44, is_correct.mean().mean())
    )


def test_creg_is_grouped_by_its_own_forms(shared):
    result = evaluate(shared / "corpora/creg-format", "de", experiment="meurers-2011")
    assert (result.method, len(result.metrics)) == ("leave-one-out", 8)
    assert {"question form", "comprehension type"} <= {row["by"] for row in result.groups}


def test_any_classifier_grades_as_it_does_on_the_exported_features(graded_rows, tmp_path):
    train(
        graded_rows[:36],
        "de",
        pipeline=build_estimator_pipeline("sklearn.svm.SVC(C=3", "kernel='linear')"),
        out=tmp_path,
    )
    table = features(graded_rows, "de", pipeline="comic")
    values = table.drop(columns=["id", "label", "score"])
    expected = SVC(C=3, kernel="linear").fit(values[:36], table.label[:36]).predict(values[36:])
    assert grade(graded_rows[36:].drop(columns="label"), model=tmp_path).label.tolist() == expected.tolist()


def test_a_regressor_learns_scores(graded_rows):
    result = evaluate(
        graded_rows,
        "de",
        cv=4,
        pipeline=build_estimator_pipeline("sklearn.ensemble.ExtraTreesRegressor(n_estimators=9)"),
    )
    assert (result.predictions.score.nunique() > 2, set(result.predictions.label)) == (True, {"richtig", "falsch"})
    assert result.metrics["comic"]["pearson"] > 0.4


@pytest.mark.parametrize(
    ("options", "code", "fragment"),
    [
        ({"by": "studnet"}, "unknown-group-column", "'studnet'.*student"),
        ({"cv": "loo", "repeats": 3}, "invalid-repeats", "cv=10"),
        (
            {"pipeline": ["comic", "standard"], "settings": {"grader/k": 1}},
            "unknown-parameter",
            "'standard'.*'experiment'",
        ),
        ({"alpha": 5}, "invalid-alpha", "5"),
        ({"experiment": "meurers"}, "unknown-experiment", "meurers-2011"),
        ({"experiment": "meurers-2011", "pipeline": "comic"}, "conflicting-options", "'pipeline'"),
        ({"pipeline": "comic", "settings": {"grader/use": "keyword"}}, "unknown-feature-pattern", "'keyword'"),
    ],
)
def test_an_invalid_option_is_named(raises_code, options, code, fragment):
    with raises_code(code) as raised:
        evaluate(EXAMPLE, "de", **options)
    raised.match(fragment)


@pytest.mark.parametrize(
    ("text", "code", "location"),
    [("cv = ", "malformed-toml", None), ("[variants.a]\nsett = 1", "invalid-experiment", "variants.a.sett")],
)
def test_an_invalid_experiment_file_is_rejected(raises_code, experiment, text, code, location):
    experiment.write_text(text)
    with raises_code(code) as raised:
        evaluate(EXAMPLE, "de", experiment=experiment)
    assert (raised.value.file, raised.value.location) == (experiment, location)


def test_chart_labels_are_plain_text_and_charts_are_reproducible():
    totals, raters = {"<b>Ann\x00": [1, 2], "李": [3, 4]}, ["_teacher", "$a^b$ </svg>"]
    svg = draw_student_totals(totals, raters)
    assert svg == draw_student_totals(totals, raters)
    root = etree.fromstring(svg)
    assert root.xpath("//title/text()") == ["<b>Ann : 1", "李: 3", "<b>Ann : 2", "李: 4"]
    assert set(raters) <= set(root.xpath("//text/text()"))
