from math import exp
from statistics import fmean

from pydantic import Field

from cas_pipeline.assessment.grading.review import ReviewPolicy
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Grade, TargetGrade

CONFIDENCE_SLOPE = 3.5
"""The slope of the logistic function from a share's distance to `correct_from` to the confidence."""


class MeanCombiner(Engine):
    """Gives the answer the mean of its shares for all targets, as TASAG does.

    TASAG has no labels and no confidence. Here both follow from the share alone, so the confidence is only rough.
    """

    grades = Reads(TargetGrade)
    grade = Writes(Grade)

    correct_from: float = Field(0.5, ge=0, le=1)
    """The lowest share with the label correct."""
    review_below: float = Field(0.9, ge=0, le=1)
    """A grade with less confidence goes to review. As no share gives more than 0.85, by default all but empty
    answers do."""

    def process(self, cas: Cas) -> None:
        if grades := self.grades(cas):
            share, best = round(fmean(grade.share for grade in grades), 4), max(grades, key=lambda grade: grade.share)
            has_text, margin = bool(self.grade.text(cas).strip()), abs(share - self.correct_from)
            confidence = round(1 / (1 + exp(-CONFIDENCE_SLOPE * margin)), 3) if has_text else 1.0
            label = "correct" if has_text and share >= self.correct_from else "incorrect"
            grade = Grade(best.target, label, share, confidence)
            self.grade.add(cas, ReviewPolicy(self.review_below).check_language(cas, grade))
