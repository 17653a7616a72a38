from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from pydantic import Field
lazy from scipy.optimize import isotonic_regression

from cas_components.grader_models.feature_grader import FeatureGrader, FeatureGraderState, RowPrediction, TrainingRow
from cas_pipeline.cas import Cas
from cas_pipeline.learning.metric_names import METRICS, Metric
lazy from cas_pipeline.learning.vote import MetricVote

MAX_CALIBRATION_ROWS = 500


class MemoryBasedState(FeatureGraderState):
    metrics: tuple[Metric, ...]
    k: int
    confidences: tuple[float, ...] = ()
    """The accuracy of the winning label, indexed by its number of votes."""

    @cached_property
    def classifier(self) -> MetricVote:
        return MetricVote(self.metrics, self.k).fit(self.values, self.labels)

    def predict(self, rows: Sequence[list[float]], left_out: Sequence[int | None]) -> list[RowPrediction]:
        votes = np.zeros((len(rows), len(self.classifier.classes_)), dtype=int)
        is_new = np.array([index is None for index in left_out])
        if is_new.any():
            votes[is_new] = self.classifier.votes(np.array(rows)[is_new])
        if not is_new.all():
            votes[~is_new] = self.classifier.leave_one_out_votes([index for index in left_out if index is not None])
        labels = self.classifier.decide(votes).tolist()
        return [
            RowPrediction(label, self.estimate_share(label, row, index), self.confidences[vote_count])
            for label, row, index, vote_count in zip(labels, rows, left_out, votes.max(axis=1), strict=True)
        ]

    def compute_confidences(self) -> tuple[float, ...]:
        """Estimate `confidences` by leave-one-out, with Laplace smoothing and isotonic regression."""
        level_count = len(self.metrics) + 1
        if len(set(self.labels)) < 2:
            return (0.5,) * level_count
        indices = np.unique(np.linspace(0, len(self.labels) - 1, MAX_CALIBRATION_ROWS).astype(int))
        votes = self.classifier.leave_one_out_votes(indices)
        is_correct = self.classifier.decide(votes) == np.array(self.labels)[indices]
        totals = np.bincount(votes.max(axis=1), minlength=level_count) + 2
        correct_counts = np.bincount(votes.max(axis=1), weights=is_correct, minlength=level_count) + 1
        return tuple(isotonic_regression(correct_counts / totals, weights=totals).x.round(3).tolist())


class MemoryBasedGrader(FeatureGrader[MemoryBasedState]):
    """Classifies like TiMBL with each of seven metrics, and takes the majority (Meurers et al. 2011, section 4.1).

    An empty answer is graded as incorrect, and is not used for training.
    """

    metrics: tuple[Metric, ...] = Field(METRICS, min_length=1)
    """The metrics that vote: overlap, levenshtein, numeric, mvdm, jeffrey, dot, cosine."""
    k: int = Field(3, ge=1)
    """The number of nearest distances. All training rows at these distances are neighbours."""

    def fit(self, records: Sequence[TrainingRow | None]) -> MemoryBasedState:
        state = MemoryBasedState.from_rows(records, metrics=self.metrics, k=self.k)
        return state.model_copy(update={"confidences": state.compute_confidences()})

    def apply_left_out(self, records: Sequence[TrainingRow | None], cases: Sequence[Cas]) -> None:
        tables = [self.features(cas, self.use) for cas in cases]
        if any(len(table.values) > 1 for table in tables) or sum(map(bool, records)) < 2:
            return super().apply_left_out(records, cases)
        row_indices = count()
        left_out = [next(row_indices) if record else None for record in records]
        return self.write_grades(self.fit(records), cases, tables, left_out)
