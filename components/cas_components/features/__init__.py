"""Engines that compute feature vectors from layers."""

from collections.abc import Mapping

from cas_pipeline.cas import DoubleArray, StringArray
from cas_pipeline.layers.assessment import FeatureSet, Target


def create_feature_set[F: FeatureSet](layer: type[F], target: Target | None, values: Mapping[str, float]) -> F:
    return layer(target, StringArray(list(values)), DoubleArray(list(map(float, values.values()))))
