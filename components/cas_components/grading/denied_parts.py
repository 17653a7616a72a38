"""The share of the points that an answer can earn for the parts of a target that it does not deny."""

from collections.abc import Sequence

from cas_components.grader_models.answer_features import compute_marked_share
from cas_pipeline.cas import Annotation
from cas_pipeline.layers.assessment import PartMatch

MIN_UNMARKED_COVERAGE = 0.75
"""A part without marks counts from this coverage. Below it, the answer may only repeat the frame of the part."""
MIN_UNMARKED_WORDS = 3
"""A shorter part without marks, such as the noun before a relative clause, is no claim of its own."""


def compute_undenied_share(matches: Sequence[PartMatch], denied_units: Sequence[Annotation], max_score: float) -> float:
    """Return the share of one target's parts that the answer meets, and that contain none of `denied_units`."""
    denied = [
        match
        for match in matches
        if match.part and any(match.part.begin <= unit.begin < match.part.end for unit in denied_units)
    ]
    if (marked_share := compute_marked_share(matches, max_score, denied)) is not None:
        return marked_share
    claims = (match for match in matches if match.part and len(match.part.text.split()) >= MIN_UNMARKED_WORDS)
    met_count = sum(match.coverage >= MIN_UNMARKED_COVERAGE and match not in denied for match in claims)
    return met_count / (len(matches) or 1)
