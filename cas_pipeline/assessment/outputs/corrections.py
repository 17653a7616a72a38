"""Carries a teacher's corrections from the grade tables of a previous run over to the answers of the next."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.grade_basis import compute_basis
from cas_pipeline.assessment.data.history import History, format_judgement
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores, is_same_grade
from cas_pipeline.assessment.data.normalization import normalize_cell_text, normalize_cell_value
from cas_pipeline.assessment.outputs.saved_table import add_repair_hint
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import normalize_column_name

type _KeyFunction = Callable[[Answer], Hashable]


def match_rows(rows: Sequence[Answer], answers: Sequence[Answer]) -> dict[int, int]:
    """Return the index of the answer for the index of each row of a previous grade table that has one.

    Ids alone are not sufficient, because generated ids shift when the input gains rows. Students are compared by
    `student_id` where both sides have one, and otherwise by name.
    """
    matches: dict[int, int] = {}
    free_rows, free_answers = dict(enumerate(rows)), dict(enumerate(answers))
    for get_key in _KEY_FUNCTIONS:
        for get_student in (_get_student_id, _get_exact_name, _get_base_name):
            if not free_rows:
                return matches
            # The candidates for a row with a student_id, when matching by name, are the answers without one.
            candidates: dict[Hashable, list[int]] = defaultdict(list)
            for index, answer in reversed(free_answers.items()):
                if (student := get_student(answer)) is not None:
                    candidates[student, get_key(answer), bool(answer.student_id)].append(index)
            for row_index, row in list(free_rows.items()) if candidates else ():
                key = get_student(row), get_key(row)
                has_ids = (get_student is _get_student_id,) if row.student_id else (False, True)
                if indexes := next(filter(None, (candidates.get((*key, has_id)) for has_id in has_ids)), None):
                    matches[row_index] = indexes.pop()
                    del free_rows[row_index], free_answers[matches[row_index]]
    return matches


def _get_student_id(answer: Answer) -> str | None:
    return answer.student_id.lstrip("0").casefold() if answer.student_id else None


def _get_base_name(answer: Answer) -> str:
    """Return the student's name without the suffix, such as ' (2)', that namesakes have in tables without ids."""
    return re.sub(r" \([0-9]+\)$", "", answer.student).lstrip("0")


def _get_exact_name(answer: Answer) -> str:
    return answer.student.lstrip("0")


def _get_id(answer: Answer) -> str:
    return answer.id.lstrip("0")


def _get_key_checksum(answer: Answer) -> Hashable:
    return compute_basis(answer.question, answer.max_score).key_checksum


def _get_question_text(answer: Answer) -> Hashable:
    return normalize_cell_text(answer.question.text) or _get_key_checksum(answer)


def _get_question_id(answer: Answer) -> Hashable:
    return answer.question.id.lstrip("0") or _get_key_checksum(answer)


def _get_targets_or_rubric(answer: Answer) -> Hashable:
    question = answer.question
    return tuple(normalize_cell_text(target.text) for target in question.targets) or (
        question.levels,
        question.criteria,
    )


# The most specific first. The later ones find an answer whose question or targets have been edited.
_KEY_FUNCTIONS: tuple[_KeyFunction, ...] = (
    lambda answer: (_get_id(answer), normalize_cell_text(answer.text), _get_key_checksum(answer)),
    lambda answer: (_get_id(answer), normalize_cell_value(answer.text), _get_key_checksum(answer)),
    lambda answer: (normalize_cell_text(answer.text), _get_key_checksum(answer), _get_question_id(answer)),
    lambda answer: (normalize_cell_text(answer.text), _get_key_checksum(answer)),
    lambda answer: (_get_id(answer), normalize_cell_value(answer.text), _get_question_text(answer)),
    lambda answer: (_get_id(answer), normalize_cell_value(answer.text), _get_targets_or_rubric(answer)),
    lambda answer: (normalize_cell_value(answer.text), _get_question_id(answer), _get_question_text(answer)),
    lambda answer: (normalize_cell_value(answer.text), _get_question_id(answer)),
    lambda answer: (normalize_cell_value(answer.text), _get_question_text(answer)),
    # A column without a key has its header as the question's text, which becomes the id once the key has the question.
    lambda answer: (normalize_cell_value(answer.text), answer.question.id or _get_question_text(answer)),
)


def apply_corrections(
    answers: Sequence[Answer],
    tables: Iterable[tuple[Sequence[Answer], Mapping[int, int]]],
    labels: Mapping[str, float] | None = None,
) -> list[Answer]:
    """Return `answers` with the latest judgement that the input or any previous table has for each.

    `tables` has the rows of each previous table with the result of `match_rows` for them.
    """
    versions: dict[int, list[Answer]] = defaultdict(list)
    for rows, matches in tables:
        # Each row is validated against the current key and maximum.
        rebased = [
            replace(rows[row_index], question=answers[index].question, max_score=answers[index].max_score)
            for row_index, index in matches.items()
        ]
        try:
            rebased = fill_labels_and_scores(rebased, labels)
        except UserError as error:
            raise add_repair_hint(error) from None
        for index, row in zip(matches.values(), rebased, strict=True):
            is_input_grade = is_same_grade(row.latest_judgement, answers[index].latest_judgement)
            # A grade that is still in the input inherits from the table the basis that it was given for.
            if row.previous_judgements or (row.latest_judgement and is_input_grade):
                versions[index].append(row)
            elif row.judgement and _is_from_plain_table(row):
                raise UserError(
                    "This grade is not in the input, and without the columns model_label and model_score it may be a "
                    "correction.",
                    row.source,
                    code="ambiguous-grade",
                    remedy=t"Give this file as the input, or change {OptionRef('out')}.",
                )
    if not versions:
        return list(answers)
    return fill_labels_and_scores(
        [_merge_versions(answer, versions.get(index, ())) for index, answer in enumerate(answers)], labels
    )


def _is_from_plain_table(row: Answer) -> bool:
    """Label and score are a row's own columns only if the table lacks the columns model_label and model_score."""
    return any(normalize_column_name(name) in ("label", "score") for name in row.columns)


def check_corrections_matched(rows: Sequence[Answer], matches: Mapping[int, int]) -> None:
    """Raise `UserError` if one of `rows` has a correction and is not in `matches`, the result of `match_rows`."""
    unmatched_rows = (row for index, row in enumerate(rows) if index not in matches)
    lost = [row for row in unmatched_rows if row.judgement and (row.previous_judgements or _is_from_plain_table(row))]
    if lost:
        answer, other_count = lost[0].text, len(lost) - 1
        student = f" of {lost[0].student:.60}" if lost[0].student else ""
        others = t", nor are {other_count} more" if other_count else t""
        raise UserError(
            t"The corrected answer '{answer:.60}'{student} is not in the input{others}.",
            lost[0].source,
            code="unmatched-correction",
            remedy=t"If the name or the answer has changed, or a spreadsheet has turned it into a date, type it here "
            t"as it is in the input. To discard the correction, delete this row. For a different test, "
            t"change {OptionRef('out')}.",
        )


def _merge_versions(answer: Answer, rows: Sequence[Answer]) -> Answer:
    """Return `answer` with the judgement of the version with the longest history, which must extend all others."""
    if not rows:
        return answer
    # Of two versions with the same history, an outdated one wins: only a new step in the history confirms a grade.
    versions = sorted(
        [answer, *rows],
        key=lambda version: (
            len(version.previous_judgements),
            version.latest_judgement is not None,
            version.outdated_judgement is not None,
        ),
    )
    # A withdrawn correction does not override a grade that the input has gained since.
    versions = [version for version in versions if not (answer.latest_judgement and _is_withdrawn(version, answer))]
    latest = versions[-1]
    grade = latest.latest_judgement
    for other in versions[:-1]:
        is_divergent = any(_get_history(other)) and not _is_prefix(other, latest)
        if is_divergent and not is_same_grade(other.latest_judgement, grade):
            here, there, other_source = format_judgement(grade), format_judgement(other.latest_judgement), other.source
            raise UserError(
                t"This answer is graded '{here}' here, but '{there}' in {other_source}. Make the two agree, or delete "
                t"the grade table that is out of date.",
                latest.source,
                code="conflicting-corrections",
            )
    if latest is answer:
        return answer
    return replace(answer, judgement=grade, outdated_judgement=None, previous_judgements=latest.previous_judgements)


def _is_withdrawn(row: Answer, answer: Answer) -> bool:
    return row.latest_judgement is None and not _is_prefix(answer, row) and _get_history(row)[0] is None


def _get_history(answer: Answer) -> History:
    return *answer.previous_judgements, answer.latest_judgement


def _is_prefix(prefix: Answer, other: Answer) -> bool:
    return all(map(is_same_grade, _get_history(prefix), _get_history(other), strict=False))
