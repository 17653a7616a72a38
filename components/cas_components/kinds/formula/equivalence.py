"""Tests expressions and equations for equivalence by evaluating them at seeded sample points, as Numbas does."""

import cmath
import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from cas_components.kinds.base import Outcome
from cas_components.kinds.formula.expression import (
    Assignment,
    Call,
    Expression,
    Number,
    evaluate_expression,
    get_variables,
)
from cas_components.kinds.formula.outcomes import DIFFERENT, EQUAL, IMPRECISE, OTHER_DOMAIN, ROUNDED, UNKNOWN

EXACT_TOLERANCE = 1e-11
ROUNDING_TOLERANCE = 0.03
_SAMPLE_SCALES = (1.0, 0.4, 2.0, 1.0, 0.15, 5.0, 0.7, 25.0, 150.0)
_MIN_SAMPLE_COUNT = 3
_MAX_MAGNITUDE = 1e9
_SEARCH_GRID = tuple(1.037 * 10 ** (exponent / 4) for exponent in range(-16, 21))
_BISECTION_STEPS = 52


@lru_cache(maxsize=512)
def create_samples(variables: frozenset[str], is_signed: bool = False) -> list[Assignment]:
    """Return the sample points. `n` is an integer, and `i` is imaginary if it is the only variable."""
    if variables <= {"i"}:
        return [{"i": 1j}] * _MIN_SAMPLE_COUNT
    generator, samples = random.Random(0), list[Assignment]()
    for index, scale in enumerate(_SAMPLE_SCALES):
        # In turn, all variables are negative, every second one, and the others.
        signs = ((-1, -1), (-1, 1), (1, -1))[index % 3] if is_signed else (1, 1)
        samples.append({
            name: signs[position % 2] * (index + 2.0 if name == "n" else scale * generator.uniform(0.5, 2))
            for position, name in enumerate(sorted(variables))
        })  # fmt: skip
    return samples


def is_real(value: complex) -> bool:
    return abs(value.imag) <= EXACT_TOLERANCE * abs(value)


def _compute_error(first: Expression, second: Expression, sample: Assignment) -> float:
    """Return the difference relative to the size of the terms, which bounds cancellation; NaN if it is undefined."""
    values = [[evaluate_expression(term, sample) for term in side.terms] for side in (first, second)]
    magnitudes = [abs(value) / 1000 for side in values for value in side]
    difference = abs(sum(value / 1000 for value in values[0]) - sum(value / 1000 for value in values[1]))
    # sin(π) is not exactly 0 in floating point.
    is_zero = difference < 1e-18 and 0 in magnitudes
    return 0.0 if is_zero or not difference else difference / sum(magnitudes)


def _compute_errors(sides: tuple[Expression, Expression], samples: list[Assignment], real_only: bool) -> list[float]:
    if real_only:
        samples = [item for item in samples if all(is_real(evaluate_expression(side, item)) for side in sides)]
    return [error for sample in samples if not cmath.isnan(error := _compute_error(*sides, sample))]


@lru_cache(maxsize=2048)
def compare_expressions(answer: Expression, key: Expression) -> Outcome:
    """Return one of the outcomes without a check of the form."""
    if answer == key:
        return EQUAL
    variables = get_variables(answer, key)
    errors = _compute_errors((answer, key), create_samples(variables), real_only=True)
    if len(errors) < _MIN_SAMPLE_COUNT:
        errors = _compute_errors((answer, key), create_samples(variables), real_only=False)
    if len(errors) < _MIN_SAMPLE_COUNT:
        return UNKNOWN
    if max(errors) > EXACT_TOLERANCE:
        return ROUNDED if _may_be_rounded(answer, key, sorted(errors)[len(errors) // 2]) else DIFFERENT
    constants = (abs(evaluate_expression(node, {})) for node in answer.nodes + key.nodes if not get_variables(node))
    # In floating point, 2^64 - 1 equals 2^64.
    if any(value > _MAX_MAGNITUDE for value in constants) or max(map(count_decimal_places, (answer, key))) > 9:
        return IMPRECISE
    signed_errors = _compute_errors((answer, key), create_samples(variables, is_signed=True), real_only=True)
    has_other_modulus = ("abs" in key.functions) != ("abs" in answer.functions)
    return OTHER_DOMAIN if has_other_modulus or max(signed_errors, default=0) > EXACT_TOLERANCE else EQUAL


def has_same_domain(first: Expression, second: Expression) -> bool:
    """Test that both expressions are real at the same signed sample points, unlike ln(x²) and 2 ln(x)."""
    samples = create_samples(get_variables(first, second), is_signed=True)
    calls = [[node for node in side.nodes if isinstance(node, Call)] for side in (first, second)]
    domains = [[any(evaluate_expression(node, item).imag for node in side) for item in samples] for side in calls]
    return domains[0] == domains[1]


def is_equivalent(first: Expression, second: Expression) -> bool:
    return compare_expressions(first, second) == EQUAL


def count_decimal_places(expression: Expression) -> int:
    return max((node.decimal_places for node in expression.nodes if isinstance(node, Number)), default=0)


def _may_be_rounded(answer: Expression, key: Expression, median_error: float) -> bool:
    """Test whether the sides are close, and one has fewer decimal places than the other or than a root or π."""
    places = {count_decimal_places(answer), count_decimal_places(key)}
    if isinstance(answer, Number) and not get_variables(key):
        value = evaluate_expression(key, {})
        if value.imag == 0 and float(answer.value) == round(value.real, answer.decimal_places):
            return places != {0} or value.real >= 10
    is_inexact = any(side.functions - {"power"} or side.symbols - get_variables(side) for side in (answer, key))
    return median_error < ROUNDING_TOLERANCE and places != {0} and (len(places) > 1 or bool(is_inexact))


def find_constant(
    first: Expression, second: Expression, operation: Callable[[complex, complex], complex]
) -> complex | None:
    """Return the result of `operation` on the two values, if it is the same at all sample points."""
    samples = create_samples(get_variables(first, second))[:7]
    pairs = [(evaluate_expression(first, sample), evaluate_expression(second, sample)) for sample in samples]
    results = [result for pair in pairs if all(pair) and cmath.isfinite(result := operation(*pair))]
    is_constant = all(cmath.isclose(result, results[0], rel_tol=1e-8, abs_tol=1e-10) for result in results)
    return results[0] if is_constant and len(results) >= _MIN_SAMPLE_COUNT else None


def compute_root_error(residual: Expression, assignment: Assignment) -> float:
    return _compute_error(residual, Number(Fraction(0)), assignment)


def compare_zero_sets(answer: Expression, key: Expression, is_positive: bool) -> Outcome:
    """Compare the equations `answer` = 0 and `key` = 0 in several variables: each must hold where the other does.

    If `is_positive`, the variables are positive, as physical quantities are.
    """
    variables = get_variables(answer, key)
    for is_signed in (False,) if is_positive else (False, True):
        errors = [
            [compute_root_error(other, root) for root in _find_roots(residual, variables, is_signed)]
            for residual, other in ((answer, key), (key, answer))
        ]
        if failures := [error for error in errors[0] + errors[1] if error > 1e-8]:
            if is_signed or len(failures) * 2 <= len(errors[0] + errors[1]):
                return OTHER_DOMAIN
            has_decimals = count_decimal_places(answer) != count_decimal_places(key)
            return ROUNDED if has_decimals and max(failures) < ROUNDING_TOLERANCE else DIFFERENT
        if not is_signed and min(sum(error <= 1e-8 for error in side) for side in errors) < _MIN_SAMPLE_COUNT:
            return UNKNOWN
    return EQUAL


@lru_cache(maxsize=256)
def _find_roots(residual: Expression, variables: frozenset[str], is_signed: bool) -> list[Assignment]:
    """Return points at which `residual` is 0. Each is a sample point with one variable changed."""
    unknowns, roots = sorted(get_variables(residual)), []
    grid = (*(-value for value in reversed(_SEARCH_GRID)), *_SEARCH_GRID) if is_signed else _SEARCH_GRID
    for index, sample in enumerate(create_samples(variables, is_signed)[:7] if unknowns else ()):
        for name in (unknowns * 2)[index % len(unknowns) :][:3]:
            if root := next(_search_axis(residual, sample, name, grid), None):
                roots.append(root)
                break
    return roots


def _search_axis(residual: Expression, sample: Assignment, name: str, grid: tuple[float, ...]) -> Iterator[Assignment]:
    """Yield the roots that bisection finds where `residual` changes its sign as the variable `name` varies."""

    def evaluate_residual(value: float) -> float:
        result = evaluate_expression(residual, {**sample, name: value})
        return result.real if is_real(result) else cmath.nan

    for (low, low_value), (high, high_value) in pairwise((value, evaluate_residual(value)) for value in grid):
        if low_value * high_value < 0:
            for _ in range(_BISECTION_STEPS):
                middle = (low + high) / 2
                low, high = (middle, high) if (evaluate_residual(middle) < 0) == (low_value < 0) else (low, middle)
            # The sign also changes at a pole.
            if abs(evaluate_residual(low)) < 1e-9 * abs(low_value - high_value):
                yield {**sample, name: low}
