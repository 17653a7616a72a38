from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from cas_components.extraction.hybrid import SOURCES_BY_CHOICE, is_same_statement, merge_extractions
from cas_components.extraction.readers import NO_CONCEPT, GoldSpanReader, QuestionReader, has_gold_statements
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Learner, Reads, State, Writes
from cas_pipeline.layers.ontology import ExtractorChoice, HeldOutStatement, RuleStatement

FALSE_POSITIVE_COSTS = frozendict(rules=0.5, learning=1.0, both=0.0)
"""A true positive gains 1. A rule's false positive costs less, because its explanation lets a teacher detect it."""
MIN_GAINS = frozendict(rules=-2, learning=2)
"""The total gain from which the statements that only this source finds are kept."""


class Outcome(NamedTuple):
    """An extracted statement of a training answer, compared with the gold spans."""

    question: str
    has_gold_statements: bool
    concept: str
    correct: bool
    source: str
    is_true_positive: bool


class OutcomeCounts(State):
    counts: list[tuple[Outcome, int]] = []


class ExtractorChooser(Learner[list[Outcome], OutcomeCounts]):
    """Chooses rules, learning, both or either for each question, concept and function, on held-out folds.

    Statements that both sources find are always kept. Those of one source are kept if their gain on the training
    answers reaches a threshold.
    """

    pretrained = True

    question = QuestionReader()
    gold_spans = GoldSpanReader()
    rule_statements = Reads(RuleStatement)
    held_out = Reads(HeldOutStatement)
    choices = Writes(ExtractorChoice)

    caution: float = Field(1.0, gt=0)
    """The factor for the cost of a false positive. Higher values favor precision over recall."""

    def collect(self, cas: Cas) -> list[Outcome]:
        if (spans := self.gold_spans(cas)) is None:
            return []
        question, has_statements, outcomes = self.question.compute_checksum(cas), has_gold_statements(spans), []
        for statement, source in merge_extractions(self.rule_statements(cas), self.held_out(cas)):
            concept = (statement.concept or "").casefold() if has_statements else NO_CONCEPT
            is_true_positive = any(is_same_statement(statement, span) for span in spans)
            outcomes.append(Outcome(question, has_statements, concept, statement.correct, source, is_true_positive))
        return list(dict.fromkeys(outcomes))

    def fit(self, records: Sequence[list[Outcome]]) -> OutcomeCounts:
        return self.refine(OutcomeCounts(), records)

    def refine(self, state: OutcomeCounts, records: Sequence[list[Outcome]]) -> OutcomeCounts:
        counts = Counter(dict(state.counts))
        counts.update(outcome for record in records for outcome in record)
        return OutcomeCounts(counts=list(counts.items()))

    def apply(self, state: OutcomeCounts, cases: Sequence[Cas]) -> None:
        choices = self._compute_choices(state)
        for cas in cases if choices else ():
            question_choices = choices.get(self.question.compute_checksum(cas), ())
            self.choices.extend(cas, (ExtractorChoice(*fields) for fields in question_choices))

    def _compute_choices(self, state: OutcomeCounts) -> dict[str, list[tuple[str | None, bool, str]]]:
        annotated_questions = {outcome.question for outcome, _ in state.counts if outcome.has_gold_statements}
        # Grades can refute an incorrect statement only if the teachers use the label contradictory.
        uses_contradictory = any(outcome.is_true_positive and not outcome.correct for outcome, _ in state.counts)
        gains: dict[tuple[str, str, bool], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for (question, has_statements, concept, correct, source, is_true_positive), count in state.counts:
            # An answer without the maximum score may still contain a correct statement.
            is_decidable = has_statements or source == "learning" or (uses_contradictory and not correct)
            if is_decidable and has_statements == (question in annotated_questions):
                gain = 1 if is_true_positive else -self.caution * FALSE_POSITIVE_COSTS[source]
                gains[question, concept, correct][source] += count * gain
        choices = defaultdict(list)
        for (question, concept, correct), gain_by_source in gains.items():
            sources = {"both", *(source for source, minimum in MIN_GAINS.items() if gain_by_source[source] >= minimum)}
            choice = next(name for name, kept_sources in SOURCES_BY_CHOICE.items() if kept_sources == sources)
            choices[question].append((concept or None, correct, choice))
        return choices
