"""The feature sets of a CAS, joined into one row for each target."""

from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.layers.assessment import FeatureSet, Target

type _Schema = tuple[tuple[str, tuple[str, ...]], ...]
"""The type of each feature set, with the names of its features."""


class FeatureTable(NamedTuple):
    names: tuple[str, ...]
    values: dict[Target | None, list[float]]


class FeatureRows(DeclarationGroup):
    """Declares that an engine reads all feature sets. They are joined in the order of their types' names."""

    def __init__(self) -> None:
        self.sets = Reads(FeatureSet)

    def __call__(self, cas: Cas, use: tuple[str, ...] = ("*",)) -> FeatureTable:
        """Return the features that match a pattern in `use`, by their own name or by their type's short name."""
        sets: dict[Target | None, _Schema] = {}
        values: dict[Target | None, list[float]] = {}
        for feature_set in self.sets(cas):
            sets[feature_set.target] = (
                *sets.get(feature_set.target, ()),
                (feature_set.type.short_name, tuple(get_elements(feature_set.names))),
            )
            values.setdefault(feature_set.target, []).extend(get_elements(feature_set.values))
        if not sets:
            return FeatureTable((), {})
        schema = next(iter(sets.values()))
        names, mask = _select_features(schema, use)
        if any(sets[target] != schema or len(values[target]) != len(mask) for target in sets):
            raise UserError(
                "Each feature extractor must give every selected target the same features, a value for each.",
                code="inconsistent-features",
            )
        return FeatureTable(names, {target: list(compress(row, mask)) for target, row in values.items()})


@lru_cache(maxsize=256)
def _select_features(sets: _Schema, use: tuple[str, ...]) -> tuple[tuple[str, ...], list[bool]]:
    features = [(type_name, name) for type_name, names in sets for name in names]
    matches = [[any(fnmatchcase(key, pattern) for key in feature) for feature in features] for pattern in use]
    for pattern, pattern_matches in zip(use, matches, strict=True):
        if features and not any(pattern_matches):
            choices = {choice for type_name, name in features for choice in (type_name, _get_name_pattern(name))}
            hint = suggest_choice(pattern, choices)
            raise UserError(t"No feature matches '{pattern}'. {hint}", code="unknown-feature-pattern")
    mask = list(map(any, zip(*matches, strict=True)))
    return tuple(name for _, name in compress(features, mask)), mask


def _get_name_pattern(name: str) -> str:
    return f"{name.rpartition('.')[0]}.*" if "." in name else name
