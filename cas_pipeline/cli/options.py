"""The options that several commands share."""

import inspect
import re
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cas_pipeline.cli.output import print_message
from cas_pipeline.errors import UserError
lazy from cas_pipeline.assessment.data.labels import parse_label_shares

type GroupOption = Any
"""The type of the `**options` that `add_option_groups` passes to a command."""

AnswersArgument = Annotated[
    list[Path],
    Argument(
        metavar="INPUT...",
        help="Tables (CSV, TSV, xlsx, JSON Lines), corpora or CAS files, also in directories and ZIPs.",
    ),
]
DocumentsArgument = Annotated[
    list[Path] | None,
    Argument(metavar="INPUT...", help="XMI, JSON CAS, .txt files or answer tables, also in directories and ZIPs."),
]
TypeSystemOption = Annotated[Path | None, Option(metavar="FILE", help="By default the one beside each input.")]
OutputDirectoryOption = Annotated[Path, Option(metavar="DIR", help="The output directory.")]
PIPELINE_HELP = "A built-in name or a descriptor's path. By default the model's own, or else standard."
PipelineOption = Annotated[str | None, Option("--pipeline", metavar="P", help=PIPELINE_HELP)]
AgreementOption = Annotated[
    str | None,
    Option(metavar="SHARE", help="The share of final grades that must equal the teacher's. By default 0.97, or 97%."),
]


def parse_pipeline_options(
    language: Annotated[
        str | None,
        Option(metavar="L", help="de, en, tr, or another language with a spaCy pipeline. By default the model's."),
    ] = None,
    model: Annotated[Path | None, Option(metavar="DIR", help="A directory that train has written.")] = None,
    set_: Annotated[
        list[str] | None, Option("--set", metavar="KEY/PARAMETER=VALUE", help="Sets a parameter, as in grader/k=3.")
    ] = None,
    settings: Annotated[list[Path] | None, Option(metavar="FILE", help="A UIMA external settings file.")] = None,
    datapath: Annotated[list[Path] | None, Option(metavar="DIR", help="Where imports by name are found.")] = None,
    bind: Annotated[
        list[str] | None,
        Option(metavar="RESOURCE=PATH", help="Supplies a resource, such as spacy, wordnet, ontology, or llm=URL."),
    ] = None,
    module: Annotated[
        list[str] | None, Option(metavar="NAME", help="A module of your own that the model may import engines from.")
    ] = None,
) -> dict[str, object]:
    return {
        "language": language,
        "model": model,
        "settings": parse_assignments("--set", "KEY/PARAMETER=VALUE", set_ or ()),
        "settings_files": settings or (),
        "datapath": datapath or (),
        "bind": parse_assignments("--bind", "RESOURCE=PATH", bind or ()),
        "modules": module or (),
    }


def parse_reading_options(
    questions: Annotated[
        Path | None, Option(metavar="FILE", help="The key: a table with each question, its target and its points.")
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="NAME=HEADER", help="Maps a standard column to its header, as in answer=Eingabe."),
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="If not UTF-8, UTF-16 or the language's Windows or Mac code page.")
    ] = None,
    labels: Annotated[
        list[str] | None, Option(metavar="NAME=SHARE", help="A label of your own, and its share of the points.")
    ] = None,
    four_labels: Annotated[bool, Option("--four-labels", help="Keeps the Wikipedia corpus's four labels.")] = False,
    disputed: Annotated[bool, Option("--disputed", help="Keeps the CREG answers on which raters disagree.")] = False,
) -> dict[str, object]:
    return {
        "questions": questions,
        "columns": parse_assignments("--column", "NAME=HEADER", column or ()),
        "encoding": encoding,
        "labels": parse_label_shares(labels or ()),
        "four_labels": four_labels,
        "disputed": disputed,
    }


def parse_runner_options(
    workers: Annotated[
        int | None,
        Option(
            min=0,
            metavar="N",
            envvar="CAS_PIPELINE_WORKERS",
            help="The number of processes, by default according to the input size. With 0 there is no time limit.",
        ),
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Runs on this Dask cluster instead.")] = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="A document that takes longer fails.")] = 300,
) -> dict[str, object]:
    return {"workers": workers, "scheduler": scheduler, "time_limit": time_limit, "timings": {}}


def parse_assignments(flag: str, syntax: str, assignments: Iterable[str]) -> dict[str, str]:
    """Parse the NAME=VALUE arguments of `flag`. `syntax` describes them in the error message."""
    values = {}
    for assignment in assignments:
        name, separator, value = assignment.partition("=")
        if not (name.strip() and separator):
            assignment = re.sub(r"//.*", "//...", assignment, flags=re.DOTALL)  # A URL may hold a password.
            raise UserError(t"{flag} takes {syntax}, not '{assignment}'.", code="invalid-assignment")
        values[name.strip()] = value
    return values


def add_option_groups(
    *groups: Callable[..., dict[str, object]],
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add the parameters of each of `groups` to a command, which receives their results as `**options`."""

    def decorate_command(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run_command(**arguments: object) -> None:
            for group in groups:
                arguments |= group(**{name: arguments.pop(name) for name in inspect.signature(group).parameters})
            try:
                command(**arguments)
            except KeyboardInterrupt:
                if parse_runner_options in groups:
                    print_message("Interrupted. To resume, give the same command again.", stderr=True)
                raise

        parameters = [
            parameter
            for function in (command, *groups)
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind is not parameter.VAR_KEYWORD
        ]
        vars(run_command)["__signature__"] = inspect.Signature(parameters)
        run_command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run_command

    return decorate_command


add_grading_options = add_option_groups(parse_pipeline_options, parse_reading_options, parse_runner_options)
