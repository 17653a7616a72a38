"""An attempt: the student's exam form and result, and the instructor's view of it."""

from collections.abc import Mapping

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cas_pipeline.assessment.grading.alignment import TextSegment
from cas_pipeline.web.forms.exams import ExtensionForm
from cas_pipeline.web.middleware import serialize_writes
from cas_pipeline.web.models import Answer, Attempt, Exam
from cas_pipeline.web.permissions import require_enrolment, require_instructor
from cas_pipeline.web.services import attempts
from cas_pipeline.web.tasks.uploads import MAX_ANSWER_LENGTH
from cas_pipeline.web.views import get_form_data

_PUBLIC_QUESTION_FIELDS = ("pk", "text", "reading_text", "points")
"""Excludes the keys, so that no template can leak them."""


@require_enrolment
def show_student_exam(request: HttpRequest, exam: Exam) -> HttpResponse:
    """Show the start page, the exam form or the result, depending on the state of the student's attempt."""
    attempt = exam.attempts.filter(student=request.user).first()
    if attempt is None:
        points = list(exam.questions.values_list("points", flat=True))
        return render(request, "site/start.html", {"exam": exam, "question_count": len(points), "points": sum(points)})
    if not attempt.submitted_at and attempts.is_overdue(attempt):
        attempts.save_answers(exam, attempt, {})
        attempt.refresh_from_db()
    if attempt.submitted_at:
        is_released = bool(exam.released_at)
        result = _build_result_context(attempt, show_scores=is_released or exam.instant_feedback, show_keys=is_released)
        return render(request, "site/result.html", {"exam": exam, "attempt": attempt, **result})
    texts = dict(attempt.answers.values_list("question", "text"))
    return _render_exam_form(request, exam, texts, attempt=attempt, seconds=_get_remaining_seconds(attempt))


@require_instructor(Exam)
def preview_exam(request: HttpRequest, exam: Exam) -> HttpResponse:
    return _render_exam_form(request, exam, {})


@require_POST
@require_enrolment
def start_attempt(request: HttpRequest, exam: Exam) -> HttpResponse:
    attempts.start_attempt(exam, request.user)
    return redirect("sit", exam.pk)


@serialize_writes
@require_POST
@require_enrolment
def autosave_answers(request: HttpRequest, exam: Exam) -> HttpResponse:
    attempt = _get_own_attempt(request, exam)
    texts, has_ended = _parse_answer_fields(request), bool(attempt.submitted_at) or attempts.is_overdue(attempt)
    saved = attempts.save_answers(exam, attempt, texts) if texts else True
    return JsonResponse({"saved": saved, "over": has_ended or not saved, "seconds": _get_remaining_seconds(attempt)})


@serialize_writes
@require_POST
@require_enrolment
def submit_attempt(request: HttpRequest, exam: Exam) -> HttpResponse:
    if not attempts.save_answers(exam, _get_own_attempt(request, exam), _parse_answer_fields(request), submit=True):
        messages.error(request, _("Your last changes came after the end. What was saved before is handed in."))
    return redirect("sit", exam.pk)


@require_instructor(Attempt)
def show_attempt(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    form = ExtensionForm(*get_form_data(request))
    if form.is_valid():
        if attempts.extend_attempt(attempt, form.cleaned_data["minutes"], request.user):
            messages.success(request, _("The student can go on writing."))
        else:
            message = _("That is not possible once you have graded this attempt or released the results.")
            messages.error(request, message)
        return redirect("attempt", attempt.pk)
    result = _build_result_context(attempt, show_scores=True, show_keys=True) if attempt.submitted_at else {}
    return render(request, "site/attempt.html", {"exam": attempt.exam, "attempt": attempt, "form": form, **result})


def build_explanation(answer: Answer, show_keys: bool) -> dict[str, object]:
    """Return the `row` of answer_comparison.html. All but the diagnosis can quote the key, and needs `show_keys`."""
    prediction = answer.load_prediction()
    if not show_keys:
        return {"segments": [TextSegment(answer.text)], "diagnosis": prediction.diagnosis}
    segments, key_segments = (
        prediction.alignment.split_answer(answer.get_plain_text()),
        prediction.alignment.split_target(),
    )
    links = dict.fromkeys(segment.link for segment in segments if segment.link)
    pairs = [[_join_linked_text(side, link) for side in (segments, key_segments)] for link in links]
    return {
        "segments": segments,
        "key_segments": key_segments,
        "aligned_phrases": [pair for pair in pairs if pair[1]],  # For screen readers, which skip the link numbers.
        "diagnosis": prediction.diagnosis,
        "feedback": prediction.feedback,
        "missing": "" if prediction.feedback else prediction.missing,
        "comment": answer.comment,
    }


def _join_linked_text(segments: list[TextSegment], link: int) -> str:
    return "".join(segment.text for segment in segments if segment.link == link)


def _build_result_context(attempt: Attempt, show_scores: bool, show_keys: bool) -> dict[str, object]:
    """Return the context of answer_list.html. It omits what the user may not see, so that no template can leak it."""
    answers = {answer.question_id: answer for answer in attempt.answers.submitted().select_related("prediction")}
    questions = attempt.exam.questions.all()
    rows: list[dict[str, object]] = []
    for question in questions:
        row = {field: getattr(question, field) for field in ("text", "reading_text", "points")}
        answer = answers.get(question.pk)
        if answer and show_scores:
            row |= build_explanation(answer, show_keys) | {"score": answer.score, "pk": answer.pk}
        else:
            row |= {"segments": [TextSegment(answer.text)] if answer else [], "score": 0.0 if show_scores else None}
        rows.append(row | {"keys": question.keys if show_keys else []})
    is_grading = show_scores and any(answer.score is None for answer in answers.values())
    return {
        "rows": rows,
        "show_scores": show_scores,
        "is_grading": is_grading,
        "total": sum(answer.score for answer in answers.values()) if show_scores and not is_grading else None,
        "max_score": sum(question.points for question in questions),
    }


def _render_exam_form(request: HttpRequest, exam: Exam, texts: Mapping[int, str], **context: object) -> HttpResponse:
    questions = [row | {"answer": texts.get(row["pk"], "")} for row in exam.questions.values(*_PUBLIC_QUESTION_FIELDS)]
    context |= {"exam": exam, "questions": questions, "max_length": MAX_ANSWER_LENGTH}
    return render(request, "site/exam_form.html", context)


def _get_own_attempt(request: HttpRequest, exam: Exam) -> Attempt:
    """A tab that one student has left open must not write into the attempt of the next student who signs in."""
    attempt = get_object_or_404(exam.attempts, student=request.user)
    if request.POST.get("attempt", str(attempt.pk)) != str(attempt.pk):
        raise PermissionDenied
    return attempt


def _get_remaining_seconds(attempt: Attempt) -> int | None:
    deadline = attempt.deadline
    return max(0, round((deadline - timezone.now()).total_seconds())) if deadline else None


def _parse_answer_fields(request: HttpRequest) -> dict[int, str]:
    fields = ((name.removeprefix("answer-")[:18], text) for name, text in request.POST.items())
    texts = {int(question_id): text for question_id, text in fields if question_id.isdecimal()}
    if any(len(text) - text.count("\r\n") > MAX_ANSWER_LENGTH for text in texts.values()):
        raise BadRequest("An answer is too long.")
    return texts
