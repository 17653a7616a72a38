from collections.abc import Sequence
from math import sumprod

from pydantic import Field
lazy from scipy.special import logit

from cas_components.llm.context import ContextReader
from cas_components.llm.examples import ExampleState, Record
from cas_components.llm.prompts import Example
from cas_components.llm.scoring import AnswerScores, Request, score_answers
from cas_components.llm.settled import SettledAnswerTest
from cas_components.resources.language_model import LanguageModel
from cas_pipeline.assessment.data.normalization import normalize_answer
from cas_pipeline.cas import Cas, DoubleArray, StringArray
from cas_pipeline.engine import Learner, Reads, Uses, Writes
from cas_pipeline.layers.assessment import GoldGrade, SelectedTarget
from cas_pipeline.layers.llm import LlmCriterionEstimate, LlmDistribution, LlmFailure, LlmFeatures, LlmWarning

FEATURE_NAMES = [f"llm.{name}" for name in ("called", "share", "full_logit", "zero_logit", "examples")]
MAX_LOGIT = 8.0
MAX_EXAMPLE_LENGTH = 1_500
"""In characters. A longer answer would take the context from the other examples."""


class LlmJudge(Learner[Record | None, ExampleState]):
    """Asks a language model for each answer's points, and whether it meets each criterion.

    The prompt has the question, the reading text, the targets, the rubric and a few graded answers. The model is not
    called for an answer that a kind or a safe rule settles, or that gives instructions to the grader.
    """

    pretrained = True
    single_process = True
    excludes_own_label = True

    read_context = ContextReader()
    is_settled = SettledAnswerTest()
    selections = Reads(SelectedTarget)
    gold = Reads(GoldGrade, optional=True)
    warnings = Reads(LlmWarning, optional=True)
    distributions = Writes(LlmDistribution)
    features = Writes(LlmFeatures)
    estimates = Writes(LlmCriterionEstimate)
    failures = Writes(LlmFailure)
    llm = Uses(LanguageModel)

    examples: int = Field(4, ge=0)
    """The maximum number of graded answers in a prompt."""

    def collect(self, cas: Cas) -> Record | None:
        """A grade from the review loop is no example, since a new example would invalidate all cached results."""
        gold, text = self.gold.first(cas), self._read_answer(cas)
        if not gold or not gold.label or gold.origin or len(text) > MAX_EXAMPLE_LENGTH or self._is_skipped(cas):
            return None
        return Record(self.read_context(cas).compute_checksum(), Example(text, gold.share))

    def fit(self, records: Sequence[Record | None]) -> ExampleState:
        return self.refine(ExampleState(), records)

    def refine(self, state: ExampleState, records: Sequence[Record | None]) -> ExampleState:
        return state.add_questions(filter(None, records), self.examples)

    def apply(self, state: ExampleState, cases: Sequence[Cas]) -> None:
        requests = [None if self._is_skipped(cas) else self._create_request(state, cas) for cas in cases]
        language = cases[0].language
        results = score_answers(self.llm(language).backend, set(filter(None, requests)), language)
        for cas, request in zip(cases, requests, strict=True):
            result = results[request] if request else None
            if isinstance(result, AnswerScores):
                self._write_scores(cas, result)
            elif result:
                self.failures.add(cas, LlmFailure(0, len(self.selections.text(cas)), "unscored", result))
            values = _compute_features(result) if isinstance(result, AnswerScores) else [0.0] * len(FEATURE_NAMES)
            for selection in self.selections(cas):
                self.features.add(cas, LlmFeatures(selection.target, StringArray(FEATURE_NAMES), DoubleArray(values)))

    def _read_answer(self, cas: Cas) -> str:
        return normalize_answer(self.selections.text(cas))

    def _create_request(self, state: ExampleState, cas: Cas) -> Request:
        context, text = self.read_context(cas), self._read_answer(cas)
        return Request(context, text, state.select_examples(context.compute_checksum(), text)[: self.examples])

    def _is_skipped(self, cas: Cas) -> bool:
        return self.is_settled(cas) or bool(self.warnings(cas))

    def _write_scores(self, cas: Cas, scores: AnswerScores) -> None:
        probabilities = [round(probability, 6) for probability in scores.probabilities]
        self.distributions.add(cas, LlmDistribution(DoubleArray(list(scores.shares)), DoubleArray(probabilities)))
        for criterion, probability in zip(self.read_context.list_criteria(cas), scores.criteria, strict=True):
            self.estimates.add(cas, LlmCriterionEstimate(0, 0, criterion, round(probability, 6)))


def _compute_features(scores: AnswerScores) -> list[float]:
    probabilities = scores.probabilities
    share = sumprod(scores.shares, probabilities)
    logits = logit([probabilities[-1], probabilities[0]]).clip(-MAX_LOGIT, MAX_LOGIT)
    return [round(float(value), 4) for value in (1, share, *logits, scores.example_count)]
