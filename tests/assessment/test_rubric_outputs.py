"""A rubric survives the grade tables, corrections, late answers and XMI."""

from dataclasses import replace
from operator import attrgetter

import pytest
from grade_examples import NO_POINTS, TABLE_NAMES, edit_row, list_backups, read_rows, run_grade, write_tables
from hypothesis import given, settings
from hypothesis import strategies as st

from cas_pipeline.assessment.data.answers import Answer, Question, RubricItem, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.data.grade_basis import compute_basis
from cas_pipeline.assessment.grading.criteria import CriterionOutcome
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import write_xmi

CLASS = """student,question,Stufe 0,Stufe 2,Kriterium 1,Kriterium 2,answer
Ada,Why?,Names nothing,Names both,,,a
Ada,How?,,,Cause,Effect,b
Ada,When?,,,,,c
Bob,Why?,,,,,d
Bob,How?,,,,,e
Bob,When?,,,,,f
Cem,Why?,,,,,g
"""
BOB_WHY, BOB_HOW, BOB_WHEN = 3, 4, 5


@pytest.fixture
def write_input(tmp_path):
    def write_input(content, name="class.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write_input


@pytest.fixture
def out(tmp_path, write_input):
    """An output directory in which the teacher has just given each of Bob's answers 1 point."""
    run_grade(write_input(CLASS), directory := tmp_path / "out")
    for index in (BOB_WHY, BOB_HOW, BOB_WHEN):
        edit_row(directory / "grades.xlsx", index, score=1)
    return directory


def list_graded(answers):
    return [index for index, answer in enumerate(answers) if answer.judgement]


def test_every_row_has_the_rubric_under_the_standard_headers(out):
    rows = read_rows(out / "grades.csv")
    criteria = {"criterion_1": "Cause", "criterion_1_points": "1", "criterion_2": "Effect", "criterion_2_points": "1"}
    expected = criteria | {"level_0": "", "level_2": "", "answer": "e"}
    assert list(rows[BOB_HOW].items())[3:10] == list(expected.items())
    assert rows[BOB_WHY]["level_2"] == "Names both"


@pytest.mark.parametrize("input_name", ["../class.csv", *TABLE_NAMES])
def test_corrections_stay_valid_over_reruns(out, input_name):
    questions = [(answer.question, answer.max_score) for answer in read_answers(out / "../class.csv", "en")]
    for _ in range(2):
        answers = run_grade(out / input_name, out)
        assert list_graded(answers) == [BOB_WHY, BOB_HOW, BOB_WHEN]
        assert [(answer.question, answer.max_score) for answer in answers] == questions
    assert list_backups(out) == []


def test_a_changed_rubric_outdates_the_grades_of_its_question(out, write_input):
    answers = run_grade(write_input(CLASS.replace("Effect", "Purpose")), out)
    assert (list_graded(answers), answers[BOB_HOW].outdated_judgement.score) == ([BOB_WHY, BOB_WHEN], 1)
    assert list_graded(run_grade(write_input(CLASS), out)) == [BOB_WHY, BOB_HOW, BOB_WHEN]


def test_a_key_replaces_the_rubric_of_a_grade_table(out, write_input):
    answers = run_grade(out / "grades.xlsx", out, questions=write_input("question,level_3\nWhy?,Complete", "key.csv"))
    assert (answers[BOB_WHY].question.levels, answers[BOB_WHY].max_score) == ((RubricItem(3, "Complete"),), 3)
    assert list_graded(answers) == [BOB_HOW, BOB_WHEN]


def test_the_checksum_of_a_question_without_a_rubric_is_as_released():
    assert compute_basis(Question("Why?", (Target("1", "Heat"),)), 1).key_checksum == "0ee101ce"


def test_late_answers_without_the_rubric_get_that_of_the_class(out, write_input):
    late = write_input("student,question,answer\nDan,Why?,h\nDan,How?,i\nDan,When?,j", "late.csv")
    for _ in range(2):
        answers = run_grade(late, out)
        assert list_graded(answers) == [BOB_WHY, BOB_HOW, BOB_WHEN]
        assert [(a.question, a.max_score) for a in answers[7:]] == [(a.question, a.max_score) for a in answers[:3]]


def test_another_test_without_targets_replaces_the_results(tmp_path, write_input):
    run_grade(write_input("student,question,answer\nAda,Why?,a"), tmp_path / "out")
    answers = run_grade(write_input("student,question,answer\nBob,How?,b", "other.csv"), tmp_path / "out")
    assert [answer.text for answer in answers] == ["b"]


def test_the_grade_table_of_last_year_stays_valid_for_a_completed_question(out, tmp_path, write_input):
    inputs = [
        write_input("question_id,question,level_1,answer\n9,When?,Names the year,k", "new.csv"),
        out / "grades.xlsx",
    ]
    for source in (inputs, inputs, tmp_path / "next/grades.csv"):
        new, *old = run_grade(source, tmp_path / "next")
        assert (old[BOB_WHEN].question, old[BOB_WHEN].judgement.score) == (new.question, 1)


def test_a_column_of_the_user_gets_a_prefix_next_to_a_rubric(tmp_path, write_input):
    table, key = (
        write_input("question,answer,level_1\nWhy?,a,0\nWhy?,b,1"),
        write_input("question,level_1\nWhy?,Complete", "key.csv"),
    )
    run_grade(table, tmp_path / "out", questions=key)
    assert [(row["input_level_1"], row["level_1"]) for row in read_rows(tmp_path / "out/grades.csv")] == [
        ("0", "Complete"),
        ("1", "Complete"),
    ]


@pytest.mark.parametrize("table_name", TABLE_NAMES)
def test_the_results_of_criteria_follow_the_score_and_are_not_read_back(tmp_path, write_input, table_name):
    table = write_input(
        "question,criterion_1,criterion_2,answer,score\nWhy?,Cause,Effect,Heat melts it,\nWhy?,,,Heat melts ice,2"
    )
    outcomes = CriterionOutcome(1, "Cause", 1, 0.9, (0, 4)), CriterionOutcome(2, "Effect", 1, 0.2, (5, 10))
    prediction, out = replace(NO_POINTS, label="partial", score=1.0, criteria=outcomes), tmp_path / "out"
    for source in (table, out / table_name):
        run_grade(source, out, prediction=prediction)
        results = [
            {name: cell for name, cell in row.items() if name.endswith(("_met", "_evidence"))}
            for row in read_rows(out / "grades.csv")
        ]
        assert list(results[0]) == [
            "criterion_1_met",
            "criterion_1_evidence",
            "criterion_2_met",
            "criterion_2_evidence",
        ]
        assert [list(cells.values()) for cells in results] == [
            ["true", "Heat", "false", ""],
            ["true", "Heat", "true", "melts"],
        ]
    assert list_backups(out) == []


@pytest.mark.slow
def test_a_question_without_any_reference_fails_until_an_answer_is_graded(tmp_path, write_input, command):
    write_input("question,target,answer\nWhy?,,It is less dense.\nWhy?,,It is less dense than water.\nWho?,Tom,Tom")
    status, _ = command("grade class.csv --language en --out out")
    rows = read_rows(tmp_path / "out/grades.csv")[:2]
    assert (status, [(row["score"], row["review"]) for row in rows]) == (1, [("", "true")] * 2)

    edit_row(tmp_path / "out/grades.csv", 0, score="1")
    status, _ = command("grade class.csv --language en --out out")
    assert (status, read_rows(tmp_path / "out/grades.csv")[1]["score"]) == (0, "1")


DESCRIPTIONS = st.sampled_from(["Names the cause", "=A1 is right", "- one\n- two", 'Says "ışık", or; not', "Other"])
ITEMS = st.lists(
    st.builds(RubricItem, st.sampled_from([0.25, 1.0, 1.5, 10.0]), DESCRIPTIONS),
    max_size=3,
    unique_by=attrgetter("points"),
)


@settings(max_examples=10)
@given(ITEMS, ITEMS, st.sampled_from([(), (Target("1", "Heat"),)]), st.sampled_from([10.0, 12.0]))
def test_a_rubric_is_read_back_from_both_tables_and_from_xmi(tmp_path_factory, levels, criteria, targets, max_score):
    question = Question(
        "Why?", targets, levels=tuple(sorted(levels, key=attrgetter("points"))), criteria=tuple(criteria)
    )
    answer, directory = Answer("a1", question, "Because", max_score=max_score), tmp_path_factory.mktemp("out")
    write_tables(build_grade_rows([answer], [NO_POINTS]), directory)
    (directory / "a1.xmi").write_bytes(write_xmi(create_answer_cas(answer, "en")))
    for name in (*TABLE_NAMES, "a1.xmi"):
        assert read_answers(directory / name, "en") == [answer]
