"""Totals per student: the test's maximum, student identity, and the points of keys and forms."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.outputs.totals import compute_totals
from cas_pipeline.assessment.readers import read_answers, read_texts
from cas_pipeline.io.tables.cells import write_csv
from cas_pipeline.notes import collect_notes

CASES = Path(__file__).parents[1] / "cases" / "reruns"
KEY = "id,question,target,points\nQ1,One?,T,1\nQ2,Two?,T,2\nQ3,Three?,T,4\nQ4,Four?,T,8\n"
LONG = "student,question_id,answer\n"


@pytest.fixture
def read_tables(tmp_path):
    def read_contents(*contents, key=KEY, reader=read_answers):
        paths = [tmp_path / f"table{index}.csv" for index in range(len(contents))]
        for path, content in zip([*paths, tmp_path / "key.csv"], [*contents, key or ""], strict=True):
            path.write_text(content, encoding="utf-8")
        return reader(paths, "en", questions=key and tmp_path / "key.csv")

    return read_contents


def read_case(name):
    return read_answers(CASES / f"{name}.csv", "en", questions=CASES / "key.csv")


def grade_as_correct(answers):
    return build_grade_rows(answers, [GradePrediction("correct", answer.max_score, 0.9) for answer in answers])


def get_totals(answers, *columns):
    columns = columns or ("student", "score", "max_score")
    return [tuple(total[name] for name in columns) for total in compute_totals(answers, grade_as_correct(answers))]


def format_long_table(questions_by_student):
    return LONG + "".join(f"{name},Q{digit},a\n" for name, digits in questions_by_student.items() for digit in digits)


def test_a_question_without_a_row_counts_towards_the_maximum():
    assert get_totals(read_case("skipped")) == [("Ann", 3, 3), ("Bob", 1, 3)]


@pytest.mark.parametrize(
    ("tables", "expected_maxima"),
    [
        pytest.param([format_long_table({"Ann": "12", "Bob": "2"})], [15, 15], id="key questions without answers"),
        pytest.param([format_long_table({"Ann": "12", "Bob": "34"})], [15, 15], id="complementary skips"),
        pytest.param(["Name,Q1,Q2\nAnn,a,\n"], [3], id="wide table with a larger key"),
        pytest.param(
            [format_long_table({"Ann": "12", "Bob": "12", "Cy": "34", "Dee": "3"})],
            [3, 3, 12, 12],
            id="disjoint groups",
        ),
        pytest.param(
            ["Group," + LONG + "A,Ann,Q1,a\nA,Ann,Q2,a\nA,Bob,Q2,a\nB,Cy,Q1,a\nB,Cy,Q3,a\nB,Cy,Q4,a\n"],
            [3, 3, 13],
            id="group column",
        ),
        pytest.param(
            [format_long_table({"Ann": "12", "Bob": "1"}), format_long_table({"Cy": "134", "Dee": "4"})],
            [3, 3, 13, 13],
            id="one file per group",
        ),
        pytest.param(
            [format_long_table({"Ann": "1234", "Bob": "1"}), format_long_table({"Cy": "2", "Dee": "3"})],
            [15] * 4,
            id="late students",
        ),
        pytest.param(
            [format_long_table({"Ann": "123"}), format_long_table({"Bob": "34"})], [15, 15], id="one file per student"
        ),
        pytest.param(["Name,Q1,Q2\nAnn,a,a\nBob,a,a\n", "Name,Q3,Q4\nAnn,a,a\n"], [15, 15], id="absent from a part"),
        pytest.param(["Name,Q1,Q2,Q3,Q4\nAnn,a,a,a,a\n", "Name,Q1,Q2\nBob,a,a\n"], [15, 3], id="shorter test"),
        pytest.param(
            [
                "Name,Question 1,Response 1,Question 2,Response 2\n"
                "Ann,One?,a,Two?,a\nBob,One?,a,Three?,a\nCy,One?,a,Four?,a"
            ],
            [3, 5, 9],
            id="random questions",
        ),
        pytest.param(["max_total," + LONG + "3,Ann,Q1,a\n12,Bob,Q3,a\n"], [3, 12], id="stated maximum"),
    ],
)
def test_the_maximum_is_that_of_the_students_test_also_after_a_round_trip(
    read_tables, tmp_path, tables, expected_maxima
):
    answers = read_tables(*tables)
    assert [maximum for (maximum,) in get_totals(answers, "max_score")] == expected_maxima
    write_csv(grade_as_correct(answers), tmp_path / "grades.csv")
    for key in (None, tmp_path / "key.csv"):
        assert get_totals(read_answers(tmp_path / "grades.csv", "en", questions=key)) == get_totals(answers)


def test_a_stored_maximum_follows_a_changed_key(read_tables, tmp_path):
    write_csv(grade_as_correct(read_tables(LONG + "Ann,Q1,a\n")), tmp_path / "grades.csv")
    answers = read_tables((tmp_path / "grades.csv").read_text("utf-8"), key=KEY.replace("T,1", "T,3"))
    assert get_totals(answers, "max_score") == [(17,)]


@given(st.lists(st.sets(st.sampled_from("1234"), min_size=1), max_size=6))
def test_skipped_questions_never_lower_the_maximum(answered):
    rows = [(f"S{index}", f"Q{digit}", "a") for index, digits in enumerate(["1234", *answered]) for digit in digits]
    frame = pd.DataFrame(rows, columns=["student", "question_id", "answer"]).assign(question="Why?", target="T")
    expected = [(len(digits), 4) for digits in ["1234", *answered]]
    assert get_totals(read_answers(frame, "en"), "score", "max_score") == expected


def test_a_failed_answer_counts_towards_the_maximum(read_tables):
    answers = read_tables("Name,Q1,Q2\nAnn,a,b\n")
    rows = build_grade_rows(answers, [GradePrediction("correct", 1, 0.9), GradePrediction(error="Timeout")])
    [total] = compute_totals(answers, rows)
    assert (total["score"], total["max_score"], total["to_review"], total["Q2"]) == (1, 3, 1, None)


def test_an_outdated_score_counts_at_most_the_lowered_maximum():
    answers = [Answer("1", Question("Why?", ()), "Because.", "Ann", 2, outdated_judgement=Judgement("correct", 3))]
    [total] = compute_totals(answers, grade_as_correct(answers))
    assert (total["score"], total["max_score"]) == (2, 2)


def test_a_duplicate_row_counts_once_and_a_different_answer_is_a_further_attempt(read_tables):
    answers = read_tables(format_long_table({"Ann": "12341", "Bob": "1234"}) + "Bob,Q2,b\n")
    expected = [("Ann", "1", 15, 15), ("Bob", "1", 15, 15), ("Bob", "2", 2, 15)]
    assert get_totals(answers, "student", "attempt", "score", "max_score") == expected


def test_attempts_in_several_files_are_not_summed(read_tables):
    answers = read_tables("Name,Q1\nAnn,a\nAnn,b\n", "Name,Q1\nAnn,c\n")
    assert get_totals(answers, "attempt", "score", "max_score") == [("1", 1, 1), ("2", 1, 1), ("3", 1, 1)]


@pytest.mark.parametrize("header", ["SIS User ID", "Schülernr.", "Student-Nr", "Candidate number", "Login ID"])
def test_namesakes_are_separated_by_any_usual_id_column(read_tables, header):
    answers = read_tables(f"Name,{header},Q1\nAda,4711,a\nAda,815,a\n")
    assert [answer.student_id for answer in answers] == ["4711", "815"]


@pytest.mark.parametrize("header", ["Explain photosynthesis", "Erkläre Osmose", "Ozmozu açıklayınız"])
def test_a_short_instruction_without_a_key_counts_towards_the_maximum(read_tables, header):
    answers = read_tables(f"Name,Q1,Q2,Q3,Q4,{header}\nAda,a,a,a,a,b\n")
    assert get_totals(answers, "max_score") == [(16,)]


def test_namesakes_in_a_long_table_are_separate_students():
    expected = [("Ada Kaya", "111", 1, 3), ("Ada Kaya", "222", 1, 3)]
    assert get_totals(read_case("namesakes"), "student", "student_id", "score", "max_score") == expected


def test_a_late_namesake_changes_no_name_and_no_id(read_tables):
    def get_identities(answers):
        return {(answer.id, answer.student, answer.student_id, answer.text) for answer in answers}

    first, second = read_case("namesake-1"), read_case("namesake-2")
    header, *rows = (CASES / "namesake-2.csv").read_text("utf-8").splitlines()
    reordered = read_tables("\n".join([header, *reversed(rows)]), key=(CASES / "key.csv").read_text("utf-8"))
    assert get_identities(first) < get_identities(second) == get_identities(reordered)
    assert len(set(get_totals(second, "student", "student_id"))) == 2
    assert "@" not in str(grade_as_correct(second))


def test_a_correction_survives_a_late_namesake(command):
    options = f"--questions {CASES / 'key.csv'} --language en --out out"
    assert command(f"grade {CASES / 'namesake-1.csv'} {options}")[0] == 0
    table = pd.read_csv("out/grades.csv", dtype=str)
    table.loc[0, "score"] = "1.5"
    table.to_csv("out/grades.csv", index=False)
    assert command(f"grade {CASES / 'namesake-2.csv'} {options}")[0] == 0
    table = pd.read_csv("out/grades.csv")
    assert (table.graded_by.tolist(), table.score[0]) == (["teacher", "model", "model", "model"], 1.5)
    report = Path("out/report.html").read_text("utf-8")
    assert all(f"Ada Kaya ({student_id})" in report for student_id in table.student_id)


@pytest.mark.parametrize("column", ["Student ID", "Matr.-Nr.", "Username", "E-Mail", "ID"])
def test_namesakes_in_different_files_are_separate_students(read_tables, column):
    answers = read_tables(f"Name,{column},Q1\nAda,a@x.org,a\n", f"Name,{column},Q2\nAda,b@x.org,a\n")
    assert get_totals(answers) == [("Ada", 1, 1), ("Ada", 2, 2)]


@pytest.mark.parametrize(
    "tables",
    [
        ["Name,Email,Q1\nAda Kaya,a@x.org,a\n", "Name,Email,Q2\nA. Kaya,A@X.org,a\n"],
        ["Name,Email,Q1\nAda Kaya,a@x.org,a\n", "Name,Q2\nAda Kaya,a\n"],
        ["Name,Email,Student ID,Q1\nAda Kaya,a@x.org,7,a\n", "Name,Email,Q2\nAda Kaya,a@x.org,a\n"],
        ["ID,Name,Q1\n1,Ada Kaya,a\n", "ID,Name,Q2\n1,Bo,a\n2,Ada Kaya,a\n"],
    ],
)
def test_one_student_in_several_files_has_one_total(read_tables, tables):
    assert get_totals(read_tables(*tables))[0] == ("Ada Kaya", 3, 3)


def test_a_row_without_the_student_number_is_matched_by_address(read_tables):
    answers = read_tables("Name,Student ID,Email,question_id,answer\nAda,7,a@x.org,Q1,a\nAda,n/a,a@x.org,Q2,a\n")
    assert [answer.student_id for answer in answers] == ["7", "7"]


def test_students_who_share_an_address_keep_their_own_totals(read_tables):
    answers = read_tables("Name,Email,question_id,answer\nAda,a@x.org,Q1,a\nCem,a@x.org,Q1,a\nCem,a@x.org,Q2,a\n")
    assert get_totals(answers, "student", "score") == [("Ada", 1), ("Cem", 3)]


def test_student_numbers_that_an_export_has_reformatted(read_tables):
    answers = read_tables("Name,Student ID,Q1\nAda,1001.0,a\nBo,1.23457E+11,a\nCy,1.23457E+11,a\n")
    assert [answer.student_id for answer in answers] == ["1001", "", ""]


def test_plagiarism_distinguishes_namesakes(read_tables):
    answers = read_tables("Name,Student ID,Q1\nAda,1,a\nAda,2,a\nBo,3,a\n", key=None, reader=read_texts)
    assert [answer.student for answer in answers] == ["Ada (1)", "Ada (2)", "Bo"]


def test_an_answer_column_without_a_key_is_reported_and_counted(command):
    status, output = command(f"grade {CASES / 'extra.csv'} --questions {CASES / 'key.csv'} --language en --out out")
    total = pd.read_excel("out/grades.xlsx", "totals").iloc[0]
    assert (status, total.score, total.max_score, total.to_review) == (1, 3, 4, 1)
    assert "The key has no question for the column 'Q3'" in output


@pytest.mark.parametrize(
    ("header", "cells", "expected_maximum"),
    [
        ("Why is the sky blue?", "a", 2),
        ("Colour,Colour [Score]", "a,-- / 3", 4),
        ("Seat", "12", 1),
        ("Which class are you in?", "7b", 1),
        ("Did you like it?,Did you like it? [Score]", "yes,-- / 0", 1),
    ],
)
def test_only_test_questions_without_a_key_raise_the_maximum(read_tables, header, cells, expected_maximum):
    with collect_notes() as notes:
        answers = read_tables(f"Name,Q1,{header}\nAnn,a,{cells}\n", key="id,target,points\nQ1,T,1\n")
    assert get_totals(answers, "max_score") == [(expected_maximum,)]
    assert f"no question for the column '{header.partition(',')[0]}'" in notes.format_lines()[0]


@pytest.mark.parametrize("cell", ["", " ", "n/a", "NA"])
def test_missing_points_are_an_error_unless_another_row_of_the_question_has_them(read_tables, cell, raises_code):
    with raises_code("missing-max-score", question="Q2") as raised:
        read_tables("Name,Q1,Q2\nAnn,a,b\n", key=KEY.replace("T,2", f"T,{cell}"))
    assert "key.csv, line 3" in str(raised.value)
    assert read_tables("Name,Q2\nAnn,a\n", key=f"{KEY}Q2,,U,{cell}\n")[0].max_score == 2
    table = f"question,target,answer,max_score\nOne?,T,a,{cell}\nOne?,T,b,3\n"
    assert [answer.max_score for answer in read_tables(table, key=None)] == [3, 3]
    for rows in (f"Two?,T,c,{cell}\n", "One?,T,c,2\n"):
        with raises_code("missing-max-score"):
            read_tables(table + rows, key=None)


def test_a_key_without_usable_points_is_reported(read_tables, raises_code):
    with collect_notes() as notes:
        assert read_tables("Name,Q1\nAnn,a\n", key="id,target,points\nQ1,T,n/a\n")[0].max_score == 1
    assert "column of points is empty" in notes.format_lines()[0]
    with raises_code("unmapped-points-column"):
        read_tables("Name,Q1\nAnn,a\n", key="id,target,Points in all\nQ1,T,3\n")


def test_the_automatic_zero_of_google_forms_is_ungraded():
    answers = read_case("gforms")
    assert [answer.judgement and answer.judgement.score for answer in answers] == [None, 2, None]
    assert [answer.columns["form_score"] for answer in answers] == ["0", "", "0"]


@pytest.mark.parametrize(
    ("header", "expected_scores"),
    [
        ("Two?,Points - Two?", [None, 1]),
        ("Two?,Punkte – Two?", [None, 1]),
        ("Two?,Two? [Puan]", [None, 1]),
        ("Q2,Q2 points", [0, 1]),
        ("Q2,Points - Q2", [0, 1]),
    ],
)
def test_only_a_forms_zero_is_discarded(read_tables, header, expected_scores):
    answers = read_tables(f"Name,{header}\nAnn,a,0\nBob,b,1\n")
    assert [answer.judgement and answer.judgement.score for answer in answers] == expected_scores
