"""How each step of a pipeline accesses its layers. This follows from the declarations, and is equal for all CASes."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from cas_pipeline.cas import TypeSystem
from cas_pipeline.cas.descriptions import get_short_name
from cas_pipeline.cas.layer import TEXT, Layer, expand_layers
from cas_pipeline.engine.pipeline import Pipeline
from cas_pipeline.engine.routing import find_routed_keys
from cas_pipeline.engine.step import Step
from cas_pipeline.errors import UserError, suggest_choice


class LayerPolicy(StrEnum):
    """What a step does when a layer that it writes has annotations already."""

    ADDITIVE = auto()
    """The step adds its annotations to those of all other authors."""
    SINGLE = auto()
    """A text has one such layer, so the step keeps an existing one."""
    CURATED = auto()
    """Steps add to each other, but keep a layer that a person or another tool has supplied or edited."""
    RESULT = auto()
    """The step replaces the output of other pipelines, but keeps a layer that a person has edited."""


@cache
def _read_policies() -> tuple[dict[str, str], tuple[str, ...]]:
    declared = tomllib.loads(files("cas_pipeline.typesystem").joinpath("policies.toml").read_text("utf-8"))
    return declared["types"], tuple(declared["curated_namespaces"])


@lru_cache(maxsize=4096)
def get_layer_policy(layer: Layer, system: TypeSystem) -> LayerPolicy:
    """Return the policy that typesystem/policies.toml declares for the type of `layer`."""
    if layer.type == TEXT:
        return LayerPolicy.SINGLE
    policies, curated_namespaces = _read_policies()
    for type_name, policy in policies.items():
        if layer.type in system.get_subtype_names(type_name):
            return LayerPolicy(policy)
    return LayerPolicy.CURATED if layer.type.startswith(curated_namespaces) else LayerPolicy.ADDITIVE


@dataclass(eq=False)
class StepAccess:
    step: Step
    policies: dict[Layer, LayerPolicy]
    """The policy of each layer in which the step creates structures."""
    link_features: list[Layer]
    """The features, such as Token.pos, that refer to a type that the step writes."""
    edited_layers: list[Layer]
    """The layers that it changes in place: the types that it also reads, and its other features."""
    read_set: frozenset[Layer]
    write_set: frozenset[Layer]
    """With subtypes, and with the type of each edited feature."""
    is_routed: bool
    earlier_writers: list[StepAccess] = field(default_factory=list)
    """The earlier steps that write one of its layers."""

    @property
    def key(self) -> str:
        return self.step.key

    @cached_property
    def is_tracked(self) -> bool:
        """Whether ownership must be recorded while it runs. Otherwise it owns all that a new CAS has in its layers."""
        return bool(self.earlier_writers or self.edited_layers or self.is_routed)

    @property
    def is_purely_additive(self) -> bool:
        """Whether its output is independent of what others do to its layers, unless it reads them."""
        return not self.step.completed_layers and set(self.policies.values()) <= {LayerPolicy.ADDITIVE}

    def is_exclusive(self, layer: Layer) -> bool:
        """Return whether the step writes `layer` only if it is empty."""
        is_single = self.policies.get(layer) is LayerPolicy.SINGLE
        return is_single and layer not in self.edited_layers and layer not in self.step.completed_layers

    def has_conflict(self, other: StepAccess) -> bool:
        """Return whether the result can depend on the order of the two steps."""
        return self.has_data_dependency(other) or not self.write_set.isdisjoint(other.write_set)

    def has_data_dependency(self, other: StepAccess) -> bool:
        """Return whether either step reads a layer that the other writes."""
        return not (self.write_set.isdisjoint(other.read_set) and self.read_set.isdisjoint(other.write_set))


def analyze_steps(steps: Sequence[Step], system: TypeSystem) -> dict[str, StepAccess]:
    """Return the access of each step by key, in pipeline order."""
    routed_keys, accesses = find_routed_keys(steps), dict[str, StepAccess]()
    for step in steps:
        access = _analyze_step(step, system, step.key in routed_keys)
        access.earlier_writers = [other for other in accesses.values() if other.write_set & access.write_set]
        accesses[step.key] = access
    return accesses


def _analyze_step(step: Step, system: TypeSystem, is_routed: bool) -> StepAccess:
    policies = {layer: get_layer_policy(layer, system) for layer in step.writes if not layer.feature}
    policies |= {
        layer: LayerPolicy.CURATED for layer in step.curated_layers if policies.get(layer) is LayerPolicy.ADDITIVE
    }
    link_features = [layer for layer in step.writes if layer.feature and is_link_feature(layer, list(policies), system)]
    read_set = expand_layers(tuple(step.reads), system)
    edited_layers = [
        layer
        for layer in step.writes
        if layer not in link_features and (layer.feature or not read_set.isdisjoint(expand_layers((layer,), system)))
    ]
    write_set = expand_layers((*step.writes, *(layer.type_layer for layer in edited_layers)), system)
    return StepAccess(step, policies, link_features, edited_layers, read_set, write_set, is_routed)


def is_link_feature(feature_layer: Layer, type_layers: Sequence[Layer], system: TypeSystem) -> bool:
    feature = system.get_type(feature_layer.type).get_feature(feature_layer.feature)
    range_types = () if feature is None else system.get_subtype_names(feature.rangeType.name)
    return any(layer.type in range_types for layer in type_layers)


def resolve_replaced_types(pipeline: Pipeline, names: str | Iterable[str]) -> tuple[str, ...]:
    """Return the full type names for `names`, which are short or full names of layers that `pipeline` creates."""
    if not (names := [names] if isinstance(names, str) else list(names)):
        return ()
    system = pipeline.typesystem
    accesses = analyze_steps(pipeline.steps, system).values()
    created = {layer.type for access in accesses for layer in access.policies if layer not in access.edited_layers}
    created.discard(TEXT)
    # A supertype stands for those of its subtypes that the pipeline creates.
    candidates = {type_.name for type_ in system.get_types() if created & system.get_subtype_names(type_.name)}
    candidates = candidates.union(*map(system.get_subtype_names, created))
    resolved = set()
    for name in names:
        matches = {full for full in candidates if name.casefold() in (full.casefold(), get_short_name(full).casefold())}
        if not (matches := matches & created or matches):
            suggestion = suggest_choice(name, map(get_short_name, created))
            message = t"The layer {name!r} cannot be replaced: no step of {pipeline.name!r} creates it. {suggestion}"
            raise UserError(message, code="unreplaceable-layer")
        if len(matches) > 1:
            choices = ", ".join(sorted(matches))
            raise UserError(t"The layer name {name!r} is ambiguous. Give one of: {choices}.", code="ambiguous-layer")
        resolved |= matches
    return tuple(sorted(resolved))
