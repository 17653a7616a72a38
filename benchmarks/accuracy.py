"""Print the accuracy table of the docs: a pipeline on each public corpus, trained on its training split."""

import argparse
from collections import Counter
from pathlib import Path
from statistics import fmean, stdev

from cas_pipeline import evaluate

SEMEVAL_DIRECTORIES = {"Beetle": "beetle", "SciEntsBank": "sciEntsBank"}
SEEDS = range(10)


def iter_splits(corpora):
    for name, directory in SEMEVAL_DIRECTORIES.items():
        for scheme in ("2way", "3way"):
            training = corpora / "semeval2013/training" / scheme / directory
            for test in sorted((corpora / "semeval2013/test" / scheme / directory).iterdir()):
                yield f"{name} {scheme[0]}-way", test.name.removeprefix("test-").replace("-", " "), "en", training, test
    for test in ("unseen_answers", "unseen_questions"):
        yield "German SAF", test.replace("_", " "), "de", corpora / "saf-de/training", corpora / "saf-de" / test


def print_row(corpus, method, evaluations):
    runs = [next(iter(evaluation.metrics.values())) for evaluation in evaluations]
    gold_label_counts = Counter(row["gold_label"] for row in evaluations[0].rows)
    accuracies = [run["accuracy"] for run in runs]
    accuracy = f"{fmean(accuracies):.3f}" + (f" ± {stdev(accuracies):.3f}" if len(runs) > 1 else "")
    other_metrics = (f"{fmean(run[metric] for run in runs):.3f}" for metric in ("macro_f1", "kappa"))
    cells = [
        corpus,
        method,
        f"{runs[0]['n']:,}",
        f"{max(gold_label_counts.values()) / gold_label_counts.total():.3f}",
        accuracy,
        *other_metrics,
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013, saf-de and wikipedia-reuse")
    parser.add_argument("--pipeline", default="comic")
    arguments = parser.parse_args()
    print("| corpus | test | answers | majority | accuracy | macro F1 | kappa |\n|---|---|--:|--:|--:|--:|--:|")
    for corpus, method, language, training, test in iter_splits(arguments.corpora):
        print_row(corpus, method, [evaluate(training, language, test=test, pipeline=arguments.pipeline)])
    for labels, four_labels in (("two labels", False), ("four labels", True)):
        options = {"pipeline": arguments.pipeline, "four_labels": four_labels}
        runs = [evaluate(arguments.corpora / "wikipedia-reuse", "en", seed=seed, **options) for seed in SEEDS]
        print_row(f"Wikipedia reuse, {labels}", f"10-fold, {len(SEEDS)} seeds", runs)


if __name__ == "__main__":
    main()
