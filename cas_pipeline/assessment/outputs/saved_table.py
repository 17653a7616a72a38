"""Reads the grades.xlsx or grades.csv that is already in an output directory."""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZipFile

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.outputs.saved_sheet import SavedSheet
from cas_pipeline.assessment.outputs.totals import TOTAL_COLUMNS
from cas_pipeline.assessment.outputs.workbook import FIXED_DATE, GRADES_TITLE, TOTALS_TITLE
from cas_pipeline.assessment.readers.sheets import TableOptions
from cas_pipeline.assessment.readers.tables import find_grade_header, parse_answers, read_answer_grids
from cas_pipeline.errors import Message, OptionRef, UserError
from cas_pipeline.io.tables.grid import MAX_HEADER_ROWS, Grid, SourceFile
from cas_pipeline.io.tables.workbook import is_workbook
from cas_pipeline.notes import collect_notes
lazy from cas_pipeline.assessment.outputs.workbook_update import WorkbookUpdate


@dataclass
class SavedTable:
    rows: list[Answer] = field(default_factory=list)
    """The rows of `grades`, without derived labels and scores. Without that sheet, any answers in the file."""
    grades: SavedSheet | None = None
    totals: SavedSheet | None = None
    grade_grid: Grid | None = None
    other_grids: list[Grid] = field(default_factory=list)
    """The sheets other than `grades` and `totals`."""
    workbook: WorkbookUpdate | None = None
    """None for a CSV file, and for a workbook that is pristine or cannot be loaded for editing."""
    is_pristine: bool = False
    """Whether this is a workbook that is exactly as `write_workbook` wrote it."""


def read_saved_table(path: Path, language: str, is_foreign: bool, options: TableOptions) -> SavedTable:
    """Return the content of the file `path`.

    If `is_foreign`, `grade` is not known to have written it, and it need not hold any answers.
    """
    try:
        with collect_notes():  # Notes about how the file was read apply to inputs only.
            return _read_table(SourceFile(path, language), is_foreign, options) if path.stat().st_size else SavedTable()
    except OSError as error:
        reason = error.strerror
        raise UserError(
            t"The file cannot be read: {reason}. Close it if it is open.", path, code="unreadable-file"
        ) from None
    except UserError as error:
        raise add_repair_hint(error) from None


def add_repair_hint(error: UserError) -> UserError:
    """Return `error`, which is about a saved table, with the consequence and the remedy."""
    hint = (
        t"This file may hold corrections, so it is not overwritten: repair or delete it, or change {OptionRef('out')}."
    )
    hinted = copy(error)
    hinted.remedy = Message(error.remedy, " ", hint) if error.remedy else Message(hint)
    return hinted


def _read_table(source: SourceFile, is_foreign: bool, options: TableOptions) -> SavedTable:
    # A foreign workbook may have any size, so the reader checks its limits before it is loaded for editing.
    grids, table = read_answer_grids(source) if is_foreign else None, SavedTable()
    if is_workbook(source):
        content = source.path.read_bytes()
        # openpyxl raises many exception types on parts that it cannot parse. Such a workbook is backed up instead.
        with suppress(Exception):
            table.is_pristine = _is_pristine(content)
            table.workbook = None if table.is_pristine else WorkbookUpdate(content)
    if not grids and table.workbook:
        grids = table.workbook.read_plain_grids(str(source.path), source.language)
    grids = table.other_grids = grids or read_answer_grids(source)
    headers = [(grid, index) for grid in grids if (index := find_grade_header(grid)) is not None]
    if not headers:
        try:
            table.rows = list(parse_answers(grids, options))
        except UserError:
            if not is_foreign:
                raise
        return table
    grid, header_index = min(headers, key=lambda pair: pair[0].title != GRADES_TITLE)
    table.rows, table.grade_grid = list(parse_answers([grid], options)), grid
    locations = {row.source for row in table.rows}
    exact_texts = table.workbook.get_exact_texts(grid.title) if table.workbook else {}
    table.grades = SavedSheet.from_grid(
        grid, header_index, lambda row, _: grid.format_location(row) in locations, exact_texts
    )
    table.totals = _read_totals(grids, table.workbook)
    own_titles = (grid.title, table.totals and table.totals.title)
    table.other_grids = [other for other in grids if other.title not in own_titles]
    return table


def _is_pristine(content: bytes) -> bool:
    """Every program that saves a workbook replaces its modification date."""
    with ZipFile(io.BytesIO(content)) as archive:
        properties = archive.read("docProps/core.xml") if "docProps/core.xml" in archive.namelist() else b""
    return f"{FIXED_DATE.isoformat()}Z</dcterms:modified>".encode() in properties


def _read_totals(grids: Sequence[Grid], workbook: WorkbookUpdate | None) -> SavedSheet | None:
    """The sheet is identified by its header, because the teacher may rename it or have one of the same title."""
    for grid in sorted(grids, key=lambda grid: grid.title != TOTALS_TITLE):
        for index, (_, cells) in enumerate(grid.rows[:MAX_HEADER_ROWS]):
            if "student" in cells and len(set(TOTAL_COLUMNS).intersection(cells)) >= 3:
                exact_texts = workbook.get_exact_texts(grid.title) if workbook else {}
                return SavedSheet.from_grid(grid, index, _is_total_row, exact_texts)
    return None


def _is_total_row(_: int, record: Mapping[str, str]) -> bool:
    """A row that the teacher has added, such as the class average, has no student or no count of answers."""
    return bool(record["student"].strip() and record.get("answers", "1").strip())
