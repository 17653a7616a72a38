"""Atomic file writes, and the error for a failed read."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from uuid import uuid4

from cas_pipeline.errors import UserError

BACKUP_DIRECTORY = "cas-pipeline-backups"
"""The subdirectory of an output directory that holds replaced files. Input discovery skips it."""


class UnreadableFileError(UserError):
    def __init__(self, error: OSError, path: PathLike[str]) -> None:
        cause = error.strerror or str(error)
        super().__init__(t"The file cannot be read: {cause}. Check its path.", path, code="unreadable-file")


@contextmanager
def create_temporary_path(directory: Path) -> Iterator[Path]:
    """Yield an unused hidden path in `directory`, and delete the file at that path afterwards."""
    temporary_path = directory / f".{uuid4().hex}.partial"
    try:
        yield temporary_path
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with create_temporary_path(path.parent) as temporary_path:
        yield temporary_path
        temporary_path.replace(path)


def write_file(path: Path, content: str | bytes) -> None:
    """Write `content` to `path` atomically, text as UTF-8."""
    with replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(content.encode() if isinstance(content, str) else content)
