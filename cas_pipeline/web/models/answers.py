"""Attempts, answers, their grades, and the grading queue."""

from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from cas_pipeline.assessment.data.markup import may_contain_markup
from cas_pipeline.assessment.feedback import Feedback, Remark
from cas_pipeline.assessment.grading.alignment import AnswerAlignment
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason
from cas_pipeline.web.models.accounts import User
from cas_pipeline.web.models.exams import Exam, Question


def build_score_expression(prefix: str = "") -> Coalesce:
    """Return the effective score of an answer. `prefix` is the lookup path to the answer, such as "answers__"."""
    return Coalesce(f"{prefix}teacher_score", f"{prefix}prediction__score")


def build_review_filter(prefix: str = "") -> models.Q:
    """Match the answers whose recorded review reason no teacher has resolved, and those with an outdated grade."""
    is_flagged = models.Q(**{f"{prefix}teacher_score": None, f"{prefix}prediction__review_reason__gt": ""})
    return is_flagged | models.Q(**{f"{prefix}outdated_basis__gt": ""})


class Attempt(models.Model):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="attempts")
    student = models.ForeignKey(User, models.CASCADE, null=True, related_name="attempts")
    name = models.TextField(blank=True)
    """The student's name in an uploaded sheet."""
    started_at = models.DateTimeField(auto_now_add=True)
    extended_until = models.DateTimeField(null=True)
    submitted_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exam", "student"], name="one_attempt")]
        verbose_name, verbose_name_plural = _("attempt"), _("attempts")

    def __str__(self) -> str:
        return str(self.student or self.name or f"#{self.pk}")

    @property
    def deadline(self) -> datetime | None:
        time_limit_end = (minutes := self.exam.time_limit_minutes) and self.started_at + timedelta(minutes=minutes)
        regular_end = min(filter(None, (time_limit_end, self.exam.closes_at)), default=None)
        return regular_end and max(regular_end, self.extended_until or regular_end)


class AnswerQuerySet(models.QuerySet):
    def submitted(self) -> Self:
        """Select the answers of submitted attempts, and annotate each with its effective `score`."""
        return self.filter(attempt__submitted_at__isnull=False).annotate(score=build_score_expression())

    def needing_review(self) -> Self:
        return self.submitted().filter(build_review_filter())


class Answer(models.Model):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="answers")
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    text = models.TextField(blank=True)
    duplicate_key = models.CharField(max_length=16)
    """The hash of `normalize_answer(text)`."""
    teacher_score = models.FloatField(null=True)
    outdated_basis = models.TextField(blank=True, default="")
    """The key and maximum that `teacher_score` was given for, as `format_basis` writes them, if they have changed."""
    comment = models.TextField(blank=True)

    objects = AnswerQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "question"], name="one_answer")]
        indexes = [models.Index(fields=["question", "duplicate_key"], name="answer_duplicates")]
        verbose_name, verbose_name_plural = _("answer"), _("answers")

    def get_plain_text(self) -> str:
        """Return the text that the prediction's offsets refer to. Only a text with markup loads its question."""
        return self.question.convert_to_data(0).strip_markup(self.text) if may_contain_markup(self.text) else self.text

    def load_prediction(self) -> GradePrediction:
        """Return the stored prediction, or an empty one if the answer has not been graded yet.

        A teacher's grade resolves the review reason. If it differs from the predicted score, it also invalidates the
        explanation: the diagnosis, the missing parts and the feedback.
        """
        if (stored := getattr(self, "prediction", None)) is None:
            return GradePrediction()
        stored_reason = ReviewReason.from_code(stored.review_reason) if stored.review_reason else None
        reason = ReviewPolicy().select_reason({}, stored_reason, has_teacher_grade=self.teacher_score is not None)
        grade = stored.label, stored.score, stored.confidence, reason
        target, stored_pairs, missing_spans = stored.alignment
        pairs = [(tuple(span), tuple(target_span), evidence) for span, target_span, evidence in stored_pairs]
        if self.teacher_score not in (None, stored.score):
            return GradePrediction(*grade, alignment=AnswerAlignment(target, pairs), kind=stored.kind)
        if feedback := stored.feedback:
            correct, incorrect = (tuple(Remark(**item) for item in feedback[key]) for key in ("correct", "incorrect"))
            feedback = Feedback(correct, incorrect, tuple(feedback["missing"]))
        explanation = stored.diagnosis, stored.missing, stored.error
        alignment = AnswerAlignment(target, pairs, missing_spans)
        return GradePrediction(
            *grade, *explanation, feedback=feedback, alignment=alignment, kind=stored.kind, evidence=stored.evidence
        )


class Prediction(models.Model):
    """A stored `GradePrediction`. It has its own table, so that grading never writes to a teacher's columns."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="prediction")
    label = models.TextField(blank=True)
    score = models.FloatField(null=True)
    confidence = models.FloatField(null=True)
    review_reason = models.TextField(blank=True, default="")
    """The code of the `ReviewReason` that `ReviewPolicy` decided on; empty if the grade needs no review."""
    diagnosis = models.TextField(blank=True)
    missing = models.TextField(blank=True)
    error = models.TextField(blank=True)
    alignment = models.JSONField()
    feedback = models.JSONField(null=True)
    kind = models.TextField(blank=True, default="")
    evidence = models.TextField(blank=True, default="")
    grade_next = models.IntegerField(null=True)

    @classmethod
    def from_grade_prediction(cls, answer: Answer, prediction: GradePrediction) -> Self:
        return cls(
            answer=answer,
            label=prediction.label or "",
            score=prediction.score,
            confidence=prediction.confidence,
            review_reason=prediction.review_reason.code if prediction.review_reason else "",
            diagnosis=prediction.diagnosis,
            missing=prediction.missing,
            error=prediction.error,
            alignment=list(prediction.alignment),
            feedback=prediction.feedback and asdict(prediction.feedback),
            kind=prediction.kind,
            evidence=prediction.evidence,
            grade_next=prediction.grade_next,
        )


class Estimate(models.Model):
    """The `AgreementEstimate` of the latest run that graded all answers of an exam."""

    exam = models.OneToOneField(Exam, models.CASCADE, primary_key=True, related_name="estimate")
    agreement = models.FloatField()
    lower = models.FloatField()
    upper = models.FloatField()


class GradeChange(models.Model):
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="changes")
    old_score = models.FloatField(null=True)
    new_score = models.FloatField(null=True)
    changed_by = models.CharField(max_length=150, blank=True)
    """A username, which remains if the account is deleted; empty for the automatic grader."""
    changed_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]


class Job(models.Model):
    """An entry of the grading queue: created in the transaction of its cause, deleted after its results are stored."""

    class Reason(models.IntegerChoices):
        SUBMITTED = 1
        CORRECTED = 2
        CHANGED = 3

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="jobs")
    question = models.ForeignKey(Question, models.CASCADE, null=True)
    """None stands for all questions."""
    reason = models.IntegerField(choices=Reason)
    run_count = models.IntegerField(default=0)
