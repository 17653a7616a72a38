"""The conversion of the answers to one question into a flat document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.placeholders import remove_placeholders
from cas_pipeline.assessment.readers.stored import read_rubric
from cas_pipeline.cas import INITIAL_VIEW, Annotation, Cas, get_type_system
from cas_pipeline.cas.formats.unicode import replace_forbidden_characters
from cas_pipeline.cas.layer import Layer
from cas_pipeline.cas.provenance.records import Provenance
from cas_pipeline.inception.authors import get_editor, list_author_rows
from cas_pipeline.inception.grades import create_answer_metadata, format_answer_note
from cas_pipeline.inception.rows import Row, Rows, get_exported_text, hash_rows, read_rows, write_rows
from cas_pipeline.inception.schema import (
    ALIGNED_WORD,
    ALIGNMENT,
    FLAT_TYPES,
    GRADE,
    SEGMENT,
    SENTENCE,
    SPANS,
    TOKEN,
    ProjectLayer,
    Span,
)
from cas_pipeline.inception.sections import SECTION_SEPARATOR, WHITESPACE, SectionMetadata, trim_span
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.assessment import Mark, Target
from cas_pipeline.layers.dkpro import DocumentMetaData

_TOKEN_PATTERN = re.compile(f"[^{WHITESPACE}]+")
_SENTENCE_PATTERN = re.compile(rf"[^{WHITESPACE}].*?(?:[.!?](?=\s)|$)", re.MULTILINE)
_CONTEXT_HEADINGS = frozendict(text="Reading text", question="Question", target="Targets")


class ExportedView(NamedTuple):
    """The content of a section, with offsets relative to the view."""

    text: str
    metadata: SectionMetadata
    rows: Rows


class LoadedAnswer(NamedTuple):
    answer: Answer
    cas: Cas
    provenance: Provenance

    def export_context(self) -> list[ExportedView]:
        """Return the views that all answers in one flat document must have in common."""
        return [self.export_view(name) for name in _CONTEXT_HEADINGS if self.cas.find_view(name)]

    def export_view(self, name: str) -> ExportedView:
        view = self.cas.get_view(name)
        text = get_exported_text(view)
        annotation_rows = {} if name == "text" else read_rows(self.cas, name)
        rows = {layer: list(layer_rows.values()) for layer, layer_rows in annotation_rows.items()}
        rubric = read_rubric(view)
        metadata = SectionMetadata(
            view=name,  # type: ignore[arg-type]
            length=len(text),
            checksum=hash_values(text),
            originals=[
                (offset, ord(character))
                for offset, character in enumerate(view.sofa_string or "")
                if character != text[offset]
            ],
            values=list(_iter_replaced_values(view)),
            layers={
                layer.title: (
                    get_editor(self.provenance, self.cas, Layer(name, layer.source_type)),
                    hash_rows(rows[layer]),
                )
                for layer in rows
            },
            authors={layer.title: list_author_rows(self.provenance, annotation_rows[layer]) for layer in rows},
            targets=[(target.begin, target.end, target.id) for target in remove_placeholders(view.select(Target))],
            marks=[(mark.begin, mark.points) for mark in view.select(Mark)],
            levels=rubric.levels,
            criteria=rubric.criteria,
        )
        return ExportedView(text, metadata, rows)


def _iter_replaced_values(view: Cas) -> Iterator[tuple[int, str]]:
    for layer in SPANS:
        for name in layer.features:
            for annotation in view.select(layer.source_type):
                if isinstance(value := getattr(annotation, name), str) and replace_forbidden_characters(value) != value:
                    yield annotation.begin, value


def flatten_answers(
    answers: Sequence[LoadedAnswer], name: str, language: str, labels: Mapping[str, float], blind: bool = False
) -> Cas:
    """Return the flat document `name` for `answers`, which must have equal context views.

    `labels` are the choices for a grade, with their shares of the points. `blind` omits the Grade annotations.
    """
    sections = [(_CONTEXT_HEADINGS[view.metadata.view], view) for view in answers[0].export_context()]
    first_metadata = sections[0][1].metadata
    first_metadata.document, first_metadata.language, first_metadata.labels = name, language, dict(labels)
    for number, loaded in enumerate(answers, 1):
        view = loaded.export_view(INITIAL_VIEW)
        view.metadata.answer = create_answer_metadata(loaded.answer, loaded.cas, blind)
        sections.append((f"Answer {number}" if len(answers) > 1 else "Answer", view))
    text = "".join(f"{heading}\n{view.text}{SECTION_SEPARATOR}" for heading, view in sections)
    flat = Cas(text, typesystem=get_type_system(FLAT_TYPES))
    flat.add(DocumentMetaData(0, len(text), language, documentTitle=name, documentId=name))
    writer = _SectionWriter(flat)
    for heading, view in sections:
        writer.write_section(heading, view)
    return flat


def _format_rubric_captions(metadata: SectionMetadata) -> dict[str, str]:
    """Return the features that show the rubric to an annotator; none if the section has no rubric."""
    lines = [f"{level.points:g} P: {level.description}" for level in metadata.levels]
    lines += [f"+{criterion.points:g} P: {criterion.description}" for criterion in metadata.criteria]
    return {"name": "rubric", "note": " | ".join(lines)} if lines else {}


class _SectionWriter:
    """Adds the annotations of consecutive sections to a flat document that already has its text."""

    def __init__(self, flat: Cas) -> None:
        self._flat = flat
        self._next_offset = self._target_offset = 0
        self._aligned_words: dict[Span, Annotation] = {}

    def write_section(self, heading: str, view: ExportedView) -> None:
        heading_span = self._next_offset, self._next_offset + len(heading)
        offset, answer = heading_span[1] + 1, view.metadata.answer
        self._add_simple_segmentation(heading, heading_span[0])
        captions = (
            {"name": answer.id, "note": format_answer_note(answer)}
            if answer
            else _format_rubric_captions(view.metadata)
        )
        captions = {feature: replace_forbidden_characters(text) for feature, text in captions.items()}
        self._add_annotation(SEGMENT, heading_span, data=view.metadata.serialize(), **captions)
        write_rows(self._flat, view.rows, offset, is_flat=True)
        if view.metadata.view == "text":
            self._add_simple_segmentation(view.text, offset)
        elif view.metadata.view == "target":
            self._target_offset = offset
            self._add_target_segments(view, offset)
        if answer and answer.shown:
            label, points = answer.shown
            is_confirmed = answer.teacher is not None
            self._add_annotation(GRADE, heading_span, label=label, points=f"{points:g}", confirmed=is_confirmed)
        for row in view.rows.get(ALIGNMENT, ()):
            self._add_alignment(row, offset)
        self._next_offset = offset + len(view.text) + len(SECTION_SEPARATOR)

    def _add_simple_segmentation(self, text: str, offset: int) -> None:
        """INCEpTION shows only text within sentences."""
        rows = {
            layer: [Row(*trim_span(text, *match.span())) for match in pattern.finditer(text)]
            for layer, pattern in ((SENTENCE, _SENTENCE_PATTERN), (TOKEN, _TOKEN_PATTERN))
        }
        write_rows(self._flat, rows, offset, is_flat=True)

    def _add_target_segments(self, view: ExportedView, offset: int) -> None:
        for begin, end, target_id in view.metadata.targets:
            marks = " + ".join(f"{points:g}" for position, points in view.metadata.marks if begin <= position <= end)
            if tokens := [row for row in view.rows[TOKEN] if begin <= row.begin and row.end <= end]:
                span = offset + tokens[0].begin, offset + tokens[-1].end
                name = replace_forbidden_characters(f"target {target_id or ''}")
                self._add_annotation(SEGMENT, span, name=name, note=f"{marks} points" if marks else None)

    def _add_alignment(self, row: Row, offset: int) -> None:
        assert row.governor
        answer_span = row.begin + offset, row.end + offset
        target_span = row.governor[0] + self._target_offset, row.governor[1] + self._target_offset
        for span in (answer_span, target_span):
            if span not in self._aligned_words:
                self._aligned_words[span] = self._add_annotation(ALIGNED_WORD, span)
        endpoints = {"Governor": self._aligned_words[target_span], "Dependent": self._aligned_words[answer_span]}
        self._add_annotation(ALIGNMENT, answer_span, **endpoints, **row.get_features(ALIGNMENT))

    def _add_annotation(self, layer: ProjectLayer, span: Span, /, **features: object) -> Annotation:
        self._flat.add(annotation := self._flat.typesystem.create(layer.name, begin=span[0], end=span[1], **features))
        return annotation
