"""Writing into an output directory without destroying content that the command did not write.

An input is never replaced. A file that the command wrote and nobody edited is replaced. Any other file is first copied
into `cas-pipeline-backups/TIMESTAMP/`, which a note reports and input discovery skips.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import count
from pathlib import Path

from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_content, hash_file
from cas_pipeline.io.files import BACKUP_DIRECTORY, create_temporary_path
from cas_pipeline.io.manifest import FileRecord, Manifest
from cas_pipeline.notes import add_note
from cas_pipeline.text import compose_unicode

_UNKNOWN_DIGEST = ""


class FileStatus(StrEnum):
    ABSENT = "absent"
    UNCHANGED = "unchanged"
    """This command wrote the file, and it still has that content."""
    EDITED = "edited"
    """This command wrote the file, and its content has changed since."""
    FOREIGN = "foreign"
    """The manifest has no record of the file, or attributes it to another command."""


class OutputError(UserError):
    """The output cannot be written, for example because the disk is full or another program locks a file."""

    def __init__(self, error: Exception, path: Path) -> None:
        cause = getattr(error, "strerror", None) or error
        is_locked = isinstance(error, PermissionError)
        action = "Close the file if another program has it open" if is_locked else "Fix the cause"
        message = t"Writing has stopped: {cause}. {action}, and repeat the command to resume."
        super().__init__(message, path, code="write-failed")


@contextmanager
def convert_os_errors(path: Path) -> Iterator[None]:
    """Raise an `OSError` of the block as an `OutputError` about `path`."""
    try:
        yield
    except OSError as error:
        raise OutputError(error, path) from None


class OutputDirectory:
    """A locked output directory. Every `name` is a path relative to it, with forward slashes."""

    def __init__(
        self, path: Path, command: str, inputs: Iterable[object], manifest: Manifest, staging_directory: Path
    ) -> None:
        self.path, self.command, self.manifest = path, command, manifest
        self._staging_directory = staging_directory
        self._inputs = [Path(value) for value in inputs if isinstance(value, str | os.PathLike)]
        self._backups: dict[tuple[str, str], Path] = {}
        self._backup_directory: Path | None = None
        self._written_names: dict[str, str] = {}

    def get_digest(self, name: str) -> str | None:
        """Return the digest of the file's current content, or None if there is no such file."""
        path = self._get_path(name)
        with convert_os_errors(path):
            return hash_file(path) if path.is_file() else None

    def get_status(self, name: str) -> FileStatus:
        """Compare the file's current content with the manifest."""
        return self._classify_file(name, self.get_digest(name))

    def adopt_file(self, name: str) -> None:
        """Record a file that this command is known to have written before there were manifests. It counts as edited."""
        if self.manifest.get_file(name) is None:
            self.manifest.set_file(name, FileRecord(self.command, _UNKNOWN_DIGEST))

    def get_relative_path(self, path: Path) -> str:
        """Return `path` relative to this directory, for manifest entries that stay valid if both are moved."""
        try:
            return Path(os.path.relpath(path, self.path)).as_posix()
        except ValueError:  # On Windows, `path` is on another drive.
            return path.absolute().as_posix()

    def is_input(self, name: str) -> bool:
        """Return whether the file exists and is an input, under any name, or is in an input directory.

        The files that `list_results_within` returns for an input directory do not count as part of it.
        """
        if not self._inputs or not (path := self._get_path(name)).is_file():
            return False
        input_files, input_directories = self._input_index
        if _get_file_id(path) in input_files:
            return True
        if not input_directories:
            return False
        containers = input_directories.intersection(path.resolve().parents)
        record, own_path = self.manifest.get_file(name), self.path.resolve()
        return not all(
            record and own_path.is_relative_to(container) and (own_path != container or record.command == self.command)
            for container in containers
        )

    def list_results_within(self, directory: Path) -> set[Path]:
        """Return the recorded files, as paths below `directory`, if that contains this whole output directory.

        If the two are the same directory, other commands' files are its content, and only this command's are returned.
        """
        own_path, container = self.path.resolve(), directory.resolve()
        if not own_path.is_relative_to(container):
            return set()
        base = directory / own_path.relative_to(container)
        return {base / name for name in self.manifest.list_files(self.command if own_path == container else None)}

    def check_names(self, names: Iterable[str]) -> None:
        """Raise `UserError` if one of the files is an input or a directory. Call this before any work is done."""
        for name in names:
            if self.is_input(name):
                message = "The output would replace this input. Choose another output path."
                raise UserError(message, self.path / name, code="output-is-input")
            if (self.path / name).is_dir():
                message = "The output file is an existing directory. Choose another path."
                raise UserError(message, self.path / name, code="output-is-directory")

    def write(self, name: str, content: str | bytes, *, merged_digest: str | None = None) -> Path | None:
        """Write a file atomically, text as UTF-8. An edited or foreign file with other content is backed up first.

        `merged_digest` is the digest that the existing file had when the caller read it to merge it into `content`. If
        the file still has that digest, it is replaced without a backup.

        Returns the path of the backup, if there is one. Raises `UserError` if the file is an input, and `OutputError`
        if writing fails.
        """
        data = content.encode() if isinstance(content, str) else content
        with self._create_staged_path(name) as staged_path:
            staged_path.write_bytes(data)
            return self._install_file(name, staged_path, hash_content(data), merged_digest)

    @contextmanager
    def stage_file(self, name: str, *, merged_digest: str | None = None) -> Iterator[Path]:
        """Like `write`, for code that needs a path: yield a temporary one that becomes `name` if the block succeeds."""
        with self._create_staged_path(name) as staged_path:
            yield staged_path
            self._install_file(name, staged_path, hash_file(staged_path), merged_digest)

    def remove(self, name: str, *, merged_digest: str | None = None) -> Path | None:
        """Remove an outdated file of this command, with a backup if it was edited. Inputs and foreign files stay.

        `merged_digest` and the return value are as in `write`.
        """
        path, digest = self._get_path(name), self.get_digest(name)
        status = self._classify_file(name, digest)
        if status is FileStatus.FOREIGN or self.is_input(name):
            return None
        backup = None
        with convert_os_errors(path):
            if digest and not self._is_alias_of_written_file(name):
                if status is FileStatus.EDITED and digest != merged_digest:
                    backup = self.create_backup(name)
                path.unlink()
                remove_empty_directories(self.path / parent for parent in Path(name).parents[:-1])
            self.manifest.delete_file(name)
        return backup

    def create_backup(self, name: str, reason: str | None = None) -> Path:
        """Copy an existing file into the backup directory of this run, add a note, and return the copy's path.

        `reason` is the first sentence of the note; by default it states whether the file was edited or is foreign. The
        same content is backed up once per run, and a backup is never overwritten.
        """
        path = self._get_path(name)
        with self._create_staged_path(name) as staged_path:
            shutil.copyfile(path, staged_path)
            digest = hash_file(staged_path)
            if (name, digest) not in self._backups:
                if self._backup_directory is None or (self._backup_directory / name).exists():
                    self._backup_directory = _create_backup_directory(self.path)
                backup = self._backup_directory / name
                backup.parent.mkdir(parents=True, exist_ok=True)
                with suppress(OSError):  # Some network file systems reject changes of mode or time.
                    shutil.copystat(path, staged_path)
                self._backups[name, digest] = staged_path.rename(backup)
                reason = reason or self._describe_file(name, digest)
                add_note(f"{reason} The previous content is kept in {self._backup_directory}.", path)
        return self._backups[name, digest]

    def _install_file(self, name: str, staged_path: Path, digest: str, merged_digest: str | None) -> Path | None:
        """The manifest is committed before the rename and accepts both contents, so a kill leaves the file known."""
        path, backup = self._get_path(name), None
        if exists := path.exists():
            self.check_names([name])
        old_digest = hash_file(path) if exists else None
        is_own = self._classify_file(name, old_digest) is FileStatus.UNCHANGED
        if not is_own and old_digest not in (None, digest, merged_digest):
            backup = self.create_backup(name)
        if "/" in name:
            path.parent.mkdir(parents=True, exist_ok=True)
        self.manifest.set_file(name, FileRecord(self.command, digest, old_digest if is_own else None))
        self.manifest.commit()
        staged_path.replace(path)
        if is_own:
            self.manifest.set_file(name, FileRecord(self.command, digest))
        self._written_names[_fold_name(name)] = name
        return backup

    def _classify_file(self, name: str, digest: str | None) -> FileStatus:
        if digest is None:
            return FileStatus.ABSENT
        record = self.manifest.get_file(name)
        if record is None or record.command != self.command:
            return FileStatus.FOREIGN
        return FileStatus.UNCHANGED if digest in (record.digest, record.previous_digest) else FileStatus.EDITED

    def _describe_file(self, name: str, digest: str) -> str:
        record = self.manifest.get_file(name)
        if record is None or record.digest == _UNKNOWN_DIGEST:
            return f"There is no record of what '{self.command}' wrote here."
        if record.command != self.command:
            return f"Written by '{record.command}', not by '{self.command}'."
        return "Replaced." if digest == record.digest else f"Edited since '{self.command}' wrote it."

    def _is_alias_of_written_file(self, name: str) -> bool:
        """On a case-insensitive file system, the outdated 'A.xmi' is the file 'a.xmi' that this run has written."""
        written_name = self._written_names.get(_fold_name(name), name)
        return written_name != name and _get_file_id(self.path / written_name) == _get_file_id(self.path / name)

    @cached_property
    def _input_index(self) -> tuple[set[object], set[Path]]:
        """The identifiers of the input files, and the resolved input directories."""
        files = {_get_file_id(path) for path in self._inputs if path.is_file()}
        return files, {path.resolve() for path in self._inputs if path.is_dir()}

    def _get_path(self, name: str) -> Path:
        relative = Path(name)
        if relative.anchor or ".." in relative.parts:
            message = t"The output name {name!r} is outside the output directory."
            raise UserError(message, self.path, code="invalid-output-name")
        return self.path / name

    @contextmanager
    def _create_staged_path(self, name: str) -> Iterator[Path]:
        with convert_os_errors(self.path / name), create_temporary_path(self._staging_directory) as staged_path:
            yield staged_path


def _create_backup_directory(output_path: Path) -> Path:
    timestamp = datetime.now().astimezone().strftime("%Y-%m-%d_%H%M%S")
    names = (f"{timestamp}_{number}" if number > 1 else timestamp for number in count(1))
    while True:
        with suppress(FileExistsError):
            (directory := output_path / BACKUP_DIRECTORY / next(names)).mkdir(parents=True)
            return directory


def remove_empty_directories(directories: Iterable[Path]) -> None:
    """Remove `directories`, which are ordered innermost first, up to the first that is not empty."""
    with suppress(OSError):
        for directory in directories:
            directory.rmdir()


def _get_file_id(path: Path) -> object:
    """Equal for all names of one file. Some network file systems report no inode numbers."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _fold_name(name: str) -> str:
    return compose_unicode(name).casefold()
