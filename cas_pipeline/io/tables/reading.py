"""Reads a file of any table format, or a DataFrame, into grids."""

import io
import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

lazy from pandas import DataFrame

from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name
from cas_pipeline.io.tables.delimited import read_delimited
from cas_pipeline.io.tables.grid import (
    Grid,
    HeaderScorer,
    SourceFile,
    check_dimensions,
    drop_blank_rows,
    find_header_index,
)
from cas_pipeline.io.tables.workbook import is_workbook, read_workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")

type GridWithHeader = tuple[Grid, int, Sequence[str]]
"""A grid, the index of its header row, and the cells of that row."""


def read_grids(
    source: SourceFile, score_header: HeaderScorer, scalar_keys: Collection[str] = (), required_key: str = ""
) -> list[Grid]:
    """Return the worksheets of a workbook, or the only grid of a CSV, TSV or JSON Lines file.

    In JSON Lines, `scalar_keys` must not hold arrays or objects, and `required_key` must be in all records or in none.
    """
    if is_workbook(source):
        return read_workbook(source)
    if source.head_text.startswith('{"') or source.path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return [_read_json_lines(source, scalar_keys, required_key)]
    return [read_delimited(source, score_header)]


def read_sheets(path: Path, language: str, score_header: HeaderScorer) -> list[GridWithHeader]:
    return find_headers(read_grids(SourceFile(path, language), score_header), score_header)


def find_headers(grids: Sequence[Grid], score_header: HeaderScorer) -> list[GridWithHeader]:
    indices = [find_header_index(grid, score_header) for grid in grids]
    return [(grid, index, grid.rows[index][1] if grid.rows else []) for grid, index in zip(grids, indices, strict=True)]


def read_dataframe(frame: DataFrame, name: str) -> Grid:
    """Return `frame` as a grid whose body rows are numbered from 1. A named index becomes a column."""
    check_dimensions(name, len(frame))
    if all(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = enumerate([format_cell(value) for value in row] for row in (frame.columns, *values))
    return Grid(name, drop_blank_rows(rows, name))


def _read_json_lines(source: SourceFile, scalar_keys: Collection[str], required_key: str) -> Grid:
    name, headers, records = str(source.path), dict[str, str](), []
    for line_number, record in _parse_json_lines(source):
        cells: dict[str, str] = {}
        for key, value in record.items():
            if (column := normalize_column_name(key)) in cells:
                message = t"Two keys differ from '{column}' only in case or spacing. Rename or delete one."
                raise UserError(message, name, line_number, code="duplicate-json-key")
            if isinstance(value, list | dict):
                if column in scalar_keys:
                    message = t'"{key}" must be one text. Further values need keys of their own, such as "{key}_2".'
                    raise UserError(message, name, line_number, code="nested-json-value")
                value = json.dumps(value, ensure_ascii=False)
            cells[column] = format_cell(value)
            headers.setdefault(column, format_cell(key))
        check_dimensions(name, column_count=len(headers))
        records.append((line_number, cells))
    for line_number, cells in records if required_key and required_key in headers else ():
        if cells and required_key not in cells:
            message = t'There is no key "{required_key}". Write "{required_key}": "" for an empty one.'
            raise UserError(message, name, line_number, code="missing-json-key")
    rows = ((line_number, [cells.get(column, "") for column in headers]) for line_number, cells in records)
    return Grid(name, drop_blank_rows([(1, list(headers.values())), *rows], name), "line")


def _parse_json_lines(source: SourceFile) -> Iterator[tuple[int, dict[str, object]]]:
    lines = list(io.StringIO(source.read_text(), newline=None))
    check_dimensions(str(source.path), sum(not line.isspace() for line in lines))
    hint = 'Write one row to a line: {"column": "...", "other column": "..."}.'
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too long or too deeply nested")
            message = t"This line is not JSON ({cause}). {hint}"
            raise UserError(message, source.path, line_number, code="invalid-json-line") from None
        if not isinstance(record, dict):
            message = t"This line is not a JSON object. {hint}"
            raise UserError(message, source.path, line_number, code="invalid-json-line")
        yield line_number, record
