"""Migration of provenance format 1, which has one `LayerOrigin` with checksums for each whole layer.

Released files store these checksums, so their computation must not change.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from urllib.parse import unquote

from cas_pipeline.cas.base import INITIAL_VIEW, BaseCas, has_increasing_begins
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.cas.provenance.records import LAYER_ORIGIN, Author, Provenance, Record, Signature, select_members
from cas_pipeline.cas.references import iter_features
from cas_pipeline.cas.structures import Annotation, Array, DynamicStructure, Structure, get_span
from cas_pipeline.io.checksums import hash_values

type Columns = dict[str, list[object]]


def migrate_layer_origins(cas: BaseCas) -> Provenance:
    """Return the provenance that the `LayerOrigin` structures of `cas` describe; an empty one if it has none."""
    provenance = Provenance()
    stored = Layer(INITIAL_VIEW, LAYER_ORIGIN).get_structures(cas)
    if not (origins := {Layer.parse(origin.viewName or "", origin.layer or ""): origin for origin in stored}):
        return provenance
    digests = LayerDigests(cas, origins)
    records = {layer: _convert_origin(layer, origin, digests) for layer, origin in origins.items()}
    provenance.records = list(records.values())
    # A subtype's origin takes precedence over that of its supertype.
    for layer in sorted(records, key=lambda layer: -len(cas.typesystem.get_subtype_names(layer.type))):
        members = [] if layer.feature else select_members(cas, layer)
        provenance.owners.update(dict.fromkeys(members, records[layer]))
    stale_layers = [layer for record in provenance.records for layer in record.stale_layers]
    provenance.mark_stale(stale_layers, provenance.records, cas.typesystem)
    return provenance


def _convert_origin(layer: Layer, origin: DynamicStructure, digests: LayerDigests) -> Record:
    if origin.author != Author.ENGINE:
        author = Author.PERSON if origin.author == Author.PERSON else Author.TOOL
        return Record(Signature(author, (layer,)), locked=author is Author.PERSON)
    names = (name.rpartition("/") for name in (origin.inputs or "").split(";") if name)
    inputs = tuple(Layer.parse(unquote(view), name) for view, _, name in names)
    content_digest, link_digest = digests.hash_layer(layer)
    has_same_inputs = digests.hash_layers(inputs) == origin.inputDigest
    if content_digest != origin.contentDigest or (has_same_inputs and link_digest != origin.linkDigest):
        # The layer was edited, but the checksum does not identify the edited annotations or their author.
        return Record(Signature(Author.UNKNOWN, (layer,), engine=origin.engine or ""), locked=True)
    stale_layers = frozenset(() if has_same_inputs else [layer])
    return Record(Signature(Author.ENGINE, (layer,), inputs, origin.engine or ""), stale_layers)


class LayerDigests:
    """Computes checksums of whole layers, which survive a round trip through the XMI of any tool.

    A layer has one checksum for its content and one for its links, because moving a token changes the links of every
    relation on it. A feature that is in `layers`, such as `Token.pos`, is excluded from the checksums of its type.
    """

    def __init__(self, cas: BaseCas, layers: Iterable[Layer]) -> None:
        self._cas, self._system = cas, cas.typesystem
        self._excluded_features = {
            (layer.view, type_name, layer.feature)
            for layer in layers
            if layer.feature
            for type_name in self._system.get_subtype_names(layer.type)
        }
        self._cache: dict[Layer, tuple[str, str]] = {}

    def hash_layer(self, layer: Layer) -> tuple[str, str]:
        if layer not in self._cache:
            self._cache[layer] = self._compute_digests(layer)
        return self._cache[layer]

    def hash_layers(self, layers: Iterable[Layer]) -> str:
        return hash_values(*map(self.hash_layer, layers))

    def _compute_digests(self, layer: Layer) -> tuple[str, str]:
        if layer.type == TEXT:
            return hash_values(layer.save(self._cas) or ""), ""
        content, links = [], []
        for type_name, indexed in layer.get_index(self._cas).items():
            if not (structures := list(filter(attrgetter(layer.feature), indexed)) if layer.feature else indexed):
                continue
            value_columns, link_columns = self._build_columns(structures, type_name, layer)
            is_ordered = isinstance(structures[0], Annotation) and has_increasing_begins(structures)
            if value_columns or not layer.feature:
                rows = _sort_rows(value_columns, is_ordered and not layer.feature)
                content.append((type_name, len(structures), rows))
            if link_columns or layer.feature:
                spans = [get_span(member) if isinstance(member, Annotation) else None for member in structures]
                columns: Columns = {"": [*spans], **(value_columns if layer.feature else {}), **link_columns}
                links.append((type_name, _sort_rows(columns, is_ordered)))
        return hash_values(content), hash_values(links)

    def _build_columns(self, structures: Sequence[Structure], type_name: str, layer: Layer) -> tuple[Columns, Columns]:
        """A feature that is never set has no column, so it does not matter whether the type system has it."""
        value_columns: Columns = {}
        link_columns: Columns = {}
        for feature in sorted(self._system.get_type(type_name).all_features, key=attrgetter("name")):
            name, range_ = feature.name, feature.rangeType
            is_excluded = (layer.view, type_name, name) in self._excluded_features
            if name == "sofa" or (name != layer.feature if layer.feature else is_excluded):
                continue
            if not any(column := list(map(attrgetter(name), structures))):
                continue
            if range_.name in ("uima.cas.Float", "uima.cas.Double") or self._system.is_primitive_array(range_):
                value_columns[name] = list(map(_normalize_value, column))
            elif self._system.is_primitive(range_):
                value_columns[name] = [value or None for value in column]
            else:
                link_columns[name] = list(map(self._describe_target, column))
        return {name: column for name, column in value_columns.items() if any(column)}, link_columns

    def _describe_target(self, target: object) -> object:
        if isinstance(target, Annotation):
            return get_span(target)
        if isinstance(target, Array):
            return list(map(self._describe_target, target.elements or ())) or None
        if not isinstance(target, Structure):
            return _normalize_value(target) if isinstance(target, str | int | float) else None
        return sorted(
            (name, _normalize_value(value))
            for name, value in iter_features(target, self._system)
            if value and isinstance(value, str | int | float)
        )


def _normalize_value(value: object) -> object:
    """Java has no unset numbers and keeps six digits of a Float, so both differences are removed."""
    if isinstance(value, Array):
        return list(map(_normalize_value, value.elements or ())) or None
    return f"{value:.6g}" if value and isinstance(value, float) else value or None


def _sort_rows(columns: Columns, is_ordered: bool) -> object:
    """Other tools may reorder annotations with equal offsets, so rows are sorted unless their order is determined."""
    return columns if is_ordered else (list(columns), sorted(map(repr, zip(*columns.values(), strict=True))))
