"""Tables as teachers write them and as spreadsheets save them."""

import csv
from unicodedata import normalize

import pytest
from grade_examples import merge_corrections, write_tables
from openpyxl import Workbook

from cas_pipeline.assessment.experiments.synthetic import read_phrasings
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.io.tables import delimited, grid, workbook
from cas_pipeline.io.tables.terms import read_term_rows


@pytest.fixture
def save_text(tmp_path):
    def save_text(text, encoding="utf-8", name="a.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save_text


@pytest.fixture
def save_workbook(tmp_path):
    def save_workbook(*sheets, formatted=()):
        new_workbook = Workbook()
        for rows in sheets:
            sheet = new_workbook.create_sheet()
            for row in rows:
                sheet.append(row)
            for cell in formatted:
                sheet[cell].number_format = "0.0"
        new_workbook.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save_workbook


@pytest.mark.parametrize(
    "header",
    [
        "Aufgabe Nr.;Aufgabenstellung;Erwartungshorizont;Erreichbare Punkte;Antwort des Schülers;Erreichte Punkte",
        "Nr. Frage;Frage;Lösung;Punkte (max.);Antwort (Schüler);Vergebene Punkte",
        "Aufgaben-ID;Frage;Lösung;max. BE;Antworttext;BE",
        "Question No.;Question;Solution;Points possible;Student's answer;Marks awarded",
    ],
)
def test_headers_are_recognized_by_their_words(save_text, header):
    [answer] = read_answers(save_text(f"Test 9b\n\n{header}\n3;Wo?;In Köln.;2;Köln;1,5\n", "cp1252"), "de")
    assert (answer.question.id, answer.text, answer.judgement.score, answer.max_score) == ("3", "Köln", 1.5, 2)


def test_points_under_an_unknown_header_are_not_ignored(save_text, raises_code):
    path = save_text("Frage;Lösung;Antwort;Punkte gesamt\nWo?;In Köln.;Köln;3\nWo?;In Köln.;Bonn;3\n")
    with raises_code("unmapped-points-column"):
        read_answers(path, "de")
    assert read_answers(path, "de", columns={"max_score": "Punkte gesamt"})[0].max_score == 3
    assert read_answers(path, "de", columns={"max_score": ""})[0].max_score == 1


@pytest.mark.parametrize("points", ["1,5 P", "1.5 Pkt.", "1,5 Punkte", "1½", "1 ½ BE"])
def test_points_may_have_a_unit_or_a_fraction(save_text, points):
    [answer] = read_answers(save_text(f"Frage;Lösung;Antwort;max. Punkte;Punkte\nWo?;Köln;Bonn;2 P;{points}\n"), "de")
    assert (answer.judgement.score, answer.max_score) == (1.5, 2)


def test_decomposed_umlauts_name_the_same_question_and_quote(save_text):
    rows = "question_id,question,target,answer,gold_statements\nÜ1,Was?,Nichts.,a,\n"
    first, second = read_answers(save_text(rows + normalize("NFD", "Ü1,,,Es löst sich,") + "falsch Myosin: löst"), "de")
    assert first.question == second.question
    assert [second.text[item.begin : item.end] for item in second.statements] == [normalize("NFD", "löst")]


def test_the_fence_around_a_pasted_table_is_no_row(save_text):
    assert [row["term"] for row in read_term_rows(save_text("```csv\nterm,synonyms\ncar,auto\n```\n"), "en")] == [
        ["car"]
    ]


def test_terms_come_from_every_sheet(save_workbook):
    header = ["Begriff", "Synonyme"]
    path = save_workbook([["Hinweise"]], [header, ["Auto", "Wagen"]], [header, ["Zug", "Bahn"]])
    assert [row["synonyms"] for row in read_term_rows(path, "de")] == [["Wagen"], ["Bahn"]]


def test_phrasings_come_from_every_sheet_and_may_have_german_headers(save_workbook):
    header = ["Frage", "Musterlösung", "Begriff", "Bewertung", "Aussage"]
    correct_row, incorrect_row = (
        ["Was?", "Es haftet.", "Myosin", "richtig", "Es haftet"],
        ["", "", "Myosin", "falsch", "Es fällt"],
    )
    phrasings = read_phrasings(save_workbook([["Hinweise"]], [header, correct_row], [header, incorrect_row]), "de")
    assert phrasings.concepts == {"Myosin": {True: ["Es haftet."], False: ["Es fällt."]}}


@pytest.mark.parametrize(("written", "resaved"), [("007", "7"), ("1.50", "1,5"), ("true", "WAHR"), ("NA", "NA")])
def test_a_correction_finds_an_answer_that_excel_has_rewritten(save_text, tmp_path, written, resaved):
    answers = read_answers(save_text(f"id;Frage;Lösung;Antwort\n01;Was?;Das.;{written}\n02;Was?;Das.;7\n"), "de")
    write_tables(
        build_grade_rows(answers, [GradePrediction("correct", 1, 0.5, ReviewReason.LOW_CONFIDENCE)] * 2), tmp_path
    )
    rows = list(csv.DictReader((tmp_path / "grades.csv").read_text("utf-8").splitlines()))
    rows[0] |= {"id": "1", "answer": resaved, "score": "0,5", "review": "WAHR"}
    save_text("\r\n".join(map(";".join, [rows[0], *(row.values() for row in rows)])), "cp1252", "grades.csv")
    corrected = merge_corrections(answers, tmp_path, "de")
    assert [(item.text, item.judgement and item.judgement.score) for item in corrected] == [(written, 0.5), ("7", None)]


@pytest.mark.parametrize(("typed", "score"), [("falsch", 0), ("wrong", 0), ("incorrect", None)])
def test_falsch_typed_over_an_incorrect_with_points_is_a_grade(save_text, typed, score):
    header = "question,target,answer,max_score,label,score,graded_by,model_label,model_score"
    [answer] = read_answers(save_text(f"{header}\nWo?,In Köln.,Bonn,2,{typed},1.5,model,incorrect,1.5"), "de")
    assert (answer.judgement and answer.judgement.score) == score


def test_rows_are_counted_before_they_are_read(save_text, save_workbook, monkeypatch, raises_code):
    for module in (grid, delimited, workbook):
        monkeypatch.setattr(module, "MAX_ROWS", 3)
    rows = [["question", "target", "answer"], *[["Q", "T", "a"]] * 3]
    line = '{"question": "Q", "target": "T", "answer": "a"}\n'
    for path in (save_text("\n".join(map(",".join, rows))), save_text(line * 4, name="a.jsonl"), save_workbook(rows)):
        with raises_code("too-many-rows"):
            read_answers(path, "en")
    assert len(read_answers(save_text('question,target,answer\nQ,T,"a\nb\nc\nd"\n\n\n'), "en")) == 1
    assert len(read_answers(save_workbook(rows[:2], formatted=["A5", "A6", "A7"]), "en")) == 1


def test_formats_far_to_the_right_are_ignored_but_values_are_not(save_workbook, save_text, raises_code):
    rows = [["question", "target", "answer"], ["Q", "T", "=1+1"]]
    assert read_answers(save_workbook(rows, formatted=["XFD2"]), "en")[0].text == "=1+1"
    with raises_code("too-many-columns"):
        read_answers(save_workbook([*rows, [None] * 1000 + ["x"]]), "en")
    with raises_code("too-many-columns"):
        read_answers(save_text(",".join(["Name", *(f"Response {n}" for n in range(1000))])), "en")
