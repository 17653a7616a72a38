"""The base class of sheet readers, and the sheets and options that they receive."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

from cas_pipeline.assessment.readers.columns import (
    ALIASES,
    COLUMN_ALIASES,
    PERSON_HEADERS,
    is_grade_table,
    is_known_header,
    is_same_header,
    parse_numbered_header,
    standardize_header,
)
from cas_pipeline.assessment.readers.key import KEY_ALIASES, AnswerKey
from cas_pipeline.assessment.readers.rubrics.detection import has_rubric_descriptions
from cas_pipeline.assessment.readers.rubrics.headers import parse_rubric_header, resolve_rubric_headers
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.tables.cells import normalize_column_name, normalize_header
from cas_pipeline.io.tables.grid import Grid, Table, count_columns
from cas_pipeline.io.tables.reading import find_headers

_STANDARD_HEADERS = frozenset(
    alias
    for aliases in (COLUMN_ALIASES, KEY_ALIASES)
    for column in aliases
    for alias in (normalize_header(column), *aliases[column])
)


@dataclass(frozen=True)
class TableOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's header for each mapped column; an empty header disables the column."""
    key: AnswerKey | None = None
    key_file: Path | None = None
    for_grading: bool = True
    """If false, targets are optional, and points and grades are neither read nor validated."""
    custom_kinds: Collection[str] = ()
    """The kinds that may be stated besides the built-in ones."""

    def score_header(self, cells: Sequence[str]) -> int:
        """Rate how much the row `cells` resembles the header of answers or of a key."""
        return sum(map(self._score_cell, {cell for cell in cells if cell.strip() and len(cell) < 2000}))

    def is_key_file(self, path: Path) -> bool:
        return self.key_file is not None and path.exists() and path.samefile(self.key_file)

    def _score_cell(self, cell: str) -> int:
        if self.key and self.key.find_entries(cell):
            return 1 if cell.strip().isdecimal() else 2
        if any(is_same_header(cell, header) for header in self.columns.values()):
            return 2
        if len(cell) >= 50:
            return 0
        is_standard = normalize_header(cell) in _STANDARD_HEADERS or parse_numbered_header(cell)[0]
        return 2 if is_standard else is_known_header(cell) or bool(parse_rubric_header(cell))


@dataclass(frozen=True)
class Sheet:
    """A grid whose header row has been located."""

    grid: Grid
    header_index: int
    original_header: Sequence[str]
    header: Sequence[str]
    """The header with standard column names."""
    options: TableOptions

    @classmethod
    def from_grid(cls, grid: Grid, options: TableOptions) -> Self:
        [(_, header_index, header)] = find_headers([grid], options.score_header)
        is_output = is_grade_table(map(normalize_column_name, header))
        if is_output:
            return cls(grid, header_index, header, header, options)
        standard_header = standardize_header(resolve_rubric_headers(header, options.columns), options.columns)
        return cls(grid, header_index, header, standard_header, options)

    def count_columns(self, *columns: str) -> int:
        return count_columns(self.header, columns)

    def get_original_header(self, column: str) -> str:
        """Return the header that was renamed to `column`, or else `column` itself."""
        return self.original_header[self.header.index(column)] if column in self.header else column

    def is_key(self) -> bool:
        for cell in self.original_header:
            if parse_numbered_header(cell)[0] == "answer" or normalize_header(cell) in PERSON_HEADERS:
                return False
        has_key_title = normalize_header(self.grid.title) in ALIASES["key_title"]
        has_target, has_answer = self.count_columns("target"), self.count_columns("answer")
        if not (has_target or has_answer):
            return self.has_rubric() or (has_key_title and self._has_question_column())
        return has_target > has_answer or (has_key_title and has_target + has_answer == 1)

    def has_rubric(self) -> bool:
        rows = self.grid.rows[self.header_index + 1 :]
        return has_rubric_descriptions(self.header, rows) and self._has_question_column()

    def _has_question_column(self) -> bool:
        return bool(count_columns(standardize_header(self.header, {}, KEY_ALIASES), ("question", "question_id")))

    def check_mapped_columns(self) -> None:
        """Reject a mapping to a header that neither this sheet nor the key has."""
        if is_grade_table(map(normalize_column_name, self.original_header)):
            return
        key_headers = self.options.key.headers if self.options.key else ()
        headers = [cell for cell in (*self.original_header, *key_headers) if cell.strip()]
        for column, header in self.options.columns.items():
            if header and not any(is_same_header(cell, header) for cell in headers):
                hint = suggest_choice(header, headers[:40])
                message = t"There is no column '{header}' to read as {column}. {hint}"
                raise UserError(message, self.grid.name, code="mapped-column-not-found")


class SheetReader(ABC):
    """Converts one sheet layout, or one platform's export, into a table with one row per answer.

    To add a reader, subclass this class, or `WideReader` for one row per student, and list an instance in
    `tables.SHEET_READERS`.
    """

    priority: ClassVar[int] = 1
    """Among the sheets of a workbook, only those whose reader has the highest priority are read."""

    @abstractmethod
    def detect(self, sheet: Sheet) -> bool:
        """Test whether `sheet` has this reader's layout."""

    @abstractmethod
    def read(self, sheet: Sheet) -> Table:
        """Return the answers in `sheet` under the standard column names, completed from the answer key."""
