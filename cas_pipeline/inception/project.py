"""The layout of INCEpTION's project exports: which file is which annotator's version of which document."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from cas_pipeline.cas.sources import Source, find_sources, is_cas_file
from cas_pipeline.errors import UserError
from cas_pipeline.io.archives import Location, is_zip, split_member_path
from cas_pipeline.io.discovery import iter_input_files

CURATION_USER, INITIAL_USER = "CURATION_USER", "INITIAL_CAS"
"""INCEpTION's user names for the curated version of a document, and for the uploaded one."""
MANIFEST_NAME = re.compile(r"exportedproject\d*\.json")
_GENERATED_NAME = re.compile(r"(webanno|inception)\d*export")


@dataclass(frozen=True)
class DocumentVersion:
    """One annotator's version of a document. For a file outside a project, only `source` is known."""

    source: Source
    document: str = ""
    annotator: str = ""
    state: str = ""


@dataclass(frozen=True)
class _Project:
    manifest: Location
    files: Sequence[Location]

    def get_relative_parts(self, location: Location) -> tuple[str, ...]:
        """Return the path of a file within the project, or () if it is outside."""
        root, path = _get_absolute_path(self.manifest).parent, _get_absolute_path(location)
        return path.relative_to(root).parts if path.is_relative_to(root) else ()

    @cached_property
    def is_unreadable(self) -> bool:
        """Whether the project has annotations, and none of them in a supported format."""
        annotated_files = [
            (parts[0], file)
            for file in self.files
            if len(parts := self.get_relative_parts(file)) > 2 and INITIAL_USER not in parts[2]
        ]
        return any(directory in ("annotation_ser", "curation_ser") for directory, _ in annotated_files) and not any(
            directory in ("annotation", "curation") and is_cas_file(file) for directory, file in annotated_files
        )

    def identify_version(self, source: Source) -> DocumentVersion | None:
        match self.get_relative_parts(source.location):
            case ("source", document):
                return DocumentVersion(source, document, INITIAL_USER)
            case ("curation", document, _, *_):
                user = CURATION_USER
            case ("annotation", document, file_name, *member_parts):
                user = re.sub(r"\.(zip|xmi|json|xml)$", "", file_name)
                if member_parts and _GENERATED_NAME.fullmatch(user):
                    user = PurePosixPath(member_parts[-1]).stem
            case _:
                return None
        return DocumentVersion(source, document, user, self._states.get((document, user), ""))

    @cached_property
    def _states(self) -> dict[tuple[str, str], str]:
        """The workflow state by document and user."""
        try:
            manifest = json.loads(self.manifest.read_bytes())
            sources, annotations = manifest.get("source_documents") or (), manifest.get("annotation_documents") or ()
            curation_states = {(entry["name"], CURATION_USER): entry.get("state") for entry in sources}
            return curation_states | {(entry["name"], entry["user"]): entry.get("state") for entry in annotations}
        except ValueError, KeyError, TypeError, AttributeError:
            raise UserError(
                "This list of the project's documents is damaged. Export it again.",
                self.manifest,
                code="damaged-project-export",
            ) from None


def find_unreadable_exports(paths: Sequence[Path]) -> list[UserError]:
    """Return an error for each project export of which `run` and `convert` can read only the source texts."""
    candidates = (path for path in paths if is_zip(path.name) or any(path.glob("exportedproject*.json")))
    return [
        _create_format_error(path)
        for path in candidates
        if any(project.is_unreadable for project in _find_projects(path))
    ]


def iter_versions(path: Path) -> Iterator[DocumentVersion]:
    """Yield the CAS files of the input `path`. Raise `UserError` if it has a project with unreadable annotations."""
    projects = _find_projects(path)
    if any(project.is_unreadable for project in projects):
        raise _create_format_error(path)
    for source in find_sources([path]):
        project = next((project for project in projects if project.get_relative_parts(source.location)), None)
        if project is None:
            if not source.location.name.lower().endswith(".txt"):
                yield DocumentVersion(source)
        elif is_cas_file(source.location) and (version := project.identify_version(source)):
            yield version


def _find_projects(path: Path) -> list[_Project]:
    files = [file.location for file in iter_input_files(path, skip_results=False)]
    return [_Project(file, files) for file in files if MANIFEST_NAME.fullmatch(file.name)]


def _create_format_error(path: Path) -> UserError:
    return UserError(
        "The annotations of this project are only in INCEpTION's binary .ser files or in another unsupported format. "
        "Export it again: under Settings, Export, Backup archive, choose 'UIMA CAS XMI (XML 1.1)' as the secondary "
        "format.",
        path,
        code="unreadable-project-export",
    )


def _get_absolute_path(location: Location) -> PurePosixPath:
    return PurePosixPath(*location.file.absolute().parts, *split_member_path("/".join(location.members)))
