"""The first phase of writing: finding all structures of a CAS, validating their values and assigning ids."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, filterfalse
from typing import NamedTuple

from cassis.cas import Sofa

from cas_pipeline.cas.base import BaseCas, View
from cas_pipeline.cas.descriptions import TOP
from cas_pipeline.cas.formats.schema import (
    FeatureSchema,
    InvalidValueError,
    TypeSchema,
    check_references,
    check_spans,
    get_schema,
)
from cas_pipeline.cas.formats.unicode import OffsetConverter
from cas_pipeline.cas.structures import DynamicStructure, FeatureValue, Structure, UnknownContent, get_type_name
from cas_pipeline.errors import UserError

type Columns = dict[str, tuple[FeatureSchema, Sequence[FeatureValue]]]


class Table(NamedTuple):
    """The structures of one type. A reference is an id, a collection is a list, and an unset value is None."""

    type_name: str
    ids: list[int]
    columns: Columns
    unknown_content: list[UnknownContent | None]
    """Empty if no structure has any."""


class CasTables:
    """A CAS as one table per type. Ids depend on the position in the CAS, not on xmiIDs. The CAS is not modified.

    With `inline_collections`, an array or list without `multipleReferencesAllowed` is a value and gets no id.
    Internal dictionaries are keyed by `id(structure)`, since cassis's own structures compare by value.
    """

    def __init__(self, cas: BaseCas, inline_collections: bool) -> None:
        self._system, self._inline_collections = cas.typesystem, inline_collections
        self.sofas = {view.sofa.sofaID: view.sofa for view in cas.views}
        self._visited: dict[int, object] = {id(None): None} | {id(sofa): sofa for sofa in self.sofas.values()}
        self._structures_by_type: dict[str, list[Structure]] = {}
        self._pending_by_type: dict[str, list[Structure]] = {}
        self._default_sofas: dict[int, Sofa] = {}
        self._structures_by_fixed_id: dict[int, Structure | Sofa] = {}
        self._types_with_unknown_content: set[str] = set()
        self._members = {view.sofa.sofaID: view.get_all_fs() for view in cas.views}
        for view in cas.views:
            self._enqueue_index(view)
        for sofa in self.sofas.values():
            self._enqueue_structures([sofa.sofaArray], sofa)
        while self._pending_by_type:
            self._visit_structures(*self._pending_by_type.popitem())
        self._ids = self._assign_ids()
        self._converters = {name: OffsetConverter(sofa.sofaString) for name, sofa in self.sofas.items()}
        self._needs_conversion = any(self._converters.values())

    def get_ids(self, structures: Sequence[object]) -> list[FeatureValue]:
        try:
            return list(map(self._ids.__getitem__, map(id, structures)))
        except KeyError:  # A view that is shared between CASes has replaced one of the same name.
            return [self._ids[id(self._resolve_sofa(structure))] for structure in structures]

    def get_member_ids(self, view_name: str) -> list[int]:
        return self.get_ids(self._members[view_name])

    def iter_sofas(self) -> Iterator[tuple[int, dict[str, object]]]:
        """Yield the id of each sofa, and those of its features that are set."""
        for number, sofa in enumerate(self.sofas.values(), 1):
            sofa_id, array_id = self.get_ids([sofa, sofa.sofaArray])
            features = {"sofaNum": number, "sofaID": sofa.sofaID, "mimeType": sofa.mimeType, "sofaArray": array_id}
            features |= {"sofaString": sofa.sofaString, "sofaURI": sofa.sofaURI}
            yield sofa_id, {name: value for name, value in features.items() if value is not None}

    def iter_tables(self) -> Iterator[Table]:
        for type_name, structures in sorted(self._structures_by_type.items()):
            schema = get_schema(self._system, type_name)
            if type_name not in self._types_with_unknown_content:
                yield Table(type_name, self.get_ids(structures), self._build_columns(schema, structures), [])
                continue
            groups: dict[str, list[Structure]] = {}
            for structure in structures:
                groups.setdefault((structure._unknown and structure._unknown.type) or type_name, []).append(structure)
            for stored_type, group in groups.items():
                unknown_content = [structure._unknown for structure in group]
                yield Table(stored_type, self.get_ids(group), self._build_columns(schema, group), unknown_content)

    def _enqueue_index(self, view: View) -> None:
        for type_name, structures in sorted(view.index.items()):
            keys = list(map(id, structures))
            if keys and get_schema(self._system, type_name).is_annotation and self._visited.keys().isdisjoint(keys):
                self._visited.update(zip(keys, structures, strict=True))
                self._pending_by_type.setdefault(type_name, []).extend(structures)
            else:
                self._enqueue_structures(structures, view.sofa)

    def _enqueue_structures(self, structures: Iterable[DynamicStructure], default_sofa: Sofa) -> None:
        """`default_sofa` is the sofa of the referrer. It applies to annotations that have none."""
        for structure in structures:
            if id(structure) not in self._visited and not isinstance(structure, Sofa):
                self._visited[id(structure)], self._default_sofas[id(structure)] = structure, default_sofa
                self._pending_by_type.setdefault(get_type_name(structure), []).append(structure)

    def _visit_structures(self, type_name: str, structures: list[Structure]) -> None:
        self._structures_by_type.setdefault(type_name, []).extend(structures)
        for feature in get_schema(self._system, type_name).features.values():
            if feature.shape != "sofa" and (feature.primitive is None or self._is_collection_reference(feature)):
                try:
                    self._enqueue_targets(feature, structures)
                except InvalidValueError as error:
                    raise feature.convert_error(error) from None
        for structure in structures:
            if unknown := getattr(structure, "_unknown", None):
                self._types_with_unknown_content.add(type_name)
                self._structures_by_fixed_id |= unknown.targets
                self._enqueue_structures(unknown.targets.values(), self._get_sofa(structure))

    def _enqueue_targets(self, feature: FeatureSchema, owners: list[Structure]) -> None:
        is_single = feature.shape == "single" or self._is_collection_reference(feature)
        column = feature.get_column(owners) if is_single else self._get_element_lists(feature, owners)
        targets = column if is_single else list(chain.from_iterable(filter(None, column)))
        check_references(targets, feature.range if is_single else TOP, self._system)
        if not all(map(self._visited.__contains__, map(id, targets))):
            for owner, value in zip(owners, column, strict=True):
                self._enqueue_structures([value] if is_single else value or (), self._get_sofa(owner))

    def _is_collection_reference(self, feature: FeatureSchema) -> bool:
        return not self._inline_collections and feature.shape in ("array", "list")

    def _get_sofa(self, structure: Structure) -> Sofa:
        if isinstance(sofa := getattr(structure, "sofa", None), Sofa):
            return sofa
        return self._default_sofas.get(id(structure)) or next(iter(self.sofas.values()))

    def _resolve_sofa(self, value: object) -> object:
        """Return this CAS's sofa of the same name if `value` is a sofa, and otherwise `value`."""
        if not isinstance(value, Sofa):
            return value
        if (view := value.sofaID) not in self.sofas:
            message = t"The CAS refers to a structure in the view '{view}' of another CAS. Add a copy instead."
            raise UserError(message, code="foreign-view-reference")
        return self.sofas[view]

    def _get_element_lists(self, feature: FeatureSchema, owners: list[Structure]) -> list[FeatureValue]:
        column = feature.get_column(owners)
        if feature.shape == "elements":
            return list(map(_convert_to_list, column))
        check_references(column, feature.range, self._system)
        if feature.shape == "array":
            return [None if array is None else _convert_to_list(array.elements) for array in column]
        return [None if node is None else _list_heads(node) for node in column]

    def _assign_ids(self) -> dict[int, int | None]:
        del self._visited[id(None)]
        free_ids = filterfalse(self._structures_by_fixed_id.__contains__, count(1))
        ids: dict[int, int | None] = dict(zip(self._visited, free_ids, strict=False))
        for xmi_id, target in self._structures_by_fixed_id.items():
            ids[id(self.sofas.get(target.sofaID) if isinstance(target, Sofa) else target)] = xmi_id
        ids[id(None)] = None
        return ids

    def _build_columns(self, schema: TypeSchema, structures: list[Structure]) -> Columns:
        columns: Columns = {}
        for name, feature in schema.features.items():
            try:
                columns[name] = feature, self._build_column(feature, structures)
            except InvalidValueError as error:
                raise feature.convert_error(error) from None
        if schema.is_annotation:
            check_spans(structures, columns["begin"][1], columns["end"][1])
            if self._needs_conversion:
                converters = [self._converters[self._get_sofa(structure).sofaID] for structure in structures]
                for name in ("begin", "end"):
                    feature, offsets = columns[name]
                    columns[name] = feature, list(map(OffsetConverter.to_code_units, converters, offsets, strict=True))
        return columns

    def _build_column(self, feature: FeatureSchema, structures: list[Structure]) -> Sequence[object]:
        if feature.shape == "sofa":
            sofa_ids = self.get_ids(feature.get_column(structures))
            return sofa_ids if all(sofa_ids) else self.get_ids(list(map(self._get_sofa, structures)))
        primitive, is_reference = feature.primitive, self._is_collection_reference(feature)
        convert = self.get_ids if primitive is None or is_reference else primitive.validate_values
        if feature.shape == "single" or is_reference:
            return convert(feature.get_column(structures))
        column = [values and convert(values) for values in self._get_element_lists(feature, structures)]
        if primitive and primitive.python_type is not str and any(None in (values or ()) for values in column):
            raise InvalidValueError(primitive.description, None)
        return column


def _convert_to_list(elements: object) -> list[object]:
    if isinstance(elements, str) or not isinstance(elements, Iterable | None):
        raise InvalidValueError("a list of elements", elements)
    return [] if elements is None else list(elements)


def _list_heads(node: DynamicStructure) -> list[object]:
    heads: dict[int, object] = {}
    while hasattr(node, "head"):
        if id(node) in heads:
            raise InvalidValueError("a list with an end, or multipleReferencesAllowed", "a cycle")
        heads[id(node)], node = node.head, node.tail
    return list(heads.values())
