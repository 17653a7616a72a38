"""The stopping rule, the audit and the estimate of the final agreement."""

from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, Target
from cas_pipeline.assessment.grading.active_learning import rank_answers
from cas_pipeline.assessment.grading.agreement import apply_stopping_rule, estimate_agreement
from cas_pipeline.assessment.grading.audit import select_audit_ids, select_test_answers
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.assessment.grading.session import GradingSession
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.readers import read_answers

QUESTION = Question("Why?", (Target("1", "It rains."),))
RIGHT, WRONG = Judgement("correct", 1.0), Judgement("incorrect", 0.0)


def create_prediction(confidence, reason=ReviewReason.LOW_CONFIDENCE, basis="model", **fields):
    return GradePrediction("correct", 1.0, confidence, reason, basis=basis, **fields)


def create_answers(count, table="class.csv", **fields):
    return [
        Answer(f"{table}{index}", QUESTION, f"{table} {index}", source=f"{table}, line {index}", **fields)
        for index in range(count)
    ]


def grade_audit(answers, judgement=RIGHT):
    audit_ids = select_audit_ids(answers)
    return [replace(answer, judgement=judgement) if answer.id in audit_ids else answer for answer in answers]


def list_passed(answers, predictions, agreement=0.97):
    audit_ids = select_audit_ids(answers)
    pairs = zip(answers, apply_stopping_rule(answers, predictions, agreement, audit_ids), strict=True)
    return [(answer, prediction) for answer, prediction in pairs if not (answer.judgement or prediction.review)]


def create_predictions(answers, confidence, audit_confidence=0.5):
    return [create_prediction(audit_confidence if answer.judgement else confidence) for answer in answers]


@pytest.mark.parametrize(("agreement", "expected_count"), [(1.0, 0), (0.99, 8), (0.97, 25), (0.8, 95)])
def test_grades_pass_until_their_expected_errors_reach_the_budget(agreement, expected_count):
    answers = grade_audit(create_answers(100))
    assert len(list_passed(answers, create_predictions(answers, 0.881), agreement)) == expected_count


@pytest.mark.parametrize(("confidence", "expected_count"), [(0.799, 0), (0.8, 95)])
def test_no_target_passes_a_confidence_below_the_minimum(confidence, expected_count):
    answers = grade_audit(create_answers(100))
    assert len(list_passed(answers, create_predictions(answers, confidence), 0.5)) == expected_count


def test_a_rules_grade_passes_at_any_target_and_is_not_audited():
    answers = create_answers(40)
    assert len(list_passed(answers, [create_prediction(0.9, None, "rule")] * 40, 1.0)) == 40


@pytest.mark.parametrize("reason", sorted(set(ReviewReason) - {ReviewReason.LOW_CONFIDENCE}, key=str))
def test_the_stopping_rule_lifts_no_other_reason(reason):
    answers = grade_audit(create_answers(10))
    assert list_passed(answers, [create_prediction(0.999, reason)] * 10, 0.5) == []


def test_duplicates_cost_as_many_errors_as_they_have_answers():
    singles = create_answers(90)
    answers = grade_audit([*singles, *(Answer(f"copy {index}", QUESTION, "popular") for index in range(10))])
    predictions = [create_prediction(0.95 if answer.text == "popular" else 0.9) for answer in answers]
    passed_texts = {answer.text for answer, _ in list_passed(answers, predictions)}
    assert len(passed_texts) >= 29
    assert "popular" not in passed_texts


def test_last_years_table_does_not_enlarge_the_budget():
    answers = grade_audit(create_answers(100))
    with_last_year = [*create_answers(1000, "last.csv", judgement=RIGHT), *answers]
    assert len(list_passed(with_last_year, create_predictions(with_last_year, 0.881))) == 25
    assert estimate_agreement(with_last_year, create_predictions(with_last_year, 0.881)).distinct_count == 100


def test_rows_that_arrived_graded_are_in_the_test_unless_they_are_read_from_a_grade_table():
    table = pd.DataFrame({"question": "Why?", "target": "It rains.", "answer": list("abc"), "score": [1, None, None]})
    answers = read_answers(table, "en")
    assert select_test_answers(answers) == answers
    grade_table = pd.DataFrame(build_grade_rows(answers, [create_prediction(0.5)] * 3))
    grade_table.loc[1, "score"] = 0
    assert [answer.text for answer in select_test_answers(read_answers(grade_table, "en"))] == ["b", "c"]


@pytest.mark.parametrize(
    "prediction", [create_prediction(0.5, ReviewReason.CONFLICTING_DUPLICATES), GradePrediction(error="Too long.")]
)
def test_a_graded_answer_that_keeps_a_review_reason_does_not_prolong_the_loop(prediction):
    answers = [*create_answers(1, judgement=RIGHT), Answer("ungraded", QUESTION, "text", source="class.csv, line 9")]
    estimate = estimate_agreement(answers, [prediction] * 2)
    assert (estimate.graded_count, estimate.remaining_count) == (1, 1)


@pytest.mark.parametrize(
    ("confidence", "agreement", "needs_review"), [(0.98, 0.97, False), (0.96, 0.97, True), (1, 1, True)]
)
def test_without_an_audit_one_answer_passes_if_its_confidence_exceeds_the_target(confidence, agreement, needs_review):
    [prediction] = apply_stopping_rule(create_answers(1), [create_prediction(confidence)], agreement, audit_ids=())
    assert prediction.review == needs_review


def test_the_audit_depends_only_on_the_texts():
    answers = create_answers(200)
    graded = [replace(answer, judgement=WRONG, previous_judgements=(None,)) for answer in answers[:90]]
    assert len(select_audit_ids(answers)) == 10
    assert select_audit_ids([*reversed(answers[90:]), *graded]) == select_audit_ids(answers)


def test_audited_answers_stay_under_review_and_are_mixed_into_the_ranks():
    answers = create_answers(100)
    audit_ids = select_audit_ids(answers)
    predictions = [create_prediction(0.99 if answer.id in audit_ids else 0.5) for answer in answers]
    predictions = apply_stopping_rule(answers, predictions, 0.97, audit_ids)
    ranked = rank_answers(answers, predictions, [answer.text for answer in answers], audit_ids)
    audited = [prediction for prediction in ranked if prediction.review_reason is ReviewReason.AUDIT]
    assert len(audited) == 5
    assert [prediction.grade_next for prediction in audited if prediction.grade_next] == [10]


def test_errors_in_the_audit_pass_fewer_grades():
    counts = []
    for judgement in (RIGHT, WRONG):
        answers = grade_audit(create_answers(200), judgement)
        counts.append(len(list_passed(answers, create_predictions(answers, 0.9, audit_confidence=0.9))))
    assert counts[0] > 60
    assert counts[1] == 0


def test_the_audit_corrects_the_estimate_for_an_overconfident_grader():
    answers = create_answers(4000)
    audit_ids = select_audit_ids(answers)
    wrong_ids = sorted(audit_ids)[:30]
    answers = [
        replace(answer, judgement=WRONG if answer.id in wrong_ids else RIGHT) if answer.id in audit_ids else answer
        for answer in answers
    ]
    estimate = estimate_agreement(answers, [create_prediction(0.95, None)] * len(answers))
    assert estimate.lower < 1 - 0.15 * 0.95 < estimate.upper < 0.95


@given(
    st.lists(st.tuples(st.integers(0, 25), st.floats(0, 1), st.booleans()), min_size=1, max_size=60),
    st.floats(0.5, 1),
)
def test_the_estimate_meets_the_target_and_counts_what_remains(rows, agreement):
    confidences = {text: confidence for text, confidence, _ in rows}
    answers = [
        Answer(str(index), QUESTION, str(text), judgement=RIGHT if is_graded else None)
        for index, (text, _, is_graded) in enumerate(rows)
    ]
    graded_texts = {answer.text for answer in answers if answer.judgement}
    predictions = [
        create_prediction(
            confidences[int(answer.text)], None if answer.text in graded_texts else ReviewReason.LOW_CONFIDENCE
        )
        for answer in answers
    ]
    predictions = apply_stopping_rule(answers, predictions, agreement, select_audit_ids(answers))
    estimate = estimate_agreement(answers, predictions)
    assert agreement - 1e-9 <= estimate.agreement
    assert 0 <= estimate.lower <= estimate.agreement <= estimate.upper <= 1
    under_review = {answer.text for answer, prediction in zip(answers, predictions, strict=True) if prediction.review}
    assert (estimate.remaining_count, estimate.graded_count) == (len(under_review), len(graded_texts))


def test_a_pipeline_without_calibration_rejects_a_target(raises_code):
    with raises_code("uncalibrated-pipeline"):
        GradingSession("comic", "de", {"agreement": 0.9})


WRONG_ANSWERS = [
    "It is cold.",
    "The wind holds it up.",
    "It is hard.",
    "Fish push it.",
    "Ice is less dense than liquid air.",
]


def grade_ice_question(scores_by_answer):
    """Return the predictions for `scores_by_answer`, after the teacher has failed the `WRONG_ANSWERS`."""
    scores = dict.fromkeys(WRONG_ANSWERS, 0) | scores_by_answer
    table = pd.DataFrame({"answer": list(scores), "score": list(scores.values())})
    session = GradingSession("standard", "en", {})
    answers = session.read_answers(
        table.assign(question="Why does ice float?", target="Ice is less dense than liquid water.")
    )
    return session.grade_answers(answers, predict_graded=False)[len(WRONG_ANSWERS) :]


def test_examples_that_are_all_wrong_fail_no_answer_without_review():
    predictions = grade_ice_question({"Ice is less dense than water.": None, "Its molecules are further apart.": None})
    assert [prediction.review_reason for prediction in predictions] == [ReviewReason.FEW_EXAMPLES] * 2


def test_one_grade_accepts_a_difference_for_the_other_answers_that_have_it():
    _, same, other = grade_ice_question(
        {
            "Ice is less dense than water.": 1,
            "Because ice is less dense than water": None,
            "Ice is less clear than water.": None,
        }
    )
    assert (same.score, other.review) == (1, True)
    assert same.review_reason in (None, ReviewReason.AUDIT, ReviewReason.LOW_CONFIDENCE)
