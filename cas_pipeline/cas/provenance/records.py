"""The provenance of one CAS in memory."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from cas_pipeline.cas.base import INITIAL_VIEW, BaseCas
from cas_pipeline.cas.layer import TEXT, Layer, expand_layers
from cas_pipeline.cas.structures import DynamicStructure, Structure
from cas_pipeline.cas.typesystem import TypeSystem

PROVENANCE = "cas_pipeline.type.Provenance"
LAYER_ORIGIN = "cas_pipeline.type.LayerOrigin"
STORAGE_LAYERS = (Layer(INITIAL_VIEW, PROVENANCE), Layer(INITIAL_VIEW, LAYER_ORIGIN))
"""The layers that store provenance, in formats 2 and 1."""

type Member = DynamicStructure
"""A feature structure or, for the text of a view, its text layer."""

type FingerprintCache = dict[tuple[Member, ...], list[str]]
"""The fingerprints of all structures of one type in one view."""


class Author(StrEnum):
    ENGINE = "engine"
    PERSON = "person"
    TOOL = "tool"
    UNKNOWN = "unknown"


class Origin(NamedTuple):
    """The provenance of one annotation."""

    author: Author
    engine: str = ""
    """The import name of the engine that created it."""
    stale: bool = False
    """Whether its inputs have changed since."""
    edited_by: tuple[str, ...] = ()
    """The import names of the engines that have set its features in place."""


@dataclass(frozen=True, eq=False)
class Signature:
    """The part of a record that is equal in all CASes. It hashes by identity, which keeps cache lookups cheap."""

    author: Author
    writes: tuple[Layer, ...]
    reads: tuple[Layer, ...] = ()
    engine: str = ""
    """The engine's import name. A migrated record may have several, separated by spaces."""
    pipeline: str = ""
    key: str = ""
    """The last component of the step's key. It is empty if only the engine is known."""
    parameters: str = ""
    """A checksum of the parameters, bound resources and sofa mapping, which distinguishes uses of one engine."""
    settings: str = ""
    """A checksum of the engine's code, parameters and resource versions."""

    @cached_property
    def type_layers(self) -> tuple[Layer, ...]:
        """The layers in which the author creates structures, as opposed to setting features."""
        return tuple(layer for layer in self.writes if not layer.feature)


@dataclass(eq=False, slots=True)
class Record:
    """The contribution of one author to a CAS."""

    signature: Signature
    stale_layers: frozenset[Layer] = frozenset()
    needs_rerun: bool = False
    """The step must run again although its inputs are unchanged, as when its output was replaced."""
    is_output_edited: bool = False
    """Its layers were changed outside a pipeline, so there may be gaps to fill."""
    destructive: bool = False
    """The step has removed or overwritten the output of other authors."""
    locked: bool = False
    """The layers were edited as a whole, and it is not known which annotations were deleted."""
    filled: frozenset[Member] = frozenset()
    """The structures on which the step has set features that were unset."""
    overwritten: frozenset[Member] = frozenset()
    """The structures whose values the step has replaced."""
    unresolved: frozendict[Layer, str] = frozendict()
    """The stored fingerprints of layers whose type the CAS lacks. They are written back unchanged."""

    @property
    def is_engine(self) -> bool:
        return self.signature.author is Author.ENGINE

    def get_changed_layers(self) -> tuple[Layer, ...]:
        """Return the layers whose readers depend on this step. Overwriting a feature changes its whole type."""
        writes = self.signature.writes
        return (*writes, *(layer.type_layer for layer in writes)) if self.destructive else writes


UNKNOWN_OWNER = Record(Signature(Author.UNKNOWN, ()))
"""Owns the annotations of unknown origin during a run, when those without an owner are a step's new output."""


@dataclass(eq=False)
class Provenance:
    """Maps the annotations of a CAS to their authors. An annotation without an owner has an unknown author."""

    records: list[Record] = field(default_factory=list)
    """In execution order."""
    owners: dict[Member, Record] = field(default_factory=dict)
    tombstones: dict[Layer, frozenset[str]] = field(default_factory=dict)
    """The fingerprints of engine annotations that were edited or deleted outside a pipeline."""
    originals: dict[Member, str] = field(default_factory=dict)
    """For a structure that a step has edited in place, the content part of its fingerprint before the first edit."""
    fingerprint_cache: FingerprintCache = field(default_factory=dict)
    """Code that changes the features of a structure must remove the entry that contains it."""

    def get_origin(self, annotation: Structure) -> Origin:
        """Look up the provenance of one annotation.

        Args:
            annotation: A structure of the CAS that this object was read from.

        Returns:
            Its author, engine, staleness and in-place editors.

        Example:
            >>> read_provenance(cas).get_origin(cas.select(Token)[0]).author
        """
        editors = (record for record in self.records if annotation in record.filled or annotation in record.overwritten)
        edited_by = tuple(editor.signature.engine for editor in editors)
        if (record := self.owners.get(annotation)) is None:
            return Origin(Author.UNKNOWN, edited_by=edited_by)
        get_subtype_names = annotation.type.typesystem.get_subtype_names
        stale = any(annotation.type.name in get_subtype_names(layer.type) for layer in record.stale_layers)
        return Origin(record.signature.author, record.signature.engine, stale, edited_by)

    def copy(self) -> Provenance:
        copies = {record: replace(record) for record in self.records}
        owners = {member: copies.get(record, record) for member, record in self.owners.items()}
        return Provenance(list(copies.values()), owners, dict(self.tombstones), dict(self.originals))

    def add_record(self, record: Record, members: Iterable[Member] = ()) -> Record:
        self.records.append(record)
        self.owners.update(dict.fromkeys(members, record))
        return record

    def get_members(self, cas: BaseCas, record: Record, layer: Layer) -> list[Member]:
        """Return the members of `layer` that `record` owns."""
        return [member for member in select_members(cas, layer) if self.owners.get(member) is record]

    def is_external(self, member: Member) -> bool:
        """Return whether the author of `member` is a person, another tool or unknown."""
        return (record := self.owners.get(member)) is None or not record.is_engine

    def is_edited(self, layer: Layer, system: TypeSystem) -> bool:
        """Return whether engine annotations of `layer` were edited or deleted outside a pipeline."""
        locked = chain.from_iterable(record.signature.writes for record in self.records if record.locked)
        return any(layer.overlaps(edited, system) for edited in (*self.tombstones, *locked))

    def clear_edits(self, layers: Collection[Layer]) -> None:
        """Drop the tombstones and locks of `layers`, so that steps write them again."""
        self.tombstones = {layer: deleted for layer, deleted in self.tombstones.items() if layer not in layers}
        for record in self.records:
            record.locked = record.locked and not any(layer in layers for layer in record.signature.writes)

    def iter_stale_layers(self, cas: BaseCas) -> Iterator[tuple[Record, Layer]]:
        """Yield each record with each layer in which it has stale annotations or stale in-place edits."""
        for record in self.records:
            for layer in sorted(record.stale_layers) if record.stale_layers else ():
                has_edits = record.destructive or (layer.feature and record.filled)
                if has_edits or (not layer.feature and self.get_members(cas, record, layer)):
                    yield record, layer

    def register_external_changes(self, changed: Collection[Layer], system: TypeSystem) -> None:
        """Register changes made outside a pipeline: readers of `changed` become stale."""
        self.mark_stale(changed, self.records, system)
        expanded = expand_layers(tuple(changed), system)
        for record in self.records if expanded else ():
            if record.is_engine and not expanded.isdisjoint(expand_layers(record.signature.writes, system)):
                record.is_output_edited = True

    def mark_stale(self, changed: Iterable[Layer], records: Iterable[Record], system: TypeSystem) -> None:
        for record in iter_dependents(changed, records, system):
            record.stale_layers = frozenset(record.signature.writes)


def iter_dependents(changed: Iterable[Layer], records: Iterable[Record], system: TypeSystem) -> Iterator[Record]:
    """Yield those of `records` that depend on the `changed` layers, directly or through earlier ones."""
    invalid = set(expand_layers(tuple(changed), system))
    for record in records if invalid else ():
        if record.is_engine and not invalid.isdisjoint(expand_layers(record.signature.reads, system)):
            invalid |= expand_layers(record.get_changed_layers(), system)
            yield record


def select_members(cas: BaseCas, layer: Layer) -> list[Member]:
    """Return the structures of a layer by subtype, or the layer itself if it is a text layer that has a text."""
    if layer.type == TEXT:
        return [layer] if layer.is_present(cas) else []
    return list(chain.from_iterable(layer.get_index(cas).values()))


def remove_members(cas: BaseCas, layer: Layer, members: Iterable[Member]) -> None:
    """Remove `members` from the index of `layer`, in time linear in the size of the layer."""
    if not (removed := set(members)) or not (view := cas.find_view(layer.view)):
        return
    if layer.type == TEXT:
        layer.clear(cas)
        return
    for name in {member.type.name for member in removed}.intersection(view.index):
        if remaining := [structure for structure in view.index[name] if structure not in removed]:
            view.index[name] = remaining
        else:
            del view.index[name]
