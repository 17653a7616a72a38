"""The command `serve`."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Option

from cas_pipeline.cli.output import print_message
from cas_pipeline.errors import MissingExtraError
lazy from cas_pipeline.web.server import serve_site


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 selects a free port.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="By default only this machine can connect.")] = "127.0.0.1",
    data: Annotated[
        Path | None, Option(metavar="DIR", envvar="CAS_PIPELINE_DATA", help="The site's data directory.")
    ] = None,
    database: Annotated[
        str, Option(metavar="URL", envvar="CAS_PIPELINE_DATABASE", help="A PostgreSQL database, instead of SQLite.")
    ] = "",
    url: Annotated[str, Option("--url", metavar="URL", help="The public address of a reverse proxy.")] = "",
    demo: Annotated[bool, Option("--demo", help="Use a temporary database with the example course.")] = False,
    reset_password: Annotated[str, Option(metavar="USER", help="Print a password reset link, and exit.")] = "",
) -> None:
    """Run the exam site."""
    try:
        run_server = serve_site  # Resolves the lazy import.
    except ModuleNotFoundError as error:
        raise MissingExtraError("The exam site", str(error.name), "web") from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run_server(
        host=host, port=port, data=data, database=database, url=url, demo=demo, reset_password=reset_password,
        print_message=print_message,
    )  # fmt: skip
