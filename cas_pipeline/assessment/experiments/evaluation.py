"""Measures how well pipelines agree with a teacher's grades."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

lazy from pandas import DataFrame

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.experiments.breakdown import compute_group_accuracies, get_group_columns, rank_features
from cas_pipeline.assessment.experiments.class_samples import (
    DEFAULT_DRAW_COUNT,
    DEFAULT_QUESTION_COUNT,
    SimulationSettings,
)
from cas_pipeline.assessment.experiments.comparison import Comparison
from cas_pipeline.assessment.experiments.metrics import compute_metrics, run_question_t_tests
from cas_pipeline.assessment.experiments.protocol import Protocol, resolve_method, resolve_seeds
from cas_pipeline.assessment.experiments.simulation import ReviewSimulation, check_starts_ungraded
from cas_pipeline.assessment.experiments.trial import AnswerProperties, Record, Trial
from cas_pipeline.assessment.experiments.variants import create_sessions, read_experiment
from cas_pipeline.assessment.grading.prediction import create_failed_prediction
from cas_pipeline.assessment.grading.runner import AnswerRunner
from cas_pipeline.assessment.grading.session import (
    AnswerInputs,
    GradingOptions,
    GradingSession,
    PipelineSource,
    select_training_answers,
)
from cas_pipeline.batch.checkpoints import open_checkpoints
from cas_pipeline.batch.csv_output import FAILURES_FILE, remove_table, write_failure_list, write_table
from cas_pipeline.batch.inputs import list_input_paths
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.sharing import PipelineGroup
from cas_pipeline.errors import UserError
from cas_pipeline.io.output_directory import OutputDirectory
from cas_pipeline.io.outputs import open_output_directory
from cas_pipeline.layers.assessment import Grade
lazy from cas_pipeline.assessment.experiments.report import write_report

_TRAINING_ID_PREFIX = "training:"
"""Keeps the ids of the training answers distinct from those of a test split."""
_OUTPUT_NAMES = (
    *("comparison.csv", "predictions.csv", "groups.csv", "t-tests.csv", "features.csv", "extractors.csv"),
    *("configurations.csv", "comparison.tex", "comparison.md", "metrics.json", "report.html", FAILURES_FILE),
)


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`. In a notebook, it is displayed as the comparison table."""

    method: str
    metrics: dict[str, Record] = field(repr=False)
    """The metrics by pipeline name, as in metrics.json."""
    rows: list[Record] = field(repr=False)
    """One row per pipeline and test answer, from the first seed."""
    groups: list[Record] = field(repr=False)
    """The micro and macro accuracy per pipeline and group of answers."""
    comparison: Comparison = field(repr=False)

    @property
    def table(self) -> DataFrame:
        """One row per pipeline and baseline, with the applicable metrics, their intervals and their p-values."""
        return DataFrame(self.comparison.to_records()).set_index("pipeline").astype(float)

    @property
    def predictions(self) -> DataFrame:
        return DataFrame(self.rows)

    @property
    def latex(self) -> str:
        return self.comparison.to_latex()

    @property
    def markdown(self) -> str:
        return self.comparison.to_markdown()

    def _repr_markdown_(self) -> str:
        return self.markdown


def evaluate(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    out: str | Path | None = None,
    pipeline: PipelineSource | Sequence[PipelineSource] = None,
    experiment: str | Path | None = None,
    test: AnswerInputs | None = None,
    cv: int | str | None = None,
    seed: int = 0,
    repeats: int | None = None,
    alpha: float = 0.05,
    by: str | Sequence[str] = (),
    simulate: int | Sequence[int] = (),
    draws: int = DEFAULT_DRAW_COUNT,
    question_count: int = DEFAULT_QUESTION_COUNT,
    step: float | None = None,
    **options: Unpack[GradingOptions],
) -> Evaluation:
    """Compare the grades of one or more pipelines with a teacher's, by cross-validation or on a test split.

    Args:
        inputs: Graded answers, as for `read_answers`.
        language: The language code; optional with `model`.
        out: A directory for report.html, metrics.json, predictions.csv, comparison.tex and the other tables.
        pipeline: One or more built-in names, descriptor paths or pipelines. The first is the baseline.
        experiment: A built-in experiment or a TOML file of variants, instead of `pipeline`.
        test: The answers to test on after training on `inputs`, instead of cross-validation.
        cv: A number of folds (10 by default), "loo", "question" or "none".
        seed: The seed for shuffling the folds, and for sampling the simulated tests.
        repeats: The number of consecutive seeds to average over.
        alpha: The level of the significance tests against the baseline.
        by: Columns by whose values the accuracy is also reported.
        simulate: Class sizes, in answers to a question, for which the review loop is simulated on the tested answers.
        draws: The number of simulated tests for each class size.
        question_count: The number of questions in a simulated test.
        step: The points to which the simulation rounds the teacher's and the pipeline's scores.
        **options: The options of `grade`. With `model`, that model is tested without training.

    Returns:
        An `Evaluation` with `metrics`, the DataFrames `table` and `predictions`, and `latex` and `markdown`.

    Raises:
        UserError: If the options conflict, a pipeline is invalid, or there are too few graded answers.

    Example:
        `evaluate("examples/leseverstehen.csv", "de", pipeline=["comic", "tasag"], cv=4).table`
    """
    plan = read_experiment(experiment) if experiment else None
    pipelines = pipeline if isinstance(pipeline, Sequence) and not isinstance(pipeline, str) else [pipeline]
    sessions, group_columns = create_sessions(pipelines, plan, language, options), [by] if isinstance(by, str) else by
    class_sizes = list(simulate) if isinstance(simulate, Iterable) else [simulate]
    simulation = SimulationSettings(class_sizes, draws, question_count, step, seed)
    for session in sessions.values():
        session.find_last_writer(Grade, "grade")
        if class_sizes:
            check_starts_ungraded(session)
    baseline = next(iter(sessions.values()))
    method = resolve_method(cv, plan.cv if plan else None, bool(baseline.config.stored_model), test is not None)
    seeds = resolve_seeds(seed, method, repeats, plan.repeats if plan else None)
    if not 0 < alpha < 1:
        raise UserError(t"The significance level {alpha} is not between 0 and 1.", code="invalid-alpha")
    descriptors = [session.config.source for session in sessions.values()]
    input_paths = list_input_paths([inputs, test, experiment], descriptors, options)
    with ExitStack() as stack:
        output = None
        if out is not None:
            output = stack.enter_context(open_output_directory(out, "evaluate", input_paths, _OUTPUT_NAMES))
        requested = Protocol(method, *_read_splits(list(sessions.values()), inputs, test))
        get_group_columns(requested.test_answers, group_columns)  # Rejects an unknown column before any processing.
        simulation.check_class_sizes(requested.test_answers)
        checkpoints = stack.enter_context(open_checkpoints(out))
        answers = [*requested.test_answers, *requested.training_answers]
        runner = stack.enter_context(baseline.start_runner(answers, checkpoints))
        labels, properties = LabelSet.from_answers(requested.test_answers, options.get("labels")), AnswerProperties()
        trials, failures = _run_trials(runner, sessions, requested, labels, seeds, properties)
        protocol = trials[0].protocol
        description = protocol.describe_method(seeds)
        metrics = compute_metrics(trials, len(requested.test_answers) - len(protocol.test_answers), alpha)
        for trial in trials if class_sizes else ():
            metrics[trial.name]["simulation"] = _simulate_review(sessions[trial.name], trial, simulation)
            runner.add_timings(trial.flow.pop_timings())
        result = Evaluation(
            description,
            metrics,
            [row for trial in trials for row in _build_prediction_rows(trial, requested.test_answers, failures)],
            list(compute_group_accuracies(trials, properties, group_columns)),
            Comparison.from_metrics(metrics, protocol.test_answers, description, alpha),
        )
        if output:
            write_failure_list(output, {row["id"]: row["error"] for row in result.rows if row["error"]} | failures)
            _write_results(output, result, trials, properties, seed, alpha)
    return result


def _read_splits(
    sessions: Sequence[GradingSession], inputs: AnswerInputs, test: AnswerInputs | None
) -> tuple[list[Answer], list[Answer]]:
    """Return the test answers, and the other answers that any of the pipelines can learn from."""
    answers = sessions[0].read_answers(inputs)
    candidates = answers if test is None else sessions[0].read_answers(test)
    if not (test_answers := [answer for answer in candidates if answer.judgement]):
        message = "None of the answers to test on is graded. They need a column 'label' or 'score'."
        raise UserError(message, code="no-graded-answers")
    training_answers = max((select_training_answers(session.pipeline, answers) for session in sessions), key=len)
    if test is None:
        return test_answers, [answer for answer in training_answers if not answer.judgement]
    return test_answers, [replace(answer, id=_TRAINING_ID_PREFIX + answer.id) for answer in training_answers]


def _run_trials(
    runner: AnswerRunner,
    sessions: Mapping[str, GradingSession],
    requested: Protocol,
    labels: LabelSet,
    seeds: Sequence[int],
    properties: AnswerProperties,
) -> tuple[list[Trial], dict[str, Failure]]:
    """Annotate the answers once, and run each pipeline on those that have not failed."""
    group = PipelineGroup([session.pipeline for session in sessions.values()])
    jobs, failures = runner.annotate_for_group(group, [*requested.test_answers, *requested.training_answers])
    protocol = Protocol(
        requested.method if any(head.learners for head in group.heads) else "none",
        [answer for answer in requested.test_answers if answer.id in jobs],
        [answer for answer in requested.training_answers if answer.id in jobs],
    )
    if not protocol.test_answers:
        answer = requested.test_answers[0]
        cause = failures[answer.id].cause
        raise UserError(t"No answer to test on could be analysed. {cause}", answer.source, code="all-answers-failed")
    trials = []
    for (name, session), head in zip(sessions.items(), group.head_indices, strict=True):
        flow = Flow(replace(session.pipeline, types=group.types), session.language, runner.versions[head])
        trials.append(Trial(name, flow, [answer_jobs[head] for answer_jobs in jobs.values()], protocol, labels))
        trials[-1].run_seeds(session.config.states, seeds, properties)
        runner.add_timings(flow.pop_timings())
    return trials, failures


def _simulate_review(session: GradingSession, trial: Trial, settings: SimulationSettings) -> Record:
    answers = trial.protocol.test_answers
    jobs = {answer.id: job for answer, job in zip(answers, trial.jobs, strict=False)}
    return ReviewSimulation(session, trial.flow, jobs, settings).measure_classes(answers)


def _build_prediction_rows(
    trial: Trial, answers: Sequence[Answer], failures: Mapping[str, Failure]
) -> Iterator[Record]:
    predictions = dict(zip((answer.id for answer in trial.protocol.test_answers), trial.runs[0], strict=True))
    for answer in answers:
        prediction = predictions.get(answer.id) or create_failed_prediction(failures[answer.id].cause)
        yield {
            "pipeline": trial.name,
            "id": answer.id,
            "question_id": answer.question.id,
            "question": answer.question.text,
            "answer": answer.text,
            "gold_label": answer.judgement and answer.judgement.label,
            "gold_score": answer.judgement and answer.judgement.score,
            "label": prediction.label,
            "score": None if prediction.score is None else round(prediction.score, 4),
            "confidence": prediction.confidence,
            "review": prediction.review,
            "kind": prediction.kind,
            "evidence": prediction.evidence,
            "error": prediction.error,
        }


def _write_results(
    output: OutputDirectory,
    result: Evaluation,
    trials: Sequence[Trial],
    properties: AnswerProperties,
    seed: int,
    alpha: float,
) -> None:
    t_tests = [row for trial in trials for row in run_question_t_tests(trial)]
    gains = list(rank_features(trials[0].protocol.test_answers, properties))
    write_table(output, "predictions.csv", result.rows)
    write_table(output, "groups.csv", result.groups)
    write_table(output, "comparison.csv", result.comparison.to_records())
    write_table(output, "t-tests.csv", t_tests)
    write_table(output, "features.csv", gains, ["question_type", "answers", "feature", "gain"])
    output.write("comparison.tex", result.latex)
    output.write("comparison.md", result.markdown)
    output.write("metrics.json", json.dumps(result.metrics, indent=2) + "\n")
    statements = {name: record["statements"] for name, record in result.metrics.items() if "statements" in record}
    for table in ("extractors", "configurations"):
        if rows := [{"pipeline": name, **row} for name, tables in statements.items() for row in tables[table]]:
            write_table(output, f"{table}.csv", rows)
        else:
            remove_table(output, f"{table}.csv", "pipeline,")
    with output.stage_file("report.html") as path:
        write_report(path, trials, seed, alpha=alpha, gains=gains, t_tests=t_tests, **vars(result))
