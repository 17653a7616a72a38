"""How primitives, features and types are serialized, computed once per type system, and validation against that."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral, Real
from operator import attrgetter, gt
from types import NoneType
from typing import Literal

from cassis.cas import Sofa
from cassis.typesystem import Feature, FeatureStructure

from cas_pipeline.cas.descriptions import ANNOTATION, ANNOTATION_BASE, SOFA, TOP
from cas_pipeline.cas.structures import FeatureValue, Structure, get_type_name
from cas_pipeline.cas.typesystem import TypeSystem, UndeclaredTypeError, get_stored_name
from cas_pipeline.errors import UserError

_MAX_REPR_LENGTH = 80
type Scalar = str | int | float | bool


class InvalidValueError(Exception):
    """A value does not fit its range. The caller, which knows the feature, converts this to a `UserError`."""

    def __init__(self, expected: str, value: object) -> None:
        super().__init__(expected)
        self.expected, self.value, text = expected, value, repr(value)
        self.actual = text if len(text) <= _MAX_REPR_LENGTH else text[: _MAX_REPR_LENGTH - 3] + "..."


class JsonLiteral(str):
    """The text of an unquoted JSON value, which the JSON writer outputs without quotes again."""


@dataclass(frozen=True)
class Primitive:
    description: str
    python_type: type
    parse: Callable[[str], Scalar]
    format: Callable[[FeatureValue], str] = str
    bounds: range | None = None
    allowed_values: tuple[str, ...] = ()

    def validate_values(self, values: Sequence[object]) -> Sequence[object]:
        """Return `values` as instances of `python_type`, which converts NumPy scalars. None means unset."""
        classes = set(map(type, values))
        if not classes <= {self.python_type, NoneType}:
            values = [None if value is None else self._convert_value(value) for value in values]
        if self.bounds or self.allowed_values:
            self._check_limits([value for value in values if value is not None] if NoneType in classes else values)
        return values

    def parse_values(self, texts: Sequence[FeatureValue]) -> Sequence[Scalar]:
        try:
            values = list(map(self.parse, texts))
        except TypeError, ValueError, KeyError:
            values = list(map(self._parse_value, texts))
        if self.bounds or self.allowed_values:
            self._check_limits(values)
        return values

    def _convert_value(self, value: FeatureValue) -> Scalar:
        if type(value).__module__ == "numpy" and value.ndim == 0:
            value = value.item()
        accepted_type = _ACCEPTED_TYPES[self.python_type]
        if not isinstance(value, accepted_type) or isinstance(value, bool) != (self.python_type is bool):
            raise InvalidValueError(self.description, value)
        return str.__str__(value) if self.python_type is str else self.python_type(value)

    def _parse_value(self, text: str | list[str]) -> Scalar:
        try:
            return self.parse(unwrap_single_value(text))
        except TypeError, ValueError, KeyError:
            raise InvalidValueError(self.description, text) from None

    def _check_limits(self, values: Sequence[FeatureValue]) -> None:
        for value in (min(values), max(values)) if self.bounds and values else values:
            if value not in (self.bounds or self.allowed_values):
                raise InvalidValueError(self.description, value)


def unwrap_single_value(text: str | list[str]) -> FeatureValue:
    """XMI may also serialize a single value as a child element, which the reader returns as a list."""
    return text[0] if isinstance(text, list) and len(text) == 1 else text


def format_float(value: float) -> str:
    """Return the shortest text that parses to the same double, with Java's names for NaN and the infinities."""
    if math.isfinite(value):
        return repr(value)
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def pack_bytes(values: Sequence[int]) -> bytes:
    return bytes(value & 255 for value in values)


def _create_integer_primitive(bits: int) -> Primitive:
    return Primitive(f"an integer of {bits} bits", int, int, bounds=range(-(2 ** (bits - 1)), 2 ** (bits - 1)))


_ACCEPTED_TYPES: frozendict[type, type] = frozendict({str: str, bool: bool, int: Integral, float: Real})
_BOOLEANS = frozendict({case(str(value)): value for value in (True, False) for case in (str, str.lower, str.upper)})
STRING = Primitive("a string", str, str.__str__)
BYTE_ELEMENT = Primitive("a byte", int, int, bounds=range(-128, 256))
"""An element of a ByteArray, which is signed in Java and unsigned in Python and cassis."""

PRIMITIVES = frozendict(
    {
        "uima.cas.String": STRING,
        "uima.cas.Boolean": Primitive("a Boolean", bool, _BOOLEANS.__getitem__, ("false", "true").__getitem__),
        "uima.cas.Byte": _create_integer_primitive(8),
        "uima.cas.Short": _create_integer_primitive(16),
        "uima.cas.Integer": _create_integer_primitive(32),
        "uima.cas.Long": _create_integer_primitive(64),
        "uima.cas.Float": Primitive("a number", float, float, format_float),
        "uima.cas.Double": Primitive("a number", float, float, format_float),
    }
)
_COLLECTION_TYPE = re.compile(
    r"uima\.cas\.(?:NonEmpty|Empty)?(FS|String|Boolean|Byte|Short|Integer|Long|Float|Double)(Array|List)"
)
_NON_NAME_CHARACTERS = "\xaa\xb2\xb3\xb5\xb9\xba\xbc-\xbe\u2190-\u2bff"
"""Python counts these as letters or digits, but XML names cannot contain them."""
_IDENTIFIER = rf"(?!\d)[^\W{_NON_NAME_CHARACTERS}]+"
_QUALIFIED_NAME = re.compile(rf"{_IDENTIFIER}(\.{_IDENTIFIER})*")

type Shape = Literal["single", "sofa", "elements", "array", "list"]
"""One value; the sofa of an annotation; the elements of an array; an array or list that XMI writes inline."""


@dataclass(frozen=True, slots=True)
class FeatureSchema:
    owner_type: str
    name: str
    stored_name: str
    range: str
    shape: Shape
    primitive: Primitive | None
    """The type of the value or of the elements; None for references."""
    target_type: str
    """The type of the referenced structures."""
    get_value: Callable[[Structure], object]

    @property
    def full_name(self) -> str:
        return f"{self.owner_type}:{self.stored_name}"

    def get_column(self, structures: Sequence[Structure]) -> list[FeatureValue]:
        try:
            return list(map(self.get_value, structures))
        except AttributeError:  # A structure was created by calling a class that lacks the feature.
            return [getattr(structure, self.name, None) for structure in structures]

    def convert_error(self, error: InvalidValueError, owner: Structure | None = None) -> UserError:
        """Return the error for an invalid value of this feature. `owner` is given if it was read from a file."""
        feature, expected, actual = self.full_name, error.expected, error.actual
        return UserError(
            t"The feature {feature} needs {expected}, not {actual}.",
            location=None if owner is None else f"id {owner.xmiID}",
            code="invalid-feature-value",
            remedy=None if owner is None else "Correct it, or specify the type system that the file was written with.",
        )


@dataclass(frozen=True, slots=True)
class TypeSchema:
    features: dict[str, FeatureSchema]
    """By stored name."""
    is_annotation: bool


def get_schema(system: TypeSystem, type_name: str) -> TypeSchema:
    if type_name not in system.schema_cache:
        if not system.contains_type(type_name, True):
            raise UndeclaredTypeError(type_name)
        schemas = (_build_feature(system, type_name, feature) for feature in system.get_type(type_name).all_features)
        features = {feature.stored_name: feature for feature in schemas}
        for name in (type_name, *features):
            check_name(name)
        system.schema_cache[type_name] = TypeSchema(features, type_name in system.get_subtype_names(ANNOTATION))
    return system.schema_cache[type_name]


def _build_feature(system: TypeSystem, owner_type: str, feature: Feature) -> FeatureSchema:
    name, range_ = feature.name, feature.rangeType.name
    primitive = _get_primitive(system, range_)
    schema = FeatureSchema(
        owner_type, name, get_stored_name(feature), range_, "single", primitive, range_, attrgetter(name)
    )
    if feature.domainType.name == ANNOTATION_BASE:
        return replace(schema, shape="sofa")
    if feature.domainType.name == "uima.cas.ArrayBase":
        return replace(schema, shape="elements", primitive=_get_element_primitive(owner_type))
    if _COLLECTION_TYPE.fullmatch(range_) and not feature.multipleReferencesAllowed:
        return replace(
            schema,
            shape="array" if range_.endswith("Array") else "list",
            primitive=_get_element_primitive(range_),
            target_type=feature.elementType.name if feature.elementType else TOP,
        )
    return schema


def _get_primitive(system: TypeSystem, type_name: str) -> Primitive | None:
    if type_name in PRIMITIVES or type_name not in system.get_subtype_names("uima.cas.String"):
        return PRIMITIVES.get(type_name)
    if allowed_values := system.allowed_values.get(type_name, ()):
        description = f"one of {', '.join(map(repr, allowed_values))}"
        return replace(STRING, description=description, allowed_values=allowed_values)
    return STRING


def _get_element_primitive(collection_type: str) -> Primitive | None:
    if not (match := _COLLECTION_TYPE.fullmatch(collection_type)):
        return None
    return BYTE_ELEMENT if match[1] == "Byte" else PRIMITIVES.get(f"uima.cas.{match[1]}")


def check_name(name: str) -> None:
    if name == "xmlns" or not _QUALIFIED_NAME.fullmatch(name):
        message = t"{name!r} cannot name a type or feature in XMI. Use other letters, digits and underscores."
        raise UserError(message, code="invalid-xmi-name")


def check_references(values: Sequence[object], range_: str, system: TypeSystem) -> None:
    """Each class has one UIMA type, so it suffices to check one value per class."""
    classes = set(map(type, values)) - {NoneType}
    allowed_types = system.get_subtype_names(range_)
    if {getattr(value_class, "uima_name", None) for value_class in classes} <= allowed_types:
        return
    for value in dict(zip(map(type, values), values, strict=True)).values():
        type_name = get_type_name(value) if isinstance(value, FeatureStructure) else None
        if value is not None and (SOFA if isinstance(value, Sofa) else type_name) not in allowed_types:
            if type_name and not system.contains_type(type_name, True):
                raise UndeclaredTypeError(type_name)
            raise InvalidValueError(f"a {range_}", value)


def check_spans(annotations: Sequence[Structure], begins: Sequence[int], ends: Sequence[int]) -> None:
    with suppress(TypeError):
        if not any(map(gt, begins, ends, strict=True)):
            return
    for annotation, begin, end in zip(annotations, begins, ends, strict=True):
        if begin is None or end is None or begin > end:
            type_name = get_type_name(annotation)
            raise UserError(
                t"{type_name}:begin is {begin} and its end is {end}. A span cannot end before it begins.",
                location=f"id {annotation.xmiID}" if annotation.xmiID else None,
                code="invalid-span",
            )
