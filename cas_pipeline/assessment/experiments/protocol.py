"""The evaluation protocol: which answers a pipeline is trained on, and which it is tested on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from random import Random

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.normalization import get_duplicate_key
from cas_pipeline.assessment.grading.folds import apply_out_of_fold, split_by_question, split_stratified
from cas_pipeline.engine.flow import Flow, States
from cas_pipeline.engine.job import Job
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import normalize_column_name
from cas_pipeline.layers.assessment import GoldGrade
from cas_pipeline.layers.ontology import GoldStatement

DEFAULT_FOLD_COUNT = 10
CURVE_STEP_COUNT = 5
"""The number of points of a learning curve. Each step halves the graded training answers."""
_CURVE_MAX_FOLDS = 5
_CURVE_MAX_TEST_ANSWERS = 1000
_GOLD_LAYERS = (GoldGrade, GoldStatement)


def resolve_method(cv: int | str | None, default_cv: int | str | None, has_model: bool, has_test: bool) -> str:
    """Validate the options of `evaluate`, and return the value for `Protocol.method`."""
    if has_model and (has_test or cv is not None):
        remedy = t"Omit {OptionRef('test')} and {OptionRef('cv')}, or else {OptionRef('model')}."
        raise UserError("A model is tested on the inputs without training.", code="conflicting-options", remedy=remedy)
    if has_test and cv is not None:
        remedy = t"Give either {OptionRef('test')} or {OptionRef('cv')}."
        raise UserError("A test split excludes cross-validation.", code="conflicting-options", remedy=remedy)
    if has_model or has_test:
        return "none" if has_model else "split"
    method = str(cv if cv is not None else default_cv or DEFAULT_FOLD_COUNT).lower()
    if method not in ("loo", "question", "none") and not (method.isdecimal() and int(method) > 1):
        remedy = t"For {OptionRef('cv')}, give loo, question, none or a number of folds from 2 up."
        raise UserError(t"The cross-validation method '{method}' is unknown.", code="invalid-cv", remedy=remedy)
    return method


def resolve_seeds(seed: int, method: str, repeats: int | None, default_repeats: int | None) -> range:
    if repeats is not None and (repeats < 1 or (repeats > 1 and not method.isdecimal())):
        raise UserError(
            t"The evaluation cannot be repeated {repeats} times.",
            code="invalid-repeats",
            remedy=t"Give a number from 1 up, and folds that a seed can shuffle, as with {OptionRef('cv', 10)}.",
        )
    return range(seed, seed + max(1, (repeats or default_repeats or 1) if method.isdecimal() else 1))


@dataclass
class Protocol:
    method: str
    """A number of folds, "loo", "question", "split" for a separate test set, or "none" for no training."""
    test_answers: Sequence[Answer]
    training_answers: Sequence[Answer]
    """The answers that are only trained on. In a sequence of jobs, theirs follow those of `test_answers`."""

    def __post_init__(self) -> None:
        self._get_folds = cache(self._split_folds)

    @cached_property
    def is_synthetic(self) -> bool:
        """Whether all test answers have the value `synthetic` in the column `origin`."""
        return all(map(_is_synthetic, self.test_answers))

    def describe_method(self, seeds: Sequence[int]) -> str:
        descriptions = {
            "none": "tested without training",
            "split": f"trained on {len(self.training_answers):,} other answers",
            "loo": "leave-one-out",
            "question": "each question left out in turn",
        }
        seed_range = f"seeds {seeds[0]} to {seeds[-1]}" if seeds[1:] else f"seed {seeds[0]}"
        description = descriptions.get(self.method, f"stratified {self.method}-fold cross-validation with {seed_range}")
        return f"{description}; the answers are synthetic" if self.is_synthetic else description

    def apply_flow(self, flow: Flow, jobs: Sequence[Job], model_states: States, seed: int) -> Iterator[int]:
        """Yield the index of each test answer at a time when its job holds its prediction."""
        if self.method == "none" or not flow.pipeline.learners:
            flow.apply(jobs[: len(self.test_answers)], model_states or flow.fit(list(map(fork_without_gold, jobs))))
        elif self.method == "loo":
            gold_types = {layer.uima_name for layer in _GOLD_LAYERS}
            learners = flow.pipeline.learners
            unsupervised = {step.key for step in learners if all(layer.type not in gold_types for layer in step.reads)}
            flow.apply_left_out(jobs, unsupervised)
        else:
            yield from apply_out_of_fold(flow, jobs, self._get_folds(seed))
            return
        yield from range(len(self.test_answers))

    def apply_subsampled(self, flow: Flow, jobs: Sequence[Job], seed: int) -> Iterator[tuple[int, int, int]]:
        """For a learning curve, yield the step, the number of graded training answers, and a predicted index."""
        if self.method == "none" or not flow.pipeline.learners:
            return
        answers, test_count = [*self.test_answers, *self.training_answers], 0
        for fold in self._get_folds(seed)[:_CURVE_MAX_FOLDS]:
            training_indices = sorted(set(range(len(jobs))) - set(fold))
            graded_jobs = [jobs[index] for index in training_indices if answers[index].judgement]
            ungraded_jobs = [jobs[index] for index in training_indices if not answers[index].judgement]
            Random(seed).shuffle(graded_jobs)
            test_indices = Random(seed).sample(fold, min(len(fold), _CURVE_MAX_TEST_ANSWERS))
            for step in range(CURVE_STEP_COUNT):
                size = len(graded_jobs) >> step
                try:
                    flow.apply([jobs[index] for index in test_indices], flow.fit(graded_jobs[:size] + ungraded_jobs))
                except UserError:  # There are too few answers for this learner.
                    break
                yield from ((step, size, index) for index in test_indices)
            if (test_count := test_count + len(test_indices)) >= _CURVE_MAX_TEST_ANSWERS:
                return

    def _split_folds(self, seed: int) -> list[list[int]]:
        if self.method == "split":
            return [list(range(len(self.test_answers)))]
        if self.method == "loo":  # Only the learning curve uses folds.
            return split_stratified(self.test_answers, DEFAULT_FOLD_COUNT, seed)
        if self.method == "question":
            if len(folds := split_by_question(self.test_answers)) < 2:
                message = "Cross-validation by question needs graded answers to at least two questions."
                raise UserError(message, code="too-few-questions")
            return folds
        fold_count, answer_count = int(self.method), len(set(map(get_duplicate_key, self.test_answers)))
        if answer_count < fold_count:
            raise UserError(
                t"{answer_count} distinct graded answers are too few for {fold_count} folds.",
                code="too-few-answers-for-folds",
                remedy=t"Choose fewer with {OptionRef('cv')}.",
            )
        return split_stratified(self.test_answers, fold_count, seed)


def _is_synthetic(answer: Answer) -> bool:
    cells = ((normalize_column_name(name), cell.strip().casefold()) for name, cell in answer.columns.items())
    return ("origin", "synthetic") in cells


def fork_without_gold(job: Job) -> Job:
    fork = job.fork()
    for annotation in [annotation for layer in _GOLD_LAYERS for annotation in fork.cas.select(layer)]:
        fork.cas.remove(annotation)
    return fork
