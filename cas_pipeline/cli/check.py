from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from cas_pipeline.cli.options import add_option_groups, parse_pipeline_options
from cas_pipeline.cli.output import format_count, print_message
from cas_pipeline.errors import UserError
lazy from cas_pipeline.batch.config import PipelineConfig
lazy from cas_pipeline.batch.inputs import list_input_paths
lazy from cas_pipeline.descriptor import check_descriptor, check_syntax
lazy from cas_pipeline.descriptor.drawing import render_html, render_svg
lazy from cas_pipeline.io.outputs import open_output_file


@add_option_groups(parse_pipeline_options)
def check(
    descriptor: Annotated[str, Argument(metavar="DESCRIPTOR", help="A descriptor's path or a built-in name.")],
    syntax_only: Annotated[
        bool, Option("--syntax-only", help="Validates as Apache UIMA does, without loading the engines.")
    ] = False,
    draw: Annotated[Path | None, Option(metavar="FILE.svg|.html", help="Draws the flow of layers.")] = None,
    **options: Any,
) -> None:
    """Report all the problems of a descriptor, without running it."""
    if draw and (syntax_only or draw.suffix.lower() not in (".svg", ".html")):
        message = "--draw requires a file that ends in .svg or .html, and cannot be combined with --syntax-only."
        raise UserError(message, code="invalid-option")
    if syntax_only:
        _exit_if_problems(check_syntax(descriptor, options["datapath"], options["settings_files"]))
        print_message(f"{descriptor} is a valid UIMA descriptor.")
        return
    load_options = {name: value for name, value in options.items() if name != "model"}
    if options["model"]:  # It supplies the language, and must have been trained with this pipeline.
        config = PipelineConfig(descriptor, **options)
        assert config.stored_model
        config.stored_model.load_states(config.pipeline)
        load_options["language"] = config.language
    load_options["language"] = load_options["language"] and load_options["language"].lower()
    pipeline, problems, notes = check_descriptor(descriptor, **load_options)
    for note in notes:
        print_message(f"Note: {note}")
    if draw and pipeline:
        with open_output_file(draw, "check", list_input_paths((), descriptor, options)) as output:
            output.write(draw.name, (render_svg if draw.suffix.lower() == ".svg" else render_html)(pipeline))
        print_message(f"Drew the flow of layers in {draw}.")
    _exit_if_problems(problems)
    if draw and not pipeline:
        raise UserError("There is no flow to draw: this does not describe an engine.", descriptor, code="not-an-engine")
    scope = f" in its {format_count(len(pipeline.steps), 'step')}" if pipeline else ""
    print_message(f"{descriptor} has no problems{scope}.")


def _exit_if_problems(problems: list[UserError]) -> None:
    if problems:
        summary = f"{format_count(len(problems), 'problem')} found."
        print_message("\n".join([*map(str, problems), summary]), stderr=True)
        raise Exit(2)
