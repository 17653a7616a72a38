"""Runs `grade` without a pipeline, and edits its tables as a teacher would."""

import csv
from contextlib import contextmanager
from pathlib import Path

from openpyxl import load_workbook

from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.assessment.outputs.grade_directory import GradeDirectory
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.outputs.totals import compute_totals
from cas_pipeline.assessment.outputs.workbook import write_workbook
from cas_pipeline.assessment.readers import get_input_paths, read_answers
from cas_pipeline.io.outputs import open_output_directory
from cas_pipeline.io.tables.cells import write_csv

CASES = Path(__file__).parent / "cases/reruns"
TABLE_NAMES = ("grades.xlsx", "grades.csv")
NO_POINTS = GradePrediction("incorrect", 0.0, 0.6, ReviewReason.LOW_CONFIDENCE)


def run_grade(source, output_directory, language="en", prediction=NO_POINTS, **options):
    """Write the tables for a model that gives `prediction` to every answer, and return the answers."""
    with open_output_directory(output_directory, "grade") as output:
        directory = GradeDirectory(output, language, get_input_paths(source))
        answers = directory.merge_answers(read_answers(source, language, **options))
        rows = build_grade_rows(answers, [prediction] * len(answers))
        directory.write(rows, compute_totals(answers, rows))
    return answers


def write_tables(rows, output_directory, total_rows=()):
    """Write both tables without recording them."""
    write_csv(rows, output_directory / "grades.csv")
    write_workbook(rows, output_directory / "grades.xlsx", total_rows)


def merge_corrections(answers, output_directory, language):
    with open_output_directory(output_directory, "grade") as output:
        return GradeDirectory(output, language).merge_answers(answers)


@contextmanager
def edit_workbook(path):
    workbook = load_workbook(path)
    yield workbook
    workbook.save(path)


def read_rows(path, sheet="grades"):
    path = Path(path)
    if path.suffix == ".csv":
        with path.open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))
    header, *rows = load_workbook(path)[sheet].values
    return [{name: "" if value is None else value for name, value in zip(header, row, strict=True)} for row in rows]


def edit_row(path, index, sheet="grades", **cells):
    """Type `cells` into the data row `index`. A column that does not exist is appended."""
    path = Path(path)
    if path.suffix == ".csv":
        rows = read_rows(path)
        rows[index] |= cells
        with path.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[index]))
            writer.writeheader()
            writer.writerows(rows)
        return
    with edit_workbook(path) as workbook:
        worksheet = workbook[sheet]
        for name, value in cells.items():
            column = next((cell.column for cell in worksheet[1] if cell.value == name), worksheet.max_column + 1)
            worksheet.cell(1, column).value, worksheet.cell(index + 2, column).value = name, value


def list_backups(output_directory):
    return sorted(path for path in Path(output_directory).glob("cas-pipeline-backups/**/*") if path.is_file())
