"""Annotating the same documents for several pipelines, with each common step run once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce

from cas_pipeline.cas import Cas
from cas_pipeline.cas.descriptions import TypeDescriptions, merge_types
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.job import Job
from cas_pipeline.engine.pipeline import Pipeline
from cas_pipeline.engine.provenance.access import analyze_steps
from cas_pipeline.engine.routing import find_routed_keys
from cas_pipeline.engine.step import Step
from cas_pipeline.io.checksums import hash_values


class PipelineGroup:
    """Pipelines that are equal up to their first learner share a head. The trunk has the steps common to all heads."""

    def __init__(self, pipelines: Sequence[Pipeline]) -> None:
        self.types: TypeDescriptions = reduce(merge_types, (pipeline.types for pipeline in pipelines))
        checksums = [tuple(_index_steps_by_checksum(pipeline)) for pipeline in pipelines]
        distinct = list(dict.fromkeys(checksums))
        self.head_indices = list(map(distinct.index, checksums))
        """For each pipeline, the index of its head in `heads`."""
        self.heads = [replace(pipelines[checksums.index(checksum)], types=self.types) for checksum in distinct]
        self._flows: dict[tuple[int | None, str], Flow] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return PipelineGroup, (self.heads,)

    @cached_property
    def trunk(self) -> Pipeline | None:
        if len(self.heads) < 2 or any(find_routed_keys(head.steps) for head in self.heads):
            return None
        first, *others = map(_index_steps_by_checksum, self.heads)
        steps = [step for checksum, step in first.items() if all(checksum in other for other in others)]
        keys, system = {step.key for step in steps}, self.heads[0].typesystem
        # All heads hold the same structure objects of the trunk, so none may modify one.
        accesses = (access for head in self.heads for access in analyze_steps(head.steps, system).values())
        for access in (access for access in accesses if access.key not in keys):
            for modified in access.link_features + access.edited_layers:
                if any(modified.type_layer.overlaps(layer, system) for step in steps for layer in step.writes):
                    return None
        return replace(self.heads[0], steps=tuple(steps), bindings={}) if steps else None

    def get_flow(self, head_index: int | None, language: str) -> Flow:
        """Return the flow of a head, or of the trunk if `head_index` is None."""
        if (head_index, language) not in self._flows:
            pipeline = self.trunk if head_index is None else self.heads[head_index]
            assert pipeline
            self._flows[head_index, language] = Flow(pipeline, language)
        return self._flows[head_index, language]

    def annotate(self, cases: Sequence[Cas], language: str) -> list[list[Job]]:
        """Return the jobs of each head. The group must have a trunk."""
        trunk_flow = self.get_flow(None, language)
        jobs, keys = trunk_flow.annotate(cases), {step.key for step in trunk_flow.pipeline.steps}
        return [self.get_flow(index, language).annotate_forks(jobs, keys) for index in range(len(self.heads))]

    def pop_timings(self) -> list[dict[str, float]]:
        return [flow.pop_timings() for flow in self._flows.values()]


def _index_steps_by_checksum(pipeline: Pipeline) -> dict[str, Step]:
    """Return the steps before the first learner, each by a checksum of its settings and of the steps it depends on."""
    steps: dict[str, Step] = {}
    accesses = analyze_steps(pipeline.steps, pipeline.typesystem)
    for step in pipeline.steps[: pipeline.steps.index(pipeline.learners[0]) if pipeline.learners else None]:
        access, engine = accesses[step.key], step.engine
        dependencies = sorted(
            checksum for checksum, earlier in steps.items() if accesses[earlier.key].has_conflict(access)
        )
        settings = engine.get_import_name(), engine.model_dump_json(), sorted(engine.locations.items())
        steps[hash_values(step.key, settings, sorted(step.views.items()), step.indexes, dependencies)] = step
    return steps
