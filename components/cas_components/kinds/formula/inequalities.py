"""Inequalities and intervals, as the regions in which they hold."""

import math
import operator
import re
from itertools import pairwise
from typing import NamedTuple

from cas_components.kinds.base import Outcome
from cas_components.kinds.formula.equivalence import count_decimal_places, create_samples, find_constant, is_real
from cas_components.kinds.formula.expression import Assignment, Expression, Symbol, evaluate_expression, get_variables
from cas_components.kinds.formula.forms import get_shape
from cas_components.kinds.formula.notation import split_outside_brackets
from cas_components.kinds.formula.outcomes import (
    DIFFERENT,
    EQUAL,
    OTHER_FORM,
    OTHER_VARIABLES,
    REPEATS_QUESTION,
    ROUNDED,
    UNKNOWN,
    mark_uncertain,
)
from cas_components.kinds.formula.parser import FormulaSyntaxError, Statement, parse_constant, parse_statement
from cas_components.kinds.formula.polynomials import find_critical_points
from cas_components.kinds.formula.solutions import split_coordinates
from cas_components.kinds.formula.task import Task

MAX_CONDITION_COUNT = 8
_ANONYMOUS = Symbol("□")
"""The variable of an interval."""
_NAME_PREFIX = re.compile(r"[^\W\d_]{1,3}(?:_\{\w+\})? ?(?:∈ ?|= ?(?=[\[\](R{]))")
_SET_BUILDER = re.compile(r"\{ ?[a-z](?: ?∈ ?R)? ?[|:] ?(.+)\}")
_PUNCTURED_LINE = re.compile(r"I?R(?: ?[\\-] ?\{(.+)\})?")
_INTERVAL = re.compile(r"([\[\](])(.+)([\[\])])")
_COMPARISONS = frozendict({"<": operator.lt, "≤": operator.le, "≠": operator.ne, "=": operator.eq})


class Condition(NamedTuple):
    left: Expression
    sign: str
    """One of `_COMPARISONS`."""
    right: Expression

    @property
    def is_solved(self) -> bool:
        """Whether it compares a variable with a constant."""
        pairs = ((self.left, self.right), (self.right, self.left))
        return any(isinstance(one, Symbol) and not get_variables(other) for one, other in pairs)

    def is_satisfied(self, sample: Assignment) -> bool:
        left, right = evaluate_expression(self.left, sample), evaluate_expression(self.right, sample)
        is_boundary = math.isclose(left.real, right.real, rel_tol=1e-11, abs_tol=1e-11)
        difference = 0 if is_boundary else left.real - right.real
        return is_real(left) and is_real(right) and _COMPARISONS[self.sign](difference, 0)


class Region(NamedTuple):
    """The union of its clauses, each of which is the intersection of its conditions."""

    clauses: tuple[tuple[Condition, ...], ...]

    @property
    def conditions(self) -> list[Condition]:
        return [condition for clause in self.clauses for condition in clause]

    @property
    def variables(self) -> frozenset[str]:
        return get_variables(*(side for left, _, right in self.conditions for side in (left, right)))

    def contains_point(self, sample: Assignment) -> bool:
        return any(all(condition.is_satisfied(sample) for condition in clause) for clause in self.clauses)


def parse_region(text: str) -> Region:
    """Return the region that `text` describes, or raise `FormulaSyntaxError`."""
    text = re.sub(r"^[a-z] ?∈ ?R ?[,;∧] ?|[,;∧] ?[a-z] ?∈ ?R$", "", text)
    text = text[match.end() :] if (match := _NAME_PREFIX.match(text)) else text
    text = match[1] if (match := _SET_BUILDER.fullmatch(text)) else text
    parts = re.split(r"[∨∪]|(?<=[\[\])]) ?[Uu] ?(?=[\[\](])", text)
    region = Region(tuple(_parse_clause(part.strip()) for part in parts))
    if len(region.conditions) > MAX_CONDITION_COUNT or {sign for _, sign, _ in region.conditions} == {"="}:
        raise FormulaSyntaxError(f"The text has no inequality, or more than {MAX_CONDITION_COUNT}.")
    # A comma means "and" in "x > 1, x < 3", but "or" in "x < 1, x > 3".
    if len(parts) == 1 and len(items := split_outside_brackets(text, ";|, ")[::2]) > 1 and _is_empty(region):
        return Region(tuple(map(_parse_clause, items)))
    return region


def _is_empty(region: Region) -> bool:
    is_solved = len(region.variables) == 1 and all(condition.is_solved for condition in region.conditions)
    return is_solved and not any(map(region.contains_point, _create_test_points(region).values()))


def _parse_clause(text: str) -> tuple[Condition, ...]:
    if match := _PUNCTURED_LINE.fullmatch(text):
        excluded = split_coordinates(match[1], r"; ,\s ,") if match[1] else []
        return tuple(Condition(_ANONYMOUS, "≠", parse_constant(item)) for item in excluded)
    if (match := _INTERVAL.fullmatch(text)) and len(bounds := split_coordinates(match[2], r"; ,\s ,")) == 2:
        return _parse_interval(match[1] == "[", bounds[0], bounds[1], match[3] == "]")
    text = re.sub(r"^- ?∞ ?< ?| ?< ?\+?∞$", "", text)
    items = split_outside_brackets(text, r"[∧;]|, ")[::2]
    if match := re.match(r"\w ?≠", text):  # As in "x ≠ 1, -1".
        items = [item if re.search("[<>≤≥≠=∈]", item) else match[0] + item for item in items]
    variants = [variant for item in items for variant in dict.fromkeys(item.replace("±", sign) for sign in "+-")]
    return tuple(condition for item in variants for condition in _convert_statement(parse_statement(item)))


def _parse_interval(includes_low: bool, low: str, high: str, includes_high: bool) -> tuple[Condition, ...]:
    conditions = []
    if low.replace(" ", "") != "-∞":
        conditions.append(Condition(parse_constant(low), "≤" if includes_low else "<", _ANONYMOUS))
    if high.lstrip("+ ") != "∞":
        conditions.append(Condition(_ANONYMOUS, "≤" if includes_high else "<", parse_constant(high)))
    return tuple(conditions)


def _convert_statement(statement: Statement) -> tuple[Condition, ...]:
    if not statement.relations or not statement.variables:
        raise FormulaSyntaxError("The statement has no relation or no variable.")
    return tuple(
        Condition(right, {">": "<", "≥": "≤"}[sign], left) if sign in ">≥" else Condition(left, sign, right)
        for (left, right), sign in zip(pairwise(statement.sides), statement.relations, strict=True)
    )


def compare_regions(answer: Region, key: Region, task: Task) -> Outcome:
    """Compare where two regions hold, and require a solved form if the question asks for one."""
    if _get_shapes(answer) == _get_shapes(key):
        return EQUAL
    variables = (answer.variables | key.variables) - {_ANONYMOUS.name}
    is_univariate = len(answer.variables) <= 1 >= len(key.variables)
    outcome = _compare_on_line(answer, key) if is_univariate else _compare_in_space(answer, key)
    if not answer.variables <= key.variables and len(variables) > 1:
        return OTHER_VARIABLES._replace(share=outcome.share)
    if outcome == DIFFERENT and "integer" in task.cues:
        return mark_uncertain(outcome, "other real solutions")
    form = _check_form(answer, key, task)
    return form if outcome == EQUAL or (outcome, form) == (OTHER_FORM, REPEATS_QUESTION) else outcome


def _check_form(answer: Region, key: Region, task: Task) -> Outcome:
    if all(condition.is_solved for condition in answer.conditions):
        is_other_notation = "form" in task.cues and _is_interval(answer) != _is_interval(key)
        return EQUAL if all(item.is_solved for item in key.conditions) and not is_other_notation else OTHER_FORM
    given = [Region((_convert_statement(item),)) for item in task.statements if item.is_inequality and item.variables]
    if _get_shapes(answer) in map(_get_shapes, given):
        return REPEATS_QUESTION
    return OTHER_FORM if given or task.cues & {"solve", "rearrange", "simplify", "form"} else EQUAL


def _is_interval(region: Region) -> bool:
    return _ANONYMOUS.name in region.variables


def _get_shapes(region: Region) -> set[frozenset[object]]:
    return {
        frozenset((get_shape(left), sign, get_shape(right)) for left, sign, right in clause)
        for clause in region.clauses
    }


def _find_boundaries(condition: Condition) -> list[float] | None:
    if condition.is_solved:
        value = evaluate_expression(condition.right if get_variables(condition.left) else condition.left, {})
        return [value.real] if is_real(value) else None
    return find_critical_points(Statement((condition.left, condition.right)).residual)


def _create_test_points(region: Region) -> dict[float, Assignment]:
    """Return the points beyond, at and between all boundaries in ascending order. Every second one is a boundary."""
    points = sorted({point for item in region.conditions for point in _find_boundaries(item) or ()}) or [0.0]
    midpoints = [(low + high) / 2 for low, high in pairwise([points[0] - 2, *points, points[-1] + 2])]
    return {point: dict.fromkeys(region.variables, point) for point in sorted(points + midpoints)}


def _compare_on_line(answer: Region, key: Region) -> Outcome:
    """Compare two regions of one variable at their test points, which is exact for rational functions."""
    if _is_empty(key):
        return UNKNOWN
    conditions, samples = answer.conditions + key.conditions, _create_test_points(Region(answer.clauses + key.clauses))
    mismatches = [point for point, item in samples.items() if answer.contains_point(item) != key.contains_point(item)]
    if not mismatches:
        return OTHER_FORM if None in map(_find_boundaries, conditions) else EQUAL
    has_decimals = any(count_decimal_places(side) for left, _, right in conditions for side in (left, right))
    close_pairs = [pair for pair in pairwise([*samples][1::2]) if math.isclose(*pair, rel_tol=0.03)]
    is_rounded = has_decimals and all(any(low <= point <= high for low, high in close_pairs) for point in mismatches)
    return ROUNDED if is_rounded else DIFFERENT


def _compare_in_space(answer: Region, key: Region) -> Outcome:
    """Compare inequalities in several variables, which are equivalent if one is a positive multiple of the other."""
    if len(answer.conditions) == len(key.conditions) == 1:
        residuals = [Statement((left, right)).residual for left, _, right in answer.conditions + key.conditions]
        if ratio := find_constant(residuals[0], residuals[1], operator.truediv):
            sign, key_sign = answer.conditions[0].sign, key.conditions[0].sign
            return EQUAL if sign == key_sign and (ratio.real > 0 or sign == "≠") else DIFFERENT
    samples = create_samples(answer.variables | key.variables)
    return DIFFERENT if any(answer.contains_point(item) != key.contains_point(item) for item in samples) else UNKNOWN
