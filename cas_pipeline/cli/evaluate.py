from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from cas_pipeline.cli.options import (
    PIPELINE_HELP,
    AgreementOption,
    AnswersArgument,
    GroupOption,
    OutputDirectoryOption,
    add_grading_options,
)
from cas_pipeline.cli.output import finish_command, format_count, print_message
lazy from cas_pipeline.assessment.experiments import evaluation
lazy from cas_pipeline.assessment.experiments.comparison import Cell
lazy from cas_pipeline.assessment.experiments.trial import Record

_SCALE_METRICS = ("question_qwk", "top_recall")


@add_grading_options
def evaluate(
    inputs: AnswersArgument,
    out: OutputDirectoryOption,
    pipeline: Annotated[list[str] | None, Option(metavar="P", help=f"{PIPELINE_HELP} Repeat it to compare.")] = None,
    experiment: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Compares these variants, such as rudzewitz-2015.")
    ] = None,
    test: Annotated[list[Path] | None, Option(metavar="INPUT", help="Tests on these, after training on INPUT.")] = None,
    cv: Annotated[
        str | None, Option(metavar="loo|N|question|none", help="How to cross-validate. By default 10.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="Seeds the folds and the draws.")] = 0,
    repeats: Annotated[int | None, Option(min=1, metavar="N", help="The number of seeds to average over.")] = None,
    alpha: Annotated[float, Option(metavar="LEVEL", help="The level of the significance tests.")] = 0.05,
    by: Annotated[list[str] | None, Option(metavar="COLUMN", help="Also gives the accuracy by this column.")] = None,
    simulate: Annotated[
        list[int] | None,
        Option(metavar="SIZE", help="Also simulates the review loop, with SIZE answers to a question. Repeatable."),
    ] = None,
    draws: Annotated[int, Option(metavar="N", help="The number of simulated tests for each size.")] = 3,
    question_count: Annotated[int, Option(metavar="N", help="The number of questions in a simulated test.")] = 5,
    step: Annotated[float | None, Option(metavar="POINTS", help="Rounds the scores in the simulation.")] = None,
    agreement: AgreementOption = None,
    **options: GroupOption,
) -> None:
    """Measure how well pipelines agree with the teacher's grades."""
    options |= {"experiment": experiment, "seed": seed, "repeats": repeats, "alpha": alpha, "by": by or ()}
    options |= {"simulate": simulate or (), "draws": draws, "question_count": question_count}
    options |= {"step": step, "agreement": agreement}
    result = evaluation.evaluate(inputs, out=out, pipeline=pipeline, test=test or None, cv=cv, **options)
    answer_count, names = next(iter(result.metrics.values()))["n"], result.comparison.metric_names
    print_message(f"{format_count(answer_count, 'answer')}, {result.method}:")
    for (pipeline_name, cells), metrics in zip(result.comparison.pipelines, result.metrics.values(), strict=True):
        parts = [_format_metric(name, cell) for name, cell in zip(names, cells, strict=True) if cell.value is not None]
        if "accuracy_sd" in metrics and "accuracy" in names:
            parts.insert(1, f"accuracy_sd {metrics['accuracy_sd']:.3f}")
        if "pearson" in names:
            parts += (f"{name} {metrics[name]:.3f}" for name in _SCALE_METRICS if metrics[name] is not None)
        print_message(f"  {pipeline_name}: {', '.join(parts)}")
        for line in _format_statement_metrics(metrics["statements"]) if "statements" in metrics else ():
            print_message(f"    {line}")
        for simulated_class in metrics["simulation"]["classes"] if "simulation" in metrics else ():
            print_message(f"    {_format_simulated_class(simulated_class)}")
    print_message(f"See {out / 'report.html'}, metrics.json and predictions.csv. For a paper: comparison.tex or .md.")
    finish_command({row["id"]: row["error"] for row in result.rows if row["error"]}, "answer", options["timings"])


def _format_metric(name: str, cell: Cell) -> str:
    if cell.p is None:
        return f"{name} {cell.value:.3f}"
    return f"{name} {cell.value:.3f}{'*' * cell.is_significant} (p {'< 0.001' if cell.p < 0.001 else f'{cell.p:.3f}'})"


def _format_simulated_class(result: Record) -> str:
    means = ", ".join(f"{name} {result[name]:.3f}" for name in ("effort", "final_agreement", "estimate", "coverage"))
    return f"classes of {result['size']}, {format_count(len(result['draws']), 'draw')}: {means}"


def _format_statement_metrics(metrics: Record) -> Iterator[str]:
    for row in metrics["configurations"]:
        if row["function"] == "all" and "-" not in row["configuration"]:
            yield f"statements, {row['configuration']}: {_format_retrieval_metrics(row, '_mean')}"
    for implementation, row in metrics["contradictory"].items():
        yield f"contradictory answers, {implementation}: {_format_retrieval_metrics(row)}"


def _format_retrieval_metrics(row: Record, suffix: str = "") -> str:
    values = {name: row[name + suffix] for name in ("precision", "recall", "f1")}
    return ", ".join(f"{name} {value:.3f}" for name, value in values.items() if value is not None)
