from collections.abc import Sequence

from cas_components.extraction.ontology_resource import Ontology
from cas_components.features import create_feature_set
from cas_pipeline.assessment.feedback import find_unmet_requirements
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.assessment import SelectedTarget
from cas_pipeline.layers.ontology import Requirement, Statement, StatementFeatures

MAX_CORRECT_COUNT = 3


class StatementFeatureExtractor(Engine):
    """Computes features from correct, incorrect and missing statements. Without an ontology, it writes none."""

    selections = Reads(SelectedTarget)
    statements = Reads(Statement)
    requirements = Reads(Requirement)
    features = Writes(StatementFeatures)
    ontology = Uses(Ontology)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        if not self.ontology(cases[0].language):
            return
        for cas in cases:
            statements = self.statements(cas)
            correct_count = sum(statement.correct for statement in statements)
            for target in (selection.target for selection in self.selections(cas)):
                requirements = [requirement for requirement in self.requirements(cas) if requirement.target is target]
                met_count = len(requirements) - len(find_unmet_requirements(requirements, statements))
                values = {
                    "statements.correct": min(correct_count, MAX_CORRECT_COUNT),
                    "statements.incorrect": len(statements) > correct_count,
                    "statements.met": met_count / (len(requirements) or 1),
                    "statements.complete": 0 < met_count == len(requirements) and len(statements) == correct_count,
                }
                self.features.add(cas, create_feature_set(StatementFeatures, target, values))
