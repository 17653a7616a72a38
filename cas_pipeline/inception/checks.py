"""The checks that INCEpTION makes before it accepts a document."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from cas_pipeline.cas import INITIAL_VIEW, Annotation, Cas, get_span
from cas_pipeline.cas.descriptions import DOCUMENT_ANNOTATION
from cas_pipeline.cas.formats.unicode import replace_forbidden_characters
from cas_pipeline.cas.references import find_reachable
from cas_pipeline.inception.schema import DEPENDENCY, LAYERS, SENTENCE, TOKEN, DynamicAnnotation, ProjectLayer
from cas_pipeline.inception.sections import trim_span


def find_violations(cas: Cas) -> list[str]:
    """Return the reasons why a project with the exported layers would refuse `cas` or lose a part of it."""
    violations = [*_check_document(cas), *_check_segmentation(cas), *_check_indexing(cas)]
    sentences = cas.select(SENTENCE.name)
    sentence_offsets = {offset for sentence in sentences for offset in range(sentence.begin, sentence.end + 1)}
    for layer in LAYERS:
        annotations = layer.select_from(cas)
        violations += _check_offsets(cas.sofa_string or "", annotations, sentence_offsets)
        if layer.endpoint_type:
            violations += _check_relations(annotations, layer)
        elif layer.token_feature:
            token_spans = {getattr(token, layer.token_feature): get_span(token) for token in cas.select(TOKEN.name)}
            unlinked = (annotation for annotation in annotations if token_spans.get(annotation) != get_span(annotation))
            violations += (f"{_format_annotation(annotation)} is not linked from its token" for annotation in unlinked)
    return violations


def _format_annotation(annotation: Annotation) -> str:
    return f"{annotation.type.short_name} {annotation.text[:30]!r}"


def _check_document(cas: Cas) -> Iterator[str]:
    text = cas.sofa_string or ""
    if not text.strip():
        yield "the document has no text"
    if text.startswith("\ufeff"):
        yield "the text begins with a byte order mark"
    if replace_forbidden_characters(text) != text:
        yield "the text has characters that XML forbids"
    if other_views := [view.sofa.sofaID for view in cas.views if view.sofa.sofaID != INITIAL_VIEW]:
        yield f"only the initial view is read, not {', '.join(other_views)}"
    if len(cas.select(DOCUMENT_ANNOTATION)) > 1:
        yield "there is more than one DocumentAnnotation"


def _check_segmentation(cas: Cas) -> Iterator[str]:
    for units in (cas.select(TOKEN.name), cas.select(SENTENCE.name)):
        yield from (f"{_format_annotation(unit)} is empty" for unit in units if unit.begin == unit.end)
        for left, right in pairwise(units):
            if right.begin < left.end:
                yield f"{_format_annotation(left)} overlaps {_format_annotation(right)}"


def _check_indexing(cas: Cas) -> Iterator[str]:
    indexed = [structure for view in cas.views for structure in view.get_all_fs()]
    for structure in find_reachable(indexed, cas.typesystem)[len(indexed) :]:
        if isinstance(structure, Annotation):
            yield f"a {type(structure).__name__} is referred to but not indexed"


def _check_offsets(text: str, annotations: Sequence[Annotation], sentence_offsets: Container[int]) -> Iterator[str]:
    for annotation in annotations:
        begin, end = get_span(annotation)
        if not 0 <= begin <= end <= len(text):
            yield f"{_format_annotation(annotation)} lies outside the text"
        elif trim_span(text, begin, end) != (begin, end):
            yield f"{_format_annotation(annotation)} starts or ends with white space"
        elif begin not in sentence_offsets or end not in sentence_offsets:
            yield f"{_format_annotation(annotation)} starts or ends outside any sentence"


def _check_relations(relations: Sequence[DynamicAnnotation], layer: ProjectLayer) -> Iterator[str]:
    for relation in relations:
        if relation.Governor is None or relation.Dependent is None:
            yield f"{_format_annotation(relation)} lacks an end"
        elif get_span(relation) != get_span(relation.Dependent):
            yield f"{_format_annotation(relation)} does not have the offsets of its dependent"
        elif layer is DEPENDENCY and not (relation.Governor.pos and relation.Dependent.pos):
            yield f"{_format_annotation(relation)} joins a token without a part of speech"
