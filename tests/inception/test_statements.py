import json

import pytest
from inception_examples import Annotator, write_project
from statement_examples import TOY, create_table

from cas_pipeline import load_pipeline, train
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.engine import Pipeline
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.importing import import_answers

ANSWER_TABLE = create_table(("It drops.", "", "incorrect myosin: drops"), ("😀 It clings: no ATP.", "")).assign(
    question_id="F1"
)


@pytest.fixture(scope="module")
def export_directory(tmp_path_factory):
    analysis = load_pipeline("analysis")
    pipeline = Pipeline([*analysis.steps, *TOY.steps], inputs=analysis.inputs)
    export_answers(ANSWER_TABLE, "en", out=(out := tmp_path_factory.mktemp("exported")), pipeline=pipeline)
    return out


def test_concept_tag_set_is_open_and_has_the_mentioned_concepts(export_directory):
    [layer] = [
        entry
        for entry in json.loads((export_directory / "layers.json").read_text())
        if entry["uiName"] == "GoldStatement"
    ]
    concept, correct = layer["features"]
    assert [tag["tag_name"] for tag in concept["tag_set"]["tags"]] == ["ATP", "myosin"]
    assert concept["tag_set"]["create_tag"] and correct["type"] == "uima.cas.Boolean"


def test_statements_are_exported_imported_and_used_for_training(export_directory, tmp_path):
    anna = Annotator(export_directory)
    assert [(statement.get_covered_text(), statement.concept) for statement in anna.select_layer("GoldStatement")] == [
        ("drops", "myosin")
    ]
    for concept in ("myosin", "ATP", None):
        anna.add_annotation("GoldStatement", "It clings: no ATP", concept=concept, correct=True)
    anna.add_annotation("GoldStatement", "It is stuck", concept="myosin", correct=True)
    summary = import_answers(write_project(tmp_path / "p.zip", anna), out=tmp_path / "back")
    assert [
        [
            (statement.concept, statement.correct, answer.text[statement.begin : statement.end])
            for statement in answer.statements
        ]
        for answer in read_answers([tmp_path / "back"], "en")
    ] == [[("myosin", False, "drops")], [("ATP", True, "It clings: no ATP"), ("myosin", True, "It clings: no ATP")]]
    assert [note.partition("Left out the GoldStatement on ")[2] for note in summary.notes] == [
        "'It is stuck', which is in no answer.",
        "'It clings: no ATP', which has no concept.",
    ]
    assert train(tmp_path / "back", "en", out=tmp_path / "model", pipeline=TOY).answers == 2
