"""The command group `inception`."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from getpass import getpass
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from typer import Argument, Option, Typer

from cas_pipeline.cli.options import (
    AgreementOption,
    AnswersArgument,
    GroupOption,
    OutputDirectoryOption,
    PipelineOption,
    add_grading_options,
    add_option_groups,
    parse_assignments,
    parse_pipeline_options,
)
from cas_pipeline.cli.output import finish_command, format_count, print_message, print_notes
from cas_pipeline.errors import MissingExtraError, UserError
lazy from cas_pipeline.assessment.data.labels import parse_label_shares
lazy from cas_pipeline.inception.agreement import PairAgreement
lazy from cas_pipeline.inception.exporting import DOCUMENT_DIRECTORY, export_answers
lazy from cas_pipeline.inception.importing import import_answers
lazy from cas_pipeline.inception.recommender.server import create_server
lazy from cas_pipeline.inception.recommender.service import Recommender
lazy from cas_pipeline.inception.remote import RemoteProject, pull_project, push_documents, validate_url
lazy from cas_pipeline.inception.schema import LAYER_FILE
lazy from cas_pipeline.sockets import create_server_socket, is_loopback

SECRET_VARIABLE, PASSWORD_VARIABLE = "CAS_PIPELINE_RECOMMENDER_SECRET", "INCEPTION_PASSWORD"

inception = Typer(no_args_is_help=True, rich_markup_mode=None, help="Annotate and grade answers in INCEpTION.")


@inception.command("export")
@add_grading_options
def run_export(
    inputs: AnswersArgument,
    out: OutputDirectoryOption,
    per: Annotated[str, Option(metavar="question|answer", help="What one document contains.")] = "question",
    blind: Annotated[bool, Option("--blind", help="Shows the annotators no grades.")] = False,
    pipeline: PipelineOption = None,
    **options: GroupOption,
) -> None:
    """Write answers as documents for INCEpTION, with the project's layers."""
    summary = export_answers(inputs, out=out, per=per, blind=blind, pipeline=pipeline, **options)
    answers, documents = format_count(summary.answers, "answer"), format_count(len(summary.documents), "document")
    print_message(f"Wrote {answers} in {documents} to {out / DOCUMENT_DIRECTORY}.")
    print_message(f"In INCEpTION, import {out / LAYER_FILE} as layers first, and then the documents as UIMA CAS XMI.")
    finish_command(summary.failures, "answer", options["timings"])


@inception.command("import")
def run_import(
    inputs: Annotated[
        list[Path], Argument(metavar="PROJECT.zip...", help="Project exports or single documents, also in directories.")
    ],
    out: OutputDirectoryOption,
    annotator: Annotated[
        str | None, Option(metavar="NAME", help="By default the curated version, or else the only annotator's.")
    ] = None,
    everyone: Annotated[bool, Option("--all", help="Writes a directory for each annotator.")] = False,
    labels: Annotated[
        list[str] | None, Option(metavar="NAME=SHARE", help="A label that annotators have added, and its share.")
    ] = None,
) -> None:
    """Read annotated answers back, and report the agreement between annotators."""
    summary = import_answers(
        inputs, out=out, annotator=annotator, everyone=everyone, labels=parse_label_shares(labels or ())
    )
    answers = format_count(len(summary.files), "answer")
    print_message(f"Wrote {answers} to {out}, {summary.graded:,} with a person's grade.")
    changes = ", ".join(f"{layer} in {count:,}" for layer, count in sorted(summary.changed.items()))
    print_message(f"Changed or confirmed by annotators: {changes or 'nothing'}.")
    for pair in summary.agreement:
        print_message(f"{' and '.join(pair['annotators'])}: {_format_agreement(pair)}")
    print_notes(summary.notes)
    finish_command(summary.failures, "item", {})


def _format_agreement(pair: PairAgreement) -> str:
    metrics = pair["grades"] | {f"{layer} F1": value for layer, value in pair["f1"].items()}
    answers = format_count(int(metrics.pop("n") or 0), "answer")
    values = (f"{name} {value:.2f}" for name, value in metrics.items() if value is not None)
    return ", ".join([f"{answers} graded by both", *values])


@inception.command("recommend")
@add_option_groups(parse_pipeline_options)
def run_recommender(
    descriptor: Annotated[
        str | None, Argument(metavar="DESCRIPTOR", help="A descriptor's path or a built-in name; or give --model.")
    ] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but a loopback address gets a secret URL.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 selects a free port.")] = 5000,
    layer: Annotated[
        list[str] | None,
        Option(
            metavar="LAYER=TYPE:FEATURE", help="Fills a custom layer, as in webanno.custom.Phrase=Chunk:chunkValue."
        ),
    ] = None,
    limit: Annotated[float, Option(min=0, metavar="MB", help="The maximum size of a request.")] = 64,
    agreement: AgreementOption = None,
    **options: GroupOption,
) -> None:
    """Serve a pipeline as INCEpTION's external recommender."""
    secret = os.environ.get(SECRET_VARIABLE) or ("" if is_loopback(host) else secrets.token_urlsafe(24))
    if "/" in secret:
        raise UserError(t"{SECRET_VARIABLE} becomes one segment of a URL. Remove the slash.", code="invalid-secret")
    layers = parse_assignments("--layer", "LAYER=TYPE:FEATURE", layer or ())
    with _require_extra():
        create_recommender_server = partial(create_server, secret=secret, max_megabytes=limit)
    with create_server_socket(host, port) as socket:
        report = partial(print_message, stderr=True)
        recommender = Recommender(descriptor, layers=layers, agreement=agreement, report=report, **options)
        address = f"[{host}]" if ":" in host else host
        print_message(f"Remote URL for INCEpTION: http://{address}:{socket.getsockname()[1]}/{quote(secret)}")
        if not is_loopback(host):
            print_notes(["The connection is not encrypted. Use it only in a network that you trust."])
        with suppress(KeyboardInterrupt):
            create_recommender_server(recommender).run([socket])


def parse_server_options(
    url: Annotated[str, Option("--url", metavar="URL", help="INCEpTION's address.")],
    project: Annotated[str, Option(metavar="NAME", help="The project's name in its URL, its title or its number.")],
    user: Annotated[
        str, Option(metavar="NAME", help=f"The password is prompted for, or read from {PASSWORD_VARIABLE}.")
    ],
    allow_http: Annotated[bool, Option("--allow-http", help="Sends to another machine without encryption.")] = False,
) -> dict[str, object]:
    with _require_extra():
        url = validate_url(url, allow_http)
    if not (os.environ.get(PASSWORD_VARIABLE) or sys.stdin.isatty()):
        raise UserError(
            t"There is no terminal to prompt for the password. Set the environment variable {PASSWORD_VARIABLE}.",
            code="missing-credentials",
        )
    password = os.environ.get(PASSWORD_VARIABLE) or getpass(f"Password of {user} at {url}: ")
    return {"remote": RemoteProject(url, project, user, password, allow_http)}


@inception.command("push")
@add_option_groups(parse_server_options)
def run_push(
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="The output of 'inception export'.")],
    **options: GroupOption,
) -> None:
    """Upload documents to a project on an INCEpTION server."""
    sent_count, skipped_count = push_documents(inputs, options["remote"])
    skipped = f" The project has {skipped_count:,} by the same name, left untouched." if skipped_count else ""
    print_message(f"Pushed {format_count(sent_count, 'document')}.{skipped}")


@inception.command("pull")
@add_option_groups(parse_server_options)
def run_pull(
    out: Annotated[Path, Option(metavar="PROJECT.zip", help="The file to write.")], **options: GroupOption
) -> None:
    """Download a project with its annotations, for 'inception import'."""
    pull_project(options["remote"], out)
    print_message(f"Wrote {out}. Read it with: cas-pipeline inception import {out} --out DIR")


@contextmanager
def _require_extra() -> Iterator[None]:
    """Report the failure of a lazy import in the block as a missing extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError("This command", str(error.name), "inception") from None
