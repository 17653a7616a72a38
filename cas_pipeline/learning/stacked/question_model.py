"""The model of one question: kernel ridge regression on the residuals of the global model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.calibration import Evidence
from cas_pipeline.learning.stacked.inputs import GradeDistribution, Hyperparameters
from cas_pipeline.learning.stacked.kernels import TextNgrams, compute_rbf_kernel, compute_text_kernels


class KernelInputs(NamedTuple):
    """Answers, with one row per answer. Those to the model's own question come first."""

    texts: Sequence[TextNgrams]
    features: FloatArray
    embeddings: FloatArray
    coverage: FloatArray
    """Has rows only for the answers to the model's own question, because its columns are that question's words."""


class QuestionEvidence(NamedTuple):
    grades: Evidence
    further: FloatArray
    """The three fields of `Evidence` for the further outputs, with shape (3, answers, outputs)."""


@dataclass
class QuestionModel:
    """A Gaussian process over the examples of one question and of questions with similar targets."""

    examples: KernelInputs
    grades: GradeDistribution
    baseline: GradeDistribution
    """The global model's predictions for the examples."""
    example_similarity: FloatArray
    """The similarity of the questions of each pair of examples."""
    question_similarity: FloatArray
    """The similarity of the model's own question to the question of each example."""
    parameters: Hyperparameters
    further_outputs: FloatArray
    """Further values to regress, which have no baseline. It has a row per example."""

    def __post_init__(self) -> None:
        grades = self.grades.to_matrix()
        self._own_count, self._grade_width = len(self.examples.coverage), grades.shape[1]
        self._outputs = np.hstack([grades, self.further_outputs])
        self._residuals = np.hstack([grades - self.baseline.to_matrix(), self.further_outputs])

    def predict(self, answers: KernelInputs) -> QuestionEvidence:
        kernel, text_similarity = self.compute_kernel(answers, self.question_similarity)
        return self._build_evidence(kernel @ self._dual_coefficients, text_similarity[:, : self._own_count])

    def predict_held_out(self) -> tuple[QuestionEvidence, QuestionEvidence]:
        """Predict the question's own examples: by closed-form leave-one-out, and from the other questions alone."""
        (covariance, text_similarity), count = self._compute_covariance(), self._own_count
        inverse = np.linalg.inv(covariance)
        left_out = (self._residuals - inverse @ self._residuals / np.diag(inverse)[:, None])[:count]
        unseen = covariance[:count, count:] @ np.linalg.solve(covariance[count:, count:], self._residuals[count:])
        similarity_to_others = text_similarity[:count, :count] * ~np.eye(count, dtype=bool)
        return self._build_evidence(left_out, similarity_to_others), self._build_evidence(unseen, np.zeros((count, 1)))

    def compute_kernel(self, answers: KernelInputs, question_similarity: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the kernel between `answers` and the examples, and their text similarity alone."""
        examples, parameters = self.examples, self.parameters
        text_similarity, linear_kernel = compute_text_kernels(answers.texts, examples.texts, parameters)
        by_features = compute_rbf_kernel(
            answers.features, examples.features, parameters.feature_prior_distance, parameters
        )
        kernel = parameters.text_kernel_weight * (text_similarity + text_similarity**2)
        kernel += linear_kernel + parameters.feature_kernel_weight * by_features
        if examples.embeddings.shape[1]:
            cosines = answers.embeddings @ examples.embeddings.T
            kernel += parameters.embedding_kernel_weight * np.exp(parameters.embedding_gamma * (cosines - 1))
        kernel = kernel * question_similarity + parameters.constant_kernel_weight * (question_similarity >= 1)
        if self._own_count:
            by_coverage = compute_rbf_kernel(
                answers.coverage, examples.coverage, parameters.coverage_prior_distance, parameters
            )
            kernel[: len(answers.coverage), : self._own_count] += parameters.coverage_kernel_weight * by_coverage
        return kernel, text_similarity

    def _compute_covariance(self) -> tuple[FloatArray, FloatArray]:
        kernel, text_similarity = self.compute_kernel(self.examples, self.example_similarity)
        return kernel + self.parameters.noise_variance * np.eye(len(kernel)), text_similarity

    @cached_property
    def _dual_coefficients(self) -> FloatArray:
        return np.linalg.solve(self._compute_covariance()[0], self._residuals)

    def _build_evidence(self, residuals: FloatArray, text_similarity: FloatArray) -> QuestionEvidence:
        """`text_similarity` must broadcast to shape (answers, own examples)."""
        count = self.parameters.neighbour_count
        top_values = [
            np.sort(np.pad(text_similarity * column, [(0, 0), (count, 0)]))[:, -count:]
            for column in self._outputs[: self._own_count].T
        ]
        nearest = np.column_stack([values[:, -1] for values in top_values])
        neighbourhood = np.column_stack([values.mean(axis=1) for values in top_values])
        matrices = np.array([residuals, nearest, neighbourhood])
        grades = Evidence(*map(GradeDistribution.from_matrix, matrices[:, :, : self._grade_width]))
        return QuestionEvidence(grades, matrices[:, :, self._grade_width :])
