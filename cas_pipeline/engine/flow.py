"""Running a pipeline on CASes.

The flow is split at the first learner. `annotate` runs the steps before it, once per CAS. `fit` and `apply` run the
remaining steps, as often as a cross-validation requires. A CAS multiplier ends a flow, and passes its CASes to a
second flow of the steps after it.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple, cast

from cas_pipeline.cas import Cas
from cas_pipeline.engine.check import InputValidator, LayerGraph
from cas_pipeline.engine.context import ContextCache, find_context_stages
from cas_pipeline.engine.job import Event, Job
from cas_pipeline.engine.pipeline import Pipeline
from cas_pipeline.engine.provenance.access import analyze_steps
from cas_pipeline.engine.provenance.tracker import ProvenanceTracker
from cas_pipeline.engine.roles import CasConsumer, CasMultiplier, Learner, State
from cas_pipeline.engine.routing import RoutedGroup, group_routed_steps
from cas_pipeline.engine.slicing import sliced
from cas_pipeline.engine.step import Step
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.checksums import hash_values

type States = Mapping[str, State]
"""The fitted state of each learner, by step key."""


class FlowOutput(NamedTuple):
    """The result for one input document."""

    cases: list[Cas]
    """Exactly one, unless the pipeline has a CAS multiplier."""
    events: frozenset[Event]


class Flow:
    """A pipeline that has passed the static check for one language."""

    def __init__(self, pipeline: Pipeline, language: str, versions: Mapping[str, str] | None = None) -> None:
        """Load all resources now, unless their `versions` are given: then each is loaded at its first use."""
        pipeline.check(language)
        self.pipeline, self.language = pipeline, language
        self.resource_versions = versions = dict(
            versions or (item for step in pipeline.steps for item in step.load_resource_versions(language).items())
        )
        self.timings: dict[str, float] = defaultdict(float)
        """The elapsed seconds by engine class name."""
        steps = [step for step in pipeline.steps if not isinstance(step.engine, CasConsumer)]
        self._multiplier = next((step for step in steps if isinstance(step.engine, CasMultiplier)), None)
        graph = pipeline.layer_graph
        if self._multiplier:
            index = steps.index(self._multiplier)
            graph, steps = LayerGraph(steps[: index + 1], pipeline.typesystem), steps[:index]
            if later_steps := pipeline.steps[index + 1 :]:
                self._next_flow = Flow(sliced(pipeline, later_steps[0].key), language, versions)
            else:
                self._next_flow = Flow(replace(pipeline, steps=(), bindings={}), language, versions)
            self._next_flow.timings = self.timings
        self._validator = InputValidator(graph)
        split_index = steps.index(pipeline.learners[0]) if pipeline.learners else len(steps)
        self._annotation_steps, self._prediction_steps = steps[:split_index], steps[split_index:]
        accesses = analyze_steps(steps, pipeline.typesystem)
        stages = find_context_stages(list(accesses.values()), split_index)
        context_keys = {step.key for stage in stages.values() for step in stage}
        self._uncached_steps = [step for step in self._annotation_steps if step.key not in context_keys]
        self._context_cache = ContextCache(stages, self._run_steps)
        # Output files are passed on, so they get a checksum instead of the name of the user's directory.
        suffix = f"@{hash_values(pipeline.directory_name)[:4]}" if pipeline.directory_name else ""
        self._tracker = ProvenanceTracker(accesses, pipeline.name + suffix, language, versions)

    def process_documents(
        self, cases: Sequence[Cas], states: States, replaced_types: Collection[str] = ()
    ) -> list[FlowOutput]:
        """Run all steps but the consumers, so that a failed batch can be retried. Return one output for each CAS.

        The layers of `replaced_types`, which are full type names, are recomputed whoever wrote them. The `cases` are
        modified in place, and then share their context structures: save them, or copy them.
        """
        return self._extend_outputs([FlowOutput([cas], frozenset()) for cas in cases], states, replaced_types)

    def _extend_outputs(
        self, inputs: list[FlowOutput], states: States, replaced_types: Collection[str]
    ) -> list[FlowOutput]:
        jobs = self._annotate_cases([cas for document in inputs for cas in document.cases], replaced_types)
        self.apply(jobs, states)
        self.finish_jobs(jobs)
        job_events = (job.events for job in jobs)
        outputs = [FlowOutput(cases, events.union(*(next(job_events) for _ in cases))) for cases, events in inputs]
        if not self._multiplier:
            return outputs
        with self._time_step(self._multiplier):
            outputs = [FlowOutput(_run_multiplier(self._multiplier, cases), events) for cases, events in outputs]
        # A layer is replaced once: what this flow has written into it is kept.
        get_subtypes = self.pipeline.typesystem.get_subtype_names
        written_types = {layer.type for step in self._annotation_steps for layer in step.writes if not layer.feature}
        remaining_types = [name for name in replaced_types if written_types.isdisjoint(get_subtypes(name))]
        return self._next_flow._extend_outputs(outputs, states, remaining_types)

    def annotate(self, cases: Sequence[Cas], collect: bool = False, replaced_types: Collection[str] = ()) -> list[Job]:
        """Run the steps before the first learner. With `collect`, also collect that learner's training records."""
        for step in self.pipeline.steps:
            if isinstance(step.engine, CasMultiplier | CasConsumer):
                message = t"is a CAS multiplier or consumer, which only the operation 'run' supports."
                raise step.create_error(message, code="unsupported-step")
        jobs = self._annotate_cases(cases, replaced_types)
        for step in self._prediction_steps[:1] if collect else ():
            self._collect_records(step, jobs)
        return jobs

    def _annotate_cases(self, cases: Sequence[Cas], replaced_types: Collection[str]) -> list[Job]:
        jobs = [self._create_job(cas, replaced_types) for cas in cases]
        self._context_cache.annotate_jobs(jobs)
        self._run_steps(self._uncached_steps, jobs)
        return jobs

    def _create_job(self, cas: Cas, replaced_types: Collection[str]) -> Job:
        if not (document_language := cas.language):
            cas.document_language = self.language
        elif document_language != (language := self.language):
            message = t"The document's language is {document_language!r}, but the run's is {language!r}."
            raise UserError(message, code="language-conflict")
        job = self._tracker.planner.create_job(cas, replaced_types)
        self._validator.validate_document(job)
        return job

    def annotate_forks(self, jobs: Sequence[Job], finished_keys: Container[str]) -> list[Job]:
        """Return annotated forks of `jobs`, on which another flow has run the steps `finished_keys`."""
        forks = [job.fork() for job in jobs]
        self._run_steps([step for step in self._annotation_steps if step.key not in finished_keys], forks)
        return forks

    def fit(
        self, jobs: Sequence[Job], stored_states: States | None = None, shared_states: States = frozendict()
    ) -> dict[str, State]:
        """Fit all learners on `jobs`, or refine the `stored_states` of a model with them. Keep the `shared_states`."""
        states: dict[str, State] = {}
        self._rewind_jobs(jobs)
        for step in group_routed_steps(self._prediction_steps):
            if isinstance(step, Step) and isinstance(step.engine, Learner):
                states[step.key] = shared_states.get(step.key) or self._fit_learner(step, jobs, stored_states)
                if len(states) == len(self.pipeline.learners):
                    break
            self._run_step(step, jobs, states)
        return states

    def fit_shared_states(self, jobs: Sequence[Job], stored_states: States | None = None) -> dict[str, State]:
        """Like `fit`, for only the first learner, and only if it `excludes_own_label`.

        Folds that share its state each withhold a document's own label from it, but not those of the rest of the fold.
        """
        steps = [
            step for step in self._prediction_steps[:1] if cast("Learner[Any, State]", step.engine).excludes_own_label
        ]
        return {step.key: self._fit_learner(step, jobs, stored_states) for step in steps}

    def _fit_learner(self, step: Step, jobs: Sequence[Job], stored_states: States | None = None) -> State:
        assert isinstance(step.engine, Learner)
        records = self._collect_records(step, jobs)
        with self._time_step(step):
            return step.engine.refine(stored_states[step.key], records) if stored_states else step.engine.fit(records)

    def apply(self, jobs: Sequence[Job], states: States) -> None:
        """Run the steps from the first learner on, replacing what an earlier call has written."""
        self._rewind_jobs(jobs)
        self._run_steps(self._prediction_steps, jobs, states)

    def apply_left_out(self, jobs: Sequence[Job], unsupervised_keys: Container[str] = ()) -> None:
        """Write the layers of each job from states that are fitted on all other jobs.

        The learners `unsupervised_keys` use no labels, so they are fitted once, on all jobs.
        """
        keys = [step.key for step in self.pipeline.learners if step.key not in unsupervised_keys]
        if len(keys) > 1 or any(job.get_kept_layers(key) for key in keys for job in jobs):
            self._refit_per_job(jobs)
            return
        self._rewind_jobs(jobs)
        for step in self._prediction_steps:
            if not isinstance(step.engine, Learner):
                self._run_step(step, jobs, {})
            elif step.key in unsupervised_keys:
                self._run_step(step, jobs, {step.key: self._fit_learner(step, jobs)})
            else:
                pending = [job for job in jobs if job.should_run(step)]
                self._tracker.run_step(step, pending, partial(self._call_left_out, step))

    def _call_left_out(self, step: Step, jobs: Sequence[Job]) -> None:
        assert isinstance(step.engine, Learner)
        records = self._collect_records(step, jobs)
        with self._time_step(step):
            step.engine.apply_left_out(records, [step.map_cas(job.cas) for job in jobs])

    def _refit_per_job(self, jobs: Sequence[Job]) -> None:
        # Fitting rewinds the other jobs, so each result is saved until all are known.
        layers = [layer for step in self._prediction_steps for layer in step.writes]
        results = []
        for job in jobs:
            self.apply([job], self.fit([other for other in jobs if other is not job]))
            results.append((job, dict(job.provenance.owners), [(layer, layer.save(job.cas)) for layer in layers]))
        for job, owners, saved_layers in results:
            job.provenance.owners = owners
            for layer, saved in saved_layers:
                layer.restore(job.cas, saved)

    def finish_jobs(self, jobs: Sequence[Job]) -> None:
        """Store the provenance of each job in its CAS. One call for many jobs hashes their shared context once."""
        self._tracker.finish_jobs(jobs)

    def pop_timings(self) -> dict[str, float]:
        """Return `timings`, and reset them."""
        timings = dict(self.timings)
        self.timings.clear()
        return timings

    def _collect_records(self, step: Step, jobs: Sequence[Job]) -> list[object]:
        """Only the records of the first learner are reused: those of later ones depend on the earlier states."""
        assert isinstance(step.engine, Learner)
        jobs = [job for job in jobs if job.cas.find_view(step.initial_view)]
        for job in jobs:
            if step is not self._prediction_steps[0] or step.key not in job.training_records:
                with step.wrap_errors():
                    job.training_records[step.key] = step.engine.collect(step.map_cas(job.cas))
        return [job.training_records[step.key] for job in jobs]

    def _rewind_jobs(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            if job.has_predictions:
                job.routed_keys.difference_update(step.key for step in self._prediction_steps)
                self._tracker.rewind_steps(job, self._prediction_steps)
            job.has_predictions = True

    def _run_steps(self, steps: Sequence[Step], jobs: Sequence[Job], states: States = frozendict()) -> None:  # noqa: B008
        for step in group_routed_steps(steps):
            self._run_step(step, jobs, states)

    def _run_step(self, step: Step | RoutedGroup, jobs: Sequence[Job], states: States) -> None:
        if isinstance(step, RoutedGroup):
            for job in jobs:
                step.run_route(job.cas, partial(self._run_routed_step, job))
        elif pending := [job for job in jobs if job.should_run(step)]:
            self._validator.validate_route(step.key, pending)
            self._tracker.run_step(step, pending, partial(self._call_engine, step, states))

    def _run_routed_step(self, job: Job, step: Step) -> None:
        self._run_step(step, [job], {})
        job.routed_keys.add(step.key)

    def _call_engine(self, step: Step, states: States, jobs: Sequence[Job]) -> None:
        with self._time_step(step):
            engine, cases = step.engine, [step.map_cas(job.cas) for job in jobs]
            if not isinstance(engine, Learner):
                engine.process_batch(cases)
            elif step.key in states or engine.pretrained:
                engine.apply(states[step.key] if step.key in states else engine.fit([]), cases)
            else:
                message, remedy = t"must be trained first.", t"Give {OptionRef('model', 'DIR')}."
                raise step.create_error(message, code="missing-model", remedy=remedy)

    @contextmanager
    def _time_step(self, step: Step) -> Iterator[None]:
        start = perf_counter()
        with step.wrap_errors():
            yield
        self.timings[type(step.engine).__name__] += perf_counter() - start


def _run_multiplier(step: Step, cases: Sequence[Cas]) -> list[Cas]:
    assert isinstance(step.engine, CasMultiplier)
    outputs = list(step.engine.multiply_all([step.map_cas(cas) for cas in cases]))
    if not all(isinstance(cas, Cas) for cas in outputs):
        message = t"yields an object that is not a CAS. Create each with self.new_cas(cas, text)."
        raise step.create_error(message, code="invalid-multiplier-output")
    return [cas.with_sofa_mapping({}) for cas in outputs]
