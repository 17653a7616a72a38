"""The names of TiMBL's metrics, for declaring parameters without importing NumPy or scikit-learn."""

from typing import Literal, get_args

Metric = Literal["overlap", "levenshtein", "numeric", "mvdm", "jeffrey", "dot", "cosine"]

METRICS: tuple[Metric, ...] = get_args(Metric)
"""The seven metrics that vote in Meurers et al. (2011), section 4.1."""

NUMERIC_METRICS: tuple[Metric, ...] = ("numeric", "dot", "cosine")
"""Metrics that treat feature values as numbers. The others treat them as symbols."""

VECTOR_METRICS: tuple[Metric, ...] = ("dot", "cosine")
"""Metrics that compare whole vectors, under which an identical row need not be the only nearest neighbour."""
