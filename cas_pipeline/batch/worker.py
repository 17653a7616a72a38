"""A pipeline in the workers of one machine. On a cluster, each Dask thread calls these functions too.

Pipelines, tasks and items arrive serialized, so that the processes that forward them need none of the user's modules.
"""

import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from uuid import uuid4

from cas_pipeline.batch.pool import Worker, WorkerLostError, WorkerPool, WorkerTimeoutError
from cas_pipeline.batch.serialization import serialize
from cas_pipeline.batch.tasks import Failure, WorkerContext, run_task
from cas_pipeline.engine import Pipeline
from cas_pipeline.engine.flow import Flow
from cas_pipeline.errors import OptionRef, UserError, option_formatter

SINGLE_THREAD_ENVIRONMENT = frozendict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1"
)
"""More threads would oversubscribe the cores and change the order of floating-point sums."""

_pools_by_run_id: dict[str, WorkerPool] = {}


@dataclass(frozen=True)
class WorkerConfig:
    """Everything from which a worker creates its `WorkerContext`."""

    run_id: str
    """Unique, so that a cluster reuses neither the code nor the resources of an earlier run."""
    pipeline: bytes
    language: str | None
    working_directory: str
    module_directories: tuple[str, ...]
    """The entries of `sys.path` outside the Python installation."""
    option_formatter: Callable[[OptionRef], str]

    @classmethod
    def from_pipeline(cls, pipeline: Pipeline, language: str | None) -> WorkerConfig:
        prefixes = (Path(sys.prefix), Path(sys.base_prefix))
        search_path = [Path(entry).absolute() for entry in sys.path]
        directories = tuple(str(entry) for entry in search_path if not any(map(entry.is_relative_to, prefixes)))
        return cls(uuid4().hex, serialize(pipeline), language, str(Path.cwd()), directories, option_formatter.get())


def load_resources(config: WorkerConfig, language: str | None) -> dict[str, str]:
    """Load the resources for `language` in a worker, and return their versions."""
    with _acquire_worker(config) as worker:
        return _load_in_worker(worker, config, language)


def process_shard(
    config: WorkerConfig, expected_versions: Mapping[str, str], task: bytes, items: bytes, time_limit: float
) -> bytes | Failure:
    """Run `task` in a worker. Return the serialized `ShardResult`, or a `Failure` if the worker was lost.

    Loading resources does not count towards `time_limit`.
    """
    with _acquire_worker(config) as worker:
        if (versions := _load_in_worker(worker, config, config.language)) != expected_versions:
            raise UserError(
                t"The workers have different resources: {versions} and {dict(expected_versions)}. "
                t"Install the same ones on all machines.",
                code="worker-resource-mismatch",
            )
        try:
            while isinstance(result := worker.run(_run_serialized_task, config, task, items, timeout=time_limit), str):
                with suppress(UserError):  # The task reports the error for the documents in that language.
                    worker.run(_load_flow, config, result)
        except WorkerTimeoutError:
            return Failure(
                f"Processing exceeded the time limit of {time_limit:g} s. "
                f"If the document needs more time, increase {OptionRef('time_limit')}.",
                "time-limit-exceeded",
            )
        except WorkerLostError:
            return Failure("The worker process died: an engine crashed, or memory ran out.", "worker-died")
        return result


def shutdown_workers(run_id: str) -> None:
    if pool := _pools_by_run_id.pop(run_id, None):
        pool.shutdown()


@contextmanager
def _acquire_worker(config: WorkerConfig) -> Iterator[Worker]:
    pool = _pools_by_run_id.setdefault(config.run_id, WorkerPool(environment=SINGLE_THREAD_ENVIRONMENT))
    with option_formatter.set(config.option_formatter), pool.acquire_worker() as worker:
        yield worker


def _load_in_worker(worker: Worker, config: WorkerConfig, language: str | None) -> dict[str, str]:
    try:
        return worker.run(_load_flow, config, language)
    except WorkerLostError:
        raise UserError(
            "A worker process died while loading the pipeline.",
            code="worker-died-loading",
            remedy=t"If memory ran out, decrease {OptionRef('workers')}.",
        ) from None


# The remaining definitions run inside a worker process.


class _LanguageNotLoaded(BaseException):
    """Aborts a task. It is no `Exception`, so that it does not become the failure of a document."""


class _PreloadedContext(WorkerContext):
    """Refuses to load resources during a task, whose time is limited."""

    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__(pipeline)
        self.requested_languages: set[str] = set()

    def get_flow(self, language: str) -> Flow:
        if language not in self.requested_languages:
            raise _LanguageNotLoaded(language)
        return super().get_flow(language)


@cache
def _get_context(config: WorkerConfig) -> _PreloadedContext:
    sys.path += [directory for directory in config.module_directories if directory not in sys.path]
    if Path(config.working_directory).is_dir():
        os.chdir(config.working_directory)
    return _PreloadedContext(pickle.loads(config.pipeline))


@cache
def _load_flow(config: WorkerConfig, language: str | None) -> dict[str, str]:
    # Models consist of millions of permanent objects, which the garbage collector need never traverse.
    gc.disable()
    try:
        context = _get_context(config)
        if language is None:
            return {}
        context.requested_languages.add(language)
        return context.get_flow(language).resource_versions
    except UserError:
        raise
    except Exception as error:
        cause = Failure.from_error(error).cause
        raise UserError(t"The pipeline could not be loaded: {cause}", code="pipeline-load-failed") from None
    finally:
        gc.freeze()
        gc.enable()


def _run_serialized_task(config: WorkerConfig, task: bytes, items: bytes) -> bytes | str:
    """Return the serialized `ShardResult`, or the code of a language that must be loaded first."""
    try:
        return serialize(run_task(_get_context(config), _deserialize_task(task), pickle.loads(items)))
    except _LanguageNotLoaded as request:
        return str(request)


_deserialize_task = lru_cache(maxsize=1)(pickle.loads)
