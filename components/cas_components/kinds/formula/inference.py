"""Decides whether a key that can be parsed as mathematics is meant as such."""

import re

from cas_components.kinds.formula.expression import NAMED_FUNCTIONS, Expression, Sum, Symbol, get_variables
from cas_components.kinds.formula.inequalities import Region
from cas_components.kinds.formula.mathematics import MathKey
from cas_components.kinds.formula.parser import Statement
from cas_components.kinds.formula.solutions import SolutionSet
from cas_components.kinds.formula.task import Task

_QUANTITY = re.compile(
    r"""(?: .+ [=≈] )? \s? [-+]? \(? \d [\d.,/+()]*+              # An optional left side, and a number
        (?: (?:\s?\*\s?10)?\^\(?-?\d+\)? | [eE][-+]?\d+ )?        # with an optional power of ten,
        (?P<space>\s?) (?:[^\W\d_]|°) (?: [^-+=] | (?<=[\^(])- )* # then letters, with no sum.""",
    re.VERBOSE,
)
_MONOMIAL_WITH_FRACTION = re.compile(r"\d/\d\)? ?[a-zA-Z](?:[ *]+[a-z]|[a-z]\^)[^/]*$")
"""As in "1/2 m v^2" and "1/2 g h"."""
_ALGEBRAIC_OPERATOR = re.compile(
    r"""[\w)]\s?\+\s?[\w(]                                                      # A sum,
        | \d[a-z]\s?-\s?\w | \b[a-z]\s?-\s?\d[a-z] | \b(?:[nxy]|[a-z]\s)-\s?\d | \b[a-z\d]\s-\s[a-z]\b # a difference,
        | \)\( | [\dnx]\([^()]*- | [a-z]\s\*\s[a-z]\b                            # a product,
        | [abnxyz)]\^ | \^[({]?-?\d?[a-z]                                       # a power,
        | [\d)]/\(?\d?[nx]\b | \b[nx]/\d | \bn!                                  # or a quotient.""",
    re.VERBOSE,
)
"""Operators that do not occur in abbreviations and units such as "TCP/IP", "B-52" and "m/s²"."""
_NAMED_NUMBER = re.compile(r"\d?[^\W\d_]+ ?= ?-?[\d.,]+")
"""As in "pH = 7" and "2n = 46"."""
_COMPLEXITY_CLASS = re.compile(r"[OΘΩ] ?\(")
_TRANSFORMATION_CUES = frozenset({"expand", "factor", "simplify", "integral", "derivative"})
FORMULA_CUES = _TRANSFORMATION_CUES | {"rearrange", "formula", "interval"}


def is_math_key(key: MathKey, task: Task) -> bool:
    """Test that `key` is a formula, rather than a quantity, a code or a word."""
    if "code" in task.cues or _COMPLEXITY_CLASS.match(key.text):
        return False
    match key.formula:
        case Region() as region:
            return not _has_words(region.variables) and _is_region(key.text, region, task)
        case SolutionSet() as solutions:
            return _is_solution_set(key.text, solutions, task)
        case statement if _has_words(get_variables(*statement.sides[bool(statement.label) :])):
            return bool(statement.label and re.search(r"[*/:]| - ", key.text))
        case statement:
            return _is_formula(key.text, statement, task)


def _has_words(variables: frozenset[str]) -> bool:
    return any(name.startswith('"') for name in variables)


def _is_region(text: str, region: Region, task: Task) -> bool:
    """Exclude a lone "R", and a ranking such as "Na > Mg > Al"."""
    if not region.conditions:
        return "interval" in task.cues
    return bool(re.search(r"\d|[xy]\b", text)) and not re.search(r"[A-Z][a-z]|[A-Z]\d|\d [^\W\d_]+$", text)


def _is_solution_set(text: str, key: SolutionSet, task: Task) -> bool:
    values = [value for solution in key.solutions for value in solution.values]
    variables = get_variables(*values) - {"i"}
    is_solving = "solve" in task.cues and any(map(_is_algebraic, task.statements))
    if _has_words(variables.union(key.unknowns)):
        return False
    if "±" in text:
        # "5 ± 0.1 m" is a measurement.
        return bool(re.search(r"√|sqrt|(?:^|= ?)±", text)) or is_solving
    if not variables <= _get_given_variables(task):
        return False
    if key.unknowns:
        # "A = 1, B = 3" may be a matching.
        return len(values) > 1 and (is_solving or not all(map(str.isupper, key.unknowns)))
    has_brackets = text.endswith(("}", "∅")) or len(values) > len(key.solutions)
    return (has_brackets and text != "∅") or (is_solving and len(values) != 1)


def _is_formula(text: str, key: Statement, task: Task) -> bool:
    result = key.sides[-1] if key.label or not key.relations else key.residual
    variables, has_cue = get_variables(result), bool(task.cues & FORMULA_CUES - {"interval"})
    if re.fullmatch(r"[\d.,]+ [a-z]{2,}[a-w]", text):  # As in "3 pins", which is not 3πns.
        return False
    if not variables:
        return "(x)" in key.label or _is_exact_value(text, key, task)
    if _is_irrational(result) and not re.fullmatch("[A-Za-z]+(?: [a-z]{2,})?", text):
        return True
    if quantity := _QUANTITY.fullmatch(text):
        return _is_monomial(text, variables, bool(quantity["space"]), task)
    is_given = variables <= _get_given_variables(task)
    if "unit" in task.cues and not is_given:
        return False
    if _NAMED_NUMBER.fullmatch(text):
        return has_cue and text.islower()
    if key.relations:
        return has_cue or is_given or not isinstance(result, Symbol) or key.variables == {"x", "y"}
    if text.isalpha() and text.isascii():
        return has_cue and (is_given or (text.islower() and len(text) <= 3 and not re.search("[aeiou]", text)))
    has_operator = re.search(r"[-+*/^πΔ]", text) and any(name.islower() for name in variables)
    has_short_word = re.search(r"(?<!\S)[a-z]{2,}(?!\S)", text)  # As in "to + V".
    return bool(has_operator and (has_cue or is_given or (_ALGEBRAIC_OPERATOR.search(text) and not has_short_word)))


def _is_irrational(expression: Expression) -> bool:
    return bool(expression.functions & {*NAMED_FUNCTIONS, "root"}) or "π" in expression.symbols


def _is_exact_value(text: str, key: Statement, task: Task) -> bool:
    """Test for a constant such as 2π, e², 2^10, or 2·2·3 as a factorization. The name "pi" alone may be a term."""
    if key.relations and not key.label:
        return False
    has_power = re.search(r"(?<!\b10)\^", text.rpartition("=")[2])
    is_term = text.isalpha() and text.isascii() and not any(character.isdigit() for character in task.text)
    return (_is_irrational(key.sides[-1]) and not is_term) or bool(has_power) or ("factor" in task.cues and "*" in text)


def _is_monomial(text: str, variables: frozenset[str], has_space: bool, task: Task) -> bool:
    """Tell a product such as "4a" or "1/2 g t^2" from a number with a unit."""
    if _MONOMIAL_WITH_FRACTION.search(text) or re.search(r"(?<!\w)(?:y ?=|\w'*\([a-z]\) ?=).*[xt]|[nxy]\^|/\(?x", text):
        return True
    if variables <= _get_given_variables(task) and (task.cues & _TRANSFORMATION_CUES or _gives_sum(variables, task)):
        return True
    asks_for_formula = bool(task.cues & {"formula", "rearrange", "derivative"}) and "unit" not in task.cues
    has_numbers = variables != {"n"} and re.search(r"\d", task.text)
    if asks_for_formula and not has_numbers and not re.search(r" [^\W\d_]{2}|/s", text):
        return True
    named_variables = get_variables(*(side for side in task.expressions if isinstance(side, Symbol)))
    if variables <= {"x", "y"}:
        return asks_for_formula or variables <= get_variables(*task.expressions)
    return not has_space and asks_for_formula and variables <= named_variables


def _gives_sum(variables: frozenset[str], task: Task) -> bool:
    """Test for a question such as "What is 3a + 4a?"."""
    sums = (item for item in task.statements if not item.relations and isinstance(item.sides[0], Sum))
    return any(item.variables == variables for item in sums) and not re.search(r"\d [a-zA-Z]\b", task.text)


def _get_given_variables(task: Task) -> frozenset[str]:
    return frozenset(name for statement in filter(_is_algebraic, task.statements) for name in statement.variables)


def _is_algebraic(statement: Statement) -> bool:
    """Test that `statement` has a variable and an operator."""
    return bool(statement.variables) and (bool(statement.relations) or not isinstance(statement.sides[0], Symbol))
