"""Checks that an answer with the right value has the form that the question asks for."""

from cas_components.kinds.base import Outcome
from cas_components.kinds.number.statement import Statement
from cas_components.kinds.number.task import Cue, Task
from cas_components.linguistics.quantities.frames import WORD
from cas_components.linguistics.quantities.numerals import Notation
from cas_components.linguistics.quantities.parser import ParsedQuantity

_FRACTIONS = (Notation.FRACTION, Notation.MIXED)
_REPEATS_QUESTION = Outcome(0.0, "repeats the question")


def find_form_fault(answer: Statement, key: Statement, task: Task) -> Outcome | None:
    """Return the outcome for a fault of form; None if there is none. Both statements are single values."""
    [quantity], [expected] = answer.quantities, key.quantities
    if Cue.WORDS in task.cues and key.is_in_words:
        return _check_spelling(answer, key, task)
    if answer.is_in_words and not key.is_in_words and Cue.DIGITS in task.cues:
        return Outcome(0.0, "not in digits")
    if Cue.LITERAL in task.cues and answer.text.removesuffix(".") != key.text:
        return Outcome(0.0, "other spelling", False)
    if quantity.is_written_like(expected):
        return _check_digit_count(quantity, expected, task)
    return (
        _check_evaluation(answer, expected, task)
        or _check_reduction(quantity, expected, task)
        or _check_notation(quantity, expected, task)
        or _check_conversion(quantity, expected, task)
    )


def _check_spelling(answer: Statement, key: Statement, task: Task) -> Outcome | None:
    if not answer.is_in_words:
        return Outcome(0.0, "not in words")
    language = task.language
    words, key_words = (
        [word for word in WORD.findall(language.lowercase(statement.source)) if word != language.lexicon.and_word]
        for statement in (answer, key)
    )
    return None if words == key_words else Outcome(1.0, "other spelling", False)


def _check_digit_count(quantity: ParsedQuantity, expected: ParsedQuantity, task: Task) -> Outcome | None:
    """To two decimal places, 3.1 is not 3.10."""
    resolutions = {quantity.number.resolution, expected.number.resolution}
    is_different = Cue.ROUNDING in task.cues and len(resolutions) > 1 and min(resolutions) < 1
    if is_different and not (quantity.unit and quantity.unit.is_currency):
        return Outcome(1.0, "other number of digits", False)
    return None


def _check_evaluation(answer: Statement, expected: ParsedQuantity, task: Task) -> Outcome | None:
    number = answer.quantities[0].number
    is_division = number.notation is Notation.FRACTION and number.value.is_integer()
    is_unevaluated = number.notation is Notation.EXPRESSION or is_division
    if task.contains_calculation(answer.text):
        may_be_result = not is_unevaluated and number.is_reduced and number.notation is Notation.FRACTION
        return _REPEATS_QUESTION._replace(is_decided=not may_be_result or _asks_for_rewriting(task))
    if is_unevaluated and not (is_division and expected.number.notation is Notation.FRACTION):
        return Outcome(0.0, "not evaluated", Cue.SIMPLIFICATION in task.cues)
    return None


def _asks_for_rewriting(task: Task) -> bool:
    return not task.cues.isdisjoint((Cue.FORM_REQUEST, Cue.CONVERSION, Cue.SIMPLIFICATION, Cue.DENOMINATOR))


def _check_reduction(quantity: ParsedQuantity, expected: ParsedQuantity, task: Task) -> Outcome | None:
    number, expected_number = quantity.number, expected.number
    if Cue.DENOMINATOR in task.cues and not expected_number.is_reduced:
        return Outcome(0.0, "other denominator") if number.denominator != expected_number.denominator else None
    if Cue.SIMPLIFICATION not in task.cues:
        return None
    if not number.is_reduced:
        return Outcome(0.0, "not in lowest terms")
    is_other_notation = expected_number.notation in _FRACTIONS and number.notation not in _FRACTIONS
    return Outcome(0.0, "not a fraction", Cue.FORM_REQUEST in task.cues) if is_other_notation else None


def _list_forms(quantity: ParsedQuantity) -> list[Cue]:
    """Return the forms that `quantity` has, the most specific first."""
    number = quantity.number
    if quantity.unit and quantity.unit.symbol == "%":
        return [Cue.PERCENTAGE]
    match number.notation:
        case Notation.MIXED:
            return [Cue.MIXED_NUMBER, Cue.FRACTION]
        case Notation.FRACTION:
            return [Cue.IMPROPER_FRACTION, Cue.FRACTION]
        case Notation.SCIENTIFIC:
            return [Cue.SCIENTIFIC] if 1 <= abs(number.value / number.scale) < 10 else []
    return [Cue.DECIMAL]


def _check_notation(quantity: ParsedQuantity, expected: ParsedQuantity, task: Task) -> Outcome | None:
    """Of the forms that the question mentions, the one that the key has is the one that it asks for."""
    form = next((form for form in _list_forms(expected) if form in task.cues), None)
    if not form or form in _list_forms(quantity):
        return None
    if quantity.value == expected.value and bool(quantity.unit) != bool(expected.unit):  # The percent sign is omitted.
        return None
    is_demanded = Cue.FORM_REQUEST in task.cues or task.is_given(quantity)
    return Outcome(0.0, "other notation") if is_demanded else Outcome(1.0, "other notation", False)


def _check_conversion(quantity: ParsedQuantity, expected: ParsedQuantity, task: Task) -> Outcome | None:
    expected_unit = expected.unit or task.requested_unit
    if not quantity.unit or not expected_unit or not expected_unit.dimension:
        return None
    is_requested = task.requested_unit is not None and task.requested_unit.dimension == quantity.unit.dimension
    is_same_unit = quantity.value == expected.value or (is_requested and quantity.unit == task.requested_unit)
    is_given = task.is_given(quantity)
    if is_same_unit and quantity.has_several_units == expected.has_several_units and not is_given:
        return None
    if is_given and (not is_same_unit or Cue.CONVERSION in task.cues) and len(task.givens) == 1:
        return _REPEATS_QUESTION
    if Cue.CONVERSION in task.cues:
        return Outcome(0.0, "not in the unit asked for", not is_same_unit and is_requested)
    return Outcome(1.0, "not in the unit asked for", False) if is_requested and not is_same_unit else None
