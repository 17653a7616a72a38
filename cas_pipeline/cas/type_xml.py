"""Type systems in UIMA's XML, and the resolution of imports, which all kinds of descriptor share."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote

from lxml import etree
from lxml.builder import ElementMaker

from cas_pipeline.cas.descriptions import FeatureDescription, TypeDescription, TypeDescriptions, merge_types
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.decoding import Readable, read_xml

NAMESPACE = "http://uima.apache.org/resourceSpecifier"
E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})
_OWN_PACKAGES = ("cas_pipeline.typesystem", "cas_pipeline.descriptors")


def _get_child_text(element: etree._Element, child: str) -> str:
    """Return the stripped, NFC-normalized text of the element `child`, in any namespace."""
    return normalize("NFC", (element.findtext("{*}" + child) or "").strip())


def find_import(element: etree._Element, importer: Path, datapath: Sequence[Path] = ()) -> Path:
    """Return the file that an <import> names, by location (relative to `importer`) or by name (on `datapath`)."""
    location, name = element.get("location"), element.get("name")
    if (location is None) == (name is None):
        message = t"An import needs either a location or a name."
        raise UserError(message, importer, element.sourceline, code="invalid-import")
    if location is not None:
        candidates = [importer.parent / parse_file_url(location)]
        remedy = t"A location is a path relative to the importing file."
    else:
        candidates = list(_iter_import_candidates(name, [*datapath, importer.parent]))
        relative_path = name.replace(".", "/") + ".xml"
        remedy = t"Specify the directory that contains {relative_path} with {OptionRef('datapath')}."
    for candidate in candidates:
        with suppress(OSError):  # For example, the name is too long.
            if candidate.is_file():
                return candidate
    target = location or name
    message = t"The import '{target}' was not found."
    raise UserError(message, importer, element.sourceline, code="import-not-found", remedy=remedy)


def parse_file_url(url: str) -> str:
    """Return the path of a file URL. A Windows path works on any platform, unless it names a drive."""
    path = unquote(re.sub("^file:(//(localhost)?)?", "", url.strip())).replace("\\", "/")
    return re.sub("^/(?=[A-Za-z]:/)", "", path)


def _iter_import_candidates(name: str, datapath: Sequence[Path]) -> Iterator[Path]:
    for package in _OWN_PACKAGES:
        if name.startswith(package + "."):
            yield Path(str(files(package))) / (name.removeprefix(package + ".").replace(".", "/") + ".xml")
    for directory in (*datapath, *map(Path, sys.path)):
        yield directory / (name.replace(".", "/") + ".xml")


def read_types(path: Path, datapath: Sequence[Path] = ()) -> TypeDescriptions:
    """Return the types of the type system file `path` and of all its imports."""
    return resolve_types(read_type_system_root(path), path, datapath)


def resolve_types(description: etree._Element, path: Path, datapath: Sequence[Path] = ()) -> TypeDescriptions:
    """Return the types of a <typeSystemDescription> in `path` and of its imports, which may be cyclic as in UIMA."""
    types: list[TypeDescription] = []
    visited, pending = {path.resolve()}, [(description, path)]
    for element, file in pending:
        types += parse_own_types(element, file)
        for entry in element.iterfind("{*}imports/{*}import"):
            imported_path = find_import(entry, file, datapath)
            if imported_path.resolve() not in visited:
                visited.add(imported_path.resolve())
                pending.append((read_type_system_root(imported_path), imported_path))
    return merge_types(types)


def read_type_system_root(path: Readable) -> etree._Element:
    root = read_xml(path)
    if etree.QName(root).localname != "typeSystemDescription":
        message = "This is not a type system: its root is not <typeSystemDescription>."
        raise UserError(message, path, code="not-a-type-system")
    return root


def parse_own_types(description: etree._Element, path: Path) -> list[TypeDescription]:
    """Return the types that a <typeSystemDescription> defines itself, without its imports."""
    return [_parse_type(element, path) for element in description.iterfind("{*}types/{*}typeDescription")]


def _parse_type(element: etree._Element, path: Path) -> TypeDescription:
    return TypeDescription(
        _get_required_text(element, "name", path),
        _get_required_text(element, "supertypeName", path),
        tuple(_parse_feature(feature, path) for feature in element.iterfind("{*}features/{*}featureDescription")),
        tuple(value.text or "" for value in element.iterfind("{*}allowedValues/{*}value/{*}string")),
        " ".join(_get_child_text(element, "description").split()),
    )


def _parse_feature(element: etree._Element, path: Path) -> FeatureDescription:
    flag_text = _get_child_text(element, "multipleReferencesAllowed").lower()
    return FeatureDescription(
        _get_required_text(element, "name", path),
        _get_required_text(element, "rangeTypeName", path),
        _get_child_text(element, "elementType") or None,
        flag_text == "true" if flag_text else None,
        " ".join(_get_child_text(element, "description").split()),
    )


def _get_required_text(element: etree._Element, child: str, path: Path) -> str:
    if not (text := _get_child_text(element, child)):
        parent = etree.QName(element).localname
        raise UserError(t"<{parent}> needs a <{child}>.", path, element.sourceline, code="missing-element")
    return text


def list_built_in_files() -> list[Path]:
    return sorted(Path(str(files("cas_pipeline.typesystem"))).glob("*.xml"))


@cache
def load_built_in_types() -> TypeDescriptions:
    return merge_types(*(parse_own_types(read_xml(file), file) for file in list_built_in_files()))


def build_types_element(types: Iterable[TypeDescription]) -> etree._Element:
    """Return the <types> element that defines `types`."""
    return E.types(*map(_build_type_element, types))


def _build_type_element(type_: TypeDescription) -> etree._Element:
    element = E.typeDescription(E.name(type_.name), E.description(type_.description), E.supertypeName(type_.supertype))
    if type_.features:
        element.append(E.features(*map(_build_feature_element, type_.features)))
    if type_.allowed_values:
        values = (E.value(E.string(value), E.description()) for value in type_.allowed_values)
        element.append(E.allowedValues(*values))
    return element


def _build_feature_element(feature: FeatureDescription) -> etree._Element:
    element = E.featureDescription(
        E.name(feature.name), E.description(feature.description), E.rangeTypeName(feature.range)
    )
    if feature.element_type:
        element.append(E.elementType(feature.element_type))
    if feature.multiple_references is not None:
        element.append(E.multipleReferencesAllowed(str(feature.multiple_references).lower()))
    return element


def serialize_xml(root: etree._Element) -> bytes:
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="UTF-8", pretty_print=True)


def serialize_types(types: Iterable[TypeDescription]) -> bytes:
    """Return a type system file without imports."""
    return serialize_xml(E.typeSystemDescription(build_types_element(types)))
