"""An engine with its key, sofa mapping and resource names in a pipeline."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from string.templatelib import Template

from cas_pipeline.cas import INITIAL_VIEW, Cas
from cas_pipeline.cas.layer import Layer
from cas_pipeline.engine.base import Engine
from cas_pipeline.engine.declarations import Declaration
from cas_pipeline.engine.indexes import IndexedCas, Indexes
from cas_pipeline.engine.resources import invalidate_if_modified
from cas_pipeline.engine.source_code import get_error_location, hash_engine_code, hash_product
from cas_pipeline.errors import Message, Text, UserError
from cas_pipeline.io.checksums import hash_file, hash_values


@dataclass(frozen=True)
class Step:
    """An engine in a pipeline.

    Args:
        key: The key of the delegate. In nested aggregates, the keys are joined by slashes, outermost first.
        engine: The engine with its parameters.
        views: The sofa mapping, from the engine's roles to view names. An unmapped role is the view of that name.
        resources: The pipeline's name for each of the engine's resources, where the two differ.

    Example:
        Step("question", SpacySegmenter(), {"_InitialView": "question"})
    """

    key: str
    engine: Engine
    views: Mapping[str, str] = field(default_factory=dict)
    resources: Mapping[str, str] = field(default_factory=dict)
    source: tuple[Path | None, int | None] = field(default=(None, None), compare=False)
    """The file and line that declare the step."""
    indexes: Indexes = field(default=Indexes(), compare=False, repr=False)
    """Set by the pipeline."""

    @property
    def label(self) -> Template:
        """Names the step in an error, which gets the parameters `key` and `engine`."""
        key, engine = self.key, type(self.engine).__name__
        return t"{key!r} ({engine})"

    def create_error(self, predicate: Text, *, code: str, remedy: Text | None = None) -> UserError:
        """Return an error at `source`, whose message is `label` followed by `predicate`."""
        return UserError(Message(self.label, " ", predicate), *self.source, code=code, remedy=remedy)

    @cached_property
    def initial_view(self) -> str:
        """The view that a single-view engine processes. The step is skipped in a CAS that lacks it."""
        return self.views.get(INITIAL_VIEW, INITIAL_VIEW)

    @cached_property
    def required_layers(self) -> list[Layer]:
        layers = self._map_layers(lambda declaration: () if declaration.optional else declaration.reads)
        return [layer for layer in layers if layer not in self.writes]

    @cached_property
    def reads(self) -> list[Layer]:
        """All layers that the result may depend on."""
        return self._map_layers(lambda declaration: declaration.reads + declaration.referenced_layers)

    @cached_property
    def writes(self) -> list[Layer]:
        return self._map_layers(lambda declaration: declaration.writes)

    @cached_property
    def completed_layers(self) -> set[Layer]:
        return set(self._map_layers(lambda declaration: declaration.writes if declaration.completes else ()))

    @cached_property
    def curated_layers(self) -> set[Layer]:
        return set(self._map_layers(lambda declaration: declaration.writes if declaration.curated else ()))

    def _map_layers(self, select: Callable[[Declaration], Iterable[Layer]]) -> list[Layer]:
        layers = (layer for declaration in self.engine.get_declarations() for layer in select(declaration))
        return list(dict.fromkeys(layer.with_sofa_mapping(self.views) for layer in layers))

    def map_cas(self, cas: Cas) -> Cas:
        """Return `cas` with the sofa mapping and the indexes of this step."""
        mapped = cas.with_sofa_mapping(self.views)
        return IndexedCas.wrap_cas(mapped, self.indexes) if self.indexes else mapped

    @contextmanager
    def wrap_errors(self) -> Iterator[None]:
        """Convert an exception of the engine to a `UserError` whose attribute `step` is the key of this step."""
        try:
            yield
        except UserError as error:
            vars(error).setdefault("step", self.key)
            raise
        except Exception as error:
            key, exception = self.key, type(error).__name__
            location = f" ({line})" if (line := get_error_location(error, type(self.engine))) else ""
            failure = UserError(t"{key!r} failed: {exception}: {error}{location}", code="engine-failed")
            vars(failure)["step"] = key
            raise failure from error

    def get_resource_name(self, key: str) -> str:
        return self.resources.get(key, key)

    def load_resource_versions(self, language: str) -> dict[str, str]:
        """Load the engine's resources, and return their versions by the pipeline's names for them."""
        for location in self.engine.locations.values():
            invalidate_if_modified(location)
        keys = self.engine.get_resources()
        return {self.get_resource_name(key): getattr(self.engine, key)(language).version for key in keys}

    def compute_settings_checksum(self, language: str, versions: Mapping[str, str]) -> str:
        """Return a checksum of the engine's code, parameters and views, and of its resources' `versions`."""
        values = (item for _, value in self.engine for item in (value if isinstance(value, list | tuple) else [value]))
        return hash_values(
            self.engine.get_import_name(),
            hash_product(),
            hash_engine_code(type(self.engine)),
            self.engine.model_dump_json(),
            sorted(self.views.items()),
            sorted(versions[self.get_resource_name(key)] for key in self.engine.get_resources()),
            [hash_file(value) for value in values if isinstance(value, Path) and value.is_file()],
            language,
            self.indexes,
        )
