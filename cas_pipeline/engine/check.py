"""The static check of a sequence of steps, and the verification of its assumptions for each document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string.templatelib import Template

from cas_pipeline.cas import INITIAL_VIEW, AnnotationBase, TypeSystem
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.engine.job import Job
from cas_pipeline.engine.registry import get_registered_engines
from cas_pipeline.engine.roles import CasConsumer, CasMultiplier, CollectionReader, FlowController, Learner
from cas_pipeline.engine.routing import find_routed_keys, get_key_prefix
from cas_pipeline.engine.step import Step
from cas_pipeline.errors import UserError, suggest_choice


@dataclass(frozen=True)
class Inputs:
    """The layers and views that input documents contain. The static check assumes them, and a run verifies them."""

    layers: frozenset[str] = frozenset()
    """Type names, and features as type:feature. As in UIMA's capabilities, they apply to every view."""
    views: frozenset[str] = frozenset()

    def has_layer(self, layer: Layer, system: TypeSystem) -> bool:
        return any(layer.includes(Layer.parse(layer.view, name), system) for name in self.layers)


class LayerGraph:
    """Links each layer that a step reads to the earlier steps that write it."""

    def __init__(self, steps: Sequence[Step], system: TypeSystem) -> None:
        self.steps, self.system = steps, system
        self.writer_keys: dict[str, dict[Layer, set[str]]] = {}
        """By the key of the reader, and the layer."""
        written: list[tuple[Layer, str]] = []
        for step in steps:
            self.writer_keys[step.key] = {
                read: {key for layer, key in written if read.includes(layer, system)} for read in step.reads
            }
            if isinstance(step.engine, CasMultiplier):
                written = []
            written += [(layer, step.key) for layer in step.writes]

    def iter_required_inputs(self) -> Iterator[tuple[Step, Layer]]:
        """Yield the layers that a step requires and no earlier step writes, which the document must contain."""
        for step in self.steps:
            for layer in step.required_layers:
                if not self.writer_keys[step.key][layer] and not self._is_implicit_feature(layer):
                    yield step, layer

    def _is_implicit_feature(self, layer: Layer) -> bool:
        """The writer of a type also fills its features, except those, such as Token.pos, that an engine declares."""
        names = (written.name for step in self.steps for written in step.writes)
        return bool(layer.feature) and layer.name not in names and not self.list_writing_engines(layer, None)

    def list_writing_engines(self, layer: Layer, language: str | None) -> list[str]:
        """Return the class names of the installed engines and those of the steps that can write `layer`."""
        engines = get_registered_engines() | {step.engine.get_import_name(): type(step.engine) for step in self.steps}
        return [
            engine.__name__
            for engine in engines.values()
            if engine.supports_language(language)
            and any(
                layer.includes(written._replace(view=layer.view), self.system)
                for declaration in engine.get_declarations()
                for written in declaration.writes
            )
        ]


def iter_static_errors(graph: LayerGraph, inputs: Inputs, language: str | None) -> Iterator[UserError]:
    for step in graph.steps:
        yield from _iter_declaration_errors(step, graph.system, language)
    routed_keys = find_routed_keys(graph.steps)
    for index, step in enumerate(graph.steps):
        for problem in _iter_position_problems(step, graph.steps[:index], graph.steps[index + 1 :], routed_keys):
            yield step.create_error(problem, code="misplaced-step")
    yield from _iter_input_errors(graph, inputs, language)


def _iter_declaration_errors(step: Step, system: TypeSystem, language: str | None) -> Iterator[UserError]:
    if not step.engine.supports_language(language):
        languages = ", ".join(step.engine.languages)
        message = t"does not support the language {language!r}, only {languages}."
        yield step.create_error(message, code="unsupported-language")
    for label in (declaration.index for declaration in step.engine.get_declarations()):
        if label and not step.indexes.find_index(label):
            suggestion = suggest_choice(label, [index.label for index in step.indexes.definitions])
            message = t"reads the index {label!r}, which no descriptor defines. {suggestion}"
            yield step.create_error(message, code="unknown-index")
    # If XML defines the type of a class, a feature that only the class has would never be saved.
    for layer_class in step.engine.get_layer_classes():
        type_name = layer_class.uima_name
        defined = {feature.name for feature in system.get_type(type_name).all_features}
        own_features = layer_class.__dataclass_fields__.keys() - AnnotationBase.__dataclass_fields__.keys()
        for feature in sorted(own_features - defined):
            yield step.create_error(
                t"uses {layer_class.__name__}.{feature}, but the XML that defines {type_name} has no such "
                t"feature. Add it there or rename it in the class. If the descriptor was generated, generate it again.",
                code="undefined-feature",
            )


def _iter_position_problems(
    step: Step, earlier_steps: Sequence[Step], later_steps: Sequence[Step], routed_keys: set[str]
) -> Iterator[str]:
    engine = step.engine
    if isinstance(engine, CollectionReader):
        yield "is a collection reader. Name it in the <collectionReader> of a CPE descriptor."
    if isinstance(engine, FlowController | CasConsumer) and step.writes:
        yield f"may not modify the CAS, but declares that it writes {step.writes[0]}. Write the layer in an engine."
    if isinstance(engine, Learner | CasMultiplier | CasConsumer) and step.key in routed_keys:
        yield "cannot be routed by a flow controller: learners, multipliers and consumers require a fixed flow."
    if isinstance(engine, FlowController) and any(
        other.key.startswith(get_key_prefix(step)) for other in earlier_steps
    ):
        yield "is a flow controller. Name it in the <flowController> of an aggregate, or put it first."
    annotators = [other for other in later_steps if not isinstance(other.engine, CasConsumer)]
    if isinstance(engine, CasConsumer) and annotators:
        yield f"is a CAS consumer, which receives finished CASes. Move it after '{annotators[-1].key}'."
    if isinstance(engine, CasMultiplier):
        if step.initial_view != INITIAL_VIEW:
            yield "is a CAS multiplier, whose initial view cannot be mapped. Read the view through a role instead."
        for learner in (other for other in (*earlier_steps, *later_steps) if isinstance(other.engine, Learner)):
            yield f"is a CAS multiplier, but '{learner.key}' learns from whole documents. Run them as two pipelines."


def _iter_input_errors(graph: LayerGraph, inputs: Inputs, language: str | None) -> Iterator[UserError]:
    views = {INITIAL_VIEW, *inputs.views}
    for step, layer in graph.iter_required_inputs():
        earlier_steps = reversed(graph.steps[: graph.steps.index(step)])
        multiplier = next((other.key for other in earlier_steps if isinstance(other.engine, CasMultiplier)), None)
        if multiplier and layer != Layer(INITIAL_VIEW, TEXT):
            yield step.create_error(
                t"reads {layer}, which the new CASes do not have. "
                t"Write it after {multiplier!r}, or declare it among that multiplier's Writes.",
                code="layer-lost-in-multiplier",
            )
        elif layer.type != TEXT and not inputs.has_layer(layer, graph.system):
            message = t"reads {layer}, which no earlier step writes."
            yield step.create_error(message, code="unwritten-layer", remedy=_suggest_writer(layer, graph, language))
        elif layer.type == TEXT and inputs.views and (view := layer.view) not in views:
            suggestion = suggest_choice(view, views)
            message = t"requires the view {view!r}, which is not an input. {suggestion}"
            yield step.create_error(message, code="undeclared-view")


def _suggest_writer(layer: Layer, graph: LayerGraph, language: str | None) -> str | Template:
    for step in graph.steps:
        if any(layer.includes(written, graph.system) for written in step.writes):
            later_writer = step.key
            return t"{later_writer!r} ({type(step.engine).__name__}) writes it later: move that step up in the flow."
    mapping = "" if layer.view == INITIAL_VIEW else f", with a sofa mapping to '{layer.view}'"
    if engines := " or ".join(graph.list_writing_engines(layer, language)):
        return t"Put {engines} before it{mapping}, or declare the layer as an input of the pipeline."
    return "No installed engine writes it. If the documents contain it, declare it as an input of the pipeline."


class InputValidator:
    """Verifies for each document what the static check assumes: its inputs, and the routes of flow controllers."""

    def __init__(self, graph: LayerGraph) -> None:
        routed_keys, inputs = find_routed_keys(graph.steps), list(graph.iter_required_inputs())
        self._first_readers = {
            (step.initial_view, layer): step for step, layer in reversed(inputs) if step.key not in routed_keys
        }
        self._routed_writers: dict[str, dict[Layer, set[str]]] = {
            step.key: {
                layer: keys
                for layer in step.required_layers
                if (keys := graph.writer_keys[step.key][layer]) and keys <= routed_keys
            }
            for step in graph.steps
        }
        """For each step, the required layers that only routed steps write, with the keys of those steps."""
        for step, layer in inputs:
            if step.key in routed_keys:
                self._routed_writers[step.key][layer] = set()

    def validate_document(self, job: Job) -> None:
        for (_, layer), step in self._first_readers.items():
            if (missing := _describe_missing_layer(job, layer)) and job.should_run(step):
                key = step.key
                raise UserError(t"The document lacks {missing}, which {key!r} requires.", code="missing-layer")

    def validate_route(self, key: str, jobs: Sequence[Job]) -> None:
        """Raise an error if flow controllers have skipped the writers of a layer that the step `key` requires."""
        for layer, writers in self._routed_writers[key].items():
            for job in jobs:
                if writers.isdisjoint(job.routed_keys) and (missing := _describe_missing_layer(job, layer)):
                    writer = min(writers, default=None)
                    cause = t" The flow controller has not run {writer!r} before it." if writer else t""
                    raise UserError(
                        t"The document lacks {missing}, which {key!r} requires.{cause}", code="missing-layer"
                    )


def _describe_missing_layer(job: Job, layer: Layer) -> str | None:
    """Return None if `layer` is present or validly empty: the text is blank, or a recorded step has written it."""
    cas = job.cas
    if layer.is_present(cas):
        return None
    if job.plan and any(layer.overlaps(hidden, cas.typesystem) for hidden in job.plan.hidden_members):
        return f"an up-to-date {layer}"
    written_layers = (written for record in job.provenance.records for written in record.signature.writes)
    if any(layer.includes(written, cas.typesystem) for written in written_layers):
        return None
    if (view := cas.find_view(layer.view)) is None:
        return f"the view '{layer.view}'"
    return str(layer) if layer.type != TEXT and (view.sofa.sofaString or "").strip() else None
