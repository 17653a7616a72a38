"""Print the figures of the synthetic experiment (Gutierrez et al. 2013, IV.B), on phrasings unseen in training."""

import argparse
from pathlib import Path
from statistics import fmean

from cas_pipeline import evaluate
from cas_pipeline.assessment.experiments.synthetic import synthesize

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "myosin"
LEVELS = (0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9)
FUNCTIONS = ("correct", "incorrect")
CONFIGURATIONS = ("4ER", "4ML", "hybrid")
METRICS = ("precision", "recall", "f1")


def evaluate_error_level(level, answer_count):
    """Return the metrics of one error level, by function and configuration."""
    training, test = (
        synthesize(EXAMPLE / "phrasings.csv", "en", answers=answer_count, error_level=level, part=part)
        for part in ("training", "test")
    )
    evaluation = evaluate(
        training, "en", test=test, pipeline="ontology", bind={"ontology": str(EXAMPLE / "ontology.csv")}
    )
    rows = evaluation.metrics["ontology"]["statements"]["configurations"]
    return {(row["function"], row["configuration"]): row for row in rows}


def main(levels, answer_count):
    print(
        f"Synthetic answers: {answer_count:,} for training and {answer_count:,} for the test at each error level, from"
    )
    print("model-written and model-labelled phrasings. No test phrasing occurs in training.\n")
    print("Precision / recall / F1, each the mean of the four concepts:\n")
    print(f"| error level | statements | {' | '.join(CONFIGURATIONS)} |\n|--:|---|{'--:|' * len(CONFIGURATIONS)}")
    runs = []
    for level in levels:
        runs.append(run := evaluate_error_level(level, answer_count))
        for function in FUNCTIONS:
            cells = (
                format_cell([run], (function, name), [f"{metric}_mean" for metric in METRICS])
                for name in CONFIGURATIONS
            )
            print(f"| {level:.0%} | {function} | {' | '.join(cells)} |", flush=True)
    print("\nSynthetic answers: the best / mean / worst setting of each configuration, averaged over the levels:\n")
    print("| statements | configuration | precision | recall | F1 |\n|---|---|--:|--:|--:|")
    for key in (key for key in runs[0] if key[0] in FUNCTIONS):
        cells = (
            format_cell(runs, key, [f"{metric}_{statistic}" for statistic in ("best", "mean", "worst")])
            for metric in METRICS
        )
        print(f"| {' | '.join(key)} | {' | '.join(cells)} |")


def format_cell(runs, key, columns):
    """In a small run, a concept may lack statements of one function, and then there is no such configuration."""
    if any(key not in run for run in runs):
        return "–"
    return " / ".join(f"{fmean(run[key][column] for run in runs):.3f}" for column in columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1000, help="for training, and as many for the test")
    parser.add_argument("--levels", type=float, nargs="+", default=LEVELS, help="by default the paper's ten")
    arguments = parser.parse_args()
    main(arguments.levels, arguments.answers)
