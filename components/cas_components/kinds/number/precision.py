"""Compares two values by their precision or by a stated tolerance."""

from dataclasses import dataclass
from fractions import Fraction

from cas_components.kinds.base import Outcome
from cas_components.kinds.number.key import MIN_FLOAT_DIGIT_COUNT, NumberKey
from cas_components.kinds.number.task import Cue
from cas_components.linguistics.quantities.numerals import Notation
from cas_components.linguistics.quantities.parser import RELATIVE_EPSILON, ParsedQuantity
from cas_components.linguistics.quantities.units import ERA_SYMBOLS, ScaledUnit, load_units

CORRECT = Outcome(1.0)
OTHER_NUMBER = Outcome(0.0, "other number")

# Relative differences between the answer and the key.
_ARITHMETIC_ERROR = Fraction(1, 1000)
"""It can result from a rounded constant or intermediate result."""
_FINE_ROUNDING = Fraction(1, 100)
"""Up to it, full points are proposed for a rounded value."""
_COARSE_ROUNDING = Fraction(5, 100)
"""Beyond it, a whole number is another number, not a rounded one."""
_ESTIMATE = Fraction(10, 100)
"""Up to it, an answer to an approximate key goes to review."""
_MIN_ROUNDED_COUNT = 10**5
"""From here on, the trailing zeros of a count may be rounding."""
_MIN_CONVERSION_DIGIT_COUNT = 3


@dataclass(frozen=True)
class _Difference:
    """All values are in the unit of the key."""

    absolute: Fraction
    relative: Fraction
    answer_resolution: Fraction
    key_resolution: Fraction


def is_within_tolerance(answer: ParsedQuantity, expected: ParsedQuantity, tolerance: ParsedQuantity) -> bool:
    """`tolerance` is relative if it is a percentage, and otherwise in its own unit or that of `expected`."""
    unit, expected_unit = tolerance.unit or ScaledUnit(), expected.unit or ScaledUnit()
    if tolerance.unit and not unit.dimension:
        margin = tolerance.value * unit.factor * expected.value
    else:
        is_convertible = tolerance.unit and unit.dimension == expected_unit.dimension
        margin = tolerance.value * (unit.factor / expected_unit.factor if is_convertible else 1)
    return _compute_difference(answer, expected).absolute <= abs(margin) * (1 + RELATIVE_EPSILON)


def compare_values(answer: ParsedQuantity, expected: ParsedQuantity, key: NumberKey) -> Outcome:
    """Compare two quantities of one dimension, without a stated tolerance."""
    if Cue.DIFFERENCE in key.task.cues and _has_other_offset(answer, expected):
        return Outcome(float(answer.value == expected.value), "temperature or difference", False)
    if answer.is_equivalent(expected):
        return CORRECT
    difference = _compute_difference(answer, expected)
    if _is_rounded_conversion(answer, expected, difference) or _is_float_equal(expected, difference):
        return CORRECT
    if Cue.ROUNDING in key.task.cues:
        return _compare_rounded(answer, expected, difference, key)
    if key.is_approximate and difference.relative <= _ESTIMATE:
        is_equal = key.statement.is_approximate and difference.absolute * 2 < difference.key_resolution
        return (
            CORRECT
            if is_equal
            else Outcome(float(difference.relative <= _COARSE_ROUNDING), "close to the estimate", False)
        )
    if _may_be_rounded(answer, expected, difference):
        return Outcome(float(difference.relative <= _FINE_ROUNDING), "other rounding", False)
    if _is_inexact_conversion(answer, expected) and difference.relative <= _FINE_ROUNDING:
        return Outcome(1.0, "rounded conversion", False)
    if _may_mean_key(answer, expected, difference):
        return Outcome(0.0, "close to the key", False)
    is_measured = _is_measured(expected) or difference.key_resolution < 1
    is_money = expected.unit is not None and expected.unit.is_currency
    if is_measured and not is_money and difference.relative <= _ARITHMETIC_ERROR:
        return Outcome(0.0, "close to the key", False)
    return OTHER_NUMBER


def _may_mean_key(answer: ParsedQuantity, expected: ParsedQuantity, difference: _Difference) -> bool:
    """Test for "84" or "83 million" for the estimate "84 million", and for "2.30 h" as 2 h 30 min."""
    number = expected.number
    if number.notation is Notation.DECIMAL and number.scale >= _MIN_ROUNDED_COUNT:
        return answer.value * number.scale == number.value or difference.relative <= _COARSE_ROUNDING
    if not answer.unit or answer.unit.symbol not in ("h", "min") or answer.number.resolution != Fraction(1, 100):
        return False
    sexagesimal_value = int(answer.value) + answer.value % 1 * 100 / 60
    return sexagesimal_value == expected.convert_to(answer.unit)


def _compute_difference(answer: ParsedQuantity, expected: ParsedQuantity) -> _Difference:
    unit, expected_unit = answer.unit or ScaledUnit(), expected.unit or ScaledUnit()
    absolute = abs(unit.convert_value(answer.value, expected_unit) - expected.value)
    relative = absolute / abs(expected.value) if expected.value else Fraction(1)
    answer_resolution = answer.number.resolution * unit.factor / expected_unit.factor
    return _Difference(absolute, relative, answer_resolution, expected.number.resolution)


def _is_measured(quantity: ParsedQuantity) -> bool:
    return quantity.unit is not None and not quantity.unit.is_currency and quantity.unit.symbol not in ERA_SYMBOLS


def _is_inexact_conversion(answer: ParsedQuantity, expected: ParsedQuantity) -> bool:
    """Test whether the units differ by a factor that is no power of ten."""
    if not answer.unit or not expected.unit or answer.has_several_units:
        return False
    smaller, larger = sorted((answer.unit.factor, expected.unit.factor))
    return str(larger / smaller).rstrip("0") != "1"


def _has_other_offset(answer: ParsedQuantity, expected: ParsedQuantity) -> bool:
    return bool(answer.unit and expected.unit and answer.unit.offset != expected.unit.offset)


def _is_rounded_conversion(answer: ParsedQuantity, expected: ParsedQuantity, difference: _Difference) -> bool:
    """Test for a conversion that is right to the last digit written: 373 K for 100 °C, 27.8 m/s for 100 km/h."""
    if _has_other_offset(answer, expected):
        return difference.absolute * 2 <= min(Fraction(1), difference.answer_resolution)
    is_percentage = expected.number.notation is Notation.FRACTION and answer.unit == load_units()["%"]
    has_enough_digits = answer.number.significant_digit_count >= _MIN_CONVERSION_DIGIT_COUNT
    is_rounded = difference.absolute * 2 < difference.answer_resolution
    return has_enough_digits and is_rounded and (is_percentage or _is_inexact_conversion(answer, expected))


def _is_float_equal(expected: ParsedQuantity, difference: _Difference) -> bool:
    """Test for an answer such as 1/3 to a key that a program computed, such as 0.333333333333."""
    is_float = expected.number.significant_digit_count >= MIN_FLOAT_DIGIT_COUNT and difference.key_resolution < 1
    return is_float and difference.absolute * 2 <= difference.key_resolution


def _compare_rounded(
    answer: ParsedQuantity, expected: ParsedQuantity, difference: _Difference, key: NumberKey
) -> Outcome:
    """Other digits are wrong if rounding is the whole task, and may earn points after a calculation."""
    givens = (given.convert_to(expected.unit if given.unit else None) for given in key.task.givens)
    margin = max(difference.key_resolution, _get_trailing_zero_resolution(expected))
    is_pure_rounding = any(value is not None and 0 < abs(value - expected.value) * 2 <= margin for value in givens)
    if not is_pure_rounding and _may_be_rounded(answer, expected, difference):
        return Outcome(0.0, "not rounded as asked", False)
    return OTHER_NUMBER


def _get_trailing_zero_resolution(quantity: ParsedQuantity) -> Fraction:
    """Return the resolution if trailing zeros are not significant: 100 for 8800."""
    if not quantity.value or not quantity.value.is_integer() or quantity.number.resolution != 1:
        return quantity.number.resolution
    digits = str(quantity.value)
    return Fraction(10) ** (len(digits) - len(digits.rstrip("0")))


def _may_be_rounded(answer: ParsedQuantity, expected: ParsedQuantity, difference: _Difference) -> bool:
    """Test whether the coarser of the two values may result from rounding the finer."""
    if _has_other_offset(answer, expected):
        return difference.absolute * 2 <= difference.key_resolution
    if difference.answer_resolution > difference.key_resolution:  # The answer may also be truncated.
        is_rounded = difference.absolute < difference.answer_resolution and _is_plausible_rounding(answer, difference)
    else:
        is_count = not expected.unit and expected.number.resolution == 1 and difference.relative > _FINE_ROUNDING
        is_within_last_digit = difference.absolute * 2 <= difference.key_resolution
        is_rounded = is_within_last_digit and not is_count and _is_plausible_rounding(expected, difference)
    return is_rounded or _may_have_rounded_zeros(answer, expected, difference)


def _is_plausible_rounding(coarser: ParsedQuantity, difference: _Difference) -> bool:
    is_whole = coarser.number.resolution >= coarser.number.scale
    return difference.relative <= (_COARSE_ROUNDING if is_whole else _ESTIMATE)


def _may_have_rounded_zeros(answer: ParsedQuantity, expected: ParsedQuantity, difference: _Difference) -> bool:
    """Test for a pair such as 300000 km/s and 299792 km/s."""
    if not _is_measured(expected) and abs(expected.value) < _MIN_ROUNDED_COUNT:
        return False
    scale = (answer.unit or ScaledUnit()).factor / (expected.unit or ScaledUnit()).factor
    resolution = max(_get_trailing_zero_resolution(answer) * scale, _get_trailing_zero_resolution(expected))
    return difference.absolute * 2 <= resolution and difference.relative <= _FINE_ROUNDING
