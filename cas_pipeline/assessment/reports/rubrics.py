"""What the report shows of an answer's rubric: the level reached, and the words that meet the criteria."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import RubricItem
from cas_pipeline.assessment.grading.criteria import SCORE_TOLERANCE, CriterionOutcome


class EvidenceSegment(NamedTuple):
    text: str
    numbers: list[int]
    """The criteria whose evidence covers the segment, the one with the shortest span first."""
    ending_numbers: list[int]
    """Those whose evidence ends with it."""


def split_at_evidence(text: str, outcomes: Sequence[CriterionOutcome]) -> list[EvidenceSegment]:
    """Split the answer `text` at the boundaries of the evidence in `outcomes`, which may overlap."""
    spans = sorted(((*o.evidence_span, o.number) for o in outcomes), key=lambda span: span[1] - span[0])
    boundaries = {0, len(text), *(offset for begin, end, _ in spans for offset in (begin, end))}
    return [
        EvidenceSegment(
            text[start:stop],
            [number for begin, end, number in spans if begin <= start < end],
            sorted(number for begin, end, number in spans if begin <= start and end == stop),
        )
        for start, stop in pairwise(sorted(boundaries))
    ]


def find_levels(levels: Sequence[RubricItem], score: float | None) -> list[RubricItem]:
    """Return the level with the points `score`, or the two that it lies between; nothing outside `levels`."""
    if score is None:
        return []
    exact = [level for level in levels if abs(level.points - score) <= SCORE_TOLERANCE]
    return exact or next(([low, high] for low, high in pairwise(levels) if low.points < score < high.points), [])
