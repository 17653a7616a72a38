"""Storing provenance in a CAS."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, count, repeat
from operator import attrgetter

from cas_pipeline.cas.base import INITIAL_VIEW, BaseCas
from cas_pipeline.cas.layer import Layer
from cas_pipeline.cas.provenance import encoding
from cas_pipeline.cas.provenance.fingerprints import CONTENT_LENGTH, iter_covered_fingerprints
from cas_pipeline.cas.provenance.records import (
    PROVENANCE,
    STORAGE_LAYERS,
    Author,
    Member,
    Provenance,
    Record,
    Signature,
)
from cas_pipeline.cas.typesystem import TypeSystem

_get_row_fields = attrgetter(*encoding.TableRow._fields)


def write_provenance(
    cas: BaseCas, provenance: Provenance, default_owners: Mapping[Layer, Record] = frozendict()
) -> None:
    """Store `provenance` in `cas`, with the fingerprints that its annotations have now.

    `default_owners` gives, by concrete type layer, the owner of the annotations that `provenance` has none for.
    """
    for layer in STORAGE_LAYERS:
        layer.clear(cas)
    if not provenance.records:
        return
    records, groups = _group_fingerprints(cas, provenance, default_owners)
    segments, members = list[list[str]](), list[Member | None]()
    for record in records:
        segments.append(segment := [])
        for layer in record.signature.type_layers:
            if text := record.unresolved.get(layer):
                members += [None] * len(encoding.decode_group(text))
            elif group := groups.get((record, layer)):
                text = encoding.encode_group(group.fingerprints, group.layer_size)
                members += group.members
            segment.append(text or "")
    edited_members: set[Member] = set()
    for record, segment in zip(records, segments, strict=True):
        for edited in (record.filled, record.overwritten) if record.filled or record.overwritten else ():
            segment.append(encoding.encode_indices(compress(count(), map(edited.__contains__, members))))
            edited_members |= edited
    segments.append([_encode_originals(provenance, list(filter(edited_members.__contains__, members)))])
    tombstones = dict(sorted(provenance.tombstones.items()))
    segments.append([".".join(sorted(fingerprints)) for fingerprints in tombstones.values()])
    rows = (encoding.TableRow(*_get_row_fields(record)) for record in records)
    stale = sorted({f"{layer.view}/{layer.name}" for _, layer in provenance.iter_stale_layers(cas)})
    stored = cas.typesystem.create(
        PROVENANCE,
        steps=encoding.encode_table(tuple(rows), tuple(tombstones)),
        hashes=";".join(",".join(segment).rstrip(",") for segment in segments),
        staleLayers=";".join(stale) or None,
    )
    cas.get_view(INITIAL_VIEW).add(stored)


def _encode_originals(provenance: Provenance, members: Sequence[Member]) -> str:
    """A correction has no original. It gets a placeholder, so that its offsets are stored."""
    entries = [
        encoding.encode_offsets(member) + provenance.originals.get(member, "").ljust(CONTENT_LENGTH, "A")
        for member in members
    ]
    return encoding.encode_group(entries, len(entries))


@dataclass
class _Group:
    """The annotations that one record has in one of its declared layers."""

    members: list[Member] = field(default_factory=list)
    fingerprints: list[str] = field(default_factory=list)
    layer_size: int = 0
    """The number of all authors' annotations of the same types."""


def _group_fingerprints(
    cas: BaseCas, provenance: Provenance, default_owners: Mapping[Layer, Record]
) -> tuple[list[Record], dict[tuple[Record, Layer], _Group]]:
    """Return the records with one for the unknown author, and the groups by record and declared layer."""
    groups: dict[tuple[Record, Layer], _Group] = defaultdict(_Group)
    unknown: dict[Layer, _Group] = defaultdict(_Group)
    for layer, members, fingerprints in iter_covered_fingerprints(cas, provenance):
        default_owner = default_owners.get(layer)
        if provenance.owners.keys().isdisjoint(members):
            owners, distinct_owners = [], [default_owner]
        else:
            owners = list(map(provenance.owners.get, members, repeat(default_owner), strict=False))
            distinct_owners = list(dict.fromkeys(owners))
        for owner in distinct_owners:
            declared = owner and _find_declared_layer(owner.signature, layer, cas.typesystem)
            group = groups[owner, declared] if owner and declared else unknown[layer]
            selectors = [member_owner is owner for member_owner in owners] if len(distinct_owners) > 1 else None
            group.members += compress(members, selectors) if selectors else members
            group.fingerprints += compress(fingerprints, selectors) if selectors else fingerprints
            group.layer_size += len(members)
    record = Record(_create_unknown_signature(tuple(unknown)))
    groups.update({(record, layer): group for layer, group in unknown.items()})
    return [*provenance.records, record], groups


@lru_cache(maxsize=4096)
def _find_declared_layer(signature: Signature, layer: Layer, system: TypeSystem) -> Layer | None:
    return next((declared for declared in signature.type_layers if declared.includes(layer, system)), None)


@lru_cache(maxsize=256)
def _create_unknown_signature(layers: tuple[Layer, ...]) -> Signature:
    return Signature(Author.UNKNOWN, layers)
