from cas_components.grader_models.criteria import CriteriaReader
from cas_pipeline.assessment.grading.criteria import allocate_score
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Grade
from cas_pipeline.layers.rubric import CriterionResult


class CriterionScorer(Engine):
    """Decides which criteria of a rubric the answer meets: the most probable ones whose points add up to the grade."""

    read_outcomes = CriteriaReader()
    grades = Reads(Grade)
    results = Writes(CriterionResult)

    def process(self, cas: Cas) -> None:
        criteria = sorted(self.read_outcomes.criteria(cas), key=lambda criterion: criterion.number)
        if criteria and (grade := self.grades.first(cas)):
            max_score = self.read_outcomes.read_max_score(cas)
            outcomes = allocate_score(self.read_outcomes(cas), grade.share * max_score, max_score)
            for criterion, outcome in zip(criteria, outcomes, strict=True):
                self.results.add(cas, CriterionResult(*outcome.evidence_span, criterion, outcome.met, outcome.points))
