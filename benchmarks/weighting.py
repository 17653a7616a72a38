"""Print the tables of docs/weighting.md: what each group of features adds on German SAF and SemEval, and its cost."""

import argparse
from pathlib import Path
from statistics import fmean

from cas_pipeline import evaluate
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.learning.significance import run_mcnemar_test

SPLIT_ABBREVIATIONS = {"answers": "UA", "questions": "UQ", "domains": "UD"}


def iter_corpora(directory):
    saf, semeval = directory / "saf-de", directory / "semeval2013"
    yield "SAF", "de", saf / "training", [saf / "unseen_answers", saf / "unseen_questions"]
    for name, corpus_name in (("Beetle", "beetle"), ("SciEntsBank", "sciEntsBank")):
        yield (
            name,
            "en",
            semeval / "training/3way" / corpus_name,
            sorted((semeval / "test/3way" / corpus_name).iterdir()),
        )


def evaluate_variants(name, language, training, tests):
    """Yield, for each test split, whether each variant predicts each label. All splits share one training run."""
    matches_by_variant, start = {}, 0
    for row in evaluate(training, language, test=tests, experiment="weighting", workers=1).rows:
        matches_by_variant.setdefault(row["pipeline"], []).append(row["label"] == row["gold_label"])
    for test in tests:
        end = start + len(read_answers([test], language))
        title = f"{name} {SPLIT_ABBREVIATIONS[test.name.replace('_', '-').rpartition('-')[2]]}"
        yield title, {variant: matches[start:end] for variant, matches in matches_by_variant.items()}
        start = end


def measure_effects(directory):
    table = dict(column for corpus in iter_corpora(directory) for column in evaluate_variants(*corpus))
    print(f"| | {' | '.join(table)} |\n|---|{'--:|' * len(table)}")
    for variant in next(iter(table.values())):
        print(f"| {variant} | {' | '.join(format_cell(column, variant) for column in table.values())} |")


def format_cell(column, variant):
    matches, baseline = column[variant], column["comic"]
    if variant == "comic":
        return f"{100 * fmean(baseline):.1f}"
    return f"{100 * (fmean(matches) - fmean(baseline)):+.1f}" + (
        "\\*" if run_mcnemar_test(baseline, matches).p < 0.05 else ""
    )


def measure_cost(directory):
    """Both pipelines share most engines. Only what differs is compared, so the noise in the rest cancels out."""
    print("| corpus | `comic` | new engines | longer grading | together |\n|---|--:|--:|--:|--:|")
    for name, language, training, tests in iter_corpora(directory):
        baseline_timings, weighted_timings = (
            time_engines(pipeline, language, training, tests[0]) for pipeline in ("comic", "comic-weighted")
        )
        added = sum(seconds for engine, seconds in weighted_timings.items() if engine not in baseline_timings)
        shared = [engine for engine in baseline_timings if engine != "MemoryBasedGrader"]
        speed = sum(baseline_timings[engine] for engine in shared) / sum(weighted_timings[engine] for engine in shared)
        extra = added * speed, weighted_timings["MemoryBasedGrader"] * speed - baseline_timings["MemoryBasedGrader"]
        shares = (f"{part / sum(baseline_timings.values()):+.0%}" for part in (*extra, sum(extra)))
        print(f"| {name} | {sum(baseline_timings.values()):.1f} s | {' | '.join(shares)} |", flush=True)


def time_engines(pipeline, language, training, test):
    """Return the seconds of each engine for training and testing."""
    timings = {}
    evaluate(training, language, test=test, pipeline=pipeline, workers=1, timings=timings)
    return timings


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013 and saf-de")
    parser.add_argument("--cost", action="store_true", help="measure the time instead of the accuracy")
    arguments = parser.parse_args()
    (measure_cost if arguments.cost else measure_effects)(arguments.corpora)
