"""The language-specific parameters of the dependency rules, from extraction.toml in the package of each language."""

import re
from functools import cache

from pydantic import BaseModel

from cas_components.lang import get_language
from cas_components.lang.lexicon import WordSet


class ExtractionGrammar(BaseModel, extra="forbid", frozen=True, defer_build=True):
    # Predicates
    stopping_words: WordSet
    """The event that one of these governs does not occur."""
    occurrence_words: WordSet
    kind_nouns: WordSet
    copulas: WordSet
    participle_tags: WordSet
    perfect_auxiliaries: WordSet
    passive_participles: WordSet
    """After a perfect auxiliary, these make the clause passive."""
    infinitive_markers: WordSet = frozenset()
    """Particles that are also prepositions."""
    reflexive_pronouns: WordSet = frozenset()

    # Modality and negation
    conditional_markers: WordSet
    generalizing_words: WordSet
    causative_verbs: WordSet
    belief_verbs: WordSet
    factive_verbs: WordSet
    """A nominalized relation that is an argument of one of these is asserted."""
    replacement_phrases: frozenset[str] = frozenset()
    """Two-word phrases that negate the predicate after them."""
    contrast_negations: WordSet
    """After a comma, these negate only a noun phrase."""
    negative_interjections: WordSet = frozenset()
    correlative_negations: dict[str, str] = {}
    """Maps the first word of a pair that counts as one negation to the second."""

    # Arguments
    coordinators: WordSet
    reciprocal_prepositions: WordSet
    possessive_prepositions: WordSet
    abstract_pronouns: WordSet
    """Pronouns that refer to events or to nothing, never to a concept."""

    # Case and number, where the word order is free
    subject_articles: WordSet = frozenset()
    object_articles: WordSet = frozenset()
    genitive_articles: WordSet = frozenset()
    object_pronouns: WordSet = frozenset()
    plural_verb_pattern: re.Pattern[str] = re.compile(".*")

    # Terms
    light_words: WordSet
    """Lemmas that an answer may omit from the term of a relation."""
    term_prepositions: WordSet
    participle_pattern: re.Pattern[str]
    short_inflected_forms: WordSet = frozenset()
    """The words of under three letters that must be lemmatized."""
    infinitive_suffixes: dict[str, str] = {}
    """Maps a suffix of the third person to that of the infinitive, for verbs that the lemmatizer does not resolve."""
    part_relation: str
    """The conventional OWL name of the relation that answers express with its first word alone."""

    has_fixed_word_order: bool = False
    """Whether the subject precedes the verb."""
    has_contracted_prepositions: bool = False
    has_separable_verbs: bool = False
    """Whether particles and objects precede a non-finite verb."""


@cache
def load_grammar(language: str) -> ExtractionGrammar:
    return ExtractionGrammar.model_validate(get_language(language).read_data("extraction.toml"))


def normalize_preposition(word: str, language: str, default: str) -> str:
    """Return the preposition in a contraction such as 'vom', or `default` if `word` is no preposition."""
    if load_grammar(language).has_contracted_prepositions:
        return get_language(language).lexicon.prepositions.get(word, default)
    return default
