import json
from dataclasses import replace

import pandas as pd
import pytest
from comic_examples import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import arff

from cas_pipeline import evaluate, features, load_pipeline
from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.experiments.variants import create_sessions
from cas_pipeline.assessment.grading.folds import split_stratified
from cas_pipeline.assessment.readers import read_answers

OPPOSITE = {"richtig": "falsch", "falsch": "richtig"}


@pytest.fixture
def graded_rows():
    return pd.read_csv(EXAMPLE, dtype=str).dropna(subset="label").reset_index(drop=True)


def test_the_metrics_match_the_predictions(tmp_path):
    comic = load_pipeline("comic")
    evaluate(EXAMPLE, "de", out=tmp_path, pipeline=["comic", replace(comic, name="copy")], cv=4)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    rows = pd.read_csv(tmp_path / "predictions.csv").query("pipeline == 'comic'")
    assert metrics["copy"].pop("mcnemar")["p"] == 1
    assert metrics["comic"] == metrics["copy"]
    assert metrics["comic"]["n"] == len(rows) == 48
    assert metrics["comic"]["accuracy"] == (rows.label == rows.gold_label).mean() > 0.7
    assert "Confusions of copy" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("cv", "pipeline"),
    [
        ("question", "standard"),
        ("question", "comic-weighted"),
        pytest.param("loo", "standard", marks=pytest.mark.slow),
        ("loo", "comic-weighted"),
    ],
)
def test_changing_the_labels_of_a_fold_changes_none_of_its_predictions(graded_rows, cv, pipeline):
    graded_rows = graded_rows[:24]
    fold = graded_rows.question_id == graded_rows.question_id[0] if cv == "question" else graded_rows.index == 5
    flipped = graded_rows.assign(label=graded_rows.label.mask(fold, graded_rows.label.map(OPPOSITE)))
    before, after = (
        evaluate(rows, "de", cv=cv, pipeline=pipeline).predictions[fold] for rows in (graded_rows, flipped)
    )
    assert (before.gold_label != after.gold_label).all()
    assert before[["label", "score"]].equals(after[["label", "score"]])


def test_each_pipeline_gets_the_bindings_that_it_uses(raises_code, tmp_path):
    sessions = create_sessions(["standard", "llm"], None, "de", {"bind": {"llm": tmp_path}})
    assert [list(session.config.bind) for session in sessions.values()] == [[], ["llm"]]
    with raises_code("unknown-resource", resource="llm"):
        create_sessions(["standard", "comic"], None, "de", {"bind": {"llm": tmp_path}})


def test_a_malformed_binding_is_reported_without_its_password(command):
    status, output = command(f"evaluate {EXAMPLE} --language de --out out --bind http://ann:secret@localhost")
    assert status == 2 and "not 'http://...'" in output and "secret" not in output


def test_the_labels_of_a_test_split_change_no_prediction(graded_rows):
    flipped = graded_rows[36:].assign(label=graded_rows.label.map(OPPOSITE))
    before, after = (evaluate(graded_rows[:36], "de", test=rows) for rows in (graded_rows[36:], flipped))
    assert before.predictions[["label", "confidence"]].equals(after.predictions[["label", "confidence"]])
    assert before.metrics["standard"]["accuracy"] + after.metrics["standard"]["accuracy"] == pytest.approx(1)


@given(st.lists(st.tuples(st.sampled_from(["a", "A ", "b", "c", "d", "e"]), st.sampled_from("xy")), min_size=1))
def test_folds_partition_the_answers_and_keep_duplicates_together(rows):
    answers = [
        Answer(str(n), Question("?", ()), text, judgement=Judgement(label, 1)) for n, (text, label) in enumerate(rows)
    ]
    folds = split_stratified(answers, 3, seed=0)
    assert sorted(index for fold in folds for index in fold) == list(range(len(rows)))
    texts_by_fold = [{rows[index][0].strip().lower() for index in fold} for fold in folds]
    assert sum(map(len, texts_by_fold)) == len(set().union(*texts_by_fold))


@pytest.mark.parametrize(
    ("cv", "code"), [("1", "invalid-cv"), ("lol", "invalid-cv"), (99, "too-few-answers-for-folds")]
)
def test_an_invalid_method_is_rejected(raises_code, cv, code):
    with raises_code(code):
        evaluate(EXAMPLE, "de", cv=cv, pipeline="comic")


@pytest.mark.slow
def test_a_real_corpus_is_graded_well_above_chance(shared):
    assert evaluate(shared / "corpora/wikipedia-reuse", "en", pipeline="comic").metrics["comic"]["accuracy"] >= 0.9


def test_features_as_csv_and_arff(tmp_path, raises_code):
    table = features(EXAMPLE, "de", pipeline="comic", out=tmp_path / "f.arff")
    data, _ = arff.loadarff(tmp_path / "f.arff")
    assert table.shape == (len(read_answers([EXAMPLE], "de")), 16)
    assert data["keyword_overlap"].tolist() == table.keyword_overlap.tolist()
    assert data["label"][:4].tolist() == [b"richtig", b"falsch", b"richtig", b"?"]
    features(EXAMPLE, "de", pipeline="comic", out=tmp_path / "f.csv")
    with raises_code("output-is-input"):
        features(tmp_path / "f.csv", "de", out=tmp_path / "f.csv")
