"""Print the figures of docs/ontology.md on Beetle's label contradictory, and the time per answer by ontology size."""

import argparse
import csv
import random
import string
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from cas_pipeline import evaluate, grade, synthesize

BENCHMARK_DIRECTORY = Path(__file__).parent
MYOSIN = BENCHMARK_DIRECTORY.parent / "examples/myosin"


def measure_beetle(corpora):
    training, bind = corpora / "semeval2013/training/3way/beetle", {"ontology": BENCHMARK_DIRECTORY / "circuits.csv"}
    tests = corpora / "semeval2013/test/3way/beetle"
    print("| test | extractors | precision | recall | F1 |\n|---|---|--:|--:|--:|")
    for name, protocol in {
        "training split, 5-fold": {"cv": 5},
        "unseen answers": {"test": tests / "test-unseen-answers"},
        "unseen questions": {"test": tests / "test-unseen-questions"},
    }.items():
        metrics = evaluate(training, "en", pipeline="ontology", bind=bind, **protocol).metrics["ontology"]
        for extractors, extractor_metrics in metrics["statements"]["contradictory"].items():
            cells = (
                "–" if extractor_metrics[metric] is None else f"{extractor_metrics[metric]:.3f}"
                for metric in ("precision", "recall", "f1")
            )
            print(f"| {name} | {extractors} | {' | '.join(cells)} |", flush=True)
    for name, options in {"without": {}, "with": {"bind": bind}}.items():
        metrics = evaluate(training, "en", test=tests / "test-unseen-answers", **options).metrics["standard"]
        print(f"standard {name} the ontology: accuracy {metrics['accuracy']:.3f}, macro F1 {metrics['macro_f1']:.3f}")


def write_padded_ontology(concept_count, path):
    """Write the example ontology, extended with random subclasses and relations to `concept_count` concepts."""
    with (MYOSIN / "ontology.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream))
    names, random_source = ["myosin", "microfilament", "ETC", "mitochondrion", "ATP", "ADP"], random.Random(0)
    for _ in range(concept_count - 9):
        word, other = ("".join(random_source.choices(string.ascii_lowercase, k=8)) for _ in range(2))
        rows.append([word, f"{other} chain; myosin {other}", "is a", random_source.choice(names)])
        rows.append([word, "", "regulates", random_source.choice(names)])
        names.append(word)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return path


def measure_sizes():
    def time_grading(answers, ontology):
        table = synthesize(MYOSIN / "phrasings.csv", "en", answers=answers, error_level=0.5, seed=answers)
        start = perf_counter()
        grade(table[["question", "target", "answer"]], "en", pipeline="ontology", bind={"ontology": ontology})
        return perf_counter() - start

    time_grading(10, MYOSIN / "ontology.csv")  # loads spaCy
    print("| concepts | loading, s | per answer, ms |\n|--:|--:|--:|")
    with TemporaryDirectory() as directory:
        for concept_count in (20, 10_000):
            ontology = write_padded_ontology(concept_count, Path(directory) / f"{concept_count}.csv")
            print(
                f"| {concept_count:,} | {time_grading(1, ontology):.2f} | {time_grading(1000, ontology):.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora", type=Path, nargs="?", help="the directory with semeval2013; without it, only the times"
    )
    if corpora := parser.parse_args().corpora:
        measure_beetle(corpora)
    else:
        measure_sizes()
