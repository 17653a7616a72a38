"""The engines that installed packages register through an entry point."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from types import ModuleType
from typing import TypeGuard

from cas_pipeline.engine.base import Engine
from cas_pipeline.errors import UserError, suggest_choice

ENTRY_POINT_GROUP = "cas_pipeline.engines"


@cache
def get_registered_engines() -> dict[str, type[Engine]]:
    """Return the engine classes by import name. An entry point names a class, a module or a package."""
    engines = (engine for entry in entry_points(group=ENTRY_POINT_GROUP) for engine in _iter_engines(entry.load()))
    return dict(sorted({engine.get_import_name(): engine for engine in engines}.items()))


def _iter_engines(target: ModuleType | type[Engine]) -> Iterator[type[Engine]]:
    if isinstance(target, type):
        yield target
        return
    submodules = pkgutil.walk_packages(getattr(target, "__path__", []), target.__name__ + ".")
    for module in (target, *(import_module(submodule.name) for submodule in submodules)):
        for name, value in list(vars(module).items()):
            if is_engine_class(value) and value.__module__ == module.__name__ and not name.startswith("_"):
                yield value


def is_engine_class(value: object) -> TypeGuard[type[Engine]]:
    return isinstance(value, type) and issubclass(value, Engine) and not value.__abstractmethods__


def find_engine(name: str) -> type[Engine]:
    """Return the registered engine whose import name or class name is `name`. No other module is imported."""
    engines = get_registered_engines()
    matches = [import_name for import_name, engine in engines.items() if name in (import_name, engine.__name__)]
    if len(matches) > 1:
        choices = ", ".join(matches)
        raise UserError(t"Several engines are named {name}: {choices}.", code="ambiguous-engine")
    if not matches:
        suggestion = suggest_choice(name, engines if "." in name else [engine.__name__ for engine in engines.values()])
        raise UserError(t"The engine {name!r} is not registered. {suggestion}", code="unknown-engine")
    return engines[matches[0]]
