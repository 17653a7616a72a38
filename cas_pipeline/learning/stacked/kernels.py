"""Similarities between answers: cosines of n-gram sets, and RBF kernels.

N-grams are binary features. Inverse document frequency is not used: a question's frequent words are the relevant ones.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.inputs import Hyperparameters

type HashSet = NDArray[np.int64]
"""The distinct hashes of a text's n-grams. They differ between processes, so they must not be stored."""


class TextNgrams(NamedTuple):
    character_ngrams: HashSet
    lemma_ngrams: HashSet
    lemmas: HashSet


def hash_ngrams(ngrams: Iterable[object]) -> HashSet:
    return np.fromiter(set(map(hash, ngrams)), np.int64)


def hash_lemma_ngrams(lemmas: str) -> HashSet:
    unigrams = ["^", *lemmas.split(), "$"]
    return hash_ngrams([*unigrams, *pairwise(unigrams)])


@lru_cache(maxsize=4096)
def extract_ngrams(forms: str, lemmas: str) -> TextNgrams:
    text = f" {forms} "
    characters = (text[start : start + size] for size in (3, 4, 5) for start in range(len(text) - size + 1))
    return TextNgrams(hash_ngrams(characters), hash_lemma_ngrams(lemmas), hash_ngrams(["^", *lemmas.split(), "$"]))


def count_shared_hashes(left: Sequence[HashSet], right: Sequence[HashSet]) -> FloatArray:
    sizes = np.array([len(hashes) for hashes in (*left, *right)])
    vocabulary, columns = np.unique(np.concatenate([*left, *right]), return_inverse=True)
    entries = np.ones(len(columns), np.float32), columns, np.append(0, sizes.cumsum())
    matrix = csr_array(entries, shape=(len(sizes), len(vocabulary)))
    return (matrix[: len(left)] @ matrix[len(left) :].T).toarray().astype(float)


def compute_cosines(left: Sequence[HashSet], right: Sequence[HashSet]) -> FloatArray:
    return count_shared_hashes(left, right) / _compute_norms(left, right)


def _compute_norms(left: Sequence[HashSet], right: Sequence[HashSet]) -> FloatArray:
    return np.sqrt(np.outer(list(map(len, left)), list(map(len, right))).clip(1))


def compute_text_kernels(
    texts: Sequence[TextNgrams], examples: Sequence[TextNgrams], parameters: Hyperparameters
) -> tuple[FloatArray, FloatArray]:
    """Return the similarity of the texts, from 0 to 1, and a kernel that is linear in their n-grams and length."""
    columns = zip(*texts, strict=True), zip(*examples, strict=True)
    characters, lemma_ngrams, lemmas = zip(*columns, strict=True)
    shared_counts = count_shared_hashes(*characters)
    similarity = (
        parameters.character_ngram_weight * shared_counts / _compute_norms(*characters)
        + parameters.lemma_ngram_weight * compute_cosines(*lemma_ngrams)
        + parameters.lemma_weight * compute_cosines(*lemmas) ** 2
    )
    sizes, example_sizes = (np.array(list(map(len, hashes))) + 1 for hashes in characters)
    lengths, example_lengths = (np.log(values) - np.log(example_sizes).mean() for values in (sizes, example_sizes))
    linear_kernel = parameters.additive_kernel_weight * shared_counts / example_sizes.mean()
    return similarity, linear_kernel + parameters.length_kernel_weight * np.outer(lengths, example_lengths)


def compute_rbf_kernel(
    rows: FloatArray, examples: FloatArray, prior_distance: float, parameters: Hyperparameters
) -> FloatArray:
    """The mean squared distance between `examples` sets gamma, smoothed towards `prior_distance` per dimension."""
    example_count, dimension_count = examples.shape
    observed = 2 * examples.var(axis=0).sum() * example_count
    assumed = parameters.prior_distance_count * prior_distance * dimension_count
    mean_distance = (observed + assumed + 1e-6) / (example_count + parameters.prior_distance_count)
    squared_distances = (rows**2).sum(axis=1)[:, None] + (examples**2).sum(axis=1) - 2 * rows @ examples.T
    return np.exp(-parameters.gamma_scale / mean_distance * squared_distances.clip(0))
