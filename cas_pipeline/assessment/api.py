"""The operations `grade` and `train`: reading, a `GradingSession`, and writing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Unpack

lazy from pandas import DataFrame

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores
from cas_pipeline.assessment.grading.agreement import AgreementEstimate, estimate_agreement
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.session import (
    AnswerInputs,
    GradingOptions,
    GradingSession,
    PipelineSource,
    learns_from_grades,
    learns_from_statements,
    note_outdated_grades,
    select_labelled_answers,
    select_training_answers,
)
from cas_pipeline.assessment.outputs.grade_directory import GradeDirectory, TablesChangedError, find_table_name
from cas_pipeline.assessment.outputs.grade_table import Row, build_grade_rows, validate_step
from cas_pipeline.assessment.outputs.review_status import describe_review_status
from cas_pipeline.assessment.outputs.table_update import GRADES_XLSX, TABLE_NAMES
from cas_pipeline.assessment.outputs.totals import compute_totals
from cas_pipeline.assessment.outputs.xmi_directory import AnswerXmiWriter
from cas_pipeline.assessment.readers import (
    assign_unique_ids,
    build_table_options,
    expand_inputs,
    get_input_paths,
    read_answers,
)
from cas_pipeline.assessment.readers.maxima import add_max_totals
from cas_pipeline.assessment.readers.question_versions import unify_questions
from cas_pipeline.assessment.reports.grades import write_report
from cas_pipeline.batch.checkpoints import CheckpointStore, open_checkpoints
from cas_pipeline.batch.csv_output import FAILURES_FILE, write_failure_list
from cas_pipeline.batch.inputs import list_input_paths
from cas_pipeline.batch.model import MODEL_FILE, save_model
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.output_directory import OutputDirectory
from cas_pipeline.io.outputs import open_output_directory
from cas_pipeline.layers.assessment import Grade

REPORT_FILE = "report.html"
_SKIP_NOTE = "This output directory is not read as input. To use its grades, name its grades.xlsx."
MAX_PASSES = 10
"""The maximum number of times that one run reads the tables, if they keep being saved while it is in progress."""


class GradeResult(NamedTuple):
    rows: Sequence[Row]
    """The rows of grades.csv."""
    retained_ids: set[str]
    """The ids of those rows that come from earlier runs into the same directory, not from the input."""
    estimate: AgreementEstimate
    is_calibrated: bool
    """Whether the pipeline's confidence, on which the estimated agreement rests, is calibrated."""


def grade(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    out: str | Path | None = None,
    pipeline: PipelineSource = None,
    xmi: bool = False,
    step: float | None = None,
    **options: Unpack[GradingOptions],
) -> DataFrame:
    """Grade the answers that have no grade yet, learning from those that have, and from `model` if one is given.

    Args:
        inputs: Tables, corpora or DataFrames of answers.
        language: The language of the answers; optional with `model`.
        out: A directory for grades.csv, grades.xlsx and report.html. Corrections in its tables are applied.
        pipeline: The name or descriptor of the pipeline.
        xmi: Whether to write each answer's CAS into `out`/xmi.
        step: The points to which the model's scores are rounded.
        options: Options for reading, for the pipeline and for the workers, and the target `agreement`.

    Returns:
        One row per input answer, in input order, with the columns of grades.csv. Its `attrs["estimate"]` has the
        estimated final `agreement` with its interval from `lower` to `upper`, and the numbers of distinct answers:
        `distinct_count`, `graded_count` and `remaining_count`. The review is finished once the last is 0.
        The agreement is meaningful only if `is_calibrated`.

    Raises:
        UserError: An input, an option or a table in `out` is invalid, or `out` cannot be written.

    Example:
        `grade("answers.csv", "de", out="results").query("review")`
    """
    result = compute_grades(inputs, language, out=out, pipeline=pipeline, xmi=xmi, step=step, **options)
    table = DataFrame([row for row in result.rows if row["id"] not in result.retained_ids])
    table.attrs["estimate"] = result.estimate._asdict() | {"is_calibrated": result.is_calibrated}
    return table


def compute_grades(
    inputs: AnswerInputs,
    language: str | None,
    *,
    out: str | Path | None,
    pipeline: PipelineSource,
    xmi: bool,
    step: float | None,
    **options: Unpack[GradingOptions],
) -> GradeResult:
    """Like `grade`, but without importing pandas, which is slow."""
    if xmi and out is None:
        raise UserError(
            t"{OptionRef('xmi', True)} requires an output directory.",
            code="missing-output",
            remedy=t"Give {OptionRef('out')}.",
        )
    session = GradingSession(pipeline, language, options)
    session.find_last_writer(Grade, "grade")
    validate_step(step)
    if out is None:
        answers = session.read_answers(inputs)
        predictions = session.grade_answers(answers)
        return GradeResult(
            build_grade_rows(answers, predictions, step),
            set(),
            estimate_agreement(answers, predictions),
            session.has_stopping_rule,
        )
    # The grade tables may be inputs, because their content is carried over.
    protected_paths = [path for path in get_input_paths(inputs) if not find_table_name(path, Path(out))]
    input_paths = list_input_paths(protected_paths, pipeline, options)
    names = [*TABLE_NAMES, REPORT_FILE, FAILURES_FILE]
    with (
        open_checkpoints(out) as checkpoints,
        open_output_directory(out, "grade", input_paths, names, skip_note=_SKIP_NOTE) as output,
    ):
        return _grade_into_directory(session, expand_inputs(inputs), output, checkpoints, xmi, step)


def _grade_into_directory(
    session: GradingSession,
    inputs: Sequence[Path | DataFrame],
    output: OutputDirectory,
    checkpoints: CheckpointStore | None,
    xmi: bool,
    step: float | None,
) -> GradeResult:
    """Grade, then read the tables again if they were saved meanwhile, and grade again if that changes a judgement."""
    labels, graded_answers = session.reading_options.get("labels"), None
    for _ in range(MAX_PASSES):
        directory = GradeDirectory(output, session.language, get_input_paths(inputs), session.kinds)
        answers = directory.merge_answers(_read_inputs(session, inputs, directory, output.path), labels)
        if answers != graded_answers:
            xmi_writer = AnswerXmiWriter(output, answers if xmi else [])
            write_cas = xmi_writer.write if xmi else None
            predictions = session.grade_answers(answers, checkpoints=checkpoints, write_cas=write_cas)
            graded_answers = answers
        if directory.has_changed():
            continue
        rows = build_grade_rows(answers, predictions, step)
        totals, estimate = compute_totals(answers, rows), estimate_agreement(answers, predictions)
        with suppress(TablesChangedError):
            written_rows = directory.write(rows, totals, describe_review_status(estimate, session.has_stopping_rule))
            write_failure_list(output, _collect_failures(answers, predictions))
            with output.stage_file(REPORT_FILE) as draft:
                name, language = session.pipeline.name, session.language
                write_report(draft, answers, predictions, rows, totals, name, language, session.has_stopping_rule)
            xmi_writer.remove_outdated()
            note_outdated_grades(answers)
            return GradeResult(written_rows, directory.retained_ids, estimate, session.has_stopping_rule)
    raise UserError(
        t"The grade tables were saved {MAX_PASSES} times during this run, and have been left as they are. Close them "
        t"and repeat the command.",
        output.path,
        code="tables-keep-changing",
    )


def _collect_failures(answers: Sequence[Answer], predictions: Sequence[GradePrediction]) -> dict[str, Failure]:
    return {
        answer.id: Failure(prediction.error, code=prediction.error_code)
        for answer, prediction in zip(answers, predictions, strict=True)
        if prediction.error
    }


def _read_inputs(
    session: GradingSession, inputs: Sequence[Path | DataFrame], directory: GradeDirectory, output_path: Path
) -> list[Answer]:
    """Read `inputs`. If the output directory's grades.xlsx is among them, only its sheets of answers are read."""
    options = session.reading_options
    other_inputs = [
        item for item in inputs if not isinstance(item, Path) or find_table_name(item, output_path) != GRADES_XLSX
    ]
    if len(other_inputs) == len(inputs):
        return read_answers(inputs, session.language, custom_kinds=session.kinds, **options)
    questions, columns, encoding = options.get("questions"), options.get("columns"), options.get("encoding")
    table_options = build_table_options(questions, columns, session.language, encoding, custom_kinds=session.kinds)
    answers = add_max_totals(directory.read_workbook_answers(table_options), table_options.key)
    answers += (
        read_answers(other_inputs, session.language, custom_kinds=session.kinds, **options) if other_inputs else []
    )
    return fill_labels_and_scores(unify_questions(list(assign_unique_ids(answers))), options.get("labels"))


@dataclass(frozen=True)
class TrainingResult:
    """The result of `train`."""

    model: Path
    """The model's directory."""
    answers: int
    """The number of answers that the model has learned from."""
    failures: dict[str, str]
    """The cause for each answer that was left out, by its id."""


def train(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    out: str | Path,
    pipeline: PipelineSource = None,
    **options: Unpack[GradingOptions],
) -> TrainingResult:
    """Train a model on graded answers. With the option `model`, add them to that model.

    Args:
        inputs: Tables, corpora or DataFrames of answers.
        language: The language of the answers; optional with `model`.
        out: The directory for the model. A model that is already there is backed up, unless this call retrains it
            on the same or more answers.
        pipeline: The name or descriptor of the pipeline.
        options: Options for reading, for the pipeline and for the workers.

    Returns:
        The model's directory, the number of training answers, and the answers that failed.

    Raises:
        UserError: An input or an option is invalid, no answer is graded, or `out` cannot be written.

    Example:
        `train("graded.csv", "de", out="model")`
    """
    session = GradingSession(pipeline, language, options)
    # If `model` is `out`, the old model is backed up rather than protected as an input.
    input_paths = list_input_paths(inputs, pipeline, {**options, "model": None})
    with open_output_directory(out, "train", input_paths, [MODEL_FILE, FAILURES_FILE]) as output:
        answers = session.read_answers(inputs)
        if learns_from_grades(session.pipeline) and not select_labelled_answers(session.pipeline, answers):
            suffix = ", or mark statements in 'gold_statements'" if learns_from_statements(session.pipeline) else ""
            raise UserError(
                t"None of the answers is graded. Give some a value in a column 'label' or 'score'{suffix}.",
                code="no-graded-answers",
            )
        answers = select_training_answers(session.pipeline, answers)
        with open_checkpoints(out) as checkpoints, session.start_runner(answers, checkpoints) as runner:
            jobs, failures = runner.annotate_answers(answers)
            states = runner.flow.fit(list(jobs.values()), session.config.states)
            example_hashes = {hash_values(answer.question.text, answer.text) for answer in answers}
            save_model(runner.flow, states, output, example_hashes, session.config.stored_model)
            write_failure_list(output, failures)
    causes = {answer_id: failure.cause for answer_id, failure in failures.items()}
    return TrainingResult(Path(out), len(jobs), causes)
