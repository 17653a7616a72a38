"""Importing the engine class that a descriptor names."""

import sys
import traceback
from collections.abc import Sequence
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from cas_pipeline.cas.descriptions import get_short_name
from cas_pipeline.descriptor.component import Component
from cas_pipeline.engine import Engine
from cas_pipeline.engine.registry import find_engine, get_registered_engines, is_engine_class
from cas_pipeline.engine.source_code import PRODUCT_PACKAGES
from cas_pipeline.errors import OptionRef, UserError, suggest_choice

PYTHON_FRAMEWORK = "org.apache.uima.python"
_FOREIGN_FRAMEWORKS = frozendict({"org.apache.uima.java": "a Java class", "org.apache.uima.cpp": "a C++ library"})


def get_class_name(component: Component) -> str:
    if not (name := component.implementation and component.implementation.content):
        message = "A primitive engine requires an <annotatorImplementationName>: module.Class."
        raise component.node.create_error(message, code="missing-element")
    if (framework := component.node.get_text("frameworkImplementation") or PYTHON_FRAMEWORK) == PYTHON_FRAMEWORK:
        return name
    if framework not in _FOREIGN_FRAMEWORKS:
        remedy = f"Write {PYTHON_FRAMEWORK} as <frameworkImplementation>."
        raise UserError(t"The framework {framework!r} is unknown.", code="unknown-framework", remedy=remedy)
    cause = t"{name} is {_FOREIGN_FRAMEWORKS[framework]}, which cannot run here."
    raise UserError(cause, code="foreign-engine", remedy=_suggest_replacement(name, component))


def _suggest_replacement(name: str, component: Component) -> str:
    if name.endswith(".FixedFlowController"):
        return "Remove the <flowController>: a <fixedFlow> needs none."
    outputs, candidates = set(map(get_short_name, component.get_capability_texts("outputs/type"))), []
    for engine in get_registered_engines().values():
        layers = (layer for declaration in engine.get_declarations() for layer in declaration.writes)
        if common_types := outputs.intersection(get_short_name(layer.name) for layer in layers):
            candidates.append(f"{engine.__name__} ({', '.join(sorted(common_types))})")
    advice = f"These engines write types of the same name: {'; '.join(candidates)}"
    return (
        f"{advice if candidates else 'No engine replaces it'}. For a Python class, the framework is {PYTHON_FRAMEWORK}."
    )


def import_trusted_engine(name: str, trusted_modules: Sequence[str]) -> type[Engine]:
    """Return a registered engine, or import one from `trusted_modules`, which are import names or .py files."""
    for module in trusted_modules:
        stem, directories = (Path(module).stem, [Path(module).parent]) if module.endswith(".py") else (module, [])
        if name.startswith(stem + "."):
            return import_engine(name, directories)
    if name not in get_registered_engines():
        module = name.rpartition(".")[0]
        raise UserError(
            t"{name} is not a registered engine, and a stored pipeline may not import other code.",
            code="untrusted-module",
            remedy=t"If you trust the module {module!r}, give {OptionRef('modules', [module])}.",
        )
    return get_registered_engines()[name]


def import_engine(name: str, directories: Sequence[Path]) -> type[Engine]:
    """Import `module.Class` from an installed package or from `directories`, or find a registered class by name."""
    if "." not in name:
        return find_engine(name)
    if not all(part.isidentifier() for part in name.split(".")):
        raise UserError(t"{name!r} is not the name of a class. Write it as module.Class.", code="invalid-class-name")
    if (package := name.partition(".")[0]) not in PRODUCT_PACKAGES:
        _extend_import_path(package, directories)
    module, attributes = _import_longest_prefix(name)
    value: object = module
    for attribute in attributes:
        value = getattr(value, attribute, None)
    if is_engine_class(value):
        return value
    own_classes = [
        key for key, item in vars(module).items() if is_engine_class(item) and "cas_pipeline." not in repr(item)
    ]
    suggestion = suggest_choice(attributes[0], own_classes)
    if value is None:
        raise UserError(t"{name} does not exist. {suggestion}", code="unknown-engine")
    raise UserError(t"{name} is not a concrete subclass of Engine. {suggestion}", code="wrong-base-class")


def _extend_import_path(module: str, directories: Sequence[Path]) -> None:
    """Add the first of `directories` that contains the top-level `module` to `sys.path`."""
    invalidate_caches()
    for directory in (str(path.resolve()) for path in directories):
        if local := PathFinder.find_spec(module, [directory]):
            if directory not in sys.path:
                sys.path.append(directory)  # At the end, so that a user's random.py cannot shadow Python's.
            actual = getattr(sys.modules[module], "__spec__", None) if module in sys.modules else find_spec(module)
            if local.origin and actual and Path(actual.origin or "").resolve() != Path(local.origin).resolve():
                message = t"{local.origin} is shadowed by another module {module!r} ({actual.origin}). Rename it."
                raise UserError(message, code="shadowed-module")
            return


def _import_longest_prefix(name: str) -> tuple[ModuleType, list[str]]:
    """Return the module that the longest prefix of the dotted `name` denotes, and the remaining parts."""
    parts = name.split(".")
    for length in range(len(parts) - 1, 0, -1):
        module = ".".join(parts[:length])
        try:
            return import_module(module), parts[length:]
        except Exception as error:
            if not (isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}.")):
                raise _convert_import_error(module, error) from error
    module, _, class_name = name.rpartition(".")
    matches = [full_name for full_name, engine in get_registered_engines().items() if engine.__name__ == class_name]
    remedy = f"Did you mean '{matches[0]}'?" if matches else "Put it beside the descriptor, or install its package."
    raise UserError(t"The module {module!r} was not found.", code="module-not-found", remedy=remedy)


def _convert_import_error(module: str, error: Exception) -> UserError:
    frames = (frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>")
    source = error if isinstance(error, SyntaxError) else next(frames, None)
    exception, reason = type(error).__name__, getattr(error, "msg", error)
    message = t"The module {module!r} cannot be imported: {exception}: {reason}"
    return UserError(message, *((source.filename, source.lineno) if source else ()), code="import-failed")
