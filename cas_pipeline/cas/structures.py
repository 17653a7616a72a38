"""Feature structures as typed Python classes, and operations on their spans.

The classes extend those of cassis, so cassis code works on them, but they compare by identity.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

from cassis import typesystem as cassis_types
from cassis.cas import Sofa

if TYPE_CHECKING:
    # The method `value` of cassis's classes would conflict with every feature of that name.
    class _Structure: ...

    class _AnnotationBase: ...

    class _Annotation: ...

    class _Array: ...

    class _FSArray: ...
else:
    _Structure, _AnnotationBase = cassis_types.FeatureStructure, cassis_types.AnnotationBase
    _Annotation, _Array, _FSArray = cassis_types.Annotation, cassis_types.ArrayBase, cassis_types.FSArrayBase

type AnyStructure = Structure | cassis_types.FeatureStructure
"""A typed structure or a plain one of cassis. Type checkers see the two classes as unrelated."""
type DynamicStructure = Any
"""A structure whose features are defined by a type system at run time, so that no class can describe it."""
type FeatureValue = Any
"""The value of a feature whose range is defined at run time."""

CLASSES_BY_TYPE: dict[str, type[Structure]] = {}
"""The Python class of each UIMA type that has one."""
get_begin, get_end = attrgetter("begin"), attrgetter("end")


@dataclass(frozen=True, eq=False)
class UnknownContent:
    """The type and features of a structure that the type system lacks. The writers output them unchanged."""

    type: str | None
    """The type in the file, if that is unknown. The structure then has the nearest known type."""
    values: dict[str, str | list[str]]
    """The unknown features, as serialized in the file."""
    targets: dict[int, Structure | Sofa]
    """The structures whose ids occur among the values.

    The value "12" may be a number, a string or a reference. The structure with that id is written too and keeps its
    id, which is correct in all three cases.
    """


class _ExtensibleStructure(_Structure):
    """Provides a `__dict__` for the features that another type system adds to a type."""

    uima_name: ClassVar[str]
    _unknown: UnknownContent | None = None

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        names = [name for name in getattr(self, "__dataclass_fields__", ()) if name not in ("type", "xmiID", "sofa")]
        values = {name: getattr(self, name) for name in names} | vars(self)
        arguments = (f"{name}={_abbreviate_value(value)}" for name, value in values.items() if value is not None)
        return f"{type(self).__name__}({', '.join(arguments)})"

    __str__ = __repr__


def _abbreviate_value(value: object) -> str:
    return f"{type(value).__name__}(...)" if isinstance(value, _ExtensibleStructure) else repr(value)


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def uima_type[T](name: str) -> Callable[[type[T]], type[T]]:
    """Declare a class as the Python class of a UIMA type. Its annotated attributes are the features.

    Args:
        name: The full name of the UIMA type.

    Returns:
        A class decorator, which also turns the class into a dataclass.

    Example:
        >>> @uima_type("org.example.Shout")
        ... class Shout(Annotation):
        ...     volume: int = 0
    """

    def register_class(plain_class: type[T]) -> type[T]:
        structure_class: Any = dataclass(slots=True, eq=False, repr=False)(plain_class)
        structure_class.uima_name = name
        CLASSES_BY_TYPE[name] = structure_class
        return structure_class

    return register_class


@uima_type("uima.cas.TOP")
class Structure(_ExtensibleStructure):
    """The base class of all feature structures."""

    type: Any = field(default=None, init=False)
    xmiID: int | None = field(default=None, init=False)


@uima_type("uima.cas.AnnotationBase")
class AnnotationBase(Structure, _AnnotationBase):
    """A structure that belongs to one view."""

    sofa: Any = field(default=None, init=False)


@uima_type("uima.tcas.Annotation")
class Annotation(AnnotationBase, _Annotation):
    """A span of a view's text. Offsets count code points, as Python does."""

    begin: int = 0
    end: int = 0

    @property
    def text(self) -> str:
        return (self.sofa.sofaString or "")[self.begin : self.end]


@uima_type("uima.tcas.DocumentAnnotation")
class DocumentAnnotation(Annotation):
    """Holds the language of a view."""

    language: str | None = None


@uima_type("uima.cas.ArrayBase")
class Array[T](Structure, _Array):
    """The value of a multi-valued feature."""

    elements: list[T] = field(default_factory=list)

    def __iter__(self) -> Iterator[T]:
        return iter(self.elements)


@uima_type("uima.cas.FSArray")
class FSArray[T](Array[T], _FSArray):
    """An array of structures."""


@uima_type("uima.cas.StringArray")
class StringArray(Array[str]):
    """An array of strings."""


@uima_type("uima.cas.IntegerArray")
class IntegerArray(Array[int]):
    """An array of 32-bit integers."""


@uima_type("uima.cas.DoubleArray")
class DoubleArray(Array[float]):
    """An array of double-precision numbers."""


def get_elements[T](array: Array[T] | None) -> list[T]:
    """Return the elements of an array feature, or an empty list if the feature is unset."""
    return array.elements if array is not None else []


def get_type_name(structure: AnyStructure) -> str:
    """Return the name of the UIMA type, also for a structure that has not been added to a CAS."""
    return structure.uima_name if structure.type is None and isinstance(structure, Structure) else structure.type.name


def get_span(annotation: Annotation) -> tuple[int, int]:
    return annotation.begin, annotation.end


def within[A: Annotation](annotations: Sequence[A], outer: Annotation) -> list[A]:
    """Select the annotations that another one covers.

    Args:
        annotations: Annotations in text order, as a layer returns them.
        outer: The covering annotation.

    Returns:
        The elements of `annotations` whose span is inside that of `outer`, in text order.

    Example:
        >>> within(cas.select(Token), sentence)
    """
    start = bisect_left(annotations, outer.begin, key=get_begin)
    stop = bisect_right(annotations, outer.end, key=get_begin)
    return [annotation for annotation in annotations[start:stop] if annotation.end <= outer.end]


def by_span[A: Annotation](annotations: Sequence[A]) -> dict[tuple[int, int], A]:
    """Index annotations by their offsets.

    Args:
        annotations: The annotations. Of several with the same span, the last is kept.

    Returns:
        A dictionary from `(begin, end)` to the annotation.

    Example:
        >>> by_span(cas.select(Lemma))[token.begin, token.end]
    """
    return {(annotation.begin, annotation.end): annotation for annotation in annotations}
