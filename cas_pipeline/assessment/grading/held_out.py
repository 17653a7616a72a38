"""Predicts the answers that a teacher has graded, each by a model that has not seen its grade."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.grading.folds import apply_out_of_fold, split_stratified
from cas_pipeline.engine.flow import Flow, States
from cas_pipeline.engine.job import Job
from cas_pipeline.errors import FatalError, UserError

FOLD_COUNT = 5


class FittingPlan(NamedTuple):
    stored_states: States
    """Those of a stored model; empty without one."""
    audit_ids: Container[str]
    """These answers are always predicted, and form a fold of their own."""
    predicts_all: bool
    """Whether the other graded answers are predicted too, which takes a cross-validation."""

    def predict_held_out(self, flow: Flow, graded: Sequence[Answer], jobs: Mapping[str, Job]) -> Iterator[Answer]:
        """Yield each of `graded` while its job holds a held-out grade, or no grade. `jobs` are all training jobs."""
        if not graded:
            return
        remaining = dict(enumerate(graded))
        ordered_jobs = list(({answer.id: jobs[answer.id] for answer in graded} | dict(jobs)).values())
        shared_states = flow.fit_shared_states(ordered_jobs, self.stored_states)
        if self.stored_states:
            predicted = (answer for answer in graded if self.predicts_all or answer.id in self.audit_ids)
            flow.apply([jobs[answer.id] for answer in predicted], {**self.stored_states, **shared_states})
        elif folds := self._split_folds(graded):
            try:
                for index in apply_out_of_fold(flow, ordered_jobs, folds, shared_states):
                    yield remaining.pop(index)
            except FatalError:
                raise
            except UserError:
                pass  # With very few graded answers, the other folds cannot be fitted.
        yield from remaining.values()

    def _split_folds(self, graded: Sequence[Answer]) -> list[list[int]]:
        audited = [index for index, answer in enumerate(graded) if answer.id in self.audit_ids]
        others = [index for index, answer in enumerate(graded) if self.predicts_all and answer.id not in self.audit_ids]
        folds = split_stratified([graded[index] for index in others], FOLD_COUNT, seed=0) if others else []
        return [fold for fold in (audited, *([others[index] for index in fold] for fold in folds)) if fold]
