"""Annotations as plain rows, in which layers are copied between a view and a section, and are compared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cas_pipeline.cas import INITIAL_VIEW, Annotation, Cas, get_span
from cas_pipeline.cas.formats.unicode import replace_forbidden_characters
from cas_pipeline.inception.schema import ALIGNMENT, DEPENDENCY, FLOAT, SPANS, TOKEN, ProjectLayer, Span
from cas_pipeline.inception.sections import is_whitespace, trim_span
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.dkpro import ROOT, Dependency, Token

type FeatureValue = str | float | bool | None


class Row(NamedTuple):
    """One annotation. Offsets count from the start of its view."""

    begin: int
    end: int
    values: tuple[FeatureValue, ...] = ()
    """In the order of `ProjectLayer.features`."""
    governor: Span | None = None
    """The other end of a relation. For an alignment, it is in the target view."""

    def get_features(self, layer: ProjectLayer) -> dict[str, FeatureValue]:
        return {name: value for name, value in zip(layer.features, self.values, strict=True) if value is not None}


type Rows = Mapping[ProjectLayer, Sequence[Row]]


def get_exported_text(view: Cas) -> str:
    """Return the text of `view`, with U+FFFD for characters that XML forbids and for whitespace at a token's edge.

    INCEpTION refuses such tokens, and counts the joiner between two emoji as whitespace.
    """
    characters = list(replace_forbidden_characters(view.sofa_string or ""))
    for offset in (offset for token in view.select(Token) if token.text for offset in (token.begin, token.end - 1)):
        if is_whitespace(characters[offset]):
            characters[offset] = "\ufffd"
    return "".join(characters)


def read_values(annotation: Annotation, layer: ProjectLayer) -> tuple[FeatureValue, ...]:
    """Return the feature values as Java saves them: it has no unset numbers, and a float keeps six digits."""
    return tuple(_normalize_value(getattr(annotation, name, None), range_) for name, range_ in layer.features.items())


def _normalize_value(value: FeatureValue, range_: str) -> FeatureValue:
    if not value:
        return None
    if isinstance(value, str):
        return replace_forbidden_characters(value)
    return float(f"{value:.6g}") if range_ == FLOAT else value


def read_rows(cas: Cas, view_name: str) -> dict[ProjectLayer, dict[Annotation, Row]]:
    """Return the row of each annotation in a view of an answer's CAS that INCEpTION can show."""
    view = cas.get_view(view_name)
    text = get_exported_text(view)
    rows: dict[ProjectLayer, dict[Annotation, Row]] = {
        layer: {
            annotation: Row(*trim_span(text, *get_span(annotation)), read_values(annotation, layer))
            for annotation in view.select(layer.source_type)
        }
        for layer in SPANS
    }
    rows[DEPENDENCY] = {
        relation: Row(*get_span(relation.Dependent), read_values(relation, DEPENDENCY), get_span(relation.Governor))
        for relation in view.select(Dependency)
        if relation.Dependent and relation.Governor
    }
    if view_name == INITIAL_VIEW:
        rows[ALIGNMENT] = {
            link: Row(*get_span(link.answerUnit), read_values(link, ALIGNMENT), get_span(link.targetUnit))
            for link in view.select(TokenAlignment)
            if link.answerUnit and link.targetUnit
        }
    return {
        layer: {annotation: row for annotation, row in layer_rows.items() if row.begin < row.end}
        for layer, layer_rows in rows.items()
    }


def write_rows(view: Cas, rows: Rows, offset: int = 0, *, is_flat: bool) -> None:
    """Add the spans and dependencies to a flat document or an answer's view. Rows without their token are omitted."""
    create_annotation = view.typesystem.create
    tokens: dict[Span, Annotation] = {}
    for layer in SPANS:
        type_name = layer.name if is_flat else layer.source_type
        for row in rows.get(layer, ()):
            token = tokens.get(row[:2])
            if token or not layer.token_feature:
                features = row.get_features(layer)
                annotation = create_annotation(type_name, begin=row.begin + offset, end=row.end + offset, **features)
                view.add(annotation)
                if layer is TOKEN:
                    tokens[row[:2]] = annotation
                elif layer.token_feature:
                    setattr(token, layer.token_feature, annotation)
    for row in rows.get(DEPENDENCY, ()):
        if (dependent := tokens.get(row[:2])) and row.governor and (governor := tokens.get(row.governor)):
            endpoints = {"begin": dependent.begin, "end": dependent.end, "Governor": governor, "Dependent": dependent}
            type_name = ROOT.uima_name if governor is dependent else DEPENDENCY.name
            view.add(create_annotation(type_name, **endpoints, **row.get_features(DEPENDENCY)))


def hash_rows(rows: Iterable[Row]) -> str:
    return hash_values(sorted({repr(tuple(row)) for row in rows}))
