"""Validates the option `agreement`."""

import math
from contextlib import suppress

from cas_pipeline.assessment.grading.agreement import DEFAULT_AGREEMENT
from cas_pipeline.errors import OptionRef, UserError

MIN_AGREEMENT = 0.5
"""A lower value is more likely an error rate or a typo than a target."""


def parse_agreement(value: float | str | None) -> float:
    """Return the target agreement as a share.

    Args:
        value: A share or a percentage, as in 0.97, "0,97", 97 or "97%". None selects the default.

    Raises:
        UserError: `value` is not a number from 50% to 100%.

    Example:
        `parse_agreement("97%")` is 0.97.
    """
    if value is None:
        return DEFAULT_AGREEMENT
    text, number = str(value).strip(), math.nan
    with suppress(ValueError):
        number = float(text.removesuffix("%").replace(",", "."))
    share = round(number / 100, 9) if text.endswith("%") or number > 1 else number
    if not MIN_AGREEMENT <= share <= 1:
        raise UserError(
            t"{OptionRef('agreement')} must be a share from {MIN_AGREEMENT} to 1 or a percentage from "
            t"{MIN_AGREEMENT:.0%} to 100%, such as 0.97 or 97%, not '{text:.60}'.",
            code="invalid-agreement",
        )
    return share
