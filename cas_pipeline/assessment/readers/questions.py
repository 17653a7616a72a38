"""Parses the questions of a long table. A row may repeat its question's cells or leave them blank."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import itemgetter

from cas_pipeline.assessment.data.answers import Question, Target
from cas_pipeline.assessment.readers.columns import get_target_columns, is_grade_table
from cas_pipeline.assessment.readers.rubrics.cells import RubricCollector, get_rubric_keys
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import is_missing, parse_number
from cas_pipeline.io.tables.grid import Row, Table, parse_location
from cas_pipeline.notes import add_note
from cas_pipeline.text import collapse_whitespace, normalize_field

type _Cells = tuple[str, ...]
"""The cells of one field of a question: its text, targets, reading text or maximum score."""


def parse_max_score(cell: str, location: str) -> float:
    max_score = parse_number(cell, "max_score", location)
    if max_score is not None and max_score <= 0:
        raise UserError(t"The max_score is {max_score:g}. It must be above 0.", location, code="invalid-max-score")
    return max_score or 1.0


def parse_row_max_score(row: Row, location: str) -> float:
    """Return the maximum that the cells of one `row` give: its max_score, or else that of its rubric, or else 1."""
    if not is_missing(cell := row.get("max_score", "")):
        return parse_max_score(cell, location)
    collector = RubricCollector()
    collector.add_row(row, location)
    return collector.parse_rubric(None).max_score or 1.0


def create_missing_max_score_error(question: str, location: str) -> UserError:
    message = t"The question '{question:.60}' has no max_score in this row, but other rows have one."
    return UserError(message, location, code="missing-max-score", remedy="Enter its maximum score, also if that is 1.")


def parse_questions(table: Table) -> list[tuple[Question, float]]:
    """Return each row's question and maximum score. Blanks are filled from the question's other rows, if they agree."""
    # Most rows repeat these cells, so only the first row of each combination is parsed.
    columns = [column for column in ("question_id", "question", "text", "max_score") if column in table.headers]
    get_cells = itemgetter(*columns, *get_target_columns(table.headers), *get_rubric_keys(table.headers))
    combinations = [get_cells(row) for _, row in table.rows]
    first_rows: dict[object, tuple[str, Row]] = {}
    for combination, located_row in zip(combinations, table.rows, strict=True):
        first_rows.setdefault(combination, located_row)
    distinct_table = Table(table.headers, list(first_rows.values()))
    parsed_rows = list(_parse_rows(distinct_table))
    questions = dict(zip(first_rows, _add_rubrics(distinct_table, parsed_rows), strict=True))
    return [questions[combination] for combination in combinations]


def _parse_rows(table: Table) -> Iterator[tuple[Question, float | None]]:
    """Yield each row's question without its rubric, and its max_score if one is stated."""
    fields = [
        [column for column in columns if column in table.headers]
        for columns in (["question"], get_target_columns(table.headers), ["text"], ["max_score"])
    ]
    normalize, build_question = cache(collapse_whitespace), cache(_build_question)
    # For each question and field: the first spelling of each distinct normalized value.
    variants_by_question: dict[tuple[str, str], list[dict[_Cells, _Cells]]] = defaultdict(lambda: [{} for _ in fields])
    rows = []
    for location, row in table.rows:
        question_id = normalize_field(row.get("question_id", ""))
        values = [tuple(normalize(row[column]) for column in columns) for columns in fields]
        if all(map(is_missing, values[-1])):
            values[-1] = ()
        variants = variants_by_question[question_id, "" if question_id else "".join(values[0])]
        for columns, value, field_variants in zip(fields, values, variants, strict=True):
            if any(value) and value not in field_variants:
                field_variants[value] = tuple(row[column] for column in columns)
        rows.append((location, question_id, values, variants))
    for location, question_id, values, variants in rows:
        if not (question_id or any(values[0]) or any(values[1])):
            message = "This row has neither question nor target. Repeat them in every row; delete rows such as totals."
            raise UserError(message, location, code="missing-question")
        text, targets, reading_text, max_score = map(_select_variant, values, variants, strict=True)
        question = build_question("".join(text), targets, "".join(reading_text), question_id)
        yield question, parse_max_score("".join(max_score), location) if max_score else None


def _add_rubrics(table: Table, questions: Sequence[tuple[Question, float | None]]) -> Iterator[tuple[Question, float]]:
    """Yield each row's question with its rubric, and its max_score: the stated one, or else the rubric's, or else 1."""
    # A grade table may join inputs with and without a max_score, and its blanks have already been graded as 1.
    expects_points = "max_score" in table.headers and not is_grade_table(table.headers)
    has_points = any(max_score for _, max_score in questions)
    collectors = _collect_rubrics(table, questions)
    for (location, _), (question, max_score), collector in zip(table.rows, questions, collectors, strict=True):
        rubric = collector.parse_rubric(max_score)
        if expects_points and not (max_score or rubric.max_score):
            if has_points:
                raise create_missing_max_score_error(question.id or question.text, location)
            note = "The column max_score is empty, so each question without a rubric is worth 1 point."
            add_note(note, parse_location(location).table)
        yield replace(question, levels=rubric.levels, criteria=rubric.criteria), max_score or rubric.max_score or 1.0


def _collect_rubrics(table: Table, questions: Sequence[tuple[Question, float | None]]) -> list[RubricCollector]:
    """Return the collector of each row's question. A grade table may join inputs whose rubrics differ."""
    keys: Sequence[Hashable] = [question for question, _ in questions]
    if is_grade_table(table.headers):
        values = [tuple(collapse_whitespace(row[key]) for key in get_rubric_keys(row)) for _, row in table.rows]
        variants: dict[Hashable, dict[_Cells, _Cells]] = defaultdict(dict)
        for question, value in zip(questions, values, strict=True):
            variants[question].update({value: value} if any(value) else {})
        keys = [
            (question, _select_variant(value, variants[question]))
            for question, value in zip(questions, values, strict=True)
        ]
    collectors: dict[Hashable, RubricCollector] = defaultdict(RubricCollector)
    for key, (location, row) in zip(keys, table.rows, strict=True):
        collectors[key].add_row(row, location)
    return [collectors[key] for key in keys]


def _select_variant(value: _Cells, variants: Mapping[_Cells, _Cells]) -> _Cells:
    return next(iter(variants.values())) if len(variants) == 1 else variants.get(value, value)


def _build_question(text: str, target_cells: _Cells, reading_text: str, question_id: str) -> Question:
    targets = (Target(str(n), normalize_field(cell)) for n, cell in enumerate(target_cells, 1) if cell.strip())
    return Question(normalize_field(text), tuple(targets), normalize_field(reading_text), question_id)


def check_question_ids(questions: Sequence[Question], locations: Sequence[str]) -> None:
    """Reject a question id that is used with two question texts."""
    first_uses: dict[str, tuple[str, str]] = {}
    for question, location in zip(questions, locations, strict=True):
        first_text, first_location = first_uses.setdefault(question.id, (question.text, location))
        if question.id and first_text != question.text:
            first_row = first_location.rpartition(", ")[2]
            raise UserError(
                t"The question_id '{question.id}' stands for '{question.text:.80}' here, but for '{first_text:.80}' in "
                t"{first_row}. Use the same wording, or give each question its own id.",
                location,
                code="conflicting-question",
            )
