"""Print the figures of docs/tasag.md."""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pandas import DataFrame

from cas_components.resources.wordnets import Wordnet
from cas_pipeline import evaluate, grade
from cas_pipeline.assessment.readers import read_answers

MEASURES = {name: (name, 50) for name in ("cosine", "lsa", "ilsa", "lsk", "hybrid")}
MEASURES |= {f"{name}, 10 dimensions": (name, 10) for name in ("lsa", "ilsa")}
THESAURI = {"en": "/usr/share/mythes/th_en_US_v2.dat", "de": "/usr/share/mythes/th_de_DE_v2.dat"}


def measure_correlations(corpora):
    data = {
        "Mohler": ([corpora / "mohler2011"], "en"),
        "German SAF": ([corpora / "saf-de" / split for split in ("unseen_answers", "unseen_questions")], "de"),
    }
    print(f"| corpus | wordnet | {' | '.join(MEASURES)} |\n|---|---|{'--:|' * len(MEASURES)}")
    with TemporaryDirectory() as temporary_directory:
        variants = "".join(
            f'"{name}".set = {{"scorer/measure" = "{measure}", "scorer/dimensions" = {dimensions}}}\n'
            for name, (measure, dimensions) in MEASURES.items()
        )
        (experiment := Path(temporary_directory) / "measures.toml").write_text(
            f'cv = "none"\npipeline = "tasag"\n[variants]\n{variants}'
        )
        for corpus, (inputs, language) in data.items():
            for name, bind in (("none", {}), ("MyThes", {"wordnet": THESAURI[language]})):
                variant_metrics = evaluate(inputs, language, experiment=experiment, bind=bind).metrics.values()
                cells = (f"{metrics['pearson']:.3f} ({metrics['rmse']:.2f})" for metrics in variant_metrics)
                print(f"| {corpus} | {name} | {' | '.join(cells)} |", flush=True)


def measure_speed(corpora):
    """Time ten questions with long targets. Each answer joins two real ones, so that few texts repeat."""
    answers = read_answers([corpora / "mohler2011"], "en")
    keys = list(
        dict.fromkeys(
            answer.question.targets[0].text for answer in answers if len(answer.question.targets[0].text) > 90
        )
    )
    texts = [answer.text for answer in answers]
    for count in (50, 1_000, 10_000):  # The first loads the models.
        pairs = [
            f"{texts[index % len(texts)]} {texts[(7 * index + index // len(texts)) % len(texts)]}"
            for index in range(0, 3 * count, 3)
        ]
        rows = DataFrame({"question": "?", "target": list(islice(cycle(keys[:10]), count)), "answer": pairs})
        start = time.process_time()
        grade(rows, "en", pipeline="tasag")
        print(f"{count:,} answers: {1000 * (time.process_time() - start) / count:.2f} ms each", flush=True)
    for state in ("first", "again"):
        start = time.perf_counter()
        Wordnet.open("tr", "kenet")
        print(f"KeNet, {state}: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with mohler2011 and saf-de")
    parser.add_argument("--only", choices=["measures", "speed"])
    arguments = parser.parse_args()
    for name, part in {"measures": measure_correlations, "speed": measure_speed}.items():
        if arguments.only in (None, name):
            part(arguments.corpora)
