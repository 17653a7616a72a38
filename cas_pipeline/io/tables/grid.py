"""A `Grid` holds the cells of a file or worksheet. A `Table` is the part below its header, with named columns."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cas_pipeline.errors import Message, Text, UserError
from cas_pipeline.io.decoding import decode_prefix, read_text
from cas_pipeline.io.tables.cells import normalize_column_name

MAX_FILE_MB = 500
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_HEADER_ROWS = 50
"""The header must be among this many non-blank rows."""

_LOCATION = re.compile(r"(?P<table>.*?), (?P<row>(?:line|row) [0-9]+)(?P<column> \(column '.*'\))?", re.DOTALL)

type GridRow = tuple[int, Sequence[str]]
"""A line or row number, and the cells."""
type Row = dict[str, str]
"""Cells by normalized column name."""
type HeaderScorer = Callable[[Sequence[str]], int]
"""Rates how much the cells of a row resemble the expected header."""


@dataclass(frozen=True)
class SourceFile:
    """An input path with the settings for decoding it."""

    path: Path
    language: str
    encoding: str | None = None

    def check_size(self) -> None:
        if self.path.stat().st_size > MAX_FILE_MB * 2**20:
            message = t"The file is larger than {MAX_FILE_MB} MB. Split it into several."
            raise UserError(message, self.path, code="file-too-large")

    def read_text(self) -> str:
        self.check_size()
        return read_text(self.path, self.language, self.encoding)

    @cached_property
    def head(self) -> bytes:
        """The first bytes of a file; empty for a directory."""
        if not self.path.is_file():
            return b""
        with self.path.open("rb") as stream:
            return stream.read(512)

    @cached_property
    def head_text(self) -> str:
        """The first characters of a file, without leading whitespace."""
        return decode_prefix(self.head, self.language).lstrip()


@dataclass(frozen=True)
class Grid:
    """The non-blank rows of a file or worksheet."""

    name: str
    rows: Sequence[GridRow]
    unit: str = "row"
    delimited: bool = False
    title: str = ""
    """The name of the worksheet."""

    def format_location(self, row_number: int, header: str | None = None) -> str:
        """Return the location of a row, or of its cell in the column `header`."""
        column = "" if header is None else f" (column '{header.strip():.30}')"
        return f"{self.name}, {self.unit} {row_number}{column}"


class RowLocation(NamedTuple):
    table: str
    """The name of the grid; empty if the location is not in a table."""
    wide_row: str
    """The row, such as 'line 3', if the location is a single cell; otherwise empty."""


def parse_location(location: str) -> RowLocation:
    """Split a result of `Grid.format_location`."""
    match = _LOCATION.fullmatch(location)
    return RowLocation(match["table"], match["row"] if match["column"] else "") if match else RowLocation("", "")


@dataclass(frozen=True)
class Table:
    headers: dict[str, str]
    """The header as written, by normalized column name."""
    rows: list[tuple[str, Row]]
    """The location and the cells of each row."""


def drop_blank_rows(rows: Iterable[GridRow], grid_name: str) -> list[GridRow]:
    """Return the non-blank `rows`, enforcing the size limits while iterating."""
    filled_rows = []
    for row_number, cells in rows:
        if any(map(str.strip, cells)):
            filled_rows.append((row_number, cells))
        if len(filled_rows) > MAX_ROWS or len(cells) > MAX_COLUMNS:
            check_dimensions(grid_name, len(filled_rows), sum(map(bool, map(str.strip, cells))))
    return filled_rows


def check_dimensions(location: str, row_count: int = 0, column_count: int = 0) -> None:
    if row_count > MAX_ROWS:
        message = t"The table has more than {MAX_ROWS:,} rows. Split it into several."
        raise UserError(message, location, code="too-many-rows")
    if column_count > MAX_COLUMNS:
        message = t"The table has more than {MAX_COLUMNS:,} columns. Delete those you do not need."
        raise UserError(message, location, code="too-many-columns")


def count_columns(cells: Sequence[str], columns: Collection[str]) -> int:
    """Return how many of `columns` the row `cells` names."""
    return len({normalize_column_name(cell) for cell in cells if len(cell) < 50}.intersection(columns))


def find_header_index(grid: Grid, score_header: HeaderScorer) -> int:
    """Return the index in `grid.rows` of the first row with the highest score, which skips title rows."""
    scores = [score_header(cells) for _, cells in grid.rows[:MAX_HEADER_ROWS]]
    return scores.index(max(scores)) if scores else 0


def get_body_rows(
    grid: Grid, header_index: int, min_width: int, is_skipped: Callable[[Sequence[str]], bool] | None = None
) -> list[GridRow]:
    """Return the rows below the header, without the repetitions of the header that concatenated files have."""
    header = grid.rows[header_index][1]
    body = [row for row in grid.rows[header_index + 1 :] if row[1] != header]
    if is_skipped:
        body = [row for row in body if not is_skipped(row[1])]
    if grid.delimited:
        _check_row_widths(grid, len(header), body, min_width)
    return body


def build_table(
    grid: Grid,
    header_index: int,
    header: Sequence[str] | None,
    required: Sequence[str],
    remedy: Text | None = None,
    reserved: re.Pattern[str] | None = None,
) -> Table:
    """Return the table below the row `header_index` of `grid`.

    Args:
        header: Replaces the cells of that row.
        required: The normalized names of the columns that must exist.
        remedy: Further advice for a missing column.
        reserved: Matches the column names that have a meaning and so must be unique. The default is `required`.
    """
    if not grid.rows:
        columns = ", ".join(required)
        raise UserError(t"There is no table here. It needs a header with {columns}.", grid.name, code="empty-table")
    header_number, original_header = grid.rows[header_index]
    header, location = header or original_header, grid.format_location(header_number)
    reserved = reserved or re.compile("|".join(map(re.escape, required)))
    _check_header(header, required, reserved, location, remedy)
    min_width = max(index for index, name in enumerate(header) if normalize_column_name(name) in required) + 1
    body = get_body_rows(grid, header_index, min_width)
    names = _name_columns(header, body, reserved, location)
    indices = {normalize_column_name(name): index for index, name in names.items()}
    rows = [
        (grid.format_location(number), {key: cells[i] if i < len(cells) else "" for key, i in indices.items()})
        for number, cells in body
    ]
    return Table({key: names[index] for key, index in indices.items()}, rows)


def _check_header(
    header: Sequence[str], required: Sequence[str], reserved: re.Pattern[str], location: str, remedy: Text | None
) -> None:
    headers = {normalize_column_name(name): name.strip() for name in header if name.strip()}
    if not (missing := [name for name in required if name not in headers]):
        return
    unknown = [key for key in headers if not reserved.fullmatch(key)]
    matches = [(headers[key], name) for name in missing for key in get_close_matches(name, unknown, 1, 0.7)]
    hints: list[Text] = [t" Rename '{header}' to '{expected}'." for header, expected in matches]
    hints = hints or [f" The header must name {', '.join(required)}."]
    if len(headers) == 1 and len(required) > 1:
        hints.append(f" It must be among the first {MAX_HEADER_ROWS} rows.")
    column, others = missing[0], "".join(f" and no column '{name}'" for name in missing[1:])
    columns = ", ".join(repr(name[:30]) for name in list(headers.values())[:15])
    message = Message(t"There is no column '{column}'{others}; the columns are {columns}.", *hints)
    raise UserError(message, location, code="missing-column", remedy=remedy)


def _check_row_widths(grid: Grid, header_width: int, body: Sequence[GridRow], min_width: int) -> None:
    """Detect an unquoted separator or line break, which shifts cells into the wrong columns."""
    max_width = max(header_width, min((len(cells) for _, cells in body), default=0))
    for row_number, cells in body:
        if not min_width <= (row_width := len(cells)) <= max_width or any(map(str.strip, cells[header_width:])):
            raise UserError(
                t"The header has {header_width} cells, but this row has {row_width}. Put a cell that holds the "
                t'separator or a line break in "quotes", and delete lines that are not rows of the table.',
                grid.format_location(row_number),
                code="row-width-mismatch",
            )


def _name_columns(
    header: Sequence[str], body: Sequence[GridRow], reserved: re.Pattern[str], location: str
) -> dict[int, str]:
    """Return a unique name for each column index. A column without a header is included only if it has content."""
    names = {index: name.strip() for index, name in enumerate(header) if name.strip()}
    unnamed = {index for _, cells in body for index, cell in enumerate(cells) if index not in names and cell.strip()}
    check_dimensions(location, column_count=len(names) + len(unnamed))
    unique_names: dict[int, str] = {}
    numbers_by_column: dict[str, int] = {}
    for index in sorted(names.keys() | unnamed):
        number = index + 1
        name = names.get(index, f"column_{number}")
        while (column := normalize_column_name(name)) in numbers_by_column:
            if reserved.fullmatch(column):
                first_number = numbers_by_column[column]
                hint = f"Call the second {column}_2." if reserved.fullmatch(f"{column}_2") else "Rename or delete one."
                message = t"Columns {first_number} and {number} are both '{column}'. {hint}"
                raise UserError(message, location, code="duplicate-column")
            name = f"{name}_{number}"
        numbers_by_column[column], unique_names[index] = number, name
    return unique_names
