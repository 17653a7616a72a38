from cas_components.features import create_feature_set
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import ConflictFeatures, SelectedTarget
from cas_pipeline.layers.focus import AlignmentScope
from cas_pipeline.layers.meaning import Conflict, Evasion, Restatement

CONFLICT_KINDS = ("negation", "number", "name", "antonym", "alternative", "hedge", "roles")


class ConflictFeatureExtractor(Engine):
    """Computes indicator features from conflicts, evasions, restatements and choices."""

    selections = Reads(SelectedTarget)
    conflicts = Reads(Conflict, optional=True)
    evasions = Reads(Evasion, optional=True)
    restatements = Reads(Restatement, optional=True)
    scopes = Reads(AlignmentScope, optional=True)
    features = Writes(ConflictFeatures)

    def process(self, cas: Cas) -> None:
        for target in (selection.target for selection in self.selections(cas)):
            conflicts = {conflict.kind: conflict for conflict in self.conflicts(cas) if conflict.target is target}
            values = {f"conflict.{name}": name in conflicts for name in CONFLICT_KINDS} | {
                "conflict.any": bool(conflicts),
                "conflict.decisive": any(conflict.decisive for conflict in conflicts.values()),
                "evasion.any": bool(self.evasions(cas)),
                "evasion.decisive": any(evasion.decisive for evasion in self.evasions(cas)),
                "agreement.restatement": any(restatement.target is target for restatement in self.restatements(cas)),
                "agreement.choice": any(
                    scope.target is target and scope.choice == "same" for scope in self.scopes(cas)
                ),
            }
            self.features.add(cas, create_feature_set(ConflictFeatures, target, values))
