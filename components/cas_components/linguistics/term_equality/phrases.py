"""Compares two sequences of tokens word by word, and as names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from cas_components.lang import Language
from cas_components.linguistics.term_equality.letter_case import compare_case, is_running_text
from cas_components.linguistics.term_equality.names import is_acronym, is_short_name
from cas_components.linguistics.term_equality.relation import TermRelation
from cas_components.linguistics.term_equality.tokens import (
    MAX_NAME_TOKENS,
    TermToken,
    Tokens,
    normalize_label,
    split_article,
    tokenize_term,
)
from cas_components.linguistics.term_equality.words import compare_spelling
from cas_components.resources.wordlist import WordList
from cas_pipeline.text import strip_accents

MAX_JOINED_TOKENS = 4
"""The most tokens that may be written as one word."""


SAME, PROBABLY_SAME, UNKNOWN, DIFFERENT = TermRelation


@dataclass(frozen=True)
class TermComparer:
    language: Language
    wordlist: WordList

    def compare_texts(self, actual: str, expected: str) -> TermRelation:
        return self.compare_tokens(tokenize_term(actual, self.language), tokenize_term(expected, self.language))

    def compare_tokens(self, actual: Tokens, expected: Tokens) -> TermRelation:
        """Return the relation of two results of `tokenize_term`."""
        if not (actual and expected):
            return UNKNOWN
        actual_article, actual = split_article(actual, self.language)
        expected_article, expected = split_article(expected, self.language)
        relation = self._compare_phrases(
            normalize_label(actual, self.language), normalize_label(expected, self.language)
        )
        if relation is not SAME and (actual_article or expected_article or any(t.numeral_type for t in expected)):
            relation = SAME if self._compare_phrases(actual, expected) is SAME else relation
        is_replaced = actual_article and expected_article and actual_article != expected_article
        if relation is SAME and is_replaced and self.language.term_rules.has_inflected_articles:
            return PROBABLY_SAME
        return relation

    def _compare_phrases(self, actual: Tokens, expected: Tokens) -> TermRelation:
        if (listed_relation := self._look_up_phrases(actual, expected)) is SAME:
            return SAME
        is_embedded = is_running_text(expected, self.language)
        actual_rest, expected_rest = self._strip_same_tokens(actual, expected, is_embedded)
        if not (actual_rest or expected_rest):
            return SAME
        if listed_relation := listed_relation or self._look_up_phrases(actual_rest, expected_rest):
            return listed_relation
        if len(actual_rest) == len(expected_rest):
            pairs = zip(actual_rest, expected_rest, strict=True)
            if len(actual_rest) == 1:
                relation = self._compare_words(*next(pairs), is_embedded)
                if relation is not UNKNOWN:
                    return relation
            elif all(self._compare_words(*pair, is_embedded).is_match for pair in pairs):
                return PROBABLY_SAME
        return self._compare_short_forms(actual, expected, actual_rest, expected_rest)

    def _compare_short_forms(
        self, actual: Tokens, expected: Tokens, actual_rest: Tokens, expected_rest: Tokens
    ) -> TermRelation:
        """The last two arguments are the parts in which the first two differ."""
        if not self.language.has_rules or min(len(actual_rest), len(expected_rest)) > MAX_NAME_TOKENS:
            return UNKNOWN
        for first, second in (actual, expected), (actual_rest, expected_rest):
            if is_acronym(first, second, self.language) or is_acronym(second, first, self.language):
                return PROBABLY_SAME
        if is_short_name(actual, expected, self._is_match, self.language) or is_short_name(
            expected, actual, lambda first, second: self._is_match(second, first), self.language
        ):
            return PROBABLY_SAME
        return UNKNOWN

    def _strip_same_tokens(self, actual: Tokens, expected: Tokens, is_embedded: bool) -> tuple[Tokens, Tokens]:
        """Remove the start and the end in which both are the same."""
        start = end = 0
        while counts := self._match_start(actual[start:], expected[end:], is_embedded):
            start, end = start + counts[0], end + counts[1]
        actual, expected = actual[start:], expected[end:]
        while actual and expected and self._compare_words(actual[-1], expected[-1], is_embedded) is SAME:
            actual, expected = actual[:-1], expected[:-1]
        return actual, expected

    def _match_start(self, actual: Tokens, expected: Tokens, is_embedded: bool) -> tuple[int, int] | None:
        """Return the numbers of tokens that form the same first word on each side."""
        if not (actual and expected):
            return None
        if self._compare_words(actual[0], expected[0], is_embedded) is SAME:
            return 1, 1
        actual_counts = dict(self._generate_joined_words(actual))
        joined_words = self._generate_joined_words(expected)
        counts = ((actual_counts[word], count) for word, count in joined_words if word in actual_counts)
        return next((pair for pair in counts if pair[0] != pair[1]), None)

    def _generate_joined_words(self, tokens: Tokens) -> Iterator[tuple[str, int]]:
        """Yield the words that the first tokens form without spaces, each with its number of tokens.

        'a typical' is not 'atypical', '1 2' is not '12', and 'C O' is not 'Co'.
        """
        word, lexicon = "", self.language.lexicon
        for count, token in enumerate(tokens[:MAX_JOINED_TOKENS], 1):
            if not token.text.isalnum() or (word[-1:].isdigit() and token.text[0].isdigit()):
                return
            if len(word := word + token.form) > 3:
                yield word, count
            if word in lexicon.function_words or word in lexicon.prepositions:
                return

    def _is_match(self, actual: TermToken, expected: TermToken) -> bool:
        return self._compare_words(actual, expected, True).is_match

    def _compare_words(self, actual: TermToken, expected: TermToken, is_embedded: bool) -> TermRelation:
        if actual.text == expected.text and actual.numeral_type == expected.numeral_type:
            return SAME
        if actual.numeral_type and expected.numeral_type:
            return _compare_numerals(actual, expected, is_embedded)
        if actual.form == expected.form:
            is_same = actual.text == expected.text
            return SAME if is_same else compare_case(actual.text, expected.text, is_embedded, self.language)
        relation = compare_spelling(actual.text, expected.text, self.language, self.wordlist)
        is_opposite = relation is UNKNOWN and actual.form in self.language.lexicon.antonyms.get(expected.form, ())
        return DIFFERENT if is_opposite else relation

    def _look_up_phrases(self, actual: Tokens, expected: Tokens) -> TermRelation | None:
        """Return the relation that the tables of the language state."""
        if not (0 < len(actual) <= 2 * MAX_NAME_TOKENS and 0 < len(expected) <= 2 * MAX_NAME_TOKENS):
            return None
        keys = _get_phrase_key(actual), _get_phrase_key(expected)
        return _index_listed_pairs(self.language).get(keys)


def _compare_numerals(actual: TermToken, expected: TermToken, is_embedded: bool) -> TermRelation:
    types = {actual.numeral_type, expected.numeral_type}
    if actual.value != expected.value:
        return DIFFERENT
    if actual.form == expected.form and len(actual.form) <= 2 and not is_embedded:
        return PROBABLY_SAME  # II and ii may be genotypes.
    if len(types) == 1 or ("label" in types and is_embedded):
        return SAME
    return PROBABLY_SAME if "label" in types or actual.text == expected.text else UNKNOWN


@lru_cache(maxsize=10_000)
def _get_phrase_key(tokens: Tokens) -> str:
    """A word of two letters may be a symbol or a pronoun, so it keeps its case: US, us."""
    forms = (str(t.value) if t.numeral_type else t.text if len(t.text) == 2 else t.form for t in tokens)
    return strip_accents("".join(forms))


@cache
def _index_listed_pairs(language: Language) -> dict[tuple[str, str], TermRelation]:
    rules = language.term_rules
    relations: dict[tuple[str, str], TermRelation] = {}
    for groups, relation in (rules.similar_terms, PROBABLY_SAME), (rules.equivalent_terms, SAME):
        for group in groups:
            names = [tokenize_term(name, language) for name in group.split("|")]
            keys = {_get_phrase_key(normalize_label(name, language)) for name in names}
            relations |= {(first, second): relation for first in keys for second in keys if first != second}
    return relations
