"""Runs answers through a pipeline in the worker pool."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.grading.folds import split_by_question
from cas_pipeline.batch.checkpoints import CheckpointStore
from cas_pipeline.batch.runner import Runner
from cas_pipeline.batch.tasks import Failure, Task, WorkerContext
from cas_pipeline.cas import Cas
from cas_pipeline.engine.flow import Flow, States
from cas_pipeline.engine.job import EventKind, Job
from cas_pipeline.engine.sharing import PipelineGroup
from cas_pipeline.errors import UserError
from cas_pipeline.notes import add_note

type ResultExtractor[R] = Callable[[Flow, Answer, Job], R]
"""Extracts a result from a finished job. It runs in a worker, so it must be importable."""


class AnswerRunner:
    """The workers annotate answers and collect training records; `flow` fits the learners in this process."""

    def __init__(self, runner: Runner, language: str, checkpoints: CheckpointStore | None) -> None:
        self._runner, self._checkpoints = runner, checkpoints
        self.flow = Flow(runner.pipeline, language, runner.get_resource_versions(language))
        self.versions: list[dict[str, str]] = []
        """After `annotate_for_group`, the resource versions of each head."""
        self.add_timings = runner.add_timings

    def annotate_answers(self, answers: Sequence[Answer]) -> tuple[dict[str, Job], dict[str, Failure]]:
        """Annotate `answers` up to the first learner. Return the jobs and the failures by id, in input order."""
        return self._run_annotation(partial(_annotate_shard, self.flow.language), answers)

    def annotate_for_group(
        self, group: PipelineGroup, answers: Sequence[Answer]
    ) -> tuple[dict[str, Sequence[Job]], dict[str, Failure]]:
        """Like `annotate_answers`, with one job for each head of `group`."""
        language = self.flow.language
        [(_, versions)] = self._runner.map(partial(_get_group_versions, language, group), answers[:1], "Loading")
        if isinstance(versions, Failure):
            raise UserError(t"{versions.cause}", code="resource-load-failed")
        self.versions = versions
        # The task includes the settings so that a change to them invalidates the checkpoints of an interrupted run.
        settings = [
            step.compute_settings_checksum(language, head_versions)
            for head, head_versions in zip(group.heads, versions, strict=True)
            for step in head.steps
        ]
        return self._run_annotation(partial(_annotate_group_shard, language, group, settings), answers)

    def process_answers[R](
        self, answers: Sequence[Answer], states: States, extract_result: ResultExtractor[R], finish_jobs: bool = False
    ) -> Iterator[tuple[Answer, R | Failure]]:
        """Run `answers` through the whole pipeline, grouped by question, without keeping their CASes.

        With `finish_jobs`, each CAS has its provenance by the time that `extract_result` receives it.
        """
        task = partial(_process_shard, self.flow.language, dict(states), extract_result, finish_jobs)
        return self._map_by_question(task, answers, "Processing")

    def _run_annotation[R](
        self, task: Task[Answer, R], answers: Sequence[Answer]
    ) -> tuple[dict[str, R], dict[str, Failure]]:
        results = {answer.id: result for answer, result in self._map_by_question(task, answers, "Analysing")}
        jobs = {answer.id: result for answer in answers if not isinstance(result := results[answer.id], Failure)}
        failures = {answer.id: result for answer in answers if isinstance(result := results[answer.id], Failure)}
        if failures and not jobs:
            cause = failures[answers[0].id].cause
            raise UserError(t"No answer could be analysed. {cause}", answers[0].source, code="all-answers-failed")
        return jobs, failures

    def _map_by_question[R](
        self, task: Task[Answer, R], answers: Sequence[Answer], description: str
    ) -> Iterator[tuple[Answer, R | Failure]]:
        ordered = [answers[index] for indices in split_by_question(answers) for index in indices]
        return self._runner.map(task, ordered, description, len(ordered), self._checkpoints)


def _annotate_shard(
    language: str, context: WorkerContext, answers: Sequence[Answer], collect: bool = True
) -> list[Job]:
    documents = [create_answer_cas(answer, language, context.pipeline.types) for answer in answers]
    jobs = context.get_flow(language).annotate(documents, collect)
    for answer, job in zip(answers, jobs, strict=True):
        if kept_layers := sorted(event.name for event in job.events if event.kind is EventKind.KEPT_LAYER):
            add_note(f"Existing layers kept: {', '.join(kept_layers)}.", answer.source)
    return jobs


def _process_shard[R](
    language: str,
    states: States,
    extract_result: ResultExtractor[R],
    finish_jobs: bool,
    context: WorkerContext,
    answers: Sequence[Answer],
) -> list[R]:
    flow, jobs = context.get_flow(language), _annotate_shard(language, context, answers, collect=False)
    flow.apply(jobs, states)
    if finish_jobs:
        flow.finish_jobs(jobs)
    return [extract_result(flow, answer, job) for answer, job in zip(answers, jobs, strict=True)]


def _get_group_versions(language: str, group: PipelineGroup, *_: object) -> list[list[dict[str, str]]]:
    return [[group.get_flow(head, language).resource_versions for head in range(len(group.heads))]]


def _annotate_group_shard(
    language: str, group: PipelineGroup, _settings: object, context: WorkerContext, answers: Sequence[Answer]
) -> list[Sequence[Job]]:
    def create_documents() -> list[Cas]:
        return [create_answer_cas(answer, language, group.types) for answer in answers]

    # A stored CAS is already annotated, and each pipeline decides for itself which layers to keep.
    if group.trunk and not any(answer.stored_cas for answer in answers):
        jobs_by_head = group.annotate(create_documents(), language)
    else:
        jobs_by_head = [group.get_flow(head, language).annotate(create_documents()) for head in range(len(group.heads))]
    for timings in group.pop_timings():
        context.timings.update(timings)
    return list(zip(*jobs_by_head, strict=True))
