"""Simulates the review loop, with the gold grades as the teacher."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer, Judgement
from cas_pipeline.assessment.data.documents import create_gold_grade
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores
from cas_pipeline.assessment.data.normalization import get_duplicate_key
from cas_pipeline.assessment.experiments.class_samples import SimulationSettings
from cas_pipeline.assessment.experiments.protocol import fork_without_gold
from cas_pipeline.assessment.experiments.trial import Record
from cas_pipeline.assessment.grading.agreement import estimate_agreement
from cas_pipeline.assessment.grading.prediction import GradePrediction, decide_review
from cas_pipeline.assessment.grading.session import GradingSession, learns_from_grades
from cas_pipeline.assessment.outputs.grade_table import round_score
from cas_pipeline.batch.runner import track_progress
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.job import Job
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.layers.assessment import GoldGrade


class Round(NamedTuple):
    """The state after one run of the grader."""

    effort: float
    """The share of the distinct answers that the teacher has graded."""
    agreement: float
    """The share of all answers that have the teacher's points, if the teacher stopped now."""
    estimate: float
    """With `lower` and `upper`, the session's estimate of the final agreement."""
    lower: float
    upper: float
    remaining: int
    """The number of distinct answers under review."""


class SimulatedTeacher:
    """Knows the gold grades of a test, and reveals one for each distinct answer on request."""

    def __init__(self, gold_answers: Sequence[Answer], step: float | None, labels: Mapping[str, float] | None) -> None:
        self._gold_answers, self._step, self._labels = gold_answers, step, labels
        self._keys = list(map(get_duplicate_key, gold_answers))
        self._graded_indices: dict[Hashable, int] = {}
        self.answers = list(map(_remove_gold, gold_answers))
        """The answers as the grader sees them."""

    @property
    def effort(self) -> float:
        return len(self._graded_indices) / len(set(self._keys))

    def select_answers(self, predictions: Sequence[GradePrediction]) -> list[int]:
        """Return the indices with `grade_next`, or else those under review; none once no answer is under review."""
        ungraded = [index for index, key in enumerate(self._keys) if key not in self._graded_indices]
        under_review = [index for index in ungraded if decide_review(self.answers[index], predictions[index])]
        return under_review and ([index for index in ungraded if predictions[index].grade_next] or under_review)

    def grade_answers(self, indices: Sequence[int]) -> None:
        """Grade the first of each set of duplicates among `indices`."""
        answers = list(self.answers)
        for index in indices:
            if self._graded_indices.setdefault(self._keys[index], index) == index:
                answers[index] = replace(answers[index], judgement=self._reveal_grade(self._gold_answers[index]))
        # A derived label depends on the labels in use, so it is derived from the revealed grades only.
        self.answers = fill_labels_and_scores(answers, self._labels)

    def compute_agreement(self, predictions: Sequence[GradePrediction]) -> float:
        """Compare the current points of each answer with its own gold points, even if a duplicate has other ones."""
        matches = []
        for answer, key, prediction in zip(self._gold_answers, self._keys, predictions, strict=True):
            if key in self._graded_indices:
                graded = self._gold_answers[self._graded_indices[key]]
                points = self._get_gold_points(graded) / graded.max_score * answer.max_score
            else:
                points = round_score(prediction.score, self._step, answer.max_score) or 0.0
            matches.append(math.isclose(points, self._get_gold_points(answer), abs_tol=1e-3))
        return fmean(matches)

    def _get_gold_points(self, answer: Answer) -> float:
        assert answer.judgement
        return round_score(answer.judgement.score, self._step, answer.max_score) or 0.0

    def _reveal_grade(self, answer: Answer) -> Judgement | None:
        assert answer.judgement
        if answer.judgement.has_score:
            return Judgement.from_parts(score=self._get_gold_points(answer))
        return Judgement.from_parts(answer.judgement.label)


@dataclass(frozen=True)
class ReviewSimulation:
    """Runs the review loop of `session` on answers that `flow` has annotated."""

    session: GradingSession
    flow: Flow
    jobs: Mapping[str, Job]
    """By answer id. They are not modified."""
    settings: SimulationSettings

    def measure_classes(self, answers: Sequence[Answer]) -> Record:
        """Return the object `simulation` of metrics.json, for the class sizes that `answers` allow."""
        sizes = sorted(set(self.settings.class_sizes))
        tests_by_size = {size: tests for size in sizes if (tests := self.settings.sample_tests(answers, size))}
        classes = []
        with track_progress("Simulating", sum(map(len, tests_by_size.values()))) as advance:
            for size, tests in tests_by_size.items():
                draws = []
                for test in tests:
                    draws.append(_summarize_draw(test, list(self.iter_rounds(test))))
                    advance(1)
                classes.append(_summarize_class(size, draws))
        return {
            "target": self.session.agreement,
            "step": self.settings.step,
            "skipped_sizes": [size for size in sizes if size not in tests_by_size],
            "classes": classes,
        }

    def iter_rounds(self, gold_answers: Sequence[Answer]) -> Iterator[Round]:
        """Run the loop on one test, from no grades until no answer is under review."""
        teacher = SimulatedTeacher(gold_answers, self.settings.step, self.session.reading_options.get("labels"))
        jobs = [fork_without_gold(self.jobs[answer.id]) for answer in gold_answers]
        while True:
            answers = teacher.answers
            predictions = self.session.regrade_jobs(self.flow, answers, jobs)
            estimate = estimate_agreement(answers, predictions)
            interval = estimate.agreement, estimate.lower, estimate.upper
            yield Round(teacher.effort, teacher.compute_agreement(predictions), *interval, estimate.remaining_count)
            if not (indices := teacher.select_answers(predictions)):
                return
            teacher.grade_answers(indices)
            for previous, answer, job in zip(answers, teacher.answers, jobs, strict=True):
                if answer.judgement != previous.judgement:
                    _replace_gold_grade(job, answer)


def check_starts_ungraded(session: GradingSession) -> None:
    """Raise `UserError` if the pipeline of `session` cannot grade a test that has no graded answers."""
    if session.pipeline.unfitted_steps and not session.config.stored_model and learns_from_grades(session.pipeline):
        pipeline = session.pipeline.name
        raise UserError(
            t"A simulation starts without graded answers, and the pipeline '{pipeline}' cannot grade without them.",
            code="no-graded-answers",
            remedy=t"Choose a pipeline such as standard, or give a trained model with {OptionRef('model')}.",
        )


def _remove_gold(answer: Answer) -> Answer:
    """`previous_judgements` marks a later grade as one from review."""
    return replace(answer, judgement=None, second_judgement=None, statements=(), previous_judgements=(None,))


def _replace_gold_grade(job: Job, answer: Answer) -> None:
    for previous_grade in job.cas.select(GoldGrade):
        job.cas.remove(previous_grade)
    if gold_grade := create_gold_grade(answer):
        job.cas.add(gold_grade)
    job.training_records.clear()


def _summarize_draw(answers: Sequence[Answer], rounds: Sequence[Round]) -> Record:
    final, questions = rounds[-1], dict.fromkeys(answer.question for answer in answers)
    return {
        "questions": [question.id or question.text for question in questions],
        "answers": len(answers),
        "effort": final.effort,
        "final_agreement": final.agreement,
        "estimate": final.estimate,
        "covered": final.lower - 1e-9 <= final.agreement <= final.upper + 1e-9,
        "rounds": [state._asdict() for state in rounds],
    }


def _summarize_class(size: int, draws: Sequence[Record]) -> Record:
    means = {name: fmean(draw[name] for draw in draws) for name in ("effort", "final_agreement", "estimate")}
    return {"size": size, **means, "coverage": fmean(draw["covered"] for draw in draws), "draws": list(draws)}
