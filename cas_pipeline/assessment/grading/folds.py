"""Splits graded answers into folds, and predicts each fold from the others."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

lazy from sklearn.model_selection import StratifiedGroupKFold

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.normalization import Tolerance, get_duplicate_key
from cas_pipeline.batch.runner import track_progress
from cas_pipeline.engine.flow import Flow, States
from cas_pipeline.engine.job import Job


def split_stratified(answers: Sequence[Answer], fold_count: int, seed: int) -> list[list[int]]:
    """Return the indices of folds stratified by label. Answers that differ only in case or spacing share a fold."""
    groups = _encode_keys(get_duplicate_key(answer, Tolerance.CASE) for answer in answers)
    labels = _encode_keys(answer.judgement and answer.judgement.label for answer in answers)
    if max(map(labels.count, set(labels))) < fold_count or max(groups) < fold_count:
        return _group_indices(group % fold_count for group in groups)
    with warnings.catch_warnings(action="ignore"):  # scikit-learn warns if a rare label is not in every fold.
        splits = StratifiedGroupKFold(fold_count, shuffle=True, random_state=seed).split(labels, labels, groups)
        return [test.tolist() for _, test in splits if len(test)]


def split_by_question(answers: Sequence[Answer]) -> list[list[int]]:
    return _group_indices(answer.question for answer in answers)


def apply_out_of_fold(
    flow: Flow, jobs: Sequence[Job], folds: Sequence[Sequence[int]], shared_states: States = frozendict()
) -> Iterator[int]:
    """Predict each fold from all other jobs, and yield its indices. A prediction is valid until the next fold.

    The learners with `shared_states` are not refitted; see `Flow.fit_shared_states`.
    """
    with track_progress("Cross-validating" if folds[1:] else "Training", len(folds)) as advance:
        for fold in folds:
            test_indices = set(fold)
            states = flow.fit([job for index, job in enumerate(jobs) if index not in test_indices], None, shared_states)
            flow.apply([jobs[index] for index in fold], states)
            yield from fold
            advance(1)


def _encode_keys(keys: Iterable[Hashable]) -> list[int]:
    codes: dict[Hashable, int] = {}
    return [codes.setdefault(key, len(codes)) for key in keys]


def _group_indices(keys: Iterable[Hashable]) -> list[list[int]]:
    indices_by_key: dict[Hashable, list[int]] = defaultdict(list)
    for index, key in enumerate(keys):
        indices_by_key[key].append(index)
    return list(indices_by_key.values())
