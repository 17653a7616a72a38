"""The conversion of an annotated flat document into the CASes of its answers."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.data.answers import Target as TargetAnswer
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.cas import INITIAL_VIEW, Annotation, Cas
from cas_pipeline.cas.descriptions import TypeDescriptions
from cas_pipeline.cas.formats.unicode import replace_forbidden_characters
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.cas.provenance.records import Author, Provenance
from cas_pipeline.cas.provenance.writing import write_provenance
from cas_pipeline.errors import UserError
from cas_pipeline.inception.authors import add_layer_record, restore_authors
from cas_pipeline.inception.grades import ImportedGrade, get_teacher_judgement, import_grade, restore_grade
from cas_pipeline.inception.rows import Row, Rows, hash_rows, read_rows, read_values, write_rows
from cas_pipeline.inception.schema import (
    ALIGNMENT,
    DEPENDENCY,
    GRADE,
    SPANS,
    STATEMENT,
    TRANSFERRED_LAYERS,
    DynamicAnnotation,
    ProjectLayer,
    Span,
)
from cas_pipeline.inception.sections import AnswerMetadata, AuthorRows, Section, read_sections
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import GoldGrade, Grade, Mark, Target
from cas_pipeline.layers.dkpro import Token


@dataclass(frozen=True, eq=False)
class ImportedAnswer:
    answer: Answer
    cas: Cas
    """It has a GoldGrade only if a person has graded it."""
    grade: ImportedGrade
    heading: Span
    """The span of its Grade in the flat document."""
    view_offsets: Mapping[str, int]
    """The offset of each of its views in the flat document."""
    changed_layers: frozenset[str]
    """The titles of the layers that the annotator has changed, in the answer or in its context."""


@dataclass(frozen=True)
class ImportedDocument:
    labels: Mapping[str, float]
    answers: list[ImportedAnswer]
    section_rows: list[Rows] = field(repr=False)
    omitted_annotations: list[str]
    """Descriptions of the annotations that an answer's CAS cannot represent."""


def unflatten_document(
    flat: Cas,
    types: TypeDescriptions = (),
    labels: Mapping[str, float] | None = None,
    sections: Sequence[Section] | None = None,
    lost_layers: Collection[ProjectLayer] = (),
) -> ImportedDocument:
    """Return the answers in `flat`, with the annotator's changes and their provenance.

    `types` and `labels` extend those of the export. `sections` replace those of a document without its Segment layer.
    `lost_layers` are missing for a technical reason, and do not count as deleted.
    """
    sections = sections or read_sections(flat)
    annotations = _SectionAnnotations(flat, sections)
    all_labels = {**sections[0].metadata.labels, **(labels or {})}
    builder = _AnswerBuilder(annotations, sections, all_labels, types, lost_layers)
    answers = [
        builder.build_answer(section, section.metadata.answer) for section in sections if section.metadata.answer
    ]
    return ImportedDocument(all_labels, answers, list(annotations.rows.values()), annotations.omitted)


class _SectionAnnotations:
    """The annotations of a flat document, by section."""

    def __init__(self, flat: Cas, sections: Sequence[Section]) -> None:
        self._sections, self._starts = sections, [section.heading[0] for section in sections]
        self.rows: dict[Section, dict[ProjectLayer, list[Row]]] = {
            section: {layer: [] for layer in TRANSFERRED_LAYERS} for section in sections
        }
        self.grades: dict[Section, list[DynamicAnnotation]] = {section: [] for section in sections}
        self.omitted: list[str] = []
        for layer in SPANS:
            for annotation in layer.select_from(flat):
                self._add_span(annotation, layer)
        for layer in (DEPENDENCY, ALIGNMENT):
            for relation in layer.select_from(flat):
                self._add_relation(relation, layer)
        for grade in GRADE.select_from(flat):
            section = sections[bisect_right(self._starts, grade.begin) - 1]
            self.grades[section].append(grade)
            if not section.metadata.answer:
                self.omitted.append(f"the Grade on '{grade.text:.40}', which is no answer")

    def _split_by_section(self, annotation: Annotation, layer: ProjectLayer) -> Iterator[tuple[Section, Row]]:
        first_index = bisect_right(self._starts, annotation.begin) - 1
        for section in self._sections[first_index : bisect_right(self._starts, annotation.end)]:
            if (begin := max(annotation.begin, section.begin)) < (end := min(annotation.end, section.end)):
                yield section, Row(begin - section.begin, end - section.begin, read_values(annotation, layer))

    def _add_span(self, annotation: DynamicAnnotation, layer: ProjectLayer) -> None:
        for section, row in self._split_by_section(annotation, layer):
            if layer is STATEMENT and not (annotation.concept and section.metadata.answer):
                reason = "is in no answer" if annotation.concept else "has no concept"
                self.omitted.append(f"the {layer.title} on '{annotation.text:.40}', which {reason}")
            else:
                self.rows[section][layer].append(row)

    def _add_relation(self, relation: DynamicAnnotation, layer: ProjectLayer) -> None:
        endpoints = [endpoint for endpoint in (relation.Dependent, relation.Governor) if endpoint is not None]
        located = [pair for endpoint in endpoints for pair in list(self._split_by_section(endpoint, layer))[:1]]
        if layer is ALIGNMENT:  # It may have been drawn in either direction.
            located.sort(key=lambda pair: pair[0].metadata.view != INITIAL_VIEW)
        if len(located) == 2:
            (section, dependent), (governor_section, governor) = located
            is_alignable = (section.metadata.view, governor_section.metadata.view) == (INITIAL_VIEW, "target")
            if is_alignable if layer is ALIGNMENT else section is governor_section:
                self.rows[section][layer].append(Row(*dependent[:2], read_values(relation, layer), governor[:2]))
                return
        words = " and ".join(f"'{endpoint.text:.40}'" for endpoint in endpoints)
        expected = "an answer and a target" if layer is ALIGNMENT else "two words of one text"
        self.omitted.append(f"the {layer.title} of {words}, which does not join {expected}")


@dataclass
class _AnswerBuilder:
    annotations: _SectionAnnotations
    sections: Sequence[Section]
    labels: Mapping[str, float]
    types: TypeDescriptions
    lost_layers: Collection[ProjectLayer]

    def __post_init__(self) -> None:
        self._context = {section.metadata.view: section for section in self.sections if not section.metadata.answer}
        self._changed_layers = {section: self._find_changed_layers(section) for section in self.sections}

    def _find_changed_layers(self, section: Section) -> set[ProjectLayer]:
        exported, rows = section.metadata.layers, self.annotations.rows[section]
        layers = (layer for layer in TRANSFERRED_LAYERS if layer.title in exported and layer not in self.lost_layers)
        return {layer for layer in layers if hash_rows(rows[layer]) != exported[layer.title][1]}

    def build_answer(self, answer_section: Section, metadata: AnswerMetadata) -> ImportedAnswer:
        grade = self._import_grade(answer_section, metadata)
        answer = self._create_answer(answer_section.text, metadata, grade.judgement)
        cas = self._create_views(answer)
        sections = [*self._context.values(), answer_section]
        annotated_sections = [section for section in sections if section.metadata.layers]
        for section in annotated_sections:
            rows = _restore_values(self.annotations.rows[section], section.metadata.values)
            write_rows(cas.get_view(section.metadata.view), rows, is_flat=False)
        _add_alignments(cas, self.annotations.rows[answer_section][ALIGNMENT])
        provenance = Provenance()
        for section in annotated_sections:
            self._restore_authors(cas, provenance, section)
        changed_layers = {layer.title for section in sections for layer in self._changed_layers[section]}
        view_offsets: dict[str, int] = {section.metadata.view: section.begin for section in sections}
        if metadata.model and not changed_layers:  # Otherwise the model's grade is stale.
            cas.add(model_grade := restore_grade(metadata.model, cas.get_view("target").select(Target)))
            record = add_layer_record(provenance, Layer(INITIAL_VIEW, Grade.uima_name), Author.ENGINE, [model_grade])
            input_types = (TEXT, *(layer.source_type for layer in TRANSFERRED_LAYERS))
            reads = tuple(Layer(view, type_name) for view in view_offsets for type_name in input_types)
            record.signature = replace(record.signature, reads=reads)
        if grade.is_changed:
            changed_layers.add(GRADE.title)
            add_layer_record(provenance, Layer(INITIAL_VIEW, GoldGrade.uima_name), Author.PERSON, cas.select(GoldGrade))
        write_provenance(cas, provenance)
        return ImportedAnswer(answer, cas, grade, answer_section.heading, view_offsets, frozenset(changed_layers))

    def _import_grade(self, section: Section, answer: AnswerMetadata) -> ImportedGrade:
        if GRADE in self.lost_layers:
            return ImportedGrade(get_teacher_judgement(answer))
        try:
            return import_grade(answer, self.annotations.grades[section], self.labels)
        except UserError as error:
            return ImportedGrade(None, error=error)

    def _create_answer(self, text: str, metadata: AnswerMetadata, judgement: Judgement | None) -> Answer:
        question_text, target_section = self._context["question"].text, self._context["target"]
        reading_text = self._context["text"].text if "text" in self._context else ""
        targets = tuple(
            TargetAnswer(target_id or "", target_section.text[begin:end])
            for begin, end, target_id in target_section.metadata.targets
        )
        question = Question(
            question_text,
            targets,
            reading_text,
            metadata.question_id,
            metadata.form,
            metadata.comprehension,
            metadata.kind,
            metadata.tolerance,
            metadata.required,
            metadata.wrong_answers,
            target_section.metadata.levels,
            target_section.metadata.criteria,
        )
        return Answer(
            metadata.id, question, text, metadata.student, metadata.max_score, judgement, target_id=metadata.target_id
        )

    def _create_views(self, answer: Answer) -> Cas:
        """The target view is restored from its section, because the targets' texts no longer have their point marks."""
        cas = create_answer_cas(answer, self.sections[0].metadata.language, self.types, verbatim=True)
        if not answer.question.targets:
            return cas
        target_view, target_section = cas.get_view("target"), self._context["target"]
        for annotation in (*target_view.select(Target), *target_view.select(Mark)):
            target_view.remove(annotation)
        target_view.sofa_string = target_section.text
        for begin, end, target_id in target_section.metadata.targets:
            target_view.add(Target(begin, end, "target", target_id))
        for offset, points in target_section.metadata.marks:
            target_view.add(Mark(offset, offset, points))
        return cas

    def _restore_authors(self, cas: Cas, provenance: Provenance, section: Section) -> None:
        metadata = section.metadata
        for layer, rows in read_rows(cas, metadata.view).items():
            if layer in self.lost_layers or layer.title not in metadata.layers:
                continue
            is_changed, author_name = layer in self._changed_layers[section], metadata.layers[layer.title][0]
            author = Author(author_name) if author_name in Author else None
            cas_layer = Layer(metadata.view, layer.source_type)
            if (exported := metadata.authors.get(layer.title)) is not None:
                restore_authors(provenance, cas_layer, rows, exported, author, is_changed)
            elif is_changed:  # Export format 1 does not record which rows are the annotator's.
                restore_authors(provenance, cas_layer, rows, [], Author.UNKNOWN, is_changed=False)
            elif author:
                editor = author if author is Author.PERSON else None
                restore_authors(provenance, cas_layer, rows, [AuthorRows(author, "", "")], editor, is_changed=False)


def _restore_values(rows: Rows, replaced_values: Sequence[tuple[int, str]]) -> Rows:
    """Restore the feature values in which the export has replaced characters."""
    originals: dict[object, str] = {
        (begin, replace_forbidden_characters(text)): text for begin, text in replaced_values
    }

    def restore_row(row: Row) -> Row:
        return row._replace(values=tuple(originals.get((row.begin, value), value) for value in row.values))

    return {layer: list(map(restore_row, layer_rows)) for layer, layer_rows in rows.items()} if originals else rows


def _add_alignments(cas: Cas, rows: Sequence[Row]) -> None:
    """An alignment without evidence counts as one between equal tokens or synonyms."""
    view = cas.get_view("target")
    for row in rows:
        answer_token, target_token = _find_token(cas, *row[:2]), row.governor and _find_token(view, *row.governor)
        if answer_token and target_token:
            targets = (target for target in view.select(Target) if target.begin <= target_token.begin < target.end)
            default_evidence = "token" if answer_token.text.casefold() == target_token.text.casefold() else "synonym"
            evidence, strength = str(row.values[0] or default_evidence), float(row.values[1] or 1.0)
            span = answer_token.begin, answer_token.end
            cas.add(TokenAlignment(*span, next(targets, None), answer_token, target_token, evidence, strength))


def _find_token(view: Cas, begin: int, end: int) -> Token | None:
    """Return the token that overlaps most with the span. The annotator may have split or merged the original."""
    overlapping = (token for token in view.select(Token) if token.begin < end and begin < token.end)
    return max(overlapping, key=lambda token: min(end, token.end) - max(begin, token.begin), default=None)
