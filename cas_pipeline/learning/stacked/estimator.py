"""The stacked estimator: a prior, corrected by a global model, corrected by a model per question, then calibrated."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from cas_pipeline.learning.stacked.calibration import Calibration, ShareSignals, Signals
from cas_pipeline.learning.stacked.global_model import GlobalModel
from cas_pipeline.learning.stacked.inputs import GradeDistribution, Hyperparameters, Sample
from cas_pipeline.learning.stacked.ordinal import LevelCalibration
from cas_pipeline.learning.stacked.predictor import Calibrations, HeldOutSignals, Prediction, StackedPredictor


class StackedEstimator(Hyperparameters, BaseEstimator):
    """Predicts a label distribution, a share of the points and a distribution over `Sample.levels` for each answer.

    The parameters are the fields of `Hyperparameters`. `X` is a sequence of `Sample`, and `y` a sequence of
    `GradeDistribution`. `X` must not contain duplicate answers to a question, which would leak into leave-one-out.

    Attributes:
        global_model_: The model that generalizes across questions.
        seen_calibration_: The calibration for questions with examples.
        unseen_calibration_: The calibration for questions without.

    Example:
        `StackedEstimator(noise_variance=0.2).fit(samples, grades).predict(new_samples)`
    """

    def fit(self, X: Sequence[Sample], y: Sequence[GradeDistribution]) -> Self:
        """Fit the global model, then calibrate on held-out predictions. Raises ValueError if `X` is empty."""
        check_consistent_length(X, y)
        if not len(X):
            raise ValueError("StackedEstimator requires at least one sample in X.")
        self.global_model_ = GlobalModel.fit(X, GradeDistribution.stack(y), self)
        self._predictor = StackedPredictor(X, y, self.global_model_, self)
        seen, unseen = zip(*self._predictor.predict_held_out(), strict=True)
        self.seen_calibration_ = self._fit_calibrations(seen, self.min_seen_threshold)
        self.unseen_calibration_ = self._fit_calibrations(unseen, self.min_unseen_threshold)
        return self

    def predict(self, X: Sequence[Sample]) -> list[Prediction]:
        """Return one prediction per sample, in input order."""
        check_is_fitted(self)
        return self._predictor.predict(X, self.seen_calibration_, self.unseen_calibration_)

    def score(self, X: Sequence[Sample], y: Sequence[GradeDistribution]) -> float:
        """Return the accuracy of the most probable labels."""
        pairs = zip(self.predict(X), y, strict=True)
        return float(np.mean([grade.probabilities[prediction.probabilities.argmax()] for prediction, grade in pairs]))

    def _fit_calibrations(self, questions: Sequence[HeldOutSignals], min_threshold: float) -> Calibrations:
        signals = Signals(*map(np.concatenate, zip(*(question.signals for question in questions), strict=True)))
        grades = GradeDistribution(*map(np.concatenate, zip(*(question.grades for question in questions), strict=True)))
        errors = grades.share - ShareSignals(*signals.shares.T).estimate
        ordinal_parts = [question.levels for question in questions if question.levels.gold.size]
        return Calibrations(
            Calibration.fit(signals, grades, min_threshold, self),
            LevelCalibration.fit(ordinal_parts, errors, min_threshold, self),
        )
