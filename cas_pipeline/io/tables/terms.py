"""Term tables: one term per row, with its synonyms, hypernyms, antonyms and abbreviations."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

lazy from rapidfuzz.distance import OSA

from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import normalize_column_name
from cas_pipeline.io.tables.grid import Table, build_table
from cas_pipeline.io.tables.reading import read_sheets
from cas_pipeline.text import normalize_field

PLACEHOLDERS = frozenset({"", "-", "–", "—", "n/a"})
"""Cell values that stand for no term."""

_HEADER_PATTERNS = frozendict(
    term=re.compile(r"terms?|(?:fach)?begriffe?|ter[iı]m(?:ler)?"),
    synonyms=re.compile(r"(synonym[se]?|e[sş][ _]?anlam\w*?)([ _-]?\d+)*"),
    hypernyms=re.compile(r"(hypernyms?|hyperonyme?|oberbegriffe?|[uü]st[ _]?(kavram|anlam)\w*?)([ _-]?\d+)*"),
    antonyms=re.compile(r"(antonym[se]?|gegenteile?|(z[iı]t|kar[sş][iı]t)[ _]?anlam\w*?)([ _-]?\d+)*"),
    abbreviations=re.compile(r"(abbreviations?|abk(ü|ue?)rzung(en)?|k[iı]saltma\w*?)([ _-]?\d+)*"),
)
# A comma between digits is part of the term, as in 1,2-Dichlorethan.
_SEPARATOR = re.compile(r"[;|\r\n]|(?<!\d),|,(?!\d)|\s/\s")

type TermRow = dict[str, list[str]]
"""The terms by role: term, synonyms, hypernyms, antonyms and abbreviations."""


def split_terms(cell: str) -> list[str]:
    terms = map(normalize_field, _SEPARATOR.split(cell.replace("\0", "")))
    return [term for term in terms if term.lower() not in PLACEHOLDERS]


def read_term_rows(path: Path, language: str) -> list[TermRow]:
    """Return the rows of all sheets that have a term column."""
    sheets = read_sheets(path, language, lambda cells: bool(_find_term_column(cells)))
    rows: list[TermRow] = []
    for grid, header_index, header in [sheet for sheet in sheets if _find_term_column(sheet[2])] or sheets[:1]:
        rows += _parse_rows(build_table(grid, header_index, None, [_find_term_column(header) or "term"]), path)
    if not rows:
        raise UserError("The table has no terms. Write one to a row, below the header.", path, code="no-terms")
    return rows


def _find_term_column(header: Sequence[str]) -> str | None:
    return next(filter(_HEADER_PATTERNS["term"].fullmatch, map(normalize_column_name, header)), None)


def _parse_rows(table: Table, path: Path) -> Iterator[TermRow]:
    roles = {
        column: role
        for column in table.headers
        for role, pattern in _HEADER_PATTERNS.items()
        if pattern.fullmatch(column.lower())
    }
    _check_columns(table.headers, roles, path)
    for location, cells in table.rows:
        row: TermRow = {role: [] for role in _HEADER_PATTERNS}
        for column, role in roles.items():
            row[role] += split_terms(cells[column])
        if row["term"]:
            yield row
        elif any(row.values()):
            raise UserError("This row has no term. Fill it in, or delete the row.", location, code="missing-term")


def _check_columns(headers: Mapping[str, str], roles: Mapping[str, str], path: Path) -> None:
    """Reject a misspelled relation column. Other unknown columns are comments."""
    for column in sorted(headers.keys() - roles.keys()):
        for suggestion in ("synonyms", "synonyme", "hypernyms", "oberbegriffe", "antonyms", "abbreviations"):
            if OSA.distance(column, suggestion) <= 2 and not column.startswith("hyponym"):
                header = headers[column]
                message = t"The column '{header}' is unknown. Did you mean '{suggestion}'?"
                raise UserError(message, path, code="misspelled-column")
    if set(roles.values()) == {"term"}:
        message = t"The table has no relation. Add a column 'synonyms', 'hypernyms', 'antonyms' or 'abbreviations'."
        raise UserError(message, path, code="no-relation-column")
