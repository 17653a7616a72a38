"""Check that a refactoring changes no result: features, grades and XMI of every pipeline and language.

    python tools/snapshot.py DIRECTORY [CASE_PREFIX]...

The first run of a case stores its input, a trained model and its results in DIRECTORY. Later runs print the differences
and exit with 1 if there are any. The corpora are read from ../shared, so keep DIRECTORY outside the repository.
"""

import json
import logging
import math
import random
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from lxml import etree

import cas_pipeline
from cas_pipeline.assessment.readers import read_answers

ROOT = Path(__file__).resolve().parents[1]
CORPORA = ROOT.parent / "shared/corpora"
SEMEVAL = CORPORA / "semeval2013/training/3way"
PIPELINES = ("standard", "comic", "comic-weighted", "comic-style", "tasag", "neural")
CASES = {f"{pipeline}/{name}": {} for pipeline in PIPELINES for name in ("de", "en", "tr")} | {
    "ontology/de-myosin": {"ontology": ROOT / "examples/myosin/ontologie.ttl"},
    "ontology/en-myosin": {"ontology": ROOT / "examples/myosin/ontology.csv"},
    "ontology/en-circuits": {"ontology": ROOT / "benchmarks/circuits.csv"},
    "standard/en-circuits": {"ontology": ROOT / "benchmarks/circuits.csv"},
    "tasag/tr-terms": {"terms": ROOT / "examples/terimler.csv"},
}
"""Maps "pipeline/data set" to the resources to bind. The name of a data set starts with its language."""

type Results = dict[str, dict[str, object]]
"""Maps the name of an output, such as "features", to its values by "row/column"."""


def sample_corpus(directory: Path, language: str, question_count: int, answer_count: int) -> pd.DataFrame:
    table = pd.DataFrame(
        {"question": answer.question.text, "answer": answer.text, "label": answer.judgement.label}
        | {f"target_{index}": target.text for index, target in enumerate(answer.question.targets[:3], 1)}
        for answer in read_answers(directory, language)
    ).rename(columns={"target_1": "target"})
    questions = random.Random(0).sample(sorted(set(table.question)), question_count)
    return table[table.question.isin(questions)].sample(answer_count, random_state=0)


def create_turkish_table() -> pd.DataFrame:
    """Give each example answer to every question, since no graded Turkish corpus is available."""
    examples = pd.read_csv(ROOT / "examples/sinav.csv")
    table = examples[["question", "target"]].drop_duplicates().merge(examples, how="cross", suffixes=("", "_original"))
    table["label"] = table.label.where(table.question == table.question_original, "incorrect")
    return table[["question", "target", "answer", "label"]]


def create_german_myosin_table() -> pd.DataFrame:
    labelled_clauses = {
        "correct": ["bleibt am Aktin hängen", "kann sich nicht vom Aktin lösen", "haftet daran", "fällt nicht ab"],
        "contradictory": ["fällt ab", "wird abfallen", "löst sich vom Aktin", "wird vom Filament gelöst"],
    }
    reasons = ["", ", weil ATP fehlt", ", wenn ATP vorhanden ist", " und die Atmungskette stellt kein ATP her"]
    return pd.DataFrame(
        {"answer": f"{subject} {clause}{reason}.", "label": label}
        for label, clauses in labelled_clauses.items()
        for subject, clause, reason in product(["Myosin", "Es", "Das Protein Myosin"], clauses, reasons)
    ).assign(question="Fällt Myosin vom Aktin ab?", target="Myosin bleibt am Aktin hängen.")


def create_table(name: str) -> pd.DataFrame:
    match name:
        case "de":
            examples = pd.read_csv(ROOT / "examples/leseverstehen.csv")[
                ["text", "question", "target", "answer", "label"]
            ]
            examples["label"] = examples.label.replace({"richtig": "correct", "falsch": "incorrect"})
            return pd.concat([examples, sample_corpus(CORPORA / "saf-de/training", "de", 5, 130)])
        case "en":
            return pd.concat(sample_corpus(SEMEVAL / corpus, "en", 8, 120) for corpus in ("beetle", "sciEntsBank"))
        case "en-circuits":
            return sample_corpus(SEMEVAL / "beetle", "en", 8, 400)
        case "de-myosin":
            return create_german_myosin_table()
        case "en-myosin":
            phrasings = ROOT / "examples/myosin/phrasings.csv"
            return cas_pipeline.synthesize(phrasings=phrasings, language="en", answers=150, error_level=0.3, seed=0)
    return create_turkish_table()


def flatten_table(table: pd.DataFrame) -> dict[str, object]:
    rows = json.loads(table.to_json(orient="records", double_precision=15))
    return {f"{index}/{column}": value for index, row in enumerate(rows) for column, value in row.items()}


def flatten_xmi(directory: Path) -> dict[str, object]:
    """Omit provenance, which contains a digest of the source code."""
    return {
        f"{path.stem}/{index}/{etree.QName(element).localname}.{name}": value
        for path in sorted(directory.glob("*.xmi"))
        for index, element in enumerate(etree.parse(path).getroot())
        if etree.QName(element).localname != "Provenance"
        for name, value in [*element.attrib.items(), ("children", "|".join(element.itertext()))]
    }


def compute_results(case: str, directory: Path) -> Results:
    pipeline, name = case.split("/")
    table_path, model = directory / f"{name}.csv", directory / case / "model"
    if not table_path.exists():
        create_table(name).to_csv(table_path, index=False)
    table = pd.read_csv(table_path, dtype=str, keep_default_na=False)
    table["id"] = table.index.astype(str)
    unlabelled = table.drop(columns=["label", "score", "statements"], errors="ignore")
    options = {"language": name[:2], "bind": CASES[case]}
    if not model.exists():
        cas_pipeline.train(table[::2], pipeline=pipeline, out=model, **options)
    with TemporaryDirectory() as output_directory:
        mixed = pd.concat([table[::2], unlabelled[1::2]]).fillna("")
        grades = cas_pipeline.grade(mixed, pipeline=pipeline, out=output_directory, xmi=True, **options)
        results = {"grades": flatten_table(grades), "xmi": flatten_xmi(Path(output_directory, "xmi"))}
    results["stored model"] = flatten_table(cas_pipeline.grade(unlabelled[1::2], model=model, **options))
    if pipeline in ("standard", "neural", "tasag", "ontology"):
        results["untrained"] = flatten_table(cas_pipeline.grade(unlabelled, pipeline=pipeline, **options))
    if pipeline not in ("tasag", "ontology"):
        results["features"] = flatten_table(cas_pipeline.features(table, pipeline=pipeline, **options))
    return results


def is_equal(expected: object, actual: object) -> bool:
    if expected == actual:
        return True
    try:
        pairs = zip(str(expected).split(), str(actual).split(), strict=True)
        return all(math.isclose(float(first), float(second), abs_tol=1e-7) for first, second in pairs)
    except ValueError:
        return False


def list_differences(expected: Results, actual: Results) -> Iterator[str]:
    """Yield one line for each column or feature with changed values. New columns are no difference."""
    for output, values in expected.items():
        changes: dict[str, list[str]] = {}
        for key, value in values.items():
            if not is_equal(value, new_value := actual[output].get(key, "<absent>")):
                changes.setdefault(key.rpartition("/")[2], []).append(f"{key}: {value!r:.90} -> {new_value!r:.90}")
        yield from (f"  {output}: {len(examples)} changed, such as {examples[0]}" for examples in changes.values())


def main(directory: Path, prefixes: tuple[str, ...]) -> int:
    logging.disable(logging.WARNING)
    status = 0
    for case in (case for case in CASES if case.startswith(prefixes or "")):
        (directory / case).mkdir(parents=True, exist_ok=True)
        results, path = compute_results(case, directory), directory / case / "results.json"
        if not path.exists():
            path.write_text(json.dumps(results), encoding="utf-8")
            print(f"{case}: stored {sum(map(len, results.values())):,} values", flush=True)
            continue
        differences = list(list_differences(json.loads(path.read_text(encoding="utf-8")), results))
        print(f"{case}: {'DIFFERENT' if differences else 'equal'}", *differences[:12], sep="\n", flush=True)
        status |= bool(differences)
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), tuple(sys.argv[2:])))
