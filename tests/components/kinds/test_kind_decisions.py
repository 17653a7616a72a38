"""How verdicts become grades. The cases are model-written and model-labelled."""

from pathlib import Path

import pandas as pd
import pytest

from cas_components.grading.kind_decision import apply_verdicts
from cas_pipeline import grade, train
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.assessment.grading.session import GradingSession
from cas_pipeline.layers.assessment import Grade, GradeScale
from cas_pipeline.layers.kinds import KindVerdict

ROOT = Path(__file__).resolve().parents[3]


def create_verdict(fit, status="decided", share=0.0):
    return KindVerdict(kind="number", fit=fit, status=status, share=share)


@pytest.mark.parametrize(
    ("verdicts", "meaning_share", "example_count", "expected"),
    [
        ([("certain", "decided", 0)], 1, 0, (0, None)),
        ([("certain", "decided", 0)], 1, 500, (0, None)),
        ([("stated", "decided", 0.5)], 0, 0, (0.5, None)),
        ([("certain", "decided", 1), ("possible", "decided", 0)], 0, 0, (1, None)),
        ([("certain", "decided", 1), ("certain", "unparsed")], 0, 0, (1, None)),
        ([("certain", "decided", 1), ("certain", "decided", 0)], 1, 0, (0, "uncertain_kind")),
        ([("certain", "decided", 1), ("certain", "uncertain", 1)], 1, 0, (1, "uncertain_kind")),
        ([("certain", "uncertain", 1)], 0, 0, (1, "uncertain_verdict")),
        ([("certain", "uncertain", 1)], 0, 20, (0, "uncertain_verdict")),
        ([("certain", "unparsed")], 1, 500, (1, "unparsed_answer")),
        ([("possible", "decided", 1)], 1, 0, (1, None)),
        ([("possible", "decided", 0)], 0.3, 0, (0, None)),
        ([("possible", "decided", 1)], 0, 0, (1, "uncertain_kind")),
        ([("possible", "decided", 1), ("possible", "decided", 0)], 1, 0, (0, "uncertain_kind")),
        ([("possible", "unparsed")], 1, 0, (1, "unparsed_answer")),
        ([("possible", "unparsed")], 1, 20, (1, None)),
    ],
)
def test_verdicts_and_the_meaning_grade_give_share_and_reason(verdicts, meaning_share, example_count, expected):
    meaning_grade = Grade(label="correct" if meaning_share == 1 else "incorrect", share=meaning_share, confidence=0.99)
    scale = GradeScale("correct", "incorrect", example_count)
    result = apply_verdicts(meaning_grade, [create_verdict(*fields) for fields in verdicts], scale, is_settled=False)
    assert (result.share, result.reviewReason) == expected


def create_rows(question, target, scores_by_answer):
    answers, scores = list(scores_by_answer), list(scores_by_answer.values())
    return pd.DataFrame({"question": question, "target": target, "answer": answers, "score": scores})


def test_similarity_to_a_graded_answer_does_not_override_a_verdict():
    scores = {f"It fell on {day} November 1989": 0 for day in range(10, 31)} | {"It fell on 9 November 1989": None}
    result = grade(create_rows("When did it fall?", "9 Nov 1989", scores), "en").iloc[-1]
    assert (result.score, result.review) == (1, False)


def test_a_grade_for_another_capitalization_does_not_override_a_verdict():
    grades = grade(create_rows("What is the genotype of a carrier?", "Aa", {"Aa": 1, "aa": None}), "en")
    assert grades.score.tolist() == [1, 0]


def test_an_overruled_verdict_sends_those_with_its_evidence_to_review(tmp_path):
    question = "When did it fall?", "9 November 1989"
    model = train(create_rows(*question, {"10 November 1989": 1, "9.11.1988": 0}), "en", out=tmp_path).model
    answers = ["10 November 1989", "10 Nov 1989", "9 October 1989", "Nov 9, 1989"]
    grades = grade(create_rows(*question, dict.fromkeys(answers)), model=model)
    assert grades.score.tolist() == [1, 0, 0, 1]
    assert grades.review_reason.tolist() == ["", ReviewReason.DISPUTED_VERDICT.value, "", ""]


def test_graded_answers_to_closed_questions_leave_free_text_unchanged():
    answers = dict.fromkeys(["It has a lower density than water.", "Ice is less cold.", "It is less dense."])
    prose = create_rows("Why does ice float?", "Ice is less dense than liquid water.", answers)
    dates = create_rows("When did it fall?", "9 November 1989", {f"{day} November 1989": 0 for day in range(1, 9)})
    mixed_scores = grade(pd.concat([prose, dates], ignore_index=True), "en").score
    assert mixed_scores[:3].tolist() == grade(prose, "en").score.tolist()


def test_only_a_decided_failure_is_diagnosed_as_a_contradiction():
    grades = grade(create_rows("When did it fall?", "9 November 1989", dict.fromkeys(["9 May 1989", "1989"])), "en")
    assert grades.diagnosis.tolist() == ["contradiction", "missing concept"]


def test_the_symbols_of_a_formula_are_not_aligned():
    session = GradingSession("standard", "en", {})
    [prediction] = session.grade_answers(
        session.read_answers(create_rows("Ohm's law?", "U = R * I", {"I = U/R": None}))
    )
    assert (prediction.score, prediction.alignment.target, prediction.alignment.pairs) == (1, "U = R * I", [])


def test_a_composer_adds_a_kind():
    grades = grade(ROOT / "examples/colors/answers.csv", "en", pipeline=ROOT / "examples/colors/pipeline.xml")
    assert grades.kind.tolist() == ["color"] * 3
    assert (grades.score[:2].tolist(), grades.review.tolist()) == ([1, 0], [False, False, True])
