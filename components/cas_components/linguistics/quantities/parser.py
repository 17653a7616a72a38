"""Reads signed numbers with their units. No part of a text is evaluated as code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from cas_components.lang import Language
from cas_components.linguistics.quantities.normalization import normalize_symbols, replace_number_words
from cas_components.linguistics.quantities.numerals import Notation, Number, match_number
from cas_components.linguistics.quantities.units import ScaledUnit, load_units, match_unit

MAX_QUANTITY_LENGTH = 200
RELATIVE_EPSILON = Fraction(1, 10**12)
"""The factors of units have 15 significant digits."""
_START = re.compile(
    r"""(?:(?P<sign>(?<![\w)])(?!(?<=\b[^\W\d]\ ).\ )[+-])\ ?)?  # not the operator of "x - 3"
    (?:(?P<prefix>[$€£₺¥%‰]|\b(?:CHF|BCE|CE))\ ?(?P<inner_sign>-)?|(?<![\w^.,]))  # $3.50, %50
    (?=[.,]?\d)""",
    re.VERBOSE,
)
_DURATION = re.compile(r"(\d{1,3}):([0-5]\d)(?!\d)")
_PART_SEPARATOR = re.compile(r"[.,]? (?:(?P<connector>[^\W\d]+) )?|")
_SUBUNITS = frozendict({"h": "min", "min": "s", "m": "cm", "ft": "in"})
"""The unit of a trailing bare number, as in "1 h 30"."""


@dataclass(frozen=True)
class ParsedQuantity:
    number: Number
    unit: ScaledUnit | None = None
    has_several_units: bool = False
    """Whether it is written as a sum such as "1 h 30 min". `unit` is then the first."""
    begin: int = 0
    end: int = 0
    """The offsets in the normalized text."""

    @property
    def value(self) -> Fraction:
        return self.number.value

    def convert_to(self, target: ScaledUnit | None) -> Fraction | None:
        """Return the value in the unit `target`; None if that has another dimension."""
        unit, target = self.unit or ScaledUnit(), target or ScaledUnit()
        return unit.convert_value(self.value, target) if unit.dimension == target.dimension else None

    def is_written_like(self, other: ParsedQuantity) -> bool:
        """Test for the same value in the same notation and unit. Trailing zeros may differ."""
        number = replace(self.number, resolution=other.number.resolution)
        return (number, self.unit, self.has_several_units) == (other.number, other.unit, other.has_several_units)

    def is_equivalent(self, other: ParsedQuantity) -> bool:
        """Test for equal dimensions and, after conversion, equal values. 50 % is equivalent to 1/2."""
        unit, other_unit = self.unit or ScaledUnit(), other.unit or ScaledUnit()
        if unit == other_unit or unit.dimension != other_unit.dimension:
            return unit == other_unit and self.value == other.value
        margin = RELATIVE_EPSILON * (abs(other.value) + unit.offset + other_unit.offset)
        return abs(unit.convert_value(self.value, other_unit) - other.value) <= margin


def parse_quantity(text: str, language: Language) -> ParsedQuantity | None:
    """Parse the whole of `text` as one number with an optional unit.

    Args:
        text: Any text, as written.
        language: It determines the decimal mark, the number words and the names of units.

    Returns:
        The quantity, or None if `text` is anything else or anything more.

    Example:
        >>> parse_quantity("minus 1,5 km", get_language("de")).value
        Fraction(-3, 2)
    """
    if len(text) > MAX_QUANTITY_LENGTH:
        return None
    text = replace_number_words(normalize_symbols(text, language), language)
    quantity = next(find_quantities(text, language, language.decimal_mark), None)
    return quantity if quantity and quantity.begin == 0 and text[quantity.end :] in ("", ".") else None


def find_quantities(text: str, language: Language, decimal_mark: str) -> Iterator[ParsedQuantity]:
    """Yield the quantities in `text`, the result of `normalize_symbols` and `replace_number_words`."""
    index, previous_end = 0, None
    while start := _START.search(text, index):
        if start["sign"] and previous_end is not None and not text[previous_end : start.start()].strip():
            index = start.start() + 1  # An operator, or the dash of a range.
        elif quantity := _match_quantity(start, language, decimal_mark):
            yield quantity
            index = previous_end = quantity.end
        else:
            index = start.end() + 1


def _match_quantity(start: re.Match[str], language: Language, decimal_mark: str) -> ParsedQuantity | None:
    text, index = start.string, start.end()
    if not (quantity := _match_duration(text, index, language) or _match_part(text, index, language, decimal_mark)):
        return None
    if start["prefix"]:
        prefix_unit = load_units()[start["prefix"]]
        if not quantity.unit or quantity.unit.dimension != prefix_unit.dimension:
            quantity = replace(quantity, unit=prefix_unit.multiply(quantity.unit) if quantity.unit else prefix_unit)
    while extended := _add_next_part(quantity, text, language, decimal_mark):
        quantity = extended
    sign = -1 if "-" in (start["sign"], start["inner_sign"]) else 1
    return replace(quantity, number=replace(quantity.number, value=sign * quantity.value), begin=start.start())


def _match_part(text: str, index: int, language: Language, decimal_mark: str) -> ParsedQuantity | None:
    if not (match := match_number(text, index, language, decimal_mark)):
        return None
    number, end = match
    unit, end = match_unit(text, end, language) or (None, end)
    return ParsedQuantity(number, unit, end=end)


def _match_duration(text: str, index: int, language: Language) -> ParsedQuantity | None:
    """Read "1:30 h" or "2:05 min"."""
    if not (match := _DURATION.match(text, index)) or not (unit_match := match_unit(text, match.end(), language)):
        return None
    unit, end = unit_match
    number = Number(int(match[1]) + Fraction(int(match[2]), 60), resolution=Fraction(1, 60))
    return ParsedQuantity(number, unit, True, end=end) if unit.symbol in ("h", "min") else None


def _add_next_part(total: ParsedQuantity, text: str, language: Language, decimal_mark: str) -> ParsedQuantity | None:
    """Extend `total` by the smaller part after it, as in "1 h 30 min", "3 Euro 50" and "2 million 500 thousand"."""
    separator = _PART_SEPARATOR.match(text, total.end)
    if not separator or separator["connector"] not in (None, language.lexicon.and_word):
        return None
    if not text[separator.end() :][:1].isdigit() or not (
        part := _match_part(text, separator.end(), language, decimal_mark)
    ):
        return None
    if total.unit:
        factor, limit = _get_part_factor(total.unit, part, is_adjacent=separator[0] in ("", " ")), Fraction(1)
    else:
        factor, limit = Fraction(total.number.scale >= 1000 and separator[0] == " "), total.number.scale
    if not factor or part.value * factor >= min(limit, total.number.resolution or limit):
        return None
    number = Number(
        total.value + part.value * factor, resolution=part.number.resolution * factor, scale=part.number.scale
    )
    return ParsedQuantity(number, total.unit or part.unit, total.unit is not None, end=part.end)


def _get_part_factor(unit: ScaledUnit, part: ParsedQuantity, is_adjacent: bool) -> Fraction:
    """Return the factor that converts `part` to `unit`; 0 if `part` is no subdivision of it."""
    if unit.is_currency and (part.unit.symbol == "ct" if part.unit else is_adjacent):
        return Fraction(1, 100)
    if not part.unit and part.number.notation is Notation.FRACTION:  # an hour and a half
        return Fraction(1)
    subunit = part.unit or (load_units().get(_SUBUNITS.get(unit.symbol, "")) if is_adjacent else None)
    is_subunit = subunit and subunit.dimension == unit.dimension and subunit.factor < unit.factor
    return subunit.factor / unit.factor if subunit and is_subunit else Fraction(0)
