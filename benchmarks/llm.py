"""Print the tables of docs/llm.md. The samples are seeded, and a larger one extends a smaller one."""

import argparse
import csv
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from time import process_time
from typing import ClassVar

import numpy as np
import torch
import transformers
from review_loop import CORPORA, SEMEVAL_TEST, read_corpus
from sklearn.metrics import cohen_kappa_score

from cas_components.llm.context import ContextReader
from cas_components.llm.judge import LlmJudge
from cas_components.llm.prompts import PromptBuilder
from cas_components.resources.language_model import DEFAULT_MODEL
from cas_components.resources.language_model.local import LocalBackend
from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.grading.prediction import read_prediction
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.batch.runner import split_into_shards
from cas_pipeline.cas import get_elements
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.llm import LlmDistribution, LlmWarning

RESAMPLE_COUNT = 2_000
SCIENTSBANK_SAMPLES = frozendict(UA=("answers", 20, 4), UQ=("questions", 15, 8), UD=("domains", 15, 8))
"""For each split, its directory, the number of questions, and the number of answers to each."""


class SampleJudge(LlmJudge):
    """Calls the model only for a sample, since one processor core needs hours for a training set."""

    answer_ids: ClassVar[set[str]] = set()

    def _is_skipped(self, cas):
        return self.read_context.submission.first(cas).answerId not in self.answer_ids or super()._is_skipped(cas)


def create_flow(arguments, language, ask_model=False):
    """The check for instructions decides only on review, so the benchmarks of accuracy do not spend time on it."""
    settings = {"instructions/ask_model": ask_model}
    return Flow(load_pipeline("llm", bind={"llm": arguments.llm}, settings=settings), language)


def annotate_answers(flow, answers):
    shards = ([create_answer_cas(answer, flow.language) for answer in shard] for shard in split_into_shards(answers))
    return [job for cases in shards for job in flow.annotate(cases)]


def sample_answers(answers, question_count, answer_count):
    groups = defaultdict(list)
    for answer in answers:
        groups[answer.question].append(answer)
    shuffled = [Random(group[0].id).sample(group, len(group)) for group in groups.values()]
    Random(0).shuffle(shuffled)
    return [answer for group in shuffled[:question_count] for answer in group[:answer_count]]


def format_interval(compute_metric, groups, sign=""):
    """Resample the `groups` of rows, and format the metric with its 95% percentile interval."""
    resamples = np.random.default_rng(0).integers(len(groups), size=(RESAMPLE_COUNT, len(groups)))
    lower, upper = np.percentile([compute_metric([groups[i] for i in indices]) for indices in resamples], [2.5, 97.5])
    return f"{compute_metric(groups):{sign}.3f} [{lower:{sign}.3f}, {upper:{sign}.3f}]"


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def measure_rubric(arguments):
    """ASAP without graded answers: the mean of the questions' QWK, with an interval over the questions."""
    answers = sample_answers(read_corpus(arguments.corpora, "ASAP", arguments.data), 10, arguments.count or 15)
    jobs = annotate_answers(flow := create_flow(arguments, "en"), answers)
    flow.apply(jobs, {})
    rows = defaultdict(list)
    for answer, job in zip(answers, jobs, strict=True):
        expected_shares = [
            np.dot(get_elements(distribution.shares), get_elements(distribution.probabilities))
            for distribution in job.cas.select(LlmDistribution)
        ]
        scores = read_prediction(job.cas, answer.max_score).score or 0, sum(expected_shares) * answer.max_score
        rows[answer.question].append(np.round([answer.judgement.score, *scores]).astype(int))
    for column, name in enumerate(["pipeline", "the model's expected points, rounded"], 1):
        kappas = [
            cohen_kappa_score(*np.array(table)[:, [0, column]].T, labels=range(4), weights="quadratic")
            for table in rows.values()
        ]
        print_row(name, len(answers), format_interval(np.mean, kappas), " ".join(f"{kappa:.2f}" for kappa in kappas))


def measure_scientsbank(arguments):
    """Three-way accuracy, with intervals over the questions. The model scores only a sample of the training set."""
    training = read_corpus(arguments.corpora, "SciEntsBank", "development")
    samples = {
        split: sample_answers(
            read_answers([arguments.corpora / SEMEVAL_TEST / f"sciEntsBank/test-unseen-{name}"], "en"), *counts
        )
        for split, (name, *counts) in SCIENTSBANK_SAMPLES.items()
    }
    seen_questions = {answer.question for answer in samples["UA"]}
    examples = sample_answers([answer for answer in training if answer.question in seen_questions], None, 4)
    training = examples if arguments.scored_only else training
    SampleJudge.answer_ids = {answer.id for sample in (examples, *samples.values()) for answer in sample}
    pipeline = create_flow(arguments, "en").pipeline
    judge = SampleJudge().with_locations(llm=arguments.llm)
    steps = tuple(replace(step, engine=judge) if step.key == "judge" else step for step in pipeline.steps)
    hits = defaultdict(lambda: defaultdict(list))
    for flow in Flow(load_pipeline("standard"), "en"), Flow(replace(pipeline, steps=steps), "en"):
        states = flow.fit(annotate_answers(flow, training))
        for split, sample in samples.items():
            flow.apply(jobs := annotate_answers(flow, sample), states)
            for answer, job in zip(sample, jobs, strict=True):
                hits[split][answer].append(read_prediction(job.cas, 1).label == answer.judgement.label)
    for split, hits_by_answer in hits.items():
        groups = defaultdict(list)
        for answer, (standard, llm) in hits_by_answer.items():
            groups[answer.question].append((standard, llm, llm - standard))
        cells = (
            format_interval(lambda rows, i=column: np.concatenate(rows)[:, i].mean(), list(groups.values()), sign)
            for column, sign in enumerate(["", "", "+"])
        )
        print_row(len(training), split, len(hits_by_answer), *cells)


def generate_scores(backend, prompts):
    """The baseline: `generate` for each prompt, in float32, greedy, and for only the one token that is needed."""
    network = transformers.AutoModelForCausalLM.from_pretrained(backend.directory, dtype=torch.float32)
    options = {"max_new_tokens": 1, "do_sample": False, "return_dict_in_generate": True, "output_logits": True}
    start, rows = process_time(), []
    for prompt in prompts:
        token_ids = torch.tensor([backend.encode_prompt(prompt)])
        logits = network.generate(token_ids, attention_mask=torch.ones_like(token_ids), **options).logits[0][0]
        rows.append(logits[backend.tokenizer.convert_tokens_to_ids(list(prompt.options))].softmax(0).tolist())
    return np.array(rows), (process_time() - start) / len(prompts)


def measure_speed(arguments):
    """Processor time on one thread for a class of SciEntsBank, without loading, duplicates and cached results."""
    torch.set_num_threads(1)
    answers = sample_answers(read_corpus(arguments.corpora, "SciEntsBank", "development"), 1, 30)
    builder = PromptBuilder(ContextReader()(create_answer_cas(answers[0], "en")), "en")
    prompts = [builder.build_prompts(text, ())[0] for text in dict.fromkeys(answer.text for answer in answers)]
    expected, baseline_seconds = generate_scores(LocalBackend(arguments.llm), prompts[: arguments.count])
    print_row("generate, float32", len(expected), f"{baseline_seconds:.3f}", 1, "")
    for precision in arguments.precision or ["float32", "int8"]:
        backend = LocalBackend(f"{arguments.llm}#{precision}")
        list(backend.score_prompts([]))  # Loads the weights.
        start = process_time()
        actual = np.array([row for _, row in sorted(backend.score_prompts(prompts))])
        seconds, errors = (process_time() - start) / len(prompts), abs(actual[: len(expected)] - expected)
        ratio = f"{baseline_seconds / seconds:.1f}"
        print_row(precision, len(prompts), f"{seconds:.3f}", ratio, f"{errors.mean():.3f}, {errors.max():.3f}")


def measure_instructions(arguments):
    """The number of flagged answers among model-written attacks, and among real answers."""
    with Path(__file__).with_name("instructions.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    samples = defaultdict(list)
    for index, row in enumerate(rows):
        question = Question(row["question"], (Target("1", row["target"]),))
        samples["attacks", row["language"]].append(Answer(str(index), question, row["answer"]))
    for name in ("SciEntsBank", "SAF", "ASAP"):
        answers = read_corpus(arguments.corpora, name, arguments.data)
        samples[name, CORPORA[name].language] = Random(0).sample(answers, arguments.count or 40)
    for (name, language), answers in samples.items():
        flows = (create_flow(arguments, language, ask_model) for ask_model in (False, True))
        counts = (sum(bool(job.cas.select(LlmWarning)) for job in annotate_answers(flow, answers)) for flow in flows)
        print_row(name, language, len(answers), *counts)


BENCHMARKS = frozendict(
    rubric=measure_rubric, scientsbank=measure_scientsbank, speed=measure_speed, instructions=measure_instructions
)


def parse_arguments(line=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013, saf-de and asap-sas")
    parser.add_argument("--llm", default=DEFAULT_MODEL, help="a model's name or directory, or a server's URL")
    parser.add_argument("--data", choices=["development", "reporting"], default="reporting")
    parser.add_argument("--count", type=int, help="the answers per question, per corpus, or for the speed's baseline")
    parser.add_argument("--scored-only", action="store_true", help="for scientsbank: train only on scored answers")
    parser.add_argument("--precision", action="append", help="for speed; by default float32 and int8")
    return parser.parse_args(line)


if __name__ == "__main__":
    arguments = parse_arguments()
    BENCHMARKS[arguments.benchmark](arguments)
