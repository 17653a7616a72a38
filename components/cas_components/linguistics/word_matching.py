"""Gradual scores for pairs of words, by form, stem and word vector."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import LCSseq, Prefix
from rapidfuzz.process import cdist

from cas_components.lang import Language
from cas_components.lang.words import Term, Word
from cas_components.resources.spacy_model import IDENTICAL_VECTOR_COSINE, SpacyModel
from cas_pipeline.cas import DoubleArray, get_elements
from cas_pipeline.layers.lexicon import TermMention
from cas_pipeline.learning import FloatArray

MIN_STEM_LENGTH = 4
UNRELATED_COSINE = 0.3
"""Up to this cosine, two words score 0."""
SHARED_VECTOR_COSINE = 0.6
"""Replaces the cosine of two words to which the model assigns the same vector."""


class WordTable:
    """The distinct words of a text, one per row."""

    def __init__(self, words: Sequence[Word], model: SpacyModel) -> None:
        word_by_form = {word.corrected_form: word for word in reversed(words)}
        row_by_form, distinct = {form: row for row, form in enumerate(word_by_form)}, word_by_form.values()
        self.row_by_token: dict[object, int] = {word.token: row_by_form[word.corrected_form] for word in words}
        self.lemmas = [word.corrected_lemma for word in distinct]
        self.forms_and_lemmas = np.array([list(word_by_form), self.lemmas], dtype=object).reshape(2, -1)
        self.lengths = np.array([len(lemma) for lemma in self.lemmas])
        # Function words, numbers, times and names match only exactly.
        self.is_exact = np.array(
            [not word.is_content or bool(word.semantic_type and word.semantic_type.meaning) for word in distinct], bool
        )
        self.vectors = model.get_unit_vectors(
            [word.correction or (word.token.lemma and word.token.lemma.value) or word.form for word in distinct]
        )

    def get_rows(self, mention: TermMention) -> list[int]:
        return [self.row_by_token[token] for token in get_elements(mention.tokens) if token in self.row_by_token]

    def get_term_rows(self, terms: Sequence[Term]) -> list[int]:
        return [self.row_by_token[term.word.token] for term in terms]

    def get_best_scores(self, scores: FloatArray) -> DoubleArray:
        """Return, for each token, the maximum of its row in `scores`."""
        return DoubleArray(scores.max(axis=1, initial=0)[list(self.row_by_token.values())].round(3).tolist())


def score_word_pairs(answer: WordTable, target: WordTable, language: Language) -> tuple[FloatArray, FloatArray]:
    """Return the scores by form and by vector, each with shape (answer words, target words)."""
    is_equal = (answer.forms_and_lemmas[:, None, :, None] == target.forms_and_lemmas[None, :, None, :]).any(axis=(0, 1))
    is_gradual = ~(answer.is_exact[:, None] | target.is_exact)
    cosines = answer.vectors @ target.vectors.T
    cosines = np.where(cosines < IDENTICAL_VECTOR_COSINE, cosines, SHARED_VECTOR_COSINE)
    by_vector = is_gradual * ((cosines - UNRELATED_COSINE) / (1 - UNRELATED_COSINE)).clip(0)
    by_form = np.maximum(is_equal, is_gradual * _score_stems(answer, target))
    for i, j in zip(*((by_vector > 0.2) & ~is_equal).nonzero(), strict=True):
        if language.are_exclusive(answer.lemmas[i], target.lemmas[j]):
            by_form[i, j] = by_vector[i, j] = 0
    return by_form, by_vector


def _score_stems(answer: WordTable, target: WordTable) -> FloatArray:
    """Score a shared prefix (vibrate, vibration), or nearly all of one word inside the other (Karte, Kundenkarte)."""
    prefix, common = (cdist(answer.lemmas, target.lemmas, scorer=m.similarity, dtype=int) for m in (Prefix, LCSseq))
    shorter, longer = (ufunc.outer(answer.lengths, target.lengths).clip(1) for ufunc in (np.minimum, np.maximum))
    scores = np.where((prefix >= MIN_STEM_LENGTH) & (prefix >= 0.6 * shorter), 0.4 + 0.5 * prefix / longer, 0.0)
    for i, j in zip(*((common >= MIN_STEM_LENGTH) & (common >= 0.75 * shorter) & (scores == 0)).nonzero(), strict=True):
        short, long = sorted((answer.lemmas[i], target.lemmas[j]), key=len)
        if short[: max(MIN_STEM_LENGTH, len(short) - 2)] in long or common[i, j] >= 0.85 * len(long):
            scores[i, j] = 0.4 + 0.4 * common[i, j] / len(long)
    return scores
