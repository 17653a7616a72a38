"""Print the tables of docs/grading.md. Each corpus is annotated once; test splits only report."""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.model_selection import KFold

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.grading.folds import split_stratified
from cas_pipeline.assessment.grading.prediction import read_prediction
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.batch.runner import split_into_shards
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.sharing import PipelineGroup
from cas_pipeline.learning.figures import (
    compute_confidence_figures,
    compute_scale_figures,
    label_figures,
    score_figures,
)

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
from train_priors import (
    TRAINING_CORPORA,
    annotate_answers,
    save_priors,
    train_priors,  # noqa: E402
)

UNSEEN = {"UA": "answers", "UQ": "questions", "UD": "domains"}
TEST_SPLITS = {
    "SciEntsBank": {name: f"semeval2013/test/3way/sciEntsBank/test-unseen-{UNSEEN[name]}" for name in UNSEEN},
    "Beetle": {name: f"semeval2013/test/3way/beetle/test-unseen-{UNSEEN[name]}" for name in ("UA", "UQ")},
    "SAF": {name: f"saf-de/unseen_{UNSEEN[name]}" for name in ("UA", "UQ")},
}
REVIEW_METRICS = ("calibration_error", "automatic", "automatic_accuracy")


@cache
def annotate_corpus(path, language, pipelines):
    """Map each pipeline to the corpus's answers, paired with their annotated jobs."""
    group, answers = PipelineGroup([load_pipeline(name) for name in pipelines]), read_answers([path], language)
    cases = ([create_answer_cas(answer, language) for answer in shard] for shard in split_into_shards(answers))
    jobs_by_shard = [
        group.annotate(batch, language) if group.trunk else [group.get_flow(0, language).annotate(batch)]
        for batch in cases
    ]
    jobs = ([job for shard in jobs_by_shard for job in shard[index]] for index in range(len(pipelines)))
    return {
        name: list(zip(answers, pipeline_jobs, strict=True))
        for name, pipeline_jobs in zip(pipelines, jobs, strict=True)
    }


class GradingBenchmark:
    def __init__(self, corpora, pipelines, pipeline, temporary_directory):
        self.corpora, self.name, self.temporary_directory = corpora, pipeline, temporary_directory
        self.load_jobs = lambda path, language: annotate_corpus(corpora / path, language, pipelines)[pipeline]

    def create_flow(self, language, excluded_corpus=None):
        """Use the shipped priors, or priors trained without `excluded_corpus`."""
        if excluded_corpus is None:
            return Flow(load_pipeline(self.name), language)
        if not (priors_path := self.temporary_directory / f"{self.name}-{excluded_corpus}.json").exists():
            grader = load_pipeline(self.name).learners[0].engine
            other_corpora = (
                self.load_jobs(*source) for name, source in TRAINING_CORPORA.items() if name != excluded_corpus
            )
            records = ([grader.collect(job.cas) for _, job in data] for data in other_corpora)
            save_priors(train_priors([list(filter(None, corpus_records)) for corpus_records in records]), priors_path)
        return Flow(load_pipeline(self.name, settings={"grader/priors": priors_path}), language)

    def measure_trained(self):
        for corpus, (path, language) in TRAINING_CORPORA.items():
            flow = self.create_flow(language)
            states = flow.fit([job for _, job in self.load_jobs(path, language)])
            for split, test in TEST_SPLITS[corpus].items():
                yield f"{corpus} {split}", compute_metrics(predict_grades(flow, states, self.load_jobs(test, language)))
        flow, data = self.create_flow("en"), self.load_jobs("mohler2011", "en")
        assignments = [answer.question.id.partition(".")[0] for answer, _ in data]
        folds_by_protocol = {
            "plain 10-fold": [test for _, test in KFold(10, shuffle=True, random_state=0).split(data)],
            "10-fold, duplicates in one fold": split_stratified([answer for answer, _ in data], 10, 0),
            "unseen assignments": [
                np.flatnonzero(np.array(assignments) == assignment) for assignment in sorted(set(assignments))
            ],
        }
        for protocol, folds in folds_by_protocol.items():
            yield (
                f"Mohler, {protocol}",
                compute_metrics([pair for fold in folds for pair in predict_fold(flow, data, set(fold))]),
            )

    def measure_untrained(self):
        for corpus, (_, language) in TRAINING_CORPORA.items():
            data = [pair for test in TEST_SPLITS[corpus].values() for pair in self.load_jobs(test, language)]
            yield corpus, compute_metrics(predict_grades(self.create_flow(language, corpus), {}, data), binary=True)
        yield (
            "Mohler",
            compute_metrics(
                predict_grades(self.create_flow("en"), {}, self.load_jobs("mohler2011", "en")), binary=True
            ),
        )

    def measure_learning_curve(self):
        for corpus, (path, language) in TRAINING_CORPORA.items():
            flow, data, metrics = self.create_flow(language, corpus), self.load_jobs(path, language)[:], {}
            Random(0).shuffle(data)
            for max_examples in (1, 2, 5, 10, 20, None):
                example_counts, jobs = Counter(), []
                for answer, job in data:
                    example_counts[answer.question] += 1
                    if example_counts[answer.question] <= (max_examples or len(data)):
                        jobs.append(job)
                predictions = predict_grades(flow, flow.fit(jobs), self.load_jobs(TEST_SPLITS[corpus]["UA"], language))
                metrics[str(max_examples or "all")] = compute_metrics(predictions)["accuracy"]
            yield corpus, metrics

    def measure_without_targets(self):
        """Cross-validate ASAP without its rubrics. Its even ids served for development, so only the odd ones count."""
        flow, answers = self.create_flow("en"), read_answers([self.corpora / "asap-sas"], "en")
        answers = [replace(answer, question=replace(answer.question, levels=())) for answer in answers]
        data = list(zip(answers, annotate_answers(answers, flow), strict=True))
        results = [pair for fold in split_stratified(answers, 10, 0) for pair in predict_fold(flow, data, set(fold))]
        rows = [(a.judgement.score, p.score, a.max_score, int(a.question.id)) for a, p in results if int(a.id) % 2]
        gold, predicted, maxima, questions = zip(*rows, strict=True)
        yield (
            "ASAP",
            {"qwk": score_figures(gold, predicted)["qwk"]} | compute_scale_figures(gold, predicted, maxima, questions),
        )


def predict_grades(flow, states, data):
    flow.apply([job for _, job in data], states)
    return [(answer, read_prediction(job.cas, answer.max_score)) for answer, job in data]


def predict_fold(flow, data, fold):
    states = flow.fit([job for index, (_, job) in enumerate(data) if index not in fold])
    return predict_grades(flow, states, [data[index] for index in sorted(fold)])


def compute_metrics(results, binary=False):
    """If `binary`, an answer counts as correct only if the teacher gave the maximum score."""
    gold = [
        str(answer.judgement.score >= answer.max_score) if binary else answer.judgement.label for answer, _ in results
    ]
    predicted = [str(prediction.label == "correct") if binary else prediction.label for _, prediction in results]
    scores = score_figures(
        [answer.judgement.score for answer, _ in results], [prediction.score for _, prediction in results]
    )
    has_same_points = [abs(answer.judgement.score - prediction.score) < 1e-3 for answer, prediction in results]
    confidences_and_reviews = (
        [prediction.confidence for _, prediction in results],
        [prediction.review for _, prediction in results],
    )
    metrics = (
        label_figures(gold, predicted)
        | scores
        | compute_confidence_figures(np.equal(gold, predicted) if binary else has_same_points, *confidences_and_reviews)
    )
    return {name: metrics[name] for name in ("accuracy", "macro_f1", "pearson", *REVIEW_METRICS)}


def main():
    parts = ["trained", "untrained", "learning_curve", "without_targets"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013, saf-de, mohler2011 and asap-sas")
    parser.add_argument("--pipeline", action="append", choices=["standard", "neural"])
    parser.add_argument("--only", action="append", choices=parts)
    arguments = parser.parse_args()
    pipelines = tuple(arguments.pipeline or ["standard", "neural"])
    with TemporaryDirectory() as temporary_directory:
        for part in arguments.only or parts:
            benchmarks = [
                GradingBenchmark(arguments.corpora, pipelines, name, Path(temporary_directory)) for name in pipelines
            ]
            rows = [
                (title, benchmark.name, metrics)
                for benchmark in benchmarks
                for title, metrics in getattr(benchmark, f"measure_{part}")()
            ]
            print(f"\n| {part} | pipeline | {' | '.join(rows[0][2])} |\n|---|---|{'--:|' * len(rows[0][2])}")
            for title, name, metrics in sorted(rows, key=lambda row: [other[0] for other in rows].index(row[0])):
                cells = ("–" if value is None else f"{value:.3f}" for value in metrics.values())
                print(f"| {title} | `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
