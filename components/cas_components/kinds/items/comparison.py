"""Compares a part of an answer with one item of the key."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from cas_components.kinds.items.categories import compare_members, find_members
from cas_components.kinds.items.item_key import ItemKey
from cas_components.kinds.items.vocabulary import fold_text
from cas_components.lang import Language, get_language
from cas_components.linguistics.quantities.parser import parse_quantity
from cas_components.linguistics.term_equality import TermRelation, compare_terms
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet

MIN_STEM_LENGTH = 4
MIN_UNLISTED_LENGTH = 7
"""A shorter word with a plural ending may be another word: Kohl, Kohle."""

_GLOSSED_TERM = re.compile(r"[^()]+ \((?P<gloss>\w+)\)")
_open_wordlist = cache(WordList.open)


@dataclass(frozen=True)
class ItemComparer:
    key: ItemKey
    language: Language
    load_wordlist: Callable[[str], WordList]
    load_teacher_terms: Callable[[str], Wordnet | None]

    @property
    def wordlist(self) -> WordList:
        return self.load_wordlist(self.language.code)

    def compare_items(self, text: str, term: str) -> TermRelation:
        """Compare as numbers if both are numbers, else as terms, else as members of a closed class."""
        if (expected := parse_quantity(term, self.language)) and (actual := parse_quantity(text, self.language)):
            if actual.is_equivalent(expected):
                return TermRelation.SAME
            return TermRelation.DIFFERENT if bool(actual.unit) == bool(expected.unit) else TermRelation.UNKNOWN
        relation = compare_terms(text, term, self.language, self.wordlist, self.load_teacher_terms(self.language.code))
        if relation in (TermRelation.SAME, TermRelation.DIFFERENT):
            return relation
        if (member_relation := compare_members(text, term, self.language)) is not TermRelation.UNKNOWN:
            return member_relation
        is_same = self._is_inflection(text, term) or self._is_surname(text, term) or self._is_translation(text, term)
        return TermRelation.SAME if is_same else relation

    def _is_inflection(self, text: str, term: str) -> bool:
        """A sentence frame governs the case and number of its items, so these count only in a grammar task."""
        words, term_words = (list(map(self.language.normalize_word, each.split())) for each in (text, term))
        if (
            len(words) != len(term_words)
            or words == term_words
            or self.key.has_cue(self.key.vocabulary.grammar_pattern)
        ):
            return False
        return all(map(self._is_word_form, words, term_words, strict=True))

    def _is_word_form(self, word: str, term_word: str) -> bool:
        language, wordlist = self.language, self.wordlist
        shorter, longer = sorted(map(fold_text, (word, term_word)), key=len)
        has_same_stem = language.stem(word) == language.stem(term_word) or shorter == longer
        if word == term_word or (has_same_stem and wordlist.share_lemma(word, term_word)):
            return True
        if len(shorter) >= MIN_UNLISTED_LENGTH and longer in language.term_rules.generate_number_forms(shorter):
            return True
        if MIN_STEM_LENGTH <= len(shorter) < len(longer) and longer.startswith(shorter):
            return bool(self.key.vocabulary.suffix_pattern.fullmatch(longer[len(shorter) :]))
        # A typo in the other number: "nuetron" for "neutrons".
        plurals = () if word in wordlist else language.term_rules.generate_number_forms(word)
        return any(compare_terms(plural, term_word, language, wordlist) is TermRelation.SAME for plural in plurals)

    def _is_surname(self, text: str, term: str) -> bool:
        if not (term.istitle() and self.key.has_cue(self.key.vocabulary.person_pattern)):
            return False
        is_short_name = compare_terms(text, term, self.language, self.wordlist) is TermRelation.PROBABLY_SAME
        return is_short_name and fold_text(text) == fold_text(term).split()[-1]

    def _is_translation(self, text: str, term: str) -> bool:
        """Test for 'mouse' and the item 'fare (mouse)'. Other parentheses may be explanations."""
        match, code, word = _GLOSSED_TERM.fullmatch(term), self.key.vocabulary.gloss_language, text.lower()
        if not (match and code and match["gloss"].lower() == word) or find_members(text, self.language):
            return False
        is_foreign = _compute_frequency(word, code) > _compute_frequency(word, self.language.code)
        return is_foreign and _open_wordlist(code, None).is_common(word)


def _compute_frequency(word: str, language_code: str) -> float:
    """Return the frequency of `word` relative to that of 'and', so that word lists of different sizes compare."""
    wordlist = _open_wordlist(language_code, None)
    return wordlist.count(word) / (wordlist.count(get_language(language_code).lexicon.and_word) or 1)
