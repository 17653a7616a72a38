"""The base of the graders that learn from one feature vector per graded answer."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from cas_components.grader_models.compatibility import FeatureState, check_feature_names
from cas_pipeline.assessment.data.feature_rows import FeatureRows, FeatureTable
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Learner, Reads, Writes
from cas_pipeline.errors import UserError
from cas_pipeline.layers.assessment import GoldGrade, TargetGrade
from cas_pipeline.learning import FloatArray, IntArray


class TrainingRow(NamedTuple):
    feature_names: tuple[str, ...]
    values: list[float]
    label: str
    share: float


class RowPrediction(NamedTuple):
    label: str
    share: float
    confidence: float


class FeatureGraderState(FeatureState):
    """The training rows. The estimator is refitted on loading, so any version of scikit-learn can use them."""

    feature_names: tuple[str, ...]
    values: np.ndarray
    labels: tuple[str, ...]
    shares: np.ndarray
    share_neighbour_count: int = 10
    """For a label with several scores, the number of nearest rows whose shares are averaged."""

    @classmethod
    def from_rows(cls, rows: Sequence[TrainingRow | None], **parameters: Any) -> Self:
        if not any(rows):
            raise UserError(
                "There is no graded answer to learn from. Give some non-empty answers a label or a score.",
                code="no-graded-answers",
            )
        names, values, labels, shares = zip(*filter(None, rows), strict=True)
        for row_names in set(names):
            check_feature_names(row_names, names[0])
        return cls(
            feature_names=names[0], values=np.array(values), labels=labels, shares=np.array(shares), **parameters
        )

    def to_rows(self) -> list[TrainingRow]:
        rows = zip(self.values.tolist(), self.labels, self.shares.tolist(), strict=True)
        return [TrainingRow(self.feature_names, *row) for row in rows]

    @abstractmethod
    def predict(self, rows: Sequence[list[float]], left_out: Sequence[int | None]) -> list[RowPrediction]:
        """`left_out` holds, for each row, None or the index of the training row that it must be predicted without."""

    def estimate_share(self, label: str, row: list[float], left_out: int | None = None) -> float:
        """If `label` covers several scores, return the mean share of the nearest training rows with that label."""
        if len(self._shares_by_label[label]) == 1:
            return float(self._shares_by_label[label][0])
        indices = self._indices_by_label[label][self._indices_by_label[label] != left_out]
        distances = (np.abs(self.values[indices] - row) / self._feature_ranges).sum(axis=1)
        nearest = indices[np.argsort(distances, kind="stable")[: self.share_neighbour_count]]
        return round(float(self.shares[nearest].mean()), 6)

    @cached_property
    def label_set(self) -> LabelSet:
        """The labels, spelled as in the training data."""
        by_label = self._shares_by_label.items()
        custom = {label: float(shares.mean()) for label, shares in by_label if LabelSet().get_share(label) is None}
        return LabelSet(custom | {label: 0.0 for label, shares in by_label if not shares.any()}, self.labels)

    @cached_property
    def _indices_by_label(self) -> dict[str, IntArray]:
        labels = np.array(self.labels)
        return {label: np.flatnonzero(labels == label) for label in dict.fromkeys(self.labels)}

    @cached_property
    def _shares_by_label(self) -> dict[str, FloatArray]:
        return {label: np.unique(self.shares[indices]) for label, indices in self._indices_by_label.items()}

    @cached_property
    def _feature_ranges(self) -> FloatArray:
        return np.ptp(self.values, axis=0).clip(1e-9)


class FeatureGrader[S: FeatureGraderState](Learner[TrainingRow | None, S]):
    """An empty answer is graded as incorrect, and is not used for training."""

    state_version = 2

    features = FeatureRows()
    gold = Reads(GoldGrade, optional=True)
    grades = Writes(TargetGrade)

    use: tuple[str, ...] = Field(("*",), min_length=1)
    """The features to grade by: their names, patterns such as stts.*, or types such as ComicFeatures."""

    def collect(self, cas: Cas) -> TrainingRow | None:
        gold, table = self.gold.first(cas), self.features(cas, self.use)
        if not (gold and gold.label and table.values and self.gold.text(cas).strip()):
            return None
        # A correct answer needs to match only one target, so the row with the most overlap represents it.
        return TrainingRow(table.names, max(table.values.values(), key=sum), gold.label, gold.share)

    def refine(self, state: S, records: Sequence[TrainingRow | None]) -> S:
        return self.fit([*state.to_rows(), *records]) if any(records) else state

    def apply(self, state: S, cases: Sequence[Cas]) -> None:
        self.write_grades(state, cases, [self.features(cas, self.use) for cas in cases], [None] * len(cases))

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        return fields | {"feature_version": 1, "share_neighbour_count": 10}

    def write_grades(
        self, state: S, cases: Sequence[Cas], tables: Sequence[FeatureTable], left_out: Sequence[int | None]
    ) -> None:
        """`left_out` holds, for each CAS, None or the index of the training row that it must be graded without."""
        rows: list[list[float]] = []
        destinations, row_left_out = [], []
        for cas, table, index in zip(cases, tables, left_out, strict=True):
            if not self.grades.text(cas).strip():
                incorrect = state.label_set.incorrect
                self.grades.extend(cas, [TargetGrade(target, incorrect, 0.0, 1.0) for target in table.values])
                continue
            check_feature_names(table.names, state.feature_names)
            destinations += [(cas, target) for target in table.values]
            rows += table.values.values()
            row_left_out += [index] * len(table.values)
        predictions = state.predict(rows, row_left_out) if rows else []
        for (cas, target), prediction in zip(destinations, predictions, strict=True):
            self.grades.add(cas, TargetGrade(target, *prediction))
