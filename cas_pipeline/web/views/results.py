"""The results of an exam for its instructors: totals, statistics, plagiarism, the grade history and exports."""

import io
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import StatisticsError, correlation, fmean, median
from tempfile import TemporaryDirectory
from typing import Any

from django.contrib import messages
from django.db.models import Count, Sum, TextField
from django.db.models.functions import Concat, Lower
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cas_pipeline.assessment.data.documents import sanitize_file_stem
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.outputs.totals import compute_totals
from cas_pipeline.assessment.outputs.workbook import write_workbook
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import write_csv
from cas_pipeline.reuse.matches import split_passage
from cas_pipeline.web.localization import format_error
from cas_pipeline.web.models import Answer, Exam, GradeChange, Question
from cas_pipeline.web.models.answers import build_review_filter, build_score_expression
from cas_pipeline.web.permissions import require_instructor
from cas_pipeline.web.services.grading_input import build_grading_config, convert_answers, get_submitted_answers
from cas_pipeline.web.tasks.grading import export_xmi, find_plagiarism
from cas_pipeline.web.tasks.pool import run_task
from cas_pipeline.web.views import paginate_rows

BIN_COUNT = 10
MIN_CORRELATION_SAMPLES = 5


@require_instructor(Exam)
def list_totals(request: HttpRequest, exam: Exam) -> HttpResponse:
    attempts = exam.attempts.select_related("student").annotate(
        total=Sum(build_score_expression("answers__")), review_count=Count("answers", build_review_filter("answers__"))
    )
    sort_name = Lower(Concat("name", "student__last_name", "student__username", output_field=TextField()))
    context = {
        "exam": exam,
        "page": paginate_rows(request, attempts.order_by(sort_name, "pk")),
        "max_score": exam.questions.aggregate(total=Sum("points"))["total"],
        "absent_students": exam.course.students.exclude(attempts__exam=exam) if exam.published else (),
    }
    return render(request, "site/results.html", context)


@require_instructor(Exam)
def show_statistics(request: HttpRequest, exam: Exam) -> HttpResponse:
    graded = Answer.objects.submitted().filter(question__exam=exam).exclude(score=None)
    totals: dict[int, float] = defaultdict(float)
    rows_by_question = defaultdict(list)
    for row in graded.values_list("question", "attempt", "score", "teacher_score", "prediction__missing", named=True):
        rows_by_question[row.question].append(row)
        totals[row.attempt] += row.score
    questions = list(exam.questions.all())
    max_score = sum(question.points for question in questions)
    counts = Counter(min(int(BIN_COUNT * total / max_score + 1e-9), BIN_COUNT - 1) for total in totals.values())
    context = {
        "exam": exam,
        "student_count": len(totals),
        "max_score": max_score,
        "mean": totals and fmean(totals.values()),
        "median": totals and median(totals.values()),
        "bins": [(index / BIN_COUNT, (index + 1) / BIN_COUNT, counts[index]) for index in reversed(range(BIN_COUNT))],
        "max_bin_count": max(counts.values(), default=1),
        "questions": [_analyze_question(question, rows_by_question[question.pk], totals) for question in questions],
    }
    return render(request, "site/statistics.html", context)


def _analyze_question(question: Question, rows: Sequence[Any], totals: Mapping[int, float]) -> dict[str, object]:
    """Discrimination is the item-rest correlation: of a question's scores with the sum of all other scores."""
    scores = [row.score for row in rows]
    try:
        discrimination = correlation(scores, [totals[row.attempt] - row.score for row in rows])
    except StatisticsError:
        discrimination = None
    missing_texts = (row.prediction__missing or "" for row in rows if row.score < question.points)
    return {
        "question": question,
        "share": fmean(scores) / question.points if rows else None,
        "discrimination": discrimination if len(rows) >= MIN_CORRELATION_SAMPLES else None,
        "teacher_graded_count": sum(row.teacher_score is not None for row in rows),
        "answer_count": len(rows),
        "missing_parts": Counter(part for text in missing_texts for part in text.split("; ") if part).most_common(3),
    }


@require_instructor(Exam)
def list_plagiarism(request: HttpRequest, exam: Exam) -> HttpResponse:
    try:
        answers = convert_answers(exam, get_submitted_answers(exam))
        page = paginate_rows(request, run_task(find_plagiarism, exam.language, answers).matches if answers else [])
    except UserError as error:
        messages.error(request, format_error(error))
        return redirect("exam", exam.pk)
    matches = [(match, [split_passage(match, passage) for passage in match.passages]) for match in page]
    return render(request, "site/plagiarism.html", {"exam": exam, "page": page, "matches": matches})


@require_instructor(Exam)
def list_grade_changes(request: HttpRequest, exam: Exam) -> HttpResponse:
    changes = GradeChange.objects.filter(answer__question__exam=exam)
    changes = changes.select_related("answer__attempt__student", "answer__question")
    return render(request, "site/history.html", {"exam": exam, "page": paginate_rows(request, changes)})


@require_instructor(Exam)
def export_grades(request: HttpRequest, exam: Exam, extension: str) -> HttpResponse:
    if extension not in ("csv", "xlsx", "zip"):
        raise Http404
    try:
        if not (answers := get_submitted_answers(exam)):
            raise UserError(_("Nobody has handed in yet."), code="no-submissions")
        content = _build_export(exam, answers, extension)
    except UserError as error:
        messages.error(request, format_error(error))
        return redirect("exam", exam.pk)
    filename = f"{sanitize_file_stem(exam.title)}.{extension}"
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=filename)


def _build_export(exam: Exam, stored_answers: Sequence[Answer], extension: str) -> bytes:
    answers, predictions = convert_answers(exam, stored_answers), [row.load_prediction() for row in stored_answers]
    if extension == "zip":
        config = build_grading_config(exam.language, exam.pipeline, exam.course)
        return run_task(export_xmi, config, answers, predictions)
    rows = build_grade_rows(answers, predictions)
    for row, answer in zip(rows, stored_answers, strict=True):
        row["comment"] = answer.comment
    with TemporaryDirectory() as directory:
        path = Path(directory, "grades")
        write_csv(rows, path) if extension == "csv" else write_workbook(rows, path, compute_totals(answers, rows))
        return path.read_bytes()
