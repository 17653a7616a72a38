from collections.abc import Sequence
from functools import cached_property

import numpy as np
from pydantic import Field, field_validator
lazy from sklearn.base import is_classifier
lazy from sklearn.dummy import DummyClassifier
lazy from sklearn.pipeline import Pipeline

from cas_components.grader_models.feature_grader import FeatureGrader, FeatureGraderState, RowPrediction, TrainingRow
from cas_pipeline.learning import FloatArray, IntArray
from cas_pipeline.learning.estimator_parser import build_pipeline, parse_expressions


class EstimatorState(FeatureGraderState):
    estimator: tuple[str, ...]
    fold_count: int = 3
    """For the cross-validation that gives the confidence of an estimator without probabilities."""

    @cached_property
    def pipeline(self) -> Pipeline:
        return self._fit_pipeline(np.arange(len(self.labels)))

    def predict(self, rows: Sequence[list[float]], left_out: Sequence[int | None]) -> list[RowPrediction]:
        values = np.array(rows)
        if hasattr(self.pipeline, "predict_proba") and len(self.pipeline.classes_) > 1:
            confidences = self.pipeline.predict_proba(values).max(axis=1).tolist()
        else:
            confidences = [self._cross_validated_accuracy] * len(rows)
        grades = zip(self._predict_grades(self.pipeline, values), confidences, strict=True)
        return [RowPrediction(label, share, round(confidence, 3)) for (label, share), confidence in grades]

    def _fit_pipeline(self, indices: IntArray) -> Pipeline:
        pipeline, labels = build_pipeline(self.estimator), np.array(self.labels)[indices]
        if not is_classifier(pipeline):
            return pipeline.fit(self.values[indices], self.shares[indices])
        return (pipeline if len(set(labels)) > 1 else DummyClassifier()).fit(self.values[indices], labels)

    def _predict_grades(self, pipeline: Pipeline, rows: FloatArray) -> list[tuple[str, float]]:
        outputs = pipeline.predict(rows)
        if outputs.dtype.kind == "f":
            shares = outputs.ravel().clip(0, 1).round(6).tolist()
            return [(self.label_set.find_nearest_label(share), share) for share in shares]
        return [(label, self.estimate_share(label, row)) for label, row in zip(outputs.tolist(), rows, strict=True)]

    @cached_property
    def _cross_validated_accuracy(self) -> float:
        """With Laplace smoothing. It is 0.5 with fewer than ten rows per fold, or with a single label."""
        indices, correct_count = np.arange(len(self.labels)), 0
        if len(indices) < 10 * self.fold_count or len(set(self.labels)) < 2:
            return 0.5
        for fold in range(self.fold_count):
            held_out = indices[fold :: self.fold_count]
            grades = self._predict_grades(self._fit_pipeline(np.delete(indices, held_out)), self.values[held_out])
            correct_count += sum(label == self.labels[i] for i, (label, _) in zip(held_out, grades, strict=True))
        return (correct_count + 1) / (len(indices) + 2)


class EstimatorGrader(FeatureGrader[EstimatorState]):
    """Grades with any scikit-learn classifier, which learns the labels, or regressor, which learns the scores.

    The confidence is the estimator's probability if it has one, and otherwise its cross-validated accuracy.
    An empty answer is graded as incorrect, and is not used for training.
    """

    estimator: tuple[str, ...] = Field(
        ("sklearn.preprocessing.StandardScaler", "sklearn.linear_model.LogisticRegression(max_iter=1000)"), min_length=1
    )
    """Any transformers, followed by the classifier or regressor, each written like sklearn.svm.SVC(C=2). They must be
    in sklearn or cas_pipeline.learning, and are fitted inside each fold."""

    @field_validator("estimator")
    @classmethod
    def _check_syntax(cls, expressions: tuple[str, ...]) -> tuple[str, ...]:
        parse_expressions(expressions)
        return expressions

    def fit(self, records: Sequence[TrainingRow | None]) -> EstimatorState:
        state = EstimatorState.from_rows(records, estimator=self.estimator)
        _ = state.pipeline  # An invalid estimator must fail in training, not when the model is first used.
        return state

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        return super().migrate_state(fields, version) | {"fold_count": 3}
