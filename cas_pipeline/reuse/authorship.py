"""Attributes texts to known authors."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

lazy from pandas import DataFrame

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.grading.folds import apply_out_of_fold
from cas_pipeline.assessment.grading.session import AnswerInputs, GradingOptions, GradingSession, PipelineSource
from cas_pipeline.batch.checkpoints import CheckpointStore, open_checkpoints
from cas_pipeline.batch.csv_output import get_failure_list_name, write_failure_list, write_table
from cas_pipeline.batch.inputs import list_input_paths
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.cas import get_elements
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.job import Job
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.outputs import open_output_file
from cas_pipeline.layers.style import Attribution

_COLUMNS = ("id", "student", "author", "similarity", "runner_up", "margin", "error")
_FOLD_COUNT = 5


@dataclass(frozen=True)
class Attributions:
    rows: list[dict[str, object]]
    author_count: int
    validated_count: int
    """The number of known texts that were attributed in cross-validation."""
    correct_count: int
    """How many of those were attributed to their author."""
    failures: dict[str, Failure]

    @property
    def table(self) -> DataFrame:
        return DataFrame(self.rows, columns=_COLUMNS)


def authorship(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    known: AnswerInputs,
    out: str | Path | None = None,
    pipeline: PipelineSource = None,
    **options: Unpack[GradingOptions],
) -> Attributions:
    """Attribute each text to the known author with the most similar style.

    Args:
        inputs: The texts to attribute: tables with a column `answer`, or text files.
        language: The language code.
        known: Tables with the columns `student` and `answer`, or a directory with one subdirectory per author.
        out: A .csv file to write.
        pipeline: A pipeline to use instead of `authorship`.
        **options: The options of `grade`, except `model`.

    Returns:
        An `Attributions` whose `table` has one row per text, with `author`, `similarity`, `runner_up` and `margin`.

    Raises:
        UserError: If `known` has fewer than two authors, or one of its texts cannot be analysed.

    Example:
        `authorship("essays", "en", known="known-essays").table`
    """
    if out is not None and Path(out).suffix.lower() != ".csv":
        raise UserError("The name of the output must end in .csv.", out, code="invalid-output-suffix")
    if options.get("model"):
        message, remedy = "Authors are learned from the known texts in each run.", t"Omit {OptionRef('model')}."
        raise UserError(message, code="conflicting-options", remedy=remedy)
    session = GradingSession(pipeline or "authorship", language, options)
    session.find_last_writer(Attribution, "attribute texts", "authorship")
    if out is None:
        return _attribute_texts(session, inputs, known, None)
    input_paths, failures_name = list_input_paths([inputs, known], pipeline, options), get_failure_list_name(out)
    with (
        open_output_file(out, "authorship", input_paths, [failures_name]) as output,
        open_checkpoints(out) as checkpoints,
    ):
        result = _attribute_texts(session, inputs, known, checkpoints)
        write_table(output, Path(out).name, result.rows, _COLUMNS)
        write_failure_list(output, result.failures, failures_name)
    return result


def _attribute_texts(
    session: GradingSession, inputs: AnswerInputs, known: AnswerInputs, checkpoints: CheckpointStore | None
) -> Attributions:
    texts = session.read_texts(inputs)
    samples = [sample for sample in session.read_texts(known) if sample.student and sample.text.strip()]
    if len(authors := {sample.student for sample in samples}) < 2:
        raise UserError(
            "The known texts must be by at least two authors. Name them in a column 'student', or give a directory "
            "with a subdirectory of .txt files for each.",
            code="too-few-authors",
        )
    with session.start_runner([*samples, *texts], checkpoints) as runner:
        jobs, sample_failures = runner.annotate_answers(samples)
        for sample in (sample for sample in samples if sample.id in sample_failures):
            cause = sample_failures[sample.id].cause
            raise UserError(t"This known text cannot be analysed. {cause}", sample.source, code="known-text-failed")
        outcomes = _cross_validate(runner.flow, samples, list(jobs.values()))
        states = runner.flow.fit(list(jobs.values()))
        results = {text.id: result for text, result in runner.process_answers(texts, states, _extract_similarities)}
    rows = [_build_row(text, results[text.id]) for text in texts]
    failures = {text.id: result for text in texts if isinstance(result := results[text.id], Failure)}
    return Attributions(rows, len(authors), len(outcomes), sum(outcomes), failures)


def _cross_validate(flow: Flow, samples: Sequence[Answer], jobs: Sequence[Job]) -> list[bool]:
    """Assign each author's texts to the folds in turn. An author's only text is always in training."""
    text_counts, assigned_counts = Counter(sample.student for sample in samples), Counter[str]()
    folds: dict[int, list[int]] = defaultdict(list)
    for index, sample in enumerate(samples):
        if text_counts[sample.student] > 1:
            assigned_counts[sample.student] += 1
            folds[assigned_counts[sample.student] % _FOLD_COUNT].append(index)
    return [
        next(iter(_extract_similarities(flow, samples[index], jobs[index])), None) == samples[index].student
        for index in apply_out_of_fold(flow, jobs, list(folds.values()))
    ]


def _extract_similarities(flow: Flow, text: Answer, job: Job) -> dict[str, float]:
    """Return the similarity by author, in descending order."""
    for attribution in job.cas.select(Attribution):
        return dict(zip(get_elements(attribution.authors), get_elements(attribution.similarities), strict=True))
    return {}


def _build_row(text: Answer, result: Mapping[str, float] | Failure) -> dict[str, object]:
    row: dict[str, object] = {"id": text.id, "student": text.student}
    if isinstance(result, Failure):
        row["error"] = result.cause
    elif len(result) > 1:
        (author, best), (runner_up, second), *_ = result.items()
        row.update(author=author, similarity=round(best, 4), runner_up=runner_up, margin=round(best - second, 4))
    return row
