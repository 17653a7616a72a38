from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from importlib.metadata import version
from typing import Self

lazy import wordfreq

from cas_components.lang.words import Word, get_spellings
from cas_components.linguistics.clauses import find_negations
from cas_components.linguistics.word_weights import get_exact_meaning
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, DoubleArray, get_elements
from cas_pipeline.engine import Engine, Resource, Uses, Writes
from cas_pipeline.errors import UserError
from cas_pipeline.layers.assessment import WordWeights
from cas_pipeline.text import is_punctuation

MAX_ZIPF, MIN_ZIPF = 7.0, 3.5
"""One occurrence in a hundred words, and three in a million."""
DEFAULT_INFORMATION = 0.6
"""For every word of a language without a frequency list. It corresponds to one occurrence in about 12,000 words."""
MIN_DECISIVE_WEIGHT = 0.7
"""For numbers, names and negations, however frequent they are."""
MIN_CONTENT_WEIGHT = 0.25
FUNCTION_WORD_FACTOR = 0.4


class Frequencies(Resource):
    """Word frequencies from the package wordfreq. They cannot be replaced."""

    def __init__(self, language: str) -> None:
        self.version, self._language = f"wordfreq {version('wordfreq').partition('.')[0]}", language
        self.get_information = lru_cache(maxsize=200_000)(self._compute_information)

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        if location is not None:
            raise UserError(
                "The resource 'frequencies' cannot be replaced. Do not bind it.", code="unbindable-resource"
            )
        return cls(language)

    def _compute_information(self, word: str) -> float:
        """Return 0 for the most frequent words and 1 for rare words, linear in the logarithm of the frequency."""
        if not self._has_frequency_list:
            return DEFAULT_INFORMATION
        zipf = wordfreq.zipf_frequency(word[:100], self._language, wordlist="small")
        return round(min(max((MAX_ZIPF - zipf) / (MAX_ZIPF - MIN_ZIPF), 0.0), 1.0), 3)

    @cached_property
    def _has_frequency_list(self) -> bool:
        try:
            wordfreq.tokenize("a", self._language)
        except ImportError:  # Chinese, Japanese and Korean need optional tokenizers.
            return False
        return self._language in wordfreq.available_languages("small")


class WordWeigher(Engine):
    """Weights each word by its rarity in the language, and records which words are given in the question."""

    question_words = WordReader("question")
    words = WordReader()
    weights = Writes(WordWeights)
    frequencies = Uses(Frequencies)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        # The answers to one question share its tokens, so the first token identifies the question.
        spellings_by_question: dict[object, set[str]] = {}
        for cas in cases:
            if (question := self.question_words.tokens.first(cas)) not in spellings_by_question:
                spellings_by_question[question] = set().union(*map(get_spellings, self.question_words(cas)))
            words, frequencies = self.words(cas), self.frequencies(cas.language)
            negations, given = set(find_negations(words)), spellings_by_question[question]
            weights = [_compute_weight(word, frequencies, word in negations) for word in words]
            _normalize_term_weights(words, weights)
            new = [
                weight * (given.isdisjoint(get_spellings(word)) and not word.is_given_as_synonym)
                for word, weight in zip(words, weights, strict=True)
            ]
            self.weights.add(cas, WordWeights(DoubleArray(weights), DoubleArray(new)))


def _normalize_term_weights(words: Sequence[Word], weights: list[float]) -> None:
    """Scale `weights` in place so that a teacher's term and each of its synonyms weigh 1, whatever their length."""
    indices_by_mention: dict[object, list[int]] = defaultdict(list)
    for index, word in enumerate(words):
        if word.mention and get_elements(word.mention.synonyms):
            indices_by_mention[word.mention].append(index)
    for indices in indices_by_mention.values():
        total = sum(weights[index] for index in indices) or 1
        for index in indices:
            weights[index] = round(weights[index] / total, 3)


def _compute_weight(word: Word, frequencies: Frequencies, is_negation: bool) -> float:
    if is_punctuation(word.form):
        return 0.0
    information = frequencies.get_information(word.corrected_form)
    is_letter_name = len(word.form) == 1 and word.pos in ("NOUN", "X")  # As in "vitamin C".
    if is_negation or is_letter_name or word.pos == "PROPN" or get_exact_meaning(word):
        return max(information, MIN_DECISIVE_WEIGHT)
    return max(information, MIN_CONTENT_WEIGHT) if word.is_content else round(FUNCTION_WORD_FACTOR * information, 3)
