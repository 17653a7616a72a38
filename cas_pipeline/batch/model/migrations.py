"""The conversion of stored models to the current version, in memory. The stored files never change.

Two versions are independent. The format version describes model.json, and its migrations are listed here. A state
version describes the fields of one engine's state, and `Learner.migrate_state` converts those.
"""

from collections.abc import Callable
from typing import Any

from cas_pipeline.engine import Learner
from cas_pipeline.errors import UserError

type Metadata = dict[str, Any]
"""The content of model.json."""


def _add_state_versions(metadata: Metadata) -> Metadata:
    """Format 2 stores a version with each state."""
    return metadata | {"states": {key: state | {"version": 1} for key, state in metadata["states"].items()}}


MIGRATIONS: frozendict[int, Callable[[Metadata], Metadata]] = frozendict({1: _add_state_versions})
"""For each format version, the function that converts it to the next."""
FORMAT_VERSION = max(MIGRATIONS) + 1


def migrate_metadata(metadata: Metadata) -> Metadata:
    """Return `metadata` in the format `FORMAT_VERSION`."""
    if metadata["format"] > FORMAT_VERSION:
        written_by = metadata["written_by"]
        raise UserError(t"The model was written by {written_by}. Upgrade to open it.", code="model-too-new")
    for version in range(metadata["format"], FORMAT_VERSION):
        metadata = MIGRATIONS[version](metadata) | {"format": version + 1}
    return metadata


def migrate_state(engine: Learner[Any, Any], fields: dict[str, object], stored_version: int) -> dict[str, object]:
    """Return the `fields` of a state in the version `engine.state_version`."""
    if stored_version > engine.state_version:
        engine_name = type(engine).__name__
        raise UserError(
            t"The model was written by a newer version of the engine {engine_name}. Upgrade to open it.",
            code="model-too-new",
        )
    for version in range(stored_version, engine.state_version):
        fields = engine.migrate_state(fields, version)
    return fields
