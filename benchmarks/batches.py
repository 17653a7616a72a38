"""Time whole commands and their peers, and print the batch figures of docs/speed.md."""

import argparse
import csv
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import psutil

from cas_components.resources.spacy_files import find_model
from cas_pipeline import train
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.cas import Cas, save_cas, save_typesystem

PRODUCT_COMMAND = [sys.executable, "-m", "cas_pipeline"]
PEER_COMMAND = [sys.executable, str(Path(__file__).with_name("peers.py"))]


def measure_command(*command):
    """Return the wall-clock seconds and the peak memory in MB of the process and its children."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]))
            process.wait(0.2)
        except psutil.Error:
            pass
    if process.returncode:
        sys.exit(f"The command failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, peak / 2**20


class BatchBenchmark:
    def __init__(self, corpora, temporary_directory, repeats):
        self.corpora, self.temporary_directory, self.repeats = corpora, temporary_directory, repeats
        self.spacy_model = find_model("en", None)
        self.answers = read_answers([corpora / "semeval2013/test/2way/sciEntsBank/test-unseen-domains"], "en")
        self.answers += read_answers([corpora / "semeval2013/test/2way/beetle/test-unseen-questions"], "en")
        self.essays = [answer.text for answer in read_answers([corpora / "wikipedia-reuse"], "en")]

    def compare_commands(self, title, command, peer_command):
        """Run the two commands alternately, each time with a new output directory."""
        runs = [
            [
                measure_command(*arguments, mkdtemp(dir=self.temporary_directory))
                for arguments in (command, peer_command)
            ]
            for _ in range(self.repeats)
        ]
        seconds, peer_seconds = (median(run[side][0] for run in runs) for side in (0, 1))
        print(
            f"{title}: {seconds:.1f} s against {peer_seconds:.1f} s, {seconds / peer_seconds:.2f} times as long",
            flush=True,
        )

    def write_table(self, name, answers, reading_texts):
        questions = list(dict.fromkeys(answer.question for answer in answers))
        words = " ".join(self.essays).split()
        texts = {
            question: " ".join(words[index * 300 : index * 300 + 600]) * reading_texts
            for index, question in enumerate(questions)
        }
        max_target_count = max(len(question.targets) for question in questions)
        with (self.temporary_directory / name).open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(
                [
                    "question",
                    "text",
                    "answer",
                    "target",
                    *(f"target_{index}" for index in range(2, max_target_count + 1)),
                ]
            )
            for answer in answers:
                targets = [target.text for target in answer.question.targets] + [""] * max_target_count
                writer.writerow(
                    [answer.question.text, texts[answer.question], answer.text, *targets[:max_target_count]]
                )
        return self.temporary_directory / name

    def write_documents(self, name, texts):
        save_typesystem((), self.temporary_directory / name / "TypeSystem.xml")
        for index, text in enumerate(texts):
            save_cas(Cas(text, "en"), self.temporary_directory / name / f"{index:06}.xmi")
        return self.temporary_directory / name

    def create_short_texts(self, count):
        """Concatenate pairs of real answers, so that no text repeats within a batch."""
        texts = list(dict.fromkeys(answer.text for answer in self.answers))
        return [
            f"{text} {texts[(index + index // len(texts) + 1) % len(texts)]}"
            for index, text in enumerate(islice(cycle(texts), count))
        ]

    def measure_standard(self):
        table = self.write_table("answers.csv", self.answers[:5000], False)
        model = self.train_model("standard", "sciEntsBank")
        for title, options in (("no labels", ["--language", "en"]), ("trained model", ["--model", model])):
            command = [*PRODUCT_COMMAND, "grade", table, *options, "--workers", 1, "--out"]
            self.compare_commands(
                f"standard, 5,000 answers, {title}, against nlp.pipe",
                command,
                [*PEER_COMMAND, "pipe", self.spacy_model, table],
            )

    def train_model(self, pipeline, corpus):
        training = self.corpora / "semeval2013/training/2way" / corpus
        return train(training, "en", pipeline=pipeline, out=self.temporary_directory / pipeline).model

    def measure_comic(self):
        model = self.train_model("comic", "beetle")
        for title, reading_texts in (("comic, 5,000 answers", False), ("the same with reading texts", True)):
            table = self.write_table("answers.csv", self.answers[:5000], reading_texts)
            command = [*PRODUCT_COMMAND, "grade", table, "--model", model, "--workers", 1, "--out"]
            self.compare_commands(
                f"{title}, against nlp.pipe", command, [*PEER_COMMAND, "pipe", self.spacy_model, table]
            )

    def measure_preprocess(self):
        long_texts = [" ".join(islice(cycle(self.essays), index, index + 20)) for index in range(60)]
        for title, texts in (("5,000 short", self.create_short_texts(5000)), ("60 long", long_texts)):
            directory = self.write_documents(title[-4:], texts)
            command = [*PRODUCT_COMMAND, "run", "preprocess", directory, "--workers", 1, "--out"]
            self.compare_commands(
                f"run preprocess, {title} documents, against cassis",
                command,
                [*PEER_COMMAND, "loop", self.spacy_model, directory],
            )

    def measure_workers(self):
        run = [
            *PRODUCT_COMMAND,
            "run",
            "preprocess",
            self.write_documents("large", self.create_short_texts(20_000)),
            "--workers",
        ]
        self.compare_commands("one worker against two, 20,000 documents", [*run, 1, "--out"], [*run, 2, "--out"])

    def measure_scale(self):
        for count in (10_000, 100_000):
            directory = self.write_documents(f"scale{count}", self.create_short_texts(count))
            seconds, megabytes = measure_command(
                *PRODUCT_COMMAND,
                "run",
                "preprocess",
                directory,
                "--workers",
                1,
                "--out",
                mkdtemp(dir=self.temporary_directory),
            )
            print(f"run on {count:,} documents: {1000 * seconds / count:.2f} ms each, {megabytes:.0f} MB", flush=True)


def main():
    parts = ["standard", "comic", "preprocess", "workers", "scale"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013 and wikipedia-reuse")
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary_directory:
        benchmark = BatchBenchmark(arguments.corpora, Path(temporary_directory), arguments.repeats)
        for part in arguments.only or parts:
            getattr(benchmark, f"measure_{part}")()


if __name__ == "__main__":
    main()
