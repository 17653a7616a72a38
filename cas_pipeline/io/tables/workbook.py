"""Excel workbooks. Each cell is read as the text that Excel displays."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from zipfile import ZipFile

lazy from openpyxl import load_workbook
lazy from openpyxl.cell.read_only import ReadOnlyCell
lazy from openpyxl.utils import column_index_from_string, range_boundaries
lazy from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import DateCell, NumberCell, format_cell
from cas_pipeline.io.tables.grid import MAX_COLUMNS, MAX_ROWS, Grid, SourceFile, check_dimensions, drop_blank_rows
from cas_pipeline.io.tables.number_formats import format_date, format_number
from cas_pipeline.languages import get_language

MAX_UNPACKED_MB = 1000

_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)""")
_FORMULA = re.compile(rb"<(\w+:)?f[ >]")
_THREE_LETTER_COLUMN = re.compile(rb'<c r="[A-Z]{3}')
_OUT_OF_RANGE_ROW = re.compile(rb'<row r="([0-9]{8,12})')
_FILLED_COLUMN = re.compile(rb'<c r="([A-Z]{1,3})[0-9]+"[^<>]*(?<!/)>(?!</c>)')
_CELL_WITHOUT_REFERENCE = re.compile(rb'<c(?! r=")[ >]')
# Only the characters that XML cannot hold: openpyxl has already dropped the escape that protects a typed _x0041_.
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\\.')
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F]|FFF[EF])_")


def is_workbook(source: SourceFile) -> bool:
    """Test for a ZIP or OLE signature. The latter is an old or encrypted workbook, which gets a specific error."""
    return source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(source: SourceFile) -> list[Grid]:
    """Return the visible, non-empty worksheets, or one empty grid if there are none."""
    source.check_size()
    content = source.path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about formatting that it drops.
            grids = list(_read_worksheets(content, str(source.path), source.language))
    except UserError:
        raise
    except Exception as error:  # A corrupt workbook can fail anywhere in zipfile, lxml or openpyxl.
        raise UserError(
            "This is not a readable .xlsx workbook. Open it in a spreadsheet program and save it as .xlsx or CSV, "
            "without a password.",
            source.path,
            code="invalid-workbook",
        ) from error
    return [grid for grid in grids if grid.rows] or [Grid(str(source.path), [])]


def _read_worksheets(content: bytes, name: str, language: str) -> Iterator[Grid]:
    archive = ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
        message = t"The workbook unpacks to more than {MAX_UNPACKED_MB} MB. Split it into several."
        raise UserError(message, name, code="workbook-too-large")
    for member in archive.namelist():
        if member.startswith("xl/worksheets/"):
            _check_row_count(archive.read(member), name)
    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            continue
        # The fast read-only mode of openpyxl reports neither merged cells nor formulas, so the markup is searched.
        markup, location = archive.read(sheet._worksheet_path), f"{name}, sheet '{sheet.title}'"
        width = _find_column_limit(markup, location)
        sheet.reset_dimensions()  # The declared dimensions are often wrong.
        rows = {
            row_number: [_render_cell(cell, language) for cell in cells]
            for row_number, cells in enumerate(sheet.iter_rows(max_col=width), 1)
            if cells
        }
        if _FORMULA.search(markup):
            _restore_formulas(rows, load_workbook(io.BytesIO(content), read_only=True)[sheet.title], width)
        for cell_range in _MERGED_RANGE.findall(markup):
            _fill_merged_range(rows, cell_range.decode())
        yield Grid(location, drop_blank_rows(rows.items(), location), title=sheet.title)


def _check_row_count(markup: bytes, name: str) -> None:
    """Count the rows with values in the markup, since openpyxl takes a minute for a million rows."""
    if markup.count(b"</row>") > MAX_ROWS:
        check_dimensions(name, sum(b"</v>" in row or b"</is>" in row for row in markup.split(b"</row>")))
    if match := _OUT_OF_RANGE_ROW.search(markup):
        check_dimensions(name, int(match[1]))


def _find_column_limit(markup: bytes, location: str) -> int | None:
    """Return the last column to read if formatting extends far to the right, where openpyxl creates every cell."""
    if not _THREE_LETTER_COLUMN.search(markup):
        return None
    width = max((column_index_from_string(name.decode()) for name in set(_FILLED_COLUMN.findall(markup))), default=0)
    check_dimensions(location, column_count=width)
    return MAX_COLUMNS if _CELL_WITHOUT_REFERENCE.search(markup) else width or 1


def _render_cell(cell: ReadOnlyCell, language: str) -> str:
    value = cell.value
    if isinstance(value, str) and "_x" in value:
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return get_language(language).boolean_names[value]
    if isinstance(value, int | float):
        text = NumberCell(format_number(value, cell.number_format, language))
        # A percentage keeps its sign, so that it is not parsed as a plain number.
        factor = 100 if "%" in _FORMAT_LITERAL.sub("", cell.number_format) else 1
        text.exact_text = f"{format_cell(value * factor)}%" if "%" in text else format_cell(value)
        return text
    if isinstance(value, date | time | timedelta):
        return DateCell(format_date(value, cell.number_format, language))
    return format_cell(value)


def _restore_formulas(rows: dict[int, list[str]], sheet: ReadOnlyWorksheet, width: int | None) -> None:
    """Replace a missing or #NAME? result by its formula, which was probably text that began with = or -."""
    sheet.reset_dimensions()
    for cells in sheet.iter_rows(max_col=width):
        for cell in cells:
            if cell.data_type == "f" and isinstance(cell.value, str):
                row, index = rows[cell.row], cell.column - 1
                # The result of a formula such as =IF(A2="", "", 1) can be empty.
                if row[index] == "#NAME?" or (not row[index] and '""' not in cell.value):
                    row[index] = cell.value


def _fill_merged_range(rows: dict[int, list[str]], cell_range: str) -> None:
    """Copy the value of a merged cell into the first column of its other non-blank rows."""
    column, top, _, bottom = range_boundaries(cell_range)
    value = next(iter(rows.get(top, [])[column - 1 : column]), "")
    for row_number in range(top + 1, min(bottom, next(reversed(rows), 0)) + 1):
        if any(cells := rows.get(row_number, [])):
            cells.extend([""] * (column - len(cells)))
            cells[column - 1] = value
