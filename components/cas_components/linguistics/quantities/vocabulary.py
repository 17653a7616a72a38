"""The schema of number.toml in the package of a language."""

import re
from functools import cache, cached_property
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from cas_components.lang import Language
from cas_components.lang.lexicon import WordSet


def _compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


CaselessPattern = Annotated[re.Pattern[str], BeforeValidator(_compile_pattern)]
Rewrites = tuple[tuple[CaselessPattern, str], ...]
"""Patterns with their replacements, applied in order."""

_NO_MATCH = re.compile("(?!)")
_COMMON_PREFIXES = frozendict(nano="n", kilo="k", mega="M", giga="G", tera="T")


class NumberVocabulary(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """The words that quantities need beyond quantities.toml. Every field is optional, and words are in lower case."""

    phrase_rewrites: Rewrites = ()
    """They replace words with symbols, before number words are replaced with digits."""
    digit_rewrites: Rewrites = ()
    """They apply only after number words were replaced: "2 point 5"."""
    multipliers: dict[str, int] = {}
    denominators: dict[str, int] = {}

    unit_names: tuple[str, ...] = ()
    """Each entry is a unit in symbols, followed by its names."""
    unit_prefixes: dict[str, str] = {}
    """The symbol of each SI prefix that is not in `_COMMON_PREFIXES`."""
    unit_suffixes: WordSet = frozenset()
    """The inflections of a unit's name."""

    frame_words: WordSet = frozenset()
    """Words that may surround a result without changing it."""
    interrogatives: WordSet = frozenset()
    approximation_words: WordSet = frozenset()
    comparison_words: WordSet = frozenset()
    """Words that turn a value into a bound or a multiple."""
    function_names: WordSet = frozenset()
    """Words that take the next value as their argument, such as "root"."""
    bound_suffix: CaselessPattern = _NO_MATCH
    """After a value, it turns the value into a bound."""
    negation_pattern: CaselessPattern = _NO_MATCH
    """Negated words that the lexicon does not list."""
    verb_suffix: CaselessPattern = _NO_MATCH
    """The tense suffix of a verb whose root may be shorter than a stem."""
    group_words: WordSet = frozenset()
    """Nouns that count groups, such as "pairs"."""
    direction_words: WordSet = frozenset()
    """Words that give a value a direction or a sign, such as "north" and "loss"."""
    calendar_words: WordSet = frozenset()
    """Words that make a number a date or a time of day, besides the names of months."""
    range_connectors: WordSet = frozenset()
    between_words: WordSet = frozenset()
    """With one of them, `pair_connectors` join the ends of a range."""
    pair_connectors: WordSet = frozenset()
    step_separator: CaselessPattern = _NO_MATCH
    """Words between two steps of a calculation."""
    conclusion_marker: CaselessPattern = _NO_MATCH
    """It precedes the result of an explanation."""
    reason_marker: CaselessPattern = _NO_MATCH
    """It follows a result and precedes its explanation."""
    rejected_value: CaselessPattern = _NO_MATCH
    """It matches "not 6 but " and ", not 6". Its last matched group is the value."""
    excluded_subject: CaselessPattern = _NO_MATCH
    """The clause in which a question says what it does not ask for. It has no groups."""
    comparison_reference: CaselessPattern = _NO_MATCH
    """Its group is the noun that something is compared with: "than Ann"."""
    noun_determiners: WordSet = frozenset()
    """A capitalized word after one of them is no personal name."""
    distribution_marker: CaselessPattern = _NO_MATCH
    """It makes a value apply per item: "each"."""
    magnification_suffix: CaselessPattern = _NO_MATCH
    """After a number, it stands for the multiplication sign of a magnification."""

    cues: dict[str, CaselessPattern] = {}
    """For each `Cue` of the kind `number`, the pattern that finds it in a question."""
    unit_request_before: CaselessPattern = _NO_MATCH
    """It ends where a question names the unit of the answer."""
    unit_request_after: CaselessPattern = _NO_MATCH
    """It begins where the name of that unit ends."""

    @cached_property
    def neutral_words(self) -> frozenset[str]:
        return self.frame_words | self.approximation_words | self.between_words


@cache
def load_vocabulary(language: Language) -> NumberVocabulary:
    """Return the vocabulary of `language`, with the multipliers, denominators and unit names of its lexicon."""
    own, lexicon = NumberVocabulary.model_validate(language.read_data("number.toml")), language.lexicon
    shared = {
        "multipliers": {word: int(value) for word, value in lexicon.multipliers.items()} | own.multipliers,
        "denominators": {word: int(value) for word, value in lexicon.denominators.items()} | own.denominators,
        "unit_prefixes": {**_COMMON_PREFIXES, **own.unit_prefixes},
        "unit_names": lexicon.unit_names + own.unit_names,
    }
    return own.model_copy(update=shared)
