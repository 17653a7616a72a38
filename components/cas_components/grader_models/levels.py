"""The levels of a question's scale: the shares of the points that a teacher may give."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from cas_pipeline.layers.rubric import Criterion, RubricLevel

_DIGITS = 6
_MAX_CRITERION_SUMS = 100
"""Bounds the work for a scale that counts as continuous anyway."""


class StatedScale(NamedTuple):
    """What the answer key says about a question's scale."""

    max_score: float = 1.0
    rubric_shares: tuple[float, ...] = ()
    """The shares that a rubric admits."""


def read_stated_scale(max_score: float, levels: Sequence[RubricLevel], criteria: Sequence[Criterion]) -> StatedScale:
    """A rubric admits the points of each level, and the sum of any criteria."""
    sums = {0.0} if criteria else set()
    for criterion in criteria:
        if len(sums) < _MAX_CRITERION_SUMS:
            sums |= {round(points + criterion.points, _DIGITS) for points in sums}
    shares = {min(points / max_score, 1.0) for points in (*sums, *(level.points for level in levels))}
    return StatedScale(max_score, tuple(sorted(shares)))


class LevelIndex:
    """Derives each question's levels from its key and from the teacher's grades.

    Args:
        shares: The question of each graded answer, with its share of the points.
        scales: The stated scale of those questions.
        labels_determine_share: Whether the teacher gives labels, which have the same share on every scale.
        max_level_count: A scale with more levels counts as continuous, and has none.
    """

    def __init__(
        self,
        shares: Iterable[tuple[str, float]],
        scales: Mapping[str, StatedScale],
        labels_determine_share: bool,
        max_level_count: int,
    ) -> None:
        self._scales, self._max_level_count = scales, max_level_count
        self._used_shares: dict[StatedScale, set[float]] = defaultdict(set)
        self._labels_determine_share = labels_determine_share
        for question, share in shares:
            self._used_shares[scales.get(question, StatedScale())].add(round(share, _DIGITS))
        self.get_levels = cache(self._compute_levels)

    def _compute_levels(self, question: str, scale: StatedScale) -> tuple[float, ...]:
        """Return the shares that the key admits or the teacher has given on this `scale`, in ascending order."""
        if self._labels_determine_share:
            levels = set(scale.rubric_shares).union(*self._used_shares.values())
        else:
            used_shares = self._used_shares.get(scale) or self._used_shares.get(
                self._scales.get(question, scale), set()
            )
            levels = {*used_shares, *(scale.rubric_shares or self._list_whole_points(scale.max_score))}
        levels = {0.0, 1.0, *(round(level, _DIGITS) for level in levels)}
        return tuple(sorted(levels)) if len(levels) <= self._max_level_count else ()

    def _list_whole_points(self, max_score: float) -> list[float]:
        """Return the shares of all whole numbers of points, or as many as exceed the limit on levels."""
        return [points / max_score for points in range(1, min(int(max_score), self._max_level_count) + 1)]
