"""Trains the shipped model of `standard` and `neural` on the training splits of SemEval-2013 and SAF.

The model is logistic regression on a few features, with equal weight for each corpus. The features were chosen by
forward selection, on the log loss of a left-out corpus. With all features, that loss is far higher.
"""

import argparse
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from scipy.special import expit

from cas_components.grader_models.priors import Prior, read_priors
from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.batch.runner import split_into_shards
from cas_pipeline.engine.flow import Flow
from cas_pipeline.io.files import write_file

SHIPPED_PRIORS = Path(__file__).resolve().parents[1] / "components/cas_components/grader_models/priors.json"
TRAINING_CORPORA = frozendict(
    SciEntsBank=("semeval2013/training/3way/sciEntsBank", "en"),
    Beetle=("semeval2013/training/3way/beetle", "en"),
    SAF=("saf-de/training", "de"),
)
COMMON_FEATURES = (
    "overlap.parts.coverage",
    "overlap.names.lacking",
    "conflict.any",
    "agreement.restatement",
    "evasion.decisive",
)
OVERLAP_FEATURES = (*COMMON_FEATURES, "overlap.precision.met", "overlap.given.target")
FEATURES_BY_PIPELINE = frozendict(
    neural=(
        *COMMON_FEATURES,
        *("embedding.new", "embedding.beyond_question", "embedding.target_question", "entailment.contradicted_odds"),
    ),
    standard=(*OVERLAP_FEATURES, "difference.contradicting"),
    without_differences=OVERLAP_FEATURES,
)
"""A grader uses the first prior whose features it has. The last is for descriptors that lack the step `differences`."""
L2_PENALTY = 0.02
DEFAULT_TARGET_COUNT_WEIGHT = -1.0
"""The prior mean of that weight: the odds of a chance match are proportional to the number of targets."""


def train_priors(corpora):
    """Train a prior for each pipeline whose features are available. Each corpus is a list of the grader's records."""
    first_answer, _ = corpora[0][0]
    available = set(first_answer.feature_names)
    return [_train_prior(corpora, names) for names in FEATURES_BY_PIPELINE.values() if available.issuperset(names)]


def _train_prior(corpora, feature_names):
    answers = [answer for corpus in corpora for answer, _ in corpus]
    is_correct = np.array([gold.share >= 1 for corpus in corpora for _, gold in corpus])
    sample_weights = np.concatenate([np.full(len(corpus), 1 / len(corpus) / len(corpora)) for corpus in corpora])
    initial_weights = dict.fromkeys(feature_names, 0.0) | {feature_names[0]: 1.0}
    prior = Prior(intercept=0, target_count_weight=0, weights=initial_weights, no_overlap_logit=-1)
    columns = list(map(answers[0].feature_names.index, feature_names))
    for _ in range(3):  # An answer is represented by its best target, which in turn depends on the weights.
        rows = np.array([answer.features[prior.compute_logits(answer).argmax(), columns] for answer in answers])
        design = np.column_stack([np.ones(len(rows)), np.log([len(answer.features) for answer in answers]), rows])
        coefficients = _fit_logistic_regression(design, is_correct, sample_weights)
        intercept, target_count_weight, *weights = coefficients.round(3).tolist()
        prior = Prior(
            intercept=intercept,
            target_count_weight=target_count_weight,
            weights=dict(zip(feature_names, weights, strict=True)),
            no_overlap_logit=round(np.median((design @ coefficients)[rows[:, 0] < 0.1]), 3),
        )
    return prior


def _fit_logistic_regression(design, is_correct, sample_weights):
    """Use Newton's method, because scikit-learn can regularize only towards 0."""
    coefficients = defaults = np.array([0, DEFAULT_TARGET_COUNT_WEIGHT, *[0] * (design.shape[1] - 2)])
    penalty = np.diag(L2_PENALTY * np.append(0, design[:, 1:].var(axis=0).clip(0.01)))
    for _ in range(10):
        probabilities = expit(design @ coefficients)
        gradient = design.T @ (sample_weights * (probabilities - is_correct)) + penalty @ (coefficients - defaults)
        hessian = (design.T * (sample_weights * probabilities * (1 - probabilities))) @ design + penalty
        coefficients = coefficients - np.linalg.solve(hessian, gradient)
    return coefficients


def save_priors(priors, path):
    write_file(path, TypeAdapter(list[Prior]).dump_json(priors, indent=2) + b"\n")


def annotate_answers(answers, flow):
    shards = ([create_answer_cas(answer, flow.language) for answer in shard] for shard in split_into_shards(answers))
    return [job for cases in shards for job in flow.annotate(cases, collect=True)]


def get_records(jobs):
    return [job.training_records["grader"] for job in jobs if job.training_records["grader"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory that contains semeval2013 and saf-de")
    parser.add_argument("--without", action="append", default=[], choices=TRAINING_CORPORA, help="a corpus to exclude")
    parser.add_argument("--out", type=Path, default=SHIPPED_PRIORS, help="the output file; by default the shipped one")
    parser.add_argument("--keep-neural", action="store_true", help="keep the shipped prior of neural, which is slow")
    arguments = parser.parse_args()
    pipeline, corpora = load_pipeline("standard" if arguments.keep_neural else "neural"), []
    for name, (path, language) in TRAINING_CORPORA.items():
        if name not in arguments.without:
            answers = read_answers([arguments.corpora / path], language)
            corpora.append(get_records(annotate_answers(answers, Flow(pipeline, language))))
    kept_priors = read_priors(None)[:1] if arguments.keep_neural else []
    save_priors(kept_priors + train_priors(corpora), arguments.out)


if __name__ == "__main__":
    main()
