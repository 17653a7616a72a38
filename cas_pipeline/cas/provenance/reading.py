"""Reading provenance from a CAS, which detects the edits that were made outside a pipeline."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import cassis

from cas_pipeline.cas.base import BaseCas
from cas_pipeline.cas.layer import Layer, expand_layers
from cas_pipeline.cas.provenance import encoding
from cas_pipeline.cas.provenance.fingerprints import (
    ANY_LINKS,
    LINK_LENGTH,
    iter_covered_fingerprints,
    iter_link_targets,
)
from cas_pipeline.cas.provenance.migration import migrate_layer_origins
from cas_pipeline.cas.provenance.records import STORAGE_LAYERS, Author, Member, Provenance, Record
from cas_pipeline.errors import UserError


def read_provenance(cas: BaseCas) -> Provenance:
    """Return the provenance of the annotations of `cas`, which is not modified.

    Args:
        cas: A CAS from `process` or `load_cas`. Convert any other cassis CAS with `copy_cas` first.

    Returns:
        An object whose `get_origin(annotation)` gives the author, the engine and the staleness of an annotation.

    Raises:
        UserError: The stored provenance is damaged, or has a later format version.

    Example:
        >>> provenance = read_provenance(cas)
        >>> [tag for tag in cas.select(POS) if provenance.get_origin(tag).author == "engine"]
    """
    if not isinstance(cas, BaseCas) and isinstance(cas, cassis.Cas):
        message = t"read_provenance requires a cas_pipeline CAS. Convert this one with copy_cas."
        raise UserError(message, code="unsupported-cas")
    if not (stored := STORAGE_LAYERS[0].get_structures(cas)):
        return migrate_layer_origins(cas)
    steps, alternative = stored[0].steps or "", "or delete its Provenance element, which makes all authors unknown."
    if (version := steps[:1]).isdecimal() and version > encoding.FORMAT_VERSION:
        message = t"The document has provenance format {version}. Upgrade cas-pipeline, {alternative}"
        raise UserError(message, code="unsupported-provenance-version")
    try:
        return _Matcher(cas, steps, stored[0].hashes or "").match_fingerprints()
    except ValueError, TypeError, AttributeError, LookupError, RecursionError, zlib.error:
        message = t"The provenance of the document is damaged. Restore the file, {alternative}"
        raise UserError(message, code="damaged-provenance") from None


class _Matcher:
    """Assigns the stored fingerprints to the annotations that the CAS has now."""

    def __init__(self, cas: BaseCas, steps: str, hashes: str) -> None:
        self._cas = cas
        rows, tombstone_layers = encoding.decode_table(steps)
        *segments, [self._originals], tombstones = [segment.split(",") for segment in hashes.split(";")]
        self._segments = {Record(*row): segment for row, segment in zip(rows, segments, strict=True)}
        self._provenance = Provenance(list(self._segments))
        for layer, text in zip(tombstone_layers, filter(None, tombstones), strict=True):
            self._provenance.tombstones[layer] = frozenset(text.split("."))
        self._unmatched = {
            layer: dict(zip(members, fingerprints, strict=True))
            for layer, members, fingerprints in iter_covered_fingerprints(cas, self._provenance)
        }
        self._members: list[Member | None] = []
        """The annotation for each stored fingerprint, in stored order."""

    def match_fingerprints(self) -> Provenance:
        missing = {group: indices for group, indices in self._match_exactly() if indices}
        new_members = {member for fingerprints in self._unmatched.values() for member in fingerprints}
        changed = set()
        for (record, layer), stored in missing.items():
            changed.add(layer)
            self._match_relinked(record, layer, stored, new_members)
            self._add_tombstones(layer, stored.values() if record.is_engine else ())
        changed.update(layer for layer, fingerprints in self._unmatched.items() if fingerprints)
        self._read_edits(missing)
        self._discard_unknown_record()
        self._provenance.register_external_changes(changed, self._cas.typesystem)
        return self._provenance

    def _match_exactly(self) -> Iterator[tuple[tuple[Record, Layer], dict[int, str]]]:
        """Yield each group with its fingerprints that match no annotation, by index."""
        for record, segment in self._segments.items():
            for layer, text in zip(record.signature.type_layers, segment, strict=False):
                if not text:
                    continue
                unmatched = self._unmatched.get(layer)
                if unmatched and text == encoding.encode_group(list(unmatched.values()), len(unmatched)):
                    self._members += unmatched
                    self._provenance.owners.update(dict.fromkeys(self._unmatched.pop(layer), record))
                    continue
                stored = dict(enumerate(encoding.decode_group(text), len(self._members)))
                self._members += [None] * len(stored)
                if stored and not self._cas.typesystem.get_subtype_names(layer.type):
                    record.unresolved |= {layer: text}
                elif stored:
                    self._assign_owners(record, layer, stored, 0)
                    yield (record, layer), stored

    def _match_relinked(self, record: Record, layer: Layer, stored: dict[int, str], new_members: set[Member]) -> None:
        """An annotation that refers to an edited one has other links, but was not edited itself."""
        system = self._cas.typesystem
        candidates = (member for member in new_members if not isinstance(member, Layer))
        relinked = {member for member in candidates if not new_members.isdisjoint(iter_link_targets(member, system))}
        self._assign_owners(record, layer, stored, LINK_LENGTH, relinked)

    def _assign_owners(
        self, record: Record, layer: Layer, stored: dict[int, str], start: int, eligible: set[Member] | None = None
    ) -> None:
        """Compare fingerprints from the offset `start`, and remove those that match from `stored`."""
        end = len(next(iter(stored.values())))
        indices = defaultdict(list)
        for index, fingerprint in reversed(stored.items()):
            indices[fingerprint[start:]].append(index)
        for subtype_layer in sorted(self._unmatched.keys() & expand_layers((layer,), self._cas.typesystem)):
            unmatched = self._unmatched[subtype_layer]
            for member, fingerprint in list(unmatched.items()):
                if (matches := indices.get(fingerprint[start:end])) and (eligible is None or member in eligible):
                    index = matches.pop()
                    self._members[index], self._provenance.owners[member] = member, record
                    del stored[index], unmatched[member]

    def _add_tombstones(self, layer: Layer, fingerprints: Collection[str]) -> None:
        if fingerprints:
            tombstones = self._provenance.tombstones
            tombstones[layer] = tombstones.get(layer, frozenset()).union(fingerprints)

    def _read_edits(self, missing: Mapping[tuple[Record, Layer], Mapping[int, str]]) -> None:
        """Read which structures the steps have edited in place. A missing one may have been corrected since."""
        all_indices, edits = range(len(self._members)), {}
        for record, segment in self._segments.items():
            if texts := segment[len(record.signature.type_layers) :]:
                filled, overwritten = (
                    [index for run in encoding.decode_indices(text) for index in all_indices[run]]
                    for text in [*texts, ""][:2]
                )
                edits[record] = filled, overwritten
        indices = sorted({index for lists in edits.values() for index_list in lists for index in index_list})
        originals = dict(zip(indices, encoding.decode_group(self._originals), strict=True))
        self._provenance.originals = {self._members[index]: originals[index][LINK_LENGTH:] for index in indices}
        corrections: dict[int, list[Member]] = {}
        for (_, layer), stored in missing.items():
            deleted = {index: originals[index] for index in stored if index in originals}
            self._add_tombstones(layer, [ANY_LINKS + original[LINK_LENGTH:] for original in deleted.values()])
            corrections |= self._find_corrections(layer, deleted)
        for record, (filled, overwritten) in edits.items():
            corrected = [member for index in (*filled, *overwritten) for member in corrections.get(index, ())]
            record.filled = frozenset(self._members[index] for index in filled) - {None}
            record.overwritten = frozenset(self._members[index] for index in overwritten).union(corrected) - {None}

    def _find_corrections(self, layer: Layer, deleted: Mapping[int, str]) -> dict[int, list[Member]]:
        """Return for each deleted structure the new ones of its layer that share an offset with it."""
        by_offset = defaultdict(list)
        for subtype_layer in self._unmatched.keys() & expand_layers((layer,), self._cas.typesystem) if deleted else ():
            for member in self._unmatched[subtype_layer]:
                for key in enumerate(encoding.decode_offsets(encoding.encode_offsets(member))):
                    by_offset[key].append(member)
        return {
            index: [member for key in enumerate(encoding.decode_offsets(text)) for member in by_offset[key]]
            for index, text in deleted.items()
        }

    def _discard_unknown_record(self) -> None:
        """Its fingerprints serve only to detect changes, and `write_provenance` creates it again."""
        provenance = self._provenance
        unknown = {record for record in self._segments if record.signature.author is Author.UNKNOWN}
        discarded = {record for record in unknown if not record.locked}
        provenance.records = [record for record in provenance.records if record not in discarded]
        provenance.owners = {member: owner for member, owner in provenance.owners.items() if owner not in discarded}
