"""The runner behind every command that processes a collection: sharding, ordering, timings and progress."""

import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import Protocol, Self, TypedDict, Unpack

lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from cas_pipeline.batch.checkpoints import CheckpointStore
from cas_pipeline.batch.serialization import serialize
from cas_pipeline.batch.tasks import Failure, ShardResult, Task, WorkerContext, run_task
from cas_pipeline.engine import Pipeline
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.notes import add_note
lazy from cas_pipeline.batch.executors import DaskExecutor, Executor, LocalExecutor, Pending
lazy from cas_pipeline.batch.worker import WorkerConfig

MAX_SHARD_DOCUMENTS = 250
MAX_SHARD_CHARACTERS = 300_000
QUEUED_SHARDS_PER_WORKER = 3
DEFAULT_TIME_LIMIT_SECONDS = 300.0
DOCUMENT_OVERHEAD_CHARACTERS = 100
"""The fixed cost of processing a document, as an equivalent length of text."""
PROGRESS_LOG_INTERVAL_SECONDS = 30


class RunOptions(TypedDict, total=False):
    """The keyword arguments of every operation that processes a collection."""

    workers: int | None
    """The number of worker processes. None derives it from the input size. The default, 0, uses this process."""
    scheduler: str | None
    """The address of a Dask scheduler."""
    time_limit: float
    """The seconds that a worker may spend on one document."""
    timings: MutableMapping[str, float]
    """Receives the seconds spent in each engine class."""


class Sized(Protocol):
    def get_size(self) -> int:
        """The approximate number of characters."""


def estimate_size(items: Iterable[Sized]) -> int:
    """Return the cost of processing `items`, in characters."""
    return sum(item.get_size() + DOCUMENT_OVERHEAD_CHARACTERS for item in items)


def split_into_shards[Item: Sized](items: Iterable[Item]) -> Iterator[list[Item]]:
    """Shards depend only on the items, so results are identical for any number of workers."""
    shard: list[Item] = []
    character_count = 0
    for item in items:
        size = item.get_size()
        if shard and (len(shard) == MAX_SHARD_DOCUMENTS or character_count + size > MAX_SHARD_CHARACTERS):
            yield shard
            shard, character_count = [], 0
        shard.append(item)
        character_count += size
    if shard:
        yield shard


class Runner:
    """Runs tasks with a pipeline, in this process or in workers. A failure affects only the document that causes it.

    `language` is None if the documents state their own. `character_count` determines the default number of workers.
    """

    def __init__(self, pipeline: Pipeline, language: str | None, character_count: int, **options: Unpack[RunOptions]):
        self.pipeline, self.language = pipeline, language
        self._time_limit = options.get("time_limit", DEFAULT_TIME_LIMIT_SECONDS)
        self._timings = options.get("timings", {})
        worker_count, scheduler = options.get("workers", 0), options.get("scheduler")
        _check_options(worker_count, scheduler, self._time_limit)
        self._context = WorkerContext(pipeline)
        self._executor: Executor | None = None
        if step := next((step for step in pipeline.steps if step.engine.single_process), None):
            if scheduler or (worker_count or 0) > 1:
                add_note(f"'{step.key}' runs in one process, so no workers are used.")
        elif scheduler:
            self._executor = DaskExecutor(WorkerConfig.from_pipeline(pipeline, language), scheduler)
        elif worker_count != 0:
            config = WorkerConfig.from_pipeline(pipeline, language)
            self._executor = LocalExecutor(config, worker_count, character_count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.shutdown()

    def get_resource_versions(self, language: str) -> Mapping[str, str]:
        """Return the version of each resource. The first call for a language waits until they are loaded."""
        if self._executor:
            return self._executor.get_resource_versions(language)
        return self._context.get_flow(language).resource_versions

    def compute_settings_digest(self, language: str) -> str:
        """Return a checksum of everything about the pipeline that a result depends on."""
        pipeline, versions = self.pipeline, self.get_resource_versions(language)
        steps = [(step.key, step.compute_settings_checksum(language, versions)) for step in pipeline.steps]
        return hash_values(steps, pipeline.types, sorted(pipeline.inputs.layers))

    def add_timings(self, timings: Mapping[str, float]) -> None:
        """Add seconds by engine to the option `timings`."""
        for name, seconds in timings.items():
            self._timings[name] = self._timings.get(name, 0) + seconds

    def map[Item: Sized, Result](
        self,
        task: Task[Item, Result],
        items: Iterable[Item],
        description: str,
        total: int | None = None,
        checkpoints: CheckpointStore | None = None,
    ) -> Iterator[tuple[Item, Result | Failure]]:
        """Yield each item with its result, in input order. Only a few shards are in memory at a time.

        `description` and `total` are for the progress display. Workers save and reuse shards in `checkpoints`.
        """
        with track_progress(description, total) as advance:
            for shard, shard_result in self._run_shards(task, split_into_shards(items), checkpoints):
                self.add_timings(shard_result.timings)
                for message, source in shard_result.notes:
                    add_note(message, source)
                yield from zip(shard, shard_result.results, strict=True)
                advance(len(shard))

    def _run_shards[Item, Result](
        self, task: Task[Item, Result], shards: Iterable[Sequence[Item]], checkpoints: CheckpointStore | None
    ) -> Iterator[tuple[Sequence[Item], ShardResult[Result]]]:
        if (executor := self._executor) is None:
            yield from ((shard, run_task(self._context, task, shard)) for shard in shards)
            return
        serialized_task = serialize(task)
        settings = (
            hash_values(self.compute_settings_digest(self.language or ""), serialized_task) if checkpoints else ""
        )

        def submit_shard(shard: Sequence[Item]) -> Pending[ShardResult[Result]]:
            if checkpoints is None:
                return executor.submit_shard(serialized_task, shard, self._time_limit)
            digests = hash_values(settings, shard), settings
            if saved := checkpoints.load_shard(*digests):
                return lambda: pickle.loads(saved)._replace(timings={})
            save = partial(checkpoints.save_shard, *digests)
            return executor.submit_shard(serialized_task, shard, self._time_limit, save)

        queue: deque[tuple[Sequence[Item], Pending[ShardResult[Result]]]] = deque()
        for shard in shards:
            queue.append((shard, submit_shard(shard)))
            while len(queue) > QUEUED_SHARDS_PER_WORKER * executor.get_worker_count():
                oldest_shard, wait_for_result = queue.popleft()
                yield oldest_shard, wait_for_result()
        yield from ((shard, wait_for_result()) for shard, wait_for_result in queue)


def _check_options(workers: int | None, scheduler: str | None, time_limit: float) -> None:
    if (workers or 0) < 0:
        raise UserError(t"The value of {OptionRef('workers')} is negative: {workers}.", code="invalid-worker-count")
    if not time_limit > 0:
        raise UserError(
            t"The value of {OptionRef('time_limit')} must be greater than 0, not {time_limit:g}.",
            code="invalid-time-limit",
        )
    if workers and scheduler:
        raise UserError(
            "A cluster has its own workers.",
            code="workers-with-scheduler",
            remedy=t"Give either {OptionRef('workers')} or {OptionRef('scheduler')}.",
        )


@contextmanager
def track_progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function that counts finished items. A terminal or notebook shows a bar, and a log periodic lines."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield _ProgressLog(description, total).advance
        return
    columns = TextColumn(description, markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield partial(bar.advance, bar.add_task(description, total=total))


class _ProgressLog:
    def __init__(self, description: str, total: int | None) -> None:
        self._description, self._total, self._finished_count = description, total, 0
        self._start_time = self._last_line_time = monotonic()

    def advance(self, count: int) -> None:
        self._finished_count += count
        if (now := monotonic()) - self._last_line_time >= PROGRESS_LOG_INTERVAL_SECONDS:
            self._last_line_time, line = now, f"{self._description}: {self._finished_count:,}"
            if self._total:
                remaining_seconds = round((now - self._start_time) * (self._total / self._finished_count - 1))
                line += f" of {self._total:,}, about {timedelta(seconds=remaining_seconds)} remaining"
            print(line, file=sys.stderr)
