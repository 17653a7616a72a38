"""Latency of the recommender, over HTTP: python benchmarks/recommender.py CORPORA [PIPELINE]"""

import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import requests
from pandas import DataFrame

from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import load_cas
from cas_pipeline.inception.exporting import export_answers
from cas_pipeline.inception.schema import GRADE

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from recommender_examples import build_request  # noqa: E402

ANSWER_COUNT, QUESTION_COUNT = 30, 10


def create_table(corpora: Path) -> DataFrame:
    """Create a table in which the answers to half of the questions are graded."""
    questions = defaultdict(list)
    for answer in read_answers([corpora / "semeval2013/training/2way/sciEntsBank"], "en"):
        questions[answer.question].append(answer)
    answer_groups = [answers[:ANSWER_COUNT] for answers in questions.values() if len(answers) >= ANSWER_COUNT][
        :QUESTION_COUNT
    ]
    return DataFrame(
        {
            "question": answer.question.text,
            "target": answer.question.targets[0].text,
            "answer": answer.text,
            "label": answer.judgement.label if answer.judgement and index < QUESTION_COUNT / 2 else "",
        }
        for index, answers in enumerate(answer_groups)
        for answer in answers
    )


def time_request(url: str, request: dict) -> float:
    start = time.perf_counter()
    with requests.Session() as session:
        session.trust_env = False
        session.post(url, json=request, timeout=30).raise_for_status()
    return time.perf_counter() - start


def print_latency(title: str, times: list[float]) -> None:
    print(f"{title}: median {median(times):.2f} s, longest {max(times):.2f} s, of {len(times)}")


def measure_latency(url: str, payloads: list[dict]) -> None:
    def time_predictions(batch: list[dict]) -> list[float]:
        return [time_request(url + "predict", request | {"documents": []}) for request in batch]

    half = QUESTION_COUNT // 2
    print_latency("first prediction", time_predictions(payloads[:1]))
    print_latency("a document not seen before", time_predictions(payloads[1:half]))
    training_payload = payloads[0] | {"documents": [request["document"] for request in payloads[:half]]}
    print_latency(f"training on {half * ANSWER_COUNT} answers", [time_request(url + "train", training_payload)])
    print_latency("after training, a document not seen before", time_predictions(payloads[half:]))
    with ThreadPoolExecutor() as pool:
        pool.submit(time_request, url + "train", training_payload)
        print_latency("during training", time_predictions(payloads[half : half + 2]))


def main(corpora: str, pipeline: str = "standard") -> None:
    with TemporaryDirectory() as directory:
        paths = export_answers(create_table(Path(corpora)), "en", out=directory, workers=1).documents
        payloads = [build_request(load_cas(path), GRADE.name, "label") for path in paths]
    command = [sys.executable, "-m", "cas_pipeline", "inception", "recommend", pipeline, "--language=en", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            measure_latency(server.stdout.readline().split()[-1], payloads)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
