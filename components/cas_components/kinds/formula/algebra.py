"""Compares an answer with a key that is one expression or equation."""

import operator
import re
from collections.abc import Iterable, Sequence
from itertools import permutations

from cas_components.kinds.base import Outcome
from cas_components.kinds.formula.equivalence import (
    compare_expressions,
    compare_zero_sets,
    count_decimal_places,
    find_constant,
    has_same_domain,
    is_equivalent,
)
from cas_components.kinds.formula.expression import Expression, Symbol, create_sum, evaluate_expression, get_variables
from cas_components.kinds.formula.forms import FORM_CUES, check_form, get_shape
from cas_components.kinds.formula.notation import is_word, normalize_math
from cas_components.kinds.formula.outcomes import (
    DIFFERENT,
    EQUAL,
    OTHER_DOMAIN,
    OTHER_FORM,
    OTHER_VARIABLES,
    REPEATS_QUESTION,
    ROUNDED,
    mark_uncertain,
    select_best,
)
from cas_components.kinds.formula.parser import Statement
from cas_components.kinds.formula.polynomials import find_critical_points
from cas_components.kinds.formula.task import Task
from cas_pipeline.text import lowercase, normalize_typography

_INTEGRATION_CONSTANTS = frozenset(map(Symbol, "CcKk"))
_TOLERANCE = re.compile(r"[-+/± ]*(\d*[.,]?\d+) ?(%?)")


def compare_values(answer: Expression, key: Expression, task: Task, given: Iterable[Expression] = ()) -> Outcome:
    """Compare two expressions by their variables, their values and their form."""
    outcome, variables, key_variables = compare_expressions(answer, key), get_variables(answer), get_variables(key)
    if outcome == EQUAL:
        outcome = check_form(answer, key, task, given)
        # Other variables are physical quantities, which are positive.
        is_signed = key_variables and key_variables <= {"x", "y"}
        return OTHER_DOMAIN if outcome == EQUAL and is_signed and not has_same_domain(answer, key) else outcome
    if not (variables or key_variables) and (tolerance := _TOLERANCE.fullmatch(task.tolerance)):
        value, expected = evaluate_expression(answer, {}), evaluate_expression(key, {})
        margin = float(tolerance[1].replace(",", ".")) * (abs(expected) / 100 if tolerance[2] else 1)
        return EQUAL if abs(value - expected) <= margin * (1 + 1e-9) else DIFFERENT
    if _has_other_variables([answer], [key]):
        return OTHER_VARIABLES
    has_measured_constant = count_decimal_places(answer) or key_variables - variables == {"g"}
    if outcome == DIFFERENT and variables and variables < key_variables and has_measured_constant:
        return mark_uncertain(outcome, "a number in place of a variable")
    if outcome == DIFFERENT and "π" in key.symbols and key_variables & {"k", "n"}:
        return mark_uncertain(outcome, "other periodic solution")
    return outcome


def _has_other_variables(answer: Sequence[Expression], key: Sequence[Expression]) -> bool:
    """The letter e counts if it may replace a variable of `key`, and i does not if it is the imaginary unit."""
    variables, key_variables = get_variables(*answer), get_variables(*key)
    if variables | key_variables <= {"i"}:
        return False
    has_e, key_has_e = (any("e" in side.symbols for side in sides) for sides in (answer, key))
    return (has_e and not key_has_e and variables < key_variables) or not variables <= key_variables


def compare_statements(answer: Statement, key: Statement, task: Task) -> Outcome:
    """Compare two statements, of which `key` is no inequality."""
    if answer.is_inequality:
        return Outcome(0.0, "other relation", is_decided=answer.variables == key.variables)
    if len(key.sides) > 2 and key.label:
        alternatives = (Statement((key.sides[0], side), "=", key.label) for side in key.sides[1:])
        return select_best(compare_statements(answer, alternative, task) for alternative in alternatives)
    if key.relations and is_equivalent(key.sides[0], key.sides[-1]):
        return _compare_with_identity(answer, key, task)
    if not key.relations or (key.label and _has_same_subject(answer, key, task)):
        outcome = _compare_results(answer, key.sides[-1], task)
        is_mislabelled = outcome.share and not key.relations and _has_other_derivative_order(answer.label, task)
        return mark_uncertain(outcome, "other name on the left side") if is_mislabelled else outcome
    if not answer.relations:
        return Outcome(0.0, "not an equation", is_decided=False)
    if not _has_other_variables(answer.sides, key.sides) and len(answer.sides) == 2:
        return _compare_equations(answer, key, task)
    if key.label and answer.label and answer.label not in key.variables:
        outcome = _compare_results(answer, key.sides[-1], task)
        return outcome if outcome == DIFFERENT else mark_uncertain(outcome, "other name on the left side")
    return OTHER_VARIABLES


def _has_other_derivative_order(label: str, task: Task) -> bool:
    """Test whether the primes of a function's `label`, such as f''(x), differ from the order that `task` asks for."""
    if not re.fullmatch(r"[a-z]'+|[a-z]'*\(.\)|y", label):
        return False
    order = label.count("'")
    if given_primes := re.findall(r"\b[a-z]('+)(?![a-z])", normalize_math(normalize_typography(task.text))):
        return order > len(max(given_primes)) and "second_derivative" not in task.cues
    if "derivative" not in task.cues:
        return order > 1
    return order != (2 if "second_derivative" in task.cues else 1)


def _has_same_subject(answer: Statement, key: Statement, task: Task) -> bool:
    """Test whether the last side of `answer` is meant as the last side of `key`."""
    if not answer.relations:
        return True
    if not answer.label or get_variables(key.sides[0]) & get_variables(key.sides[-1]):
        return False
    if answer.label != key.label and get_variables(answer.sides[0]) & get_variables(key.sides[-1]):
        return False
    # y and f(x) are interchangeable; f and f' are not.
    name, key_name = (
        re.sub(r'\(.\)|[_"]', "", re.sub(r"^[fgh](?='*\(x\)|'+$)", "y", item.label)) for item in (answer, key)
    )
    if name == key_name or name.count("'") != key_name.count("'"):
        return name == key_name
    question_words = re.findall(r"\w+", lowercase(task.text))
    if lowercase(name) in question_words and is_word(name):  # It must not name a variable of the right side.
        initials = {variable.strip('"')[0].lower() for variable in get_variables(key.sides[-1])}
        return name[0].lower() not in initials - {key_name[0].lower()}
    if name.startswith(key_name):  # The subscript in "Ekin" must abbreviate a word of the question.
        return any(word.startswith(name.removeprefix(key_name).lower()) for word in question_words)
    return key_name.startswith(name.lower() if '"' in key.label else name)


def _compare_results(answer: Statement, key: Expression, task: Task) -> Outcome:
    """Compare the last side of `answer`. The sides before it must be a name or correct steps."""
    has_name = answer.label and answer.label not in get_variables(key)
    *steps, result = answer.sides[1:] if has_name else answer.sides
    if steps and compare_expressions(result, key) == ROUNDED:
        result = steps.pop()
    outcome = _compare_antiderivatives(result, key, task) or compare_values(result, key, task)
    if outcome.share:
        is_consistent = all(is_equivalent(step, result) for step in steps)
    else:
        is_consistent = all(step in task.expressions or compare_values(step, key, task) == DIFFERENT for step in steps)
    return outcome if is_consistent else mark_uncertain(outcome, "the sides are not equal")


def _remove_integration_constant(expression: Expression) -> Expression:
    terms = [term for term in expression.terms if term not in _INTEGRATION_CONSTANTS]
    return create_sum(*terms) if terms else expression


def _compare_antiderivatives(answer: Expression, key: Expression, task: Task) -> Outcome | None:
    """Return None unless the key is an antiderivative."""
    function, key_function = _remove_integration_constant(answer), _remove_integration_constant(key)
    has_constant = Symbol("C") in key.terms and get_variables(key_function) == {"x"}
    if not (("integral" in task.cues and get_variables(key)) or has_constant):
        return None
    outcome = compare_expressions(function, key_function)
    if outcome == DIFFERENT and find_constant(function, key_function, operator.sub) is not None:
        outcome = EQUAL if key != key_function else Outcome(0.5, "other constant", is_decided=False)
    if not outcome.share:
        return compare_values(function, key_function, task)
    if (answer == function) != (key == key_function):
        return Outcome(0.5 if answer == function else 1.0, "constant of integration", is_decided=False)
    return outcome


def _compare_with_identity(answer: Statement, key: Statement, task: Task) -> Outcome:
    """All identities are equivalent, so the sides of one such as (a+b)² = a²+2ab+b² are compared by their form."""
    if {*map(get_shape, answer.sides)} == {*map(get_shape, key.sides)}:
        return EQUAL
    if _has_other_variables(answer.sides, key.sides):
        return OTHER_VARIABLES
    if not answer.relations:
        return compare_values(answer.sides[0], key.sides[-1], task, given=key.sides[:1])
    return DIFFERENT if compare_expressions(answer.sides[0], answer.sides[-1]) == DIFFERENT else OTHER_FORM


def has_same_sides(first: Statement, second: Statement) -> bool:
    return any(list(map(get_shape, sides)) == list(map(get_shape, second.sides)) for sides in permutations(first.sides))


def _compare_equations(answer: Statement, key: Statement, task: Task) -> Outcome:
    if has_same_sides(answer, key):
        return EQUAL
    if (outcome := _compare_solution_sets(answer, key)) != EQUAL:
        return outcome
    given = [item for item in task.statements if item.relations == "=" and item.variables == key.variables]
    if any(has_same_sides(answer, item) for item in given):
        return REPEATS_QUESTION
    if key.label and "rearrange" in task.cues:
        return Outcome(0.0, "other subject", is_decided=bool(answer.label))
    # With one variable, the equation itself is asked for, and not its solution.
    if len(key.variables) == 1:
        is_paired = any(all(map(is_equivalent, sides, key.sides, strict=True)) for sides in permutations(answer.sides))
        return EQUAL if is_paired and not given and "form" not in task.cues else OTHER_FORM
    asks_for_form = task.cues & {*FORM_CUES, "solve", "rearrange"}
    return OTHER_FORM if asks_for_form or given else EQUAL


def _compare_solution_sets(answer: Statement, key: Statement) -> Outcome:
    if is_equivalent(answer.sides[0], answer.sides[-1]):
        return Outcome(0.0, "always true")
    if find_constant(answer.residual, key.residual, operator.truediv):
        return EQUAL
    if len(key.variables) > 1:
        is_physical = bool(answer.label or key.label) and not key.variables >= {"x", "y"}
        return compare_zero_sets(answer.residual, key.residual, is_positive=is_physical)
    points, key_points = find_critical_points(answer.residual), find_critical_points(key.residual)
    if points is None or key_points is None:
        return mark_uncertain(DIFFERENT, "other equation")
    return OTHER_FORM if {round(item, 9) for item in points} <= {round(item, 9) for item in key_points} else DIFFERENT
