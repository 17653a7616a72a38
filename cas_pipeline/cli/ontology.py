"""The commands `ontology check` and `ontology synthesize`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from cas_pipeline.cli.output import format_count, print_message, print_notes
from cas_pipeline.errors import UserErrorGroup
lazy from cas_pipeline.assessment.experiments.synthetic import synthesize
lazy from cas_pipeline.batch.csv_output import write_table
lazy from cas_pipeline.io.outputs import open_output_file
lazy from cas_pipeline.ontology.loading import check_ontology, create_inconsistency_error

MAX_PRINTED_ROWS = 20

ontology = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Check an ontology, or generate answers.")
LanguageOption = Annotated[str, Option(metavar="L", help="The code of the file's language.")]


@ontology.command("check")
def list_contradictions(
    file: Annotated[Path, Argument(metavar="FILE", help="OWL as RDF/XML or Turtle, or a table.")],
    language: LanguageOption,
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Write all statements to this file.")] = None,
) -> None:
    """List the statements that would contradict an ontology, each with its reason."""
    with open_output_file(out, "ontology check", [file]) if out else nullcontext() as output:
        report = check_ontology(file, language)
        if out and output:
            write_table(output, out.name, report.contradictions, ["question", "statement", "reason"])
    data, rows = report.contents, report.contradictions
    counts = {"concept": len(data.concepts), "relation": len(data.relations), "axiom": len(data.axioms)}
    print_message(
        f"{', '.join(format_count(count, noun) for noun, count in counts.items())}. These would be incorrect:"
    )
    for row in rows[:MAX_PRINTED_ROWS]:
        print_message(
            f"  {row['statement']}{' (' + row['question'] + ')' if row['question'] else ''}\n      {row['reason']}"
        )
    if out:
        print_message(f"Wrote {format_count(len(rows), 'statement')} to {out}.")
    elif len(rows) > MAX_PRINTED_ROWS:
        print_message(f"  and {len(rows) - MAX_PRINTED_ROWS:,} more, which --out FILE.csv lists.")
    print_notes(data.notes)
    if problems := report.problems[:MAX_PRINTED_ROWS]:
        raise UserErrorGroup(create_inconsistency_error(problem, file) for problem in problems)


@ontology.command("synthesize")
def synthesize_answers(
    phrasings: Annotated[Path, Argument(metavar="FILE", help="Correct and incorrect statements for each concept.")],
    language: LanguageOption,
    out: Annotated[Path, Option(metavar="FILE.csv", help="The table to write.")],
    error_level: Annotated[float, Option(metavar="SHARE", help="The probability that a statement is incorrect.")],
    answers: Annotated[int, Option(min=1, metavar="N", help="The number of answers.")] = 1000,
    seed: Annotated[int, Option(min=0, metavar="N", help="The random seed.")] = 0,
    part: Annotated[
        Literal["all", "training", "test"], Option(help="Which phrasings to use. Training and test share none.")
    ] = "all",
) -> None:
    """Generate synthetic answers with marked statements."""
    rows = synthesize(phrasings, language, answers=answers, error_level=error_level, seed=seed, part=part, out=out)
    print_message(f"Wrote {format_count(len(rows), 'synthetic answer')} to {out}.")
