from typing import Annotated

from typer import Option

from cas_pipeline.cli.options import (
    DocumentsArgument,
    GroupOption,
    OutputDirectoryOption,
    TypeSystemOption,
    add_option_groups,
    parse_runner_options,
)
from cas_pipeline.cli.output import finish_run
lazy from cas_pipeline.running import convert as convert_documents


@add_option_groups(parse_runner_options)
def convert(
    inputs: DocumentsArgument,
    out: OutputDirectoryOption,
    to: Annotated[str, Option(metavar="xmi|json", help="The format to write.")] = "xmi",
    typesystem: TypeSystemOption = None,
    language: Annotated[str | None, Option(metavar="L", help="For answer tables, and to decode text files.")] = None,
    **options: GroupOption,
) -> None:
    """Write documents as XMI or JSON CAS."""
    finish_run(convert_documents(inputs or (), language, out=out, to=to, typesystem=typesystem, **options), out, {})
