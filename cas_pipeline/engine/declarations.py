"""Declarations of the layers that an engine reads and writes. A declaration is also the accessor of its layer."""

from collections.abc import Iterable, Iterator
from inspect import get_annotations
from types import MemberDescriptorType
from typing import Any, get_args

from cas_pipeline.cas import INITIAL_VIEW, Annotation, Cas, Structure
from cas_pipeline.cas.base import View
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.engine.indexes import IndexedCas

type _Reference[S] = type[S] | Structure | str | float | None
"""A layer class, or a feature such as Token.pos, which type checkers treat as a value of the feature."""


class Declaration:
    reads: tuple[Layer, ...] = ()
    referenced_layers: tuple[Layer, ...] = ()
    """The layers that the features in `reads` refer to, as Token.pos refers to POS."""
    writes: tuple[Layer, ...] = ()
    classes: tuple[type[Structure], ...] = ()
    optional = completes = curated = False
    index: str | None = None

    def __init__(self, view: str | None) -> None:
        self.view = view or INITIAL_VIEW

    def text(self, cas: Cas) -> str:
        """Return the text of the declared view, or an empty string if `cas` lacks the view."""
        view = cas.find_view(self.view)
        return (view.sofa.sofaString or "") if view else ""


class DeclarationGroup:
    """The base class of objects whose attributes are declarations that several engines share."""


def iter_declarations(attributes: Iterable[object]) -> Iterator[Declaration]:
    for attribute in attributes:
        if isinstance(attribute, Declaration):
            yield attribute
        elif isinstance(attribute, DeclarationGroup):
            yield from iter_declarations(vars(attribute).values())


class ReadsText(Declaration):
    """Declares that an engine reads the text of `view`. Calling it with a CAS returns that text."""

    def __init__(self, view: str | None = None, *, optional: bool = False) -> None:
        super().__init__(view)
        self.reads, self.optional = (Layer(self.view, TEXT),), optional

    def __call__(self, cas: Cas) -> str:
        return self.text(cas)


class WritesText(Declaration):
    """Declares that an engine creates the view with the role `view`."""

    def __init__(self, view: str | None = None) -> None:
        super().__init__(view)
        self.writes = (Layer(self.view, TEXT),)

    def set(self, cas: Cas, text: str) -> None:
        """Set the text of the view, which is created if `cas` lacks it."""
        view = cas.get_view(self.view) if cas.find_view(self.view) else cas.create_view(self.view)
        view.sofa_string, view.sofa_mime = text, "text/plain"


class _LayerDeclaration[S: Structure](Declaration):
    def __init__(self, references: tuple[object, ...], view: str | None) -> None:
        super().__init__(view)
        self._references = [_split_reference(reference) for reference in references]
        self.classes = tuple(layer_class for layer_class, _ in self._references)
        self._layers = tuple(Layer(self.view, owner.uima_name, feature) for owner, feature in self._references)
        self._type_name = self._layers[0].type
        self.reads = (Layer(self.view, TEXT), *(layer.type_layer for layer in self._layers if layer.feature))

    def __call__(self, cas: Cas) -> list[S]:
        """Return the structures of the first declared type, in text order."""
        view = cas.find_view(self.view)
        structures = view.select(cas.typesystem.get_subtype_names(self._type_name)) if view else []
        if isinstance(cas, IndexedCas):
            return cas.indexes.sort_structures(structures, cas.typesystem, self.index)
        return structures

    def first(self, cas: Cas) -> S | None:
        """Return the first structure of the layer, or None if it is empty."""
        return next(iter(self(cas)), None)


class Reads[S: Structure = Any](_LayerDeclaration[S]):
    """Declares layers that an engine reads. Calling it with a CAS returns the structures of the first.

    Args:
        layer: A layer class, or one of its features.
        *more: Further classes and features.
        view: The role of the view; by default the initial view.
        optional: No step has to write the layers, and the view may be absent. They are then empty.
        index: The label of an index in the descriptor, which determines the order of the structures.

    Example:
        question_tokens = Reads(Token, Token.pos, view="question")
    """

    def __init__(
        self,
        layer: _Reference[S],
        *more: object,
        view: str | None = None,
        optional: bool = False,
        index: str | None = None,
    ) -> None:
        super().__init__((layer, *more), view)
        self.optional, self.index = optional, index
        self.reads += self._layers
        ranges = (name for owner, feature in self._references if feature for name in _list_range_types(owner, feature))
        self.referenced_layers = tuple(Layer(self.view, name) for name in ranges)


class Writes[S: Structure = Any](_LayerDeclaration[S]):
    """Declares layers that an engine writes.

    The engine adds to a layer, and replaces only its own earlier annotations. If it also declares `Reads` for the
    layer, or writes a feature, it edits in place. Existing sentences, tokens, tags, lemmas and dependencies are kept.

    Args:
        layer: A layer class, or one of its features.
        *more: Further classes and features.
        view: The role of the view; by default the initial view.
        completes: The engine also runs on a layer that is kept, and fills only its gaps.
        curated: The layer is kept if a person or another tool has supplied or edited any of it.

    Example:
        tags = Writes(POS, Token.pos)
    """

    def __init__(
        self,
        layer: _Reference[S],
        *more: object,
        view: str | None = None,
        completes: bool = False,
        curated: bool = False,
    ) -> None:
        super().__init__((layer, *more), view)
        self.completes, self.curated, self.writes = completes, curated, self._layers
        self.reads = tuple(read for read in self.reads if read not in self.writes)

    def add(self, cas: Cas, structure: S) -> S:
        """Add `structure` to the declared view, and return it."""
        self.extend(cas, [structure])
        return structure

    def extend(self, cas: Cas, structures: Iterable[S]) -> None:
        """Add `structures` to the declared view. An annotation outside the text raises ValueError."""
        if (view := cas.find_view(self.view)) is None:
            raise KeyError(f"The CAS has no view '{self.view}' to write to.")
        cas.add_to_view(view, _validate_spans(view, structures))


def _validate_spans[S: Structure](view: View, structures: Iterable[S]) -> Iterator[S]:
    length = len(view.sofa.sofaString or "")
    for structure in structures:
        if isinstance(structure, Annotation) and not 0 <= structure.begin <= structure.end <= length:
            raise ValueError(f"{structure!r} is not a span of the view's {length} characters.")
        yield structure


def _split_reference(reference: object) -> tuple[type[Structure], str]:
    """Return the layer class and the feature name, which is empty if `reference` is a class."""
    if isinstance(reference, str):
        raise TypeError(f"Declare a layer by its class, not its name. Define one with @uima_type({reference!r}).")
    if isinstance(reference, MemberDescriptorType) and issubclass(reference.__objclass__, Structure):
        return reference.__objclass__, reference.__name__
    if isinstance(reference, type) and issubclass(reference, Structure):
        return reference, ""
    raise TypeError(f"Expected a layer class or one of its features, such as Token or Token.pos, not {reference!r}.")


def _list_range_types(owner: type[Structure], feature: str) -> list[str]:
    """Return the names of the types that `feature` refers to, except UIMA's built-in types."""
    options = get_args(get_annotations(owner, eval_str=True)[feature])
    names = [option.uima_name for option in options if isinstance(option, type) and issubclass(option, Structure)]
    return [name for name in names if not name.startswith("uima.")]
