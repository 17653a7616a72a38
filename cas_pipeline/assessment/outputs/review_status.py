"""The state of the review loop as text, for the command line, the workbook and the report."""

import math

from cas_pipeline.assessment.grading.agreement import AgreementEstimate

_NEXT_STEP = "Next: in each row with a grade_next, correct score or put your initials into graded_by. Save, and rerun."
_FINISHED = "Finished: no answer needs your grade."


def describe_review_status(estimate: AgreementEstimate, is_calibrated: bool = True) -> list[str]:
    """Return three lines: the progress, the estimated final agreement, and the teacher's next step.

    Unless the pipeline's confidence `is_calibrated`, the estimate of the agreement is meaningless and is left out.
    """
    progress = (
        f"Distinct answers: {estimate.distinct_count:,}. Graded by you: {estimate.graded_count:,}. "
        f"Under review: {estimate.remaining_count:,}."
    )
    agreement = _describe_agreement(estimate) if is_calibrated else "This pipeline cannot estimate its agreement."
    return [progress, agreement, _NEXT_STEP if estimate.remaining_count else _FINISHED]


def _describe_agreement(estimate: AgreementEstimate) -> str:
    shares = estimate.agreement, estimate.lower, estimate.upper
    agreement, lower, upper = (f"{convert_to_percentage(share):g}%" for share in shares)
    condition = ", if you grade all of those" if estimate.remaining_count else ""
    interval = "" if lower == upper else f" (90% interval: {lower} to {upper})"
    return f"Estimated agreement with your grading{condition}: {agreement}{interval}."


def convert_to_percentage(share: float) -> float:
    """Round down to one decimal, so that 100% is shown only if no error is expected."""
    return math.floor(round(share * 1000, 6)) / 10
