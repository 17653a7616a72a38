"""Updates the cell references of a workbook after rows and columns of its sheets have moved."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils import column_index_from_string, get_column_letter

_ENDPOINT = re.compile(r"(?P<column_anchor>\$?)(?P<column>[A-Z]{0,3})(?P<row_anchor>\$?)(?P<row>[0-9]*)")


class UnmappableReferenceError(ValueError):
    """A formula cannot be parsed, or the cells of a reference were removed or no longer form a range."""


@dataclass(frozen=True)
class SheetMove:
    """The new number of each data row and each column of a sheet. Those that were removed are absent."""

    rows: Mapping[int, int]
    columns: Mapping[int, int]
    header_row: int
    old_last_row: int
    new_last_row: int
    old_last_column: int

    def is_identity(self) -> bool:
        """Return whether every cell keeps its position, and no row was added."""
        return (
            self.old_last_row == self.new_last_row
            and len(self.columns) == self.old_last_column
            and all(old == new for mapping in (self.rows, self.columns) for old, new in mapping.items())
        )

    def map_row(self, row: int) -> int | None:
        """Return the new number of `row`, or None if it was removed. Rows below the data move with its end."""
        if row > self.old_last_row:
            return min(row + self.new_last_row - self.old_last_row, 2**20)
        return row if row <= self.header_row else self.rows.get(row)

    def map_column(self, column: int) -> int | None:
        """Return the new number of `column`, or None if it was removed."""
        return column if column > self.old_last_column else self.columns.get(column)

    def map_range(self, reference: str) -> str:
        """Return the A1-style `reference` for the new positions. A range over all data rows follows their count."""
        endpoints = [match for part in reference.split(":") if (match := _ENDPOINT.fullmatch(part))]
        if len(endpoints) != reference.count(":") + 1 or not (":" in reference or endpoints[0]["row"]):
            return reference  # A defined name.
        old_rows = [int(endpoint["row"]) for endpoint in endpoints if endpoint["row"]]
        rows: Sequence[int | str | None] = self._map_rows(old_rows)
        parts = []
        for endpoint, row in zip(endpoints, rows or [""] * len(endpoints), strict=False):
            column = endpoint["column"] and self.map_column(column_index_from_string(endpoint["column"]))
            if row is None or column is None:
                raise UnmappableReferenceError(reference)
            letter = get_column_letter(int(column)) if column else ""
            parts.append(f"{endpoint['column_anchor']}{letter}{endpoint['row_anchor']}{row}")
        return ":".join(parts)

    def _map_rows(self, rows: list[int]) -> list[int | None]:
        mapped = [self.map_row(row) for row in rows]
        if len(set(rows)) < 2:
            return mapped
        first, last = rows[0], rows[-1]
        if first <= self.header_row + 1 and last >= self.old_last_row:
            return [first, self.new_last_row if last == self.old_last_row else mapped[-1]]
        covered_rows = range(max(first, self.header_row + 1), min(last, self.old_last_row) + 1)
        return mapped if all(self.rows.get(row) == row for row in covered_rows) else [None, None]


def map_formula(formula: str, sheet_title: str, moves: Mapping[str, SheetMove]) -> str:
    """Return `formula`, which is in the sheet `sheet_title`, with its references following `moves` by sheet title."""
    try:
        tokenizer = Tokenizer(formula)
    except TokenizerError, IndexError:
        raise UnmappableReferenceError(formula) from None
    for token in tokenizer.items:
        if (token.type, token.subtype) == (Token.OPERAND, Token.RANGE):
            sheet, separator, reference = token.value.rpartition("!")
            if move := moves.get(sheet.strip("'").replace("''", "'") or sheet_title):
                token.value = f"{sheet}{separator}{move.map_range(reference)}"
    return str(tokenizer.render())
