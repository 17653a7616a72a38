"""The export of grades as CSV, xlsx and XMI."""

import csv
import io
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from site_examples import NURSE, RENT, WALKING, drain_queue, get_notices, update_row

import cas_pipeline
from cas_pipeline.cas import load_cas
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import GoldGrade, Grade
from cas_pipeline.web.models import Answer

FORMULA = "=1+1"


@pytest.fixture
def export(exam, teacher, ann, ben):
    ann.submit_answers(exam, NURSE, WALKING)
    corrected, _ = ben.submit_answers(exam, RENT, FORMULA)
    drain_queue()
    teacher.grade_answer(corrected, 0.5, comment="@ben: fast")
    drain_queue()
    return lambda extension: teacher.get_page("export", exam, extension).getvalue()


def test_the_table_has_the_sites_grades_and_no_formula(export):
    rows = csv.DictReader(io.StringIO(export("csv").decode()))
    assert [(row["student"], row["answer"], row["score"], row["graded_by"], row["comment"]) for row in rows] == [
        ("ann", NURSE, "2", "model", ""),
        ("ann", WALKING, "0", "model", ""),
        ("ben", RENT, "0.5", "teacher", "'@ben: fast"),
        ("ben", "'=1+1", "0", "model", ""),
    ]


def test_the_workbook_has_totals_and_no_formula(export):
    workbook = load_workbook(io.BytesIO(export("xlsx")))
    assert [row[:3] for row in workbook["totals"].values] == [
        ("student", "score", "max_score"),
        ("ann", 2, 3),
        ("ben", 0.5, 3),
    ]
    assert [cell.data_type for row in workbook["grades"] for cell in row if cell.value == FORMULA] == ["s"]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_grade_reads_an_export_back(extension, export, tmp_path):
    (path := tmp_path / f"grades.{extension}").write_bytes(export(extension))
    table = cas_pipeline.grade(path, "de", step=0.5)
    assert table["answer"].tolist() == [NURSE, WALKING, RENT, FORMULA]
    assert table[table["graded_by"] == "teacher"][["student", "answer", "score"]].values.tolist() == [
        ["ben", RENT, 0.5]
    ]


def test_the_xmi_has_the_sites_grades_even_if_regrading_would_differ(export, tmp_path):
    update_row(Answer.objects.get(text=NURSE).prediction, score=1.5)
    ZipFile(io.BytesIO(export("zip"))).extractall(tmp_path)
    cases = {(cas := load_cas(path)).sofa_string: cas for path in tmp_path.glob("*.xmi")}
    shares = {
        text: [grade.share for grade in cas.select(GoldGrade) or cas.select(Grade)] for text, cas in cases.items()
    }
    assert shares == {NURSE: [0.75], WALKING: [0], RENT: [0.25], FORMULA: [0]}
    assert "Krankenschwester" in [link.text for link in cases[NURSE].select(TokenAlignment)]


def test_there_is_nothing_to_export_at_first(exam, teacher):
    assert get_notices(teacher.get_page("export", exam, "csv")) == ["Nobody has handed in yet."]
    assert teacher.get_page("export", exam, "pdf").status_code == 404
