"""Compares two quantities whose units may differ, be omitted or be ambiguous."""

import re
from collections.abc import Callable
from dataclasses import replace

from cas_components.kinds.base import Outcome
from cas_components.kinds.number.precision import CORRECT, OTHER_NUMBER
from cas_components.kinds.number.task import Cue, Task
from cas_components.linguistics.quantities.parser import ParsedQuantity
from cas_components.linguistics.quantities.units import ScaledUnit, load_units

type ValueComparator = Callable[[ParsedQuantity, ParsedQuantity], Outcome]
"""Compares an answer with an expected quantity of the same dimension."""

OTHER_UNIT = Outcome(0.0, "other unit")
_IMPLYING_CUES = frozendict({"%": Cue.PERCENTAGE, "year": Cue.AGE, "°": Cue.ANGLE})
"""The cue with which a question implies a unit without naming it."""
_MULTIPLIER_LETTERS = frozendict(K=10**3, m=10**6, M=10**6, B=10**9)
"""Units that may abbreviate a multiplier: 100k, 67m."""
_OTHER_MEANINGS = frozendict(
    {"°": ("°C", "°F"), "C": ("°C", "ct", "¢"), "F": ("°F",), "pound": ("£",), "ct": ("¢", "p"), "a": ("year",)}
)
"""What a unit stands for if the other side has that dimension. "100 degrees" may be an angle or a temperature."""


def compare_quantities(
    answer: ParsedQuantity, expected: ParsedQuantity, task: Task, compare: ValueComparator
) -> Outcome:
    """Reconcile the units of `answer` and `expected`, and leave their values to `compare`."""
    if not expected.unit and answer.unit and task.requested_unit:
        expected = replace(expected, unit=task.requested_unit)
    if not answer.unit and not expected.unit:
        return compare(answer, expected)
    if not answer.unit:
        return _compare_without_answer_unit(answer, expected, task, compare)
    if not expected.unit:
        return _compare_without_key_unit(answer, expected, task, compare)
    unit = _disambiguate_unit(answer.unit, expected.unit)
    expected_unit = _disambiguate_unit(expected.unit, unit)
    answer, expected = replace(answer, unit=unit), replace(expected, unit=expected_unit)
    outcome = compare(answer, expected) if unit.dimension == expected_unit.dimension else OTHER_UNIT
    if unit == expected_unit or outcome.share:
        return outcome
    has_equal_number = compare(replace(answer, unit=expected_unit), expected) == CORRECT
    if unit.has_ambiguous_case or expected_unit.has_ambiguous_case:
        return Outcome(float(has_equal_number and _is_caseless_equal(unit, expected_unit)), "ambiguous unit", False)
    if has_equal_number and _may_mean_same(unit, expected_unit, task):
        return Outcome(1.0, "ambiguous unit", False)
    return OTHER_UNIT if has_equal_number else outcome


def _disambiguate_unit(unit: ScaledUnit, other: ScaledUnit) -> ScaledUnit:
    meanings = [load_units()[symbol] for symbol in _OTHER_MEANINGS.get(unit.symbol, ())]
    if unit.dimension == other.dimension:
        return unit
    fitting = [meaning for meaning in meanings if meaning.dimension == other.dimension]
    return other if other in fitting else next(iter(fitting), unit)


def _is_caseless_equal(unit: ScaledUnit, other: ScaledUnit) -> bool:
    return unit.symbol.lower() == other.symbol.lower()


def _may_mean_same(unit: ScaledUnit, other: ScaledUnit, task: Task) -> bool:
    """Test for "12 M" and "12 m", and for "5 €" where the question says "per kg"."""
    if unit.dimension == other.dimension:
        return unit.symbol == "km^1 s^-1" and unit.factor == other.factor * 3600  # The s of "saat" or "Stunde".
    divisors = {*task.standalone_units, *(given.unit for given in task.givens if given.value == 1)}
    divisors |= {unit for symbol, unit in load_units().items() if f"/{symbol}?" in task.text}
    is_rate = unit.multiply(other, -1) in divisors or other.multiply(unit, -1) in divisors
    return is_rate or _is_caseless_equal(unit, other) or {unit.symbol, other.symbol} == {"m", "min"}


def _compare_without_answer_unit(
    answer: ParsedQuantity, expected: ParsedQuantity, task: Task, compare: ValueComparator
) -> Outcome:
    assert expected.unit
    unit, requested_unit = expected.unit, task.requested_unit
    if not unit.dimension and compare(answer, expected) == CORRECT:  # 0.25 for 25 %
        return CORRECT
    if requested_unit and requested_unit.dimension == unit.dimension:
        unit = requested_unit
    outcome = compare(replace(answer, unit=unit), expected)
    named_units = {_disambiguate_unit(named_unit, unit) for named_unit in task.named_units}
    is_named = unit in named_units or _is_implied(unit, task)
    if outcome != OTHER_NUMBER:
        is_optional = is_named and Cue.UNIT_REQUIRED not in task.cues
        return outcome if is_optional or outcome != CORRECT else Outcome(1.0, "no unit", False)
    if not unit.dimension and not (rounded := compare(answer, expected)).is_decided:
        return rounded
    if unit != requested_unit and any(answer_in.is_equivalent(expected) for answer_in in _list_readings(answer, unit)):
        return Outcome(0.0, "no unit", False)
    return outcome


def _compare_without_key_unit(
    answer: ParsedQuantity, expected: ParsedQuantity, task: Task, compare: ValueComparator
) -> Outcome:
    assert answer.unit
    unit, outcome = answer.unit, compare(answer, replace(expected, unit=answer.unit))
    if not unit.dimension:  # 25 % is 0.25, or 25 if the question asks for a percentage.
        if outcome.share and Cue.PERCENTAGE in task.cues:
            return outcome
        may_be_rate = outcome == CORRECT and abs(answer.value) >= 1 and not re.search(r"%|\d ?[-+*/:] ?\d", task.text)
        return Outcome(1.0, "unit that the key lacks", False) if may_be_rate else compare(answer, expected)
    if unit.symbol == "BCE":
        return OTHER_UNIT._replace(is_decided=outcome == OTHER_NUMBER and answer.value != -expected.value)
    if outcome == CORRECT:
        # The givens of an area or a volume are lengths, but its unit is not.
        is_length = unit.dimension == load_units()["m"].dimension and unit not in task.standalone_units
        named_units = {_disambiguate_unit(named_unit, unit) for named_unit in task.named_units}
        is_named = named_units == {unit} and not is_length
        return outcome if is_named or _is_implied(unit, task) else Outcome(1.0, "unit that the key lacks", False)
    is_multiplier = answer.value * _MULTIPLIER_LETTERS.get(unit.symbol, 1) == expected.value
    if outcome.is_decided and (is_multiplier or any(map(answer.is_equivalent, _list_readings(expected, unit)))):
        return Outcome(0.0, "unit that the key lacks", False)
    return outcome


def _is_implied(unit: ScaledUnit, task: Task) -> bool:
    return unit.symbol == "CE" or _IMPLYING_CUES.get(unit.symbol) in task.cues


def _list_readings(quantity: ParsedQuantity, unit: ScaledUnit) -> list[ParsedQuantity]:
    """Return `quantity` with each unit that has the dimension of `unit`."""
    return [replace(quantity, unit=other) for other in load_units().values() if other.dimension == unit.dimension]
