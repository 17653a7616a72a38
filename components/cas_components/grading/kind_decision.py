"""Decides between the verdicts of question kinds and the grade of the meaning grader."""

from collections.abc import Sequence

from cas_components.grader_models.verdicts import MATCH_EVIDENCE, SHARE_TOLERANCE, select_verdicts
from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason, read_review_reason
from cas_pipeline.cas import get_elements
from cas_pipeline.layers.assessment import Grade, GradeScale
from cas_pipeline.layers.kinds import KindVerdict

DECIDED_CONFIDENCE = 0.99
UNCERTAIN_CONFIDENCE = 0.5
MIN_EXAMPLES_FOR_GRADER = 20
"""With this many examples for the question, the meaning grader decides what the kinds leave open."""

_POLICY = ReviewPolicy()
_SAFEGUARD_REASONS = frozenset(
    {
        ReviewReason.CONFLICT,
        ReviewReason.DIFFERENT_WORDING,
        ReviewReason.ALTERED_EXAMPLE,
        ReviewReason.EVASION,
        ReviewReason.INCORRECT_STATEMENT,
    }
)


def get_kind_name(verdicts: Sequence[KindVerdict]) -> str | None:
    """Return the kind to show for a question with these `verdicts`."""
    return select_verdicts(verdicts)[0].kind if verdicts else "meaning"


def apply_verdicts(grade: Grade, verdicts: Sequence[KindVerdict], scale: GradeScale, is_settled: bool) -> Grade:
    """Return the final grade, given the meaning grader's `grade`.

    Args:
        grade: The grade of the meaning grader, after its safeguards.
        verdicts: The verdicts of all kinds that the question may have.
        scale: The labels, and what the teacher has graded for this question.
        is_settled: Whether `grade` follows from a safe rule: the answer is a literal target or a non-answer.
    """
    if not (candidates := select_verdicts(verdicts)):
        return grade
    is_certain, has_examples = candidates[0].fit != "possible", scale.examples >= MIN_EXAMPLES_FOR_GRADER
    parsed = [verdict for verdict in candidates if verdict.status != "unparsed"]
    if _are_unanimous(parsed) and (is_certain or _is_confirmed(parsed[0], grade)):
        is_overruled = (parsed[0].evidence or MATCH_EVIDENCE) in get_elements(scale.overruled)
        is_literal_match = is_settled and parsed[0].share == grade.share
        reason = ReviewReason.DISPUTED_VERDICT if is_overruled and not is_literal_match else None
        return _convert_verdict(parsed[0], grade, scale, reason)
    decided = [verdict for verdict in parsed if verdict.status == "decided"]
    disagrees = any(abs(verdict.share - grade.share) > SHARE_TOLERANCE for verdict in decided)
    if not disagrees and (is_settled or (has_examples and not is_certain)):
        return grade
    if not parsed:
        return _add_reason(grade, ReviewReason.UNPARSED_ANSWER)
    is_only_kind = is_certain and len(parsed) == 1
    reason = ReviewReason.UNCERTAIN_VERDICT if is_only_kind else ReviewReason.UNCERTAIN_KIND
    if has_examples or not (is_certain or decided):
        return _add_reason(grade, reason)
    return _convert_verdict(min(decided or parsed, key=lambda verdict: verdict.share), grade, scale, reason)


def _are_unanimous(verdicts: Sequence[KindVerdict]) -> bool:
    return bool(verdicts) and all(v.status == "decided" and v.share == verdicts[0].share for v in verdicts)


def _is_confirmed(verdict: KindVerdict, grade: Grade) -> bool:
    """Return whether the meaning grader agrees with `verdict`. Its partial score is only an estimate of a failure."""
    if verdict.share == 0:
        return grade.share < 0.5
    return abs(verdict.share - grade.share) <= SHARE_TOLERANCE and read_review_reason(grade) not in _SAFEGUARD_REASONS


def _add_reason(grade: Grade, reason: ReviewReason) -> Grade:
    return _POLICY.mark_grade(grade, {reason: True}, read_review_reason(grade))


def _convert_verdict(verdict: KindVerdict, grade: Grade, scale: GradeScale, reason: ReviewReason | None) -> Grade:
    """Where `grade` has the same share, its label stays, since several labels may earn no points."""
    label = scale.correct if verdict.share >= 1 else (verdict.share > 0 and scale.partial) or scale.incorrect
    converted = Grade(
        verdict.target,
        grade.label if grade.share == verdict.share == 0 else label,
        round(verdict.share, 6),
        UNCERTAIN_CONFIDENCE if reason else DECIDED_CONFIDENCE,
        evidence=verdict.evidence,
    )
    return _POLICY.mark_grade(converted, {reason: True} if reason else {})
