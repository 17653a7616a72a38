"""A test client for the exam site, with an example course and exam."""

from pathlib import Path

from django.apps import apps
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from cas_pipeline.web.models import Answer, Course, Exam, Question, User
from cas_pipeline.web.services.queue import process_jobs

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
QUESTIONS = {
    "Warum ist Lena nach Leipzig gezogen?": ("Sie hat dort eine Stelle als Krankenschwester gefunden.", 2),
    "Wie kommt Lena zur Arbeit, wenn es regnet?": ("Sie fährt mit der Straßenbahn.", 1),
}
NURSE, TRAM = (key for key, _ in QUESTIONS.values())
RENT, WALKING = "Weil die Mieten zu hoch waren.", "Zu Fuß."


class SiteClient(Client):
    """A client that is signed in as a new user, or anonymous. It addresses pages by route name and object."""

    def __init__(self, name="", role="student", **options):
        super().__init__(**options)
        self.user = User.objects.create(username=name, role=role) if name else None
        if name:
            self.force_login(self.user)

    def get_page(self, route, *arguments, **query):
        return self.get(build_url(route, *arguments), query)

    def post_form(self, route, /, *arguments, **fields):
        return self.post(build_url(route, *arguments), fields)

    def save_answers(self, exam, *texts, route="save"):
        questions = exam.questions.values_list("pk", flat=True)
        return self.post_form(route, exam, **{f"answer-{pk}": text for pk, text in zip(questions, texts, strict=False)})

    def submit_answers(self, exam, *texts):
        """Start and submit an attempt, and return its stored answers."""
        self.post_form("start", exam)
        self.save_answers(exam, *texts, route="submit")
        return list(Answer.objects.filter(attempt__exam=exam, attempt__student=self.user).order_by("question"))

    def grade_answer(self, answer, score, expected_score=None, **fields):
        return self.post_form("group", answer, score=score, expected_score=repr(expected_score), **fields)

    def upload_answers(self, course, sheet, key=None, language="de", pipeline="standard", step=0.5):
        """Return the graded exam, or the errors of the form."""
        files = {"sheet": sheet} | ({"key": key} if key else {})
        response = self.post_form(
            "upload", course, title="Test", language=language, pipeline=pipeline, step=step, agreement=0.97, **files
        )
        if response.status_code != 302:
            return get_form_errors(response)
        drain_queue()
        return course.exams.first()


def build_url(route, *arguments):
    return reverse(route, args=[getattr(argument, "pk", argument) for argument in arguments])


def create_course(teacher, *students, title="Deutsch B1", language="de"):
    course = Course.objects.create(title=title, language=language)
    course.instructors.add(teacher.user)
    course.students.add(*(student.user for student in students))
    return course


def create_exam(course):
    exam = Exam.objects.create(course=course, title="Lesen", language="de", published=True)
    for text, (key, points) in QUESTIONS.items():
        Question.objects.create(exam=exam, text=text, keys=[key], points=points)
    return exam


def update_row(row, **fields):
    type(row).objects.filter(pk=row.pk).update(**fields)
    row.refresh_from_db()


def build_exam_settings(exam, **changes):
    return {name: getattr(exam, name) for name in ("title", "language", "pipeline", "step", "agreement")} | changes


def build_upload(name, content=None):
    """Return an uploaded file; without `content`, the example file `name`."""
    content = (EXAMPLES / name).read_bytes() if content is None else content
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def drain_queue():
    while process_jobs():
        pass


def get_scores(*answers):
    return [Answer.objects.submitted().get(pk=answer.pk).score for answer in answers]


def get_history(answer):
    return list(answer.changes.order_by("pk").values_list("old_score", "new_score", "changed_by"))


def get_notices(response):
    return [str(message) for message in get_messages(response.wsgi_request)]


def get_form_errors(response, form="form"):
    return [message for messages in response.context[form].errors.values() for message in messages]


def dump_database():
    with connection.cursor() as cursor:
        tables = [model._meta.db_table for model in apps.get_app_config("web").get_models(include_auto_created=True)]
        return {name: cursor.execute(f"SELECT * FROM {name} ORDER BY 1").fetchall() for name in tables}
