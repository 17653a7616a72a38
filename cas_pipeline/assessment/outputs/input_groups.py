"""Decides which rows of the previous run's results stay when other answers are graded into the same directory.

The rows that came from one input form a group. A new input replaces a group if it is a revision of that input, and is
added to it otherwise, as the answers of late students are.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count, filterfalse
from typing import NamedTuple, TypedDict
from zlib import crc32

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.data.normalization import normalize_cell_text, normalize_cell_value
from cas_pipeline.assessment.outputs.corrections import match_rows
from cas_pipeline.assessment.outputs.grade_table import get_input_cells
from cas_pipeline.assessment.readers import assign_unique_ids
from cas_pipeline.assessment.readers.columns import MAX_TOTAL, is_key_column
from cas_pipeline.assessment.readers.maxima import compute_maxima
from cas_pipeline.assessment.readers.question_versions import override_cells, replace_key_cells, unify_questions
from cas_pipeline.assessment.readers.settings import format_question_settings
from cas_pipeline.assessment.readers.students import group_attempts
from cas_pipeline.io.tables.cells import format_cell, parse_number
from cas_pipeline.io.tables.grid import parse_location
from cas_pipeline.notes import add_note


class InputGroup(TypedDict):
    file_names: list[str]
    id_checksums: list[int]
    """Checksums are stored because the ids contain students' names."""


class CombinedAnswers(NamedTuple):
    answers: list[Answer]
    """Their labels and scores have yet to pass through `fill_labels_and_scores`."""
    groups: list[InputGroup]
    retained_ids: set[str]


def combine_answers(
    answers: Sequence[Answer], file_names: list[str], rows: Sequence[Answer], groups: Sequence[InputGroup]
) -> CombinedAnswers:
    """Return `answers` together with the `rows` that they do not replace.

    Args:
        answers: The answers in this run's input. Their ids get a suffix where a retained row has the same.
        file_names: The names of the input files.
        rows: The rows of the previous grade table, with unique ids.
        groups: The groups that the previous run returned. Rows that are in none form a group of their own.
    """
    if not rows:
        return CombinedAnswers(list(answers), [_create_group(file_names, answers)], set())
    earlier_inputs = sorted(_split_rows(rows, groups), key=lambda group: group[0] != file_names)
    questions = QuestionIndex(answers)
    if _has_positional_students(answers):
        answers = _renumber_students(answers, file_names, earlier_inputs, questions)
    students = _StudentIndex(answers)
    unassigned, retained, new_groups = list(answers), [], []
    for names, members in earlier_inputs:
        matches = match_rows(members, unassigned)
        covered_rows = [row for index, row in enumerate(members) if index in matches or students.find_questions(row)]
        if _is_revision(len(covered_rows), len(members), names, file_names):
            assigned = set(matches.values())
            unassigned = [answer for index, answer in enumerate(unassigned) if index not in assigned]
            continue
        if (completed := _adopt_class_keys(answers, members)) != answers:
            answers, questions, students = completed, QuestionIndex(completed), _StudentIndex(completed)
        if any(questions.find_example(row.question) for row in members):
            updated = _shift_max_totals(members, list(map(questions.update_key, members)))
            if retained_rows := [row for row in updated if row.question not in students.find_questions(row)]:
                retained += retained_rows
                new_groups.append(_create_group(names, retained_rows))
                answers = _adopt_max_total(answers, updated)
    positions = {row.id: position for position, row in enumerate(rows)}
    retained.sort(key=lambda row: positions[row.id])
    answers = list(assign_unique_ids([*retained, *answers]))[len(retained) :]
    new_groups.append(_create_group(file_names, answers))
    is_appended = bool(retained) and positions[retained[0].id] == 0
    combined = [*retained, *answers] if is_appended else [*answers, *retained]
    return CombinedAnswers(combined, new_groups, {row.id for row in retained})


def _adopt_class_keys(answers: Sequence[Answer], class_rows: Sequence[Answer]) -> list[Answer]:
    """Return late `answers`, where they have neither targets nor a rubric, with the key of the `class_rows`."""
    keyless = {
        index: answer
        for index, answer in enumerate(answers)
        if not (answer.question.targets or answer.question.has_rubric)
    }
    unified = unify_questions([*keyless.values(), *class_rows]) if keyless else []
    completed = dict(zip(keyless, unified[: len(keyless)], strict=True))
    return [completed.get(index, answer) for index, answer in enumerate(answers)]


def _is_revision(covered_count: int, total_count: int, old_file_names: list[str], file_names: list[str]) -> bool:
    """Return whether an input that has `covered_count` of an earlier input's `total_count` items replaces it."""
    return 2 * covered_count > total_count or (covered_count > 0 and bool(file_names) and old_file_names == file_names)


def _has_positional_students(answers: Sequence[Answer]) -> bool:
    """Return whether `answers` are from one wide table whose students are only numbered 1, 2, 3, and so on."""
    students = list(dict.fromkeys(answer.student for answer in answers))
    if students != list(map(str, range(1, len(students) + 1))) or any(answer.student_id for answer in answers):
        return False
    locations = {parse_location(answer.source) for answer in answers}
    return len(locations) == len(students) and all(location.wide_row for location in locations)


def _renumber_students(
    answers: Sequence[Answer],
    file_names: list[str],
    earlier_inputs: Sequence[tuple[list[str], list[Answer]]],
    questions: QuestionIndex,
) -> list[Answer]:
    """Return `answers` with student numbers that none of the `earlier_inputs` uses, except those that they revise.

    A position does not identify a student across files, so students are compared by all of their answers.
    """
    unassigned, first_numbers, used_numbers = list(answers), [], set[int]()
    for names, members in earlier_inputs:
        comparable = [
            replace(row, question=example.question)
            for row in members
            if (example := questions.find_example(row.question))
        ]
        shared_questions = {row.question for row in comparable}
        signatures = _compute_signatures(comparable, shared_questions)
        remaining, covered_students = Counter(signatures.values()), set()
        for student, signature in _compute_signatures(unassigned, shared_questions).items():
            if remaining[signature]:
                remaining[signature] -= 1
                covered_students.add(student)
        numbers = {int(row.student) for row in members if row.student.isdecimal()}
        if _is_revision(len(covered_students), len(signatures), names, file_names):
            unassigned = [answer for answer in unassigned if answer.student not in covered_students]
            first_numbers.append(min(numbers, default=1))
        elif comparable:
            used_numbers |= numbers
    free_numbers = filterfalse(used_numbers.__contains__, count(min(first_numbers, default=1)))
    students = {student: str(next(free_numbers)) for student in dict.fromkeys(answer.student for answer in answers)}
    return [_rename_student(answer, students[answer.student]) for answer in answers]


def _compute_signatures(answers: Sequence[Answer], questions: Collection[Question]) -> dict[str, Hashable]:
    """Return each student's answers to `questions` as one comparable value."""
    texts: dict[str, set[Hashable]] = defaultdict(set)
    for answer in answers:
        if answer.question in questions:
            texts[answer.student].add((answer.question, normalize_cell_value(answer.text)))
    return {student: frozenset(values) for student, values in texts.items()}


def _rename_student(answer: Answer, student: str) -> Answer:
    answer_id = student + answer.id.removeprefix(answer.student)
    columns = override_cells(answer.columns, {"id": answer_id, "student": student})
    return replace(answer, id=answer_id, student=student, columns=columns)


def _create_group(file_names: list[str], answers: Sequence[Answer]) -> InputGroup:
    return InputGroup(file_names=file_names, id_checksums=list(map(_compute_id_checksum, answers)))


def _compute_id_checksum(answer: Answer) -> int:
    return crc32(ascii(normalize_cell_value(answer.id)).encode())


def _split_rows(rows: Sequence[Answer], groups: Sequence[InputGroup]) -> Iterator[tuple[list[str], list[Answer]]]:
    indexes = {checksum: index for index, group in enumerate(groups) for checksum in group["id_checksums"]}
    members: dict[int | None, list[Answer]] = defaultdict(list)
    for row in rows:
        members[indexes.get(_compute_id_checksum(row))].append(row)
    return (([] if index is None else groups[index]["file_names"], group) for index, group in members.items())


def _shift_max_totals(old_rows: Sequence[Answer], new_rows: Sequence[Answer]) -> list[Answer]:
    """Return `new_rows` with each `max_total` raised by the points that its attempt has gained over `old_rows`."""
    rows = list(new_rows)
    for attempt in group_attempts(old_rows):
        shift = sum(new_rows[index].max_score - old_rows[index].max_score for index in attempt.indices)
        for index in attempt.indices if shift else ():
            row = rows[index]
            if total := parse_number(row.columns.get(MAX_TOTAL, ""), MAX_TOTAL, row.source):
                rows[index] = replace(row, columns={**row.columns, MAX_TOTAL: format_cell(total + shift)})
    return rows


def _adopt_max_total(answers: Sequence[Answer], class_rows: Sequence[Answer]) -> Sequence[Answer]:
    """Return late `answers` with the maximum of the class's test, if they lack some of its questions."""
    if not {answer.question for answer in answers} < {row.question for row in class_rows}:
        return answers
    class_maxima = set(compute_maxima(class_rows, group_attempts(class_rows)))
    own_maximum = max(compute_maxima(answers, group_attempts(answers)), default=math.inf)
    if len(class_maxima) != 1 or (maximum := class_maxima.pop()) <= own_maximum:
        return answers
    add_note(f"The input lacks questions of the earlier results. They count as 0 of the test's {maximum:g} points.")
    cells = {MAX_TOTAL: format_cell(maximum)}
    return [replace(answer, columns=override_cells(answer.columns, cells)) for answer in answers]


class QuestionIndex:
    """Finds the input's version of a question whose text or targets may have been edited."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._examples = {answer.question: answer for answer in answers}
        self._by_key: dict[Hashable, list[Answer]] = defaultdict(list)
        for question, answer in self._examples.items():
            for key in self._get_keys(question):
                self._by_key[key].append(answer)

    def find_example(self, question: Question) -> Answer | None:
        """Return an answer to the input's version of `question`, if exactly one question fits."""
        candidate_lists = (self._by_key.get(key, ()) for key in self._get_keys(question))
        unique_candidates = (candidates[0] for candidates in candidate_lists if len(candidates) == 1)
        return self._examples.get(question) or next(unique_candidates, None)

    def update_key(self, row: Answer) -> Answer:
        """Return `row` with the input's key and maximum, so that all students are graded alike."""
        example = self.find_example(row.question)
        if not example or (example.question, example.max_score) == (row.question, row.max_score):
            return row
        new_cells = {name: cell for name, cell in get_input_cells(example) if is_key_column(name)}
        new_cells |= dict.fromkeys(format_question_settings(row.question), "") | format_question_settings(
            example.question
        )
        columns = replace_key_cells(row.columns, new_cells)
        return replace(row, question=example.question, max_score=example.max_score, columns=columns)

    @staticmethod
    def _get_keys(question: Question) -> Iterator[Hashable]:
        if text := normalize_cell_text(question.text):
            yield "text", question.id, text
        if question.targets:
            yield "targets", question.id, tuple(normalize_cell_text(target.text) for target in question.targets)
        elif question.id and question.has_rubric:  # Questions of different tests may share a generic rubric.
            yield "rubric", question.id, question.levels, question.criteria
        if question.id and not text:
            yield "id", question.id


class _StudentIndex:
    """The questions that each student in the input has answered. An anonymous answer stands for its own student."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._questions: dict[Hashable, set[Question]] = defaultdict(set)
        for answer in answers:
            student_id = answer.student_id.casefold()
            keys = [("id", student_id), ("name", answer.student, bool(student_id))]
            for key in keys if answer.student else [("anonymous", answer.id, answer.text)]:
                self._questions[key].add(answer.question)

    def find_questions(self, row: Answer) -> Collection[Question]:
        """Return the questions of the student of `row`. Names are compared only if one side has no `student_id`."""
        by_id = ("id", row.student_id.casefold()) if row.student_id else ("name", row.student, True)
        keys = [by_id, ("name", row.student, False)] if row.student else [("anonymous", row.id, row.text)]
        return next((self._questions[key] for key in keys if key in self._questions), ())
