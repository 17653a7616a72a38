from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cas_pipeline.cli.options import (
    AgreementOption,
    AnswersArgument,
    OutputDirectoryOption,
    PipelineOption,
    add_grading_options,
)
from cas_pipeline.cli.output import finish_command, format_count, print_message
lazy from cas_pipeline.assessment.api import compute_grades
lazy from cas_pipeline.assessment.outputs.grade_table import Row
lazy from cas_pipeline.assessment.outputs.review_status import describe_review_status

MAX_LISTED_ANSWERS = 5


@add_grading_options
def grade(
    inputs: AnswersArgument,
    out: OutputDirectoryOption,
    pipeline: PipelineOption = None,
    xmi: Annotated[bool, Option("--xmi", help="Also writes each answer's CAS into DIR/xmi.")] = False,
    step: Annotated[float | None, Option(metavar="POINTS", help="Rounds scores, to halves with 0.5.")] = None,
    agreement: AgreementOption = None,
    **options: Any,
) -> None:
    """Grade answers, learning from graded rows or a model."""
    result = compute_grades(inputs, out=out, pipeline=pipeline, xmi=xmi, step=step, agreement=agreement, **options)
    _print_summary(result.rows, out)
    print_message("\n".join(describe_review_status(result.estimate, result.is_calibrated)))
    failures = {row["id"]: row["error"] for row in result.rows if row["error"]}
    finish_command(failures, "answer", options["timings"])


def _print_summary(rows: Sequence[Row], output_directory: Path) -> None:
    teacher_count = sum(row["graded_by"] == "teacher" for row in rows)
    model_count = sum(row["graded_by"] == "model" and not row["error"] for row in rows)
    print_message(f"Graded {format_count(model_count, 'answer')} and kept {teacher_count:,} of the teacher's grades.")
    review_count, report_path = sum(row["review"] for row in rows), output_directory / "report.html"
    print_message(f"To review: {review_count:,}. See {report_path}, grades.xlsx and grades.csv.")
    if ranking := sorted((row["grade_next"], row["id"]) for row in rows if row["grade_next"]):
        ids = ", ".join(answer_id for _, answer_id in ranking[:MAX_LISTED_ANSWERS])
        ending = ", ..." if len(ranking) > MAX_LISTED_ANSWERS else "."
        print_message(f"Best graded next (column grade_next): {ids}{ending}")
    if groups := [row["answer_group"] for row in rows if row["answer_group"]]:
        group_count = format_count(len(set(groups)), "group")
        print_message(f"Near-identical (column answer_group): {len(groups):,} answers in {group_count}.")
