"""The model that generalizes across questions: how the features relate to the grade."""

from collections.abc import Sequence
from typing import Self

import numpy as np
lazy from sklearn import config_context
lazy from sklearn.tree import ExtraTreeRegressor

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.inputs import ArrayModel, GradeDistribution, Hyperparameters, Sample


class Forest(ArrayModel):
    """The concatenated nodes of regression trees. Both children of a leaf are the leaf itself."""

    roots: np.ndarray
    children: np.ndarray
    """Shape (nodes, 2)."""
    features: np.ndarray
    thresholds: np.ndarray
    values: np.ndarray
    """Shape (nodes, outputs)."""

    @classmethod
    def from_estimators(cls, estimators: Sequence[ExtraTreeRegressor]) -> Self:
        trees = [estimator.tree_ for estimator in estimators]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = []
        for root, tree in zip(roots, trees, strict=True):
            pairs = np.column_stack([tree.children_left, tree.children_right])
            children.append(root + np.where(pairs < 0, np.arange(tree.node_count)[:, None], pairs))
        return cls(
            roots=roots,
            children=np.concatenate(children),
            features=np.concatenate([tree.feature.clip(0) for tree in trees]),
            thresholds=np.concatenate([tree.threshold for tree in trees]),
            values=np.concatenate([tree.value[:, :, 0] for tree in trees]).astype(np.float32),
        )

    def predict(self, rows: FloatArray, trees: slice = slice(None)) -> FloatArray:
        rows = np.asarray(rows, np.float32)
        nodes, row_indices = np.tile(self.roots[trees], (len(rows), 1)), np.arange(len(rows))[:, None]
        while True:
            is_right = rows[row_indices, self.features[nodes]] > self.thresholds[nodes]
            next_nodes = self.children[nodes, is_right.astype(int)]
            if (next_nodes == nodes).all():
                return self.values[nodes].mean(axis=1, dtype=float)
            nodes = next_nodes


class Scaler(ArrayModel):
    """Standardizes the concatenation of `Sample.features` and `Sample.relation`."""

    means: np.ndarray
    scales: np.ndarray
    """0 for a constant column."""

    @classmethod
    def fit(cls, samples: Sequence[Sample], parameters: Hyperparameters) -> Self:
        inputs = _stack_inputs(samples)
        deviations = inputs.std(axis=0)
        scales = np.where(deviations > 1e-9, 1 / deviations.clip(parameters.min_feature_deviation), 0)
        scales[len(samples[0].features) :] *= parameters.relation_scale
        return cls(means=inputs.mean(axis=0), scales=scales)

    def build_design_matrix(self, samples: Sequence[Sample], parameters: Hyperparameters) -> FloatArray:
        """Return all z-scores, and a column of ones for the intercept."""
        return np.column_stack([self._compute_z_scores(samples, parameters), np.ones(len(samples))])

    def scale_features(self, samples: Sequence[Sample], parameters: Hyperparameters) -> FloatArray:
        """Return the z-scores of the non-constant features, and a column of zeros so that the matrix is never empty."""
        columns = np.flatnonzero(self.scales[: len(samples[0].features)])
        return np.column_stack([self._compute_z_scores(samples, parameters)[:, columns], np.zeros(len(samples))])

    def _compute_z_scores(self, samples: Sequence[Sample], parameters: Hyperparameters) -> FloatArray:
        z_scores = (_stack_inputs(samples) - self.means) * self.scales
        return z_scores.clip(-parameters.max_z_score, parameters.max_z_score)


class GlobalModel(ArrayModel):
    """Ridge regression on the residuals of the prior, blended with extra trees, once per fold of questions.

    A training question is always predicted by the models that did not see its fold. Its predictions are thus alike in
    training and in use, and what is specific to the question is left to the question model.
    """

    scaler: Scaler
    coefficients: np.ndarray
    """Shape (folds, columns of the design matrix, outputs)."""
    forest_weights: np.ndarray
    """The weight of each fold's trees against its ridge regression."""
    forest: Forest

    @classmethod
    def fit(cls, samples: Sequence[Sample], grades: GradeDistribution, parameters: Hyperparameters) -> Self:
        """Questions are numbered in the order of their first sample."""
        indices: dict[str, int] = {}
        questions = np.array([indices.setdefault(sample.question, len(indices)) for sample in samples])
        scaler = Scaler.fit(samples, parameters)
        design, features = scaler.build_design_matrix(samples, parameters), scaler.scale_features(samples, parameters)
        outputs, priors = grades.to_matrix(), _stack_priors(samples)
        penalty = np.diag([parameters.ridge_penalty] * (design.shape[1] - 1) + [parameters.intercept_penalty])
        coefficients, forest_weights, trees = [], [], []
        for fold in range(min(parameters.fold_count, len(indices))):
            is_training = questions % parameters.fold_count != fold
            sample_count, question_count = is_training.sum(), len(set(questions[is_training]))
            rows, residuals = design[is_training], (outputs - priors)[is_training]
            # Few questions are weak evidence about other questions, so both models are shrunk towards the prior.
            solution = np.linalg.solve(rows.T @ rows + penalty, rows.T @ residuals)
            coefficients.append(solution * question_count / (question_count + 1))
            weight = parameters.max_forest_weight * sample_count / (sample_count + parameters.forest_half_weight_count)
            forest_weights.append(weight * question_count / (question_count + 1))
            # With a single question there is no training data, and the trees are placeholders of weight 0.
            data = (features[is_training], outputs[is_training]) if sample_count else (features[:1], priors[:1])
            trees += _fit_trees(*data, fold, parameters)
        return cls(
            scaler=scaler,
            coefficients=np.array(coefficients),
            forest_weights=np.array(forest_weights),
            forest=Forest.from_estimators(trees),
        )

    def predict(
        self, samples: Sequence[Sample], question: int | None, parameters: Hyperparameters
    ) -> GradeDistribution:
        """Predict answers to one question. For an unseen question (None), the models of all folds are averaged."""
        design = self.scaler.build_design_matrix(samples, parameters)
        features, priors = self.scaler.scale_features(samples, parameters), _stack_priors(samples)
        predictions, tree_count = [], parameters.trees_per_fold
        for fold in range(len(self.coefficients)) if question is None else [question % parameters.fold_count]:
            by_forest = self.forest.predict(features, slice(fold * tree_count, (fold + 1) * tree_count))
            by_ridge = (priors + design @ self.coefficients[fold]).clip(0, 1)
            predictions.append(by_ridge + self.forest_weights[fold] * (by_forest - by_ridge))
        probabilities, shares = GradeDistribution.from_matrix(np.mean(predictions, axis=0))
        smoothing = parameters.label_smoothing * (1 / probabilities.shape[1] - probabilities)
        return GradeDistribution(probabilities + smoothing, shares)


def _fit_trees(
    features: FloatArray, outputs: FloatArray, seed: int, parameters: Hyperparameters
) -> list[ExtraTreeRegressor]:
    """On a class's answers, `ExtraTreesRegressor` takes longer to clone and validate its trees than to fit them."""
    rows, random_state = np.asarray(features, np.float32), np.random.RandomState(seed)
    settings = {"min_samples_leaf": parameters.min_samples_leaf, "max_features": parameters.max_features}
    with config_context(skip_parameter_validation=True):
        return [
            ExtraTreeRegressor(**settings, random_state=random_state).fit(rows, outputs, check_input=False)
            for _ in range(parameters.trees_per_fold)
        ]


def _stack_inputs(samples: Sequence[Sample]) -> FloatArray:
    return np.hstack([[sample.features for sample in samples], [sample.relation for sample in samples]], dtype=float)


def _stack_priors(samples: Sequence[Sample]) -> FloatArray:
    return GradeDistribution.stack([sample.prior for sample in samples]).to_matrix()
