import re
from functools import lru_cache

from rapidfuzz import fuzz

from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason, read_review_reason
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Grade, TargetGrade
from cas_pipeline.layers.meaning import Restatement
from cas_pipeline.layers.rubric import Criterion, RubricLevel
from cas_pipeline.text import lowercase, strip_accents

MIN_SIMILARITY = 90
"""In percent of the characters. It allows for typos and an omitted article."""
MIN_EMBEDDED_WORDS = 4
"""A shorter passage of a rubric counts as copied only if it is the whole answer."""


class RubricGuard(Engine):
    """Sends an answer to review that copies a level or a criterion of the rubric, or one of their sentences.

    An answer that equals a target, or that a teacher has graded, is exempt.
    """

    levels = Reads(RubricLevel, view="target", optional=True)
    criteria = Reads(Criterion, view="target", optional=True)
    restatements = Reads(Restatement, optional=True)
    target_grades = Reads(TargetGrade, optional=True)
    grades = Writes(Grade.review, Grade.reviewReason)

    def process(self, cas: Cas) -> None:
        rubric_items: list[RubricLevel | Criterion] = [*self.levels(cas), *self.criteria(cas)]
        descriptions = tuple(item.description or "" for item in rubric_items)
        if not descriptions or self._is_exempt(cas):
            return
        answer = _normalize_text(self.grades.text(cas))
        if any(_copies_passage(answer, passage) for passage in _split_passages(descriptions)):
            for grade in self.grades(cas):
                ReviewPolicy().mark_grade(grade, {ReviewReason.COPIED_RUBRIC: True}, read_review_reason(grade))

    def _is_exempt(self, cas: Cas) -> bool:
        is_target = any(restatement.literal for restatement in self.restatements(cas))
        return is_target or any(grade.taught for grade in self.target_grades(cas))


def _normalize_text(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", strip_accents(lowercase(text))))


@lru_cache(maxsize=256)
def _split_passages(descriptions: tuple[str, ...]) -> frozenset[str]:
    """Return each normalized description, and those of its sentences and lines that are long enough."""
    sentences = (_normalize_text(part) for text in descriptions for part in re.split(r"[.!?:]\s|\n", text))
    passages = {*map(_normalize_text, descriptions), *(s for s in sentences if len(s.split()) >= MIN_EMBEDDED_WORDS)}
    return frozenset(passages - {""})


def _copies_passage(answer: str, passage: str) -> bool:
    may_be_embedded = len(answer) > len(passage) and len(passage.split()) >= MIN_EMBEDDED_WORDS
    return bool((fuzz.partial_ratio if may_be_embedded else fuzz.ratio)(passage, answer, score_cutoff=MIN_SIMILARITY))
