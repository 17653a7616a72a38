"""Matches inflected words with the words of a teacher's terms, without a tagger."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from pydantic import BaseModel

from cas_components.lang import get_language
from cas_components.lang.lexicon import Pattern, ValueByWord, WordSet
from cas_pipeline.text import lowercase

MAX_WORD_LENGTH = 60
MAX_SYMBOL_LENGTH = 2
"""Up to this length, a term with a capital letter is case-sensitive: Co is not CO."""


class SuffixRule(BaseModel, extra="forbid", frozen=True):
    suffix: Pattern
    replacement: str = ""
    min_stem_length: int
    """A short stem is often another word: Kohl is not the singular of Kohle."""


class TermRules(BaseModel, extra="forbid", frozen=True):
    """The contents of terms.toml in the package of a language."""

    optional_prefixes: WordSet = frozenset()
    """Words that are ignored at the start of a term, such as articles."""
    article_groups: tuple[frozenset[str], ...] = ()
    """Articles that replace each other when a noun is replaced by its synonym. The empty string is no article."""
    abbreviation_homographs: WordSet = frozenset()
    """Words, besides the function words, that match an abbreviation only in upper case."""
    naming_verbs: WordSet = frozenset()
    """Lemmas that only introduce a term, as in 'it is called'."""
    transliterations: dict[str, str] = {}
    suffix_rules: tuple[SuffixRule, ...] = ()
    """They give the base forms of words that the lemmatizer's dictionary lacks."""
    homograph_lemmas: ValueByWord = {}
    """Lemmas, with those of their forms that the dictionary assigns to another lemma."""
    inflection_patterns: dict[str, Pattern] = {}
    """The inflections that change the meaning, by name. Each pattern is searched in the suffix of a word."""
    particles: WordSet = frozenset()
    """The particles of separable or phrasal verbs."""
    infinitive_pattern: Pattern | None = None
    """Set if a verb ends its term, with its particle as a prefix (zunehmen). Otherwise it comes first (give off)."""
    particle_followers: WordSet = frozenset()
    """Words that may follow a separated prefix, which otherwise ends its clause."""


class TermWord(NamedTuple):
    """A word of a term."""

    keys: tuple[str, ...]
    """Its own key, then those of its lemmas."""
    stem: str = ""
    """For the modifier in a phrase, which matches in any inflection."""
    required_spellings: tuple[str, ...] = ()
    """If case matters, a matching word starts with one of these."""


class WordMatcher:
    """Compares words in one language. Use `get_word_matcher`, which shares the caches."""

    def __init__(self, language_code: str) -> None:
        self.language = get_language(language_code)
        self.rules = TermRules.model_validate(self.language.read_data("terms.toml"))
        self._transliterations = str.maketrans(self.rules.transliterations | {"’": "'", ".": ""})
        self.get_keys = lru_cache(maxsize=100_000)(self._compute_keys)

    def get_key(self, word: str) -> str:
        """Return the form in which `word` is compared, without case and without the periods of an abbreviation."""
        return self.language.get_match_key(word).translate(self._transliterations) or word

    def get_stem(self, word: str) -> str:
        return self.language.stem(self.get_key(word))

    def parse_term_word(self, text: str, *, is_modifier: bool = False, is_whole_term: bool = False) -> TermWord:
        """Return `text` with its keys. A lemma with another meaning is left out: 'less' does not match 'little'."""
        key, lexicon = self.get_key(text), self.language.lexicon
        if text.isupper() or len(text) <= MAX_SYMBOL_LENGTH:
            is_homograph = key in lexicon.function_words or key in self.rules.abbreviation_homographs
            is_ambiguous = is_whole_term and not text.islower() and (is_homograph or len(key) <= MAX_SYMBOL_LENGTH)
            is_acronym = text.isupper() and len(key) > 1 and not is_homograph
            spellings = (text.replace(".", ""), *([key] if is_acronym else []))
            return TermWord((key,), required_spellings=spellings if is_ambiguous else ())
        lemmas = [lemma for lemma in self._find_lemmas(text) if not self._find_suffix_inflections(key, lemma)]
        return TermWord((key, *lemmas), self.get_stem(text) if is_modifier else "")

    def is_form_of(self, word: str, term_word: TermWord) -> bool:
        """Test whether `word` is a form of `term_word`."""
        if term_word.required_spellings and not word.replace(".", "").startswith(term_word.required_spellings):
            return False
        return not self.get_keys(word).isdisjoint(term_word.keys) or self.get_stem(word) == term_word.stem != ""

    def find_inflections(self, word: str, term_word: TermWord) -> frozenset[str]:
        """Return the names of the meaningful inflections by which `word` differs from `term_word`."""
        key = self.get_key(word)
        return self._find_suffix_inflections(key, next(filter(key.startswith, term_word.keys), term_word.keys[0]))

    def _find_suffix_inflections(self, key: str, base: str) -> frozenset[str]:
        suffix = key.removeprefix(base)
        return frozenset(name for name, pattern in self.rules.inflection_patterns.items() if pattern.search(suffix))

    def _compute_keys(self, word: str) -> frozenset[str]:
        """Return the keys of `word` and of all base forms that it may have."""
        key = self.get_key(word)
        if len(word) > MAX_WORD_LENGTH or not word[0].isalpha():
            return frozenset([key])
        base_forms = (
            key[:index] + rule.replacement
            for rule in self.rules.suffix_rules
            for index in range(rule.min_stem_length, len(key))
            if rule.suffix.fullmatch(key[index:])
        )
        homograph_lemma = self.rules.homograph_lemmas.get(lowercase(word))
        lemmas = [self.get_key(homograph_lemma)] if homograph_lemma else self._find_lemmas(word, lowercase(word))
        return frozenset([key, *lemmas, *base_forms])

    def _find_lemmas(self, word: str, *spellings: str) -> list[str]:
        """Return the keys of the lemmas of `word` and of its other `spellings`. The dictionary is case-sensitive."""
        lemmas = self.language.get_lemma_variants(self.language.normalize_word(word))
        return [self.get_key(lemma) for lemma in lemmas or map(self.language.lemmatize, (word, *spellings))]


get_word_matcher = cache(WordMatcher)


class TextWord(NamedTuple):
    """A word or punctuation mark of a text."""

    text: str
    begin: int
    end: int


_WORD = re.compile(
    r"""
      (?:[^\W\d_]\.){2,}(?:['’]\w+)?   # U.S.A.
    | \w+(?:['’]\w+)?[+#⁺⁻]*           # ABD'nin, C++
    | (?<!\w)- | -(?!\w)               # A hyphen between two words only separates them.
    | [^\w\s-]
    """,
    re.VERBOSE,
)


def split_words(text: str) -> list[TextWord]:
    return [TextWord(match[0], *match.span()) for match in _WORD.finditer(text)]
