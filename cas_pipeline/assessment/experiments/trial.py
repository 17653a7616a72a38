"""Runs one pipeline under one protocol, and keeps its results."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from cas_pipeline.assessment.data.answers import Answer, Judgement, MarkedStatement
from cas_pipeline.assessment.data.feature_rows import FeatureRows
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.experiments.protocol import CURVE_STEP_COUNT, Protocol
from cas_pipeline.assessment.grading.prediction import GradePrediction, read_prediction
from cas_pipeline.cas import INITIAL_VIEW, Cas
from cas_pipeline.cas.layer import Layer
from cas_pipeline.engine.flow import Flow, States
from cas_pipeline.engine.job import Job
from cas_pipeline.layers.assessment import Grade
from cas_pipeline.layers.focus import QuestionType
from cas_pipeline.layers.ontology import Extraction, LearnedStatement, Requirement, RuleStatement, Statement

type Record = dict[str, Any]
"""A row of an output table, or an object in metrics.json."""

_STATEMENT_LAYERS: frozendict[str, type[Extraction]] = frozendict(
    rules=RuleStatement, learning=LearnedStatement, hybrid=Statement
)


@dataclass
class AnswerProperties:
    """The features and the question type of each test answer, by index, from the first pipeline that has them."""

    features: dict[int, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    question_types: dict[int, str] = field(default_factory=dict)

    def add_cas(self, index: int, cas: Cas) -> None:
        names, values = FeatureRows()(cas)
        for grade in cas.select(Grade):
            self.features[index] = dict(zip(names, values.get(grade.target, ()), strict=False)) | self.features[index]
        if cas.find_view("question"):
            for question_type in cas.get_view("question").select(QuestionType)[:1]:
                self.question_types.setdefault(index, question_type.value or "")


class Trial:
    def __init__(self, name: str, flow: Flow, jobs: Sequence[Job], protocol: Protocol, labels: LabelSet) -> None:
        self.name, self.protocol = name, protocol
        self.flow, self.jobs, self._labels = flow, jobs, labels
        self.runs: list[list[GradePrediction]] = []
        """For each seed, one prediction per test answer."""
        written_layers = [layer for step in flow.pipeline.steps for layer in step.writes]
        self.statements: dict[str, dict[int, list[MarkedStatement]]] = {
            implementation: {}
            for implementation, layer in _STATEMENT_LAYERS.items()
            for written in written_layers
            if Layer(INITIAL_VIEW, layer.uima_name).includes(written, flow.pipeline.typesystem)
        }
        """The statements extracted with the first seed, by implementation and answer index."""

    def run_seeds(self, model_states: States, seeds: Sequence[int], properties: AnswerProperties) -> None:
        jobs, has_extractions = [job.fork() for job in self.jobs], False
        for seed in seeds:
            predictions = {}
            for index in self.protocol.apply_flow(self.flow, jobs, model_states, seed):
                predictions[index] = self._read_prediction(index, jobs[index].cas)
                if not self.runs:
                    properties.add_cas(index, jobs[index].cas)
                    has_extractions |= self._collect_statements(index, jobs[index].cas)
            self.runs.append([predictions[index] for index in range(len(self.protocol.test_answers))])
        if not has_extractions:  # The extractors are inactive without an ontology.
            self.statements = {}

    def iter_results(self, run_index: int = 0) -> Iterator[tuple[Answer, Judgement, GradePrediction]]:
        """Yield each test answer that has not failed, with its gold grade and its prediction."""
        for answer, prediction in zip(self.protocol.test_answers, self.runs[run_index], strict=True):
            if answer.judgement and not prediction.error:
                yield answer, answer.judgement, prediction

    def is_correct(self, index: int, prediction: GradePrediction) -> bool:
        judgement = self.protocol.test_answers[index].judgement
        return bool(judgement and judgement.label == prediction.label)

    def compute_learning_curve(self, seed: int) -> list[tuple[int, float]]:
        """Return the accuracy by number of graded training answers, for the sizes at which every fold was fitted."""
        jobs = [job.fork() for job in self.jobs]
        steps: list[list[tuple[int, bool]]] = [[] for _ in range(CURVE_STEP_COUNT)]
        for step, size, index in self.protocol.apply_subsampled(self.flow, jobs, seed):
            steps[step].append((size, self.is_correct(index, self._read_prediction(index, jobs[index].cas))))
        complete = [zip(*results, strict=True) for results in steps[::-1] if results and len(results) == len(steps[0])]
        return [(size, fmean(outcomes)) for sizes, outcomes in complete if (size := round(fmean(sizes)))]

    def _read_prediction(self, index: int, cas: Cas) -> GradePrediction:
        prediction = read_prediction(cas, self.protocol.test_answers[index].max_score)
        return replace(prediction, label=prediction.label and self._labels.get_spelling(prediction.label))

    def _collect_statements(self, index: int, cas: Cas) -> bool:
        """Store the statements in `cas`, and return whether an extractor was active."""
        for implementation, statements in self.statements.items():
            statements[index] = [
                MarkedStatement(statement.begin, statement.end, statement.concept or "", bool(statement.correct))
                for statement in cas.select(_STATEMENT_LAYERS[implementation])
            ]
        return any(statements[index] or cas.select(Requirement) for statements in self.statements.values())
