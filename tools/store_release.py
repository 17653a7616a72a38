"""Store this version's output formats in tests/released/VERSION, as compatibility fixtures. Run it once per release."""

import os
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import cas_pipeline
from cas_pipeline.web.installation import migrate_database, prepare_data_directory

PASSWORD = "only for the tests"


def store_models(directory: Path) -> None:
    """Store each model with a table of test answers and the grades that it gives them."""
    german = pd.read_csv("examples/leseverstehen.csv", dtype=str, keep_default_na=False)
    phrasings = {"phrasings": "examples/myosin/phrasings.csv", "language": "en", "error_level": 0.3}
    synthetic = [cas_pipeline.synthesize(answers=count, seed=count, **phrasings) for count in (12, 8)]
    ontology = cas_pipeline.load_pipeline("ontology").bind(ontology="examples/myosin/ontology.csv")
    for name, pipeline, language, training_table, test_table in (
        ("standard", "standard", "de", german[german.label != ""][:16], german[german.label == ""][:8]),
        ("comic-weighted", "comic-weighted", "de", german[german.label != ""][:16], german[german.label == ""][:8]),
        ("comic-style", "comic-style", "de", german[german.label != ""][:16], german[german.label == ""][:8]),
        ("ontology", ontology, "en", synthetic[0], synthetic[1][["id", "question", "target", "answer"]]),
    ):
        model = cas_pipeline.train(training_table, language, pipeline=pipeline, out=directory / "models" / name).model
        grades = cas_pipeline.grade(test_table, model=model)
        test_table.assign(was_label=list(grades.label), was_score=list(grades.score)).to_csv(
            f"{model}.csv", index=False
        )


def store_graded_xmi(directory: Path, temporary_directory: Path) -> None:
    table = pd.read_csv("examples/leseverstehen.csv", dtype=str, keep_default_na=False)
    cas_pipeline.grade(table[:2], "de", out=temporary_directory, xmi=True)
    (directory / "xmi").mkdir()
    for name in ("002.xmi", "TypeSystem.xml"):
        shutil.copy(temporary_directory / "xmi" / name, directory / "xmi")


def store_grade_tables(directory: Path, temporary_directory: Path) -> None:
    """Write the tables of a run that has applied a corrected score and a corrected label."""
    cases = Path("tests/cases/reruns")
    cas_pipeline.grade(cases / "class.csv", "en", questions=cases / "key.csv", out=temporary_directory)
    table = pd.read_csv(temporary_directory / "grades.csv", dtype=str, keep_default_na=False)
    table.loc[2, "score"], table.loc[3, "label"] = "2", "correct"
    table.to_csv(temporary_directory / "grades.csv", index=False)
    cas_pipeline.grade(cases / "class.csv", "en", questions=cases / "key.csv", out=temporary_directory)
    (directory / "grades").mkdir()
    for name in ("grades.csv", "grades.xlsx"):
        shutil.copy(temporary_directory / name, directory / "grades")


def store_exam_database(directory: Path, temporary_directory: Path) -> None:
    """Store the demo database, extended so that every table has a row."""
    os.environ["CAS_PIPELINE_DATABASE"] = ""
    prepare_data_directory(temporary_directory)
    migrate_database()
    from django.test import Client

    from cas_pipeline.web import models
    from cas_pipeline.web.services import attempts, imports, queue

    imports.create_demo_course()
    teacher, student = (models.User.objects.get(username=name) for name in imports.DEMO_ACCOUNTS)
    for user in (teacher, student):
        user.set_password(PASSWORD)
        user.save()
    models.Term.objects.create(course=teacher.taught_courses.get(), term="Straßenbahn", synonyms="Tram")
    models.ApiToken.objects.create(user=teacher, name="Moodle", digest=models.ApiToken.hash_token(PASSWORD))
    written_exam, practice_exam = models.Exam.objects.order_by("pk")
    attempts.start_attempt(practice_exam, student)
    attempts.save_answers(
        practice_exam, practice_exam.attempts.get(), {practice_exam.questions.first().pk: "Wegen der Arbeit 🚲"}
    )
    while queue.process_jobs():
        pass
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(teacher)
    browser.post(f"/exams/{written_exam.pk}/release/")
    (directory / "site-grades.csv").write_bytes(browser.get(f"/exams/{written_exam.pk}/export.csv").getvalue())
    browser.logout()
    models.Job.objects.create(exam=practice_exam, reason=models.Job.Reason.CHANGED)
    with closing(sqlite3.connect(temporary_directory / "site.sqlite3")) as database:
        database.execute("vacuum into ?", [str(directory / "site.sqlite3")])


if __name__ == "__main__":
    os.chdir(Path(__file__).resolve().parents[1])
    (release_directory := Path("tests/released") / version("cas-pipeline")).mkdir(parents=True)
    with TemporaryDirectory() as temporary:
        store_models(release_directory)
        store_graded_xmi(release_directory, Path(temporary) / "graded")
        store_grade_tables(release_directory, Path(temporary) / "corrected")
        store_exam_database(release_directory, Path(temporary) / "site")
