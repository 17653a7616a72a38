"""Conservative spelling correction: it leaves an error rather than change what a student meant."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, Hamming

from cas_components.lang import Language, get_language
from cas_components.resources.wordlist import WordList
from cas_pipeline.text import collapse_repeats, lowercase

MAX_WORD_LENGTH = 60
LONG_WORD_LENGTH = 8
"""From this length on, words are sparse enough to allow a second edit."""
MIN_ODDS_RATIO = 5
"""How many times more likely than each other candidate a correction must be."""
_VOWELS = frozenset("aeiouyäöüı")


def correct(
    word: str,
    context: Sequence[Collection[str]],
    wordlist: WordList,
    language: str,
    *,
    is_name: bool = False,
    names: Collection[str] = (),
    max_distance: int = 2,
) -> str | None:
    """Correct the spelling of one word.

    Args:
        word: The word as written.
        context: The words of each related text as written, in order of preference: target, question, reading text.
            Frozensets are fastest.
        wordlist: The words of the language.
        language: The language code.
        is_name: Whether the tagger considers `word` a name.
        names: The words of `context` that the tagger considers names.
        max_distance: The maximum edit distance between `word` and its correction.

    Returns:
        The correction, capitalized as `word` is, or None if `word` is correct or no correction is safe.

    Raises:
        UserError: If `language` is unknown.

    Example:
        >>> correct("Batery", [{"battery"}], WordList.open("en", None), "en")
        'Battery'
    """
    typed, rules = lowercase(word), get_language(language)
    if wordlist.count(typed) or max_distance < 1 or not _has_word_shape(word, typed) or rules.is_number_word(typed):
        return None
    if typed in rules.term_rules.confusables:
        return None
    texts = [_index_by_lowercase(frozenset(text)) for text in context]
    if any(typed in text for text in texts):
        return None
    search = _CorrectionSearch(typed, word[0].isupper(), is_name and word[0].isupper(), texts, names, wordlist, rules)
    correction = search.find_correction(max_distance)
    return correction.capitalize() if correction and search.is_capitalized else correction


def is_doubling_error(typed: str, intended: str) -> bool:
    """Test whether the words differ only in which letters are doubled, as 'parralel' and 'parallel' do."""
    return collapse_repeats(typed) == collapse_repeats(intended)


def is_single_typo(typed: str, intended: str) -> bool:
    """Test for one edit that is safe even for names, which often differ in a final or a replaced letter."""
    if len(typed) < 5 or not typed.isalpha() or OSA.distance(typed, intended, score_cutoff=1) != 1:
        return False
    is_internal = typed[-1] == intended[-1] and typed[0] == intended[0]
    is_plausible = is_internal and (len(typed) >= 7 or _is_typical_typo(typed, intended))
    return is_plausible or is_doubling_error(typed, intended)


def is_near_confusable(typed: str, intended: str, language: Language) -> bool:
    """Test whether `typed` is as likely a typo of a term that `intended` is confused with: meitosis, meiosis."""
    distance, odds = OSA.distance(typed, intended), _estimate_typo_odds(typed, intended)
    others = language.term_rules.confusables.get(intended, ())
    return any(OSA.distance(typed, other) <= distance and _estimate_typo_odds(typed, other) >= odds for other in others)


def is_transposition(typed: str, intended: str) -> bool:
    return sorted(typed) == sorted(intended) and OSA.distance(typed, intended) == 1


def _is_typical_typo(typed: str, intended: str) -> bool:
    """Test for an edit that introduces no new letter. Such edits rarely turn one word into another."""
    is_omission = len(intended) == len(typed) + 1 and OSA.distance(typed, intended) == 1
    return is_omission or is_transposition(typed, intended) or is_doubling_error(typed, intended)


def _estimate_typo_odds(typed: str, intended: str) -> int:
    """Return the odds of this edit relative to one particular wrong letter."""
    return 50 if is_doubling_error(typed, intended) else 10 if _is_typical_typo(typed, intended) else 1


def _is_plausible_typo(typed: str, intended: str) -> bool:
    """Shorter words may differ less. A first letter is rarely mistyped, and often all that distinguishes two words."""
    if typed[0] != intended[0] and typed[:2] != intended[1::-1]:
        return False
    if len(typed) < 4:
        return is_transposition(typed, intended)
    has_substitution = len(typed) == len(intended) and sorted(typed) != sorted(intended)
    substitution_count = Hamming.distance(typed, intended) if has_substitution else 0
    if OSA.distance(typed, intended) == 1:
        return len(typed) > 4 or not has_substitution or _get_vowels(typed) == _get_vowels(intended)
    # Two substitutions produce another morpheme: hydrophil and hydrophob.
    is_long = min(len(typed), len(intended)) >= LONG_WORD_LENGTH
    return is_doubling_error(typed, intended) or (is_long and substitution_count != 2)


def _get_vowels(word: str) -> list[str]:
    return [letter for letter in word if letter in _VOWELS]


def _has_word_shape(word: str, typed: str) -> bool:
    """Formulas, abbreviations and identifiers have digits, punctuation, inner capitals or no vowel."""
    return typed.isalpha() and word[1:].islower() and 3 <= len(typed) <= MAX_WORD_LENGTH and bool(_get_vowels(typed))


@lru_cache(maxsize=1000)
def _index_by_lowercase(words: frozenset[str]) -> dict[str, str]:
    """A word that occurs both with and without a capital maps to the form without."""
    return {lowercase(word): word for word in sorted(words)}


@dataclass
class _CorrectionSearch:
    """The search for a word that is neither common nor in the context."""

    typed: str
    is_capitalized: bool
    is_name: bool
    texts: list[dict[str, str]]
    names: Collection[str]
    wordlist: WordList
    language: Language

    def find_correction(self, max_distance: int) -> str | None:
        if respelling := self._find_respelling():
            return respelling
        suffixes = filter(self.typed.endswith, self.language.lexicon.inflection_suffixes)
        bases = map(self.typed.removesuffix, suffixes)
        if self.typed in self.wordlist or any(base in text for base in bases for text in self.texts):
            return None
        nearest = self._find_nearest(max_distance)
        # Many misspellings can be read as compounds, but few compounds are a doubled letter from a common word.
        if not nearest or (is_doubling_error(self.typed, nearest) and self.wordlist.is_common(nearest)):
            return nearest
        return None if self._is_word(self.typed) else nearest

    def _find_respelling(self) -> str | None:
        respellings = self.language.find_respellings(self.typed)
        is_listed = bool(respellings) and self.typed in self.wordlist
        unambiguous = [word for word, is_unambiguous in respellings.items() if is_unambiguous]
        matches = [word for text in self.texts for word in (unambiguous if is_listed else respellings) if word in text]
        if self.is_name:
            matches = [] if is_listed else matches
        else:
            common_words = filter(self.wordlist.count, respellings)
            matches += [word for word in common_words if not is_listed or self.wordlist.share_lemma(self.typed, word)]
            matches += [word for word in unambiguous if not self._is_word(self.typed) and self._is_word(word)]
        return next(iter(matches), None)

    def _is_word(self, word: str) -> bool:
        return word in self.wordlist or self.language.is_well_formed(word, self.wordlist)

    def _find_nearest(self, max_distance: int) -> str | None:
        for candidates in self._generate_candidates(min(max_distance, 1 if len(self.typed) < 6 else 2)):
            if safe_candidates := list(filter(self._is_safe, candidates)):
                return self._select_dominant(safe_candidates)
        return None

    def _generate_candidates(self, max_distance: int) -> Iterator[list[str]]:
        """Yield groups by distance; the context before the word list, which is too dense for two edits."""
        for distance in range(1, max_distance + 1):
            for text in self.texts:
                hits = process.extract(self.typed, text.keys(), scorer=OSA.distance, score_cutoff=distance, limit=None)
                yield [word for word, edits, _ in hits if edits == distance and self._preserves_names(word, text[word])]
            if distance == 1 and len(self.typed) >= 5 and not self.is_name:
                yield list(filter(self._is_safe_without_context, self.wordlist.find_near_words(self.typed)))

    def _is_safe(self, candidate: str) -> bool:
        return (
            candidate.replace("'", "").isalpha()
            and _is_plausible_typo(self.typed, candidate)
            and not self.language.are_contrasting(self.typed, candidate)
            and not self.language.are_spelling_variants(self.typed, candidate)
            and not is_near_confusable(self.typed, candidate, self.language)
        )

    def _preserves_names(self, candidate: str, as_written: str) -> bool:
        """Taggers often take a misspelled noun for a name, but are reliable on the words of the context."""
        if len(self.typed) >= 6 and is_transposition(self.typed, candidate):
            return True
        are_capitalized = self.is_capitalized and as_written[0].isupper()
        if as_written in self.names or (are_capitalized and not self.language.capitalizes_nouns):
            return False
        if not self.is_name or as_written[0].islower():
            return True
        # Names differ in their ending (Marianne, Marianna), or else are short or in no list.
        return self._is_word(candidate) and len(self.typed) >= 7 and self.typed[-1] == candidate[-1]

    def _is_safe_without_context(self, candidate: str) -> bool:
        """Many unlisted names and terms are one letter from a listed word, most often in the ending."""
        is_long = len(self.typed) >= LONG_WORD_LENGTH
        if is_transposition(self.typed, candidate) or is_doubling_error(self.typed, candidate):
            return is_long or (self.wordlist.is_common(candidate) and not self.is_capitalized)
        is_plausible = is_long or (_is_typical_typo(self.typed, candidate) and not self.is_capitalized)
        return is_plausible and self.typed[-1] == candidate[-1] and self.wordlist.is_common(candidate)

    def _select_dominant(self, candidates: list[str]) -> str | None:
        """Return the candidate that is far more likely than all others, apart from its own inflections."""
        odds = {w: max(1, self.wordlist.count(w)) * _estimate_typo_odds(self.typed, w) for w in sorted(candidates)}
        best = max(odds, key=odds.__getitem__)
        is_dominant = all(
            odds[best] >= MIN_ODDS_RATIO * odds[word] and not self.language.are_contrasting(best, word)
            for word in candidates
            if word != best and not self.wordlist.share_lemma(best, word)
        )
        return best if is_dominant else None
