"""The in-memory CAS: views and their indexes. Only this module and `typesystem` use the internals of cassis.

The classes extend those of cassis and correct them: selections have Java's order under any hash seed, adding a
structure twice indexes it once, and reading the language does not modify the CAS.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Mapping
from itertools import chain, groupby
from operator import lt
from typing import Self, overload

import cassis
from cassis.cas import IdGenerator, Sofa, Utf16CodepointOffsetConverter
from cassis.typesystem import Type

from cas_pipeline.cas.descriptions import DOCUMENT_ANNOTATION, SOFA
from cas_pipeline.cas.structures import (
    Annotation,
    AnnotationBase,
    AnyStructure,
    DocumentAnnotation,
    DynamicStructure,
    Structure,
    get_begin,
)
from cas_pipeline.cas.typesystem import TypeSystem, get_type_system

INITIAL_VIEW = "_InitialView"
type TypeReference = type[Structure] | Type | str


def get_sort_key(annotation: Annotation) -> tuple[int, int]:
    """Return the key for UIMA's text order: ascending begin, then descending end."""
    return annotation.begin, -annotation.end


def has_increasing_begins(annotations: list[Annotation]) -> bool:
    """Return whether the begin offsets alone put `annotations` in their current order."""
    return all(map(lt, map(get_begin, annotations), map(get_begin, annotations[1:]), strict=False))


class View(cassis.View):
    """A sofa with its index: a list for each type, in text order for annotations and otherwise in insertion order."""

    def __init__(self, sofa: Sofa) -> None:
        self.sofa = sofa
        self.index: dict[str, list[DynamicStructure]] = {}
        self._indices = self.index  # type: ignore[assignment]

    def add_fs_to_indexes(self, fs: AnyStructure) -> None:
        structures = self.index.get(fs.type.name)
        if not structures:
            self.index[fs.type.name] = [fs]
        elif isinstance(fs, Annotation) and fs.begin <= structures[-1].begin:
            insort(structures, fs, key=get_sort_key)
        else:
            structures.append(fs)

    def remove_fs_from_indexes(self, fs: AnyStructure) -> None:
        self.index.get(fs.type.name, []).remove(fs)

    def get_all_fs(self) -> list[DynamicStructure]:
        return list(chain.from_iterable(map(self.index.__getitem__, sorted(self.index))))

    def shallow_copy(self) -> View:
        """Return a view with the same sofa and structures in a separate index."""
        view = View(self.sofa)
        view.index.update({name: structures[:] for name, structures in self.index.items()})
        return view

    def contains_structure(self, structure: Structure) -> bool:
        candidates = self.index.get(structure.type.name, [])
        if isinstance(structure, Annotation):
            start = bisect_left(candidates, structure.begin, key=get_begin)
            candidates = candidates[start : bisect_right(candidates, structure.begin, key=get_begin)]
        return structure in candidates

    def select(self, type_names: frozenset[str]) -> list[DynamicStructure]:
        if len(type_names) == 1:  # Most types have no subtypes, and engines select about 300 times per answer.
            [name] = type_names
            return self.index[name][:] if name in self.index else []
        if not (indexed_names := type_names.intersection(self.index)):
            return []
        if len(indexed_names) == 1:
            return self.index[next(iter(indexed_names))][:]
        structures = [structure for name in sorted(indexed_names) for structure in self.index[name]]
        if all(isinstance(structure, Annotation) for structure in structures):
            structures.sort(key=get_sort_key)
        return structures


class _LazyOffsetConverter(Utf16CodepointOffsetConverter):
    """Builds the offset maps on first use, since only the writers of cassis need them."""

    _text: str | None = None

    def create_offset_mapping(self, sofa_string: str | None) -> None:
        self._text, self._external_to_python, self._python_to_external = sofa_string, None, None

    def python_to_external(self, idx: int | None) -> int | None:
        if self._python_to_external is None:
            super().create_offset_mapping(self._text)
        return super().python_to_external(idx)


class BaseCas(cassis.Cas):
    """The part of `Cas` on which formats, provenance and display depend. It is also a handle on one of its views."""

    _typesystem: TypeSystem
    _current_view: View
    _views: dict[str, View]  # type: ignore[assignment]

    def __init__(self, text: str | None = None, language: str | None = None, typesystem: TypeSystem | None = None):
        self._typesystem = typesystem or get_type_system()
        self._lenient = False
        self._sofas, self._views = {}, {}
        self._roles: Mapping[str, str] = {}
        self._xmi_id_generator, self._sofa_num_generator = IdGenerator(), IdGenerator()
        self._add_view(INITIAL_VIEW)
        self._current_view = self._views[INITIAL_VIEW]
        if text is not None:
            self.sofa_string, self.sofa_mime = text, "text/plain"
        if language is not None:
            self.document_language = language

    @property
    def typesystem(self) -> TypeSystem:
        return self._typesystem

    @property
    def views(self) -> list[View]:  # type: ignore[override]
        return list(self._views.values())

    def _add_view(self, name: str, xmiID: int | None = None, sofaNum: int | None = None) -> None:
        next_number, sofa_type = self._get_next_sofa_num(), self._typesystem.get_type(SOFA)
        xmi_id = xmiID or self._get_next_xmi_id()
        sofa = Sofa(sofa_type, sofaNum or next_number, xmi_id, name, offset_converter=_LazyOffsetConverter())
        self.set_view(View(sofa))

    def set_view(self, view: View) -> None:
        """Add `view`, or replace the view of the same name."""
        self._views[view.sofa.sofaID], self._sofas[view.sofa.sofaID] = view, view.sofa

    def create_view(
        self, name: str, xmiID: int | None = None, sofaNum: int | None = None, *, text: str | None = None
    ) -> Self:
        if self.find_view(name) is not None:
            raise ValueError(f"The view '{name}' exists already.")
        self._add_view(self._roles.get(name, name), xmiID, sofaNum)
        handle = self.get_view(name)
        if text is not None:
            handle.sofa_string, handle.sofa_mime = text, "text/plain"
        return handle

    def find_view(self, role: str | None = None) -> View | None:
        """Return the view that `role` is mapped to, or None if it is absent. The default is this handle's view."""
        return self._current_view if role is None else self._views.get(self._roles.get(role, role))

    def get_view(self, name: str) -> Self:
        if (view := self.find_view(name)) is None:
            raise KeyError(f"There is no view '{name}' in this CAS.")
        handle = self._copy()
        handle._current_view = view
        return handle

    def with_sofa_mapping(self, roles: Mapping[str, str]) -> Self:
        """Return a handle on this CAS that resolves view names through `roles`."""
        handle = self._copy()
        handle._roles = roles
        handle._current_view = self._views[roles.get(INITIAL_VIEW, INITIAL_VIEW)]
        return handle

    def shallow_copy(self) -> Self:
        """Return a CAS with the same structures in separate indexes, so that additions leave this one unchanged."""
        cas = self._copy()
        cas._views, cas._sofas = {name: view.shallow_copy() for name, view in self._views.items()}, dict(self._sofas)
        cas._current_view = cas._views[self._current_view.sofa.sofaID]
        return cas

    def _copy(self) -> Self:
        handle = object.__new__(type(self))
        handle.__dict__ = self.__dict__.copy()
        return handle

    def add(self, fs: DynamicStructure, keep_id: bool | None = True) -> None:
        self.add_to_view(self._current_view, [fs])

    def add_to_view(self, view: View, structures: Iterable[Structure]) -> None:
        for structure in structures:
            if structure.type is None:
                self._typesystem.assign_type(structure)
            elif view.contains_structure(structure):
                continue
            if isinstance(structure, AnnotationBase):
                if (sofa := structure.sofa) is not None and sofa is not view.sofa:
                    raise ValueError(
                        f"{structure!r} belongs to the view '{sofa.sofaID}'. Add a new annotation instead."
                    )
                structure.sofa = view.sofa
            if structure.xmiID is None:
                structure.xmiID = self._xmi_id_generator.generate_id()
            view.add_fs_to_indexes(structure)

    def fill_index(self, structures: Iterable[Structure]) -> None:
        """Index `structures`, whose types and sofas are already set, in an empty view."""
        index = self._current_view.index
        for _, group in groupby(structures, type):
            members = list(group)
            index.setdefault(members[0].type.name, []).extend(members)
        for indexed in index.values():
            if isinstance(indexed[0], Annotation) and not has_increasing_begins(indexed):
                indexed.sort(key=get_sort_key)

    def reserve_ids(self, max_id: int) -> None:
        """Give the sofas, and all structures that are added later, xmiIDs above `max_id`."""
        self._xmi_id_generator = IdGenerator(max_id + 1)
        for sofa in self.sofas:
            sofa.xmiID = self._get_next_xmi_id()

    def remove(self, annotation: AnyStructure) -> None:
        self._current_view.remove_fs_from_indexes(annotation)

    @overload
    def select[S: Structure](self, type_: type[S]) -> list[S]: ...
    @overload
    def select(self, type_: str | Type) -> list[DynamicStructure]: ...
    def select(self, type_: TypeReference) -> list[DynamicStructure]:
        """As in cassis, but `type_` may also be the class of a layer."""
        return self._get_feature_structures(self._resolve_type(type_))

    @overload  # type: ignore[override]
    def select_covered[A: Annotation](self, type_: type[A], covering_annotation: Annotation) -> list[A]: ...
    @overload
    def select_covered(self, type_: str | Type, covering_annotation: Annotation) -> list[DynamicStructure]: ...
    def select_covered(self, type_: TypeReference, covering_annotation: DynamicStructure) -> list[DynamicStructure]:
        return super().select_covered(self._resolve_type(type_), covering_annotation)

    @overload  # type: ignore[override]
    def select_covering[A: Annotation](self, type_: type[A], covered_annotation: Annotation) -> list[A]: ...
    @overload
    def select_covering(self, type_: str | Type, covered_annotation: Annotation) -> list[DynamicStructure]: ...
    def select_covering(self, type_: TypeReference, covered_annotation: DynamicStructure) -> list[DynamicStructure]:
        return super().select_covering(self._resolve_type(type_), covered_annotation)

    def _resolve_type(self, type_: TypeReference) -> Type:
        name = type_ if isinstance(type_, str) else type_.uima_name if isinstance(type_, type) else type_.name
        return self._typesystem.get_type(name)

    def _require_annotation_type(self, type_: TypeReference, operation: str) -> Type:
        return super()._require_annotation_type(self._resolve_type(type_), operation)

    def _get_feature_structures(self, type_: Type) -> list[DynamicStructure]:
        return self._current_view.select(self._typesystem.get_subtype_names(type_.name))

    def _get_feature_structures_in_range(self, type_: Type, begin: int, end: int) -> list[DynamicStructure]:
        index, matches = self._current_view.index, []
        for name in sorted(self._typesystem.get_subtype_names(type_.name).intersection(index)):
            start, stop = bisect_left(index[name], begin, key=get_begin), bisect_right(index[name], end, key=get_begin)
            matches += index[name][start:stop]
        return sorted(matches, key=get_sort_key)

    @property
    def document_language(self) -> str | None:
        annotations = self._current_view.select(self._typesystem.get_subtype_names(DOCUMENT_ANNOTATION))
        return annotations[0].language if annotations else None

    @document_language.setter
    def document_language(self, value: str) -> None:
        if annotations := self.select(DOCUMENT_ANNOTATION):
            annotations[0].language = value
        else:
            self.add(DocumentAnnotation(0, len(self.sofa_string or ""), value))

    @property
    def language(self) -> str:
        """The primary subtag of the document's language, such as "de" for de-AT; empty if no view has one."""
        type_names = self._typesystem.get_subtype_names(DOCUMENT_ANNOTATION)
        for view in self._views.values():
            for annotation in view.select(type_names):
                if annotation.language and annotation.language != "x-unspecified":
                    return annotation.language.strip().replace("_", "-").partition("-")[0].lower()
        return ""
