"""One run of a pipeline over a collection, from input files to output files."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice

from cas_pipeline.batch.checkpoints import Checkpoint
from cas_pipeline.batch.csv_output import remove_table, write_failure_list, write_table
from cas_pipeline.batch.inputs import Document
from cas_pipeline.batch.model import Model
from cas_pipeline.batch.outputs import RunOutput
from cas_pipeline.batch.processing import DocumentTask, ProcessedDocument
from cas_pipeline.batch.runner import Runner, RunOptions
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.cas import load_cas
from cas_pipeline.descriptor import ErrorThreshold
from cas_pipeline.engine import CasConsumer, Pipeline
from cas_pipeline.engine.job import Event, format_event_counts
from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.output_directory import OutputError

OUTDATED_FILE = "outdated.csv"


@dataclass
class RunSummary:
    """The result of `run` and `convert`."""

    written: int = 0
    """The number of documents that were processed and written."""
    unchanged: int = 0
    """The number of documents whose output from an earlier run was current."""
    failures: dict[str, str] = field(default_factory=dict)
    """The cause of each failure, by document."""
    failure_codes: dict[str, str] = field(default_factory=dict)
    """The error code of each failure, by document."""
    outdated: list[str] = field(default_factory=list)
    """The files of earlier runs that have other engines or settings, or whose document has failed or was removed."""
    notes: list[str] = field(default_factory=list)


@dataclass
class CollectionRun:
    """Each call of `iter_documents` must yield the same documents. `thresholds` are a CPE's, by processor."""

    pipeline: Pipeline
    iter_documents: Callable[[], Iterable[Document]]
    task: DocumentTask
    output: RunOutput
    options: RunOptions
    model: Model | None = None
    notes: Iterable[str] = ()
    document_count: int | None = None
    character_count: int = 0
    thresholds: Mapping[str, ErrorThreshold] = frozendict()

    def __post_init__(self) -> None:
        self._summary = RunSummary(notes=list(self.notes))
        self._failures: dict[str, Failure] = {}
        self._failed_indices: dict[str, deque[int]] = defaultdict(deque)
        """For each processor, the indices of the documents in its threshold's window on which it has failed."""
        self._is_terminated = False
        self._event_counts = Counter[Event]()
        self._current_settings: set[str] = set()
        """The settings digests of this run: one for each language, and more once a processor has been disabled."""

    def process_collection(self) -> RunSummary:
        start_index: int | None = 0
        while start_index is not None:
            start_index = self._process_documents(start_index)
        if not self._is_terminated:
            self._run_consumers()
        write_failure_list(self.output.directory, self._failures)
        self._summary.failures = {name: failure.cause for name, failure in self._failures.items()}
        self._summary.failure_codes = {name: failure.code for name, failure in self._failures.items()}
        self._summary.notes += format_event_counts(self._event_counts)
        self._report_outdated_files()
        return self._summary

    def _process_documents(self, start_index: int) -> int | None:
        """If a processor is disabled, stop and return the index at which the reduced pipeline continues."""
        steps = tuple(step for step in self.pipeline.steps if not isinstance(step.engine, CasConsumer))
        pipeline, language = replace(self.pipeline, steps=steps, bindings={}), self.task.language
        with Runner(pipeline, language, self.character_count, **self.options) as runner:
            get_settings = cache(partial(self._compute_settings_digest, runner))
            if language:
                versions = runner.get_resource_versions(language)  # A resource that cannot be loaded ends the run.
                if self.model:
                    self.model.check_resources(versions)
            pending_indices = deque[int]()

            def iter_pending_documents() -> Iterator[Document]:
                for index, document in islice(enumerate(self.iter_documents()), start_index, None):
                    if self._reuse_result(document, get_settings):
                        self._summary.unchanged += 1
                    else:
                        pending_indices.append(index)
                        yield document

            for document, result in runner.map(self.task, iter_pending_documents(), "Processing", self.document_count):
                index = pending_indices.popleft()
                failure = result if isinstance(result, Failure) else self._write_result(document, result, get_settings)
                if failure and self._record_failure(document, failure, index):
                    return None if self._is_terminated else index + 1
        return None

    def _compute_settings_digest(self, runner: Runner, language: str) -> str:
        options = self.task.language, self.model and self.model.digest, *self.task.replaced_types
        digest = hash_values(runner.compute_settings_digest(language), *options)
        self._current_settings.add(digest)
        return digest

    def _get_key(self, document: Document) -> str:
        return f"{document.stem}{self.task.suffix}"

    def _reuse_result(self, document: Document, get_settings: Callable[[str], str]) -> bool:
        """Return whether an earlier run has written a current result of `document`."""
        key = self._get_key(document)
        if (checkpoint := self.output.checkpoints.get(key)) is None:
            return False
        try:
            digests = self.task.compute_input_digest(document), get_settings(checkpoint.language)
        except UserError:
            return False
        is_current = self.output.checkpoints.is_current(checkpoint, *digests)
        return is_current and self.output.reuse_files(key, checkpoint, self.output.format_source(document.file))

    def _write_result(
        self, document: Document, result: ProcessedDocument, get_settings: Callable[[str], str]
    ) -> Failure | None:
        names = self.task.list_file_names(document, len(result.contents))
        source = self.output.format_source(document.file)
        checkpoint = Checkpoint(result.input_digest, result.language, get_settings(result.language), names, source)
        try:
            self.output.write_files(self._get_key(document), checkpoint, result.contents, result.types)
        except OutputError:
            raise
        except UserError as error:
            return Failure.from_error(error)
        self._summary.written += 1
        self._event_counts.update(result.events)
        return None

    def _record_failure(self, document: Document, failure: Failure, index: int) -> bool:
        """Return whether the failure exceeds its processor's threshold, whose action has then been applied."""
        name = str(document)
        self._failures[name] = replace(failure, cause=failure.cause.removeprefix(name).lstrip(":, "))
        processor = failure.step_key.partition("/")[0]
        if (threshold := self.thresholds.get(processor)) is None or threshold.action == "continue":
            return False
        window = self._failed_indices[processor]
        window.append(index)
        while window[0] <= index - threshold.window_size:
            window.popleft()
        if is_exceeded := len(window) > threshold.error_count:
            self._apply_threshold_action(processor, threshold)
        return is_exceeded

    def _apply_threshold_action(self, processor: str, threshold: ErrorThreshold) -> None:
        note = f"'{processor}' failed on more than {threshold.error_count} of {threshold.window_size} documents"
        remaining_steps = tuple(step for step in self.pipeline.steps if step.key.partition("/")[0] != processor)
        self.pipeline = replace(self.pipeline, steps=remaining_steps, bindings={})
        self._is_terminated = threshold.action == "terminate"
        if not self._is_terminated:
            try:
                self.pipeline.check(self.task.language)
            except UserError:
                note, self._is_terminated = f"{note}, and others need it", True
        self._summary.notes.append(f"{note}, so {'the run was ended' if self._is_terminated else 'it was disabled'}.")

    def _run_consumers(self) -> None:
        """Consumers receive every output, including those of an interrupted run, in order and in this process."""
        if not any(isinstance(step.engine, CasConsumer) for step in self.pipeline.steps):
            return
        for index, document in enumerate(self.iter_documents()):
            checkpoint = self.output.checkpoints.get(self._get_key(document))
            for name in checkpoint.file_names if checkpoint and str(document) not in self._failures else ():
                try:
                    self.pipeline.run_consumers(load_cas(self.output.directory.path / name, types=self.pipeline.types))
                except UserError as error:
                    self._record_failure(document, Failure.from_error(error), index)
            if self._is_terminated:
                return
        self.pipeline.complete_collection()

    def _report_outdated_files(self) -> None:
        """Outdated files are not deleted, because they may be the only copy of a long run's results."""
        directory = self.output.directory
        names = self._summary.outdated = self.output.list_outdated(self._current_settings)
        if not names:
            remove_table(directory, OUTDATED_FILE, "outdated_file\r\n")
            return
        write_table(directory, OUTDATED_FILE, [{"outdated_file": name} for name in names])
        self._summary.notes.append(
            f"{directory.path} also holds results of failed or removed documents, or of other engines or settings, "
            f"{len(names):,} in all, which {OUTDATED_FILE} lists. Process their documents again, delete them, or "
            "choose a new output directory."
        )
