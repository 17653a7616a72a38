"""Exams and their questions."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cas_pipeline.assessment.data import answers as data
from cas_pipeline.assessment.data.grade_basis import compute_basis
from cas_pipeline.assessment.grading.agreement import DEFAULT_AGREEMENT
from cas_pipeline.web.models.accounts import Course, get_language_choices

STEP_CHOICES = [(1.0, _("whole points")), (0.5, _("half points")), (0.25, _("quarter points")), (0.01, _("not at all"))]
AGREEMENT_CHOICES = [
    (0.9, _("9 of 10 answers")),
    (0.95, _("95 of 100 answers")),
    (0.97, _("97 of 100 answers")),
    (0.99, _("99 of 100 answers")),
    (1.0, _("all answers")),
]


class Exam(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="exams")
    title = models.CharField(_("title"), max_length=200)
    instructions = models.TextField(_("instructions"), blank=True)
    language = models.CharField(_("language of the answers"), max_length=16, choices=get_language_choices)
    pipeline = models.CharField(_("pipeline"), max_length=200, default="standard")
    step = models.FloatField(_("round the grader's points to"), choices=STEP_CHOICES, default=0.5)
    agreement = models.FloatField(
        _("target agreement with your grading"), choices=AGREEMENT_CHOICES, default=DEFAULT_AGREEMENT
    )
    opens_at = models.DateTimeField(_("opens"), null=True, blank=True)
    closes_at = models.DateTimeField(_("closes"), null=True, blank=True)
    time_limit_minutes = models.PositiveIntegerField(
        _("time limit in minutes"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )
    instant_feedback = models.BooleanField(_("show provisional points at once"), default=False)
    published = models.BooleanField(default=False)
    released_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name, verbose_name_plural = _("exam"), _("exams")

    def __str__(self) -> str:
        return self.title

    @property
    def state(self) -> str:
        now = timezone.now()
        if self.released_at:
            return "released"
        if not self.published:
            return "draft"
        if self.opens_at and now < self.opens_at:
            return "scheduled"
        return "closed" if self.closes_at and now >= self.closes_at else "open"


class Question(models.Model):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="questions")
    position = models.IntegerField(default=0)
    name = models.TextField(blank=True)
    """The question's id in an uploaded sheet."""
    text = models.TextField(_("question"))
    reading_text = models.TextField(_("reading text"), blank=True)
    keys = models.JSONField(_("keys"), default=list)
    """The texts of the targets."""
    points = models.FloatField(_("points"), default=1)
    # The settings of an uploaded key, as in `data.Question`.
    kind = models.TextField(blank=True, default="")
    tolerance = models.TextField(blank=True, default="")
    required = models.IntegerField(default=0)
    wrong_answers = models.JSONField(default=list)

    class Meta:
        ordering = ["position", "pk"]
        verbose_name, verbose_name_plural = _("question"), _("questions")

    def __str__(self) -> str:
        return self.text[:100]

    def compute_basis(self) -> data.GradeBasis:
        """Return the key and maximum that a grade given now refers to."""
        return compute_basis(self.convert_to_data(0), self.points)

    def convert_to_data(self, number: int) -> data.Question:
        """Return the library's form of this question. `number` provides the id if it has no `name`."""
        targets = tuple(data.Target(str(index), key) for index, key in enumerate(self.keys, 1))
        return data.Question(
            self.text,
            targets,
            self.reading_text,
            self.name or f"Q{number}",
            kind=self.kind,
            tolerance=self.tolerance,
            required=self.required,
            wrong_answers=tuple(self.wrong_answers),
        )
