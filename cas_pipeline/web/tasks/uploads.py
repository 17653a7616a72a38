"""Readers for uploaded files. Each takes the language, followed by the paths of the files."""

from collections.abc import Iterable
from pathlib import Path

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.kinds import check_kind
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.assessment.readers.columns import ALIASES
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import normalize_header, parse_aliases
from cas_pipeline.io.tables.grid import get_body_rows
from cas_pipeline.io.tables.reading import read_sheets
from cas_pipeline.io.tables.terms import read_term_rows
from cas_pipeline.ontology.loading import check_ontology, create_inconsistency_error
from cas_pipeline.text import normalize_field

MAX_ANSWER_LENGTH = 20_000
"""In characters. It applies to keys too."""
MAX_UPLOAD_ANSWERS = 50_000
MAX_UPLOAD_USERS = 2_000

_USER_HEADERS = frozendict(
    username=(*ALIASES["login"], *parse_aliases("user, login"), *ALIASES["student_number"], *ALIASES["email"]),
    first_name=ALIASES["first_name"],
    last_name=(*ALIASES["last_name"], "name"),
    email=ALIASES["email"],
    password=parse_aliases("password, Passwort, Kennwort, parola, şifre"),
    role=parse_aliases("role, Rolle, rol"),
    course=parse_aliases("course, Kurs, ders"),
)

type UserRow = tuple[str, dict[str, str]]
"""The location of a row, such as "line 3", and its cells by field name."""


def read_answer_sheet(language: str, sheet: Path, key: Path | None = None) -> list[Answer]:
    answers = read_answers([sheet], language, questions=key)
    if len(answers) > (limit := MAX_UPLOAD_ANSWERS):
        raise UserError(t"The file has more than {limit:,} answers.", sheet, code="too-many-answers")
    for answer in answers:
        question, targets = answer.question, (target.text for target in answer.question.targets)
        texts = (question.text, question.reading_text, question.id, answer.student, answer.id, *targets)
        if question.has_rubric:
            message = "The site cannot store a rubric. Delete its columns, or grade the file on the command line."
            raise UserError(message, answer.source, code="unsupported-rubric")
        _reject_nul_characters((*texts, question.kind, *question.wrong_answers), answer.source)
        if correction := answer.kind_correction:
            check_kind(correction.kind, (), correction.source)
        if len(answer.text) > (limit := MAX_ANSWER_LENGTH):
            raise UserError(t"The answer has more than {limit:,} characters.", answer.source, code="answer-too-long")
    if not any(answer.question.targets or answer.latest_judgement for answer in answers):
        message = "The table has neither targets nor grades. Fill the column target, or upload a sheet of keys."
        raise UserError(message, sheet, code="missing-targets")
    return answers


def read_term_table(language: str, path: Path) -> list[dict[str, str]]:
    rows = [{column: "; ".join(terms) for column, terms in row.items()} for row in read_term_rows(path, language)]
    _reject_nul_characters((cell for row in rows for cell in row.values()), path)
    return rows


def read_ontology_notes(language: str, path: Path) -> list[str]:
    """Validate the ontology, and return its notes on ignored content."""
    report = check_ontology(path, language)
    if report.problems:
        raise create_inconsistency_error(report.problems[0], path)
    return report.contents.notes


def read_user_table(language: str, path: Path) -> list[UserRow]:
    known_headers = {header for headers in _USER_HEADERS.values() for header in headers}
    grid, start, header_cells = read_sheets(
        path, language, lambda cells: len(known_headers.intersection(map(normalize_header, cells)))
    )[0]
    headers = list(map(normalize_header, header_cells))
    indexes = {
        field: headers.index(matches[0])
        for field, aliases in _USER_HEADERS.items()
        if (matches := [alias for alias in aliases if alias in headers])
    }
    if (column := "username") not in indexes:
        raise UserError(t"There is no column '{column}'.", path, code="missing-column")
    rows = get_body_rows(grid, start, indexes["username"] + 1)
    if not 0 < (row_count := len(rows)) <= (limit := MAX_UPLOAD_USERS):
        raise UserError(t"The table has {row_count:,} rows, not 1 to {limit:,}.", path, code="invalid-user-count")
    users = []
    for number, cells in rows:
        _reject_nul_characters(cells, grid.format_location(number))
        fields = {
            field: normalize_field(cells[index]) if index < len(cells) else "" for field, index in indexes.items()
        }
        users.append((f"{grid.unit} {number}", fields))
    return users


def _reject_nul_characters(texts: Iterable[str], source: str | Path) -> None:
    if any("\0" in text for text in texts):
        raise UserError("The text has a NUL character, which PostgreSQL cannot store.", source, code="nul-character")
