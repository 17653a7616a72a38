"""The schema of differences.toml in the package of a language. Every field is optional; words are in lower case."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from pydantic import BaseModel

from cas_components.lang import Language
from cas_components.lang.lexicon import ValueByWord, WordSet
from cas_components.lang.words import Term, get_spellings

GENERIC_SCALE = "amount"
"""The scale of words such as 'more' and 'lower', which take their dimension from another word."""


class Degree(NamedTuple):
    scale: str
    sign: int
    """1 for the upper end of the scale, and -1 for the lower end."""


class DifferenceLexicon(BaseModel, extra="forbid", frozen=True, defer_build=True):
    quantifiers: ValueByWord = {}
    """Words with different values exclude each other. Those of the value `only` restrict a definition."""
    definition_words: WordSet = frozenset()
    """The words by which a question asks for a definition."""
    identity_verbs: WordSet = frozenset()
    """Verbs whose two sides may be exchanged, beyond `Lexicon.symmetric_relations`."""
    generic_nouns: WordSet = frozenset()
    """Nouns that may stand for a more specific one."""
    lack_words: WordSet = frozenset()
    """Words that imply a negation of the target without being one: 'hardly any water', 'it should be closed'."""
    correlation_words: WordSet = frozenset()
    exception_pattern: re.Pattern[str] = re.compile("(?!)")
    """Phrases in which a negation affirms, such as 'nothing but'. It is matched on words joined by spaces."""

    scales: dict[str, str] = {}
    """By dimension: the adjectives for the upper end, those for the lower end, and its nouns, separated by bars."""
    comparative_pattern: re.Pattern[str] = re.compile("(?!)")
    degree_particles: WordSet = frozenset()
    """Words without a sign that make the next adjective a comparative."""
    equality_words: WordSet = frozenset()
    standard_markers: WordSet = frozenset()
    """The words that introduce the standard of a comparison, such as 'than'."""
    equative_markers: WordSet = frozenset()
    """The same for a comparison of equals."""
    standard_case: str | None = None
    """The role that marks the standard, in a language that uses a case instead of `standard_markers`."""

    @cached_property
    def _degrees(self) -> dict[str, Degree]:
        entries = ((scale, *entry.split("|")) for scale, entry in self.scales.items())
        return {
            word: Degree(scale, sign)
            for scale, upper, lower, _ in entries
            for sign, words in ((1, upper), (-1, lower))
            for word in words.split()
        }

    @cached_property
    def _dimensions(self) -> dict[str, str]:
        return {noun: scale for scale, entry in self.scales.items() for noun in entry.split("|")[2].split()}

    def get_degree(self, term: Term) -> Degree | None:
        """Return the degree that `term` expresses as a gradable adjective or adverb."""
        return None if self.get_dimension(term) else _look_up(self._degrees, term)

    def get_dimension(self, term: Term) -> str | None:
        """Return the scale that `term` names as a noun."""
        return self._dimensions.get(term.word.corrected_form) or self._dimensions.get(term.word.lemma)

    def get_quantifier(self, term: Term) -> str | None:
        return self.quantifiers.get(term.word.corrected_form)


def _look_up(degrees: dict[str, Degree], term: Term) -> Degree | None:
    spellings = term.word.form, *sorted(get_spellings(term.word))
    return next((degrees[spelling] for spelling in spellings if spelling in degrees), None)


@cache
def load_difference_lexicon(language: Language) -> DifferenceLexicon:
    return DifferenceLexicon.model_validate(language.read_data("differences.toml"))
