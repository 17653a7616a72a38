"""Splits the text of a key, or the options of a question, into items."""

import re
from enum import Enum, auto
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

from cas_components.kinds.items.vocabulary import load_vocabulary
from cas_components.lang import Language
from cas_pipeline.text import normalize_typography

MARK_SENTINEL = "\ue000"
"""A private-use character that stands for a mark such as "(2 P)"."""
ROMAN_LABELS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
ARROW_PATTERN = r"(?:-{1,3}|={1,2})>|[→⇒⟶⟹➔➜➝➞➡↦⇨►]"
BULLET_PATTERN = r"[•◦▪●‣]|(?<!\S)[*·](?!\S)|^[-*+](?![\d>])"

_BRACKETED = re.compile(r"\([^()]{2,}\)|\[[^\[\]]*\]")
_LABEL = re.compile(
    r"""(?<![^\s,;:]) \(? (?P<label>\d{1,2}|[IVX]{2,4}|[A-Z])
    (?: \) | [.:](?!\d) | \ ?=(?!>) | (?<=[\dIVX])-(?=\ ?[^\W\d]{2}) )""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL_SERIES = (tuple(map(str, range(1, 100))), tuple(ascii_lowercase), ROMAN_LABELS)
_COLON_FRAME = re.compile(r"[^:,;]*:(?!\d)(?!.*:)", re.DOTALL)
_PADDING = " \n,;."


class Separator(Enum):
    LABEL = auto()
    ARROW = auto()
    """An arrow, or a word such as 'then'."""
    LESS = auto()
    GREATER = auto()
    PUNCTUATION = auto()
    CONJUNCTION = auto()
    DISJUNCTION = auto()
    SPACE = auto()


class ItemSplit(NamedTuple):
    parts: list[str]
    separator: Separator
    frame: str = ""
    """The text before the first item."""
    labels: tuple[str, ...] = ()
    is_last_part_split: bool = False


_SEPARATOR_PATTERNS = tuple(
    (re.compile(pattern, re.MULTILINE), separator)
    for pattern, separator in (
        (ARROW_PATTERN, Separator.ARROW),
        ("<", Separator.LESS),
        (">", Separator.GREATER),
        (rf"\n|{BULLET_PATTERN}", Separator.PUNCTUATION),
        (";", Separator.PUNCTUATION),
        (r",(?!\d)|(?<!\d),", Separator.PUNCTUATION),
        (r"(?<=\d),(?=\d+,\d)|(?<=,\d),|(?<=,\d\d),", Separator.PUNCTUATION),  # 2,3,5,7
        (r"(?<=\D) [-+] |(?<=\d) - (?=\d+ - )", Separator.PUNCTUATION),
    )
)
_WEAK_SEPARATOR_PATTERNS = (
    (re.compile(rf"(?<={MARK_SENTINEL})"), Separator.PUNCTUATION),
    (re.compile(r"(?<!\d)/|/(?!\d)"), Separator.DISJUNCTION),
    (re.compile(r"[ -]"), Separator.SPACE),
)


def normalize_lines(text: str) -> str:
    """Return `text` with normalized typography and without blank lines."""
    return "\n".join(filter(None, map(normalize_typography, text.splitlines())))


def split_items(text: str, language: Language) -> ItemSplit | None:
    """Split `text` at its strongest separator outside brackets. Return None if it has none."""
    masked = _mask_brackets(text)
    if labelled := _split_at_labels(text, masked):
        return labelled
    introduction_pattern = load_vocabulary(language).introduction_pattern
    introduction = _COLON_FRAME.match(masked) or re.match(introduction_pattern.pattern, masked, re.IGNORECASE)
    start = introduction.end() if introduction else 0
    frame, text, masked = text[:start], text[start:], masked[start:]
    for pattern, separator in _compile_separators(language):
        if pattern.search(masked) and len(parts := _split_masked(text, masked, pattern)) > 1:
            return ItemSplit(parts, separator, frame)
    return None


def split_last_part(split: ItemSplit, language: Language) -> ItemSplit:
    """Split the last part of 'a, b and c'. The part stays whole if another part has a conjunction too."""
    *parts, last = split.parts
    vocabulary = load_vocabulary(language)
    for words in (vocabulary.conjunctions, vocabulary.disjunctions):
        pattern = _compile_words(words)
        tail = _split_masked(last, _mask_brackets(last), pattern)
        if tail != [last] and (len(tail) == 1 or not any(map(pattern.search, parts))):
            if words is vocabulary.disjunctions:
                return split._replace(parts=parts + tail, separator=Separator.DISJUNCTION)
            return split._replace(parts=parts + tail, is_last_part_split=len(tail) == 2)
    return split


def _split_at_labels(text: str, masked: str) -> ItemSplit | None:
    """Split at the longest series of labels that counts up from 1, a or i."""
    if len(candidates := list(_LABEL.finditer(masked))) < 2:
        return None
    matches = max((_select_series(candidates, series) for series in _LABEL_SERIES), key=len)
    ends = [match.start() for match in matches[1:]] + [len(text)]
    parts = [text[match.end() : end].strip(_PADDING) for match, end in zip(matches, ends, strict=False)]
    if len(parts) < 2 or not all(parts):
        return None
    labels = tuple(match["label"].lower() for match in matches)
    return ItemSplit(parts, Separator.LABEL, text[: matches[0].start()], labels)


def _select_series(candidates: list[re.Match[str]], series: tuple[str, ...]) -> list[re.Match[str]]:
    matches: list[re.Match[str]] = []
    for match in candidates:
        if match["label"].lower() in series[len(matches) : len(matches) + 1]:
            matches.append(match)
    return matches


def _mask_brackets(text: str) -> str:
    """Return a text of the same length, in which no separator is left inside brackets. Labels stay."""
    return _BRACKETED.sub(lambda match: "_" * len(match[0]), text)


def _split_masked(text: str, masked: str, pattern: re.Pattern[str]) -> list[str]:
    """Split `text` at the matches in `masked`, which has the same length."""
    bounds = [0, *(offset for match in pattern.finditer(masked) for offset in match.span()), len(text)]
    parts = (text[begin:end].strip(_PADDING) for begin, end in zip(bounds[::2], bounds[1::2], strict=True))
    return list(filter(None, parts))


@cache
def _compile_words(words: frozenset[str]) -> re.Pattern[str]:
    alternatives = "|".join(map(re.escape, sorted(words))) or "(?!)"
    return re.compile(rf"(?<!\S)(?:{alternatives})\.?(?!\S)", re.IGNORECASE)


@cache
def _compile_separators(language: Language) -> tuple[tuple[re.Pattern[str], Separator], ...]:
    vocabulary = load_vocabulary(language)
    return (
        *_SEPARATOR_PATTERNS,
        (_compile_words(vocabulary.conjunctions), Separator.CONJUNCTION),
        (_compile_words(vocabulary.succession_words), Separator.ARROW),
        (_compile_words(vocabulary.disjunctions), Separator.DISJUNCTION),
        *_WEAK_SEPARATOR_PATTERNS,
    )
