"""Runs the long computations of requests in a worker process, so that they do not delay other requests."""

from collections.abc import Callable
from threading import BoundedSemaphore

from cas_pipeline.batch.pool import WorkerLostError, WorkerPool
from cas_pipeline.errors import OptionRef, UserError, option_formatter

TASK_TIMEOUT_SECONDS = 300
MAX_PENDING_TASKS = 3
"""Fewer than the server's threads, so that some threads are always free for students."""

task_pool = WorkerPool(max_workers=1, idle_timeout=120)
_pending_tasks = BoundedSemaphore(MAX_PENDING_TASKS)


def run_task[R](function: Callable[..., R], *arguments: object) -> R:
    """Return `function(*arguments)`. Raise a `UserError` if too many tasks are pending or the worker is lost."""
    if not _pending_tasks.acquire(blocking=False):
        raise UserError("Too many tasks are pending.", code="site-busy")
    try:
        with option_formatter.set(format_site_option):
            return task_pool.run(function, *arguments, timeout=TASK_TIMEOUT_SECONDS)
    except WorkerLostError:
        raise UserError("The task timed out, or its worker process died.", code="task-failed") from None
    finally:
        _pending_tasks.release()


def format_site_option(option: OptionRef) -> str:
    """Render an option of the library for users of the site, who can pass neither flags nor keyword arguments."""
    return "a sheet of keys" if option.name == "questions" else "a setting of the grader"
