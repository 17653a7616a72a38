from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cas_pipeline.cli.output import print_message
from cas_pipeline.errors import UserError
lazy from cas_pipeline.descriptor.writing import export_descriptor
lazy from cas_pipeline.io.outputs import open_output_file


def descriptor(
    name: Annotated[str, Argument(metavar="NAME", help="A built-in pipeline, an engine, or your own module.Class.")],
    out: Annotated[Path, Option(metavar="FILE", help="The XML file to write.")],
    force: Annotated[bool, Option("--force", help="Replaces an existing file, with a backup if edited.")] = False,
) -> None:
    """Write the descriptor of a pipeline or an engine to a file, for editing."""
    content = export_descriptor(name, [out.parent, Path()])
    if out.is_dir():
        raise UserError("This is a directory. Give the path of a file with --out.", out, code="output-is-directory")
    if out.exists() and out.read_bytes() != content and not force:
        message = "The file exists, and may contain your edits. Choose another name, or give --force."
        raise UserError(message, out, code="output-exists")
    with open_output_file(out, "descriptor") as output:
        output.write(out.name, content)
    print_message(f"Wrote {out}.")
