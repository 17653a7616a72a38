"""CAS files: finding documents and their type systems, loading and saving."""

import gzip
import os
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path, PurePosixPath

import cassis

from cas_pipeline.cas.core import Cas, copy_cas, read_xmi
from cas_pipeline.cas.descriptions import TypeDescriptions, merge_types
from cas_pipeline.cas.formats.json_cas import SECTIONS, JsonCasReader, write_json
from cas_pipeline.cas.formats.records import XMI_NAMESPACE
from cas_pipeline.cas.formats.xmi import write_xmi
from cas_pipeline.cas.type_xml import read_type_system_root, resolve_types, serialize_types
from cas_pipeline.cas.typesystem import TypeSystem, describe_types, get_type_system
from cas_pipeline.errors import UserError
from cas_pipeline.io.archives import Location, is_zip
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.decoding import decode_prefix, read_text
from cas_pipeline.io.discovery import UniqueNames, iter_input_files
from cas_pipeline.io.files import write_file

type AnyPath = str | os.PathLike[str]
TYPE_FILE_NAMES = ("TypeSystem.xml", "typesystem.xml", "TypeSystem.xml.gz", "typesystem.xml.gz")
_SUFFIX = re.compile(r"\.(xmi|xml|json|txt)(\.gz)?$", re.IGNORECASE)
_MARKERS_BY_FORMAT = frozendict(xml=[XMI_NAMESPACE], json=[f'"{section}"' for section in SECTIONS])
"""Other files have these suffixes too. A CAS has one of the markers near its beginning."""


@dataclass(frozen=True)
class TypeFile:
    """A type system file. Files with an equal `version` have the same content, so they share cache entries."""

    version: Hashable
    location: Location = field(compare=False)


def get_type_file(path: AnyPath) -> TypeFile:
    try:
        status = (absolute_path := Path(path).absolute()).stat()
    except OSError:
        raise UserError("This type system does not exist. Check its path.", path, code="input-not-found") from None
    return TypeFile((absolute_path, status.st_mtime_ns, status.st_size), Location(absolute_path))


def find_type_file(location: Location) -> TypeFile | None:
    """Return the type system in the directory of `location` or the nearest one above it, in a ZIP or outside."""
    while location.members:
        directories, location = PurePosixPath(location.members[-1]).parents, location.container
        infos = location.open_archive().NameToInfo
        for member in (str(directory / name) for directory in directories for name in TYPE_FILE_NAMES):
            if info := infos.get(member) or infos.get(f"./{member}"):
                # INCEpTION puts a copy into each of a project's inner ZIPs.
                return TypeFile((info.CRC, info.file_size), location.join_member(info.filename))
    for directory in location.file.resolve().parents:
        for name in TYPE_FILE_NAMES:
            if os.access(f"{directory}/{name}", os.F_OK):
                return get_type_file(directory / name)
    return None


@lru_cache(maxsize=64)
def load_types(file: TypeFile | None, embedded_types: TypeDescriptions = ()) -> TypeDescriptions:
    """Return the types of `file`, merged with the `embedded_types` of a JSON CAS."""
    if embedded_types or file is None:
        return merge_types(load_types(file) if file else (), embedded_types)
    return resolve_types(read_type_system_root(file.location), Path(file.location))


@lru_cache(maxsize=32)
def load_type_system(
    file: TypeFile | None, embedded_types: TypeDescriptions, extra_types: TypeDescriptions
) -> TypeSystem:
    try:
        return get_type_system(merge_types(load_types(file, embedded_types), extra_types))
    except UserError as error:
        raise error if error.file or not file else error.with_location(file.location) from None


@dataclass(frozen=True)
class Source:
    """A small, picklable reference to one document. The file is read only on request."""

    location: Location
    stem: PurePosixPath
    """The path below its input, without the suffix. It is unique within one call of `find_sources`."""

    def __str__(self) -> str:
        return str(self.location)

    @property
    def file(self) -> Path:
        return self.location.file

    def load(self, typesystem: AnyPath | None = None, types: TypeDescriptions = (), language: str | None = None) -> Cas:
        """Read the document.

        Args:
            typesystem: A type system file to use instead of the one beside the document.
            types: Additional types.
            language: The language whose code pages are considered when a .txt file is decoded.

        Returns:
            The CAS.

        Raises:
            UserError: If the document or its type system cannot be read.

        Example:
            >>> cases = [source.load() for source in find_sources(["export.zip"])]
        """
        with self._locate_errors():
            type_file = self._select_type_file(typesystem)
            if _get_format(self.location.name) == "txt":
                return Cas(read_text(self.location, language), typesystem=load_type_system(type_file, (), types))
            content = self._read_content()
            if isinstance(content, JsonCasReader):
                return content.fill_cas(Cas(typesystem=load_type_system(type_file, content.read_types(), types)))
            return read_xmi(content, load_type_system(type_file, (), types))

    def types(self, typesystem: AnyPath | None = None) -> TypeDescriptions:
        """Return the types that `load` adds to the built-in ones. Sources that share them return the same object."""
        with self._locate_errors():
            content = None if _get_format(self.location.name) in ("xmi", "xml", "txt") else self._read_content()
            embedded_types = content.read_types() if isinstance(content, JsonCasReader) else ()
            return load_types(self._select_type_file(typesystem), embedded_types)

    def digest(self) -> str:
        """Return a short checksum of the unpacked content."""
        return hash_content(self.location.read_bytes(), 16)

    def get_size(self) -> int:
        return self.location.get_size()

    def _select_type_file(self, path: AnyPath | None) -> TypeFile | None:
        return get_type_file(path) if path else find_type_file(self.location)

    def _read_content(self) -> JsonCasReader | bytes:
        if is_zip(self.location.name):
            self.location.list_members()  # Only an unreadable ZIP is a source, and this raises the cause.
        data, file_format = self.location.read_bytes(), _get_format(self.location.name)
        first_character = "" if file_format else decode_prefix(data[:1024]).lstrip()[:1]
        if file_format == "json" or first_character == "{":
            return JsonCasReader(data)
        if not file_format and first_character != "<":
            message = "This is neither XMI nor JSON CAS. Export it as one of them, or give plain text the suffix .txt."
            raise UserError(message, code="unknown-cas-format")
        return data

    @contextmanager
    def _locate_errors(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            raise error.with_location(str(error.file or self), error.location) from None


def find_sources(inputs: Iterable[AnyPath]) -> Iterator[Source]:
    """Find the XMI, JSON CAS and plain text documents among some inputs.

    Args:
        inputs: Files, directories, ZIPs, or paths into ZIPs.

    Yields:
        The documents of each input in turn, sorted by path. An unreadable ZIP is one source that fails to load.

    Raises:
        UserError: If an input does not exist. This is raised before the first source is yielded.

    Example:
        >>> [str(source.stem) for source in find_sources(["export.zip"])]
    """
    searches = [(path, iter_input_files(path, skip_results=False)) for path in map(Path, inputs)]
    unique_names = UniqueNames()
    for path, files in searches:
        for location, relative_path in files:
            if is_zip(location.name):
                stem = relative_path.stem
            elif _is_document(location) if location != Location(path) else not _is_type_system(location):
                stem = _SUFFIX.sub("", relative_path.name) or relative_path.name
            else:
                continue
            yield Source(location, PurePosixPath(unique_names.reserve(str(relative_path.parent / stem))))


def is_cas_file(location: Location) -> bool:
    return _get_format(location.name) != "txt" and _is_document(location)


def _is_document(location: Location) -> bool:
    file_format = _get_format(location.name)
    if file_format not in _MARKERS_BY_FORMAT or location.name in TYPE_FILE_NAMES:
        return file_format in ("xmi", "txt")
    try:
        prefix = _read_prefix(location)
    except UserError:
        return True  # Loading it reports the error.
    return any(marker in prefix for marker in _MARKERS_BY_FORMAT[file_format])


def _is_type_system(location: Location) -> bool:
    return _get_format(location.name) == "xml" and "<typeSystemDescription" in _read_prefix(location)


def _read_prefix(location: Location) -> str:
    return decode_prefix(location.read_bytes(2**14))


def _get_format(file_name: str) -> str:
    return match[1].lower() if (match := _SUFFIX.search(file_name)) else ""


def load_cas(path: AnyPath, typesystem: AnyPath | None = None, types: TypeDescriptions = ()) -> Cas:
    """Read one XMI, JSON CAS or plain text file.

    Args:
        path: The file, which may be gzipped, or a directory or ZIP with exactly one document.
        typesystem: A type system file. By default the one beside the document. It is merged with the built-in types.
        types: Additional types.

    Returns:
        The CAS.

    Raises:
        UserError: If `path` does not have exactly one document, or that cannot be read.

    Example:
        >>> cas = load_cas("export/doc.xmi")
    """
    sources = list(islice(find_sources([path]), 2))
    if not sources:
        raise UserError("There is no document here. Specify an XMI, JSON CAS or .txt file.", path, code="no-documents")
    if len(sources) > 1:
        example = str(sources[0])
        message = t"There are several documents here. Name one, such as {example}."
        raise UserError(message, path, code="ambiguous-document")
    return sources[0].load(typesystem, types)


def save_cas(cas: cassis.Cas, path: AnyPath) -> None:
    """Write a CAS to a file, atomically.

    Args:
        cas: Any cassis CAS.
        path: The file. Its suffix selects the format: .xmi or .json, optionally followed by .gz.

    Raises:
        UserError: If the suffix is unknown, or a value does not fit its feature.

    Example:
        >>> save_cas(cas, "out/doc.json.gz")
    """
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix not in (".xmi", ".xml", ".json"):
        message = "The file name does not specify a format. End it in .xmi, .json, .xmi.gz or .json.gz."
        raise UserError(message, path, code="unknown-cas-format")
    cas = cas if isinstance(cas, Cas) else copy_cas(cas)
    data = write_json(cas) if suffix == ".json" else write_xmi(cas)
    write_file(Path(path), gzip.compress(data, 6, mtime=0) if name.endswith(".gz") else data)


def save_typesystem(types: TypeDescriptions | cassis.TypeSystem, path: AnyPath) -> None:
    """Write a type system file without imports, atomically.

    Args:
        types: A type system, or descriptions, which are merged with the built-in types.
        path: The XML file.

    Example:
        >>> save_typesystem(cas.typesystem, "out/TypeSystem.xml")
    """
    system = types if isinstance(types, cassis.TypeSystem) else get_type_system(types)
    write_file(Path(path), serialize_types(describe_types(system)))
