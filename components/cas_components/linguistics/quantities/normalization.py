"""Rewrites the many spellings of numbers and operators into the one that the grammar reads."""

import re
import unicodedata
from fractions import Fraction
from itertools import takewhile

from cas_components.lang import Language
from cas_components.linguistics.numbers import MAX_AMOUNT_TOKENS, SUPERSCRIPT_DIGITS, extend_number
from cas_components.linguistics.quantities.units import find_unit_name
from cas_components.linguistics.quantities.vocabulary import Rewrites, load_vocabulary
from cas_pipeline.text import collapse_whitespace, lowercase, normalize_typography

_SYMBOL_VARIANTS = str.maketrans(
    dict.fromkeys("×·⋅∙•✕∗", "*")
    | dict.fromkeys("÷∕", "/")
    | dict.fromkeys("º˚", "°")
    | {"℃": "°C", "℉": "°F", "ℓ": "l", "∶": ":", "≅": "≈", "≃": "≈"}
)
_SYMBOL_REWRITES: Rewrites = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^\$(.+)\$$|^\\\((.+)\\\)$", r"\1\2"),  # LaTeX delimiters
        (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2"),
        (r"\\times|\\cdot", "*"),
        (r"\*\*", "^"),
        (r"<sup>([+-]?\d+)</sup>", r"^\1"),
        (r" ?\^ ?(?:[({] ?([+-]?) ?(\d+) ?[)}]|([+-]?) ?(\d+))", r"^\1\2\3\4"),
        (r"(?<=\d) ?[xX] ?(?=\d)", "*"),
        (r"(?<=\d)\.(?=10\^)", "*"),  # a period as the multiplication dot: 3.10^8
        (r"^-\(([\d.,/]+)\)$", r"-\1"),
        (r"\((-?\d+)\)(?=/\d)", r"\1"),
        (r"\b([kMm]) ?(?:Ω|[oO]hms?\b)", r"\1Ω"),
        (r"\+ ?/ ?-|\+-", "±"),
        (r"!=|=/=|<>", "≠"),
        (r"(?<=\d)[.,]--?(?!\d)", ""),  # a price without cents: 3,- €
        (r"° ?[cC]\b|(?<=\d) ?oC\b", "°C"),
        (r"° ?[fF]\b", "°F"),
    )
)
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SPLIT_WORD = re.compile(r"\b([^\W\d]{4,5})[ -](?=([^\W\d]+))")
_WORD_OR_DIGITS = re.compile(r"\d+(?:[.,/]\d+)*|[^\W\d]\w*|\S")
_MIN_UNIT_NAME_LENGTH = 3


def normalize_symbols(text: str, language: Language) -> str:
    """Return `text` with ASCII operators and exponents, and with symbols for phrases such as "per cent"."""
    text = normalize_typography(text).translate(_SYMBOL_VARIANTS)
    text = _SUPERSCRIPT.sub(lambda match: "^" + match[0].translate(SUPERSCRIPT_DIGITS), text)
    text = _VULGAR_FRACTION.sub(lambda match: " " + normalize_typography(unicodedata.normalize("NFKC", match[0])), text)
    text = _SPLIT_WORD.sub(lambda match: _join_unit_prefix(match, language), text)
    return _apply_rewrites(text, _SYMBOL_REWRITES + load_vocabulary(language).phrase_rewrites)


def replace_number_words(text: str, language: Language) -> str:
    """Return `text` with digits for its number words: "two thirds" becomes "2/3". "3 million" is unchanged."""
    matches, vocabulary = list(_WORD_OR_DIGITS.finditer(text)), load_vocabulary(language)
    words = [lowercase(match[0]) for match in matches]
    has_other_number = any(word[0].isdigit() or _parse_cardinal(word, language) is not None for word in words)
    parts, offset, index = [], 0, 0
    while index < len(words):
        is_multiplier = index > 0 and words[index - 1][0].isdigit() and words[index] in vocabulary.multipliers
        window = words[index : index + MAX_AMOUNT_TOKENS * 2]
        length, digits = (0, "") if is_multiplier else _read_number_words(window, has_other_number, language)
        if length:
            parts += [text[offset : matches[index].start()], digits]
            offset = matches[index + length - 1].end()
        index += length or 1
    return _apply_rewrites("".join(parts) + text[offset:], vocabulary.digit_rewrites) if parts else text


def _join_unit_prefix(match: re.Match[str], language: Language) -> str:
    """Remove the space or hyphen of "kilo-ohms"."""
    is_prefix = lowercase(match[1]) in load_vocabulary(language).unit_prefixes
    return match[1] if is_prefix and find_unit_name(match[1] + match[2], language) else match[0]


def _apply_rewrites(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        text = pattern.sub(replacement, text)
    return collapse_whitespace(text)


def _parse_cardinal(word: str, language: Language) -> int | None:
    """Return the value of a number word. Articles are excluded, because they depend on their context."""
    if not word.isalpha() or word in language.lexicon.indefinite_articles:
        return None
    if word in load_vocabulary(language).group_words:
        return None
    value = language.parse_number(word)
    return None if value is None else int(value)


def _read_number_words(words: list[str], has_other_number: bool, language: Language) -> tuple[int, str]:
    """Return the count of the number words at the start of `words`, and their digits. The count may be 0."""
    denominators, first = load_vocabulary(language).denominators, words[0]
    if first.isdecimal():
        return (2, f"{first}/{denominators[words[1]]}") if words[1:] and words[1] in denominators else (0, "")
    if (other_number := language.lexicon.other_numbers.get(first)) is not None:
        return 1, str(Fraction(other_number))
    is_article = first in language.lexicon.indefinite_articles
    if (value := 1 if is_article else _parse_cardinal(first, language)) is None:
        return 0, ""
    # Denominators are left to the code below, since "six eighths" must remain unreduced.
    cardinals = [first, *takewhile(lambda word: word not in denominators and not word[0].isdigit(), words[1:])]
    length, total = extend_number([*cardinals, "", "", "", ""], value, language)
    index = length + (words[length : length + 1] == ["-"])
    if denominator := denominators.get("".join(words[index : index + 1])):
        return index + 1, f"{total:.0f}/{denominator}"
    if is_article and length == 1 and not _is_numeral_article(words, has_other_number, language):
        return 0, ""
    return length, f"{total:.0f}"


def _is_numeral_article(words: list[str], has_other_number: bool, language: Language) -> bool:
    """Test whether the article at the start of `words` means 1, as in "an hour"."""
    next_word = "".join(words[1:2])
    if next_word == "/" or (len(next_word) >= _MIN_UNIT_NAME_LENGTH and find_unit_name(next_word, language)):
        return True
    return language.has_numeral_article and not has_other_number
