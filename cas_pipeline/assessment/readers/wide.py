"""The base reader for wide tables, which have one row per student and columns for each question."""

import re
from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from cas_pipeline.assessment.readers.columns import (
    ALIASES,
    PERSON_HEADERS,
    ROLES_BY_HEADER,
    STUDENT_ID,
    assemble_table,
    is_metadata_header,
    parse_numbered_header,
)
from cas_pipeline.assessment.readers.key import AnswerKey, KeyEntry, parse_question_number
from cas_pipeline.assessment.readers.rubrics.cells import has_rubric_cells
from cas_pipeline.assessment.readers.rubrics.headers import parse_rubric_header
from cas_pipeline.assessment.readers.sheets import Sheet, SheetReader
from cas_pipeline.assessment.readers.students import build_person_cells, identify_students, is_email_address
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import get_exact_text, normalize_column_name, normalize_header, parse_number
from cas_pipeline.io.tables.grid import GridRow, Row, Table, get_body_rows
from cas_pipeline.notes import add_note

GRADE_ROLES = ("score", "label", "feedback")

_SCORE_CELL = re.compile(r"\s*(?:'?[-–]+|(?P<score>[0-9.,]+))\s*(?:/\s*(?P<maximum>[0-9.,]+)\s*)?")
"""A score with an optional maximum. Google Forms writes '1.00 / 2', and '-- / 2' for an ungraded answer."""
_GENERATED_COLUMN = re.compile(
    r"id|studentid|attempt|question|question_id|answer|max_score|(target|label|score)(_[0-9]+)?"
)


@dataclass(eq=False)
class ColumnGroup:
    """The columns of one question, named by the header of its answers."""

    name: str
    indices: dict[str, int] = field(default_factory=dict)
    """The column index of `answer`, and optionally of `question`, `target`, `score`, `label` and `feedback`."""
    entry: KeyEntry | None = None

    @property
    def is_identified(self) -> bool:
        """Whether the header or the key shows that the column holds answers."""
        return self.entry is not None

    def resolve_entries(self, body: Sequence[GridRow], key: AnswerKey | None) -> Collection[KeyEntry | None]:
        """Return the key entries that the rows of `body` use. This is called before the other methods."""
        return [self.entry]

    def has_own_targets(self, body: Sequence[GridRow]) -> bool:
        return False

    def is_test_question(self) -> bool:
        """Test whether a column that has neither a key entry nor scores is a question of the test."""
        return True

    def build_row(self, cells: Row) -> Row | None:
        """Return the row of the long table for `cells`, which are by role; None if the student was not asked."""
        if not self.entry:
            return {"question": self.name, "target": "", **cells}
        identity = {"question_id": ""} if self.entry.id else {}
        return self.entry.fill_row({**identity, "question": "", "target": "", **cells})

    def get_id_suffix(self, row: Row) -> str:
        return row.get("question_id", "")


class WideReader(SheetReader):
    """Converts a wide table to a long one. A subclass finds the columns of each question in a platform's header."""

    priority = 0
    has_submission_ids: ClassVar[bool] = False
    """Whether the column `id` numbers the submissions instead of identifying the students."""

    @abstractmethod
    def find_groups(self, header: Sequence[str], key: AnswerKey | None) -> list[ColumnGroup]:
        """Return a group for each column of `header` that may hold answers."""

    def has_automatic_scores(self, group: ColumnGroup, score_header: str) -> bool:
        """Test for the scores of a form, which have headers such as 'Why? [Score]' and 'Points - Why?'."""
        has_prefix = re.match(r"\w+ [-–] ", score_header)
        return score_header.endswith("]") or bool(has_prefix and not parse_question_number(group.name))

    def detect(self, sheet: Sheet) -> bool:
        is_long = sheet.count_columns("answer", "question", "question_id")
        if is_long or normalize_header(sheet.grid.title) in (*ALIASES["points"], *ALIASES["totals_title"]):
            return False
        groups = self._match_groups(sheet, _get_header(sheet))
        if any(group.is_identified for group in groups):
            return True
        has_people = any(normalize_header(cell) in PERSON_HEADERS or is_metadata_header(cell) for cell in sheet.header)
        return bool(groups) and has_people and not sheet.options.for_grading

    def read(self, sheet: Sheet) -> Table:
        grid, options, header = sheet.grid, sheet.options, _get_header(sheet)
        ignored_roles = {"feedback", *(column for column, mapped in options.columns.items() if not mapped)}
        if not options.for_grading:
            ignored_roles.add("score")
        groups = self._match_groups(sheet, header)
        body = _select_submissions(sheet, header, groups)
        questions, unkeyed = _select_questions(sheet, header, body, groups)
        if "score" not in ignored_roles:
            _report_unused_grades(header, body, groups, grid.name)
        shared_columns = _find_shared_columns(header, body, questions, groups)
        automatic = [
            group
            for group in questions
            if "score" in group.indices and self.has_automatic_scores(group, header[group.indices["score"]].strip())
        ]
        # Questions without a key are numbered last, so that they do not shift the ids of the others.
        numbers = {group: number for number, group in enumerate(sorted(questions, key=unkeyed.__contains__), 1)}
        people = build_person_cells(header, [cells for _, cells in body], self.has_submission_ids)
        rows = []
        for (row_number, cells), person in zip(body, people, strict=True):
            shared = person | {column: cells[index] for column, index in shared_columns.items()}
            for group in questions:
                location = grid.format_location(row_number, header[group.indices["answer"]])
                group_cells = {role: cells[i] for role, i in group.indices.items() if role not in ignored_roles}
                if row := group.build_row(group_cells):
                    row = _split_score(row, location)
                    row = _discard_automatic_zero(row, location, grid.name) if group in automatic else row
                    answer_id = f"{person['id']}_{group.get_id_suffix(row) or numbers[group]}"
                    rows.append((location, shared | {"id": answer_id} | row))
        _fill_unkeyed_points([row for _, row in rows])
        headers = {column: _get_shared_header(header[index]) for column, index in shared_columns.items()}
        return assemble_table(rows, {"id": "id", "student": "student", STUDENT_ID: "student_id"} | headers)

    def _match_groups(self, sheet: Sheet, header: Sequence[str]) -> list[ColumnGroup]:
        """Return the groups with their key entries."""
        groups = self.find_groups(header, key := sheet.options.key)
        if not key or any(group.entry for group in groups):
            return groups
        for group in groups:
            entries = key.find_entries(header[group.indices["answer"]]) or key.find_entries(group.name)
            group.entry = next((entry for entry in entries if all(entry is not other.entry for other in groups)), None)
            if entries and not group.entry:
                question = entries[0].name
                message = t"Two columns answer the question '{question:.60}'. Rename or delete one."
                raise UserError(message, sheet.grid.name, code="duplicate-question-column")
        return groups


def _get_header(sheet: Sheet) -> list[str]:
    """Return the header with only the student and the id renamed, since any other cell may be a question."""
    pairs = zip(sheet.original_header, sheet.header, strict=True)
    return [standard if standard in ("student", "id", "input_student") else original for original, standard in pairs]


def _select_submissions(sheet: Sheet, header: Sequence[str], groups: Sequence[ColumnGroup]) -> list[GridRow]:
    """Return the rows that a student has submitted, padded to the width of `header`."""
    answer_indices = [group.indices["answer"] for group in groups]
    identified_indices = [group.indices["answer"] for group in groups if group.is_identified]
    is_summary = partial(_is_summary_row, set(identified_indices or answer_indices))
    body = get_body_rows(sheet.grid, sheet.header_index, max(answer_indices, default=0) + 1, is_summary)
    body = [(row_number, [*cells, *[""] * (len(header) - len(cells))]) for row_number, cells in body]
    # Moodle lists students without an attempt with a dash in every column.
    state_indices = [index for index, name in enumerate(header) if normalize_header(name) in ALIASES["state"]]
    students = identify_students(header, [cells for _, cells in body])
    return [
        (row_number, cells)
        for (row_number, cells), student in zip(body, students, strict=True)
        if all(cells[index].strip() != "-" for index in state_indices)
        and (student.name or any(cells[index].strip(" -") for index in answer_indices))
    ]


def _is_summary_row(answer_indices: Collection[int], cells: Sequence[str]) -> bool:
    """Test for a row that has a word such as 'Average', and no letters in its answers."""
    if any(char.isalpha() for index, cell in enumerate(cells) if index in answer_indices for char in cell):
        return False
    return any(normalize_header(cell[:40]) in ALIASES["summary_row"] for cell in cells)


def _select_questions(
    sheet: Sheet, header: Sequence[str], body: Sequence[GridRow], groups: Sequence[ColumnGroup]
) -> tuple[list[ColumnGroup], list[ColumnGroup]]:
    """Return the groups that belong to the test, and the groups that have no target despite a key."""
    key, source = sheet.options.key, sheet.grid.name
    entries = {group: group.resolve_entries(body, key) for group in groups}
    unkeyed = [group for group in groups if key and not any(entries[group]) and not group.has_own_targets(body)]
    used_entries = {entry for group_entries in entries.values() for entry in group_entries}
    # A key may have more questions than were asked. If a column is unmatched too, one of the two is misnamed.
    if key and unkeyed and (unused := [entry for entry in key.entries if entry not in used_entries]):
        question, key_location = unused[0].name, unused[0].location
        columns = ", ".join(repr(header[group.indices["answer"]][:40]) for group in unkeyed[:10])
        raise UserError(
            t"No column answers '{question:.60}' ({key_location}), and the key has nothing for {columns}. "
            t"Give the question its column's header as question_id, or delete it from the key.",
            source,
            code="key-column-mismatch",
        )
    questions = [group for group in groups if group not in unkeyed or _is_scored(group, body)]
    for group in unkeyed:
        index = group.indices["answer"]
        cause = f"The key has no question for the column '{header[index].strip():.60}'."
        if group in questions:
            effect = "It is graded without a target. Add it to the key, or delete the column."
            add_note(f"{cause} {effect}", source)
        elif any(cells[index].strip() for _, cells in body):
            add_note(f"{cause} It is not part of the totals. If it holds answers, add it to the key.", source)
    return questions, unkeyed


def _is_scored(group: ColumnGroup, body: Sequence[GridRow]) -> bool:
    """Test whether a column without a key belongs to the test. A form's '-- / 0' marks a question that does not."""
    scores = [cells[group.indices["score"]] for _, cells in body] if "score" in group.indices else []
    matches = [match for cell in scores if (match := _SCORE_CELL.fullmatch(cell))]
    if maxima := [match["maximum"] for match in matches if match["maximum"]]:
        return any(maximum.strip("0.,") for maximum in maxima)
    return group.is_test_question() or any((match["score"] or "").strip("0.,") for match in matches)


def _is_grade_header(header: str) -> bool:
    """Test for a score or feedback column, which a form adds even to the question that asks for the name."""
    return any(ROLES_BY_HEADER.get(normalize_header(part)) in GRADE_ROLES for part in re.split(r" [-–] |\[", header))


def _report_unused_grades(
    header: Sequence[str], body: Sequence[GridRow], groups: Sequence[ColumnGroup], source: str
) -> None:
    used_indices = {index for group in groups for index in group.indices.values()}
    for index, name in enumerate(header):
        if index in used_indices or not _is_grade_header(name) or is_metadata_header(name):
            continue
        if any((match := _SCORE_CELL.fullmatch(cells[index])) and match["score"] for _, cells in body):
            add_note(
                f"The column '{name.strip():.60}' looks like grades and is not used, since it belongs to no single "
                "question. A question's scores go in a column such as 'Q1 points'.",
                source,
            )


def _find_shared_columns(
    header: Sequence[str], body: Sequence[GridRow], questions: Sequence[ColumnGroup], groups: Sequence[ColumnGroup]
) -> dict[str, int]:
    """Return the columns, such as the class, that are copied to each answer. E-mail addresses are never copied."""
    used_groups = [group for group in groups if group in questions or len(group.indices) > 1]
    used_indices = {index for group in used_groups for index in group.indices.values()}
    private_headers = PERSON_HEADERS.difference(ALIASES["student_number"])
    return {
        normalize_column_name(name): index
        for index, name in enumerate(header)
        if index not in used_indices
        and name.strip()
        and not (is_metadata_header(name) or _is_grade_header(name) or parse_numbered_header(name)[0])
        and not (_GENERATED_COLUMN.fullmatch(normalize_column_name(name)) or normalize_header(name) in private_headers)
        and any(cells[index].strip() for _, cells in body)
        and not any(is_email_address(cells[index]) for _, cells in body)
    }


def _get_shared_header(header: str) -> str:
    """A student's column such as 'Level 1' gets a prefix, so that it is not read back as a rubric."""
    return f"input_{column.name}" if (column := parse_rubric_header(header)) else header.strip()


def _split_score(row: Row, location: str) -> Row:
    """Return `row` with its score cell split into `score` and `max_score`."""
    if "score" not in row:
        return row
    if not (match := _SCORE_CELL.fullmatch(cell := get_exact_text(row["score"]))):
        return row | {"score": cell}
    score = match["score"] or ""
    if not match["maximum"]:
        return row | {"score": score}
    if not (maximum := parse_number(match["maximum"], "max_score", location)):
        return row | {"score": ""}
    if parse_number(key_maximum := row.get("max_score", ""), "max_score", location) not in (None, maximum):
        message = t"The score is out of {maximum:g}, but the key says {key_maximum}. Correct the key."
        raise UserError(message, location, code="max-score-mismatch")
    return row | {"score": score, "max_score": match["maximum"]}


def _discard_automatic_zero(row: Row, location: str, source: str) -> Row:
    """A form gives 0 to every answer that differs from its own key by a letter, so a 0 is not a teacher's grade."""
    if parse_number(row.get("score", ""), "score", location) != 0:
        return row
    add_note(
        "The form's scores of 0 are automatic, so these answers are treated as ungraded. The column form_score keeps "
        "them. If a teacher gave them, rename the columns of scores to the pattern 'Q1 points'.",
        source,
    )
    return row | {"score": "", "form_score": "0"}


def _fill_unkeyed_points(rows: Sequence[Row]) -> None:
    """Give 1 point to each question that has no target, no rubric and no maximum, if other questions have a maximum."""
    with_points = {(row.get("question_id"), row["question"]) for row in rows if row.get("max_score")}
    for row in rows if with_points else ():
        has_key = row["target"].strip() or has_rubric_cells(row)
        if not has_key and (row.get("question_id"), row["question"]) not in with_points:
            row["max_score"] = "1"
