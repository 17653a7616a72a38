"""Starts, saves, submits and extends attempts. Each operation commits before the student gets a response.

Lock order, which prevents deadlocks: the exam first, then its attempts.
"""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from cas_pipeline.assessment.data.normalization import normalize_answer
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.web.models import Answer, Attempt, Exam, GradeChange, Job, Prediction, User

GRACE_PERIOD = timedelta(seconds=10)
"""Accepts requests that were in transit at the deadline."""


def build_answer(attempt: Attempt, question_id: int, text: str) -> Answer:
    text = text.replace("\0", "").replace("\r\n", "\n")  # PostgreSQL stores no NUL, and forms add carriage returns.
    duplicate_key = hash_values(normalize_answer(text))
    return Answer(attempt=attempt, question_id=question_id, text=text, duplicate_key=duplicate_key)


def is_overdue(attempt: Attempt) -> bool:
    return bool((deadline := attempt.deadline) and timezone.now() > deadline + GRACE_PERIOD)


def lock_exam(exam: Exam) -> Exam:
    """Lock the row of `exam` until the transaction ends, and return its current state."""
    return get_object_or_404(Exam.objects.select_for_update(no_key=True), pk=exam.pk)


def lock_exam_and_attempts(exam: Exam) -> None:
    """Block starting, saving and grading until the transaction ends."""
    list(lock_exam(exam).attempts.select_for_update().order_by("pk").values_list("pk"))


@transaction.atomic
def start_attempt(exam: Exam, student: User) -> None:
    if lock_exam(exam).state == "open":
        Attempt.objects.get_or_create(exam=exam, student=student)


def save_answers(exam: Exam, attempt: Attempt, texts: Mapping[int, str], submit: bool = False) -> bool:
    """Store `texts`, by question id, and return whether the stored answers now equal them.

    A submitted or overdue attempt accepts no changes. An overdue one is submitted with the answers saved so far.
    """
    answers = [build_answer(attempt, question_id, text) for question_id, text in texts.items()]
    with transaction.atomic():
        if not (attempt := Attempt.objects.select_for_update().filter(pk=attempt.pk).first()):
            return False
        attempt.exam, question_ids = exam, set(exam.questions.values_list("pk", flat=True))
        answers = [answer for answer in answers if answer.question_id in question_ids]
        overdue = is_overdue(attempt)
        if accepted := not (attempt.submitted_at or overdue):
            fields = {"unique_fields": ["attempt", "question"], "update_fields": ["text", "duplicate_key"]}
            Answer.objects.bulk_create(answers, update_conflicts=True, **fields)
        if not attempt.submitted_at and (submit or overdue):
            blanks = [build_answer(attempt, pk, "") for pk in question_ids if not (accepted and pk in texts)]
            Answer.objects.bulk_create(blanks, ignore_conflicts=True)
            attempt.submitted_at = min(timezone.now(), attempt.deadline or timezone.now())
            attempt.save(update_fields=["submitted_at"])
            Job.objects.create(exam=exam, reason=Job.Reason.SUBMITTED)
    if accepted:
        return True
    stored_texts = dict(attempt.answers.values_list("question", "text"))
    return all(stored_texts.get(answer.question_id) == answer.text for answer in answers)


def submit_overdue_attempts() -> None:
    running = Attempt.objects.filter(submitted_at=None).exclude(exam__time_limit_minutes=None, exam__closes_at=None)
    for attempt in filter(is_overdue, list(running.select_related("exam"))):
        save_answers(attempt.exam, attempt, {})


@transaction.atomic
def close_exam(exam: Exam) -> None:
    """Move all future deadlines to the current time."""
    exam, now = lock_exam(exam), timezone.now()
    exam.opens_at = exam.opens_at if exam.opens_at and exam.opens_at < now else None
    exam.closes_at = min(exam.closes_at or now, now)
    exam.save(update_fields=["opens_at", "closes_at"])
    exam.attempts.filter(extended_until__gt=now).update(extended_until=now)


@transaction.atomic
def extend_attempt(attempt: Attempt, minutes: int, teacher: User) -> bool:
    """Extend the deadline and reopen `attempt`. Return False if keys are released or a teacher has graded a part."""
    exam = lock_exam(attempt.exam)
    attempt = Attempt.objects.select_for_update().get(pk=attempt.pk)
    has_teacher_grade = attempt.answers.exclude(teacher_score=None).exists()
    if exam.released_at or not exam.published or not attempt.student or has_teacher_grade:
        return False
    now = timezone.now()
    attempt.extended_until = max(now, attempt.deadline or now) + timedelta(minutes=minutes)
    attempt.submitted_at = None
    attempt.save()
    predictions = Prediction.objects.filter(answer__attempt=attempt)
    GradeChange.objects.bulk_create(
        GradeChange(answer_id=prediction.pk, old_score=prediction.score, changed_by=teacher.username)
        for prediction in predictions.exclude(score=None)
    )
    predictions.delete()
    return True
