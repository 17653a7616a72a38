"""The round trip of the column `kind` through the grade tables."""

from dataclasses import replace

import lxml.html
import pytest
from grade_examples import NO_POINTS, TABLE_NAMES, edit_row, list_backups, read_rows, run_grade

from cas_pipeline.assessment.data.answers import Answer, KindCorrection, Question
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.data.kinds import check_pipeline_kinds
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.assessment.reports.grades import write_report
from cas_pipeline.batch.inputs import SerializedCas
from cas_pipeline.engine import Pipeline
from cas_pipeline.io.tables.cells import write_csv
from cas_pipeline.layers.kinds import KeySettings
from cas_pipeline.notes import collect_notes

INFERRED = "inferred: number"


class Exam:
    """Two students' answers to two questions, graded by a model that infers the kind `number`."""

    def __init__(self, directory):
        self.answers, self.key, self.output = directory / "class.csv", directory / "key.csv", directory / "out"
        self.workbook = self.output / "grades.xlsx"
        self.write_answers("Ann", "Bob")
        self.write_key()

    def write_answers(self, *students):
        rows = [{"student": name, "question_id": key, "answer": name + key} for name in students for key in "AB"]
        write_csv(rows, self.answers)

    def write_key(self, **settings):
        rows = [
            {"id": "A", "question": "Why?", "target": "8", **settings},
            {"id": "B", "question": "How?", "target": "9"},
        ]
        write_csv(rows, self.key)

    def grade_answers(self, source=None, **options):
        """Return `kind_source` for each row."""
        options = options if source else {"questions": self.key}
        run_grade(source or self.answers, self.output, prediction=replace(NO_POINTS, kind="number"), **options)
        return [row["kind_source"] for row in read_rows(self.workbook)]


@pytest.fixture
def exam(tmp_path):
    (exam := Exam(tmp_path)).grade_answers()
    return exam


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_an_unchanged_kind_stays_inferred(exam, name):
    assert {answer.question.kind for answer in read_answers(exam.output / name, "en")} == {""}
    assert exam.grade_answers(exam.output / name) == [INFERRED] * 4


@pytest.mark.parametrize("name", TABLE_NAMES)
@pytest.mark.parametrize("is_input", [False, True])
def test_an_edit_in_one_row_applies_to_the_question_and_persists(exam, name, is_input):
    edit_row(exam.output / name, 2, kind="Exakt")
    assert exam.grade_answers(exam.output / name if is_input else None) == ["teacher: exact", INFERRED] * 2
    assert exam.grade_answers() == ["teacher: exact", INFERRED] * 2
    assert list_backups(exam.output) == []


def test_a_correction_can_be_changed_and_withdrawn(exam):
    exam.write_key(kind="date")
    assert exam.grade_answers()[0] == "key: date"
    for index, kind, expected in [(0, "exact", "teacher: exact"), (2, "list", "teacher: list"), (0, "", "key: date")]:
        edit_row(exam.workbook, index, kind=kind)
        assert exam.grade_answers() == [expected, INFERRED] * 2


def test_emptying_the_source_confirms_an_inferred_kind(exam):
    edit_row(exam.workbook, 0, kind_source="")
    assert exam.grade_answers() == ["teacher: number", INFERRED] * 2


def test_a_correction_outlasts_its_row_and_applies_to_late_students(exam):
    edit_row(exam.workbook, 2, kind="exact")
    exam.write_answers("Ann")
    assert exam.grade_answers() == ["teacher: exact", INFERRED]
    exam.write_answers("Cem")
    assert exam.grade_answers() == ["teacher: exact", INFERRED] * 2


def test_two_different_edits_stop_the_run(exam, raises_code):
    edit_row(exam.workbook, 0, kind="exact")
    edit_row(exam.output / "grades.csv", 2, kind="list")
    with raises_code("conflicting-kinds", here="list", there="exact"):
        exam.grade_answers()


def test_changing_the_settings_keeps_the_teachers_grades(exam):
    edit_row(exam.workbook, 0, score=1)
    for settings, expected in [
        ({"tolerance": "0.5", "wrong": "7"}, "implied: number"),
        ({"kind": "exact", "wrong": "6"}, "key: exact"),
        ({}, INFERRED),
    ]:
        exam.write_key(**settings)
        assert exam.grade_answers()[0] == expected
        row = read_rows(exam.workbook)[0]
        assert (row["score"], row["graded_against"][:5], row.get("wrong")) == (1, "max 1", settings.get("wrong"))
    assert list_backups(exam.output) == []


def test_a_grade_table_keeps_the_settings_until_a_key_replaces_them(exam):
    exam.write_key(kind="number", tolerance="±1", wrong="6", wrong_2="7")
    exam.grade_answers()
    assert exam.grade_answers(exam.workbook)[0] == "key: number"
    question = read_answers(exam.workbook, "en")[0].question
    assert (question.tolerance, question.wrong_answers) == ("1", ("6", "7"))
    exam.write_key(kind="", tolerance="", wrong="5")
    question = read_answers(exam.workbook, "en", questions=exam.key)[0].question
    assert (question.kind, question.tolerance, question.wrong_answers) == ("", "", ("5",))


def test_earlier_students_get_the_settings_of_the_current_key(exam):
    exam.write_key(tolerance="2%")
    exam.write_answers("Cem")
    exam.grade_answers()
    assert [row["tolerance"] for row in read_rows(exam.workbook)] == ["2%", ""] * 3


def test_a_table_without_kinds_keeps_its_column_of_children(exam):
    rows = read_rows(exam.output / "grades.csv")
    added = ("kind", "evidence", "kind_source")
    old_rows = [{"Kind": row["student"]} | {name: row[name] for name in row if name not in added} for row in rows]
    write_csv(old_rows, exam.answers)
    assert exam.grade_answers(exam.answers) == [INFERRED] * 4
    assert [row["input_kind"] for row in read_rows(exam.workbook)] == ["Ann", "Ann", "Bob", "Bob"]


def test_a_correction_replaces_the_kind_in_a_stored_cas():
    answer = Answer("1", Question("Why?", (), kind="date"), "8")
    stored_cas = SerializedCas.from_cas("1", create_answer_cas(answer, "en"))
    cas = create_answer_cas(replace(answer, question=Question("Why?", (), kind="exact"), stored_cas=stored_cas), "en")
    assert [settings.kind for settings in cas.get_view("target").select(KeySettings)] == ["exact"]


def test_a_misspelt_correction_is_rejected(raises_code):
    answer = Answer("1", Question("Why?", (), kind="exct"), "8", kind_correction=KindCorrection("exct", "row 2"))
    with raises_code("unknown-kind", kind="exct"):
        check_pipeline_kinds([answer], Pipeline([], "comic"))


def test_a_kind_without_an_engine_is_reported():
    answers = [Answer("1", Question("Why?", (), tolerance="1"), "8"), Answer("2", Question("", (), kind="meaning"), "")]
    with collect_notes() as notes:
        check_pipeline_kinds(answers, Pipeline([], "comic"))
    [line] = notes.format_lines()
    assert "'comic' has no engine for these kinds, so they have no effect on the grades: number." in line


def test_the_report_shows_each_kind_with_its_source_and_the_evidence(exam):
    exam.write_key(kind="exact", wrong="<script>7</script>")
    answers = read_answers(exam.answers, "en", questions=exam.key)
    predictions = [replace(NO_POINTS, kind="number", evidence="other unit")] * len(answers)
    write_report(
        path := exam.output / "report.html",
        answers,
        predictions,
        build_grade_rows(answers, predictions),
        [],
        "standard",
        "en",
    )
    page = lxml.html.fromstring(path.read_bytes())
    assert [line.text_content() for line in page.xpath("//header//p")] == [
        *("Target 8", "Wrong <script>7</script>", "Kind exact, stated in the key"),
        *("Target 9", "Kind number, inferred"),
    ]
    assert page.xpath("//p[@class='evidence']/text()") == ["Other unit."] * 4
