"""Unifies the versions of a question in several inputs, of which one lacks the id, the targets or the rubric."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question
from cas_pipeline.assessment.data.grade_basis import compute_basis
from cas_pipeline.assessment.data.normalization import normalize_cell_text
from cas_pipeline.assessment.readers.columns import is_key_column
from cas_pipeline.assessment.readers.settings import format_question_settings
from cas_pipeline.assessment.readers.students import get_cell
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name, normalize_header
from cas_pipeline.io.tables.grid import Row, parse_location
from cas_pipeline.notes import add_note

_ADOPTED_FIELDS = ("id", "text", "targets", "levels", "criteria")
"""Versions are unified only if one of them lacks one of these, or lacks both the targets and the max_score."""
_MAX_SCORE_HEADERS = (normalize_header("max_score"),)


class _Version(NamedTuple):
    question: Question
    max_score: float | None
    """None if neither a cell nor a rubric gives it."""


def unify_questions(answers: Sequence[Answer]) -> list[Answer]:
    """Return `answers` with one complete version of each question that several inputs have without contradiction.

    Grades from last year's table then refer to this year's question, and train its grader.
    """
    tables = [parse_location(answer.source).table for answer in answers]
    if len(set(tables)) < 2:
        return list(answers)
    versions = list(map(_get_version, answers))
    sources: dict[_Version, set[str]] = defaultdict(set)
    for version, table in zip(versions, tables, strict=True):
        sources[version].add(table)
    # The question in a stored CAS cannot be replaced.
    stored = {answer.question for answer in answers if answer.stored_cas}
    replacements: dict[_Version, _Version] = {}
    for group in _group_versions(sources):
        group_tables = [table for version in group for table in sources[version]]
        is_ambiguous = len(group_tables) > len(set(group_tables))
        merged = None if is_ambiguous else _merge_versions(group)
        if merged and all(version.question == merged.question for version in group if version.question in stored):
            replacements |= dict.fromkeys(group, merged)
            _note_completed_versions(group, merged, sources)
    return [
        _apply_version(answer, replacements[version]) if version in replacements else answer
        for answer, version in zip(answers, versions, strict=True)
    ]


def _get_version(answer: Answer) -> _Version:
    is_default = answer.max_score == 1 and not answer.question.has_rubric and not get_cell(answer, _MAX_SCORE_HEADERS)
    return _Version(answer.question, None if is_default else answer.max_score)


def _group_versions(versions: Collection[_Version]) -> Iterator[list[_Version]]:
    """Yield the versions with the same wording. One without a wording is found by its id."""
    texts_by_id: dict[str, set[str]] = defaultdict(set)
    for question, _ in versions:
        texts_by_id[question.id].update([normalize_cell_text(question.text)] if question.text else [])
    groups: dict[Hashable, list[_Version]] = defaultdict(list)
    for version in versions:
        question = version.question
        texts = {normalize_cell_text(question.text)} if question.text else texts_by_id[question.id]
        if question.text or question.id:
            groups[min(texts) if len(texts) == 1 else ("id", question.id)].append(version)
    return (group for group in groups.values() if len(group) > 1)


def _merge_versions(versions: Sequence[_Version]) -> _Version | None:
    """Return the version that has the values of all `versions`; None if they conflict, or if none is incomplete."""
    if len(set(map(_list_stated_fields, versions))) == 1:
        return None
    questions = [version.question for version in versions]
    values = {
        field.name: list(dict.fromkeys(filter(None, (getattr(question, field.name) for question in questions))))
        for field in fields(Question)
    }
    values["text"] = values["text"][:1]
    has_rubric = any(question.has_rubric for question in questions)
    # Without a rubric, a question with targets is worth 1 point by default.
    maxima = {
        max_score or 1.0 for question, max_score in versions if max_score or (question.targets and not has_rubric)
    }
    rubrics = {(question.levels, question.criteria) for question in questions if question.has_rubric}
    if any(len(distinct) > 1 for distinct in (*values.values(), maxima, rubrics)):
        return None
    merged = replace(questions[0], **{name: distinct[0] for name, distinct in values.items() if distinct})
    return _Version(merged, max(maxima, default=None))


def _list_stated_fields(version: _Version) -> tuple[str, ...]:
    """A question with targets always has a max_score, since that defaults to 1."""
    question, max_score = version
    names = tuple(name for name in _ADOPTED_FIELDS if getattr(question, name))
    return (*names, "max_score") if max_score or question.targets else names


def _note_completed_versions(group: Sequence[_Version], merged: _Version, sources: Mapping[_Version, set[str]]) -> None:
    message = "A missing question_id, target, rubric or max_score is taken from the same question in another input."
    for version in group:
        for table in sorted(sources[version]) if version != merged else ():
            add_note(message, table)


def _apply_version(answer: Answer, version: _Version) -> Answer:
    """The cells change too, so that the grade table gives the same question when it is read back."""
    question, max_score = version.question, version.max_score or 1.0
    cells = format_key_cells(question) | ({"max_score": format_cell(max_score)} if version.max_score else {})
    columns = replace_key_cells(answer.columns, cells) if answer.columns and not answer.stored_cas else answer.columns
    judgement = answer.judgement and _rebase_judgement(answer.judgement, answer, question)
    return replace(answer, question=question, max_score=max_score, judgement=judgement, columns=columns)


def _rebase_judgement(judgement: Judgement, answer: Answer, question: Question) -> Judgement:
    """A grade that is valid for the key of `answer` stays valid for the completed `question`."""
    if judgement.basis != compute_basis(answer.question, answer.max_score):
        return judgement
    return replace(judgement, basis=compute_basis(question, answer.max_score))


def format_key_cells(question: Question) -> Row:
    """Return the id, the reading text, the wording, the targets and the settings of `question` by column name."""
    optional = {"question_id": question.id, "text": question.reading_text}
    targets = {f"target_{n}" if n > 1 else "target": target.text for n, target in enumerate(question.targets, 1)}
    cells = {name: cell for name, cell in optional.items() if cell} | {"question": question.text}
    return cells | targets | format_question_settings(question)


def replace_key_cells(cells: Mapping[str, str], key_cells: Mapping[str, str]) -> Row:
    """Return `cells` with `key_cells` instead of all cells that describe the question."""
    return override_cells({name: "" if is_key_column(name) else cell for name, cell in cells.items()}, key_cells)


def override_cells(old_cells: Mapping[str, str], new_cells: Mapping[str, str]) -> Row:
    """Return `old_cells` updated with `new_cells`. A column keeps the spelling of its header."""
    names = {normalize_column_name(name): name for name in old_cells}
    return {**old_cells, **{names.get(normalize_column_name(name), name): cell for name, cell in new_cells.items()}}
