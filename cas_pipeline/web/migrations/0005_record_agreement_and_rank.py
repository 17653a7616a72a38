from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("web", "0004_record_question_settings_and_kind")]

    operations = [
        migrations.AddField(
            "exam",
            "agreement",
            models.FloatField(
                "target agreement with your grading",
                choices=[
                    (0.9, "9 of 10 answers"),
                    (0.95, "95 of 100 answers"),
                    (0.97, "97 of 100 answers"),
                    (0.99, "99 of 100 answers"),
                    (1.0, "all answers"),
                ],
                default=0.97,
            ),
        ),
        migrations.AddField("prediction", "grade_next", models.IntegerField(null=True)),
        migrations.CreateModel(
            "Estimate",
            [
                (
                    "exam",
                    models.OneToOneField(
                        "web.exam", models.CASCADE, primary_key=True, related_name="estimate", serialize=False
                    ),
                ),
                ("agreement", models.FloatField()),
                ("lower", models.FloatField()),
                ("upper", models.FloatField()),
            ],
        ),
    ]
