"""Rules of the source tree that import-linter and ruff cannot express."""

import ast
import inspect
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from cas_pipeline.engine.registry import get_registered_engines

ROOT = Path(__file__).resolve().parents[2]
SOURCE_PATHS = sorted([*ROOT.glob("cas_pipeline/**/*.py"), *ROOT.glob("components/**/*.py")])
LANGUAGE_CODES = frozenset({"de", "en", "tr"})


@cache
def list_nodes(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


def find_violations(is_violation, excluded_directories=()):
    return [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in SOURCE_PATHS
        if set(path.relative_to(ROOT).parts).isdisjoint(excluded_directories)
        for node in list_nodes(path)
        if is_violation(node)
    ]


def is_error_without_code(node):
    match node:
        case ast.Call(func=ast.Name(id="UserError"), keywords=keywords):
            return all(keyword.arg not in ("code", None) for keyword in keywords)
    return False


def contains_flag(node):
    return isinstance(node, ast.Constant) and bool(re.search(r"(?<![\w!-])--[a-z]{2,}", str(node.value)))


def branches_on_language(node):
    match node:
        case ast.Compare():
            operands = [
                item for operand in [node.left, *node.comparators] for item in getattr(operand, "elts", [operand])
            ]
        case ast.Dict(keys=operands):
            pass
        case ast.MatchValue(value=operand):
            operands = [operand]
        case _:
            return False
    return any(isinstance(operand, ast.Constant) and operand.value in LANGUAGE_CODES for operand in operands)


@pytest.mark.parametrize(
    ("is_violation", "excluded_directories", "example"),
    [
        (is_error_without_code, (), "UserError('Invalid.')"),
        (contains_flag, ("cli",), "'Give --language.'"),
        (branches_on_language, ("lang",), "language in ('de', 'en')"),
    ],
    ids=["errors have a code", "only the command line names flags", "only lang compares language codes"],
)
def test_source_follows_the_convention(is_violation, excluded_directories, example):
    assert is_violation(ast.parse(example, mode="eval").body)
    assert find_violations(is_violation, excluded_directories) == []


def test_engines_do_not_import_each_other():
    engines = [engine for engine in get_registered_engines().values() if engine.__module__.startswith("cas_components")]
    engine_modules = {engine.__module__ for engine in engines}
    for engine in engines:
        imports = (node for node in list_nodes(Path(inspect.getfile(engine))) if isinstance(node, ast.ImportFrom))
        imported = {
            name for node in imports for alias in node.names for name in (node.module, f"{node.module}.{alias.name}")
        }
        assert imported & engine_modules == set(), engine


def test_no_package_has_more_than_20_modules():
    module_counts = Counter(path.parent.relative_to(ROOT) for path in SOURCE_PATHS if not path.name.startswith("__"))
    assert {directory: count for directory, count in module_counts.items() if count > 20} == {}
