"""Non-fatal messages for the summary of an operation, such as a detected encoding or the path of a backup."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike


class Notes:
    """Distinct messages in order of first occurrence, each with the distinct sources that it applies to."""

    def __init__(self) -> None:
        self.sources_by_message: dict[str, dict[str, None]] = {}

    def add(self, message: str, source: str | PathLike[str] | None = None) -> None:
        sources = self.sources_by_message.setdefault(message, {})
        if source is not None:
            sources[str(source)] = None

    def __iter__(self) -> Iterator[tuple[str, str | None]]:
        for message, sources in self.sources_by_message.items():
            yield from ((message, source) for source in sources or [None])

    def format_lines(self) -> list[str]:
        """Return one line per message, prefixed with its first source and the count of the others."""
        lines = []
        for message, sources in self.sources_by_message.items():
            others = f" and {len(sources) - 1:,} more" if len(sources) > 1 else ""
            lines.append(f"{next(iter(sources))}{others}: {message}" if sources else message)
        return lines


_collector: ContextVar[Notes | None] = ContextVar("collector", default=None)


def add_note(message: str, source: str | PathLike[str] | None = None) -> None:
    """Add `message` about the file or document `source` to the innermost `collect_notes` block.

    Outside such a block, the message is a warning of the logger `cas_pipeline`, which prints to stderr by default.
    """
    if (notes := _collector.get()) is not None:
        notes.add(message, source)
    else:
        logging.getLogger("cas_pipeline").warning("%s%s", "" if source is None else f"{source}: ", message)


@contextmanager
def collect_notes() -> Iterator[Notes]:
    """Collect the notes that are added in the block instead of logging them."""
    with _collector.set(notes := Notes()):
        yield notes
