from collections.abc import Sequence
from functools import cached_property

from cas_components.extraction.ontology_resource import RequiredOntology
from cas_components.grader_models.label_scale import GoldLabel, LabelScale
from cas_pipeline.assessment.data.labels import LabelSet, find_equivalent_label
from cas_pipeline.assessment.feedback import find_unmet_requirements
from cas_pipeline.assessment.grading.review import ReviewPolicy, ReviewReason
from cas_pipeline.cas import Cas, StringArray
from cas_pipeline.engine import Learner, Reads, State, Uses, Writes
from cas_pipeline.layers.assessment import GoldGrade, Grade, Target
from cas_pipeline.layers.ontology import Requirement, Statement

COMPLETE_CONFIDENCE = 0.85
CONTRADICTION_CONFIDENCE = 0.8
INCOMPLETE_CONFIDENCE = 0.6
NO_EVIDENCE_CONFIDENCE = 0.5


class StatementGraderState(State):
    gold_labels: list[GoldLabel] = []

    @cached_property
    def label_set(self) -> LabelSet:
        return LabelScale(self.gold_labels).label_set

    def get_label(self, share: float, is_contradictory: bool) -> str:
        if not self.gold_labels:
            return "correct" if share >= 1 else "incorrect"
        labels = sorted({gold.label for gold in self.gold_labels})
        if is_contradictory and (label := find_equivalent_label("contradictory", labels)) in labels:
            return label
        has_partial_credit = any(0 < gold.share < 1 for gold in self.gold_labels)
        return self.label_set.get_label_for_share(share if has_partial_credit else int(share))


class StatementGrader(Learner[GoldLabel | None, StatementGraderState]):
    """Scores an answer with the share of the required statements that it makes, or with 0 if a statement is incorrect.

    Training determines only the label names. An incomplete answer needs review, since it may make the missing
    statement in terms that the ontology does not list.
    """

    languages = ("de", "en")
    pretrained = True
    state_version = 2

    gold = Reads(GoldGrade, optional=True)
    targets = Reads(Target, view="target")
    statements = Reads(Statement)
    requirements = Reads(Requirement)
    grades = Writes(Grade)
    ontology = Uses(RequiredOntology)

    def collect(self, cas: Cas) -> GoldLabel | None:
        gold = self.gold.first(cas)
        return GoldLabel(gold.label, gold.share, gold.unlabelled) if gold and gold.label else None

    def fit(self, records: Sequence[GoldLabel | None]) -> StatementGraderState:
        return self.refine(StatementGraderState(), records)

    def refine(self, state: StatementGraderState, records: Sequence[GoldLabel | None]) -> StatementGraderState:
        return StatementGraderState(gold_labels=list(dict.fromkeys([*state.gold_labels, *filter(None, records)])))

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        return {"gold_labels": fields["golds"]}

    def apply(self, state: StatementGraderState, cases: Sequence[Cas]) -> None:
        for cas in cases:
            statements = self.statements(cas)
            target, share, missing = self._find_best_target(cas, statements)
            is_contradictory = not all(statement.correct for statement in statements)
            if not self.statements.text(cas).strip():
                diagnosis, confidence, reason = "non-answer", 1.0, None
            elif is_contradictory:
                diagnosis, confidence, reason = (
                    "contradiction",
                    CONTRADICTION_CONFIDENCE,
                    ReviewReason.INCORRECT_STATEMENT,
                )
            elif share >= 1 and self.requirements(cas):
                diagnosis, confidence, reason = "correct", COMPLETE_CONFIDENCE, None
            else:
                diagnosis, reason = "correct" if share >= 1 else "missing concept", ReviewReason.MISSING_STATEMENT
                confidence = INCOMPLETE_CONFIDENCE if statements and missing else NO_EVIDENCE_CONFIDENCE
            share = 0.0 if is_contradictory else round(share, 6)
            label = state.get_label(share, is_contradictory)
            grade = Grade(target, label, share, confidence, diagnosis=diagnosis, missing=StringArray(missing))
            self.grades.add(cas, ReviewPolicy().mark_grade(grade, {reason: True} if reason else {}))

    def _find_best_target(self, cas: Cas, statements: Sequence[Statement]) -> tuple[Target | None, float, list[str]]:
        """Return the target with the highest share of met requirements, that share, and the unmet requirements.

        Without requirements, any correct statement earns the full share.
        """
        candidates: list[tuple[Target | None, float, list[str]]] = []
        for target in self.targets(cas):
            if requirements := [requirement for requirement in self.requirements(cas) if requirement.target is target]:
                missing = [unmet.wording or "" for unmet in find_unmet_requirements(requirements, statements)]
                candidates.append((target, 1 - len(missing) / len(requirements), missing))
        default = self.targets.first(cas), float(any(statement.correct for statement in statements)), list[str]()
        return max(candidates, key=lambda candidate: candidate[1], default=default)
