"""Numbers in digits: decimals, fractions, mixed numbers and powers of ten, with the precision that is written."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from fractions import Fraction

from cas_components.lang import Language
from cas_components.lang.number_rules import parse_digits
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase

MAX_DIGIT_COUNT = 60
DIGITS = r"[1-9]\d{0,2}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+"
"""Digits with thousands separators and a decimal mark."""
_DECIMAL = re.compile(rf"(?P<digits>{DIGITS})(?P<ellipsis>\.\.\.(?! ?\d))?")
_FRACTION = re.compile(
    r"""(?:(?P<whole>\d{1,9})(?:\ ?\+\ ?|\ (?P<connector>[^\W\d]+)\ |\ ))?  # 3 1/4, 3+1/4, 3 and 1/4
    (?P<numerator>\d{1,15})\ ?/\ ?(?P<denominator>-?\d{1,15})(?![.,^]?\d)""",
    re.VERBOSE,
)
_EXPONENT = re.compile(r"(?: ?[eE]| ?\* ?10\^)([+-]?\d{1,3})(?![.,]?\d)")
_POWER_OF_TEN = re.compile(r"10\^([+-]?\d{1,3})(?![.,]?\d)")
_NEXT_WORD = re.compile(r" ?([^\W\d]+)(?:\.(?= ))?")


class Notation(StrEnum):
    DECIMAL = auto()
    """Integers too."""
    FRACTION = auto()
    MIXED = auto()
    SCIENTIFIC = auto()
    EXPRESSION = auto()
    """Arithmetic that the writer has not evaluated."""


@dataclass(frozen=True)
class Number:
    value: Fraction
    notation: Notation = Notation.DECIMAL
    resolution: Fraction = Fraction(0)
    """The value of one unit in the last digit that is written; 0 for a fraction."""
    scale: Fraction = Fraction(1)
    """The power of ten or the multiplier, such as "million", that `value` includes."""
    denominator: int = 1
    """As written, for a fraction or a mixed number."""

    def multiply(self, factor: Fraction) -> Number:
        return replace(self, value=self.value * factor, resolution=self.resolution * factor, scale=self.scale * factor)

    @property
    def is_reduced(self) -> bool:
        return self.denominator in (1, self.value.denominator)

    @property
    def significant_digit_count(self) -> int:
        return len(str(abs(round(self.value / self.resolution)))) if self.resolution else 0


def get_other_decimal_mark(decimal_mark: str) -> str:
    return "," if decimal_mark == "." else "."


def match_number(text: str, index: int, language: Language, decimal_mark: str) -> tuple[Number, int] | None:
    """Return the unsigned number at `index` of the normalized `text`, and its end."""
    if match := _POWER_OF_TEN.match(text, index):
        return Number(Fraction(1), Notation.SCIENTIFIC).multiply(Fraction(10) ** int(match[1])), match.end()
    if not (result := _match_fraction(text, index, language) or _match_decimal(text, index, decimal_mark)):
        return None
    number, index = result
    if number.notation is Notation.DECIMAL and (match := _EXPONENT.match(text, index)):
        return replace(number, notation=Notation.SCIENTIFIC).multiply(Fraction(10) ** int(match[1])), match.end()
    multipliers = load_vocabulary(language).multipliers
    for _ in range(2):  # 3 hundred thousand
        if (match := _NEXT_WORD.match(text, index)) and (factor := multipliers.get(lowercase(match[1]))):
            number, index = number.multiply(Fraction(factor)), match.end()
    return number, index


def _match_fraction(text: str, index: int, language: Language) -> tuple[Number, int] | None:
    if not (match := _FRACTION.match(text, index)) or not (denominator := int(match["denominator"])):
        return None
    fraction = Fraction(int(match["numerator"]), denominator)
    if match["whole"] is None:
        return Number(fraction, Notation.FRACTION, denominator=abs(denominator)), match.end()
    if not 0 < fraction < 1 or match["connector"] not in (None, language.lexicon.and_word):
        return None
    return Number(int(match["whole"]) + fraction, Notation.MIXED, denominator=denominator), match.end()


def _match_decimal(text: str, index: int, decimal_mark: str) -> tuple[Number, int] | None:
    if not (match := _DECIMAL.match(text, index)) or len(digits := match["digits"]) > MAX_DIGIT_COUNT:
        return None
    readings = (parse_digits(digits, mark) for mark in (decimal_mark, get_other_decimal_mark(decimal_mark)))
    if (decimal := next((reading for reading in readings if reading is not None), None)) is None:
        return None
    value, resolution = Fraction(decimal), Fraction(10) ** int(decimal.as_tuple().exponent)
    if match["ellipsis"] and resolution < 1 and digits[-1] == digits[-2]:  # 0.33... is 1/3.
        value, resolution = value + resolution * int(digits[-1]) / 9, Fraction(0)
    return Number(value, resolution=resolution), match.end()
