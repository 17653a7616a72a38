"""Converts database rows into the plain data that the grading tasks take."""

from collections.abc import Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings

from cas_pipeline.assessment.data import answers as data
from cas_pipeline.assessment.data.grade_basis import parse_basis
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores
from cas_pipeline.io.checksums import hash_content, hash_values
from cas_pipeline.io.files import write_file
from cas_pipeline.io.tables.cells import write_csv
from cas_pipeline.web.models import Answer, Course, Exam, Term
from cas_pipeline.web.tasks.grading import GradingConfig

BUILT_IN_PIPELINES = ("standard", "neural", "tasag", "ontology", "comic", "comic-weighted", "comic-style")


def list_pipelines() -> dict[str, str]:
    """Map each pipeline name to its source: a built-in name, or a descriptor in the data directory."""
    built_in = {name: name for name in BUILT_IN_PIPELINES if name != "neural" or find_spec("transformers")}
    return built_in | {file.stem: str(file) for file in sorted((settings.DATA_DIRECTORY / "pipelines").glob("*.xml"))}


def build_grading_config(
    language: str, pipeline: str, course: Course | None, agreement: float | None = None
) -> GradingConfig:
    """Write the terms and the ontology of `course` to content-addressed files, and bind them."""
    directory, resources = settings.DATA_DIRECTORY / "resources", dict[str, Path]()
    if course and (terms := list(course.terms.values(*Term.COLUMNS))):
        resources["terms"] = resources["wordnet"] = file = directory / f"{hash_values(terms)}.csv"
        if not file.exists():
            write_csv(terms, file)
    if course and course.has_ontology(language):
        content, suffix = bytes(course.ontology), Path(course.ontology_name).suffix.lower()
        resources["ontology"] = file = directory / f"{hash_content(content, 16)}{suffix}"
        if not file.exists():
            write_file(file, content)
    return GradingConfig(language, list_pipelines().get(pipeline, pipeline), tuple(resources.items()), agreement)


def get_submitted_answers(exam: Exam) -> list[Answer]:
    answers = Answer.objects.submitted().filter(question__exam=exam).select_related("attempt__student", "prediction")
    return list(answers.order_by("attempt", "question__position", "question"))


def convert_answers(exam: Exam, answers: Iterable[Answer], with_students: bool = True) -> list[data.Answer]:
    """Return the library's form of `answers`, with their primary keys as ids."""
    questions = {
        row.pk: (row.convert_to_data(number), row.points) for number, row in enumerate(exam.questions.all(), 1)
    }
    converted = []
    for answer in answers:
        question, max_score = questions[answer.question_id]
        judgement = data.Judgement.from_parts(score=answer.teacher_score)
        judgement = judgement and replace(judgement, basis=parse_basis(answer.outdated_basis))
        student = str(answer.attempt) if with_students else ""
        converted.append(data.Answer(str(answer.pk), question, answer.text, student, max_score, judgement))
    return fill_labels_and_scores(converted)
