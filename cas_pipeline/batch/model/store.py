"""Saving and loading models.

model.json names the descriptor and the array file, whose names contain their checksums. It is written last, so the
directory always holds one complete model, the old or the new.
"""

import io
import json
import re
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Unpack
from zipfile import BadZipFile

import numpy as np
from pydantic import BaseModel

from cas_pipeline.batch.model.migrations import FORMAT_VERSION, Metadata, migrate_metadata, migrate_state
from cas_pipeline.descriptor import load_pipeline, pipeline_descriptor
from cas_pipeline.descriptor.resolving import LoadOptions
from cas_pipeline.engine import Learner, Pipeline, State
from cas_pipeline.engine.flow import Flow, States
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.checksums import hash_content, hash_tree
from cas_pipeline.io.output_directory import FileStatus, OutputDirectory

MODEL_FILE = "model.json"
_SERVER_PLACEHOLDER = "server://"
"""Replaces the URL of a remote resource, so that a model holds no credentials and cannot cause a request."""
_DATA_FILE_NAME = re.compile(r"pipeline-[0-9a-f]{12}\.xml|arrays-[0-9a-f]{12}\.npz")


@dataclass(frozen=True)
class Model:
    """A stored model. Opening it executes none of its content."""

    directory: Path
    pipeline_name: str
    language: str
    resource_versions: Mapping[str, str]
    descriptor_file: Path
    array_file: Path
    serialized_states: Mapping[str, Metadata]

    @classmethod
    def open(cls, directory: Path) -> Model:
        """Read the metadata of the model in `directory`, and verify the checksums of its other files."""
        if not (directory / MODEL_FILE).is_file():
            raise UserError(
                t"This is not a model: it has no {MODEL_FILE}. Give the directory that 'train' wrote.",
                directory,
                code="not-a-model",
            )
        with _report_damage(directory):
            metadata = migrate_metadata(json.loads((directory / MODEL_FILE).read_bytes()))
            descriptor_file, array_file = (directory / Path(metadata[key]).name for key in ("descriptor", "arrays"))
            for file in (descriptor_file, array_file):
                if file.name != _format_file_name(file.name.partition("-")[0], file.read_bytes(), file.suffix):
                    raise ValueError(f"{file.name} has been changed")
            name, language = str(metadata["pipeline"]), str(metadata["language"])
            versions, states = dict(metadata["resources"]), dict(metadata["states"])
            return cls(directory, name, language, versions, descriptor_file, array_file, states)

    @property
    def digest(self) -> str:
        return hash_tree(self.directory / MODEL_FILE)

    def load_pipeline(self, **options: Unpack[LoadOptions]) -> Pipeline:
        """Load the model's descriptor. It may import only registered engines and the option `modules`.

        Only the option `bind` can name a server.
        """
        options["registered_only"] = True
        pipeline = _remove_server_urls(load_pipeline(self.descriptor_file, **options), options.get("bind", {}))
        return replace(pipeline, name=self.pipeline_name, directory_name="")

    def load_states(self, pipeline: Pipeline) -> dict[str, State]:
        """Return the state of each learner of `pipeline` by step key, migrated to the engine's state version."""
        states = {}
        with _report_damage(self.directory), np.load(self.array_file, allow_pickle=False) as arrays:
            for step in pipeline.learners:
                assert isinstance(step.engine, Learner)
                serialized = self.serialized_states[step.key]
                fields = _deserialize_fields(serialized, arrays)
                fields = migrate_state(step.engine, fields, serialized["version"])
                states[step.key] = step.engine.get_state_type().model_validate(fields)
        return states

    def check_servers(self, pipeline: Pipeline) -> None:
        """Raise `UserError` if a resource was remote in training, and `pipeline` has no location for it."""
        for resource, location in pipeline.bindings.items():
            if location == _SERVER_PLACEHOLDER:
                expected = self.resource_versions.get(resource)
                raise UserError(
                    t"The model was trained with the {resource} '{expected}' on a server, whose URL is not stored.",
                    self.directory,
                    code="missing-server",
                    remedy=t"Name the server with {OptionRef('bind', {resource: 'URL'})}.",
                )

    def check_resources(self, versions: Mapping[str, str]) -> None:
        """Raise `UserError` if one of `versions` differs from training. They may cover a part of the pipeline."""
        for resource, expected in self.resource_versions.items():
            if _strip_minor_versions(actual := versions.get(resource, expected)) != _strip_minor_versions(expected):
                raise UserError(
                    t"The model was trained with the {resource} '{expected}', but this run has '{actual}'.",
                    self.directory,
                    code="model-resource-mismatch",
                    remedy=t"Supply the same one with {OptionRef('bind', {resource: 'PATH'})}, or train again.",
                )


def save_model(flow: Flow, states: States, output: OutputDirectory, examples: set[str], base: Model | None) -> None:
    """Write a model into `output`. `examples` are checksums of its training data, and `base` the model that it extends.

    The previous model is backed up whole, unless it is unedited, has the same language, descriptor and base, and all
    its examples are among `examples`.
    """
    files = _serialize_model(flow, states)
    old_names = [path.name for path in output.path.iterdir() if _DATA_FILE_NAME.fullmatch(path.name)]
    old_digests = {name: digest for name in [*old_names, MODEL_FILE] if (digest := output.get_digest(name))}
    configuration = [flow.language, next(iter(files)), base and base.digest]
    old_configuration, old_examples = output.manifest.get_metadata(output.command) or (None, [])
    is_retraining = old_configuration == configuration and examples.issuperset(old_examples)
    is_unedited = all(output.get_status(name) is FileStatus.UNCHANGED for name in old_digests)
    is_identical = all(name in files and hash_content(files[name]) == old for name, old in old_digests.items())
    if not (is_identical or (is_retraining and is_unedited)):
        for name in reversed(old_digests):
            output.create_backup(name, "A different model was in this directory.")
    output.manifest.set_metadata(output.command, None)
    for name, content in files.items():
        output.write(name, content, merged_digest=old_digests.get(name))
    output.manifest.set_metadata(output.command, [configuration, sorted(examples)])
    for name in old_digests.keys() - files.keys():
        output.adopt_file(name)
        output.remove(name, merged_digest=old_digests[name])


def _serialize_model(flow: Flow, states: States) -> dict[str, bytes]:
    """Return the contents of the descriptor, the array file and model.json by file name, in that order."""
    engines = {step.key: step.engine for step in flow.pipeline.steps if isinstance(step.engine, Learner)}
    arrays: dict[str, np.ndarray] = {}
    serialized_states = {
        key: {"version": engines[key].state_version, **_serialize_state(state, f"{index}.", arrays)}
        for index, (key, state) in enumerate(states.items())
    }
    np.savez_compressed(stream := io.BytesIO(), allow_pickle=False, **arrays)
    descriptor = pipeline_descriptor(_remove_server_urls(flow.pipeline))
    descriptor_name = _format_file_name("pipeline", descriptor, ".xml")
    array_name = _format_file_name("arrays", stream.getvalue(), ".npz")
    metadata = {
        "format": FORMAT_VERSION,
        "written_by": f"cas-pipeline {version('cas-pipeline')}",
        "pipeline": flow.pipeline.name,
        "language": flow.language,
        "resources": flow.resource_versions,
        "descriptor": descriptor_name,
        "arrays": array_name,
        "states": serialized_states,
    }
    return {
        descriptor_name: descriptor,
        array_name: stream.getvalue(),
        MODEL_FILE: json.dumps(metadata, indent=1).encode(),
    }


def _remove_server_urls(pipeline: Pipeline, kept_names: Container[str] = ()) -> Pipeline:
    """Return `pipeline` with a placeholder as the location of each remote resource that is not in `kept_names`."""
    placeholders = {
        name: _SERVER_PLACEHOLDER
        for step in pipeline.steps
        for key, location in step.engine.locations.items()
        if step.engine.get_resources()[key].resource_class.is_remote(location)
        and (name := step.get_resource_name(key)) not in kept_names
    }
    return pipeline.bind(**placeholders) if placeholders else pipeline


def _serialize_state(state: BaseModel, prefix: str, arrays: dict[str, np.ndarray]) -> Metadata:
    """Return the JSON form of `state`, and add its arrays to `arrays` under keys that start with `prefix`."""
    array_keys, nested_states = {}, {}
    for name in type(state).model_fields:
        if isinstance(value := getattr(state, name), np.ndarray):
            array_keys[name], arrays[prefix + name] = prefix + name, value
        elif isinstance(value, BaseModel):
            nested_states[name] = _serialize_state(value, f"{prefix}{name}.", arrays)
    values = state.model_dump(mode="json", exclude={*array_keys, *nested_states})
    return {"arrays": array_keys, "values": values} | ({"states": nested_states} if nested_states else {})


def _deserialize_fields(serialized: Metadata, arrays: Mapping[str, np.ndarray]) -> dict[str, object]:
    return {
        **serialized["values"],
        **{name: arrays[key] for name, key in serialized["arrays"].items()},
        **{name: _deserialize_fields(nested, arrays) for name, nested in serialized.get("states", {}).items()},
    }


def _format_file_name(stem: str, content: bytes, suffix: str) -> str:
    return f"{stem}-{hash_content(content, 12)}{suffix}"


def _strip_minor_versions(resource_version: object) -> str:
    """pip may update the package of a default resource within its major version without the user's request."""
    return re.sub(r"(?<= )(\d+)(\.\w+)+", r"\1", str(resource_version))


@contextmanager
def _report_damage(directory: Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise error.with_location(error.file or directory, error.location) from None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, EOFError, RecursionError, BadZipFile) as error:
        cause = f"{type(error).__name__}: {''.join(str(error).splitlines()[:1])}"
        raise UserError(
            t"The model is damaged ({cause}). Restore it from a copy, or train again.", directory, code="damaged-model"
        ) from None
