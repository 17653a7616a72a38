"""The review policy, and the reasons that it records in the CAS, the tables and the report."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from grade_examples import TABLE_NAMES, read_rows
from lxml import html

from cas_pipeline import grade
from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.grading.duplicates import propagate_grades
from cas_pipeline.assessment.grading.prediction import create_failed_prediction, read_prediction
from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason, read_review_reason
from cas_pipeline.assessment.grading.session import GradingSession
from cas_pipeline.cas import load_cas
from cas_pipeline.engine.job import Job
from cas_pipeline.layers import assessment as layers
from cas_pipeline.layers.assessment import Grade


def test_the_reason_with_the_highest_priority_is_recorded():
    findings = {ReviewReason.ESTIMATED_SCORE: True, ReviewReason.EVASION: True, ReviewReason.CONFLICT: False}
    annotation = ReviewPolicy(min_confidence=0.8).mark_grade(Grade(confidence=0.5), findings)
    assert (annotation.review, annotation.reviewReason) == (True, "evasion")


@pytest.mark.parametrize(("confidence", "expected"), [(0.79, ReviewReason.LOW_CONFIDENCE), (0.8, None)])
def test_a_confidence_below_the_minimum_needs_review(confidence, expected):
    assert read_review_reason(ReviewPolicy(min_confidence=0.8).mark_grade(Grade(confidence=confidence))) is expected


def test_a_teachers_grade_cancels_only_the_earlier_decision():
    conflict = ReviewReason.CONFLICTING_DUPLICATES
    assert ReviewPolicy().select_reason({}, conflict, has_teacher_grade=True) is None
    assert ReviewPolicy().select_reason({conflict: True}, has_teacher_grade=True) is conflict


def test_a_teachers_grade_does_not_cancel_a_failure():
    graded = Answer("1", Question("Why?", ()), "Because.", judgement=Judgement("correct", 1.0))
    answers, failed = [graded, replace(graded, id="2", judgement=None)], create_failed_prediction("Timeout")
    predictions = propagate_grades(answers, [failed, failed], LabelSet())
    assert [prediction.review_reason for prediction in predictions] == [ReviewReason.GRADING_FAILED] * 2


def test_jobs_that_the_caller_has_graded_follow_the_teachers_grades_of_duplicates():
    question = Question("Why?", (Target("1", "It rains."),))
    rows = [("a", 1.0), ("a", None), ("b", 1.0), ("b", 0.0), ("b", None), ("c", None)]
    answers = [
        Answer(str(index), question, text, judgement=None if score is None else Judgement(f"{score:g}", score))
        for index, (text, score) in enumerate(rows)
    ]
    jobs = [Job(create_answer_cas(answer, "en")) for answer in answers]
    for job in jobs:
        job.cas.add(Grade(label="0", share=0.0, confidence=0.9))
    predictions = GradingSession(None, "en", {}).grade_jobs(answers, jobs)
    assert [(predictions[index].score, predictions[index].review_reason) for index in (1, 4, 5)] == [
        (1.0, None),
        (0.0, ReviewReason.CONFLICTING_DUPLICATES),
        (0.0, None),
    ]


@pytest.mark.parametrize("code", [None, "from_another_engine"])
def test_a_review_flag_without_a_known_reason_is_kept(code):
    assert read_review_reason(Grade(review=True, reviewReason=code)) is ReviewReason.LOW_CONFIDENCE


def test_every_reason_is_documented():
    page = (Path(__file__).parents[2] / "docs/safeguards.md").read_text(encoding="utf-8")
    assert [reason for reason in ReviewReason if f"| `{reason.code}` | {reason.value[:-1]}" not in page] == []


def test_every_output_has_the_reason(tmp_path):
    table = pd.DataFrame(
        {"question": "Who stole the ring?", "target": "We do not know.", "answer": ["I don't know", "We do not know."]}
    )
    expected = [ReviewReason.EVASION.value, ""]
    assert grade(table, "en", out=tmp_path, xmi=True).review_reason.tolist() == expected
    assert [[row["review_reason"] for row in read_rows(tmp_path / name)] for name in TABLE_NAMES] == [expected] * 2
    assert html.parse(tmp_path / "report.html").xpath("//p[contains(@class, 'reason')]/text()") == expected[:1]
    assert [annotation.reviewReason for annotation in load_cas(tmp_path / "xmi/1.xmi").select(Grade)] == ["evasion"]


@pytest.mark.parametrize(
    ("language", "answer", "is_training_duplicate", "expected"),
    [
        ("fr", "Il ne pleut pas.", False, ReviewReason.NO_LANGUAGE_RULES),
        ("fr", "Il ne pleut pas.", True, None),
        ("fr", " Il  pleut.", False, None),
        ("fr", " ", False, None),
        ("de", "Il ne pleut pas.", False, None),
    ],
)
@pytest.mark.parametrize("share", [0.0, 1.0])
def test_a_language_without_rules_needs_review(language, answer, is_training_duplicate, expected, share):
    cas = create_answer_cas(Answer("1", Question("Et dehors ?", (Target("1", "Il pleut."),)), answer), language)
    [target] = cas.get_view("target").select(layers.Target)
    cas.add(layers.TargetGrade(target, taught=is_training_duplicate))
    cas.add(annotation := Grade(target, share=share, confidence=1.0))
    assert read_prediction(cas, 1).review_reason is expected
    assert read_review_reason(ReviewPolicy().check_language(cas, annotation)) is expected


@pytest.mark.parametrize(("code", "expected_basis"), [("low_confidence", "model"), (None, ""), ("plagiarism", "")])
def test_only_the_graders_own_flag_is_left_to_the_stopping_rule(code, expected_basis):
    cas = create_answer_cas(Answer("1", Question("Why?", (Target("1", "It rains."),)), "Rain."), "en")
    cas.add(Grade(label="correct", share=1.0, confidence=0.9, review=True, reviewReason=code, basis="model"))
    assert read_prediction(cas, 1).basis == expected_basis
