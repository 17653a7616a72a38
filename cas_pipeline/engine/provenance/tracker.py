"""The provenance operations that a flow performs on its jobs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from cas_pipeline.cas import TypeSystem
from cas_pipeline.cas.layer import Layer, expand_layers
from cas_pipeline.cas.provenance.fingerprints import compute_batch_fingerprints, compute_fingerprints
from cas_pipeline.cas.provenance.records import FingerprintCache, Record, remove_members, select_members
from cas_pipeline.cas.provenance.writing import write_provenance
from cas_pipeline.engine.job import Event, EventKind, Job
from cas_pipeline.engine.provenance.access import StepAccess
from cas_pipeline.engine.provenance.execution import StepExecution, claim_members
from cas_pipeline.engine.provenance.identity import StepIdentities
from cas_pipeline.engine.provenance.planning import Planner, clear_features
from cas_pipeline.engine.provenance.relinking import relink_retractions, restore_retractions
from cas_pipeline.engine.step import Step


class ProvenanceTracker:
    """Tracks the jobs of one pipeline in one language."""

    def __init__(
        self, accesses: Mapping[str, StepAccess], pipeline_name: str, language: str, versions: Mapping[str, str]
    ) -> None:
        self._writers = {key: access for key, access in accesses.items() if access.step.writes}
        self._identities = StepIdentities(self._writers, pipeline_name, language, versions)
        self.planner = Planner(self._writers, self._identities)
        self._get_untracked_writers = lru_cache(maxsize=32)(self._list_untracked_writers)

    def run_step(self, step: Step, jobs: Sequence[Job], process: Callable[[Sequence[Job]], None]) -> None:
        """Call `process` with those of `jobs` in which `step` has something to write, and record its changes."""
        access = self._writers.get(step.key)
        tracked = jobs if access and access.is_tracked else [job for job in jobs if job.plan]
        executions = {job: self._start_execution(job, access) for job in tracked} if access else {}
        if running := [job for job in jobs if job not in executions or not executions[job].is_skipped]:
            process(running)
        for execution in executions.values():
            if not execution.is_skipped:
                execution.record_changes()

    def _start_execution(self, job: Job, access: StepAccess) -> StepExecution:
        for earlier in access.earlier_writers:
            self._claim_untracked(job, earlier)
        return StepExecution(job, access, self._get_record(job, access.key))

    def _get_record(self, job: Job, key: str) -> Record:
        if key not in job.step_records:
            job.step_records[key] = job.provenance.add_record(Record(self._identities.get_signature(key)))
        return job.step_records[key]

    def _claim_untracked(self, job: Job, access: StepAccess) -> None:
        if not (access.is_tracked or job.plan) and job.should_run(access.step):
            claim_members(job, access, self._get_record(job, access.key))

    def rewind_steps(self, job: Job, steps: Iterable[Step]) -> None:
        """Remove what `steps` have written in this run, so that they can run again with another state."""
        for access in (self._writers[step.key] for step in steps if step.writes and job.should_run(step)):
            self._claim_untracked(job, access)
            if (record := job.step_records.get(access.key)) is None:
                continue
            kept, removed = job.get_kept_layers(access.key) - access.step.completed_layers, set()
            for layer in (layer for layer in access.policies if layer not in kept):
                members = job.provenance.get_members(job.cas, record, layer)
                remove_members(job.cas, layer, members)
                removed.update(members)
            clear_features(job, access, removed)
            record.overwritten = frozenset()
            for member in removed:
                del job.provenance.owners[member]

    def finish_jobs(self, jobs: Sequence[Job]) -> None:
        """Mark what the run has made stale, and store the provenance in each CAS."""
        signatures = tuple(map(self._identities.get_signature, self._writers))
        cache = compute_batch_fingerprints([job.cas for job in jobs if not job.plan], signatures)
        for job in jobs:
            self._finish_job(job, cache)

    def _finish_job(self, job: Job, cache: FingerprintCache) -> None:
        executed = list(self._iter_executed_records(job))
        provenance, executed_set = job.provenance, set(executed)
        provenance.records = [*(record for record in provenance.records if record not in executed_set), *executed]
        if job.plan:
            for layer, members in job.plan.hidden_members.items():
                job.cas.get_view(layer.view).add_all(members)
            job.plan.hidden_members = {}
            self._mark_stale(job)
            self._evict_changed_fingerprints(job)
        else:
            provenance.fingerprint_cache = cache
        default_owners = {
            layer: record
            for layer, key in (() if job.plan else self._get_untracked_writers(job.cas.typesystem))
            if (record := job.step_records.get(key))
        }
        write_provenance(job.cas, provenance, default_owners)

    def _list_untracked_writers(self, system: TypeSystem) -> list[tuple[Layer, str]]:
        """Return each concrete type layer that an untracked step writes, with the key of that step."""
        untracked = (access for access in self._writers.values() if not access.is_tracked)
        return [(layer, access.key) for access in untracked for layer in expand_layers(tuple(access.policies), system)]

    def _evict_changed_fingerprints(self, job: Job) -> None:
        """Editing or retracting an annotation can also change the links of structures in other layers."""
        assert job.plan
        running = [access for access in self._writers.values() if job.should_run(access.step)]
        cache = job.provenance.fingerprint_cache
        if job.plan.referrers or any(access.edited_layers for access in running):
            cache.clear()
        written_types = {layer.type for access in running for layer in access.write_set}
        for members in [members for members in cache if members[0].type.name in written_types]:
            del cache[members]

    def _iter_executed_records(self, job: Job) -> Iterator[Record]:
        for key, access in self._writers.items():
            if not job.should_run(access.step):
                continue
            is_untracked = not (job.plan or access.is_tracked)
            if record := self._get_record(job, key) if is_untracked else job.step_records.get(key):
                if job.plan and access.is_routed and key not in job.routed_keys:
                    restore_retractions(job, access, record)
                if job.plan:
                    relink_retractions(job, access, record)
                record.signature = self._identities.get_signature(key)
                yield record

    def _mark_stale(self, job: Job) -> None:
        assert job.plan
        cas, provenance = job.cas, job.provenance
        skipped = job.skipped_steps
        executed = [record for key, record in job.step_records.items() if key not in skipped | job.plan.current_steps]
        modified_layers = tuple(
            layer
            for layer, initial in job.plan.initial_fingerprints.items()
            if Counter(compute_fingerprints(cas, layer, select_members(cas, layer))) != initial
        )
        written = {layer for record in executed for layer in record.get_changed_layers()}
        changed = [layer for layer in written if layer.type_layer in expand_layers(modified_layers, cas.typesystem)]
        up_to_date = {record for key, record in job.step_records.items() if key not in skipped}
        other_records = [record for record in provenance.records if record not in up_to_date]
        provenance.mark_stale(changed, other_records, cas.typesystem)
        for record, layer in provenance.iter_stale_layers(cas):
            is_edit = layer.feature or not provenance.get_members(cas, record, layer)
            name = f"the edits of {record.signature.key} to {layer}" if is_edit else str(layer)
            job.events |= {Event(EventKind.STALE_LAYER, name)}
