from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cas_pipeline.cli.options import AnswersArgument, PipelineOption, add_grading_options
from cas_pipeline.cli.output import finish_command, format_count, print_message
lazy from cas_pipeline.assessment import api


@add_grading_options
def train(
    inputs: AnswersArgument,
    out: Annotated[Path, Option(metavar="MODEL", help="The directory to write the model to.")],
    pipeline: PipelineOption = None,
    **options: Any,
) -> None:
    """Train a model on graded answers. With --model, add them to that one."""
    result = api.train(inputs, out=out, pipeline=pipeline, **options)
    print_message(f"Learned from {format_count(result.answers, 'answer')}. The model is in {out}.")
    finish_command(result.failures, "answer", options["timings"])
