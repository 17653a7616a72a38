"""Distributes a score over the criteria of a rubric, given the engines' estimates."""

import math
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from cas_pipeline.cas import Cas
from cas_pipeline.layers.llm import LlmCriterionEstimate
from cas_pipeline.layers.rubric import Criterion, CriterionEstimate

SCORE_TOLERANCE = 0.006
"""A score that is rounded to two decimals still equals a sum of points."""
MAX_SUBSETS = 2000
"""The limit of distinct sums that are searched. Only many criteria with irregular points reach it."""
MIN_PROBABILITY = 0.001

type _Subset = tuple[float, tuple[int, ...]]
"""The sum of the log odds of some criteria, and their indices."""


class CriterionOutcome(NamedTuple):
    """The evidence on one criterion, and the points that the answer earns for it."""

    number: int
    description: str
    max_points: float
    """The criterion's points, on the scale of the answer's `max_score`."""
    probability: float = 0.5
    span: tuple[int, int] = (0, 0)
    """The offsets in the answer's plain text of the words that come closest to meeting the criterion."""
    met: bool = False
    points: float = 0.0
    """A criterion that is not met has points only if no subset of the criteria gives the score."""

    @property
    def evidence_span(self) -> tuple[int, int]:
        """The offsets of the words that earn the points; (0, 0) if there are no points or no such words."""
        return self.span if self.met or self.points else (0, 0)


def read_outcomes(cas: Cas, max_score: float) -> list[CriterionOutcome]:
    """Return `build_outcomes` for the layers of `cas`; nothing if the pipeline has written no estimates."""
    estimates = cas.select(CriterionEstimate)
    return build_outcomes(cas.get_view("target").select(Criterion), estimates, max_score) if estimates else []


def build_outcomes(
    criteria: Sequence[Criterion], estimates: Sequence[CriterionEstimate], max_score: float
) -> list[CriterionOutcome]:
    """Return an outcome for each of `criteria`, in order. A criterion is met if its probability exceeds 0.5.

    A language model's estimate takes precedence. If `max_score` exceeds the sum of the points, they are scaled to it.
    If it is lower, any criteria that reach it earn all points.
    """
    factor = max(max_score / (sum(criterion.points for criterion in criteria) or 1), 1.0)
    outcomes = []
    for criterion in sorted(criteria, key=lambda criterion: criterion.number):
        own = [estimate for estimate in estimates if estimate.criterion is criterion]
        own.sort(key=lambda estimate: not isinstance(estimate, LlmCriterionEstimate))
        probability = own[0].probability if own else 0.5
        span = next(((estimate.begin, estimate.end) for estimate in own if estimate.end > estimate.begin), (0, 0))
        fields = criterion.number, criterion.description or "", criterion.points * factor, probability, span
        outcomes.append(CriterionOutcome(*fields, probability > 0.5, criterion.points * factor * (probability > 0.5)))
    return outcomes


def allocate_score(outcomes: Sequence[CriterionOutcome], score: float, max_score: float) -> list[CriterionOutcome]:
    """Return `outcomes` with the most probable subset met whose points add up to `score`.

    If no subset does, one criterion earns only a part of its points. Those met beyond `max_score` earn none.
    """
    order = sorted(range(len(outcomes)), key=lambda index: -outcomes[index].probability)
    is_capped = score >= max_score - SCORE_TOLERANCE
    results = [outcome._replace(met=False, points=0.0) for outcome in outcomes]
    remaining_points = score
    for index in _select_subset(outcomes, order, score, is_capped):
        outcome = outcomes[index]
        points = max(min(outcome.max_points, remaining_points), 0.0)
        is_met = is_capped or points >= outcome.max_points - SCORE_TOLERANCE
        results[index] = outcome._replace(met=is_met, points=round(points, 6))
        remaining_points -= points
    return results


def format_criterion(description: str) -> str:
    """Return `description` as an item of the list `missing`."""
    return " ".join(description.split()).rstrip(".")


def _select_subset(
    outcomes: Sequence[CriterionOutcome], order: Sequence[int], score: float, is_capped: bool
) -> Sequence[int]:
    """Return indices in `order`. Their points reach `score`, and unless `is_capped`, only with the last of them."""
    subsets = _find_best_subsets(outcomes, order)
    sufficient = {total: subset for total, subset in subsets.items() if total >= score - SCORE_TOLERANCE}
    if is_capped:
        candidates = list(sufficient.values())
    else:
        candidates = [subset for total, subset in sufficient.items() if total <= score + SCORE_TOLERANCE] or [
            subset for total, subset in sufficient.items() if total - outcomes[subset[1][-1]].max_points < score
        ]
    return max(candidates, key=lambda subset: subset[0])[1] if candidates else order


def _find_best_subsets(outcomes: Sequence[CriterionOutcome], order: Sequence[int]) -> dict[float, _Subset]:
    """Return the most probable subset for each sum of points, by dynamic programming."""
    subsets: dict[float, _Subset] = {0.0: (0.0, ())}
    for index in order:
        probability = min(max(outcomes[index].probability, MIN_PROBABILITY), 1 - MIN_PROBABILITY)
        log_odds = math.log(probability / (1 - probability))
        for total, (subset_odds, indices) in list(subsets.items()):
            new_total = round(total + outcomes[index].max_points, 6)
            if new_total not in subsets or subset_odds + log_odds > subsets[new_total][0] + 1e-9:
                subsets[new_total] = subset_odds + log_odds, (*indices, index)
        if len(subsets) > MAX_SUBSETS:
            subsets = {0.0: subsets[0.0], **dict(nlargest(MAX_SUBSETS, subsets.items(), key=lambda item: item[1][0]))}
    return subsets
