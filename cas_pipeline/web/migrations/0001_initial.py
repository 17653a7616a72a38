import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import cas_pipeline.web.models.accounts


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(blank=True)),
                ("twins", models.CharField(max_length=16)),
                ("teacher_score", models.FloatField(null=True)),
                ("comment", models.TextField(blank=True)),
            ],
            options={
                "verbose_name": "answer",
                "verbose_name_plural": "answers",
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("student", "Student"),
                            ("instructor", "Instructor"),
                            ("administrator", "Administrator"),
                        ],
                        default="student",
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "ordering": ["last_name", "first_name", "username"],
                "abstract": False,
            },
            managers=[
                ("objects", cas_pipeline.web.models.accounts.CaseInsensitiveUserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Opinion",
            fields=[
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="opinion",
                        serialize=False,
                        to="web.answer",
                    ),
                ),
                ("label", models.TextField(blank=True)),
                ("score", models.FloatField(null=True)),
                ("confidence", models.FloatField(null=True)),
                ("review", models.BooleanField()),
                ("diagnosis", models.TextField(blank=True)),
                ("missing", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("links", models.JSONField()),
                ("feedback", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(blank=True)),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("extended_until", models.DateTimeField(null=True)),
                ("submitted", models.DateTimeField(db_index=True, null=True)),
                (
                    "student",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "attempt",
                "verbose_name_plural": "attempts",
            },
        ),
        migrations.AddField(
            model_name="answer",
            name="attempt",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="web.attempt"
            ),
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=200, verbose_name="title")),
                (
                    "language",
                    models.CharField(
                        choices=[("de", "German"), ("en", "English"), ("tr", "Turkish")],
                        max_length=2,
                        verbose_name="language of the answers",
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=cas_pipeline.web.models.accounts.generate_code,
                        editable=False,
                        max_length=20,
                        unique=True,
                        verbose_name="enrolment code",
                    ),
                ),
                ("enrolling", models.BooleanField(default=True, verbose_name="students may enrol with the code")),
                ("ontology", models.BinaryField(default=b"")),
                ("ontology_name", models.CharField(blank=True, editable=False, max_length=255)),
                (
                    "instructors",
                    models.ManyToManyField(
                        blank=True,
                        limit_choices_to=models.Q(("role", "student"), _negated=True),
                        related_name="taught",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="instructors",
                    ),
                ),
                (
                    "students",
                    models.ManyToManyField(
                        blank=True, related_name="attended", to=settings.AUTH_USER_MODEL, verbose_name="students"
                    ),
                ),
            ],
            options={
                "verbose_name": "course",
                "verbose_name_plural": "courses",
                "ordering": ["title"],
            },
        ),
        migrations.CreateModel(
            name="Exam",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=200, verbose_name="title")),
                ("instructions", models.TextField(blank=True, verbose_name="instructions")),
                (
                    "language",
                    models.CharField(
                        choices=[("de", "German"), ("en", "English"), ("tr", "Turkish")],
                        max_length=2,
                        verbose_name="language of the answers",
                    ),
                ),
                ("pipeline", models.CharField(default="standard", max_length=200, verbose_name="pipeline")),
                (
                    "step",
                    models.FloatField(
                        choices=[
                            (1.0, "whole points"),
                            (0.5, "half points"),
                            (0.25, "quarter points"),
                            (0.01, "not at all"),
                        ],
                        default=0.5,
                        verbose_name="round the grader's points to",
                    ),
                ),
                ("opens", models.DateTimeField(blank=True, null=True, verbose_name="opens")),
                ("closes", models.DateTimeField(blank=True, null=True, verbose_name="closes")),
                (
                    "minutes",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="time limit in minutes",
                    ),
                ),
                ("instant", models.BooleanField(default=False, verbose_name="show provisional points at once")),
                ("published", models.BooleanField(default=False)),
                ("released", models.DateTimeField(blank=True, null=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exams", to="web.course"
                    ),
                ),
            ],
            options={
                "verbose_name": "exam",
                "verbose_name_plural": "exams",
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="attempt",
            name="exam",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="attempts", to="web.exam"
            ),
        ),
        migrations.CreateModel(
            name="GradeChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("before", models.FloatField(null=True)),
                ("after", models.FloatField(null=True)),
                ("by", models.CharField(blank=True, max_length=150)),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="web.answer"
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.IntegerField(default=0)),
                ("name", models.TextField(blank=True)),
                ("text", models.TextField(verbose_name="question")),
                ("reading_text", models.TextField(blank=True, verbose_name="reading text")),
                ("keys", models.JSONField(default=list, verbose_name="keys")),
                ("points", models.FloatField(default=1, verbose_name="points")),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questions", to="web.exam"
                    ),
                ),
            ],
            options={
                "verbose_name": "question",
                "verbose_name_plural": "questions",
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.IntegerField(choices=[(1, "Handed In"), (2, "Corrected"), (3, "Changed")])),
                ("tries", models.IntegerField(default=0)),
                (
                    "exam",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="web.exam"),
                ),
                (
                    "question",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="web.question"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="web.question"
            ),
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term", models.TextField(verbose_name="term")),
                ("synonyms", models.TextField(blank=True, verbose_name="synonyms")),
                ("abbreviations", models.TextField(blank=True, verbose_name="abbreviations")),
                ("hypernyms", models.TextField(blank=True, verbose_name="broader terms")),
                ("antonyms", models.TextField(blank=True, verbose_name="opposites")),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="terms", to="web.course"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("exam", "student"), name="one_attempt"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["question", "twins"], name="web_answer_questio_737929_idx"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("attempt", "question"), name="one_answer"),
        ),
    ]
