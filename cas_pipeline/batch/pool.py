"""The pool of worker processes in which all work outside the main process runs.

Workers are spawned, never forked. They ignore Ctrl-C, and exit with their parent even if that is killed.
"""

import gc
import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import BoundedSemaphore, Event, Lock, Thread
from time import sleep
from typing import Self

import psutil
from loky.process_executor import BrokenProcessPool, ProcessPoolExecutor, ShutdownExecutorError

from cas_pipeline.errors import OptionRef, option_formatter

IDLE_TIMEOUT_SECONDS = 300
RESTART_DELAY_SECONDS = 1
_LOKY_ENVIRONMENT = frozendict(LOKY_MAX_MEMORY_LEAK_SIZE="1e18")
"""Otherwise loky mistakes a model that is loaded late for a memory leak, and restarts the worker."""


class WorkerLostError(Exception):
    """The worker process died or was killed before the call returned."""


class WorkerTimeoutError(WorkerLostError):
    """The call exceeded its timeout, and the worker process was killed."""


class Worker:
    """One process, which starts at the first call and again after it was lost or has exited as idle."""

    def __init__(self, idle_timeout: float, environment: Mapping[str, str]) -> None:
        self._idle_timeout, self._environment = idle_timeout, environment
        self._executor: ProcessPoolExecutor | None = None
        self._is_closed = False

    def run[R](self, function: Callable[..., R], *arguments: object, timeout: float | None = None) -> R:
        """Call `function` in this process. See `WorkerPool.run`."""
        try:
            future = self._get_executor().submit(_call_with_formatter, option_formatter.get(), function, *arguments)
            return future.result(timeout)
        except TimeoutError:
            self._kill_process()
            raise WorkerTimeoutError from None
        except (BrokenProcessPool, ShutdownExecutorError) as error:
            self._kill_process()
            raise WorkerLostError from error

    def close(self) -> None:
        self._is_closed = True
        self._kill_process()

    def _get_executor(self) -> ProcessPoolExecutor:
        if self._is_closed:
            raise WorkerLostError
        if self._executor is None:
            # Dask's workers are daemons, which may have no children because those could be orphaned. Ours cannot be.
            multiprocessing.current_process().daemon = False
            self._executor = ProcessPoolExecutor(
                max_workers=1,
                timeout=self._idle_timeout,
                initializer=_initialize_worker,
                initargs=(os.getpid(),),
                env={**self._environment, **_LOKY_ENVIRONMENT},
            )
        return self._executor

    def _kill_process(self) -> None:
        executor, self._executor = self._executor, None
        if executor is not None:
            executor.shutdown(kill_workers=True)


class WorkerPool:
    """Worker processes that start on demand and run one call at a time. Threads may share a pool.

    A timeout or a crash affects only its own call. Calls beyond `max_workers` wait. An idle process exits after
    `idle_timeout` seconds. `environment` has additional environment variables.
    """

    def __init__(
        self,
        max_workers: int | None = None,
        *,
        idle_timeout: float = IDLE_TIMEOUT_SECONDS,
        environment: Mapping[str, str] = frozendict(),
    ) -> None:
        self._idle_timeout, self._environment = idle_timeout, environment
        self._semaphore: AbstractContextManager[object] = (
            BoundedSemaphore(max_workers) if max_workers else nullcontext()
        )
        self._lock = Lock()
        self._workers: list[Worker] = []
        self._idle_workers: list[Worker] = []
        self._is_shut_down = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()

    def run[R](self, function: Callable[..., R], *arguments: object, timeout: float | None = None) -> R:
        """Call `function` in a worker, and return its result or raise its exception.

        Messages in the worker are rendered with the caller's `option_formatter`.

        Raises:
            WorkerTimeoutError: The call took more than `timeout` seconds, not counting the wait for an idle worker.
            WorkerLostError: The worker died, or the pool was shut down.
        """
        with self.acquire_worker() as worker:
            return worker.run(function, *arguments, timeout=timeout)

    @contextmanager
    def acquire_worker(self) -> Iterator[Worker]:
        """Reserve one worker, for consecutive calls that share the state of its process."""
        with self._semaphore:
            with self._lock:
                if self._is_shut_down:
                    raise WorkerLostError
                if not self._idle_workers:
                    self._workers.append(Worker(self._idle_timeout, self._environment))
                    self._idle_workers.append(self._workers[-1])
                worker = self._idle_workers.pop()
            try:
                yield worker
            finally:
                with self._lock:
                    self._idle_workers.append(worker)

    def shutdown(self) -> None:
        """Kill all workers. Running and later calls raise `WorkerLostError`."""
        with self._lock:
            self._is_shut_down = True
        for worker in self._workers:
            worker.close()


@contextmanager
def run_in_background(function: Callable[[], object]) -> Iterator[None]:
    """Run `function` in a worker for the duration of the block. It is restarted if it returns, raises or dies."""
    is_stopping = Event()

    def run_repeatedly() -> None:
        while not is_stopping.is_set():
            try:
                pool.run(function)
            except Exception:
                if not is_stopping.is_set():
                    logging.getLogger("cas_pipeline").exception("A background worker failed and is restarted.")
            is_stopping.wait(RESTART_DELAY_SECONDS)

    with WorkerPool() as pool:
        Thread(target=run_repeatedly, daemon=True).start()
        try:
            yield
        finally:
            is_stopping.set()


def _initialize_worker(parent_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, args=(parent_pid,), daemon=True).start()
    # A CAS consists of many small objects, which the default threshold would traverse repeatedly.
    gc.set_threshold(100_000)


def _exit_with_parent(parent_pid: int) -> None:
    try:
        parent = psutil.Process(parent_pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            sleep(0.5)
    finally:
        os._exit(1)


def _call_with_formatter[R](formatter: Callable[[OptionRef], str], function: Callable[..., R], *arguments: object) -> R:
    with option_formatter.set(formatter):
        return function(*arguments)
