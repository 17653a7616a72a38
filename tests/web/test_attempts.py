"""Autosave, submission and deadlines."""

from datetime import timedelta

import pytest
from django.utils import timezone
from site_examples import NURSE, RENT, TRAM, drain_queue, dump_database, get_history, get_notices, update_row

from cas_pipeline.web.models import Answer, Attempt, Job
from cas_pipeline.web.services.attempts import submit_overdue_attempts


@pytest.fixture
def advance_clock(monkeypatch):
    """Freezes the server's clock, and returns a function that advances it."""
    clock = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    return lambda **duration: clock.insert(0, clock[0] + timedelta(**duration))


def get_stored_texts():
    return list(Answer.objects.order_by("attempt", "question").values_list("text", flat=True))


def test_saved_answers_are_restored_and_submitted(exam, ann):
    ann.post_form("start", exam)
    assert ann.save_answers(exam, RENT).json() == {"saved": True, "over": False, "seconds": None}
    assert RENT in ann.get_page("sit", exam).text and not Job.objects.exists()
    ann.post_form("submit", exam)
    assert (get_stored_texts(), Job.objects.count()) == ([RENT, ""], 1)


def test_nothing_changes_after_submission(exam, ann):
    ann.submit_answers(exam, RENT, TRAM)
    before = dump_database()
    assert get_notices(ann.save_answers(exam, RENT, TRAM, route="submit")) == []
    assert ann.save_answers(exam, NURSE).json() == {"saved": False, "over": True, "seconds": None}
    assert "came after the end" in get_notices(ann.save_answers(exam, NURSE, route="submit"))[0]
    ann.post_form("start", exam)
    assert dump_database() == before


@pytest.mark.parametrize("limit", ["time_limit_minutes", "closes_at"])
def test_ten_seconds_after_the_deadline_the_saved_answers_are_submitted(limit, advance_clock, exam, ann):
    end = timezone.now() + timedelta(minutes=20)
    update_row(exam, **{limit: {"time_limit_minutes": 20, "closes_at": end}[limit]})
    ann.post_form("start", exam)
    advance_clock(minutes=19)
    assert ann.save_answers(exam, "früh").json() == {"saved": True, "over": False, "seconds": 60}
    advance_clock(seconds=70)
    assert ann.save_answers(exam, "knapp").json()["saved"]
    advance_clock(seconds=1)
    assert ann.save_answers(exam, "spät", "spät").json() == {"saved": False, "over": True, "seconds": 0}
    assert (get_stored_texts(), Attempt.objects.get().submitted_at) == (["knapp", ""], end)


def test_the_closing_time_overrides_a_later_time_limit(advance_clock, exam, ann):
    update_row(exam, time_limit_minutes=20, closes_at=timezone.now() + timedelta(minutes=5))
    ann.post_form("start", exam)
    assert ann.save_answers(exam).json()["seconds"] == 300


@pytest.mark.parametrize("times", [{"opens_at": 1}, {"closes_at": 0}, {"released_at": 0}])
def test_only_an_open_exam_can_be_started(times, advance_clock, exam, ann):
    update_row(exam, **{name: timezone.now() + timedelta(seconds=offset) for name, offset in times.items()})
    assert (ann.submit_answers(exam, NURSE), Attempt.objects.count()) == ([], 0)


def test_extra_time_reopens_an_attempt_and_deletes_its_predictions(advance_clock, exam, teacher, ann, ben):
    update_row(exam, closes_at=timezone.now() + timedelta(minutes=5))
    ben.post_form("start", exam)
    answer, _ = ann.submit_answers(exam, NURSE)
    drain_queue()
    advance_clock(minutes=30)
    teacher.post_form("attempt", answer.attempt, minutes=10)
    assert ann.save_answers(exam, RENT).json() == {"saved": True, "over": False, "seconds": 600}
    assert not ben.save_answers(exam, RENT).json()["saved"]
    ann.post_form("submit", exam)
    drain_queue()
    assert get_history(answer) == [(None, 2, ""), (2, None, "teacher"), (None, 0, "")]


@pytest.mark.parametrize("state", ["graded", "released", "unpublished"])
def test_extra_time_is_refused(state, exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, RENT)
    if state == "graded":
        teacher.grade_answer(answer, 1)
    else:
        update_row(exam, **{"released_at": timezone.now()} if state == "released" else {"published": False})
    assert "not possible" in get_notices(teacher.post_form("attempt", answer.attempt, minutes=10))[-1]
    assert Attempt.objects.get().submitted_at


def test_the_release_waits_for_running_attempts_and_for_their_grades(advance_clock, exam, teacher, ann):
    assert teacher.post_form("release", exam).status_code == 200
    ann.post_form("start", exam)
    ann.save_answers(exam, NURSE)
    assert teacher.post_form("release", exam).context["progress"].running_count == 1
    teacher.post_form("close", exam)
    advance_clock(seconds=11)
    submit_overdue_attempts()
    assert teacher.post_form("release", exam).context["progress"].is_grading
    drain_queue()
    assert teacher.post_form("release", exam).status_code == 302
    assert ann.get_page("sit", exam).context["total"] == 2


def test_closing_ends_extra_time_and_gives_nobody_more(advance_clock, exam, teacher, ann, ben):
    update_row(exam, closes_at=timezone.now() + timedelta(minutes=5))
    ann.post_form("start", exam)
    ben.post_form("start", exam)
    teacher.post_form("attempt", ann.user.attempts.get(), minutes=60)
    advance_clock(minutes=30)
    teacher.post_form("close", exam)
    assert [student.save_answers(exam, RENT).json()["saved"] for student in (ann, ben)] == [True, False]
    advance_clock(seconds=11)
    assert not ann.save_answers(exam, NURSE).json()["saved"]


@pytest.mark.parametrize(
    ("text", "status", "expected"),
    [
        ("Zug 🚋\0 und\r\nBus", 200, ["Zug 🚋 und\nBus"]),
        ("a\r\n" * 10_000, 200, ["a\n" * 10_000]),
        ("a" * 20_001, 400, []),
        ("\r" * 20_001, 400, []),
    ],
    ids=["odd characters", "longest", "too long", "too many returns"],
)
def test_the_length_and_characters_of_an_answer(text, status, expected, exam, ann):
    ann.post_form("start", exam)
    assert (ann.save_answers(exam, text).status_code, get_stored_texts()) == (status, expected)


@pytest.mark.parametrize("route", ["save", "submit"])
def test_a_tab_that_was_left_open_writes_nothing_for_the_next_student(exam, ann, ben, route):
    for student in (ann, ben):
        student.post_form("start", exam)
    fields = {"attempt": ann.user.attempts.get().pk, f"answer-{exam.questions.first().pk}": NURSE}
    assert ben.post_form(route, exam, **fields).status_code == 403
    assert get_stored_texts() == []
