"""A teacher's grade keeps its meaning when the key or the maximum changes."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from grade_examples import CASES, TABLE_NAMES, edit_row, list_backups, read_rows, run_grade
from hypothesis import given, settings
from hypothesis import strategies as st

import cas_pipeline
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import load_cas
from cas_pipeline.layers.assessment import GoldGrade

CLASS, KEY = CASES / "class.csv", CASES / "key.csv"
MORE_POINTS, OTHER_TARGET = CASES / "key-more-points.csv", CASES / "key-other-target.csv"
BOB_Q1, BOB_Q2 = 2, 3


@pytest.fixture
def out(tmp_path):
    """An output directory in which the teacher has just given Bob 2 of 2 points and the label 'correct'."""
    run_grade(CLASS, directory := tmp_path / "out", questions=KEY)
    edit_row(directory / "grades.xlsx", BOB_Q1, score=2)
    edit_row(directory / "grades.xlsx", BOB_Q2, label="correct")
    return directory


def list_outdated(answers):
    return [index for index, answer in enumerate(answers) if answer.outdated_judgement and not answer.judgement]


def get_cells(out, index, *columns):
    return tuple(read_rows(out / "grades.csv")[index][column] for column in columns)


def write_key(path, *replacements):
    text = KEY.read_text()
    for old, new in replacements:
        text = text.replace(old, new)
    path.write_text(text)
    return path


@pytest.mark.parametrize("is_rerun_first", [False, True])
@pytest.mark.parametrize("input_name", [None, *TABLE_NAMES])
@pytest.mark.parametrize(("key", "expected"), [(MORE_POINTS, [BOB_Q1, BOB_Q2]), (OTHER_TARGET, [BOB_Q2])])
def test_grades_stay_outdated_over_reruns(out, key, expected, input_name, is_rerun_first):
    if is_rerun_first:
        assert list_outdated(run_grade(CLASS, out, questions=KEY)) == []
    for _ in range(3):
        assert list_outdated(run_grade(out / input_name if input_name else CLASS, out, questions=key)) == expected
    assert list_outdated(read_answers(out / "grades.csv", "en")) == expected
    assert list_backups(out) == []


def test_the_grade_is_kept_and_the_reason_is_stated(out):
    run_grade(CLASS, out, questions=MORE_POINTS)
    assert get_cells(out, BOB_Q1, "score", "graded_by", "review") == ("2", "teacher", "true")
    assert "the maximum was 2 and is now 4" in get_cells(out, BOB_Q1, "review_reason")[0]
    assert get_cells(out, BOB_Q2, "label", "score", "review") == ("correct", "3", "true")
    run_grade(CLASS, out, questions=OTHER_TARGET)
    assert get_cells(out, BOB_Q1, "score", "graded_against")[1].startswith("max 2, key ")
    assert "the target was 'Heat'" in get_cells(out, BOB_Q2, "review_reason")[0]


@pytest.mark.parametrize("name", TABLE_NAMES)
@pytest.mark.parametrize(
    ("cells", "expected_score"),
    [({"review": "false"}, 2), ({"review": "FALSCH"}, 2), ({"graded_by": "AK"}, 2), ({"score": 4}, 4)],
)
def test_a_confirmed_grade_is_valid_until_the_next_change(out, name, cells, expected_score):
    run_grade(CLASS, out, questions=MORE_POINTS)
    edit_row(out / name, BOB_Q1, **cells)
    for _ in range(2):
        answers = run_grade(CLASS, out, questions=MORE_POINTS)
        assert (answers[BOB_Q1].judgement.score, list_outdated(answers)) == (expected_score, [BOB_Q2])
    assert list_outdated(run_grade(CLASS, out, questions=KEY)) == [BOB_Q1]


@pytest.mark.parametrize("review", ["TRUE", "WAHR", "VRAI", "1", ""])
def test_a_resaved_review_cell_confirms_nothing(out, review):
    run_grade(CLASS, out, questions=MORE_POINTS)
    edit_row(out / "grades.csv", BOB_Q1, review=review, score="2,0")
    assert list_outdated(run_grade(CLASS, out, questions=MORE_POINTS)) == [BOB_Q1, BOB_Q2]


@pytest.mark.parametrize("columns", [["history"], ["graded_against"], ["history", "graded_against"], ["review"]])
def test_deleting_columns_confirms_nothing(out, columns):
    run_grade(CLASS, out, questions=MORE_POINTS)
    table = pd.DataFrame(read_rows(out / "grades.csv")).drop(columns=columns)
    assert list_outdated(read_answers(table, "en")) == [BOB_Q1, BOB_Q2]


def test_a_score_above_a_lowered_maximum_needs_a_new_score(out, tmp_path, raises_code):
    key = write_key(tmp_path / "key.csv", ("water.,2", "water.,1"))
    for _ in range(2):
        cas_pipeline.grade(CLASS, "en", questions=key, out=out)
        assert get_cells(out, BOB_Q1, "score", "review") == ("2", "true")
    assert get_cells(out, BOB_Q1, "review_reason")[0].endswith("Enter a new score.")
    assert [read_rows(out / "grades.xlsx", "totals")[1][name] for name in ("score", "max_score")] == [2, 2]
    edit_row(out / "grades.xlsx", BOB_Q1, review="false")
    with raises_code("score-out-of-range", score=2, max_score=1) as raised:
        run_grade(CLASS, out, questions=key)
    assert "row 4" in str(raised.value)
    edit_row(out / "grades.xlsx", BOB_Q1, score=1)
    assert run_grade(CLASS, out, questions=key)[BOB_Q1].judgement.score == 1


def test_a_score_that_only_fits_the_raised_maximum_was_given_for_it(out):
    edit_row(out / "grades.xlsx", BOB_Q1, score=3)
    assert run_grade(CLASS, out, questions=MORE_POINTS)[BOB_Q1].judgement.score == 3


@pytest.mark.parametrize(
    ("replacements", "expected"),
    [
        ([("What melts ice?", "What melts snow?")], [BOB_Q2]),
        ([("What melts ice?,Heat", "What freezes water?,Cold")], [BOB_Q2]),
        ([("less dense", "less  dense"), (",2", ",2.0")], []),
    ],
)
def test_the_question_is_part_of_the_key_but_spacing_is_not(out, tmp_path, replacements, expected):
    assert list_outdated(run_grade(CLASS, out, questions=write_key(tmp_path / "key.csv", *replacements))) == expected


def test_a_key_edited_in_the_table_outdates_its_grades(out):
    run_grade(CLASS, out, questions=KEY)
    for index in (1, 3, 5):
        edit_row(out / "grades.xlsx", index, target="Salt")
    assert list_outdated(run_grade(out / "grades.xlsx", out)) == [BOB_Q2]


def test_a_grade_in_the_original_table_becomes_outdated_too(tmp_path):
    table = pd.DataFrame({"student": ["Ann", "Bob"], "question_id": "Q1", "answer": ["Light", "Cold"], "score": [2, 0]})
    run_grade(table, tmp_path, questions=KEY)
    assert list_outdated(run_grade(table, tmp_path, questions=MORE_POINTS)) == [0, 1]
    assert list_outdated(run_grade(table.assign(score=[4, 0]), tmp_path, questions=MORE_POINTS)) == [1]
    edit_row(tmp_path / "grades.xlsx", 1, review="false")
    assert list_outdated(run_grade(table.assign(score=[4, 0]), tmp_path, questions=MORE_POINTS)) == []


def test_an_outdated_grade_decides_no_other_answer(out, tmp_path):
    (answers := tmp_path / "class.csv").write_text(CLASS.read_text().rstrip() + "\nDi,It is lighter,Warmth\n")
    edit_row(out / "grades.xlsx", BOB_Q1, label="richtig")
    assert cas_pipeline.grade(answers, "en", questions=KEY, out=out).score.tolist()[-2:] == [2, 1]
    grades = cas_pipeline.grade(answers, "en", questions=MORE_POINTS, out=out, xmi=True)
    columns = ["model_label", "model_score", "confidence"]
    assert grades[columns].equals(cas_pipeline.grade(answers, "en", questions=MORE_POINTS)[columns])
    assert load_cas(out / "xmi/Bob_Q1.xmi").select(GoldGrade) == []
    assert "the maximum was 2 and is now 4" in (out / "report.html").read_text()
    edit_row(out / "grades.xlsx", BOB_Q1, review="false")
    assert cas_pipeline.grade(answers, "en", questions=MORE_POINTS, out=out, xmi=True).score.tolist()[-2] == 2
    assert [gold.share for gold in load_cas(out / "xmi/Bob_Q1.xmi").select(GoldGrade)] == [0.5]


def test_train_and_evaluate_leave_outdated_grades_out(out, command):
    assert cas_pipeline.train(out / "grades.xlsx", "en", questions=OTHER_TARGET, out="model").answers == 1
    run_grade(CLASS, out, questions=MORE_POINTS)
    for name in ("train", "evaluate"):
        status, printed = command(f"{name} out/grades.xlsx --language en --out {name}")
        assert status == 2
        assert "given for another key or maximum: 2" in printed


def test_a_pipeline_left_without_grades_still_writes_the_table_to_confirm_them_in(out):
    grades = cas_pipeline.grade(CLASS, "en", questions=MORE_POINTS, out=out, pipeline="comic")
    assert grades.error.str.contains("outdated grades are confirmed").all()
    assert "set review to false" in get_cells(out, BOB_Q1, "review_reason")[0]


@pytest.mark.parametrize(("key", "expected"), [(KEY, []), (OTHER_TARGET, [BOB_Q2])])
@pytest.mark.parametrize("input_name", [None, *TABLE_NAMES])
def test_a_released_table_has_the_basis_of_its_own_cells(tmp_path, input_name, key, expected):
    out = shutil.copytree(Path(__file__).parents[1] / "released/0.1.0/grades", tmp_path / "out")
    answers = run_grade(out / input_name if input_name else CLASS, out, questions=key)
    assert [answer.latest_judgement and answer.latest_judgement.score for answer in answers[1:5]] == [None, 2, 1, None]
    assert (list_outdated(answers), list_backups(out)) == (expected, [])


@pytest.mark.parametrize("name", TABLE_NAMES)
@pytest.mark.parametrize(
    "cells", [{"label": "wrong"}, {"label": "Incorrect"}, {"graded_by": "Ms (A.) Kaya"}, {"review": "false"}]
)
def test_anything_typed_into_a_judgement_cell_is_the_teachers(out, name, cells):
    edit_row(out / name, 0, **cells)
    for _ in range(2):
        run_grade(CLASS, out, questions=KEY, prediction=GradePrediction("correct", 2.0, 0.99))
        assert get_cells(out, 0, "score", "graded_by") == ("0", "teacher")
    assert ("(by Ms A. Kaya)" in get_cells(out, 0, "history")[0]) == ("graded_by" in cells)


@pytest.mark.parametrize(
    ("written", "resaved"),
    [("true", "TRUE"), ("true", "WAHR"), ("true", "True"), ("falsch", "FALSE"), ("1", "1,0"), ("0.5", "0,5")],
)
def test_a_resaved_label_is_no_edit(tmp_path, written, resaved):
    table = pd.DataFrame({"question": "Q", "target": "T", "answer": ["a", "b"], "label": [written, ""]})
    prediction = GradePrediction(written, 1.0, 0.6, ReviewReason.LOW_CONFIDENCE)
    run_grade(table, tmp_path, prediction=prediction)
    edit_row(tmp_path / "grades.csv", 0, label=resaved)
    edit_row(tmp_path / "grades.csv", 1, label=resaved, score="1,0", review="TRUE")
    assert [
        (answer.previous_judgements, bool(answer.judgement))
        for answer in run_grade(table, tmp_path, prediction=prediction)
    ] == [
        ((), True),
        ((), False),
    ]


@settings(max_examples=10)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([KEY, MORE_POINTS, OTHER_TARGET]),
            st.sampled_from([None, *TABLE_NAMES]),
            st.sampled_from([None, *TABLE_NAMES]),
        ),
        max_size=5,
    )
)
def test_a_grade_is_valid_exactly_for_the_key_that_it_was_last_confirmed_for(tmp_path_factory, steps):
    out, shown_key, confirmed_key = tmp_path_factory.mktemp("out"), KEY, KEY
    run_grade(CLASS, out, questions=KEY)
    edit_row(out / "grades.csv", BOB_Q2, label="correct")
    run_grade(CLASS, out, questions=KEY)
    for key, confirmed_in, input_name in steps:
        if confirmed_in:
            edit_row(out / confirmed_in, BOB_Q2, graded_by="AK")
            confirmed_key = shown_key
        answers, shown_key = run_grade(out / input_name if input_name else CLASS, out, questions=key), key
        assert answers[BOB_Q2].latest_judgement.label == "correct"
        assert list_outdated(answers) == ([] if key == confirmed_key else [BOB_Q2])
