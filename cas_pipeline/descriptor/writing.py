"""Generating descriptors: a primitive one from an engine class, and a self-contained aggregate from a pipeline."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from lxml import etree
from pydantic.fields import FieldInfo

from cas_pipeline.cas import INITIAL_VIEW
from cas_pipeline.cas.descriptions import merge_types
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.cas.type_classes import describe_classes
from cas_pipeline.cas.type_xml import (
    E,
    build_types_element,
    list_built_in_files,
    load_built_in_types,
    parse_own_types,
    serialize_xml,
)
from cas_pipeline.descriptor.implementation import PYTHON_FRAMEWORK, import_engine
from cas_pipeline.descriptor.nodes import EXTENSION_NAMESPACE, INPUT_VIEWS_ATTRIBUTE, NONE_ATTRIBUTE, VERBATIM_ATTRIBUTE
from cas_pipeline.descriptor.parameters import format_value, get_uima_type
from cas_pipeline.descriptor.reading import list_built_in_descriptors
from cas_pipeline.engine import CasMultiplier, CollectionReader, Engine, FlowController, Pipeline, Step
from cas_pipeline.engine.indexes import Index, Indexes
from cas_pipeline.engine.reference import get_summary
from cas_pipeline.engine.registry import get_registered_engines
from cas_pipeline.engine.routing import get_key_prefix, list_routed_steps
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.decoding import read_xml

type Element = etree._Element

# A consumer is described as an analysis engine, as Apache UIMA advises.
_ROOT_TAGS = ((CollectionReader, "collectionReaderDescription"), (FlowController, "flowControllerDescription"))


def export_descriptor(name: str, directories: Sequence[Path] = ()) -> bytes:
    """Return the XML of a built-in pipeline, a registered engine, or a `module.Class` found in `directories`."""
    if name in (pipelines := list_built_in_descriptors()):
        return pipelines[name].read_bytes()
    if "." not in name and name not in (engines := [engine.__name__ for engine in get_registered_engines().values()]):
        suggestion = suggest_choice(name, [*pipelines, *engines])
        raise UserError(t"{name!r} is not a built-in pipeline or engine. {suggestion}", code="unknown-pipeline")
    return generate_engine_descriptor(import_engine(name, directories))


def generate_engine_descriptor(engine: type[Engine]) -> bytes:
    """Return the primitive descriptor of `engine`, with the default values as its settings."""
    fields = [(name, field) for name, field in engine.model_fields.items() if not field.is_required()]
    defaults = {name: field.get_default(call_default_factory=True) for name, field in fields}
    own_types = describe_classes(engine.get_layer_classes())
    type_names = {layer_class.uima_name for layer_class in engine.get_layer_classes()}
    for description in own_types:
        type_names.add(description.supertype)
        type_names.update(
            name for feature in description.features for name in (feature.range, feature.element_type) if name
        )
    stems = sorted({stem for name, stem in _index_built_in_types().items() if name in type_names})
    imports = _build_optional("imports", (E("import", name=f"cas_pipeline.typesystem.{stem}") for stem in stems))
    types = E.typeSystemDescription(*imports, *([build_types_element(own_types)] if own_types else []))
    return _serialize_descriptor(_build_primitive(engine, defaults, types))


def pipeline_descriptor(pipeline: Pipeline) -> bytes:
    """Serialize a pipeline as one aggregate descriptor that states every parameter value and imports nothing.

    Args:
        pipeline: The pipeline to serialize.

    Returns:
        UTF-8 XML. Saved as `pipeline.name` + ".xml", it loads as an equal pipeline.

    Raises:
        UserError: If a value has characters that XML forbids.

    Example:
        Path("comic.xml").write_bytes(pipeline_descriptor(load_pipeline("comic")))
    """
    try:
        return _serialize_descriptor(_build_pipeline(pipeline))
    except ValueError as error:
        message = t"The pipeline cannot be written as XML: {error}. Remove them from its settings."
        raise UserError(message, code="invalid-xml-character") from None


@cache
def _index_built_in_types() -> dict[str, str]:
    """Return the stem of the file that defines each built-in type."""
    return {type_.name: path.stem for path in list_built_in_files() for type_ in parse_own_types(read_xml(path), path)}


def _serialize_descriptor(root: Element) -> bytes:
    etree.cleanup_namespaces(root, top_nsmap={"py": EXTENSION_NAMESPACE})
    return serialize_xml(root)


def _build_optional(tag: str, children: Iterable[Element]) -> list[Element]:
    """Return a list with the element, or an empty list if it has no `children`."""
    return [E(tag, *elements)] if (elements := list(children)) else []


def _build_primitive(
    engine: type[Engine], values: Mapping[str, object], types: Element | None, mapped_roles: Iterable[str] = ()
) -> Element:
    declarations = engine.get_declarations()
    writes = [layer for declaration in declarations for layer in declaration.writes]
    reads = [layer for item in declarations if not item.optional for layer in item.reads if layer not in writes]
    parameters = [_build_parameter(name, field, values) for name, field in engine.model_fields.items()]
    metadata = [
        E.name(engine.__name__),
        E.description(engine.get_docstring()),
        *_build_optional("configurationParameters", (declaration for declaration, _ in parameters)),
        *_build_optional("configurationParameterSettings", (pair for _, pair in parameters if pair is not None)),
        *([] if types is None else [types]),
        _build_capabilities(reads, writes, *_list_roles(engine, mapped_roles), engine.languages),
        *_build_operational_properties([engine]),
    ]
    dependencies = (
        E.externalResourceDependency(
            E.key(key), E.description(get_summary(uses.resource_class.__doc__)), E.optional("true")
        )
        for key, uses in engine.get_resources().items()
    )
    name = engine.get_import_name()
    if tag := next((tag for base_class, tag in _ROOT_TAGS if issubclass(engine, base_class)), None):
        children = [E.implementationName(name), E.processingResourceMetaData(*metadata)]
    else:
        children = [E.primitive("true"), E.annotatorImplementationName(name), E.analysisEngineMetaData(*metadata)]
    children += _build_optional("externalResourceDependencies", dependencies)
    return E(tag or "analysisEngineDescription", E.frameworkImplementation(PYTHON_FRAMEWORK), *children)


def _build_operational_properties(engines: Iterable[type[Engine]]) -> list[Element]:
    """UIMA's defaults need no element unless one of `engines` is a CAS multiplier."""
    has_multiplier = any(issubclass(engine, CasMultiplier) for engine in engines)
    tags = ("modifiesCas", "multipleDeploymentAllowed", "outputsNewCASes") if has_multiplier else ()
    return _build_optional("operationalProperties", (E(tag, "true") for tag in tags))


def _build_parameter(name: str, field: FieldInfo, values: Mapping[str, object]) -> tuple[Element, Element | None]:
    """Return the declaration of a parameter, and its <nameValuePair> if it has a value."""
    (uima_type, is_multi_valued), value = get_uima_type(field.annotation), values.get(name)
    items = [] if value is None else list(value) if is_multi_valued and isinstance(value, Collection) else [value]
    if isinstance(value, set | frozenset):
        items.sort(key=format_value)
    if uima_type == "Integer" and not all(isinstance(item, int) and -(2**31) <= item < 2**31 for item in items):
        uima_type = "String"  # UIMA's Integer has 32 bits.
    declaration = E.configurationParameter(
        E.name(name),
        E.description(" ".join((field.description or "").split())),
        E.type(uima_type),
        E.multiValued(format_value(is_multi_valued)),
        E.mandatory(format_value(field.is_required())),
    )
    if value is None:
        if name in values and field.default is not None:
            declaration.set(NONE_ATTRIBUTE, "true")
        return declaration, None
    elements = [E(uima_type.lower(), format_value(item)) for item in items]
    for item, element in zip(items, elements, strict=True):
        if element.text != element.text.strip() or isinstance(item, Path):
            element.set(VERBATIM_ATTRIBUTE, "true")
    return declaration, E.nameValuePair(E.name(name), E.value(E.array(*elements) if is_multi_valued else elements[0]))


def _list_roles(engine: type[Engine], mapped_roles: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the views that `engine` receives and those that it creates, without the initial view."""
    declarations = engine.get_declarations()
    created = {layer.view for declaration in declarations for layer in declaration.writes if layer.type == TEXT}
    roles = {declaration.view for declaration in declarations}.union(mapped_roles)
    return sorted(roles - created - {INITIAL_VIEW}), sorted(created - {INITIAL_VIEW})


def _build_capabilities(
    reads: Iterable[Layer],
    writes: Iterable[Layer],
    input_views: Iterable[str],
    output_views: Iterable[str],
    languages: Iterable[str] = (),
) -> Element:
    inputs, outputs = (
        dict.fromkeys(layer.name for layer in layers if layer.type != TEXT) for layers in (reads, writes)
    )
    capability = E.capability(
        E.inputs(*map(_build_layer, inputs)),
        E.outputs(*(_build_layer(name, allAnnotatorFeatures="true") for name in outputs)),
        *_build_optional("inputSofas", map(E.sofaName, input_views)),
        *_build_optional("outputSofas", map(E.sofaName, output_views)),
        *_build_optional("languagesSupported", map(E.language, languages)),
    )
    return E.capabilities(capability)


def _build_layer(name: str, **type_attributes: str) -> Element:
    return E.feature(name) if ":" in name else E.type(name, **type_attributes)


def _build_pipeline(pipeline: Pipeline) -> Element:
    # An aggregate cannot have a type system, so the first primitive holds the types of all.
    types = iter([E.typeSystemDescription(build_types_element(merge_types(pipeline.types, load_built_in_types())))])
    root = _build_aggregate(pipeline.name, pipeline.steps, "", types)
    metadata = root.find("{*}analysisEngineMetaData")
    metadata.insert(1, E.description(pipeline.description))
    capabilities = metadata.find("{*}capabilities")
    for section in _build_index_sections(pipeline.indexes):
        capabilities.addprevious(section)
    capabilities.find("*/{*}inputs").extend(map(_build_layer, sorted(pipeline.inputs.layers)))
    if set(_list_sofas(pipeline.steps)[0]) != pipeline.inputs.views:
        capabilities.set(INPUT_VIEWS_ATTRIBUTE, " ".join(map(quote, sorted(pipeline.inputs.views))))
    for configuration in _build_optional("resourceManagerConfiguration", _build_resources(pipeline)):
        metadata.addnext(configuration)
    return root


def _build_aggregate(name: str, steps: Sequence[Step], prefix: str, types: Iterator[Element]) -> Element:
    """Keys keep their slashes. Only the steps that a flow controller routes form a nested aggregate."""
    delegates: dict[str, Element] = {}
    controller_key, mappings, index = None, [], 0
    while index < len(steps):
        step, key = steps[index], steps[index].key.removeprefix(prefix)
        if isinstance(step.engine, FlowController) and (nested_prefix := get_key_prefix(step)) != prefix:
            nested_steps, key = [step, *list_routed_steps(step, steps)], nested_prefix.removeprefix(prefix)[:-1]
            delegates[key] = _build_aggregate(key, nested_steps, nested_prefix, types)
            index += len(nested_steps)
            continue
        if index == 0 and isinstance(step.engine, FlowController):
            controller_key = key
        delegates[key] = _build_primitive(type(step.engine), dict(step.engine), next(types, None), step.views)
        for role, view in step.views.items():
            mappings.append(E.sofaMapping(E.componentKey(key), E.componentSofaName(role), E.aggregateSofaName(view)))
        index += 1
    controllers = [E.flowController(delegates.pop(controller_key), key=controller_key)] if controller_key else []
    return E.analysisEngineDescription(
        E.frameworkImplementation(PYTHON_FRAMEWORK),
        E.primitive("false"),
        E.delegateAnalysisEngineSpecifiers(*(E.delegateAnalysisEngine(delegates[key], key=key) for key in delegates)),
        *controllers,
        E.analysisEngineMetaData(
            E.name(name),
            E.flowConstraints(E.fixedFlow(*map(E.node, delegates))),
            _build_capabilities((), (layer for step in steps for layer in step.writes), *_list_sofas(steps)),
            *_build_operational_properties(type(step.engine) for step in steps),
        ),
        *_build_optional("sofaMappings", mappings),
    )


def _list_sofas(steps: Sequence[Step]) -> tuple[list[str], list[str]]:
    """Java requires an aggregate to declare exactly the views that its delegates receive, and those they create."""
    received, created = set(), set()
    for step in (step for step in steps if not isinstance(step.engine, FlowController)):
        input_roles, output_roles = _list_roles(type(step.engine), step.views)
        received |= {step.views.get(role, role) for role in input_roles} | ({step.initial_view} - {INITIAL_VIEW})
        created |= {step.views.get(role, role) for role in output_roles}
    return sorted(received - created), sorted(created)


def _build_resources(pipeline: Pipeline) -> list[Element]:
    names = {
        f"{step.key}/{key}": name
        for step in pipeline.steps
        for key in step.engine.get_resources()
        if (name := step.get_resource_name(key)) != key or name in pipeline.bindings
    }
    resources = []
    for name in sorted(set(names.values())):
        url = E.fileUrl(pipeline.bindings.get(name, ""), {VERBATIM_ATTRIBUTE: "true"})  # Empty for the default.
        resources.append(E.externalResource(E.name(name), E.description(), E.fileResourceSpecifier(url)))
    bindings = (E.externalResourceBinding(E.key(key), E.resourceName(name)) for key, name in names.items())
    return [*_build_optional("externalResources", resources), *_build_optional("externalResourceBindings", bindings)]


def _build_index_sections(indexes: Indexes) -> Iterator[Element]:
    if indexes.priorities:
        yield E.typePriorities(E.priorityLists(*(E.priorityList(*map(E.type, names)) for names in indexes.priorities)))
    if indexes.definitions:
        yield E.fsIndexCollection(E.fsIndexes(*map(_build_index, indexes.definitions)))


def _build_index(index: Index) -> Element:
    keys = (
        E.fsIndexKey(
            E.featureName(key.feature) if key.feature else E.typePriority(),
            *([E.comparator("reverse" if key.reverse else "standard")] if key.feature or key.reverse else []),
        )
        for key in index.keys
    )
    return E.fsIndexDescription(E.label(index.label), E.typeName(index.type), E.kind(index.kind), E.keys(*keys))
