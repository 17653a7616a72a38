"""Opening output directories: creation, locking, and their exclusion from input discovery.

Example:
    with open_output_directory("results", "my-command", inputs, ["report.html"]) as output:
        output.write("report.html", page)
"""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.manifest import Manifest, ReusePolicy, read_policies
from cas_pipeline.io.output_directory import OutputDirectory, OutputError, convert_os_errors, remove_empty_directories
from cas_pipeline.notes import add_note

STATE_DIRECTORY = ".cas-pipeline"
_MANIFEST_NAME = "journal"
_LOCK_NAME = "lock"
_current_output: ContextVar[OutputDirectory | None] = ContextVar("current_output", default=None)


@contextmanager
def open_output_directory(
    path: str | Path,
    command: str,
    inputs: Iterable[object] = (),
    names: Iterable[str] = (),
    *,
    reusable_suffixes: tuple[str, ...] = (),
    skip_note: str | None = None,
) -> Iterator[OutputDirectory]:
    """Create and lock an output directory, waiting for any other run that writes to it.

    `inputs` are the files and directories that `command` reads, with patterns expanded; other values, such as None or a
    DataFrame, are ignored. `names` are the files that it will write, as far as they are known: `UserError` is raised if
    one is an input. The keyword arguments form the `ReusePolicy`. A new directory is removed if it stays empty.
    """
    path = Path(path)
    state_directory = path / STATE_DIRECTORY
    with _create_directory(state_directory), _open_manifest(state_directory, path) as manifest:
        output = OutputDirectory(path, command, inputs, manifest, state_directory)
        output.check_names(names)
        manifest.set_policy(command, ReusePolicy(reusable_suffixes, skip_note))
        with _current_output.set(output):
            yield output


@contextmanager
def open_output_file(
    path: str | Path, command: str, inputs: Iterable[object] = (), names: Iterable[str] = ()
) -> Iterator[OutputDirectory]:
    """Like `open_output_directory` for the parent of `path`, for a command whose output is the file `path.name`.

    The manifest is in the user's cache, so that nothing is added beside the file unless a backup is needed.
    """
    path = Path(path)
    state_directory = user_cache_path("cas-pipeline") / "outputs" / hash_content(os.fsencode(path.resolve()), 32)
    with ExitStack() as stack:
        stack.enter_context(_create_directory(path.parent))
        try:
            stack.enter_context(_create_directory(state_directory))
        except UserError:  # Without a cache every existing file counts as foreign, which is safe.
            state_directory = Path(stack.enter_context(TemporaryDirectory()))
        manifest = stack.enter_context(_open_manifest(state_directory, path))
        output = OutputDirectory(path.parent, command, inputs, manifest, path.parent)
        output.check_names([path.name, *names])
        with _current_output.set(output):
            yield output


def list_earlier_results(input_directory: Path) -> set[Path]:
    """Return the files below `input_directory` that commands have written and that input discovery skips.

    These are the results in the output that is currently open, and those in other output directories below
    `input_directory` that their command has not declared reusable.
    """
    output = _current_output.get()
    results = output.list_results_within(input_directory) if output else set()
    for manifest_path in input_directory.glob(f"*/**/{STATE_DIRECTORY}/{_MANIFEST_NAME}"):
        nested_directory = manifest_path.parents[1]
        if output and nested_directory.resolve() == output.path.resolve():
            continue
        skip_notes = set()
        for name, policy in read_policies(manifest_path).items():
            if not name.endswith(policy.reusable_suffixes):
                results.add(nested_directory / name)
                skip_notes.add(policy.skip_note)
        for skip_note in sorted(filter(None, skip_notes)):
            add_note(skip_note, nested_directory)
    return results


def check_directory(path: Path) -> None:
    """Raise `UserError` if the directory `path` cannot be created or written to."""
    ancestor = next(parent for parent in (path.absolute(), *path.absolute().parents) if parent.exists())
    if not ancestor.is_dir():
        message = "The output directory is an existing file. Choose another output path."
        raise UserError(message, ancestor, code="output-is-file")
    if not os.access(ancestor, os.W_OK):
        message = "The directory is not writable. Choose another output path."
        raise UserError(message, ancestor, code="output-not-writable")


@contextmanager
def _create_directory(path: Path) -> Iterator[None]:
    """Create `path` with its parents, and afterwards remove those of them that are new and still empty."""
    check_directory(path)
    new_directories = [directory for directory in (path, *path.parents) if not directory.exists()]
    with convert_os_errors(path):
        path.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        remove_empty_directories(new_directories)


@contextmanager
def _open_manifest(state_directory: Path, output_path: Path) -> Iterator[Manifest]:
    """Lock and open the manifest in the existing `state_directory`. Errors refer to `output_path`."""
    manifest_path, is_empty = state_directory / _MANIFEST_NAME, False
    with ExitStack() as stack:
        with convert_os_errors(output_path):
            stack.enter_context(_acquire_lock(state_directory / _LOCK_NAME, output_path))
            for temporary_path in state_directory.glob(".*.partial"):
                temporary_path.unlink()
        try:
            with closing(Manifest(manifest_path)) as manifest:
                try:
                    yield manifest
                finally:
                    is_empty = manifest.is_empty()
        except sqlite3.OperationalError as error:
            raise OutputError(error, output_path) from None
        except sqlite3.DatabaseError:
            remedy = "Delete it and repeat the command, which backs up the files that it replaces."
            raise UserError("The journal is damaged.", manifest_path, code="damaged-manifest", remedy=remedy) from None
        finally:
            with suppress(OSError):
                for name in (_MANIFEST_NAME, _LOCK_NAME) if is_empty else ():
                    (state_directory / name).unlink(missing_ok=True)


def _acquire_lock(lock_path: Path, output_path: Path) -> AbstractContextManager[object]:
    """Wait for any other run. The operating system releases the lock of a process that is killed."""
    lock = FileLock(lock_path)
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run that is writing to {output_path}.", file=sys.stderr)
        return lock.acquire()
