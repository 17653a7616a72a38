"""Answers with gold statements, and trivial extractors whose output a test can predict."""

import re

from pandas import DataFrame

from cas_pipeline.engine import Engine, Inputs, Learner, Pipeline, Reads, State, Writes
from cas_pipeline.layers.assessment import Grade, Target
from cas_pipeline.layers.ontology import (
    Extraction,
    GoldStatement,
    LearnedStatement,
    PatternStatement,
    Requirement,
    Statement,
)

REASON = "Without ATP, myosin cannot let go."
RULES = {"stuck": ("Myosin", True), "falls? off": ("Myosin", False), "no ATP": ("ATP", True)}


def create_table(*rows):
    """Create a table from rows of an answer, its label and its gold statements."""
    cells = [{"answer": text, "label": label, "gold_statements": "\n".join(marks)} for text, label, *marks in rows]
    return DataFrame(cells).assign(question="Does myosin fall off?", target="It is stuck, as there is no ATP.")


class PhraseMatcher(Engine):
    """Finds three phrases."""

    extractions = Writes(PatternStatement)

    def process(self, cas):
        for pattern, (concept, correct) in RULES.items():
            for match in re.finditer(pattern, cas.sofa_string):
                reason = None if correct else REASON
                self.extractions.add(
                    cas, PatternStatement(*match.span(), concept=concept, correct=correct, reason=reason)
                )


class MemorizedPhrases(State):
    phrases: list[tuple[str, str, bool]]


class PhraseMemorizer(Learner[list, MemorizedPhrases]):
    """Matches the exact text of the gold statements in the training data."""

    pretrained = True
    gold = Reads(GoldStatement, optional=True)
    extractions = Writes(LearnedStatement)

    def collect(self, cas):
        return [(statement.text, statement.concept, statement.correct) for statement in self.gold(cas)]

    def fit(self, records) -> MemorizedPhrases:
        return MemorizedPhrases(phrases=sorted({statement for record in records for statement in record}))

    def apply(self, state, cases):
        for cas in cases:
            for text, concept, correct in state.phrases:
                for match in re.finditer(re.escape(text), cas.sofa_string):
                    self.extractions.add(cas, LearnedStatement(*match.span(), concept=concept, correct=correct))


class ToyGrader(Engine):
    """Accepts every extraction, and requires a statement about ATP."""

    extractions = Reads(Extraction)
    targets = Reads(Target, view="target")
    statements = Writes(Statement)
    required = Writes(Requirement)
    grades = Writes(Grade)

    def process(self, cas):
        extractions, target = self.extractions(cas), self.targets(cas)[0]
        for statement in extractions:
            self.statements.add(
                cas,
                Statement(
                    statement.begin,
                    statement.end,
                    statement.concept,
                    correct=statement.correct,
                    reason=statement.reason,
                ),
            )
        self.required.add(cas, Requirement(target, "ATP", wording="there is no ATP"))
        is_correct = all(statement.correct for statement in extractions)
        label, diagnosis = ("correct", "correct") if is_correct else ("contradictory", "contradiction")
        self.grades.add(cas, Grade(target, label, float(is_correct), 0.9, False, diagnosis))


TOY = Pipeline(
    [PhraseMatcher(), PhraseMemorizer(), ToyGrader()],
    "toy",
    Inputs(frozenset({Target.uima_name}), frozenset({"target"})),
)
