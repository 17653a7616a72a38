"""Latent spaces of terms, and cosine similarity in them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_matrix
lazy from sklearn.feature_extraction import DictVectorizer
lazy from sklearn.preprocessing import normalize

from cas_pipeline.learning import FloatArray

type TermVector = Mapping[str, float]


class LatentSpace(NamedTuple):
    """A projection of terms. An unknown term is a dimension of its own, so the empty space gives the plain cosine."""

    term_indices: Mapping[str, int] = frozendict()
    basis: FloatArray = np.zeros((0, 0))
    """Shape (terms, dimensions)."""

    def compute_cosine(self, left: TermVector, right: TermVector) -> float:
        left_latent, left_unknown = self._project_vector(left)
        right_latent, right_unknown = self._project_vector(right)
        product = left_latent @ right_latent + _multiply_sparse(left_unknown, right_unknown)
        left_norm = left_latent @ left_latent + _multiply_sparse(left_unknown, left_unknown)
        right_norm = right_latent @ right_latent + _multiply_sparse(right_unknown, right_unknown)
        return float(product / (left_norm * right_norm) ** 0.5) if left_norm * right_norm > 1e-12 else 0.0

    def _project_vector(self, vector: TermVector) -> tuple[FloatArray, TermVector]:
        """Return the projection of the known terms, and the weights of the unknown terms."""
        terms = [term for term in vector if term in self.term_indices]
        projection = np.array([vector[term] for term in terms]) @ self.basis[[self.term_indices[t] for t in terms]]
        return projection, {term: weight for term, weight in vector.items() if term not in self.term_indices}


def _multiply_sparse(left: TermVector, right: TermVector) -> float:
    return sum(weight * right.get(term, 0) for term, weight in left.items())


def fit_lsa_space(documents: Sequence[TermVector], dimension_count: int) -> LatentSpace:
    """Return the space of the first left singular vectors of the term-document matrix."""
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(documents)
    vectors, values = _compute_truncated_svd(matrix, dimension_count)
    term_indices = {term: index for index, term in enumerate(vectorizer.feature_names_)}
    return LatentSpace(term_indices, matrix.T @ vectors / values)


def fit_semantic_kernel(meanings: Mapping[str, TermVector], dimension_count: int) -> LatentSpace:
    """Return P of Ince and Kutlu (2021), formula 3: the term-meaning matrix, reduced by its singular values."""
    matrix = normalize(DictVectorizer().fit_transform(list(meanings.values())))
    vectors, values = _compute_truncated_svd(matrix, dimension_count)
    return LatentSpace({term: index for index, term in enumerate(meanings)}, vectors * values)


def _compute_truncated_svd(matrix: csr_matrix, dimension_count: int) -> tuple[FloatArray, FloatArray]:
    """Return left singular vectors and values. Ties with the last value are kept, as a choice would be arbitrary."""
    eigenvalues, vectors = np.linalg.eigh((matrix @ matrix.T).toarray())
    is_kept = (eigenvalues > 1e-9) & (eigenvalues > eigenvalues[-min(dimension_count, len(eigenvalues))] - 1e-9)
    return vectors[:, is_kept], eigenvalues[is_kept] ** 0.5
