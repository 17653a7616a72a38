"""Exact evaluation of the arithmetic in an answer's working."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from cas_components.lang import Language
from cas_components.linguistics.quantities.numerals import DIGITS, match_number

MAX_EXPRESSION_LENGTH = 100
MAX_POWER_BITS = 2000
_OPERAND = re.compile(DIGITS)
_OPERATORS: frozendict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = frozendict(
    {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
)


def evaluate_arithmetic(text: str, language: Language, decimal_mark: str) -> Fraction | None:
    """Return the value of the normalized `text`; None unless it has only numbers, parentheses and + - * / : ^."""
    if len(text) > MAX_EXPRESSION_LENGTH or not re.fullmatch(r"[0-9 .,+*/:^()-]+", text):
        return None
    matches = [match_number(digits, 0, language, decimal_mark) for digits in _OPERAND.findall(text)]
    operands = [match[0].value for match in matches if match]
    if len(operands) < len(matches):
        return None
    # Each operand becomes its index, so Python's parser sees only small integers, operators and parentheses.
    indices = iter(range(len(operands)))
    source = _OPERAND.sub(lambda _: f" {next(indices)} ", text).replace("^", "**").replace(":", "/")
    try:
        return _evaluate_node(ast.parse(source.strip(), mode="eval").body, operands)
    except SyntaxError, ValueError, ZeroDivisionError:
        return None


def _evaluate_node(node: ast.expr, operands: Sequence[Fraction]) -> Fraction:
    match node:
        case ast.Constant(value=int(index)):
            return operands[index]
        case ast.UnaryOp(op=sign, operand=operand):
            return _evaluate_node(operand, operands) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            return _compute_power(_evaluate_node(left, operands), _evaluate_node(right, operands))
        case ast.BinOp(left=left, op=symbol, right=right) if type(symbol) in _OPERATORS:
            return _OPERATORS[type(symbol)](_evaluate_node(left, operands), _evaluate_node(right, operands))
    raise ValueError(f"Unsupported node {type(node).__name__}.")


def _compute_power(base: Fraction, exponent: Fraction) -> Fraction:
    bit_count = max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(exponent)
    if not exponent.is_integer() or bit_count > MAX_POWER_BITS:
        raise ValueError(f"The exponent is no integer, or the power exceeds {MAX_POWER_BITS} bits.")
    return base ** int(exponent)
