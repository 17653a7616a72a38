"""The entry point for grading, which the command line, the Python API, the exam site and the recommender share."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypedDict

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.kinds import check_pipeline_kinds, list_engine_kinds
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.grading.active_learning import correct_typos, rank_answers
from cas_pipeline.assessment.grading.agreement import apply_stopping_rule
from cas_pipeline.assessment.grading.audit import select_audit_ids
from cas_pipeline.assessment.grading.duplicates import propagate_grades
from cas_pipeline.assessment.grading.held_out import FittingPlan
from cas_pipeline.assessment.grading.prediction import (
    GradePrediction,
    create_failed_prediction,
    read_prediction,
    read_ungraded_prediction,
)
from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason
from cas_pipeline.assessment.grading.runner import AnswerRunner
from cas_pipeline.assessment.grading.target_agreement import parse_agreement
from cas_pipeline.assessment.readers import TableSource, read_answers, read_texts
from cas_pipeline.batch.checkpoints import CheckpointStore
from cas_pipeline.batch.config import PipelineConfig, PipelineOptions, split_options
from cas_pipeline.batch.inputs import SerializedCas
from cas_pipeline.batch.runner import Runner, RunOptions, estimate_size
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.cas import INITIAL_VIEW, Structure
from cas_pipeline.cas.layer import Layer
from cas_pipeline.engine import Learner, Pipeline, Step
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.job import Job
from cas_pipeline.errors import FatalError, OptionRef, UserError
from cas_pipeline.languages import get_language
from cas_pipeline.layers.assessment import ComicFeatures, Grade, GradeScale, OverlapFeatures
from cas_pipeline.layers.ontology import GoldStatement
from cas_pipeline.notes import add_note

DEFAULT_PIPELINE = "standard"
_NO_REFERENCE = "The question has no target, no rubric and no graded answer. Add one of them."
_NO_CONFIRMED_GRADES = "The pipeline has no grades to learn from until the teacher's outdated grades are confirmed."

type AnswerInputs = TableSource | Sequence[TableSource]
type PipelineSource = str | Path | Pipeline | None


class ReadingOptions(TypedDict, total=False):
    """The keyword arguments of `read_answers`."""

    encoding: str | None
    labels: Mapping[str, float]
    """Additional labels with their share of the points."""
    questions: TableSource | None
    """The answer key."""
    columns: Mapping[str, str]
    """For a standard column such as `answer`, its header in the table."""
    four_labels: bool
    disputed: bool


class ReviewOptions(TypedDict, total=False):
    agreement: float | str | None
    """The share of all answers whose final points are to equal the teacher's; 0.97 by default."""


class GradingOptions(PipelineOptions, RunOptions, ReadingOptions, ReviewOptions, total=False):
    """The options of a `GradingSession`: for the pipeline, for the workers, for reading and for review."""


class _AnswerResult(NamedTuple):
    prediction: GradePrediction
    corrected_text: str
    cas: SerializedCas | None = None


class GradingSession:
    """A pipeline that is configured and checked for answers in one language.

    Args:
        pipeline: A built-in name, a descriptor's path or a pipeline. None stands for the model's, or else `standard`.
        language: The language of the answers; optional if `options` has a model.
        options: The options for the pipeline, the workers and reading.

    Raises:
        UserError: An option is unknown, the language is missing, or the pipeline is invalid for the language.

    Example:
        session = GradingSession("standard", "de", {})
        predictions = session.grade_answers(session.read_answers("answers.csv"))
    """

    def __init__(self, pipeline: PipelineSource, language: str | None, options: GradingOptions) -> None:
        pipeline_options, self._run_options, self.reading_options, review_options = split_options(
            options, PipelineOptions, RunOptions, ReadingOptions, ReviewOptions
        )
        self.agreement = parse_agreement(review_options.get("agreement"))
        source = pipeline or (None if options.get("model") else DEFAULT_PIPELINE)
        self.config = PipelineConfig(source, language, **pipeline_options)
        if not self.config.language:
            raise UserError(
                "The language of the answers is not known.",
                code="missing-language",
                remedy=t"Give {OptionRef('language')} with a code such as de, en or tr.",
            )
        get_language(self.config.language)  # Rejects an unknown code before the pipeline is loaded.
        self.language, self.pipeline = self.config.language, self.config.pipeline
        self.pipeline.check(self.language)
        self.kinds = list_engine_kinds(self.pipeline)
        self.has_stopping_rule = GradeScale.uima_name in _list_written_types(self.pipeline)
        if review_options.get("agreement") is not None and not self.has_stopping_rule:
            name = self.pipeline.name
            raise UserError(
                t"The pipeline '{name}' has no calibrated confidence, which {OptionRef('agreement')} requires.",
                code="uncalibrated-pipeline",
                remedy=t"Leave it out, or use a pipeline such as {DEFAULT_PIPELINE}.",
            )
        _note_missing_parser(self.pipeline, self.language)

    def read_answers(self, inputs: AnswerInputs) -> list[Answer]:
        """Return the answers in `inputs`, and add a note if some of their grades are outdated."""
        answers = read_answers(inputs, self.language, custom_kinds=self.kinds, **self.reading_options)
        note_outdated_grades(answers)
        return answers

    def read_texts(self, inputs: AnswerInputs) -> list[Answer]:
        """Return the answers in `inputs` without requiring a question or a target."""
        return read_texts(inputs, self.language, **self.reading_options)

    def grade_answers(
        self,
        answers: Sequence[Answer],
        *,
        predict_graded: bool = True,
        checkpoints: CheckpointStore | None = None,
        write_cas: Callable[[Answer, SerializedCas], None] | None = None,
    ) -> list[GradePrediction]:
        """Learn from the graded `answers`, and return one prediction per answer, in input order.

        Args:
            answers: Answers with unique ids.
            predict_graded: Whether to predict the graded answers too, which takes a cross-validation.
            checkpoints: Stores finished shards, so that an interrupted run can resume.
            write_cas: Receives the finished CAS of each answer that has not failed.

        Raises:
            UserError: There is nothing to grade by, or the pipeline needs training data and there is none.
        """
        if not self.config.stored_model:
            _check_references(answers)
        results, plan = dict[str, _AnswerResult](), self._plan_fitting(answers, predict_graded)
        # Outdated grades can only be confirmed in the output, so it is written even if there is no training data.
        if any(answer.outdated_judgement for answer in answers) and not self._has_training_data(answers):
            failed = create_failed_prediction(_NO_CONFIRMED_GRADES, "no-graded-answers")
            results = {answer.id: _AnswerResult(failed, answer.plain_text) for answer in answers}
        else:
            for answer, result in self._run_pipeline(answers, write_cas is not None, plan, checkpoints):
                if isinstance(result, Failure):
                    result = _AnswerResult(_convert_failure(answer, result), answer.plain_text)
                if write_cas and result.cas:
                    write_cas(answer, result.cas)
                results[answer.id] = result._replace(cas=None)
        return self._finish_predictions(answers, [results[answer.id] for answer in answers], plan.audit_ids)

    def grade_jobs(self, answers: Sequence[Answer], jobs: Sequence[Job]) -> list[GradePrediction]:
        """Like `grade_answers`, for a caller that keeps fitted states and has applied them to the answers' `jobs`.

        There is no audit, which needs predictions from a model that has not seen the audited answers.
        """
        return self._finish_predictions(answers, list(map(_read_result, answers, jobs, strict=True)), audit_ids=())

    def regrade_jobs(self, flow: Flow, answers: Sequence[Answer], jobs: Sequence[Job]) -> list[GradePrediction]:
        """Like `grade_answers`, for a caller that has annotated the answers once and grades them repeatedly.

        The `GoldGrade` of each job must be the current judgement of its answer.
        """
        jobs_by_id = {answer.id: job for answer, job in zip(answers, jobs, strict=True)}
        training_jobs = {answer.id: jobs_by_id[answer.id] for answer in select_training_answers(flow.pipeline, answers)}
        graded = [answer for answer in answers if answer.id in training_jobs and answer.judgement]
        plan = self._plan_fitting(answers, predict_graded=False)
        held_out = plan.predict_held_out(flow, graded, training_jobs)
        results = {answer.id: _read_result(answer, jobs_by_id[answer.id]) for answer in held_out}
        remaining = [answer for answer in answers if answer.id not in results]
        states = flow.fit(list(training_jobs.values()), self.config.states)
        flow.apply([jobs_by_id[answer.id] for answer in remaining], states)
        results |= {answer.id: _read_result(answer, jobs_by_id[answer.id]) for answer in remaining}
        return self._finish_predictions(answers, [results[answer.id] for answer in answers], plan.audit_ids)

    def grade_to_cas(self, answers: Sequence[Answer]) -> dict[str, SerializedCas | Failure | None]:
        """Like `grade_answers`, but return each answer's finished CAS by id."""
        plan = self._plan_fitting(answers, predict_graded=True)
        results = self._run_pipeline(answers, serialize_cas=True, plan=plan, checkpoints=None)
        return {answer.id: result if isinstance(result, Failure) else result.cas for answer, result in results}

    def find_last_writer(self, layer: type[Structure], purpose: str, example: str = DEFAULT_PIPELINE) -> int:
        """Return the index of the last step that writes `layer`. `purpose` and `example` are for the error message."""
        required, steps = Layer(INITIAL_VIEW, layer.uima_name), self.pipeline.steps
        for index in reversed(range(len(steps))):
            if any(required.includes(written, self.pipeline.typesystem) for written in steps[index].writes):
                return index
        pipeline, layer_name = self.pipeline.name, layer.__name__
        raise UserError(
            t"The pipeline '{pipeline}' cannot {purpose}: none of its engines writes a {layer_name}. "
            t"Use one that does, such as {example}.",
            code="missing-layer-writer",
        )

    @contextmanager
    def start_runner(
        self, answers: Sequence[Answer], checkpoints: CheckpointStore | None = None, step_count: int | None = None
    ) -> Iterator[AnswerRunner]:
        """Start enough workers for `answers`, on the pipeline or on its first `step_count` steps."""
        check_pipeline_kinds(answers, self.pipeline)
        pipeline = replace(self.pipeline, steps=self.pipeline.steps[:step_count], bindings={})
        with Runner(pipeline, self.language, estimate_size(answers), **self._run_options) as runner:
            answer_runner = AnswerRunner(runner, self.language, checkpoints)
            if self.config.stored_model:
                self.config.stored_model.check_resources(answer_runner.flow.resource_versions)
            yield answer_runner
            answer_runner.add_timings(answer_runner.flow.timings)

    def _finish_predictions(
        self, answers: Sequence[Answer], results: Sequence[_AnswerResult], audit_ids: Container[str]
    ) -> list[GradePrediction]:
        labels = LabelSet.from_answers(answers, self.reading_options.get("labels"))
        predictions = propagate_grades(answers, [result.prediction for result in results], labels)
        if self.has_stopping_rule:
            predictions = apply_stopping_rule(answers, predictions, self.agreement, audit_ids)
        texts = [result.corrected_text for result in results]
        return rank_answers(answers, predictions, texts, audit_ids)

    def _plan_fitting(self, answers: Sequence[Answer], predict_graded: bool) -> FittingPlan:
        audit_ids = select_audit_ids(answers) if self.has_stopping_rule else set()
        return FittingPlan(self.config.states, audit_ids, predict_graded)

    def _has_training_data(self, answers: Sequence[Answer]) -> bool:
        needs_labels = any(map(_is_supervised, self.pipeline.unfitted_steps))
        return not needs_labels or bool(self.config.stored_model or select_labelled_answers(self.pipeline, answers))

    def _run_pipeline(
        self, answers: Sequence[Answer], serialize_cas: bool, plan: FittingPlan, checkpoints: CheckpointStore | None
    ) -> Iterator[tuple[Answer, _AnswerResult | Failure]]:
        if not self._has_training_data(answers):
            pipeline = self.pipeline.name
            raise UserError(
                t"The pipeline '{pipeline}' learns from graded answers, and there are none.",
                code="no-graded-answers",
                remedy=t"Grade some rows in a column 'label' or 'score', or give a trained model with "
                t"{OptionRef('model')}.",
            )
        with self.start_runner(answers, checkpoints) as runner:
            yield from _fit_and_predict(runner, answers, plan, serialize_cas)


def note_outdated_grades(answers: Sequence[Answer]) -> None:
    """Add a note with the number of `answers` whose grades await confirmation, if there are any."""
    if outdated_count := sum(answer.outdated_judgement is not None for answer in answers):
        add_note(
            f"Teacher's grades given for another key or maximum: {outdated_count:,}. They are not used for training "
            "or evaluation until you correct them, or set review to false, in the table that `grade` writes."
        )


def _check_references(answers: Sequence[Answer]) -> None:
    if answers and not any(a.question.targets or a.question.has_rubric or a.latest_judgement for a in answers):
        raise UserError(
            "No question has a target, a rubric or a graded answer.",
            answers[0].source,
            code="missing-targets",
            remedy=t"Add a column target, level_1 or criterion_1, grade some answers in a column score, or give a key "
            t"with {OptionRef('questions')}.",
        )


def _list_written_types(pipeline: Pipeline) -> set[str]:
    return {layer.type for step in pipeline.steps for layer in step.writes}


def _note_missing_parser(pipeline: Pipeline, language_code: str) -> None:
    """Add a note if `pipeline` relies on CoMiC's features alone, and the default model cannot compute them all."""
    written_types = _list_written_types(pipeline)
    if ComicFeatures.uima_name not in written_types or OverlapFeatures.uima_name in written_types:
        return
    bound = {name for step in pipeline.steps for name, location in step.engine.locations.items() if location}
    if not (language := get_language(language_code)).has_default_parser and "spacy" not in bound:
        vectors = "" if "corpus" in bound else " It has no word vectors either, so similarity_match stays 0."
        add_note(
            f"The default model for {language.name} has no parser, so '{pipeline.name}' lacks the chunk and triple "
            f"overlaps of target and learner.{vectors} Supply a {language.name} spaCy model with "
            f"{OptionRef('bind', {'spacy': 'DIRECTORY'})}."
        )


def _is_supervised(step: Step) -> bool:
    return isinstance(step.engine, Learner) and step.engine.supervised


def learns_from_grades(pipeline: Pipeline) -> bool:
    return any(map(_is_supervised, pipeline.learners))


def learns_from_statements(pipeline: Pipeline) -> bool:
    return any(layer.type == GoldStatement.uima_name for step in pipeline.learners for layer in step.reads)


def select_labelled_answers(pipeline: Pipeline, answers: Sequence[Answer]) -> list[Answer]:
    """Return the answers with a grade, or with marked statements if `pipeline` learns from those."""
    uses_statements = learns_from_statements(pipeline)
    return [answer for answer in answers if answer.judgement or (uses_statements and answer.statements)]


def select_training_answers(pipeline: Pipeline, answers: Sequence[Answer]) -> list[Answer]:
    """Return the answers that `pipeline` learns from: all of them if one of its learners is unsupervised."""
    if all(map(_is_supervised, pipeline.learners)):
        return select_labelled_answers(pipeline, answers) if pipeline.learners else []
    return list(answers)


def _fit_and_predict(
    runner: AnswerRunner, answers: Sequence[Answer], plan: FittingPlan, serialize_cas: bool
) -> Iterator[tuple[Answer, _AnswerResult | Failure]]:
    """Keep the CASes of training answers in memory; stream the rest through the worker pool."""
    flow, extract = runner.flow, partial(_extract_result, serialize_cas)

    def extract_results(batch: Sequence[Answer]) -> list[tuple[Answer, _AnswerResult]]:
        if serialize_cas:
            flow.finish_jobs([jobs[answer.id] for answer in batch])
        return [(answer, extract(flow, answer, jobs[answer.id])) for answer in batch]

    training_answers = select_training_answers(flow.pipeline, answers)
    try:
        jobs, failures = runner.annotate_answers(training_answers)
    except UserError as error:
        if isinstance(error, FatalError) or any(answer.question.targets for answer in training_answers):
            raise
        jobs, failures = {}, {}  # The pipeline needs targets, and only answers without one are graded.
    yield from ((answer, failures[answer.id]) for answer in training_answers if answer.id in failures)
    graded = [answer for answer in training_answers if answer.id in jobs and answer.judgement]
    ungraded = [answer for answer in training_answers if answer.id in jobs and not answer.judgement]
    for answer in plan.predict_held_out(flow, graded, jobs):
        yield from extract_results([answer])
    states = plan.stored_states
    if jobs and not all(answer.judgement for answer in answers):
        states = flow.fit(list(jobs.values()), states)
    flow.apply([jobs[answer.id] for answer in ungraded], states)
    yield from extract_results(ungraded)
    remaining = [answer for answer in answers if answer.id not in jobs and answer.id not in failures]
    yield from runner.process_answers(remaining, states, extract, finish_jobs=serialize_cas)


def _extract_result(serialize_cas: bool, _flow: Flow, answer: Answer, job: Job) -> _AnswerResult:
    return _read_result(answer, job)._replace(cas=SerializedCas.from_cas(answer.id, job.cas) if serialize_cas else None)


def _read_result(answer: Answer, job: Job) -> _AnswerResult:
    is_unpredicted = answer.judgement and not job.cas.select(Grade)
    prediction = (read_ungraded_prediction if is_unpredicted else read_prediction)(job.cas, answer.max_score)
    if prediction.review_reason is ReviewReason.NO_REFERENCE and not answer.judgement:
        prediction = create_failed_prediction(_NO_REFERENCE, "missing-target")
    findings = {ReviewReason.EDITED_GRADE: Layer(INITIAL_VIEW, Grade.uima_name) in job.kept_layers}
    prediction = replace(prediction, review_reason=ReviewPolicy().select_reason(findings, prediction.review_reason))
    return _AnswerResult(prediction, correct_typos(job.cas))


def _convert_failure(answer: Answer, failure: Failure) -> GradePrediction:
    """An answer to a question without a target needs no prediction if a teacher has graded it."""
    is_settled = answer.judgement and not answer.question.targets
    return GradePrediction() if is_settled else create_failed_prediction(failure.cause, failure.code)
