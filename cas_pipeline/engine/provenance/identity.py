"""Which stored record belongs to which step of a pipeline."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from cas_pipeline.cas import TypeSystem
from cas_pipeline.cas.provenance.records import Author, Provenance, Record, Signature
from cas_pipeline.engine.provenance.access import LayerPolicy, StepAccess
from cas_pipeline.io.checksums import hash_values


class StepIdentities:
    """The signatures of the steps of one pipeline in one language."""

    def __init__(
        self, writers: Mapping[str, StepAccess], pipeline_name: str, language: str, versions: Mapping[str, str]
    ) -> None:
        self._writers = writers
        self._pipeline_name, self._language, self._versions = pipeline_name, language, versions
        self.get_signature: Callable[[str], Signature] = cache(self._create_signature)
        """Return the signature of the step with this key. It reads the engine's source files, so it is lazy."""

    def _create_signature(self, key: str) -> Signature:
        step = self._writers[key].step
        engine, written_views = step.engine, {layer.view for layer in step.writes}
        parameters = (
            engine.model_dump(mode="json", exclude_defaults=True),
            dict(sorted(engine.locations.items())),
            sorted({view for view in step.views.values() if view not in written_views}),
        )
        return Signature(
            Author.ENGINE,
            tuple(step.writes),
            tuple(step.reads),
            engine.get_import_name(),
            self._pipeline_name,
            key.rpartition("/")[2],
            _shorten_checksum(hash_values(parameters)) if any(parameters) else "",
            # Without the views, the uses of one engine have equal checksums, which compress well.
            _shorten_checksum(replace(step, views={}).compute_settings_checksum(self._language, self._versions)),
        )

    def match_records(self, provenance: Provenance, system: TypeSystem) -> dict[str, Record]:
        """Return the record of each step that has run on the CAS before, by key.

        The engine and the written views must be equal. Then a record is the step's if the parameters are equal too,
        or else if the descriptor name and the key are. So a changed parameter replaces a step's annotations, but a
        second descriptor with the same engine and other parameters adds to them.
        """
        candidates: dict[str, list[Record]] = {}
        for record in provenance.records:
            if record.is_engine and record.signature.key:
                candidates.setdefault(record.signature.engine, []).append(record)
        matches: dict[str, Record] = {}
        for is_match in (_is_same_step, _has_same_parameters, _has_same_name, _is_same_analysis):
            for key, access in self._writers.items():
                if key in matches or not (records := candidates.get(access.step.engine.get_import_name())):
                    continue
                signature = self.get_signature(key)
                same_views = (record for record in records if _get_views(record.signature) == _get_views(signature))
                matching_records = (record for record in same_views if is_match(record.signature, signature, access))
                if match := next(matching_records, None):
                    matches[key] = match
                    records.remove(match)
        self._adopt_keyless_records(provenance, matches, system)
        return matches

    def _adopt_keyless_records(self, provenance: Provenance, matches: dict[str, Record], system: TypeSystem) -> None:
        """Give the steps the annotations of which only the engine is known: from format 1, or from INCEpTION."""
        successors = {}
        for record in [other for other in provenance.records if other.is_engine and not other.signature.key]:
            if key := self._find_adopting_step(record.signature, system):
                if key not in matches:
                    matches[key] = provenance.add_record(Record(replace(self.get_signature(key), parameters="?")))
                successors[record] = successor = matches[key]
                successor.needs_rerun = True
                successor.stale_layers |= record.stale_layers
                provenance.records.remove(record)
        if successors:
            provenance.owners = {member: successors.get(owner, owner) for member, owner in provenance.owners.items()}

    def _find_adopting_step(self, signature: Signature, system: TypeSystem) -> str | None:
        engines, writers = set(signature.engine.split()), {}
        for access in self._writers.values():
            layers = [new for new in access.step.writes if any(new.includes(old, system) for old in signature.writes)]
            name = access.step.engine.get_import_name()
            is_additive = any(access.policies.get(layer) is LayerPolicy.ADDITIVE for layer in layers)
            if layers and (name in engines if engines else not (is_additive or access.edited_layers)):
                writers[access.key] = name
        return next(iter(writers), None) if engines <= set(writers.values()) else None


def _shorten_checksum(hexadecimal: str) -> str:
    """Return the first 24 bits in Base64."""
    return b64encode(bytes.fromhex(hexadecimal)[:3]).decode()


def _get_views(signature: Signature) -> set[str]:
    return {layer.view for layer in signature.writes}


def _is_same_step(stored: Signature, current: Signature, _: StepAccess) -> bool:
    return (stored.key, stored.parameters) == (current.key, current.parameters)


def _has_same_parameters(stored: Signature, current: Signature, _: StepAccess) -> bool:
    return stored.parameters == current.parameters


def _has_same_name(stored: Signature, current: Signature, _: StepAccess) -> bool:
    return (stored.pipeline, stored.key) == (current.pipeline, current.key)


def _is_same_analysis(_stored: Signature, _current: Signature, access: StepAccess) -> bool:
    """Two tokenizations or alignments by one engine are versions of each other, whatever their descriptors."""
    return bool(access.policies) and LayerPolicy.ADDITIVE not in access.policies.values()
