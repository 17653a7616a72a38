"""Reading XMI 1.0 and 1.1, and writing XMI 1.0. Neither direction builds an XML tree, which is many times slower."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache

from lxml import etree

from cas_pipeline.cas.base import BaseCas
from cas_pipeline.cas.descriptions import SOFA
from cas_pipeline.cas.formats.builder import CasBuilder
from cas_pipeline.cas.formats.records import ID_KEY, XMI_NAMESPACE, Record, check_structure_count, split_elements
from cas_pipeline.cas.formats.schema import BYTE_ELEMENT, FeatureSchema, check_name, pack_bytes
from cas_pipeline.cas.formats.tables import CasTables, Table
from cas_pipeline.cas.formats.unicode import CharacterEscaper, encode_xml, has_replacements
from cas_pipeline.cas.structures import FeatureValue, UnknownContent
from cas_pipeline.errors import UserError

_DEFAULT_PACKAGE = "uima.noNamespace"
_RECORD_BATCH_SIZE = 1000
"""A record takes several times the memory of its structure, so records are converted in batches."""
# A parser converts literal tabs and line breaks in an attribute to spaces.
_ESCAPES = frozendict(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)


def _split_type_name(type_name: str) -> tuple[str, str]:
    """Return the XML namespace, which encodes the package, and the local name."""
    package, _, short_name = type_name.rpartition(".")
    return f"http:///{(package or _DEFAULT_PACKAGE).replace('.', '/')}.ecore", short_name


@lru_cache(maxsize=4096)
def _parse_tag(tag: str) -> str:
    """Return the type name for a tag in lxml's notation `{namespace}name`."""
    namespace, _, short_name = tag.rpartition("}")
    package = namespace.partition("//")[2].partition("/")[2].removesuffix(".ecore").strip("/").replace("/", ".")
    return short_name if package in ("", _DEFAULT_PACKAGE) else f"{package}.{short_name}"


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Reading allocates many objects and frees few, so the collector would traverse them repeatedly in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_pause_garbage_collection()
def parse_xmi[C: BaseCas](data: bytes, create_cas: Callable[[], C]) -> C:
    """Read `data` into an empty CAS from `create_cas`. A file with forbidden characters takes a second attempt."""
    if not has_replacements(data):
        with suppress(etree.XMLSyntaxError):
            return _parse_document(create_cas(), data)
    escaper = CharacterEscaper()
    try:
        return _parse_document(create_cas(), escaper.escape_document(data), escaper)
    except etree.XMLSyntaxError as error:
        cause = error.msg
        message = t"This is not well-formed XML: {cause}. Export the file again."
        raise UserError(message, location=error.lineno, code="malformed-xml") from None
    except (UnicodeError, LookupError) as error:
        cause = str(error)
        message = t"This is not XML in the encoding that it declares: {cause}. Save it as UTF-8."
        raise UserError(message, code="undecodable-text") from None


def _parse_document[C: BaseCas](cas: C, data: bytes, escaper: CharacterEscaper | None = None) -> C:
    target = _ParserTarget(CasBuilder(cas), escaper)
    # huge_tree allows texts over 10 MB. The target rejects what else it would allow: entities and deep nesting.
    parser = etree.XMLParser(target=target, encoding="utf-8" if escaper else None, huge_tree=True, no_network=True)
    etree.fromstring(data, parser)
    for error in parser.error_log.filter_from_errors():
        # A package with an umlaut gives a namespace that is not a URI. Java writes such files too.
        if error.type != etree.ErrorTypes.WAR_NS_URI:
            raise etree.XMLSyntaxError(error.message, error.type, error.line, error.column)
    target.finish_cas()
    return cas


class _ParserTarget:
    """Collects records from the events of the parser. lxml defines `doctype`, `start`, `data`, `end` and `close`."""

    def __init__(self, builder: CasBuilder, escaper: CharacterEscaper | None) -> None:
        self._builder, self._escaper = builder, escaper
        self._records_by_tag: defaultdict[str, list[Record]] = defaultdict(list)
        self._record: Record = {}
        self._depth = self._record_count = 0
        self._child_tag = ""
        self._child_values: list[str] = []
        """The texts of the current record's child elements that have the tag `_child_tag`."""
        self._text_chunks: list[str] = []
        self.data = self._text_chunks.append

    def doctype(self, *_: object) -> None:
        raise UserError("A DOCTYPE is not allowed. Remove it.", code="doctype-not-allowed")

    def start(self, tag: str, attributes: Record) -> None:
        self._depth = depth = self._depth + 1
        if depth == 2:
            records = self._records_by_tag[tag]
            self._record_count += 1
            if len(records) == _RECORD_BATCH_SIZE:
                self._flush_records(tag, records)
            if not self._record_count % _RECORD_BATCH_SIZE:
                check_structure_count(self._record_count)
            self._record = record = attributes or {}
            self._child_tag = ""
            records.append(record)
        elif depth == 3:
            self._text_chunks.clear()
            if attributes:
                self._text_chunks.append(attributes.get("href", "").removeprefix("#"))
        elif depth == 1 and tag != f"{{{XMI_NAMESPACE}}}XMI":
            root = tag.rpartition("}")[2]
            message = t"This is not XMI: its root is <{root}>, not <xmi:XMI>. Export the document as UIMA XMI."
            raise UserError(message, code="not-xmi")
        elif depth > 3:
            message = t"Elements nest deeper than in a CAS, where a feature contains only text. Export it as UIMA XMI."
            raise UserError(message, location=f"id {self._record.get(ID_KEY)}", code="nesting-too-deep")

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._depth == 2:
            if tag != self._child_tag:
                name = tag.rpartition("}")[2]
                if not isinstance(self._record.get(name), list):
                    self._record[name] = []
                self._child_tag, self._child_values = tag, self._record[name]
            self._child_values.append("".join(self._text_chunks))

    def close(self) -> None:
        """lxml also calls this after an error, so `finish_cas` does the work."""

    def finish_cas(self) -> None:
        check_structure_count(self._record_count)
        for tag, records in self._records_by_tag.items():
            self._flush_records(tag, records)
        self._builder.finish_cas()
        del self._builder  # The parser is in a reference cycle, which would keep the builder until the next collection.

    def _flush_records(self, tag: str, records: list[Record]) -> None:
        if escaper := self._escaper:
            records[:] = [{key: escaper.unescape_value(text) for key, text in record.items()} for record in records]
        type_name = _parse_tag(tag)
        if type_name == "uima.cas.View":
            for record in records:
                if record.keys() & {"added_members", "deleted_members", "reindexed_members"}:
                    message = "This is a delta CAS, which has only changes. Export the whole CAS."
                    raise UserError(message, code="delta-cas")
                self._builder.add_members(record.get("sofa"), split_elements(record.get("members", "")))
        elif type_name != "uima.cas.NULL" and not tag.startswith(f"{{{XMI_NAMESPACE}}}"):
            self._builder.add_records(type_name, records)
        records.clear()


def write_xmi(cas: BaseCas) -> bytes:
    """Serialize a CAS with all its views. Equal CASes give the same bytes.

    Args:
        cas: A `Cas`. Convert any other cassis CAS with `copy_cas` first.

    Returns:
        XMI 1.0 in UTF-8.

    Raises:
        UserError: If a value does not fit its feature.

    Example:
        >>> write_xmi(Cas("Ein Test"))[:5]
        b'<?xml'
    """
    tables = CasTables(cas, inline_collections=True)
    prefixes = {XMI_NAMESPACE: "xmi", _split_type_name(SOFA)[0]: "cas"}
    body = [_format_table(table, _format_tag(table.type_name, prefixes)) for table in tables.iter_tables()]
    for sofa_id, features in tables.iter_sofas():
        attributes = "".join(f' {name}="{_escape_text(str(value))}"' for name, value in features.items())
        body.append(f'<cas:Sofa xmi:id="{sofa_id}"{attributes}/>\n')
    for name, sofa in tables.sofas.items():
        if member_ids := tables.get_member_ids(name):
            body.append(f'<cas:View sofa="{tables.get_ids([sofa])[0]}" members="{" ".join(map(str, member_ids))}"/>\n')
    namespaces = " ".join(f'xmlns:{prefix}="{namespace}"' for namespace, prefix in prefixes.items())
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<xmi:XMI {namespaces} xmi:version="2.0">\n<cas:NULL xmi:id="0"/>\n'
    return encode_xml("".join([head, *body, "</xmi:XMI>\n"]))


def _format_tag(type_name: str, prefixes: dict[str, str]) -> str:
    """Return the qualified tag of a type, and add a prefix for its namespace to `prefixes` if there is none."""
    namespace, short_name = _split_type_name(type_name)
    if namespace not in prefixes:
        stem = namespace.removesuffix(".ecore").rpartition("/")[2]
        prefix = stem = f"_{stem}" if stem.lower().startswith("xml") else stem
        number = 1
        while prefix in prefixes.values():
            number += 1
            prefix = f"{stem}{number}"
        prefixes[namespace] = prefix
    return f"{prefixes[namespace]}:{short_name}"


def _format_table(table: Table, tag: str) -> str:
    """Fill one template for all structures. A feature that only some have is passed as a preformatted attribute."""
    template, columns = f'<{tag} xmi:id="%s"', list[Sequence[object]]([table.ids])
    child_columns: list[Sequence[str]] = []
    for name, (feature, values) in table.columns.items():
        unset_count = values.count(None)
        if unset_count == len(values):
            continue
        if feature.shape not in ("single", "sofa") and feature.primitive and feature.primitive.python_type is str:
            template += "%s"
            columns.append([f' {name}=""' if strings == [] else "" for strings in values])
            child_columns.append([_format_children(name, strings or ()) for strings in values])
        elif unset_count:
            template += "%s"
            texts = iter(_format_values(feature, [value for value in values if value is not None]))
            columns.append(["" if value is None else f' {name}="{next(texts)}"' for value in values])
        else:
            template += f' {name}="%s"'
            columns.append(_format_values(feature, values))
    if table.unknown_content:
        check_name(table.type_name)
        attributes, children = zip(*map(_format_unknown_content, table.unknown_content), strict=True)
        template += "%s"
        columns.append(attributes)
        child_columns.append(children)
    if child_columns:
        contents = map("".join, zip(*child_columns, strict=True))
        columns.append([f">{content}</{tag}" if content else "/" for content in contents])
    return "".join(map((template + ("%s>\n" if child_columns else "/>\n")).__mod__, zip(*columns, strict=True)))


def _format_values(feature: FeatureSchema, values: Sequence[FeatureValue]) -> Sequence[object]:
    primitive = feature.primitive
    if feature.shape not in ("single", "sofa"):
        if primitive is BYTE_ELEMENT:
            return [pack_bytes(elements).hex().upper() for elements in values]
        return [" ".join(map(primitive.format if primitive else _format_reference, elements)) for elements in values]
    if primitive is None or primitive.python_type is int:
        return values
    return _escape_texts(values) if primitive.python_type is str else list(map(primitive.format, values))


def _format_reference(xmi_id: int | None) -> str:
    return str(xmi_id or 0)


def _escape_texts(texts: Sequence[str]) -> Sequence[str]:
    """Most columns need no escaping, which one search of the concatenated texts detects."""
    return list(map(_escape_text, texts)) if any(map("".join(texts).__contains__, _ESCAPES)) else texts


def _escape_text(text: str) -> str:
    for character, escape in _ESCAPES.items():
        text = text.replace(character, escape)
    return text


def _format_children(name: str, strings: Sequence[str | None]) -> str:
    texts = _escape_texts([string or "" for string in strings])
    return f"<{name}>{f'</{name}><{name}>'.join(texts)}</{name}>" if texts else ""


def _format_unknown_content(unknown: UnknownContent | None) -> tuple[str, str]:
    attributes = children = ""
    for key, value in unknown.values.items() if unknown else ():
        check_name(name := key.lstrip("@#"))
        if isinstance(value, list):
            children += _format_children(name, value)
        else:
            attributes += f' {name}="{_escape_text(value)}"'
    return attributes, children
