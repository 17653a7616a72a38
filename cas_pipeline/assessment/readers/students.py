"""Identifies the student of each row, and groups answers by student and attempt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.readers.columns import ALIASES, PERSON_HEADERS, STUDENT_ID
from cas_pipeline.io.checksums import hash_content
from cas_pipeline.io.tables.cells import is_missing, normalize_column_name, normalize_header
from cas_pipeline.text import normalize_field

_EMAIL_ID_PREFIX = "mail-"
"""Keeps a spreadsheet from parsing the hash of an e-mail address as a number."""
_ANONYMOUS_NAMES = ("-", "anonymous", "anonym", "anonim")

type Rows = Sequence[Sequence[str]]


class Student(NamedTuple):
    name: str
    id: str


def identify_students(header: Sequence[str], rows: Rows) -> list[Student]:
    """Return the name and the id of the student of each of `rows`; either may be empty.

    The id is the student number, or else the user name, or else a hash of the e-mail address. It does not depend on
    other students' rows. An account serves as the name only if the row has neither a name nor a number.
    """
    # A long table repeats a student's cells in every row, so each distinct combination is resolved once.
    indices = [index for index, name in enumerate(header) if normalize_header(name).rstrip("12") in PERSON_HEADERS]
    identities = [tuple(row[index] if index < len(row) else "" for index in indices) for row in rows]
    distinct = list(dict.fromkeys(identities))
    students = dict(zip(distinct, _resolve_students([header[index] for index in indices], distinct), strict=True))
    return [students[identity] for identity in identities]


def build_person_cells(header: Sequence[str], rows: Rows, has_submission_ids: bool) -> Iterator[dict[str, str]]:
    """Yield the student, student id and attempt of each row of a wide table, and as `id` its answers' id prefix."""
    students = identify_students(header, rows)
    id_indices = [index for index, name in enumerate(header) if normalize_column_name(name) == "id"]
    row_ids = [cells[id_indices[0]].strip() if id_indices else "" for cells in rows]
    if not has_submission_ids:
        students = _apply_row_ids(students, row_ids)
    attempts = _number_attempts(students)
    has_ids, has_retries = any(student.id for student in students), max(attempts, default=1) > 1
    for number, (student, row_id, attempt) in enumerate(zip(students, row_ids, attempts, strict=True), 1):
        # The student id is always part of the prefix, so that a namesake's later arrival changes no answer id.
        is_unique = not student.id or student.id == student.name or is_email_address(student.name)
        prefix = row_id or (student.name if is_unique else f"{student.name}_{student.id}") or str(number)
        yield (
            {"id": prefix, "student": student.name or prefix}
            | ({STUDENT_ID: student.id} if has_ids else {})
            | ({"attempt": str(attempt)} if has_retries else {})
        )


def _apply_row_ids(students: Sequence[Student], row_ids: Sequence[str]) -> list[Student]:
    """Use the column `id` where a student has no other id. Row numbers, which every table reuses, are the exception."""
    are_row_numbers = set(row_ids) == set(map(str, range(1, len(row_ids) + 1)))
    name_counts = Counter(student.name for student in students)
    return [
        student
        if student.id or not student.name or (are_row_numbers and name_counts[student.name] == 1)
        else student._replace(id=row_id)
        for student, row_id in zip(students, row_ids, strict=True)
    ]


def _number_attempts(students: Sequence[Student]) -> list[int]:
    """Return, for each row, how many rows of its student there are up to and including it."""
    counts = Counter[tuple[str, str]]()
    attempts = []
    for student in students:
        identity = student.id.casefold(), "" if student.id else student.name
        counts[identity] += 1
        attempts.append(counts[identity] if any(identity) else 1)
    return attempts


def is_email_address(cell: str) -> bool:
    return len(cell) < 255 and re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", cell.strip()) is not None


def _resolve_students(header: Sequence[str], rows: Rows) -> list[Student]:
    account_headers = ALIASES["student_number"], ALIASES["login"], ALIASES["email"]
    account_columns = [_coalesce_columns(header, rows, aliases) for aliases in account_headers]
    row_accounts = [list(filter(None, map(_normalize_account, cells))) for cells in zip(*account_columns, strict=True)]
    people = list(zip(_resolve_names(header, rows), row_accounts, strict=True))
    # A row that omits the number but gives the address takes the number from the same student's other rows.
    primary_accounts: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name, accounts in people:
        for account in accounts[1:]:
            primary_accounts[name, account.casefold()].add(accounts[0])
    students = []
    for name, accounts in people:
        account = accounts[0] if accounts else ""
        if len(linked_accounts := primary_accounts.get((name, account.casefold()), ())) == 1:
            account = next(iter(linked_accounts))
        student_id = _EMAIL_ID_PREFIX + hash_content(account.casefold(), 12) if is_email_address(account) else account
        students.append(Student(name or account, student_id))
    return students


def _resolve_names(header: Sequence[str], rows: Rows) -> Iterator[str]:
    """Yield the name in each row, or else the student number, or else an empty string."""
    # The built-in column Name of Microsoft Forms is empty if the form asks for the name, which is then in Name2.
    name_headers = ALIASES["first_name"], ALIASES["last_name"], (*ALIASES["full_name"], "name1", "name2")
    alias_lists = ("student",), *name_headers, ALIASES["student_number"]
    columns = (_coalesce_columns(header, rows, aliases) for aliases in alias_lists)
    for student, first_name, last_name, full_name, number in zip(*columns, strict=True):
        # Next to Vorname, the column Name holds the last name.
        name = f"{first_name} {last_name or full_name}".strip() if first_name else full_name or last_name
        yield student or name or number


def _coalesce_columns(header: Sequence[str], rows: Rows, aliases: Sequence[str]) -> Iterator[str]:
    """Yield each row's first filled cell among the columns `aliases`."""
    indices = [index for alias in aliases for index, cell in enumerate(header) if normalize_header(cell) == alias]
    for row in rows:
        cells = (normalize_field(row[index]) for index in indices)
        yield next((cell for cell in cells if cell and cell.casefold() not in _ANONYMOUS_NAMES), "")


def _normalize_account(cell: str) -> str:
    """Return 1001 for pandas' 1001.0, and nothing for Excel's 1.23457E+11, which several students may share."""
    if is_missing(cell) or re.fullmatch(r"[0-9][.,][0-9]+E\+[0-9]+", cell):
        return ""
    return re.sub(r"^([0-9]+)[.,]0$", r"\1", cell)


@dataclass(frozen=True)
class Attempt:
    """The answers of one student in one attempt, with at most one answer per question."""

    student: str
    student_id: str
    label: str
    """The value of the column `attempt`, or else a number from 1."""
    is_inferred: bool
    """True if the attempt exists only because the student has several answers to one question."""
    indices: Sequence[int]
    """Indices into the sequence of answers that was grouped."""


def get_cell(answer: Answer, headers: tuple[str, ...]) -> str:
    """Return the non-empty cells of the columns of `answer` whose normalized header is in `headers`, joined."""
    matching = _match_columns(tuple(answer.columns), headers)
    return " ".join(answer.columns[name].strip() for name in matching).strip() if matching else ""


@lru_cache(maxsize=256)
def _match_columns(column_names: tuple[str, ...], headers: tuple[str, ...]) -> list[str]:
    return [name for name in column_names if normalize_header(name) in headers]


def group_attempts(answers: Sequence[Answer]) -> list[Attempt]:
    """Return the attempts in `answers`, in input order. Answers with neither a student nor an id are omitted."""
    attempts = [attempt for indices in _group_students(answers) for attempt in _split_attempts(answers, indices)]
    return sorted(attempts, key=lambda attempt: attempt.indices[0])


def qualify_namesakes(answers: Sequence[Answer]) -> list[Answer]:
    """Return `answers` with the student id appended to each name that has several, for code that compares names."""
    id_counts = Counter(name for name, _ in {(a.student, a.student_id) for a in answers if a.student_id})
    return [
        replace(answer, student=f"{answer.student} ({answer.student_id})")
        if answer.student_id and id_counts[answer.student] > 1
        else answer
        for answer in answers
    ]


def _group_students(answers: Sequence[Answer]) -> Iterator[list[int]]:
    """Yield the answer indices of each student, who is identified by `student_id` before the name."""
    by_identity: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, answer in enumerate(answers):
        if answer.student_id or answer.student:
            by_identity[answer.student_id.casefold(), "" if answer.student_id else answer.student].append(index)
    by_name: dict[str, list[list[int]]] = defaultdict(list)
    for indices in (part for group in by_identity.values() for part in _split_shared_id(answers, group)):
        by_name[" ".join(answers[indices[0]].student.split())].append(indices)
    for name, groups in by_name.items():
        if name and len(groups) > 1 and _is_same_student(answers, groups):
            yield sorted(index for indices in groups for index in indices)
        else:
            yield from groups


def _split_shared_id(answers: Sequence[Answer], indices: list[int]) -> list[list[int]]:
    """Split the answers of one id by name if two names answer the same question, as with siblings' shared address."""
    by_name: dict[str, list[int]] = defaultdict(list)
    for index in indices:
        by_name[answers[index].student].append(index)
    if len(by_name) == 1:
        return [indices]
    submissions = [
        submission
        for members in by_name.values()
        for submission in {(get_cell(answers[index], ALIASES["attempt"]), answers[index].question) for index in members}
    ]
    return [indices] if len(set(submissions)) == len(submissions) else list(by_name.values())


def _is_same_student(answers: Sequence[Answer], groups: Sequence[Sequence[int]]) -> bool:
    """Test whether groups with one name are parts of one test whose tables identify students in different ways."""
    student_ids = [answers[indices[0]].student_id for indices in groups]
    id_types = [student_id.startswith(_EMAIL_ID_PREFIX) for student_id in student_ids if student_id]
    questions = [question for indices in groups for question in {answers[index].question for index in indices}]
    return len(set(id_types)) == len(id_types) and len(set(questions)) == len(questions)


def _split_attempts(answers: Sequence[Answer], indices: Sequence[int]) -> Iterator[Attempt]:
    """Split one student's answers by the column `attempt`. A repeated question starts a further attempt."""
    occurrences: dict[tuple[str, Question], Iterator[int]] = defaultdict(count)
    groups: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index in indices:
        label, question = get_cell(answers[index], ALIASES["attempt"]) or "1", answers[index].question
        groups[label, next(occurrences[label, question])].append(index)
    used_labels = {label for label, _ in groups}
    free_labels = (label for label in map(str, count(2)) if label not in used_labels)
    student_id = next((answers[index].student_id for index in indices if answers[index].student_id), "")
    for (label, occurrence), members in groups.items():
        student = answers[members[0]].student or student_id
        yield Attempt(student, student_id, next(free_labels) if occurrence else label, occurrence > 0, members)
