"""Processes the grading queue. A job is deleted only after its results are stored, so a crash merely repeats it."""

import logging
import time
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import batched

from django.db import DatabaseError, close_old_connections, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from cas_pipeline.assessment.grading.agreement import AgreementEstimate
from cas_pipeline.assessment.grading.prediction import GradePrediction, create_failed_prediction
from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason
from cas_pipeline.assessment.outputs.grade_table import round_score
from cas_pipeline.errors import UserError
from cas_pipeline.web.localization import format_error
from cas_pipeline.web.models import Answer, Estimate, Exam, GradeChange, Job, Prediction
from cas_pipeline.web.services.attempts import lock_exam, submit_overdue_attempts
from cas_pipeline.web.services.grading_input import build_grading_config, convert_answers
from cas_pipeline.web.tasks.grading import grade_answers

POLL_INTERVAL_SECONDS = 0.5
DATABASE_RETRY_SECONDS = 5
MAX_JOB_RUNS = 5
"""After this many crashes on one job, its answers go to review without a prediction."""
WRITE_BATCH_SIZE = 200
"""Limits the duration of a transaction, during which SQLite blocks students' writes."""


def poll_queue() -> None:
    """Submit overdue attempts and process jobs, forever."""
    while True:
        try:
            submit_overdue_attempts()
            process_jobs()
        except DatabaseError as error:
            logging.error("The grader cannot use the database, and will try again: %s", error)
            time.sleep(DATABASE_RETRY_SECONDS)
        close_old_connections()
        time.sleep(POLL_INTERVAL_SECONDS)


def process_jobs() -> bool:
    """Process all jobs of the exam that has the oldest one. Return False if the queue is empty."""
    if not (oldest_job := Job.objects.order_by("pk").first()):
        return False
    jobs = list(Job.objects.filter(exam=oldest_job.exam_id).order_by("pk")[:10_000])
    job_rows = Job.objects.filter(pk__in=[job.pk for job in jobs])
    job_rows.update(run_count=F("run_count") + 1)
    with suppress(Http404):  # The exam was deleted concurrently.
        # Read after the jobs, so that the settings and questions are at least as recent as they are.
        exam = get_object_or_404(Exam.objects.prefetch_related("questions"), pk=oldest_job.exam_id)
        _grade_exam(exam, jobs)
    job_rows.delete()
    return True


def _grade_exam(exam: Exam, jobs: Sequence[Job]) -> None:
    """Grade the pending answers. Before the release, also renew the other predictions and the estimate."""
    is_complete = _needs_all_answers(exam, jobs)
    answers = _load_answers(exam, _build_pending_filter(exam, jobs), is_complete)
    renews_all = is_complete and not exam.released_at
    selected = [answer for answer in answers if answer.is_pending or (renews_all and answer.teacher_score is None)]
    predictions, estimate = dict[int, GradePrediction](), None
    try:
        if (run_count := jobs[0].run_count) >= MAX_JOB_RUNS:
            raise UserError(t"The job has crashed {run_count} times.", code="repeated-crash")
        if selected or (renews_all and answers):
            predictions, estimate = _predict_answers(exam, answers)
    except DatabaseError:
        raise  # The answers are not the cause, so the job stays in the queue.
    except Exception as error:
        # The answers that are not pending keep their predictions.
        selected = [answer for answer in selected if answer.is_pending]
        predictions = dict.fromkeys((answer.pk for answer in selected), _convert_error(exam, error))
    for batch in batched(_build_rows(exam, selected, predictions), WRITE_BATCH_SIZE, strict=False):
        _store_predictions(exam, batch)
    _store_estimate(exam, estimate if renews_all else None)


def _needs_all_answers(exam: Exam, jobs: Sequence[Job]) -> bool:
    """Return whether the session must see the whole exam, over which it pools the errors that the target allows.

    Without a teacher's grade, only rules that hold for each answer alone let a grade pass. While the exam is open,
    new submissions are then graded alone, so that the time for each does not grow with the number of earlier ones.
    """
    return (
        any(job.reason != Job.Reason.SUBMITTED for job in jobs)
        or exam.state != "open"
        or Answer.objects.filter(question__exam=exam).exclude(teacher_score=None).exists()
    )


def _load_answers(exam: Exam, is_pending: Q, is_complete: bool) -> list[Answer]:
    """Use one query, or an answer that is being corrected could be read both with and without its grade."""
    was_predicted = Exists(GradeChange.objects.filter(answer=OuterRef("pk"), changed_by=""))
    answers = Answer.objects.submitted().filter(
        Q() if is_complete else is_pending, question__in=[*exam.questions.all()]
    )
    return list(answers.annotate(is_pending=is_pending, was_predicted=was_predicted).order_by("pk"))


def _build_pending_filter(exam: Exam, jobs: Sequence[Job]) -> Q:
    """Match the answers to grade. After the release, a correction no longer changes other scores; an edit does."""
    is_pending = Q(prediction=None)
    for reason, question_id in {(job.reason, job.question_id) for job in jobs}:
        in_scope = Q(question=question_id) if question_id else Q(question__isnull=False)
        if reason == Job.Reason.CHANGED:
            is_pending |= in_scope
        elif reason == Job.Reason.CORRECTED:
            has_no_score = Q(prediction__score=None)
            is_pending |= Q(teacher_score=None) & (has_no_score if exam.released_at else has_no_score | in_scope)
    return is_pending


def _predict_answers(
    exam: Exam, answers: Sequence[Answer]
) -> tuple[dict[int, GradePrediction], AgreementEstimate | None]:
    """Return the predictions by primary key, and the estimate.

    Every duplicate counts towards the agreement, but a teacher's grade for a group is one decision. So only the
    group's first answer carries the grade, and the others share its prediction.
    """
    inputs, source_indices, first_indices = [], [], dict[Hashable, int]()
    converted = convert_answers(exam, answers, with_students=False)
    for index, (row, answer) in enumerate(zip(answers, converted, strict=True)):
        # The key has the exact text, to which the alignment's offsets refer.
        key = (row.question_id, row.text, row.teacher_score) if answer.judgement else index
        source_indices.append(first_indices.setdefault(key, index))
        judgement = answer.judgement if source_indices[-1] == index else None
        inputs.append(replace(answer, judgement=judgement, previous_judgements=(None,) if row.was_predicted else ()))
    predict_graded = any(row.is_pending and row.teacher_score is not None for row in answers)
    config = build_grading_config(exam.language, exam.pipeline, exam.course, exam.agreement)
    predictions, estimate = grade_answers(config, inputs, predict_graded)
    return {row.pk: predictions[index] for row, index in zip(answers, source_indices, strict=True)}, estimate


def _convert_error(exam: Exam, error: Exception) -> GradePrediction:
    if isinstance(error, UserError):
        return create_failed_prediction(format_error(error))
    logging.error("Grading the exam %s failed.", exam.pk, exc_info=error)
    return create_failed_prediction(str(error) or repr(error))


def _build_rows(exam: Exam, answers: Sequence[Answer], predictions: Mapping[int, GradePrediction]) -> list[Prediction]:
    """Return a row with a rounded score for each of `answers`."""
    max_scores = {question.pk: question.points for question in exam.questions.all()}
    rows = []
    for answer in answers:
        prediction = predictions[answer.pk]
        step = None if prediction.is_exact else exam.step
        score = round_score(prediction.score, step, max_scores[answer.question_id])
        # The stored reason disregards the teacher's grade, which can be withdrawn later.
        reason = ReviewPolicy().select_reason({ReviewReason.NO_GRADE: score is None}, prediction.review_reason)
        rows.append(Prediction.from_grade_prediction(answer, replace(prediction, score=score, review_reason=reason)))
    return rows


@transaction.atomic
def _store_predictions(exam: Exam, predictions: Sequence[Prediction]) -> None:
    """Store the predictions that are still valid: an answer may have been corrected, deleted or reopened meanwhile."""
    lock_exam(exam)
    answers = Answer.objects.submitted().select_for_update(of=["self"]).filter(pk__in=[row.pk for row in predictions])
    current = {answer.pk: answer for answer in answers.order_by("pk")}
    valid = [row for row in predictions if row.pk in current and current[row.pk].text == row.answer.text]
    fields = [field.name for field in Prediction._meta.fields if not field.primary_key]
    Prediction.objects.bulk_create(valid, update_conflicts=True, unique_fields=["answer"], update_fields=fields)
    GradeChange.objects.bulk_create(
        GradeChange(answer_id=row.pk, old_score=current[row.pk].score, new_score=row.score)
        for row in valid
        if current[row.pk].teacher_score is None and current[row.pk].score != row.score
    )


@transaction.atomic
def _store_estimate(exam: Exam, estimate: AgreementEstimate | None) -> None:
    lock_exam(exam)
    Estimate.objects.filter(exam=exam).delete()
    if estimate:
        Estimate.objects.create(exam=exam, agreement=estimate.agreement, lower=estimate.lower, upper=estimate.upper)
