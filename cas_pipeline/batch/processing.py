"""Running a pipeline over documents: `process` for CASes in memory, and the task of `run` and `convert`."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import batched
from pathlib import Path
from typing import NamedTuple, Unpack

import cassis
lazy from pandas import DataFrame, Series

from cas_pipeline.batch.config import PipelineConfig, PipelineOptions, split_options
from cas_pipeline.batch.inputs import Document
from cas_pipeline.batch.runner import MAX_SHARD_DOCUMENTS
from cas_pipeline.batch.tasks import WorkerContext
from cas_pipeline.cas import Cas, TypeSystem, copy_cas, describe_types, write_xmi
from cas_pipeline.cas.descriptions import TypeDescriptions
from cas_pipeline.cas.formats.json_cas import write_json
from cas_pipeline.engine import Pipeline
from cas_pipeline.engine.flow import FlowOutput, States
from cas_pipeline.engine.job import Event, EventKind, format_event_counts
from cas_pipeline.engine.provenance.access import resolve_replaced_types
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name
from cas_pipeline.notes import add_note


def process(
    pipeline: str | Path | Pipeline,
    documents: Iterable[str | cassis.Cas] | DataFrame,
    language: str | None = None,
    *,
    replace: str | Sequence[str] = (),
    **options: Unpack[PipelineOptions],
) -> list[Cas]:
    """Run a pipeline over documents in memory.

    Args:
        pipeline: A built-in name, the path of a descriptor, or a `Pipeline`.
        documents: Texts or CASes, which are not modified, or a DataFrame with a text column.
        language: The language code. It may be omitted if the model has one, or if each CAS states its own.
        replace: The short or full type names of the layers to recompute, whoever wrote them.
        **options: The model, settings and resource bindings of the pipeline.

    Returns:
        New CASes with the layers of the pipeline, in input order.

    Raises:
        UserError: The arguments are invalid, or an engine has failed.

    Example:
        >>> [cas] = process("preprocess", ["The children played."], "en")
    """
    [pipeline_options] = split_options(options, PipelineOptions)
    originals = list(_iter_cases(documents))
    config = PipelineConfig(pipeline, language, **pipeline_options)
    config.check_runnable(config.pipeline)
    replaced_types = resolve_replaced_types(config.pipeline, replace)
    context, results, event_counts = WorkerContext(config.pipeline), [], Counter[Event]()
    if model := config.stored_model:
        model.check_resources(context.get_flow(model.language).resource_versions)
    for cases in batched(config.pipeline.copy_documents(originals), MAX_SHARD_DOCUMENTS, strict=False):
        for _, output in _process_by_language(context, cases, config.language, config.states, replaced_types):
            event_counts.update(event for event in output.events if event.kind is not EventKind.CURRENT_STEP)
            for cas in output.cases:
                config.pipeline.run_consumers(cas)
                results.append(copy_cas(cas, cas.typesystem))
    config.pipeline.complete_collection()
    for message in format_event_counts(event_counts):
        add_note(message)
    return results


def _iter_cases(documents: Iterable[str | cassis.Cas] | DataFrame) -> Iterator[cassis.Cas]:
    if isinstance(documents, str | cassis.Cas | Mapping):
        type_name = type(documents).__name__
        raise UserError(t"documents must be a list or a DataFrame, not a {type_name}.", code="invalid-documents")
    if hasattr(documents, "columns"):
        documents = _select_text_column(documents)
    if hasattr(documents, "notna"):
        values = documents.astype(object).where(documents.notna(), None)  # type: ignore[union-attr]
        documents = [value if isinstance(value, cassis.Cas) else format_cell(value) for value in values]
    for index, document in enumerate(documents):
        if not isinstance(document, str | cassis.Cas):
            type_name = type(document).__name__
            raise UserError(
                t"documents[{index}] has the type {type_name}. Give a text or a CAS.", code="invalid-document-type"
            )
        yield Cas(document) if isinstance(document, str) else document


def _select_text_column(frame: DataFrame) -> Series:
    """In a table of answers, `text` is the reading text and the document is `answer`."""
    keys = [normalize_column_name(str(name)) for name in frame.columns]
    is_answer_table = not {"question", "question_id", "target"}.isdisjoint(keys)
    for name in ("answer", "text") if is_answer_table else ("text", "answer"):
        if keys.count(name) == 1:
            return frame.iloc[:, keys.index(name)]
    indices = [index for index, key in enumerate(keys) if key != "id" and frame.dtypes.iloc[index].kind in "OU"]
    if len(indices) != 1:
        columns = ", ".join(repr(str(name)) for name in frame.columns[:20])
        raise UserError(
            t"The DataFrame has no unique column 'text', but {columns}. Pass one column, as in frame[name].",
            code="missing-text-column",
        )
    return frame.iloc[:, indices[0]]


def _process_by_language(
    context: WorkerContext, cases: Sequence[Cas], language: str | None, states: States, replaced_types: Collection[str]
) -> list[tuple[str, FlowOutput]]:
    """Return the language and the output of each CAS. The language is the CAS's own unless `language` is given."""
    languages = [language or cas.language for cas in cases]
    if "" in languages and any(step.engine.languages or step.engine.get_resources() for step in context.pipeline.steps):
        raise UserError(
            "The document states no language.", code="missing-language", remedy=t"Give {OptionRef('language')}."
        )
    flows = {code: context.get_flow(code) for code in languages}
    outputs: dict[int, FlowOutput] = {}
    for code, flow in flows.items():
        indices = [index for index, cas_language in enumerate(languages) if cas_language == code]
        flow_outputs = flow.process_documents([cases[index] for index in indices], states, replaced_types)
        outputs.update(zip(indices, flow_outputs, strict=True))
    return [(code, outputs[index]) for index, code in enumerate(languages)]


class ProcessedDocument(NamedTuple):
    input_digest: str
    language: str
    contents: list[bytes]
    """One serialized CAS, unless the pipeline has a CAS multiplier."""
    types: dict[str, TypeDescriptions]
    """The type systems of the contents, by checksum."""
    events: frozenset[Event]


@dataclass(frozen=True)
class DocumentTask:
    """Loads documents, runs the pipeline on them, and serializes the results in the format of `suffix`."""

    suffix: str = ".xmi"
    typesystem: Path | None = None
    language: str | None = None
    states: States = frozendict()
    replaced_types: tuple[str, ...] = ()

    def __call__(self, context: WorkerContext, documents: Sequence[Document]) -> list[ProcessedDocument]:
        digests = list(map(self.compute_input_digest, documents))
        cases = [document.load(self.typesystem, context.pipeline.types, self.language) for document in documents]
        if context.pipeline.steps:
            outputs = _process_by_language(context, cases, self.language, self.states, self.replaced_types)
        else:
            outputs = [("", FlowOutput([cas], frozenset())) for cas in cases]
        write_cas = write_json if self.suffix == ".json" else write_xmi
        results = []
        for digest, (language, output) in zip(digests, outputs, strict=True):
            types = dict(_describe_with_digest(cas.typesystem) for cas in output.cases)
            contents = [write_cas(cas) for cas in output.cases]
            results.append(ProcessedDocument(digest, language, contents, types, output.events))
        return results

    def compute_input_digest(self, document: Document) -> str:
        return hash_values(document.digest(), _hash_types(_TypesByIdentity(document.types(self.typesystem))))

    def list_file_names(self, document: Document, cas_count: int = 1) -> list[str]:
        """The CASes that a multiplier has created from `document` go into a directory."""
        if cas_count == 1:
            return [f"{document.stem}{self.suffix}"]
        width = len(str(cas_count))
        return [f"{document.stem}.parts/{number:0{width}}{self.suffix}" for number in range(1, cas_count + 1)]


@lru_cache(maxsize=64)
def _describe_with_digest(type_system: TypeSystem) -> tuple[str, TypeDescriptions]:
    types = describe_types(type_system)
    return hash_values(types), types


@dataclass(eq=False)
class _TypesByIdentity:
    """A cache key. Documents with one type system share the object, and hashing its hundreds of types is slow."""

    types: TypeDescriptions

    def __hash__(self) -> int:
        return id(self.types)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _TypesByIdentity) and other.types is self.types


@lru_cache(maxsize=64)
def _hash_types(key: _TypesByIdentity) -> str:
    return hash_values(key.types)
