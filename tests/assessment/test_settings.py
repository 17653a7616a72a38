"""The columns kind, tolerance, required and wrong in answer tables and keys."""

from typing import ClassVar

import pytest
from openpyxl import Workbook
from pandas import DataFrame

from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.session import GradingSession
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import write_xmi
from cas_pipeline.engine import Engine, Pipeline, Step
from cas_pipeline.notes import collect_notes


@pytest.fixture
def write_table(tmp_path):
    def write_lines(*lines, name="answers.csv"):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return write_lines


def read_settings(source, **options):
    questions = dict.fromkeys(answer.question for answer in read_answers(source, "de", **options))
    return [(each.effective_kind, each.tolerance, each.required, *each.wrong_answers) for each in questions]


def build_rows(source, **options):
    answers = read_answers(source, "de", **options)
    return build_grade_rows(answers, [GradePrediction()] * len(answers))


def create_frame(target="12 cm", **columns):
    return DataFrame({"question": "How?", "target": target, "answer": "x", **columns})


@pytest.mark.parametrize(
    ("header", "kinds"),
    [
        ("kind;tolerance;required;wrong;wrong_2", ("number", "list")),
        ("KIND;Tolerance;Required;Wrong answer 1;Wrong answer 2", ("Number", " LIST ")),
        ("Fragetyp;Toleranz;Mindestanzahl;Falsche Antwort;falsche Antwort 2", ("Zahl", "Aufzählung")),
        ("SORU TÜRÜ;Hata payı;gerekli;Yanlış cevap;yanlış cevap 2", ("SAYI", "LİSTE")),
        ("kind;tolerance;required;wrong;wrong2", ("", "auto")),
    ],
)
def test_settings_are_read_from_the_answers_or_the_key(header, kinds, write_table):
    rows = [f"A;12;{kinds[0]};0,5;;21;Na", f"B;Fe, Cu, Zn;{kinds[1]};-;2;;"]
    expected = [("number", "0.5", 0, "21", "Na"), ("list", "", 2)]
    assert read_settings(write_table(f"answer;question;target;{header}", *(f"x;{row}" for row in rows))) == expected
    key = write_table(f"question;target;{header}", *rows, name="key.csv")
    assert read_settings(write_table("question;answer", "A;x", "B;x"), questions=key) == expected
    assert read_settings(write_table("student;A;B", "Ada;x;x"), questions=key) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[(cell, "0.5") for cell in ("0,5", ".5", "±0.5", "+/- 0,50", "+-0.5", "0.5 cm", 0.5)],
        *[(cell, "2%") for cell in ("2%", "2 %", "%2", "± 2,0\xa0%", "2 Prozent")],
        ("1e-3", "0.001"),
        ("100", "100"),
    ],
)
def test_tolerance_spellings(cell, expected):
    assert read_settings(create_frame(tolerance=[cell])) == [("number", expected, 0)]


def test_a_tolerance_of_zero_implies_no_kind():
    assert read_settings(create_frame(tolerance=[0])) == [("", "0", 0)]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"), [(0.025, "0%", "2.5%"), (2, '0.0"%"', "2%"), (0.005, "0.00", "0.005")]
)
def test_a_formatted_tolerance_is_read_exactly(value, number_format, expected, tmp_path):
    sheet = (workbook := Workbook()).active
    sheet.append(["question", "target", "answer", "tolerance"])
    sheet.append(["How?", "12", "x", value])
    sheet["D2"].number_format = number_format
    workbook.save(tmp_path / "answers.xlsx")
    assert [row["tolerance"] for row in build_rows(tmp_path / "answers.xlsx")] == [expected]


def test_the_first_row_sets_only_its_own_question(write_table):
    rows = ["Fill in.;4;a;exact;5", "Fill in.;4;b;;", "Fill in.;7;c;;"]
    table = write_table("question;target;answer;kind;wrong", *rows)
    assert read_settings(table) == [("exact", "", 0, "5"), ("", "", 0)]
    assert [(row["kind"], row["wrong"]) for row in build_rows(table)] == [("exact", "5"), ("exact", "5"), ("", "")]


def test_further_rows_of_a_key_add_wrong_answers_and_the_key_precedes_the_table(write_table):
    key = write_table("id;target;kind;wrong", "1;goes;exact;go", "1;walks;;went", name="key.csv")
    table = write_table("question_id;answer;kind;tolerance", "1;x;number;2")
    assert read_settings(table, questions=key) == [("exact", "2", 0, "go", "went")]


@pytest.mark.parametrize(
    ("column", "cells", "code"),
    [
        ("kind", ["", "numbr"], "unknown-kind"),
        ("kind", ["number", "date"], "conflicting-setting"),
        ("tolerance", ["0.5", "1"], "conflicting-setting"),
        *[("tolerance", ["", cell], "invalid-tolerance") for cell in ("-1", "5 mm", "1,000", "1/2", "1-2")],
        ("required", ["", "2.5"], "invalid-required"),
    ],
)
def test_an_invalid_setting_names_its_line(column, cells, code, write_table, raises_code):
    table = write_table(f"question;target;answer;{column}", *(f"How?;12 cm;x;{cell}" for cell in cells))
    with raises_code(code) as raised:
        read_answers(table, "en")
    assert "answers.csv, line 3" in str(raised.value)


def test_an_unknown_kind_in_the_key_names_the_key(write_table, raises_code):
    key = write_table("id;target;kind", "1;4;Zahl", "2;Mai;Datm", name="key.csv")
    with raises_code("unknown-kind", kind="Datm") as raised:
        read_answers(write_table("question_id;answer", "1;x"), "de", questions=key)
    assert "key.csv, line 3" in str(raised.value)
    assert "Did you mean 'date'?" in str(raised.value)


@pytest.mark.parametrize(
    ("header", "cells", "output_header"),
    [
        ("Kind", ["Lisa", "Sinan", "Tarik"], "input_kind"),
        ("type", ["essay", "essay", "essay"], "type"),
        ("wrong", ["0", "3", "1"], "wrong"),
        ("required", ["yes", "yes", "yes"], "required"),
        ("required", ["1", "0", "1"], "required"),
    ],
)
def test_a_users_column_with_the_same_header_is_passed_through(header, cells, output_header):
    frame = create_frame("Heat", **{header: cells})
    with collect_notes() as notes:
        assert read_settings(frame) == [("", "", 0)]
    assert [row[output_header] for row in build_rows(frame)] == cells
    assert notes.format_lines() == []


def test_a_users_columns_survive_beside_the_keys_settings(write_table):
    key = write_table("id;target;kind;wrong", "F1;geht;exakt;ging", name="key.csv")
    [row] = build_rows(write_table("Kind;wrong;F1", "Lisa;3;x"), questions=key)
    assert [row[name] for name in ("input_kind", "input_wrong", "kind", "wrong")] == ["Lisa", "3", "exact", "ging"]


@pytest.mark.parametrize(
    ("header", "cell"), [("kind", "color"), ("Kind", "Zhal"), ("required", "1"), ("required", "50"), ("wrong", "2")]
)
def test_a_doubtful_column_is_reported(header, cell):
    with collect_notes() as notes:
        assert read_settings(create_frame("Heat", **{header: [cell]})) == [("", "", 0)]
    assert [f"The column '{header}' is not read" in line for line in notes.format_lines()] == [True]


def test_one_required_item_is_no_flag_if_the_target_is_a_list():
    assert read_settings(create_frame("iron, zinc", required=[1])) == [("list", "", 1)]
    assert read_settings(create_frame("iron or zinc", kind=["list"], required=[1])) == [("list", "", 1)]


def test_a_mapping_overrides_the_values():
    frame = create_frame("Heat", Fehler=["7"], kind=["exact"])
    assert read_settings(frame, columns={"wrong": "Fehler", "kind": ""}) == [("", "", 0, "7")]


def test_a_stored_cas_keeps_the_settings(tmp_path):
    [answer] = read_answers(create_frame(kind=["number"], tolerance=["2%"], wrong=["21 cm"]), "de")
    (tmp_path / "1.xmi").write_bytes(write_xmi(create_answer_cas(answer, "de")))
    assert read_answers(tmp_path / "1.xmi", "de")[0].question == answer.question
    [row] = build_rows(tmp_path / "1.xmi")
    assert (row["kind"], row["tolerance"], row["wrong"]) == ("number", "2%", "21 cm")


def test_a_pipelines_own_engine_adds_its_kind():
    class ColorEngine(Engine):
        kind: ClassVar[str] = "color"

        def process(self, cas):
            pass

    session = GradingSession(Pipeline([Step("color", ColorEngine())], "colors"), "en", {})
    assert [answer.question.kind for answer in session.read_answers(create_frame(kind=["Color"]))] == ["color"]
