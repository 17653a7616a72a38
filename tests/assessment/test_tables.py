import json
import unicodedata
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from cas_pipeline.assessment.data.answers import Question, Target
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.errors import OptionRef
from cas_pipeline.io.tables import grid, workbook

CLEAN_CSV = (
    'id,question,target,answer,score\n007,Wo?,In Köln.,"Köln, ja",0.5\n008,Wo?,In Köln.,NA,\n009,Wo?,In Köln.,,0\n'
)
QUESTION = Question("Wo?", (Target("1", "In Köln."),))
EXPECTED = [("007", QUESTION, "Köln, ja", 0.5), ("008", QUESTION, "NA", None), ("009", QUESTION, "", 0)]


@pytest.fixture
def read_file(tmp_path):
    def read_file(content, name="answers.csv", language="de", **options):
        path = tmp_path / name
        if isinstance(content, Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_answers([path], language, **options)

    return read_file


def summarize_answers(answers):
    return [
        (answer.id, answer.question, answer.text, answer.judgement and answer.judgement.score) for answer in answers
    ]


def build_workbook(*rows):
    spreadsheet = Workbook()
    for row in rows:
        spreadsheet.active.append(row)
    return spreadsheet


@pytest.mark.parametrize(
    "content",
    [
        CLEAN_CSV,
        CLEAN_CSV.encode("utf-8-sig"),
        CLEAN_CSV.encode("utf-16"),
        CLEAN_CSV.encode("cp1252"),
        CLEAN_CSV.replace("\n", "\r"),
        "Klasse 7b, Test 1\n\n" + CLEAN_CSV + ",,,,\n  \n",
        CLEAN_CSV.replace("id,question,target", "ID, Question ,TARGET_1"),
        CLEAN_CSV.replace("008,Wo?,In Köln.", unicodedata.normalize("NFD", "008,Wo? ,In  Köln.")),
        CLEAN_CSV.replace("008,Wo?,In Köln.", "008,Wo?,"),
        CLEAN_CSV.replace("008", "id,question,target,answer,score\n008"),
        "sep=;\nid;question;target;answer;score\n007;Wo?;In Köln.;Köln, ja;0,5\n008;Wo?;In Köln.;NA\n009;Wo?;;;0",
        CLEAN_CSV.replace(",", ", ").replace(",  ", ", "),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read_file, content):
    assert summarize_answers(read_file(content)) == EXPECTED


def test_json_lines_and_data_frames_read_like_csv(read_file):
    records = [
        {"id": "007", "question": "Wo?", "target": "In Köln.", "answer": "Köln, ja", "score": 0.5},
        {"ID": "008", "question": "Wo?", "target": "In Köln.", "answer": "NA"},
        {"id": "009", "question": "Wo?", "target": "In Köln.", "answer": None, "score": 0},
    ]
    assert summarize_answers(read_file("\n".join(map(json.dumps, records)), "answers.jsonl")) == EXPECTED
    records[1]["id"] = records[1].pop("ID")
    assert summarize_answers(read_answers([pd.DataFrame(records).set_index("id")], "de")) == EXPECTED


def test_encodings(read_file, raises_code):
    table = "question,target,answer\nNe?,Işık,ığ"
    assert read_file(table.encode("cp1254"), language="tr")[0].text == "ığ"
    assert read_file(table.encode("cp857"), encoding="cp857")[0].text == "ığ"
    assert read_file(table.encode("utf-8-sig"), encoding="utf-8-sig")[0].text == "ığ"
    assert read_file(table.encode("utf-16-le"), encoding="UTF-16LE")[0].text == "ığ"
    assert read_file(table + "\x91bottom-up\x92")[0].text == "ığ\x91bottom-up\x92"
    with raises_code("unknown-encoding", encoding="windows"):
        read_file(table, encoding="windows")


def test_tsv_without_quoting_keeps_its_quotes(read_file):
    assert read_file('question\ttarget\tanswer\nQ\tT\t"Ja", sagt er\n', "a.tsv")[0].text == '"Ja", sagt er'


def test_text_targets_reading_text_and_id_identify_a_question(read_file):
    rows = ["Why?,A,,,,x", "Why?,A,,,,y", "Why?,B,,,,x", "Why?,A,C,,,x", "Why?,A,,,7,x"]
    answers = read_file("\n".join(["question,target,Target 2,text,question_id,answer", *rows]))
    assert [answer.question == answers[0].question for answer in answers] == [True, True, False, False, False]
    assert answers[3].question.targets == (Target("1", "A"), Target("2", "C"))


def test_a_question_without_a_target_is_accepted_among_others(read_file):
    assert [len(answer.question.targets) for answer in read_file("question,target,answer\nQ,T,a\nR,,b")] == [1, 0]


def test_ids_are_unique_and_input_ids_take_precedence():
    frame = pd.DataFrame({"id": ["", "1", "a", "a", "a-2"], "question": "Q", "target": "T", "answer": "A"})
    ids = [answer.id for answer in read_answers([frame, frame.drop(columns="id")[:1]], "de")]
    assert ids == ["1-2", "1", "a", "a-3", "a-2", "6"]


@pytest.mark.parametrize(
    ("content", "code", "line", "parameters"),
    [
        ("question;target;answers\nQ;T;A", "missing-column", 1, {"header": "answers", "expected": "answer"}),
        ("Item;Eingabe\nQ;A", "missing-column", 1, {"columns": "'Item', 'Eingabe'"}),
        ("question,target,answer,Answer\nQ,T,A,B", "duplicate-column", 1, {"first_number": 3, "number": 4}),
        ("question,target,answer\nQ,T,ja, gern", "row-width-mismatch", 2, {"header_width": 3, "row_width": 4}),
        ("question,target,answer\nQ,T,first\nsecond", "row-width-mismatch", 3, {"header_width": 3, "row_width": 1}),
        ('question,target,answer\nQ,T,"ja\nQ,T,nein', "unclosed-quote", 2, {}),
        ("question,target,answer\nQ,T,a\n,,b", "missing-question", 3, {}),
        (
            "question_id,question,target,answer\n1,Q,T,a\n1,R,T,b",
            "conflicting-question",
            3,
            {"question.text": "R", "first_text": "Q", "first_row": "line 2"},
        ),
        ("question,target,answer,max_score\nQ,T,a,0", "invalid-max-score", 2, {}),
        ("question,target,answer,label,graded_by\nQ,T,a,r,model", "missing-model-columns", 2, {}),
        ("question,target,answer\n", "no-answers", None, {}),
        ("", "empty-table", None, {}),
        ('{"question": "Q", "target": ["T"], "answer": "A"}', "nested-json-value", 1, {"key": "target"}),
        ('{"question": "Q", "target": "T", "answer": "A"}\n{"question"', "invalid-json-line", 2, {}),
        ('{"question": "Q", "target": "T", "answer": "A"}\n{"question": "Q"}', "missing-json-key", 2, {}),
        (b"PK\x03\x04broken", "invalid-workbook", None, {}),
        ('<?xml version="1.0"?><quiz/>', "unknown-answer-format", None, {"tag": "quiz"}),
    ],
)
def test_an_invalid_table_is_reported_with_its_location(read_file, raises_code, content, code, line, parameters):
    with raises_code(code, **parameters) as raised:
        read_file(content)
    assert (f"answers.csv, line {line}: " if line else "answers.csv: ") in str(raised.value)


def test_a_missing_column_error_names_the_options(read_file, raises_code):
    with raises_code("missing-column") as raised:
        read_file("Item;Eingabe\nQ;A")
    assert [part.name for part in raised.value.remedy.parts if isinstance(part, OptionRef)] == ["columns", "questions"]


def test_an_error_in_a_zip_keeps_its_code_and_names_the_member(tmp_path, raises_code):
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.csv", "question,target,answer,score\nQ,T,a,1\nQ,T,b,x")
    with raises_code("invalid-number", cell="x") as raised:
        read_answers(tmp_path / "all.zip", "en")
    assert str(raised.value).startswith(f"{tmp_path / 'all.zip' / 'a.csv'}, line 3: ")


def test_a_misspelled_file_name_gets_a_suggestion(read_file, raises_code, tmp_path):
    read_file(CLEAN_CSV)
    with raises_code("input-not-found") as raised:
        read_answers([tmp_path / "answer.csv"], "de")
    assert "'answers.csv'" in str(raised.value)


def test_cells_of_a_workbook_read_as_they_were_typed(read_file):
    values = [7, 0.1 + 0.2, datetime(1989, 11, 9), "=1+1", "None", "a\nb", 0.5, 7]
    spreadsheet = build_workbook(["question", "target", "answer"], *(["Q", "T", value] for value in values))
    spreadsheet.active["C8"].number_format, spreadsheet.active["C9"].number_format = "0%", "000"
    texts = [answer.text for answer in read_file(spreadsheet, "a.xlsx")]
    assert texts == ["7", "0,3", "1989-11-09", "=1+1", "None", "a\nb", "50%", "007"]


def test_merged_cells_and_all_visible_sheets_with_answers_are_read(read_file):
    spreadsheet = build_workbook(["Test 1"], [], ["question", "target", "answer"], ["Q", "T", "a"], [None, None, "b"])
    spreadsheet.active.merge_cells("A4:A5")
    spreadsheet.active.merge_cells("B4:B5")
    spreadsheet.create_sheet("notes", 0).append(["Bring chalk"])
    for name in ("7b", "old"):
        spreadsheet.create_sheet(name).append(["answer", "question", "target"])
        spreadsheet[name].append([name, "R", "T"])
    spreadsheet["old"].sheet_state = "hidden"
    assert [(answer.question.text, answer.text) for answer in read_file(spreadsheet, "a.xlsx")] == [
        ("Q", "a"),
        ("Q", "b"),
        ("R", "7b"),
    ]


def test_files_past_the_limits_are_refused(read_file, raises_code, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_MB", 0)
    with raises_code("workbook-too-large"):
        read_file(build_workbook(["question"]), "a.xlsx")
    monkeypatch.setattr(grid, "MAX_FILE_MB", 0)
    with raises_code("file-too-large"):
        read_file(CLEAN_CSV)


@given(st.lists(st.text(), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_answer_text_round_trips(tmp_path_factory, texts, separator):
    path = tmp_path_factory.mktemp("table") / "answers.csv"
    frame = pd.DataFrame({"question": "Q", "target": "T", "answer": texts})
    frame.to_csv(path, sep=separator, index=False, lineterminator="\r\n")
    assert [answer.text for answer in read_answers([path], "de", encoding="utf-8")] == texts


def test_the_example_table_has_its_documented_counts():
    answers = read_answers([Path(__file__).parents[2] / "examples/leseverstehen.csv"], "de")
    graded = [answer.judgement.label for answer in answers if answer.judgement]
    assert (len(answers), len({answer.question for answer in answers}), len(graded)) == (72, 6, 48)
    assert set(graded) == {"richtig", "falsch"}
