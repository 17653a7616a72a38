"""Splits plain text into the tokens by which terms are compared."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

lazy from num2words import CONVERTER_CLASSES, num2words

from cas_components.lang import Language
from cas_pipeline.text import lowercase, normalize_typography, strip_accents

MAX_NAME_TOKENS = 6
"""A longer text is a sentence rather than a name or a term."""
MAX_ORDINAL = 39

_SUBSCRIPT_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_DOTTED_ACRONYM = re.compile(r"(?<![\w.])(?:[^\W\d_]\.){2,}(?:[^\W\d_]\b)?")
_QUOTATION = re.compile(r"(?<!\S)'([^']+)'(?!\w)")
_TOKEN = re.compile(
    r"""(?P<ordinal>\d{1,2}(?:st|nd|rd|th|\.?-?s?te[mnrs]?|'?[ıiuü]?nc[ıiuü])\b)
    |(?<!\w)\.\d+ | \d+(?:[.,:]\d+)*                    # a number
    |\w+(?:'\w+)*                                       # a word
    |(?P<ignored>
        (?<=[^\W\d]{2})-(?=\w) | (?<=[\w)])-(?=[^\W\d]{3})  # a hyphen, but not the minus of x-1 or a-b
        |(?:[,;?.]|(?<![\d\ ]):)(?!\w) | (?<=\d)\.(?=[^\W\d]{3}) | (?<=[^\W\d]{2})[,;.] | (?<!\d)"
        |(?<=[^\W\d]{2})!+(?!=)                         # an exclamation mark, but not a factorial
    )
    |\S""",
    re.VERBOSE,
)
_ORDINAL_PERIOD = re.compile(r"\.(?: |[^\W\d]{3})")
_ROMAN_NUMERAL = re.compile(r"(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


class TermToken(NamedTuple):
    text: str
    """As written."""
    form: str
    """In lower case."""
    value: int | None = None
    """The value of a numeral."""
    numeral_type: Literal["cardinal", "ordinal", "label"] | None = None
    """A label is a Roman numeral, or any numeral that numbers a name, as in 'Henry the Eighth'."""
    follows_comma: bool = False


type Tokens = tuple[TermToken, ...]


@lru_cache(maxsize=10_000)
def tokenize_term(text: str, language: Language) -> Tokens:
    """Return the words, numerals and symbols of `text`, with contractions expanded and without punctuation."""
    text = _QUOTATION.sub(r"\1", normalize_typography(text).translate(_SUBSCRIPT_DIGITS))
    text = _DOTTED_ACRONYM.sub(lambda match: match[0].replace(".", "") + " ", text)
    for pattern, expansion in language.term_rules.contractions:
        text = pattern.sub(expansion, text)
    tokens: list[TermToken] = []
    for match in _TOKEN.finditer(text):
        if not match["ignored"]:
            follows_comma = text.endswith((", ", "; ", ",", ";"), 0, match.start())
            token = _read_token(match, language)
            tokens.append(token._replace(follows_comma=True) if follows_comma else token)
        elif match[0] == "," and tokens and _is_significant_comma(tokens[-1], text[match.end() :], language):
            tokens.append(TermToken(",", ","))
    return tuple(tokens)


def _is_significant_comma(previous: TermToken, remainder: str, language: Language) -> bool:
    """'No, bulbs are lit' is not 'No bulbs are lit', and the A of 'A, B' is no article."""
    lexicon = language.lexicon
    if previous.form in lexicon.ambiguous_articles:
        return True
    return previous.form in lexicon.negations and not lexicon.function_words.issuperset(remainder.lower().split()[:1])


def _read_token(match: re.Match[str], language: Language) -> TermToken:
    text, form = match[0], lowercase(match[0])
    precedes_period = bool(_ORDINAL_PERIOD.match(match.string, match.end()))
    if match["ordinal"] or (text.isdecimal() and len(text) <= 2 and precedes_period):
        return TermToken(text, form, int(re.sub(r"\D", "", text)), "ordinal")
    if text.isdecimal() and len(text) < 10 and (text == "0" or text[0] != "0"):
        return TermToken(text, form, int(text), "cardinal")
    if not (text.isalpha() and language.has_rules):
        return TermToken(text, form)
    if (text.isupper() or text.islower()) and (roman := _ROMAN_NUMERAL.fullmatch(strip_accents(form))):
        # A single I, V or X is mostly a pronoun, a unit or a variable. X also ends names: chromosome X.
        is_final = not match.string[match.end() :].strip(".") and match.string[: match.start()].strip()[-2:].isalpha()
        if len(text) > 1 or (precedes_period and match.start() == 0) or (is_final and form != "x"):
            return TermToken(text, form, 10 * len(roman[1]) + _ROMAN_UNITS.index(roman[2]), "label")
    return _read_word(text, language)


@lru_cache(maxsize=100_000)
def _read_word(text: str, language: Language) -> TermToken:
    form = lowercase(text)
    if value := _index_ordinals(language).get(strip_accents(form)):
        return TermToken(text, form, value, "ordinal")
    if (number := language.parse_number(form)) is not None and number == int(number):
        return TermToken(text, form, int(number), "cardinal")
    return TermToken(text, form)


@cache
def _index_ordinals(language: Language) -> dict[str, int]:
    """Return the value of each ordinal word, without diacritics."""
    values = range(1, MAX_ORDINAL + 1) if language.code in CONVERTER_CLASSES else ()
    words = {num2words(value, lang=language.code, to="ordinal"): value for value in values}
    suffixes = ("", *language.lexicon.ordinal_suffixes)
    return {strip_accents(word + suffix): value for word, value in words.items() for suffix in suffixes}


def split_article(tokens: Tokens, language: Language) -> tuple[str, Tokens]:
    """Return the leading article, or an empty string, and the other tokens."""
    rules, lexicon = language.term_rules, language.lexicon
    if len(tokens) < 2 or tokens[0].form not in rules.articles or not tokens[1].text[0].isalnum():
        return "", tokens
    if len(tokens) == 2 and len(tokens[1].form) == 1:
        return "", tokens
    # The A of 'A and B' is a label, and the 'das' of 'das ist' a pronoun.
    next_form = "" if tokens[1].text[1:].isupper() else tokens[1].form
    is_article = not any(
        next_form in words for words in (rules.article_idioms, lexicon.function_words, lexicon.or_words)
    )
    return (tokens[0].form, tokens[1:]) if is_article else ("", tokens)


def normalize_label(tokens: Tokens, language: Language) -> Tokens:
    """Move the only numeral of a name to its end: 'Second World War' and 'World War 2' both become 'World War II'."""
    numerals = [token for token in tokens if token.numeral_type]
    if len(numerals) != 1 or not 1 < len(tokens) <= MAX_NAME_TOKENS:
        return tokens
    numeral = numerals[0]
    if numeral is tokens[0] and numeral.numeral_type != "cardinal":
        name = tokens[1:]
    elif numeral is tokens[-1]:
        name = tokens[:-2] if tokens[-2].form in language.term_rules.definite_articles else tokens[:-1]
    else:
        return tokens
    is_name = name and all(token.text.isalpha() and token.form not in language.lexicon.function_words for token in name)
    return (*name, numeral._replace(numeral_type="label")) if is_name else tokens


def join_tokens(tokens: Sequence[TermToken]) -> str:
    return " ".join(token.text for token in tokens)
