"""Deciding which steps run on a CAS that has annotations already, and retracting the output that they write again.

A step runs if it has no record, or if its inputs or settings have changed. All later steps that conflict with it run
too. Their earlier output is retracted before the first step, so each sees what it would see in a new CAS.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from cas_pipeline.cas import Cas, read_provenance
from cas_pipeline.cas.layer import TEXT, Layer, expand_layers
from cas_pipeline.cas.provenance.fingerprints import compute_fingerprints
from cas_pipeline.cas.provenance.records import (
    UNKNOWN_OWNER,
    Author,
    Member,
    Record,
    iter_dependents,
    remove_members,
    select_members,
)
from cas_pipeline.cas.references import Referrer, find_referrers
from cas_pipeline.cas.structures import Annotation, DocumentAnnotation
from cas_pipeline.engine.job import Event, EventKind, Job, Retraction, RunPlan
from cas_pipeline.engine.provenance.access import LayerPolicy, StepAccess, get_layer_policy
from cas_pipeline.engine.provenance.identity import StepIdentities
from cas_pipeline.engine.roles import Learner


class Planner:
    """Creates the jobs of one pipeline. `writers` are its steps that write a layer, by key."""

    def __init__(self, writers: Mapping[str, StepAccess], identities: StepIdentities) -> None:
        self.writers, self.identities = writers, identities
        self.type_layers = tuple({layer.type_layer for access in writers.values() for layer in access.step.writes})

    @cached_property
    def later_conflicts(self) -> dict[str, list[StepAccess]]:
        writers = list(self.writers.values())
        return {access.key: list(filter(access.has_conflict, writers[i + 1 :])) for i, access in enumerate(writers)}

    def create_job(self, cas: Cas, replaced_types: Collection[str] = ()) -> Job:
        """Plan the run on `cas`, and retract what it writes again, which includes all of `replaced_types`."""
        job = Job(cas, read_provenance(cas))
        if job.provenance.records or self._has_written_layers(cas):
            _JobPlanner(self, job).create_plan(replaced_types)
        return job

    def _has_written_layers(self, cas: Cas) -> bool:
        written = expand_layers(self.type_layers, cas.typesystem)
        return any((view.sofa.sofaID, name, "") in written for view in cas.views for name in (TEXT, *view.index))


class _JobPlanner:
    def __init__(self, planner: Planner, job: Job) -> None:
        self._planner, self._writers, self._job = planner, planner.writers, job
        self._cas, self._provenance, self._system = job.cas, job.provenance, job.cas.typesystem
        self._records = job.step_records = planner.identities.match_records(job.provenance, self._system)
        own_records = set(self._records.values())
        self._other_records = [record for record in job.provenance.records if record not in own_records]
        self._plan = job.plan = RunPlan()

    @cached_property
    def _referrers(self) -> dict[Member, list[Referrer]]:
        return find_referrers(self._cas)

    @cached_property
    def _cached_fingerprints(self) -> dict[Member, str]:
        """Those that reading the provenance has computed."""
        cache = self._provenance.fingerprint_cache
        return {member: value for members in cache for member, value in zip(members, cache[members], strict=True)}

    def _get_fingerprints(self, layer: Layer, members: list[Member]) -> dict[Member, str]:
        missing = [member for member in members if member not in self._cached_fingerprints]
        self._cached_fingerprints.update(zip(missing, compute_fingerprints(self._cas, layer, missing), strict=True))
        return {member: self._cached_fingerprints[member] for member in members}

    def create_plan(self, replaced_types: Collection[str]) -> None:
        for layer in self._planner.type_layers:
            for member in select_members(self._cas, layer):
                self._provenance.owners.setdefault(member, UNKNOWN_OWNER)
        replaced = dict(self._iter_replaced_layers(replaced_types))
        running = self._select_running_steps(replaced)
        self._plan.current_steps = frozenset(self._writers.keys() - running.keys())
        self._job.events |= {Event(EventKind.CURRENT_STEP, key) for key in self._plan.current_steps}
        self._plan.reconfigured_steps = frozenset(
            key
            for key, record in self._records.items()
            if record.signature.parameters != self._planner.identities.get_signature(key).parameters
        )
        changing = [layer for access in running.values() for layer in self._get_unkept_layers(access)]
        for layer in {layer.type_layer for layer in changing} if self._provenance.records else ():
            fingerprints = self._get_fingerprints(layer, select_members(self._cas, layer))
            self._plan.initial_fingerprints[layer] = Counter(fingerprints.values())
        self._retract_outputs(running, replaced)
        self._hide_stale_analyses(changing)

    def _iter_replaced_layers(self, replaced_types: Collection[str]) -> Iterator[tuple[Layer, str]]:
        """Yield each layer that is recomputed whoever wrote it, with the key of its first writer."""
        requested = {name for type_name in replaced_types for name in self._system.get_subtype_names(type_name)}
        for access in reversed(list(self._writers.values())):
            for layer, policy in access.policies.items():
                if layer in access.edited_layers:
                    continue
                if layer.type in requested or (policy is LayerPolicy.RESULT and self._has_obsolete_results(layer)):
                    yield layer, access.key
                else:
                    subtypes = self._system.get_subtype_names(layer.type).intersection(replaced_types)
                    yield from ((Layer(layer.view, name), access.key) for name in sorted(subtypes))

    def _has_obsolete_results(self, layer: Layer) -> bool:
        owners = {self._provenance.owners[member] for member in select_members(self._cas, layer)}
        if not owners:
            return self._provenance.is_edited(layer, self._system)
        has_person_owner = any(owner.signature.author is Author.PERSON for owner in owners)
        is_protected = has_person_owner or self._provenance.is_edited(layer, self._system)
        return not is_protected and not owners.issubset(self._records.values())

    def _select_running_steps(self, replaced: Mapping[Layer, str]) -> dict[str, StepAccess]:
        replaced_set = expand_layers(tuple(replaced), self._system)
        self._provenance.clear_edits(replaced_set)
        pending = [access for access in self._writers.values() if not access.write_set.isdisjoint(replaced_set)]
        pending += self._iter_outdated_steps()
        running: set[str] = set()
        while pending:
            if (access := pending.pop()).key in running:
                continue
            running.add(access.key)
            self._plan.kept_layers[access.key] = frozenset(
                layer for layer in access.step.writes if layer not in replaced_set and self._is_kept(access, layer)
            )
            if self._get_unkept_layers(access):
                pending += self._planner.later_conflicts[access.key]
                # In-place edits are undone by writing the edited annotations again.
                if (record := self._records.get(access.key)) and record.destructive:
                    pending += access.earlier_writers
        return {key: access for key, access in self._writers.items() if key in running}

    def _iter_outdated_steps(self) -> Iterator[StepAccess]:
        record_indices = {record: index for index, record in enumerate(self._provenance.records)}
        for key, access in self._writers.items():
            has_view = self._cas.find_view(view_name := access.step.initial_view) is not None
            if (record := self._records.get(key)) is None:
                is_outdated = has_view
            else:
                # Neither a learner's state nor a controller's route is part of the settings.
                is_outdated = bool(
                    record.stale_layers
                    or record.needs_rerun
                    or (record.is_output_edited and not access.is_purely_additive)
                    or access.is_routed
                    or isinstance(access.step.engine, Learner)
                    or not self._has_same_settings(key)
                    or self._ran_in_other_order(access, record_indices)
                )
            if is_outdated or (not has_view and Layer(view_name, TEXT) in self._planner.type_layers):
                yield access

    def _has_same_settings(self, key: str) -> bool:
        stored, current = self._records[key].signature, self._planner.identities.get_signature(key)
        return (stored.settings, stored.reads, stored.writes) == (current.settings, current.reads, current.writes)

    def _ran_in_other_order(self, access: StepAccess, record_indices: Mapping[Record, int]) -> bool:
        """Return whether a conflicting step ran in another order relative to this one than the pipeline has."""
        record_index = record_indices[self._records[access.key]]
        for later in filter(access.has_data_dependency, self._planner.later_conflicts[access.key]):
            if later.key in self._records and record_indices[self._records[later.key]] < record_index:
                return True
        return any(
            not access.read_set.isdisjoint(expand_layers(record.get_changed_layers(), self._system))
            for record in self._other_records
            if record.is_engine and record_indices[record] > record_index
        )

    def _get_unkept_layers(self, access: StepAccess) -> list[Layer]:
        kept = self._plan.kept_layers[access.key] - access.step.completed_layers
        return [layer for layer in access.step.writes if layer not in kept and layer not in access.link_features]

    def _is_kept(self, access: StepAccess, layer: Layer) -> bool:
        """Return whether persons or other tools have supplied or edited `layer` in a way that the step must keep."""
        provenance, policy = self._provenance, access.policies.get(layer)
        locks = [record for record in provenance.records if record.locked and layer in record.signature.writes]
        if policy is None:
            return bool(locks)
        if policy is LayerPolicy.ADDITIVE or layer in access.edited_layers:
            return any(access.step.engine.get_import_name() in lock.signature.engine.split() for lock in locks)
        members = select_members(self._cas, layer)
        if policy is LayerPolicy.SINGLE and not members:
            provenance.clear_edits(expand_layers((layer,), self._system))
        if provenance.is_edited(layer, self._system) or any(map(provenance.is_external, members)):
            return True
        if layer.type == TEXT:  # Another text would move the annotations of others to other words.
            view = self._cas.find_view(layer.view)
            annotations = (fs for fs in view.get_all_fs() if isinstance(fs, Annotation)) if view and members else ()
            return any(provenance.is_external(fs) and not isinstance(fs, DocumentAnnotation) for fs in annotations)
        return access.is_exclusive(layer) and self._has_external_referrers(access, members)

    def _has_external_referrers(self, access: StepAccess, members: Iterable[Member]) -> bool:
        own_features = {layer.feature for layer in access.link_features}
        referrers = (referrer for member in members for referrer in self._referrers.get(member, ()))
        return any(
            referrer.feature not in own_features and self._provenance.is_external(referrer.root)
            for referrer in referrers
        )

    def _retract_outputs(self, running: Mapping[str, StepAccess], replaced: Mapping[Layer, str]) -> None:
        owners, cas = self._provenance.owners, self._cas
        selections = [(key, layer, select_members(cas, layer), None) for layer, key in replaced.items()]
        retracted = {member for _, _, members, _ in selections for member in members}
        for member in retracted:
            owners[member].needs_rerun |= owners[member].is_engine
        own_selections = list(self._iter_own_members(running, retracted))
        for key, layer, members, owner in (*selections, *own_selections):
            fingerprints = self._get_fingerprints(layer, members)
            self._plan.retractions.setdefault(key, []).append(Retraction(layer, fingerprints, owner))
            self._plan.referrers |= {member: self._referrers[member] for member in members if member in self._referrers}
            retracted.update(members)
        for _, layer, members, _ in (*selections, *own_selections):
            remove_members(cas, layer, members)
        for member in retracted:
            del owners[member]
        for key, access in running.items():
            clear_features(self._job, access, retracted)
            if key in self._records and self._get_unkept_layers(access):
                self._check_repeated_edits(access, self._records[key])

    def _iter_own_members(
        self, running: Mapping[str, StepAccess], excluded: Collection[Member]
    ) -> Iterator[tuple[str, Layer, list[Member], Record]]:
        running_records = {self._records[key] for key in running if key in self._records}
        get_owner = self._provenance.owners.get
        for key, access in running.items():
            if (record := self._records.get(key)) is None:
                continue
            kept = self._plan.kept_layers[key] - access.step.completed_layers
            for layer in (layer for layer in record.signature.type_layers if layer not in kept):
                members = [member for member in select_members(self._cas, layer) if member not in excluded]
                own_members = [member for member in members if get_owner(member) is record]
                if own_members and (not access.is_exclusive(layer) or running_records >= set(map(get_owner, members))):
                    yield key, layer, own_members, record

    def _check_repeated_edits(self, access: StepAccess, record: Record) -> None:
        """With new settings, a destructive step needs its input again, which only the input's writers can restore."""
        if not record.destructive or self._has_same_settings(access.key):
            return
        record.overwritten = frozenset()
        has_edited_members = any(select_members(self._cas, layer.type_layer) for layer in access.edited_layers)
        if has_edited_members or not access.earlier_writers:
            self._job.events |= {Event(EventKind.REPEATED_EDIT, access.key)}
        for other in self._other_records:
            if other.is_engine and not access.write_set.isdisjoint(expand_layers(other.signature.writes, self._system)):
                other.needs_rerun = True

    def _hide_stale_analyses(self, changing: Iterable[Layer]) -> None:
        """No step may derive a grade from an analysis whose inputs have changed, or will in this run."""
        dependents = set(iter_dependents(changing, self._other_records, self._system))
        for record in self._other_records:
            for layer in record.signature.type_layers:
                is_analysis = get_layer_policy(layer, self._system) in (LayerPolicy.CURATED, LayerPolicy.RESULT)
                is_stale = record in dependents or layer in record.stale_layers
                if is_stale and is_analysis and not self._provenance.is_edited(layer, self._system):
                    members = self._provenance.get_members(self._cas, record, layer)
                    self._plan.hidden_members.setdefault(layer, []).extend(members)
                    remove_members(self._cas, layer, members)


def clear_features(job: Job, access: StepAccess, retracted: Collection[Member]) -> None:
    """Unset the features that the step has filled, and its links to `retracted` annotations."""
    for layer in access.link_features if retracted else ():
        for structure in layer.get_structures(job.cas):
            if getattr(structure, layer.feature) in retracted:
                setattr(structure, layer.feature, None)
    record = job.step_records.get(access.key)
    kept = job.get_kept_layers(access.key)
    if record and record.filled:
        for layer in (layer for layer in access.edited_layers if layer.feature and layer not in kept):
            for structure in record.filled.intersection(layer.get_structures(job.cas)):
                setattr(structure, layer.feature, None)
        record.filled = frozenset()
