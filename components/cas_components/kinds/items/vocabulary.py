"""The schema of items.toml. Its words and patterns are matched without case and accents."""

import re
from functools import cache
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from cas_components.lang import Language
from cas_pipeline.text import fold_compatibility, strip_accents


def fold_text(text: str) -> str:
    """Return the form in which `text` is looked up in an `ItemVocabulary`."""
    return text.lower() if text.isascii() else strip_accents(fold_compatibility(text))


_Words = Annotated[frozenset[str], BeforeValidator(lambda words: fold_text(words).split())]
_WordTuple = Annotated[tuple[str, ...], BeforeValidator(lambda words: fold_text(words).split())]
_Pattern = Annotated[re.Pattern[str], BeforeValidator(lambda source: re.compile(strip_accents(source), re.VERBOSE))]
_NO_MATCH = re.compile("(?!)")


class ItemVocabulary(BaseModel, extra="forbid", frozen=True, defer_build=True):
    # Keys and answers
    conjunctions: _Words = frozenset()
    disjunctions: _Words = frozenset()
    disjunction_pattern: _Pattern = _NO_MATCH
    """A disjunction of several words. It is matched with accents."""
    remainder_words: _Words = frozenset()
    """Words for the items that an answer omits, as in 'I forgot the rest'."""
    succession_words: _Words = frozenset()
    """Words that introduce the next item of a sequence, such as 'then'."""
    initial_words: _Words = frozenset()
    """Words that introduce the first item, unless they are ordinals."""
    ordinal_adverbs: _WordTuple = ()
    """In ascending order, from 'firstly'."""
    final_words: _Words = frozenset()
    inversion_words: _Words = frozenset()
    """Words that may reverse the written order, as in 'B after A'."""
    articles: _Words = frozenset()
    frame_verbs: _Words = frozenset()
    """Verbs that link a subject to its items, as in 'plants need ...'."""
    frame_words: _Words = frozenset()
    """Other words that may surround items without changing them."""
    clause_words: _Words = frozenset()
    """Words which show that a part of a key is a clause rather than an item."""
    suffix_pattern: _Pattern = _NO_MATCH
    """The suffixes that a sentence frame adds to an item, even to one that no word list has."""
    relation_pattern: _Pattern = _NO_MATCH
    """A word that relates two items instead of listing them, as in 'oxygen from glucose'."""
    categories: dict[str, str] = {}
    """Closed classes. Commas separate members, | separates the names of one, and ~ marks an inexact name."""
    gloss_language: str = ""
    """The language of translations in a key's parentheses."""
    contrast_words: _Words = frozenset()
    """Words that end the scope of a negation."""
    negation_pattern: _Pattern = _NO_MATCH
    """Matches a whole word. The optional group `verb` is the stem of a negated verb."""
    is_negation_postposed: bool = False
    exclusion_words: _Words = frozenset()
    """Words such as 'without', which may or may not deny an item."""
    idiom_pattern: _Pattern = _NO_MATCH
    """Phrases that are read as a conjunction, such as 'as well as'. It is matched with accents."""

    # Questions, and the frame of a key
    count_patterns: tuple[_Pattern, ...] = ()
    """In order of priority. The group `count` may be the number of items requested."""
    count_words: dict[str, int] = {}
    """Counts that `Language.parse_number` does not read, without accents."""
    introduction_pattern: _Pattern = _NO_MATCH
    """A start of a key that needs no colon, such as 'any two of'. It is matched with accents."""
    scoring_note_pattern: _Pattern = _NO_MATCH
    """A word of a note about points, such as 'one mark each'."""
    single_item_pattern: _Pattern = _NO_MATCH
    """A request for one item by an indefinite article."""
    definite_pattern: _Pattern = _NO_MATCH
    """A request for all the items that exist."""
    example_pattern: _Pattern = _NO_MATCH
    plural_pattern: _Pattern = _NO_MATCH
    """A request for several items."""
    input_pattern: _Pattern = _NO_MATCH
    output_pattern: _Pattern = _NO_MATCH
    """Words for what a process consumes, and for what it produces."""
    any_order_pattern: _Pattern = _NO_MATCH
    order_pattern: _Pattern = _NO_MATCH
    order_hint_pattern: _Pattern = _NO_MATCH
    """A word that may belong to a request for an order, such as a superlative."""
    grammar_pattern: _Pattern = _NO_MATCH
    """A question in which the inflection of an item may count."""
    person_pattern: _Pattern = _NO_MATCH
    title_pattern: _Pattern = _NO_MATCH
    """Requests for persons, and for works, whose titles may contain a conjunction."""
    stage_pattern: _Pattern = _NO_MATCH
    """Words for items that have a natural order, such as phases."""
    cycle_pattern: _Pattern = _NO_MATCH
    ascending_pattern: _Pattern = _NO_MATCH
    descending_pattern: _Pattern = _NO_MATCH
    """Of this and `ascending_pattern`, the earlier match gives the direction."""
    criterion_pattern: _Pattern = _NO_MATCH
    """A sort criterion that implies no direction, such as 'by size'."""
    origin_pattern: _Pattern = _NO_MATCH
    """A phrase that names the start of a sequence."""
    role_pattern: _Pattern = _NO_MATCH
    """A request for parts that cannot be exchanged, such as coordinates."""
    composite_pattern: _Pattern = _NO_MATCH
    """A request for one thing that may have commas, such as a title, or for one thing per case."""
    coordination_pattern: _Pattern = _NO_MATCH
    """A question about two things, whose answers may be positional."""
    explanation_pattern: _Pattern = _NO_MATCH
    wording_pattern: _Pattern = _NO_MATCH
    """A task about the wording, such as a translation."""


@cache
def load_vocabulary(language: Language) -> ItemVocabulary:
    return ItemVocabulary.model_validate(language.read_data("items.toml"))
