from pydantic import Field

from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.grading.review import Findings, ReviewPolicy, ReviewReason
from cas_pipeline.cas import Cas, within
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Given, Grade, Keyword, Target, TargetGrade
from cas_pipeline.layers.focus import AlignmentScope
from cas_pipeline.layers.lexicon import SemanticType


class BestTargetCombiner(Engine):
    """Gives the answer its best grade, since the targets are alternatives, and checks whether it needs review."""

    grades = Reads(TargetGrade)
    keywords = Reads(Keyword, view="target")
    answer_types = Reads(SemanticType, optional=True)
    target_types = Reads(SemanticType, view="target", optional=True)
    given = Reads(Given, optional=True)
    scopes = Reads(AlignmentScope, optional=True)
    grade = Writes(Grade)

    review_below: float = Field(0.8, ge=0, le=1)
    """A grade with less confidence goes to review. The other reasons for review do not depend on this parameter."""
    choice_decides: bool = True
    """Whether the choice overrules the grader, where the question asks for nothing else and the labels are known ones.
    Such a grade goes to review."""

    def process(self, cas: Cas) -> None:
        candidates = [self._apply_choice(cas, grade) for grade in self.grades(cas)]
        if best := max(candidates, key=lambda grade: (grade.share, grade.confidence), default=None):
            grade = Grade(best.target, best.label, best.share, best.confidence)
            if self.grade.text(cas).strip():
                findings = self._check_grade(cas, best.target, best.share) if best.target else {}
                ReviewPolicy(self.review_below).mark_grade(grade, findings)
            self.grade.add(cas, ReviewPolicy().check_language(cas, grade))

    def _apply_choice(self, cas: Cas, grade: TargetGrade) -> TargetGrade:
        """A grader that was trained on long answers is unreliable on one-word choices."""
        for scope in self.scopes(cas) if self.choice_decides else ():
            label, share = ("correct", 1.0) if scope.choice == "same" else ("incorrect", 0.0)
            disagrees = scope.target is grade.target and scope.onlyChoice and grade.share != share
            if disagrees and LabelSet().get_share(grade.label or label) is not None:
                return TargetGrade(grade.target, label, share, 0.5)
        return grade

    def _check_grade(self, cas: Cas, target: Target, share: float) -> Findings:
        """Check for the cases in which the share of aligned words does not determine the grade."""
        scope = next((scope for scope in self.scopes(cas) if scope.target is target and scope.choice), None)
        return {
            ReviewReason.UNCLEAR_CHOICE: scope and _is_choice_inconsistent(scope, share),
            ReviewReason.NO_KEYWORDS: not scope and not within(self.keywords(cas), target),
            ReviewReason.DIFFERENT_VALUE: share > 0 and self._has_different_value(cas, target),
        }

    def _has_different_value(self, cas: Cas, target: Target) -> bool:
        """Return whether the answer replaces a number, time or name of `target` with a new one of the same type."""
        given_offsets = {span.begin for span in self.given(cas)}
        is_given = {(s.value, s.meaning): s.begin in given_offsets for s in self.answer_types(cas) if s.meaning}
        target_values = {(s.value, s.meaning) for s in within(self.target_types(cas), target) if s.meaning}
        added_types = {value[0] for value in is_given.keys() - target_values if not is_given[value]}
        return any(type_name in added_types for type_name, _ in target_values - is_given.keys())


def _is_choice_inconsistent(scope: AlignmentScope, share: float) -> bool:
    if scope.choice == "same":
        return scope.onlyChoice and share < 1
    return scope.choice == "unclear" or share > 0
