"""Writes CAS files into an output directory, with a `TypeSystem.xml` that also fits its existing files."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from cas_pipeline.cas import get_type_system
from cas_pipeline.cas.descriptions import TypeDescriptions, merge_types
from cas_pipeline.cas.sources import TYPE_FILE_NAMES, find_sources, find_type_file, is_cas_file, load_types
from cas_pipeline.cas.type_xml import read_type_system_root, resolve_types, serialize_types
from cas_pipeline.errors import UserError
from cas_pipeline.io.archives import Location
from cas_pipeline.io.files import write_file
from cas_pipeline.io.output_directory import OutputDirectory

TYPE_SYSTEM = "TypeSystem.xml"
_TYPE_FILE_NAMES = {name.casefold() for name in TYPE_FILE_NAMES}


class CasWriter:
    """Every `name` and `directory` is relative to `output`. With `embeds_types`, the files are JSON CAS."""

    def __init__(self, output: OutputDirectory, embeds_types: bool = False) -> None:
        self.output, self._embeds_types = output, embeds_types

    def add_types(self, directory: str, types: TypeDescriptions) -> None:
        """Extend the type system of `directory` by `types`.

        Readers prefer `TypeSystem.xml` to other names and to a parent directory's file, so it includes their types.
        Raises `UserError` if the types conflict, or if the file is an input and would have to change.
        """
        if (extended := self._extend_types(directory, types)) is not None:
            self.output.write(_get_type_file_name(directory), serialize_types(extended))

    def check_types(self, directory: str, types: TypeDescriptions) -> None:
        """Raise the errors of `add_types` without writing."""
        if self._extend_types(directory, types) is not None:
            self.output.check_names([_get_type_file_name(directory)])

    def write(self, name: str, content: bytes) -> None:
        self._add_types_to_backup(name, self.output.write(name, content))

    def remove(self, name: str) -> None:
        self._add_types_to_backup(name, self.output.remove(name))

    def create_backup(self, name: str, reason: str) -> None:
        self._add_types_to_backup(name, self.output.create_backup(name, reason))

    def _extend_types(self, directory: str, types: TypeDescriptions) -> TypeDescriptions | None:
        """Return the new content of the directory's `TypeSystem.xml`, or None if it can stay as it is."""
        name = _get_type_file_name(directory)
        path = self.output.path / name
        current = _read_types(Location(path)) if path.is_file() else None
        shadowed = list(_find_shadowed_type_files(path))
        shadowed_types = [_read_types(location) for location in shadowed]
        try:
            merged = merge_types(current or (), *shadowed_types, types)
            get_type_system(merged)
        except UserError as error:
            type_files = " and ".join(map(str, [path, *shadowed] if current is not None else shadowed))
            raise UserError(
                t"The types of the output conflict with {type_files}. {error.message} Or choose another directory.",
                code="output-type-conflict",
            ) from None
        # A JSON CAS contains its own types, so it can be stored beside an input's type system.
        return None if merged == current or (self._embeds_types and self.output.is_input(name)) else merged

    def _add_types_to_backup(self, name: str, backup: Path | None) -> None:
        """An XMI file can only be loaded with its type system."""
        if backup and not self._embeds_types and not (copy := backup.with_name(TYPE_SYSTEM)).exists():
            type_file = find_type_file(Location(self.output.path / name))
            if type_file:
                write_file(copy, serialize_types(load_types(type_file)))


def _get_type_file_name(directory: str) -> str:
    return str(PurePosixPath(directory, TYPE_SYSTEM))


def _read_types(location: Location) -> TypeDescriptions:
    return resolve_types(read_type_system_root(location), location.file)


def _find_shadowed_type_files(path: Path) -> Iterator[Location]:
    """Yield the type system files that the CAS files around `path` use unless `path` exists."""
    directory = path.parent
    if not directory.is_dir():
        return
    siblings = sorted(file for file in directory.iterdir() if file.name.casefold() in _TYPE_FILE_NAMES)
    yield from (Location(file) for file in siblings if file.name != path.name)
    if not siblings and (inherited := find_type_file(Location(path))):
        locations = (source.location for source in find_sources([directory]))
        if any(is_cas_file(location) and find_type_file(location) == inherited for location in locations):
            yield inherited.location
