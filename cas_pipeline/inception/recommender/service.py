"""The recommender's prediction and training, independent of HTTP."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial
from itertools import batched
from pathlib import Path
from threading import Lock
from typing import Unpack

from cas_pipeline.assessment.grading.session import GradingOptions, GradingSession
from cas_pipeline.assessment.grading.target_agreement import parse_agreement
from cas_pipeline.batch.config import PipelineConfig, PipelineOptions
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.cas import Cas, write_xmi
from cas_pipeline.engine import Learner, Pipeline
from cas_pipeline.engine.flow import Flow, States
from cas_pipeline.engine.job import Job
from cas_pipeline.engine.slicing import sliced
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.inception.recommender.layers import DocumentPart, LayerMapping, SourceLayer
from cas_pipeline.inception.recommender.messages import PredictionRequest, TrainingRequest
from cas_pipeline.inception.recommender.suggestions import Suggestion, add_suggestions, check_requested_layer

TRAINING_BATCH_SIZE = 25
"""The number of CASes that training annotates before a waiting prediction can run."""
MAX_STORED_MODELS = 128
MAX_QUEUED_TRAININGS = 4

type StatesByLanguage = Mapping[str, States]


class TrainingBusyError(Exception):
    """INCEpTION tolerates the resulting status 429, and sends all documents again after the next change."""


class Recommender:
    """Serves a pipeline for all layers and projects.

    `layers` fills custom layers, as in {"webanno.custom.Phrase": "Chunk:chunkValue"}. `report` receives log messages.
    A request has one document, so `agreement` holds for each document, and thus for the project.
    """

    def __init__(
        self,
        pipeline: str | Path | Pipeline | None,
        language: str | None = None,
        *,
        layers: Mapping[str, str] | None = None,
        agreement: float | str | None = None,
        report: Callable[[str], None] = print,
        **options: Unpack[PipelineOptions],
    ) -> None:
        self._config, self._report = PipelineConfig(pipeline, language, **options), report
        self._pipeline, self._stored_states = self._config.pipeline, self._config.states
        self._pipeline.check(self._config.language)
        self._layers, self._models = LayerMapping(self._pipeline, layers or {}), _ModelStore()
        parse_agreement(agreement)  # Without a language, the first session is created only at the first request.
        session_options = GradingOptions(model=self._config.model, agreement=agreement)
        self._get_session = cache(partial(GradingSession, self._pipeline, options=session_options))
        self._get_flow = cache(self._create_flow)
        # Resources such as spaCy are shared and not thread-safe. Unlike a lock, a queue is first in, first out.
        self._engine_thread = ThreadPoolExecutor(1, "engines")
        if self._config.language and self._pipeline.steps:
            self._get_flow(self._pipeline.steps[-1].key, self._config.language)

    def predict(self, request: PredictionRequest) -> str:
        """Return the request's document as XMI, with the suggestions added."""
        metadata = request.metadata
        document = request.document.load_cas(request.load_type_system(self._pipeline.types))
        check_requested_layer(document, metadata)
        if not (source := self._layers.find_source(metadata)):
            layer = f"{metadata.layer}:{metadata.feature}"
            self._report(f"'{self._pipeline.name}' writes nothing for {layer}. See {OptionRef('layers')}.")
            return request.document.xmi
        language = self._get_language(document)
        states = self._models.get_states(metadata.projectId, request.document.userId).get(language, self._stored_states)
        add_suggestions(
            document, request, self._run_engines(self._compute_suggestions, document, source, language, states)
        )
        return write_xmi(document).decode()

    def train(self, request: TrainingRequest) -> Future[None]:
        """Train in the background. A request has all examples, so it starts from the given or the shipped model."""
        source = self._layers.find_source(request.metadata)
        if not (source and sliced(self._pipeline, until=source.last_step_key).learners):
            (finished := Future[None]()).set_result(None)
            return finished
        users = {document.userId for document in request.documents}
        return self._models.start_training(
            request.metadata.projectId, users, partial(self._fit_states, request, source)
        )

    def _run_engines[R](self, function: Callable[..., R], *arguments: object) -> R:
        return self._engine_thread.submit(copy_context().run, function, *arguments).result()

    def _compute_suggestions(
        self, document: Cas, source: SourceLayer, language: str, states: States
    ) -> list[Suggestion]:
        flow = self._get_flow(source.last_step_key, language)
        if any(step.key not in states for step in flow.pipeline.unfitted_steps):
            self._report(f"'{self._pipeline.name}' suggests nothing until it is trained.")
            return []
        parts = source.split_document(document, self._pipeline.types)
        # Unless it is replaced, the pipeline keeps the annotator's layer and suggests nothing new.
        jobs = flow.annotate([part.cas for part in parts], replaced_types=[source.type_name])
        flow.apply(jobs, states)
        answers = [part.imported.answer for part in parts if part.imported and source.is_grade]
        predictions = self._get_session(language).grade_jobs(answers, jobs) if answers else [None] * len(parts)
        pairs = zip(parts, predictions, strict=True)
        return [suggestion for part, prediction in pairs for suggestion in source.iter_suggestions(part, prediction)]

    def _fit_states(self, request: TrainingRequest, source: SourceLayer) -> StatesByLanguage:
        jobs_by_flow: dict[Flow, list[Job]] = defaultdict(list)
        project = request.metadata.projectId
        try:
            for language, cases in self._iter_training_batches(request, source):
                flow = self._run_engines(self._get_flow, self._pipeline.learners[-1].key, language)
                jobs_by_flow[flow] += self._run_engines(partial(flow.annotate, cases, collect=True))
            states = {flow.language: flow.fit(jobs, self._stored_states) for flow, jobs in jobs_by_flow.items()}
        except Exception as error:  # The response may have been sent already.
            self._report(f"Project {project}: training failed. {Failure.from_error(error).cause}")
            raise
        self._report(f"Project {project}: learned from {sum(map(len, jobs_by_flow.values())):,} examples.")
        return states

    def _iter_training_batches(
        self, request: TrainingRequest, source: SourceLayer
    ) -> Iterator[tuple[str, Sequence[Cas]]]:
        type_system = request.load_type_system(self._pipeline.types)
        for document in (serialized.load_cas(type_system) for serialized in request.documents):
            parts = filter(self._is_training_example, source.split_document(document, self._pipeline.types))
            for batch in batched((part.cas for part in parts), TRAINING_BATCH_SIZE, strict=False):
                yield self._get_language(document), batch

    def _is_training_example(self, part: DocumentPart) -> bool:
        if part.imported is None:
            return True
        if error := part.imported.grade.error:
            self._report(f"The grade of answer {part.imported.answer.id} is left out. {error.message}")
        engines = (step.engine for step in self._pipeline.learners)
        is_unsupervised = any(isinstance(engine, Learner) and not engine.supervised for engine in engines)
        return is_unsupervised or part.imported.answer.judgement is not None

    def _get_language(self, document: Cas) -> str:
        language = self._config.language or document.language
        if not language and any(step.engine.languages or step.engine.get_resources() for step in self._pipeline.steps):
            raise UserError(
                "The document states no language.",
                code="missing-language",
                remedy=t"Start the recommender with {OptionRef('language')}.",
            )
        return language

    def _create_flow(self, last_step_key: str, language: str) -> Flow:
        pipeline = sliced(self._pipeline, until=last_step_key)
        if not language:
            return Flow(pipeline, language)
        with self._get_session(language).start_runner((), step_count=len(pipeline.steps)) as runner:
            return runner.flow


class _ModelStore:
    """The trained states by project and user. They contain students' answers, so they are never written to disk.

    INCEpTION trains on one annotator's documents at a time. A user who has never trained gets the project's latest.
    """

    def __init__(self) -> None:
        self._states: dict[tuple[int, str | None], StatesByLanguage] = {}
        self._queued_projects: set[int] = set()
        self._lock, self._training_thread = Lock(), ThreadPoolExecutor(1, "training")

    def get_states(self, project: int, user: str | None) -> StatesByLanguage:
        with self._lock:
            return self._states.get((project, user), self._states.get((project, None), {}))

    def start_training(
        self, project: int, users: Iterable[str | None], fit: Callable[[], StatesByLanguage]
    ) -> Future[None]:
        """The previous states remain in use until `fit` has succeeded."""
        with self._lock:
            if project in self._queued_projects or len(self._queued_projects) >= MAX_QUEUED_TRAININGS:
                raise TrainingBusyError("The recommender is still training.")
            self._queued_projects.add(project)
        return self._training_thread.submit(copy_context().run, self._fit_and_store, project, {*users, None}, fit)

    def _fit_and_store(self, project: int, users: set[str | None], fit: Callable[[], StatesByLanguage]) -> None:
        try:
            new_entries = dict.fromkeys(((project, user) for user in users), fit())
            with self._lock:
                old_entries = [entry for entry in self._states.items() if entry[0] not in new_entries]
                self._states = dict([*old_entries, *new_entries.items()][-MAX_STORED_MODELS:])
        finally:
            with self._lock:
                self._queued_projects.remove(project)
