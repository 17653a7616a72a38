"""Imports answers that were collected elsewhere, and the example course."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from cas_pipeline.assessment.data import answers as data
from cas_pipeline.assessment.data.grade_basis import UNKNOWN_KEY, format_basis
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.web.models import Answer, Attempt, Course, Exam, GradeChange, Job, Question, User
from cas_pipeline.web.models.accounts import generate_code
from cas_pipeline.web.services.attempts import build_answer

DEMO_ACCOUNTS = frozendict(teacher=User.Role.ADMINISTRATOR, S01=User.Role.STUDENT)


@transaction.atomic
def import_answers(exam: Exam, rows: Sequence[data.Answer], teacher: User) -> None:
    """Create the questions, attempts and answers. An attempt belongs to the enrolled student with its username."""
    questions = {
        (question, points): Question.objects.create(
            exam=exam, name=question.id, text=question.text, reading_text=question.reading_text, points=points,
            keys=[target.text for target in question.targets], kind=question.kind, tolerance=question.tolerance,
            required=question.required, wrong_answers=list(question.wrong_answers),
        )
        for question, points in dict.fromkeys((row.question, row.max_score) for row in rows)
    }  # fmt: skip
    accounts = {student.username.casefold(): student for student in exam.course.students.all()}
    attempts: dict[tuple[str, int], Attempt] = {}
    answers, answer_counts, now = [], Counter[tuple[str, Question]](), timezone.now()
    ids_by_name = defaultdict(set)
    for row in rows:
        ids_by_name[row.student or row.id].add(row.student_id)
    for row in rows:
        question, name = questions[row.question, row.max_score], row.student or row.id
        identity = row.student_id or name
        answer_counts[identity, question] += 1
        attempt_number = answer_counts[identity, question]
        if (key := (identity, attempt_number)) not in attempts:
            is_ambiguous = len(ids_by_name[name]) > 1
            # A student must not receive the results of another student with the same name.
            usernames = [row.student_id] if is_ambiguous or not row.student else [row.student_id, name]
            username = next((username for username in map(str.casefold, usernames) if username in accounts), "")
            label = f"{name} [{row.student_id}]" if is_ambiguous and row.student_id else name
            label += "" if attempt_number == 1 else f" ({attempt_number})"
            attempts[key] = Attempt(exam=exam, student=accounts.pop(username, None), name=label, submitted_at=now)
        answers.append(_build_imported_answer(attempts[key], question, row))
    Attempt.objects.bulk_create(attempts.values())
    Answer.objects.bulk_create(answers)
    GradeChange.objects.bulk_create(
        GradeChange(answer=answer, new_score=answer.teacher_score, changed_by=teacher.username)
        for answer in answers
        if answer.teacher_score is not None
    )
    Job.objects.create(exam=exam, reason=Job.Reason.CHANGED)


def _build_imported_answer(attempt: Attempt, question: Question, row: data.Answer) -> Answer:
    """An outdated grade stays outdated. If it exceeds the question's points, the answer is left ungraded."""
    answer, judgement = build_answer(attempt, question.pk, row.text), row.latest_judgement
    if judgement and judgement.score <= question.points:
        answer.teacher_score = judgement.score
        if row.outdated_judgement and judgement.basis:
            # The site stores no labels, so it takes a score that was derived for the new maximum as given for it.
            basis = judgement.basis if judgement.has_score else data.GradeBasis(question.points, UNKNOWN_KEY)
            answer.outdated_basis = format_basis(basis)
    return answer


@transaction.atomic
def create_demo_course() -> dict[str, str]:
    """Create a course with one exam to review and one to take. Return the passwords by username."""
    passwords = {name: generate_code() for name in DEMO_ACCOUNTS}
    teacher, student = (
        User.objects.create_user(name, password=passwords[name], role=role) for name, role in DEMO_ACCOUNTS.items()
    )
    course = Course.objects.create(title="Deutsch als Fremdsprache B1", language="de")
    course.instructors.add(teacher)
    course.students.add(student)
    graded_exam = course.exams.create(title="Leseverstehen", language=course.language)
    sheet = Path(str(files("cas_pipeline.examples") / "leseverstehen.csv"))
    import_answers(graded_exam, read_answers([sheet], course.language), teacher)
    open_exam = course.exams.create(
        title="Übungstest", language=course.language, published=True, time_limit_minutes=20, instant_feedback=True
    )
    for question in graded_exam.questions.all()[:3]:
        open_exam.questions.create(text=question.text, reading_text=question.reading_text, keys=question.keys, points=2)
    return passwords
