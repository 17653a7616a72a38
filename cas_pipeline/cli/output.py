"""The messages and summaries of commands. Workers import this module for `format_flag`, so typer is loaded lazily."""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

lazy import typer

from cas_pipeline.errors import OptionRef
from cas_pipeline.notes import collect_notes
lazy from cas_pipeline.batch.collection_run import RunSummary
lazy from cas_pipeline.batch.tasks import Failure

MAX_LISTED_FAILURES = MAX_LISTED_ENGINES = 10
MIN_TOTAL_SECONDS = 3.0
"""The timings are printed only if all engines together took this long."""
MIN_ENGINE_SECONDS = 0.1
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NEEDS_QUOTES = re.compile(r"[^\w=/.,:+%@-]|^$")
_FLAGS = frozendict(
    columns="--column",
    everyone="--all",
    layers="--layer",
    modules="--module",
    settings="--set",
    settings_files="--settings",
    start="--from",
)
"""The flags whose names differ from the keyword arguments of the Python API."""


def format_flag(option: OptionRef) -> str:
    """Render a keyword argument of the Python API as it is typed on the command line."""
    flag = _FLAGS.get(option.name, f"--{option.name.replace('_', '-')}")
    match option.value:
        case None | True:
            return flag
        case Mapping() as values:
            arguments = [f"{key}={value}" for key, value in values.items()]
        case list() | tuple() as values:
            arguments = list(map(str, values))
        case value:
            arguments = [str(value)]
    # Double quotes work in both POSIX shells and Windows.
    return " ".join(f'{flag} "{text}"' if _NEEDS_QUOTES.search(text) else f"{flag} {text}" for text in arguments)


def print_message(message: str, stderr: bool = False) -> None:
    """Control characters, which may come from input files, are escaped so that the terminal does not execute them."""
    stream = sys.stderr if stderr else sys.stdout
    escaped = _CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], message)
    encoding = stream.encoding or "utf-8"
    print(escaped.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print_message(f"Note: {note}", stderr=True)


@contextmanager
def print_collected_notes() -> Iterator[None]:
    """Print the notes of a command when it exits, with or without an error."""
    with collect_notes() as notes:
        try:
            yield
        finally:
            print_notes(notes.format_lines())


def finish_run(summary: RunSummary, output_directory: Path, timings: Mapping[str, float]) -> None:
    skipped = f" {format_count(summary.unchanged, 'other')} had been done already." if summary.unchanged else ""
    print_message(f"Wrote {format_count(summary.written, 'document')} to {output_directory}.{skipped}")
    print_notes(summary.notes)
    finish_command(summary.failures, "document", timings)


def finish_command(failures: Mapping[str, Failure | str], noun: str, timings: Mapping[str, float]) -> None:
    """Print the `timings` by engine and the `failures` by name. If there are failures, exit with status 1."""
    if sum(timings.values()) >= MIN_TOTAL_SECONDS:
        print_message(_format_timings(timings), stderr=True)
    if failures:
        lines = [f"{format_count(len(failures), noun)} failed:"]
        for name, failure in islice(failures.items(), MAX_LISTED_FAILURES):
            lines.append(f"  {name}: {failure if isinstance(failure, str) else failure.cause}")
        if len(failures) > MAX_LISTED_FAILURES:
            lines.append(f"  and {len(failures) - MAX_LISTED_FAILURES:,} more, all listed in failures.csv")
        print_message("\n".join(lines), stderr=True)
        raise typer.Exit(1)


def _format_timings(timings: Mapping[str, float]) -> str:
    ranking = sorted(timings.items(), key=lambda pair: -pair[1])
    entries = [(name, seconds) for name, seconds in ranking[:MAX_LISTED_ENGINES] if seconds >= MIN_ENGINE_SECONDS]
    if (other_seconds := sum(seconds for _, seconds in ranking[len(entries) :])) >= MIN_ENGINE_SECONDS:
        entries.append((format_count(len(ranking) - len(entries), "other"), other_seconds))
    # The no-break space keeps each name on one line with its time.
    text = ", ".join(f"{name}\xa0{seconds:.1f}" for name, seconds in entries)
    return textwrap.fill(f"Seconds per engine: {text}", 100, subsequent_indent="  ").replace("\xa0", " ")
