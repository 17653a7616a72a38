"""Concurrent requests, each in a thread with its own database connection."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection
from site_examples import (
    NURSE,
    RENT,
    TRAM,
    WALKING,
    SiteClient,
    create_exam,
    drain_queue,
    get_history,
    get_notices,
    get_scores,
)

from cas_pipeline.web.middleware import SerializeWritesMiddleware
from cas_pipeline.web.models import Answer, Attempt, Exam, Job

pytestmark = pytest.mark.django_db(transaction=True)
ROUND_COUNT = 5


def run_concurrently(*actions):
    barrier = Barrier(len(actions))

    def run_action(action):
        try:
            barrier.wait()
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(run_action, actions))


def open_sessions(client, count):
    sessions = [SiteClient() for _ in range(count)]
    for tab in sessions:
        tab.force_login(client.user)
    return sessions


def test_starting_and_submitting_several_times_at_once_counts_once(exam, ann):
    sessions = open_sessions(ann, 6)
    run_concurrently(*(partial(tab.post_form, "start", exam) for tab in sessions))
    responses = run_concurrently(
        *(partial(tab.save_answers, exam, f"{n}", f"{n}", route="submit") for n, tab in enumerate(sessions))
    )
    first, second = Answer.objects.values_list("text", flat=True)
    assert (first, Attempt.objects.count(), Job.objects.count()) == (second, 1, 1)
    assert [str(n) for n, response in enumerate(responses) if not get_notices(response)] == [first]


def test_of_two_instructors_who_grade_one_group_the_second_gets_a_conflict(course, teacher, ann, ben):
    for _ in range(ROUND_COUNT):
        exam = create_exam(course)
        duplicates = [student.submit_answers(exam, RENT)[0] for student in (ann, ben)]
        responses = run_concurrently(
            *(partial(tab.grade_answer, duplicates[n], n) for n, tab in enumerate(open_sessions(teacher, 2)))
        )
        [winner] = [n for n, response in enumerate(responses) if get_notices(response) == ["The grade is saved."]]
        assert "graded meanwhile" in get_notices(responses[1 - winner])[0]
        assert [get_history(duplicate) for duplicate in duplicates] == [[(None, winner, "teacher")]] * 2


def test_the_history_has_no_gap_when_grader_and_instructor_write_concurrently(course, teacher, ann):
    for _ in range(ROUND_COUNT):
        answer, _ = ann.submit_answers(create_exam(course), RENT, WALKING)
        run_concurrently(drain_queue, partial(teacher.grade_answer, answer, 1.5))
        drain_queue()
        assert get_history(answer) in ([(None, 1.5, "teacher")], [(None, 0, ""), (0, 1.5, "teacher")])
        assert get_scores(answer) == [1.5]


def test_nobody_starts_or_gets_extra_time_during_the_release(course, teacher, ann, ben):
    for _ in range(ROUND_COUNT):
        answer, _ = ann.submit_answers(exam := create_exam(course), NURSE, TRAM)
        drain_queue()
        first_tab, second_tab = open_sessions(teacher, 2)
        extension = partial(second_tab.post_form, "attempt", answer.attempt_id, minutes=5)
        run_concurrently(
            partial(first_tab.post_form, "release", exam), partial(ben.post_form, "start", exam), extension
        )
        exam.refresh_from_db()
        assert bool(exam.released_at) != exam.attempts.filter(submitted_at=None).exists()


@pytest.mark.parametrize("route", ["delete_exam", "delete_question"])
def test_deleting_while_students_submit_and_the_grader_works(route, course, teacher, ann, ben):
    for _ in range(ROUND_COUNT):
        ben.submit_answers(exam := create_exam(course), NURSE, TRAM)
        ann.post_form("start", exam)
        deleted_row = exam if route == "delete_exam" else exam.questions.first()
        texts = {f"answer-{question.pk}": TRAM for question in exam.questions.all()}
        submission = partial(ann.post_form, "submit", exam, **texts)
        run_concurrently(submission, drain_queue, partial(teacher.post_form, route, deleted_row))
        drain_queue()
    remaining_scores = list(Answer.objects.values_list("prediction__score", flat=True))
    assert (Exam.objects.count(), remaining_scores) == (
        (0, []) if route == "delete_exam" else (ROUND_COUNT, [1] * 2 * ROUND_COUNT)
    )


@pytest.mark.parametrize(("route", "expected"), [("save", True), ("submit", True), ("start", False)])
def test_only_marked_views_hold_the_write_lock_and_only_on_sqlite(route, expected, exam, ann):
    ann.post_form("start", exam)
    fields, lock_states = {f"answer-{exam.questions.first().pk}": NURSE}, set()

    def record_lock_state(execute, *arguments):
        lock_states.add(SerializeWritesMiddleware._lock.locked())
        return execute(*arguments)

    with connection.execute_wrapper(record_lock_state):
        ann.post_form(route, exam, **fields)
    assert lock_states == {expected and connection.vendor == "sqlite"}
    assert not SerializeWritesMiddleware._lock.locked()
