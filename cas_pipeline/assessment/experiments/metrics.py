"""Computes metrics.json: agreement with the gold grades, baselines, intervals and significance tests."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

import numpy as np
from scipy.special import stdtr

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.experiments.extractors import compute_statement_metrics
from cas_pipeline.assessment.experiments.protocol import Protocol
from cas_pipeline.assessment.experiments.trial import Record, Trial
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.readers.students import qualify_namesakes
from cas_pipeline.learning.figures import (
    Figures,
    compute_confidence_figures,
    compute_scale_figures,
    label_figures,
    score_figures,
)
from cas_pipeline.learning.significance import (
    compute_bootstrap_intervals,
    compute_kendalls_w,
    run_mcnemar_test,
    run_paired_t_test,
)

HUMAN_RATERS = ("teacher", "second rater")

type _Grades = Sequence[Judgement | GradePrediction]


def compute_metrics(trials: Sequence[Trial], failure_count: int, alpha: float) -> dict[str, Record]:
    """Return the metrics by pipeline, averaged over seeds. Intervals, tests and statements are of the first seed."""
    protocol, metrics_by_pipeline = trials[0].protocol, {}
    baselines = {"majority": _compute_majority_accuracy(protocol), "human": _compute_human_agreement(protocol)}
    for trial in trials:
        runs = [_compute_run_metrics(trial, index) for index in range(len(trial.runs))]
        gold, predicted = _get_grades(trial, 0)
        metrics: Record = {"n": len(gold), "failed": failure_count + len(protocol.test_answers) - len(gold)}
        metrics |= {name: _compute_mean([run[name] for run in runs]) for name in runs[0]}
        if runs[1:] and gold:
            metrics["accuracy_sd"] = stdev(run["accuracy"] or 0 for run in runs)
        intervals = compute_bootstrap_intervals(*_get_labels(gold, predicted), *_get_scores(gold, predicted))
        metrics |= baselines | {"intervals": intervals, "kendall": _compute_concordance(trial)}
        if statements := compute_statement_metrics(protocol.test_answers, trial.statements):
            metrics["statements"] = statements
        if protocol.is_synthetic:
            metrics["synthetic"] = True
        if trial is not trials[0]:
            metrics |= _compare_trials(trials[0], trial, alpha)
        metrics_by_pipeline[trial.name] = metrics
    return metrics_by_pipeline


def _get_grades(trial: Trial, run_index: int) -> tuple[list[Judgement], list[GradePrediction]]:
    results = list(trial.iter_results(run_index))
    return [gold for _, gold, _ in results], [prediction for _, _, prediction in results]


def _get_labels(*columns: _Grades) -> list[list[str]]:
    return [[grade.label or "" for grade in column] for column in columns]


def _get_scores(*columns: _Grades) -> list[list[float]]:
    return [[grade.score or 0.0 for grade in column] for column in columns]


def _compute_agreement(gold: _Grades, predicted: _Grades) -> Figures:
    return label_figures(*_get_labels(gold, predicted)) | score_figures(*_get_scores(gold, predicted))


def _compute_run_metrics(trial: Trial, run_index: int) -> Figures:
    gold, predicted = _get_grades(trial, run_index)
    answers = [answer for answer, _, _ in trial.iter_results(run_index)]
    numbers: dict[Question, int] = {}
    questions = [numbers.setdefault(answer.question, len(numbers)) for answer in answers]
    maxima = [answer.max_score for answer in answers]
    is_correct = list(map(_is_correct, gold, predicted, strict=True))
    confidences = [prediction.confidence or 0 for prediction in predicted]
    needs_review = [prediction.review for prediction in predicted]
    gold_scores, predicted_scores = _get_scores(gold, predicted)
    return (
        _compute_agreement(gold, predicted)
        | compute_scale_figures(gold_scores, predicted_scores, maxima, questions)
        | compute_confidence_figures(is_correct, confidences, needs_review)
    )


def _is_correct(gold: Judgement, prediction: GradePrediction) -> bool:
    """The confidence of a calibrated grader refers to its points, and that of any other to its label."""
    if prediction.basis:
        return math.isclose(prediction.score or 0.0, gold.score, abs_tol=1e-3)
    return gold.label == prediction.label


def _compute_mean(values: Sequence[float | None]) -> float | None:
    return None if None in values else fmean(value or 0 for value in values)


def _compute_majority_accuracy(protocol: Protocol) -> float:
    """Return the accuracy of always predicting the most frequent training label."""
    training_labels, test_labels = (
        [answer.judgement.label for answer in answers if answer.judgement]
        for answers in (protocol.training_answers, protocol.test_answers)
    )
    [(majority_label, _)] = Counter(training_labels or test_labels).most_common(1)
    return test_labels.count(majority_label) / len(test_labels)


def _compute_human_agreement(protocol: Protocol) -> Record | None:
    pairs = [
        (answer.judgement, answer.second_judgement)
        for answer in protocol.test_answers
        if answer.judgement and answer.second_judgement
    ]
    return {"n": len(pairs), **_compute_agreement(*zip(*pairs, strict=True))} if pairs else None


def _compare_trials(baseline: Trial, trial: Trial, alpha: float) -> dict[str, Record]:
    """Scores are compared only if the data has any, and on the answers that both pipelines have scored."""
    is_correct = ([system.is_correct(*pair) for pair in enumerate(system.runs[0])] for system in (baseline, trial))
    tests: dict[str, Record] = {"mcnemar": run_mcnemar_test(*is_correct)._asdict()}
    rows = [
        (answer.judgement, first, second)
        for answer, first, second in zip(trial.protocol.test_answers, baseline.runs[0], trial.runs[0], strict=True)
        if answer.judgement and not (first.error or second.error)
    ]
    if any(gold.has_score for gold, _, _ in rows):
        scores = _get_scores(*zip(*rows, strict=True))
        tests |= {"williams": {"p": run_williams_test(*scores)}, "squared_errors": {"p": run_rmse_test(*scores)}}
    return {
        name: {"against": baseline.name, **test, "significant": test["p"] is not None and test["p"] < alpha}
        for name, test in tests.items()
    }


def run_williams_test(gold: Sequence[float], first: Sequence[float], second: Sequence[float]) -> float | None:
    """Return the two-sided p-value of Williams's test of two correlations with `gold`, or None if it is undefined."""
    if (n := len(gold)) < 4 or np.ptp([gold, first, second], axis=1).min() < 1e-9:
        return None
    matrix = np.corrcoef([gold, first, second])
    r_first, r_second, r_between = matrix[0, 1], matrix[0, 2], matrix[1, 2]
    variance = 2 * (n - 1) / (n - 3) * np.linalg.det(matrix) + ((r_first + r_second) / 2) ** 2 * (1 - r_between) ** 3
    if r_between > 1 - 1e-12 or variance <= 0:
        return None
    t = (r_first - r_second) * math.sqrt((n - 1) * (1 + r_between) / variance)
    return float(2 * stdtr(n - 3, -abs(t)))


def run_rmse_test(gold: Sequence[float], first: Sequence[float], second: Sequence[float]) -> float | None:
    """Return the p-value of the paired t-test of the squared errors."""
    return run_paired_t_test(np.subtract(first, gold) ** 2, np.subtract(second, gold) ** 2)[1]


def _collect_rater_scores(trial: Trial) -> list[tuple[Answer, list[float]]]:
    """Return each answer's scores by the human raters and, last, by the pipeline (Ince and Kutlu 2021, section 4).

    The second rater is included only if they have graded every answer.
    """
    results = list(trial.iter_results())
    rater_count = 2 if all(answer.second_judgement for answer, _, _ in results) else 1
    rows = []
    for answer, gold, prediction in results:
        judgements = filter(None, (gold, answer.second_judgement)[:rater_count])
        rows.append((answer, [*(judgement.score for judgement in judgements), prediction.score or 0]))
    return rows


def compute_student_totals(trial: Trial) -> dict[str, list[float]]:
    """Return each rater's total by student, sorted by the teacher's. Empty unless every answer has a student."""
    scored, rows_by_student = _collect_rater_scores(trial), defaultdict(list)
    for answer, (_, scores) in zip(qualify_namesakes([answer for answer, _ in scored]), scored, strict=True):
        rows_by_student[answer.student].append(scores)
    totals = {student: np.sum(rows, axis=0).round(6).tolist() for student, rows in rows_by_student.items()}
    return {} if "" in totals or len(totals) < 2 else dict(sorted(totals.items(), key=lambda pair: pair[::-1]))


def _compute_concordance(trial: Trial) -> Record | None:
    """Return Kendall's W over the students' totals, as in the paper, or else over the answers."""
    totals = compute_student_totals(trial)
    rows = list(totals.values()) or [scores for _, scores in _collect_rater_scores(trial)]
    result = compute_kendalls_w(rows)
    return result and {**result._asdict(), "raters": len(rows[0]), "over": "students" if totals else "answers"}


def run_question_t_tests(trial: Trial) -> Iterator[Record]:
    """Yield the paired t-test of each human rater's scores against the pipeline's, for each question."""
    rows_by_question = defaultdict(list)
    for answer, scores in _collect_rater_scores(trial):
        rows_by_question[answer.question].append(scores)
    for question, rows in rows_by_question.items():
        *human_scores, pipeline_scores = np.transpose(rows)
        for rater, rater_scores in zip(HUMAN_RATERS, human_scores, strict=False):
            t, p = run_paired_t_test(rater_scores, pipeline_scores)
            yield {
                "pipeline": trial.name,
                "question_id": question.id,
                "question": question.text,
                "rater": rater,
                "answers": len(rows),
                "rater_mean": round(float(rater_scores.mean()), 4),
                "pipeline_mean": round(float(pipeline_scores.mean()), 4),
                "t": t,
                "p": p,
            }
