import csv
from dataclasses import replace

import pandas as pd
import pytest
from grade_examples import write_tables
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import load_workbook

from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.grading.duplicates import propagate_grades
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.io.tables.cells import escape_formula, unescape_formula

CORRECT = GradePrediction("richtig", 1.0, 0.9)


def create_answers(**columns):
    return read_answers([pd.DataFrame({"question": "Q", "target": "T", **columns})], "de")


def test_rows_keep_the_inputs_columns_and_the_teachers_judgement():
    answers = create_answers(answer=["a", "b", "c"], Label=["falsch", "", ""], Class="7b", error="comma")
    rows = build_grade_rows(answers, [CORRECT, CORRECT, GradePrediction(error="too long")])
    columns = ("id", "label", "score", "graded_by", "model_label", "review", "error", "Class", "input_error")
    assert [tuple(row[name] for name in columns) for row in rows] == [
        ("1", "falsch", 0, "teacher", "richtig", False, "", "7b", "comma"),
        ("2", "richtig", 1, "model", "richtig", False, "", "7b", "comma"),
        ("3", "", None, "model", "", True, "too long", "7b", "comma"),
    ]


def test_an_id_that_had_to_change_is_kept_beside_the_new_one():
    rows = build_grade_rows(create_answers(id=["7", "7"], answer="a"), [CORRECT, CORRECT])
    assert [(row["id"], row["input_id"]) for row in rows] == [("7", ""), ("7-2", "7")]


def test_the_step_rounds_the_models_scores_only():
    answers = create_answers(answer="a", score=[0.3, None, None, None], max_score=2.2)
    predictions = [replace(CORRECT, score=score) for score in (0.3, 0.25, 1.74, 2.2)]
    assert [row["score"] for row in build_grade_rows(answers, predictions, step=0.5)] == [0.3, 0.5, 1.5, 2.2]


def test_the_step_does_not_round_the_teachers_grade_of_a_duplicate():
    answers = create_answers(answer="a", score=[0.5, None])
    predictions = propagate_grades(answers, [CORRECT] * 2, LabelSet.from_answers(answers))
    assert [row["score"] for row in build_grade_rows(answers, predictions, step=1)] == [0.5, 0.5]


def test_a_label_follows_a_score_that_is_rounded_to_its_opposite():
    predictions = [GradePrediction("falsch", 1.5), GradePrediction("falsch", 1.2), GradePrediction("richtig", 0.4)]
    rows = build_grade_rows(create_answers(answer=["a", "b", "c"], max_score=2), predictions, step=1)
    expected = [("richtig", "richtig", 2), ("falsch", "falsch", 1), ("falsch", "falsch", 0)]
    assert [(row["label"], row["model_label"], row["score"]) for row in rows] == expected


def test_no_text_becomes_a_formula_and_ids_stay_text(tmp_path):
    write_tables(
        build_grade_rows(create_answers(id=["007", "008"], answer=["=1+1", "-5"]), [CORRECT, CORRECT]), tmp_path
    )
    with (tmp_path / "grades.csv").open(encoding="utf-8") as stream:
        assert [(row["answer"], row["review"]) for row in csv.DictReader(stream)] == [
            ("'=1+1", "false"),
            ("-5", "false"),
        ]
    sheet = load_workbook(tmp_path / "grades.xlsx").active
    assert [(sheet[cell].value, sheet[cell].data_type) for cell in ("A2", "D2")] == [("007", "s"), ("=1+1", "s")]
    assert sheet.freeze_panes == "B2"


@given(st.text("'=+-@\t\r 1a"))
def test_escaping_can_be_undone(text):
    assert unescape_formula(escape_formula(text)) == text


@given(st.lists(st.tuples(st.text(), st.sampled_from([None, 0, 0.5, 2])), min_size=1, max_size=4))
@example([(text, None) for text in ("'=A1", "_x0041_", "a\r\nb\x00\x0b", " ", "<r>a & b</r>", "#NAME?", "\uffff")])
def test_both_files_read_back_as_the_input(tmp_path_factory, rows):
    output_directory, (texts, scores) = tmp_path_factory.mktemp("grades"), zip(*rows, strict=True)
    answers = create_answers(answer=texts, score=scores, max_score=2)
    written = build_grade_rows(answers, [CORRECT] * len(answers))
    write_tables(written, output_directory)
    for name in ("grades.csv", "grades.xlsx"):
        reread = read_answers([output_directory / name], "de")
        assert reread == answers
        assert build_grade_rows(reread, [CORRECT] * len(answers)) == written


@pytest.mark.slow
@pytest.mark.parametrize("name", ["creg-format", "saf-de/unseen_answers", "wikipedia-reuse", "mohler2011"])
def test_the_grades_of_a_corpus_can_be_fed_back(shared, tmp_path, name):
    def get_essential_fields(answers):
        return [
            (
                answer.id,
                answer.text,
                answer.judgement,
                answer.second_judgement,
                [target.text.split() for target in answer.question.targets],
                answer.max_score,
            )
            for answer in answers
        ]

    answers = read_answers([shared / "corpora" / name], "en")
    write_tables(build_grade_rows(answers, [CORRECT] * len(answers)), tmp_path)
    assert get_essential_fields(read_answers([tmp_path / "grades.csv"], "en")) == get_essential_fields(answers)


def test_a_student_id_is_read_back_from_both_files(tmp_path):
    [with_column] = create_answers(answer=["a"], student="Ada", **{"Student ID": "007"})
    without_column = replace(create_answers(id=["2"], answer="b", student="Ada")[0], student_id="008")
    write_tables(build_grade_rows([with_column, without_column], [CORRECT, CORRECT]), tmp_path)
    for name in ("grades.csv", "grades.xlsx"):
        assert [answer.student_id for answer in read_answers([tmp_path / name], "de")] == ["007", "008"]
