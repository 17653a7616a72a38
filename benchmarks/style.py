"""Print the tables of docs/style-features.md."""

import argparse
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from accuracy import iter_splits
from sklearn.pipeline import make_pipeline

from cas_pipeline import evaluate, features
from cas_pipeline.learning.ibk import IBk
from cas_pipeline.learning.selection import SelectForIBk

PUBLISHED_ACCURACY = {
    "CoMiC": 0.926, "all style": 0.842, "CoMiC + all style": 0.905, "interpolated": 0.621,
    "CoMiC + interpolated": 0.958, "lexical": 0.905, "CoMiC + lexical": 0.884, "characters": 0.822,
    "CoMiC + characters": 0.832, "syntactic": 0.800, "CoMiC + syntactic": 0.874, "semantic": 0.906,
    "CoMiC + semantic": 0.916,
}  # fmt: skip
GROUPS = ("lexical", "characters", "syntactic", "semantic", "interpolated", "stopwords", "subsequence", "containment")


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def format_accuracy(metrics):
    return f"{metrics['accuracy']:.3f} ± {metrics['accuracy_sd']:.3f}"


def measure_wikipedia(corpora):
    directory = corpora / "wikipedia-reuse"
    print("| features | paper | two labels | four labels |\n|---|--:|--:|--:|")
    for experiment in ("rudzewitz-2016", "style-additions"):
        two_label_metrics, four_label_metrics = (
            evaluate(directory, "en", experiment=experiment, four_labels=four_labels).metrics
            for four_labels in (False, True)
        )
        for name in two_label_metrics:
            print_row(
                name,
                f"{PUBLISHED_ACCURACY[name]:.3f}" if name in PUBLISHED_ACCURACY else "",
                format_accuracy(two_label_metrics[name]),
                format_accuracy(four_label_metrics[name]),
            )


def measure_groups(corpora):
    """Each split is annotated once, and IBk runs on its exported features."""
    export_features = cache(lambda directory, language: features(directory, language, pipeline="comic-style"))
    tests = [split for split in iter_splits(corpora) if "2-way" not in split[0]]
    print_row("features", *(f"{corpus}, {method}" for corpus, method, *_ in tests))
    print("|---|" + "--:|" * len(tests))
    tables = [
        (export_features(training, language), export_features(test, language)) for *_, language, training, test in tests
    ]
    baseline = [compute_accuracy(IBk(k=5), "", *pair) for pair in tables]
    print_row("CoMiC", *(f"{value:.3f}" for value in baseline))
    variants = {f"+ {group}": (IBk(k=5), f"style.{group}.*") for group in GROUPS}
    variants |= {"+ all": (IBk(k=5), "*"), "+ all, selected": (make_pipeline(SelectForIBk(k=5), IBk(k=5)), "*")}
    for name, variant in variants.items():
        gains = [compute_accuracy(*variant, *pair) - base for pair, base in zip(tables, baseline, strict=True)]
        print_row(name, *(f"{gain:+.3f}" for gain in gains))


def compute_accuracy(learner, pattern, training, test):
    names = training.columns.drop(["id", "label", "score"])
    selected_names = [name for name in names if not name.startswith("style.") or fnmatchcase(name, pattern)]
    return learner.fit(training[selected_names], training["label"]).score(test[selected_names], test["label"])


def measure_cost(corpora):
    for directory, language in (
        ("saf-de/training", "de"),
        ("semeval2013/training/3way/beetle", "en"),
        ("wikipedia-reuse", "en"),
    ):
        timings = {}
        features(corpora / directory, language, pipeline="comic-style", timings=timings)
        style = timings.pop("StyleFeatureExtractor")
        print_row(directory, f"{style:.2f} s", f"{sum(timings.values()):.2f} s", f"{style / sum(timings.values()):.0%}")


def main():
    parts = {part.__name__.removeprefix("measure_"): part for part in (measure_wikipedia, measure_groups, measure_cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013, saf-de and wikipedia-reuse")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.corpora)


if __name__ == "__main__":
    main()
