"""The content to display: the layers of each view, with their spans and relations."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from cas_pipeline.cas.base import BaseCas, View, get_sort_key
from cas_pipeline.cas.descriptions import ANNOTATION, ANNOTATION_BASE, DOCUMENT_ANNOTATION, TOP, get_short_name
from cas_pipeline.cas.formats.schema import get_schema
from cas_pipeline.cas.provenance.reading import read_provenance
from cas_pipeline.cas.provenance.records import STORAGE_LAYERS, Author, Origin, Provenance
from cas_pipeline.cas.references import iter_features
from cas_pipeline.cas.structures import Annotation, Array, DynamicStructure, Structure, get_span, get_type_name
from cas_pipeline.cas.typesystem import TypeSystem
from cas_pipeline.errors import UserError
from cas_pipeline.notes import add_note

_STORAGE_TYPES = frozenset(layer.type for layer in STORAGE_LAYERS)
_ROOT_TYPES = (ANNOTATION, ANNOTATION_BASE, TOP, DOCUMENT_ANNOTATION)
_NON_PRINTING = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class LabeledSpan(NamedTuple):
    annotation: Annotation
    label: str


class Relation(NamedTuple):
    """It is drawn as an arc if both ends are in one view, and otherwise as a link between the views."""

    source: Annotation
    target: Annotation
    label: str

    @property
    def views(self) -> tuple[str, str]:
        return self.source.sofa.sofaID, self.target.sofa.sofaID


@dataclass
class DisplayLayer:
    type_name: str
    structures: list[DynamicStructure] = field(default_factory=list)
    spans: list[LabeledSpan] = field(default_factory=list)
    """The annotations that are drawn below the text."""
    relations: list[Relation] = field(default_factory=list)
    authors: str = ""

    @property
    def name(self) -> str:
        return _format_name(self.type_name)


def sanitize_text(text: str, max_length: int | None = None) -> str:
    """Truncate `text`, and replace control characters with visible symbols, so that they have no effect."""
    text = text if max_length is None or len(text) <= max_length else text[: max_length - 1] + "…"
    return _NON_PRINTING.sub(lambda match: chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd", text)


def get_covered_text(annotation: Annotation) -> str:
    """A feature named `text` would hide `annotation.text`."""
    return (annotation.sofa.sofaString or "")[annotation.begin : annotation.end]


def iter_view_layers(cas: BaseCas) -> Iterator[tuple[View, list[DisplayLayer]]]:
    try:
        provenance = read_provenance(cas)
    except UserError as error:
        add_note(error.message)
        provenance = Provenance()
    for view in cas.views:
        yield view, _build_layers(view, cas.typesystem, provenance)


def _build_layers(view: View, system: TypeSystem, provenance: Provenance) -> list[DisplayLayer]:
    """Subtypes are grouped with their supertype, such as POS_NOUN with POS. The largest layers come first."""
    layers: dict[str, DisplayLayer] = {}
    for type_name, structures in sorted(view.index.items()):
        end_features = _find_end_features(system, type_name)
        for structure in structures if type_name not in _STORAGE_TYPES else ():
            relation, stored_type = _build_relation(structure, end_features, system), _get_stored_type(structure)
            layer_type = stored_type if relation and len(set(relation.views)) > 1 else _get_layer_type(structure)
            layer = layers.setdefault(layer_type, DisplayLayer(layer_type))
            layer.structures.append(structure)
            if relation:
                layer.relations.append(relation)
            elif isinstance(structure, Annotation) and type_name not in system.get_subtype_names(DOCUMENT_ANNOTATION):
                subtype = _format_name(stored_type) if stored_type != layer_type else ""
                layer.spans.append(LabeledSpan(structure, _get_label(structure, system) or subtype))
    for layer in layers.values():
        layer.authors = _format_authors(provenance, layer.structures)
        if all(isinstance(structure, Annotation) for structure in layer.structures):
            layer.structures.sort(key=get_sort_key)
    return sorted(layers.values(), key=lambda layer: (-len(layer.structures), layer.name))


def _get_stored_type(structure: Structure) -> str:
    return (structure._unknown and structure._unknown.type) or get_type_name(structure)


def _get_layer_type(structure: Structure) -> str:
    type_ = structure.type
    while type_.supertype and type_.supertype.name not in _ROOT_TYPES:
        type_ = type_.supertype
    return _get_stored_type(structure) if type_.name in _ROOT_TYPES else type_.name


def _format_name(name: str) -> str:
    return sanitize_text(get_short_name(name))


def _find_end_features(system: TypeSystem, type_name: str) -> tuple[str, ...]:
    """Return the two features that refer to annotations; of more than two, the first two with the same range."""
    annotation_types, schema = system.get_subtype_names(ANNOTATION), get_schema(system, type_name)
    features = [feature for feature in schema.features.values() if feature.range in annotation_types]
    for first, second in combinations(features, 2):
        if len(features) == 2 or first.range == second.range:
            return first.name, second.name
    return ()


def _build_relation(structure: Structure, end_features: tuple[str, ...], system: TypeSystem) -> Relation | None:
    source, target = [getattr(structure, name, None) for name in end_features] or [None, None]
    if not (source and source.sofa and target and target.sofa):
        return None
    # A token's lemma and part of speech are its properties, not the ends of a relation.
    if source.sofa is target.sofa and get_span(source) == get_span(target) and type(source) is not type(target):
        return None
    return Relation(source, target, _get_label(structure, system))


def _get_label(structure: Structure, system: TypeSystem) -> str:
    """Return the first string feature that is set."""
    strings = (value for _, value in iter_features(structure, system) if isinstance(value, str) and value)
    return sanitize_text(next(strings, ""), 24)


def _format_authors(provenance: Provenance, structures: list[Structure]) -> str:
    """Name the authors of a layer, with their annotation counts if there are several."""
    counts = Counter(map(provenance.get_origin, structures))
    if counts.keys() == {Origin(Author.UNKNOWN)}:
        return ""
    parts = []
    for origin, count in counts.most_common():
        engines = origin.engine.split() if origin.author is Author.ENGINE else []
        name = " and ".join(map(_format_name, engines)) or origin.author
        edits = f" edited by {' and '.join(map(_format_name, origin.edited_by))}" if origin.edited_by else ""
        parts.append(f"{name}{edits}{' (stale)' if origin.stale else ''}{f': {count}' if len(counts) > 1 else ''}")
    return ", ".join(parts)


def format_features(structure: Structure, system: TypeSystem) -> dict[str, str]:
    """Return the covered text and the set features of `structure` as sanitized strings."""
    values = {name: value for name, value in iter_features(structure, system) if name != "_unknown"}
    values |= structure._unknown.values if structure._unknown else {}
    if isinstance(structure, Annotation) and "text" not in values:
        values = {"text": get_covered_text(structure)} | values
    return {sanitize_text(name): sanitize_text(_format_value(value), 300) for name, value in values.items()}


def _format_value(value: object, is_nested: bool = False) -> str:
    if isinstance(value, Array | list) and not is_nested:
        return ", ".join(_format_value(element, True) for element in list(value)[:100])
    if isinstance(value, Structure):
        offsets = f" {value.begin}-{value.end}" if isinstance(value, Annotation) else ""
        return _format_name(_get_stored_type(value)) + offsets
    return f"{value:.6g}" if isinstance(value, float) else str(value)
