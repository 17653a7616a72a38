"""Writes the grades, the totals and the review status as a new workbook."""

from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

lazy from xlsxwriter import Workbook
lazy from xlsxwriter.format import Format
lazy from xlsxwriter.worksheet import Worksheet

from cas_pipeline.assessment.outputs.grade_table import Row
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name

MAX_CELL_LENGTH = 32_767
"""Excel's limit, in characters."""

HEADER_COLOR, REVIEW_COLOR = "E7ECF2", "FFE699"
GRADES_TITLE, TOTALS_TITLE, STATUS_TITLE = "grades", "totals", "status"
STATUS_HEADING = "Status of the review"
"""Cell A1 of the status sheet. It identifies that sheet, which the teacher may rename."""
STATUS_COLUMN_WIDTH = 100
NUMERIC_GRADE_COLUMNS = {"score", "confidence", "model_score", "grade_next", "answer_group"}
TEXT_TOTAL_COLUMNS = {"student", "student_id", "attempt"}
_MAX_COLUMN_WIDTH = 50
FIXED_DATE = datetime(1980, 1, 1)
"""Also the date of the ZIP members, so that equal grades give identical files."""


def write_workbook(
    rows: Sequence[Row], path: Path, totals: Sequence[Row] = (), status_lines: Sequence[str] = ()
) -> None:
    """Write a sheet for each argument. Non-numeric columns are text, so 007 keeps its zeros and =1+1 is never run."""
    with path.open("wb") as stream, Workbook(stream) as workbook:
        workbook.set_properties({"created": FIXED_DATE})
        _add_sheet(workbook, GRADES_TITLE, rows, NUMERIC_GRADE_COLUMNS)
        if totals:
            _add_sheet(workbook, TOTALS_TITLE, totals, totals[0].keys() - TEXT_TOTAL_COLUMNS)
        if status_lines:
            sheet = workbook.add_worksheet(STATUS_TITLE)
            sheet.set_column(0, 0, STATUS_COLUMN_WIDTH)
            sheet.write_string(0, 0, STATUS_HEADING, workbook.add_format({"bold": True}))
            sheet.write_column(1, 0, status_lines)


def _add_sheet(workbook: Workbook, title: str, rows: Sequence[Row], numeric_columns: Collection[str]) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    sheet = workbook.add_worksheet(title)
    styles = [workbook.add_format(_get_cell_format(name, numeric_columns)) for name in columns]
    _format_sheet(workbook, sheet, rows, columns)
    for row_index, row in enumerate(rows, 1):
        for index, (name, style) in enumerate(zip(columns, styles, strict=True)):
            value = row.get(name)
            if name in numeric_columns and isinstance(value, int | float) and format_cell(value):
                sheet.write_number(row_index, index, value, style)
            elif text := format_cell(value):
                _write_text(sheet, row_index, index, text, style)


def _write_text(sheet: Worksheet, row_index: int, index: int, text: str, style: Format) -> None:
    # XlsxWriter takes text of this shape for its own markup and would put it into the file unescaped.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row_index, index, text[:1], text[1:2], text[2:MAX_CELL_LENGTH], style)
    else:
        sheet.write_string(row_index, index, text[:MAX_CELL_LENGTH], style)


def is_wrapped(column: str) -> bool:
    """Return whether the text in `column` wraps. A wrapped reading text would make every row as tall as a page."""
    return normalize_column_name(column) not in ("text", "history", normalize_column_name("graded_against"))


def compute_width(column: str, rows: Sequence[Row]) -> int:
    """Return the width in characters that fits the header and the first `rows` of `column`."""
    longest = max((len(format_cell(row.get(column))) for row in rows[:200]), default=0)
    return min(max(longest, len(column) + 2) + 2, _MAX_COLUMN_WIDTH)


def _get_cell_format(name: str, numeric_columns: Collection[str]) -> dict[str, object]:
    return {"valign": "top", "text_wrap": is_wrapped(name), "num_format": "General" if name in numeric_columns else "@"}


def _format_sheet(workbook: Workbook, sheet: Worksheet, rows: Sequence[Row], columns: Sequence[str]) -> None:
    header_format = workbook.add_format({"bold": True, "bg_color": f"#{HEADER_COLOR}", "bottom": 1})
    for index, name in enumerate(columns):
        sheet.set_column(index, index, compute_width(name, rows))
        _write_text(sheet, 0, index, name, header_format)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), max(len(columns) - 1, 0))
    if "review" in columns:
        index, review_format = columns.index("review"), workbook.add_format({"bg_color": f"#{REVIEW_COLOR}"})
        rule = {"type": "cell", "criteria": "==", "value": '"true"', "format": review_format}
        sheet.conditional_format(1, index, len(rows), index, rule)
