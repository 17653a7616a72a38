"""The grades or totals of a previous run as they are on disk, and the teacher's edits in them other than grades.

Edits are detected by comparing column checksums with a baseline, which holds the checksums of what was written.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypedDict

from cas_pipeline.assessment.data.normalization import normalize_cell_value
from cas_pipeline.assessment.outputs.grade_table import Row
from cas_pipeline.assessment.readers.tables import FEEDBACK_COLUMN
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name, unescape_formula
from cas_pipeline.io.tables.grid import Grid


class Baseline(TypedDict):
    checksums: dict[str, str]
    added_columns: list[str]


@dataclass(frozen=True)
class SavedSheet:
    """A worksheet or CSV file. Rows and columns are numbered from 1, as in the file."""

    title: str
    header_row: int
    columns: dict[str, int]
    records: dict[int, dict[str, str]]
    """The cell texts by column name, for each data row. A formula counts as blank, since its result may change."""

    @classmethod
    def from_grid(
        cls,
        grid: Grid,
        header_index: int,
        is_data_row: Callable[[int, Mapping[str, str]], bool],
        exact_texts: Mapping[tuple[int, int], str],
    ) -> SavedSheet:
        """Read the rows below `grid.rows[header_index]` for whose number and cells `is_data_row` is true.

        `exact_texts` replace the displayed texts of `grid`, by row and column number.
        """
        (header_row, header), *body = table_rows = grid.rows[header_index:]
        used_columns = {number for _, cells in table_rows for number, cell in enumerate(cells, 1) if cell.strip()}
        read_cell: Callable[[str], str] = unescape_formula if grid.delimited else str
        columns: dict[str, int] = {}
        for number in sorted(used_columns | {column for row, column in exact_texts if row > header_row}):
            name = read_cell("".join(header[number - 1 : number])).strip() or f"column_{number}"
            is_duplicate = normalize_column_name(name) in map(normalize_column_name, columns)
            columns[f"{name}_{number}" if is_duplicate else name] = number
        records = {}
        for row, cells in body:
            record = {
                name: exact_texts.get((row, column), read_cell(cells[column - 1]) if column <= len(cells) else "")
                for name, column in columns.items()
            }
            if is_data_row(row, record):
                records[row] = record
        return cls(grid.title, header_row, columns, records)


class _Source(NamedTuple):
    sheet: SavedSheet
    matches: Mapping[int, int]
    edited_columns: Collection[str]


class SheetMerge:
    """New `rows`, merged with the columns that a teacher has added to the saved versions of the same sheet.

    `key_column` identifies a row in the checksums.
    """

    def __init__(self, rows: Sequence[Row], key_column: str) -> None:
        self.rows = [dict(row) for row in rows]
        self.columns = list(dict.fromkeys(name for row in rows for name in row))
        self.added_columns: list[str] = []
        self._key_column = key_column
        self._sources: dict[str, _Source] = {}

    def add_sheet(self, name: str, sheet: SavedSheet, matches: Mapping[int, int], baseline: Mapping[str, str]) -> None:
        """Add the `sheet` of the file `name`, with the index in `rows` for each row number, and its `baseline`."""
        checksums = compute_checksums(sheet.records.values(), sheet.columns, self._key_column)
        edited_columns = [column for column, checksum in checksums.items() if baseline.get(column) != checksum]
        self._sources[name] = _Source(sheet, matches, edited_columns)

    def get_matches(self, name: str) -> Mapping[int, int]:
        """Return the `matches` of the file `name`; empty if it has no such sheet."""
        return self._sources[name].matches if name in self._sources else {}

    def add_columns(self, columns: Iterable[str]) -> None:
        """Copy `columns` from the sheets into `rows`. The first text that is not blank wins, starting with `rows`."""
        spellings = {normalize_column_name(name): name for name in self.columns}
        for column in columns:
            existing = spellings.get(normalize_column_name(column), column)
            versions = [
                {index: source.sheet.records[number].get(column, "") for number, index in source.matches.items()}
                for source in self._select_sources(column).values()
            ]
            for index, row in enumerate(self.rows):
                texts = (format_cell(row.pop(existing, None)), *(version.get(index, "") for version in versions))
                row[column] = next(filter(str.strip, texts), "")
            self.columns = [*(name for name in self.columns if name != existing), column]
            self.added_columns.append(column)

    def adopt_column_order(self, sheet: SavedSheet) -> None:
        """Order the columns as in `sheet`, with new ones last, so that its widths and references stay valid."""
        is_kept = self.columns.__contains__ if self.rows else bool
        self.columns = list(dict.fromkeys((*filter(is_kept, sheet.columns), *self.columns)))
        has_feedback = FEEDBACK_COLUMN in self.columns and FEEDBACK_COLUMN not in self.added_columns
        # The readers recognize `feedback` as a result only directly after `missing`.
        if has_feedback and ("missing", FEEDBACK_COLUMN) in pairwise(self.rows[0]):
            self.columns.remove(FEEDBACK_COLUMN)
            self.columns.insert(self.columns.index("missing") + 1, FEEDBACK_COLUMN)

    def find_lost_columns(self, name: str) -> list[str]:
        """Return the columns of the file `name` in which the teacher has entered a text that `rows` lack."""
        if not (source := self._sources.get(name)):
            return []
        added_columns = (column for column in self.added_columns if name in self._select_sources(column))
        columns = dict.fromkeys((*source.edited_columns, *added_columns))
        return [column for column in columns if self._has_lost_text(source, column)]

    def compute_baseline(self) -> Baseline:
        """Return the baseline against which the next run detects edits."""
        checksums = compute_checksums(self.rows, self.columns, self._key_column)
        return Baseline(checksums=checksums, added_columns=self.added_columns)

    def _select_sources(self, column: str) -> Mapping[str, _Source]:
        """An edited version of `column` takes precedence over an unedited one."""
        edited_sources = {name: source for name, source in self._sources.items() if column in source.edited_columns}
        return edited_sources or self._sources

    def _has_lost_text(self, source: _Source, column: str) -> bool:
        for number, record in source.sheet.records.items():
            old = record.get(column, "")
            new = format_cell(self.rows[source.matches[number]].get(column)) if number in source.matches else ""
            if old != new and old.strip() and normalize_cell_value(old) != normalize_cell_value(new):
                return True
        return False


def compute_checksums(rows: Collection[Row], columns: Iterable[str], key_column: str) -> dict[str, str]:
    """Return a checksum for each of `columns` that depends neither on the order of `rows` nor on the file format."""
    keys = [ascii(normalize_cell_value(format_cell(row.get(key_column)))) for row in rows]
    checksums = {}
    for column in columns:
        texts = [format_cell(row.get(column)) for row in rows]
        values = {text: ascii(normalize_cell_value(text)) for text in set(texts)}
        cells = sorted(key + values[text] for key, text in zip(keys, texts, strict=True) if text.strip())
        checksums[column] = hash_content("\n".join(cells), 16)
    return checksums
