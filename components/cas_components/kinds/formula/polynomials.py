"""Exact algebra on rational functions with SymPy. Their size is checked first, which bounds the time."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

lazy import sympy

from cas_components.kinds.formula.expression import Call, Expression, Number, Product, Sum, Symbol

MAX_DEGREE = 12
MAX_MONOMIAL_COUNT = 500
MAX_COEFFICIENT = 10**9


def _estimate_degree(node: Expression) -> float:
    """Return an upper bound for the degrees of numerator and denominator; infinity if `node` is not rational."""
    match node:
        case Number(value):
            return 0 if max(abs(value.numerator), value.denominator) <= MAX_COEFFICIENT else math.inf
        case Symbol():
            return 1
        case Sum(operands) if not any(map(_has_divisor, operands)):
            return max(map(_estimate_degree, operands))
        case Sum(operands) | Product(operands) | Call("reciprocal", operands):
            return sum(map(_estimate_degree, operands))
        case Call("power", (base, Number(value))) if value.denominator == 1 and 0 < value <= MAX_DEGREE:
            # A constant base counts too, so that nested powers of numbers are bounded.
            return max(_estimate_degree(base), 1) * int(value)
    return math.inf


def _has_divisor(node: Expression) -> bool:
    if isinstance(node, Call) and node.function == "reciprocal":
        return bool(node.symbols)
    return any(map(_has_divisor, getattr(node, "operands", ())))


def _convert_to_fraction(expression: Expression) -> Any:
    """Return an element of a SymPy field of rational functions, or None if `expression` is too large or not one."""
    names, degree = sorted(expression.symbols) or ["x"], _estimate_degree(expression)
    if degree > MAX_DEGREE or math.comb(int(degree) + len(names), len(names)) > MAX_MONOMIAL_COUNT:
        return None
    field, *generators = sympy.field([sympy.Symbol(name) for name in names], sympy.QQ)

    def convert_node(node: Expression) -> Any:
        match node:
            case Number(value):
                return field(value.numerator) / value.denominator
            case Symbol(name):
                return generators[names.index(name)]
            case Sum(operands):
                return sum(map(convert_node, operands))
            case Product(operands):
                return math.prod(map(convert_node, operands))
            case Call(_, (base, Number(value))):
                return convert_node(base) ** int(value)
            case _:
                return 1 / convert_node(node.operands[0])

    try:
        fraction = convert_node(expression)
    except ZeroDivisionError:
        return None
    coefficients = fraction.numer.coeffs() + fraction.denom.coeffs()
    return fraction if max(map(abs, coefficients)) <= MAX_COEFFICIENT else None


def is_irreducible(expression: Expression) -> bool:
    """Test whether `expression` is an irreducible polynomial over the integers."""
    fraction = _convert_to_fraction(expression)
    if fraction is None or fraction.denom != 1:
        return False
    content, factors = fraction.numer.factor_list()
    return abs(content) == 1 and [multiplicity for _, multiplicity in factors] == [1]


def is_prime(value: Fraction) -> bool:
    return value.denominator == 1 and bool(sympy.isprime(value.numerator))


@lru_cache(maxsize=256)
def find_critical_points(expression: Expression) -> list[float] | None:
    """Return the real zeros and poles of a rational function of one variable; None if `expression` is not one."""
    fraction = _convert_to_fraction(expression) if len(expression.symbols) == 1 else None
    if fraction is None:
        return None
    polynomials = [sympy.Poly(part.as_expr()) for part in (fraction.numer, fraction.denom) if not part.is_ground]
    width = sympy.Rational(1, 10**15)
    return [float(low) for part in polynomials for (low, _), _ in part.intervals(eps=width, fast=True)]
