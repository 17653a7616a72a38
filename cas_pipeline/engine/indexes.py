"""UIMA's type priorities and index definitions, which determine the order in which engines receive structures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

lazy import networkx as nx

from cas_pipeline.cas import Annotation, Cas, Structure, TypeSystem
from cas_pipeline.errors import UserError, suggest_choice

_MAX_SUGGESTION_LENGTH = 300


class IndexKey(NamedTuple):
    feature: str = ""
    """If empty, the key is the type priority."""
    reverse: bool = False


@dataclass(frozen=True)
class Index:
    label: str
    type: str
    kind: str = "sorted"
    """A "set" holds the first structure for each value of the keys. A "bag" has no keys."""
    keys: tuple[IndexKey, ...] = ()

    def iter_errors(self, system: TypeSystem) -> Iterator[UserError]:
        if error := check_type_name(type_name := self.type, system):
            yield error
            return
        features = system.get_type(type_name).all_features
        sortable = [feature.name for feature in features if system.is_primitive(feature.rangeType.name)]
        for feature in (key.feature for key in self.keys if key.feature and key.feature not in sortable):
            suggestion = suggest_choice(feature, sortable)
            yield UserError(
                t"{type_name} has no primitive feature {feature!r} to sort by. {suggestion}", code="unknown-index-key"
            )


def check_type_name(type_name: str, system: TypeSystem) -> UserError | None:
    """Return an error if `system` lacks the type `type_name`."""
    if system.get_subtype_names(type_name):
        return None
    names, suffix = [type_.name for type_ in system.get_types()], "." + type_name.rpartition(".")[2]
    suggestion = suggest_choice(type_name, [name for name in names if name.endswith(suffix)] or names)
    if len(suggestion) >= _MAX_SUGGESTION_LENGTH:
        suggestion = "Import the type system that defines it."
    return UserError(t"The type {type_name!r} is not defined. {suggestion}", code="unknown-type")


@dataclass(frozen=True)
class Indexes:
    priorities: tuple[tuple[str, ...], ...] = ()
    """Lists of type names. Of two annotations with the same span, that of the earlier type comes first."""
    definitions: tuple[Index, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.priorities or self.definitions)

    def find_index(self, label: str | None) -> Index | None:
        return next((index for index in self.definitions if index.label == label), None)

    def sort_structures[S: Structure](
        self, structures: list[S], system: TypeSystem, label: str | None = None
    ) -> list[S]:
        """Return `structures` in the order of the index `label`, or else of UIMA's annotation index."""
        ranks = compute_type_ranks(self.priorities, system)
        if index := self.find_index(label):
            type_names = system.get_subtype_names(index.type)
            return _sort_by_index([item for item in structures if item.type.name in type_names], index, ranks)
        if ranks and all(isinstance(structure, Annotation) for structure in structures):
            return _sort_by_index(structures, _ANNOTATION_INDEX, ranks)
        return structures


_ANNOTATION_INDEX = Index("", "", keys=(IndexKey("begin"), IndexKey("end", reverse=True), IndexKey()))


@lru_cache(maxsize=32)
def compute_type_ranks(priorities: tuple[tuple[str, ...], ...], system: TypeSystem) -> dict[str, int]:
    """Return the rank of each type. An unlisted type has the rank of its nearest listed supertype."""
    graph = nx.DiGraph()
    for type_names in priorities:
        nx.add_path(graph, type_names)
    if not nx.is_directed_acyclic_graph(graph):
        cycle = ", ".join(source for source, _ in nx.find_cycle(graph))
        raise UserError(
            t"The type priorities contradict each other on {cycle}. Remove one of the lists.", code="priority-cycle"
        )
    ranks = {name: rank for rank, name in enumerate(nx.lexicographical_topological_sort(graph))}
    supertypes_first = sorted(ranks, key=lambda name: -len(system.get_subtype_names(name)))
    return {subtype: ranks[name] for name in supertypes_first for subtype in system.get_subtype_names(name)}


def _sort_by_index[S: Structure](structures: Iterable[S], index: Index, ranks: dict[str, int]) -> list[S]:
    if index.kind == "set":
        distinct: dict[object, S] = {}
        for structure in structures:
            key_values = (_get_key_value(key, ranks, structure) for key in index.keys)
            distinct.setdefault((structure.type.name, *key_values), structure)
        structures = distinct.values()
    ordered = list(structures)
    for key in reversed(index.keys):
        ordered.sort(key=partial(_get_key_value, key, ranks), reverse=key.reverse)
    return ordered


def _get_key_value(key: IndexKey, ranks: dict[str, int], structure: Structure) -> tuple[int, str | float]:
    if not key.feature:
        return 0, ranks.get(structure.type.name, len(ranks))
    # As in Java, an unset number is 0, and an unset string sorts before all others.
    value = getattr(structure, key.feature)
    return (1, value) if isinstance(value, str) else (0, value or 0)


class IndexedCas(Cas):
    """The CAS that engines receive in a pipeline with type priorities or indexes."""

    indexes: Indexes

    @classmethod
    def wrap_cas(cls, cas: Cas, indexes: Indexes) -> IndexedCas:
        indexed = object.__new__(cls)
        vars(indexed).update(vars(cas), indexes=indexes)
        return indexed

    def select(self, type_: Any) -> list[Any]:
        return self.indexes.sort_structures(super().select(type_), self.typesystem)

    def select_covered(self, type_: Any, covering_annotation: Any) -> list[Any]:
        return self.indexes.sort_structures(super().select_covered(type_, covering_annotation), self.typesystem)

    def select_covering(self, type_: Any, covered_annotation: Any) -> list[Any]:
        return self.indexes.sort_structures(list(super().select_covering(type_, covered_annotation)), self.typesystem)
