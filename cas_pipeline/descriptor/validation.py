"""The rules for a descriptor: its grammar, and how its parts relate to each other and to its engine classes."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files

from cas_pipeline.cas import INITIAL_VIEW
from cas_pipeline.descriptor.component import INPUT_SOFAS, OUTPUT_SOFAS, Component
from cas_pipeline.descriptor.nodes import Node
from cas_pipeline.descriptor.parameters import Parameter
from cas_pipeline.engine import CasConsumer, CasMultiplier, CollectionReader, FlowController, Step
from cas_pipeline.errors import UserError, suggest_choice

_GRAMMAR = tomllib.loads(files("cas_pipeline.descriptor").joinpath("grammar.toml").read_text("utf-8"))
COMPONENTS, REMOTE_SPECIFIERS = _GRAMMAR["components"], _GRAMMAR["remote_specifiers"]
ROOTS = COMPONENTS | REMOTE_SPECIFIERS | _GRAMMAR["other_roots"]
_CONTENT = ROOTS | _GRAMMAR["elements"]
_ALLOWED_VALUES = {tag: values.split() for tag, values in _GRAMMAR["values"].items()}
_AGGREGATE_PATHS = (
    "delegateAnalysisEngineSpecifiers/*",
    "flowController",
    "sofaMappings/*",
    "*/flowConstraints/*/node",
)
_BASE_CLASSES = frozendict(
    collectionReaderDescription=CollectionReader,
    casConsumerDescription=CasConsumer,
    flowControllerDescription=FlowController,
)
_NUMERIC_CPE_ATTRIBUTES = (  # The path, the attribute, and whether it is required.
    ("casProcessors", "processingUnitThreadCount", True),
    ("casProcessors", "casPoolSize", False),
    ("*/casProcessor/errorHandling/errorRateThreshold", "value", True),
    ("*/casProcessor/errorHandling/maxConsecutiveRestarts", "value", True),
    ("*/casProcessor/errorHandling/timeout", "max", True),
    ("*/casProcessor/checkpoint", "batch", False),
)
_NUMBER = re.compile(r"-?\d+(/\d+)?")


def iter_grammar_errors(node: Node, parent_tag: str = "") -> Iterator[UserError]:
    tag, children = node.tag, node.find_all()
    entry = _CONTENT.get(f"{parent_tag}/{tag}", _CONTENT.get(tag, ""))
    quantifiers = {part.rstrip("!*"): part[-1] for part in entry.split()}
    counts = Counter([child.tag for child in children] + ["@" + name for name in node.element.attrib])
    for name, quantifier in quantifiers.items():
        if quantifier == "!" and name not in counts:
            required = f"the attribute '{name[1:]}'" if name.startswith("@") else f"a <{name}>"
            yield node.create_error(t"<{tag}> requires {required}.", code="missing-element")
        elif quantifier != "*" and counts[name] > 1:
            message = t"<{tag}> can have only one <{name}>. Merge them, or remove one."
            yield node.find_all(name)[1].create_error(message, code="repeated-element")
    for name in node.element.attrib:
        if "@" + name not in quantifiers and not name.startswith("{"):
            suggestion = suggest_choice(name, [known[1:] for known in quantifiers if known.startswith("@")])
            yield node.create_error(t"<{tag}> has no attribute {name!r}. {suggestion}", code="unknown-attribute")
    for child in children:
        if (name := child.tag) in quantifiers:
            yield from iter_grammar_errors(child, tag)
        else:
            suggestion = suggest_choice(name, [known for known in quantifiers if not known.startswith("@")])
            yield child.create_error(t"<{name}> is not allowed in <{tag}>. {suggestion}", code="unknown-element")
    if choices := _ALLOWED_VALUES.get(f"{parent_tag}/{tag}", _ALLOWED_VALUES.get(tag)):
        value = node.content
        if (value.lower() if "true" in choices else value) not in choices:
            suggestion = suggest_choice(value, choices)
            yield node.create_error(t"<{tag}> cannot be {value!r}. {suggestion}", code="invalid-element-value")


def iter_component_errors(component: Component) -> Iterator[UserError]:
    """Yield the errors that both Apache UIMA and this framework report."""
    yield from component.parameters.iter_errors()
    yield from _iter_aggregate_errors(component) if component.is_aggregate else _iter_primitive_errors(component)


def _iter_primitive_errors(primitive: Component) -> Iterator[UserError]:
    for parameter in primitive.parameters.declarations:
        for node, _, _ in parameter.iter_overrides():
            message = t"Only the parameter of an aggregate can override another, so {parameter.name!r} cannot."
            yield node.create_error(message, code="invalid-override")
    if misplaced := primitive.node.find_first(*_AGGREGATE_PATHS):
        message = t"<{misplaced.tag}> is allowed only in an aggregate. Set <primitive> to false, or remove it."
        yield misplaced.create_error(message, code="misplaced-element")


def _iter_aggregate_errors(aggregate: Component) -> Iterator[UserError]:
    if types := aggregate.metadata.find_first("typeSystemDescription"):
        message = "An aggregate has the types of its delegates. Move <typeSystemDescription> into one of them."
        yield types.create_error(message, code="misplaced-element")
    for node in aggregate.metadata.find_all("flowConstraints/*/node"):
        if node.content not in aggregate.delegate_nodes.keys() - {aggregate.controller_key}:
            yield _create_unknown_delegate_error(node, node.content, aggregate)
    for parameter in aggregate.parameters.declarations:
        yield from _iter_override_errors(parameter, aggregate)
    mapped_views: dict[tuple[str, str], str] = {}
    for node, key, role, view in aggregate.iter_sofa_mappings():
        if key not in aggregate.delegate_nodes:
            yield _create_unknown_delegate_error(node, key, aggregate)
        elif key in aggregate.delegates and role not in (roles := [INITIAL_VIEW, *aggregate.delegates[key].sofas]):
            suggestion = suggest_choice(role, roles)
            yield node.create_error(t"{key!r} declares no sofa {role!r}. {suggestion}", code="unknown-sofa")
        if (first_view := mapped_views.setdefault((key, role), view)) != view:
            remedy = "Remove one mapping."
            cause = t"The sofa {role!r} of {key!r} is already mapped to {first_view!r}."
            yield node.create_error(cause, code="duplicate-sofa-mapping", remedy=remedy)


def _create_unknown_delegate_error(node: Node, delegate: str, aggregate: Component) -> UserError:
    suggestion = suggest_choice(delegate, aggregate.delegate_nodes.keys() - {delegate})
    return node.create_error(t"There is no delegate {delegate!r}. {suggestion}", code="unknown-delegate")


def _iter_override_errors(declaration: Parameter, aggregate: Component) -> Iterator[UserError]:
    if not (overrides := list(declaration.iter_overrides())):
        yield declaration.node.create_error(
            t"The aggregate's parameter {declaration.name!r} overrides nothing. "
            t"Add <overrides> with <parameter>delegate/parameter</parameter>.",
            code="invalid-override",
        )
    for node, key, parameter in overrides:
        if not key:
            yield node.create_error(t"Write the override {parameter!r} as delegate/parameter.", code="invalid-override")
        elif key not in aggregate.delegate_nodes:
            yield _create_unknown_delegate_error(node, key, aggregate)
        elif delegate := aggregate.delegates.get(key):
            if not (groups := delegate.parameters.get_groups(parameter)):
                suggestion = suggest_choice(parameter, delegate.parameters.names)
                message = t"{key!r} has no parameter {parameter!r}. {suggestion}"
                yield node.create_error(message, code="unknown-parameter")
            elif (group := declaration.group) and groups.isdisjoint({None, group}):
                message = t"{key!r} does not declare {parameter!r} in the group {group!r}. Add it there."
                yield node.create_error(message, code="parameter-group-mismatch")


def iter_class_errors(component: Component, steps: Sequence[Step], language: str | None) -> Iterator[UserError]:
    """Yield the contradictions between the descriptor `component` and the engines of its `steps`."""
    tag, location = component.node.tag, component.node.location
    if tag == "casInitializerDescription":
        remedy = "Let the collection reader fill the CAS."
        yield UserError("CAS initializers are not supported.", *location, code="unsupported-element", remedy=remedy)
    if (base_class := _BASE_CLASSES.get(tag)) and not isinstance(engine := steps[0].engine, base_class):
        message = t"<{tag}> requires a subclass of {base_class.__name__}, which {type(engine).__name__} is not."
        yield UserError(message, *location, code="wrong-base-class")
    # If an engine does not support the language either, the static check reports that, with the engine's name.
    is_unsupported = component.languages and not component.list_capabilities(language)
    if is_unsupported and all(step.engine.supports_language(language) for step in steps):
        node = component.metadata.find_all("capabilities/capability/languagesSupported")[0]
        message = t"The descriptor does not support the language {language!r}. Add it, or choose another."
        yield node.create_error(message, code="unsupported-language")
    if flag := component.metadata.find_first("operationalProperties/outputsNewCASes"):
        is_set = flag.content.lower() == "true"
        multiplier = next((step.key for step in steps if isinstance(step.engine, CasMultiplier)), None)
        if multiplier and not is_set:
            message = t"{multiplier!r} is a CAS multiplier, whose CASes are always output. Set this to true."
            yield flag.create_error(message, code="wrong-multiplier-flag")
        elif is_set and not (multiplier or component.is_aggregate or base_class):
            message = t"Only a subclass of CasMultiplier outputs new CASes. Set this to false."
            yield flag.create_error(message, code="wrong-multiplier-flag")


def iter_controller_errors(step: Step, is_declared_controller: bool) -> Iterator[UserError]:
    if is_declared_controller and not isinstance(step.engine, FlowController):
        message = t"is declared as the flow controller. Make it a subclass of FlowController."
        yield step.create_error(message, code="wrong-base-class")
    if not is_declared_controller and isinstance(step.engine, FlowController):
        message = t"is a flow controller. Name it in <flowController>, not among the delegates."
        yield step.create_error(message, code="misplaced-step")


def iter_java_errors(component: Component) -> Iterator[UserError]:
    """Yield the errors that only Apache UIMA reports. Here, the static check verifies the views more exactly."""
    if not component.is_aggregate or len(component.delegates) < len(component.delegate_nodes):
        return
    yield from _iter_java_sofa_errors(component)
    for declaration in component.parameters.declarations:
        for node, key, parameter in declaration.iter_overrides():
            groups = component.delegates[key].parameters.get_groups(parameter) if key in component.delegates else ()
            if groups and (declaration.group is None) != (None in groups):
                message = t"Apache UIMA requires {parameter!r} and its override to be in the same group, or in none."
                yield node.create_error(message, code="parameter-group-mismatch")


def _iter_java_sofa_errors(aggregate: Component) -> Iterator[UserError]:
    """An aggregate must declare exactly the sofas of its delegates."""
    used_views = set()
    for key, delegate in aggregate.delegates.items():
        if key == aggregate.controller_key:
            continue
        views = aggregate.get_delegate_views(key)
        if INITIAL_VIEW in views and delegate.list_capabilities(None):
            used_views.add(views[INITIAL_VIEW])
        for path in (INPUT_SOFAS, OUTPUT_SOFAS):
            declared_views = aggregate.sofas if path == INPUT_SOFAS else aggregate.get_capability_texts(path)
            for view in (views.get(role, role) for role in delegate.get_capability_texts(path)):
                used_views.add(view)
                if view not in declared_views:
                    yield aggregate.delegate_nodes[key].create_error(
                        t"{key!r} has the sofa {view!r}, which is not declared. "
                        t"Add it to the aggregate's <{path.partition('/')[0]}>, or map it to a sofa there.",
                        code="undeclared-view",
                    )
    for node in aggregate.metadata.find_all("capabilities/capability/*/sofaName"):
        if (view := node.content) not in used_views:
            message = t"No delegate has the sofa {view!r}. Map one to it, or remove it."
            yield node.create_error(message, code="unused-sofa")


def iter_java_cpe_errors(root: Node) -> Iterator[UserError]:
    for path, attribute, is_required in _NUMERIC_CPE_ATTRIBUTES:
        for node in root.find_all(path):
            if (is_required or node.get(attribute)) and not _NUMBER.fullmatch(node.get(attribute)):
                message = t"Apache UIMA requires a number as the attribute {attribute!r} of <{node.tag}>."
                yield node.create_error(message, code="invalid-number")
    for node in root.find_all("cpeConfig/numToProcess"):
        if not _NUMBER.fullmatch(node.content):
            message = t"Apache UIMA requires a number in <numToProcess>; -1 stands for all."
            yield node.create_error(message, code="invalid-number")
    for node in root.find_all("*/*/descriptor/import"):
        if bool(node.get("location")) == bool(node.get("name")):
            yield node.create_error("An import requires either a location or a name.", code="invalid-import")
