"""Exports the features of answers as a table, for other learners."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Unpack

from pandas import DataFrame

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.feature_rows import FeatureRows
from cas_pipeline.assessment.grading.session import (
    AnswerInputs,
    GradingOptions,
    GradingSession,
    PipelineSource,
    select_training_answers,
)
from cas_pipeline.batch.checkpoints import CheckpointStore, open_checkpoints
from cas_pipeline.batch.csv_output import get_failure_list_name, write_failure_list, write_table
from cas_pipeline.batch.inputs import list_input_paths
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.job import Job
from cas_pipeline.errors import UserError
from cas_pipeline.io.outputs import open_output_file
from cas_pipeline.layers.assessment import FeatureSet

_METADATA_COLUMNS = ("id", "target_id", "label", "score", "error")
_ARFF_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"})

type _Row = Mapping[str, object]


def features(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    out: str | Path | None = None,
    pipeline: PipelineSource = None,
    **options: Unpack[GradingOptions],
) -> DataFrame:
    """Compute the features that a pipeline's grader would receive.

    Args:
        inputs: Answers, as for `read_answers`.
        language: The language code; optional with `model`.
        out: A .csv or .arff file to write.
        pipeline: A built-in name, a descriptor's path or a pipeline; by default the model's, or else `standard`.
        **options: The options of `grade`.

    Returns:
        One row per answer with `id`, the features, and the teacher's `label` and `score`. If several targets are
        selected, each has a row and a `target_id`. A failed answer has its cause in `error`.

    Raises:
        UserError: If `out` has another suffix, or the pipeline writes no features.

    Example:
        `features("examples/leseverstehen.csv", "de", pipeline="comic", out="features.arff")`
    """
    if out is not None and Path(out).suffix.lower() not in (".csv", ".arff"):
        raise UserError("The name of a feature file must end in .csv or .arff.", out, code="invalid-output-suffix")
    session = GradingSession(pipeline, language, options)
    if out is None:
        rows, columns, _ = _compute_table(session, inputs, None)
        return DataFrame(rows, columns=columns)
    path, failures_name = Path(out), get_failure_list_name(out)
    with (
        open_output_file(path, "features", list_input_paths(inputs, pipeline, options), [failures_name]) as output,
        open_checkpoints(out) as checkpoints,
    ):
        rows, columns, failures = _compute_table(session, inputs, checkpoints)
        if path.suffix.lower() == ".csv":
            write_table(output, path.name, rows, columns)
        else:
            output.write(path.name, "\n".join(_format_arff(session.pipeline.name, rows, columns)) + "\n")
        write_failure_list(output, failures, failures_name)
    return DataFrame(rows, columns=columns)


def get_failure_causes(table: DataFrame) -> dict[str, str]:
    """Return the error of each failed answer in a result of `features`, by id."""
    return table.set_index("id")["error"].dropna().to_dict() if "error" in table else {}


def _compute_table(
    session: GradingSession, inputs: AnswerInputs, checkpoints: CheckpointStore | None
) -> tuple[list[_Row], list[str], dict[str, Failure]]:
    """Return the rows in input order, their columns, and the failures by id."""
    step_count = session.find_last_writer(FeatureSet, "export features") + 1
    answers = session.read_answers(inputs)
    with session.start_runner(answers, checkpoints, step_count) as runner:
        if not (states := session.config.states):
            jobs, _ = runner.annotate_answers(select_training_answers(runner.flow.pipeline, answers))
            states = runner.flow.fit(list(jobs.values()))
        results = {answer.id: result for answer, result in runner.process_answers(answers, states, _extract_rows)}
    failures = {answer.id: result for answer in answers if isinstance(result := results[answer.id], Failure)}
    rows: list[_Row] = []
    for answer in answers:
        gold, result = answer.judgement, results[answer.id]
        metadata = {"id": answer.id, "label": gold and gold.label, "score": gold and gold.score}
        rows += [{**metadata, **row} for row in ([{"error": result.cause}] if isinstance(result, Failure) else result)]
    names = dict.fromkeys(name for row in rows for name in row if name not in _METADATA_COLUMNS)
    id_columns = ["id", "target_id"] if len(rows) > len(answers) else ["id"]
    return rows, [*id_columns, *names, "label", "score", *(["error"] if failures else [])], failures


def _extract_rows(flow: Flow, answer: Answer, job: Job) -> list[_Row]:
    names, values = FeatureRows()(job.cas)
    return [{"target_id": target and target.id, **dict(zip(names, row, strict=True))} for target, row in values.items()]


def _format_arff(relation: str, rows: Sequence[_Row], columns: Sequence[str]) -> Iterator[str]:
    """Yield the lines, with the label last, which Weka uses as the class. Ids and scores would leak it."""
    names = [name for name in columns if name not in _METADATA_COLUMNS]
    classes = sorted({str(row["label"]) for row in rows if row["label"]}) or ["correct", "incorrect"]
    yield f"@relation {_quote_arff(relation)}\n"
    yield from (f"@attribute {_quote_arff(name)} numeric" for name in names)
    yield f"@attribute label {{{','.join(map(_quote_arff, classes))}}}\n\n@data"
    for row in rows:
        label = _quote_arff(str(row["label"])) if row["label"] else "?"
        yield ",".join([*(str(row.get(name, "?")) for name in names), label])


def _quote_arff(text: str) -> str:
    return f"'{text.translate(_ARFF_ESCAPES)}'"
