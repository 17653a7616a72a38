"""The base classes of learners, flow controllers, CAS multipliers, collection readers and CAS consumers."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from typing import ClassVar, get_type_hints

from pydantic import BaseModel, ConfigDict

from cas_pipeline.cas import Cas, get_type_system
from cas_pipeline.cas.type_classes import describe_classes
from cas_pipeline.engine.base import Engine


class State(BaseModel):
    """The fitted state of a `Learner`. Its fields hold JSON values or NumPy arrays, so a model needs no pickle."""

    model_config = ConfigDict(arbitrary_types_allowed=True, frozen=True, extra="forbid", defer_build=True)

    def __reduce__(self) -> tuple[object, ...]:
        # Workers receive the fields, but no cached properties.
        return partial(type(self), **{name: getattr(self, name) for name in type(self).model_fields}), ()


class Learner[R, S: State](Engine):
    """An engine that is fitted on many documents before it writes its layer.

    `R` is the type of a training record, and `S` the type of the state.

    Example:
        class LengthScaler(Learner[int, Lengths]):  # Lengths is a State with the field `maximum`.
            def collect(self, cas: Cas) -> int:
                return len(cas.sofa_string)

            def fit(self, records: Sequence[int]) -> Lengths:
                return Lengths(maximum=max(records))

            def apply(self, state: Lengths, cases: Sequence[Cas]) -> None: ...
    """

    supervised: ClassVar[bool] = True
    """Whether it learns from labelled documents only. If so, it may receive only those."""
    pretrained: ClassVar[bool] = False
    """Whether `fit([])` returns a usable state, so that no model is required."""
    excludes_own_label: ClassVar[bool] = False
    """Whether the layer of a training document is independent of that document's label, so that folds can share it."""
    state_version: ClassVar[int] = 1
    """Stored with the state. Increase it when the fields of the state or their meaning change."""

    @abstractmethod
    def collect(self, cas: Cas) -> R:
        """Return the training record of `cas`: plain data, which may include the gold label."""

    @abstractmethod
    def fit(self, records: Sequence[R]) -> S:
        """Return the state for `records`. The return annotation tells models which class to restore."""

    @abstractmethod
    def apply(self, state: S, cases: Sequence[Cas]) -> None:
        """Write the layer into each of `cases`, without reading gold labels."""

    def refine(self, state: S, records: Sequence[R]) -> S:
        """Return the `state` of a stored model, updated with further `records`. By default it is unchanged."""
        return state

    def apply_left_out(self, records: Sequence[R], cases: Sequence[Cas]) -> None:
        """Write the layer of each CAS from the `records` of all others. Override it to avoid refitting."""
        for index, cas in enumerate(cases):
            self.apply(self.fit([*records[:index], *records[index + 1 :]]), [cas])

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        """Convert the stored `fields` of a state of `version` to those of `version + 1`."""
        raise NotImplementedError(f"{type(self).__name__} cannot migrate a state of version {version}.")

    @classmethod
    def get_state_type(cls) -> type[State]:
        return get_type_hints(cls.fit)["return"]


class FlowController(Engine):
    """Decides for each CAS which delegates of its aggregate run, and in what order. It writes no layer."""

    @abstractmethod
    def route(self, cas: Cas, keys: Sequence[str]) -> Iterable[str]:
        """Yield items of `keys`, which are in the declared order. A delegate has run when its `yield` returns."""


class CasMultiplier(Engine):
    """Creates CASes that replace the input CAS in the flow. Its `Writes` declare the layers of the new CASes."""

    def multiply(self, cas: Cas) -> Iterable[Cas]:
        """Yield the new CASes, and `cas` if it is to continue beside them. If none is yielded, `cas` continues."""
        raise NotImplementedError(f"{type(self).__name__} defines neither multiply nor multiply_all.")

    def multiply_all(self, cases: Sequence[Cas]) -> Iterable[Cas]:
        """Yield the new CASes for all `cases` that derive from one document. Override it to merge them."""
        for cas in cases:
            yield from list(self.multiply(cas)) or [cas]

    @staticmethod
    def new_cas(parent: Cas, text: str) -> Cas:
        """Return a CAS without annotations that has the language and the type system of `parent`."""
        return Cas(text, parent.language, parent.typesystem)


class CollectionReader(Engine):
    """Supplies the documents of a collection. Its `Writes` declare the layers that they contain."""

    @abstractmethod
    def read(self) -> Iterable[tuple[str, str | Cas]]:
        """Yield the name of each document with its text or its CAS."""

    @classmethod
    def new_cas(cls, text: str, language: str | None = None) -> Cas:
        """Return a CAS without annotations whose type system has the declared layers."""
        return Cas(text, language, get_type_system(describe_classes(cls.get_layer_classes())))


class CasConsumer(Engine):
    """Receives each finished CAS once, and modifies none. It may keep state in private attributes."""

    @abstractmethod
    def process(self, cas: Cas) -> None:
        """Read the finished `cas`."""

    def collection_complete(self) -> None:
        """Called once, after the last document."""
