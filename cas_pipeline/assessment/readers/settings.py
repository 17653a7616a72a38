"""Parses the settings of a question: the columns `kind`, `tolerance`, `required` and `wrong`."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from cas_pipeline.assessment.data.answers import Question
from cas_pipeline.assessment.data.kinds import check_kind, parse_kind
from cas_pipeline.assessment.readers.columns import is_blank_cell
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import get_exact_text
from cas_pipeline.io.tables.grid import Row
from cas_pipeline.text import normalize_field, normalize_typography

KEY_PREFIX = "key_"
"""Marks the settings that a separate key adds to a row. No header is normalized to such a name."""

_TOLERANCE = re.compile(
    r"""(?:±|\+\s?/?\s?-)?\s?
    (?P<leading_percent>%\s?)?  # As in Turkish.
    (?P<number>[0-9]{1,15}(?:[.,][0-9]{1,15})?(?:[eE][-+]?[0-9]{1,2})?|[.,][0-9]{1,15})
    \s?(?P<unit>[^0-9.,/\s-].{0,20})?""",
    re.VERBOSE,
)
_PERCENT_UNITS = ("%", "percent", "prozent")
_GROUPED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]00")
_ITEM_COUNT = re.compile(r"(?P<count>[0-9]{1,3})(?:[.,]0+| (?:of|out of|von|aus) [0-9]+)?")

type SettingCells = dict[str, list[str]]
"""The cells of one row that are not blank, by setting name. Only `wrong` can have several."""


def _is_blank(name: str, cell: str) -> bool:
    """A dash or NA is a possible wrong answer, and a placeholder in the other columns."""
    if name == "wrong":
        return not cell.strip()
    return not parse_kind(cell) if name == "kind" else is_blank_cell(cell)


def get_setting_cells(row: Row, columns: Mapping[str, Sequence[str]]) -> SettingCells:
    """Return the cells of `row` in the `columns` of each setting."""
    return {
        name: [_get_typed_text(name, row[column]) for column in own if not _is_blank(name, row[column])]
        for name, own in columns.items()
    }


def _get_typed_text(name: str, cell: str) -> str:
    """A workbook's number is read unrounded, except for a wrong answer, which is read like a target."""
    return normalize_field(cell if name == "wrong" else get_exact_text(cell))


def format_setting_columns(cells: SettingCells) -> Row:
    """Return `cells` by column name, with further wrong answers in wrong_2, wrong_3 and so on."""
    return {
        f"{name}_{number}" if number > 1 else name: text
        for name, texts in cells.items()
        for number, text in enumerate(texts or [""], 1)
    }


def format_question_settings(question: Question) -> Row:
    """Return the settings that `question` has besides its kind, by column name."""
    cells = {"tolerance": [question.tolerance], "required": [str(question.required or "")]}
    columns = format_setting_columns(cells | {"wrong": list(question.wrong_answers)})
    return {name: cell for name, cell in columns.items() if cell}


def parse_tolerance(cell: str, targets: Sequence[str], location: str = "") -> str:
    """Return a tolerance such as '±0,5' or '2 %' as '0.5' or '2%'. A unit must be the one that ends a target."""
    if match := _TOLERANCE.fullmatch(normalize_typography(cell)):
        unit, number = match["unit"] or "", format(Decimal(match["number"].replace(",", ".")).normalize(), "f")
        if match["leading_percent"] or unit.casefold() in _PERCENT_UNITS:
            return f"{number}%"
        target_unit = re.compile(rf"[0-9] ?{re.escape(unit)}\.?$")
        is_key_unit = not unit or any(target_unit.search(normalize_typography(target)) for target in targets)
        if is_key_unit and not _GROUPED_THOUSANDS.fullmatch(match["number"]):
            return number
    raise UserError(
        t"The tolerance '{cell:.60}' cannot be read.",
        location,
        code="invalid-tolerance",
        remedy=t"Write a number in the unit of the target and without a thousands separator, such as 0.5, or a "
        t"percentage such as 2%. To leave the column unread, give {OptionRef('columns', {'tolerance': ''})}.",
    )


def parse_item_count(cell: str, location: str = "") -> int:
    """Return the number in a cell of `required`, such as '2' or '2 of 5'."""
    if match := _ITEM_COUNT.fullmatch(normalize_typography(cell)):
        return int(match["count"])
    raise UserError(
        t"The value '{cell:.60}' of required is not a whole number.",
        location,
        code="invalid-required",
        remedy=t"Write how many items of the list earn all points, such as 2, or nothing. To leave the column unread, "
        t"give {OptionRef('columns', {'required': ''})}.",
    )


class SettingsCollector:
    """Merges the settings that the rows of one question give.

    Args:
        targets: The texts of the question's targets.
        custom_kinds: The kinds of the pipeline's engines. If None, any name is accepted.
    """

    def __init__(self, targets: Sequence[str], custom_kinds: Collection[str] | None) -> None:
        self._targets, self._custom_kinds = targets, custom_kinds
        self.cells: SettingCells = defaultdict(list)
        """The first spelling of each value."""
        self._values: dict[str, str] = {}
        self._locations: dict[str, str] = {}

    def add_row(self, cells: SettingCells, location: str) -> None:
        """Raise `UserError` if one of `cells` is invalid, or differs from a previous row. Wrong answers add up."""
        for name, texts in cells.items():
            known_texts = self.cells[name]
            for text in (text for text in texts if text not in known_texts):
                if name == "wrong" or self._add_value(name, text, location):
                    known_texts.append(text)

    def apply_settings(self, question: Question) -> Question:
        return replace(
            question,
            kind=self._values.get("kind", ""),
            tolerance=self._values.get("tolerance", ""),
            required=int(self._values.get("required", 0)),
            wrong_answers=tuple(self.cells.get("wrong", ())),
        )

    def _add_value(self, name: str, text: str, location: str) -> bool:
        """Return whether `text` is the first value of the setting `name`."""
        value, is_first = self._parse_value(name, text, location), name not in self._values
        first_row = self._locations.setdefault(name, location).rpartition(", ")[2]
        if (first_value := self._values.setdefault(name, value)) != value:
            raise UserError(
                t"This question has the {name} '{value}' here, but '{first_value}' in {first_row}.",
                location,
                code="conflicting-setting",
                remedy=t"Make the two agree. To leave the column unread, give {OptionRef('columns', {name: ''})}.",
            )
        return is_first

    def _parse_value(self, name: str, text: str, location: str) -> str:
        if name == "tolerance":
            return parse_tolerance(text, self._targets, location)
        if name == "required":
            return str(parse_item_count(text, location))
        kind = parse_kind(text, self._custom_kinds or ())
        if self._custom_kinds is not None:
            check_kind(kind, self._custom_kinds, location)
        return kind
