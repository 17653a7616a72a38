"""The life cycle of an exam, from its draft to the release of its results, and its questions."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cas_pipeline.web.forms.exams import AnswerImportForm, ExamForm, QuestionForm
from cas_pipeline.web.models import Answer, Course, Exam, Job, Question
from cas_pipeline.web.models.answers import build_review_filter
from cas_pipeline.web.permissions import require_instructor
from cas_pipeline.web.services import attempts
from cas_pipeline.web.services.imports import import_answers
from cas_pipeline.web.services.review import get_exam_progress, save_question
from cas_pipeline.web.views import get_form_data, render_form


@require_instructor(Course)
def create_exam(request: HttpRequest, course: Course) -> HttpResponse:
    form = ExamForm(*get_form_data(request), instance=Exam(course=course, language=course.language))
    if form.is_valid():
        return redirect("new_question", form.save().pk)
    return render_form(request, form, _("New exam"), _("Continue to the questions"), course=course)


@require_instructor(Course)
def upload_answers(request: HttpRequest, course: Course) -> HttpResponse:
    form = AnswerImportForm(*get_form_data(request), instance=Exam(course=course, language=course.language))
    if form.is_valid():
        with transaction.atomic():
            import_answers(form.save(), form.rows, request.user)
        return redirect("exam", form.instance.pk)
    return render_form(request, form, _("Upload answers"), _("Upload and grade"), course=course)


@require_instructor(Exam)
def show_exam(request: HttpRequest, exam: Exam) -> HttpResponse:
    answers = Answer.objects.filter(question__exam=exam, attempt__submitted_at__isnull=False).values("question")
    rows = answers.annotate(answer_count=Count("pk"), review_count=Count("pk", build_review_filter()))
    counts = {row["question"]: row for row in rows}
    questions = [(question, counts.get(question.pk)) for question in exam.questions.all()]
    context = {"exam": exam, "questions": questions, "progress": get_exam_progress(exam)}
    return render(request, "site/exam.html", context)


@require_instructor(Exam)
def edit_exam(request: HttpRequest, exam: Exam) -> HttpResponse:
    form = ExamForm(*get_form_data(request), instance=exam)
    if form.is_valid():
        with transaction.atomic():
            form.save(commit=False).save(update_fields=form.changed_data)
            # `agreement` only decides on review, so a new value must not change released scores.
            affects_review = "agreement" in form.changed_data and not attempts.lock_exam(exam).released_at
            if affects_review or {"language", "pipeline", "step"}.intersection(form.changed_data):
                Job.objects.create(exam=exam, reason=Job.Reason.CHANGED)
        return redirect("exam", exam.pk)
    return render_form(request, form, _("Settings"), _("Save"), exam=exam)


@require_POST
@require_instructor(Exam)
@transaction.atomic
def publish_exam(request: HttpRequest, exam: Exam) -> HttpResponse:
    exam, published = attempts.lock_exam(exam), "withdraw" not in request.POST
    if published and not exam.questions.exists():
        messages.error(request, _("Add a question first."))
    elif not published and exam.attempts.exists():
        messages.error(request, _("Students have started already. You can close the exam instead."))
    else:
        Exam.objects.filter(pk=exam.pk).update(published=published)
    return redirect("exam", exam.pk)


@require_instructor(Exam)
def close_exam(request: HttpRequest, exam: Exam) -> HttpResponse:
    if request.method == "POST":
        attempts.close_exam(exam)
        return redirect("exam", exam.pk)
    note = _("Nobody can start any more. Those who are still writing hand in what they have so far.")
    return render_form(request, None, _("Close the exam now?"), _("Close now"), exam=exam, note=note)


@require_instructor(Exam)
def release_results(request: HttpRequest, exam: Exam) -> HttpResponse:
    if request.method == "POST":
        with transaction.atomic():
            if get_exam_progress(attempts.lock_exam(exam)).can_release:
                Exam.objects.filter(pk=exam.pk, released_at=None).update(released_at=timezone.now())
                messages.success(request, _("The students can now see their results and the keys."))
                return redirect("exam", exam.pk)
    can_start = exam.state in ("open", "scheduled")
    absent_count = exam.course.students.exclude(attempts__exam=exam).count() if can_start else 0
    context = {"exam": exam, "absent_count": absent_count, "progress": get_exam_progress(exam)}
    return render(request, "site/release.html", context)


@require_instructor(Exam)
def delete_exam(request: HttpRequest, exam: Exam) -> HttpResponse:
    if request.method == "POST":
        with transaction.atomic():
            attempts.lock_exam_and_attempts(exam)
            exam.delete()
        return redirect("course", exam.course_id)
    note = _("Its questions are deleted for good, with all answers and grades. Attempts: %(count)s.")
    note %= {"count": exam.attempts.count()}
    return render_form(request, None, _("Delete the exam?"), _("Delete for good"), exam=exam, note=note, danger=True)


@require_instructor(Exam)
def create_question(request: HttpRequest, exam: Exam) -> HttpResponse:
    """The points and the reading text default to those of the last question."""
    last = exam.questions.last() or Question()
    question = Question(exam=exam, position=last.position + 1, points=last.points, reading_text=last.reading_text)
    form = QuestionForm(*get_form_data(request), instance=question)
    if form.is_valid():
        form.save()
        messages.success(request, _("The question is saved."))
        return redirect("new_question" if "add_another" in request.POST else "exam", exam.pk)
    title = _("Question %(number)s") % {"number": exam.questions.count() + 1}
    return render_form(request, form, title, _("Save"), exam=exam, add_another_button=_("Save and add another"))


@require_instructor(Question)
def edit_question(request: HttpRequest, question: Question) -> HttpResponse:
    form = QuestionForm(*get_form_data(request), instance=question)
    if form.is_valid():
        if form.has_changed():
            save_question(form.save(commit=False))
        return redirect("exam", question.exam_id)
    note = question.answers.exists() and _(
        "After a change, its answers are graded again. Your own grades stay, and go to review."
    )
    return render_form(request, form, _("Edit the question"), _("Save"), exam=question.exam, note=note)


@require_POST
@require_instructor(Question)
def move_question_up(request: HttpRequest, question: Question) -> HttpResponse:
    questions = list(question.exam.questions.all())
    index = questions.index(question)
    questions.insert(max(index - 1, 0), questions.pop(index))
    for position, row in enumerate(questions):
        row.position = position
    Question.objects.bulk_update(questions, ["position"])
    return redirect("exam", question.exam_id)


@require_instructor(Question)
def delete_question(request: HttpRequest, question: Question) -> HttpResponse:
    if request.method == "POST":
        with transaction.atomic():
            attempts.lock_exam_and_attempts(question.exam)
            question.delete()
        return redirect("exam", question.exam_id)
    note = _("“%(question)s” is deleted for good, with its answers and their grades. Answers: %(count)s.")
    note %= {"question": question, "count": question.answers.count()}
    title, button = _("Delete the question?"), _("Delete for good")
    return render_form(request, None, title, button, exam=question.exam, note=note, danger=True)
