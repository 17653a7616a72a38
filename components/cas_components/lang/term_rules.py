"""The schema of a language's file term_equality.toml."""

import re
from functools import cached_property
from itertools import permutations

from pydantic import BaseModel

from cas_components.lang.lexicon import Pattern, WordSet

_NO_MATCH = re.compile("(?!)")


class TermRules(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """Every field is optional. Words are in lower case, except in `equivalent_terms` and `similar_terms`."""

    # Function words
    definite_articles: WordSet = frozenset()
    indefinite_articles: WordSet = frozenset()
    has_inflected_articles: bool = False
    """If true, one leading article cannot replace another, since it shows case and number."""
    article_idioms: WordSet = frozenset()
    """Words whose meaning depends on the article before them: few, a few."""
    contractions: tuple[tuple[Pattern, str], ...] = ()
    """Substitutions that expand a contraction."""

    # Spelling
    letters: str = ""
    """The letters beyond ASCII. A foreign keyboard lacks them."""
    spelling_variants: tuple[tuple[Pattern, str], ...] = ()
    """Substitutions that give all accepted spellings of a word one form."""
    plural_endings: tuple[tuple[str, str], ...] = ()
    """The ending of a singular, and the ending that replaces it. They have no diacritics."""
    nominalization_pattern: Pattern = _NO_MATCH
    """Matches the noun for a process, a space, and an affirmative form of its verb: 'evaporation evaporates'."""
    case_sensitive_topics: WordSet = frozenset()
    """Words near which the case of a single letter is significant."""

    # Terms and names
    equivalent_terms: tuple[str, ...] = ()
    """Groups of names for one thing, separated by bars."""
    similar_terms: tuple[str, ...] = ()
    """Groups of names that are often used for one thing, separated by bars."""
    confusable_terms: tuple[str, ...] = ()
    """Groups of words that look alike and mean different things. The word list lacks many of them."""
    generic_nouns: WordSet = frozenset()
    """Nouns that a name may omit, and that do not identify it: ocean, mount."""
    name_modifier_pattern: Pattern = _NO_MATCH
    """First words of a name that are not given names: north, new."""
    name_particles: WordSet = frozenset()
    """Words that a name may omit and that its acronym skips: von, of."""

    # Answers to a question
    frame_patterns: tuple[Pattern, ...] = ()
    """Starts and ends of an answer that claim nothing: 'It is', 'Because'."""
    question_frame_patterns: tuple[tuple[Pattern, Pattern], ...] = ()
    """A pattern of a question, and a frame that claims nothing after such a question: 'Where', 'in'."""
    gap_words: WordSet = frozenset()
    """Interrogatives that an answer replaces when it repeats the question: 'Who wrote Emma?', 'Austen wrote Emma.'"""
    selector_words: WordSet = frozenset()
    """Interrogatives that precede the noun that is asked for: which."""
    copulas: WordSet = frozenset()
    open_value_pattern: Pattern = _NO_MATCH
    """Matches a question or target that allows other numbers than the target's: 'about', 'for example'."""
    symbol_names: WordSet = frozenset()
    """Words of a target for which a dash or another punctuation mark may stand: none, minus, comma."""
    ambiguous_ignorance_pattern: Pattern = _NO_MATCH
    """Matches a whole answer, without accents, that may mean 'I don't know' or have content: 'forgot'."""

    @cached_property
    def articles(self) -> frozenset[str]:
        return self.definite_articles | self.indefinite_articles

    @cached_property
    def confusables(self) -> dict[str, set[str]]:
        """For each word of `confusable_terms` and its plurals, the forms of the other words of its groups."""
        others_by_word: dict[str, set[str]] = {}
        for group in self.confusable_terms:
            for forms, other_forms in permutations(map(self.generate_number_forms, group.split()), 2):
                for form in forms - other_forms:
                    others_by_word.setdefault(form, set()).update(other_forms - forms)
        return others_by_word

    def generate_number_forms(self, word: str) -> set[str]:
        """Return `word` and all its possible plurals."""
        return {word, *(word.removesuffix(old) + new for old, new in self.plural_endings if word.endswith(old))}
