"""Encodings, number formats, stray quotes and grade columns in files as spreadsheets save them."""

import csv
import io
from datetime import datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

from cas_pipeline.assessment.readers import read_answers, read_texts
from cas_pipeline.cas import load_cas
from cas_pipeline.io.tables.number_formats import format_date, format_number
from cas_pipeline.io.tables.terms import read_term_rows
from cas_pipeline.notes import collect_notes

CASES = Path(__file__).parents[1] / "cases" / "tables"
HEADER = ["question", "target", "answer"]
GERMAN = "Frage;Lösung;Antwort\nWas schmilzt Eis?;Wärme;Die Größe der Wärme\n"
TURKISH = "Soru;Doğru cevap;Yanıt\nNe gerekir?;Işık;Güneş ışığı ve sıcaklık\n"


@pytest.fixture
def write_table(tmp_path):
    def write_file(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return write_file


@pytest.fixture
def write_workbook(tmp_path):
    def write_file(rows, **formats_by_cell):
        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        for cell, number_format in formats_by_cell.items():
            workbook.active[cell].number_format = number_format
        workbook.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return write_file


def read_with_notes(path, language="en", **options):
    with collect_notes() as notes:
        answers = read_answers(path, language, **options)
    return answers, "\n".join(notes.format_lines())


def get_scores(answers):
    return [answer.judgement and answer.judgement.score for answer in answers]


def test_a_key_and_a_term_table_in_mac_roman():
    answers, notes = read_with_notes(CASES / "mac-key-answers.csv", "de", questions=CASES / "mac-key.csv")
    assert [answer.question.targets[0].text for answer in answers] == ["grün", "Wärme"]
    assert notes.startswith(f"{CASES / 'mac-key.csv'}: Read in the detected encoding mac-roman.")
    assert [(row["term"], row["synonyms"]) for row in read_term_rows(CASES / "terms-mac.csv", "de")] == [
        (["Wärme"], ["Hitze"])
    ]


def test_plain_text_in_utf_16_without_a_byte_order_mark():
    path, expected = CASES / "utf16-nobom.txt", "Die Kinder spielten im Garten."
    assert (load_cas(path).sofa_string, read_texts(path, "de")[0].text) == (expected, expected)


@pytest.mark.parametrize(
    ("text", "language", "encoding"),
    [
        *((GERMAN, "de", encoding) for encoding in ("cp1252", "mac-roman", "utf-16", "utf-16-le", "utf-16-be")),
        *((TURKISH, "tr", encoding) for encoding in ("cp1254", "mac-turkish", "utf-16-le")),
    ],
)
def test_the_encoding_is_detected_and_named(write_table, text, language, encoding):
    expected, notes = read_with_notes(write_table(text), language)
    assert not notes
    path = write_table(text, encoding)
    for source in (path, path.parent):
        answers, notes = read_with_notes(source, language)
        assert answers == expected
        assert f"encoding {encoding}." in notes


def test_the_whole_file_decides_the_encoding(write_table):
    path = write_table("question,target,answer\n" + f"Q,T,{'ein Wort ' * 500}\n" * 100 + "Q,T,Größe\n", "cp1252")
    assert read_answers(path, "de")[-1].text == "Größe"


def test_a_note_names_the_member_of_a_zip(tmp_path):
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.csv", GERMAN.encode("cp1252"))
    assert read_with_notes(tmp_path / "all.zip", "de")[1].startswith(f"{tmp_path / 'all.zip' / 'a.csv'}: ")


def test_a_wrong_explicit_encoding_is_an_error(raises_code, write_table):
    with raises_code("undecodable-text"):
        read_answers(write_table(GERMAN, "cp1252"), "de", encoding="utf-8")


def test_numeric_cells_are_read_as_german_excel_displays_them():
    answers = read_answers(CASES / "decimals.xlsx", "de")
    assert [answer.text for answer in answers] == ["1,125", "1125", "3,14", "1,50 €", "3/4", "8:30", "0,00001"]
    assert answers[2].question.targets[0].text == "3,14"
    assert {type(cell) for answer in answers for cell in answer.columns.values()} == {str}


@pytest.mark.parametrize(
    ("value", "number_format", "english", "german"),
    [
        (0.1 + 0.2, "General", "0.3", "0,3"),
        (1200, "General", "1200", "1200"),
        (6.022e23, "General", "6.022E+23", "6,022E+23"),
        (2.675, "0.00", "2.68", "2,68"),
        (1234567.5, "#,##0", "1,234,568", "1.234.568"),
        (1.5, "0.0##", "1.5", "1,5"),
        (7, "000", "007", "007"),
        (0.125, "0.0%", "12.5%", "12,5%"),
        (99960, "0.00E+00", "1.00E+05", "1,00E+05"),
        (0.012, "##0.0E+0", "12.0E-3", "12,0E-3"),
        (2.5, "# ?/?", "2 1/2", "2 1/2"),
        (0.5, "#\\ ?/4", "2/4", "2/4"),
        (2.5, "?/?", "5/2", "5/2"),
        (-3, "#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]", "-3.00 €", "-3,00 €"),
        (-0.001, "0.00", "0.00", "0,00"),
        (-3, "0;[Red]0", "-3", "-3"),
        (9.81, 'General" m/s²"', "9.81 m/s²", "9,81 m/s²"),
        (1.5, "@", "1.5", "1,5"),
        (1.5, ";;;", "1.5", "1,5"),
    ],
)
def test_number_formats(value, number_format, english, german):
    assert [format_number(value, number_format, language) for language in ("en", "de")] == [english, german]


@pytest.mark.parametrize(
    ("value", "number_format", "english", "german"),
    [
        (datetime(1989, 11, 9), "mm-dd-yy", "1989-11-09", "09.11.1989"),
        (datetime(1990, 10, 3), "[$-407]d\\.\\ mmmm\\ yyyy;@", "3. October 1990", "3. Oktober 1990"),
        (datetime(2026, 3, 2, 14, 5), "dd/mm/yy hh:mm", "02/03/26 14:05", "02.03.26 14:05"),
        (datetime(1989, 11, 9), "[$-407]d/\\ mmmm\\ yyyy;@", "9/ November 1989", "9. November 1989"),
        (datetime(1989, 11, 9), "dd\\/mm\\/yy", "09/11/89", "09/11/89"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM", "2:05 PM"),
        (time(0, 1, 2, 500000), "mm:ss.0", "01:02.5", "01:02,5"),
        (timedelta(hours=26, minutes=3), "[h]:mm:ss", "26:03:00", "26:03:00"),
    ],
)
def test_date_formats(value, number_format, english, german):
    assert [format_date(value, number_format, language) for language in ("en", "de")] == [english, german]


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e300, max_value=1e300), st.datetimes())
def test_every_built_in_format_renders_every_value(number, moment):
    assert float(format_number(number, "General", "en")) == pytest.approx(number, rel=1e-14, abs=0)
    for code in BUILTIN_FORMATS.values():
        text = format_date(moment, code, "de") if is_date_format(code) else format_number(number, code, "de")
        assert any(map(str.isdigit, text))


def test_scores_and_maxima_are_exact_whatever_their_format(write_workbook):
    path = write_workbook([[*HEADER, "score", "max_score"], ["Q", "T", "a", 1.25, 1000.5]], D2="0", E2='#,##0 "P"')
    [answer] = read_answers(path, "de")
    assert (answer.judgement.score, answer.max_score) == (1.25, 1000.5)
    path = write_workbook([["Name", "Antwort 1", "Richtige Antwort 1", "Punkte 1"], ["Ann", "a", "T", 0.25]], D2="0")
    assert get_scores(read_answers(path, "de")) == [0.25]


def test_a_fraction_that_excel_converted_to_a_date_is_an_error(raises_code, write_table):
    with raises_code("converted-date", cell="3-Apr", column="answer") as raised:
        read_answers(CASES / "date.xlsx", "de")
    raised.match("row 2: ")
    with raises_code("converted-date", cell="03. Apr", column="answer") as raised:
        read_answers(write_table("Frage;Lösung;Antwort\nKürze 6/8;3/4;03. Apr\n"), "de")
    raised.match("line 2: ")


@pytest.mark.parametrize(
    ("row", "formats"),
    [
        (["Simplify 6/8", datetime(2027, 3, 4), "0.75"], {"B2": "d-mmm"}),
        (["Simplify 6/8", "3/4", datetime(2027, 3, 4)], {"C2": "mm/dd/yy"}),
        (["Which ratio?", "3:1", time(3, 1)], {"C2": "h:mm"}),
    ],
)
def test_other_converted_cells_are_errors(raises_code, write_workbook, row, formats):
    with raises_code("converted-date"):
        read_answers(write_workbook([HEADER, row], **formats), "en")


def test_a_date_that_fits_its_question_is_read_without_the_year_that_excel_added(write_workbook):
    path = write_workbook([HEADER, ["The Wall fell on?", "9 November", datetime(2027, 11, 9)]], C2="d-mmm")
    assert read_answers(path, "en")[0].text == "9-Nov"


def test_stray_quotes_do_not_merge_rows(raises_code, write_table):
    with raises_code("stray-quotes") as raised:
        read_answers(CASES / "stray-quotes.csv", "en")
    raised.match("line 2: .* line 4")
    assert [answer.text for answer in read_answers(CASES / "stray-quotes.tsv", "en")] == [
        '"12 inches',
        "a foot",
        '12"',
        "ten",
    ]
    with raises_code("stray-quotes") as raised:
        read_texts(write_table('Name;Q1;Q2\rAnn;"12 inches;Heat\rBob;12";Wind\r'), "en")
    raised.match("line 3")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "text",
    ["First\nSecond, third", "Well, it is\nlight, I think", "x = 1\ny = 2,5\nz = 3,5", "if x:\n\ty\n\tz", "a\n\nb\n"],
)
@pytest.mark.parametrize("width", [2, 3])
def test_a_multiline_cell_is_one_answer(write_table, separator, text, width):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([["Name", "Q1", "Q2"][:width], ["Ann", text, "Heat"][:width]])
    assert read_texts(write_table(stream.getvalue()), "en")[0].text == text


def test_mark_is_the_score_and_an_unused_column_of_grades_is_reported():
    answers, notes = read_with_notes(CASES / "mark-header.csv")
    assert get_scores(answers) == [1, 1, 0]
    assert "'expected' looks like grades and is not used. To use it, give columns={'score': 'expected'}." in notes


@pytest.mark.parametrize(
    "header", ["Mark", "Teacher's score", "grade", "Lehrerpunkte", "Note", "Öğretmen puanı", "Not"]
)
@pytest.mark.parametrize("values", [("2", "0"), ("correct", "wrong")])
def test_grades_under_related_headers_are_used(write_table, header, values):
    path = write_table(f"question,target,answer,max_score,{header}\nQ,T,a,2,{values[0]}\nQ,T,b,2,{values[1]}\n")
    answers, notes = read_with_notes(path)
    assert (get_scores(answers), notes) == ([2, 0], "")


@pytest.mark.parametrize(
    ("header", "values", "is_reported"),
    [("Note", "12", True), ("grade", "78", True), ("ok", "yn", True), ("age", "78", False), ("Note", "ab", False)],
)
def test_ambiguous_columns_are_not_used(write_table, header, values, is_reported):
    path = write_table(f"question,target,answer,max_score,{header}\nQ,T,a,2,{values[0]}\nQ,T,b,2,{values[1]}\n")
    answers, notes = read_with_notes(path)
    assert (get_scores(answers), "looks like grades" in notes) == ([None, None], is_reported)


def test_unused_scores_in_a_wide_table_are_reported(write_table, tmp_path):
    (tmp_path / "key.csv").write_text("id,target\nQ1,T\nQ2,T\n")
    answers, notes = read_with_notes(write_table("Name,Q1,Q2,Mark\nAnn,a,b,1\n"), questions=tmp_path / "key.csv")
    assert get_scores(answers) == [None, None]
    assert "'Mark' looks like grades and is not used" in notes


@pytest.mark.parametrize(
    "text",
    [
        'question,target,answer\nWhy?,Heat,"a, b and more\nWhy?,Heat,c"\n',
        'question,target,answer\nWhy?,Heat,"a\nWhy?,Heat,b, or c\nWhy?,Heat,c"\n',
        'question;target;answer;score\nWhy?;Heat;"a;1\nWhy?;Heat;b\nWhy?;Heat;c";1\n',
        'id,question,target,answer\n,Why?,Heat,"a\n,How?,Fast,c"\n',
    ],
)
def test_stray_quotes_around_irregular_rows_are_an_error(raises_code, write_table, text):
    with raises_code("stray-quotes") as raised:
        read_answers(write_table(text), "en")
    raised.match("line 2: ")


def test_a_multiline_answer_may_mention_another_student(write_table):
    text = "I worked with\nBob, my friend, on it"
    assert read_texts(write_table(f'Name,Q1\nAnn,"{text}"\nBob,Heat\n'), "en")[0].text == text


@pytest.mark.parametrize(
    "row",
    [
        *(f"Simplify 6/8,3/4,{answer}" for answer in ("03.04.2026", "3/4/2026", "03/04/26", "2026-03-04 00:00:00")),
        "Simplify 6/8,04-Mar,3/4",
        "Simplify 6/8,04-Mar,0.75",
        "What fraction of a day may 18 hours be?,3/4,04-Mar",
    ],
)
def test_a_converted_fraction_in_a_csv_file_is_an_error(raises_code, write_table, row):
    with raises_code("converted-date") as raised:
        read_answers(write_table(f"question,target,answer\n{row}\n"), "en")
    raised.match("line 2: ")


@pytest.mark.parametrize(
    "row",
    [
        "The attacks are known as?,9/11,9/11/2001",
        "When is the party?,3/4,04-Mar",
        "Fall of the Wall?,9-Nov,9-Nov",
        "Fall of the Wall?,09.11.1989,9/11",
        "Next election?,03.04.2029,2029-04-03",
        "Which section?,3.2,3.2.10",
    ],
)
def test_a_real_date_in_a_csv_file_is_read(write_table, row):
    [answer] = read_answers(write_table(f"question,target,answer\n{row}\n"), "en")
    assert answer.text == row.rpartition(",")[2]


@pytest.mark.parametrize(
    ("language", "expected"), [("de", ["wahr", "falsch"]), ("tr", ["doğru", "yanlış"]), ("en", ["true", "false"])]
)
def test_a_boolean_cell_is_the_word_that_was_typed(write_workbook, language, expected):
    path = write_workbook([[*HEADER, "label"], ["Q", "T", True, True], ["Q", "T", False, False]])
    answers = read_answers(path, language)
    assert ([answer.text for answer in answers], get_scores(answers)) == (expected, [1, 0])


@pytest.mark.parametrize(
    ("header", "values"),
    [("grade", "A B F"), ("Mark", "A B C"), ("Note", "1- 2+ 5"), ("teacher", "2 3 0"), ("graded", "50% 0% ?")],
)
def test_grades_that_are_not_points_are_preserved_and_reported(write_table, header, values):
    rows = "".join(f"Q,T,a,{value}\n" for value in values.split())
    answers, notes = read_with_notes(write_table(f"question,target,answer,{header}\n{rows}"))
    assert [(answer.judgement, answer.columns[header]) for answer in answers] == [
        (None, value) for value in values.split()
    ]
    assert f"The column '{header}' looks like grades and is not used" in notes


def test_a_text_of_symbols_is_read_in_the_windows_code_page(tmp_path):
    (tmp_path / "a.txt").write_bytes("2×3".encode("cp1252"))
    assert read_texts(tmp_path / "a.txt", "en")[0].text == "2×3"
