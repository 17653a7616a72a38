"""Reads what a question requests: how many items, in which order, and from which options."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from cas_components.kinds.base import MAX_TEXT_LENGTH
from cas_components.kinds.items.splitting import Separator, normalize_lines, split_items, split_last_part
from cas_components.kinds.items.vocabulary import fold_text, load_vocabulary
from cas_components.lang import Language

MAX_ITEM_COUNT = 30
MAX_OPTION_WORDS = 8

_ENUMERATION = re.compile(r"(?:,(?: [\w'-]++){1,4})+")
_OPTION_LIST_PATTERNS = (
    re.compile(r"[:?!.\n]\s+(?=\S)(?P<options>[^:?!]+)[?!]?$"),
    re.compile(r"\((?P<options>[^()]+)\)"),
    re.compile(r"^(?P<options>[^:?!]+?)(?::|\.\s|\n)"),
)


@dataclass(frozen=True)
class Instruction:
    text: str
    """The question without its options, in the form of `fold_text`."""
    options: tuple[str, ...]
    options_by_label: Mapping[str, str]
    counts: tuple[int, ...]
    """The numbers of items that it may request, the most probable first."""
    numerals: frozenset[int]
    """The values of all its number words. One may be a count that no pattern matches."""
    has_coordinated_count: bool
    """Whether it has a second request, as in 'name two metals and two gases'."""
    enumeration_length: int
    """The number of things in its longest enumeration with commas, if that is more than two; else 0."""

    def has_cue(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text))


@lru_cache(maxsize=1024)
def parse_instruction(question: str, language: Language) -> Instruction:
    """Parse the last `MAX_TEXT_LENGTH` characters of `question`."""
    text = normalize_lines(question[-MAX_TEXT_LENGTH:])
    text, options, labels = _extract_options(text, language)
    text = " ".join(fold_text(text).split())
    words, conjunctions = re.findall(r"\w+", text), load_vocabulary(language).conjunctions
    return Instruction(
        text,
        options,
        frozendict(zip(labels, options, strict=False)),
        find_counts(text, language),
        frozenset(parse_count(word, language) for word in words if word.isalpha()),
        any(word in conjunctions and parse_count(following, language) for word, following in pairwise(words)),
        len(options) or _measure_enumeration(text, conjunctions),
    )


def find_counts(text: str, language: Language) -> tuple[int, ...]:
    """Return the numbers of items that `text` requests, in the order of the language's `count_patterns`."""
    patterns = load_vocabulary(language).count_patterns
    counts = (parse_count(match["count"], language) for pattern in patterns for match in pattern.finditer(text))
    return tuple(filter(None, counts))


def parse_count(word: str, language: Language) -> int:
    """Return the number of items that the folded `word` can stand for, or 0."""
    value = load_vocabulary(language).count_words.get(word) or language.parse_number(word) or 0
    return int(value) if value in range(1, MAX_ITEM_COUNT + 1) else 0


def _measure_enumeration(text: str, conjunctions: frozenset[str]) -> int:
    runs = (match[0] for match in _ENUMERATION.finditer(text))
    length = max(
        (run.count(",") + 1 + (not conjunctions.isdisjoint(run.rpartition(",")[2].split()[1:])) for run in runs),
        default=0,
    )
    return length if length > 2 else 0


def _extract_options(text: str, language: Language) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """Return `text` without its options, the options and their labels."""
    if (split := split_items(text, language)) and split.labels:
        last, *remainder = re.split(r"\n|(?<=\w{3})[.?] ", split.parts[-1], maxsplit=1)
        return " ".join([split.frame, *remainder]), (*split.parts[:-1], last.rstrip("?")), split.labels
    for pattern in _OPTION_LIST_PATTERNS:
        if (match := pattern.search(text)) and (options := _split_options(match["options"], language)):
            return text[: match.start("options")] + text[match.end("options") :], options, ()
    return text, (), ()


def _split_options(text: str, language: Language) -> tuple[str, ...]:
    split = split_items(text, language)
    if not split or split.separator in (Separator.SPACE, Separator.CONJUNCTION):
        return ()
    parts = split_last_part(split, language).parts
    has_instruction = load_vocabulary(language).order_pattern.search(fold_text(text))
    is_list = len(parts) > 2 and all(len(part.split()) <= MAX_OPTION_WORDS for part in parts)
    return tuple(parts) if is_list and not has_instruction else ()
