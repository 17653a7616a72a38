"""The export and import of grades. A model's grade becomes a person's only if it is confirmed or changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.cas import Cas, StringArray, get_elements
from cas_pipeline.cas.formats.unicode import replace_forbidden_characters
from cas_pipeline.errors import UserError
from cas_pipeline.inception.schema import DynamicAnnotation
from cas_pipeline.inception.sections import AnswerMetadata, ModelGrade
from cas_pipeline.layers.assessment import Grade, Target
from cas_pipeline.layers.kinds import WrongAnswer

_COPIED_FEATURES = ("label", "share", "confidence", "review", "diagnosis", "kind", "evidence", "basis")
_EMPTY_GRADE = ("", None)


class ImportedGrade(NamedTuple):
    judgement: Judgement | None
    is_changed: bool = False
    """Whether the annotator has given, confirmed or withdrawn it."""
    error: UserError | None = None
    """Why the annotator's grade is invalid. The answer is then ungraded."""


def create_answer_metadata(answer: Answer, cas: Cas, blind: bool) -> AnswerMetadata:
    question, judgement = answer.question, answer.judgement
    model = next(map(_serialize_grade, cas.select(Grade)), None)
    shown = None
    if judgement and not blind:
        shown = judgement.label, judgement.score
    elif model and model.label and not blind:
        shown = model.label, min(round(model.share * answer.max_score, 2), answer.max_score)
    return AnswerMetadata(
        id=answer.id,
        question_id=question.id,
        student=answer.student,
        max_score=answer.max_score,
        target_id=answer.target_id,
        form=question.form,
        comprehension=question.comprehension,
        kind=question.kind,
        tolerance=question.tolerance,
        required=question.required,
        wrong_answers=tuple(wrong.value or "" for wrong in cas.get_view("target").select(WrongAnswer)),
        teacher=(judgement.label, judgement.score, judgement.has_label) if judgement else None,
        model=model,
        shown=(replace_forbidden_characters(shown[0]), float(f"{shown[1]:g}")) if shown else None,
    )


def _serialize_grade(grade: Grade) -> ModelGrade:
    return ModelGrade(
        **{name: getattr(grade, name) for name in _COPIED_FEATURES},
        missing=get_elements(grade.missing),
        target=grade.target.id if grade.target else None,
        review_reason=grade.reviewReason,
    )


def restore_grade(model: ModelGrade, targets: Sequence[Target]) -> Grade:
    return Grade(
        **{name: getattr(model, name) for name in _COPIED_FEATURES},
        missing=StringArray(list(model.missing)),
        target=next((target for target in targets if target.id == model.target), None),
        reviewReason=model.review_reason,
    )


def format_answer_note(answer: AnswerMetadata) -> str:
    notes = [f"max. {answer.max_score:g}"]
    if (model := answer.model) and answer.shown and not answer.teacher:
        notes += [f"model {model.confidence:.0%} sure", "review" if model.review else "", model.diagnosis or ""]
    return ", ".join(filter(None, notes))


def get_teacher_judgement(answer: AnswerMetadata) -> Judgement | None:
    return Judgement(*answer.teacher[:2], has_score=True, has_label=answer.teacher[2]) if answer.teacher else None


def import_grade(
    answer: AnswerMetadata, annotations: Sequence[DynamicAnnotation], labels: Mapping[str, float]
) -> ImportedGrade:
    """Interpret the Grade `annotations` in an answer's section. A changed value takes precedence over an exported one.

    Raises `UserError` if they contradict each other, or have an unknown label or invalid points.
    """
    shown_label, shown_points = answer.shown or _EMPTY_GRADE
    changed: set[tuple[str, float | None]] = set()
    confirmed: set[tuple[str, float | None]] = set()
    for annotation in annotations:
        label, points = (annotation.label or "").strip(), _parse_points(annotation.points)
        changed.add((label if label != shown_label else "", points if points != shown_points else None))
        if annotation.confirmed:
            confirmed.add((label, points))
    changed, confirmed = changed - {_EMPTY_GRADE}, confirmed - {_EMPTY_GRADE}
    if len(changed) > 1:
        raise UserError("The answer has several different grades. Delete all but one.", code="conflicting-grades")
    if not changed and answer.teacher and (confirmed or not answer.shown):
        return ImportedGrade(get_teacher_judgement(answer))
    if grades := changed or confirmed:
        return ImportedGrade(_create_judgement(*min(grades, key=repr), answer.max_score, labels), is_changed=True)
    return ImportedGrade(None, is_changed=answer.teacher is not None)


def _parse_points(text: str | None) -> float | None:
    try:
        return float(text.replace(",", ".")) if text and text.strip() else None
    except ValueError:
        raise UserError(
            t"The points, '{text:.40}', are not a number. Write one such as 1.5, or none.", code="invalid-points"
        ) from None


def _create_judgement(label: str, points: float | None, max_score: float, labels: Mapping[str, float]) -> Judgement:
    if points is not None and not 0 <= points <= max_score:
        raise UserError(
            t"The {points:g} points are not between 0 and the maximum of {max_score:g}. Correct them.",
            code="points-out-of-range",
        )
    effective_label = label or LabelSet(labels, labels).get_label_for_share((points or 0) / max_score)
    answer = Answer(
        "", Question("", ()), "", max_score=max_score, judgement=Judgement.from_parts(effective_label, points)
    )
    judgement = fill_labels_and_scores([answer], labels)[0].judgement
    assert judgement
    return replace(judgement, has_label=bool(label))
