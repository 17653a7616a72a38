"""Matching tasks, whose key pairs numbers with letters: '1-b, 2-a'."""

import re
from collections.abc import Mapping

from cas_components.kinds.base import Outcome
from cas_components.kinds.items.splitting import ARROW_PATTERN
from cas_components.kinds.items.vocabulary import fold_text, load_vocabulary
from cas_components.kinds.question_key import QuestionKey

type Pairs = Mapping[str, str]
"""The value of each label, in the order of the key."""

_PADDING = re.compile(rf"{ARROW_PATTERN}|[-\s,;.:=()/|]")
_SYMBOL = re.compile(r"\d{1,2}(?!\d)|[a-z]")
_KEY_START = re.compile(r"\(?[1aA](?![^\W\d]{2})")


def parse_pairs(text: str, question: QuestionKey) -> Pairs | None:
    """Return the pairs of a key whose labels count up from 1 or from a."""
    symbols = _split_symbols(text, question) if _KEY_START.match(text) else []
    labels, values = symbols[::2], symbols[1::2]
    if len(labels) != len(values) or len(labels) < 2 or not re.search(r"[\s,;]", text):
        return None
    is_numbered = labels == [str(number) for number in range(1, len(labels) + 1)] and "".join(values).isalpha()
    is_lettered = "abcdefghijklmnopqrstuvwxyz".startswith("".join(labels)) and "".join(values).isdecimal()
    return dict(zip(labels, values, strict=True)) if is_numbered or is_lettered else None


def compare_pairs(answer: str, key: Pairs, question: QuestionKey) -> Outcome | None:
    """Each pair earns its share. That is decided only if every pair is worth whole points, or all or none are right."""
    if not (pairs := _read_answer_pairs(_split_symbols(answer, question), key)):
        return None
    missing = tuple(f"{label}-{value}" for label, value in key.items() if pairs.get(label) != value)
    if not missing:
        return Outcome(1.0)
    share = 1 - len(missing) / len(key)
    return Outcome(share, "wrong pair", not share or question.max_score % len(key) == 0, missing)


def _split_symbols(text: str, question: QuestionKey) -> list[str]:
    """Return the numbers and single letters of `text`, or nothing if it has other words."""
    conjunctions = load_vocabulary(question.language).conjunctions
    words = [word for word in _PADDING.split(fold_text(text)) if word not in conjunctions]
    if len(words) == 1:
        return _SYMBOL.findall(words[0]) if words[0].isascii() and words[0].isalnum() else []
    symbols = [symbol for word in words for symbol in re.findall(r"\d+|[a-z]+|.", word)]
    return symbols if all(map(_SYMBOL.fullmatch, symbols)) else []


def _read_answer_pairs(symbols: list[str], key: Pairs) -> Pairs | None:
    """Read pairs in either direction and in any order, or only the values in the order of the labels."""
    if len(symbols) == len(key) and set(symbols) <= set(key.values()):
        return dict(zip(key, symbols, strict=True))
    if len(symbols) % 2:
        return None
    pairs = [pair if pair[0] in key else pair[::-1] for pair in zip(symbols[::2], symbols[1::2], strict=True)]
    is_valid = all(label in key and value.isalpha() != label.isalpha() for label, value in pairs)
    return dict(pairs) if is_valid and len(dict(pairs)) == len(pairs) else None
