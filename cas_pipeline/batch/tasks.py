"""The execution of a task on one shard of documents, in the main process or in a worker."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cas_pipeline.engine import Pipeline
from cas_pipeline.engine.flow import Flow
from cas_pipeline.errors import FatalError, UserError
from cas_pipeline.notes import collect_notes

UNEXPECTED_ERROR_CODE = "unexpected-error"


@dataclass(frozen=True)
class Failure:
    """The result of a document that could not be processed."""

    cause: str
    code: str = UNEXPECTED_ERROR_CODE
    """The code of the `UserError`."""
    step_key: str = ""
    """The key of the step that raised the error, if a step did."""

    @classmethod
    def from_error(cls, error: Exception) -> Failure:
        if isinstance(error, UserError):
            return cls(str(error), error.code, getattr(error, "step", ""))
        return cls(f"{type(error).__name__}: {error}")


class WorkerContext:
    """A pipeline in the process that runs it, with one flow for each language."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.timings = Counter[str]()
        """The seconds by engine of flows that a task has created itself."""
        self._flows: dict[str, Flow] = {}
        self._load_errors: dict[str, UserError] = {}

    def get_flow(self, language: str) -> Flow:
        """Return the flow for `language`. Its resources are loaded once, and a failure to load is not retried."""
        if error := self._load_errors.get(language):
            raise error.with_traceback(None)
        if language not in self._flows:
            try:
                self._flows[language] = Flow(self.pipeline, language)
            except UserError as error:
                self._load_errors[language] = error
                raise
        return self._flows[language]

    def pop_timings(self) -> dict[str, float]:
        """Return the seconds by engine since the last call."""
        timings, self.timings = self.timings, Counter()
        for flow in self._flows.values():
            timings.update(flow.pop_timings())
        return dict(timings)


type Task[Item = Any, Result = Any] = Callable[[WorkerContext, Sequence[Item]], Sequence[Result]]
"""Returns one result for each item. It must not modify the items, because it is retried on parts of a failed shard."""


class ShardResult[Result](NamedTuple):
    results: list[Result | Failure]
    timings: dict[str, float]
    notes: tuple[tuple[str, str | None], ...] = ()
    """The message and the source of each note that the task has added."""


def run_task[Item, Result](
    context: WorkerContext, task: Task[Item, Result], items: Sequence[Item]
) -> ShardResult[Result]:
    """Run `task` on `items`. An exception other than `FatalError` becomes the `Failure` of the item that causes it."""
    with collect_notes() as notes:
        results = _bisect_failures(context, task, items)
    return ShardResult(results, context.pop_timings(), tuple(notes))


def _bisect_failures[Item, Result](
    context: WorkerContext, task: Task[Item, Result], items: Sequence[Item]
) -> list[Result | Failure]:
    try:
        return list(task(context, items))
    except FatalError:
        raise
    except Exception as error:
        if len(items) == 1:
            return [Failure.from_error(error)]
    middle = len(items) // 2
    return _bisect_failures(context, task, items[:middle]) + _bisect_failures(context, task, items[middle:])
