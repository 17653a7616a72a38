"""The second phase of reading: creating views, resolving references, converting offsets and filling indexes."""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import attrgetter

from cassis.cas import Sofa

from cas_pipeline.cas.base import INITIAL_VIEW, BaseCas
from cas_pipeline.cas.descriptions import SOFA
from cas_pipeline.cas.formats.records import (
    ID_KEY,
    PendingReferences,
    Record,
    RecordParser,
    is_small_integer,
    set_column,
    split_elements,
)
from cas_pipeline.cas.formats.schema import InvalidValueError, check_references, check_spans, unwrap_single_value
from cas_pipeline.cas.formats.unicode import OffsetConverter
from cas_pipeline.cas.structures import FeatureValue, Structure, UnknownContent, get_begin, get_end, get_span
from cas_pipeline.errors import UserError

_UIMA_1_INITIAL_VIEW = "_DefaultTextSofaName"
type TargetsById = Mapping[FeatureValue, Structure | Sofa | None]


class CasBuilder:
    """Fills an empty CAS from the records of a file, which may arrive in any order."""

    def __init__(self, cas: BaseCas, offset_encoding: str = "utf-16") -> None:
        self._cas, self._offset_encoding = cas, offset_encoding
        self._parser = RecordParser(cas.typesystem)
        self._sofa_records: list[Record] = []
        self._unknown_records: dict[str, list[Record]] = {}
        self._sofas_by_id: dict[str | None, Sofa] = {}
        self._member_ids: list[tuple[str | None, list[str]]] = []

    def add_records(self, type_name: str, records: list[Record]) -> None:
        if type_name == SOFA:
            for record in records:
                self._sofa_records.append({key.lstrip("@"): unwrap_single_value(text) for key, text in record.items()})
        elif self._cas.typesystem.contains_type(type_name, True):
            self._parser.parse_records(type_name, records)
        else:
            self._unknown_records.setdefault(type_name, []).extend(records)

    def add_members(self, sofa_id: str | None, ids: list[str]) -> None:
        """Index the structures `ids` in the view of `sofa_id`, or in the initial view if that is None."""
        self._member_ids.append((sofa_id, ids))

    def finish_cas(self) -> None:
        self._create_views()
        self._parser.parse_unknown_types(self._unknown_records, self._sofas_by_id)
        sofas: TargetsById = {"0": None, **self._sofas_by_id}
        targets: TargetsById = {"": None, **sofas, **self._parser.structures_by_id}
        for references in self._parser.pending_references:
            self._resolve_references(references, sofas if references.feature.shape == "sofa" else targets)
        self._attach_unknown_content(targets)
        for record in self._sofa_records:
            arrays = _resolve_ids(targets, [record.get("sofaArray", "0")], "A sofa")
            set_column([self._sofas_by_id[record.get(ID_KEY)]], "sofaArray", arrays)
        members_by_view = self._resolve_members()
        self._assign_missing_sofas(members_by_view)
        self._convert_offsets()
        for name, members in members_by_view.items():
            self._cas.get_view(name).fill_index(members)
        self._cas.reserve_ids(max(map(int, self._parser.structures_by_id), default=0))

    def _create_views(self) -> None:
        view_names = set()
        for record in sorted(self._sofa_records, key=lambda record: str(record.get("sofaNum", "")).zfill(10)):
            texts: list[FeatureValue] = [record.get(key) for key in ("sofaID", "sofaString", "mimeType", "sofaURI")]
            name, xmi_id = INITIAL_VIEW if texts[0] in (None, _UIMA_1_INITIAL_VIEW) else texts[0], record.get(ID_KEY)
            if any(isinstance(text, list) for text in texts) or name in view_names or xmi_id in self._sofas_by_id:
                message = t"The view '{name}' is defined twice. Give each sofa one id, one name and one text."
                raise UserError(message, location=f"id {xmi_id}", code="duplicate-view")
            view_names.add(name)
            sofa = (self._cas if name == INITIAL_VIEW else self._cas.create_view(str(name))).get_sofa()
            sofa.sofaString, sofa.mimeType, sofa.sofaURI = texts[1:]
            self._sofas_by_id[xmi_id] = sofa
        self._sofas_by_id.setdefault(None, self._cas.get_sofa())

    def _resolve_references(self, references: PendingReferences, targets: TargetsById) -> None:
        feature, owners, ids, is_collection = references
        referrer = f"The feature {feature.full_name}"
        if is_collection:
            for owner, element_ids in zip(owners, ids, strict=True):
                elements = _resolve_ids(targets, element_ids, referrer, [owner] * len(element_ids))
                setattr(owner, feature.name, self._parser.create_collection(feature, elements))
            return
        values = _resolve_ids(targets, ids, referrer, owners)
        try:
            if feature.shape != "sofa":
                check_references(values, feature.range, self._cas.typesystem)
        except InvalidValueError as error:
            raise feature.convert_error(error, owners[list(map(id, values)).index(id(error.value))]) from None
        set_column(owners, feature.name, values)

    def _attach_unknown_content(self, targets: TargetsById) -> None:
        for structure, type_name, values in self._parser.unknown_content:
            id_lists = (ids for ids in map(split_elements, values.values()) if all(map(is_small_integer, ids)))
            ids = chain.from_iterable(id_lists)
            referenced = {int(xmi_id): target for xmi_id in ids if (target := targets.get(xmi_id)) is not None}
            structure._unknown = UnknownContent(type_name, values, referenced)

    def _resolve_members(self) -> dict[str, list[Structure]]:
        ids_by_view: dict[str, dict[str, None]] = {}
        for sofa_id, ids in self._member_ids:
            [sofa] = _resolve_ids(self._sofas_by_id, [sofa_id], "A view")
            ids_by_view.setdefault(sofa.sofaID, {}).update(dict.fromkeys(ids))
        structures = self._parser.structures_by_id
        ignored_ids = {"0", *self._sofas_by_id} - structures.keys()  # UIMA 1 lists the sofas as members.
        members_by_view = {}
        for name, unique_ids in ids_by_view.items():
            for xmi_id in unique_ids.keys() & ignored_ids:
                del unique_ids[xmi_id]
            members_by_view[name] = _resolve_ids(structures, list(unique_ids), f"The view '{name}'")
        return members_by_view

    def _assign_missing_sofas(self, members_by_view: dict[str, list[Structure]]) -> None:
        if all(map(attrgetter("sofa"), annotations := self._parser.annotations)):
            return
        groups: list[tuple[str, Sequence[Structure]]] = [*members_by_view.items(), (INITIAL_VIEW, annotations)]
        for name, structures in groups:
            unassigned = [structure for structure in structures if getattr(structure, "sofa", True) is None]
            set_column(unassigned, "sofa", [self._cas.get_view(name).get_sofa()] * len(unassigned))

    def _convert_offsets(self) -> None:
        annotations = self._parser.annotations
        check_spans(annotations, list(map(get_begin, annotations)), list(map(get_end, annotations)))
        converters = {sofa.sofaID: OffsetConverter(sofa.sofaString, self._offset_encoding) for sofa in self._cas.sofas}
        for annotation in annotations if any(converters.values()) else ():
            if converter := converters.get(annotation.sofa.sofaID):
                annotation.begin, annotation.end = map(converter.to_code_points, get_span(annotation))


def _resolve_ids[T](
    targets: Mapping[FeatureValue, T], ids: Sequence[FeatureValue], referrer: str, owners: Sequence[Structure] = ()
) -> list[T]:
    try:
        return list(map(targets.__getitem__, ids))
    except KeyError, TypeError:  # An id is missing, or is a list because it was a child element.
        ids = [" ".join(xmi_id) if isinstance(xmi_id, list) else xmi_id for xmi_id in ids]
    for index, xmi_id in enumerate(ids):
        if xmi_id not in targets:
            raise UserError(
                t"{referrer} refers to the id '{xmi_id}', which is not in the file. Export the file again, or specify "
                t"the type system that it was written with.",
                location=f"id {owners[index].xmiID}" if owners else None,
                code="dangling-reference",
            )
    return list(map(targets.__getitem__, ids))
