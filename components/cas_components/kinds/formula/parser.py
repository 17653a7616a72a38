"""Builds expressions and statements from a restricted grammar. No text is ever evaluated as code."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

lazy import lark

from cas_components.kinds.formula.expression import (
    MINUS_ONE,
    NAMED_FUNCTIONS,
    Call,
    Expression,
    Number,
    Symbol,
    create_product,
    create_sum,
    get_variables,
)
from cas_components.kinds.formula.notation import mark_names, split_outside_brackets

MAX_EXPRESSION_LENGTH = 200
MAX_BRACKET_DEPTH = 10
MAX_OPERATOR_COUNT = 30
"""Applies to powers, roots, factorials and functions, which nest without brackets."""
MAX_SIDE_COUNT = 6
INEQUALITY_SIGNS = "<>≤≥≠"
_SUBSCRIPTED_NAME = re.compile(r"[A-Z][a-z]{1,3}|[atu]n")
"""A name whose subscript is typed on the line, as in "Ekin", "Fg" or "an"."""

_GRAMMAR = rf"""
sum: SIGN? term (SIGN SIGN? term)*
term: implicit (OPERATOR SIGN? implicit)*
implicit: (power | function)+
function: FUNCTION BASE? ("^" exponent)?
?power: postfix | postfix "^" exponent -> power
exponent: SIGN? power
?postfix: atom | postfix "!" -> factorial
?atom: NUMBER -> number | (VARIABLE | WORD) -> variable | ROOT atom -> root | group
group: "(" sum ")" | "[" sum "]" | "{{" sum "}}"

SIGN: "+" | "-"
OPERATOR: "*" | "/" | ":" | "÷"
ROOT: "√" | "∛" | "∜"
NUMBER: /[0-9]+([.,][0-9]+)?|(?<![\w)])\.[0-9]+/
FUNCTION.2: /({"|".join(NAMED_FUNCTIONS)})(?= )/
BASE: /‹\w+›/
WORD: /"\w+"/
// A letter with an optional Δ, subscript, primes and argument: ΔT, v_{{0}}, v0, f'(x).
VARIABLE: /π|°|(Δ ?)?[A-Za-zΑ-Ωα-ω](_\{{\w+\}}|[0-9]+(?![.,][0-9]))?'*(\([a-z]\))?/
%ignore " "
"""
_ROOT_DEGREES = frozendict({"∛": 3, "∜": 4})


class FormulaSyntaxError(ValueError):
    """The text is not in the grammar, or exceeds a limit."""


class _Function(NamedTuple):
    """A function name that still lacks its argument, as in "log_2" or "sin^2"."""

    name: str
    base: Expression | None
    exponent: Expression | None

    def create_call(self, argument: Expression) -> Expression:
        call = Call(self.name, (argument, self.base) if self.base else (argument,))
        return Call("power", (call, self.exponent)) if self.exponent else call


class _Factor(NamedTuple):
    expression: Expression
    rule: str = ""
    """What matched, if it affects the adjacent factors: "group", "group power" or "number"."""


class _TreeBuilder:
    """The callbacks of the parser. Each method is named after its rule in `_GRAMMAR`."""

    def number(self, children: list[str]) -> _Factor:
        digits = children[0].replace(",", ".")
        return _Factor(Number(Fraction(digits), len(digits.partition(".")[2])), "number")

    def variable(self, children: list[str]) -> _Factor:
        return _Factor(Symbol(re.sub(r"(?<=\D)(?=\d)", "_", re.sub("[_{} ]", "", children[0]), count=1)))

    def group(self, children: list[Expression]) -> _Factor:
        return _Factor(children[0], "group")

    def root(self, children: list[Any]) -> _Factor:
        degree, radicand = _ROOT_DEGREES.get(children[0]), children[1].expression
        return _Factor(Call("root", (radicand, Number(Fraction(degree)))) if degree else Call("sqrt", (radicand,)))

    def factorial(self, children: list[_Factor]) -> _Factor:
        return _Factor(Call("factorial", (children[0].expression,)))

    def exponent(self, children: list[Any]) -> Expression:
        return create_product(*[MINUS_ONE] * children.count("-"), children[-1].expression)

    def power(self, children: list[Any]) -> _Factor:
        base, exponent = children
        return _Factor(Call("power", (base.expression, exponent)), "group power" if base.rule == "group" else "")

    def function(self, children: list[Any]) -> _Function:
        name, *rest = children
        base = parse_expression(rest.pop(0)[1:-1]) if rest and isinstance(rest[0], str) else None
        if base and name != "log":
            raise FormulaSyntaxError(f"The function {name} has no base.")
        return _Function(str(name), base, rest[0] if rest else None)

    def implicit(self, children: list[_Factor | _Function]) -> list[Expression]:
        if ("number", "number") in pairwise(getattr(child, "rule", "") for child in children):
            raise FormulaSyntaxError("An operator is missing between two numbers.")
        factors = []
        while children:
            factors.append(_pop_factor(children))
        return factors

    def term(self, children: list[Any]) -> Expression:
        factors: list[Expression] = []
        operator = "*"
        for child in children:
            if child == "-":
                factors.append(MINUS_ONE)
            elif isinstance(child, str):
                operator = operator if child == "+" else child
            else:
                divisor_count = {"*": 0, "/": 1}.get(operator, len(child))
                if divisor_count:
                    factors.append(Call("reciprocal", (create_product(*child[:divisor_count]),)))
                factors += child[divisor_count:]
        return create_product(*factors)

    def sum(self, children: list[Any]) -> Expression:
        terms, is_negative = [], False
        for child in children:
            if isinstance(child, str):
                is_negative ^= child == "-"
            else:
                terms.append(create_product(MINUS_ONE, child) if is_negative else child)
                is_negative = False
        return create_sum(*terms)


def _pop_factor(items: list[_Factor | _Function]) -> Expression:
    """Remove the first factor from `items`. Without brackets, an argument extends to the next function or group."""
    item = items.pop(0)
    if isinstance(item, _Factor):
        return item.expression
    if not items:
        raise FormulaSyntaxError(f"The function {item.name} has no argument.")
    if isinstance(items[0], _Function) or items[0].rule == "group":
        return item.create_call(_pop_factor(items))
    if items[0].rule == "group power":
        power = _pop_factor(items)
        assert isinstance(power, Call)
        return Call("power", (item.create_call(power.operands[0]), power.operands[1]))
    factors = []
    while items and isinstance(items[0], _Factor) and not items[0].rule.startswith("group"):
        factors.append(_pop_factor(items))
    return item.create_call(create_product(*factors))


@cache
def _create_parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_TreeBuilder())


@lru_cache(maxsize=2048)
def parse_expression(text: str) -> Expression:
    """Return the expression for `text`, which is in the form of `normalize_math`.

    Raises:
        FormulaSyntaxError: If `text` is not an expression, or exceeds a limit on length or nesting.
    """
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise FormulaSyntaxError(f"The expression has more than {MAX_EXPRESSION_LENGTH} characters.")
    marked = mark_names(text)
    depth = max(accumulate((character in "([{") - (character in ")]}") for character in marked), default=0)
    if depth > MAX_BRACKET_DEPTH or len(re.findall("[√∛∜!^]|[a-z]{2} ", marked)) > MAX_OPERATOR_COUNT:
        raise FormulaSyntaxError("The expression is nested too deeply.")
    if re.search(r'[\w)"→] *"\w+"|"\w+" *[\w(→]', marked):  # Prose is rejected before Lark is loaded.
        raise FormulaSyntaxError(f"An operator is missing beside a word in {text!r}.")
    try:
        expression: Any = _create_parser().parse(marked)
    except lark.LarkError as error:
        raise FormulaSyntaxError(f"The text {text!r} is not an expression.") from error
    return expression


def parse_constant(text: str) -> Expression:
    """Return `parse_expression(text)`, and raise `FormulaSyntaxError` if it has variables."""
    if get_variables(expression := parse_expression(text)):
        raise FormulaSyntaxError(f"The expression {text!r} is not constant.")
    return expression


class Statement(NamedTuple):
    """An expression, or a chain of expressions that are joined by relation signs."""

    sides: tuple[Expression, ...]
    relations: str = ""
    """One sign between each two sides."""
    label: str = ""
    """The left side of an equation, if it is a name such as "y", "Ekin" or "f'(x)"."""

    @property
    def variables(self) -> frozenset[str]:
        return get_variables(*self.sides)

    @property
    def is_inequality(self) -> bool:
        return any(sign in INEQUALITY_SIGNS for sign in self.relations)

    @property
    def residual(self) -> Expression:
        """The first side minus the last."""
        return create_sum(self.sides[0], *(create_product(MINUS_ONE, term) for term in self.sides[-1].terms))


def parse_statement(text: str) -> Statement:
    """Return the statement for `text`, which is in the form of `normalize_math`, or raise `FormulaSyntaxError`."""
    parts = split_outside_brackets(text, f"[=≈{INEQUALITY_SIGNS}]")
    if len(parts) > 2 * MAX_SIDE_COUNT:
        raise FormulaSyntaxError(f"The statement has more than {MAX_SIDE_COUNT} sides.")
    sides, relations = tuple(map(parse_expression, parts[::2])), "".join(parts[1::2]).replace("≈", "=")
    if not relations.startswith("="):
        return Statement(sides, relations)
    if _SUBSCRIPTED_NAME.fullmatch(parts[0]):
        return Statement(sides, relations, parts[0])
    if isinstance(sides[0], Symbol):
        return Statement(sides, relations, sides[0].name)
    if len(sides) == 2 and isinstance(sides[1], Symbol) and get_variables(sides[1]) - get_variables(sides[0]):
        return Statement(sides[::-1], relations, sides[1].name)
    return Statement(sides, relations)
