"""Distinguishes the columns of a rubric from a user's own columns with the same headers.

pandas calls an unnamed index `level_0`, and a teacher may enter each student's points under 'Criterion 1'.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from cas_pipeline.assessment.data.labels import LABEL_SHARES, get_canonical_label
from cas_pipeline.assessment.readers.columns import ALIASES, group_cells_by_question
from cas_pipeline.assessment.readers.rubrics.cells import RUBRIC_PREFIX
from cas_pipeline.assessment.readers.rubrics.headers import CRITERION_RESULT_COLUMN, RubricColumn, parse_rubric_header
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import get_exact_text, normalize_header
from cas_pipeline.io.tables.grid import GridRow, Row, Table
from cas_pipeline.notes import add_note


def mark_rubric_columns(table: Table, source: str) -> Table:
    """Return `table` with `RUBRIC_PREFIX` and the standard name as the key of each column that holds a rubric.

    Raises:
        UserError: Two headers name the same level or criterion. The error is located at `source`.
    """
    candidates = {key: column for key, header in table.headers.items() if (column := parse_rubric_header(header))}
    columns: dict[str, RubricColumn] = {}
    for family in ("level", "criterion"):
        members = {key: column for key, column in candidates.items() if column.family == family}
        if _is_rubric(table, members, source):
            columns |= members
            _note_unread_columns(table, family, source)
    if not columns:
        return table
    _check_unique_columns(table, columns, source)

    def rename_keys(row: Row) -> Row:
        return {RUBRIC_PREFIX + columns[key].name if key in columns else key: cell for key, cell in row.items()}

    points_keys = [key for key, column in columns.items() if column.has_points]
    rows = [
        (location, rename_keys(row | {key: get_exact_text(row[key]) for key in points_keys}))
        for location, row in table.rows
    ]
    return Table(rename_keys(table.headers), rows)


def has_rubric_descriptions(header: Sequence[str], rows: Iterable[GridRow]) -> bool:
    """Test whether `rows` describe a criterion, or a level above 0. Counts under '1 point' are no descriptions."""
    indices = [index for index, column in enumerate(map(parse_rubric_header, header)) if column and column.number]
    return any(_is_text(cells[index]) for _, cells in rows for index in indices if index < len(cells))


def _is_rubric(table: Table, columns: Mapping[str, RubricColumn], source: str) -> bool:
    """Test whether the `columns` of one family hold descriptions, or points that are constant for each question."""
    groups = {key: group_cells_by_question(table, key) for key in columns}
    # A lone level_0 proves nothing, since pandas writes one.
    decisive_keys = [key for key in columns if columns[key].number and groups[key]]
    if not decisive_keys:
        return any(column.number for column in columns.values())
    constant_keys = [key for key in columns if groups[key] and all(len(cells) == 1 for cells in groups[key])]
    words = {key: {cell for cells in groups[key] for cell in cells if _is_text(cell)} for key in columns}
    # One label is a flag, but several, such as 'falsch' and 'richtig', describe levels.
    has_distinct_words = len(set().union(*(words[key] for key in constant_keys))) > 1
    for key in decisive_keys:
        descriptions = [cell for cell in words[key] if get_canonical_label(cell) not in LABEL_SHARES]
        if key in constant_keys and (columns[key].has_points or descriptions or (words[key] and has_distinct_words)):
            return True
        if not columns[key].has_points and any(" " in description for description in descriptions):
            return True
    if key := next((key for key in decisive_keys if key in constant_keys), ""):
        add_note(f"The column '{table.headers[key]:.60}' has no descriptions, and is not read as a rubric.", source)
    return False


def _is_text(cell: str) -> bool:
    """Test whether `cell` is more than a number or a mark such as 'x'."""
    return len(cell) > 1 and any(map(str.isalpha, cell))


def _check_unique_columns(table: Table, columns: Mapping[str, RubricColumn], source: str) -> None:
    first_keys: dict[RubricColumn, str] = {}
    for key, column in columns.items():
        if (first_key := first_keys.setdefault(column, key)) != key:
            message = t"The columns {table.headers[first_key]!r} and {table.headers[key]!r} are both {column.name}."
            raise UserError(message, source, code="duplicate-column", remedy="Rename or delete one.")


def _note_unread_columns(table: Table, family: str, source: str) -> None:
    """Report headers such as 'Level 2-3' or 'critrion_2' next to a rubric, since their descriptions are ignored."""
    for header in table.headers.values():
        word, *remainder = re.split("[0-9]", normalize_header(header))
        is_candidate = (remainder or family == "criterion") and not CRITERION_RESULT_COLUMN.fullmatch(header)
        if is_candidate and not parse_rubric_header(header) and get_close_matches(word, ALIASES[family], 1, 0.8):
            message = f"The column '{header:.60}' is not part of the rubric, which has headers such as {family}_1."
            add_note(message, source)
