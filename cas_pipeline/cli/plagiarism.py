from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cas_pipeline.cli.options import GroupOption, OutputDirectoryOption, add_grading_options
from cas_pipeline.cli.output import finish_command, format_count, print_message
lazy from cas_pipeline.reuse.plagiarism import detect_plagiarism


@add_grading_options
def plagiarism(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Answer tables, .txt files or directories of them.")
    ],
    out: OutputDirectoryOption,
    source: Annotated[
        list[Path] | None, Option(metavar="PATH", help="A text that may have been copied, or a directory of them.")
    ] = None,
    pipeline: Annotated[str | None, Option(metavar="P", help="A descriptor to use instead of plagiarism.")] = None,
    **options: GroupOption,
) -> None:
    """Find passages that answers share with sources or each other."""
    result = detect_plagiarism(inputs, sources=source or (), out=out, pipeline=pipeline, **options)
    pair_count = sum(match.kind == "answer" for match in result.matches)
    copy_count = len({match.answer.id for match in result.matches if match.kind != "answer"})
    print_message(f"Checked {format_count(len(result.answers) - len(result.failures), 'answer')}.")
    print_message(
        f"Answers with passages from a source: {copy_count:,}. Pairs of answers with shared passages: {pair_count:,}."
    )
    print_message(f"See {out / 'report.html'} and matches.csv.")
    finish_command(result.failures, "answer", options["timings"])
