"""The output files of `run` and `convert`, with a checkpoint for each document."""

import os
from collections.abc import Container, Iterable, Mapping
from functools import cache
from pathlib import Path, PurePosixPath

from cas_pipeline.batch.cas_writer import CasWriter
from cas_pipeline.batch.checkpoints import Checkpoint, CheckpointStore
from cas_pipeline.cas.descriptions import TypeDescriptions
from cas_pipeline.io.output_directory import FileStatus, OutputDirectory

RUN_COMMAND = "run"
"""`convert` is a run of an empty pipeline, so the two commands own their files together."""


class RunOutput:
    """The files of the documents of one run. `inputs` are the files and directories that the user named."""

    def __init__(self, directory: OutputDirectory, suffix: str, inputs: Iterable[Path] = ()) -> None:
        self.directory, self.writer = directory, CasWriter(directory, embeds_types=suffix == ".json")
        self.checkpoints = CheckpointStore(directory.path, directory.manifest)
        self._suffix = suffix
        self._root = os.path.abspath(directory.path)  # noqa: PTH100
        self._inputs = {Path(os.path.abspath(path)) for path in inputs}  # noqa: PTH100
        self._get_relative_path = cache(directory.get_relative_path)
        self._current_names: set[str] = set()
        self._added_types: set[tuple[str, str]] = set()

    def format_source(self, file: Path | None) -> str:
        """Return the value of `Checkpoint.source` for an input file."""
        return f"{self._get_relative_path(file.parent)}/{file.name}" if file else ""

    def reuse_files(self, key: str, checkpoint: Checkpoint, source: str) -> bool:
        """Accept the files of `checkpoint`, edited or not. Return False if another command has replaced one."""
        records = map(self.directory.manifest.get_file, checkpoint.file_names)
        if any(record and record.command != RUN_COMMAND for record in records):
            return False
        if source != checkpoint.source:
            self.checkpoints.set(key, checkpoint._replace(source=source))
        self._current_names.update(checkpoint.file_names)
        return True

    def write_files(
        self, key: str, checkpoint: Checkpoint, contents: Iterable[bytes], types: Mapping[str, TypeDescriptions]
    ) -> None:
        """Write the files of a document. `types` are their type systems by checksum."""
        for directory in {str(PurePosixPath(name).parent) for name in checkpoint.file_names}:
            for types_digest, descriptions in types.items():
                if (directory, types_digest) not in self._added_types:
                    self.writer.add_types(directory, descriptions)
                    self._added_types.add((directory, types_digest))
        if previous := self.checkpoints.get(key):
            self._release_files(previous, checkpoint)
        with self.checkpoints.record_files(key, checkpoint):
            for name, content in zip(checkpoint.file_names, contents, strict=True):
                self.writer.write(name, content)
        self._current_names.update(checkpoint.file_names)

    def _release_files(self, old: Checkpoint, new: Checkpoint) -> None:
        """Back up the result of another document of the same name, and remove parts that `new` does not have."""
        is_other_document = old.source not in ("", new.source) and old.input_digest != new.input_digest
        for name in old.file_names:
            self.directory.adopt_file(name)
            if is_other_document and self.directory.get_status(name) is FileStatus.UNCHANGED:
                self.writer.create_backup(name, "The result of another input of the same name was replaced.")
            if name not in new.file_names:
                self.writer.remove(name)

    def list_outdated(self, current_settings: Container[str]) -> list[str]:
        """Return the existing files that earlier runs wrote and that could be mistaken for results of this run.

        These have none of the `current_settings`, or come from an input of this run whose document failed or is gone.
        """
        outdated = []
        for checkpoint in self.checkpoints:
            has_other_settings = bool(current_settings) and checkpoint.settings_digest not in current_settings
            for name in checkpoint.file_names:
                if name in self._current_names or not (self.directory.path / name).is_file():
                    continue
                if has_other_settings or (name.endswith(self._suffix) and self._is_within_inputs(checkpoint.source)):
                    outdated.append(name)
        return outdated

    def _is_within_inputs(self, source: str) -> bool:
        path = Path(os.path.normpath(Path(self._root, source)))
        return bool(source) and not self._inputs.isdisjoint([path, *path.parents])
