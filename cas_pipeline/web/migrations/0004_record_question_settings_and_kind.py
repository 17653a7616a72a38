from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("web", "0003_rename_fields_and_record_review_reason")]

    operations = [
        migrations.AddField("question", "kind", models.TextField(blank=True, default="")),
        migrations.AddField("question", "tolerance", models.TextField(blank=True, default="")),
        migrations.AddField("question", "required", models.IntegerField(default=0)),
        migrations.AddField("question", "wrong_answers", models.JSONField(default=list)),
        migrations.AddField("prediction", "kind", models.TextField(blank=True, default="")),
        migrations.AddField("prediction", "evidence", models.TextField(blank=True, default="")),
    ]
