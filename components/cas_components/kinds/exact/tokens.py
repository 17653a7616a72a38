"""Splits the text of questions, keys and answers into words and punctuation marks."""

import re
from collections.abc import Sequence

from cas_pipeline.text import lowercase

type Tokens = tuple[str, ...]

_TOKEN = re.compile(r"(?<!\S)'(?:s|d|ll|ve|re|m)\b|\w+(?:['-]\w+)*(?:(?<=s)'(?!\w))?|\S")
_QUOTED = re.compile(r"(?<!\w)'(?!(?:s|d|ll|ve|re|m)\b)(\w(?:[^']|'\w)*)'(?!\w)")


def tokenize(text: str) -> Tokens:
    """Return the tokens of `text`, which has normalized typography. Apostrophes belong to their words."""
    return tuple(_TOKEN.findall(_QUOTED.sub(r'"\1"', text)))


def is_word(token: str) -> bool:
    return token[0].isalnum() or len(token) > 1


def select_words(tokens: Sequence[str]) -> Tokens:
    return tuple(filter(is_word, tokens))


def fold_case(tokens: Sequence[str]) -> Tokens:
    return tuple(map(lowercase, tokens))


def split_words(text: str) -> Tokens:
    """Return the words of `text` in lower case."""
    return fold_case(select_words(tokenize(text)))


def contains_sequence(tokens: Tokens, part: Tokens) -> bool:
    """Test whether `part` is not empty and occurs in `tokens` without interruption."""
    return bool(part) and any(tokens[start : start + len(part)] == part for start in range(len(tokens)))


def count_common_prefix(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(first), len(second)))
