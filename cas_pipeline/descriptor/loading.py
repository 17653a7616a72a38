"""Loading and checking descriptors."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack, cast

from cas_pipeline.cas.layer import Layer
from cas_pipeline.descriptor.cpe import Cpe, resolve_cpe
from cas_pipeline.descriptor.nodes import Node
from cas_pipeline.descriptor.parameters import list_language_fallbacks
from cas_pipeline.descriptor.reading import IMPORTABLE_SECTIONS, DescriptorReader, find_descriptor
from cas_pipeline.descriptor.resolving import DelegateContext, LoadOptions, PipelineResolver
from cas_pipeline.descriptor.validation import COMPONENTS, iter_java_cpe_errors, iter_java_errors
from cas_pipeline.engine import CollectionReader, Pipeline
from cas_pipeline.engine.indexes import check_type_name
from cas_pipeline.errors import OptionRef, UserError, UserErrorGroup
from cas_pipeline.io.decoding import read_xml

MAX_CHECKED_LANGUAGES = 100
_CPE_TAG = "cpeDescription"


class CheckResult(NamedTuple):
    """The result of `check_descriptor`."""

    pipeline: Pipeline | None
    """None if errors prevent building it, or if the descriptor is a type system or another importable section."""
    problems: list[UserError]
    notes: list[str]
    """Messages about what is valid, but has no effect."""


def load_pipeline(source: str | Path, **options: Unpack[LoadOptions]) -> Pipeline:
    """Resolve a descriptor into a pipeline. This imports the engine classes, but loads no resource.

    Args:
        source: The path of a descriptor, or the name of a built-in pipeline or engine.
        settings: Parameter values by keys such as "outer/inner/parameter". Text is converted to the parameter's type.
        settings_files: UIMA external settings files.
        datapath: Directories in which imports by name, engine modules and resource files are searched.
        bind: The location of each resource, by name.
        language: Selects parameter groups, the delegates of a capability-language flow, and resource files.
        registered_only: Read no other file, and import only registered engines and `modules`.
        modules: Import names or .py files of the modules that `registered_only` allows.

    Returns:
        The pipeline, with all aggregates flattened into steps.

    Raises:
        UserError: Lists all problems of the descriptor.

    Example:
        load_pipeline("comic", settings={"givenness/ignore_case": False}, language="de")
    """
    if is_cpe(source):
        raise UserError("This CPE has its own reader. Give it to 'run', without inputs.", source, code="unexpected-cpe")
    return cast("Pipeline", _resolve_or_raise(source, options))


def load_cpe(source: str | Path, **options: Unpack[LoadOptions]) -> Cpe:
    """Like `load_pipeline`, for a CPE. In `settings`, the reader's key is "reader" and a processor's is its name."""
    if not is_cpe(source):
        raise UserError("This is not a CPE: its root is not <cpeDescription>.", source, code="not-a-cpe")
    return cast("Cpe", _resolve_or_raise(source, options))


def is_cpe(source: str | Path) -> bool:
    return _read_root_tag(source) == _CPE_TAG


def _read_root_tag(source: str | Path) -> str:
    return Node(read_xml(path := find_descriptor(source)), path).tag


def _resolve_or_raise(source: str | Path, options: LoadOptions) -> Pipeline | Cpe | None:
    result = _resolve_source(source, resolver := PipelineResolver(options))
    if resolver.errors:
        raise UserErrorGroup(resolver.errors)
    if languages := ", ".join(sorted(resolver.distinguished_languages)):
        message, remedy = t"The descriptor depends on the language ({languages}).", t"Give {OptionRef('language')}."
        raise UserError(message, source, code="missing-language", remedy=remedy)
    return result


def _resolve_source(source: str | Path, resolver: PipelineResolver) -> Pipeline | Cpe | None:
    if (root := resolver.reader.read_root(find_descriptor(source))).tag == _CPE_TAG:
        return resolve_cpe(root, resolver)
    steps = resolver.resolve_steps(resolver.reader.read_component(root), DelegateContext(root))
    return resolver.create_pipeline(steps, root)


def check_syntax(
    source: str | Path, datapath: Sequence[str | Path] = (), settings_files: Sequence[str | Path] = ()
) -> list[UserError]:
    """Return the errors that Apache UIMA would report. As there, no engine is loaded, and no import of a CPE."""
    reader = DescriptorReader(datapath, settings_files)
    with reader.errors.catch_errors():
        root = reader.read_root(find_descriptor(source))
        if root.tag in COMPONENTS:
            reader.read_component(root)
        elif root.tag == _CPE_TAG:
            reader.errors += iter_java_cpe_errors(root)
        elif root.tag in IMPORTABLE_SECTIONS:
            list(reader.expand_imports(root))
        for component in reader.components.values():
            reader.errors += iter_java_errors(component)
            for tag in IMPORTABLE_SECTIONS:
                reader.read_sections(component, tag)
    # Java ignores unknown attributes. Loading reports them, because a misspelled one changes the meaning.
    return _sort_distinct_errors(error for error in reader.errors if error.code != "unknown-attribute")


def check_descriptor(source: str | Path, **options: Unpack[LoadOptions]) -> CheckResult:
    """Find all problems of a descriptor, including those of the static check. No resource is loaded.

    Args:
        source: The path of a descriptor, or the name of a built-in pipeline or engine.
        **options: As for `load_pipeline`. Without `language`, each language that the descriptor names is checked.

    Returns:
        The `pipeline` if it could be built, the `problems` by file and line, and `notes` on what has no effect.

    Example:
        assert check_descriptor("comic", language="de").problems == []
    """
    try:
        if _read_root_tag(source) in IMPORTABLE_SECTIONS:
            errors = check_syntax(source, options.get("datapath", ()), options.get("settings_files", ()))
            return CheckResult(None, errors, [])
        result = _resolve_source(source, resolver := PipelineResolver(options))
    except UserError as error:
        return CheckResult(None, UserErrorGroup([error]).errors, [])
    if len(languages := sorted(resolver.distinguished_languages)) > MAX_CHECKED_LANGUAGES:
        message = t"The descriptor distinguishes more than {MAX_CHECKED_LANGUAGES} languages."
        remedy = t"Give {OptionRef('language')}."
        return CheckResult(None, [UserError(message, source, code="missing-language", remedy=remedy)], [])
    if languages:
        results = [check_descriptor(source, **(options | LoadOptions(language=language))) for language in languages]
        errors = _sort_distinct_errors(error for item in results for error in item.problems)
        return CheckResult(
            results[0].pipeline, errors, list(dict.fromkeys(note for item in results for note in item.notes))
        )
    if (pipeline := result.pipeline if isinstance(result, Cpe) else result) is None:
        return CheckResult(None, _sort_distinct_errors(resolver.errors), [])
    if not (len(pipeline.steps) == 1 and isinstance(pipeline.steps[0].engine, CollectionReader)):
        with resolver.errors.catch_errors():
            pipeline.check(resolver.language and list_language_fallbacks(resolver.language)[-1])
    notes = [f"{file}, line {line}: {note}" for (file, line), note in _iter_notes(resolver, pipeline)]
    notes += result.notes if isinstance(result, Cpe) else ()
    return CheckResult(pipeline, _sort_distinct_errors(resolver.errors), list(dict.fromkeys(notes)))


def _sort_distinct_errors(errors: Iterable[UserError]) -> list[UserError]:
    distinct = {str(error): error for error in errors}.values()
    return sorted(distinct, key=lambda error: (str(error.file), line if isinstance(line := error.location, int) else 0))


def _iter_notes(resolver: PipelineResolver, pipeline: Pipeline) -> Iterator[tuple[tuple[Path, int], str]]:
    settings = resolver.reader.external_settings
    for name, assignment in settings.assignments.items():
        if name not in settings.expanded_texts:
            yield assignment.location, f"No parameter has the <externalOverrideName> '{name}'."
    for component in resolver.visited_components:
        for key, node in component.delegate_nodes.items():
            if key not in (*component.flow, component.controller_key):
                yield node.location, f"'{key}' is not in the flow, so it never runs."
        for node in component.metadata.find_all("capabilities/capability/mimeTypesSupported/*"):
            yield node.location, "MIME types are not compared: engines receive every document."
        for node in component.metadata.find_all("capabilities/capability/*/type"):
            if error := check_type_name(Layer.parse("", node.content).type, pipeline.typesystem):
                yield node.location, error.message
