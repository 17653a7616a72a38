import re

import pandas as pd
import pytest
from grade_examples import merge_corrections, write_tables
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.outputs.totals import compute_totals
from cas_pipeline.assessment.readers import read_answers, read_texts, tables
from cas_pipeline.assessment.readers.wide import ColumnGroup, WideReader

KEY = "Nr;Frage;Musterlösung;Punkte\n1;Wo?;In Köln.;2\n2;Wann?;Im Mai.;1\n"
WIDE = "Name,E-Mail,Klasse,F1,F1 Punkte,F2\nAda Kaya,ada@example.org,7b,Köln,2,Juni\nBo Lang,bo@example.org,7b,,,Mai\n"
EXPECTED = [
    ("Ada Kaya", "Wo?", ["In Köln."], "Köln"),
    ("Ada Kaya", "Wann?", ["Im Mai."], "Juni"),
    ("Bo Lang", "Wo?", ["In Köln."], ""),
    ("Bo Lang", "Wann?", ["Im Mai."], "Mai"),
]
MOODLE = {
    "en": ("Last name,First name,Email address,State,Grade/10.00", "Question,Response,Right answer", "Overall average"),
    "de": (
        'Nachname,Vorname,E-Mail-Adresse,Status,"Bewertung/10,00"',
        "Frage,Antwort,Richtige Antwort",
        "Gesamtdurchschnitt",
    ),
    "tr": ('Soyadı,Adı,E-posta adresi,Durum,"Not/10,00"', "Soru,Yanıt,Doğru cevap", "Genel ortalama"),
}


@pytest.fixture
def read_csv(tmp_path):
    def read_csv(content, key=None, reader=read_answers, **options):
        (tmp_path / "answers.csv").write_text(content, encoding="utf-8")
        (tmp_path / "key.csv").write_text(key or "", encoding="utf-8")
        return reader([tmp_path / "answers.csv"], "de", questions=key and tmp_path / "key.csv", **options)

    return read_csv


def summarize_answers(answers):
    return [
        (answer.student, answer.question.text, [target.text for target in answer.question.targets], answer.text)
        for answer in answers
    ]


def get_scores(answers):
    return [(answer.judgement and answer.judgement.score, answer.max_score) for answer in answers]


def build_moodle_export(language, parts=slice(3)):
    first, names, average = MOODLE[language]
    header = [f"{name} {number}" for number in (1, 2) for name in names.split(",")[parts]]
    rows = [
        [
            "Kaya,Ada,ada@example.org,Finished,5",
            *["Wo?", "Köln", "In Köln."][parts],
            *["Wann?", "Juni", "Im Mai."][parts],
        ],
        ["Lang,Bo,bo@example.org,Finished,5", *["Wo?", "-", "In Köln."][parts], *["Wann?", "Mai", "Im Mai."][parts]],
        ["Fehlt,Cem,cem@example.org,-,-", *["-"] * len(header)],
        [average, "", "", "", "5"],
    ]
    return "\n".join(map(",".join, [[first, *header], *rows]))


@pytest.mark.parametrize(
    "content",
    [
        WIDE,
        "Punkte F1,F1,F2,Name\n2,Köln,Juni,Ada Kaya\n-,,Mai,Bo Lang\n2e0,,,Mittelwert",
        "Test 1\n\n" + WIDE.replace(",", ";") + "Durchschnitt;;;;2;\n",
        WIDE.replace("F1,F1 Punkte,F2", "Aufgabe 1,Punkte,Aufgabe 2"),
        WIDE.replace("F1,F1 Punkte,F2", "Antwort 1,Punkte 1,Antwort 2"),
        WIDE.replace("F1,F1 Punkte,F2", "wo,Points - wo,WANN?"),
        "Schüler,Frage-Nr,Antwort,Punkte\nAda Kaya,1,Köln,2\nAda Kaya,2,Juni,\nBo Lang,F1,,\nBo Lang,2,Mai,",
        "ID,Start time,Email,Name,Total points,Quiz feedback,Wo?,Points - Wo?,Feedback - Wo?,Wann?,Points - Wann?\n"
        "1,3/1/25 9:00,ada@example.org,Ada Kaya,2,,Köln,2,,Juni,\n2,3/1/25 9:01,bo@example.org,Bo Lang,0,,,,,Mai,",
        "Timestamp,Username,Total score,Name,Name [Score],Name [Feedback],Wo?,Wo? [Score],Wo? [Feedback],Wann?\n"
        "2025/03/01,ada@example.org,2.00 / 2,Ada Kaya,-- / 0,,Köln,2.00 / 2,Gut,Juni\n"
        "2025/03/01,bo@example.org,0.00 / 2,Bo Lang,-- / 0,,,-- / 2,,Mai",
    ],
)
def test_a_key_completes_the_answers_in_every_layout(read_csv, content):
    answers = read_csv(content, KEY)
    assert summarize_answers(answers) == EXPECTED
    assert get_scores(answers) == [(2, 2), (None, 1), (None, 2), (None, 1)]
    assert "@" not in str([answer.columns for answer in answers])


@pytest.mark.parametrize("language", MOODLE)
def test_moodle_needs_a_key_only_for_what_it_did_not_export(read_csv, language):
    assert summarize_answers(read_csv(build_moodle_export(language))) == EXPECTED
    assert summarize_answers(read_csv(build_moodle_export(language, slice(1, 2)), KEY)) == EXPECTED
    assert (
        summarize_answers(
            read_csv(build_moodle_export(language, slice(2)), "question,answer\nWann?,Im Mai.\nWo?,In Köln.")
        )
        == EXPECTED
    )
    assert [answer.question.text for answer in read_csv(build_moodle_export(language, slice(1, 3)))] == [""] * 4
    assert [answer.question.targets for answer in read_csv(build_moodle_export(language, slice(2)))] == [()] * 4


def test_a_random_question_is_matched_by_its_text(read_csv):
    answers = read_csv("Name,Question 1,Response 1\nAda,Wann?,Mai\nBo,Wo?,Köln\nCem,Wer?,Ich", KEY)
    assert [targets for _, _, targets, _ in summarize_answers(answers)] == [["Im Mai."], ["In Köln."], []]


def test_namesakes_and_attempts_have_separate_totals(read_csv):
    answers = read_csv("Name,Email,F1,F2\nAda,b@x.org,a,b\nAda,a@x.org,a,b\nAda,a@x.org,a,b", KEY)
    student_totals = compute_totals(answers, build_grade_rows(answers, [GradePrediction("richtig", 1, 0.9)] * 6))
    assert [(total["student"], total["attempt"], total["score"], total["max_score"]) for total in student_totals] == [
        ("Ada", "1", 2, 3),
        ("Ada", "1", 2, 3),
        ("Ada", "2", 2, 3),
    ]


def test_a_total_is_not_a_score_and_scores_can_be_disabled(read_csv):
    assert not any(answer.judgement for answer in read_csv("Name,F1,F2,Punkte\nAda,Köln,Mai,1", KEY))
    assert not any(answer.judgement for answer in read_csv(WIDE, KEY, columns={"score": ""}))


def test_a_key_may_be_a_sheet_a_frame_or_a_file_in_the_input_directory(read_csv, tmp_path):
    read_csv(WIDE, KEY)
    assert summarize_answers(read_answers([tmp_path], "de", questions=tmp_path / "key.csv")) == EXPECTED
    key = pd.read_csv(tmp_path / "key.csv", sep=";")
    assert summarize_answers(read_answers([pd.read_csv(tmp_path / "answers.csv")], "de", questions=key)) == EXPECTED
    workbook = Workbook()
    for sheet, text, separator in ((workbook.active, WIDE, ","), (workbook.create_sheet(), KEY, ";")):
        for line in text.splitlines():
            sheet.append(line.split(separator))
    workbook.save(tmp_path / "both.xlsx")
    assert summarize_answers(read_answers([tmp_path / "both.xlsx"], "de")) == EXPECTED


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("Schüler/in;Frage;MUSTERLOESUNG;Musterlösung 2;Antwort;Bewertung;max. Punkte", {}),
        ("ÖĞRENCİ;Soru;Örnek Cevap;Doğru cevap 2;YANIT;Değerlendirme;Tam puan", {}),
        (
            "Name;Item;answer;target_2;Eingabe;label;max_score",
            {"question": "item", "target": "answer", "answer": "Eingabe"},
        ),
    ],
)
def test_header_aliases_and_mappings(read_csv, header, columns):
    answers = read_csv(f"{header}\nAda;Wo?;In Köln.;Am Rhein.;Köln;richtig;2", columns=columns)
    assert (summarize_answers(answers), get_scores(answers)) == (
        [("Ada", "Wo?", ["In Köln.", "Am Rhein."], "Köln")],
        [(2, 2)],
    )


@pytest.mark.parametrize(
    ("content", "key", "columns", "code", "fragment"),
    [
        ("Name,F1,F2\nDurchschnitt,,", KEY, {}, "no-answers", "answers.csv"),
        (WIDE, None, {}, "missing-column", "'questions'"),
        (WIDE.replace("F2", "Zeit"), KEY, {}, "key-column-mismatch", "'2' .*line 3.* 'Zeit'"),
        (WIDE.replace("F2", "Frage 1"), KEY, {}, "duplicate-question-column", "'1'"),
        (WIDE.replace("Köln,2", "Köln,1 / 3"), KEY, {}, "max-score-mismatch", r"line 2 \(column 'F1'\): .* 3"),
        ("question_id,answer\n3,x", KEY, {}, "question-not-in-key", "line 2: .*'3'"),
        (WIDE, KEY + "1;Wer?;Ich.;", {}, "conflicting-question", "key.csv, line 4: '1' .* line 2"),
        (WIDE, "Frage,Erwartet\nWo?,Hier.", {}, "missing-column", "key.csv, line 1: .*'target'"),
        ("Frage,Lösung,Antwort,Punkte\nQ,T,a,1\nQ,T,b,1", None, {}, "ambiguous-points-column", "'max_score': 'Punkte'"),
        ("question,target,Eingabe\nQ,T,a", None, {"answer": "Eingab"}, "mapped-column-not-found", "'Eingabe'"),
        ("question,target,Eingabe\nQ,T,a", None, {"answr": "Eingabe"}, "unknown-column-name", "'answer'"),
    ],
)
def test_a_mismatch_between_table_key_and_mapping_is_an_error(
    read_csv, raises_code, content, key, columns, code, fragment
):
    with raises_code(code) as raised:
        read_csv(content, key, columns=columns)
    raised.match(fragment)


def test_a_registered_reader_reads_a_new_platform(read_csv, raises_code, monkeypatch):
    class ItemReader(WideReader):
        def find_groups(self, header, key):
            matches = (re.fullmatch(r"item\[(.+)\]", cell) for cell in header)
            return [ColumnGroup(match[1], {"answer": index}) for index, match in enumerate(matches) if match]

    content = "Name,item[1],item[2]\nAda Kaya,Köln,Juni\nBo Lang,,Mai"
    with raises_code("missing-column"):
        read_csv(content, KEY)
    monkeypatch.setattr(tables, "SHEET_READERS", [ItemReader(), *tables.SHEET_READERS])
    assert summarize_answers(read_csv(content, KEY)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "key", "code"),
    [
        ("question,target,answer,max_score\nQ,T,a,2\nR,U,b,", None, "missing-max-score"),
        ("question_id,answer\n1,a\n2,b", "id,target,points\n1,T,2\n2,U,", "missing-max-score"),
        ("question,target,answer,score\nQ,T,a,1\nQ,T,b,x", None, "invalid-number"),
    ],
)
def test_points_are_validated_only_for_grading(read_csv, raises_code, content, key, code):
    with raises_code(code):
        read_csv(content, key)
    assert [answer.text for answer in read_csv(content, key, reader=read_texts)] == ["a", "b"]


def test_plagiarism_needs_no_key(read_csv):
    for content in (build_moodle_export("de", slice(1, 2)), WIDE):
        answers = read_csv(content, reader=read_texts)
        assert [(answer.student, answer.text) for answer in answers] == [(row[0], row[3]) for row in EXPECTED]
        assert len({answer.question for answer in answers}) == 2


@pytest.mark.parametrize(
    ("content", "key"), [(WIDE, KEY), (build_moodle_export("tr"), None), (build_moodle_export("en", slice(1, 2)), KEY)]
)
def test_a_correction_survives_new_rows_and_a_better_key(read_csv, tmp_path, content, key):
    answers, out = read_csv(content, key), tmp_path / "out"
    rows = build_grade_rows(answers, [GradePrediction("falsch", 0, 0.9)] * 4)
    write_tables(rows, out, compute_totals(answers, rows))
    workbook = load_workbook(out / "grades.xlsx")
    workbook["grades"].cell(3, list(rows[0]).index("label") + 1).value = "richtig"
    workbook.save(out / "grades.xlsx")
    header, ada, bo, *_ = content.splitlines()
    updated = read_csv("\n".join([header, bo, ada]), key and key.replace("Im Mai", "Im Juni"))
    assert merge_corrections(updated, out, "de")[3].latest_judgement.score == 1
    reread = read_answers([out / "grades.xlsx"], "de", questions=key and tmp_path / "key.csv")
    assert (reread[1].latest_judgement.score, reread[1].question) == (1, updated[3].question)


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.tuples(st.text(), st.text() | st.sampled_from(["Antwort", "Summe", "-", "F2"])), min_size=1))
def test_any_answer_text_in_a_wide_table_round_trips(rows):
    frame = pd.DataFrame([(f"S{number}", *row) for number, row in enumerate(rows)], columns=["student", "F1", "F2"])
    key = pd.DataFrame({"question_id": ["F1", "F2"], "target": "T"})
    assert [answer.text for answer in read_answers([frame], "de", questions=key)] == [
        text for row in rows for text in row
    ]
