"""Recording what one step does to one CAS, and reconciling its output with the annotations that were there."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, filterfalse

from cas_pipeline.cas import Annotation
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.cas.provenance.encoding import encode_offsets
from cas_pipeline.cas.provenance.fingerprints import (
    ANY_LINKS,
    LINK_LENGTH,
    compute_fingerprints,
    find_prefix,
    get_feature_kinds,
)
from cas_pipeline.cas.provenance.records import Member, Record, remove_members, select_members
from cas_pipeline.cas.references import iter_references, redirect_references
from cas_pipeline.engine.job import Event, EventKind, Job
from cas_pipeline.engine.provenance.access import LayerPolicy, StepAccess
from cas_pipeline.engine.provenance.relinking import relink_retractions

type FeatureValues = dict[str, object]


def claim_members(job: Job, access: StepAccess, record: Record) -> None:
    """Make `record` the owner of the members of the step's layers that have none."""
    owners = job.provenance.owners
    for layer in access.policies:
        owners.update(dict.fromkeys(filterfalse(owners.__contains__, select_members(job.cas, layer)), record))


class StepExecution:
    """Create it before the engine processes the CAS, and call `record_changes` afterwards unless `is_skipped`."""

    def __init__(self, job: Job, access: StepAccess, record: Record) -> None:
        self._job, self._cas, self._provenance = job, job.cas, job.provenance
        self._access, self._record = access, record
        step = access.step
        kept = set(job.get_kept_layers(step.key))
        kept |= {layer for layer in access.policies if access.is_exclusive(layer) and layer.is_present(job.cas)}
        if reported := kept.difference(access.link_features):
            job.kept_layers |= reported
            job.events |= {Event(EventKind.KEPT_LAYER, str(layer)) for layer in reported}
        protected = kept - step.completed_layers
        self.is_skipped = protected.union(access.link_features).issuperset(step.writes)
        record.stale_layers &= protected
        record.needs_rerun = record.is_output_edited = False
        if self.is_skipped:
            job.skipped_steps |= {step.key}
            job.events |= {Event(EventKind.SKIPPED_STEP, step.key)}
            return
        if any(not layer.feature for layer in protected):
            protected.update(layer for layer in access.link_features if layer not in step.completed_layers)
        self._saved_layers = [(layer, layer.save(job.cas)) for layer in protected]
        self._initial_values: dict[Layer, dict[Member, FeatureValues]] = {}
        self._initial_contents: dict[Member, str] = {}
        for layer in (layer for layer in access.edited_layers if layer not in protected):
            values = self._initial_values.setdefault(layer.type_layer, {})
            for member in select_members(job.cas, layer.type_layer):
                values[member] = values.get(member, {}) | self._get_values(member, layer)
        for layer, values in self._initial_values.items():
            pairs = zip(values, compute_fingerprints(job.cas, layer, list(values)), strict=True)
            self._initial_contents |= {member: fingerprint[LINK_LENGTH:] for member, fingerprint in pairs}

    def _get_values(self, member: Member, layer: Layer) -> FeatureValues:
        if layer.type == TEXT:
            return {"sofaString": self._cas.get_view(layer.view).sofa_string}
        kinds = get_feature_kinds(self._cas.typesystem, member.type.name)
        return {name: getattr(member, name) for name in ([layer.feature] if layer.feature else dict(kinds))}

    def record_changes(self) -> None:
        for layer, saved in self._saved_layers:
            layer.restore(self._cas, saved)
        for layer, initial_values in self._initial_values.items():
            self._record_edits(layer, initial_values)
            self._record_removals(layer, initial_values)
        if self._job.plan:
            self._remove_duplicates()
        claim_members(self._job, self._access, self._record)
        if self._job.plan:
            self._apply_tombstones()
            relink_retractions(self._job, self._access, self._record)

    def _record_edits(self, layer: Layer, initial_values: dict[Member, FeatureValues]) -> None:
        record = self._record
        if layer.type == TEXT:
            record.destructive |= any(self._get_values(member, layer) != old for member, old in initial_values.items())
            return
        edited = [
            member for member, old in initial_values.items() if any(getattr(member, name) != old[name] for name in old)
        ]
        # The input of an overwritten value is gone, so editing it again would apply the step to its own output.
        reverted = {
            member for member in edited if member in record.overwritten and any(initial_values[member].values())
        }
        for member in reverted:
            for name, value in initial_values[member].items():
                setattr(member, name, value)
        edited = [member for member in edited if member not in reverted]
        for member in edited:
            self._provenance.originals.setdefault(member, self._initial_contents[member])
        is_fill = layer not in self._access.policies
        filled = {member for member in edited if is_fill and not any(initial_values[member].values())}
        record.filled |= filled
        record.overwritten = record.overwritten.union(member for member in edited if member not in filled)
        record.destructive |= len(edited) > len(filled)

    def _record_removals(self, layer: Layer, initial_values: dict[Member, FeatureValues]) -> None:
        """An addition that overlaps a removed annotation is an edit of it, and keeps its owner.

        Otherwise a rerun would retract a merged token although the tokens that it replaced are gone.
        """
        owners, members = self._provenance.owners, select_members(self._cas, layer)
        present = set(members)
        if not (removed := [member for member in initial_values if member not in present]):
            return
        self._record.destructive = True
        find_overlapping, replacements, repeated = _index_spans(removed), [], {}
        for member in (member for member in members if member not in owners):
            if not (originals := find_overlapping(member)):
                continue
            original = max(originals, key=self._provenance.is_external)
            if original in self._record.overwritten and encode_offsets(original) == encode_offsets(member):
                repeated[member] = original
                continue
            owners[member] = owners[original]
            self._provenance.originals[member] = (
                self._provenance.originals.get(original) or self._initial_contents[original]
            )
            replacements.append(member)
        self._record.overwritten = self._record.overwritten.union(replacements)
        remove_members(self._cas, layer, repeated)
        self._cas.get_view(layer.view).add_all(dict.fromkeys(repeated.values()))

    def _remove_duplicates(self) -> None:
        """Drop an addition that equals an annotation of unknown or external origin, which may be an earlier copy."""
        owners, replacements, additions = self._provenance.owners, dict[Member, Member](), []
        for layer, policy in self._access.policies.items():
            members = select_members(self._cas, layer)
            additions += (added := [member for member in members if member not in owners])
            existing = [member for member in members if member in owners and not owners[member].signature.key]
            if policy is LayerPolicy.ADDITIVE and added and existing:
                copies = dict(zip(compute_fingerprints(self._cas, layer, existing), existing, strict=True))
                originals = self._provenance.originals
                copies |= {ANY_LINKS + originals[member]: member for member in existing if member in originals}
                pairs = zip(added, compute_fingerprints(self._cas, layer, added), strict=True)
                prefixes = {member: find_prefix(fingerprint, copies) for member, fingerprint in pairs}
                duplicates = {member: copies[prefix] for member, prefix in prefixes.items() if prefix}
                remove_members(self._cas, layer, duplicates)
                replacements |= duplicates
        if replacements:
            indexed = {*owners, *additions}
            references = (
                pair for member in additions for pair in iter_references(member, indexed, self._cas.typesystem)
            )
            redirect_references([referrer for _, referrer in references], replacements)

    def _apply_tombstones(self) -> None:
        """Remove the engine annotations that were deleted or corrected outside a pipeline before."""
        for layer in {layer.type_layer for layer in (*self._access.policies, *self._access.edited_layers)}:
            is_additive = self._access.policies.get(layer, LayerPolicy.ADDITIVE) is LayerPolicy.ADDITIVE
            if is_additive and self._provenance.tombstones:
                own_members = [
                    member
                    for member in select_members(self._cas, layer)
                    if self._provenance.owners.get(member) is self._record
                    or (member in self._record.overwritten and not self._provenance.is_external(member))
                ]
                remove_members(self._cas, layer, list(self._iter_deleted(layer, own_members)))

    def _iter_deleted(self, layer: Layer, members: Sequence[Member]) -> Iterator[Member]:
        """Yield those of `members` that match a tombstone."""
        system, by_layer = self._cas.typesystem, self._provenance.tombstones
        overlapping = (other for other in by_layer if other == layer or other.overlaps(layer, system))
        if not (tombstones := {prefix for other in overlapping for prefix in by_layer[other]}):
            return
        for member, fingerprint in zip(members, compute_fingerprints(self._cas, layer, members), strict=True):
            if find_prefix(fingerprint, tombstones):
                self._job.events |= {Event(EventKind.SUPPRESSED_LAYER, str(layer))}
                yield member


def _index_spans(members: Iterable[Member]) -> Callable[[Member], list[Member]]:
    """Return a function that gives those of `members` that overlap a structure; all, if they have no spans."""
    members = list(members)
    if not all(isinstance(member, Annotation) for member in members):
        return lambda _: members
    members.sort(key=lambda member: member.begin)
    max_ends = list(accumulate((member.end for member in members), max))

    def find_overlapping(query: Member) -> list[Member]:
        start = bisect_right(max_ends, query.begin - (query.begin == query.end))
        stop = bisect_right(members, query.end - (query.begin < query.end), key=lambda member: member.begin)
        return [member for member in members[start:stop] if member.end > query.begin or member.end == query.end]

    return find_overlapping
