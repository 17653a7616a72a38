"""Template filters for scores, exam states and diagnoses."""

from datetime import timedelta

from django import template
from django.utils.formats import get_format
from django.utils.translation import gettext_lazy as _

from cas_pipeline.assessment.outputs.review_status import convert_to_percentage
from cas_pipeline.web.models import Attempt, Exam

register = template.Library()

STATE_LABELS = frozendict(
    draft=_("Not published"),
    scheduled=_("Not open yet"),
    open=_("Open"),
    closed=_("Closed"),
    released=_("Results released"),
)
DIAGNOSIS_MESSAGES = frozendict({
    "correct": _("Correct."),
    "missing concept": _("Something is missing."),
    "extra concept": _("It says more than the key."),
    "blend": _("Something is missing, and something else is said."),
    "contradiction": _("It contradicts what is right."),
    "non-answer": _("It does not answer the question."),
})  # fmt: skip


@register.filter
def format_score(score: float | None) -> str:
    return "–" if score in (None, "") else f"{round(score or 0, 2):g}".replace(".", get_format("DECIMAL_SEPARATOR"))


@register.filter
def format_percent(share: float | None) -> str:
    return "–" if share is None else _("%(number)s%%") % {"number": round(100 * share)}


@register.filter
def format_agreement(share: float) -> str:
    return _("%(number)s%%") % {"number": format_score(convert_to_percentage(share))}


@register.filter
def format_state(exam: Exam) -> str:
    """A draft that has attempts was created by an upload."""
    return _("Uploaded") if exam.state == "draft" and exam.attempts.exists() else STATE_LABELS[exam.state]


@register.filter
def format_diagnosis(diagnosis: str) -> str:
    return DIAGNOSIS_MESSAGES.get(diagnosis, diagnosis)


@register.filter
def has_timed_out(attempt: Attempt) -> bool:
    """The browser's countdown has whole seconds, so it can submit up to a second before the deadline."""
    return bool(attempt.deadline) and attempt.deadline - attempt.submitted_at < timedelta(seconds=1)
