"""Serialization of pipelines, CASes and results between the processes of one run. No user-facing file is a pickle."""

import io
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cassis.typesystem import Type

from cas_pipeline.cas import Structure, TypeSystem, describe_types, get_type_system
from cas_pipeline.descriptor import load_pipeline, pipeline_descriptor
from cas_pipeline.engine import Pipeline
from cas_pipeline.errors import OptionRef, UserError

type _StructureState = tuple[tuple[str, ...], tuple[object, ...], dict[str, object]]
"""The names and the values of the dataclass fields, and the instance dictionary."""


def serialize(value: object) -> bytes:
    """Return bytes for `pickle.loads`. Feature structures that several CASes share remain shared."""
    stream = io.BytesIO()
    _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    return stream.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Structure):
            structure_class: Any = type(value)
            constructor = (
                (structure_class, ())
                if "__slots__" in vars(structure_class)
                else (TypeSystem.create, (value.type.typesystem, value.type.name))
            )
            names, get_values = _get_field_reader(structure_class)
            return *constructor, (names, get_values(value), vars(value)), None, None, _set_structure_state
        if isinstance(value, Type):
            return TypeSystem.get_type, (value.typesystem, value.name)
        if isinstance(value, TypeSystem):
            return get_type_system, (describe_types(value),)
        if isinstance(value, Pipeline):
            return _deserialize_pipeline, (_serialize_pipeline(value), value.name, value.directory_name)
        return NotImplemented


def _serialize_pipeline(pipeline: Pipeline) -> bytes:
    for step in pipeline.steps:
        if (name := step.engine.get_import_name()).startswith("__main__.") or "<locals>" in name:
            raise UserError(
                t"{step.label} cannot be imported by workers.",
                *step.source,
                code="engine-not-importable",
                remedy=t"Move it into a module, or give {OptionRef('workers', 0)}.",
            )
    return pipeline_descriptor(pipeline)


def _deserialize_pipeline(descriptor: bytes, name: str, directory_name: str) -> Pipeline:
    with TemporaryDirectory() as directory:
        (file := Path(directory) / "pipeline.xml").write_bytes(descriptor)
        return replace(load_pipeline(file), name=name, directory_name=directory_name)


@cache
def _get_field_reader(
    structure_class: type[Structure],
) -> tuple[tuple[str, ...], Callable[[Structure], tuple[object, ...]]]:
    names = tuple(structure_class.__dataclass_fields__)
    return names, attrgetter(*names)


def _set_structure_state(structure: Structure, state: _StructureState) -> None:
    """Features are set by name, because only one of the two processes may have imported the type's class."""
    names, values, instance_values = state
    for name, value in zip(names, values, strict=True):
        setattr(structure, name, value)
    for name, value in instance_values.items():
        if name in structure.__dataclass_fields__:
            setattr(structure, name, value)
        else:
            structure.__dict__[name] = value
