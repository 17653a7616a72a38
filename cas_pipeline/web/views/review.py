"""The review of grades, one group of duplicate answers at a time.

Query parameters carry the state: `reviewing` selects the flagged groups of the whole exam, `skip` counts the groups
that were skipped, and `last` is the answer that was graded before.
"""

from django.contrib import messages
from django.db.models import F, Max, Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from cas_pipeline.assessment.data.grade_basis import parse_basis
from cas_pipeline.web.forms.exams import GradeForm
from cas_pipeline.web.localization import REVIEW_MESSAGES
from cas_pipeline.web.models import Answer, Exam, Question
from cas_pipeline.web.permissions import require_instructor
from cas_pipeline.web.services.review import get_exam_progress, get_group_members, grade_group, group_duplicates
from cas_pipeline.web.views import get_form_data, paginate_rows
from cas_pipeline.web.views.attempts import build_explanation

MAX_LISTED_ROWS = 30


@require_instructor(Exam)
def redirect_to_next_group(request: HttpRequest, exam: Exam) -> HttpResponse:
    skip, last = _get_integer(request, "skip"), _get_integer(request, "last")
    for group in _get_flagged_groups(exam)[skip : skip + 1]:
        return redirect(_build_url("group", group["first_pk"], skip=skip, last=last, reviewing=1))
    return render(request, "site/review_done.html", {"exam": exam, "last": last, "progress": get_exam_progress(exam)})


@require_instructor(Answer)
def review_group(request: HttpRequest, answer: Answer) -> HttpResponse:
    answer = get_object_or_404(Answer.objects.submitted().select_related("prediction"), pk=answer.pk)
    question, exam = answer.question, answer.question.exam
    skip, last, reviewing = (_get_integer(request, name) for name in ("skip", "last", "reviewing"))
    initial = {"score": answer.score, "comment": answer.comment}
    form = GradeForm(*get_form_data(request), max_score=question.points, initial=initial)
    next_pk = 0 if reviewing or answer.teacher_score is not None else _find_next_ungraded_group(answer)
    next_url = _build_url("group", next_pk, last=answer.pk) if next_pk else ""
    if request.method == "POST" and request.POST.get("expected_score") != repr(answer.teacher_score):
        return _report_edit_conflict(request)
    if (is_withdrawal := "withdraw" in request.POST) or form.is_valid():
        score, comment = (None, "") if is_withdrawal else (form.cleaned_data["score"], form.cleaned_data["comment"])
        if not grade_group(answer, score, comment, request.user):
            return _report_edit_conflict(request)
        if reviewing or next_url:
            return redirect(next_url or _build_url("review", exam.pk, skip=skip, last=answer.pk))
        messages.success(request, _("The grade is saved."))
        return redirect("answers", question.pk)
    if reviewing:
        stays_flagged = answer.teacher_score is None or bool(answer.outdated_basis)
        next_url = _build_url("review", exam.pk, skip=skip + stays_flagged, last=last)
    prediction, members = answer.load_prediction(), get_group_members(answer)
    context = {
        "exam": exam,
        "question": question,
        "answer": answer,
        "prediction": prediction,
        "error": _(prediction.error),  # The queue stores the English form of the site's messages.
        "review_reason": prediction.review_reason and REVIEW_MESSAGES[prediction.review_reason.code],
        "row": build_explanation(answer, show_keys=True) | {"keys": question.keys},
        "form": form,
        "outdated_basis": parse_basis(answer.outdated_basis),
        "expected_score": repr(answer.teacher_score),
        "group_size": members.count(),
        "members": members.select_related("attempt__student")[:MAX_LISTED_ROWS],
        "changes": answer.changes.all()[:MAX_LISTED_ROWS],
        "half_score": question.points / 2,
        "remaining_count": reviewing and _get_flagged_groups(exam).count(),
        "next_url": next_url,
        "previous_url": last and _build_url("group", last, skip=skip, reviewing=reviewing),
    }
    return render(request, "site/group.html", context)


@require_instructor(Question)
def list_groups(request: HttpRequest, question: Question) -> HttpResponse:
    page = paginate_rows(request, group_duplicates(question.answers.all()).annotate(text=Max("text")))
    return render(request, "site/answers.html", {"exam": question.exam, "question": question, "page": page})


def _get_flagged_groups(exam: Exam) -> QuerySet:
    """The groups that have a `grade_next` come first, in that order."""
    groups = group_duplicates(Answer.objects.filter(question__exam=exam).needing_review())
    ranked_groups = groups.annotate(rank=Min("prediction__grade_next"))
    return ranked_groups.order_by(F("rank").asc(nulls_last=True), *groups.query.order_by)


def _find_next_ungraded_group(answer: Answer) -> int:
    """Cycle through the question's groups without a teacher's grade. Return the next one's first answer, or 0."""
    ungraded = answer.question.answers.filter(teacher_score=None).exclude(duplicate_key=answer.duplicate_key)
    first_pks = sorted(group_duplicates(ungraded).values_list("first_pk", flat=True))
    return next((pk for pk in first_pks if pk > answer.pk), first_pks[0] if first_pks else 0)


def _report_edit_conflict(request: HttpRequest) -> HttpResponse:
    messages.error(request, _("This answer was graded meanwhile, so nothing was changed. Here is how it stands."))
    return redirect(request.get_full_path())


def _get_integer(request: HttpRequest, name: str) -> int:
    return int(value[:15]) if (value := request.GET.get(name, "")).isdecimal() else 0


def _build_url(route: str, pk: int, **query: int) -> str:
    return reverse(route, args=[pk], query={name: value for name, value in query.items() if value})
