"""The parsed descriptor of an engine, an aggregate, a reader, a consumer or a flow controller."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cas_pipeline.cas import INITIAL_VIEW
from cas_pipeline.descriptor.nodes import Node
from cas_pipeline.descriptor.parameters import UNSPECIFIED_LANGUAGE, Parameters, list_language_fallbacks

DEFAULT_CONTROLLER_KEY = "_FlowController"
INPUT_SOFAS, OUTPUT_SOFAS = "inputSofas/sofaName", "outputSofas/sofaName"


class SofaMapping(NamedTuple):
    node: Node
    key: str
    role: str
    view: str


@dataclass(eq=False)
class Component:
    node: Node
    delegate_nodes: dict[str, Node] = field(default_factory=dict)
    """The element that declares each delegate or the flow controller, by key."""
    delegates: dict[str, Component] = field(default_factory=dict)
    """Those of `delegate_nodes` that could be read. The failure of the others has been reported."""

    @cached_property
    def metadata(self) -> Node:
        return self.node.find_first("analysisEngineMetaData", "processingResourceMetaData") or self.node

    @cached_property
    def parameters(self) -> Parameters:
        return Parameters(self.metadata)

    @property
    def implementation(self) -> Node | None:
        return self.node.find_first("annotatorImplementationName", "implementationName")

    @property
    def is_aggregate(self) -> bool:
        if (primitive := self.node.get_text("primitive").lower()) in ("true", "false"):
            return primitive == "false"
        return self.node.find_first("delegateAnalysisEngineSpecifiers") is not None

    @property
    def controller_key(self) -> str | None:
        controller = self.node.find_first("flowController")
        return (controller.get("key") or DEFAULT_CONTROLLER_KEY) if controller else None

    @cached_property
    def flow(self) -> list[str]:
        """The keys in flow order. Under a flow controller, the delegates that the flow omits are appended."""
        keys = self.metadata.get_texts("flowConstraints/*/node")
        others = [key for key in self.delegate_nodes if key != self.controller_key]
        return list(dict.fromkeys(keys + others)) if self.controller_key else keys

    @property
    def sofas(self) -> list[str]:
        return self.get_capability_texts(INPUT_SOFAS) + self.get_capability_texts(OUTPUT_SOFAS)

    @property
    def languages(self) -> set[str]:
        return set(self.get_capability_texts("languagesSupported/language")) - {UNSPECIFIED_LANGUAGE}

    @cached_property
    def size(self) -> int:
        """The number of components after expanding all aggregates."""
        keys = [*self.flow, *self.delegates.keys() - self.flow]
        return 1 + sum(self.delegates[key].size for key in keys if key in self.delegates)

    @cached_property
    def depth(self) -> int:
        return 1 + max((delegate.depth for delegate in self.delegates.values()), default=0)

    def get_capability_texts(self, path: str) -> list[str]:
        return list(dict.fromkeys(self.metadata.get_texts("capabilities/capability/" + path)))

    def iter_sofa_mappings(self) -> Iterator[SofaMapping]:
        for node in self.node.find_all("sofaMappings/sofaMapping"):
            role = node.get_text("componentSofaName") or INITIAL_VIEW
            yield SofaMapping(node, node.get_text("componentKey"), role, node.get_text("aggregateSofaName"))

    def get_delegate_views(self, key: str) -> dict[str, str]:
        return {mapping.role: mapping.view for mapping in self.iter_sofa_mappings() if mapping.key == key}

    def list_capabilities(self, language: str | None) -> list[Node]:
        """Return the <capability> elements that apply to `language`; all if it is None."""
        capabilities = self.metadata.find_all("capabilities/capability")
        return [node for node in capabilities if not language or _supports_language(node, language)]

    def resolve_language_flow(self, language: str | None) -> list[str]:
        """Return the keys of a <capabilityLanguageFlow> for `language`.

        A delegate runs if it declares one of the aggregate's outputs that no earlier delegate has declared. If the
        aggregate declares no outputs, any new output counts.
        """
        required, written, keys = self._get_outputs(language), set[str](), []
        for key in filter(self.delegates.__contains__, self.flow):
            new_outputs = self.delegates[key]._get_outputs(language) - written
            if new_outputs & required if required else new_outputs:
                keys.append(key)
                written |= new_outputs
        return keys

    def _get_outputs(self, language: str | None) -> set[str]:
        return {name for node in self.list_capabilities(language) for name in node.get_texts("outputs/*")}


def _supports_language(capability: Node, language: str) -> bool:
    """As in UIMA, "en" covers "en-US". Since engines receive only the primary subtag, "en-US" also covers "en"."""
    tags, language = [tag.lower() for tag in capability.get_texts("languagesSupported/language")], language.lower()
    fallbacks = {UNSPECIFIED_LANGUAGE, *list_language_fallbacks(language)}
    return not tags or any(tag in fallbacks or language in list_language_fallbacks(tag) for tag in tags)
