"""The stored state of the stacked grader."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from cas_components.grader_models.answer_features import AnswerFeatures, get_llm_share
from cas_components.grader_models.compatibility import FeatureState, check_feature_names
from cas_components.grader_models.label_scale import GoldLabel, GraderParameters, LabelScale
from cas_components.grader_models.levels import LevelIndex, StatedScale
from cas_components.grader_models.priors import Prior, PriorPrediction, select_prior
from cas_pipeline.learning import FloatArray
from cas_pipeline.learning.stacked.calibration import Calibration
from cas_pipeline.learning.stacked.global_model import GlobalModel
from cas_pipeline.learning.stacked.inputs import ArrayModel, GradeDistribution, Hyperparameters, Sample
from cas_pipeline.learning.stacked.ordinal import LevelCalibration
from cas_pipeline.learning.stacked.predictor import Calibrations, Prediction, StackedPredictor
lazy from cas_pipeline.learning.stacked.estimator import StackedEstimator


class Example(NamedTuple):
    """An answer with one row of features for all its targets. Its numbers have single precision."""

    question: str
    text: str
    forms: str
    lemmas: str
    coverage: FloatArray
    features: FloatArray
    """The features for the best target, then their differences to the mean and to the maximum over all targets."""
    embedding: FloatArray
    relation: FloatArray
    prior_logit: np.float32
    prior_share: np.float32

    @classmethod
    def from_answer(cls, answer: AnswerFeatures, prior: PriorPrediction) -> Example:
        best = answer.features[prior.target_index]
        features = np.concatenate([best, answer.features.mean(axis=0) - best, answer.features.max(axis=0) - best])
        strings = answer.question, answer.text, answer.forms, answer.lemmas
        coverage, relation = np.array(answer.coverage, np.float32), answer.relations[prior.target_index]
        arrays = coverage, features.astype(np.float32), answer.embedding, relation
        return cls(*strings, *arrays, np.float32(prior.logit), np.float32(prior.share))


class ExampleTable(ArrayModel):
    """A sequence of `Example`, stored by column."""

    questions: list[str]
    texts: list[str]
    forms: list[str]
    lemmas: list[str]
    coverage_lengths: list[int]
    coverage: np.ndarray
    """The concatenated coverage of all examples."""
    features: np.ndarray
    embeddings: np.ndarray
    relations: np.ndarray
    prior_logits: np.ndarray
    prior_shares: np.ndarray

    @classmethod
    def from_examples(cls, examples: Sequence[Example]) -> Self:
        return cls(
            questions=[example.question for example in examples],
            texts=[example.text for example in examples],
            forms=[example.forms for example in examples],
            lemmas=[example.lemmas for example in examples],
            coverage_lengths=[len(example.coverage) for example in examples],
            coverage=np.concatenate([example.coverage for example in examples]),
            features=np.array([example.features for example in examples]),
            embeddings=np.array([example.embedding for example in examples]),
            relations=np.array([example.relation for example in examples]),
            prior_logits=np.array([example.prior_logit for example in examples]),
            prior_shares=np.array([example.prior_share for example in examples]),
        )

    def to_examples(self) -> list[Example]:
        coverage = np.split(self.coverage, np.cumsum(self.coverage_lengths[:-1], dtype=int))
        strings = self.questions, self.texts, self.forms, self.lemmas
        arrays = self.features, self.embeddings, self.relations, self.prior_logits, self.prior_shares
        return [Example(*row) for row in zip(*strings, coverage, *arrays, strict=True)]


class StackedGraderState(FeatureState):
    """It includes the examples, because a question's kernel is built from them when that question is graded."""

    priors: list[Prior]
    parameters: GraderParameters = Field(default_factory=GraderParameters)
    hyperparameters: Hyperparameters = Field(default_factory=Hyperparameters)
    feature_names: tuple[str, ...] = ()
    target_lemmas: dict[str, str] = {}
    """By question, like `stated_scales`."""
    stated_scales: dict[str, StatedScale] = {}
    golds: list[GoldLabel] = []
    """One per row of `example_table`. If `example_count` is 0, the fields after that table are None."""
    example_table: ExampleTable | None = None
    global_model: GlobalModel | None = None
    seen_calibration: Calibration | None = None
    unseen_calibration: Calibration | None = None
    seen_level_calibration: LevelCalibration | None = None
    unseen_level_calibration: LevelCalibration | None = None

    def add_examples(self, answers: Sequence[AnswerFeatures], golds: Sequence[GoldLabel]) -> Self:
        """Return a state that is fitted on the stored examples and `answers`, with the stored parameters."""
        examples = map(Example.from_answer, answers, self.predict_priors(answers), strict=True)
        state = self._replace_fields(
            feature_names=answers[0].feature_names,
            target_lemmas=self.target_lemmas | {answer.question: answer.target_lemmas for answer in answers},
            stated_scales=self.stated_scales | {answer.question: answer.stated_scale for answer in answers},
            golds=[*self.golds, *golds],
            example_table=ExampleTable.from_examples([*self._examples, *examples]),
        )
        if not state.example_count:
            return state
        estimator = StackedEstimator(**asdict(self.hyperparameters)).fit(*state._build_training_set())
        return state._replace_fields(
            global_model=estimator.global_model_,
            seen_calibration=estimator.seen_calibration_.labels,
            unseen_calibration=estimator.unseen_calibration_.labels,
            seen_level_calibration=estimator.seen_calibration_.levels,
            unseen_level_calibration=estimator.unseen_calibration_.levels,
        )

    def predict_priors(self, answers: Sequence[AnswerFeatures]) -> list[PriorPrediction]:
        for names in {answer.feature_names for answer in answers}:
            check_feature_names(names, self.feature_names or answers[0].feature_names)
        prior = select_prior(self.priors, answers[0].feature_names)
        return [prior.predict(answer, self.parameters) for answer in answers]

    def predict(self, answers: Sequence[AnswerFeatures], priors: Sequence[PriorPrediction]) -> list[Prediction]:
        """Requires a state with examples."""
        assert self.seen_calibration and self.unseen_calibration
        examples = list(map(Example.from_answer, answers, priors, strict=True))
        scales = [answer.stated_scale for answer in answers]
        samples = self._build_samples(examples, [answer.target_lemmas for answer in answers], scales)
        seen = Calibrations(self.seen_calibration, self.seen_level_calibration)
        return self._predictor.predict(
            samples, seen, Calibrations(self.unseen_calibration, self.unseen_level_calibration)
        )

    def get_golds_by_text(self, question: str) -> dict[str, list[GoldLabel]]:
        """Return the teachers' grades for each training answer to `question`."""
        return self._golds_by_question.get(self._resolve_question(question), {})

    def get_analyzed_examples(self, question: str) -> list[tuple[tuple[str, str], float]]:
        """Return the forms and lemmas of each training answer to `question`, with its share of the points."""
        return self._analyzed_examples.get(self._resolve_question(question), [])

    def count_examples(self, question: str) -> int:
        """Return the number of distinct answers to `question` that the models have learned from."""
        return self._example_counts.get(self._resolve_question(question), 0)

    def has_own_examples(self, question: str) -> bool:
        return self.count_examples(question) >= self.parameters.min_question_examples

    def has_informative_examples(self, question: str) -> bool:
        """Return whether the examples of `question` have different shares, or are numerous."""
        examples = self.get_analyzed_examples(question)
        is_varied = any(share != examples[0][1] for _, share in examples)
        return self.count_examples(question) >= (1 if is_varied else self.parameters.min_uniform_examples)

    def has_enough_examples(self, question: str) -> bool:
        """Return whether `question` has `min_question_examples`, or the data has `min_total_examples`."""
        return self.has_own_examples(question) or self.example_count >= self.parameters.min_total_examples

    @cached_property
    def example_count(self) -> int:
        """The number of answers that the models have learned from."""
        return sum(not gold.is_settled for gold in self.golds)

    @cached_property
    def scale(self) -> LabelScale:
        return LabelScale(self.golds, self.parameters)

    @cached_property
    def _level_index(self) -> LevelIndex:
        shares = ((example.question, gold.share) for example, gold in zip(self._examples, self.golds, strict=True))
        return LevelIndex(
            shares, self.stated_scales, self.scale.labels_determine_share, self.parameters.max_level_count
        )

    @cached_property
    def _examples(self) -> list[Example]:
        return self.example_table.to_examples() if self.example_table else []

    @cached_property
    def _predictor(self) -> StackedPredictor:
        assert self.global_model
        return StackedPredictor(*self._build_training_set(), self.global_model, self.hyperparameters)

    @cached_property
    def _golds_by_question(self) -> dict[str, dict[str, list[GoldLabel]]]:
        golds: dict[str, dict[str, list[GoldLabel]]] = {}
        for example, gold in zip(self._examples, self.golds, strict=True):
            golds.setdefault(example.question, {}).setdefault(example.text, []).append(gold)
        return golds

    @cached_property
    def _example_counts(self) -> dict[str, int]:
        return {
            question: sum(not all(gold.is_settled for gold in golds) for golds in golds_by_text.values())
            for question, golds_by_text in self._golds_by_question.items()
        }

    @cached_property
    def _analyzed_examples(self) -> dict[str, list[tuple[tuple[str, str], float]]]:
        examples = defaultdict(list)
        for example, gold in zip(self._examples, self.golds, strict=True):
            examples[example.question].append(((example.forms, example.lemmas), gold.share))
        return examples

    @cached_property
    def _questions_by_checksum(self) -> dict[str, list[str]]:
        questions = defaultdict(list)
        for question in self.target_lemmas:
            questions[question.partition(" ")[0]].append(question)
        return questions

    def _resolve_question(self, question: str) -> str:
        """A question with a different id matches a stored question if exactly one has its checksum."""
        candidates = self._questions_by_checksum.get(question.partition(" ")[0], [])
        return candidates[0] if len(candidates) == 1 else question

    def _build_training_set(self) -> tuple[list[Sample], list[GradeDistribution]]:
        """Answers with equal word forms have equal n-grams and would leak into leave-one-out, so they are merged."""
        groups: dict[tuple[str, str], tuple[Example, list[GoldLabel]]] = {}
        for example, gold in zip(self._examples, self.golds, strict=True):
            if not gold.is_settled:
                groups.setdefault((example.question, example.forms), (example, []))[1].append(gold)
        examples = [example for example, _ in groups.values()]
        scales = [self.stated_scales.get(example.question, StatedScale()) for example in examples]
        samples = self._build_samples(examples, [self.target_lemmas[example.question] for example in examples], scales)
        return samples, [self.scale.encode_golds(golds) for _, golds in groups.values()]

    def _build_samples(
        self, examples: Sequence[Example], target_lemmas: Sequence[str], scales: Sequence[StatedScale]
    ) -> list[Sample]:
        logits, shares = np.array([(example.prior_logit, example.prior_share) for example in examples], float).T
        priors = map(GradeDistribution, *self.scale.encode_priors(logits, shares), strict=True)
        return [
            Sample(
                question=self._resolve_question(example.question),
                target_lemmas=lemmas,
                forms=example.forms,
                lemmas=example.lemmas,
                coverage=example.coverage,
                features=np.append(example.features, [example.prior_logit, example.prior_share]),
                embedding=example.embedding,
                relation=example.relation,
                prior=prior,
                levels=self._level_index.get_levels(self._resolve_question(example.question), scale),
                external_share=get_llm_share(self.feature_names, example.features),
            )
            for example, lemmas, scale, prior in zip(examples, target_lemmas, scales, priors, strict=True)
        ]

    def _replace_fields(self, **changes: object) -> Self:
        """Unlike `model_copy`, this does not copy cached properties."""
        fields: dict[str, Any] = {name: getattr(self, name) for name in type(self).model_fields} | changes
        return type(self)(**fields)
