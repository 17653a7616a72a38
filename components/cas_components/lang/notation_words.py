"""The words of a language that occur in the notation of answer keys."""

import re
from collections.abc import Sequence
from functools import cache

from pydantic import BaseModel

from cas_components.lang.base import Language
from cas_components.lang.lexicon import Pattern, WordSet, read_toml
from cas_pipeline.text import lowercase, normalize_typography

_NO_MATCH = re.compile("(?!)")


class NotationWords(BaseModel, extra="forbid", frozen=True):
    """The contents of notation.toml in the package of a language, added to those of lang/notation.toml."""

    or_separator: str
    """A pattern for the upper-case word between alternatives."""
    list_separator: Pattern
    enumeration_separator: Pattern
    """Separates the answers within a note."""
    rejection_note: Pattern = _NO_MATCH
    acceptance_note: Pattern = _NO_MATCH
    """In both patterns, the last matched group has the answers."""
    remark_note: Pattern = _NO_MATCH
    """A note that names no answer."""
    negation: Pattern = _NO_MATCH
    optional_ending: Pattern = _NO_MATCH
    """A word with an ending in parentheses, as opposed to a function call."""
    substance: Pattern = _NO_MATCH
    auxiliaries: WordSet = frozenset()
    word_classes: tuple[WordSet, ...] = ()
    """The classes of function words, besides `auxiliaries`."""
    function_names: WordSet
    units: WordSet
    quantities: WordSet = frozenset()
    """A slash between two of them is a division."""
    fixed_terms: WordSet

    def parse_note(self, note: str) -> tuple[bool, str] | None:
        """Return whether `note` accepts or rejects, and its answers. Return None if it is not a note."""
        if self.remark_note.fullmatch(note):
            return True, ""
        for is_accepted, pattern in ((False, self.rejection_note), (True, self.acceptance_note)):
            if match := pattern.fullmatch(note):
                answers = match[match.lastindex or 0]
                # "accept X but not Y" has a condition that the variants cannot express.
                return is_accepted, "" if is_accepted and self.has_negation(answers) else answers
        return None

    def split_enumeration(self, text: str) -> list[str]:
        return self.enumeration_separator.split(text)

    def has_negation(self, text: str) -> bool:
        return bool(self.negation.search(lowercase(text)))

    def is_substance(self, name: str) -> bool:
        return bool(self.substance.search(lowercase(name)))

    def is_function_word(self, word: str) -> bool:
        return self.are_same_class(word, word)

    def are_same_class(self, first: str, second: str) -> bool:
        pair = {lowercase(normalize_typography(word)) for word in (first, second)}
        return any(pair <= word_class for word_class in (self.auxiliaries, *self.word_classes))

    def is_fixed_term(self, parts: Sequence[str]) -> bool:
        return lowercase("/".join(parts)) in self.fixed_terms

    def is_quotient(self, parts: Sequence[str]) -> bool:
        """Test whether the slashes between `parts` are divisions, as in "km/h", "mass / volume" and "radius / 2"."""
        dividend, divisor = lowercase(parts[0]), lowercase(parts[-1])
        if divisor.isdecimal() or (divisor.strip("().") in self.units and not dividend.startswith(divisor)):
            return True
        return all(not self.quantities.isdisjoint(text.split()) for text in (dividend, divisor)) and (
            dividend.split()[-1] != divisor.split()[-1]
        )


@cache
def load_notation_words(language: Language) -> NotationWords:
    """Return the words of `language`. Its sets of words extend the shared ones, and its patterns replace them."""
    shared, own = read_toml("cas_components.lang", "notation.toml"), language.read_data("notation.toml")
    merged = {name: f"{shared[name]} {own.get(name, '')}" for name in ("units", "fixed_terms")}
    return NotationWords.model_validate({**shared, **own, **merged})
