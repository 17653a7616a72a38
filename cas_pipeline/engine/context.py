"""The cache of context analyses.

Every view but the initial one is context, such as a question that many documents have in common. What steps compute
from context alone is computed for one CAS and shared with all that have the same context. Those CASes then hold the
same structure objects, so a CAS that leaves the framework must be copied.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence

from cas_pipeline.cas import INITIAL_VIEW, Cas, Structure, TypeSystem
from cas_pipeline.cas.base import View
from cas_pipeline.cas.layer import TEXT
from cas_pipeline.cas.references import find_reachable, iter_features
from cas_pipeline.engine.job import Job
from cas_pipeline.engine.provenance.access import StepAccess
from cas_pipeline.engine.step import Step

MAX_CACHED_CHARACTERS = 500_000
"""The cache is cleared when the total length of its texts exceeds this."""
_VIEW_OVERHEAD_CHARACTERS = 50

type Scope = frozenset[str]
"""The views on which the output of a step depends, directly or through earlier steps."""


def find_context_stages(accesses: Sequence[StepAccess], step_count: int) -> dict[Scope, list[Step]]:
    """Group those of the first `step_count` steps that depend only on context by their scope, smallest first."""
    scopes: list[Scope] = []
    unshared_views = {INITIAL_VIEW}
    for index, access in enumerate(accesses):
        views = {layer.view for layer in access.step.reads + access.step.writes}
        if access.is_tracked:  # Its provenance is recorded in each CAS, and a routed step may not run in all of them.
            views.add(INITIAL_VIEW)
        inherited = (scope for earlier, scope in zip(accesses, scopes, strict=False) if earlier.has_conflict(access))
        scopes.append(scope := frozenset(views.union(*inherited)))
        # A view cannot be shared if a step changes its text or structures in place, depending on other views.
        for layer in access.step.writes:
            is_edited_per_cas = layer.feature and (index >= step_count or scope != {layer.view})
            if layer.type == TEXT or layer in access.edited_layers or is_edited_per_cas:
                unshared_views.add(layer.view)
    stages: dict[Scope, list[Step]] = {}
    for access, scope in zip(accesses[:step_count], scopes, strict=False):
        if access.step.writes and scope.isdisjoint(unshared_views):
            stages.setdefault(scope, []).append(access.step)
    return dict(sorted(stages.items(), key=lambda item: len(item[0])))


class ContextCache:
    """The context analyses of one pipeline in one language."""

    def __init__(
        self, stages: Mapping[Scope, list[Step]], run_steps: Callable[[Sequence[Step], Sequence[Job]], None]
    ) -> None:
        self._stages, self._run_steps = stages, run_steps
        self._view_names = sorted(frozenset().union(*stages))
        self._clear_entries()

    def _clear_entries(self) -> None:
        self._views: dict[Hashable, View] = {}
        self._indexes: dict[Hashable, list[tuple[str, dict[str, list[Structure]]]]] = {}
        """By scope and cached views: the name of each written view, with the structures of each written type."""
        self._character_count = 0

    def annotate_jobs(self, jobs: Sequence[Job]) -> None:
        """Add the output of all context stages to `jobs`, from the cache where possible."""
        if self._character_count > MAX_CACHED_CHARACTERS:
            self._clear_entries()
        views_by_job = {job: self._share_views(job) for job in jobs}
        try:
            for scope, steps in self._stages.items():
                self._run_stage(scope, steps, views_by_job)
        except BaseException:
            self._clear_entries()
            raise

    def _run_stage(self, scope: Scope, steps: list[Step], views_by_job: Mapping[Job, Mapping[str, View]]) -> None:
        layers = [layer for step in steps for layer in step.writes if not layer.feature]
        keys = {job: (scope, *map(views.get, sorted(scope))) for job, views in views_by_job.items() if views}
        first_jobs = {key: job for job, key in reversed(keys.items()) if key not in self._indexes}
        self._run_steps(steps, [job for job in views_by_job if job not in keys or first_jobs.get(keys[job]) is job])
        for key, job in first_jobs.items():
            self._indexes[key] = [(layer.view, saved) for layer in layers if (saved := layer.save(job.cas))]
        for job, key in keys.items():
            for view_name, saved in self._indexes[key]:
                index = job.cas.find_view(view_name).index  # type: ignore[union-attr]
                for type_name, structures in saved.items():
                    index[type_name] = structures[:]

    def _share_views(self, job: Job) -> dict[str, View]:
        """Replace each context view by a shallow copy of the cached one. Return the cached views, if any, by name."""
        cas, cached_views = job.cas, {}
        views = [view for name in self._view_names if (view := cas.find_view(name))]
        for view in views if views and not job.plan and _is_shareable(cas, views) else ():
            if (key := _get_content_key(view, cas.typesystem)) not in self._views:
                self._views[key] = view
                self._character_count += len(view.sofa.sofaString or "") + _VIEW_OVERHEAD_CHARACTERS
            cached_views[view.sofa.sofaID] = self._views[key]
            cas.set_view(self._views[key].shallow_copy())
        return cached_views


def _get_content_key(view: View, system: TypeSystem) -> Hashable:
    structures = tuple((fs.type.name, *iter_features(fs, system)) for fs in view.get_all_fs())
    return system, view.sofa.sofaID, view.sofa.sofaString, view.sofa.mimeType, view.sofa.sofaURI, structures


def _is_shareable(cas: Cas, context_views: list[View]) -> bool:
    """Return whether `context_views` hold only primitive values, and no other view refers to their structures."""
    context = {fs for view in context_views for fs in view.get_all_fs()}
    values = (value for fs in context for _, value in iter_features(fs, cas.typesystem))
    has_sofa_array = any(view.sofa.sofaArray for view in context_views)
    if has_sofa_array or any(isinstance(value, Structure | list) for value in values):
        return False
    others = [fs for view in cas.views if view not in context_views for fs in view.get_all_fs()]
    return context.isdisjoint(find_reachable(others, cas.typesystem))
