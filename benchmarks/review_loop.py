"""Print the table of docs/review-loop.md: the teacher's effort and the final agreement in the simulated review loop.

The shipped model is trained again without the corpus that is simulated. The samples depend only on --data, --seed and
--question-count: every pipeline gets the same classes, more draws extend fewer, and a smaller class is a subset of a
larger one, so a language model's cache serves later runs.
"""

import argparse
import json
import sys
from functools import cache
from pathlib import Path
from time import process_time
from typing import NamedTuple

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.experiments.charts import draw_review_loops
from cas_pipeline.assessment.experiments.class_samples import DEFAULT_QUESTION_COUNT, SimulationSettings
from cas_pipeline.assessment.experiments.simulation import ReviewSimulation
from cas_pipeline.assessment.experiments.variants import create_session
from cas_pipeline.assessment.grading.target_agreement import parse_agreement
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cli.options import parse_assignments
from cas_pipeline.engine.flow import Flow
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.files import write_file

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
from train_priors import SHIPPED_PRIORS, TRAINING_CORPORA, annotate_answers, get_records, save_priors, train_priors


class Corpus(NamedTuple):
    language: str
    step: float
    """In points. SemEval's and SAF's questions have 1 point, Mohler's 5, and ASAP's 2 or 3."""
    development: list[str]
    reporting: list[str]


SEMEVAL_TEST = "semeval2013/test/3way"
CORPORA = frozendict(
    SciEntsBank=Corpus(
        "en",
        1,
        [TRAINING_CORPORA["SciEntsBank"][0]],
        [f"{SEMEVAL_TEST}/sciEntsBank/test-unseen-{split}" for split in ("questions", "domains")],
    ),
    Beetle=Corpus("en", 1, [TRAINING_CORPORA["Beetle"][0]], [f"{SEMEVAL_TEST}/beetle/test-unseen-questions"]),
    SAF=Corpus("de", 0.25, [TRAINING_CORPORA["SAF"][0]], ["saf-de/unseen_answers", "saf-de/unseen_questions"]),
    Mohler=Corpus("en", 1, ["mohler2011"], ["mohler2011"]),
    ASAP=Corpus("en", 1, ["asap-sas"], ["asap-sas"]),
)
METRICS = ("effort", "final_agreement", "estimate", "coverage")


def read_corpus(corpora, name, data):
    """ASAP has no splits, so its even ids are for development. Mohler is the same for both kinds of `data`."""
    corpus = CORPORA[name]
    answers = [answer for path in getattr(corpus, data) for answer in read_answers([corpora / path], corpus.language)]
    if name == "ASAP":
        return [answer for answer in answers if int(answer.id) % 2 == (data == "reporting")]
    return answers


@cache
def collect_training_records(corpora, name, pipeline):
    path, language = TRAINING_CORPORA[name]
    flow = Flow(load_pipeline(pipeline), language)
    return get_records(annotate_answers(read_answers([corpora / path], language), flow))


def prepare_priors(arguments, excluded_corpus, pipeline):
    """Return the path of priors that lack `excluded_corpus`. They are cached until the shipped priors change."""
    pipeline = "neural" if pipeline == "neural" else "standard"
    checksum = hash_content(SHIPPED_PRIORS.read_text(encoding="utf-8"), 8)
    if not (path := arguments.cache / f"{pipeline}-without-{excluded_corpus}-{checksum}.json").exists():
        others = (name for name in TRAINING_CORPORA if name != excluded_corpus)
        records = [collect_training_records(arguments.corpora, name, pipeline) for name in others]
        arguments.cache.mkdir(parents=True, exist_ok=True)
        save_priors(train_priors(records), path)
    return path


def simulate_corpus(arguments, name, pipeline):
    """Annotate only the sampled answers, and return the object `simulation` of metrics.json."""
    corpus, answers = CORPORA[name], read_corpus(arguments.corpora, name, arguments.data)
    sizes = arguments.size or [30, 60, 300]
    settings = SimulationSettings(sizes, arguments.draws, arguments.question_count, corpus.step, arguments.seed)
    sample = {answer.id: answer for size in sizes for test in settings.sample_tests(answers, size) for answer in test}
    if not sample:
        return {"skipped_sizes": sizes, "classes": []}
    priors = {"grader/priors": prepare_priors(arguments, name, pipeline)} if name in TRAINING_CORPORA else {}
    options = {
        "settings": priors | parse_assignments("--set", "KEY/PARAMETER=VALUE", arguments.set),
        "bind": parse_assignments("--bind", "RESOURCE=PATH", arguments.bind),
        "agreement": arguments.agreement,
        "workers": 0,
    }
    session = create_session(pipeline, corpus.language, options)
    with session.start_runner(list(sample.values())) as runner:
        jobs, failures = runner.annotate_answers(list(sample.values()))
        if failures:
            sys.exit(f"{name}: annotation failed for {failures}")
        return ReviewSimulation(session, runner.flow, jobs, settings).measure_classes(answers)


def print_rows(name, pipeline, simulation):
    for result in simulation["classes"]:
        question_count = len({question for draw in result["draws"] for question in draw["questions"]})
        cells = [name, f"{CORPORA[name].step:g}", result["size"], question_count, f"`{pipeline}`"]
        cells += (f"{result[metric]:.3f}" for metric in METRICS)
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


def write_results(output_directory, simulations, target):
    panels = {}
    for name, simulations_by_pipeline in simulations.items():
        for pipeline, simulation in simulations_by_pipeline.items():
            for result in simulation["classes"]:
                panels.setdefault(f"{name}, {result['size']} answers", {})[pipeline] = result["draws"]
    output_directory.mkdir(parents=True, exist_ok=True)
    write_file(output_directory / "review-loop.json", json.dumps(simulations, indent=1).encode())
    if panels:
        # Unlike inline SVG, a file needs the namespace.
        svg = str(draw_review_loops(panels, target)).replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        write_file(output_directory / "review-loop.svg", svg.encode())


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013, saf-de, mohler2011 and asap-sas")
    parser.add_argument("--data", choices=["development", "reporting"], default="development")
    parser.add_argument("--corpus", action="append", choices=CORPORA, help="by default all")
    parser.add_argument("--size", action="append", type=int, help="answers to a question; by default 30, 60 and 300")
    parser.add_argument("--pipeline", action="append", help="by default standard")
    parser.add_argument("--draws", type=int, default=5, help="the number of tests for each corpus and size")
    parser.add_argument("--question-count", type=int, default=DEFAULT_QUESTION_COUNT, help="questions in a test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--agreement", help="the target; by default 0.97")
    parser.add_argument("--set", action="append", default=[], metavar="KEY/PARAMETER=VALUE")
    parser.add_argument("--bind", action="append", default=[], metavar="RESOURCE=PATH")
    parser.add_argument("--cache", type=Path, default=Path("build/priors"), help="the directory for retrained priors")
    parser.add_argument("--out", type=Path, help="a directory for review-loop.svg and review-loop.json")
    return parser.parse_args()


def main():
    arguments, simulations = parse_arguments(), {}
    target = parse_agreement(arguments.agreement)
    titles = ["corpus", "step", "class size", "questions", "pipeline", *(name.replace("_", " ") for name in METRICS)]
    print(f"| {' | '.join(titles)} |\n|---|--:|--:|--:|---|{'--:|' * len(METRICS)}", flush=True)
    for name in arguments.corpus or CORPORA:
        for pipeline in arguments.pipeline or ["standard"]:
            simulation = simulations.setdefault(name, {})[pipeline] = simulate_corpus(arguments, name, pipeline)
            print_rows(name, pipeline, simulation)
        if arguments.out:
            write_results(arguments.out, simulations, target)
        if skipped_sizes := simulation["skipped_sizes"]:
            print(f"{name} has too few answers for the class sizes {skipped_sizes}.", file=sys.stderr)
    print(f"Processor time: {process_time():.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
