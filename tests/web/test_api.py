"""Grading for learning platforms."""

import threading

import pytest
from site_examples import TRAM, WALKING, SiteClient, create_course, dump_database, update_row

from cas_pipeline.web.models import Term
from cas_pipeline.web.tasks import pool

ROW = {"question": "Wie kommt Lena zur Arbeit?", "target": TRAM, "answer": "Mit der Straßenbahn."}


@pytest.fixture
def token(teacher):
    return teacher.post_form("tokens", name="Moodle").context["token"]


def post_request(token, body=None, **fields):
    body = {"language": "de", "answers": [ROW]} | fields if body is None else body
    platform = SiteClient(enforce_csrf_checks=True)
    return platform.post("/api/grade", body, "application/json", headers={"Authorization": f"Bearer {token}"})


def test_answers_are_graded_and_nothing_is_stored(token):
    before = dump_database()
    rows = [ROW | {"id": "a", "max_score": 4}, ROW | {"answer": WALKING}, ROW | {"answer": "Zug.", "score": 0.5}]
    grades = post_request(token, answers=rows, step=1).json()["grades"]
    assert [(grade["id"], grade["score"], grade["graded_by"]) for grade in grades] == [
        ("a", 4, "model"),
        ("2", 0, "model"),
        ("3", 0.5, "teacher"),
    ]
    assert dump_database() == before and token not in str(before)


def test_the_response_has_the_estimate_for_the_requested_agreement(token):
    estimate = post_request(token, answers=[ROW | {"answer": TRAM}] * 2, agreement=0.9).json()["estimate"]
    assert (estimate["distinct_count"], estimate["remaining_count"]) == (1, 0)
    response = post_request(token, agreement="high")
    assert response.status_code == 400 and "not 'high'" in response.json()["error"]


def test_a_pipeline_without_calibration_has_no_estimate(token):
    assert post_request(token, pipeline="tasag").json()["estimate"] is None


def test_a_courses_terms_serve_only_its_instructors(token, course):
    Term.objects.create(course=course, term="Straßenbahn", synonyms="Bimmel")
    rows = [ROW | {"answer": "Sie fährt mit der Bimmel."}]
    without_terms, with_terms = (
        post_request(token, answers=rows, course=pk, step=0.5).json()["grades"][0] for pk in (None, course.pk)
    )
    assert without_terms["score"] < with_terms["score"] == 1
    other = create_course(SiteClient("other", "instructor"))
    assert post_request(token, course=other.pk).json() == {"error": f"You teach no course {other.pk}."}


@pytest.mark.parametrize("update", [{"role": "student"}, {"is_active": False}, "revoked"])
def test_a_token_is_invalid_once_its_owner_loses_access(update, token, teacher):
    if update == "revoked":
        teacher.post_form("tokens", revoke=teacher.user.tokens.get().pk)
    else:
        update_row(teacher.user, **update)
    assert [post_request(value).status_code for value in (token, "", "wrong")] == [401] * 3


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"body": "{"}, "body: Invalid JSON"),
        ({"language": "fr"}, "There is no language 'fr'. Choose from: de, en, tr"),
        ({"pipeline": "standart"}, "There is no pipeline 'standart'. Did you mean 'standard'?"),
        ({"answers": []}, "answers: List should have at least 1 item"),
        ({"answers": [ROW] * 5001}, "answers: List should have at most 5000 items"),
        ({"answers": [ROW | {"answer": "a" * 20_001}]}, "answers.0.answer: String should have at most 20000"),
        ({"answers": [ROW | {"points": 1}]}, "answers.0.points: Extra inputs are not permitted."),
        ({"answers": [ROW | {"score": 2}]}, "answer 1: The score 2 is not between 0 and the maximum of 1."),
        ({"pipeline": "comic"}, "This pipeline learns from your grades"),
    ],
)
def test_an_invalid_request_is_explained(fields, message, token):
    response = post_request(token, **fields)
    assert (response.status_code, response.json()["error"][: len(message)]) == (400, message)


def test_limits(token, monkeypatch):
    assert post_request(token, body=" " * (10 * 2**20 + 1)).status_code == 413
    monkeypatch.setattr(pool, "_pending_tasks", threading.Semaphore(0))
    response = post_request(token)
    assert (response.status_code, response["Retry-After"]) == (429, "5")


def test_a_flagged_grade_has_its_review_reason(token):
    rows = [ROW | {"answer": TRAM}, ROW | {"answer": "Sie nimmt die Tram."}]
    grades = post_request(token, answers=rows).json()["grades"]
    assert [(grade["review"], bool(grade["review_reason"])) for grade in grades] == [(False, False), (True, True)]


@pytest.mark.slow
def test_a_task_that_times_out_is_reported_and_the_next_one_succeeds(token, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pool, "TASK_TIMEOUT_SECONDS", 0.001)
        assert "too much time" in post_request(token).json()["error"]
    assert post_request(token).json()["grades"][0]["label"] == "correct"
    assert "learns from your grades" in post_request(token, pipeline="comic").json()["error"]
