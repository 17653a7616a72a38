"""The words of a language that the kind `exact` needs: language names, function words and contractions."""

import re
from collections.abc import Iterable
from functools import cache

from pydantic import BaseModel

from cas_components.lang import Language, get_language
from cas_components.lang.lexicon import Pattern, WordSet, read_toml

_NO_MATCH = re.compile("(?!)")


class ExactRules(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """The contents of exact.toml in the package of a language. Every field is optional; words are in lower case."""

    # Questions
    taught_languages: tuple[str, ...] = ()
    """The foreign languages in which an exercise may be written without naming them, the most frequent first."""
    language_names: dict[str, str] = {}
    """A pattern for the name of each language, by code."""
    target_language_template: str = "{}"
    """A pattern in which the name of a language is the target of a translation."""
    grammar_term: Pattern = _NO_MATCH
    """A key that matches names a grammatical category, so its wording is free."""
    quotation_pattern: Pattern = _NO_MATCH
    """An instruction to complete a fixed phrase, such as a proverb."""
    variety_pattern: Pattern = _NO_MATCH
    """The name of a variety, such as American English, whose spelling may be required."""
    person_patterns: dict[str, Pattern] = {}
    """The name of each grammatical person, by its space-separated subject pronouns."""

    # Answers
    answer_prefix: Pattern = _NO_MATCH
    answer_suffix: Pattern = _NO_MATCH
    """Both match words around an option or a truth value, as in 'the answer is B'."""
    reason_word: Pattern = _NO_MATCH
    """Starts the reason after an option or a truth value."""
    hedge_pattern: Pattern = _NO_MATCH
    """Matches lower-case text that doubts or retracts the answer before it."""
    copulas: WordSet = frozenset()
    frame_words: WordSet = frozenset()
    """Further words around a symbol or a single word, as in 'the letter K'."""
    true_words: WordSet = frozenset()
    false_words: WordSet = frozenset()
    """In both sets, an underscore stands for a space."""
    truth_keys: WordSet = frozenset()
    """The keys that are truth values whatever the question says."""

    # Grammar
    articles: WordSet = frozenset()
    optional_prefix: Pattern = _NO_MATCH
    """A vocabulary answer whose first word may be omitted."""
    optional_articles: WordSet = frozenset()
    """They may be omitted before a noun in a translation into the language of the test."""
    superlative: Pattern = _NO_MATCH
    """A superlative whose article may be omitted."""
    plural_article: str = ""
    subject_pronouns: WordSet = frozenset()
    perfect_auxiliaries: WordSet = frozenset()
    form_words: WordSet = frozenset()
    """Auxiliaries and particles that build tenses, negation and comparison."""
    paradigms: tuple[WordSet, ...] = ()
    """The forms of one function word, and words that learners confuse. Exchanging them is always an error."""
    word_classes: tuple[WordSet, ...] = ()
    """Function words of one class. Exchanging them is an error in a gap, but may be valid in a translation."""
    interchangeable: tuple[WordSet, ...] = ()
    """Words and forms that are often both correct."""
    regular_ending: Pattern = _NO_MATCH
    """Inflection that the lemma dictionary does not remove from words that are also nouns or adjectives."""
    variant_patterns: tuple[Pattern, ...] = ()
    """Two answers may both be correct if, in their context, they are equal with each match reduced to its groups."""
    open_classes: tuple[WordSet, ...] = ()
    """Function words among which a sentence with a gap often leaves the choice."""
    persons: tuple[WordSet, ...] = ()
    """The pronouns of the first person singular, and the others. No translation exchanges them."""
    interchangeable_endings: tuple[Pattern, ...] = ()
    """Two forms that are equal without one of them may both be correct translations."""
    movable_words: WordSet = frozenset()
    """Words that begin or end a phrase with more than one correct position."""
    medial_words: WordSet = frozenset()
    """Adverbs and particles that are correct both within a sentence and at its end."""
    has_fixed_word_order: bool = False

    # Contractions
    contractions: dict[str, str] = {}
    """The full form of irregular contractions."""
    clitics: dict[str, tuple[str, ...]] = {}
    """The full forms of each clitic: the default, then the one before a participle."""
    clitic_hosts: WordSet = frozenset()
    """The words after which an ambiguous clitic is not a possessive."""
    perfect_marker: Pattern = _NO_MATCH
    """The words before which an ambiguous clitic has its second full form."""
    participle: Pattern = _NO_MATCH
    """The words before which an ambiguous clitic may have either full form."""

    def is_function_word(self, word: str) -> bool:
        return word in self.form_words or share_group(word, word, self.word_classes + self.paradigms)


def share_group(first: str, second: str, groups: Iterable[frozenset[str]]) -> bool:
    """Test whether one of `groups` contains both words."""
    return any(first in group and second in group for group in groups)


@cache
def load_rules(language: Language) -> ExactRules:
    """Return the rules of `language`; lang/exact_fallbacks.toml has a few for the languages without a package."""
    fallbacks = read_toml("cas_components.lang", "exact_fallbacks.toml")
    data = language.read_data("exact.toml") or fallbacks["default"] | fallbacks.get(language.code, {})
    return ExactRules.model_validate(data)


@cache
def list_instruction_rules(language: Language) -> tuple[ExactRules, ...]:
    """Return the rules of `language` and of its first foreign language, in which instructions may be written too."""
    rules = load_rules(language)
    return rules, *(load_rules(get_language(code)) for code in rules.taught_languages[:1])
