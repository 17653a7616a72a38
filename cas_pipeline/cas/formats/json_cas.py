"""Reading and writing UIMA's JSON CAS 0.4. The reader converts its structures to the records of XMI."""

import json
import math
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from cassis.typesystem import TypeSystemMode

from cas_pipeline.cas.base import BaseCas
from cas_pipeline.cas.descriptions import (
    ANNOTATION,
    DOCUMENT_ANNOTATION,
    SOFA,
    TOP,
    FeatureDescription,
    TypeDescription,
    TypeDescriptions,
)
from cas_pipeline.cas.formats.builder import CasBuilder
from cas_pipeline.cas.formats.records import ID_KEY, Record, check_structure_count
from cas_pipeline.cas.formats.schema import (
    BYTE_ELEMENT,
    PRIMITIVES,
    FeatureSchema,
    JsonLiteral,
    check_name,
    format_float,
    pack_bytes,
)
from cas_pipeline.cas.formats.tables import CasTables, Table
from cas_pipeline.cas.formats.unicode import OFFSET_ENCODINGS
from cas_pipeline.cas.structures import FeatureValue
from cas_pipeline.cas.typesystem import describe_types
from cas_pipeline.errors import UserError, suggest_choice

type JsonObject = dict[str, Any]
SECTIONS = ("%HEADER", "%TYPES", "%FEATURE_STRUCTURES", "%VIEWS")
_FS_ARRAY = "uima.cas.FSArray"


class JsonCasReader:
    """A parsed file. Its embedded types are read first, since the type system of the CAS depends on them."""

    def __init__(self, data: bytes) -> None:
        check_structure_count(data.count(b"{") + data.count(b"["))  # Before parsing, which allocates the memory.
        try:
            content = json.loads(data)
        except RecursionError:
            message = "This JSON nests far deeper than a CAS does. Export it as UIMA JSON CAS."
            raise UserError(message, code="nesting-too-deep") from None
        except ValueError as error:
            cause, line = getattr(error, "msg", str(error)), getattr(error, "lineno", None)
            raise UserError(
                t"This is not JSON: {cause}. Export the file again, in UTF-8.", location=line, code="malformed-json"
            ) from None
        if not isinstance(content, dict) or content.keys().isdisjoint(SECTIONS):
            message = "This is not a JSON CAS: it has no %FEATURE_STRUCTURES. Export it as UIMA JSON CAS 0.4."
            raise UserError(message, code="not-json-cas")
        self._content = content

    def read_types(self) -> TypeDescriptions:
        with _convert_section_errors("%TYPES"):
            types = _parse_types(self._content.get("%TYPES") or {})
        with _convert_section_errors("%FEATURE_STRUCTURES"):
            return _correct_ranges(types, self._get_entries())

    def fill_cas[C: BaseCas](self, cas: C) -> C:
        """Add the views and structures of the file to the empty `cas`, and return it."""
        with _convert_section_errors("%HEADER"):
            builder = CasBuilder(cas, _get_offset_encoding(self._content.get("%HEADER") or {}))
        with _convert_section_errors("%FEATURE_STRUCTURES"):
            records_by_type = _convert_entries(self._get_entries())
        sofas = records_by_type.setdefault(SOFA, [])
        with _convert_section_errors("%VIEWS"):
            sofa_ids = {str(sofa.get("sofaID")): sofa[ID_KEY] for sofa in sofas}
            for name, view in (self._content.get("%VIEWS") or {}).items():
                if name not in sofa_ids:  # Java lists a view that has no text without writing its sofa.
                    sofa_ids[name] = f"of {name}"
                    sofas.append({ID_KEY: sofa_ids[name], "sofaID": name, "sofaNum": str(2**31)})
                builder.add_members(sofa_ids[name], list(map(str, view.get("%MEMBERS") or ())))
        for type_name, records in records_by_type.items():
            builder.add_records(type_name, records)
        builder.finish_cas()
        return cas

    def _get_entries(self) -> list[JsonObject]:
        section = self._content.get("%FEATURE_STRUCTURES") or []
        return [{**entry, "%ID": key} for key, entry in section.items()] if isinstance(section, dict) else section


@contextmanager
def _convert_section_errors(section: str) -> Iterator[None]:
    """The JSON is not validated in advance: a value of the wrong type raises one of these when it is used."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        cause = f"an entry lacks its {error}" if isinstance(error, KeyError) else str(error)
        message = t"This section is not valid in a JSON CAS: {cause}. Export the file again."
        raise UserError(message, location=section, code="invalid-json-cas") from None


def _get_offset_encoding(header: JsonObject) -> str:
    encoding = next((value for key, value in header.items() if "offset" in key.lower()), "utf-16")
    if (encoding := encoding.lower().replace("_", "-")) not in OFFSET_ENCODINGS:
        message = t"The offset encoding '{encoding}' is unknown. {suggest_choice(encoding, OFFSET_ENCODINGS)}"
        raise UserError(message, location="%HEADER", code="unknown-offset-encoding")
    return encoding


def _convert_entries(entries: list[JsonObject]) -> dict[str, list[Record]]:
    records_by_type: dict[str, list[Record]] = {}
    for entry in entries:
        type_name = _parse_type_name(entry["%TYPE"])
        if type_name in ("uima.cas.View", "uima.cas.NULL"):
            raise ValueError(f"no structure can be a {type_name}")
        record: Record = {
            key: list(map(_convert_scalar, value)) if isinstance(value, list) else _convert_scalar(value)
            for key, value in entry.items()
            if value is not None and key[:1] not in ("%", "")
        }
        record[ID_KEY] = str(entry["%ID"])
        elements = entry.get("%ELEMENTS")
        if type_name == "uima.cas.ByteArray" and isinstance(elements, str):
            record["elements"] = b64decode(elements, validate=True).hex()
        elif elements is not None:
            unset = None if type_name == "uima.cas.StringArray" else "0"
            record["elements"] = [unset if element is None else _convert_scalar(element) for element in elements]
        records_by_type.setdefault(type_name, []).append(record)
    return records_by_type


def _convert_scalar(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list | None):
        raise TypeError("a value is neither a string, a number nor a Boolean")
    return JsonLiteral(format_float(value) if isinstance(value, float) else str(value).lower())


def _parse_type_name(name: str) -> str:
    """JSON CAS writes an array type as its element type followed by brackets."""
    element_type = name.removesuffix("[]")
    return name if element_type == name else f"{element_type}Array" if element_type in PRIMITIVES else _FS_ARRAY


def _parse_types(section: JsonObject) -> TypeDescriptions:
    types = []
    for name, entry in section.items():
        if not (name.startswith("uima.cas.") or name.endswith("[]") or name == ANNOTATION):
            check_name(name)  # Unused types are written to type system files too.
            features = tuple(_parse_feature(key, value) for key, value in entry.items() if not key.startswith("%"))
            types.append(TypeDescription(name, str(entry["%SUPER_TYPE"]), features, (), _parse_description(entry)))
    return tuple(types)


def _parse_feature(name: str, entry: JsonObject) -> FeatureDescription:
    check_name(name)
    range_, element_type = _parse_type_name(entry["%RANGE"]), entry.get("%ELEMENT_TYPE")
    if range_ == _FS_ARRAY and entry["%RANGE"] not in (_FS_ARRAY, f"{TOP}[]"):
        element_type = entry["%RANGE"].removesuffix("[]")
    flag = entry.get("%MULTIPLE_REFERENCES_ALLOWED")
    multiple_references = None if flag is None else bool(flag)
    element_type = str(element_type) if element_type else None
    return FeatureDescription(name, range_, element_type, multiple_references, _parse_description(entry))


def _parse_description(entry: JsonObject) -> str:
    return "".join(filter(str.isprintable, " ".join(str(entry.get("%DESCRIPTION") or "").split())))


def _correct_ranges(types: TypeDescriptions, entries: list[JsonObject]) -> TypeDescriptions:
    """cassis does not validate values, so a numeric feature may contain words. Such a feature becomes a String."""
    primitives = {
        (type_.name, feature.name): PRIMITIVES.get(feature.range) for type_ in types for feature in type_.features
    }
    string_features = set()
    for entry in entries:
        for key, value in entry.items():
            if isinstance(value, str) and (primitive := primitives.get((entry["%TYPE"], key))):
                try:
                    primitive.parse(value)
                except ValueError, KeyError:
                    string_features.add((entry["%TYPE"], key))

    def correct_type(type_: TypeDescription) -> TypeDescription:
        features = (
            replace(feature, range="uima.cas.String") if (type_.name, feature.name) in string_features else feature
            for feature in type_.features
        )
        return replace(type_, features=tuple(features))

    return tuple(map(correct_type, types)) if string_features else types


def write_json(
    cas: BaseCas, types: TypeSystemMode = TypeSystemMode.MINIMAL, indent: int | None = None, ensure_ascii: bool = False
) -> bytes:
    """Serialize `cas`, by default with the definitions of the types that it uses. Equal CASes give the same bytes."""
    cas_tables = CasTables(cas, inline_collections=False)
    tables = list(cas_tables.iter_tables())
    content: JsonObject = {}
    if types is not TypeSystemMode.NONE:
        descriptions = describe_types(cas.typesystem)
        if types is not TypeSystemMode.FULL:
            descriptions = _select_required_types([table.type_name for table in tables], descriptions)
        content["%TYPES"] = _format_types(descriptions)
    # cassis needs a sofa's byte array before the sofa, and the sofa before its annotations.
    arrays = [entry for table in tables if "Array" in table.type_name for entry in _format_table(table)]
    sofas = [
        {"%ID": sofa_id, "%TYPE": SOFA} | {f"@{key}" if key == "sofaArray" else key: features[key] for key in features}
        for sofa_id, features in cas_tables.iter_sofas()
    ]
    others = [entry for table in tables if "Array" not in table.type_name for entry in _format_table(table)]
    content["%FEATURE_STRUCTURES"] = [*arrays, *sofas, *others]
    content["%VIEWS"] = {
        name: {"%SOFA": cas_tables.get_ids([sofa])[0], "%MEMBERS": cas_tables.get_member_ids(name)}
        for name, sofa in cas_tables.sofas.items()
    }
    # UTF-8 cannot encode a lone surrogate. Python's escape sequence for it is also valid in JSON.
    return (json.dumps(content, ensure_ascii=ensure_ascii, indent=indent) + "\n").encode("utf-8", "backslashreplace")


def _format_table(table: Table) -> list[JsonObject]:
    entries: list[JsonObject] = [{"%ID": xmi_id, "%TYPE": table.type_name} for xmi_id in table.ids]
    for feature, values in table.columns.values():
        for entry, value in zip(entries, values, strict=True):
            if value is not None:
                key, entry[key] = _format_member(feature, value)
    for entry, unknown in zip(entries, table.unknown_content, strict=False):
        for key, text in unknown.values.items() if unknown else ():
            entry[key] = json.loads(text) if isinstance(text, JsonLiteral) else text
    return entries


def _format_member(feature: FeatureSchema, value: FeatureValue) -> tuple[str, object]:
    if feature.shape == "elements":
        if feature.primitive is BYTE_ELEMENT:
            return "%ELEMENTS", b64encode(pack_bytes(value)).decode()
        return "%ELEMENTS", list(map(_format_scalar, value))
    if feature.shape != "single" or feature.primitive is None:
        return f"@{feature.stored_name}", value
    scalar = _format_scalar(value)
    return feature.stored_name if scalar is value else f"#{feature.stored_name}", scalar


def _format_scalar(value: object) -> object:
    return format_float(value) if isinstance(value, float) and not math.isfinite(value) else value


def _select_required_types(names: Iterable[str], types: TypeDescriptions) -> TypeDescriptions:
    """Return the types `names`, and all types that their definitions refer to."""
    types_by_name = {type_.name: type_ for type_ in types}
    required: dict[str, TypeDescription] = {}
    pending: list[str | None] = [*names]
    for name in pending:
        if name in types_by_name and name not in required:
            required[name] = type_ = types_by_name[name]
            pending.append(type_.supertype)
            for feature in type_.features:
                pending += feature.range, feature.element_type
    return tuple(type_ for _, type_ in sorted(required.items()))


def _format_types(types: TypeDescriptions) -> JsonObject:
    return {
        type_.name: {"%NAME": type_.name, "%SUPER_TYPE": type_.supertype}
        | {feature.name: _format_feature(feature) for feature in type_.features}
        for type_ in types
        if type_.name != DOCUMENT_ANNOTATION or len(type_.features) > 1
    }


def _format_feature(feature: FeatureDescription) -> JsonObject:
    entry: JsonObject = {"%NAME": feature.name, "%RANGE": feature.range}
    if feature.range == _FS_ARRAY:
        entry["%RANGE"] = f"{feature.element_type or TOP}[]"
    elif feature.range.endswith("Array") and feature.range.removesuffix("Array") in PRIMITIVES:
        entry["%RANGE"] = feature.range.removesuffix("Array") + "[]"
    elif feature.element_type:
        entry["%ELEMENT_TYPE"] = feature.element_type
    if feature.multiple_references is not None:
        entry["%MULTIPLE_REFERENCES_ALLOWED"] = feature.multiple_references
    return entry
