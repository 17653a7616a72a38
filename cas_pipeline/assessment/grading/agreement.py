"""The stopping rule: passes as many grades as the teacher's target agreement allows, and estimates the result."""

import math
from collections import defaultdict
from collections.abc import Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import NamedTuple

lazy import numpy as np

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.normalization import get_duplicate_key
from cas_pipeline.assessment.grading.audit import select_audit_ids, select_test_answers
from cas_pipeline.assessment.grading.prediction import GradePrediction, needs_teacher_grade
from cas_pipeline.assessment.grading.review import MIN_CONFIDENCE, DecisionBasis, ReviewPolicy, ReviewReason

DEFAULT_AGREEMENT = 0.97
RULE_ERROR_RATE = 0.01
"""The highest error rate that is assumed for a grade that a rule has passed."""
AUDIT_PRIOR_ERRORS = 3.0
"""The confidences count as much as an audit in which this many errors were expected and found."""
_STOPPING_RULE_REASONS = (None, ReviewReason.LOW_CONFIDENCE)
_DRAW_COUNT = 4000


class AgreementEstimate(NamedTuple):
    """The state of the review loop."""

    agreement: float
    """The expected share of all answers whose points equal the teacher's, once all under review are graded."""
    lower: float
    """With `upper`, a 90% interval for `agreement`."""
    upper: float
    remaining_count: int
    """The number of distinct answers under review that the teacher has yet to grade."""
    graded_count: int
    """The number of distinct answers that the teacher has graded."""
    distinct_count: int


@dataclass
class _DuplicateSet:
    """The duplicates of one answer. The teacher's one decision covers all of them."""

    prediction: GradePrediction
    answers: list[Answer] = field(default_factory=list)

    @property
    def is_graded(self) -> bool:
        return self.answers[0].judgement is not None

    @property
    def is_passable(self) -> bool:
        """Whether the grade is the model's, and only its confidence could keep it under review."""
        prediction = self.prediction
        return prediction.basis == DecisionBasis.MODEL and prediction.review_reason in _STOPPING_RULE_REASONS

    def estimate_error_rate(self, error_ratio: float) -> float:
        """Return the probability that the points are wrong. `error_ratio` is the result of the audit."""
        error_rate = 1 - (self.prediction.confidence or 0.0)
        if self.prediction.basis == DecisionBasis.RULE:
            return min(error_rate, RULE_ERROR_RATE)
        return min(error_rate * error_ratio, 1.0)


class _AuditResult(NamedTuple):
    """The gamma posterior of the ratio of the actual errors to those that the confidences predict."""

    shape: float
    rate: float

    @property
    def error_ratio(self) -> float:
        return self.shape / self.rate


def apply_stopping_rule(
    answers: Sequence[Answer], predictions: Sequence[GradePrediction], agreement: float, audit_ids: Container[str]
) -> list[GradePrediction]:
    """Return `predictions` with the final decision on review for the grades of a calibrated model.

    Args:
        answers: All answers to a test.
        predictions: One for each answer. That of a graded audit answer must come from a model that has not seen it.
        agreement: The share of the answers whose final points are to equal the teacher's.
        audit_ids: The result of `select_audit_ids`, or no ids for no audit.
    """
    duplicate_sets = _group_duplicates(answers, predictions)
    error_ratio = _evaluate_audit(duplicate_sets, audit_ids).error_ratio
    reasons: dict[str, ReviewReason | None] = {}
    error_budget, candidates = (1 - agreement) * sum(len(item.answers) for item in duplicate_sets), []
    for item in (item for item in duplicate_sets if not item.is_graded):
        expected_errors = item.estimate_error_rate(error_ratio) * len(item.answers)
        if item.is_passable:
            candidates.append((expected_errors, item))
        elif not item.prediction.review:
            error_budget -= expected_errors
    # Each passed set saves one decision, so the sets with the fewest expected errors pass first.
    for expected_errors, item in sorted(candidates, key=itemgetter(0)):
        confidence = 1 - item.estimate_error_rate(max(error_ratio, 1))
        findings = {
            ReviewReason.LOW_CONFIDENCE: expected_errors >= error_budget,
            ReviewReason.AUDIT: item.answers[0].id in audit_ids,
        }
        reason = ReviewPolicy(MIN_CONFIDENCE).select_reason(findings, confidence=round(confidence, 9))
        error_budget -= 0 if reason else expected_errors
        reasons |= dict.fromkeys((answer.id for answer in item.answers), reason)
    return [
        replace(prediction, review_reason=reasons[answer.id]) if answer.id in reasons else prediction
        for answer, prediction in zip(answers, predictions, strict=True)
    ]


def estimate_agreement(answers: Sequence[Answer], predictions: Sequence[GradePrediction]) -> AgreementEstimate:
    """Return the state of the review loop for the `predictions` that a `GradingSession` has made for `answers`."""
    duplicate_sets = _group_duplicates(answers, predictions)
    audit = _evaluate_audit(duplicate_sets, select_audit_ids(answers))
    remaining_count, errors_by_size = 0, defaultdict[int, float](float)
    for item in duplicate_sets:
        if any(needs_teacher_grade(answer, item.prediction) for answer in item.answers):
            remaining_count += 1
        elif not item.is_graded:
            errors_by_size[len(item.answers)] += item.estimate_error_rate(audit.error_ratio)
    answer_count = max(sum(len(item.answers) for item in duplicate_sets), 1)
    error_counts = _summarize_error_count(errors_by_size, audit)
    agreement, lower, upper = (max(1 - count / answer_count, 0.0) for count in error_counts)
    graded_count = sum(item.is_graded for item in duplicate_sets)
    return AgreementEstimate(agreement, lower, upper, remaining_count, graded_count, len(duplicate_sets))


def _group_duplicates(answers: Sequence[Answer], predictions: Sequence[GradePrediction]) -> list[_DuplicateSet]:
    """Group the answers of the test itself. A graded answer comes first in its set, and supplies the prediction."""
    test_ids, duplicate_sets = {answer.id for answer in select_test_answers(answers)}, dict[Hashable, _DuplicateSet]()
    for answer, prediction in sorted(zip(answers, predictions, strict=True), key=lambda pair: not pair[0].judgement):
        if answer.id in test_ids:
            # Duplicates with another maximum may have other levels, and thus another confidence.
            key = get_duplicate_key(answer), answer.max_score
            duplicate_sets.setdefault(key, _DuplicateSet(prediction)).answers.append(answer)
    return list(duplicate_sets.values())


def _evaluate_audit(duplicate_sets: Sequence[_DuplicateSet], audit_ids: Container[str]) -> _AuditResult:
    """Compare the teacher's points with the model's on the audited answers for which it has `MIN_CONFIDENCE`."""
    actual_errors = expected_errors = AUDIT_PRIOR_ERRORS
    for item in duplicate_sets:
        answer, prediction = item.answers[0], item.prediction
        is_confident = (prediction.confidence or 0.0) >= MIN_CONFIDENCE and prediction.basis == DecisionBasis.MODEL
        if answer.judgement and answer.id in audit_ids and is_confident:
            actual_errors += not math.isclose(prediction.score or 0.0, answer.judgement.score, abs_tol=1e-3)
            expected_errors += item.estimate_error_rate(1.0)
    return _AuditResult(actual_errors, expected_errors)


def _summarize_error_count(errors_by_size: Mapping[int, float], audit: _AuditResult) -> tuple[float, float, float]:
    """Return the mean, the 95th and the 5th percentile of the number of answers with wrong points.

    `errors_by_size` has the expected number of wrong duplicate sets of each size. Their counts are Poisson variables
    with one uncertain factor, which stands for the error of the calibration.
    """
    random = np.random.default_rng(0)
    sizes, means = np.array(list(errors_by_size)), np.array(list(errors_by_size.values()))
    factors = random.gamma(audit.shape, 1 / audit.shape, _DRAW_COUNT)
    upper, lower = np.quantile(random.poisson(np.outer(factors, means)) @ sizes, [0.95, 0.05])
    mean = float(means @ sizes)
    return mean, max(float(upper), mean), min(float(lower), mean)
