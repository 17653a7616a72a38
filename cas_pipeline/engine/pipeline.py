"""A sequence of steps with its inputs, types and resource bindings."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import cassis

from cas_pipeline.cas import Cas, TypeSystem, copy_cas, describe_types, get_type_system
from cas_pipeline.cas.descriptions import TypeDescriptions, merge_types
from cas_pipeline.cas.type_classes import describe_classes
from cas_pipeline.engine.base import Engine
from cas_pipeline.engine.check import Inputs, LayerGraph, iter_static_errors
from cas_pipeline.engine.indexes import Indexes
from cas_pipeline.engine.roles import CasConsumer, Learner
from cas_pipeline.engine.step import Step
from cas_pipeline.errors import UserError, UserErrorGroup, suggest_choice


@dataclass(frozen=True, init=False)
class Pipeline:
    """An immutable sequence of steps.

    Args:
        steps: The steps in order. A bare engine gets its class name as the key, and no sofa mapping.
        name: Identifies the pipeline in provenance records and reports.
        inputs: The layers and views that the input documents contain.
        types: Types beyond the built-in ones. Those of the engines' layer classes are added.
        bindings: The location of each resource that replaces its default, by resource name.
        description: The text of the descriptor's <description>.
        indexes: The type priorities and index definitions.
        directory_name: The directory of a user's descriptor. It distinguishes descriptors with equal file names.

    Raises:
        UserError: If two steps have the same key, or no engine uses a resource in `bindings`.

    Example:
        Pipeline([SpacySegmenter(), Step("question", SpacySegmenter(), {"_InitialView": "question"})])
    """

    steps: tuple[Step, ...]
    name: str
    inputs: Inputs
    types: TypeDescriptions
    bindings: Mapping[str, str]
    description: str = field(compare=False)
    indexes: Indexes
    directory_name: str = field(compare=False)

    def __init__(
        self,
        steps: Iterable[Step | Engine],
        name: str = "pipeline",
        inputs: Inputs = Inputs(),  # noqa: B008
        types: TypeDescriptions = (),
        bindings: Mapping[str, str] = frozendict(),  # noqa: B008
        description: str = "",
        indexes: Indexes = Indexes(),  # noqa: B008
        directory_name: str = "",
    ) -> None:
        keyed_steps = [step if isinstance(step, Step) else Step(type(step).__name__, step) for step in steps]
        for key, count in Counter(step.key for step in keyed_steps).items():
            if count > 1:
                raise UserError(t"The key {key!r} is used {count} times. Give each step its own.", code="duplicate-key")
        bindings = _merge_bindings(keyed_steps, bindings)
        layer_classes = (layer_class for step in keyed_steps for layer_class in step.engine.get_layer_classes())
        vars(self).update(
            steps=tuple(_bind_step(step, bindings, indexes) for step in keyed_steps),
            name=name,
            inputs=inputs,
            types=merge_types(types, describe_classes(layer_classes, types)),
            bindings=bindings,
            description=description,
            indexes=indexes,
            directory_name=directory_name,
        )

    @cached_property
    def typesystem(self) -> TypeSystem:
        return get_type_system(self.types)

    @cached_property
    def layer_graph(self) -> LayerGraph:
        return LayerGraph(self.steps, self.typesystem)

    @property
    def learners(self) -> list[Step]:
        return [step for step in self.steps if isinstance(step.engine, Learner)]

    @property
    def unfitted_steps(self) -> list[Step]:
        """The learners that cannot run without a model."""
        return [step for step in self.steps if isinstance(step.engine, Learner) and not step.engine.pretrained]

    def bind(self, **locations: str) -> Pipeline:
        """Return a copy that loads the named resources from `locations`."""
        return replace(self, bindings={**self.bindings, **locations})

    def check(self, language: str | None = None) -> None:
        """Run the static check for `language`, and raise one `UserError` that lists all problems."""
        if errors := list(iter_static_errors(self.layer_graph, self.inputs, language)):
            raise UserErrorGroup(errors)

    def run_consumers(self, cas: Cas) -> None:
        """Pass the finished `cas` to the CAS consumers."""
        for step in self.steps:
            if isinstance(step.engine, CasConsumer) and cas.find_view(step.initial_view):
                with step.wrap_errors():
                    step.engine.process(step.map_cas(cas))

    def complete_collection(self) -> None:
        """Notify the CAS consumers that the collection has ended."""
        for step in self.steps:
            if isinstance(step.engine, CasConsumer):
                with step.wrap_errors():
                    step.engine.collection_complete()

    def copy_documents(self, documents: Sequence[cassis.Cas]) -> list[Cas]:
        """Return copies of `documents` whose type systems also have the types of this pipeline."""
        sources = {document.typesystem for document in documents}
        systems = {source: get_type_system(merge_types(self.types, describe_types(source))) for source in sources}
        return [copy_cas(document, systems[document.typesystem]) for document in documents]


def _merge_bindings(steps: Sequence[Step], bindings: Mapping[str, str]) -> dict[str, str]:
    """Return the locations that the engines have already, overridden by `bindings`."""
    names = {step.get_resource_name(key) for step in steps for key in step.engine.get_resources()}
    for resource in bindings.keys() - names:
        suggestion = suggest_choice(resource, names)
        raise UserError(t"The pipeline uses no resource {resource!r}. {suggestion}", code="unknown-resource")
    locations = {step.get_resource_name(key): path for step in steps for key, path in step.engine.locations.items()}
    return locations | {name: str(path) for name, path in bindings.items()}


def _bind_step(step: Step, bindings: Mapping[str, str], indexes: Indexes) -> Step:
    """Return `step` with its resource locations and `indexes`, and without mappings of a name to itself."""
    keys = step.engine.get_resources()
    locations = {key: bindings[name] for key in keys if (name := step.get_resource_name(key)) in bindings}
    return replace(
        step,
        engine=step.engine.with_locations(**locations),
        views={role: view for role, view in step.views.items() if role != view},
        resources={key: name for key, name in step.resources.items() if key != name},
        indexes=indexes,
    )
