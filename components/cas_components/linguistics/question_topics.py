"""Finds the cues in a question that say what kind of wording it asks for."""

import re
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import cache, lru_cache
from typing import Any

from cas_components.lang import Language, get_language
from cas_pipeline.text import lowercase, normalize_typography, strip_accents

MAX_QUESTION_LENGTH = 2000

GAP = "\N{OPEN BOX}"
"""The character that stands for a gap."""

_GAP_MARK = re.compile(
    r"""(?P<identifier>\b__[a-z]+__\b)
    | \b_(?:\ _)+\b | _{2,} | (?<!\S)_(?![^\s.,?!])
    | \.{4,} | (?<![\d,+]\ )(?<![\d,+])\.{3}  # not the continuation of "1, 2, 3, ..."
    | \[\.{3}\] | \[\ +\] | \(\ +\) | -{3,}""",
    re.VERBOSE,
)
_GAP_NUMBER = re.compile(rf"\(\d\) ?(?={GAP})|(?<={GAP}) ?\(\d\)")


class Topic(StrEnum):
    """What the words of a question say about the task."""

    SPELLING = auto()
    SYLLABLES = auto()
    """The question asks to divide a word. It implies `SPELLING`."""
    CAPITALIZATION = auto()
    PUNCTUATION = auto()
    COMMAS = auto()
    CONTRACTION = auto()
    CORRECTION = auto()
    """The question asks for the correct version of something. It tests spelling if it has a near miss of the key."""
    WRITING = auto()
    """A weak cue that the question is about words, spelling or numerals. It only keeps a typo from passing by rule."""
    GRAMMAR = auto()
    ARTICLE = auto()
    PLURAL = auto()
    PARTICIPLE = auto()
    ALL_FORMS = auto()
    """The question asks for several forms of a word, so a slash in the key separates no alternatives."""
    OPEN_FORM = auto()
    """A grammar task that several forms may solve, such as reported speech."""
    TRANSLATION = auto()
    GAP = auto()
    """An instruction to fill in a word, with or without a visible gap."""
    EVERYDAY = auto()
    """Pronouns and adverbs that are typical of the sentences in language exercises."""
    OPEN_ANSWER = auto()
    """The question asks for an explanation or for examples."""
    TRUTH = auto()
    SYMBOL = auto()
    UNIT = auto()
    SHORT_FORM = auto()
    """The question asks for a formula or an abbreviation."""
    LONG_FORM = auto()
    """The question asks what a formula or an abbreviation stands for."""
    GENETICS = auto()
    CODE = auto()
    IDENTIFIER = auto()
    """The question asks for a keyword, a command or an operator."""
    OUTPUT = auto()


ORTHOGRAPHY_TOPICS = frozenset(
    {Topic.SPELLING, Topic.CAPITALIZATION, Topic.PUNCTUATION, Topic.COMMAS, Topic.CONTRACTION}
)
GRAMMAR_TOPICS = frozenset({Topic.GRAMMAR, Topic.ARTICLE, Topic.PLURAL, Topic.ALL_FORMS, Topic.OPEN_FORM})
WORDING_TOPICS = ORTHOGRAPHY_TOPICS | GRAMMAR_TOPICS | {Topic.CORRECTION, Topic.TRANSLATION, Topic.GAP}
"""In a question with one of these topics, the letters of an answer may count."""


@lru_cache(maxsize=4096)
def find_topics(question: str, language: Language) -> frozenset[Topic]:
    """Return the topics whose cues in lang/*/topics.toml occur in `question`. Case and accents are ignored.

    Example:
        >>> find_topics("Spell the word.", get_language("en"))
        frozenset({<Topic.SPELLING: 'spelling'>})
    """
    text = strip_accents(lowercase(normalize_question(question)))
    topics = {topic for topic, cue in _load_cues(language) if cue.search(text)}
    implied = {Topic.GAP: GAP in text, Topic.SPELLING: Topic.SYLLABLES in topics}
    return frozenset(topics.union(filter(implied.get, implied)))


def normalize_question(question: str) -> str:
    """Return `question` with normalized typography, and with `GAP` for each gap."""
    text = normalize_typography(question[:MAX_QUESTION_LENGTH])
    return _GAP_NUMBER.sub("", _GAP_MARK.sub(lambda mark: mark["identifier"] or GAP, text))


@cache
def _load_cues(language: Language) -> list[tuple[Topic, re.Pattern[str]]]:
    data: Mapping[str, Any] = language.read_data("topics.toml")
    cues = [(Topic(name), re.compile(strip_accents(pattern))) for name, pattern in data.get("cues", {}).items()]
    return cues + [cue for code in data.get("instruction_languages", ()) for cue in _load_cues(get_language(code))]
