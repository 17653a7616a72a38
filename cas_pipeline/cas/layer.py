"""A layer: the structures of one type, or the values of one feature, in one view."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from cas_pipeline.cas.base import INITIAL_VIEW, BaseCas
from cas_pipeline.cas.descriptions import SOFA, get_short_name
from cas_pipeline.cas.structures import DynamicStructure
from cas_pipeline.cas.typesystem import TypeSystem

TEXT = SOFA
"""The type of the layer for a view's text, which is declared and checked like any other layer."""
type LayerSnapshot = Any
"""The result of `Layer.save`, which only `Layer.restore` interprets."""


class Layer(NamedTuple):
    view: str
    type: str
    feature: str = ""

    @classmethod
    def parse(cls, view: str, name: str) -> Layer:
        type_, _, feature = name.partition(":")
        return cls(view, type_, feature)

    @property
    def name(self) -> str:
        """The name in the capabilities of a descriptor: `type` or `type:feature`."""
        return f"{self.type}:{self.feature}" if self.feature else self.type

    @property
    def short_name(self) -> str:
        return "the text" if self.type == TEXT else get_short_name(self.name).replace(":", ".")

    def __str__(self) -> str:
        return self.short_name if self.view == INITIAL_VIEW else f"{self.short_name} in the view '{self.view}'"

    def with_sofa_mapping(self, roles: Mapping[str, str]) -> Layer:
        return self._replace(view=roles.get(self.view, self.view))

    def includes(self, other: Layer, system: TypeSystem) -> bool:
        """Return whether `other` is this layer or the layer of one of its subtypes."""
        is_subtype = other.type in system.get_subtype_names(self.type)
        return is_subtype and self.view == other.view and self.feature == other.feature

    def overlaps(self, other: Layer, system: TypeSystem) -> bool:
        return self.includes(other, system) or other.includes(self, system)

    @property
    def type_layer(self) -> Layer:
        """The layer of the structures that have this feature."""
        return Layer(self.view, self.type)

    def get_structures(self, cas: BaseCas) -> list[DynamicStructure]:
        """Return the structures of the type, whether or not the layer's feature is set."""
        view = cas.find_view(self.view)
        return view.select(cas.typesystem.get_subtype_names(self.type)) if view else []

    def get_index(self, cas: BaseCas) -> dict[str, list[DynamicStructure]]:
        """Return the view's own index lists for the type and its subtypes, sorted by type name."""
        index = view.index if (view := cas.find_view(self.view)) else {}
        return {name: index[name] for name in sorted(cas.typesystem.get_subtype_names(self.type).intersection(index))}

    def is_present(self, cas: BaseCas) -> bool:
        view = cas.find_view(self.view)
        if view is None or self.type == TEXT:
            return view is not None and view.sofa.sofaString is not None
        if cas.typesystem.get_subtype_names(self.type).isdisjoint(view.index):
            return False
        return any(not self.feature or getattr(structure, self.feature, None) for structure in self.get_structures(cas))

    def save(self, cas: BaseCas) -> LayerSnapshot:
        """Return a snapshot with which `restore` can undo any later change."""
        if self.feature:
            return [(structure, getattr(structure, self.feature)) for structure in self.get_structures(cas)]
        if (view := cas.find_view(self.view)) is None or self.type == TEXT:
            return view and view.sofa.sofaString
        return {name: structures[:] for name, structures in self.get_index(cas).items()}

    def restore(self, cas: BaseCas, snapshot: LayerSnapshot) -> None:
        self.clear(cas)
        if self.feature:
            for structure, value in snapshot:
                setattr(structure, self.feature, value)
        elif (view := cas.find_view(self.view)) and self.type == TEXT:
            view.sofa.sofaString = snapshot
        elif view and snapshot:
            view.index.update({name: structures[:] for name, structures in snapshot.items()})

    def clear(self, cas: BaseCas) -> None:
        if self.feature:
            for structure in self.get_structures(cas):
                setattr(structure, self.feature, None)
        elif (view := cas.find_view(self.view)) and self.type == TEXT:
            view.sofa.sofaString = None
        elif view:
            for name in self.get_index(cas):
                del view.index[name]


@lru_cache(maxsize=4096)
def expand_layers(layers: tuple[Layer, ...], system: TypeSystem) -> frozenset[Layer]:
    """Return `layers` and the layers of their subtypes. Two layers overlap if their expansions intersect."""
    subtype_layers = (layer._replace(type=name) for layer in layers for name in system.get_subtype_names(layer.type))
    return frozenset((*layers, *subtype_layers))
