"""Readers for long tables, which have one row per answer."""

from collections import defaultdict

from cas_pipeline.assessment.readers.columns import (
    MAX_TOTAL,
    STUDENT_ID,
    build_standard_table,
    is_grade_table,
)
from cas_pipeline.assessment.readers.points import check_ambiguous_points, check_unmapped_points, resolve_grade_columns
from cas_pipeline.assessment.readers.questions import parse_row_max_score
from cas_pipeline.assessment.readers.rubrics.detection import mark_rubric_columns
from cas_pipeline.assessment.readers.rubrics.missing_targets import check_missing_targets
from cas_pipeline.assessment.readers.sheets import Sheet, SheetReader
from cas_pipeline.assessment.readers.students import identify_students
from cas_pipeline.errors import OptionRef, Text
from cas_pipeline.io.tables.cells import format_cell, normalize_column_name, parse_number, unescape_formula
from cas_pipeline.io.tables.grid import Table


class LongReader(SheetReader):
    def detect(self, sheet: Sheet) -> bool:
        context_count = sheet.count_columns("question", "target", "question_id", "student")
        return bool(sheet.count_columns("answer") and context_count)

    def read(self, sheet: Sheet) -> Table:
        options, source, score_header = sheet.options, sheet.grid.name, sheet.get_original_header("score")
        table = _build_table(sheet)
        if options.columns.get("student") != "":
            table = _add_students(table)
        if not options.for_grading:
            return options.key.fill_table(table) if options.key else table
        table = mark_rubric_columns(table, source)
        check_ambiguous_points(table, source, options.columns, score_header)
        if options.key:
            table = options.key.fill_table(table)
        else:
            if "target" not in options.columns:
                check_missing_targets(table, sheet.grid.format_location(sheet.grid.rows[sheet.header_index][0]))
            check_unmapped_points(table, source, options.columns)
        return resolve_grade_columns(table, source, options.columns, score_header)


class GradeTableReader(SheetReader):
    """Reads an output of `grade`, which a teacher may have corrected."""

    def detect(self, sheet: Sheet) -> bool:
        return is_grade_table(map(normalize_column_name, sheet.header))

    def read(self, sheet: Sheet) -> Table:
        table = self.read_without_key(sheet)
        return _adjust_max_totals(table, sheet.options.key.fill_table(table)) if sheet.options.key else table

    def read_without_key(self, sheet: Sheet) -> Table:
        table = _build_table(sheet)
        if sheet.grid.delimited:
            rows = [
                (location, {key: unescape_formula(cell) for key, cell in row.items()}) for location, row in table.rows
            ]
            table = Table({column: unescape_formula(header) for column, header in table.headers.items()}, rows)
        return mark_rubric_columns(table, sheet.grid.name)


def _build_table(sheet: Sheet) -> Table:
    options, required = sheet.options, ["answer"]
    if options.for_grading and not options.key:
        has_only_ids = sheet.count_columns("question_id") > sheet.count_columns("question")
        required.insert(0, "question_id" if has_only_ids else "question")
    return build_standard_table(
        sheet.grid, sheet.header_index, sheet.header, required, _get_missing_column_remedy(sheet)
    )


def _get_missing_column_remedy(sheet: Sheet) -> Text:
    if key := sheet.options.key:
        questions = ", ".join(repr(entry.name[:40]) for entry in key.entries[:5])
        return t"With one column for each question, the headers must be the key's ids or questions: {questions}."
    return (
        t"To map a header of your own, give {OptionRef('columns', {'NAME': 'HEADER'})}. If the targets are in another "
        t"file, as with one column for each question, give it with {OptionRef('questions')}."
    )


def _add_students(table: Table) -> Table:
    """Fill the columns `student` and `student_id` from the columns that identify people."""
    students = identify_students(list(table.headers.values()), [list(row.values()) for _, row in table.rows])
    added_headers = {}
    if "student" not in table.headers and any(student.name for student in students):
        added_headers["student"] = "student"
    if any(student.id for student in students):
        added_headers[STUDENT_ID] = "student_id"
    pairs = list(zip(students, table.rows, strict=True))
    if not added_headers and not any(student.name and not row["student"].strip() for student, (_, row) in pairs):
        return table
    rows = []
    for student, (location, row) in pairs:
        row = dict.fromkeys(added_headers, "") | row
        row["student"] = row["student"] if row["student"].strip() else student.name
        rows.append((location, row | {STUDENT_ID: student.id} if STUDENT_ID in added_headers else row))
    return Table({"student": "student"} | added_headers | table.headers if added_headers else table.headers, rows)


def _adjust_max_totals(original: Table, filled: Table) -> Table:
    """Shift each `max_total` of `filled` by the points that the key has added to that student's rows of `original`."""
    if (column := normalize_column_name(MAX_TOTAL)) not in filled.headers:
        return filled
    attempts = [tuple(row.get(key, "") for key in ("student", STUDENT_ID, "attempt")) for _, row in filled.rows]
    shifts: dict[tuple[str, ...], float] = defaultdict(float)
    for attempt, (location, old_row), (_, new_row) in zip(attempts, original.rows, filled.rows, strict=True):
        shifts[attempt] += parse_row_max_score(new_row, location) - parse_row_max_score(old_row, location)
    rows = []
    for attempt, (location, row) in zip(attempts, filled.rows, strict=True):
        total = parse_number(row[column], MAX_TOTAL, location)
        rows.append((location, row | {column: format_cell(total + shifts[attempt])} if total else row))
    return Table(filled.headers, rows)
