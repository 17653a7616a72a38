"""Selecting a contiguous part of a pipeline, to stop a run halfway and resume it later."""

from dataclasses import replace

from cas_pipeline.cas.layer import TEXT
from cas_pipeline.engine.check import Inputs
from cas_pipeline.engine.pipeline import Pipeline
from cas_pipeline.engine.roles import CasMultiplier, FlowController
from cas_pipeline.engine.routing import list_routed_steps
from cas_pipeline.errors import UserError, suggest_choice


def sliced(pipeline: Pipeline, start: str | None = None, until: str | None = None) -> Pipeline:
    """Return a pipeline of the steps from `start` to `until`, both included.

    Args:
        pipeline: The whole pipeline.
        start: The key of the first step or aggregate. The layers that earlier steps write become required inputs.
        until: The key of the last step or aggregate.

    Returns:
        A new pipeline with the same name, types and resource locations.

    Raises:
        UserError: If a key is unknown, `until` precedes `start`, or a cut separates the delegates of a controller.

    Example:
        first_half = sliced(load_pipeline("comic"), until="answer")
    """
    start_index = _find_step_indices(pipeline, start)[0] if start else 0
    stop_index = _find_step_indices(pipeline, until)[-1] + 1 if until else len(pipeline.steps)
    if start and until and start_index >= stop_index:
        raise UserError(t"{until!r} precedes {start!r} in the flow. Swap them.", code="reversed-slice")
    for index, step in enumerate(pipeline.steps):
        routed_count = len(list_routed_steps(step, pipeline.steps)) if isinstance(step.engine, FlowController) else 0
        if any(index < cut <= index + routed_count for cut in (start_index, stop_index)):
            message = t"decides the order of its delegates, so the flow cannot be cut between them."
            raise step.create_error(message, code="slice-in-route")
    layers, views = set(pipeline.inputs.layers), set(pipeline.inputs.views)
    for step in pipeline.steps[:start_index]:
        if isinstance(step.engine, CasMultiplier):
            layers, views = set(), set()
        layers |= {layer.name for layer in step.writes if layer.type != TEXT}
        views |= {layer.view for layer in step.writes if views}
    inputs = Inputs(frozenset(layers), frozenset(views))
    return replace(pipeline, steps=pipeline.steps[start_index:stop_index], inputs=inputs, bindings={})


def _find_step_indices(pipeline: Pipeline, key: str) -> list[int]:
    step_keys, prefix = [step.key for step in pipeline.steps], key.rstrip("/") + "/"
    if indices := [index for index, step_key in enumerate(step_keys) if f"{step_key}/".startswith(prefix)]:
        return indices
    choices = {step_key.rsplit("/", depth)[0] for step_key in step_keys for depth in range(step_key.count("/") + 1)}
    suggestion = suggest_choice(key, choices)
    raise UserError(t"The pipeline has no step {key!r}. {suggestion}", code="unknown-step")
