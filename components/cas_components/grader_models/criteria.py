"""Reads the criteria of a rubric with the engines' estimates."""

from cas_pipeline.assessment.grading.criteria import CriterionOutcome, build_outcomes
from cas_pipeline.cas import Cas
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.assessment import Submission
from cas_pipeline.layers.rubric import Criterion, CriterionEstimate


class CriteriaReader(DeclarationGroup):
    def __init__(self) -> None:
        self.criteria = Reads(Criterion, view="target", optional=True)
        self.estimates = Reads(CriterionEstimate, optional=True)
        self.submission = Reads(Submission, optional=True)

    def __call__(self, cas: Cas) -> list[CriterionOutcome]:
        """Return one outcome per criterion, which is met if the estimate says so."""
        return build_outcomes(self.criteria(cas), self.estimates(cas), self.read_max_score(cas))

    def compute_share(self, cas: Cas) -> float | None:
        """Return the share of the points that the criteria met add up to, or None if there are no estimates."""
        if not self.estimates(cas):
            return None
        return min(round(sum(outcome.points for outcome in self(cas)) / self.read_max_score(cas), 9), 1.0)

    def read_max_score(self, cas: Cas) -> float:
        return (submission.maxScore if (submission := self.submission.first(cas)) else 0) or 1.0
