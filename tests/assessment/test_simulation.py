import json
from dataclasses import replace

import pandas as pd
import pytest
from comic_examples import EXAMPLE
from hypothesis import given
from hypothesis import strategies as st

from cas_pipeline import evaluate
from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.experiments.class_samples import SimulationSettings
from cas_pipeline.assessment.experiments.simulation import ReviewSimulation, SimulatedTeacher
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewReason
from cas_pipeline.assessment.grading.session import GradingSession
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.assessment import GoldGrade

PASSED = GradePrediction("correct", 5.0, 0.9)
UNDER_REVIEW = replace(PASSED, review_reason=ReviewReason.LOW_CONFIDENCE)
RANKED = replace(UNDER_REVIEW, grade_next=1)


def create_answers(scores_by_text, question_id="q"):
    question = Question("Why?", (), id=question_id)
    return [
        Answer(f"{question_id}.{number}", question, text, max_score=5, judgement=Judgement("x", score, True, False))
        for number, (text, score) in enumerate(scores_by_text)
    ]


def get_ids(answers):
    return [answer.id for answer in answers]


def create_corpus(*answer_counts):
    groups = ([(str(number), 5) for number in range(count)] for count in answer_counts)
    return [answer for index, group in enumerate(groups) for answer in create_answers(group, f"q{index}")]


def test_the_teacher_grades_ranked_rows_or_else_those_under_review():
    teacher = SimulatedTeacher(create_answers([("a", 5), ("b", 5), ("c", 5)]), None, None)
    audited = replace(PASSED, grade_next=2)
    assert teacher.select_answers([UNDER_REVIEW, RANKED, audited]) == [1, 2]
    assert teacher.select_answers([UNDER_REVIEW, UNDER_REVIEW, PASSED]) == [0, 1]
    assert teacher.select_answers([PASSED, PASSED, audited]) == []
    teacher.grade_answers([0])
    assert teacher.select_answers([UNDER_REVIEW, PASSED, PASSED]) == []


def test_one_decision_covers_duplicates_and_each_is_measured_against_its_own_grade():
    teacher = SimulatedTeacher(create_answers([("a", 2), ("a ", 2), ("a", 3), ("b", 5), ("c", 0)]), None, None)
    teacher.grade_answers([0, 2])
    assert [answer.judgement and answer.judgement.score for answer in teacher.answers] == [2, None, None, None, None]
    assert teacher.effort == 1 / 3
    assert teacher.compute_agreement([PASSED] * 5) == 3 / 5


def test_a_duplicate_with_another_maximum_gets_the_same_share():
    first, second = create_answers([("a", 4), ("a", 8)])
    teacher = SimulatedTeacher([first, replace(second, max_score=10)], None, None)
    teacher.grade_answers([0])
    assert teacher.compute_agreement([PASSED] * 2) == 1


def test_both_scores_are_rounded_to_the_step():
    teacher = SimulatedTeacher(create_answers([("a", 3.5), ("b", 4.5), ("c", 4.25)]), 1, None)
    teacher.grade_answers([0])
    assert teacher.answers[0].judgement.score == 4
    assert teacher.compute_agreement([replace(PASSED, score=4.6)] * 3) == 2 / 3


@given(st.integers(0, 99), st.integers(1, 4), st.integers(1, 6))
def test_draws_are_spread_evenly_over_the_eligible_questions(seed, question_count, draw_count):
    settings = SimulationSettings([10], draw_count, question_count, seed=seed)
    tests = settings.sample_tests(create_corpus(8, 9, 10, 30), 10)
    sizes = pd.DataFrame([pd.Series([answer.question.id for answer in test]).value_counts() for test in tests])
    assert len(tests) == draw_count and all(len(set(get_ids(test))) == len(test) for test in tests)
    assert (sizes.count(axis=1) == min(question_count, 3)).all()
    assert {(name, size) for name in sizes for size in sizes[name].dropna()} <= {("q1", 9), ("q2", 10), ("q3", 10)}
    assert sizes.count().max() - sizes.count().min() <= 1


def test_a_sample_is_kept_with_more_draws_and_within_a_larger_class():
    corpus = create_corpus(40, 40)
    [small], (large, other) = (SimulationSettings([], n).sample_tests(corpus, 10 * n) for n in (1, 2))
    assert set(get_ids(small)) < set(get_ids(large)) != set(get_ids(other))


@pytest.fixture(scope="module")
def session():
    return GradingSession("standard", "de", {"workers": 0})


def record_rounds(session, answers, monkeypatch):
    """Return the answers, the gold grades in the CASes, and the predictions of each round."""
    flow, rounds = Flow(session.pipeline, "de"), []
    jobs = flow.annotate([create_answer_cas(answer, "de") for answer in answers], collect=True)

    def regrade_jobs(flow, answers, jobs):
        predictions = GradingSession.regrade_jobs(session, flow, answers, jobs)
        rounds.append((answers, [[gold.origin for gold in job.cas.select(GoldGrade)] for job in jobs], predictions))
        return predictions

    monkeypatch.setattr(session, "regrade_jobs", regrade_jobs)
    simulation = ReviewSimulation(session, flow, dict(zip(get_ids(answers), jobs, strict=True)), SimulationSettings([]))
    return rounds, simulation.iter_rounds(answers)


def test_the_grades_of_ungraded_answers_change_no_round(session, monkeypatch):
    answers = [answer for answer in session.read_answers(EXAMPLE) if answer.judgement][:24]
    before, states = record_rounds(session, answers, monkeypatch)
    next(states), next(states)
    revealed_answers, origins, predictions = before[1]
    assert origins == [["review"] if answer.judgement else [] for answer in revealed_answers]
    assert 0 < origins.count(["review"]) < len(answers)

    other_grade = Judgement("teilweise richtig", 0.37, has_score=True)
    changed = [
        answer if revealed.judgement else replace(answer, judgement=other_grade, second_judgement=other_grade)
        for answer, revealed in zip(answers, revealed_answers, strict=True)
    ]
    after, states = record_rounds(session, changed, monkeypatch)
    next(states), next(states)
    assert after == before


def test_evaluate_reports_the_simulated_loop(command, tmp_path):
    options = "--simulate 8 --simulate 300 --draws 2 --question-count 2 --step 0.5 --agreement 95%"
    status, output = command(f"evaluate {EXAMPLE} --language de --cv none --out out {options}")
    assert status == 0 and "classes of 8, 2 draws: effort 0." in output and "Classes of 300 cannot" in output
    simulation = json.loads((tmp_path / "out/metrics.json").read_text())["standard"]["simulation"]
    assert (simulation["target"], simulation["step"], simulation["skipped_sizes"]) == (0.95, 0.5, [300])
    [result] = simulation["classes"]
    for draw in result["draws"]:
        rounds = pd.DataFrame(draw["rounds"])
        assert (len(draw["questions"]), draw["answers"]) == (2, 16)
        assert rounds.effort[0] == 0 and (rounds.effort.diff()[1:] > 0).all()
        assert (rounds.remaining > 0).tolist() == [True] * (len(rounds) - 1) + [False]
        assert (draw["effort"], draw["final_agreement"]) == tuple(rounds.iloc[-1][["effort", "agreement"]])
    assert result["effort"] == pytest.approx(pd.DataFrame(result["draws"]).effort.mean())
    assert "Agreement against effort" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"simulate": 300}, "class-size-too-large"),
        ({"simulate": [8, 0]}, "invalid-simulation"),
        ({"simulate": 7.5}, "invalid-simulation"),
        ({"simulate": 8, "draws": 1.5}, "invalid-simulation"),
        ({"simulate": 8, "step": 0}, "invalid-step"),
        ({"simulate": 8, "pipeline": "comic"}, "no-graded-answers"),
    ],
)
def test_an_impossible_simulation_is_rejected(raises_code, options, code):
    with raises_code(code):
        evaluate(EXAMPLE, "de", **options)
