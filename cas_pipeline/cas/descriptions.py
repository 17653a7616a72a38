"""Types as plain data, and UIMA's rules for merging type systems."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from cas_pipeline.errors import UserError

TOP = "uima.cas.TOP"
SOFA = "uima.cas.Sofa"
ANNOTATION_BASE = "uima.cas.AnnotationBase"
ANNOTATION = "uima.tcas.Annotation"
DOCUMENT_ANNOTATION = "uima.tcas.DocumentAnnotation"
MAX_INHERITANCE_DEPTH = 100
"""cassis traverses the supertypes recursively."""
_BUILT_IN_SUPERTYPES = frozendict({DOCUMENT_ANNOTATION: ANNOTATION, ANNOTATION: ANNOTATION_BASE, ANNOTATION_BASE: TOP})


@dataclass(frozen=True)
class FeatureDescription:
    name: str
    range: str
    element_type: str | None = None
    multiple_references: bool | None = None
    description: str = field(default="", compare=False)


@dataclass(frozen=True)
class TypeDescription:
    name: str
    supertype: str = ANNOTATION
    features: tuple[FeatureDescription, ...] = ()
    allowed_values: tuple[str, ...] = ()
    description: str = field(default="", compare=False)


TypeDescriptions = tuple[TypeDescription, ...]


def get_short_name(qualified_name: str) -> str:
    return qualified_name.rpartition(".")[2]


def sort_supertypes_first(types: Iterable[TypeDescription]) -> list[TypeDescription]:
    types_by_name = {type_.name: type_ for type_ in types}
    sorter = TopologicalSorter({name: [type_.supertype] for name, type_ in types_by_name.items()})
    try:
        sorted_types = [types_by_name[name] for name in sorter.static_order() if name in types_by_name]
    except CycleError as error:
        names = ", ".join(error.args[1][1:])
        message = t"These types inherit from each other: {names}. Give one another supertype."
        raise UserError(message, code="cyclic-inheritance") from None
    depths: dict[str, int] = {}
    for type_ in sorted_types:
        depths[name := type_.name] = depths.get(type_.supertype, 0) + 1
        if depths[name] > MAX_INHERITANCE_DEPTH:
            message = t"The type {name} has over {MAX_INHERITANCE_DEPTH} supertypes. Flatten the hierarchy."
            raise UserError(message, code="inheritance-too-deep")
    return sorted_types


def merge_types(*systems: Iterable[TypeDescription]) -> TypeDescriptions:
    """Return one description per type, with the union of its features and the most specific of its supertypes."""
    versions_by_name: dict[str, list[TypeDescription]] = {}
    for system in systems:
        for type_ in system:
            versions_by_name.setdefault(type_.name, []).append(type_)
    supertypes = {name: {supertype} for name, supertype in _BUILT_IN_SUPERTYPES.items()}
    supertypes |= {name: {version.supertype for version in versions} for name, versions in versions_by_name.items()}
    return tuple(_merge_versions(versions, supertypes) for _, versions in sorted(versions_by_name.items()))


def _merge_versions(versions: list[TypeDescription], supertypes: dict[str, set[str]]) -> TypeDescription:
    if len(versions) == 1:
        return versions[0]
    type_name = versions[0].name
    features: dict[str, FeatureDescription] = {}
    for feature in (feature for version in versions for feature in version.features):
        existing = features.setdefault(feature.name, feature)
        if existing.range != feature.range:
            raise UserError(
                t"The feature {type_name}:{feature.name} is a {existing.range} in one type system and a "
                t"{feature.range} in another. Rename one of them.",
                code="conflicting-feature-ranges",
            )
        # XMI serializes a shared array differently, so the flag of any version must be kept.
        if existing.multiple_references is None and feature.multiple_references:
            features[feature.name] = replace(existing, multiple_references=True)
    return replace(
        versions[0],
        supertype=_select_supertype(type_name, supertypes),
        features=tuple(features.values()),
        allowed_values=tuple(dict.fromkeys(value for version in versions for value in version.allowed_values)),
    )


def _select_supertype(type_name: str, supertypes: dict[str, set[str]]) -> str:
    candidates = sorted(supertypes[type_name])
    for candidate in candidates:
        if set(candidates) <= _find_ancestors(candidate, supertypes):
            return candidate
    names = " and ".join(candidates)
    message = t"The type {type_name} has unrelated supertypes: {names}. Rename one of the types."
    raise UserError(message, code="conflicting-supertypes")


def _find_ancestors(type_name: str, supertypes: dict[str, set[str]]) -> set[str]:
    """Return `type_name` and all its supertypes."""
    ancestors, pending = {TOP}, [type_name]
    while pending:
        if (name := pending.pop()) not in ancestors:
            ancestors.add(name)
            pending.extend(supertypes.get(name, ()))
    return ancestors
