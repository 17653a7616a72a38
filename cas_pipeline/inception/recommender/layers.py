"""The mapping of a requested layer to a type that the pipeline writes, and of its annotations to suggestions."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from cas_pipeline.assessment.data.labels import find_equivalent_label
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.cas import INITIAL_VIEW, Annotation, Cas, copy_cas
from cas_pipeline.cas.descriptions import TypeDescriptions
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.engine import Pipeline, Step
from cas_pipeline.errors import OptionRef, UserError, suggest_choice
from cas_pipeline.inception.recommender.messages import Metadata
from cas_pipeline.inception.recommender.suggestions import Suggestion
from cas_pipeline.inception.schema import GRADE, RELATION_FEATURES, TRANSFERRED_LAYERS, Span
from cas_pipeline.inception.sections import is_flat
from cas_pipeline.inception.unflatten import ImportedAnswer, unflatten_document
from cas_pipeline.layers.assessment import Grade

_SOURCE_TYPES = frozendict(
    {layer.name: layer.source_type for layer in TRANSFERRED_LAYERS} | {GRADE.name: Grade.uima_name}
)
_SCORE_FEATURES = ("confidence", "strength")
_ENDPOINT_FEATURES = (RELATION_FEATURES, ("targetUnit", "answerUnit"))


@dataclass(frozen=True)
class DocumentPart:
    """A CAS for the pipeline: one answer of a flat document, or a copy of any other document."""

    cas: Cas
    view_offsets: Mapping[str, int]
    imported: ImportedAnswer | None = None
    labels: Collection[str] = ()

    def get_document_span(self, annotation: Annotation) -> Span:
        offset = self.view_offsets[annotation.sofa.sofaID]
        return annotation.begin + offset, annotation.end + offset


@dataclass(frozen=True)
class SourceLayer:
    """The type and the feature from which a requested layer is filled."""

    type_name: str
    feature: str
    writers: tuple[Step, ...]
    last_step_key: str
    """The last step that writes the type, or one of its features such as Grade.diagnosis."""
    is_grade: bool

    def split_document(self, document: Cas, types: TypeDescriptions) -> list[DocumentPart]:
        """Return new CASes with the pipeline's `types`. The custom layers of an export apply only to flat documents."""
        if is_flat(document):
            flat = unflatten_document(document, types)
            return [DocumentPart(answer.cas, answer.view_offsets, answer, flat.labels) for answer in flat.answers]
        if self.type_name in _SOURCE_TYPES.values() and self.type_name not in _SOURCE_TYPES:
            return []
        return [DocumentPart(copy_cas(document, document.typesystem), {INITIAL_VIEW: 0})]

    def iter_suggestions(self, part: DocumentPart, prediction: GradePrediction | None) -> Iterator[Suggestion]:
        engines = " and ".join(dict.fromkeys(type(step.engine).__name__ for step in self.writers))
        for view in part.view_offsets:
            for structure in Layer(view, self.type_name).get_structures(part.cas):
                if isinstance(structure, Grade) and part.imported and prediction:
                    yield self._suggest_grade(structure, prediction, part.imported, part.labels)
                elif isinstance(structure, Annotation):
                    yield self._suggest_annotation(structure, part, f"By {engines}.")

    def _suggest_annotation(self, annotation: Annotation, part: DocumentPart, explanation: str) -> Suggestion:
        value = getattr(annotation, self.feature)
        score = next((getattr(annotation, name) for name in _SCORE_FEATURES if hasattr(annotation, name)), None)
        for names in _ENDPOINT_FEATURES:
            governor, dependent = (getattr(annotation, name, None) for name in names)
            if governor is not None and dependent is not None:
                governor_span = part.get_document_span(governor)
                return Suggestion(part.get_document_span(dependent), value, score, explanation, governor_span)
        return Suggestion(part.get_document_span(annotation), value, score, explanation)

    def _suggest_grade(
        self, grade: Grade, prediction: GradePrediction, imported: ImportedAnswer, labels: Collection[str]
    ) -> Suggestion:
        answer, score = imported.answer, prediction.score or 0
        points, label = f"{round(score, 2):g}", prediction.label and find_equivalent_label(prediction.label, labels)
        # For a graded answer, the diagnosis "correct" may refer to the annotator's grade instead of the suggested one.
        diagnosis = "" if answer.judgement and prediction.diagnosis == "correct" else prediction.diagnosis
        sentences = (
            f"{points} of {answer.max_score:g} points",
            diagnosis and f"Diagnosis: {diagnosis}",
            prediction.missing and f"Missing: {prediction.missing}",
            prediction.review_reason and f"Please review: {prediction.review_reason.value}",
        )
        explanation = " ".join(f"{sentence.rstrip('.')}." for sentence in sentences if sentence)
        values = {"label": label, "points": points, "share": score / answer.max_score, "review": prediction.review}
        value = values.get(self.feature, getattr(grade, self.feature, None))
        return Suggestion(imported.heading, value, prediction.confidence, explanation)


class LayerMapping:
    """`layers` maps a project's custom layers to "Type:feature". Others are filled from the type of the same name."""

    def __init__(self, pipeline: Pipeline, layers: Mapping[str, str]) -> None:
        self._pipeline = pipeline
        self._custom_sources = {layer: self._resolve_feature(source) for layer, source in layers.items()}

    def _resolve_feature(self, name: str) -> tuple[str, str]:
        written_types = {layer.type for step in self._pipeline.steps for layer in step.writes} - {TEXT}
        choices = {
            Layer("", type_name, feature.name): (type_name, feature.name)
            for type_name in sorted(written_types)
            for feature in self._pipeline.typesystem.get_type(type_name).features
        }
        choices_by_short_name = {layer.short_name.replace(".", ":"): pair for layer, pair in choices.items()}
        if source := choices_by_short_name.get(name) or choices.get(Layer.parse("", name)):
            return source
        pipeline, suggestion = self._pipeline.name, suggest_choice(name, choices_by_short_name)
        raise UserError(
            t"In {OptionRef('layers')}: the pipeline '{pipeline}' writes no '{name}'. {suggestion}",
            code="unknown-source-layer",
        )

    def find_source(self, metadata: Metadata) -> SourceLayer | None:
        """Return None if the pipeline does not write the requested layer and feature."""
        default = _SOURCE_TYPES.get(metadata.layer, metadata.layer), metadata.feature
        type_name, feature = self._custom_sources.get(metadata.layer, default)
        type_system = self._pipeline.typesystem
        subtypes = type_system.get_subtype_names(type_name)
        outputs = [(step, layer) for step in self._pipeline.steps for layer in step.writes if layer.type in subtypes]
        writers = tuple(step for step, layer in outputs if not layer.feature)
        if not writers or not (type_system.get_type(type_name).get_feature(feature) or type_name == Grade.uima_name):
            return None
        is_grade = type_name in type_system.get_subtype_names(Grade.uima_name)
        return SourceLayer(type_name, feature, writers, outputs[-1][0].key, is_grade)
