"""Finds the answers that share passages with sources or with each other."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

lazy from pandas import DataFrame

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.grading.session import AnswerInputs, GradingOptions, GradingSession, PipelineSource
from cas_pipeline.assessment.readers import get_input_paths
from cas_pipeline.assessment.reports import render_report
from cas_pipeline.batch.checkpoints import CheckpointStore, open_checkpoints
from cas_pipeline.batch.csv_output import FAILURES_FILE, write_failure_list, write_table
from cas_pipeline.batch.inputs import list_input_paths
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.io.discovery import find_text_files
from cas_pipeline.io.outputs import open_output_directory
from cas_pipeline.layers.style import SharedPassage
from cas_pipeline.reuse.matches import MATCH_COLUMNS, Match, build_matches, extract_passages, split_passage


@dataclass(frozen=True)
class PlagiarismResult:
    answers: Sequence[Answer]
    matches: Sequence[Match]
    """By descending word count."""
    failures: dict[str, Failure]

    @property
    def involved_ids(self) -> set[str]:
        return {answer.id for match in self.matches for answer in (match.answer, match.classmate) if answer}


def plagiarism(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    sources: str | Path | Iterable[str | Path] = (),
    out: str | Path | None = None,
    pipeline: PipelineSource = None,
    **options: Unpack[GradingOptions],
) -> DataFrame:
    """Find passages that answers share with sources, with their reading text or with each other.

    Args:
        inputs: Answers as for `read_answers`, tables with only a column `answer`, or text files.
        language: The language code; optional with `model`.
        sources: Text files, or directories of them, that may have been copied.
        out: A directory for matches.csv and report.html.
        pipeline: A pipeline to use instead of `plagiarism`.
        **options: The options of `grade`. A `model` holds the answers of an earlier class.

    Returns:
        One row per answer and other text, by descending number of shared words. A failed answer has a row with its
        cause in `error`.

    Raises:
        UserError: If an input or a source cannot be read.

    Example:
        `plagiarism("examples/leseverstehen.csv", "de", sources="examples/shouting/letter.txt")`
    """
    result = detect_plagiarism(inputs, language, sources=sources, out=out, pipeline=pipeline, **options)
    rows = [match.to_row() for match in result.matches]
    rows += [{"id": answer_id, "error": failure.cause} for answer_id, failure in result.failures.items()]
    return DataFrame(rows, columns=[*MATCH_COLUMNS, *(["error"] if result.failures else [])])


def detect_plagiarism(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    sources: str | Path | Iterable[str | Path] = (),
    out: str | Path | None = None,
    pipeline: PipelineSource = None,
    **options: Unpack[GradingOptions],
) -> PlagiarismResult:
    """Like `plagiarism`, but return the matches with their passages."""
    if source_paths := get_input_paths(sources):
        find_text_files(source_paths)  # Rejects an invalid path before any processing.
        options["bind"] = {**options.get("bind", {}), "sources": os.pathsep.join(map(str, source_paths))}
    session = GradingSession(pipeline or (None if options.get("model") else "plagiarism"), language, options)
    session.find_last_writer(SharedPassage, "find plagiarism", "plagiarism")
    if out is None:
        return check_answers(session, session.read_texts(inputs))
    input_paths = list_input_paths([inputs, source_paths], pipeline, options)
    with (
        open_output_directory(out, "plagiarism", input_paths, ["matches.csv", "report.html", FAILURES_FILE]) as output,
        open_checkpoints(out) as checkpoints,
    ):
        result = check_answers(session, session.read_texts(inputs), checkpoints)
        write_table(output, "matches.csv", (match.to_row() for match in result.matches), MATCH_COLUMNS)
        write_failure_list(output, result.failures)
        with output.stage_file("report.html") as path:
            context = {"language": session.language, "split_passage": split_passage}
            render_report("plagiarism.html", path, __package__, result=result, **context)
    return result


def check_answers(
    session: GradingSession, answers: Sequence[Answer], checkpoints: CheckpointStore | None = None
) -> PlagiarismResult:
    with session.start_runner(answers, checkpoints) as runner:
        jobs, _ = runner.annotate_answers(answers)
        states = runner.flow.fit(list(jobs.values()), session.config.states)
        results = [(answer.id, result) for answer, result in runner.process_answers(answers, states, extract_passages)]
    failures = {answer_id: result for answer_id, result in results if isinstance(result, Failure)}
    passages = {answer_id: result for answer_id, result in results if not isinstance(result, Failure)}
    return PlagiarismResult(answers, build_matches(answers, passages), failures)
