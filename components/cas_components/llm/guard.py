from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason, read_review_reason
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Grade, TargetGrade
from cas_pipeline.layers.llm import LlmWarning


class LlmGuard(Engine):
    """Sends an answer to review that addresses the grader, or that the language model could not score.

    An answer that a teacher has graded is exempt.
    """

    warnings = Reads(LlmWarning)
    target_grades = Reads(TargetGrade, optional=True)
    grades = Writes(Grade.review, Grade.reviewReason)

    def process(self, cas: Cas) -> None:
        kinds = {warning.kind for warning in self.warnings(cas)}
        if kinds and not any(grade.taught for grade in self.target_grades(cas)):
            findings = {ReviewReason.ADDRESSES_GRADER: "instruction" in kinds, ReviewReason.LLM_FAILED: True}
            for grade in self.grades(cas):
                ReviewPolicy().mark_grade(grade, findings, read_review_reason(grade))
