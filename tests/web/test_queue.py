"""The grading queue, and its interaction with concurrent corrections."""

import pytest
from django.db import OperationalError
from django.utils import timezone
from site_examples import (
    NURSE,
    RENT,
    TRAM,
    WALKING,
    SiteClient,
    build_exam_settings,
    drain_queue,
    get_history,
    get_scores,
    update_row,
)

from cas_pipeline.web.models import Answer, Estimate, Job, Prediction
from cas_pipeline.web.services import queue


@pytest.fixture
def during_grading(monkeypatch):
    """Registers a callback that runs once, after the queue has read the answers and before it stores predictions."""

    def register_callback(callback):
        def grade_after_callback(*arguments, **options):
            monkeypatch.setattr(queue, "grade_answers", original)
            callback()
            return original(*arguments, **options)

        monkeypatch.setattr(queue, "grade_answers", grade_after_callback)

    original = queue.grade_answers
    return register_callback


@pytest.fixture
def session_calls(monkeypatch):
    """The configuration and the answers of each call of the session."""
    calls, original = [], queue.grade_answers

    def record_call(config, answers, predict_graded):
        calls.append((config, answers))
        return original(config, answers, predict_graded)

    monkeypatch.setattr(queue, "grade_answers", record_call)
    return calls


def create_failing_callback(error):
    def raise_error():
        raise error

    return raise_error


def test_submitted_answers_are_graded(exam, ann, ben):
    answers = ann.submit_answers(exam, NURSE, WALKING) + ben.submit_answers(exam, "", "Mit der Straßenbahn 🚋.")
    assert get_scores(*answers) == [None] * 4
    assert [queue.process_jobs(), queue.process_jobs()] == [True, False]
    assert get_scores(*answers) == [2, 0, 0, 1]
    assert get_history(answers[0]) == [(None, 2, "")]


def test_a_correction_during_grading_stays(during_grading, exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, NURSE)
    during_grading(lambda: teacher.grade_answer(answer, 0.5))
    drain_queue()
    assert (get_scores(answer), get_history(answer)) == ([0.5], [(None, 0.5, "teacher")])


def test_an_answer_rewritten_during_grading_is_graded_with_its_new_text(during_grading, exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, RENT)
    during_grading(lambda: (teacher.post_form("attempt", answer.attempt, minutes=5), ann.submit_answers(exam, NURSE)))
    drain_queue()
    assert get_history(answer) == [(None, 2, "")]


def test_an_exam_deleted_during_grading_leaves_nothing(during_grading, exam, teacher, ann):
    ann.submit_answers(exam, RENT)
    during_grading(lambda: teacher.post_form("delete_exam", exam))
    drain_queue()
    assert not Prediction.objects.exists()


@pytest.mark.parametrize("crash", [SystemExit, OperationalError])
def test_a_job_that_crashed_is_repeated(crash, during_grading, exam, ann):
    answer, _ = ann.submit_answers(exam, NURSE)
    during_grading(create_failing_callback(crash))
    with pytest.raises(crash):
        queue.process_jobs()
    assert (get_scores(answer), Job.objects.get().run_count) == ([None], 1)
    drain_queue()
    assert get_scores(answer) == [2]


def test_after_five_crashes_the_answers_go_to_review(exam, ann):
    ann.submit_answers(exam, NURSE)
    Job.objects.update(run_count=5)
    drain_queue()
    assert ["by hand" in answer.prediction.error for answer in Answer.objects.needing_review()] == [True, True]


def test_a_failing_pipeline_sends_answers_to_review_and_blocks_the_release(during_grading, exam, teacher, ann):
    answers = ann.submit_answers(exam, NURSE, TRAM)
    during_grading(create_failing_callback(RuntimeError("The model is damaged.")))
    drain_queue()
    assert teacher.post_form("release", exam).context["progress"].ungraded_count == 2
    assert "The model is damaged." in teacher.get(teacher.get_page("review", exam).url).text
    teacher.grade_answer(answers[0], 2)
    drain_queue()
    assert get_scores(*answers) == [2, 1]


def test_a_new_key_regrades_and_keeps_the_instructors_grades(exam, teacher, ann, ben):
    (_, walking), (_, riding) = ann.submit_answers(exam, "", WALKING), ben.submit_answers(exam, "", "Sie reitet.")
    teacher.grade_answer(riding, 0)
    drain_queue()
    teacher.post_form("question", walking.question, text="Wie?", points=1, keys=[TRAM, WALKING, "Sie reitet.", ""])
    drain_queue()
    assert get_scores(walking, riding) == [1, 0]
    assert get_history(walking) == [(None, 0, ""), (0, 1, "")]


def test_only_settings_that_affect_grades_trigger_regrading(exam, teacher):
    teacher.post_form("exam_settings", exam, **build_exam_settings(exam, title="Lesen 2"))
    assert not Job.objects.exists()
    teacher.post_form("exam_settings", exam, **build_exam_settings(exam, step=1.0))
    assert Job.objects.get().reason == Job.Reason.CHANGED


def test_a_later_duplicate_gets_the_instructors_points_unrounded(exam, teacher, ann):
    teacher.grade_answer(ann.submit_answers(exam, RENT)[0], 0.75)
    exam.course.students.add((late := SiteClient("late")).user)
    answer, _ = late.submit_answers(exam, RENT)
    drain_queue()
    assert get_scores(answer) == [0.75]


def test_submissions_are_graded_alone_only_until_the_exam_closes_or_has_a_teachers_grade(
    session_calls, exam, teacher, ann, ben
):
    late, last = SiteClient("late"), SiteClient("last")
    exam.course.students.add(late.user, last.user)
    for student in (ann, ben):
        answer, _ = student.submit_answers(exam, NURSE, TRAM)
        drain_queue()
    assert not Estimate.objects.exists()
    update_row(answer, teacher_score=2)
    late.submit_answers(exam, NURSE, TRAM)
    drain_queue()
    update_row(answer, teacher_score=None)
    last.submit_answers(exam, NURSE, TRAM)
    update_row(exam, closes_at=timezone.now())
    drain_queue()
    assert [len(answers) for _, answers in session_calls] == [2, 2, 6, 8]
    assert Estimate.objects.get().agreement > 0.9


def test_a_correction_is_one_decision_and_renews_the_whole_exam(session_calls, exam, teacher, ann, ben):
    update_row(exam, agreement=0.9)
    (rent, walking), _ = ann.submit_answers(exam, RENT, WALKING), ben.submit_answers(exam, RENT, WALKING)
    drain_queue()
    Prediction.objects.update(confidence=-1)
    teacher.grade_answer(rent, 0.5)
    drain_queue()
    config, answers = session_calls[-1]
    assert (config.agreement, len(answers)) == (0.9, 4)
    assert [(answer.id, answer.previous_judgements) for answer in answers if answer.judgement] == [
        (str(rent.pk), (None,))
    ]
    assert Prediction.objects.get(answer=walking).confidence >= 0


def test_a_failure_keeps_the_predictions_that_were_only_to_be_renewed(during_grading, exam, ann, ben):
    earlier_answers = ann.submit_answers(exam, NURSE, TRAM)
    drain_queue()
    later_answers = ben.submit_answers(exam, NURSE, TRAM)
    update_row(exam, closes_at=timezone.now())
    during_grading(create_failing_callback(RuntimeError("The model is damaged.")))
    drain_queue()
    assert get_scores(*earlier_answers, *later_answers) == [2, 1, None, None]
    assert not Estimate.objects.exists()


def test_the_estimate_is_shown_until_the_release(exam, teacher, ann):
    answer, _ = ann.submit_answers(exam, NURSE, TRAM)
    update_row(exam, closes_at=timezone.now())
    drain_queue()
    Estimate.objects.update(agreement=0.9786, lower=0.95, upper=0.9999)
    for route, row in (("exam", exam), ("review", exam), ("group", answer)):
        assert "after the review: 97.8% (95% to 99.9%)." in teacher.get_page(route, row).text
    teacher.post_form("release", exam)
    assert "after the review" not in teacher.get_page("exam", exam).text


@pytest.mark.parametrize("is_released", [False, True])
def test_a_new_target_agreement_regrades_only_before_the_release(is_released, exam, teacher):
    update_row(exam, released_at=timezone.now() if is_released else None)
    teacher.post_form("exam_settings", exam, **build_exam_settings(exam, agreement=0.9))
    exam.refresh_from_db()
    assert (exam.agreement, Job.objects.exists()) == (0.9, not is_released)
