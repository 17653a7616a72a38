"""Compares a whole answer with the texts of a key, in view of the question."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from cas_components.lang import Language
from cas_components.linguistics.key_notation import expand_key
from cas_components.linguistics.question_topics import WORDING_TOPICS, Topic, find_topics
from cas_components.linguistics.synonyms import asks_for_synonym
from cas_components.linguistics.term_equality import MAX_TEXT_LENGTH, TermRelation, compare_terms
from cas_components.linguistics.term_equality.tokens import (
    MAX_NAME_TOKENS,
    Tokens,
    join_tokens,
    split_article,
    tokenize_term,
)
from cas_components.meaning.answer_frames import FrameRemover
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.text import lowercase, normalize_typography

KNOWN_WRONG = "known_wrong"
"""The kind of a conflict with an answer that the key lists as wrong."""
MIN_SENTENCE_SIMILARITY = 80
"""Two sentences with a lower percentage of common characters are not compared word by word."""
MIN_SPELLING_SIMILARITY = 0.7
"""A word of the question that is this similar to the key may be the spelling to correct or the form to derive from."""
CACHE_SIZE = 4096

_PRECEDENCE = (TermRelation.SAME, TermRelation.PROBABLY_SAME, TermRelation.DIFFERENT)


class _Reading(NamedTuple):
    """A text, possibly without its frame."""

    text: str
    frame: str
    lowercase_text: str
    word_count: int


class KeyMatcher:
    """The comparisons for one question."""

    def __init__(self, question: str, language: Language, wordlist: WordList, teacher_terms: Wordnet) -> None:
        self._question, self._language = normalize_typography(question), language
        self._wordlist, self._teacher_terms = wordlist, teacher_terms
        self._frame_remover = FrameRemover(self._question, language)
        self.is_wording_task = _is_wording_task(question, language)
        """Whether the question tests spelling, grammar or notation, so that no variant of the key is safe."""
        self.compare_with_target = lru_cache(maxsize=CACHE_SIZE)(self._compare_with_target)
        """Return the closest relation of an answer to a target, or to a variant that its notation accepts."""
        self._get_readings = lru_cache(maxsize=CACHE_SIZE)(self._list_readings)

    def compare_terms(self, answer: str, term: str) -> TermRelation:
        """Compare two terms, regardless of the question. The verb for a process is probably the same as its noun."""
        relation = compare_terms(answer, term, self._language, self._wordlist, self._teacher_terms)
        is_derived = self._language.term_rules.nominalization_pattern.fullmatch(lowercase(f"{term} {answer}"))
        return TermRelation.PROBABLY_SAME if is_derived and relation is TermRelation.UNKNOWN else relation

    def _compare_with_target(self, answer: str, target: str) -> TermRelation:
        key = expand_key(target, self._language, self._question)
        relation = self._compare_with_text(answer, target)
        if key.accepted == (target,) or relation is TermRelation.SAME:
            return relation
        relations = {variant: self._compare_with_text(answer, variant) for variant in key.accepted}
        relations |= {variant: TermRelation.PROBABLY_SAME for variant in key.uncertain if relations[variant].is_match}
        return _select_closest(list(relations.values()))

    def is_known_wrong(self, answer: str, targets: Sequence[str], wrong_answers: Sequence[str]) -> bool:
        """Test whether `answer` equals one of `wrong_answers` or an answer that a target rejects.

        A target takes precedence, unless only the wrong answer has exactly the spelling of `answer`.
        """
        keys = [expand_key(text, self._language) for text in targets]
        wrong_texts = [text for wrong in wrong_answers for text in (wrong, *expand_key(wrong, self._language).accepted)]
        wrong_texts += [text for key in keys for text in key.rejected]
        if not any(self._compare_with_text(answer, text) is TermRelation.SAME for text in wrong_texts):
            return False
        right_texts = [*targets, *(text for key in keys for text in key.accepted)]
        for normalize in (_strip_final_period, lambda text: lowercase(_strip_final_period(text))):
            if normalize(answer) in map(normalize, right_texts):
                return False
            if normalize(answer) in map(normalize, wrong_texts):
                return True
        return not any(self.compare_with_target(answer, target).is_match for target in targets)

    def _compare_with_text(self, answer: str, key: str) -> TermRelation:
        """Compare `answer` with one text of the key, which has no notation."""
        if len(answer) > MAX_TEXT_LENGTH or len(key) > MAX_TEXT_LENGTH:
            return (
                TermRelation.SAME if _strip_final_period(answer) == _strip_final_period(key) else TermRelation.UNKNOWN
            )
        if self.is_wording_task:
            return self._compare_wording(answer, key)
        if (polarity := self._get_polarity(key)) and polarity == self._get_polarity(answer):
            return TermRelation.SAME
        pairs = [
            (actual.text, expected.text)
            for actual in self._get_readings(answer)
            for expected in self._get_readings(key)
            if self._are_comparable(actual, expected)
        ]
        return _select_closest([self._compare_readings(*pair) for pair in pairs]) if pairs else TermRelation.UNKNOWN

    def _get_polarity(self, text: str) -> str | None:
        """Return yes or no if `text` is one word with that meaning, such as 'Nope' or 'True'."""
        lexicon, word = self._language.lexicon, text.strip(" .!")
        form = self._language.normalize_word(word) if word.isalpha() else ""
        return lexicon.polar_words.get(form) or lexicon.truth_words.get(form)

    def is_word(self, word: str) -> bool:
        """Test whether `word` is a correctly spelled word or compound."""
        return word in self._wordlist or self._language.is_well_formed(word, self._wordlist)

    def _list_readings(self, text: str) -> list[_Reading]:
        cores = self._frame_remover.generate_cores(normalize_typography(text))
        return [_Reading(core, frame, lowercase(core), core.count(" ") + 1) for core, frame in cores]

    def _are_comparable(self, actual: _Reading, expected: _Reading) -> bool:
        """Reject two different frames, as in 'It is open' and 'It was open', and dissimilar sentences."""
        if actual.frame and expected.frame and actual.frame != expected.frame:
            return False
        if self._teacher_terms or max(actual.word_count, expected.word_count) <= MAX_NAME_TOKENS:
            return True
        return fuzz.ratio(actual.lowercase_text, expected.lowercase_text, score_cutoff=MIN_SENTENCE_SIMILARITY) > 0

    def _compare_readings(self, answer: str, key: str) -> TermRelation:
        terms = None if asks_for_synonym(self._question, key, self._teacher_terms) else self._teacher_terms
        relation = compare_terms(answer, key, self._language, self._wordlist, terms)
        # The question may ask for the other name or spelling of what it mentions.
        if relation.is_match and self._is_mentioned(answer) and not self._is_mentioned(key):
            return TermRelation.UNKNOWN
        if relation.is_match and self._is_respelled(answer, key) and (words := self._find_similar_words(key)):
            return TermRelation.PROBABLY_SAME if all(map(self.is_word, words)) else TermRelation.DIFFERENT
        return relation

    def _is_respelled(self, answer: str, key: str) -> bool:
        actual, expected = (lowercase(join_tokens(self._tokenize_without_article(text))) for text in (answer, key))
        return actual != expected and OSA.normalized_similarity(actual, expected) >= MIN_SPELLING_SIMILARITY

    def _find_similar_words(self, key: str) -> list[str]:
        """Return the words and pairs of words in the question that are near spellings of `key`."""
        expected = lowercase(join_tokens(self._tokenize_without_article(key)))
        words = [token.form for token in tokenize_term(self._question, self._language)]
        pairs = [" ".join(pair) for pair in pairwise(words) if expected not in pair]
        similarities = {text: OSA.normalized_similarity(text, expected) for text in (*words, *pairs)}
        texts = (text for text, similarity in similarities.items() if MIN_SPELLING_SIMILARITY <= similarity < 1)
        return [word for text in texts for word in text.split()]

    def _tokenize_without_article(self, text: str) -> Tokens:
        return split_article(tokenize_term(text, self._language), self._language)[1]

    def _is_mentioned(self, text: str) -> bool:
        return self._is_in_question(self._tokenize_without_article(text))

    def _is_in_question(self, tokens: Tokens) -> bool:
        question = join_tokens(tokenize_term(self._question, self._language))
        return lowercase(f" {join_tokens(tokens)} ") in lowercase(f" {question} ")

    def _compare_wording(self, answer: str, key: str) -> TermRelation:
        """Only typography, the final period and the first capital are free, unless the task is about them."""
        if normalize_typography(answer) == normalize_typography(key):
            return TermRelation.SAME
        actual, expected = _strip_final_period(answer), _strip_final_period(key)
        if not expected or lowercase(actual) != lowercase(expected):
            return TermRelation.UNKNOWN
        relation = self.compare_terms(actual, expected)
        may_be_noun = self._language.capitalizes_nouns and expected[0].isupper() and actual[0].islower()
        is_free = (
            actual[1:] == expected[1:]
            and not may_be_noun
            and not self._is_in_question(tokenize_term(key, self._language))
        )
        return TermRelation.PROBABLY_SAME if relation is TermRelation.SAME and not is_free else relation


get_key_matcher = lru_cache(maxsize=64)(KeyMatcher)
"""Return the shared `KeyMatcher` for a question, so that all engines use the same cached results."""


def _is_wording_task(question: str, language: Language) -> bool:
    """A request to judge or to explain is about content, whatever weak cues it has."""
    topics = find_topics(question, language)
    if topics & {Topic.OPEN_ANSWER, Topic.TRUTH}:
        topics -= {Topic.CORRECTION, Topic.WRITING}
    return bool(topics & {*WORDING_TOPICS, Topic.WRITING, Topic.SYMBOL, Topic.SHORT_FORM, Topic.LONG_FORM})


def _select_closest(relations: Sequence[TermRelation]) -> TermRelation:
    return next((relation for relation in _PRECEDENCE if relation in relations), TermRelation.UNKNOWN)


def _strip_final_period(text: str) -> str:
    text = normalize_typography(text)
    return text.rstrip(". ") or text
