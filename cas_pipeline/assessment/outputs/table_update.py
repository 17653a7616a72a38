"""Merges new results with a teacher's additions to the saved tables, and finds the edits that cannot be kept."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from cas_pipeline.assessment.data.normalization import normalize_cell_value
from cas_pipeline.assessment.outputs.grade_table import Row
from cas_pipeline.assessment.outputs.input_groups import InputGroup
from cas_pipeline.assessment.outputs.saved_sheet import Baseline, SavedSheet, SheetMerge, compute_checksums
from cas_pipeline.assessment.outputs.saved_table import SavedTable
from cas_pipeline.assessment.outputs.workbook import (
    GRADES_TITLE,
    NUMERIC_GRADE_COLUMNS,
    TEXT_TOTAL_COLUMNS,
    TOTALS_TITLE,
)
from cas_pipeline.assessment.readers.columns import KIND_SOURCE
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name

GRADES_XLSX, GRADES_CSV = TABLE_NAMES = "grades.xlsx", "grades.csv"

_JUDGEMENT_COLUMNS = ("label", "score", "graded_by", "review", "review_reason", "history", "graded_against")
"""Edits in these are corrections, which `apply_corrections` carries over."""
_KIND_COLUMNS = ("kind", "kind_source")
"""Edits in these are corrections too, unless the table lacks `kind_source`."""


@dataclass
class TableState:
    """What the previous run wrote. It holds no answers and no names of students."""

    grades: Baseline | None = None
    totals: Baseline | None = None
    groups: list[InputGroup] = field(default_factory=list)
    has_input_sheets: bool = False
    """Whether grades.xlsx is a teacher's workbook of answers, to which the results were added."""


class TableUpdate:
    """The new content of the grade tables.

    Args:
        tables: The saved tables, by file name.
        matches: For each of `tables`, the index in `rows` for the index of each of its rows.
        state: What the previous run wrote.
        added_columns: The columns that the teacher has added to the grades.
        rows: The new grade rows.
        totals: The new totals per student.
    """

    def __init__(
        self,
        tables: Mapping[str, SavedTable],
        matches: Mapping[str, Mapping[int, int]],
        state: TableState,
        added_columns: Sequence[str],
        rows: Sequence[Row],
        totals: Sequence[Row],
    ) -> None:
        self._tables, self._matches, self._state = tables, matches, state
        self.grades, self.totals = self._merge_grades(rows, added_columns), self._merge_totals(totals)

    def _merge_grades(self, rows: Sequence[Row], added_columns: Sequence[str]) -> SheetMerge:
        merge = SheetMerge(rows, "id")
        sheets = {name: table.grades for name, table in self._tables.items() if table.grades}
        for name, sheet in sheets.items():
            numbers = list(sheet.records)
            matches = {numbers[row_index]: index for row_index, index in self._matches[name].items()}
            if self._state.grades:
                checksums = self._state.grades["checksums"]
            else:  # The two tables were equal when they were written, so each is the baseline of the other.
                others = (other for other in sheets.values() if other is not sheet)
                reference = sheet if self._tables[name].is_pristine else next(others, None)
                checksums = compute_checksums(reference.records.values(), reference.columns, "id") if reference else {}
            merge.add_sheet(name, sheet, matches, checksums)
        # Where the results gain a column of their own, such as `feedback`, it replaces an added one of that name.
        result_keys = set(map(normalize_column_name, list(rows[0])[list(rows[0]).index("label") :]))
        merge.add_columns([name for name in added_columns if normalize_column_name(name) not in result_keys])
        return merge

    def _merge_totals(self, totals: Sequence[Row]) -> SheetMerge:
        merge, table = SheetMerge(totals, "student"), self._tables.get(GRADES_XLSX)
        if table and table.totals and not table.is_pristine:
            baseline = self._state.totals or Baseline(checksums={}, added_columns=[])
            merge.add_sheet(GRADES_XLSX, table.totals, _match_totals(table.totals, totals), baseline["checksums"])
            generated = {*merge.columns, *(baseline["checksums"].keys() - baseline["added_columns"])}
            merge.add_columns([name for name in table.totals.columns if name not in generated])
        return merge

    def update_workbook(self, status_lines: Sequence[str] = ()) -> bytes | None:
        """Return the teacher's workbook with the new results, or None if there is none to preserve."""
        table = self._tables.get(GRADES_XLSX)
        if not (table and table.workbook and (table.grades or self._state.has_input_sheets)):
            return None
        workbook, grades, totals = table.workbook, self.grades, self.totals
        sheet = table.grades or workbook.create_sheet(GRADES_TITLE, 0)
        grades.adopt_column_order(sheet)
        workbook.update_sheet(sheet, grades.get_matches(GRADES_XLSX), grades, NUMERIC_GRADE_COLUMNS)
        if table.totals or totals.rows:
            sheet = table.totals or workbook.create_sheet(TOTALS_TITLE, 1)
            totals.adopt_column_order(sheet)
            numeric_columns = set(totals.columns) - TEXT_TOTAL_COLUMNS
            workbook.update_sheet(sheet, totals.get_matches(GRADES_XLSX), totals, numeric_columns)
        if status_lines:
            workbook.update_status(status_lines)
        return workbook.serialize_workbook()

    def describe_losses(self, name: str, is_modified: bool) -> str:
        """Return why the table `name` needs a backup; empty if the new tables have all of its content."""
        table = self._tables[name]
        if not table.grades:
            if table.workbook and self._state.has_input_sheets:
                return "The results were added to your workbook as new sheets."
            return "This file was not a grade table." if table.other_grids else ""
        losses = list(dict.fromkeys(table.workbook.losses)) if table.workbook else []
        if table.workbook and table.workbook.has_lossy_parts and is_modified:
            losses.append("charts, pictures or other objects, in whole or in part")
        if name == GRADES_XLSX and not (table.workbook or table.is_pristine):
            losses.append("added sheets and formatting")
        if removed_count := len(table.rows) - len(self._matches[name]):
            losses.append(f"rows that are not in the input ({removed_count:,})")
        if not table.workbook and table.grade_grid and len(table.grade_grid.rows) > len(table.grades.records) + 1:
            losses.append("rows that are not answers")
        if any(map(_is_flagged_by_teacher, table.grades.records.values())):
            losses.append("rows that you set to review")
        for title, merge in ((GRADES_TITLE, self.grades), (TOTALS_TITLE, self.totals)):
            lost_columns = merge.find_lost_columns(name)
            if merge is self.grades and KIND_SOURCE in map(normalize_column_name, table.grades.columns):
                lost_columns = [column for column in lost_columns if column not in _KIND_COLUMNS]
            if columns := [column for column in lost_columns if merge is self.totals or _is_data_column(column)]:
                edit_type = "edits" if self._state.grades else "possible edits"
                losses.append(f"{edit_type} of the {title} in {', '.join(map(repr, columns[:8]))}")
        return f"Not carried over: {'; '.join(losses)}." if losses else ""


def _is_data_column(column: str) -> bool:
    return normalize_column_name(column) not in map(normalize_column_name, _JUDGEMENT_COLUMNS)


def _is_flagged_by_teacher(record: Mapping[str, str]) -> bool:
    return record.get("review_reason") == "" and normalize_cell_value(record.get("review", "")) == "true"


def _match_totals(sheet: SavedSheet, totals: Sequence[Row]) -> dict[int, int]:
    """Return the index in `totals` for each row number of `sheet`: by `student_id`, or by name if one side has none."""
    matches: dict[int, int] = {}
    free_indexes = dict.fromkeys(range(len(totals)))

    def get_key(row: Row, column: str) -> Collection[object]:
        student, attempt = format_cell(row.get(column)), format_cell(row.get("attempt")) or "1"
        return normalize_cell_value(student), normalize_cell_value(attempt)

    for column in ("student_id", "student"):
        indexes = {
            get_key(totals[index], column): index for index in reversed(free_indexes) if totals[index].get(column)
        }
        for number, record in sheet.records.items():
            index = indexes.get(get_key(record, column))
            if number in matches or index is None or index not in free_indexes:
                continue
            if column == "student_id" or not (record.get("student_id") and totals[index].get("student_id")):
                matches[number] = index
                del free_indexes[index]
    return matches
