from pathlib import Path
from typing import Annotated

from typer import Argument

from cas_pipeline.cli.output import print_message
lazy from cas_pipeline.descriptor.implementation import import_engine
lazy from cas_pipeline.engine.reference import format_engine_section, get_summary
lazy from cas_pipeline.engine.registry import get_registered_engines


def engines(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="The engine to describe, which may be your own module.Class.")
    ] = None,
) -> None:
    """List the installed engines, or describe one."""
    if name:
        print_message(format_engine_section(import_engine(name, [Path()])))
        return
    engine_classes = get_registered_engines().values()
    width = max(len(engine.__name__) for engine in engine_classes)
    for engine in engine_classes:
        print_message(f"{engine.__name__:{width}}  {get_summary(engine.get_docstring())}")
