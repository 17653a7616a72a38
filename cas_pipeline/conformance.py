"""The conformance suite: the properties of an engine on which the static check, caching and resuming rely."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cassis

from cas_pipeline.cas import INITIAL_VIEW, Cas, copy_cas, load_cas, read_xmi, save_cas, save_typesystem, write_xmi
from cas_pipeline.cas.layer import TEXT, Layer, expand_layers
from cas_pipeline.cas.provenance.migration import LayerDigests
from cas_pipeline.cas.structures import Annotation, Array, DocumentAnnotation
from cas_pipeline.descriptor import load_pipeline, pipeline_descriptor
from cas_pipeline.engine import Learner, Pipeline, Step
from cas_pipeline.errors import UserError

type _Snapshot = dict[Layer, list[object]]
"""The structures of each concrete type, the values of each of their features, and the text of each view."""


def conformance(
    pipeline: str | Path | Pipeline,
    documents: Sequence[str | cassis.Cas],
    language: str,
    hash_seeds: Sequence[int] = (1, 2),
) -> list[str]:
    """Test each engine of a pipeline on the output of the earlier steps.

    An engine must be documented, and must read and write only the layers that it declares. It must give the same
    result when its input has been saved as XMI, without the rest of its batch, and under other hash seeds.

    Args:
        pipeline: A pipeline, the path of a descriptor, or a built-in name.
        documents: Texts or CASes on which every engine has something to write. An empty document is added.
        language: The language code of the documents.
        hash_seeds: Values of PYTHONHASHSEED. For each, a new process runs the pipeline again.

    Returns:
        One message for each fault, which begins with the key of the step. It is empty if all engines conform.

    Raises:
        UserError: If the pipeline fails the static check, or a new process cannot import its engines.

    Example:
        assert conformance("examples/shouting/pipeline.xml", ["STOP that.", "No, do NOT."], "en") == []
    """
    pipeline = pipeline if isinstance(pipeline, Pipeline) else load_pipeline(pipeline)
    pipeline.check(language)
    originals = [Cas(document) if isinstance(document, str) else document for document in documents or [""]]
    inputs = pipeline.copy_documents(originals)
    inputs.append(_create_empty_document(inputs[0]))
    for cas in inputs:
        cas.document_language = language
    cases = list(map(copy_cas, inputs))
    snapshots, faults, digests = list(map(_take_snapshot, cases)), list[str](), []
    for index, step in enumerate(pipeline.steps):
        try:
            step_faults = list(_iter_documentation_faults(step))
            # One run under all three variations at once suffices, unless its result differs.
            variants = [_reload_xmi(_remove_undeclared_layers(cas, step)) for cas in cases]
            digests.append(_run_step(step, cases))
            previous_snapshots, snapshots = snapshots, list(map(_take_snapshot, cases))
            if any(map(partial(_has_undeclared_changes, step), cases, previous_snapshots, snapshots, strict=True)):
                step_faults.append("writes or changes a layer that it does not declare")
            if step.writes and not any(layer.is_present(cas) for layer in step.writes for cas in cases):
                step_faults.append("writes nothing on these documents, so it has not been tested")
            if _run_step(step, variants, is_batched=False) != digests[-1]:
                step_faults += _diagnose_difference(pipeline.steps[: index + 1], inputs, digests[-1])
        except Exception as error:
            return [*faults, f"{step.key} fails on a document or on an empty one: {error!r}"]
        faults += [f"{step.key} {fault}" for fault in step_faults]
    return faults + _find_hash_seed_faults(pipeline, inputs, digests, hash_seeds)


def _iter_documentation_faults(step: Step) -> Iterator[str]:
    engine = type(step.engine)
    if not engine.get_docstring():
        yield "has no docstring"
    for name, field in engine.model_fields.items():
        if not field.description:
            yield f"does not document its parameter {name}"
    for name, resource in engine.get_resources().items():
        if not resource.resource_class.__doc__:
            yield f"does not document its resource {name}"


def _diagnose_difference(steps: Sequence[Step], inputs: Sequence[Cas], expected: list[str]) -> list[str]:
    """Run the last of `steps` under each variation separately, on a new run of the earlier steps."""
    step, faults = steps[-1], []
    for fault, transform, is_batched in (
        ("gives a result that depends on other documents", Cas.shallow_copy, False),
        ("gives another result when its input has been through XMI", _reload_xmi, True),
        ("reads a layer that it does not declare", partial(_remove_undeclared_layers, step=step), True),
    ):
        cases = list(map(copy_cas, inputs))
        for earlier_step in steps[:-1]:
            _run_step(earlier_step, cases)
        if _run_step(step, list(map(transform, cases)), is_batched) != expected:
            faults.append(fault)
    return faults or ["gives another result when it runs again"]


def _run_step(step: Step, cases: Sequence[Cas], is_batched: bool = True) -> list[str]:
    """Return the digest of the written layers of each CAS. Unless `is_batched`, each is processed alone, last first."""
    engine, mapped = step.engine, [step.map_cas(cas) for cas in cases if cas.find_view(step.initial_view)]
    process = engine.process_batch
    if isinstance(engine, Learner):
        process = partial(engine.apply, engine.fit([engine.collect(cas) for cas in mapped]))
    for batch in filter(None, [mapped] if is_batched else [[cas] for cas in reversed(mapped)]):
        process(batch)
    return [LayerDigests(cas, ()).hash_layers(step.writes) for cas in cases]


def _take_snapshot(cas: Cas) -> _Snapshot:
    snapshot: _Snapshot = {}
    for view in cas.views:
        snapshot[Layer(view_name := view.sofa.sofaID, TEXT)] = [view.sofa.sofaString]
        for type_name, structures in view.index.items():
            snapshot[Layer(view_name, type_name)] = structures[:]
            for feature in cas.typesystem.get_type(type_name).all_features:
                values = [getattr(structure, feature.name, None) for structure in structures]
                if not cas.typesystem.is_primitive(feature.rangeType):
                    values = [list(value) if isinstance(value, Array) else value for value in values]
                snapshot[Layer(view_name, type_name, feature.name)] = values
    return snapshot


def _has_undeclared_changes(step: Step, cas: Cas, before: _Snapshot, after: _Snapshot) -> bool:
    declared = expand_layers(tuple(step.writes), cas.typesystem)
    changed = (layer for layer in before.keys() | after.keys() if before.get(layer, []) != after.get(layer, []))
    return any(layer not in declared and layer.type_layer not in declared for layer in changed)


def _remove_undeclared_layers(cas: Cas, step: Step) -> Cas:
    """Return a shallow copy whose indexes hold only the layers that `step` declares, and the language."""
    copy = cas.shallow_copy()
    for view in copy.views:
        declared = [layer.type for layer in step.reads + step.writes if layer.view == view.sofa.sofaID]
        kept_types = frozenset().union(
            *map(copy.typesystem.get_subtype_names, [*declared, DocumentAnnotation.uima_name])
        )
        for type_name in view.index.keys() - kept_types:
            del view.index[type_name]
    return copy


def _reload_xmi(cas: Cas) -> Cas:
    return read_xmi(write_xmi(cas), cas.typesystem)


def _create_empty_document(template: Cas) -> Cas:
    """Return a copy of `template` whose initial view has an empty text and no annotations."""
    cas = copy_cas(template).get_view(INITIAL_VIEW)
    for structure in cas.select_all_fs():
        if isinstance(structure, Annotation):
            cas.remove(structure)
    cas.sofa_string = ""
    return cas


def _find_hash_seed_faults(
    pipeline: Pipeline, inputs: Sequence[Cas], expected: list[list[str]], hash_seeds: Sequence[int]
) -> list[str]:
    if not hash_seeds:
        return []
    with TemporaryDirectory() as directory, ThreadPoolExecutor(os.process_cpu_count()) as executor:
        Path(directory, "pipeline.xml").write_bytes(pipeline_descriptor(pipeline))
        for index, cas in enumerate(inputs):
            save_typesystem(cas.typesystem, Path(directory, f"{index:06}", "TypeSystem.xml"))
            save_cas(cas, Path(directory, f"{index:06}", "document.xmi"))
        results = list(executor.map(partial(_replay_in_subprocess, Path(directory)), hash_seeds))
    # A difference spreads to later steps, so only the first is a fault.
    for step, digests, *actual_digests in zip(pipeline.steps, expected, *results, strict=True):
        if any(actual != digests for actual in actual_digests):
            return [f"{step.key} gives another result under another hash seed"]
    return []


def _replay_in_subprocess(directory: Path, hash_seed: int) -> list[list[str]]:
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", __name__, str(directory), result_path := str(directory / f"{hash_seed}.json")]
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    if process.returncode:
        stderr = process.stderr[-500:]
        message = t"The engines must be importable from a module, but a new process failed: {stderr}"
        raise UserError(message, code="engine-not-importable")
    return json.loads(Path(result_path).read_text())


def _replay_pipeline(directory: Path, result_path: Path) -> None:
    cases = [load_cas(path) for path in sorted(directory.glob("*/document.xmi"))]
    steps = load_pipeline(directory / "pipeline.xml").steps
    result_path.write_text(json.dumps([_run_step(step, cases) for step in steps]))


if __name__ == "__main__":
    _replay_pipeline(*map(Path, sys.argv[1:]))
