"""Reads the tokens of a view with their weights."""

from operator import itemgetter
from typing import NamedTuple

import numpy as np

from cas_components.lang import get_language
from cas_components.lang.words import Word
from cas_pipeline.cas import Annotation, Cas, get_elements
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.assessment import WordWeights
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.learning import FloatArray, IntArray

GIVEN_WORD_FACTOR = 0.15


class TokenWeights(NamedTuple):
    """Arrays with one entry per token."""

    begins: IntArray
    ends: IntArray
    information: FloatArray
    new: FloatArray
    """Like `information`, but 0 for the words of the question."""

    @property
    def demoted(self) -> FloatArray:
        """Like `information`, but reduced for the words of the question."""
        return self.new + GIVEN_WORD_FACTOR * (self.information - self.new)

    def get_slice(self, part: Annotation) -> slice:
        return slice(*np.searchsorted(self.begins, [part.begin, part.end]).tolist())


class WeightReader(DeclarationGroup):
    def __init__(self, view: str | None = None) -> None:
        self.tokens = Reads(Token, view=view)
        self.weights = Reads(WordWeights, view=view)

    def __call__(self, cas: Cas, part: Annotation | None = None) -> TokenWeights:
        layer = self.weights.first(cas) or WordWeights()
        begins, ends = np.array([(token.begin, token.end) for token in self.tokens(cas)], dtype=int).reshape(-1, 2).T
        weights = TokenWeights(
            begins, ends, np.array(get_elements(layer.information)), np.array(get_elements(layer.new))
        )
        return TokenWeights(*map(itemgetter(weights.get_slice(part)), weights)) if part else weights


def get_exact_meaning(word: Word) -> str | None:
    """Return the number, time or name that `word` denotes, unless it is mostly a pronoun, like English 'one'.

    A teacher's term with synonyms has none, since it may be worded differently.
    """
    if word.mention and get_elements(word.mention.synonyms):
        return None
    if word.semantic_type and word.form not in get_language(word.language).lexicon.ambiguous_numerals:
        return word.semantic_type.meaning
    return None


def compute_weighted_mean(values: FloatArray, weights: FloatArray, default: float = 0.0) -> float:
    total = float(weights.sum())
    return float(values @ weights) / total if total else default
