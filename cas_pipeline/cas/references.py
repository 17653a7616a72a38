"""Following and redirecting the references between the structures of a CAS."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import cassis
from cassis.typesystem import FeatureStructure

from cas_pipeline.cas.base import BaseCas
from cas_pipeline.cas.structures import AnyStructure, DynamicStructure, Structure, get_type_name


def iter_features(structure: AnyStructure, system: cassis.TypeSystem) -> Iterator[tuple[str, object]]:
    """Yield the name and value of each feature that is set, except for the sofa.

    Unknown content is yielded as `_unknown`, with the list of the structures that it may refer to.
    """
    for feature in system.get_type(get_type_name(structure)).all_features:
        value = getattr(structure, feature.name, None)
        if value is not None and feature.name != "sofa":
            yield feature.name, value
    if unknown := getattr(structure, "_unknown", None):
        yield "_unknown", list(unknown.targets.values())


def find_reachable(roots: Iterable[AnyStructure], system: cassis.TypeSystem) -> list[DynamicStructure]:
    """Return `roots` and all structures that they refer to, directly or indirectly."""
    structures = list({id(root): root for root in roots}.values())
    visited_ids = set(map(id, structures))
    for structure in structures:
        for _, value in iter_features(structure, system):
            for target in value if isinstance(value, list) else [value]:
                if isinstance(target, FeatureStructure) and id(target) not in visited_ids:
                    visited_ids.add(id(target))
                    structures.append(target)
    return structures


class Referrer(NamedTuple):
    root: Structure
    """The indexed structure from which the reference is reached."""
    holder: Structure
    """The structure with the reference: `root`, or an array or other unindexed structure below it."""
    feature: str


def iter_references(
    root: Structure, indexed: Collection[Structure], system: cassis.TypeSystem
) -> Iterator[tuple[Structure, Referrer]]:
    """Yield each of the `indexed` structures that `root` refers to, directly or through unindexed ones."""
    holders, visited = [root], {root}
    for holder in holders:
        for feature, value in iter_features(holder, system):
            for target in value if isinstance(value, list) else [value]:
                if not isinstance(target, Structure):
                    continue
                if target in indexed:
                    yield target, Referrer(root, holder, feature)
                elif target not in visited:
                    visited.add(target)
                    holders.append(target)


def find_referrers(cas: BaseCas) -> dict[Structure, list[Referrer]]:
    """Return the referrers of each indexed structure of `cas` that has any."""
    indexed = dict.fromkeys(structure for view in cas.views for structure in view.get_all_fs())
    referrers: dict[Structure, list[Referrer]] = {}
    for root in indexed:
        for target, referrer in iter_references(root, indexed, cas.typesystem):
            referrers.setdefault(target, []).append(referrer)
    return referrers


def redirect_references(referrers: Iterable[Referrer], replacements: Mapping[Structure, Structure]) -> None:
    """Make each of `referrers` refer to the replacement of its target, if that has one."""
    for holder, feature in {(referrer.holder, referrer.feature) for referrer in referrers}:
        value = getattr(holder, feature)
        if feature == "_unknown":
            targets = {xmi_id: replacements.get(target, target) for xmi_id, target in value.targets.items()}
            value = replace(value, targets=targets)
        elif isinstance(value, list):
            value = [replacements.get(element, element) for element in value]
        else:
            value = replacements.get(value, value)
        setattr(holder, feature, value)
