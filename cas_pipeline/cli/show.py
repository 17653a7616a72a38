"""The command `show`."""

from pathlib import Path
from shutil import get_terminal_size
from typing import Annotated

from typer import Argument, Option

from cas_pipeline.cli.output import print_message
from cas_pipeline.errors import UserError
lazy from cas_pipeline.cas import load_cas
lazy from cas_pipeline.cas.display.page import render_html_page
lazy from cas_pipeline.cas.display.terminal import render_text
lazy from cas_pipeline.io.outputs import open_output_file


def show(
    file: Annotated[Path, Argument(metavar="FILE", help="An XMI or JSON CAS file, also gzipped or in a ZIP.")],
    out: Annotated[Path | None, Option(metavar="PAGE.html", help="Writes one self-contained page instead.")] = None,
    typesystem: Annotated[Path | None, Option(metavar="FILE", help="By default the one beside the file.")] = None,
) -> None:
    """Draw the views and layers of a CAS."""
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise UserError("The page is HTML. Give --out a name that ends in .html.", out, code="invalid-output-suffix")
    cas = load_cas(file, typesystem)
    if out:
        with open_output_file(out, "show", [file, typesystem]) as output:
            output.write(out.name, render_html_page(cas, file.name))
        print_message(f"Wrote {out}.")
    else:
        print_message(render_text(cas, get_terminal_size((100, 24)).columns))
