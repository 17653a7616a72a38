from typing import Annotated

from typer import Argument, Option

from cas_pipeline.cli.options import (
    DocumentsArgument,
    GroupOption,
    OutputDirectoryOption,
    TypeSystemOption,
    add_option_groups,
    parse_pipeline_options,
    parse_runner_options,
)
from cas_pipeline.cli.output import finish_run
lazy from cas_pipeline.running import run as run_pipeline


@add_option_groups(parse_pipeline_options, parse_runner_options)
def run(
    descriptor: Annotated[str, Argument(metavar="DESCRIPTOR", help="A descriptor's path or a built-in name.")],
    out: OutputDirectoryOption,
    inputs: DocumentsArgument = None,
    typesystem: TypeSystemOption = None,
    start: Annotated[str | None, Option("--from", metavar="KEY", help="Starts with this delegate.")] = None,
    until: Annotated[str | None, Option(metavar="KEY", help="Stops after this delegate.")] = None,
    replace: Annotated[
        list[str] | None, Option(metavar="LAYER", help="Deletes this layer, whoever wrote it, and recomputes it.")
    ] = None,
    **options: GroupOption,
) -> None:
    """Run a pipeline over documents, and write them as XMI."""
    options |= {"typesystem": typesystem, "start": start, "until": until, "replace": replace or ()}
    finish_run(run_pipeline(descriptor, inputs or (), out=out, **options), out, options["timings"])
