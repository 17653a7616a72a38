"""Numbers and their units, read from raw text so that tokenization does not matter."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from cas_components.lang import Language, get_language
from cas_components.lang.lexicon import Unit
from cas_pipeline.layers.meaning import Quantity

MAX_AMOUNT_TOKENS = 12
SUPERSCRIPT_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_DASHES = re.compile("[\u2010-\u2015\u2212\ufe58\ufe63\uff0d]")
_EXPONENT = r"(?:(?:\^|\*\*)(?:[+-]?\d\d?|\([+-]?\d\d?\))|[⁺⁻]?[⁰¹²³⁴-⁹]{1,2})(?![\d⁰¹²³⁴-⁹])"
_POWER_OF_TEN = rf"\d{{1,9}}(?:[.,]\d{{1,30}})?(?:[eE][+-]?\d\d?\b|\ ?[x×*·⋅]\ ?10{_EXPONENT})|10{_EXPONENT}"
_TOKEN = re.compile(
    r"(?:(?<![\w)%-])(?<![\w)]\ )-|(?<=[^\W\d]{2}\ )-)?"
    rf"(?:{_POWER_OF_TEN}|"
    r"\d\d?:\d\d(?!\d)|(?<![\d/])\d{1,3}/\d{1,4}(?![\d/])|\d{1,3}(?:[ '’\u00a0\u202f]\d{3}(?!\d)){1,5}(?:[.,]\d+)?"
    r"|\d{1,30}(?:[.,]\d{1,30}){0,5})(?:st\b|nd\b|rd\b|th\b)?"
    r"|°\ ?[CFcf]\b|k?m/[hs]²?(?!\w)|o'clock|p\.m|[^\W\d½¼¾]\w*|\S"
)
_CLOCK = Unit("clock", "clock", 1)


class Amount(NamedTuple):
    begin: int
    end: int
    value: float
    unit: Unit | None


def number_value(word: str, language: str) -> Decimal | None:
    """Parse digits or a cardinal number word.

    Args:
        word: One word, as written.
        language: The language code, which determines the decimal mark and the number words.

    Returns:
        The value, or None if `word` is not a cardinal number.

    Raises:
        UserError: If `language` is unknown.

    Example:
        >>> number_value("1.234,5", "de")
        Decimal('1234.5')
    """
    return get_language(language).parse_number(word)


def is_number_word(word: str, language: str) -> bool:
    """Test whether `word` is a cardinal or an ordinal in any inflection. The arguments are as for `number_value`."""
    return get_language(language).is_number_word(word)


def get_quantity_key(quantity: Quantity) -> str:
    """Return a string that equal quantities share, whatever their unit."""
    return f"#{quantity.baseValue:.12g}{quantity.baseUnit or ''}"


def find_amounts(text: str, language: Language) -> Iterator[Amount]:
    """Yield the numbers in `text` with their units, in order and without overlap."""
    matches, lexicon = list(_TOKEN.finditer(_DASHES.sub("-", text))), language.lexicon
    tokens = [language.normalize_quantity_token(match[0]) for match in matches]
    next_index = 0
    for index, token in enumerate(tokens):
        if index < next_index or not _may_begin_amount(token, language):
            continue
        window = tokens[index : index + MAX_AMOUNT_TOKENS]
        if amount := not language.is_digit_list(window) and _parse_amount(window, language):
            length, value, unit = amount
            has_prefix_unit = index > next_index and not unit and tokens[index - 1] in lexicon.prefix_units
            unit = lexicon.units[tokens[index - 1]] if has_prefix_unit else unit
            next_index = index + length
            yield Amount(matches[index - has_prefix_unit].start(), matches[next_index - 1].end(), value, unit)
        elif token[0].isdigit():  # A date, or a list without spaces.
            offset = matches[index].start()
            for digits in re.finditer(r"\d+", token):
                yield Amount(offset + digits.start(), offset + digits.end(), float(digits[0]), None)


@lru_cache(maxsize=100_000)
def _may_begin_amount(token: str, language: Language) -> bool:
    word, lexicon = token.lower(), language.lexicon
    is_listed = word == lexicon.half_hour_word or word in lexicon.indefinite_articles or word in lexicon.ordinals
    return word[0].isdigit() or is_listed or _parse_value(word, language) is not None


@lru_cache(maxsize=100_000)
def _parse_value(word: str, language: Language) -> float | None:
    """Parse one token: a number, a fraction, a power of ten or a time of day."""
    if word in ("½", "¼", "¾"):
        return unicodedata.numeric(word)
    if match := re.fullmatch(r"(-?\d+)([/:])(\d+)", word):
        first, second = int(match[1]), int(match[3])
        return first + second / 60 if match[2] == ":" else first / second if second else None
    if re.fullmatch(rf"-?(?:{_POWER_OF_TEN})", word):
        return _parse_power_of_ten(word, language)
    value = language.parse_number(re.sub(r"(?<=\d)(st|nd|rd|th)$", "", word)) if len(word) < 70 else None
    return language.lexicon.other_numbers.get(word) if value is None else float(value)


def _parse_power_of_ten(word: str, language: Language) -> float | None:
    """Parse a match of `_POWER_OF_TEN` with an optional sign."""
    mantissa, exponent = re.split(r"e|\ ?[x×*·⋅]\ ?10|(?<![\d.,])10(?=[^\d.,ex×·⋅ *]|\*\*)", word, maxsplit=1)
    value = language.parse_number(mantissa if mantissa.strip("-") else f"{mantissa}1")
    return None if value is None else float(value.scaleb(int(exponent.translate(SUPERSCRIPT_DIGITS).strip("^*()"))))


def _parse_amount(tokens: list[str], language: Language) -> tuple[int, float, Unit | None] | None:
    """Return the token count, value and unit of the amount at the start of `tokens`."""
    lexicon, words = language.lexicon, [*(token.lower() for token in tokens), "", "", "", ""]
    first, units = words[0], lexicon.units
    if first == lexicon.half_hour_word and (hour := _parse_value(words[1], language)):
        return 2 + (units.get(words[2]) == _CLOCK), hour - 0.5, _CLOCK
    if first in lexicon.ordinals:
        return None if words[1] == "," else (1, lexicon.ordinals[first], None)
    is_article = first in lexicon.indefinite_articles
    if (value := 1 if is_article else _parse_value(first, language)) is None:
        return None
    length, value = extend_number(words, value, language)
    if unit := (units.get(tokens[length]) or units.get(words[length])) if length < len(tokens) else None:
        if is_article and length == 1 and (len(words[1]) < 4 or unit == _CLOCK):
            return None
        scale = units.get(words[length + 1]) if unit.symbol == "°" else None
        unit, length = (scale, length + 2) if scale and scale.symbol in ("°C", "°F") else (unit, length + 1)
    if ":" in first or unit == _CLOCK:
        value = _parse_value(first.replace(".", ":"), language) or value
        return length, value + 12 * (words[length - 1] in lexicon.afternoon_markers and value < 12), _CLOCK
    is_numeral = language.has_numeral_article and words[1] in ("", ".")
    return None if is_article and length == 1 and not is_numeral else (length, value, unit)


def extend_number(words: list[str], value: float, language: Language) -> tuple[int, float]:
    """Return the token count and value of a number that begins with `value`: two thirds, 3 million, 1 1/2.

    `words` are in lower case, and padded with four empty strings.
    """
    lexicon = language.lexicon
    fraction = _parse_value(words[1], language) if re.fullmatch(r"\d/\d|[½¼¾]", words[1]) else None
    if words[0].isdigit() and fraction and fraction < 1:
        return 2, value + fraction
    if phrase := language.parse_number_phrase(words, value):
        return phrase
    index = 2 if words[1] == "-" else 1
    if (denominator := lexicon.denominators.get(words[index])) and value < denominator:
        return index + 1, value / denominator
    length, total, last_factor = 1, 0.0, 1.0
    while words[length]:
        if factor := lexicon.multipliers.get(words[length]):
            total, value = (total + value * factor, 0) if factor >= 1000 else (total, value * factor)
            length, last_factor = length + 1, factor
            continue
        has_connector = words[length] == "-" or (words[length] == lexicon.and_word and length > 1)
        word = words[length + has_connector]
        addend = _parse_value(word, language) if word.isalpha() and words[0].isalpha() else None
        limit = last_factor if total and not value else 100 if value % 100 == 0 else 10 if value % 10 == 0 else 0
        if not addend or addend >= limit or total + value < 20:
            break
        value, length = value + addend, length + has_connector + 1
    return length, total + value
