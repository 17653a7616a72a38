"""Builds scikit-learn estimators from expressions in a descriptor. The expressions are parsed, never evaluated."""

import ast
from collections.abc import Sequence
from importlib import import_module

lazy from sklearn.base import BaseEstimator, is_classifier, is_regressor
lazy from sklearn.pipeline import Pipeline, make_pipeline

from cas_pipeline.errors import Text, UserError, suggest_choice

ALLOWED_PACKAGES = ("sklearn.", "cas_pipeline.learning.")
FORBIDDEN_PARAMETERS = ("input", "memory")
"""With these parameters, an estimator would read or unpickle files that a model's descriptor names."""


def parse_expressions(expressions: Sequence[str]) -> list[ast.expr]:
    """The expressions are joined first, because the command line splits a list at every comma."""
    source = ",".join(expressions)
    try:
        return ast.parse(f"[{source}]", mode="eval").body.elts  # type: ignore[attr-defined]
    except SyntaxError, AttributeError, ValueError, RecursionError, MemoryError:
        raise _create_syntax_error(t"The estimator '{source}' cannot be parsed.") from None


def build_pipeline(expressions: Sequence[str]) -> Pipeline:
    """Build a pipeline of transformers and a final classifier or regressor. Each unset `random_state` becomes 0."""
    pipeline = make_pipeline(*map(_build_estimator, parse_expressions(expressions)))
    if not pipeline.steps or not (is_classifier(pipeline) or is_regressor(pipeline)):
        source = ",".join(expressions)
        raise UserError(
            t"The last estimator of '{source}' must be a classifier or a regressor.", code="not-a-predictor"
        )
    unseeded = [name for name, value in pipeline.get_params().items() if name.endswith("random_state") and not value]
    return pipeline.set_params(**dict.fromkeys(unseeded, 0))


def _build_estimator(node: ast.expr) -> BaseEstimator:
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    estimator_class, source = _import_name(call.func), ast.unparse(node)
    if call.args or not (isinstance(estimator_class, type) and issubclass(estimator_class, BaseEstimator)):
        raise _create_syntax_error(t"'{source}' is not an estimator.")
    arguments = {str(keyword.arg): _build_argument(keyword.value) for keyword in call.keywords}
    _check_parameters([name for name in arguments if name in FORBIDDEN_PARAMETERS])
    try:
        return estimator_class(**arguments)
    except TypeError as error:
        raise UserError(t"{error}.", code="invalid-estimator-argument") from None


def _build_argument(node: ast.expr) -> object:
    if isinstance(node, ast.Call):
        return _build_estimator(node)
    if isinstance(node, ast.List | ast.Tuple):
        return (list if isinstance(node, ast.List) else tuple)(map(_build_argument, node.elts))
    source = ast.unparse(node)
    if isinstance(node, ast.Attribute) and source.startswith("sklearn.feature_selection."):
        return _import_name(node)
    try:
        value = ast.literal_eval(node)
    except ValueError, TypeError:
        raise _create_syntax_error(t"'{source}' is not a literal.") from None
    if isinstance(value, dict):  # A parameter grid can set nested parameters, such as "step__memory".
        _check_parameters(list(map(str, value)))
    return value


def _check_parameters(names: Sequence[str]) -> None:
    for parameter in names:
        if parameter.endswith(FORBIDDEN_PARAMETERS):
            raise UserError(
                t"The estimator parameter '{parameter}' is not allowed, because it can access files. Remove it.",
                code="forbidden-estimator-parameter",
            )


def _import_name(node: ast.expr) -> object:
    path = ast.unparse(node)
    module_name, _, name = path.rpartition(".")
    if not path.startswith(ALLOWED_PACKAGES) or "._" in path or ".test" in path:
        raise _create_name_error(t"'{path}' is not a public name in sklearn or cas_pipeline.learning.")
    try:
        module = import_module(module_name)
    except ImportError:
        raise _create_name_error(t"The module '{module_name}' of '{path}' does not exist.") from None
    if name not in (public_names := getattr(module, "__all__", dir(module))):
        raise _create_name_error(t"'{path}' does not exist. {suggest_choice(name, public_names)}")
    return getattr(module, name)


def _create_syntax_error(message: Text) -> UserError:
    remedy = "Write each estimator like sklearn.svm.SVC(C=2), with keyword arguments that are literals or estimators."
    return UserError(message, code="invalid-estimator-expression", remedy=remedy)


def _create_name_error(message: Text) -> UserError:
    return UserError(message, code="unknown-estimator", remedy="Give a full import path, such as sklearn.svm.SVC.")
