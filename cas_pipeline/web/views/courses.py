"""The home page, enrolment, and a course with its settings and terms."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cas_pipeline.web.forms.courses import CourseForm, TermFormSet, TermImportForm
from cas_pipeline.web.models import Answer, Course, Job, Term
from cas_pipeline.web.permissions import get_taught_courses, get_visible_exams, require_instructor, require_user
from cas_pipeline.web.views import get_form_data, paginate_rows, render_form


def show_home(request: HttpRequest) -> HttpResponse:
    attempts = {attempt.exam_id: attempt for attempt in request.user.attempts.all()}
    exams = list(get_visible_exams(request.user))
    enrolled_courses = [
        (course, [(exam, attempts.get(exam.pk)) for exam in exams if exam.course_id == course.pk])
        for course in request.user.enrolled_courses.defer("ontology")
    ]
    context = {"taught_courses": get_taught_courses(request.user), "enrolled_courses": enrolled_courses}
    return render(request, "site/home.html", context)


@require_POST
def enrol_user(request: HttpRequest) -> HttpResponse:
    code = "".join(filter(str.isalnum, request.POST.get("code", "").lower()))
    if course := Course.objects.filter(enrolment_open=True, code=f"{code[:4]}-{code[4:8]}-{code[8:]}").first():
        course.students.add(request.user)
        messages.success(request, _("You are enrolled in %(course)s.") % {"course": course})
    else:
        messages.error(request, _("No course takes this code. Ask your instructor for it."))
    return redirect("home")


@require_user(lambda user: user.is_superuser)
def create_course(request: HttpRequest) -> HttpResponse:
    form = CourseForm(*get_form_data(request), initial={"language": request.LANGUAGE_CODE})
    if form.is_valid():
        with transaction.atomic():
            form.save().instructors.add(request.user)
        return redirect("course", form.instance.pk)
    return render_form(request, form, _("New course"), _("Create"))


@require_instructor(Course)
def show_course(request: HttpRequest, course: Course) -> HttpResponse:
    flagged = Answer.objects.needing_review().filter(question__exam__course=course)
    review_counts = dict(flagged.values_list("question__exam").annotate(Count("pk")))
    exams = course.exams.annotate(submitted_count=Count("attempts__submitted_at")).order_by("-pk")
    context = {"course": course, "exams": [(exam, review_counts.get(exam.pk)) for exam in exams]}
    return render(request, "site/course.html", context)


@require_instructor(Course)
def edit_course(request: HttpRequest, course: Course) -> HttpResponse:
    form = CourseForm(*get_form_data(request), instance=course)
    if form.is_valid():
        with transaction.atomic():
            form.save()
            if {"file", "remove_ontology"}.intersection(form.changed_data):
                _enqueue_regrading(course)
        for note in form.notes:
            messages.info(request, note)
        return redirect("course", course.pk)
    return render_form(request, form, _("Settings"), _("Save"), course=course)


@require_instructor(Course)
def edit_terms(request: HttpRequest, course: Course) -> HttpResponse:
    is_upload, form_data = "upload" in request.POST, get_form_data(request)
    page = paginate_rows(request, course.terms.values_list("pk", flat=True))
    page_terms = course.terms.filter(pk__in=list(page))
    formset = TermFormSet(*(() if is_upload else form_data), instance=course, queryset=page_terms)
    upload_form = TermImportForm(*(form_data if is_upload else ()), language=course.language)
    if formset.is_valid() or upload_form.is_valid():
        with transaction.atomic():
            if is_upload:
                existing_rows = set(course.terms.values_list(*Term.COLUMNS))
                rows = dict.fromkeys(tuple(row[column] for column in Term.COLUMNS) for row in upload_form.rows)
                Term.objects.bulk_create(Term(None, course.pk, *row) for row in rows if row not in existing_rows)
            else:
                formset.save()
            _enqueue_regrading(course)
        messages.success(request, _("The terms are saved."))
        return redirect(request.get_full_path())
    context = {"course": course, "formset": formset, "upload_form": upload_form, "page": page}
    return render(request, "site/terms.html", context)


def _enqueue_regrading(course: Course) -> None:
    Job.objects.bulk_create(Job(exam=exam, reason=Job.Reason.CHANGED) for exam in course.exams.filter(released_at=None))
