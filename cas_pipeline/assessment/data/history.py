"""Distinguishes a teacher's edits in a grade table from the values that `grade` wrote.

The `history` column lists a row's judgements, oldest first, with derived parts in brackets:
`ungraded > falsch [0] (by AK)`. It is part of the row, so copying, sorting or converting the file preserves it.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cas_pipeline.assessment.data.answers import GradeBasis, Judgement
from cas_pipeline.assessment.data.grade_basis import REASON_PREFIX, UNCONFIRMED_PREFIX, UNKNOWN_KEY, parse_basis
from cas_pipeline.assessment.data.labels import get_canonical_label
from cas_pipeline.assessment.data.normalization import is_resaved
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import MISSING_MARKERS, fold_text, format_cell, normalize_column_name, parse_number

type History = tuple[Judgement | None, ...]
type RowCells = Mapping[str, str]

_ENTRY = re.compile(
    r"(?:\[(?P<derived>.+)\]|(?P<label>.+)) (?P<bracket>\[)?(?P<score>[0-9.e+-]+)\]?(?: \(by (?P<grader>[^()]+)\))?"
)
_MODEL_NAMES = ("model", "modell")
_CONFIRMATIONS = ("ok", "confirmed", "bestatigt", "onaylandi")


def format_history(judgements: Sequence[Judgement | None]) -> str:
    entries = (
        format_judgement(entry) + (f" (by {entry.grader})" if entry and entry.grader else "") for entry in judgements
    )
    return " > ".join(entries) if any(judgements) else ""


def format_judgement(judgement: Judgement | None) -> str:
    if judgement is None:
        return "ungraded"
    label, score = judgement.label, format_cell(float(judgement.score))
    return f"{label if judgement.has_label else f'[{label}]'} {score if judgement.has_score else f'[{score}]'}"


def parse_label(cell: str) -> str:
    label = " ".join(cell.replace("\0", "").split())
    return "" if label.casefold() in MISSING_MARKERS else label


def read_history(row: RowCells, row_basis: GradeBasis, source: str) -> History:
    """Return all judgements of a grade table's row. The last is the current one; None if the grade is the model's.

    Args:
        row: The cells by column key.
        row_basis: The key and maximum in the row's own cells, which an edit or a confirmation refers to.
        source: The file and row, for error messages.
    """
    *previous, saved = _parse_history(row.get("history", ""), source)
    if saved:
        saved = replace(saved, basis=_read_saved_basis(row, row_basis, source))
    current = _read_saved_row(row, saved, source) if saved else _read_model_row(row, source)
    if current is saved:
        return *previous, saved
    if current:
        # If the history was deleted, the other cells still tell that the judgement is not new.
        basis = row_basis if saved or _is_confirmed(row) else _read_saved_basis(row, row_basis, source)
        if basis != row_basis and current.score > basis.max_score:
            basis = GradeBasis(row_basis.max_score, UNKNOWN_KEY)
        current = replace(current, basis=basis, grader=_get_grader_name(row))
    return *previous, saved, current


def _read_model_row(row: RowCells, source: str) -> Judgement | None:
    edits = _find_edits(row, row.get("model_label", ""), row.get("model_score", ""), source)
    graded_by = fold_text(parse_label(row.get("graded_by", "")))
    is_claimed = graded_by not in ("", *_MODEL_NAMES) or _is_confirmed(row)
    return _create_judgement(row, *edits, source) if any(edits) or is_claimed else None


def _read_saved_row(row: RowCells, saved: Judgement, source: str) -> Judgement | None:
    """Return `saved` itself if the row is unedited, and a copy of it if the teacher has confirmed it."""
    label_edited, score_edited = _find_edits(row, saved.label, format_cell(saved.score), source)
    label = parse_label(row.get("label", saved.label))
    is_synonym = get_canonical_label(label) == get_canonical_label(saved.label) != "incorrect"
    # A synonym keeps the teacher's points, except that a synonym of 'incorrect' means none.
    if label_edited and not score_edited and is_synonym:
        return replace(saved, label=label, has_label=True)
    if label_edited or score_edited:
        return _create_judgement(row, label_edited, score_edited, source)
    if fold_text(row.get("graded_by", "")) in _MODEL_NAMES:
        differs = any(_find_edits(row, row.get("model_label", ""), row.get("model_score", ""), source))
        return saved if differs else None
    return replace(saved) if _is_confirmed(row) or _get_grader_name(row) else saved


def _read_saved_basis(row: RowCells, row_basis: GradeBasis, source: str) -> GradeBasis:
    """Return the basis in `graded_against`. Without that cell it is `row_basis`, unless the row is flagged."""
    if basis := parse_basis(parse_label(row.get(normalize_column_name("graded_against"), "")), source):
        return basis
    is_flagged = row.get(normalize_column_name("review_reason"), "").startswith(REASON_PREFIX)
    return GradeBasis(row_basis.max_score, UNKNOWN_KEY) if is_flagged else row_basis


def _is_confirmed(row: RowCells) -> bool:
    """Return whether the row was written with `review` true, and the teacher has set it to false."""
    reason, basis = (
        parse_label(row.get(normalize_column_name(name), "")) for name in ("review_reason", "graded_against")
    )
    review = row.get("review", "")
    is_cleared = get_canonical_label(review) == "incorrect" or fold_text(review) in _CONFIRMATIONS
    return is_cleared and (bool(reason) or basis.startswith(UNCONFIRMED_PREFIX))


def _get_grader_name(row: RowCells) -> str:
    """Return what was typed into `graded_by`, without the characters that delimit it in `history`."""
    name = parse_label(re.sub(r"[()>]", " ", row.get("graded_by", "")))
    return "" if fold_text(name) in ("teacher", *_MODEL_NAMES) else name[:60].rstrip()


def _find_edits(row: RowCells, label: str, score: str, source: str) -> tuple[bool, bool]:
    """Return whether the row's label differs from `label`, and its score from `score`. A deleted column is no edit."""
    label_edited = not is_resaved(parse_label(row.get("label", label)), parse_label(label))
    if row.get("score", score) == score:
        return label_edited, False
    new, old = parse_number(row["score"], "score", source), parse_number(score, "model_score", source)
    return label_edited, new != old and (new is None or old is None or not math.isclose(new, old, abs_tol=1e-6))


def _create_judgement(row: RowCells, label_edited: bool, score_edited: bool, source: str) -> Judgement | None:
    """If only one of label and score was edited, the other is left to be derived from it."""
    label = parse_label(row.get("label", ""))
    if label_edited and label and not score_edited:
        return Judgement.from_parts(label)
    score = parse_number(row.get("score", ""), "score", source)
    return Judgement.from_parts("" if score_edited and score is not None and not label_edited else label, score)


def _parse_history(cell: str, source: str) -> History:
    if not parse_label(cell):
        return (None,)
    return tuple(_parse_entry(entry, source) for entry in cell.strip().split(" > "))


def _parse_entry(text: str, source: str) -> Judgement | None:
    if text == "ungraded":
        return None
    if not (entry := _ENTRY.fullmatch(text)):
        raise UserError(
            t"The history '{text:.60}' was edited. Empty that cell; correct label or score only.",
            source,
            code="malformed-history",
        )
    label, score = entry["label"] or entry["derived"], parse_number(entry["score"], "history", source) or 0.0
    return Judgement(label, score, not entry["bracket"], bool(entry["label"]), grader=entry["grader"] or "")
