"""Prediction with the fitted parts of the stacked estimator."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.calibration import Calibration, Evidence, Signals, compute_signals
from cas_pipeline.learning.stacked.global_model import GlobalModel
from cas_pipeline.learning.stacked.inputs import GradeDistribution, Hyperparameters, Sample
from cas_pipeline.learning.stacked.kernels import TextNgrams, compute_cosines, extract_ngrams, hash_lemma_ngrams
from cas_pipeline.learning.stacked.ordinal import (
    HeldOutLevels,
    LevelCalibration,
    compute_external_residuals,
    compute_level_signals,
    encode_levels,
)
from cas_pipeline.learning.stacked.question_model import KernelInputs, QuestionEvidence, QuestionModel

MAX_CACHED_MODELS = 50


class Prediction(NamedTuple):
    probabilities: FloatArray
    """One per label."""
    share: float
    threshold: float
    """The confidence below which predictions for this question are unreliable."""
    levels: FloatArray
    """The shares that the question's scale admits; empty if the share is only regressed."""
    level_probabilities: FloatArray
    support: float
    """The maximum over the question's examples of their text similarity times their share."""


class Calibrations(NamedTuple):
    labels: Calibration
    levels: LevelCalibration | None
    """Required only for samples with levels."""

    def interpolate(self, other: Calibrations, weight: float) -> Calibrations:
        levels = self.levels and other.levels and self.levels.interpolate(other.levels, weight)
        return Calibrations(self.labels.interpolate(other.labels, weight), levels)


class HeldOutSignals(NamedTuple):
    """The examples of one question, predicted without their own grades."""

    signals: Signals
    grades: GradeDistribution
    levels: HeldOutLevels


class _Example(NamedTuple):
    sample: Sample
    grade: GradeDistribution
    baseline: GradeDistribution
    """The prediction of the global model."""
    ngrams: TextNgrams


class StackedPredictor:
    """Corrects `global_model` by a model per question, which is built from the training set on first use."""

    def __init__(
        self,
        samples: Sequence[Sample],
        grades: Sequence[GradeDistribution],
        global_model: GlobalModel,
        parameters: Hyperparameters,
    ) -> None:
        self._samples, self._grades = samples, grades
        self._global_model, self._parameters = global_model, parameters
        targets = {sample.question: sample.target_lemmas for sample in samples}
        self._targets, self._target_ngrams = list(targets.values()), list(map(hash_lemma_ngrams, targets.values()))
        self._question_indices = {question: index for index, question in enumerate(targets)}
        self._questions = np.array([self._question_indices[sample.question] for sample in samples])
        self._example_counts = np.bincount(self._questions)
        self._examples: dict[int, list[_Example]] = {}
        self._question_models: dict[tuple[int | None, str, tuple[float, ...]], QuestionModel | None] = {}
        self._shares_by_scale: dict[tuple[float, ...], list[float]] = defaultdict(list)
        for sample, grade in zip(samples, grades, strict=True):
            self._shares_by_scale[sample.levels].append(float(grade.share))

    def predict(self, samples: Sequence[Sample], seen: Calibrations, unseen: Calibrations) -> list[Prediction]:
        """`seen` is the calibration for questions with enough examples, and `unseen` that for questions with none."""
        groups, predictions = defaultdict(list), dict[int, Prediction]()
        for index, sample in enumerate(samples):
            groups[self._question_indices.get(sample.question), sample.target_lemmas, sample.levels].append(index)
        full_count = self._parameters.seen_example_ratio * np.median(self._example_counts[self._questions])
        for (question, *_), indices in groups.items():
            calibrations = seen.interpolate(unseen, min(self._count_examples(question) / full_count, 1))
            results = self._predict_question([samples[index] for index in indices], question, calibrations)
            predictions.update(zip(indices, results, strict=True))
        return [predictions[index] for index in range(len(samples))]

    def predict_held_out(self) -> Iterator[tuple[HeldOutSignals, HeldOutSignals]]:
        """Yield for each question its examples' signals when each is left out, and when the question is left out."""
        for question in range(len(self._targets)):
            samples, grades, baselines, _ = zip(*self._get_examples(question), strict=True)
            model, levels = self._get_question_model(question, samples[0]), samples[0].levels
            assert model is not None
            gold, baseline = GradeDistribution.stack(grades), GradeDistribution.stack(baselines)
            indicators, counts = encode_levels(gold.share, levels), self._get_level_counts(levels)
            remaining_counts = (counts - indicators, len(samples) - 1), (counts - indicators.sum(axis=0), 0)
            results = []
            for evidence, remaining in zip(model.predict_held_out(), remaining_counts, strict=True):
                level_signals = compute_level_signals(samples, baseline, evidence, *remaining, self._parameters)
                signals = compute_signals(baseline, evidence.grades)
                results.append(HeldOutSignals(signals, gold, HeldOutLevels(level_signals, indicators)))
            yield results[0], results[1]

    def _predict_question(
        self, samples: Sequence[Sample], question: int | None, calibrations: Calibrations
    ) -> Iterator[Prediction]:
        baseline, levels = self._global_model.predict(samples, question, self._parameters), samples[0].levels
        evidence = self._compute_evidence(samples, question, baseline)
        grades = calibrations.labels.predict(compute_signals(baseline, evidence.grades))
        level_probabilities: FloatArray = np.empty((len(samples), 0))
        threshold = calibrations.labels.threshold
        if levels and calibrations.levels:
            counts = self._get_level_counts(levels), self._count_examples(question)
            signals = compute_level_signals(samples, baseline, evidence, *counts, self._parameters)
            level_probabilities, threshold = calibrations.levels.predict(signals), calibrations.levels.threshold
        supports = evidence.grades.nearest.share
        for probabilities, share, row, support in zip(*grades, level_probabilities, supports, strict=True):
            yield Prediction(probabilities, float(share), threshold, np.array(levels), row, float(support))

    def _compute_evidence(
        self, samples: Sequence[Sample], question: int | None, baseline: GradeDistribution
    ) -> QuestionEvidence:
        if model := self._get_question_model(question, samples[0]):
            ngrams = [extract_ngrams(sample.forms, sample.lemmas) for sample in samples]
            return model.predict(self._build_kernel_inputs(samples, ngrams, question))
        zeros = GradeDistribution(*map(np.zeros_like, baseline))
        return QuestionEvidence(Evidence(zeros, zeros, zeros), np.zeros((3, len(samples), len(samples[0].levels) + 1)))

    def _count_examples(self, question: int | None) -> int:
        return 0 if question is None else int(self._example_counts[question])

    def _get_level_counts(self, levels: tuple[float, ...]) -> FloatArray:
        """Return the number of examples at each of `levels`, among the questions that have this scale."""
        return encode_levels(np.array(self._shares_by_scale.get(levels, [])), levels).sum(axis=0)

    def _build_kernel_inputs(
        self, samples: Sequence[Sample], ngrams: Sequence[TextNgrams], question: int | None
    ) -> KernelInputs:
        coverage = [s.coverage for s in samples if self._question_indices.get(s.question, -1) == question]
        embeddings = np.array([sample.embedding for sample in samples], float)
        features = self._global_model.scaler.scale_features(samples, self._parameters)
        return KernelInputs(ngrams, features, embeddings, np.array(coverage, float))

    def _get_examples(self, question: int) -> list[_Example]:
        if question not in self._examples:
            all_indices = np.flatnonzero(self._questions == question).tolist()
            indices = _sample_evenly(all_indices, self._parameters.max_question_examples)
            samples, grades = [self._samples[i] for i in indices], [self._grades[i] for i in indices]
            baseline = self._global_model.predict(samples, question, self._parameters)
            baselines = map(GradeDistribution, *baseline, strict=True)
            ngrams = [extract_ngrams(sample.forms, sample.lemmas) for sample in samples]
            self._examples[question] = list(map(_Example, samples, grades, baselines, ngrams, strict=True))
        return self._examples[question]

    def _get_question_model(self, question: int | None, sample: Sample) -> QuestionModel | None:
        if (key := (question, sample.target_lemmas, sample.levels)) not in self._question_models:
            if len(self._question_models) > MAX_CACHED_MODELS:
                self._question_models.clear()
            self._question_models[key] = self._build_question_model(*key)
        return self._question_models[key]

    def _build_question_model(self, question: int | None, target: str, levels: Sequence[float]) -> QuestionModel | None:
        """Return None if neither the question nor a question with similar targets has examples."""
        parameters = self._parameters
        similarity = compute_cosines([hash_lemma_ngrams(target)], self._target_ngrams)[0]
        ranking = np.argsort(-similarity, kind="stable").tolist()
        related = [i for i in ranking if i != question and similarity[i] > parameters.min_question_similarity]
        pool = ([] if question is None else [question]) + related[: parameters.max_related_questions]
        if not pool:
            return None
        related_limit = parameters.max_related_examples // len(pool)
        groups = [
            self._get_examples(i) if i == question else _sample_evenly(self._get_examples(i), related_limit)
            for i in pool
        ]
        samples, grades, baselines, ngrams = zip(*(example for group in groups for example in group), strict=True)
        targets = [self._target_ngrams[i] for i in pool]
        members = np.repeat(np.arange(len(pool)), list(map(len, groups)))
        gold, baseline = GradeDistribution.stack(grades), GradeDistribution.stack(baselines)
        external_residuals = np.nan_to_num(compute_external_residuals(samples, baseline))
        return QuestionModel(
            examples=self._build_kernel_inputs(samples, ngrams, question),
            grades=gold,
            baseline=baseline,
            example_similarity=compute_cosines(targets, targets).round(6)[np.ix_(members, members)],
            question_similarity=similarity[pool].round(6)[members],
            parameters=parameters,
            further_outputs=np.column_stack([encode_levels(gold.share, levels), external_residuals]),
        )


def _sample_evenly[T](items: list[T], limit: int) -> list[T]:
    return items if len(items) <= limit else [items[i] for i in np.linspace(0, len(items) - 1, limit).astype(int)]
