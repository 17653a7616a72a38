"""The documents of a run, and the paths that a command reads."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, Protocol

from cas_pipeline.cas import Cas, describe_types, get_type_system, read_xmi, write_xmi
from cas_pipeline.cas.descriptions import TypeDescriptions, merge_types
from cas_pipeline.cas.type_xml import find_import
from cas_pipeline.errors import UserError
from cas_pipeline.io.archives import is_zip, split_member_path
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.decoding import read_xml
from cas_pipeline.io.discovery import UniqueNames, expand_patterns

_describe_types = lru_cache(maxsize=8)(describe_types)


class Document(Protocol):
    """A frozen, picklable dataclass. `str` returns its name for messages."""

    @property
    def stem(self) -> PurePosixPath:
        """Its path in the output directory, without a suffix."""

    @property
    def file(self) -> Path | None:
        """The file that contains it."""

    def get_size(self) -> int: ...

    def digest(self) -> str: ...

    def types(self, typesystem: Path | None = None) -> TypeDescriptions: ...

    def load(
        self, typesystem: Path | None = None, types: TypeDescriptions = (), language: str | None = None
    ) -> Cas: ...


@dataclass(frozen=True)
class SerializedCas:
    """A `Document` in memory, such as one from a collection reader."""

    name: str
    stem: PurePosixPath
    xmi: bytes
    own_types: TypeDescriptions
    file = None

    @classmethod
    def from_cas(cls, name: str, cas: Cas) -> SerializedCas:
        stem = PurePosixPath(*split_member_path(name) or ["document"])
        return cls(name, stem, write_xmi(cas), _describe_types(cas.typesystem))

    def __repr__(self) -> str:
        return f"SerializedCas({self.name!r}, {self.digest()})"

    def __str__(self) -> str:
        return self.name

    def get_size(self) -> int:
        return len(self.xmi)

    def digest(self) -> str:
        return hash_content(self.xmi, 16)

    def types(self, typesystem: Path | None = None) -> TypeDescriptions:
        return self.own_types

    def load(self, typesystem: Path | None = None, types: TypeDescriptions = (), language: str | None = None) -> Cas:
        return read_xmi(self.xmi, get_type_system(merge_types(self.own_types, types)))


class DocumentCollection:
    """The documents of `inputs`, with unique stems. Each iteration searches the inputs again.

    If two inputs have a stem in common, as with a/data.xmi and b/data.xmi, every stem is prefixed with the directories
    that distinguish its input from the others.
    """

    def __init__(
        self,
        inputs: Sequence[Path],
        find_documents: Callable[[Path], Iterable[Document]],
        is_excluded: Callable[[Document], bool],
    ) -> None:
        self._find_documents, self._is_excluded = find_documents, is_excluded
        needs_prefixes = len(inputs) > 1 and self._has_common_stems(inputs)
        self._prefixes = _compute_prefixes(inputs) if needs_prefixes else dict.fromkeys(inputs, PurePosixPath())

    def __iter__(self) -> Iterator[Document]:
        return assign_unique_stems(
            _replace_stem(document, prefix / document.stem) if prefix.parts else document
            for path, prefix in self._prefixes.items()
            for document in self._find_documents(path)
            if not self._is_excluded(document)
        )

    def _has_common_stems(self, inputs: Sequence[Path]) -> bool:
        earlier_stems: set[str] = set()
        for path in inputs:
            stems = {str(document.stem).casefold() for document in self._find_documents(path)}
            if not earlier_stems.isdisjoint(stems):
                return True
            earlier_stems |= stems
        return False


def _compute_prefixes(inputs: Sequence[Path]) -> dict[Path, PurePosixPath]:
    roots = {path: (path if path.is_dir() or is_zip(path.name) else path.parent).resolve() for path in inputs}
    common_path = os.path.commonpath(roots.values()) if len({root.drive for root in roots.values()}) == 1 else ""
    return {
        path: PurePosixPath(*split_member_path(str(root).removeprefix(common_path).removesuffix(".zip")))
        for path, root in roots.items()
    }


def assign_unique_stems(documents: Iterable[Document]) -> Iterator[Document]:
    names = UniqueNames()
    for document in documents:
        stem = names.reserve(str(document.stem))
        yield document if stem == str(document.stem) else _replace_stem(document, PurePosixPath(stem))


def _replace_stem(document: Any, stem: PurePosixPath) -> Document:
    return replace(document, stem=stem)


def list_input_paths(
    inputs: object, descriptors: object = None, options: Mapping[str, object] = frozendict()
) -> list[Path]:
    """Return the files and directories that a command reads, which its output must not replace.

    `inputs` are paths or patterns, and `descriptors` are XML files whose imports count too; each is a single value or a
    nested list. `options` may name an answer key, a model, settings files, resources, and files as parameter values.
    Other values, such as DataFrames, are ignored.
    """
    named_paths = [options.get("questions"), options.get("model"), options.get("settings_files"), options.get("bind")]
    # A built-in name or a parameter value can equal the name of a directory by chance, so only files count.
    descriptor_files, parameter_files = (
        [Path(path) for path in filter(os.path.isfile, _iter_paths(value))]
        for value in (descriptors, options.get("settings"))
    )
    imported_files = _follow_imports(descriptor_files, [Path(path) for path in _iter_paths(options.get("datapath"))])
    return [
        *expand_patterns(_iter_paths(inputs)),
        *map(Path, _iter_paths(named_paths)),
        *parameter_files,
        *imported_files,
    ]


def _follow_imports(files: Sequence[Path], datapath: Sequence[Path]) -> set[Path]:
    """Return `files` and all that they import. Errors are left to the descriptor loader, which reports them."""
    visited, pending = set(), list(files)
    for file in pending:
        if file.resolve() not in visited:
            visited.add(file.resolve())
            with suppress(UserError):
                pending += (find_import(element, file, datapath) for element in read_xml(file).iter("{*}import"))
    return visited


def _iter_paths(value: object) -> Iterator[str]:
    if isinstance(value, str | os.PathLike):
        yield os.fspath(value)
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _iter_paths(item)
