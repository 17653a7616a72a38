from django.conf import settings
from django.db import migrations, models

from cas_pipeline.web.models.accounts import get_language_choices

RENAMED_FIELDS = frozendict(
    answer={"twins": "duplicate_key"},
    apitoken={"created": "created_at"},
    attempt={"started": "started_at", "submitted": "submitted_at"},
    course={"enrolling": "enrolment_open"},
    exam={"opens": "opens_at", "closes": "closes_at", "released": "released_at", "minutes": "time_limit_minutes", "instant": "instant_feedback"},
    gradechange={"before": "old_score", "after": "new_score", "by": "changed_by", "at": "changed_at"},
    job={"tries": "run_count"},
    prediction={"links": "alignment"},
)  # fmt: skip

# One statement that changes no key, so that PostgreSQL has no pending triggers when the table is altered next.
CONVERT_REVIEW_FLAG = """
    UPDATE web_prediction SET review_reason = CASE
        WHEN error <> '' THEN 'grading_failed' WHEN score IS NULL THEN 'no_grade' ELSE 'low_confidence'
    END WHERE review
"""


class Migration(migrations.Migration):
    dependencies = [("web", "0002_answer_outdated_basis")]

    operations = [
        migrations.RemoveIndex("answer", "web_answer_questio_737929_idx"),
        migrations.RenameModel("Opinion", "Prediction"),
        *(migrations.RenameField(model, *names) for model, fields in RENAMED_FIELDS.items() for names in fields.items()),
        migrations.AddIndex("answer", models.Index(fields=["question", "duplicate_key"], name="answer_duplicates")),
        migrations.AddField("prediction", "review_reason", models.TextField(blank=True, default="")),
        migrations.RunSQL([CONVERT_REVIEW_FLAG]),
        migrations.RemoveField("prediction", "review"),
        migrations.AlterField("prediction", "answer", models.OneToOneField("web.answer", models.CASCADE, primary_key=True, related_name="prediction", serialize=False)),
        migrations.AlterField("course", "instructors", models.ManyToManyField(settings.AUTH_USER_MODEL, "taught_courses", blank=True, limit_choices_to=~models.Q(role="student"), verbose_name="instructors")),
        migrations.AlterField("course", "students", models.ManyToManyField(settings.AUTH_USER_MODEL, "enrolled_courses", blank=True, verbose_name="students")),
        migrations.AlterField("course", "language", models.CharField("language of the answers", choices=get_language_choices, max_length=16)),
        migrations.AlterField("exam", "language", models.CharField("language of the answers", choices=get_language_choices, max_length=16)),
        migrations.AlterField("job", "reason", models.IntegerField(choices=[(1, "Submitted"), (2, "Corrected"), (3, "Changed")])),
    ]  # fmt: skip
