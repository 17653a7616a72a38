"""`inception export`: answers as the documents, layers and tag sets of an INCEpTION project."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.grading.session import AnswerInputs, GradingOptions, GradingSession, PipelineSource
from cas_pipeline.assessment.outputs.xmi_directory import XmiDirectory
from cas_pipeline.assessment.readers import get_input_paths
from cas_pipeline.batch.cas_writer import TYPE_SYSTEM
from cas_pipeline.batch.csv_output import FAILURES_FILE, write_failure_list
from cas_pipeline.batch.inputs import SerializedCas, list_input_paths
from cas_pipeline.batch.tasks import Failure
from cas_pipeline.cas import Cas, read_provenance, write_xmi
from cas_pipeline.cas.sources import find_sources, is_cas_file
from cas_pipeline.errors import OptionRef, UserError, suggest_choice
from cas_pipeline.inception.checks import find_violations
from cas_pipeline.inception.flatten import LoadedAnswer, flatten_answers
from cas_pipeline.inception.schema import (
    FLAT_TYPES,
    GRADE,
    LAYER_FILE,
    LAYERS,
    SENTENCE,
    STATEMENT,
    TOKEN,
    ProjectLayer,
)
from cas_pipeline.io.outputs import list_earlier_results, open_output_directory
from cas_pipeline.layers.assessment import Grade
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.ontology import ConceptMention, Extraction, Requirement

DOCUMENT_DIRECTORY = "documents"
DOCUMENT_UNITS = ("question", "answer")


@dataclass
class ExportSummary:
    """The result of `export_answers`."""

    documents: list[Path] = field(default_factory=list)
    answers: int = 0
    """The number of exported answers."""
    failures: dict[str, str] = field(default_factory=dict)
    """The reason why an answer was omitted, by its id."""


def export_answers(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    out: str | Path,
    per: str = "question",
    blind: bool = False,
    pipeline: PipelineSource = None,
    **options: Unpack[GradingOptions],
) -> ExportSummary:
    """Write answers as documents for INCEpTION, with layers.json and TypeSystem.xml.

    The answers are graded first, unless all are graded CASes and no pipeline, model or setting is given.

    Args:
        inputs: Answer tables, corpora, CAS files or DataFrames.
        language: The language code. It may be omitted if the CASes or the model have one.
        out: The output directory. The documents go into its subdirectory `documents`.
        per: "question" or "answer", the unit that one document contains.
        blind: Whether to hide all grades from the annotators.
        pipeline: A built-in name, the path of a descriptor, or a `Pipeline`. By default the model's, or `standard`.
        **options: The options of `grade` for the pipeline, the workers and reading.

    Returns:
        The paths of the documents, the number of answers, and the answers that were omitted.

    Raises:
        UserError: An option or an input is invalid, or the output cannot be written.

    Example:
        >>> export_answers("answers.csv", "en", out="to-inception").failures
        {}
    """
    if per not in DOCUMENT_UNITS:
        suggestion = suggest_choice(per, DOCUMENT_UNITS)
        raise UserError(
            t"The value of {OptionRef('per')} cannot be '{per}'. {suggestion}", code="unknown-document-unit"
        )
    input_paths, names = list_input_paths(inputs, pipeline, options), [LAYER_FILE, TYPE_SYSTEM, FAILURES_FILE]
    with open_output_directory(out, "inception export", input_paths, names) as output:
        language = language or (None if options.get("model") else _read_language(inputs))
        session = GradingSession(pipeline, language, options)
        answers = session.read_answers(inputs)
        XmiDirectory(output).check_inputs(answers)
        directory = XmiDirectory(output, DOCUMENT_DIRECTORY, marker=LAYER_FILE)
        directory.check_inputs(answers)
        directory.writer.check_types("", FLAT_TYPES)
        failures: dict[str, Failure] = {}
        graded = answers
        if pipeline or options.get("model") or options.get("settings") or not all(map(_has_current_grade, answers)):
            results = session.grade_to_cas(answers)
            failures = {answer_id: result for answer_id, result in results.items() if isinstance(result, Failure)}
            graded = [
                replace(answer, stored_cas=cas)
                for answer in answers
                if isinstance(cas := results[answer.id], SerializedCas)
            ]
        labels = _collect_labels(answers, options.get("labels"))
        failures |= (refused := _write_project(graded, per, session.language, labels, blind, directory))
        write_failure_list(output, failures)
    causes = {answer_id: failure.cause for answer_id, failure in failures.items()}
    return ExportSummary(directory.written, len(graded) - len(refused), causes)


def _write_project(
    answers: Sequence[Answer], per: str, language: str, labels: dict[str, float], blind: bool, directory: XmiDirectory
) -> dict[str, Failure]:
    """Return the failures, by id, of the answers whose document INCEpTION would refuse."""
    layer_file, failures = _LayerFile(language, labels), dict[str, Failure]()
    directory.writer.add_types("", FLAT_TYPES)
    for stem, group in _group_answers(answers, per):
        path = directory.reserve_name(stem)
        name = Path(path).name
        flat = flatten_answers(group, name, language, _add_model_labels(labels, group), blind)
        if violations := find_violations(flat):
            cause = f"INCEpTION would refuse {name}: {'; '.join(violations[:3])}. Correct that in the input."
            failures |= {loaded.answer.id: Failure(cause, "invalid-inception-document") for loaded in group}
        else:
            directory.write(path, write_xmi(flat))
            layer_file.collect_tags(flat, group)
    directory.output.write(LAYER_FILE, layer_file.serialize())
    directory.remove_outdated()
    return failures


def _read_language(inputs: AnswerInputs) -> str | None:
    """Return the language of the first CAS file among `inputs`."""
    paths = [path for path in get_input_paths(inputs) if path.exists()]
    earlier_results = set().union(*map(list_earlier_results, paths))
    for source in find_sources(paths):
        if source.file not in earlier_results and is_cas_file(source.location):
            return source.load().language or None
    return None


def _load_answer(answer: Answer) -> LoadedAnswer:
    assert answer.stored_cas
    cas = answer.stored_cas.load()
    return LoadedAnswer(answer, cas, read_provenance(cas))


def _has_current_grade(answer: Answer) -> bool:
    """Return whether the answer has a stored CAS with a grade, and without stale annotations."""
    if not answer.stored_cas:
        return False
    _, cas, provenance = _load_answer(answer)
    is_complete = bool(cas.get_view("target").select(Token)) and bool(answer.judgement or cas.select(Grade))
    return is_complete and not any(provenance.iter_stale_layers(cas))


def _collect_labels(answers: Sequence[Answer], shares: Mapping[str, float] | None) -> dict[str, float]:
    label_set = LabelSet.from_answers(answers, shares)
    teacher_labels = [answer.judgement.label for answer in answers if answer.judgement]
    labels = [*map(label_set.get_label_for_share, (1, 0.5, 0)), *teacher_labels, *(shares or ())]
    return {label: share for label in dict.fromkeys(labels) if (share := label_set.get_share(label)) is not None}


def _add_model_labels(labels: dict[str, float], group: Sequence[LoadedAnswer]) -> dict[str, float]:
    """A stored model may predict labels that the input does not have."""
    label_set, grades = LabelSet(labels), (grade for loaded in group for grade in loaded.cas.select(Grade))
    return labels | {
        grade.label: grade.share for grade in grades if grade.label and label_set.get_share(grade.label) is None
    }


def _group_answers(answers: Sequence[Answer], per: str) -> Iterator[tuple[str, list[LoadedAnswer]]]:
    """Yield the stem and the answers of each document. Answers with differently annotated context are separated."""
    units: dict[object, list[Answer]] = defaultdict(list)
    for answer in answers:
        units[answer.question if per == "question" else answer.id].append(answer)
    for number, unit in enumerate(units.values(), 1):
        groups: dict[str, list[LoadedAnswer]] = defaultdict(list)
        for loaded in map(_load_answer, unit):
            groups["".join(view.metadata.serialize() for view in loaded.export_context())].append(loaded)
        stem = unit[0].id if per == "answer" else unit[0].question.id or f"question-{number}"
        yield from ((stem, group) for group in groups.values())


class _LayerFile:
    """The JSON file from which INCEpTION creates the layers and tag sets of a project."""

    def __init__(self, language: str, labels: Mapping[str, float]) -> None:
        self._language = language
        self._tags: dict[tuple[ProjectLayer, str], set[str]] = defaultdict(set, {(GRADE, "label"): set(labels)})

    def collect_tags(self, flat: Cas, answers: Sequence[LoadedAnswer]) -> None:
        for layer in LAYERS:
            for name in layer.tags:
                values = (getattr(annotation, name) for annotation in flat.select(layer.name))
                self._tags[layer, name].update(filter(None, values))
        # Without the ontology's concept names, annotators' statements would not match those of the rules.
        for loaded in answers:
            for concept_type in (ConceptMention, Extraction, Requirement):
                concepts = (annotation.concept for annotation in loaded.cas.select(concept_type.uima_name))
                self._tags[STATEMENT, "concept"].update(filter(None, concepts))

    def serialize(self) -> str:
        # Token is included because INCEpTION looks for a layer's attach type in the same file.
        return json.dumps([self._describe_layer(layer) for layer in LAYERS if layer is not SENTENCE], indent=2)

    def _describe_layer(self, layer: ProjectLayer) -> dict[str, object]:
        token_links = {
            other.token_feature: other.name for other in LAYERS if other.token_feature and not other.endpoint_type
        }
        attach_type = TOKEN.name if layer.token_feature else layer.endpoint_type
        features = token_links if layer is TOKEN else layer.features
        return {
            "name": layer.name,
            "uiName": layer.title,
            "type": "relation" if layer.endpoint_type else "span",
            "enabled": True,
            "built_in": layer.is_built_in,
            "readonly": layer.is_read_only,
            "attach_type": {"name": attach_type} if attach_type else None,
            "attach_feature": {"name": layer.token_feature, "layer": TOKEN.name} if layer.token_feature else None,
            "cross_sentence": not layer.is_built_in,
            "show_hover": True,
            "anchoring_mode": layer.anchoring,
            "overlap_mode": layer.overlap,
            "validation_mode": "NEVER" if layer is TOKEN else "ALWAYS",
            "features": [self._describe_feature(layer, *pair, rank) for rank, pair in enumerate(features.items())],
        }

    def _describe_feature(self, layer: ProjectLayer, name: str, range_: str, rank: int) -> dict[str, object]:
        return {
            "name": name,
            "uiName": name,
            "type": range_,
            "enabled": True,
            "visible": name not in layer.hidden_features,
            "required": False,
            "curatable": True,
            "multi_value_mode": "NONE",
            "link_mode": "NONE",
            "rank": rank,
            "tag_set": self._describe_tag_set(layer, name) if name in layer.tags else None,
        }

    def _describe_tag_set(self, layer: ProjectLayer, name: str) -> dict[str, object]:
        return {
            "name": f"cas-pipeline {layer.title} {name}",
            "language": self._language,
            "create_tag": layer.is_built_in or layer.has_open_tags,
            "tags": [{"tag_name": tag} for tag in sorted({*layer.tags[name], *self._tags[layer, name]})],
        }
