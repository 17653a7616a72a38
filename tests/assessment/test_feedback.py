import pandas as pd
import pytest
from lxml import html
from statement_examples import REASON, TOY, create_table

from cas_pipeline import grade, train
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.feedback import Feedback, Remark, feedback_in
from cas_pipeline.layers import assessment as layers
from cas_pipeline.layers.ontology import Requirement, Statement

CLASS_ANSWERS = create_table(("It falls off.", ""), ("It is stuck: no ATP.", ""))
FEEDBACK = [f"Incorrect: “falls off” {REASON}\nMissing: there is no ATP", "Correct: “stuck”\nCorrect: “no ATP”"]


def test_only_the_deciding_target_has_requirements_and_nested_statements_are_one():
    cas = create_answer_cas(Answer("1", Question("Q", (Target("1", "a"), Target("2", "b"))), "It falls\noff."), "en")
    assert feedback_in(cas) is None
    first, second = cas.get_view("target").select(layers.Target)
    cas.add(layers.Grade(second))
    for target, wording in ((first, "The ETC halts"), (second, "No ATP is made")):
        cas.add(Requirement(target, "ATP", wording=wording))
    for begin, reason in ((0, "It sticks."), (3, "It sticks."), (9, "It needs ATP.")):
        cas.add(Statement(begin, 12, "myosin", reason=reason))
    remark = Remark(0, 12, "It falls off", "It sticks. It needs ATP.")
    assert feedback_in(cas) == Feedback((), (remark,), ("No ATP is made",))


def test_the_report_says_which_statement_is_wrong_and_why(tmp_path):
    assert list(grade(CLASS_ANSWERS, "en", out=tmp_path, pipeline=TOY).feedback) == FEEDBACK
    page = html.fromstring((tmp_path / "report.html").read_text(encoding="utf-8"))
    remarks = [[" ".join(part.itertext()) for part in element] for element in page.find_class("feedback")]
    assert ["✗ Incorrect", f"falls off {REASON}", "○ Missing", "there is no ATP"] in remarks
    assert ["✓ Correct", "stuck", "✓ Correct", "no ATP"] in remarks
    assert "Makes an incorrect statement." in page.text_content()
    assert "Contradicts the target" not in page.text_content()


def test_full_points_from_a_teacher_remove_negative_feedback():
    rows = grade(create_table(("Stuck, not fall off.", "correct"), ("Stuck, not fall off", "")), "en", pipeline=TOY)
    assert list(rows.feedback) == ["", ""]


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx"])
def test_the_table_can_be_fed_back_and_keeps_a_teachers_own_feedback(tmp_path, name):
    first = grade(CLASS_ANSWERS.assign(Feedback="See me"), "en", out=tmp_path, pipeline=TOY)
    assert (list(first.input_feedback), list(first.feedback)) == (["See me", "See me"], FEEDBACK)
    pd.testing.assert_frame_equal(grade(tmp_path / name, "en", out=tmp_path, pipeline=TOY), first)


def test_without_statements_the_column_is_the_teachers_alone(tmp_path):
    assert "feedback" not in grade(CLASS_ANSWERS, "en", pipeline="tasag")
    grade(CLASS_ANSWERS.assign(feedback="See me"), "en", out=tmp_path, pipeline="tasag")
    assert list(grade(tmp_path / "grades.csv", "en", pipeline="tasag").feedback) == ["See me", "See me"]


def test_marked_statements_are_training_data_without_a_grade(tmp_path, raises_code):
    marked, new = ("It drops.", "", "incorrect myosin: drops"), ("Myosin drops away.", "")
    assert train(create_table(marked, new), "en", out=tmp_path, pipeline=TOY).answers == 1
    assert list(grade(create_table(marked, new), "en", pipeline=TOY).label) == ["contradictory", "contradictory"]
    assert list(grade(create_table(new), "en", pipeline=TOY).label) == ["correct"]
    with raises_code("no-graded-answers", suffix=", or mark statements in 'gold_statements'"):
        train(create_table(new), "en", out=tmp_path, pipeline=TOY)
    with raises_code("no-graded-answers", suffix=""):
        train(create_table(marked), "en", out=tmp_path, pipeline="comic")
