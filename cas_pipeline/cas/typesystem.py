"""A cassis type system that instantiates the typed classes, and its conversion to and from descriptions."""

from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

import cassis
from cassis.typesystem import Feature, Type, TypeNotFoundError, is_predefined

from cas_pipeline.cas.descriptions import (
    ANNOTATION,
    FeatureDescription,
    TypeDescription,
    TypeDescriptions,
    merge_types,
    sort_supertypes_first,
)
from cas_pipeline.cas.structures import CLASSES_BY_TYPE, DynamicStructure, Structure
from cas_pipeline.cas.type_xml import load_built_in_types
from cas_pipeline.errors import UserError

MAX_FEATURE_COUNT = 1000
"""The limit for one type, including inherited features."""
_SUFFIXED_NAMES = ("self", "type")
_RESERVED_NAMES = ("xmiID", "uima_name", "_unknown", "_extra_features")


class TypeSystem(cassis.TypeSystem):
    """A type system whose structures are instances of the classes that `uima_type` declares."""

    def __init__(self, types: TypeDescriptions = ()) -> None:
        self._classes: dict[str, type[Structure]] = {}
        self._subtype_names: dict[str, frozenset[str]] = {}
        self.schema_cache: dict[str, Any] = {}
        """The results of `formats.schema.get_schema` by type name. Adding a feature invalidates them."""
        self.allowed_values = {type_.name: type_.allowed_values for type_ in types}
        super().__init__()
        self._define_types(sort_supertypes_first(types))

    def _define_types(self, types: list[TypeDescription]) -> None:
        try:
            for type_ in types:
                if not self.contains_type(type_.name, True):
                    self.create_type(type_.name, type_.supertype, type_.description)
            for type_ in types:
                self._define_features(self._types[type_.name], type_.features)
        except TypeNotFoundError as error:
            type_name, cause = type_.name, error.message
            message = t"The type {type_name} refers to a type that is not defined. {cause}"
            raise UserError(message, code="undefined-type") from None
        except ValueError as error:
            type_name, cause = type_.name, str(error)
            raise UserError(t"The type {type_name} is not valid: {cause}", code="invalid-type") from None

    def _define_features(self, owner: Type, descriptions: tuple[FeatureDescription, ...]) -> None:
        """Define all features in one pass, since the `create_feature` of cassis takes cubic time in their number."""
        inherited = {feature.name: feature for feature in owner.supertype.all_features} if owner.supertype else {}
        features = inherited | owner._features
        for description in descriptions:
            feature = self._build_feature(owner, description)
            if feature.name not in features:
                if is_predefined(owner):
                    raise ValueError("UIMA's predefined types cannot have additional features. Declare a subtype.")
                features[feature.name] = owner._features[feature.name] = feature
            elif (range_name := features[feature.name].rangeType.name) != feature.rangeType.name:
                raise ValueError(f"it has a feature '{description.name}' already, which is a {range_name}. Rename one.")
        if len(features) > MAX_FEATURE_COUNT:
            raise ValueError(f"it has over {MAX_FEATURE_COUNT:,} features. Store the values in an array.")
        owner._inherited_features, owner._cached_all_features = inherited, list(features.values())

    def _build_feature(self, owner: Type, description: FeatureDescription) -> Feature:
        name = description.name
        if name in _RESERVED_NAMES or name.startswith("__"):
            raise ValueError(f"the name '{name}' is reserved. Rename that feature.")
        element_type = self.get_type(description.element_type) if description.element_type else None
        return Feature(
            name=f"{name}_" if name in _SUFFIXED_NAMES else name,
            has_reserved_name=name in _SUFFIXED_NAMES,
            domainType=owner,
            rangeType=self.get_type(description.range),
            elementType=element_type,  # type: ignore[arg-type]
            multipleReferencesAllowed=description.multiple_references,  # type: ignore[arg-type]
            description=description.description,
        )

    def create_type(self, name: str, supertypeName: str = ANNOTATION, description: str = "") -> Type:
        type_ = super().create_type(name, supertypeName, description)
        type_._constructor = partial(self.create, name)
        self._subtype_names.clear()
        return type_

    def create_feature(self, *args: Any, **kwargs: Any) -> Feature:
        self._classes.clear()
        self.schema_cache.clear()
        return super().create_feature(*args, **kwargs)

    def get_class(self, type_name: str) -> type[Structure]:
        """Return the declared class of the type or, if none has all its features, a subclass of the nearest one."""
        if type_name not in self._classes:
            type_ = ancestor = self._types[type_name]
            while ancestor.name not in CLASSES_BY_TYPE:
                ancestor = ancestor.supertype
            base = CLASSES_BY_TYPE[ancestor.name]
            names = (feature.name for feature in type_.all_features)
            extra_features = {name: None for name in names if name not in base.__dataclass_fields__}
            if extra_features or ancestor is not type_:
                namespace = {**extra_features, "uima_name": type_name, "_extra_features": extra_features}
                base = type(type_.short_name, (base,), namespace)
            self._classes[type_name] = base
        return self._classes[type_name]

    def create(self, type_name: str, /, **values: object) -> DynamicStructure:
        """Return a new, unindexed structure with the given feature values."""
        structure = self.get_class(type_name)()
        structure.type = self._types[type_name]
        for feature, value in values.items():
            if not hasattr(structure, feature):
                raise TypeError(f"The type {type_name} has no feature '{feature}'.")
            setattr(structure, feature, value)
        return structure

    def create_many(self, type_name: str, count: int) -> list[DynamicStructure]:
        structure_class, type_ = self.get_class(type_name), self._types[type_name]
        structures = [structure_class() for _ in range(count)]
        for structure in structures:
            structure.type = type_
        return structures

    def assign_type(self, structure: Structure) -> None:
        """Set the type of a structure that was created by calling its class, and add the features the class lacks."""
        type_name = structure.uima_name
        if type_name not in self._types:
            raise UndeclaredTypeError(type_name)
        structure.type = self._types[type_name]
        full_class = self._classes.get(type_name) or self.get_class(type_name)
        if full_class is not type(structure):
            for feature in getattr(full_class, "_extra_features", ()):
                structure.__dict__.setdefault(feature)

    def get_subtype_names(self, type_name: str) -> frozenset[str]:
        """Return the names of the type and all its subtypes, or an empty set if the type is unknown."""
        if type_name not in self._subtype_names:
            subtypes = self._types[type_name].descendants if type_name in self._types else ()
            self._subtype_names[type_name] = frozenset(subtype.name for subtype in subtypes)
        return self._subtype_names[type_name]


class UndeclaredTypeError(UserError):
    """A structure has a type that the type system of its CAS lacks."""

    def __init__(self, type_name: str) -> None:
        message = t"The type {type_name} is not in this CAS's type system. Declare it with Writes or Reads."
        super().__init__(message, code="undeclared-type")


@lru_cache(maxsize=32)
def get_type_system(types: TypeDescriptions = ()) -> TypeSystem:
    """Return the shared type system of the built-in types merged with `types`."""
    return TypeSystem(merge_types(load_built_in_types(), types))


def describe_types(system: cassis.TypeSystem) -> TypeDescriptions:
    """Return the types of any cassis type system as plain data, without those that UIMA predefines."""
    allowed_values = getattr(system, "allowed_values", {})
    return tuple(
        TypeDescription(
            type_.name,
            type_.supertype.name,
            tuple(map(_describe_feature, type_.features)),
            allowed_values.get(type_.name, ()),
            type_.description or "",
        )
        for type_ in sorted(system.get_types(), key=attrgetter("name"))
    )


def _describe_feature(feature: Feature) -> FeatureDescription:
    return FeatureDescription(
        get_stored_name(feature),
        feature.rangeType.name,
        feature.elementType.name if feature.elementType else None,
        feature.multipleReferencesAllowed,
        feature.description or "",
    )


def get_stored_name(feature: Feature) -> str:
    """Return the name of `feature` in files. In Python, `type` and `self` are named `type_` and `self_`."""
    return feature.name[:-1] if feature._has_reserved_name else feature.name
