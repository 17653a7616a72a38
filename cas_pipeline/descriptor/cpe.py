"""Collection processing engines (CPEs): a reader, the processors that follow it, and their error thresholds."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from cas_pipeline.cas import INITIAL_VIEW, Cas
from cas_pipeline.cas.layer import TEXT
from cas_pipeline.cas.type_xml import parse_file_url
from cas_pipeline.descriptor.nodes import ErrorList, Node
from cas_pipeline.descriptor.resolving import DelegateContext, PipelineResolver
from cas_pipeline.engine import CollectionReader, Inputs, Pipeline, Step
from cas_pipeline.errors import suggest_choice

READER_KEY = "reader"
_ACTIONS = ("continue", "disable", "terminate")
_UNSUPPORTED_PATHS = (
    ("collectionReader/casInitializer", "Let the reader fill the CAS."),
    ("collectionReader/collectionIterator/sofaNameMappings/*", "Let the reader name the views."),
    ("casProcessors/casProcessor/runInSeparateProcess", "Remove it."),
    ("casProcessors/casProcessor/deploymentParameters/*", "It is for remote processors. Remove it."),
)
_IGNORED_TAGS = ("maxConsecutiveRestarts", "timeout", "checkpoint", "timerImpl", "outputQueue")
_IGNORED_ATTRIBUTES = "casPoolSize inputQueueSize outputQueueSize processingUnitThreadCount dropCasOnException"


class ErrorThreshold(NamedTuple):
    """`action` is due once a processor has failed on more than `error_count` of the last `window_size` documents."""

    error_count: int
    window_size: int
    action: str
    """One of "continue", "disable" (continue without the processor) and "terminate"."""


@dataclass(frozen=True)
class Cpe:
    reader: Step
    pipeline: Pipeline
    """The name of a processor is its key, or the first part of the keys of its steps."""
    thresholds: Mapping[str, ErrorThreshold]
    """By processor name."""
    limit: int | None = None
    """The number of documents to process, or None for all."""
    notes: tuple[str, ...] = ()
    """Messages for the user about elements that have no effect."""

    def iter_documents(self) -> Iterator[tuple[str, Cas]]:
        """Yield the reader's documents with their names, as CASes with the pipeline's types."""
        assert isinstance(self.reader.engine, CollectionReader)
        with self.reader.wrap_errors():
            for name, document in islice(self.reader.engine.read(), self.limit):
                if isinstance(document, str):
                    yield str(name), Cas(document, typesystem=self.pipeline.typesystem)
                else:
                    yield str(name), self.pipeline.copy_documents([document])[0]


def resolve_cpe(root: Node, resolver: PipelineResolver) -> Cpe | None:
    """Return None if errors prevent building a pipeline."""
    errors = resolver.errors
    for node, remedy in _iter_unsupported_nodes(root):
        tag = node.tag
        errors.append(node.create_error(t"<{tag}> is not supported.", code="unsupported-element", remedy=remedy))
    for configuration in root.find_all("resourceManagerConfiguration"):
        with errors.catch_errors():
            resolver.add_resources(_read_include(configuration, resolver), "")
    processors = [(node.get("name").replace("/", "_"), node) for node in root.find_all("casProcessors/casProcessor")]
    readers = [
        step for node in root.find_all("*/collectionIterator") for step in _resolve_steps(READER_KEY, node, resolver)
    ]
    steps = [step for key, node in processors for step in _resolve_steps(key, node, resolver)]
    if (pipeline := resolver.create_pipeline(readers + steps, root)) is None or not readers:
        return None
    reader, *steps = pipeline.steps
    if len(readers) > 1 or not isinstance(reader.engine, CollectionReader):
        message = t"is declared as the collection reader. Make it a subclass of CollectionReader."
        errors.append(reader.create_error(message, code="wrong-base-class"))
    inputs = Inputs(frozenset(layer.name for layer in reader.writes if layer.type != TEXT))
    thresholds = {key: threshold for key, node in processors if (threshold := _parse_threshold(node, errors))}
    pipeline = replace(pipeline, steps=tuple(steps), inputs=inputs, bindings={})
    return Cpe(reader, pipeline, thresholds, _parse_limit(root, errors), tuple(_iter_notes(root)))


def _iter_unsupported_nodes(root: Node) -> Iterator[tuple[Node, str]]:
    """Yield each unsupported element with a remedy."""
    yield from ((node, remedy) for path, remedy in _UNSUPPORTED_PATHS for node in root.find_all(path))
    for processor in root.find_all("casProcessors/casProcessor"):
        if processor.get("deployment") not in ("", "integrated"):
            yield processor, f"Its deployment is '{processor.get('deployment')}', but only 'integrated' runs here."
        yield from ((node, "Use a flow controller.") for node in processor.find_all("filter") if node.content)
    for tag, defaults in (("startAt", ("", "0", "1")), ("deployAs", ("", "immediate", "single-threaded"))):
        yield from ((node, "Remove it.") for node in root.find_all(f"cpeConfig/{tag}") if node.content not in defaults)


def _iter_notes(root: Node) -> Iterator[str]:
    names = [f"<{tag}>" for tag in _IGNORED_TAGS if root.element.find(".//{*}" + tag) is not None]
    names += [name for node in root.find_all("casProcessors") for name in _IGNORED_ATTRIBUTES.split() if node.get(name)]
    if names:
        yield f"{root.file}: These configure Java's runner, and have no effect here: {', '.join(names)}."


def _read_include(node: Node, resolver: PipelineResolver) -> Node:
    """Read the file of the attribute href, in which ${NAME} is an environment variable."""
    href = os.path.expandvars(node.get("href"))
    if not (path := node.file.parent / parse_file_url(href)).is_file():
        remedy = "Set the environment variable." if "${" in href else "It is a path relative to this file."
        raise node.create_error(t"The href {href!r} was not found.", code="import-not-found", remedy=remedy)
    return resolver.reader.read_root(path)


def _resolve_steps(key: str, node: Node, resolver: PipelineResolver) -> list[Step]:
    with resolver.catch_failure(f"{key}/", node):
        if (source := node.find_first("descriptor/import", "descriptor/include")) is None:
            raise node.create_error("The <descriptor> requires an <import>.", code="missing-element")
        root = resolver.reader.read_import(source) if source.tag == "import" else _read_include(source, resolver)
        component = resolver.reader.read_component(root)
        resolver.errors += component.parameters.iter_setting_errors(node)
        views = {
            mapping.get("componentSofaName") or INITIAL_VIEW: mapping.get("cpeSofaName")
            for mapping in node.find_all("sofaNameMappings/*")
        }
        settings = list(component.parameters.iter_settings(node))
        return resolver.resolve_steps(component, DelegateContext(node, f"{key}/", views, settings, (node.file.parent,)))
    return []


def _parse_threshold(processor: Node, errors: ErrorList) -> ErrorThreshold | None:
    if (node := processor.find_first("errorHandling/errorRateThreshold")) is None:
        return None
    if (action := node.get("action")) not in _ACTIONS:
        suggestion = suggest_choice(action, _ACTIONS)
        errors.append(node.create_error(t"The action {action!r} is unknown. {suggestion}", code="unknown-action"))
    if rate := re.fullmatch(r"\s*(\d{1,18})\s*/\s*([1-9]\d{0,17})\s*", node.get("value")):
        return ErrorThreshold(int(rate[1]), int(rate[2]), action)
    message = "Write the threshold as errors/documents, such as 3/1000."
    errors.append(node.create_error(message, code="invalid-error-threshold"))
    return None


def _parse_limit(root: Node, errors: ErrorList) -> int | None:
    node = root.find_first("cpeConfig/numToProcess")
    if node and re.fullmatch(r"\d{1,18}", node.content):
        return int(node.content)
    if node and node.content not in ("-1", ""):
        message = "<numToProcess> must be a number of documents, or -1 for all."
        errors.append(node.create_error(message, code="invalid-number"))
    return None
