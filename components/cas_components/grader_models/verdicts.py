"""Selects the verdicts of question kinds that count for an answer."""

from collections.abc import Sequence

from cas_pipeline.layers.kinds import KindVerdict

SHARE_TOLERANCE = 0.01
MATCH_EVIDENCE = "equal to the key"
"""Stands for the evidence of a verdict that states none, because it gives all points."""


def select_verdicts(verdicts: Sequence[KindVerdict]) -> list[KindVerdict]:
    """Return the verdicts of the stated or certain kinds, or else those of the possible kinds."""
    return [verdict for verdict in verdicts if verdict.fit != "possible"] or list(verdicts)


def compare_with_teacher(verdicts: Sequence[KindVerdict], teacher_share: float) -> tuple[str, bool]:
    """Return the evidence of a decided verdict that `teacher_share` contradicts, and whether a certain one agrees."""
    decided = [verdict for verdict in select_verdicts(verdicts) if verdict.status == "decided"]
    for verdict in decided:
        if abs(verdict.share - teacher_share) > SHARE_TOLERANCE:
            return verdict.evidence or MATCH_EVIDENCE, False
    return "", any(verdict.fit != "possible" for verdict in decided)
