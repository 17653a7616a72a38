import shutil

import pandas as pd
import pytest
from grade_examples import TABLE_NAMES, edit_row, run_grade
from hypothesis import given, settings
from hypothesis import strategies as st

from cas_pipeline.assessment.grading.prediction import GradePrediction

CORRECT, INCORRECT = ("richtig", 2), ("falsch", 0)


def create_exam(answers=("Köln", "Bonn", "=Rhein"), labels=("richtig", "falsch", ""), target="In Köln."):
    return pd.DataFrame({"question": "Wo?", "target": target, "answer": answers, "label": labels, "max_score": 2})


def get_teacher_grades(source, output_directory):
    """Run with a model that gives full points, and return the teacher's grades."""
    answers = run_grade(source, output_directory, "de", prediction=GradePrediction(*CORRECT, 0.9))
    return [
        answer.latest_judgement and (answer.latest_judgement.label, answer.latest_judgement.score) for answer in answers
    ]


@pytest.fixture
def output_directory(tmp_path):
    get_teacher_grades(create_exam(), tmp_path)
    return tmp_path


@pytest.mark.parametrize("edited", TABLE_NAMES)
@pytest.mark.parametrize("source", [None, *TABLE_NAMES])
@pytest.mark.parametrize(
    ("row", "cells", "expected"),
    [
        (2, {"label": "Falsch"}, [CORRECT, INCORRECT, INCORRECT]),
        (2, {"score": "0"}, [CORRECT, INCORRECT, INCORRECT]),
        (2, {"label": "teilweise", "score": "0,5"}, [CORRECT, INCORRECT, ("teilweise", 0.5)]),
        (2, {"graded_by": "Teacher"}, [CORRECT, INCORRECT, CORRECT]),
        (2, {"label": "RICHTIG", "score": "2.0"}, [CORRECT, INCORRECT, CORRECT]),
        (2, {"score": "2,0", "graded_by": "Model"}, [CORRECT, INCORRECT, None]),
        (2, {"graded_by": "A. K."}, [CORRECT, INCORRECT, CORRECT]),
        (1, {"label": "richtig"}, [CORRECT, CORRECT, None]),
        (0, {"score": "0"}, [INCORRECT, INCORRECT, None]),
        (0, {"label": "", "score": ""}, [None, INCORRECT, None]),
    ],
)
def test_an_edit_in_either_file_persists_for_any_input(output_directory, edited, source, row, cells, expected):
    edit_row(output_directory / edited, row, **cells)
    assert get_teacher_grades(output_directory / source if source else create_exam(), output_directory) == expected
    assert get_teacher_grades(create_exam(), output_directory) == expected


def test_a_copy_elsewhere_can_be_corrected_and_fed_back(output_directory, tmp_path_factory):
    copy = shutil.copy(output_directory / "grades.xlsx", tmp_path_factory.mktemp("desktop") / "mine.xlsx")
    edit_row(copy, 0, label="falsch")
    assert get_teacher_grades(copy, output_directory) == [INCORRECT, INCORRECT, None]
    edit_row(output_directory / "grades.csv", 0, label="richtig")
    assert (
        get_teacher_grades(copy, output_directory)
        == get_teacher_grades(copy, output_directory)
        == [CORRECT, INCORRECT, None]
    )


def test_a_grade_changed_in_the_original_table_counts(output_directory):
    assert get_teacher_grades(create_exam(labels=("falsch", "", "richtig")), output_directory) == [
        INCORRECT,
        None,
        CORRECT,
    ]


def test_a_correction_follows_its_answer_when_the_table_changes(output_directory):
    edit_row(output_directory / "grades.csv", 2, label="falsch")
    assert get_teacher_grades(create_exam(target="Er wohnt in Köln."), output_directory) == [
        CORRECT,
        INCORRECT,
        INCORRECT,
    ]
    assert get_teacher_grades(create_exam(("neu", "=Rhein", "Bonn"), "", "Er wohnt in Köln."), output_directory) == [
        None,
        INCORRECT,
        None,
    ]


def test_a_correction_that_was_withdrawn_does_not_override_the_input(output_directory):
    edit_row(output_directory / "grades.csv", 2, label="falsch")
    get_teacher_grades(create_exam(), output_directory)
    edit_row(output_directory / "grades.csv", 2, label="", score="")
    assert get_teacher_grades(create_exam(), output_directory) == [CORRECT, INCORRECT, None]
    assert get_teacher_grades(create_exam(labels=("richtig", "falsch", "richtig")), output_directory) == [
        CORRECT,
        INCORRECT,
        CORRECT,
    ]


def test_a_derived_score_follows_a_new_max_score(output_directory):
    edit_row(output_directory / "grades.csv", 0, max_score="3")
    assert get_teacher_grades(output_directory / "grades.csv", output_directory)[0] == ("richtig", 3)


def test_two_files_that_disagree_stop_the_run(output_directory, raises_code):
    edit_row(output_directory / "grades.csv", 2, label="falsch")
    edit_row(output_directory / "grades.xlsx", 2, score="1.5")
    with raises_code("conflicting-corrections") as raised:
        get_teacher_grades(create_exam(), output_directory)
    assert "grades.csv, line 4" in str(raised.value)
    assert all(value in raised.value.message for value in ("falsch", "1.5", "grades.xlsx", "row 4"))


def test_an_input_that_disagrees_with_a_correction_stops_the_run(output_directory, raises_code):
    edit_row(output_directory / "grades.csv", 2, label="falsch")
    with raises_code("conflicting-corrections"):
        get_teacher_grades(create_exam(labels=("richtig", "falsch", "richtig")), output_directory)


def test_another_exam_may_overwrite_grades_but_not_corrections(output_directory, raises_code):
    assert get_teacher_grades(create_exam(["Mainz"], "", "Am Rhein.").assign(question="Woher?"), output_directory) == [
        None
    ]
    edit_row(output_directory / "grades.xlsx", 0, label="falsch")
    with raises_code("unmatched-correction", answer="Mainz"):
        get_teacher_grades(create_exam(), output_directory)


def test_a_file_that_cannot_be_read_is_not_overwritten(output_directory, raises_code):
    edit_row(output_directory / "grades.csv", 2, label="flasch")
    with raises_code("unknown-label", label="flasch") as raised:
        get_teacher_grades(create_exam(), output_directory)
    assert "line 4" in str(raised.value) and "not overwritten" in str(raised.value.remedy)


def test_a_file_stripped_of_the_models_columns_is_overwritten_only_by_itself(output_directory, raises_code):
    edit_row(output_directory / "grades.csv", 2, label="falsch", score="0")
    frame = pd.read_csv(output_directory / "grades.csv")
    frame[["question", "target", "answer", "max_score", "label", "score"]].to_csv(
        output_directory / "grades.csv", index=False
    )
    with raises_code("ambiguous-grade") as raised:
        get_teacher_grades(create_exam(), output_directory)
    assert "line 4" in str(raised.value)
    assert get_teacher_grades(output_directory / "grades.csv", output_directory) == [CORRECT, INCORRECT, INCORRECT]


def test_an_answer_too_long_for_a_worksheet_keeps_its_correction(tmp_path):
    long_exam = create_exam(["Köln " * 40_000], "")
    get_teacher_grades(long_exam, tmp_path)
    edit_row(tmp_path / "grades.xlsx", 0, label="falsch")
    assert get_teacher_grades(long_exam, tmp_path) == [INCORRECT]


@settings(max_examples=10)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(TABLE_NAMES),
            st.integers(0, 2),
            st.sampled_from([CORRECT, INCORRECT]),
            st.sampled_from([None, *TABLE_NAMES]),
        ),
        max_size=5,
    )
)
def test_the_last_edit_of_each_row_wins(tmp_path_factory, steps):
    output_directory = tmp_path_factory.mktemp("grades")
    expected = get_teacher_grades(create_exam(), output_directory)
    for edited, row, judgement, source in steps:
        edit_row(output_directory / edited, row, label=judgement[0], graded_by="teacher")
        expected[row] = judgement
        assert get_teacher_grades(output_directory / source if source else create_exam(), output_directory) == expected
