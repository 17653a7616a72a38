"""The result type of the searches for differences."""

from typing import Literal, NamedTuple

from cas_components.lang.words import Term
from cas_pipeline.cas import Annotation

type DifferenceKind = Literal[
    "order", "comparative", "negation", "quantifier", "number", "replacement", "omission", "addition", "function_word",
    "inflection",
]  # fmt: skip
type Effect = Literal["contradicting", "equivalent", "uncertain"]


class DifferenceCandidate(NamedTuple):
    kind: DifferenceKind
    answer: Annotation | None
    """None for an omission."""
    target: Annotation | None
    """None for an addition."""
    effect: Effect = "uncertain"


def create_candidate(
    kind: DifferenceKind, actual: Term | None, expected: Term | None, is_contradicting: bool = False
) -> DifferenceCandidate:
    """Return the difference between the term `actual` of the answer and the term `expected` of the target."""
    answer, target = (term.annotation if term else None for term in (actual, expected))
    return DifferenceCandidate(kind, answer, target, "contradicting" if is_contradicting else "uncertain")
