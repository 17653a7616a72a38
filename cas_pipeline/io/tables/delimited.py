"""CSV and TSV files. The separator is the one that gives the best header."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.grid import (
    MAX_COLUMNS,
    MAX_FILE_MB,
    MAX_HEADER_ROWS,
    MAX_ROWS,
    Grid,
    GridRow,
    HeaderScorer,
    SourceFile,
    check_dimensions,
    drop_blank_rows,
    find_header_index,
)
from cas_pipeline.notes import add_note

_SEPARATORS = ",;\t|"
_LETTER = re.compile(r"[^\W\d_]")
_CODE_FENCE = re.compile(r"```\w*\s*")
"""Encloses a table that was pasted from a chat."""


class _QuotingError(UserError):
    pass


class _Dialect(NamedTuple):
    separator: str
    is_padded: bool
    """Whether a space after a separator is padding instead of content."""


def read_delimited(source: SourceFile, score_header: HeaderScorer) -> Grid:
    text, name = source.read_text(), str(source.path)
    csv.field_size_limit(MAX_FILE_MB * 2**20)
    dialect = _detect_dialect(text, score_header)
    try:
        if max(text.count("\n"), text.count("\r")) >= MAX_ROWS:  # Counting rows is much faster than storing them.
            check_dimensions(name, sum(any(cells) for _, cells in _parse_rows(text, name, dialect)))
        rows = drop_blank_rows(_parse_rows(text, name, dialect), name)
        _check_enclosed_rows(Grid(name, rows), dialect, score_header)
    except _QuotingError:
        if dialect.separator != "\t":
            raise
        # Many programs write TSV without quoting, so that a quote is an ordinary character.
        rows = drop_blank_rows(enumerate((line.rstrip("\r\n").split("\t") for line in _split_lines(text)), 1), name)
        if len({len(cells) for _, cells in rows}) > 1:
            raise
    return Grid(name, rows, "line", delimited=True)


def _split_lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline="")


def _detect_dialect(text: str, score_header: HeaderScorer) -> _Dialect:
    lines = list(islice(filter(str.strip, _split_lines(text)), MAX_HEADER_ROWS)) or [""]

    def score_candidate(candidate: tuple[str, str]) -> tuple[int, int]:
        separator, line = candidate
        cells = [cell.strip().strip('"') for cell in line.split(separator, MAX_COLUMNS)[:MAX_COLUMNS]]
        return score_header(cells), lines[0].count(separator)

    separator, header = max(((separator, line) for line in lines for separator in _SEPARATORS), key=score_candidate)
    has_unpadded_cell = re.search(f"{re.escape(separator)}[^ \r\n]", header)
    return _Dialect(separator, not has_unpadded_cell and f"{separator} " in header)


def _parse_rows(text: str, name: str, dialect: _Dialect) -> Iterator[GridRow]:
    # Without `strict`, an unclosed quote would consume all following rows.
    lines, (separator, is_padded) = _split_lines(text), dialect
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)
    line_number = 1
    try:
        for cells in reader:
            if not (cells and _CODE_FENCE.fullmatch(cells[0]) and not any(cells[1:])):
                yield line_number, cells
            line_number = reader.line_num + 1
    except csv.Error:
        raise _QuotingError(
            'A cell begins with a quote (") but does not end with one. Put the whole cell in quotes and double '
            'those inside it: """Yes"", she said".',
            name,
            line_number,
            code="unclosed-quote",
        ) from None


def _check_enclosed_rows(grid: Grid, dialect: _Dialect, score_header: HeaderScorer) -> None:
    """Detect two stray quotes that enclose whole rows.

    Either each line would be as wide as the header without them, or an enclosed line repeats a cell of its column.
    """
    multiline_cells = [
        (line_number, cells, index)
        for line_number, cells in grid.rows
        for index, cell in enumerate(cells)
        if "\n" in cell or "\r" in cell
    ]
    if not multiline_cells:
        return
    separator, width = dialect.separator, len(grid.rows[find_header_index(grid, score_header)][1])

    @cache
    def collect_column_words(index: int) -> set[str]:
        return set(filter(_LETTER.search, {cells[index] for _, cells in grid.rows if index < len(cells)}))

    def repeats_column_value(line: str, index: int) -> bool:
        """Test whether `line` has cells up to column `index`, of which one occurs in that column of another row."""
        parts = line.split(f"{separator} " if dialect.is_padded else separator, index)
        is_row = len(parts) > index and not any(part.startswith(" ") for part in parts)
        return is_row and any(part in collect_column_words(column) for column, part in enumerate(parts[:index]))

    for line_number, cells, index in multiline_cells:
        content = cells[index]
        is_certain = any(repeats_column_value(line, index) for line in content.splitlines()[1:])
        if not (is_certain or _has_row_widths(cells, index, width, dialect)):
            continue
        end_line = line_number + len(content.splitlines()) - 1
        cause = (
            f'A cell begins with a quote (") that is closed only in line {end_line}, and the lines in between look '
            "like rows."
        )
        hint = 'If they are, double each stray quote and put its cell in quotes: "12""".'
        decimal_count = len(re.findall("[0-9],[0-9]", content)) if separator == "," and width == 2 else 0
        if is_certain or content.count(separator) - decimal_count > 1:
            message = t"{cause} {hint} If they are one cell, save the table as .xlsx."
            raise _QuotingError(message, grid.name, line_number, code="stray-quotes")
        add_note(f"{cause} They are read as one cell. {hint}", f"{grid.name}, line {line_number}")


def _has_row_widths(cells: Sequence[str], index: int, width: int, dialect: _Dialect) -> bool:
    """Test whether each line of the row `cells` would have `width` cells if `cells[index]` were not quoted."""
    content, separator = cells[index], dialect.separator
    lines = list(filter(None, re.split("[\r\n]+", f" {content} ")))
    widths = [line.count(separator) + 1 for line in lines]
    widths[0] += index
    widths[-1] += len(cells) - 1 - index
    # An indented line starts with a tab, and in prose a space follows each comma.
    if width < 2 or set(widths) != {width} or (separator == "\t" and any(line[0] == "\t" for line in lines[1:])):
        return False
    prose_count = 0 if dialect.is_padded or separator == "\t" else content.count(f"{separator} ")
    return prose_count * 2 < content.count(separator)
