"""Reads the rows of an ontology table, and splits their cells into phrases."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import normalize_column_name, unescape_formula
from cas_pipeline.io.tables.grid import build_table
from cas_pipeline.io.tables.reading import read_sheets
from cas_pipeline.io.tables.terms import PLACEHOLDERS, split_terms
from cas_pipeline.ontology.builder import SPELLINGS, AxiomAnnotations, parse_required_flag
from cas_pipeline.text import compose_unicode, normalize_field

HEADERS_BY_COLUMN = SPELLINGS["headers"]
_COLUMNS_BY_KEY = {
    normalize_column_name(header): column for column, headers in HEADERS_BY_COLUMN.items() for header in headers
}
_HEADER_SPELLINGS = {header.casefold(): header for headers in HEADERS_BY_COLUMN.values() for header in headers}
_REPEATABLE_COLUMNS = ("terms", "object", "question", "pattern", "wrongpattern")
"""These may occur several times, as in "terms 1" and "terms 2"."""
_INVISIBLE_CHARACTERS = re.compile("[\x00\u00ad\u200b\u2060\ufeff]")


class OntologyRow(NamedTuple):
    subjects: list[str]
    terms: list[str]
    relation: str
    objects: list[str]
    annotations: AxiomAnnotations

    @property
    def source(self) -> str:
        return self.annotations.source


def read_ontology_rows(path: Path, language: str) -> Iterator[OntologyRow]:
    """Yield the rows of all sheets that have a concept column."""
    sheets = read_sheets(path, language, _count_known_columns)
    for grid, start, header in [sheet for sheet in sheets if "concept" in map(_get_column, sheet[2])] or sheets[:1]:
        columns = _resolve_columns(header, grid.format_location(grid.rows[start][0])) if header else []
        keys = [column if column == "concept" else f"{column}#{index}" for index, column in enumerate(columns)]
        for source, cells in build_table(grid, start, keys, ["concept"]).rows:
            merged_cells = dict.fromkeys(HEADERS_BY_COLUMN, "")
            for key, column in zip(keys, columns, strict=True):
                cell = normalize_field(_INVISIBLE_CHARACTERS.sub("", unescape_formula(cells[key]))) if column else ""
                if cell.lower() not in PLACEHOLDERS:
                    merged_cells[column] = f"{merged_cells[column]}\n{cell}".strip()
            if any(merged_cells.values()):
                yield _parse_row(merged_cells, source)


def _get_column(header: str) -> str:
    return _COLUMNS_BY_KEY.get(normalize_column_name(header.rstrip("0123456789_ \t:*")), "")


def _count_known_columns(cells: Sequence[str]) -> int:
    return len({_get_column(cell) for cell in cells if len(cell) < 50} - {""})


def _resolve_columns(headers: Sequence[str], source: str) -> list[str]:
    """Map each header to its column. An unknown header maps to "", unless it is a likely typo of a known one."""
    columns = [_get_column(header) for header in headers]
    for header, column in zip(map(str.strip, headers), columns, strict=True):
        key = compose_unicode(header).casefold()
        for similar in [] if column else get_close_matches(key, _HEADER_SPELLINGS, 1, 0.78):
            if _get_column(similar) in _REPEATABLE_COLUMNS or _get_column(similar) not in columns:
                suggestion = _HEADER_SPELLINGS[similar]
                message = t"The column '{header}' is unknown. Did you mean '{suggestion}'?"
                raise UserError(message, source, code="misspelled-ontology-column")
        if column and column not in _REPEATABLE_COLUMNS and columns.count(column) > 1:
            message = t"There is more than one column '{column}'. Rename or delete the others."
            raise UserError(message, source, code="duplicate-column")
    if (column := "concept") not in columns:
        choices = ", ".join(spellings[0] for spellings in HEADERS_BY_COLUMN.values())
        message = t"There is no column '{column}' or 'Begriff'. Begin with a header from: {choices}."
        raise UserError(message, source, code="missing-column")
    return columns


def _parse_row(cells: Mapping[str, str], source: str) -> OntologyRow:
    subjects, terms, objects = (
        [_normalize_phrase(term) for term in split_terms(cells[column])] for column in ("concept", "terms", "object")
    )
    if not subjects:
        raise UserError("This row has no concept. Fill it in, or delete the row.", source, code="missing-concept")
    questions = [" ".join(text.split()) for text in re.split(r"[;\r\n]", cells["question"]) if text.strip()]
    patterns = [(expression, True) for expression in _split_patterns(cells["pattern"])]
    patterns += [(expression, False) for expression in _split_patterns(cells["wrongpattern"])]
    required = parse_required_flag(cells["required"], source)
    if not cells["relation"] and (objects or required):
        condition = "has an object" if objects else "is required"
        remedy = "Write one such as 'is a' or 'produces' into the column 'relation'."
        raise UserError(t"This row {condition} but has no relation.", source, code="missing-relation", remedy=remedy)
    if re.search("[;|]", cells["relation"]):
        message = "This row has several relations. Give each a row of its own."
        raise UserError(message, source, code="multiple-relations")
    annotations = AxiomAnnotations(questions, required, " ".join(cells["reason"].split()), patterns, source)
    return OntologyRow(subjects, terms, _normalize_phrase(cells["relation"]), objects, annotations)


def _normalize_phrase(text: str) -> str:
    """Collapse whitespace and remove a sentence-final period. An abbreviation such as "a.c." keeps its periods."""
    phrase = " ".join(text.split())
    return re.sub(r"(?<=\w\w)\.$", "", phrase) if phrase.count(".") == 1 else phrase


def _split_patterns(cell: str) -> list[str]:
    """Return one pattern for each line, or the whole cell if it is a verbose pattern."""
    return [cell] if cell.startswith("(?x)") else [line.strip() for line in cell.splitlines() if line.strip()]
