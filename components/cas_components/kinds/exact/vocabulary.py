"""Relates two words of the language in which an answer is written."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz.distance import OSA

from cas_components.kinds.exact.rules import ExactRules, load_rules, share_group
from cas_components.kinds.exact.tokens import Tokens, count_common_prefix
from cas_components.lang import Language
from cas_components.resources.wordlist import WordList
from cas_pipeline.text import strip_accents

MAX_CONTEXT_WORDS = 20
MIN_KNOWN_SHARE = 0.7
"""If a language knows this share of the words of a key, no further word list is loaded."""


class WordRelation(StrEnum):
    """How a word of the answer differs from the word of the key. The value is the evidence to report."""

    SAME = "same word"
    INTERCHANGEABLE = "variant of the word"
    INFLECTION = "other inflection"
    MISSPELLING = "misspelling"
    CONTRAST = "word with another meaning"
    SAME_CLASS = "other function word"
    UNKNOWN = "other word"


@dataclass(frozen=True)
class Vocabulary:
    """The words of one language. Its methods take lower-case words."""

    language: Language
    wordlist: WordList

    @property
    def rules(self) -> ExactRules:
        return load_rules(self.language)

    def is_known(self, word: str) -> bool:
        return word in self.wordlist or self.rules.is_function_word(word) or self.language.lemmatize(word) != word

    def is_calendar_word(self, word: str) -> bool:
        return any(word == name.lower() for name in (*self.language.month_names, *self.language.weekday_names))

    def are_forms(self, first: str, second: str) -> bool:
        """Test whether both words are forms of one lemma."""
        if share_group(first, second, self.rules.paradigms):
            return True
        ending = self.rules.regular_ending
        have_same_stem = ending.sub("", first) == ending.sub("", second)
        return have_same_stem or not self._get_lemmas(first).isdisjoint(self._get_lemmas(second))

    def are_related(self, first: str, second: str) -> bool:
        """Test whether the words share a lemma or a stem, as a cue and the form that it asks for do."""
        prefix_length = count_common_prefix(strip_accents(first), strip_accents(second))
        return prefix_length >= max(2, min(len(first), len(second)) - 2) or self.are_forms(first, second)

    def are_spelling_variants(self, first: str, second: str) -> bool:
        """Test for two standard spellings of one word, such as colour and color."""
        return self.language.are_spelling_variants(first, second) and first in self.wordlist and second in self.wordlist

    def are_variants(self, words: Tokens, expected: Tokens, before: Tokens, after: Tokens) -> bool:
        """Test whether `words` are a known variant of `expected`, between the words `before` and `after`."""
        texts = [" ".join((*before[-MAX_CONTEXT_WORDS:], *side, *after)) for side in (words, expected)]
        if any(
            len({pattern.sub(_join_groups, text) for text in texts}) == 1 for pattern in self.rules.variant_patterns
        ):
            return True
        return len(words) == len(expected) and all(
            a == b or self.are_spelling_variants(a, b) or share_group(a, b, self.rules.interchangeable)
            for a, b in zip(words, expected, strict=True)
        )

    def relate_words(self, word: str, expected: str) -> WordRelation:
        """Return how `word` differs from `expected`."""
        if word == expected:
            return WordRelation.SAME
        if share_group(word, expected, self.rules.interchangeable) or self._is_transliteration(word, expected):
            return WordRelation.INTERCHANGEABLE
        if word.replace("'", "") == expected.replace("'", ""):
            return WordRelation.MISSPELLING
        if self.are_forms(word, expected):
            return WordRelation.INFLECTION
        if self.are_contrasting(word, expected):
            return WordRelation.CONTRAST
        if share_group(word, expected, self.rules.word_classes):
            return WordRelation.SAME_CLASS
        return WordRelation.MISSPELLING if self._is_misspelling(word, expected) else WordRelation.UNKNOWN

    def _get_lemmas(self, word: str) -> set[str]:
        forms = (word, word.capitalize()) if self.language.capitalizes_nouns else (word,)
        lemmas = {word, *(self.language.lemmatize(form).lower() for form in forms)}
        return lemmas.union(self.language.get_lemma_variants(word))

    def _is_transliteration(self, word: str, expected: str) -> bool:
        """Test whether `word` is `expected` as typed without the special letters of the language, or hyphens."""
        if self.are_spelling_variants(word, expected) or word.replace("-", "") == expected.replace("-", ""):
            return True
        lacks_letters = word == strip_accents(expected) and self.language.get_typo_key(expected) == word
        return lacks_letters or (word.isascii() and expected in self.language.find_respellings(word))

    def are_contrasting(self, word: str, expected: str) -> bool:
        """Test for opposites, and for different numbers, months, weekdays or persons."""
        if sum(not group.isdisjoint((word, expected)) for group in self.rules.persons) > 1:
            return True
        numbers = {self.language.parse_number(word), self.language.parse_number(expected)}
        if None not in numbers:
            return len(numbers) == 2
        if word != expected and self.is_calendar_word(word) and self.is_calendar_word(expected):
            return True
        antonyms = self.language.lexicon.antonyms
        return any(
            not antonyms.get(lemma, set()).isdisjoint(self._get_lemmas(word)) for lemma in self._get_lemmas(expected)
        )

    def _is_misspelling(self, word: str, expected: str) -> bool:
        """A real word counts only if it differs in accents or in one letter; a longer one may be a variant."""
        if strip_accents(word) == strip_accents(expected):
            return True
        if re.search(r"\d", word + expected):
            return False
        distance = OSA.distance(word, expected)
        if word in self.wordlist:
            return distance == 1 and len(word) == len(expected) > 3
        if distance <= (1 if len(expected) < 5 else 2):
            return True
        # A regular ending on an irregular stem: goed, gegeht.
        has_stem = any(
            lemma[: max(2, len(lemma) - 2)] in word[: len(lemma) + 2] for lemma in self._get_lemmas(expected)
        )
        is_compound = self.language.is_well_formed(word, self.wordlist) and len(word) > len(expected) + 2
        return has_stem and not is_compound and abs(len(word) - len(expected)) <= 3


def _join_groups(match: re.Match[str]) -> str:
    return f"<{''.join(match.groups(default=''))}>"


def detect_vocabulary(
    words: Tokens, languages: Sequence[Language], load_wordlist: Callable[[Language], WordList]
) -> Vocabulary:
    """Return the vocabulary of the first of `languages` that knows `words`, or else of the one that knows most."""
    scored: list[tuple[int, Vocabulary]] = []
    for language in sorted(languages, key=lambda language: -sum(map(load_rules(language).is_function_word, words))):
        vocabulary = Vocabulary(language, load_wordlist(language))
        known_count = sum(map(vocabulary.is_known, words))
        common_count = sum(map(vocabulary.wordlist.is_common, words))
        scored.append((known_count + common_count + 2 * sum(map(vocabulary.rules.is_function_word, words)), vocabulary))
        # Word lists have many foreign words, so a short key must also be common.
        if (known_count if len(words) > 2 else common_count) >= MIN_KNOWN_SHARE * len(words):
            break
    return max(scored, key=lambda item: item[0])[1]
