"""Concurrent requests, in an order that uses a server's prefix cache."""

from collections.abc import Callable, Generator, Hashable, Sequence
from queue import SimpleQueue
from threading import Event, Lock, Thread


def map_by_prefix[R](
    function: Callable[[int], R], prefixes: Sequence[Hashable], concurrency: int
) -> Generator[tuple[int, R]]:
    """Yield each index of `prefixes` with the result of `function` for it, as soon as that is known.

    Calls start in order, at most `concurrency` at a time. The first call with a prefix finishes before the others with
    that prefix start, so that the server computes it once. After an exception, or once the iterator is closed, no
    further call starts. The threads are daemons, unlike those of an executor, so Ctrl-C does not wait for a timeout.
    """
    first_indices = {prefix: index for index, prefix in reversed(list(enumerate(prefixes)))}
    cached_events = {prefix: Event() for prefix in first_indices}
    indices, lock, is_stopped = iter(range(len(prefixes))), Lock(), Event()
    outcomes = SimpleQueue[tuple[int, R] | Exception]()

    def take_index() -> int | None:
        with lock:
            return next(indices, None)

    def run_calls() -> None:
        while not is_stopped.is_set() and (index := take_index()) is not None:
            if index != first_indices[prefix := prefixes[index]]:
                cached_events[prefix].wait()
            try:
                if not is_stopped.is_set():
                    outcomes.put((index, function(index)))
            except Exception as error:
                is_stopped.set()
                outcomes.put(error)
            finally:
                cached_events[prefix].set()

    try:
        for _ in range(min(concurrency, len(prefixes))):
            Thread(target=run_calls, daemon=True).start()
        for _ in prefixes:
            if isinstance(outcome := outcomes.get(), Exception):
                raise outcome
            yield outcome
    finally:
        is_stopped.set()
