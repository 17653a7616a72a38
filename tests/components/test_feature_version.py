"""Pins the inputs of the graders to FEATURE_VERSION, and checks that models store what they depend on.

If a pinned value changes, stored models would grade differently. Undo the change, or increase FEATURE_VERSION and run
`PYTHONPATH=tests python tests/components/test_feature_version.py` to pin the new version. Never edit a pinned file.
"""

import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from comic_examples import EXAMPLE, analyze_answers, create_answer

from cas_components.grader_models import compatibility, stacked_state
from cas_components.grader_models.label_scale import GraderParameters
from cas_components.grader_models.migrations import migrate_stacked_state
from cas_components.grading.stacked import StackedGrader
from cas_components.plagiarism.class_matcher import ClassIndex, ClassMatcher
from cas_pipeline import grade, load_pipeline, train
from cas_pipeline.layers.assessment import Embedding, FeatureSet
from cas_pipeline.layers.similarity import NormalForm
from cas_pipeline.learning.stacked.inputs import Hyperparameters

PINNED_FILE = Path(__file__).with_name(f"feature_values_{compatibility.FEATURE_VERSION}.json")
TASKS = frozendict(
    de=(
        "Wie kommt Lena zur Arbeit?",
        ["Sie fährt mit der Straßenbahn (2 P) und läuft zwölf Minuten (1 P).", "Mit der Bahn."],
        ["Lena nimmt die Strasenbahn und geht 12 Minuten.", "Sie fährt nicht mit der Bahn, sondern mit drei Autos."],
    ),
    en=(
        "Why is the bulb off?",
        ["The switch is open, so there is a gap in the circuit."],
        ["Because an open swich breaks the circuit.", "The switch is closed and there is no gap.", "I don't know"],
    ),
    tr=("OSI kaç katmandır?", ["OSI yedi katmandan oluşur."], ["7 katmani vardır.", "Yedi katmandan oluşmaz."]),
)
"""The question, the targets and the answers for each language."""
CASES = ("standard/de", "standard/en", "standard/tr", "comic-weighted/de", "comic-style/en", "tasag/tr")


def compute_values(case):
    """Return the values that the grader of a pipeline learns from, by answer and name."""
    pipeline_name, language = case.split("/")
    question, targets, texts = TASKS[language]
    answers = [create_answer(text, targets, question) for text in texts]
    answers.append(create_answer("-", "-", "Another document for tf.idf"))
    settings = dict.fromkeys(("embeddings/precision", "entailment/precision"), "float32") if "neural" in case else {}
    grader, values = load_pipeline(pipeline_name).learners[-1].engine, {}
    for index, cas in enumerate(analyze_answers(pipeline_name, answers, language, settings)[:-1]):
        for row in cas.select(FeatureSet):
            values |= {f"{index}/{row.target.id}/{n}": value for n, value in zip(row.names, row.values, strict=True)}
        for embedding in cas.select(Embedding):
            values[f"{index}/{type(embedding).__name__}"] = list(embedding.values)[0]
        if forms := cas.select(NormalForm):
            values[f"{index}/terms"] = " ".join(term for form in forms for term in form.terms)
        if isinstance(grader, StackedGrader):
            answer, _ = grader.read_answer(cas, grader.use)
            for name in ("question", "target_lemmas", "text", "forms", "lemmas", "coverage", "marked_shares"):
                values[f"{index}/{name}"] = str(getattr(answer, name))
    return values


@pytest.mark.parametrize("case", [*CASES, pytest.param("neural/en", marks=pytest.mark.neural)])
def test_feature_values_are_those_of_the_feature_version(case):
    expected = json.loads(PINNED_FILE.read_text(encoding="utf-8"))[case]
    # Models of this version that lack the step `differences` do not read its features.
    actual = {key: value for key, value in compute_values(case).items() if "/difference." not in key}
    assert actual == pytest.approx(expected, abs=2e-3 if "neural" in case else 1e-9)


@pytest.fixture(scope="module")
def graded_rows():
    return pd.read_csv(EXAMPLE, dtype=str).dropna(subset="label")[:12]


@pytest.mark.parametrize("pipeline", ["standard", "comic", "tasag"])
def test_a_model_of_another_feature_version_is_rejected(pipeline, graded_rows, tmp_path, monkeypatch, raises_code):
    model, version = train(graded_rows, "de", pipeline=pipeline, out=tmp_path).model, compatibility.FEATURE_VERSION
    monkeypatch.setattr(compatibility, "FEATURE_VERSION", version + 1)
    with raises_code("feature-version-mismatch", stored_version=version):
        grade(graded_rows.drop(columns="label"), model=model)


def test_a_model_grades_with_its_stored_hyperparameters(graded_rows, tmp_path):
    model = train(graded_rows[:8], "de", out=tmp_path).model
    new_rows, manifest_path = graded_rows[8:].drop(columns="label"), tmp_path / "model.json"
    expected, manifest = grade(new_rows, model=model).confidence, json.loads(manifest_path.read_text(encoding="utf-8"))
    stored = manifest["states"]["grader"]["values"]["hyperparameters"]
    assert stored.keys() == {field.name for field in fields(Hyperparameters)}
    stored["text_kernel_weight"] *= 5
    manifest_path.write_text(json.dumps(manifest), encoding="utf-8")
    assert not grade(new_rows, model=model).confidence.equals(expected)


def test_the_migration_states_every_parameter():
    """A parameter that the migration omits would take its current default in released models."""
    migrated = migrate_stacked_state(
        migrate_stacked_state({"priors": [], "feature_names": [], "targets": {}, "golds": []}, 1), 2
    )
    assert migrated["hyperparameters"].keys() == {field.name for field in fields(Hyperparameters)}
    assert migrated["parameters"].keys() == GraderParameters.model_fields.keys()
    assert stacked_state.StackedGraderState(**migrated).example_table is None


def test_a_class_index_of_version_1_is_migrated():
    stored = {"ids": ["a"], "students": ["s"], "texts": ["t"], "expected": [["why"]], "questions": [0]}
    stored |= {"prints": np.array([7], np.uint64), "holders": np.array([0])}
    [answer] = ClassIndex(**ClassMatcher().migrate_state(stored, 1)).to_answers()
    assert (answer.id, answer.expected_words, answer.hashes.tolist()) == ("a", {"why"}, [7])


if __name__ == "__main__":
    pinned_values = {case: compute_values(case) for case in (*CASES, "neural/en")}
    with PINNED_FILE.open("x", encoding="utf-8") as file:
        print(json.dumps(pinned_values, ensure_ascii=False, indent=0), file=file)
