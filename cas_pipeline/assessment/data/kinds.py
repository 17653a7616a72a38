"""The names of question kinds, and a teacher's corrections of the column `kind` in a grade table.

The column `kind_source` records what was written into `kind` and where it came from, as in `inferred: number`. A cell
of `kind` that differs from it is a correction.
"""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path

from cas_pipeline.assessment.data.answers import Answer, KindCorrection, Question
from cas_pipeline.engine import Pipeline
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.tables.cells import is_missing, normalize_header
from cas_pipeline.notes import add_note
from cas_pipeline.text import collapse_whitespace

DEFAULT_KIND = "meaning"
"""The kind that needs no engine of its own."""

_ALIASES_BY_KIND = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))
BUILT_IN_KINDS = tuple(_ALIASES_BY_KIND)
_KINDS_BY_NAME = frozendict(
    (normalize_header(name), kind) for kind, aliases in _ALIASES_BY_KIND.items() for name in (kind, *aliases)
)
_UNSTATED_NAMES = frozenset({"", "auto", "automatic", "automatisch", "otomatik"})
_MISSPELLING_CUTOFF = 0.82
"""Above the similarity of first names to kinds, such as Lisa to list and Tarik to tarih."""


class KindSource(StrEnum):
    INFERRED = "inferred"
    IMPLIED = "implied"
    """By `tolerance` or `required`."""
    KEY = "key"
    TEACHER = "teacher"
    """Corrected in a grade table."""


def list_engine_kinds(pipeline: Pipeline) -> tuple[str, ...]:
    """Return the class attribute `kind` of each engine of `pipeline` that has one."""
    kinds = (getattr(type(step.engine), "kind", None) for step in pipeline.steps)
    return tuple(kind for kind in kinds if isinstance(kind, str))


def parse_kind(cell: str, custom_kinds: Iterable[str] = ()) -> str:
    """Return the kind that `cell` names, an empty string if it states none, or else the unknown name as written."""
    if is_missing(cell) or (name := normalize_header(cell)) in _UNSTATED_NAMES:
        return ""
    matches = (kind for kind in custom_kinds if normalize_header(kind) == name)
    return next(matches, None) or _KINDS_BY_NAME.get(name) or collapse_whitespace(cell)


def find_similar_kind(name: str, custom_kinds: Iterable[str] = ()) -> str:
    """Return the kind that `name` is a name or a misspelling of, or an empty string."""
    kinds = {**_KINDS_BY_NAME, **{normalize_header(kind): kind for kind in custom_kinds}}
    matches = get_close_matches(normalize_header(name[:50]), kinds, 1, _MISSPELLING_CUTOFF)
    return kinds[matches[0]] if matches else ""


def check_kind(kind: str, custom_kinds: Collection[str], location: str) -> None:
    """Raise `UserError` if `kind`, a result of `parse_kind`, is neither empty, built in nor among `custom_kinds`."""
    if kind not in ("", *BUILT_IN_KINDS, *custom_kinds):
        hint = suggest_choice(find_similar_kind(kind, custom_kinds) or kind[:50], {*BUILT_IN_KINDS, *custom_kinds})
        remedy = "Correct the cell, or empty it to have the kind inferred."
        raise UserError(t"The kind '{kind:.60}' is unknown. {hint}", location, code="unknown-kind", remedy=remedy)


def check_pipeline_kinds(answers: Sequence[Answer], pipeline: Pipeline) -> None:
    """Reject a correction to an unknown kind, and add a note about settings that no engine of `pipeline` reads."""
    engine_kinds = list_engine_kinds(pipeline)
    for correction in dict.fromkeys(answer.kind_correction for answer in answers):
        if correction and correction.is_new:
            check_kind(correction.kind, engine_kinds, correction.source)
    stated_kinds = {answer.question.effective_kind for answer in answers}
    if missing_kinds := sorted(stated_kinds.difference(engine_kinds, ("", DEFAULT_KIND))):
        add_note(
            f"The pipeline '{pipeline.name}' has no engine for these kinds, so they have no effect on the grades: "
            f"{', '.join(missing_kinds)}. A stored model keeps the engines that it was trained with."
        )
    elif not engine_kinds and any(answer.question.wrong_answers for answer in answers):
        add_note(f"The pipeline '{pipeline.name}' has no engines for kinds, and may ignore the known wrong answers.")


def get_kind_source(answer: Answer) -> KindSource:
    if answer.question.kind:
        return KindSource.TEACHER if answer.kind_correction else KindSource.KEY
    return KindSource.IMPLIED if answer.question.effective_kind else KindSource.INFERRED


def read_kind_cells(
    kind_cell: str | None, source_cell: str, location: str, custom_kinds: Collection[str] = ()
) -> tuple[str, KindCorrection | None]:
    """Return the kind that the key stated for a grade table's row, and the teacher's correction.

    `kind_cell` is None if the column was deleted, which is no edit.
    """
    source, _, written_name = source_cell.strip().partition(": ")
    written_kind = parse_kind(written_name, custom_kinds) if source in KindSource else ""
    kind = written_kind if kind_cell is None else parse_kind(kind_cell, custom_kinds)
    stated_kind = written_kind if source == KindSource.KEY and kind else ""
    if kind != written_kind or source == KindSource.TEACHER:
        return stated_kind, KindCorrection(kind, location, is_new=kind != written_kind)
    return stated_kind, None


def apply_kind_corrections(
    answers: Sequence[Answer], corrections: Iterable[tuple[Question, KindCorrection]] = ()
) -> list[Answer]:
    """Return `answers` with the kind that any of their own or of the further `corrections` gives their question."""
    candidates: dict[Question, list[KindCorrection]] = defaultdict(list)
    own_corrections = [(answer.question, answer.kind_correction) for answer in answers if answer.kind_correction]
    for question, correction in (*own_corrections, *corrections):
        candidates[question].append(correction)
    selected = {question: _select_correction(question, versions) for question, versions in candidates.items()}
    # A withdrawal restores the key's kind, unless a previous call has replaced that.
    replaced = {question for question, correction in own_corrections if correction.kind == question.kind}
    questions = {
        question: replace(question, kind=correction.kind or ("" if question in replaced else question.kind))
        for question, correction in selected.items()
    }
    return [_correct_answer(answer, questions, selected) for answer in answers] if selected else list(answers)


def _correct_answer(
    answer: Answer, questions: Mapping[Question, Question], corrections: Mapping[Question, KindCorrection]
) -> Answer:
    if not (correction := corrections.get(answer.question)):
        return answer
    return replace(answer, question=questions[answer.question], kind_correction=correction if correction.kind else None)


def _select_correction(question: Question, corrections: Sequence[KindCorrection]) -> KindCorrection:
    """A new edit overrides those of earlier runs, and a new kind overrides emptied cells."""
    latest = [correction for correction in corrections if correction.is_new] or corrections
    first, *others = [correction for correction in latest if correction.kind] or latest
    for other in others:
        if other.kind != first.kind:
            name, here, there, other_source = question.id or question.text, other.kind, first.kind, first.source
            raise UserError(
                t"The kind of '{name:.60}' is '{here:.60}' here, but '{there:.60}' in {other_source}.",
                other.source,
                code="conflicting-kinds",
                remedy="A question has one kind. Make the two agree.",
            )
    return first
