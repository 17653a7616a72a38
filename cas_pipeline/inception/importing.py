"""`inception import`: from an INCEpTION project to one CAS for each answer."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cas_pipeline.assessment.outputs.xmi_directory import XmiDirectory
from cas_pipeline.batch.cas_writer import TYPE_SYSTEM
from cas_pipeline.batch.csv_output import FAILURES_FILE, write_failure_list
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.cas import Cas, describe_types, get_type_system, write_xmi
from cas_pipeline.errors import Message, OptionRef, UserError, suggest_choice
from cas_pipeline.inception.agreement import AgreementCounter, PairAgreement
from cas_pipeline.inception.project import CURATION_USER, INITIAL_USER, DocumentVersion, iter_versions
from cas_pipeline.inception.schema import FLAT_TYPES, LAYERS, SEGMENT
from cas_pipeline.inception.sections import is_flat, read_sections
from cas_pipeline.inception.unflatten import ImportedDocument, unflatten_document
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.discovery import expand_patterns
from cas_pipeline.io.outputs import open_output_directory
from cas_pipeline.layers.dkpro import DocumentMetaData

AGREEMENT_FILE, CURATED = "agreement.json", "curated"
MAX_NAMES_PER_NOTE = 5
_INTERNAL_TYPE_PREFIXES = ("uima.", "de.tudarmstadt.ukp.clarin.", "de.tudarmstadt.ukp.dkpro.core.api.metadata.")


@dataclass
class ImportSummary:
    """The result of `import_answers`."""

    files: list[Path] = field(default_factory=list)
    graded: int = 0
    """The number of files with a person's grade."""
    changed: Counter[str] = field(default_factory=Counter)
    """For each layer, the number of answers in which annotators have changed it."""
    agreement: list[PairAgreement] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """The cause of each failure, by document or answer."""
    notes: list[str] = field(default_factory=list)


def import_answers(
    inputs: str | Path | Sequence[str | Path],
    *,
    out: str | Path,
    annotator: str | None = None,
    everyone: bool = False,
    labels: Mapping[str, float] | None = None,
) -> ImportSummary:
    """Write an XMI file for each answer: from the curated version of its document, or else the only annotator's.

    Args:
        inputs: Project exports or single documents, also in directories and ZIPs.
        out: The output directory.
        annotator: The user whose versions to take instead, or "curated".
        everyone: Whether to write all versions, into one subdirectory for each annotator.
        labels: Labels that annotators have added, with their shares of the points.

    Returns:
        The paths of the files, the changes, the agreement between annotators, and the failures.

    Raises:
        UserError: No document can be imported, or the output cannot be written.

    Example:
        >>> import_answers("project.zip", out="annotated").failures
        {}
    """
    if annotator and everyone:
        raise UserError(t"Give either {OptionRef('annotator')} or {OptionRef('everyone')}.", code="conflicting-options")
    paths = expand_patterns([inputs] if isinstance(inputs, str | Path) else inputs)
    documents, errors = _find_documents(paths, Path(out))
    annotator = _resolve_annotator(annotator, documents) if annotator and documents else None
    input_files = {version.source.file for document in documents for version in document.versions}
    names = [AGREEMENT_FILE, TYPE_SYSTEM, FAILURES_FILE]
    with open_output_directory(
        out, "inception import", input_files, names, reusable_suffixes=(".xmi", ".json")
    ) as output:
        directory, types = XmiDirectory(output), describe_types(get_type_system(()))
        directory.writer.check_types("", types)
        selection = [annotator, *sorted(map(output.get_relative_path, paths))]
        is_repeated = output.manifest.get_metadata(output.command) in (None, selection)
        backup_reason = None if is_repeated else "Imported from another input or annotator."
        summary = _Importer(directory, annotator, everyone, labels, backup_reason, errors).import_documents(documents)
        directory.writer.add_types("", types)
        # These files contain annotators' work, and their project export may no longer exist.
        directory.remove_outdated(backup_reason="Removed, because it is not part of the current import.")
        output.manifest.set_metadata(output.command, selection)
        output.write(AGREEMENT_FILE, json.dumps(summary.agreement, indent=2))
        write_failure_list(output, {name: Failure(error.message, error.code) for name, error in errors.items()})
    return summary


@dataclass
class _Document:
    name: str
    versions: list[DocumentVersion]
    unknown_types: set[str] = field(default_factory=set)
    """The types of the annotations without an exported layer, in the versions that have been read."""

    @property
    def annotators(self) -> list[str]:
        """Without the curator, and without the users for whom the document is locked."""
        users = {version.annotator for version in self.versions if version.state != "IGNORE"}
        return sorted(users - {CURATION_USER, INITIAL_USER})

    def get_versions(self, user: str) -> list[DocumentVersion]:
        return [version for version in self.versions if version.annotator == user]

    def format_name(self, user: str) -> str:
        return self.name + {INITIAL_USER: "", CURATION_USER: f" ({CURATED})"}.get(user, f" ({user})")

    def read_version(self, user: str, labels: Mapping[str, float] | None) -> ImportedDocument:
        version, *duplicates = self.get_versions(user)
        for duplicate in duplicates:
            if duplicate.source.digest() != version.source.digest():
                raise UserError(
                    t"{version.source} and {duplicate.source} are by the same annotator. Give only one.",
                    code="conflicting-versions",
                )
        flat = _load_version(version)
        layer_types = {name for layer in LAYERS for name in flat.typesystem.get_subtype_names(layer.name)}
        used_types = {name for name, annotations in flat.views[0].index.items() if annotations}
        self.unknown_types |= {
            name for name in used_types - layer_types if not name.startswith(_INTERNAL_TYPE_PREFIXES)
        }
        if is_flat(flat):
            declared_types = {description.name for description in version.source.types()}
            undeclared = [layer for layer in LAYERS if layer.name not in declared_types and not layer.is_built_in]
            return unflatten_document(flat, labels=labels, lost_layers=() if SEGMENT in undeclared else undeclared)
        # A curator who merges manually starts without annotations, so an empty layer is not a deletion.
        others = (cas for cas in map(_load_version, self.versions) if cas.sofa_string == flat.sofa_string)
        sections = read_sections(next(filter(is_flat, others), flat))
        empty_layers = [layer for layer in LAYERS if not flat.select(layer.name)]
        return unflatten_document(flat, labels=labels, sections=sections, lost_layers=empty_layers)


def _find_documents(paths: Sequence[Path], output_path: Path) -> tuple[list[_Document], dict[str, UserError]]:
    """Return the documents, and the errors of unreadable files. Files in `output_path` are skipped."""
    versions_by_key: dict[str, list[DocumentVersion]] = defaultdict(list)
    errors = {}
    for version in (version for path in paths for version in iter_versions(path)):
        if version.source.location.members or not version.source.file.resolve().is_relative_to(output_path.resolve()):
            try:
                key, version = (version.document, version) if version.document else _identify_single_file(version)
                versions_by_key[key].append(version)
            except UserError as error:
                errors[str(version.source)] = error
    return [_Document(versions[0].document, versions) for versions in versions_by_key.values()], errors


def _identify_single_file(version: DocumentVersion) -> tuple[str, DocumentVersion]:
    """Return a key for the document, and `version` with its names. INCEpTION exports the annotator as documentId."""
    flat = _load_version(version)
    sections = [section.metadata for section in read_sections(flat)]
    name = sections[0].document
    annotator = next((metadata.documentId for metadata in flat.select(DocumentMetaData)), None)
    if not annotator or annotator == name:
        annotator = version.source.file.resolve().parent.name
    key = hash_values(name, flat.sofa_string, [section.answer.id for section in sections if section.answer])
    return key, replace(version, document=name, annotator=annotator)


def _load_version(version: DocumentVersion) -> Cas:
    return version.source.load(types=FLAT_TYPES)


def _resolve_annotator(annotator: str, documents: Sequence[_Document]) -> str:
    is_curated = any(document.get_versions(CURATION_USER) for document in documents)
    users = {CURATED: CURATION_USER} if is_curated else {}
    users |= {name: name for document in documents for name in document.annotators}
    if annotator not in users:
        suggestion = suggest_choice(annotator, users)
        raise UserError(t"There is no version by '{annotator}'. {suggestion}", code="unknown-annotator")
    return users[annotator]


@dataclass
class _Importer:
    directory: XmiDirectory
    annotator: str | None
    everyone: bool
    labels: Mapping[str, float] | None
    backup_reason: str | None
    errors: dict[str, UserError]
    """Receives the failures, by document or answer."""

    def __post_init__(self) -> None:
        self._summary, self._agreement = ImportSummary(self.directory.written), AgreementCounter()
        self._unfinished_names: list[str] = []
        self._unannotated_names: list[str] = []

    def import_documents(self, documents: Sequence[_Document]) -> ImportSummary:
        for document in documents:
            self._import_document(document)
        if not self._summary.files:
            for name, error in self.errors.items():
                raise error.with_location(name)
            raise UserError(
                "There is no annotated document in the input, outside the output directory. Give a project export.",
                code="no-documents",
            )
        names_by_title = {
            "Not marked as finished, but taken": self._unfinished_names,
            "Not worked on": self._unannotated_names,
            "Left out these layers, which 'convert' keeps": sorted(
                {name for document in documents for name in document.unknown_types}
            ),
        }
        for title, names in names_by_title.items():
            if names:
                ellipsis = "; ..." if len(names) > MAX_NAMES_PER_NOTE else ""
                self._summary.notes.append(f"{title}: {'; '.join(names[:MAX_NAMES_PER_NOTE])}{ellipsis}")
        failures = {name: error.message for name, error in self.errors.items()}
        return replace(self._summary, agreement=self._agreement.compute_agreement(), failures=failures)

    def _import_document(self, document: _Document) -> None:
        selected_users, versions = self._select_users(document), {}
        for user in dict.fromkeys([*selected_users, *document.annotators]):
            try:
                versions[user] = document.read_version(user, self.labels)
            except UserError as error:
                self.errors[document.format_name(user)] = error
        for user in selected_users:
            if user in versions:
                self._write_version(document, user, versions[user])
        self._agreement.add_document({user: versions[user] for user in document.annotators if user in versions})

    def _select_users(self, document: _Document) -> list[str]:
        all_users = [*document.annotators, *([CURATION_USER] if document.get_versions(CURATION_USER) else [])]
        if not (users := [user for user in all_users if self.annotator in (None, user)]):
            self._unannotated_names.append(document.name)
            uses_upload = document.get_versions(INITIAL_USER) and not (self.annotator or self.everyone)
            return [INITIAL_USER] if uses_upload else []
        if self.everyone or len(users) == 1:
            return users
        if CURATION_USER in users:
            return [CURATION_USER]
        annotators = ", ".join(users)
        self.errors[document.name] = UserError(
            t"The document is not curated, and has versions by {annotators}.",
            code="uncurated-document",
            remedy=t"Curate it, or give {OptionRef('annotator', 'NAME')} or {OptionRef('everyone', True)}.",
        )
        return []

    def _write_version(self, document: _Document, user: str, version: ImportedDocument) -> None:
        name = document.format_name(user)
        subdirectory = (CURATED if user == CURATION_USER else user) if self.everyone else ""
        for imported in version.answers:
            file_name = self.directory.reserve_name(imported.answer.id, subdirectory)
            self.directory.write(file_name, write_xmi(imported.cas), self.backup_reason)
            self._summary.graded += imported.grade.judgement is not None
            self._summary.changed.update(imported.changed_layers)
            if error := imported.grade.error:
                error = error.with_location(None)
                error.remedy = Message(*([error.remedy, " "] if error.remedy else ()), "It is written without a grade.")
                self.errors[f"{name}, answer {imported.answer.id}"] = error
        self._summary.notes += (f"{name}: Left out {description}." for description in version.omitted_annotations)
        if document.get_versions(user)[0].state not in ("", None, "FINISHED", "CURATION_FINISHED"):
            self._unfinished_names.append(name)
