"""The layers of an INCEpTION project for answers, and their UIMA types.

INCEpTION shows one view, so the views of the answers to a question are exported as one flat document.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from cas_pipeline.cas import Annotation, Cas
from cas_pipeline.cas.descriptions import FeatureDescription, TypeDescription, TypeDescriptions, merge_types
from cas_pipeline.cas.type_xml import load_built_in_types
from cas_pipeline.layers import dkpro
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Given
from cas_pipeline.layers.focus import Focus
from cas_pipeline.layers.ontology import GoldStatement

PACKAGE = "cas_pipeline.inception"
LAYER_FILE = "layers.json"
STRING, FLOAT, BOOLEAN = "uima.cas.String", "uima.cas.Float", "uima.cas.Boolean"
RELATION_FEATURES = ("Governor", "Dependent")
_EDITABLE_RANGES = frozendict(
    {STRING: STRING, BOOLEAN: BOOLEAN, "uima.cas.Integer": "uima.cas.Integer", "uima.cas.Double": FLOAT}
)
"""For each range that can be exported, the range that INCEpTION has an editor for."""

type Span = tuple[int, int]
type DynamicAnnotation = Any
"""An annotation whose type has no Python class, so that its features are known only at run time."""


@dataclass(frozen=True, eq=False)
class ProjectLayer:
    name: str
    """Its type in a flat document."""
    features: Mapping[str, str] = frozendict()
    """The range of each feature."""
    source_type: str = ""
    """Its type in an answer's CAS, if it has one."""
    tags: Mapping[str, tuple[str, ...]] = frozendict()
    """The predefined tags of each feature with a tag set. The values in the documents are added to them."""
    hidden_features: tuple[str, ...] = ()
    anchoring: str = "TOKENS"
    overlap: str = "OVERLAP_ONLY"
    token_feature: str = ""
    """The feature of Token that it is attached to."""
    endpoint_type: str = ""
    """For a relation, the type of its governor and dependent."""
    is_read_only: bool = False
    has_open_tags: bool = False
    """Whether annotators may add tags, as they may in every built-in layer."""

    @property
    def title(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_built_in(self) -> bool:
        return not self.name.startswith(PACKAGE)

    def select_from(self, cas: Cas) -> list[DynamicAnnotation]:
        """Return the layer's annotations in the flat document `cas`, whose type system may lack the type."""
        return cas.select(self.name) if cas.typesystem.contains_type(self.name, True) else []


def create_span_layer(source: type[Annotation], anchoring: str = "TOKENS", **tags: tuple[str, ...]) -> ProjectLayer:
    """Return the layer for a span type of cas-pipeline, with its primitive features."""
    description = next(candidate for candidate in load_built_in_types() if candidate.name == source.uima_name)
    features = {
        feature.name: _EDITABLE_RANGES[feature.range]
        for feature in description.features
        if feature.range in _EDITABLE_RANGES
    }
    return ProjectLayer(f"{PACKAGE}.{source.__name__}", features, source.uima_name, tags, anchoring=anchoring)


def _create_dkpro_layer(
    source: type[Annotation], *features: str, token_feature: str = "", endpoint_type: str = ""
) -> ProjectLayer:
    return ProjectLayer(
        source.uima_name,
        dict.fromkeys(features, STRING),
        source.uima_name,
        tags={name: () for name in features if source is not dkpro.Lemma},
        hidden_features=("coarseValue", "flavor"),
        anchoring="CHARACTERS" if source is dkpro.Token else "SINGLE_TOKEN" if token_feature else "TOKENS",
        overlap="OVERLAP_ONLY" if endpoint_type else "NO_OVERLAP",
        token_feature=token_feature,
        endpoint_type=endpoint_type,
    )


SENTENCE, TOKEN = _create_dkpro_layer(dkpro.Sentence), _create_dkpro_layer(dkpro.Token)
POS = _create_dkpro_layer(dkpro.POS, "PosValue", "coarseValue", token_feature="pos")
DEPENDENCY = _create_dkpro_layer(
    dkpro.Dependency, "DependencyType", "flavor", token_feature="pos", endpoint_type=TOKEN.name
)
STATEMENT = replace(create_span_layer(GoldStatement, concept=()), overlap="ANY_OVERLAP", has_open_tags=True)
"""Its spans can be stacked, because one phrase may make statements about two concepts."""

SPANS = (
    SENTENCE,
    TOKEN,
    POS,
    _create_dkpro_layer(dkpro.Lemma, "value", token_feature="lemma"),
    _create_dkpro_layer(dkpro.Chunk, "chunkValue"),
    create_span_layer(Given, "SINGLE_TOKEN"),
    create_span_layer(Focus, kind=("choice", "phrase")),
    STATEMENT,
)
"""The span layers that are exported and imported. Another one needs only an entry here."""

SEGMENT = ProjectLayer(
    f"{PACKAGE}.Segment", dict.fromkeys(("name", "note", "data"), STRING), hidden_features=("data",), is_read_only=True
)
"""On each heading, with the data that restores the view below it; and without data on each target."""
GRADE = ProjectLayer(f"{PACKAGE}.Grade", {"label": STRING, "points": STRING, "confirmed": BOOLEAN}, tags={"label": ()})
"""On an answer's heading. The points are a string, because an unset number would be read as 0."""
ALIGNED_WORD = ProjectLayer(f"{PACKAGE}.AlignedWord", anchoring="SINGLE_TOKEN")
"""INCEpTION does not draw tokens, so an alignment needs its own endpoints."""
ALIGNMENT = ProjectLayer(
    f"{PACKAGE}.Alignment",
    {"evidence": STRING, "strength": FLOAT},
    TokenAlignment.uima_name,
    tags={"evidence": ("token", "spelling", "lemma", "compound", "synonym", "type", "similarity", "choice")},
    hidden_features=("strength",),
    anchoring="SINGLE_TOKEN",
    endpoint_type=ALIGNED_WORD.name,
)

TRANSFERRED_LAYERS = (*SPANS, DEPENDENCY, ALIGNMENT)
"""The layers that have a `source_type`."""
LAYERS = (GRADE, SEGMENT, ALIGNED_WORD, *TRANSFERRED_LAYERS)


def _describe_layer(layer: ProjectLayer) -> TypeDescription:
    endpoints = dict.fromkeys(RELATION_FEATURES if layer.endpoint_type else (), layer.endpoint_type)
    features = tuple(FeatureDescription(name, range_) for name, range_ in {**layer.features, **endpoints}.items())
    return TypeDescription(layer.name, features=features)


FLAT_TYPES: TypeDescriptions = merge_types(
    (description for description in load_built_in_types() if description.name.startswith("de.tudarmstadt.")),
    (_describe_layer(layer) for layer in LAYERS if not layer.is_built_in),
)
"""All types of a flat document."""
