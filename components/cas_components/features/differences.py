from cas_components.features import create_feature_set
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import SelectedTarget
from cas_pipeline.layers.meaning import Difference, DifferenceFeatures

EFFECTS = ("contradicting", "equivalent", "uncertain")


class DifferenceFeatureExtractor(Engine):
    """Computes an indicator feature for each effect of the differences from a target."""

    selections = Reads(SelectedTarget)
    differences = Reads(Difference)
    features = Writes(DifferenceFeatures)

    def process(self, cas: Cas) -> None:
        differences = self.differences(cas)
        for target in (selection.target for selection in self.selections(cas)):
            effects = {difference.effect for difference in differences if difference.target is target}
            values = {f"difference.{effect}": float(effect in effects) for effect in EFFECTS}
            self.features.add(cas, create_feature_set(DifferenceFeatures, target, values))
