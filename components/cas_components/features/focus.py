from cas_components.features import create_feature_set
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import SelectedTarget
from cas_pipeline.layers.focus import AlignmentScope
from cas_pipeline.layers.weighting import FocusFeatures


class FocusFeatureExtractor(Engine):
    """Computes two indicators: that the answer makes the target's choice, and that it makes another choice.

    Both are 0 if the answer or the target makes no choice, or if the aligner does not use focus.
    """

    selections = Reads(SelectedTarget)
    scopes = Reads(AlignmentScope)
    features = Writes(FocusFeatures)

    def process(self, cas: Cas) -> None:
        choices = {scope.target: scope.choice for scope in self.scopes(cas)}
        for target in (selection.target for selection in self.selections(cas)):
            values = {f"focus.{choice}_choice": choices.get(target) == choice for choice in ("same", "another")}
            self.features.add(cas, create_feature_set(FocusFeatures, target, values))
