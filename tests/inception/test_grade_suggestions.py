"""Grades as suggestions, on documents from `inception export`."""

import shutil
import threading

import pytest
from pandas import DataFrame
from recommender_examples import build_request, get_suggestions, start_server

from cas_pipeline import grade, train
from cas_pipeline.cas import get_span, load_cas
from cas_pipeline.engine.flow import Flow
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.recommender.service import Recommender
from cas_pipeline.inception.schema import ALIGNMENT, GRADE, POS, SEGMENT

ANSWERS = ["Plants need light and water to grow.", "😀 They need music.", "They need loud music.", ""]
TABLE = DataFrame(
    {"question": "What do plants need?", "target": "Plants need light and water.", "kind": "meaning", "answer": ANSWERS}
)


@pytest.fixture(scope="module")
def document_path(tmp_path_factory):
    return export_answers(TABLE, "en", out=tmp_path_factory.mktemp("export"), blind=True).documents[0]


@pytest.fixture(scope="module")
def recommender():
    return Recommender("standard", "en")


@pytest.fixture(scope="module")
def post(recommender):
    with start_server(recommender) as post:
        yield post


def build_grade_request(file, *labels, **metadata):
    cas = load_cas(file)
    headings = [segment for segment in cas.select(SEGMENT.name) if segment.text.startswith("Answer")]
    for heading, label in zip(headings, labels, strict=False):
        cas.add(cas.typesystem.create(GRADE.name, begin=heading.begin, end=heading.end, label=label))
    return build_request(cas, GRADE.name, "label", anchoringMode="tokens", **metadata)


def get_suggested_labels(post, request):
    return [suggestion.label for suggestion in get_suggestions(post, request)]


def test_each_answer_gets_a_grade_with_score_and_explanation(post, document_path):
    suggestions = get_suggestions(post, build_grade_request(document_path))
    assert [suggestion.text for suggestion in suggestions] == ["Answer 1", "Answer 2", "Answer 3", "Answer 4"]
    assert [suggestion.label for suggestion in suggestions] == ["correct", "incorrect", "incorrect", "incorrect"]
    assert all(0.5 <= suggestion.label_score <= 1 for suggestion in suggestions)
    assert "of 1 points" in suggestions[1].label_score_explanation and "light" in suggestions[1].label_score_explanation
    assert get_suggestions(post, build_request(load_cas(document_path), GRADE.name, "points"))[0].points == "1"


def test_duplicate_answers_follow_the_annotator_grades(post, tmp_path):
    table = TABLE[:3].assign(answer=["They need music.", "They  need music.", "they need music"])
    [path] = export_answers(table, "en", out=tmp_path, blind=True).documents
    expected = grade(table.assign(label=["correct", "", ""]), "en").iloc[-1]
    suggestion = get_suggestions(post, build_grade_request(path, "correct"))[-1]
    assert (suggestion.label, suggestion.label_score) == (expected.label, expected.confidence) == ("correct", 1)
    suggestion = get_suggestions(post, build_grade_request(path, "correct", "incorrect"))[-1]
    assert "Please review: Identical answers have different" in suggestion.label_score_explanation


def test_labels_are_mapped_to_the_tag_set(post, document_path):
    tagset = {"tags": [{"tag": "richtig"}, {"tag": "falsch"}], "targets": [{"type": GRADE.name, "feature": "label"}]}
    assert get_suggested_labels(post, build_grade_request(document_path) | {"tagsets": [tagset]})[:2] == [
        "richtig",
        "falsch",
    ]


@pytest.mark.parametrize(("layer", "feature"), [(ALIGNMENT, "evidence"), (POS, "PosValue")])
def test_deleted_annotations_are_suggested_again(post, document_path, layer, feature):
    cas = load_cas(document_path)
    deleted = cas.select(layer.name)
    for token in cas.select("Token") if layer is POS else ():
        token.pos = None
    for annotation in deleted:
        cas.remove(annotation)
    suggestions = get_suggestions(post, build_request(cas, layer.name, feature))
    assert (
        [(*get_span(new), new[feature]) for new in suggestions]
        == [(*get_span(old), old[feature]) for old in deleted]
        != []
    )


def test_training_changes_the_suggestions_of_that_project_and_annotator_alone(post, document_path):
    assert post("train", build_grade_request(document_path, "incorrect", "correct", projectId=2)).status_code == 204
    assert post("train", build_grade_request(document_path, projectId=2, user="ben")).status_code == 204
    assert get_suggested_labels(post, build_grade_request(document_path, projectId=2))[:3] == [
        "incorrect",
        "correct",
        "correct",
    ]
    for other_metadata in ({"projectId": 3}, {"projectId": 2, "user": "ben"}):
        assert get_suggested_labels(post, build_grade_request(document_path, **other_metadata))[:3] == [
            "correct",
            "incorrect",
            "incorrect",
        ]


def test_predictions_are_served_during_training(recommender, document_path, monkeypatch):
    release, fit = threading.Event(), Flow.fit
    monkeypatch.setattr(Flow, "fit", lambda *arguments: release.wait(60) and fit(*arguments))
    training_request = build_grade_request(document_path, "incorrect", "correct", projectId=4)
    with start_server(recommender, training_timeout=0.01) as post:
        assert [post("train", training_request).status_code for _ in range(2)] == [204, 429]
        assert get_suggested_labels(post, build_grade_request(document_path, projectId=4))[0] == "correct"
    release.set()
    with start_server(recommender) as post:
        # This training is queued behind that of project 4.
        assert post("train", build_grade_request(document_path, projectId=5)).status_code == 204
        assert get_suggested_labels(post, build_grade_request(document_path, projectId=4))[0] == "incorrect"


def test_failed_training_keeps_the_previous_model(post, document_path):
    assert post("train", build_grade_request(document_path, "incorrect", projectId=6)).status_code == 204
    assert (
        post("train", build_grade_request(document_path, projectId=6) | {"documents": [{"xmi": "<"}]}).status_code
        == 400
    )
    assert get_suggested_labels(post, build_grade_request(document_path, projectId=6))[0] == "incorrect"


def test_untrained_grader_suggests_nothing(document_path):
    with start_server(Recommender("comic", "en")) as post:
        assert get_suggested_labels(post, build_grade_request(document_path)) == []
        assert post("train", build_grade_request(document_path, "correct", "incorrect")).status_code == 204
        assert len(get_suggested_labels(post, build_grade_request(document_path))) == len(ANSWERS)


@pytest.mark.slow
def test_a_stored_model_is_served_and_training_adds_to_it_only_in_memory(document_path, tmp_path):
    train(TABLE.assign(label=["", "correct", "", ""]), "en", out=tmp_path)
    model_content = (tmp_path / "model.json").read_bytes()
    with start_server(Recommender(None, model=tmp_path)) as post:
        assert post("train", build_grade_request(document_path, "incorrect")).status_code == 204
        assert get_suggested_labels(post, build_grade_request(document_path))[:2] == ["incorrect", "correct"]
    assert (tmp_path / "model.json").read_bytes() == model_content


@pytest.mark.slow
def test_stored_model_is_read_only_at_startup(document_path, tmp_path):
    train(TABLE.assign(label=["", "correct", "", ""]), "en", out=tmp_path / "model")
    with start_server(Recommender(None, model=tmp_path / "model")) as post:
        shutil.rmtree(tmp_path / "model")
        assert get_suggestions(post, build_request(load_cas(document_path), POS.name, "PosValue")) == []
        assert get_suggested_labels(post, build_grade_request(document_path))[1] == "correct"
