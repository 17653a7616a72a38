"""grades.csv and grades.xlsx: one row for each answer, which a teacher can correct and feed back."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from typing import Any

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.grade_basis import describe_change, format_basis_cell
from cas_pipeline.assessment.data.history import format_history
from cas_pipeline.assessment.data.kinds import get_kind_source
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.feedback import Feedback
from cas_pipeline.assessment.grading.prediction import GradePrediction, adapt_criteria, decide_review
from cas_pipeline.assessment.readers.gold_statements import GOLD_STATEMENTS_COLUMN, format_statements
from cas_pipeline.assessment.readers.question_versions import format_key_cells
from cas_pipeline.assessment.readers.rubrics.cells import format_rubric_cells
from cas_pipeline.assessment.readers.rubrics.headers import CRITERION_RESULT_COLUMN, parse_rubric_header
from cas_pipeline.assessment.readers.tables import FEEDBACK_COLUMN, RESULT_COLUMNS
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name

type Row = Mapping[str, Any]
"""The values of one row of the grades or the totals, by column name."""


def build_grade_rows(
    answers: Sequence[Answer], predictions: Sequence[GradePrediction], step: float | None = None
) -> list[dict[str, Any]]:
    """Return the rows of grades.csv, all with the same columns. `step` rounds the model's scores, never a teacher's."""
    validate_step(step)
    has_feedback = any(prediction.feedback for prediction in predictions)
    result_columns = {**RESULT_COLUMNS, FEEDBACK_COLUMN: FEEDBACK_COLUMN} if has_feedback else RESULT_COLUMNS
    input_rows = _build_input_rows(answers, result_columns)
    # A row that has failed, or that the model has not graded, takes the kind from another row of its question.
    kinds = {
        answer.question: prediction.kind
        for answer, prediction in zip(answers, predictions, strict=True)
        if prediction.kind
    }
    criterion_count = max((len(prediction.criteria) for prediction in predictions), default=0)
    teacher_labels = [answer.judgement.label for answer in answers if answer.judgement]
    labels = LabelSet(used=[*teacher_labels, *(prediction.label for prediction in predictions if prediction.label)])
    rows = []
    for answer, cells, prediction in zip(answers, input_rows, predictions, strict=True):
        kind = answer.question.effective_kind or kinds.get(answer.question, "")
        rounded = _round_prediction(prediction, step, answer.max_score, labels)
        results = _build_result_cells(answer, rounded, kind, has_feedback, criterion_count)
        rows.append({"id": answer.id, **cells, **results})
    return rows


def _build_input_rows(answers: Sequence[Answer], result_columns: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Yield the input columns of each answer, all with the same names. The rubric stands before the column `answer`."""
    rubrics = {question: format_rubric_cells(question) for question in {answer.question for answer in answers}}
    rubric_columns = sorted({column for cells in rubrics.values() for column in cells})
    spellings: dict[str, str] = {}

    @cache
    def get_column_name(name: str) -> str:
        is_reserved = parse_rubric_header(name) or CRITERION_RESULT_COLUMN.fullmatch(name)
        name = f"input_{name}" if rubric_columns and is_reserved else name
        return spellings.setdefault(normalize_column_name(name), name)

    rows = [
        {get_column_name(name): cell for name, cell in get_input_cells(answer, result_columns)} for answer in answers
    ]
    names, index = list(spellings.values()), list(spellings).index("answer") if rubric_columns else 0
    names[index:index] = (column.name for column in rubric_columns)
    blank_cells = dict.fromkeys(names, "")
    for answer, row in zip(answers, rows, strict=True):
        yield blank_cells | row | {column.name: cell for column, cell in rubrics[answer.question].items()}


def validate_step(step: float | None) -> None:
    if step is not None and not 0 < step < math.inf:
        raise UserError(t"{OptionRef('step')} must be above 0, such as 0.5, not {step:g}.", code="invalid-step")


def get_input_cells(answer: Answer, result_columns: Mapping[str, str] = RESULT_COLUMNS) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each input column of `answer`. Names among `result_columns` get a prefix."""
    keys = set(map(normalize_column_name, answer.columns))
    if "answer" not in keys:
        yield from _build_input_cells(answer)
    if answer.student_id and normalize_column_name("student_id") not in keys:
        yield "student_id", answer.student_id
    for name, cell in answer.columns.items():
        key = normalize_column_name(name)
        if key == "id" and cell.strip() not in ("", answer.id):
            yield "input_id", cell
        elif key not in ("id", "label", "score"):
            yield f"input_{result_columns[key]}" if key in result_columns else name, cell


def _build_input_cells(answer: Answer) -> Iterator[tuple[str, str]]:
    """Yield the columns that are needed to read back an answer that came from a corpus."""
    question, second = answer.question, answer.second_judgement
    identity = {"question_id": question.id, "student": answer.student}
    yield from ({name: cell for name, cell in identity.items() if cell} | format_key_cells(question)).items()
    yield "answer", answer.text
    if answer.max_score != 1 or question.has_rubric:
        yield "max_score", format_cell(answer.max_score)
    if second and second.has_label:
        yield "label_2", second.label
    if second and second.has_score:
        yield "score_2", format_cell(second.score)
    if answer.statements:
        yield GOLD_STATEMENTS_COLUMN, format_statements(answer.statements, answer.plain_text)


def _round_prediction(
    prediction: GradePrediction, step: float | None, max_score: float, labels: LabelSet
) -> GradePrediction:
    """A label that contradicts the rounded score follows it, since the row could not be confirmed otherwise."""
    label, score = prediction.label, round_score(prediction.score, None if prediction.is_exact else step, max_score)
    if label and score != prediction.score and (labels.get_share(label), score) in ((1, 0), (0, max_score)):
        label = labels.get_label_for_share(1.0 if score else 0.0)
    return replace(prediction, label=label, score=score)


def _build_result_cells(
    answer: Answer, prediction: GradePrediction, kind: str, has_feedback: bool, criterion_count: int
) -> Row:
    judgement, score = answer.latest_judgement, prediction.score
    review_reason = decide_review(answer, prediction)
    prediction = adapt_criteria(prediction, judgement.score if judgement else score, answer.max_score)
    return {
        "label": judgement.label if judgement else prediction.label or "",
        "score": judgement.score if judgement else score,
        "confidence": None if prediction.confidence is None else round(float(prediction.confidence), 4),
        "review": review_reason is not None,
        "review_reason": describe_change(answer) or (review_reason.value if review_reason else ""),
        "grade_next": prediction.grade_next,
        "answer_group": prediction.answer_group,
        "kind": kind,
        "evidence": "" if judgement and judgement.score >= answer.max_score else prediction.evidence,
        "diagnosis": prediction.diagnosis,
        "missing": prediction.missing,
        **({FEEDBACK_COLUMN: "\n".join((prediction.feedback or Feedback()).format_lines())} if has_feedback else {}),
        **dict(_iter_criterion_cells(answer, prediction, criterion_count)),
        "graded_by": "teacher" if judgement else "model",
        "model_label": prediction.label or "",
        "model_score": score,
        "error": prediction.error,
        "history": format_history((*answer.previous_judgements, judgement)),
        "graded_against": format_basis_cell(answer),
        "kind_source": f"{get_kind_source(answer)}: {kind}" if kind else "",
    }


def _iter_criterion_cells(
    answer: Answer, prediction: GradePrediction, criterion_count: int
) -> Iterator[tuple[str, object]]:
    """Yield the columns of `CRITERION_RESULT_COLUMN`. They are blank beyond the criteria of the answer's question."""
    for number, outcome in zip_longest(range(1, criterion_count + 1), prediction.criteria):
        yield f"criterion_{number}_met", outcome.met if outcome else None
        yield f"criterion_{number}_evidence", answer.plain_text[slice(*outcome.evidence_span)] if outcome else ""


def round_score(score: float | None, step: float | None, maximum: float) -> float | None:
    """Round half up to a multiple of `step`, as teachers do. `maximum` stays, even if `step` does not divide it."""
    if score is None or math.isnan(score):
        return None
    if step and score < maximum:
        score = math.floor(round(score / step, 9) + 0.5) * step
    return min(max(round(float(score), 4), 0.0), maximum)
