"""The result of grading one answer, which every output consumes."""

import math
from dataclasses import dataclass, field, replace

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.markup import IMAGE_PLACEHOLDER
from cas_pipeline.assessment.feedback import Feedback, feedback_in
from cas_pipeline.assessment.grading.alignment import AnswerAlignment, read_alignment
from cas_pipeline.assessment.grading.criteria import CriterionOutcome, allocate_score, format_criterion, read_outcomes
from cas_pipeline.assessment.grading.review import (
    DecisionBasis,
    ReviewPolicy,
    ReviewReason,
    needs_language_rules,
    read_review_reason,
)
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.layers.assessment import Grade


@dataclass(frozen=True, slots=True)
class GradePrediction:
    """The model's grade for one answer. Without arguments, it stands for an answer that the model has not graded."""

    label: str | None = None
    score: float | None = None
    """In points, not rounded."""
    confidence: float | None = None
    review_reason: ReviewReason | None = None
    """The decision of `ReviewPolicy`."""
    diagnosis: str = ""
    missing: str = ""
    """The parts of the target that the answer lacks, separated by semicolons."""
    error: str = ""
    answer_group: int | None = None
    """The number that the answer shares with its near-duplicates."""
    grade_next: int | None = None
    """The rank among the answers that a teacher should grade next, from 1."""
    feedback: Feedback | None = None
    alignment: AnswerAlignment = field(default_factory=AnswerAlignment)
    error_code: str = ""
    """The code of the `UserError` behind `error`, if there is one."""
    kind: str = ""
    """The stated or inferred kind of the question; empty if the pipeline has no kinds."""
    evidence: str = ""
    """Why a kind's engine took points off or was uncertain, such as "other unit"."""
    criteria: tuple[CriterionOutcome, ...] = ()
    """The criteria of the question's rubric, with points that add up to `score` as the pipeline predicted it."""
    basis: str = ""
    """A `DecisionBasis`; empty if the pipeline has no calibrated grader."""

    @property
    def review(self) -> bool:
        return self.review_reason is not None

    @property
    def is_exact(self) -> bool:
        """Whether `score` is certain, as is a teacher's grade of a duplicate. The option `step` does not round it."""
        return self.basis == DecisionBasis.RULE and self.confidence == 1


def read_prediction(cas: Cas, max_score: float) -> GradePrediction:
    """Return the `Grade` in `cas` as a prediction out of `max_score` points; a failed one if there is none."""
    for grade in cas.select(Grade):
        # The built-in combiners have applied this rule already, but another engine may have written the grade.
        findings = {ReviewReason.NO_LANGUAGE_RULES: needs_language_rules(cas, grade)}
        findings[ReviewReason.EMBEDDED_IMAGE] = IMAGE_PLACEHOLDER in (cas.sofa_string or "")
        # The stopping rule must not lift the flag of another engine.
        has_foreign_flag = grade.review and ReviewReason.from_code(grade.reviewReason).code != grade.reviewReason
        if grade.reviewReason == ReviewReason.NO_REFERENCE.code:
            return GradePrediction(review_reason=ReviewReason.NO_REFERENCE)
        return GradePrediction(
            grade.label,
            grade.share * max_score,
            grade.confidence,
            ReviewPolicy().select_reason(findings, read_review_reason(grade)),
            grade.diagnosis or "",
            "; ".join(get_elements(grade.missing)),
            feedback=feedback_in(cas),
            alignment=read_alignment(cas),
            kind=grade.kind or "",
            evidence=grade.evidence or "",
            criteria=tuple(allocate_score(read_outcomes(cas, max_score), grade.share * max_score, max_score)),
            basis="" if has_foreign_flag else grade.basis or "",
        )
    return create_failed_prediction("The pipeline wrote no grade.", "no-grade")


def read_ungraded_prediction(cas: Cas, max_score: float) -> GradePrediction:
    """Return the prediction for a teacher's answer that was only analysed. It has the evidence on the criteria."""
    return GradePrediction(criteria=tuple(read_outcomes(cas, max_score)))


def adapt_criteria(prediction: GradePrediction, score: float | None, max_score: float) -> GradePrediction:
    """Return `prediction` with `criteria` and `missing` for the `score` that is shown: a teacher's or a rounded one."""
    if not prediction.criteria or score is None:
        return prediction
    criteria = tuple(allocate_score(prediction.criteria, score, max_score))
    unmet = [format_criterion(outcome.description) for outcome in criteria if not outcome.met and score < max_score]
    return replace(prediction, criteria=criteria, missing="; ".join(unmet))


def create_failed_prediction(error: str, code: str = "") -> GradePrediction:
    """Return the prediction for an answer that could not be graded."""
    reason = ReviewPolicy().select_reason({ReviewReason.GRADING_FAILED: True})
    return GradePrediction(review_reason=reason, error=error, error_code=code)


def decide_review(answer: Answer, prediction: GradePrediction) -> ReviewReason | None:
    """Return why `answer` needs review now, given its `prediction` and the current state of the teacher's grade."""
    has_score = prediction.score is not None and not math.isnan(prediction.score)
    findings = {
        ReviewReason.OUTDATED_GRADE: answer.outdated_judgement,
        ReviewReason.GRADING_FAILED: prediction.error,
        ReviewReason.NO_GRADE: not (answer.judgement or prediction.label or has_score),
    }
    return ReviewPolicy().select_reason(findings, prediction.review_reason)


def needs_teacher_grade(answer: Answer, prediction: GradePrediction) -> bool:
    """Return whether `answer` is ungraded and needs review. A graded one may keep a reason that no grade resolves."""
    return not answer.judgement and decide_review(answer, prediction) is not None
