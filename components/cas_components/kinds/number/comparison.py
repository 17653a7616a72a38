"""Compares the statement of an answer with a key that is a value, a range or a ratio."""

import re
from dataclasses import replace
from fractions import Fraction
from math import gcd

from cas_components.kinds.base import Outcome
from cas_components.kinds.number.forms import find_form_fault
from cas_components.kinds.number.frame import (
    ALTERNATIVE,
    NEGATION,
    find_doubt,
    find_noun_doubt,
    find_unknown_words,
    list_content_words,
)
from cas_components.kinds.number.intervals import compare_intervals, compare_with_interval, compare_with_tolerance
from cas_components.kinds.number.key import NumberKey, is_year
from cas_components.kinds.number.measurement import compare_quantities
from cas_components.kinds.number.precision import CORRECT, OTHER_NUMBER, compare_values
from cas_components.kinds.number.statement import Shape, Statement, parse_statement
from cas_components.kinds.number.subject import has_other_subject
from cas_components.kinds.number.task import Cue
from cas_components.linguistics.quantities.frames import WORD, is_negation
from cas_components.linguistics.quantities.numerals import Notation, get_other_decimal_mark
from cas_components.linguistics.quantities.parser import ParsedQuantity, find_quantities, parse_quantity
from cas_components.linguistics.quantities.units import find_unit_name
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase

_CONTRADICTIONS = ("direction", "incomplete", "other noun")
"""With this evidence, no points are proposed for an equal value."""
_MIN_HEDGE_DIFFERENCE = Fraction(1, 100)
"""Closer candidates may both be right: "365 or 366"."""
_COORDINATE = re.compile(r"(?<=\d) ?°? ?([A-Z])\.?$")
"""The end of a latitude or longitude, with the letter of its direction."""


def compare_with_key(answer: str, key: NumberKey, tolerance: str) -> Outcome | None:
    """Return the outcome for `answer`; None if it states no value that can be compared."""
    if "°" in key.statement.text and _COORDINATE.search(key.statement.text) and key.statement.words_after:
        answer = _COORDINATE.sub(r"° \1", answer)  # In "52 N", N is not the newton.
    outcome = _compare_correction(answer, key, tolerance) or _compare_readings(answer, key, tolerance)
    if not (outcome and outcome.is_decided) and Cue.EXPLANATION not in key.task.cues:
        outcome = _compare_conclusion(answer, key, tolerance) or outcome
    is_example = Cue.EXAMPLE in key.task.cues and key.statement.shape is Shape.SINGLE
    if outcome and outcome.evidence == OTHER_NUMBER.evidence and is_example:
        return Outcome(0.0, "other example", False)
    return outcome


def _compare_correction(answer: str, key: NumberKey, tolerance: str) -> Outcome | None:
    """Return the outcome for the 7 in "not 6 but 7", if it is decided and the rejected value is not also right."""
    language = key.task.language
    if not (match := load_vocabulary(language).rejected_value.search(answer)):
        return None
    rejected = match[match.lastindex or 0]
    statement = parse_statement(rejected, key.task, language.decimal_mark)
    if not statement or statement.words_before or statement.shape is not Shape.SINGLE:  # "not only 6 but 7"
        return None
    outcome = _compare_readings(answer[: match.start()] + answer[match.end() :], key, tolerance)
    rejected_outcome = _compare_result(statement, key, _parse_tolerance(tolerance, key))
    is_consistent = outcome and rejected_outcome and not (outcome.share and rejected_outcome.share)
    return outcome if outcome and outcome.is_decided and is_consistent else None


def _parse_tolerance(tolerance: str, key: NumberKey) -> ParsedQuantity | None:
    return parse_quantity(tolerance.lstrip("±+/- "), key.task.language) if tolerance else None


def _is_other_candidate(premise: str, key: NumberKey) -> bool:
    """Test for a bare value that is neither given nor the key's, such as the 6 in "6 so maybe 8"."""
    statement = parse_statement(premise.strip(",;: "), key.task, key.task.language.decimal_mark)
    if not statement or statement.shape is not Shape.SINGLE or statement.working or statement.name:
        return False
    [quantity], expected = statement.quantities, key.statement.quantities[0]
    is_calculation = quantity.number.notation in (Notation.EXPRESSION, Notation.FRACTION)
    is_bare = not is_calculation and set(list_content_words(statement.words, key.task)) <= set(key.statement.words)
    is_comparable = quantity.unit in (None, expected.unit)
    return is_bare and is_comparable and quantity.value != expected.value and not key.task.is_given(quantity)


def _compare_conclusion(answer: str, key: NumberKey, tolerance: str) -> Outcome | None:
    """Return the outcome for the result in "8 in a byte, so 32" or "32 because ...", if it is decided."""
    language = key.task.language
    vocabulary = load_vocabulary(language)
    claim, *reasons = vocabulary.reason_marker.split(answer)
    *premises, conclusion = vocabulary.conclusion_marker.split(claim)
    explanation = " ".join([*premises, *reasons])
    words = WORD.findall(lowercase(explanation))
    if not explanation or any(is_negation(word, language) or word in language.lexicon.disjunctions for word in words):
        return None
    outcome = _compare_readings(conclusion.strip(",;: "), key, tolerance)
    if not (outcome and outcome.is_decided):
        return None
    statement = parse_statement(explanation, key.task, language.decimal_mark)
    if outcome.share:
        is_hedge = any(_is_other_candidate(premise, key) for premise in premises)
        return None if is_hedge or (statement and statement.has_conflicting_working) else outcome
    values = [quantity.value for quantity in statement.quantities] if statement else []
    return None if key.statement.quantities[0].value in values else outcome


def _compare_readings(answer: str, key: NumberKey, tolerance: str) -> Outcome | None:
    """A wrong answer is uncertain if the other decimal mark, in the answer or in the key, makes it right."""
    language = key.task.language
    if not (statement := parse_statement(answer, key.task, language.decimal_mark)):
        return None
    margin = _parse_tolerance(tolerance, key)
    if statement.is_approximate:
        key = replace(key, task=replace(key.task, cues=key.task.cues | {Cue.APPROXIMATION}))
    outcome = _compare_statement(statement, key, margin)
    if not outcome or outcome.share or not outcome.is_decided:
        return outcome
    other_statement = parse_statement(answer, key.task, get_other_decimal_mark(language.decimal_mark)) or statement
    has_decimals = not all(quantity.value.is_integer() for quantity in statement.quantities)
    readings = [(other_statement, key)] if other_statement != statement else []
    readings += [(statement, replace(key, statement=key.other_reading))] if key.other_reading and has_decimals else []
    if any(_compare_statement(*reading, margin) == CORRECT for reading in readings):
        return Outcome(0.0, "ambiguous decimal mark", False)
    return outcome


def _compare_statement(answer: Statement, key: NumberKey, tolerance: ParsedQuantity | None) -> Outcome | None:
    doubt, unknown_words = find_doubt(answer, key.task), find_unknown_words(answer, key.task, key.statement)
    outcome = _compare_result(answer, key, tolerance)
    if doubt == NEGATION and answer.shape is Shape.SEVERAL:  # The scope of the negation is unknown.
        return None
    if doubt == ALTERNATIVE and answer.shape is Shape.SEVERAL:
        return _compare_candidates(answer, key, tolerance)
    if doubt:
        is_denial = outcome == CORRECT and not key.task.negated_stems and _is_bare_denial(answer, doubt)
        return Outcome(0.0, doubt, is_denial)
    if not outcome or answer.symbols or (unknown_words and answer.shape is Shape.SEVERAL):
        return None
    if evidence := _find_context_doubt(answer, key, outcome):
        return Outcome(0.0 if evidence in _CONTRADICTIONS else outcome.share, evidence, False)
    if unknown_words and _may_words_change_outcome(answer, unknown_words, key, outcome):
        return outcome._replace(evidence=outcome.evidence or "further words", is_decided=False)
    return outcome


def _compare_candidates(answer: Statement, key: NumberKey, tolerance: ParsedQuantity | None) -> Outcome:
    """A hedge such as "15 or 16" fails if one candidate is plainly wrong; "1/2 or 0.5" is one answer."""
    expected, task = key.statement.quantities[0].value, key.task
    further_words = set(find_unknown_words(answer, task, key.statement)) - task.language.lexicon.disjunctions
    has_group_word = not load_vocabulary(task.language).group_words.isdisjoint(answer.words)
    is_explained = load_vocabulary(task.language).conclusion_marker.search(answer.text)
    if further_words or has_group_word or is_explained or answer.symbols or key.statement.shape is not Shape.SINGLE:
        return Outcome(0.0, ALTERNATIVE, False)
    candidates = [replace(answer, shape=Shape.SINGLE, quantities=(quantity,)) for quantity in answer.quantities]
    outcomes = [_compare_result(candidate, key, tolerance) for candidate in candidates]
    if set(outcomes) == {CORRECT} and not _find_context_doubt(answer, key, CORRECT):
        return CORRECT
    has_wrong_candidate = any(
        outcome == OTHER_NUMBER and abs(abs(quantity.value) - abs(expected)) > abs(expected) * _MIN_HEDGE_DIFFERENCE
        for outcome, quantity in zip(outcomes, answer.quantities, strict=True)
    )
    return Outcome(0.0, ALTERNATIVE, has_wrong_candidate)


def _may_words_change_outcome(answer: Statement, unknown_words: list[str], key: NumberKey, outcome: Outcome) -> bool:
    """A wrong value stays wrong unless a word may be its unit or a factor: "5 stone", "4 per side", "3 milion"."""
    if outcome != OTHER_NUMBER or answer.is_in_words or answer.shape is not Shape.SINGLE:
        return True
    quantity, expected = answer.quantities[0], key.statement.quantities[0]
    is_factor = bool(quantity.value) and (expected.value / quantity.value).is_integer()
    may_be_unit = bool(expected.unit) and not quantity.unit
    return (is_factor or may_be_unit) and not set(answer.words_after).isdisjoint(unknown_words)


def _is_bare_denial(answer: Statement, doubt: str) -> bool:
    """Test for "not 8", "x ≠ 3" and "x > 3", which exclude the value that they name."""
    if doubt == NEGATION:
        return len(answer.words) <= 1 and not answer.working and not re.search("[,.;!]", answer.text.rstrip("."))
    return answer.symbols in ("<", ">") and len(answer.words) <= 1


def _find_context_doubt(answer: Statement, key: NumberKey, outcome: Outcome) -> str:
    """Return why `outcome`, which is that of the value alone, may not hold for the whole of `answer`."""
    task, expected = key.task, key.statement
    group_words = load_vocabulary(task.language).group_words
    if re.search(r"\d!(?!!)", answer.text) and not answer.quantities[-1].unit and not re.search(r"\d!", expected.text):
        return "may be a factorial"
    if not outcome.share:
        has_doubtful_sign = _has_doubtful_sign(answer, key)
        counts_groups = group_words.isdisjoint(answer.words) != group_words.isdisjoint(expected.words)
        has_detached_unit = outcome != OTHER_NUMBER and any(  # 60 km every hour
            find_unit_name(word, task.language) for word in answer.words_after
        )
        is_doubtful = has_doubtful_sign or counts_groups or has_detached_unit or answer.is_unsolved
        return outcome.evidence if is_doubtful or _has_key_in_working(answer, key) else ""
    if answer.is_unsolved or answer.has_conflicting_working:
        return "other working"
    if len(answer.name) == len(expected.name) == 1 and answer.name.lower() != expected.name.lower():
        return "other variable"
    return "other noun" if has_other_subject(answer, expected, task) else find_noun_doubt(answer, expected, task)


def _has_key_in_working(answer: Statement, key: NumberKey) -> bool:
    """Test for a right result that a check follows: "x = 5, 3 * 5 = 15"."""
    language, expected = key.task.language, key.statement.quantities[0]
    quantities = find_quantities("; ".join(answer.working), language, language.decimal_mark)
    has_equal_value = any(quantity.value == expected.value for quantity in quantities)
    is_check = key.task.is_given(answer.quantities[0]) or not key.task.is_given(expected)
    return has_equal_value and is_check and answer.quantities[0].value != expected.value


def _has_doubtful_sign(answer: Statement, key: NumberKey) -> bool:
    """Test for a dash that may be a bullet, for "($200)" as a loss, and for a sign that words may express."""
    value = answer.quantities[0].value
    words = [word for side in (answer, key.statement) for word in find_unknown_words(side, key.task)]
    words += load_vocabulary(key.task.language).direction_words.intersection(answer.words + key.statement.words)
    is_signed_decrease = bool(words) or Cue.DECREASE in key.task.cues
    return -value == key.statement.quantities[0].value and (is_signed_decrease or answer.text.startswith(("- ", "(")))


def _compare_result(answer: Statement, key: NumberKey, tolerance: ParsedQuantity | None) -> Outcome | None:
    if key.statement.shape is Shape.RATIO:
        return _compare_ratio(answer, key)
    if Shape.REMAINDER in (answer.shape, key.statement.shape):
        return _compare_remainder(answer, key.statement)
    if answer.shape is Shape.SEVERAL:
        outcomes = {_compare_quantity(quantity, key, tolerance) for quantity in answer.quantities}
        is_repetition = outcomes == {CORRECT} and "(" in answer.text and key.statement.shape is Shape.SINGLE
        first = replace(answer, shape=Shape.SINGLE, quantities=answer.quantities[:1])
        return _compare_result(first, key, tolerance) if is_repetition else Outcome(0.0, ALTERNATIVE, False)
    if answer.shape is not Shape.SINGLE:
        return compare_intervals(answer, key)
    outcome = _compare_quantity(answer.quantities[0], key, tolerance)
    if outcome.share and key.statement.shape is Shape.SINGLE:
        fault = find_form_fault(answer, key.statement, key.task)
        has_other_forms = not all(map(key.task.contains_calculation, answer.working))  # 1/4 = 25 %
        is_doubtful = has_other_forms or not outcome.is_decided
        return (fault._replace(is_decided=False) if is_doubtful else fault) if fault else outcome
    return outcome


def _compare_quantity(quantity: ParsedQuantity, key: NumberKey, tolerance: ParsedQuantity | None) -> Outcome:
    expected = key.statement.quantities[0]
    if key.statement.shape is not Shape.SINGLE:
        return compare_with_interval(quantity, key)
    if is_year(expected) and not quantity.unit and quantity.value == expected.value % 100 and not key.task.givens:
        return Outcome(0.0, "year without century", False)
    if tolerance:
        return compare_with_tolerance(quantity, expected, tolerance, key)
    return compare_quantities(quantity, expected, key.task, lambda left, right: compare_values(left, right, key))


def _compare_remainder(answer: Statement, expected: Statement) -> Outcome | None:
    if answer.shape is not expected.shape:
        return None
    is_equal = all(map(ParsedQuantity.is_equivalent, answer.quantities, expected.quantities, strict=True))
    return CORRECT if is_equal else OTHER_NUMBER


def _compare_ratio(answer: Statement, key: NumberKey) -> Outcome | None:
    terms, expected = ([quantity.value for quantity in side.quantities] for side in (answer, key.statement))
    if answer.shape is Shape.SINGLE:
        is_quotient = len(expected) == 2 and terms[0] == expected[0] / expected[1]
        return Outcome(float(is_quotient), "not a ratio", False)
    if answer.shape not in (Shape.RATIO, Shape.RANGE) or any(quantity.unit for quantity in answer.quantities):
        return None
    if not load_vocabulary(key.task.language).between_words.isdisjoint(answer.words):
        return None
    if terms == expected:
        return CORRECT
    if len(terms) != len(expected) or len({term / other for term, other in zip(terms, expected, strict=True)}) > 1:
        return Outcome(0.0, "other ratio")
    is_reduced = all(term.is_integer() for term in terms) and gcd(*map(int, terms)) == 1
    if Cue.SIMPLIFICATION in key.task.cues and not is_reduced:
        return Outcome(0.0, "not in lowest terms")
    # The score 4:2 is not 2:1, and a question that asks for the form 1:n is not answered by 2:6.
    is_ratio = Cue.RATIO in key.task.cues and not re.search(r"1 ?: ?n|n ?: ?1", key.task.text)
    return CORRECT if is_ratio and terms[0] > 0 else Outcome(0.0, "equivalent ratio", False)
