"""The UIMA types of Python classes, so that an engine's own layer needs no XML."""

import inspect
from collections.abc import Iterable
from types import NoneType
from typing import Union, get_args, get_origin

from cas_pipeline.cas.descriptions import FeatureDescription, TypeDescription, TypeDescriptions, merge_types
from cas_pipeline.cas.structures import Structure
from cas_pipeline.cas.type_xml import load_built_in_types
from cas_pipeline.errors import UserError

_RANGES_BY_CLASS: frozendict[object, str] = frozendict(
    {str: "uima.cas.String", int: "uima.cas.Integer", float: "uima.cas.Double", bool: "uima.cas.Boolean"}
)


def describe_classes(classes: Iterable[type[Structure]], defined: TypeDescriptions = ()) -> TypeDescriptions:
    """Describe `classes` and the classes that they depend on, except for built-in types and those in `defined`."""
    known_names = {type_.name for type_ in (*load_built_in_types(), *defined)}
    types, pending = [], list(classes)
    for structure_class in pending:
        if structure_class.uima_name not in known_names and not structure_class.uima_name.startswith("uima."):
            known_names.add(structure_class.uima_name)
            types.append(_describe_class(structure_class, pending))
    return merge_types(types)


def _describe_class(structure_class: type[Structure], dependencies: list[type[Structure]]) -> TypeDescription:
    """Describe one class, and append its superclass and the classes of its features to `dependencies`."""
    superclass = next(base for base in structure_class.__mro__[1:] if "uima_name" in vars(base))
    assert issubclass(superclass, Structure)
    dependencies.append(superclass)
    hints = inspect.get_annotations(structure_class, eval_str=True)
    features = tuple(_describe_attribute(structure_class.__name__, *item, dependencies) for item in hints.items())
    docstring = inspect.getdoc(structure_class) or ""
    return TypeDescription(structure_class.uima_name, superclass.uima_name, features, description=docstring)


def _describe_attribute(
    class_name: str, name: str, hint: object, dependencies: list[type[Structure]]
) -> FeatureDescription:
    if get_origin(hint) is Union:
        hint = next(option for option in get_args(hint) if option is not NoneType)
    if hint in _RANGES_BY_CLASS:
        return FeatureDescription(name, _RANGES_BY_CLASS[hint])
    parts = [get_origin(hint) or hint, *get_args(hint)]
    classes = [part for part in parts if isinstance(part, type) and issubclass(part, Structure)]
    if len(classes) < len(parts):
        raise UserError(
            t"The feature {class_name}.{name} cannot be stored in a CAS. Make it a str, int, float or bool, "
            t"another layer's class, a StringArray, IntegerArray, DoubleArray or an FSArray[Layer].",
            code="unsupported-feature-type",
        )
    dependencies += classes
    return FeatureDescription(name, classes[0].uima_name, classes[1].uima_name if classes[1:] else None)
