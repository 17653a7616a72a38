"""Finds scores, labels and maximum scores under ambiguous headers, and reports those that stay unused."""

import re
from collections import defaultdict
from collections.abc import Collection

from cas_pipeline.assessment.data.labels import LABEL_SHARES, get_canonical_label
from cas_pipeline.assessment.readers.columns import (
    ALIASES,
    MAX_TOTAL,
    POINTS_HEADERS,
    STANDARD_COLUMN,
    get_setting_name,
    is_known_header,
)
from cas_pipeline.assessment.readers.questions import parse_row_max_score
from cas_pipeline.assessment.readers.rubrics.cells import RUBRIC_PREFIX, get_rubric_keys, has_rubric_cells
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import (
    get_exact_text,
    is_missing,
    normalize_column_name,
    normalize_header,
    parse_number,
)
from cas_pipeline.io.tables.grid import Row, Table
from cas_pipeline.notes import add_note

_GRADE_WORD = re.compile(
    "scor|grad|(?<!re)mark|point|rating|punkt|wertung|^note?$|zensur|puan"
    "|teacher|human|gold|correct|lehrer|lehrkraft|korrekt|richtig|ogretmen"
)
_MAX_SCORE_WORD = re.compile("punkt|pkt|point|puan|^max|^wert$|^worth$")
_OTHER_GRADE = re.compile(r"[A-F1-6][-+*]?|[0-9]+([.,][0-9]+)? ?(%|/ ?[0-9]+([.,][0-9]+)?)")
"""Letter grades, school grades, percentages and points with their maximum, none of which is read as a score."""


def check_ambiguous_points(table: Table, source: str, mapped_columns: Collection[str], score_header: str) -> None:
    """Reject a score column with a header such as 'Punkte' if it may as well hold each question's maximum."""
    if "score" in mapped_columns or "max_score" in table.headers:
        return
    if normalize_header(score_header) in POINTS_HEADERS and _is_constant_per_question(table, "score"):
        raise UserError(
            t"All answers to a question have the same '{score_header}'.",
            source,
            code="ambiguous-points-column",
            remedy=t"Give {OptionRef('columns', {'max_score': score_header})} if that is what the question is worth, "
            t"or {OptionRef('columns', {'score': score_header})} if they earned it.",
        )


def check_unmapped_points(table: Table, source: str, mapped_columns: Collection[str]) -> None:
    """Reject maximum scores under an unknown header, since each question would silently be worth one point."""
    if "max_score" in mapped_columns or "max_score" in table.headers:
        return
    for column, header in table.headers.items():
        if (
            STANDARD_COLUMN.fullmatch(column)
            or column == normalize_column_name(MAX_TOTAL)
            or column.startswith(RUBRIC_PREFIX)
        ):
            continue
        if _MAX_SCORE_WORD.search(normalize_header(header)) and _is_constant_per_question(table, column):
            raise UserError(
                t"'{header}' looks like what each question is worth.",
                source,
                code="unmapped-points-column",
                remedy=t"Give {OptionRef('columns', {'max_score': header})} if it is, "
                t"or {OptionRef('columns', {'max_score': ''})} if each is worth one point.",
            )


def resolve_grade_columns(table: Table, source: str, mapped_columns: Collection[str], score_header: str) -> Table:
    """Return the long table `table` with a column of grades renamed to `score` or `label`, if its values are such.

    A note about `source` names each other column that looks like grades. `mapped_columns` are the columns that the
    user has mapped or disabled; if `score` or `label` is among them, the table is returned unchanged.
    `score_header` is the header of the column `score` as written, which it gets back if it holds no points at all.
    """
    if "score" in mapped_columns or "label" in mapped_columns:
        return table
    if scores := _get_values(table, "score") if "score" in table.headers else None:
        if _has_word_labels(scores):
            table = table if "label" in table.headers else _rename_column(table, "score", "label")
        elif all(_parse_score(cell) is None for cell in scores):
            table = _rename_column(table, "score", score_header.strip())
    for column, header in list(table.headers.items()):
        is_known = is_known_header(header) or get_setting_name(header) or column.startswith(RUBRIC_PREFIX)
        if is_known or not (values := _get_values(table, column)):
            continue
        has_labels, has_grade_header = _has_word_labels(values), _GRADE_WORD.search(normalize_header(header))
        unused = f"The column '{header:.60}' looks like grades and is not used. To use it,"
        if not has_labels and any(_parse_score(value) is None for value in values):
            if has_grade_header and sum(map(_is_grade_like, values)) * 2 > len(values):
                add_note(
                    f"{unused} write points into it and give {OptionRef('columns', {'score': header})}, "
                    f"or give {OptionRef('columns', {'label': header})} with {OptionRef('labels')}.",
                    source,
                )
            continue
        role = "label" if has_labels else "score"
        is_ungraded = table.headers.keys().isdisjoint(("score", "label"))
        # Neither school years nor school grades include 0.
        is_certain = has_labels or (0 in map(_parse_score, values) and _is_within_maxima(table, column))
        if is_ungraded and is_certain and normalize_header(header) in ALIASES["ambiguous_grade"]:
            table = _rename_column(table, column, role)
        elif has_grade_header or (
            _has_varying_values(table, column) and (has_labels or _is_within_maxima(table, column))
        ):
            add_note(f"{unused} give {OptionRef('columns', {role: header})}.", source)
    return table


def _is_grade_like(cell: str) -> bool:
    return _has_word_labels([cell]) or _parse_score(cell) is not None or bool(_OTHER_GRADE.fullmatch(cell.strip()))


def _get_values(table: Table, column: str) -> set[str]:
    return {cell for cell in {row[column] for _, row in table.rows} if not is_missing(cell)}


def _parse_score(cell: str) -> float | None:
    try:
        return parse_number(cell, "score", "")
    except UserError:
        return None


def _has_word_labels(values: Collection[str]) -> bool:
    return bool(values) and all(
        len(value) < 30 and get_canonical_label(value) in LABEL_SHARES and _parse_score(value) is None
        for value in values
    )


def _is_within_maxima(table: Table, column: str) -> bool:
    """Test whether `column` is within each row's max_score, or within the largest where the row has none."""
    keys = [key for key in ("max_score", *get_rubric_keys(table.headers)) if key in table.headers]
    combinations = [tuple(row[key] for key in keys) for _, row in table.rows]
    maxima = {
        combination: parse_row_max_score(row, location)
        for combination, (location, row) in dict(zip(combinations, table.rows, strict=True)).items()
        if has_rubric_cells(row) or not is_missing(row.get("max_score", ""))
    }
    largest = max([*maxima.values(), 1.0])
    return all(
        0 <= (_parse_score(row[column]) or 0) <= maxima.get(combination, largest)
        for combination, (_, row) in zip(combinations, table.rows, strict=True)
    )


def _group_by_question(table: Table, column: str) -> Collection[set[str]]:
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    for _, row in table.rows:
        values[row.get("question_id", ""), row.get("question", "")].add(row[column].strip())
    return values.values()


def _has_varying_values(table: Table, column: str) -> bool:
    """Test whether two answers to one question differ in `column`, unlike an attribute of the question."""
    return any(len(cells) > 1 for cells in _group_by_question(table, column))


def _is_constant_per_question(table: Table, column: str) -> bool:
    groups = _group_by_question(table, column)
    return bool(groups) and all(len(cells) == 1 and min(cells)[:1].isnumeric() for cells in groups)


def _rename_column(table: Table, column: str, new_header: str) -> Table:
    new_column = normalize_column_name(new_header)

    def rename_key(row: Row) -> Row:
        return {new_column if key == column else key: cell for key, cell in row.items()}

    rows = [(location, rename_key(row) | {new_column: get_exact_text(row[column])}) for location, row in table.rows]
    return Table(rename_key(table.headers) | {new_column: new_header}, rows)
