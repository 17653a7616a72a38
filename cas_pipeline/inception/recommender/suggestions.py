"""Adding suggestions to the document of a request, within the constraints of the requested layer."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from cas_pipeline.assessment.data.labels import find_equivalent_label
from cas_pipeline.cas import Annotation, Cas, by_span, get_span
from cas_pipeline.cas.formats.unicode import OffsetConverter
from cas_pipeline.errors import UserError
from cas_pipeline.inception.recommender.messages import Metadata, PredictionRequest
from cas_pipeline.inception.schema import RELATION_FEATURES, Span
from cas_pipeline.layers.dkpro import Sentence, Token

PREDICTED_FEATURE = "inception_internal_predicted"
_PYTHON_TYPES = frozendict(String=str, Boolean=bool, Integer=int, Long=int, Float=float, Double=float)


class Suggestion(NamedTuple):
    span: Span
    """For a relation, the span of its dependent."""
    value: object
    score: float | None
    explanation: str
    governor: Span | None = None


class SpanConstraints:
    """The anchoring mode, the sentence constraint and the range of one request."""

    def __init__(self, document: Cas, metadata: Metadata) -> None:
        self._metadata, self._text = metadata, document.sofa_string or ""
        self._tokens, self._sentences = document.select(Token), document.select(Sentence)
        self._range = 0, len(self._text)
        if metadata.range and metadata.range.begin >= 0:
            offsets = OffsetConverter(self._text)
            self._range = offsets.to_code_points(metadata.range.begin), offsets.to_code_points(metadata.range.end)

    def overlaps_range(self, begin: int, end: int) -> bool:
        return begin < self._range[1] and end > self._range[0]

    def adjust_span(self, begin: int, end: int) -> list[Span]:
        """Extend the span to whole units, and split it as the layer requires."""
        spans = [(begin, end)]
        if self._sentences and not self._metadata.crossSentence:
            sentences = _find_overlapping_spans(self._sentences, begin, end)
            spans = [(max(begin, sentence[0]), min(end, sentence[1])) for sentence in sentences]
        return [anchored for span in spans for anchored in self._anchor_span(*span) if self.overlaps_range(*anchored)]

    def _anchor_span(self, begin: int, end: int) -> list[Span]:
        mode = self._metadata.anchoringMode
        if mode == "characters":
            text = self._text[begin:end]
            return [(end - len(text.lstrip()), begin + len(text.rstrip()))] if text.strip() else []
        units = _find_overlapping_spans(self._sentences if mode == "sentences" else self._tokens, begin, end)
        return units if mode == "singleToken" or not units else [(units[0][0], units[-1][1])]


def _find_overlapping_spans(units: Sequence[Annotation], begin: int, end: int) -> list[Span]:
    """Tokens and sentences do not overlap, so they are sorted by `end` too."""
    start, stop = bisect_right(units, begin, key=attrgetter("end")), bisect_left(units, end, key=attrgetter("begin"))
    return list(map(get_span, units[start:stop]))


def check_requested_layer(document: Cas, metadata: Metadata) -> None:
    layer = metadata.layer
    if layer not in document.typesystem.get_subtype_names("uima.tcas.Annotation"):
        raise UserError(
            t"The request's type system has no span or relation layer {layer}. Choose another layer.",
            code="unknown-request-layer",
        )
    for feature in (metadata.feature, PREDICTED_FEATURE):
        if document.typesystem.get_type(layer).get_feature(feature) is None:
            raise UserError(
                t"The request's type system lacks the feature {layer}:{feature}. Add it there.",
                code="unknown-request-feature",
            )


def add_suggestions(document: Cas, request: PredictionRequest, suggestions: Iterable[Suggestion]) -> None:
    """Suggestions that the layer does not allow, or that equal an existing annotation, are omitted."""
    layer, feature, tags = request.metadata.layer, request.metadata.feature, request.list_tags()
    ranges = {declared.name: declared.rangeType for declared in document.typesystem.get_type(layer).all_features}
    value_type = _PYTHON_TYPES.get(ranges[feature].short_name, str)
    constraints = SpanConstraints(document, request.metadata)
    endpoints = by_span(document.select(ranges["Governor"].name)) if ranges.keys() >= set(RELATION_FEATURES) else None
    existing = {
        (get_span(old), getattr(old, feature), get_span(old.Governor) if endpoints and old.Governor else None)
        for old in document.select(layer)
    }
    for suggestion in suggestions:
        if (value := _convert_value(suggestion.value, value_type, tags)) is None:
            continue
        details = {f"{feature}_score": suggestion.score, f"{feature}_score_explanation": suggestion.explanation}
        features = {feature: value, PREDICTED_FEATURE: True} | {
            name: details[name] for name in details if name in ranges
        }
        for span, links in _anchor_suggestion(suggestion, constraints, endpoints):
            if (key := (span, value, suggestion.governor if links else None)) not in existing:
                existing.add(key)
                document.add(document.typesystem.create(layer, begin=span[0], end=span[1], **features, **links))


def _anchor_suggestion(
    suggestion: Suggestion, constraints: SpanConstraints, endpoints: Mapping[Span, Annotation] | None
) -> list[tuple[Span, dict[str, Annotation]]]:
    """Return each allowed span with its relation features. `endpoints` is None for a span layer."""
    if endpoints is None:
        return [(span, {}) for span in constraints.adjust_span(*suggestion.span)]
    governor, dependent = suggestion.governor, suggestion.span
    if governor and governor in endpoints and dependent in endpoints and constraints.overlaps_range(*dependent):
        return [(dependent, {"Governor": endpoints[governor], "Dependent": endpoints[dependent]})]
    return []


def _convert_value(value: object, value_type: type, tags: Sequence[str]) -> object:
    """Return `value` as the project spells it, such as "richtig" for "correct", or None if it has no such tag."""
    if value is None or (isinstance(value, str) and value_type is not str):
        return None
    if not tags or value_type is not str or value in tags:
        return value_type(value)
    return tag if (tag := find_equivalent_label(str(value), tags)) in tags else None
