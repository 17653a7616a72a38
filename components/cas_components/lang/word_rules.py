"""The default rules for single words: normalization, morphology and spelling."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from itertools import product
from typing import Protocol, cast

lazy from simplemma import lemmatize
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from cas_pipeline.text import collapse_whitespace, lowercase, strip_accents
lazy from cas_components.lang.lexicon import Lexicon
lazy from cas_components.lang.term_rules import TermRules

_SCIENTIFIC_PREFIX = re.compile(
    "ab|ad|an|ana|ante|anti|bi|de|de[ck]a|de[cz]i|di|dis|e[ck]to|en|endo|epi|ex|exo|extra|hemi|hepta|hetero|hexa|homo|"
    "hyper|hypo|infra|inter|intra|intro|[ck]ata|m[ai][ck]ro|mega|meso|meta|milli|mono|multi|para|per|peri|poly|post|"
    "pre|pro|re|semi|sub|super|supra|tri|ultra|un"
)
_NOMENCLATURE_PATTERNS = tuple(
    re.compile(rf"(?P<stem>.{{3,}})(?P<suffix>{suffixes})(?:e|en|es|n|s)?")
    for suffixes in ("an|en|in|yn|ol|al|on|yl|id", "at|it|id", "ose|ase")
)


def memoize[F: Callable[..., object]](method: F) -> F:
    """Cache the results of a method. Languages live as long as the process, so the cache keeps none alive."""
    return cast(F, lru_cache(maxsize=100_000)(method))


class WordCounts(Protocol):
    """The part of the resource `WordList` that rules use."""

    def __contains__(self, word: str) -> bool: ...

    def count(self, word: str) -> int: ...


class WordRules:
    """A mixin of `Language`."""

    code: str
    has_rules: bool
    lexicon: Lexicon

    def read_data(self, file_name: str) -> Mapping[str, object]:
        raise NotImplementedError("The class Language defines read_data.")

    @cached_property
    def term_rules(self) -> TermRules:
        return TermRules.model_validate(self.read_data("term_equality.toml"))

    # Normalization

    def lowercase(self, text: str) -> str:
        return text.lower()

    def normalize_word(self, word: str) -> str:
        """Return the form in which words are compared."""
        return lowercase(word)

    def normalize_term(self, term: str) -> str:
        """Return the form in which the lemmas of a wordnet are compared."""
        return collapse_whitespace(term).replace("İ", "i").casefold()

    def normalize_literal(self, text: str) -> str:
        """Return the form in which an answer is compared with a target letter by letter."""
        return strip_accents(text.lower()) if self.has_rules else lowercase(text)

    def get_match_key(self, word: str) -> str:
        """Return the form of `word`, as written, in which TASAG compares terms."""
        return lowercase(word).casefold()

    # Morphology

    def lemmatize(self, word: str) -> str:
        """Return the dictionary lemma of `word`, as written, without regard to context."""
        # The word list has already loaded the low-memory dictionary; the other takes up to a second.
        return lemmatize(word, self.code, low_memory=True) if self.code in SUPPORTED_LANGUAGES else word

    def stem(self, word: str) -> str:
        """Remove inflection approximately. Equal stems alone do not show that two words are the same."""
        return strip_accents(word)

    def get_lemma_variants(self, word: str) -> tuple[str, ...]:
        return ()

    def has_grammatical_suffix(self, word: str) -> bool:
        """Test whether `word` has a suffix that serves as a function word does."""
        return False

    def get_compound_modifiers(self, prefix: str) -> list[str]:
        """Return the words that `prefix` can represent as the first part of a compound."""
        return [prefix]

    def is_well_formed(self, word: str, wordlist: WordCounts) -> bool:
        """Test whether `word` is regularly derived from words in `wordlist`."""
        stems = (word.removeprefix(prefix) for prefix in self.lexicon.productive_prefixes if word.startswith(prefix))
        return any(len(stem) >= 5 and wordlist.count(stem) for stem in stems)

    def is_contrasting_prefix(self, prefix: str) -> bool:
        return prefix in self.lexicon.contrasting_prefixes or bool(_SCIENTIFIC_PREFIX.fullmatch(prefix))

    def are_contrasting(self, first: str, second: str) -> bool:
        """Test whether the words differ as technical terms do: hypotonic and hypertonic, sulfate and sulfite."""
        if second in self.term_rules.confusables.get(first, ()):
            return True
        for i, j in product(range(2, min(7, len(first) - 2)), range(2, min(7, len(second) - 2))):
            differs_in_prefix = first[i:] == second[j:] and first[:i] != second[:j]
            if differs_in_prefix and self.is_contrasting_prefix(first[:i]) and self.is_contrasting_prefix(second[:j]):
                return True
        matches = ((pattern.fullmatch(first), pattern.fullmatch(second)) for pattern in _NOMENCLATURE_PATTERNS)
        return any(a and b and a["stem"] == b["stem"] and a["suffix"] != b["suffix"] for a, b in matches)

    def are_exclusive(self, first: str, second: str) -> bool:
        """Test whether two lemmas are common opposites, or exclude each other as two colors do."""
        return (first, second) in self.lexicon.exclusive_pairs

    @memoize
    def find_negated_base(self, word: str, wordlist: WordCounts) -> str | None:
        """Return the word of `wordlist` that an affix negates, such as 'color' for 'colorless'."""
        if not (match := self.lexicon.negative_affix_pattern.fullmatch(word)):
            return None
        base = match[match.lastindex or 0]
        bases = (base, base + "e", base.removesuffix("s")) if match.lastgroup == "truncated" else (base,)
        return max(bases, key=wordlist.count) if any(base in wordlist for base in bases) else None

    def derive_positive_forms(self, base: str) -> list[str]:
        """Return the words that may mean 'having `base`', such as 'colorful'."""
        return [base.removesuffix("e") + suffix for suffix in self.lexicon.positive_suffixes]

    # Spelling

    def restore_letters(self, word: str) -> str:
        """Return `word`, as written, with the letters that a foreign keyboard lacks."""
        return word

    def needs_spell_check(self, word: str, pos: str) -> bool:
        """Test whether `word`, as written and absent from the word list, may be corrected."""
        return self.has_rules

    def find_respellings(self, word: str) -> dict[str, bool]:
        """Return the words for which `word` may be a transliteration, each with whether that is unambiguous."""
        return {}

    def are_spelling_variants(self, first: str, second: str) -> bool:
        return False

    def get_typo_key(self, word: str) -> str:
        """Return the form in which the edit distance to a word of the target is measured."""
        return word
