"""Selects a reader for each file or directory, and checks that the files of a directory belong together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.readers.columns import REQUIRED_COLUMNS, parse_numbered_header, standardize_header
from cas_pipeline.assessment.readers.corpora.asap import AsapReader
from cas_pipeline.assessment.readers.corpora.mohler import MohlerReader
from cas_pipeline.assessment.readers.corpora.wikipedia import WikipediaReader
from cas_pipeline.assessment.readers.corpora.xml_corpora import CregReader, SafReader, SemEvalReader
from cas_pipeline.assessment.readers.sheets import TableOptions
from cas_pipeline.assessment.readers.source import AnswerSource, FileReader
from cas_pipeline.assessment.readers.stored import CasReader
from cas_pipeline.assessment.readers.tables import parse_answers, read_answer_grids
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.archives import Location, is_zip
from cas_pipeline.io.decoding import decode_prefix
from cas_pipeline.io.discovery import TEXT_SUFFIXES, check_input_exists, find_text_files, walk_directory
from cas_pipeline.io.files import write_file
from cas_pipeline.io.tables.grid import MAX_HEADER_ROWS, count_columns
from cas_pipeline.io.tables.reading import TABLE_SUFFIXES
from cas_pipeline.notes import add_note, collect_notes
from cas_pipeline.text import normalize_field

_SPLIT_OR_SCHEME = re.compile(r"(train(ing)?|test|dev|unseen)([-_ ].*)?|[0-9]-?way", re.IGNORECASE)
_DATA_SUFFIXES = (*TABLE_SUFFIXES, ".json", ".xml", ".xmi", ".zip", "")


class TableReader(FileReader):
    """Reads a table file through the sheet readers."""

    name = "tables"

    def detect(self, source: AnswerSource) -> bool:
        path, options = source.path, source.table_options
        is_candidate = path.is_file() and not options.is_key_file(path)
        return is_candidate and has_table_header(Location(path), options, source.language)

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        return parse_answers(read_answer_grids(source, source.table_options), source.table_options)


class PlainTextReader(FileReader):
    """Reads text files as answers without a question. The student is the subdirectory, or else the file's stem.

    It applies only to a whole input, and never for grading, so it is not among `FILE_READERS`.
    """

    name = "plain text"

    def detect(self, source: AnswerSource) -> bool:
        if source.path.is_dir():
            return {file.suffix.lower() for file in walk_directory(source.path)}.isdisjoint(_DATA_SUFFIXES)
        if not (source.path.is_file() and source.path.suffix.lower() in TEXT_SUFFIXES):
            return False
        # Excel also saves tables as .txt.
        cells = re.split("[\t,;]", source.read_text().partition("\n")[0].replace('"', ""))
        return len(cells) < 2 or not count_columns(standardize_header(cells, source.table_options.columns), ["answer"])

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        for file in find_text_files([source.path]).values():
            parts = (file.relative_to(source.path) if source.path.is_dir() else Path(file.name)).with_suffix("").parts
            text = replace(source, path=file).read_text()
            yield Answer("/".join(parts), Question("", ()), text, student=normalize_field(parts[0]), source=str(file))


FILE_READERS: list[FileReader] = [
    CasReader(),
    CregReader(),
    SafReader(),
    SemEvalReader(),
    MohlerReader(),
    WikipediaReader(),
    AsapReader(),
    TableReader(),
]
"""The first reader that detects an input reads it. A named file that none detects is read as a table."""


def has_table_header(
    location: Location, options: TableOptions = AnswerSource.table_options, language: str | None = None
) -> bool:
    """Test whether a file is a table of answers. Two required columns suffice, so that a missing one is reported."""
    suffix = Path(location.name).suffix.lower()
    if suffix not in TABLE_SUFFIXES or location.name.startswith("~$"):
        return False
    head = decode_prefix(location.read_bytes(20_000), language).lower()
    if suffix == ".xlsx" or sum(column in head for column in REQUIRED_COLUMNS) >= 2:
        return True
    rows = (re.split("[,;\t|:]", line.replace('"', "")) for line in head.splitlines()[:MAX_HEADER_ROWS])
    return any(_is_answer_header(cells, options) for cells in rows)


def _is_answer_header(cells: Sequence[str], options: TableOptions) -> bool:
    header = standardize_header([cell for cell in cells if len(cell) < 200], options.columns)
    if count_columns(header, (*REQUIRED_COLUMNS, "question_id")) > 1:
        return True
    key = options.key
    is_wide = any(parse_numbered_header(cell)[0] == "answer" or (key and key.find_entries(cell)) for cell in header)
    return is_wide and options.score_header(cells) > 2


def read_source(source: AnswerSource) -> list[Answer]:
    """Return the answers in a file, directory or ZIP. Their ids may be empty, and their judgements incomplete."""
    try:
        if not source.table_options.for_grading and (reader := PlainTextReader()).detect(source):
            return list(reader.read(source))
        return _read_archive(source) if is_zip(source.path.name) and source.path.is_file() else _read_path(source)
    except OSError as error:
        cause = error.strerror
        raise UserError(t"It cannot be read: {cause}.", error.filename or source.path, code="unreadable-file") from None


def _read_path(source: AnswerSource) -> list[Answer]:
    path = source.path
    check_input_exists(path)
    if detected := _detect_sources(source):
        _check_single_dataset(detected, path)
        answers = [answer for part, reader in detected for answer in reader.read(part)]
        _check_single_version(answers, path)
        return answers
    formats = ", ".join(reader.name for reader in FILE_READERS)
    if path.is_dir():
        message = t"This directory holds no answers in a known format ({formats})."
        raise UserError(message, path, code="unknown-answer-format")
    if tag := source.root_tag:
        message = t"XML that begins with <{tag}> is in no known format ({formats})."
        raise UserError(message, path, code="unknown-answer-format")
    return list(TableReader().read(source))


def _read_archive(source: AnswerSource) -> list[Answer]:
    """Read a ZIP as the directory that it unpacks to, with locations that refer to the ZIP."""
    with TemporaryDirectory() as directory:

        def relocate_path(text: object) -> str:
            return str(text).replace(directory, str(source.path))

        for member in Location(source.path).list_members():
            write_file(Path(directory, *member.get_unpacked_parts()), member.read_bytes())
        try:
            with collect_notes() as notes:
                answers = _read_path(replace(source, path=Path(directory)))
        except UserError as error:
            parts = error.reason.parts
            parts[:] = [part if isinstance(part, OptionRef) else relocate_path(part) for part in parts]
            raise error.with_location(relocate_path(error.file or directory), error.location) from None
    for message, location in notes:
        add_note(message, relocate_path(location or directory))
    return [replace(answer, source=relocate_path(answer.source)) for answer in answers]


def _detect_sources(root: AnswerSource) -> list[tuple[AnswerSource, FileReader]]:
    """Return `root` if a reader detects it, or else the files and corpus directories below it that one detects."""

    def detect_path(path: Path) -> list[tuple[AnswerSource, FileReader]]:
        source = replace(root, path=path)
        return next(([(source, reader)] for reader in FILE_READERS if reader.detect(source)), [])

    if (detected := detect_path(root.path)) or not root.path.is_dir():
        return detected
    paths = walk_directory(root.path, is_leaf=lambda directory: bool(detect_path(directory)))
    return [pair for path in paths for pair in detect_path(path)]


def _check_single_version(answers: Sequence[Answer], root: Path) -> None:
    """Reject an INCEpTION import of all annotators, which has one copy of each answer for each of them."""
    directories_by_answer: dict[object, set[Path]] = defaultdict(set)
    for answer in answers:
        if answer.stored_cas:
            identity = answer.id, answer.student, answer.question, answer.text
            directories_by_answer[identity].add(Path(answer.source).parent)
    if directories := {path for paths in directories_by_answer.values() if len(paths) > 1 for path in paths}:
        choices = "".join(f"\n  {directory}" for directory in sorted(directories))
        message = t"This directory holds several versions of the same answers. Choose from:{choices}"
        raise UserError(message, root, code="multiple-answer-versions")


def _check_single_dataset(detected: Sequence[tuple[AnswerSource, FileReader]], root: Path) -> None:
    """Reject a directory whose union would test on training data, or count each answer several times."""
    table_counts = Counter(part.path.with_suffix("") for part, reader in detected if isinstance(reader, TableReader))
    for table in (path.name for path, count in table_counts.items() if count > 1):
        message = t"This directory holds the table '{table}' in several formats. Name one of the files."
        raise UserError(message, root, code="duplicate-table")
    pairs = {(part.path if part.path.is_dir() else part.path.parent, reader.name) for part, reader in detected}
    if len({(name, *filter(_SPLIT_OR_SCHEME.fullmatch, directory.parts)) for directory, name in pairs}) == 1:
        return
    if len(directories := {directory for directory, _ in pairs}) == 1:
        message = t"This directory mixes the files of several corpora. Name those of one."
        raise UserError(message, root, code="mixed-corpora")
    choices = "".join(f"\n  {directory}" for directory in sorted(directories))
    message = t"This directory mixes splits, label schemes or corpora. Choose from:{choices}"
    raise UserError(message, root, code="mixed-corpora")
