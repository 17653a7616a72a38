"""Stores an instructor's grades, for one group of duplicate answers at a time, and reports the review's progress."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max, Min, Q, QuerySet

from cas_pipeline.assessment.data.grade_basis import format_basis, parse_basis
from cas_pipeline.web.models import Answer, Exam, GradeChange, Job, Question, User
from cas_pipeline.web.models.answers import AnswerQuerySet, build_review_filter, build_score_expression
from cas_pipeline.web.services.attempts import lock_exam

_GROUP_FIELDS = ("question_id", "duplicate_key", "teacher_score", "outdated_basis")


class ExamProgress(NamedTuple):
    submitted_count: int
    running_count: int
    review_count: int
    ungraded_count: int
    is_grading: bool

    @property
    def can_release(self) -> bool:
        return bool(self.submitted_count) and not (self.running_count or self.is_grading or self.ungraded_count)


def get_exam_progress(exam: Exam) -> ExamProgress:
    answers = Answer.objects.submitted().filter(question__exam=exam)
    return ExamProgress(
        **exam.attempts.aggregate(
            submitted_count=Count("submitted_at"), running_count=Count("pk", Q(submitted_at=None))
        ),
        **answers.aggregate(review_count=Count("pk", build_review_filter()), ungraded_count=Count("pk", Q(score=None))),
        is_grading=exam.jobs.exists(),
    )


def get_group_members(answer: Answer) -> AnswerQuerySet:
    """Return `answer` and its duplicates that have the same teacher's grade, or also none."""
    return Answer.objects.submitted().filter(**{field: getattr(answer, field) for field in _GROUP_FIELDS})


def group_duplicates(answers: AnswerQuerySet) -> QuerySet:
    """Return one row per group, ordered by question, then those that need review first, then by confidence."""
    review_count = Count("pk", build_review_filter())
    return (
        answers.filter(attempt__submitted_at__isnull=False)
        .values(*_GROUP_FIELDS)
        .annotate(first_pk=Min("pk"), size=Count("pk"), review_count=review_count, points=Max(build_score_expression()))
        # The integer division gives 1 if no member needs review, and else 0.
        .annotate(is_resolved=(Count("pk") - review_count) / Count("pk"))
        .annotate(confidence=Min("prediction__confidence", default=0.0))
        .order_by("question__position", "question_id", "is_resolved", "confidence", "first_pk")
    )


@transaction.atomic
def grade_group(answer: Answer, score: float | None, comment: str, teacher: User) -> bool:
    """Give `score` to the group of `answer`; None restores the predictions. Return False if `answer` is out of date."""
    exam = lock_exam(answer.question.exam)
    members = list(get_group_members(answer).select_related("prediction"))
    if answer not in members:
        return False
    changes = [
        GradeChange(
            answer=member,
            old_score=member.score,
            new_score=member.load_prediction().score if score is None else score,
            changed_by=teacher.username,
        )
        for member in members
        if member.teacher_score != score or member.outdated_basis
    ]
    rows = Answer.objects.filter(pk__in=[member.pk for member in members])
    rows.update(teacher_score=score, outdated_basis="", comment=comment)
    if GradeChange.objects.bulk_create(changes):
        Job.objects.create(exam=exam, question=answer.question, reason=Job.Reason.CORRECTED)
    return True


@transaction.atomic
def save_question(question: Question) -> None:
    """Save the edited `question`, flag the teacher's grades that were given for another key or maximum, and regrade."""
    exam = lock_exam(question.exam)
    previous, current = Question.objects.get(pk=question.pk).compute_basis(), question.compute_basis()
    question.save()
    graded = question.answers.exclude(teacher_score=None)
    graded.filter(outdated_basis="").update(outdated_basis=format_basis(previous))
    valid_bases = [
        text for text in set(graded.values_list("outdated_basis", flat=True)) if parse_basis(text) == current
    ]
    graded.filter(outdated_basis__in=valid_bases).update(outdated_basis="")
    Job.objects.create(exam=exam, question=question, reason=Job.Reason.CHANGED)
