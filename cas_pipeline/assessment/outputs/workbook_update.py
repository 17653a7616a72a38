"""Writes new results into a workbook that a teacher has saved, keeping its other sheets, formulas and formatting."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell import Cell
from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import MultiCellRange
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.worksheet import Worksheet

from cas_pipeline.assessment.outputs.grade_table import Row
from cas_pipeline.assessment.outputs.saved_sheet import SavedSheet, SheetMerge
from cas_pipeline.assessment.outputs.sheet_references import SheetMove, UnmappableReferenceError, map_formula
from cas_pipeline.assessment.outputs.workbook import (
    HEADER_COLOR,
    MAX_CELL_LENGTH,
    REVIEW_COLOR,
    STATUS_COLUMN_WIDTH,
    STATUS_HEADING,
    STATUS_TITLE,
    compute_width,
    is_wrapped,
)
from cas_pipeline.io.tables.cells import NumberCell, format_cell
from cas_pipeline.io.tables.grid import Grid, drop_blank_rows
from cas_pipeline.io.tables.number_formats import format_number

# The parts of a workbook that openpyxl drops, or rewrites with a loss of detail.
_LOSSY_PART = re.compile(r"xl/(charts|media|pivotTables|slicers|threadedComments|embeddings|ctrlProps)/.")
_SHAPE = re.compile(rb"<(\w+:)?(sp|cxnSp)[ >]")
_XML_ILLEGAL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class WorkbookUpdate:
    """A workbook in memory. `losses` names what `serialize_workbook` does not preserve, for a note to the teacher."""

    def __init__(self, content: bytes) -> None:
        with warnings.catch_warnings(record=True, action="always") as caught:
            self._workbook = load_workbook(io.BytesIO(content), rich_text=True)
        self._moves: dict[str, SheetMove] = {}
        self.losses: list[str] = []
        self.has_lossy_parts = _has_lossy_parts(content) or any("will be" in str(warning.message) for warning in caught)
        """Whether it has charts, pictures or other parts that `serialize_workbook` drops or simplifies."""

    def has_formulas(self, title: str) -> bool:
        """Return whether the sheet `title` has a formula cell."""
        return any(_iterate_formula_cells(self._workbook[title]))

    def read_plain_grids(self, file_name: str, language: str) -> list[Grid] | None:
        """Return what `read_workbook` would for the file `file_name`, without parsing it a second time.

        Returns None unless the visible sheets have only unmerged cells of plain text or unformatted numbers.
        """
        grids = []
        for sheet in (sheet for sheet in self._workbook.worksheets if sheet.sheet_state == "visible"):
            if sheet.merged_cells.ranges:
                return None
            rows: dict[int, list[str]] = defaultdict(list)
            for (row, column), cell in sheet._cells.items():
                if (value := cell.value) is None:
                    continue
                text: str
                if type(value) in (int, float) and cell.number_format == "General":
                    text = number = NumberCell(format_number(value, "General", language))
                    number.exact_text = format_cell(value)
                elif type(value) is str and cell.data_type == "s" and "_x" not in value:
                    text = value
                else:
                    return None
                rows[row] += [""] * (column - len(rows[row]))
                rows[row][column - 1] = text
            name = f"{file_name}, sheet '{sheet.title}'"
            grids.append(Grid(name, drop_blank_rows(sorted(rows.items()), name), title=sheet.title))
        return [grid for grid in grids if grid.rows] or None

    def get_exact_texts(self, title: str) -> dict[tuple[int, int], str]:
        """Return, by row and column number, each number in the sheet `title` unformatted, and "" for each formula."""
        cells = self._workbook[title]._cells.items()
        numbers = {position: format_cell(cell.value) for position, cell in cells if type(cell.value) in (int, float)}
        return numbers | {position: "" for position, cell in cells if cell.data_type == "f"}

    def create_sheet(self, title: str, index: int) -> SavedSheet:
        """Insert an empty sheet at `index`. If `title` is taken, it gets a numeric suffix."""
        sheet = self._workbook.create_sheet(title, index)
        sheet.freeze_panes = "B2"
        if index == 0:
            for other in self._workbook.worksheets:
                other.sheet_view.tabSelected = other is sheet
            self._workbook.active = 0
        return SavedSheet(sheet.title, header_row=1, columns={}, records={})

    def update_sheet(
        self, saved: SavedSheet, matches: Mapping[int, int], content: SheetMerge, numeric_columns: Collection[str]
    ) -> None:
        """Move each row of a sheet to its new position, with its formatting and comments, and write the new values.

        Args:
            saved: The sheet as it was read.
            matches: The index in `content.rows` for each row number of `saved` that has a counterpart.
            content: The new rows and header. In its added columns, a cell is only written if its text changes.
            numeric_columns: The columns whose numbers are not written as text.
        """
        sheet, first_row = self._workbook[saved.title], saved.header_row + 1
        rows, columns = content.rows, content.columns
        move = SheetMove(
            rows={number: first_row + index for number, index in matches.items()},
            columns={saved.columns[name]: number for number, name in enumerate(columns, 1) if name in saved.columns},
            header_row=saved.header_row,
            old_last_row=max(saved.records, default=saved.header_row),
            new_last_row=saved.header_row + len(rows),
            old_last_column=max(saved.columns.values(), default=0),
        )
        self._move_cells(sheet, saved, move, len(columns))
        records = {index: saved.records[number] for number, index in matches.items()}
        for column, name in enumerate(columns, 1):
            if name not in saved.columns:
                _create_column(sheet, move, column, name, rows)
            alignment = Alignment(vertical="top", wrap_text=is_wrapped(name))
            for index, row in enumerate(rows):
                value, old_text = row.get(name), records.get(index, {}).get(name)
                old_cell = sheet._cells.get((first_row + index, column))
                if old_text is not None and _has_value(old_cell, value):
                    continue
                cell = sheet.cell(first_row + index, column)
                if old_text is None:
                    cell.alignment, cell.number_format = alignment, "General" if name in numeric_columns else "@"
                if name not in content.added_columns or (old_text or "") != row[name]:
                    if cell.data_type == "f":
                        self.losses.append(f"formulas in '{name}'")
                    _write_value(cell, value, name in numeric_columns)
        # Filter criteria and fitted row heights refer to the old values.
        for number in [number for number in sheet.row_dimensions if number >= first_row]:
            del sheet.row_dimensions[number]
        if not sheet.tables:
            sheet.auto_filter = AutoFilter(f"A{saved.header_row}:{get_column_letter(len(columns))}{move.new_last_row}")

    def update_status(self, lines: Sequence[str]) -> None:
        """Write `lines` below the heading of the status sheet, which is appended if there is none."""
        sheets = self._workbook.worksheets
        sheet = next((sheet for sheet in sheets if _has_value(sheet._cells.get((1, 1)), STATUS_HEADING)), None)
        if sheet is None:
            sheet = self._workbook.create_sheet(STATUS_TITLE)
            sheet.column_dimensions["A"].width = STATUS_COLUMN_WIDTH
            sheet.cell(1, 1, STATUS_HEADING).font = Font(bold=True)
        for row, line in enumerate(lines, 2):
            sheet.cell(row, 1, line)

    def serialize_workbook(self) -> bytes:
        """Return the .xlsx content, after updating all references to moved cells."""
        for sheet in self._workbook.worksheets if self._moves else ():
            for cell in _iterate_formula_cells(sheet):
                cell.value = self._map_formula(cell.value, sheet.title)
        for name in self._workbook.defined_names.values() if self._moves else ():
            name.attr_text = self._map_formula(f"={name.attr_text}", "")[1:]
        self._workbook.calculation.fullCalcOnLoad = True
        self._workbook.save(stream := io.BytesIO())
        return stream.getvalue()

    def _map_formula[T](self, formula: T, sheet_title: str) -> T | str:
        """An array formula is an object rather than a string, and is left unchanged."""
        if isinstance(formula, str):
            with suppress(UnmappableReferenceError):
                return map_formula(formula, sheet_title, self._moves)
        self.losses.append("formulas that refer to moved or removed cells")
        return formula

    def _move_cells(self, sheet: Worksheet, saved: SavedSheet, move: SheetMove, column_count: int) -> None:
        for merged in [merged for merged in sheet.merged_cells.ranges if merged.max_row > saved.header_row]:
            sheet.unmerge_cells(merged.coord)
            self.losses.append("merged cells")
        if sheet.tables and not (move.is_identity() and list(move.columns) == list(range(1, column_count + 1))):
            sheet.tables.clear()
            self.losses.append("the range that is formatted as a table")
        # openpyxl's public methods move rectangles only, and create every empty cell in them.
        old_cells, sheet._cells = sheet._cells, {}
        for (old_row, old_column), cell in old_cells.items():
            row = move.map_row(old_row)
            column = old_column if old_row < saved.header_row else move.map_column(old_column)
            if row and column:
                cell.row, cell.column, sheet._cells[row, column] = row, column, cell
                if cell.hyperlink:
                    cell.hyperlink.ref = cell.coordinate
            elif cell.comment or cell.data_type == "f" or (cell.value is not None and _is_outside(saved, old_row)):
                self.losses.append("comments, formulas or notes in removed rows or columns")
        if saved.columns and not move.is_identity():
            self._moves[sheet.title] = move
            formats, sheet.conditional_formatting = list(sheet.conditional_formatting), ConditionalFormattingList()
            for target in (*formats, *sheet.data_validations.dataValidation):
                with suppress(UnmappableReferenceError):
                    target.sqref = MultiCellRange(" ".join(map(move.map_range, str(target.sqref).split())))
            for target in formats:
                for rule in target.rules:
                    sheet.conditional_formatting.add(str(target.sqref), rule)


def _is_outside(saved: SavedSheet, row: int) -> bool:
    return row > saved.header_row and row not in saved.records


def _has_lossy_parts(content: bytes) -> bool:
    with ZipFile(io.BytesIO(content)) as archive:
        return any(
            _LOSSY_PART.match(name) or (name.startswith("xl/drawings/drawing") and _SHAPE.search(archive.read(name)))
            for name in archive.namelist()
        )


def _iterate_formula_cells(sheet: Worksheet) -> Iterator[Cell]:
    return (cell for cell in sheet._cells.values() if cell.data_type == "f")


def _create_column(sheet: Worksheet, move: SheetMove, column: int, name: str, rows: Sequence[Row]) -> None:
    cell, letter = sheet.cell(move.header_row, column), get_column_letter(column)
    _write_value(cell, name, is_numeric=False)
    cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor=HEADER_COLOR)
    # A width for several columns at once must not overlap this column's.
    if not any((size.min or 0) <= column <= (size.max or 0) for size in sheet.column_dimensions.values()):
        sheet.column_dimensions[letter].width = compute_width(name, rows)
    if name == "review":
        rule = CellIsRule("equal", ['"true"'], fill=PatternFill(bgColor=REVIEW_COLOR))
        sheet.conditional_formatting.add(f"{letter}{move.header_row + 1}:{letter}{move.new_last_row}", rule)


def _has_value(cell: Cell | None, value: object) -> bool:
    """Return whether `cell` already holds the text `value`, or is blank as `value` is. A formula never does."""
    if cell is None or cell.value is None:
        return value is None or value == ""
    return cell.data_type == "s" and cell.value == value


def _write_value(cell: Cell, value: object, is_numeric: bool) -> None:
    if not (text := format_cell(value)):
        cell.value = None
    elif is_numeric and isinstance(value, int | float):
        cell.value = value
    else:
        cell.value = _XML_ILLEGAL.sub(lambda match: f"_x{ord(match[0]):04X}_", text)[:MAX_CELL_LENGTH]
        cell.data_type = "s"  # openpyxl takes text that starts with = for a formula.
