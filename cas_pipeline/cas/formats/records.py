"""The first phase of reading: creating structures from the records of a file, with references left unresolved."""

from collections import Counter, deque
from collections.abc import Container, Iterable, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import NamedTuple

from cas_pipeline.cas.descriptions import ANNOTATION, ANNOTATION_BASE, TOP
from cas_pipeline.cas.formats.schema import BYTE_ELEMENT, FeatureSchema, InvalidValueError, Primitive, get_schema
from cas_pipeline.cas.structures import Annotation, FeatureValue, Structure
from cas_pipeline.cas.typesystem import TypeSystem
from cas_pipeline.errors import UserError

XMI_NAMESPACE = "http://www.omg.org/XMI"
ID_KEY = f"{{{XMI_NAMESPACE}}}id"
MAX_STRUCTURE_COUNT = 5_000_000
"""The limit for one file. They take about 5 GB, and a gzipped file of 1 MB can contain ten times as many."""

type Record = dict[str, FeatureValue]
"""A structure in XMI's serialization: `ID_KEY`, and for each feature a text or, for child elements, a list of texts.

JSON adds `@feature`, which is a reference even where XMI would list the elements, and `#feature` for NaN and infinity.
"""


class PendingReferences(NamedTuple):
    """The values of one feature, which are resolved after all structures have been created."""

    feature: FeatureSchema
    owners: Sequence[Structure]
    ids: Sequence[FeatureValue]
    """For each owner an id or, if `is_collection`, a list of ids."""
    is_collection: bool


class RecordParser:
    """Creates the structures of one file, and sets their primitive features."""

    def __init__(self, system: TypeSystem) -> None:
        self._system = system
        self.structures_by_id: dict[str, Structure] = {}
        self.annotations: list[Annotation] = []
        self.pending_references: list[PendingReferences] = []
        self.unknown_content: list[tuple[Structure, str | None, Record]] = []
        """Each structure that has an unknown type or unknown features, with that type's name and those features."""

    def parse_records(self, type_name: str, records: list[Record], unknown_type: str | None = None) -> None:
        schema = get_schema(self._system, type_name)
        structures = self._system.create_many(type_name, len(records))
        self._register_ids(type_name, structures, records)
        if schema.is_annotation:
            self.annotations += structures
        unknown_keys = set().union(*records) - {ID_KEY}
        for key in sorted(unknown_keys):
            if feature := schema.features.get(key.lstrip("@#")):
                unknown_keys.remove(key)
                self._parse_column(feature, key, structures, records)
        if unknown_keys or unknown_type:
            for structure, record in zip(structures, records, strict=True):
                # Attributes in a namespace, such as xmi:uuid, are not features.
                values = {key: text for key, text in record.items() if key in unknown_keys and not key.startswith("{")}
                if len({key.lstrip("@#") for key in values}) < len(values):
                    message = "A feature is given twice. Remove one value."
                    raise UserError(message, location=f"id {structure.xmiID}", code="duplicate-feature")
                if values or unknown_type:
                    self.unknown_content.append((structure, unknown_type, values))

    def parse_unknown_types(self, records_by_type: dict[str, list[Record]], sofa_ids: Container[str | None]) -> None:
        """Give each unknown type its most specific inferable supertype: a target of `Token.pos` is a `POS`."""
        types_by_id = {record.get(ID_KEY): name for name, records in records_by_type.items() for record in records}
        ranges_by_type: dict[str, set[str]] = {name: set() for name in records_by_type}
        examined_count = 0
        while ranges_by_type:
            for feature, _, ids, is_collection in self.pending_references[examined_count:]:
                range_ = feature.target_type if is_collection else feature.range
                for xmi_id in chain.from_iterable(ids) if is_collection else ids:
                    is_pending = isinstance(xmi_id, str) and types_by_id.get(xmi_id) in ranges_by_type
                    if is_pending and not range_.startswith("uima.cas."):
                        ranges_by_type[types_by_id[xmi_id]].add(range_)
            examined_count = len(self.pending_references)
            # Referenced types come first, since their features may constrain the other types.
            for name in [name for name, ranges in ranges_by_type.items() if ranges] or list(ranges_by_type):
                candidates = sorted({_infer_base_type(records_by_type[name], sofa_ids), *ranges_by_type.pop(name)})
                subtype_names = list(chain.from_iterable(map(self._system.get_subtype_names, candidates)))
                self.parse_records(max(candidates, key=subtype_names.count), records_by_type[name], name)

    def create_collection(self, feature: FeatureSchema, elements: Sequence[object]) -> object:
        """Return the value of `feature` that has `elements`."""
        if feature.shape == "elements":
            return elements
        if feature.shape == "array":
            return self._system.create(feature.range, elements=elements)
        list_type = feature.range.removeprefix("uima.cas.").removeprefix("Non").removeprefix("Empty")
        nodes = self._system.create_many(f"uima.cas.NonEmpty{list_type}", len(elements))
        empty_list = self._system.create(f"uima.cas.Empty{list_type}")
        set_column(nodes, "head", elements)
        set_column(nodes, "tail", chain(nodes[1:], [empty_list]))
        return nodes[0] if nodes else empty_list

    def _register_ids(self, type_name: str, structures: list[Structure], records: list[Record]) -> None:
        try:
            ids = list(map(itemgetter(ID_KEY), records))
            set_column(structures, "xmiID", map(int, ids))
        except KeyError, ValueError:
            raise UserError(t"A {type_name} has no integer id. Export the file again.", code="invalid-xmi-id") from None
        previous_count = len(self.structures_by_id)
        self.structures_by_id.update(zip(ids, structures, strict=True))
        if len(self.structures_by_id) < previous_count + len(ids):
            [(duplicate_id, _)] = Counter([*list(self.structures_by_id)[:previous_count], *ids]).most_common(1)
            message = "Two structures have this id. Give each a unique id."
            raise UserError(message, location=f"id {duplicate_id}", code="duplicate-xmi-id")

    def _parse_column(self, feature: FeatureSchema, key: str, owners: list[Structure], records: list[Record]) -> None:
        try:
            texts = list(map(itemgetter(key), records))
        except KeyError:
            owners = [owner for owner, record in zip(owners, records, strict=True) if key in record]
            texts = [record[key] for record in records if key in record]
        is_single, is_reference = feature.shape in ("single", "sofa"), key[0] == "@"
        if is_reference and is_single and feature.primitive:
            raise feature.convert_error(InvalidValueError(feature.primitive.description, "a reference"), owners[0])
        if is_reference or feature.primitive is None:
            is_collection = not is_single and not is_reference
            ids = list(map(split_elements, texts)) if is_collection else texts
            self.pending_references.append(PendingReferences(feature, owners, ids, is_collection))
            return
        try:
            set_column(owners, feature.name, self._parse_values(feature, texts))
        except InvalidValueError:
            for owner, text in zip(owners, texts, strict=True):  # Repeat for each value, to find the owner.
                try:
                    self._parse_values(feature, [text])
                except InvalidValueError as error:
                    raise feature.convert_error(error, owner) from None

    def _parse_values(self, feature: FeatureSchema, texts: list[str | list[str]]) -> Sequence[object]:
        assert feature.primitive
        if feature.shape == "single":
            return feature.primitive.parse_values(texts)
        return [self.create_collection(feature, _parse_elements(feature.primitive, text)) for text in texts]


def check_structure_count(count: int) -> None:
    if count > MAX_STRUCTURE_COUNT:
        message = t"The file has over {MAX_STRUCTURE_COUNT:,} structures. Split the document, or export fewer layers."
        raise UserError(message, code="too-many-structures")


def set_column(structures: Iterable[object], name: str, values: Iterable[object]) -> None:
    deque(map(setattr, structures, repeat(name), values), maxlen=0)


def split_elements(text: str | list[str]) -> list[str]:
    return text.split() if isinstance(text, str) else text


def is_small_integer(text: str) -> bool:
    """Return whether `text` can be an id or an offset."""
    return text.isdecimal() and len(text) <= 10


def _parse_elements(primitive: Primitive, text: str | list[str]) -> Sequence[object]:
    if primitive is BYTE_ELEMENT and isinstance(text, str):
        try:
            return list(bytes.fromhex(text))
        except ValueError:
            raise InvalidValueError("hexadecimal digits", text) from None
    return split_elements(text) if primitive.python_type is str else primitive.parse_values(split_elements(text))


def _infer_base_type(records: list[Record], sofa_ids: Container[str | None]) -> str:
    if not all(str(record.get("sofa") or record.get("@sofa")) in sofa_ids for record in records):
        return TOP
    spans = ((str(record.get("begin")), str(record.get("end"))) for record in records)
    has_spans = all(
        is_small_integer(begin) and is_small_integer(end) and int(begin) <= int(end) < 2**31 for begin, end in spans
    )
    return ANNOTATION if has_spans else ANNOTATION_BASE
