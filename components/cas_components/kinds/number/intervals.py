"""Compares quantities with a tolerance, a range or a margin."""

from dataclasses import replace
from fractions import Fraction

from cas_components.kinds.base import Outcome
from cas_components.kinds.number.frame import ALTERNATIVE
from cas_components.kinds.number.key import NumberKey, is_period, is_year
from cas_components.kinds.number.measurement import compare_quantities
from cas_components.kinds.number.precision import CORRECT, OTHER_NUMBER, is_within_tolerance
from cas_components.kinds.number.statement import Shape, Statement
from cas_components.kinds.number.task import Cue
from cas_components.linguistics.quantities.parser import ParsedQuantity


def compare_with_tolerance(
    quantity: ParsedQuantity, expected: ParsedQuantity, tolerance: ParsedQuantity, key: NumberKey
) -> Outcome:
    def check_tolerance(left: ParsedQuantity, right: ParsedQuantity) -> Outcome:
        return CORRECT if left.is_equivalent(right) or is_within_tolerance(left, right, tolerance) else OTHER_NUMBER

    return compare_quantities(quantity, expected, key.task, check_tolerance)


def _get_interval(statement: Statement) -> tuple[ParsedQuantity, ParsedQuantity] | None:
    """Return the center and the radius of a range or a margin; None if its units do not fit."""
    first, second = statement.quantities[0], statement.quantities[-1]
    if statement.shape is Shape.MARGIN:
        return first, replace(second, unit=None) if second.unit == first.unit else second
    if statement.shape is not Shape.RANGE or (end := second.convert_to(first.unit)) is None:
        return None
    if is_year(first) and end < 100:  # 1914-18
        end += first.value // 100 * 100
    center, radius = (replace(first.number, value=value / 2) for value in (end + first.value, abs(end - first.value)))
    return replace(first, number=center), ParsedQuantity(radius)


def compare_with_interval(quantity: ParsedQuantity, key: NumberKey) -> Outcome:
    interval = _get_interval(key.statement)
    assert interval
    outcome = compare_with_tolerance(quantity, *interval, key)
    is_span = is_period(key.statement, key.task) or (key.statement.shape is Shape.RANGE and Cue.SPAN in key.task.cues)
    return Outcome(0.0, "one value for a range", False) if outcome.share and is_span else outcome


def compare_intervals(answer: Statement, key: NumberKey) -> Outcome:
    """Compare an answer that is a range, a margin or a ratio with a key that is no ratio."""
    interval, expected = _get_interval(answer), _get_interval(key.statement)
    if not interval or not expected:
        return Outcome(0.0, ALTERNATIVE, False)
    center, radius = interval
    ends = [_shift_quantity(center, sign * radius.value) for sign in (-1, 1)]
    outcomes = [compare_with_tolerance(end, *expected, key) for end in ends]
    lowest_end = _shift_quantity(expected[0], -expected[1].value)
    has_equal_center = compare_with_tolerance(center, expected[0], _shift_quantity(radius, -radius.value), key).share
    if has_equal_center and (ends[0].is_equivalent(lowest_end) or ends[0].value == lowest_end.value):
        return outcomes[0]
    is_disjoint = (
        outcomes == [OTHER_NUMBER] * 2 and (ends[0].value - lowest_end.value) * (ends[1].value - lowest_end.value) > 0
    )
    return Outcome(float(outcomes == [CORRECT] * 2), "other range", is_disjoint and center.unit == lowest_end.unit)


def _shift_quantity(quantity: ParsedQuantity, summand: Fraction) -> ParsedQuantity:
    return replace(quantity, number=replace(quantity.number, value=quantity.value + summand))
