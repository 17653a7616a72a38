from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cas_pipeline.cli.options import GroupOption, add_grading_options
from cas_pipeline.cli.output import finish_command, format_count, print_message
lazy from cas_pipeline.reuse.authorship import authorship as attribute_texts


@add_grading_options
def authorship(
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="The texts in question: tables or .txt files.")],
    known: Annotated[
        list[Path], Option(metavar="INPUT", help="A table with a column 'student', or a directory with one per author.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="A .csv file.")],
    pipeline: Annotated[str | None, Option(metavar="P", help="A descriptor to use instead of authorship.")] = None,
    **options: GroupOption,
) -> None:
    """Attribute texts to one of several known authors."""
    result = attribute_texts(inputs, known=known, out=out, pipeline=pipeline, **options)
    text_count = sum("author" in row for row in result.rows)
    print_message(f"Attributed {format_count(text_count, 'text')} among {result.author_count:,} authors. See {out}.")
    if result.validated_count:
        accuracy = result.correct_count / result.validated_count
        print_message(
            f"Of {result.validated_count:,} known texts, cross-validation gives {accuracy:.0%} to the right author; "
            f"guessing gives {1 / result.author_count:.0%}."
        )
    else:
        print_message("With one text by each author, there is no way to check how reliable that is.")
    finish_command(result.failures, "text", options["timings"])
