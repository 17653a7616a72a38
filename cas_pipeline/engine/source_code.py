"""The source files of an engine: their checksum, and the line in them that raised an exception."""

import ast
import inspect
import sys
import traceback
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from cas_pipeline.io.checksums import hash_content, hash_file

PRODUCT_PACKAGES = ("cas_pipeline", "cas_components")
PRODUCT_SUFFIXES = (".py", ".json", ".toml", ".txt", ".tsv", ".csv")
_loaded_checksums: dict[type, str] = {}
"""The checksum of each engine's files at its first use in this process."""


@cache
def hash_product() -> str:
    """Return a checksum of the source and data files of `PRODUCT_PACKAGES`, on any of which an engine may depend."""
    roots = [
        root for spec in map(find_spec, PRODUCT_PACKAGES) if spec for root in spec.submodule_search_locations or ()
    ]
    paths = (path for root in roots for path in sorted(Path(root).rglob("*")) if path.suffix in PRODUCT_SUFFIXES)
    return hash_content(b"".join(path.read_bytes() for path in paths))


def hash_engine_code(engine_class: type) -> str:
    """Return a text that changes with the engine's module and the user's modules that it imports, transitively."""
    if not (paths := _list_source_files(engine_class.__module__)):  # The class was defined in a notebook.
        own_classes = (base for base in engine_class.__mro__ if base.__module__ == engine_class.__module__)
        codes = (value.__code__ for base in own_classes for value in vars(base).values() if inspect.isfunction(value))
        return ascii([(code.co_code, code.co_consts, code.co_names) for code in codes])
    current = "".join(map(hash_file, paths))
    # After an edit, this process still runs the old code. Its results must match neither version's checksum.
    loaded = _loaded_checksums.setdefault(engine_class, current)
    return current if current == loaded else f"{loaded} {current}"


def get_error_location(error: BaseException, engine_class: type) -> str:
    """Return the innermost file and line of the traceback that is in the engine's own code, or an empty string."""
    own_paths = _list_source_files(engine_class.__module__)
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if (path := Path(frame.f_code.co_filename)) in own_paths:
            return f"{path.name}, line {line}"
    return ""


def _list_source_files(module: str) -> list[Path]:
    """Return the file of `module` and those that it imports from its package or, if not installed, from beside it."""
    if not (module_path := Path(getattr(sys.modules.get(module), "__file__", None) or "")).is_file():
        return []
    paths, package = [module_path], module.partition(".")[0]
    if package in PRODUCT_PACKAGES:
        return paths
    root = module_path.parents[module.count(".") + (module_path.stem == "__init__")]
    is_installed = root.name in ("site-packages", "dist-packages")
    for importer in paths:
        for name in _parse_imports(importer, importer.parent.relative_to(root).parts, hash_file(importer)):
            if name[0] == package or not (is_installed or name[0] in PRODUCT_PACKAGES):
                paths += [path for path in _iter_module_files(name, root) if path not in paths]
    return paths


@lru_cache(maxsize=1024)
def _parse_imports(path: Path, package: tuple[str, ...], _checksum: str) -> list[tuple[str, ...]]:
    """Return the imported dotted names. Parsing the source also finds lazy imports that have not run yet."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError, ValueError:  # The file is compiled, or is being edited.
        return []
    names: list[tuple[str, ...]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [tuple(alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = package[: len(package) + 1 - node.level] if node.level else ()
            names += [(*parent, *(node.module.split(".") if node.module else ()), alias.name) for alias in node.names]
    return names


def _iter_module_files(name: tuple[str, ...], directory: Path) -> Iterator[Path]:
    """Yield the files below `directory` of each prefix of the dotted `name`: for a.b.C, those of a and a.b."""
    for part in name:
        yield from filter(Path.is_file, (directory / f"{part}.py", directory / part / "__init__.py"))
        directory /= part
