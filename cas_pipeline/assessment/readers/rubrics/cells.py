"""Converts between the cells of a rubric and its levels and criteria."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Question, RubricItem
from cas_pipeline.assessment.data.documents import split_point_marks
from cas_pipeline.assessment.readers.columns import is_blank_cell
from cas_pipeline.assessment.readers.rubrics.headers import RubricColumn, parse_rubric_header
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import format_cell, parse_number
from cas_pipeline.io.tables.grid import Row
from cas_pipeline.notes import add_note
from cas_pipeline.text import collapse_whitespace, normalize_field

RUBRIC_PREFIX = "rubric:"
"""Marks the keys of a row that hold the rubric."""


class Rubric(NamedTuple):
    levels: tuple[RubricItem, ...] = ()
    criteria: tuple[RubricItem, ...] = ()

    @property
    def max_score(self) -> float:
        """The points of the highest level, or else the sum of the criteria; 0 if the rubric is empty."""
        highest_level = max((level.points for level in self.levels), default=0.0)
        return highest_level or round(math.fsum(criterion.points for criterion in self.criteria), 9)


class _Cell(NamedTuple):
    text: str
    location: str


def get_rubric_keys(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if key.startswith(RUBRIC_PREFIX)]


def has_rubric_cells(row: Row) -> bool:
    return not all(is_blank_cell(row[key]) for key in get_rubric_keys(row))


def format_rubric_cells(question: Question) -> dict[RubricColumn, str]:
    """Return the cells from which `RubricCollector` restores the rubric of `question`."""
    cells = {RubricColumn("level", level.points): level.description for level in question.levels}
    for number, criterion in enumerate(question.criteria, 1):
        cells[RubricColumn("criterion", number)] = criterion.description
        cells[RubricColumn("criterion", number, has_points=True)] = format_cell(criterion.points)
    return cells


class RubricCollector:
    """Merges the rubric cells in the rows of one question."""

    def __init__(self) -> None:
        self._cells: dict[RubricColumn, _Cell] = {}

    def add_row(self, row: Row, location: str) -> None:
        """Raise `UserError` if a rubric cell of `row` differs from that of a previous row."""
        for key in get_rubric_keys(row):
            if is_blank_cell(row[key]) or not (column := parse_rubric_header(key.removeprefix(RUBRIC_PREFIX))):
                continue
            cell = _Cell(normalize_field(row[key]), location)
            first_cell = self._cells.setdefault(column, cell)
            if _parse_value(column, cell) != _parse_value(column, first_cell):
                first_row = first_cell.location.rpartition(", ")[2]
                raise UserError(
                    t"This question has the {column.name} '{cell.text:.60}' here, but '{first_cell.text:.60}' in "
                    t"{first_row}.",
                    location,
                    code="conflicting-rubric",
                    remedy=t"Make the two agree, or give each question its own question_id. If the column is no "
                    t"rubric, give {OptionRef('columns', {column.name: ''})}.",
                )

    def get_cells(self) -> Row:
        """Return the merged cells, with the keys that `add_row` reads."""
        return {RUBRIC_PREFIX + column.name: cell.text for column, cell in self._cells.items()}

    def parse_rubric(self, max_score: float | None) -> Rubric:
        """Return the rubric, or raise `UserError` if it is invalid or conflicts with the stated `max_score`."""
        cells = sorted(self._cells.items())
        levels = {column: RubricItem(column.number, cell.text) for column, cell in cells if column.family == "level"}
        if [column.number for column in levels] == [0]:
            add_note("A level_0 without a higher level is not read.", self._cells[levels.popitem()[0]].location)
        criteria = self._parse_criteria(max_score)
        rubric = Rubric(tuple(levels.values()), tuple(criteria.values()))
        limit = max_score or rubric.max_score
        for column, item in (levels | criteria).items():
            if item.points > limit:
                raise UserError(
                    t"The {column.name} is worth {item.points:g} points, but the question's max_score is {limit:g}.",
                    self._cells[column].location,
                    code="rubric-exceeds-max-score",
                    remedy="Correct one of them. The number of a level is its points.",
                )
        if 0 < rubric.max_score < limit and not math.isclose(rubric.max_score, limit):
            effect = "" if rubric.levels else " The points of its criteria are scaled."
            add_note(
                f"The rubric describes only {rubric.max_score:g} of {limit:g} points.{effect}", cells[0][1].location
            )
        return rubric

    def _parse_criteria(self, max_score: float | None) -> dict[RubricColumn, RubricItem]:
        if not (entries := list(self._iter_criteria())):
            return {}
        default_points = self._compute_default_points(entries, max_score)
        return {column: RubricItem(points or default_points, description) for column, description, points in entries}

    def _iter_criteria(self) -> Iterator[tuple[RubricColumn, str, float]]:
        """Yield the column, the description and the points of each criterion; 0 if the points are not stated."""
        for number in sorted({column.number for column in self._cells if column.family == "criterion"}):
            column, points_column = RubricColumn("criterion", number), RubricColumn("criterion", number, True)
            points_cell = self._cells.get(points_column)
            points = parse_number(points_cell.text, points_column.name, points_cell.location) if points_cell else None
            if points_cell and points and column not in self._cells:
                message = t"There are {points_column.name}, but {column.name} is empty or missing."
                remedy = t"Describe the criterion in the column {column.name}, or delete its points."
                raise UserError(message, points_cell.location, code="missing-criterion", remedy=remedy)
            if column not in self._cells:
                continue
            if points_cell and (points or 0) <= 0:
                message = t"The {points_column.name} is {points_cell.text}, and must be above 0."
                remedy = t"Write the points that meeting the criterion earns. Deductions are not supported."
                raise UserError(message, points_cell.location, code="invalid-criterion-points", remedy=remedy)
            description, marks = split_point_marks(self._cells[column].text)
            yield column, description.strip() or self._cells[column].text, points or sum(mark for _, mark in marks)

    def _compute_default_points(
        self, entries: Sequence[tuple[RubricColumn, str, float]], max_score: float | None
    ) -> float:
        """Return the points of a criterion that states none: an equal share of what `max_score` leaves, or else 1."""
        unstated = [column for column, _, points in entries if not points]
        if unstated and not max_score and len(unstated) < len(entries):
            add_note("A criterion without points is worth 1 point.", self._cells[unstated[0]].location)
        if not (unstated and max_score):
            return 1.0
        if (remainder := round(max_score - sum(points for _, _, points in entries), 9)) <= 0:
            raise UserError(
                t"The {unstated[0].name} has no points, and the other criteria reach the max_score of {max_score:g}.",
                self._cells[unstated[0]].location,
                code="missing-criterion-points",
                remedy=t"Enter its points in the column {unstated[0].name}_points.",
            )
        # A grade table stores 15 digits, and must give the same rubric when it is read back.
        return float(format_cell(remainder / len(unstated)))


def _parse_value(column: RubricColumn, cell: _Cell) -> str | float | None:
    return parse_number(cell.text, column.name, cell.location) if column.has_points else collapse_whitespace(cell.text)
