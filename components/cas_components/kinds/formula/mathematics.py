"""Parses a mathematical key, and compares an answer with it under every plausible reading of both."""

import re
from contextlib import suppress
from typing import NamedTuple

from cas_components.kinds.base import Outcome
from cas_components.kinds.formula.algebra import compare_statements
from cas_components.kinds.formula.equivalence import is_equivalent
from cas_components.kinds.formula.expression import get_variables
from cas_components.kinds.formula.inequalities import Region, compare_regions, parse_region
from cas_components.kinds.formula.notation import get_readings, is_word, normalize_math
from cas_components.kinds.formula.outcomes import DIFFERENT, EQUAL, OTHER_FORM, REPEATS_QUESTION, mark_uncertain
from cas_components.kinds.formula.parser import FormulaSyntaxError, Statement, parse_statement
from cas_components.kinds.formula.solutions import SolutionSet, compare_solutions, is_satisfied, parse_solutions
from cas_components.kinds.formula.task import Task
from cas_components.kinds.formula.vocabulary import FormulaWords, replace_words, strip_frame

type Formula = Statement | SolutionSet | Region

MAX_STEP_COUNT = 6
_IMPLICATION = "<?=+>|-+>|[→⇒⇔⟹⟺∴]"
_UNIT = re.compile(r"(?<=[\w)]) (?P<name>[^\W\d_]+)(?:/s)?(?:\^\(?[23]\)?|[23])?$")
_METRIC_UNITS = frozenset(("mm", "cm", "dm", "km", "kg"))
_SHORT_UNITS = frozenset("msNJV")
"""These letters are units only after a constant such as 2π."""
_IRRATIONAL_CONSTANT = re.compile(r"(?:\w ?= ?)?(?=.*(?:[π√]|pi|sqrt))(?:[-+*/().,\d π√]|pi|sqrt)+")
_APPROXIMATION = re.compile(r" ?[≈=] ?-?[\d.,]+$| \([≈=]? ?-?\d+[.,]\d+\)$")
_POINT = re.compile(r"[A-Z]\w? ?\([-\d.,/÷ ]+\)|\(-?\d+,\d+\)")  # "(2,5)" is no decimal number, "S(2/5)" no product.
_KEY_NOTATION = re.compile(r"\( ?\+ ?[A-Za-z]\)|(?<=[a-z)]) (?:\([A-Z]\)|\[[^-+]+\])$")
"""An optional part, as in "x² (+ C)" or "v = s/t [m/s]", which is no factor."""


class MathKey(NamedTuple):
    text: str
    """In the form of `normalize_math`, without the unit."""
    unit: str
    formula: Formula
    is_literal: bool = False
    """If true, only the same text matches. A known wrong answer may be the right one in another form."""


def _prepare_text(text: str, words: FormulaWords) -> tuple[str, str]:
    """Return the normalized formula and its unit, which may be empty."""
    text = normalize_math(replace_words(text, words)).strip()
    if match := _UNIT.search(text):
        name, value = match["name"], text[: match.start()]
        is_unit = name in _METRIC_UNITS or name.lower() in words.units
        if is_unit or (name in _SHORT_UNITS and _IRRATIONAL_CONSTANT.fullmatch(value)):
            return value, re.sub(r"[ ^()]", "", match[0])
    return text, ""


def parse_math_key(text: str, task: Task) -> MathKey | None:
    text, unit = _prepare_text(text, task.words)
    if _IRRATIONAL_CONSTANT.fullmatch(exact_text := _APPROXIMATION.sub("", text)):
        text = exact_text
    formula = None if _KEY_NOTATION.search(text) else _parse_key_formula(text, task)
    return None if formula is None else MathKey(text, unit, formula)


def _parse_key_formula(text: str, task: Task) -> Formula | None:
    is_point = _POINT.fullmatch(text) or ("point" in task.cues and re.fullmatch(r"\([^()]+\)", text))
    has_slash_alternatives = _has_slash_alternatives(text)
    if not (is_point or has_slash_alternatives or re.search(r"(?<![\w^])\{", text)):
        with suppress(FormulaSyntaxError):
            if not (statement := parse_statement(text)).is_inequality:
                return statement
    # "(2, 5)" is a point or an interval.
    is_interval = "interval" in task.cues and "point" not in task.cues
    for expects_region in (is_interval, not is_interval):
        with suppress(FormulaSyntaxError):
            formula = parse_region(text) if expects_region else parse_solutions(text, task)
            return None if (has_slash_alternatives or "∨" in text) and _has_symbolic_values(formula) else formula
    return None


def _has_slash_alternatives(text: str) -> bool:
    """Test whether a spaced slash separates two equations or two equivalent expressions, and so is no division."""
    first, _, second = text.partition(" / ")
    with suppress(FormulaSyntaxError):
        if is_equivalent(parse_statement(first).sides[-1], parse_statement(second).sides[-1]):
            return True
    return "=" in first and "=" in second


def _has_symbolic_values(formula: Formula) -> bool:
    """Test for alternatives such as "U = R I or R = U/I", which are no set of solutions."""
    solutions = formula.solutions if isinstance(formula, SolutionSet) else ()
    return any(get_variables(*solution.values) - {"i"} for solution in solutions)


def compare_math(answer: str, key: MathKey, task: Task) -> Outcome | None:
    """Return the outcome for the last step of `answer`; None if that cannot be parsed.

    Full points are decided only if all earlier steps are verified, and no points only if those can earn none.
    """
    *parts, result = (part.strip(" ,;") for part in re.split(f"{_IMPLICATION}|{task.words.conclusion}", answer))
    steps, outcome = [*filter(None, parts)], _compare_result(strip_frame(result, task.text, task.words), key, task)
    if not (steps or isinstance(key.formula, SolutionSet) or (outcome and outcome.is_decided)):
        # A comma or a line break may separate steps too.
        *steps, result = re.split("[;,] ", answer)
        is_working = 0 < len(steps) <= MAX_STEP_COUNT and _compare_result(result, key, task) == EQUAL
        return EQUAL if is_working and all(_is_valid_step(step, key, task) for step in steps) else outcome
    if not (outcome and 0 < len(steps) <= MAX_STEP_COUNT):
        return None if steps else outcome
    is_valid = [_is_valid_step(step, key, task) for step in steps]
    is_decided = all(is_valid) if outcome.share else task.max_score <= 1 and not any(is_valid)
    return outcome if is_decided else mark_uncertain(outcome, "other working")


def _is_valid_step(step: str, key: MathKey, task: Task) -> bool:
    """Test whether `step` is equivalent to `key` in any form, or is an equation that its solutions satisfy."""
    with suppress(FormulaSyntaxError):
        equation = parse_statement(_prepare_text(step, task.words)[0])
        if isinstance(key.formula, SolutionSet) and is_satisfied(equation, key.formula):
            return True
    return _compare_result(step, key, task._replace(cues=frozenset(), statements=())) in (EQUAL, OTHER_FORM)


def _compare_result(answer: str, key: MathKey, task: Task) -> Outcome | None:
    text, unit = _prepare_text(answer, task.words)
    if not re.search("[XY]", key.text + task.text):
        text = text.replace("X", "x").replace("Y", "y")
    if _remove_spaces(text) == _remove_spaces(key.text):
        outcome: Outcome | None = EQUAL
    else:
        outcome = None if key.is_literal else _compare_readings(text, key, task)
    if outcome and unit != key.unit and (unit or outcome.share):
        return mark_uncertain(outcome, "other unit" if unit else "missing unit")
    # Operators in words have no precedence: "a plus b over 2".
    has_worded_operator = any(replace_words(answer, task.words).count(sign) > answer.count(sign) for sign in "/^√")
    if outcome == DIFFERENT and has_worded_operator and re.search(r"\w ?[-+]", text):
        return mark_uncertain(outcome, "ambiguous notation")
    return outcome


def _abbreviate_names(text: str) -> str:
    """Return `text` in lower case, without Δ, and with each word reduced to its initial."""
    return re.sub(r"Δ|([^\W\d_Δ]+)", lambda word: word[0][0] if is_word(word[0]) else word[1] or "", text).lower()


def _remove_spaces(text: str) -> str:
    return re.sub(r"(?<![\d,]) | (?!\d)", "", text)


def _compare_readings(answer: str, key: MathKey, task: Task) -> Outcome | None:
    def compare_texts(answer_text: str, key_text: str) -> Outcome | None:
        formula = key.formula if key_text == key.text else _parse_key_formula(key_text, task)
        with suppress(FormulaSyntaxError):
            return None if formula is None else _compare_with_formula(answer_text, formula, task)
        return None

    if (outcome := compare_texts(answer, key.text)) is None:
        return None
    readings = list(zip(get_readings(answer), get_readings(key.text), strict=True))
    if outcome.share:
        other = compare_texts(*readings[0])
        return mark_uncertain(outcome, "ambiguous notation") if other and not other.share else outcome
    pairs = {pair for text, key_text in readings for pair in ((text, key.text), (answer, key_text), (text, key_text))}
    if outcome != REPEATS_QUESTION and any((other := compare_texts(*pair)) and other.share for pair in pairs):
        return Outcome(0.5, "ambiguous notation", is_decided=False)
    other = None if outcome.is_decided else compare_texts(_abbreviate_names(answer), _abbreviate_names(key.text))
    return mark_uncertain(other, "other names of variables") if other and other.share else outcome


def _compare_with_formula(text: str, key: Formula, task: Task) -> Outcome | None:
    """Parse `text` as the same type as `key`, or else as another type, which earns no points."""
    if isinstance(key, Region):
        with suppress(FormulaSyntaxError):
            return compare_regions(parse_region(text), key, task)
        answer = parse_solutions(text, task)
        is_single_value = len(answer.solutions) == 1 and bool(answer.unknowns) and "integer" not in task.cues
        return Outcome(0.0, "not an inequality", is_decided=is_single_value and set(answer.unknowns) == key.variables)
    if isinstance(key, SolutionSet):
        is_one_point = len(key.solutions) == 1 and not key.unknowns and len(key.solutions[0].values) > 1
        if is_one_point and re.fullmatch(r"[-\d./]+(?:(?:, ?| ?\| ?|; ?)[-\d./]+)+", text):
            text = f"({text})"
        with suppress(FormulaSyntaxError):
            return compare_solutions(parse_solutions(text, task), key, task)
        return Outcome(0.0, "not solved", is_decided=parse_statement(text) in task.statements)
    statement = parse_statement(text)
    if re.fullmatch(r"[A-Za-z ]+!?", text) and not statement.variables & key.variables:
        return None  # A short word such as "no" is not a product.
    return compare_statements(statement, key, task)
