"""The distribution of shards to the workers of this machine or of a Dask cluster."""

import pickle
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import psutil
from loky import cpu_count
lazy import distributed

from cas_pipeline.batch.serialization import serialize
from cas_pipeline.batch.tasks import Failure, ShardResult
from cas_pipeline.batch.worker import WorkerConfig, load_resources, process_shard, shutdown_workers
from cas_pipeline.errors import MissingExtraError, OptionRef, UserError

CHARACTERS_PER_WORKER = 300_000
"""Analysing this much text takes about as long as starting a worker."""
BYTES_PER_WORKER = 2**30
CONNECT_TIMEOUT_SECONDS = 10

type Pending[R] = Callable[[], R]
"""Waits for a call that has been submitted, and returns its result."""


class Executor(ABC):
    """Runs the shards of one pipeline. `preload_count` workers start to load its resources immediately."""

    def __init__(self, config: WorkerConfig, preload_count: int) -> None:
        self._config = config
        preloads = [self._submit_call(load_resources, config, config.language) for _ in range(preload_count)]
        self._pending_versions = {config.language: cache(preloads[0])}

    @abstractmethod
    def get_worker_count(self) -> int: ...

    @abstractmethod
    def shutdown(self) -> None: ...

    @abstractmethod
    def _submit_call[R](self, function: Callable[..., R], *arguments: object) -> Pending[R]: ...

    def get_resource_versions(self, language: str | None) -> Mapping[str, str]:
        if language not in self._pending_versions:
            self._pending_versions[language] = cache(self._submit_call(load_resources, self._config, language))
        return self._pending_versions[language]()

    def submit_shard[R](
        self, task: bytes, items: Sequence[object], time_limit: float, save: Callable[[bytes], None] | None = None
    ) -> Pending[ShardResult[R]]:
        """Start `task` on `items`. If no item fails, `save` is called with the serialized result."""
        wait_for_shard = self._submit_items(task, items, time_limit)

        def wait_for_result() -> ShardResult[R]:
            if isinstance(serialized := _wait_for_worker(wait_for_shard), Failure):
                return self._retry_individually(task, items, time_limit)
            shard_result: ShardResult[R] = pickle.loads(serialized)
            if save and not any(isinstance(result, Failure) for result in shard_result.results):
                save(serialized)
            return shard_result

        return wait_for_result

    def _submit_items(self, task: bytes, items: Sequence[object], time_limit: float) -> Pending[bytes | Failure]:
        versions = self.get_resource_versions(self._config.language)
        return self._submit_call(process_shard, self._config, versions, task, serialize(items), time_limit)

    def _retry_individually[R](self, task: bytes, items: Sequence[object], time_limit: float) -> ShardResult[R]:
        """Find the item on which a worker was lost. There is none if it was killed, or only the shard was too slow."""
        results: list[R | Failure] = []
        timings = Counter[str]()
        notes: list[tuple[str, str | None]] = []
        for pending in [self._submit_items(task, [item], time_limit) for item in items]:
            outcome = _wait_for_worker(pending)
            item_result = ShardResult([outcome], {}) if isinstance(outcome, Failure) else pickle.loads(outcome)
            results += item_result.results
            timings.update(item_result.timings)
            notes += item_result.notes
        return ShardResult(results, dict(timings), tuple(notes))


class LocalExecutor(Executor):
    """Without `worker_count`, it starts as many workers as `character_count`, the cores and the memory justify."""

    def __init__(self, config: WorkerConfig, worker_count: int | None, character_count: int) -> None:
        memory_limit = psutil.virtual_memory().available // BYTES_PER_WORKER
        default_count = max(1, min(cpu_count(), memory_limit, character_count // CHARACTERS_PER_WORKER))
        self._worker_count = worker_count or default_count
        self._threads = ThreadPoolExecutor(self._worker_count)
        super().__init__(config, self._worker_count)

    def get_worker_count(self) -> int:
        return self._worker_count

    def shutdown(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        shutdown_workers(self._config.run_id)

    def _submit_call[R](self, function: Callable[..., R], *arguments: object) -> Pending[R]:
        return self._threads.submit(function, *arguments).result


class DaskExecutor(Executor):
    """Each thread of the cluster supervises one worker process, so timeouts and crashes are handled as locally."""

    def __init__(self, config: WorkerConfig, address: str) -> None:
        try:
            self._client = distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except ImportError:
            raise MissingExtraError(f"Using {OptionRef('scheduler')}", "distributed", "dask") from None
        except (OSError, ValueError) as error:
            raise UserError(
                t"There is no Dask scheduler at '{address}': {error}. Start one, or check the address.",
                code="scheduler-unreachable",
            ) from None
        super().__init__(config, preload_count=1)

    def get_worker_count(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def shutdown(self) -> None:
        with suppress(OSError, RuntimeError):
            if self._client.status == "running":
                self._client.run(shutdown_workers, self._config.run_id, on_error="ignore")
        self._client.close()

    def _submit_call[R](self, function: Callable[..., R], *arguments: object) -> Pending[R]:
        future = self._client.submit(function, *arguments, pure=False)

        def wait_for_result() -> R:
            try:
                return future.result()
            except distributed.KilledWorker:
                raise UserError("Several Dask workers died on this task.", code="worker-died") from None
            except CancelledError:
                raise UserError(
                    "The connection to the Dask scheduler was lost. Start it, and run the same command again.",
                    code="scheduler-lost",
                ) from None

        return wait_for_result


def _wait_for_worker(pending: Pending[bytes | Failure]) -> bytes | Failure:
    try:
        return pending()
    except UserError as error:
        if error.code != "worker-died":
            raise
        return Failure.from_error(error)
