"""Directories with one XMI file for each answer or document, under names that are safe on every file system."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.documents import sanitize_file_stem
from cas_pipeline.batch.cas_writer import CasWriter
from cas_pipeline.batch.inputs import SerializedCas
from cas_pipeline.cas.descriptions import TypeDescriptions
from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.discovery import UniqueNames, walk_directory
from cas_pipeline.io.output_directory import FileStatus, OutputDirectory
from cas_pipeline.notes import add_note

XMI_DIRECTORY = "xmi"


class XmiDirectory:
    """The XMI files that a command writes below `subdirectory` of `output`. Names are relative to `output`.

    `marker` is another file that the command always writes. If it exists without a record in the manifest, the
    directory predates manifests, and its XMI files are taken as the command's own, possibly edited.
    """

    def __init__(self, output: OutputDirectory, subdirectory: str = "", marker: str | None = None) -> None:
        self.path, self.writer = output.path / subdirectory, CasWriter(output)
        self.output, self._prefix = output, f"{subdirectory}/" if subdirectory else ""
        self._stems = UniqueNames()
        self.written: list[Path] = []
        if marker and (output.path / marker).is_file() and not output.manifest.get_file(marker):
            for name in self._list_xmi_files():
                output.adopt_file(name)

    def reserve_name(self, identifier: str, group: str = "") -> str:
        """Return a name, in the directory `group` if given, that differs from all earlier ones in more than case."""
        stem = "/".join(sanitize_file_stem(part) for part in (group, identifier) if part)
        return f"{self._prefix}{self._stems.reserve(stem)}.xmi"

    def write(self, name: str, xmi: bytes, backup_reason: str | None = None) -> None:
        """With `backup_reason`, an existing file with other content is backed up even if it is unedited."""
        if backup_reason and self.output.get_digest(name) not in (None, hash_content(xmi)):
            self.writer.create_backup(name, backup_reason)
        self.writer.write(name, xmi)
        self.written.append(self.output.path / name)

    def check_inputs(self, answers: Iterable[Answer]) -> None:
        """Raise `UserError` if one of `answers` was read from an XMI file in this directory."""
        if self.path.resolve() in {Path(answer.source).resolve().parent for answer in answers if answer.stored_cas}:
            raise UserError(
                "The output would replace these input files. Choose another output directory.",
                self.path,
                code="output-is-input",
            )

    def remove_outdated(self, backup_reason: str | None = None) -> None:
        """Remove the XMI files of earlier runs that this run has not written.

        Edited files are backed up, and all files if `backup_reason` is given. Foreign files stay and are reported.
        """
        current = {path.relative_to(self.output.path).as_posix() for path in self.written}
        for name in (name for name in self._list_xmi_files() if name not in current):
            status = self.output.get_status(name)
            if status is FileStatus.FOREIGN:
                message = f"Not written by '{self.output.command}', but commands that read {self.path} will include it."
                add_note(message, self.output.path / name)
            elif not self.output.is_input(name):
                if backup_reason:
                    self.writer.create_backup(name, backup_reason)
                elif status is FileStatus.UNCHANGED:
                    add_note("Removed, because it is not a result of the current input.", self.output.path / name)
                self.writer.remove(name)

    def _list_xmi_files(self) -> list[str]:
        # A link to a directory is not followed, since its files are not in the output and must never be removed.
        files = walk_directory(self.path, skip_results=False, is_leaf=Path.is_symlink) if self.path.is_dir() else ()
        return [file.relative_to(self.output.path).as_posix() for file in files if file.suffix == ".xmi"]


class AnswerXmiWriter:
    """Writes `xmi/ID.xmi` for each of `answers`, and their type system.

    Create it before any work is done: it raises `UserError` if one of the files would replace an input.
    """

    def __init__(self, output: OutputDirectory, answers: Sequence[Answer]) -> None:
        self._directory = XmiDirectory(output, XMI_DIRECTORY, marker="grades.csv")
        self._directory.check_inputs(answers)
        self._names = {answer.id: self._directory.reserve_name(answer.id) for answer in answers}
        self._latest_types: TypeDescriptions | None = None
        output.check_names(self._names.values())

    def write(self, answer: Answer, cas: SerializedCas) -> None:
        if cas.own_types is not self._latest_types and cas.own_types != self._latest_types:
            self._directory.writer.add_types(XMI_DIRECTORY, cas.own_types)
        self._latest_types = cas.own_types
        self._directory.write(self._names[answer.id], cas.xmi)

    def remove_outdated(self) -> None:
        self._directory.remove_outdated()
