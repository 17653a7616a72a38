"""`run` and `convert`: from collections of CAS files, texts and answer tables to directories of CAS files."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from itertools import islice, starmap
from pathlib import Path, PurePosixPath
from typing import Unpack

from cas_pipeline.assessment.data.kinds import list_engine_kinds
from cas_pipeline.assessment.readers.documents import TableFinder
from cas_pipeline.batch.cas_writer import TYPE_SYSTEM
from cas_pipeline.batch.collection_run import OUTDATED_FILE, CollectionRun, RunSummary
from cas_pipeline.batch.config import PipelineConfig, PipelineOptions, split_options
from cas_pipeline.batch.csv_output import FAILURES_FILE
from cas_pipeline.batch.inputs import Document, DocumentCollection, SerializedCas, assign_unique_stems, list_input_paths
from cas_pipeline.batch.model import Model
from cas_pipeline.batch.outputs import RUN_COMMAND, RunOutput
from cas_pipeline.batch.processing import DocumentTask
from cas_pipeline.batch.runner import RunOptions, estimate_size
from cas_pipeline.cas import describe_types, get_type_system
from cas_pipeline.cas.descriptions import TypeDescriptions, merge_types
from cas_pipeline.cas.sources import TypeFile, find_sources, find_type_file, get_type_file, load_type_system
from cas_pipeline.descriptor import is_cpe, load_cpe
from cas_pipeline.engine import Pipeline
from cas_pipeline.engine.provenance.access import resolve_replaced_types
from cas_pipeline.engine.slicing import sliced
from cas_pipeline.errors import UserError
from cas_pipeline.inception.project import find_unreadable_exports
from cas_pipeline.io.archives import Location
from cas_pipeline.io.discovery import expand_patterns
from cas_pipeline.io.output_directory import OutputDirectory
from cas_pipeline.io.outputs import STATE_DIRECTORY, check_directory, open_output_directory

type InputPaths = str | Path | Sequence[str | Path]


class Options(PipelineOptions, RunOptions, total=False):
    """The further keyword arguments of `run`."""


def run(
    descriptor: str | Path | Pipeline,
    inputs: InputPaths = (),
    language: str | None = None,
    *,
    out: str | Path,
    typesystem: str | Path | None = None,
    start: str | None = None,
    until: str | None = None,
    replace: str | Sequence[str] = (),
    **options: Unpack[Options],
) -> RunSummary:
    """Run a pipeline over a collection, and write each document as XMI.

    A document is skipped if an earlier run has written it from the same input, pipeline and resources.

    Args:
        descriptor: A built-in name, the path of a descriptor or a CPE, or a `Pipeline`.
        inputs: Files, directories, ZIPs or patterns of CAS files, texts and answer tables. A CPE takes none.
        language: The language code. It may be omitted if the model has one, or if each CAS states its own.
        out: The output directory.
        typesystem: A type system file that replaces the one beside each input.
        start: The key of the first delegate to run.
        until: The key of the last delegate to run.
        replace: The short or full type names of the layers to recompute, whoever wrote them.
        **options: The model, settings and resource bindings of the pipeline, and the workers.

    Returns:
        The document counts, and the documents that failed.

    Raises:
        UserError: The run cannot start, or the output cannot be written.

    Example:
        >>> run("preprocess", "texts", "en", out="parsed").failures
        {}
    """
    pipeline_options, run_options = split_options(options, PipelineOptions, RunOptions)
    config, cpe = PipelineConfig(descriptor, language, **pipeline_options), None
    if not isinstance(descriptor, Pipeline) and is_cpe(descriptor):
        cpe = load_cpe(descriptor, **config.load_options)
        if inputs:
            raise UserError("This CPE has its own reader. Omit the inputs.", descriptor, code="inputs-with-cpe")
        config = dataclasses.replace(config, source=cpe.pipeline, settings={}, settings_files=(), bind={})
    pipeline = sliced(config.pipeline, start, until) if start or until else config.pipeline
    config.check_runnable(pipeline)
    replaced_types = resolve_replaced_types(pipeline, replace)
    task = DocumentTask(".xmi", _check_type_file(typesystem), config.language, config.states, replaced_types)
    config_paths = list_input_paths((), [descriptor, typesystem], options)
    if cpe is None:
        return _run_on_files(pipeline, inputs, task, Path(out), run_options, config_paths, config.stored_model)
    with _open_run_output(Path(out), config_paths) as directory:
        return CollectionRun(
            pipeline,
            lambda: assign_unique_stems(starmap(SerializedCas.from_cas, cpe.iter_documents())),
            task,
            RunOutput(directory, task.suffix),
            run_options,
            config.stored_model,
            cpe.notes,
            thresholds=cpe.thresholds,
        ).process_collection()


def convert(
    inputs: InputPaths,
    language: str | None = None,
    *,
    out: str | Path,
    to: str = "xmi",
    typesystem: str | Path | None = None,
    **options: Unpack[RunOptions],
) -> RunSummary:
    """Write each document of a collection as XMI or JSON CAS.

    Args:
        inputs: Files, directories, ZIPs or patterns of CAS files, texts and answer tables.
        language: The language code. Answer tables require it, and it helps to decode text files.
        out: The output directory.
        to: "xmi" or "json".
        typesystem: A type system file that replaces the one beside each input.
        **options: The workers.

    Returns:
        The document counts, and the documents that failed.

    Raises:
        UserError: The conversion cannot start, or the output cannot be written.

    Example:
        >>> convert("parsed", out="json", to="json").failures
        {}
    """
    if to.lower() not in ("xmi", "json"):
        raise UserError(t"The format '{to}' is unknown. Choose xmi or json.", code="unknown-output-format")
    task = DocumentTask(f".{to.lower()}", _check_type_file(typesystem), language and language.lower())
    [run_options] = split_options(options, RunOptions)
    config_paths = list_input_paths((), typesystem)
    return _run_on_files(Pipeline([], "convert"), inputs, task, Path(out), run_options, config_paths)


def _check_type_file(typesystem: str | Path | None) -> Path | None:
    """Return the absolute path. An invalid file raises one error here, instead of failing every document."""
    if typesystem is None:
        return None
    load_type_system(get_type_file(typesystem), (), ())
    return Path(typesystem).absolute()


def _open_run_output(path: Path, input_paths: Sequence[Path]) -> AbstractContextManager[OutputDirectory]:
    names = [FAILURES_FILE, OUTDATED_FILE]
    return open_output_directory(path, RUN_COMMAND, input_paths, names, reusable_suffixes=(".xmi", ".json"))


def _run_on_files(
    pipeline: Pipeline,
    inputs: InputPaths,
    task: DocumentTask,
    output_path: Path,
    options: RunOptions,
    config_paths: Sequence[Path],
    model: Model | None = None,
) -> RunSummary:
    """`config_paths` are the files that the run reads besides its documents."""
    check_directory(output_path)
    paths = expand_patterns([inputs] if isinstance(inputs, str | Path) else inputs)
    if not paths:
        raise UserError("There are no inputs. Name the files, directories or ZIPs to read.", code="missing-inputs")
    resolved_output = output_path.resolve()
    collection = _create_collection(paths, TableFinder(task.language, list_engine_kinds(pipeline)), resolved_output)
    document_count, character_count, input_files = _scan_collection(collection, resolved_output)
    export_errors = find_unreadable_exports(paths)
    if not document_count and export_errors:
        raise export_errors[0]
    if not document_count:
        raise UserError(
            "This input has no documents. Give XMI, JSON CAS, .txt files or answer tables.",
            paths[0],
            code="no-documents",
        )
    with _open_run_output(output_path, [*config_paths, *input_files]) as directory:
        output = RunOutput(directory, task.suffix, paths)
        has_inputs = bool(input_files) or any(path.resolve().is_relative_to(resolved_output) for path in config_paths)
        _check_outputs(collection, task, pipeline, output, has_inputs)
        notes = [str(error) for error in export_errors]
        return CollectionRun(
            pipeline, collection.__iter__, task, output, options, model, notes, document_count, character_count
        ).process_collection()


def _create_collection(paths: Sequence[Path], tables: TableFinder, output_path: Path) -> DocumentCollection:
    def find_documents(path: Path) -> Iterator[Document]:
        yield from () if tables.is_table(path) else find_sources([path])
        yield from tables.find(path)

    resolved_paths = [path.resolve() for path in paths]
    if output_path in resolved_paths:
        raise UserError("The output directory is also an input. Choose another.", output_path, code="output-is-input")
    # An output directory inside an input directory is excluded, or each run would read the previous one's results.
    has_results = (output_path / STATE_DIRECTORY).is_dir()
    excludes_output = has_results and not any(path.is_relative_to(output_path) for path in resolved_paths)
    is_in_output = cache(lambda directory: directory.resolve().is_relative_to(output_path))
    return DocumentCollection(
        paths,
        find_documents,
        lambda document: bool(excludes_output and document.file and is_in_output(document.file.parent)),
    )


def _scan_collection(collection: DocumentCollection, output_path: Path) -> tuple[int, int, set[Path]]:
    """Return the document count, the total size, and the documents' files and type systems in `output_path`."""
    document_count = character_count = 0
    resolve = cache(Path.resolve)
    input_files: set[Path] = set()
    type_file_by_directory: dict[Path, TypeFile | None] = {}
    for document in collection:
        document_count += 1
        character_count += estimate_size([document])
        if document.file:
            directory = resolve(document.file.parent)
            file = document.file.resolve() if document.file.is_symlink() else directory / document.file.name
            if directory.is_relative_to(output_path) or file.is_relative_to(output_path):
                input_files.add(file)
                if ".xmi" in file.suffixes and file.parent not in type_file_by_directory:
                    type_file_by_directory[file.parent] = find_type_file(Location(file))
    input_files.update(type_file.location.file for type_file in type_file_by_directory.values() if type_file)
    return document_count, character_count, input_files


def _check_outputs(
    collection: DocumentCollection, task: DocumentTask, pipeline: Pipeline, output: RunOutput, has_inputs: bool
) -> None:
    """Raise `UserError` if the pipeline's types conflict with the directory's, or an output would replace an input.

    `has_inputs` is whether the output directory contains any input.
    """

    @cache
    def check_types(directory: PurePosixPath, types: TypeDescriptions) -> None:
        output.writer.check_types(str(directory), describe_types(get_type_system(merge_types(types, pipeline.types))))

    for document in islice(collection, 1):
        check_types(document.stem.parent, ())
    for document in collection if has_inputs else ():
        output.directory.check_names(task.list_file_names(document))
        if output.directory.is_input(str(document.stem.parent / TYPE_SYSTEM)):
            try:
                types = document.types(task.typesystem)
            except UserError:
                continue  # The run reports this as a failure of the document.
            check_types(document.stem.parent, types)
