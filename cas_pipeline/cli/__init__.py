"""The command line. Each command is a module with a function of the same name, and imports its dependencies lazily."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated
lazy from importlib.metadata import version

lazy import typer

from cas_pipeline.cli.output import format_flag, print_collected_notes, print_message
from cas_pipeline.errors import UserError, option_formatter

COMMANDS = (
    *("grade", "train", "evaluate", "features", "cluster_tags", "plagiarism", "authorship"),
    *("run", "convert", "check", "descriptor", "show", "engines", "serve"),
)
COMMAND_GROUPS = ("ontology", "inception")


def main() -> None:
    # The matrices are so small that BLAS threads only add overhead.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A CAS consists of many small objects, which the default threshold would traverse repeatedly.
    gc.set_threshold(100_000)
    with option_formatter.set(format_flag):
        try:
            with print_collected_notes():
                create_app()(prog_name="cas-pipeline")
        except (UserError, OSError) as error:
            if isinstance(error, OSError):
                error = UserError(t"{error.strerror or error}.", error.filename, code="os-error")
            print_message(f"Error: {error}", stderr=True)
            sys.exit(2)


def create_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_parse_global_options)
    for name in COMMANDS:
        app.command(name.replace("_", "-"))(getattr(import_module(f"{__name__}.{name}"), name))
    for name in COMMAND_GROUPS:
        app.add_typer(getattr(import_module(f"{__name__}.{name}"), name), name=name)
    return app


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print_message(f"cas-pipeline {version('cas-pipeline')}")
        raise typer.Exit


def _parse_global_options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """UIMA-style pipelines, and short answer grading built on them.

    The exit status is 0 on success, 1 if some documents failed, and 2 if the command could not start.
    """
