"""Fingerprints identify annotations by content, since other tools renumber and reorder the structures of a file.

A fingerprint is a Base64 string: `LINK_LENGTH` characters for what the structure refers to, then
`CONTENT_LENGTH` for its view, type, span and primitive values. The parts are separate because moving a token changes
the links of every relation on it, although nobody has edited those. Files store prefixes of fingerprints, so the
computation must not change.
"""

import struct
from array import array
from base64 import b64encode
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import attrgetter
from zlib import crc32

from cas_pipeline.cas.base import BaseCas
from cas_pipeline.cas.formats.unicode import replace_forbidden_characters
from cas_pipeline.cas.layer import TEXT, Layer, expand_layers
from cas_pipeline.cas.provenance.records import STORAGE_LAYERS, FingerprintCache, Member, Provenance, Signature
from cas_pipeline.cas.structures import CLASSES_BY_TYPE, Annotation, Array, FeatureValue, Structure, get_type_name
from cas_pipeline.cas.typesystem import TypeSystem

LINK_LENGTH, CONTENT_LENGTH = 3, 6
NO_LINKS = "-" * LINK_LENGTH
ANY_LINKS = "*" * LINK_LENGTH
"""The link part of a tombstone that matches whatever the annotation refers to."""
_TOKEN = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token"
_get_type_name, _get_unknown = attrgetter("type.name"), attrgetter("_unknown")
_pack_checksum = struct.Struct(">I2x").pack
"""Six bytes are eight Base64 characters, so many checksums can be encoded in one call."""


class FeatureKind(Enum):
    INTEGER = auto()
    FLOAT = auto()
    STRING = auto()
    FLOAT_COLLECTION = auto()
    OTHER_COLLECTION = auto()
    LINK = auto()


def compute_fingerprints(cas: BaseCas, layer: Layer, members: Sequence[Member]) -> list[str]:
    """Return the fingerprint of each of `members`, which are in the view of `layer`."""
    if layer.type == TEXT:
        text = replace_forbidden_characters(cas.get_view(layer.view).sofa_string or "") if members else ""
        return _hash_rows([layer.view + text] * len(members), CONTENT_LENGTH, NO_LINKS)
    fingerprints = []
    for name, group in groupby(members, _get_type_name):
        fingerprints += _compute_for_type(list(group), f"{layer.view}/{name}", cas.typesystem)
    return fingerprints


def _compute_for_type(structures: list[Structure], prefix: str, system: TypeSystem) -> list[str]:
    """Unset, empty and zero values are equivalent, because Java has no unset numbers and type systems may grow."""
    content, links = _RowBuilder(prefix.replace("%", "%%"), []), _RowBuilder("", [])
    for name, feature_kind, get_value in _get_accessors(system, structures[0].type.name):
        if not any(values := list(map(get_value, structures))):
            continue
        if feature_kind is FeatureKind.INTEGER:
            content.add_column(name, values)
        elif feature_kind is FeatureKind.LINK:
            links.add_column(name, _format_links(values, structures, system))
        else:
            content.add_column(name, _format_values(values, feature_kind))
    rows = content.format_rows(len(structures))
    if not links.columns:
        return _hash_rows(rows, CONTENT_LENGTH, NO_LINKS)
    link_rows = list(links.format_rows(len(structures)))
    triples = zip(link_rows, _hash_rows(link_rows, LINK_LENGTH), _hash_rows(rows, CONTENT_LENGTH), strict=True)
    return [(link if row else NO_LINKS) + content for row, link, content in triples]


@dataclass(slots=True)
class _RowBuilder:
    """Formats the set features of many structures with one template, which is faster than a loop over each."""

    template: str
    columns: list[Sequence[object]]

    def add_column(self, name: str, values: Sequence[object]) -> None:
        if all(values):
            self.template += f"\0{name}=%s"
            self.columns.append(values)
        elif any(values):
            self.template += "%s"
            self.columns.append([f"\0{name}={value}" if value else "" for value in values])

    def format_rows(self, row_count: int) -> Iterator[str]:
        return map(self.template.__mod__, zip(*self.columns, strict=True) if self.columns else [()] * row_count)


@lru_cache(maxsize=4096)
def _get_accessors(system: TypeSystem, name: str) -> list[tuple[str, FeatureKind, Callable[[Structure], object]]]:
    return [(feature, feature_kind, attrgetter(feature)) for feature, feature_kind in get_feature_kinds(system, name)]


def _hash_rows(rows: Iterable[str], length: int, prefix: str = "") -> list[str]:
    encoded = b64encode(b"".join(map(_pack_checksum, map(crc32, map(str.encode, rows))))).decode()
    return [prefix + encoded[start : start + length] for start in range(0, len(encoded), 8)]


@lru_cache(maxsize=4096)
def get_feature_kinds(system: TypeSystem, name: str) -> list[tuple[str, FeatureKind]]:
    """Return the name and FeatureKind of each feature but the sofa, sorted by name."""
    ranges = {feature.name: feature.rangeType.name for feature in system.get_type(name).all_features}
    return [(feature, _classify_range(system, ranges[feature])) for feature in sorted(ranges.keys() - {"sofa"})]


def _classify_range(system: TypeSystem, range_name: str) -> FeatureKind:
    is_float = range_name.removeprefix("uima.cas.").startswith(("Float", "Double"))
    if range_name in system.get_subtype_names("uima.cas.String"):
        return FeatureKind.STRING
    if system.is_primitive(range_name):
        return FeatureKind.FLOAT if is_float else FeatureKind.INTEGER
    if system.is_primitive_collection(range_name):
        return FeatureKind.FLOAT_COLLECTION if is_float else FeatureKind.OTHER_COLLECTION
    return FeatureKind.LINK


def _format_values(values: Sequence[FeatureValue], feature_kind: FeatureKind) -> Sequence[object]:
    """Return values that survive Java, which stores a Float in 32 bits and cannot restore forbidden characters."""
    if feature_kind is FeatureKind.INTEGER:
        return values
    if feature_kind is FeatureKind.FLOAT:
        return [value and _format_floats([value]) for value in values]
    if feature_kind is FeatureKind.FLOAT_COLLECTION:
        return [_format_floats(_list_elements(value)) for value in values]
    if feature_kind is FeatureKind.OTHER_COLLECTION:
        values = [_format_elements(_list_elements(value)) for value in values]
    if "".join(map(str, values)).isprintable():
        return values
    return [value and replace_forbidden_characters(str(value)) for value in values]


def _format_elements(elements: Sequence[object]) -> str:
    texts = map(str, elements) if all(elements) else (str(element or "") for element in elements)
    return f"{'|'.join(texts)}|" if elements else ""


def _format_floats(values: Sequence[float]) -> str:
    try:
        return array("f", values).tobytes().hex()
    except TypeError:  # The writers report a value of the wrong type.
        return ascii(values)


def _format_links(values: Sequence[FeatureValue], owners: Sequence[Member], system: TypeSystem) -> list[str]:
    """The links from and to tokens are formatted inline, because they are most of a CAS."""
    if owners[0].type.name in system.get_subtype_names(_TOKEN):
        # An attachment does not count: other steps set `Token.pos` without changing the token.
        return [
            ""
            if isinstance(target, Annotation) and target.begin == owner.begin and target.end == owner.end
            else _format_link(target, system)
            for target, owner in zip(values, owners, strict=True)
        ]
    token_class: object = CLASSES_BY_TYPE.get(_TOKEN)
    return [
        f"{target.begin}-{target.end}" if type(target) is token_class else _format_link(target, system)
        for target in values
    ]


def _format_link(value: object, system: TypeSystem, is_nested: bool = False) -> str:
    """Return the span and the strings of a target. The strings distinguish stacked annotations."""
    if not isinstance(value, Structure):
        return ""
    if isinstance(value, Annotation):
        text = f"{value.begin}-{value.end}"
        for name in _get_label_features(system, get_type_name(value)):
            if label := getattr(value, name, None):
                text += f"|{name}={label}"
        return text if text.isprintable() else replace_forbidden_characters(text)
    if _is_collection(value):
        elements = [] if is_nested else _list_elements(value)
        return "".join(["|" if _is_collection(item) else f"{_format_link(item, system)}|" for item in elements])
    # An unindexed structure, such as the slot of a link feature, is part of its owner.
    return "" if is_nested else "".join(_format_features(value, system))


def _format_features(structure: Structure, system: TypeSystem) -> Iterator[str]:
    for name, feature_kind in get_feature_kinds(system, get_type_name(structure)):
        if value := getattr(structure, name, None):
            is_link = feature_kind is FeatureKind.LINK
            text = _format_link(value, system, True) if is_link else _format_values([value], feature_kind)[0]
            yield f"\0{name}={text}" if text else ""


@lru_cache(maxsize=4096)
def _get_label_features(system: TypeSystem, name: str) -> list[str]:
    """Tokens are never stacked, so their span identifies them."""
    if name in system.get_subtype_names(_TOKEN):
        return []
    return [feature for feature, feature_kind in get_feature_kinds(system, name) if feature_kind is FeatureKind.STRING]


def is_attachment(target: object, owner: Structure | None) -> bool:
    """Return whether `target` is an annotation with the same view and span as `owner`, as a token's lemma is."""
    return (
        isinstance(target, Annotation)
        and isinstance(owner, Annotation)
        and target.begin == owner.begin
        and target.end == owner.end
        and target.sofa is owner.sofa
    )


def _is_collection(value: object) -> bool:
    return isinstance(value, Array) or hasattr(value, "tail")


def _list_elements(collection: FeatureValue) -> list[FeatureValue]:
    """Return the elements of a UIMA array or list, and none for any other value."""
    if isinstance(collection, Array):
        return [] if collection.elements is None else list(collection.elements)
    heads = {}
    while hasattr(collection, "head") and hasattr(collection, "tail") and collection not in heads:
        heads[collection], collection = collection.head, collection.tail
    return list(heads.values())


def iter_link_targets(structure: Structure, system: TypeSystem) -> Iterator[Structure]:
    """Yield the structures that `structure` refers to: directly, in a collection, or through a slot."""
    for target in _iter_direct_targets(structure, system):
        yield target
        if not isinstance(target, Annotation):
            yield from _iter_direct_targets(target, system)


def _iter_direct_targets(structure: Structure, system: TypeSystem) -> Iterator[Structure]:
    for name, feature_kind in get_feature_kinds(system, get_type_name(structure)):
        if feature_kind is FeatureKind.LINK and (value := getattr(structure, name, None)) is not None:
            targets = _list_elements(value) if _is_collection(value) else [value]
            yield from (target for target in targets if isinstance(target, Structure))


def find_prefix(fingerprint: str, prefixes: Container[str]) -> str | None:
    """Return one of `prefixes` with which `fingerprint` begins. Their link part may be `ANY_LINKS`."""
    variants = fingerprint, ANY_LINKS + fingerprint[LINK_LENGTH:]
    candidates = (variant[:length] for variant in variants for length in range(len(variant), LINK_LENGTH, -1))
    return next((candidate for candidate in candidates if candidate in prefixes), None)


def iter_covered_fingerprints(
    cas: BaseCas, provenance: Provenance
) -> Iterator[tuple[Layer, Sequence[Member], list[str]]]:
    """Yield the members and fingerprints of each concrete type and each text that a record reads or writes."""
    covered = _get_covered_layers(tuple([record.signature for record in provenance.records]), cas.typesystem)
    cache, provenance.fingerprint_cache = provenance.fingerprint_cache, {}
    for view in cas.views:
        name = view.sofa.sofaID
        if (layer := covered.get((name, TEXT))) and view.sofa.sofaString is not None:
            yield layer, [layer], compute_fingerprints(cas, layer, [layer])
        for type_name, structures in sorted(view.index.items()):
            if not (layer := covered.get((name, type_name))):
                continue
            members = tuple(structures)
            if members not in cache and any(map(_get_unknown, members)):
                # A structure of an unknown type is indexed under its nearest known type, but does not belong to it.
                members = tuple(member for member in members if not (member._unknown and member._unknown.type))
            if members:
                fingerprints = cache.get(members) or compute_fingerprints(cas, layer, members)
                provenance.fingerprint_cache[members] = fingerprints
                yield layer, members, fingerprints


def compute_batch_fingerprints(cases: Iterable[BaseCas], signatures: tuple[Signature, ...]) -> FingerprintCache:
    """Return a cache for all of `cases`. One call for each type is faster than one for each CAS and type."""
    batches: dict[tuple[Layer, TypeSystem], tuple[BaseCas, dict[tuple[Member, ...], None]]] = {}
    for cas in cases:
        covered = _get_covered_layers(signatures, cas.typesystem)
        for view in cas.views:
            for type_name, structures in view.index.items():
                if structures and (layer := covered.get((view.sofa.sofaID, type_name))):
                    batches.setdefault((layer, cas.typesystem), (cas, {}))[1][tuple(structures)] = None
    cache: FingerprintCache = {}
    for (layer, _), (cas, groups) in batches.items():
        if not any(map(_get_unknown, members := list(chain.from_iterable(groups)))):
            fingerprints = iter(compute_fingerprints(cas, layer, members))
            cache.update({group: list(islice(fingerprints, len(group))) for group in groups})
    return cache


@lru_cache(maxsize=256)
def _get_covered_layers(signatures: tuple[Signature, ...], system: TypeSystem) -> dict[tuple[str, str], Layer]:
    layers = {layer.type_layer for signature in signatures for layer in signature.reads + signature.writes}
    return {(layer.view, layer.type): layer for layer in expand_layers(tuple(layers), system) - set(STORAGE_LAYERS)}
