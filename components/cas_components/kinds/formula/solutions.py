"""Finite sets of solutions: roots of an equation, the solution of a system, points and vectors."""

import re
from itertools import combinations
from typing import NamedTuple

from cas_components.kinds.base import Outcome
from cas_components.kinds.formula.algebra import compare_values
from cas_components.kinds.formula.equivalence import EXACT_TOLERANCE, compare_expressions, compute_root_error
from cas_components.kinds.formula.expression import Expression, create_product, evaluate_expression, get_variables
from cas_components.kinds.formula.notation import split_outside_brackets
from cas_components.kinds.formula.outcomes import EQUAL, OTHER_VARIABLES, mark_uncertain, select_best
from cas_components.kinds.formula.parser import FormulaSyntaxError, Statement, parse_expression, parse_statement
from cas_components.kinds.formula.task import Task

MAX_SOLUTION_COUNT = 12
_NAME = r"[^\W\d_]{1,3}(?:_\{\w+\}|\d)?"
_SET = re.compile(r"(?:[^\W\d_]{1,3} ?[=∈] ?)?(?:\{(?P<elements>.*)\}|∅)")
_TUPLE = re.compile(rf"(?:(?P<label>{_NAME}'?) ?[=:]? ?|\([^()]+\) ?= ?)?\((?P<elements>.+)\)")
_NEXT_ASSIGNMENT = r"(?=[a-z](?:_\{\d\}|\d)? ?=)"
_SEPARATOR = rf"[;∨∧&]|,(?!\d)|(?<!\d),| [/÷] {_NEXT_ASSIGNMENT}|(?<=\d) {_NEXT_ASSIGNMENT}"
"""A comma between digits is a decimal comma."""
_DOUBLE_INDEX = re.compile(r"(?<=^[a-z])(?:_\{)?1\}?[,/÷](?:_\{)?2\}?(?= ?=)")
"""The subscript of "x1,2 = …"."""


class Solution(NamedTuple):
    values: tuple[Expression, ...]
    label: str = ""
    """The name of a point."""


class SolutionSet(NamedTuple):
    solutions: tuple[Solution, ...]
    unknowns: tuple[str, ...] = ()
    """The name of each value of a solution, if stated."""


def split_coordinates(text: str, separators: str) -> list[str]:
    """Split `text` at the first of the space-separated patterns in `separators` that occurs outside brackets."""
    candidates = (split_outside_brackets(text, separator)[::2] for separator in separators.split())
    return next((parts for parts in candidates if len(parts) > 1), [text])


def parse_solutions(text: str, task: Task) -> SolutionSet:
    """Return the solutions that `text` lists, or raise `FormulaSyntaxError`."""
    if match := _SET.fullmatch(text):
        elements = (match["elements"] or "").strip()
        is_decimal = task.words.separates_sets_by_semicolon and re.fullmatch(r"-?\d+,\d+", elements)
        items = [elements] if is_decimal else split_coordinates(elements, r"; \| ,\s ,")
    elif re.fullmatch(r"-?\d+(?:,-?\d+){2,}", text):
        items = text.split(",")
    else:
        items = split_outside_brackets(_DOUBLE_INDEX.sub("", text), _SEPARATOR)[::2]
    items = [item for item in items if item]
    if len(items) > MAX_SOLUTION_COUNT or not (items or match):
        raise FormulaSyntaxError(f"The number of solutions is not between 1 and {MAX_SOLUTION_COUNT}.")
    points = [point for item in items if (point := _parse_point(item, task))]
    if points and len(points) == len(items):
        return SolutionSet(tuple(points))
    signed_items = [variant for item in items for variant in dict.fromkeys(item.replace("±", sign) for sign in "+-")]
    result = _group_assignments(list(map(_parse_assignment, signed_items)), task)
    if "∨" in text and len(result.solutions) == 1 < len(result.unknowns):
        raise FormulaSyntaxError(f"The text {text!r} joins the unknowns of one solution with 'or'.")
    return result


def _parse_point(text: str, task: Task) -> Solution | None:
    match = _TUPLE.fullmatch(text)
    # The slash separates in "(2/5)" and "(1,5/2,5)". In "(1/2,3)" it depends on the language.
    prefers_comma = text.count(",") == 1 and not task.words.separates_sets_by_semicolon
    separators = r"; \| ,\s ," if prefers_comma else r"; \| ,\s [/÷] ,"
    coordinates = split_coordinates(match["elements"], separators) if match else []
    if not match or not 2 <= len(coordinates) <= MAX_SOLUTION_COUNT or re.fullmatch(r"[a-z]\d? ?= ?\([^,;|]*\)", text):
        return None
    try:
        return Solution(tuple(map(parse_expression, coordinates)), match["label"] or "")
    except FormulaSyntaxError:
        return None


def _parse_assignment(text: str) -> tuple[str, Expression]:
    """Return the name, which may be empty, and the value in "x = 2", "2" or "x = 4/2 = 2"."""
    statement = parse_statement(text)
    values = statement.sides[1:] if statement.label else statement.sides
    is_consistent = all(compare_expressions(value, values[0]).share for value in values)
    if statement.is_inequality or not is_consistent or statement.label in get_variables(*values):
        raise FormulaSyntaxError(f"The text {text!r} assigns no value.")
    return statement.label, values[-1] if compare_expressions(values[-1], values[0]) == EQUAL else values[0]


def _group_assignments(assignments: list[tuple[str, Expression]], task: Task) -> SolutionSet:
    """Return one solution for each value of one unknown, or for each round of values of several."""
    given_names = get_variables(*task.expressions)
    values: dict[str, list[Expression]] = {}
    name = ""
    for label, value in assignments:
        # x1 and x2 are two values of x, unless the question uses them as unknowns.
        name = (label if label in given_names else re.sub(r"_\d$", "", label)) or name
        values.setdefault(name, []).append(value)
    unknowns = tuple(sorted(values))
    if len({len(column) for column in values.values()}) > 1 or ("" in values and len(values) > 1):
        raise FormulaSyntaxError("The unknowns have different numbers of values.")
    rows = zip(*(values[name] for name in unknowns), strict=True)
    return SolutionSet(tuple(map(Solution, rows)), () if "" in values else unknowns)


def compare_solutions(answer: SolutionSet, key: SolutionSet, task: Task) -> Outcome:
    """Compare two sets in any order. Partial credit is always a proposal."""
    if not answer.solutions or not key.solutions:
        has_variables = any(get_variables(*solution.values) for solution in answer.solutions)
        mismatch = Outcome(0.0, "other number of solutions", is_decided=not has_variables)
        return EQUAL if answer.solutions == key.solutions else mismatch
    if {len(item.values) for item in answer.solutions} != {len(item.values) for item in key.solutions}:
        return Outcome(0.0, "other number of coordinates", is_decided=False)
    table = [[_compare_solution(item, expected, task) for expected in key.solutions] for item in answer.solutions]
    stated, found = list(map(select_best, table)), list(map(select_best, zip(*table, strict=True)))
    outcome = _combine_outcomes(stated, found, task.max_score)
    if answer.unknowns and key.unknowns and answer.unknowns != key.unknowns:
        return OTHER_VARIABLES._replace(share=outcome.share)
    key_labels = {item.label for item in key.solutions}
    has_other_label = any(
        result.share and item.label in key_labels - {"", expected.label}
        for item, row in zip(answer.solutions, table, strict=True)
        for expected, result in zip(key.solutions, row, strict=True)
    )
    return mark_uncertain(outcome, "other names of points") if has_other_label else outcome


def is_satisfied(equation: Statement, key: SolutionSet) -> bool:
    """Test whether `equation` holds for every solution of `key`."""
    names = key.unknowns or sorted(equation.variables)
    rows = [item.values for item in key.solutions if len(item.values) == len(names) and not get_variables(*item.values)]
    if equation.relations != "=" or not equation.variables <= {*names} or not 0 < len(rows) == len(key.solutions):
        return False
    points = ({name: evaluate_expression(value, {}) for name, value in zip(names, row, strict=True)} for row in rows)
    return all(compute_root_error(equation.residual, point) <= EXACT_TOLERANCE for point in points)


def _combine_outcomes(stated: list[Outcome], found: list[Outcome], max_score: float) -> Outcome:
    """Combine the best outcome for each solution of the answer (`stated`) and of the key (`found`)."""
    share = sum(outcome.share for outcome in found) / max(len(found), len(stated))
    if all(outcome == EQUAL for outcome in stated + found):
        return EQUAL
    if doubtful := [outcome for outcome in stated if not outcome.is_decided]:
        return Outcome(share, doubtful[0].evidence, is_decided=False)
    if all(outcome == EQUAL for outcome in stated):
        return Outcome(share, "missing solution", is_decided=False)
    if share and max_score > 1:
        return Outcome(share, "wrong solution", is_decided=False)
    return Outcome(0.0, "wrong solution")


def _compare_solution(answer: Solution, key: Solution, task: Task) -> Outcome:
    outcomes = [compare_values(*pair, task) for pair in zip(answer.values, key.values, strict=True)]
    if "vector" in task.cues and len(outcomes) > 1 and set(outcomes) != {EQUAL} and _are_parallel(answer, key):
        return Outcome(0.0, "a multiple of the vector", is_decided=False)
    return min(outcomes, key=lambda outcome: (outcome.share, outcome.is_decided == bool(outcome.share)))


def _are_parallel(first: Solution, second: Solution) -> bool:
    pairs = combinations(zip(first.values, second.values, strict=True), 2)
    return all(compare_expressions(create_product(a, d), create_product(b, c)).share for (a, b), (c, d) in pairs)
