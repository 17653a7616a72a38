"""Propagates a teacher's grades to duplicate answers."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.kinds import DEFAULT_KIND
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.data.normalization import Tolerance, get_duplicate_key, normalize_answer
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import DecisionBasis, ReviewPolicy, ReviewReason

type _TeacherGrade = tuple[str, float]
"""A label and its share of the points."""
_CASE_INSENSITIVE_KINDS = ("date", "list", "sequence")


def propagate_grades(
    answers: Sequence[Answer], predictions: Sequence[GradePrediction], labels: LabelSet
) -> list[GradePrediction]:
    """Return `predictions` with the teacher's grade for every answer that has a graded duplicate.

    An answer without one takes the grade of an answer that differs only in initial capitals or the final stop. A
    target does not lose points in that way, as 'Mg' would for 'mg'; it goes to review, as conflicting grades do. Nor
    does such a grade change the score in a closed question, where 'aa' is not 'Aa'.
    """
    duplicates, variants = (_index_grades(answers, level) for level in (Tolerance.SPACING, Tolerance.CAPITALIZATION))
    results = []
    for answer, prediction in zip(answers, predictions, strict=True):
        prediction = replace(prediction, label=prediction.label and labels.get_spelling(prediction.label))
        exact_grades = duplicates.get(get_duplicate_key(answer))
        grades = exact_grades or variants.get(get_duplicate_key(answer, Tolerance.CAPITALIZATION), set())
        penalizes_target = not exact_grades and any(share < 1 for _, share in grades) and _equals_target(answer)
        if not (exact_grades or penalizes_target) and _overrides_kind(grades, answer, prediction):
            grades = set()
        findings = {
            ReviewReason.GRADING_FAILED: prediction.error,
            ReviewReason.CAPITALIZATION_OF_TARGET: penalizes_target,
            ReviewReason.CONFLICTING_DUPLICATES: len(grades) > 1 and not penalizes_target,
        }
        reason = ReviewPolicy().select_reason(findings, prediction.review_reason, has_teacher_grade=bool(grades))
        if answer.judgement:
            prediction = _adapt_diagnosis(prediction, answer.judgement.score / answer.max_score)
        elif len(grades) == 1 and not penalizes_target:
            [(label, share)] = grades
            prediction = replace(
                prediction, label=label, score=share * answer.max_score, confidence=1.0, basis=DecisionBasis.RULE
            )
            prediction = _adapt_diagnosis(prediction, share)
        results.append(replace(prediction, review_reason=reason))
    return results


def _index_grades(answers: Sequence[Answer], tolerance: Tolerance) -> dict[Hashable, set[_TeacherGrade]]:
    grades: dict[Hashable, set[_TeacherGrade]] = defaultdict(set)
    for answer in answers:
        if judgement := answer.judgement:
            share = round(judgement.score / answer.max_score, 9)
            grades[get_duplicate_key(answer, tolerance)].add((judgement.label, share))
    return grades


def _overrides_kind(grades: set[_TeacherGrade], answer: Answer, prediction: GradePrediction) -> bool:
    is_open = prediction.review and prediction.kind in _CASE_INSENSITIVE_KINDS
    if is_open or prediction.kind in ("", DEFAULT_KIND) or prediction.score is None:
        return False
    return any(not math.isclose(share * answer.max_score, prediction.score, abs_tol=1e-3) for _, share in grades)


def _equals_target(answer: Answer) -> bool:
    targets = (answer.question.strip_markup(target.text) for target in answer.question.targets)
    return normalize_answer(answer.plain_text.strip(". ")) in (normalize_answer(text.strip(". ")) for text in targets)


def _adapt_diagnosis(prediction: GradePrediction, share: float) -> GradePrediction:
    """Remove the diagnosis and feedback that contradict a teacher's grade of `share` of the points."""
    if share >= 1:
        feedback = prediction.feedback and replace(prediction.feedback, incorrect=(), missing=())
        return replace(prediction, diagnosis="correct", missing="", feedback=feedback)
    return replace(prediction, diagnosis="") if prediction.diagnosis == "correct" else prediction
