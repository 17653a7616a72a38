"""Parses the headers of rubric columns, such as 'Stufe 2', '2 points' and 'Kriterium 1 Punkte'."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from cas_pipeline.assessment.readers.columns import ALIASES, COLUMN_ALIASES, POINTS_HEADERS, combine_aliases
from cas_pipeline.io.tables.cells import format_cell, normalize_header

CRITERION_RESULT_COLUMN = re.compile(r"criterion_[0-9]+_(met|evidence)")
"""The columns that grading writes for each criterion."""

_NUMBERED_HEADER = re.compile(
    r"(?P<prefix>\D{0,40})(?<![\s_]-)(?P<number>[0-9]{1,3}([.,][0-9]{1,4})?)(?P<suffix>\D{0,40})"
)
_POINT_UNITS = frozenset({*POINTS_HEADERS, *ALIASES["point_units"]})
_WEIGHT_WORDS = (*_POINT_UNITS, *COLUMN_ALIASES["max_score"], *ALIASES["key_max_score"], "max")
_CRITERION_POINTS_HEADERS = frozenset(combine_aliases(ALIASES["criterion"], _WEIGHT_WORDS))


class RubricColumn(NamedTuple):
    family: Literal["level", "criterion"]
    number: float
    """The points of a level, or the position of a criterion."""
    has_points: bool = False
    """Whether the column holds a criterion's points rather than a description."""

    @property
    def name(self) -> str:
        """The standard header, such as level_0.5 or criterion_1_points."""
        return f"{self.family}_{format_cell(self.number)}" + ("_points" if self.has_points else "")


@lru_cache(maxsize=4096)
def parse_rubric_header(header: str) -> RubricColumn | None:
    """Return the column that `header` may name. Whether it holds a rubric also depends on its values."""
    if not (match := _NUMBERED_HEADER.fullmatch(header.strip())):
        return None
    words, number = normalize_header(match["prefix"] + match["suffix"]), float(match["number"].replace(",", "."))
    if words in ALIASES["level"] or (words in _POINT_UNITS and not match["prefix"]):
        return RubricColumn("level", number)
    if words in ALIASES["criterion"] or words in _CRITERION_POINTS_HEADERS:
        return RubricColumn("criterion", number, words in _CRITERION_POINTS_HEADERS)
    return None


def resolve_rubric_headers(header: Sequence[str], mapped_columns: Mapping[str, str]) -> list[str]:
    """Return `header` with the points of criteria qualified, and with the prefix input_ for disabled rubric columns."""
    resolved = list(header)
    criteria = {
        index: column
        for index, column in enumerate(map(parse_rubric_header, header))
        if column and column.family == "criterion" and not column.has_points
    }
    following = {index: normalize_header(header[index + 1]) if header[index + 1 :] else "" for index in criteria}
    # A plain 'Punkte' after the last or only criterion belongs to the answer or the question.
    is_paired = len(criteria) > 1 and all(cell in _POINT_UNITS for cell in following.values())
    for index, column in criteria.items():
        words = following[index].removesuffix(format_cell(column.number))
        if words in _POINT_UNITS and (is_paired or words != following[index]):
            resolved[index + 1] = f"{header[index]} {words}"
    for index, parsed in enumerate(list(map(parse_rubric_header, resolved))):
        if parsed and mapped_columns.get(parsed.name) == "":
            resolved[index] = f"input_{parsed.name}"
    return resolved
