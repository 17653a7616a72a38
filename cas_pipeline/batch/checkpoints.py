"""The records of finished work, from which every command resumes after an interruption.

`run` and `convert` record each document in the manifest of their output directory. Commands that write their outputs
only at the end record each shard. Its result is a pickle that contains students' answers, so it is stored in the user's
private cache, never in the output directory, which may be passed on.
"""

import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.files import write_file
from cas_pipeline.io.manifest import Manifest

RETENTION_SECONDS = 7 * 24 * 60 * 60
_MANIFEST_NAME = ".journal"


class Checkpoint(NamedTuple):
    """The origin of the result files of one document or shard. Manifests store the fields in this order."""

    input_digest: str
    language: str
    settings_digest: str
    file_names: Sequence[str]
    source: str = ""
    """The input file, relative to the output directory. Empty if it is unknown."""


class CheckpointStore:
    """Checkpoints by key, for result files in `directory`."""

    def __init__(self, directory: Path, manifest: Manifest) -> None:
        self._directory, self._manifest = directory, manifest

    def __iter__(self) -> Iterator[Checkpoint]:
        return (Checkpoint(*entry) for entry in self._manifest.iter_entries())

    def get(self, key: str) -> Checkpoint | None:
        entry = self._manifest.get_entry(key)
        return Checkpoint(*entry) if entry else None

    def is_current(self, checkpoint: Checkpoint, input_digest: str, settings_digest: str) -> bool:
        """Return whether `checkpoint` has these digests, and all its files exist and are not empty."""
        has_digests = (checkpoint.input_digest, checkpoint.settings_digest) == (input_digest, settings_digest)
        paths = (self._directory / name for name in checkpoint.file_names)
        return has_digests and all(path.is_file() and path.stat().st_size for path in paths)

    @contextmanager
    def record_files(self, key: str, checkpoint: Checkpoint) -> Iterator[None]:
        """Store `checkpoint` after the block has written its files.

        The previous checkpoint is deleted first, so that none describes the wrong files if the process is killed.
        """
        self._manifest.delete_entry(key)
        yield
        self.set(key, checkpoint)

    def set(self, key: str, checkpoint: Checkpoint) -> None:
        self._manifest.set_entry(key, checkpoint)

    def load_shard(self, input_digest: str, settings_digest: str) -> bytes | None:
        """Return the result that `save_shard` has stored under these digests."""
        checkpoint = self.get(input_digest)
        if checkpoint and self.is_current(checkpoint, input_digest, settings_digest):
            return (self._directory / input_digest).read_bytes()
        return None

    def save_shard(self, input_digest: str, settings_digest: str, result: bytes) -> None:
        """Store the result of a shard. A full disk is ignored, because the command can finish without it."""
        with suppress(OSError, sqlite3.OperationalError):
            with self.record_files(input_digest, Checkpoint(input_digest, "", settings_digest, [input_digest])):
                self._manifest.commit()
                write_file(self._directory / input_digest, result)
            self._manifest.commit()


@contextmanager
def open_checkpoints(output_path: str | Path | None) -> Iterator[CheckpointStore | None]:
    """Yield the cached checkpoints of the command that writes to `output_path`, and delete them if the block succeeds.

    Yields None if there is no `output_path`, or if the cached manifest is damaged or in use.
    """
    if output_path is None:
        yield None
        return
    directory = _prepare_cache() / hash_values(str(Path(output_path).resolve()))
    try:
        directory.mkdir(exist_ok=True)
        manifest = Manifest(directory / _MANIFEST_NAME)
    except OSError, sqlite3.Error:
        yield None
    else:
        try:
            yield CheckpointStore(directory, manifest)
        finally:
            with suppress(sqlite3.Error):
                manifest.close()
    shutil.rmtree(directory, ignore_errors=True)


def _prepare_cache() -> Path:
    """Create the private cache directory, and delete the expired checkpoints in it."""
    root = user_cache_path("cas-pipeline") / "unfinished"
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            t"The cache directory cannot be created: {error.strerror}. Set XDG_CACHE_HOME to a writable directory.",
            root,
            code="cache-not-writable",
        ) from None
    for path in root.iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > RETENTION_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    return root
