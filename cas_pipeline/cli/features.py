from pathlib import Path
from typing import Annotated

from typer import Option

from cas_pipeline.cli.options import AnswersArgument, GroupOption, PipelineOption, add_grading_options
from cas_pipeline.cli.output import finish_command, format_count, print_message
lazy from cas_pipeline.assessment.experiments import feature_export


@add_grading_options
def features(
    inputs: AnswersArgument,
    out: Annotated[Path, Option(metavar="FILE", help="A .csv or .arff file.")],
    pipeline: PipelineOption = None,
    **options: GroupOption,
) -> None:
    """Export the features of answers."""
    table = feature_export.features(inputs, out=out, pipeline=pipeline, **options)
    print_message(f"Wrote {format_count(len(table), 'row')} to {out}.")
    finish_command(feature_export.get_failure_causes(table), "answer", options["timings"])
