"""The distribution of a score over criteria, and rubrics in the report."""

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, RubricItem
from cas_pipeline.assessment.grading.criteria import SCORE_TOLERANCE, CriterionOutcome, allocate_score, build_outcomes
from cas_pipeline.assessment.grading.prediction import GradePrediction, adapt_criteria
from cas_pipeline.assessment.outputs.grade_table import build_grade_rows
from cas_pipeline.assessment.reports.grades import write_report
from cas_pipeline.layers.llm import LlmCriterionEstimate
from cas_pipeline.layers.rubric import Criterion, CriterionEstimate

OUTCOMES = (
    CriterionOutcome(1, "Names <b>ice</b> & snow.", 1, 0.9, (0, 3)),
    CriterionOutcome(2, "Says that it melts.", 1, 0.2, (0, 9)),
    CriterionOutcome(3, "Says why.", 2, 0.6, (10, 17)),
)


@pytest.mark.parametrize(
    ("score", "max_score", "expected"),
    [
        (0, 4, [(False, 0), (False, 0), (False, 0)]),
        (1, 4, [(True, 1), (False, 0), (False, 0)]),
        (2, 4, [(True, 1), (True, 1), (False, 0)]),
        (3, 4, [(True, 1), (False, 0), (True, 2)]),
        (4, 4, [(True, 1), (True, 1), (True, 2)]),
        (2.5, 4, [(True, 1), (False, 0), (False, 1.5)]),
        (2, 2, [(True, 1), (False, 0), (True, 1)]),
    ],
)
def test_the_most_probable_criteria_earn_the_score(score, max_score, expected):
    assert [(outcome.met, outcome.points) for outcome in allocate_score(OUTCOMES, score, max_score)] == expected


@given(st.lists(st.tuples(st.sampled_from([0, 0.5, 1, 2, 10 / 3]), st.floats(0, 1)), max_size=12), st.floats(0, 1))
def test_points_add_up_to_any_score_with_at_most_one_partial_criterion(criteria, share):
    outcomes = [CriterionOutcome(number, "", *fields) for number, fields in enumerate(criteria, 1)]
    max_score = sum(points for points, _ in criteria)
    results = allocate_score(outcomes, share * max_score, max_score)
    assert sum(result.points for result in results) == pytest.approx(share * max_score, abs=1.01 * SCORE_TOLERANCE)
    assert all(0 <= result.points <= round(result.max_points, 6) for result in results)
    assert sum(result.points > 0 and not result.met for result in results) <= 1


def test_a_language_model_decides_and_the_matcher_supplies_the_span():
    criterion = Criterion(1, 2.0, "Says why.")
    estimates = [CriterionEstimate(4, 9, criterion, 0.1), LlmCriterionEstimate(0, 0, criterion, 0.8)]
    assert build_outcomes([criterion], estimates, 4) == [CriterionOutcome(1, "Says why.", 4, 0.8, (4, 9), True, 4)]


@pytest.mark.parametrize(("score", "missing"), [(1, "Says that it melts; Says why"), (4, "")])
def test_missing_follows_the_score_that_is_shown(score, missing):
    assert adapt_criteria(GradePrediction(missing="Other", criteria=OUTCOMES), score, 4).missing == missing


def render_page(tmp_path, answers, predictions):
    rows = build_grade_rows(answers, predictions)
    write_report(path := tmp_path / "report.html", answers, predictions, rows, [], "standard", "en")
    return lxml.html.fromstring(path.read_bytes())


def select_texts(page, xpath):
    return [" ".join(element.text_content().split()) for element in page.xpath(xpath)]


def test_the_report_shows_the_criteria_for_the_teachers_score(tmp_path):
    question = Question("Why?", (), criteria=tuple(RubricItem(o.max_points, "x < y") for o in OUTCOMES))
    answer = Answer("1", question, "Ice melts in <sun", max_score=4, judgement=Judgement("partially correct", 2))
    page = render_page(tmp_path, [answer], [GradePrediction("correct", 4, 0.7, criteria=OUTCOMES)])
    assert select_texts(page, "//header//dd") == ["x < y (1 point)", "x < y (1 point)", "x < y (2 points)"]
    assert select_texts(page, "//ul[@class='criteria']/li") == [
        "✓ Met 1 Names <b>ice</b> & snow. 1/1",
        "✓ Met 2 Says that it melts. 1/1",
        "✗ Not met 3 Says why. 0/2",
    ]
    marks = [(mark.text, mark.get("data-n"), mark.get("title")) for mark in page.xpath("//td/div/mark")]
    assert marks == [("Ice", "1", "Criterion 1, 2"), (" melts", "2", "Criterion 2")]
    assert select_texts(page, "//div[@id='status']/p")[0] == "Distinct answers: 1. Graded by you: 1. Under review: 0."


def test_the_report_shows_the_level_reached(tmp_path):
    question = Question("Why?", (), levels=(RubricItem(1, "Some."), RubricItem(2, "All.")))
    scores = {"a": 2, "b": 1.5, "c": 0}
    answers = [Answer(text, question, text, max_score=2) for text in scores]
    page = render_page(tmp_path, answers, [GradePrediction("correct", score, 0.9) for score in scores.values()])
    assert select_texts(page, "//header//dt") == ["Level 2", "Level 1"]
    assert select_texts(page, "//p[@class='level']") == ["Level 2 All.", "Between levels 1 and 2"]
    assert not page.xpath("//*[contains(@class, 'target')]")
