"""Time the two neural models and plain batched transformers, on the same answers and with the same threads."""

import argparse
import time
from pathlib import Path

import torch
from pandas import DataFrame
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from cas_components.resources.transformer import EntailmentModel, SentenceModel
from cas_pipeline import grade
from cas_pipeline.assessment.readers import read_answers

BATCH_SIZE = 32


def measure_transformers(model_class, model_directory, *texts):
    tokenizer, network = (
        AutoTokenizer.from_pretrained(model_directory),
        model_class.from_pretrained(model_directory, dtype=torch.float32),
    )
    network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
    start = time.perf_counter()
    with torch.inference_mode():
        for offset in range(0, len(texts[0]), BATCH_SIZE):
            batch = tokenizer(
                *(side[offset : offset + BATCH_SIZE] for side in texts),
                padding=True,
                truncation=True,
                return_tensors="pt",
            )
            network(**batch.to(network.device))[0].cpu()
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013")
    path = parser.parse_args().corpora / "semeval2013/test/3way/sciEntsBank/test-unseen-questions"
    answers = read_answers([path], "en")
    texts, targets = [answer.text for answer in answers], [answer.question.targets[0].text for answer in answers]
    peer_seconds = measure_transformers(
        AutoModel, SentenceModel.open("en", None).directory, list(dict.fromkeys(texts + targets))
    )
    peer_seconds += measure_transformers(
        AutoModelForSequenceClassification, EntailmentModel.open("en", None).directory, targets, texts
    )
    print(f"{len(answers)} answers, plain transformers, the networks alone: {peer_seconds:.1f} s")
    table = DataFrame({"question": [answer.question.text for answer in answers], "target": targets, "answer": texts})
    for precision in ("auto", "float32"):
        settings = {"embeddings/precision": precision, "entailment/precision": precision}
        grade(table[:2], "en", pipeline="neural", settings=settings)  # loads the models, as the peer has
        start = time.perf_counter()
        grade(table, "en", pipeline="neural", settings=settings)
        seconds = time.perf_counter() - start
        print(f"the whole pipeline, precision {precision}: {seconds:.1f} s, {peer_seconds / seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
