"""Decides whether an answer that is equivalent to the key also has the form that the question asks for."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction

from cas_components.kinds.base import Outcome
from cas_components.kinds.formula.equivalence import is_equivalent
from cas_components.kinds.formula.expression import (
    MINUS_ONE,
    Call,
    Expression,
    Number,
    Product,
    Sum,
    Symbol,
    get_variables,
)
from cas_components.kinds.formula.outcomes import EQUAL, OTHER_FORM, REPEATS_QUESTION
from cas_components.kinds.formula.polynomials import is_irreducible, is_prime
from cas_components.kinds.formula.task import Task

FORM_CUES = frozenset({"expand", "factor", "simplify", "form"})


def get_shape(node: Expression) -> Hashable:
    """Return a value that ignores the order of terms and factors, and the spelling of a reduced coefficient."""
    match node:
        case Sum(operands):
            return "sum", _count_shapes(operands)
        case Call(function, operands) if function != "reciprocal":
            return function, *map(get_shape, operands)
        case Symbol(name):
            return name
    numerators, denominators = _split_quotient(node)
    others = [[item for item in items if not isinstance(item, Number)] for items in (numerators, denominators)]
    return _get_coefficient(node), *map(_count_shapes, others)


def _count_shapes(nodes: Iterable[Expression]) -> Hashable:
    return frozenset(Counter(map(get_shape, nodes)).items())


def _split_quotient(node: Expression) -> tuple[list[Expression], list[Expression]]:
    numerators, denominators = list[Expression](), list[Expression]()
    for factor in node.factors:
        if isinstance(factor, Call) and factor.function == "reciprocal":
            denominators += factor.operands[0].factors
        else:
            numerators.append(factor)
    return numerators, denominators


def _get_coefficient(node: Expression) -> Fraction | tuple[tuple[Fraction, ...], ...]:
    """Return the numeric factor of `node`, or its parts if they can still be multiplied or reduced."""
    sides = [[item.value for item in items if isinstance(item, Number)] for items in _split_quotient(node)]
    sign = (-1) ** sum(values.count(MINUS_ONE.value) for values in sides)
    upper, lower = (sorted(value for value in values if abs(value) != 1) or [Fraction(1)] for values in sides)
    if len(upper + lower) == 2 and lower[0] and math.gcd(upper[0].numerator, lower[0].numerator) == 1:
        return sign * upper[0] / lower[0]
    return (Fraction(sign),), tuple(upper), tuple(lower)


def check_form(answer: Expression, key: Expression, task: Task, given: Iterable[Expression] = ()) -> Outcome:
    """Return the outcome for an `answer` that is equivalent to `key`. `given` adds to the question's expressions."""
    originals = [item for item in (*task.expressions, *given) if is_equivalent(item, key)]
    shape = get_shape(answer)
    if answer == key or (task.cues & {"derivative", "integral"} and not task.cues & FORM_CUES):
        return EQUAL
    if shape == get_shape(key):
        return OTHER_FORM if answer in originals and key not in originals else EQUAL
    if shape in map(get_shape, originals):
        return OTHER_FORM if get_shape(key) in map(get_shape, originals) else REPEATS_QUESTION
    if "factor" in task.cues and not key.symbols and isinstance(key, Product | Call):
        return _check_prime_factors(answer)
    if "factor" in task.cues and _has_sum_factor(key):
        return _check_factored(answer)
    if "expand" in task.cues and not _has_sum_factor(key) and _has_sum_factor(answer):
        return Outcome(0.0, "not expanded", is_decided=len(answer.terms) == 1 and "reciprocal" not in answer.functions)
    if "form" in task.cues:
        return OTHER_FORM
    if task.cues & FORM_CUES or originals:
        is_unnamed_form = "simplify" not in task.cues and _has_sum_factor(answer) != _has_sum_factor(key)
        return EQUAL if _is_as_simple(answer, key) and not is_unnamed_form else OTHER_FORM
    return EQUAL


def _get_base(node: Expression) -> Expression:
    return node.operands[0] if isinstance(node, Call) and node.function in ("power", "reciprocal") else node


def _has_sum_factor(expression: Expression) -> bool:
    factors = (factor for term in expression.terms for factor in term.factors)
    return any(isinstance(_get_base(factor), Sum) for factor in factors)


def _check_factored(answer: Expression) -> Outcome:
    if isinstance(answer, Sum):
        return Outcome(0.0, "not factored")
    sums = [base for factor in answer.factors if isinstance(base := _get_base(factor), Sum)]
    if all(is_irreducible(item) and not _has_sum_factor(item) for item in sums) and sums:
        return EQUAL
    return Outcome(0.5, "not fully factored", is_decided=False)


def _check_prime_factors(answer: Expression) -> Outcome:
    bases = map(_get_base, answer.factors)
    if all(isinstance(base, Number) and is_prime(base.value) for base in bases):
        return EQUAL
    return Outcome(0.0, "not fully factored", is_decided=isinstance(answer, Number))


def _count_leaves(expression: Expression) -> int:
    ignored = (MINUS_ONE, Number(Fraction(1)))
    return sum(isinstance(node, Number | Symbol) and node not in ignored for node in expression.nodes)


def _can_be_combined(node: Expression) -> bool:
    """Test whether `node` has arithmetic left to do, as in 2·3x, x·x, 1 + 2, √4 and (2x)²."""
    match node:
        case Product(operands):
            symbols = [base for item in operands if isinstance(base := _get_base(item), Symbol)]
            return isinstance(_get_coefficient(node), tuple) or len(set(symbols)) < len(symbols)
        case Sum(operands):
            return sum(not get_variables(term) for term in operands) > 1
        case Call("power", (Product(), _)):
            return True
    return isinstance(node, Call) and node.function != "reciprocal" and not get_variables(node)


def _is_as_simple(answer: Expression, key: Expression) -> bool:
    """Test that `answer` is no larger than `key`, and has no arithmetic left to do."""
    has_arithmetic = any(map(_can_be_combined, answer.nodes))
    has_new_function = answer.functions - key.functions - {"power", "reciprocal"}
    has_more_terms = len(answer.terms) > len(key.terms) and not _has_sum_factor(key)
    return _count_leaves(answer) <= _count_leaves(key) and not (has_arithmetic or has_new_function or has_more_terms)
