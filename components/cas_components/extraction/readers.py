"""Declaration groups that read an answer's question and its gold statements."""

from typing import NamedTuple

from cas_components.extraction.ontology_resource import Ontology
from cas_components.extraction.question_knowledge import QuestionKnowledge
from cas_pipeline.assessment.data.labels import get_canonical_label
from cas_pipeline.cas import Cas
from cas_pipeline.engine import DeclarationGroup, Reads, ReadsText
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.assessment import GoldGrade, Submission
from cas_pipeline.layers.ontology import GoldStatement
from cas_pipeline.text import collapse_whitespace

NO_CONCEPT = ""
"""The concept of a gold span that is derived from a grade, and therefore covers the whole answer."""


class QuestionReader(DeclarationGroup):
    def __init__(self) -> None:
        self.question, self.targets = ReadsText("question"), ReadsText("target")
        self.submission = Reads(Submission, optional=True)

    def get_knowledge(self, cas: Cas, ontology: Ontology) -> QuestionKnowledge:
        submission = self.submission.first(cas)
        return ontology.get_question_knowledge((submission and submission.questionId) or "", self.question(cas))

    def compute_checksum(self, cas: Cas) -> str:
        """Return the key under which models store what they learn about the question."""
        return hash_values(collapse_whitespace(self.question(cas)), collapse_whitespace(self.targets(cas)))


class GoldSpan(NamedTuple):
    begin: int
    end: int
    concept: str
    correct: bool


class GoldSpanReader(DeclarationGroup):
    """Reads gold labels, so only `collect` may call it."""

    def __init__(self) -> None:
        self.statements, self.grade = Reads(GoldStatement, optional=True), Reads(GoldGrade, optional=True)

    def __call__(self, cas: Cas) -> list[GoldSpan] | None:
        """Without gold statements, a fully correct or a contradictory answer is one span. None if it is ungraded."""
        if statements := self.statements(cas):
            return [
                GoldSpan(gold.begin, gold.end, (gold.concept or "").strip() or "?", gold.correct) for gold in statements
            ]
        if not (grade := self.grade.first(cas)):
            return None
        is_informative = grade.share >= 1 or get_canonical_label(grade.label or "") == "contradictory"
        return [GoldSpan(0, len(self.grade.text(cas)), NO_CONCEPT, grade.share >= 1)] if is_informative else []


def has_gold_statements(spans: list[GoldSpan]) -> bool:
    return any(span.concept != NO_CONCEPT for span in spans)
