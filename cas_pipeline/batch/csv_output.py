"""CSV files in an output directory, the list of failed documents among them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cas_pipeline.batch.tasks import Failure
from cas_pipeline.io.output_directory import OutputDirectory
from cas_pipeline.io.tables.cells import write_csv

FAILURES_FILE = "failures.csv"


def write_failure_list(
    output: OutputDirectory, failures: Mapping[str, Failure | str], name: str = FAILURES_FILE
) -> None:
    """Write the `failures` by document, or remove the list of an earlier run if there are none.

    A failure that is given as a string is a cause without an error code.
    """
    rows = [
        {"document": document, "cause": failure.cause, "code": failure.code}
        if isinstance(failure, Failure)
        else {"document": document, "cause": failure, "code": ""}
        for document, failure in failures.items()
    ]
    if rows:
        write_table(output, name, rows)
    else:
        remove_table(output, name, "document,cause\r\n")


def get_failure_list_name(output_file: str | Path) -> str:
    """Return the name of the failure list beside the single file that a command writes."""
    return Path(output_file).with_suffix(f".{FAILURES_FILE}").name


def write_table(
    output: OutputDirectory, name: str, rows: Iterable[Mapping[str, object]], columns: Sequence[str] | None = None
) -> None:
    """Write the CSV file `name`. `rows` and `columns` are as in `write_csv`."""
    with output.stage_file(name) as draft:
        write_csv(rows, draft, columns)


def remove_table(output: OutputDirectory, name: str, header_prefix: str) -> None:
    """Remove the CSV file `name` if an earlier run of this command wrote it.

    In a directory that predates manifests, only `header_prefix` identifies such a file, so it is backed up.
    """
    if (path := output.path / name).is_file() and path.read_bytes().startswith(header_prefix.encode()):
        output.adopt_file(name)
    output.remove(name)
