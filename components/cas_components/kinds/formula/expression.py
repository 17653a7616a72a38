"""The syntax tree of a mathematical expression, and its evaluation in floating point, which takes bounded time."""

import cmath
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any


class _Node:
    @cached_property
    def nodes(self: Any) -> tuple[Expression, ...]:
        """This node and all its descendants."""
        return self, *(node for operand in getattr(self, "operands", ()) for node in operand.nodes)

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(node.name for node in self.nodes if isinstance(node, Symbol))

    @property
    def functions(self) -> frozenset[str]:
        return frozenset(node.function for node in self.nodes if isinstance(node, Call))

    @property
    def terms(self: Any) -> tuple[Expression, ...]:
        return self.operands if isinstance(self, Sum) else (self,)

    @property
    def factors(self: Any) -> tuple[Expression, ...]:
        return self.operands if isinstance(self, Product) else (self,)


@dataclass(frozen=True)
class Number(_Node):
    value: Fraction
    decimal_places: int = 0


@dataclass(frozen=True)
class Symbol(_Node):
    """A variable such as "x", "v_0" or "f'(x)", or one of `CONSTANTS`."""

    name: str


@dataclass(frozen=True)
class Sum(_Node):
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Product(_Node):
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Call(_Node):
    """An application of one of `FUNCTIONS`."""

    function: str
    operands: tuple[Expression, ...]


type Expression = Number | Symbol | Sum | Product | Call
type Assignment = Mapping[str, complex]

MINUS_ONE = Number(Fraction(-1))
CONSTANTS = frozendict({"π": math.pi, "e": math.e, "°": math.pi / 180})


def _compute_power(base: complex, exponent: complex) -> complex:
    """Return the principal power, except that an odd root of a negative number is real."""
    if base.real < 0 == base.imag and not exponent.imag and exponent.real % 1:
        fraction = Fraction(exponent.real).limit_denominator(15)
        if fraction.denominator % 2 and math.isclose(fraction, exponent.real):
            return (-1) ** (fraction.numerator % 2) * (-base) ** exponent
    return base**exponent


NAMED_FUNCTIONS: Mapping[str, Callable[..., complex]] = frozendict(
    {name: getattr(cmath, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "sqrt")},
    arcsin=cmath.asin,
    arccos=cmath.acos,
    arctan=cmath.atan,
    cot=lambda value: 1 / cmath.tan(value),
    sec=lambda value: 1 / cmath.cos(value),
    csc=lambda value: 1 / cmath.sin(value),
    ln=cmath.log,
    log=lambda value, base=10: cmath.log(value, base),
    abs=abs,
)
FUNCTIONS: Mapping[str, Callable[..., complex]] = frozendict(
    NAMED_FUNCTIONS,
    power=_compute_power,
    root=lambda value, degree: _compute_power(value, 1 / degree),
    reciprocal=lambda value: 1 / value,
    factorial=lambda value: math.gamma(value.real + 1),
)


def evaluate_expression(expression: Expression, assignment: Assignment) -> complex:
    """Return the value of `expression`, or NaN if it is undefined or overflows."""
    try:
        value = _evaluate_node(expression, assignment)
        return value if math.isfinite(abs(value)) else cmath.nan
    except ArithmeticError, ValueError:
        return cmath.nan


def _evaluate_node(node: Expression, assignment: Assignment) -> complex:
    match node:
        case Number(value):
            return float(value)
        case Symbol(name):
            return CONSTANTS.get(name) or assignment[name]
        case Sum(operands):
            return sum(_evaluate_node(operand, assignment) for operand in operands)
        case Product(operands):
            return math.prod(_evaluate_node(operand, assignment) for operand in operands)
        case Call(function, operands):
            result = FUNCTIONS[function](*(_evaluate_node(operand, assignment) for operand in operands))
            # An imaginary part of -0.0 would select the other branch of a root or logarithm.
            return result if result.imag else result.real


def get_variables(*expressions: Expression) -> frozenset[str]:
    return frozenset(name for expression in expressions for name in expression.symbols if name not in CONSTANTS)


def create_sum(*terms: Expression) -> Expression:
    return terms[0] if len(terms) == 1 else Sum(tuple(item for term in terms for item in term.terms))


def create_product(*factors: Expression) -> Expression:
    flattened = tuple(item for factor in factors for item in factor.factors)
    return flattened[0] if len(flattened) == 1 else Product(flattened)
