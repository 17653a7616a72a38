"""The reasons for which a teacher must review a grade, and the policy that decides between them.

Engines and the session only report findings. To add a rule, add a member to `ReviewReason`, report it where its
evidence is known, and list it in docs/safeguards.md.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from cas_pipeline.assessment.data.grade_basis import REASON_PREFIX
from cas_pipeline.assessment.data.normalization import normalize_answer
from cas_pipeline.cas import Cas
from cas_pipeline.languages import get_language
from cas_pipeline.layers.assessment import Grade, TargetGrade

MIN_CONFIDENCE = 0.8
"""No grade of a calibrated model passes with less confidence, whatever the target agreement."""


class ReviewReason(Enum):
    """A reason for review, in descending priority. The value is the text of the column `review_reason`."""

    OUTDATED_GRADE = f"{REASON_PREFIX}."
    GRADING_FAILED = "Grading failed; see the column error."
    NO_REFERENCE = "The question has no model answer and no rubric, and none of its answers is graded yet."
    NO_GRADE = "The answer has no grade."
    CONFLICTING_DUPLICATES = "Identical answers have different teacher's grades."
    CAPITALIZATION_OF_TARGET = (
        "The answer equals a target, but the teacher took points off another capitalization of it."
    )
    EDITED_GRADE = "The Grade in the input file was edited, and was not recomputed."
    EMBEDDED_IMAGE = "The answer has an image, which the grader cannot see."
    COPIED_RUBRIC = "The answer copies the wording of the rubric."
    ADDRESSES_GRADER = "The answer seems to give instructions to the grader."
    LLM_FAILED = "The language model could not score the answer."
    DISPUTED_RESTATEMENT = "The answer restates a target, but the teacher's grades suggest another grade."
    DISPUTED_VERDICT = "The teacher has overruled the same rule for another answer to this question."
    UNCERTAIN_KIND = "The kind of the question is uncertain, and the possible kinds give different grades."
    UNCERTAIN_VERDICT = "The answer differs from the key in a way that the teacher may accept."
    UNPARSED_ANSWER = "The answer or the key cannot be read as this kind of question."
    INCORRECT_STATEMENT = "A statement in the answer seems to contradict the ontology."
    CONFLICT = "The answer may contradict the target."
    EVASION = "The answer may not be a real answer to the question."
    DIFFERENT_WORDING = "The answer is close to a target, but differs in a way that may alter the meaning."
    ALTERED_EXAMPLE = "The answer is close to a graded answer, but may negate or reverse it."
    UNCLEAR_CHOICE = "The answer's choice is unclear, or does not fit its grade."
    NO_KEYWORDS = "The target has no keyword beyond the words of the question."
    DIFFERENT_VALUE = "The answer has another number, time or name than the target."
    MISSING_STATEMENT = "A required statement was not found; the answer may use other words."
    SCORED_BY_MARKS = "The score follows the key's marks or criteria, and the model estimates another."
    NO_LANGUAGE_RULES = "There are no rules for this language that check negations, numbers and opposites."
    LLM_UNSUPPORTED = "Only the language model supports these points."
    ESTIMATED_SCORE = "The partial score is only an estimate."
    FEW_EXAMPLES = "No rule decides this answer, and too few answers are graded to rely on the model."
    # The stopping rule may lift LOW_CONFIDENCE, which therefore must not hide another reason.
    LOW_CONFIDENCE = "The model is not sure of this grade."
    AUDIT = "The answer was drawn at random, to check the grades that skip review."

    @property
    def code(self) -> str:
        """The stable identifier that CAS files and databases store, such as "low_confidence"."""
        return self.name.lower()

    @classmethod
    def from_code(cls, code: str | None) -> ReviewReason:
        """Return the reason with this `code`. Release 0.1.0 and third-party engines record none: LOW_CONFIDENCE."""
        return cls.__members__.get((code or "").upper(), cls.LOW_CONFIDENCE)


class DecisionBasis(StrEnum):
    """The values of `Grade.basis`. The stopping rule decides on the grades of a model, and leaves the others."""

    MODEL = auto()
    RULE = auto()


_PRIORITIES = frozendict((reason, index) for index, reason in enumerate(ReviewReason))

type Findings = Mapping[ReviewReason, object]
"""For each reason that was checked, a value that is true if it applies."""


@dataclass(frozen=True)
class ReviewPolicy:
    """Decides whether a grade needs review, and why. No other code sets `review`."""

    min_confidence: float = 0.0
    """A grade with less confidence needs review."""

    def select_reason(
        self,
        findings: Findings,
        previous: ReviewReason | None = None,
        *,
        confidence: float = 1.0,
        has_teacher_grade: bool = False,
    ) -> ReviewReason | None:
        """Return the reason with the highest priority, or None if the grade needs no review.

        Args:
            findings: The results of the caller's checks.
            previous: The decision of an earlier stage on the same grade.
            confidence: The probability that the grade is right.
            has_teacher_grade: Whether a teacher has graded the answer or a duplicate, which cancels `previous`.
        """
        reasons = {reason for reason, applies in findings.items() if applies}
        if confidence < self.min_confidence:
            reasons.add(ReviewReason.LOW_CONFIDENCE)
        if previous and not has_teacher_grade:
            reasons.add(previous)
        return min(reasons, key=_PRIORITIES.__getitem__, default=None)

    def mark_grade[G: (Grade, TargetGrade)](
        self, grade: G, findings: Findings = frozendict(), previous: ReviewReason | None = None
    ) -> G:
        """Record the result of `select_reason` in `grade.review` and `grade.reviewReason`, and return `grade`."""
        reason = self.select_reason(findings, previous, confidence=grade.confidence)
        grade.review, grade.reviewReason = reason is not None, reason.code if reason else None
        return grade

    def check_language(self, cas: Cas, grade: Grade) -> Grade:
        """Like `mark_grade`, for the final `grade` of `cas` and the rule on languages without safeguards."""
        findings = {ReviewReason.NO_LANGUAGE_RULES: needs_language_rules(cas, grade)}
        return self.mark_grade(grade, findings, read_review_reason(grade))


def needs_language_rules(cas: Cas, grade: Grade) -> bool:
    """Return whether `grade` depends on checks for which the language of `cas` has no rules.

    Only a blank answer, a literal target and a duplicate of a training answer can be graded without them.
    """
    if not cas.language or get_language(cas.language).has_rules:
        return False
    text = normalize_answer(cas.sofa_string or "")
    is_target = grade.target is not None and text == normalize_answer(grade.target.text)
    return bool(text) and not is_target and not any(candidate.taught for candidate in cas.select(TargetGrade))


def read_review_reason(grade: Grade | TargetGrade) -> ReviewReason | None:
    """Return the reason that `mark_grade` has recorded in `grade`."""
    return ReviewReason.from_code(grade.reviewReason) if grade.review else None
