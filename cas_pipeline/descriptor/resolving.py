"""Flattening nested aggregates into one pipeline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypedDict
from urllib.parse import unquote

from cas_pipeline.cas import INITIAL_VIEW, TypeSystem
from cas_pipeline.cas.descriptions import TypeDescription, TypeDescriptions, merge_types
from cas_pipeline.cas.type_xml import load_built_in_types, parse_own_types
from cas_pipeline.descriptor.bindings import ResourceResolver
from cas_pipeline.descriptor.component import INPUT_SOFAS, Component
from cas_pipeline.descriptor.configuration import Candidates, ParameterResolver
from cas_pipeline.descriptor.implementation import get_class_name, import_engine, import_trusted_engine
from cas_pipeline.descriptor.nodes import INPUT_VIEWS_ATTRIBUTE, ErrorList, Node
from cas_pipeline.descriptor.reading import DescriptorReader, list_built_in_descriptors
from cas_pipeline.descriptor.validation import iter_class_errors, iter_controller_errors
from cas_pipeline.engine import Inputs, Pipeline, Step
from cas_pipeline.engine.indexes import Index, Indexes, IndexKey, check_type_name, compute_type_ranks


class LoadOptions(TypedDict, total=False):
    """The keyword arguments of `load_pipeline`, which documents them."""

    settings: Mapping[str, object]
    settings_files: Sequence[str | Path]
    datapath: Sequence[str | Path]
    bind: Mapping[str, str]
    language: str | None
    registered_only: bool
    modules: Sequence[str]


@dataclass(frozen=True)
class DelegateContext:
    """What a component inherits from the enclosing aggregates."""

    node: Node
    """The element that declares the component."""
    prefix: str = ""
    """Its key with a trailing slash; empty at the top level."""
    views: Mapping[str, str] = field(default_factory=dict)
    settings: Candidates = field(default_factory=list)
    module_directories: tuple[Path, ...] = ()


class PipelineResolver:
    """Continues after an error wherever possible, and collects all errors in `errors`."""

    def __init__(self, options: LoadOptions) -> None:
        for name in options.keys() - LoadOptions.__optional_keys__:
            raise TypeError(f"Unexpected keyword argument '{name}'.")
        self.language = language = options.get("language")
        datapath, settings_files = options.get("datapath", ()), options.get("settings_files", ())
        reader = DescriptorReader(datapath, settings_files, options.get("registered_only", False), language)
        self.reader, self.errors = reader, reader.errors
        self.visited_components: dict[Component, None] = {}
        self.distinguished_languages: set[str] = set()
        """If no language is given, those on which the result would depend."""
        self._parameters = ParameterResolver(
            options.get("settings", {}), reader.external_settings, language, self.errors
        )
        self._resources = ResourceResolver(options.get("bind", {}), reader.datapath, language)
        self._trusted_modules = options.get("modules", ())
        self._failed_prefixes: list[str] = []
        self._unused_prefixes: list[str] = []

    def add_resources(self, configuration: Node, prefix: str) -> None:
        for node in self.reader.expand_imports(configuration):
            self._resources.add_configuration(node, prefix)

    @contextmanager
    def catch_failure(self, prefix: str, node: Node) -> Iterator[None]:
        """Record an error of the block, and suppress follow-up errors about settings and bindings under `prefix`."""
        self._failed_prefixes.append(prefix)
        with self.errors.catch_errors(*node.location):
            yield
            self._failed_prefixes.remove(prefix)

    def resolve_steps(self, component: Component, context: DelegateContext) -> list[Step]:
        context = replace(context, module_directories=(component.node.file.parent, *context.module_directories))
        self.visited_components[component] = None
        for configuration in component.node.find_all("resourceManagerConfiguration"):
            self.add_resources(configuration, context.prefix)
        if not self.language:
            self.distinguished_languages |= component.parameters.languages
        with self.catch_failure(context.prefix, component.implementation or context.node):
            if component.is_aggregate:
                steps = list(self._resolve_delegates(component, context))
            else:
                steps = [self._create_step(component, context)]
            self.errors += iter_class_errors(component, steps, self.language)
            return steps
        return []

    def _resolve_delegates(self, aggregate: Component, context: DelegateContext) -> Iterator[Step]:
        candidates = self._parameters.collect_candidates(aggregate, context.prefix, context.settings)
        flow, visit_counts = self._resolve_flow(aggregate), Counter[str]()
        self._unused_prefixes += [f"{context.prefix}{key}/" for key in aggregate.delegate_nodes if key not in flow]
        for key in flow:
            full_key = context.prefix + key
            if not (delegate := aggregate.delegates.get(key)):
                self._failed_prefixes.append(f"{full_key}/")
                continue
            views = {role: context.views.get(view, view) for role, view in aggregate.get_delegate_views(key).items()}
            delegate_context = replace(
                context,
                node=aggregate.delegate_nodes[key],
                prefix=f"{full_key}/",
                views={**context.views, **views},
                settings=self._parameters.select_overrides(aggregate, candidates, key),
            )
            visit_counts[key] += 1
            for step in self.resolve_steps(delegate, delegate_context):
                if not delegate.is_aggregate:
                    self.errors += iter_controller_errors(step, key == aggregate.controller_key)
                if visit_counts[key] > 1:  # A flow may name a delegate twice, but step keys are unique.
                    step = replace(step, key=f"{full_key}#{visit_counts[key]}{step.key.removeprefix(full_key)}")
                yield step

    def _resolve_flow(self, aggregate: Component) -> list[str]:
        language_flow = aggregate.metadata.find_first("flowConstraints/capabilityLanguageFlow")
        if aggregate.controller_key:
            if language_flow:
                message = "A flow controller cannot have a <capabilityLanguageFlow>. Use <fixedFlow>."
                raise language_flow.create_error(message, code="unsupported-element")
            return [aggregate.controller_key, *aggregate.flow]
        if aggregate.delegate_nodes and not aggregate.flow:
            message = "The aggregate has no flow. List its keys in <flowConstraints><fixedFlow>."
            raise aggregate.metadata.create_error(message, code="missing-element")
        if not language_flow:
            return aggregate.flow
        if not (language := self.language):
            self.distinguished_languages.update(*(delegate.languages for delegate in aggregate.delegates.values()))
        if not (keys := aggregate.resolve_language_flow(language)):
            cause = t"No delegate writes the aggregate's outputs in the language {language!r}."
            raise language_flow.create_error(cause, code="unsupported-language")
        return keys

    def _create_step(self, primitive: Component, context: DelegateContext) -> Step:
        name = get_class_name(primitive)
        if self.reader.is_untrusted:
            engine_class = import_trusted_engine(name, self._trusted_modules)
        else:
            engine_class = import_engine(name, [*context.module_directories, *self.reader.datapath])
        resources = self._resources.resolve_names(engine_class, primitive, context.prefix)
        engine = self._parameters.create_engine(engine_class, primitive, context.prefix, context.settings)
        roles = {INITIAL_VIEW, *primitive.sofas, *(declaration.view for declaration in engine_class.get_declarations())}
        views = {role: view for role, view in context.views.items() if role in roles}
        return Step(context.prefix[:-1] or engine_class.__name__, engine, views, resources, context.node.location)

    def create_pipeline(self, steps: Sequence[Step], root: Node) -> Pipeline | None:
        """Return the pipeline of the top-level descriptor `root`, or None if a component could not be loaded."""
        ignored_prefixes = (*self._failed_prefixes, *self._unused_prefixes)
        self.errors += self._parameters.iter_unknown_key_errors(ignored_prefixes)
        self.errors += self._resources.iter_errors(ignored_prefixes)
        with self.errors.catch_errors(root.file):
            types, locations = self._resolve_types(), self._resources.resolve_locations()
            if self._failed_prefixes:
                return None
            description = " ".join(root.get_text("*/description").split())
            directory_name = (
                "" if root.file in list_built_in_descriptors().values() else root.file.resolve().parent.name
            )
            pipeline = Pipeline(
                steps, root.file.stem, _read_inputs(root), types, locations, description, directory_name=directory_name
            )
            sections = self._read_sections("typePriorities") + self._read_sections("fsIndexCollection")
            indexes = _read_indexes(sections, pipeline.typesystem, self.errors)
            return replace(pipeline, indexes=indexes) if indexes else pipeline
        return None

    def _read_sections(self, tag: str) -> list[Node]:
        nodes = (node for component in self.visited_components for node in self.reader.read_sections(component, tag))
        return list(dict.fromkeys(nodes))

    def _resolve_types(self) -> TypeDescriptions:
        """Return the types that the descriptors define, except those that add nothing to a built-in type."""
        built_in_types = {description.name: description for description in load_built_in_types()}
        sections = self._read_sections("typeSystemDescription")
        return tuple(
            description
            for description in merge_types(*map(_parse_types, sections))
            if not (built_in := built_in_types.get(description.name))
            or built_in.supertype != description.supertype
            or not set(description.features) <= set(built_in.features)
        )


@lru_cache(maxsize=256)
def _parse_types(section: Node) -> list[TypeDescription]:
    return parse_own_types(section.element, section.file)


def _read_inputs(root: Node) -> Inputs:
    component = Component(root)
    attribute = (component.metadata.find_first("capabilities") or component.metadata).element.get(INPUT_VIEWS_ATTRIBUTE)
    views = component.get_capability_texts(INPUT_SOFAS) if attribute is None else map(unquote, attribute.split())
    return Inputs(frozenset(component.get_capability_texts("inputs/*")), frozenset(views))


def _read_indexes(sections: Iterable[Node], system: TypeSystem, errors: ErrorList) -> Indexes:
    """Merge the <typePriorities> and <fsIndexCollection> `sections` of all descriptors in a pipeline."""
    priorities: tuple[tuple[str, ...], ...] = ()
    definitions: dict[str, Index] = {}
    for section in sections:
        for node in section.find_all("priorityList") + section.find_all("priorityLists/priorityList"):
            for type_node in node.find_all("type"):
                if unknown_type := check_type_name(type_node.content, system):
                    errors.append(unknown_type.with_location(*type_node.location))
            with errors.catch_errors(*node.location):
                extended = tuple(dict.fromkeys([*priorities, tuple(node.get_texts("type"))]))
                compute_type_ranks(extended, system)  # Raises an error for a cycle.
                priorities = extended
        for node in section.find_all("fsIndexDescription") + section.find_all("fsIndexes/fsIndexDescription"):
            index = _parse_index(node)
            errors += (error.with_location(*node.location) for error in index.iter_errors(system))
            if definitions.setdefault(label := index.label, index) != index:
                message = t"Another index has the label {label!r}. Rename one of them."
                errors.append(node.create_error(message, code="duplicate-index"))
    return Indexes(priorities, tuple(definitions.values()))


def _parse_index(node: Node) -> Index:
    kind = node.get_text("kind") or "sorted"
    key_nodes = [] if kind == "bag" else node.find_all("keys/*")
    keys = tuple(IndexKey(key.get_text("featureName"), key.get_text("comparator") == "reverse") for key in key_nodes)
    return Index(node.get_text("label"), node.get_text("typeName"), kind, keys)
