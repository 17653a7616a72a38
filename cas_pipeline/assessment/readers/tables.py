"""Selects a reader for each sheet, and converts the resulting tables to answers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from cas_pipeline.assessment.data.answers import (
    Answer,
    GradeBasis,
    Judgement,
    KindCorrection,
    MarkedStatement,
    Question,
)
from cas_pipeline.assessment.data.grade_basis import compute_basis
from cas_pipeline.assessment.data.history import parse_label, read_history
from cas_pipeline.assessment.data.kinds import KindSource, read_kind_cells
from cas_pipeline.assessment.readers.columns import (
    KIND_SOURCE,
    REQUIRED_COLUMNS,
    STUDENT_ID,
    get_setting_name,
    has_kind_results,
    is_grade_table,
    select_mapped_columns,
)
from cas_pipeline.assessment.readers.converted_dates import check_converted_dates
from cas_pipeline.assessment.readers.gold_statements import GOLD_STATEMENTS_COLUMN, parse_statements
from cas_pipeline.assessment.readers.key import parse_key
from cas_pipeline.assessment.readers.long import GradeTableReader, LongReader
from cas_pipeline.assessment.readers.platforms import FormsReader, MoodleReader, TitledColumnsReader
from cas_pipeline.assessment.readers.questions import check_question_ids, parse_questions
from cas_pipeline.assessment.readers.rubrics.cells import RUBRIC_PREFIX
from cas_pipeline.assessment.readers.rubrics.headers import CRITERION_RESULT_COLUMN
from cas_pipeline.assessment.readers.setting_columns import TableSettings
from cas_pipeline.assessment.readers.sheets import Sheet, SheetReader, TableOptions
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import normalize_column_name, parse_number
from cas_pipeline.io.tables.grid import MAX_HEADER_ROWS, Grid, Row, SourceFile, Table, count_columns
from cas_pipeline.io.tables.reading import read_grids
from cas_pipeline.notes import add_note
from cas_pipeline.text import normalize_field

SHEET_READERS: list[SheetReader] = [
    GradeTableReader(),
    LongReader(),
    FormsReader(),
    MoodleReader(),
    TitledColumnsReader(),
]
"""The first reader that detects a sheet reads it."""

RESULT_COLUMNS = frozendict(
    (normalize_column_name(name), name)
    for name in (
        *("label", "score", "confidence", "review", "review_reason", "grade_next", "answer_group", "kind"),
        *("evidence", "diagnosis", "missing", "graded_by", "model_label", "model_score", "error", "history"),
        *("graded_against", "kind_source"),
    )
)
"""The columns that grading writes, besides the id, by normalized name."""
FEEDBACK_COLUMN = "feedback"
"""Written only if there are statements, directly after `missing`. In any other position it is the user's column."""

_ANSWER_COLUMNS = (*REQUIRED_COLUMNS, "question_id", "graded_by", "history")
_DEFAULT_OPTIONS = TableOptions()


def read_answer_grids(source: SourceFile, options: TableOptions = _DEFAULT_OPTIONS) -> list[Grid]:
    return read_grids(source, options.score_header, REQUIRED_COLUMNS, "answer")


def add_key(options: TableOptions, grids: Sequence[Grid]) -> TableOptions:
    """Return `options` with the answer key in `grids`: the sheets that look like one, or else the most complete."""
    sheets = [Sheet.from_grid(grid, options) for grid in grids]
    key_sheets = [sheet for sheet in sheets if sheet.is_key()] or [max(sheets, key=_count_required_columns)]
    located = [(sheet.grid, sheet.header_index, sheet.original_header) for sheet in key_sheets]
    return replace(options, key=parse_key(located, options.columns, options.for_grading, options.custom_kinds))


def parse_answers(grids: Sequence[Grid], options: TableOptions) -> Iterator[Answer]:
    """Yield the answers in all `grids` of one file. Their ids may be empty, and their judgements incomplete."""
    for sheet, reader in _select_readers(_select_grade_grids(grids) or grids, options):
        sheet.check_mapped_columns()
        if not (table := reader.read(sheet)).rows:
            continue
        if options.for_grading and not is_grade_table(table.headers):
            check_converted_dates(table)
        table = table if sheet.grid.delimited else _discard_cell_types(table)
        yield from _parse_graded_rows(sheet, table) if options.for_grading else _parse_text_rows(table)


def find_grade_header(grid: Grid) -> int | None:
    """Return the index in `grid.rows` of a grade table's header, or None if `grid` is not a grade table."""
    for index, (_, cells) in enumerate(grid.rows[:MAX_HEADER_ROWS]):
        if is_grade_table(normalize_column_name(cell) for cell in cells if len(cell) < 50):
            return index
    return None


def _discard_cell_types(table: Table) -> Table:
    """Convert each `NumberCell` and `DateCell` to plain text, except those that may be a tolerance."""
    typed = [column for column, header in table.headers.items() if get_setting_name(header) == "tolerance"]
    rows = [
        (location, {column: cell if column in typed else str(cell) for column, cell in row.items()})
        for location, row in table.rows
    ]
    return Table(table.headers, rows)


def _count_required_columns(sheet: Sheet) -> int:
    return sheet.count_columns(*REQUIRED_COLUMNS)


def _select_readers(grids: Sequence[Grid], options: TableOptions) -> list[tuple[Sheet, SheetReader]]:
    sheets = [Sheet.from_grid(grid, options) for grid in grids]
    candidates = [sheet for sheet in sheets if not sheet.is_key()]
    # Next to a complete table, a sheet that only resembles a key is ignored, unless it has a rubric.
    is_complete = any(_count_required_columns(sheet) == len(REQUIRED_COLUMNS) for sheet in candidates)
    key_grids = [sheet.grid for sheet in sheets if sheet.is_key() and (not is_complete or sheet.has_rubric())]
    if key_grids and candidates and not options.key:
        return _select_readers([sheet.grid for sheet in candidates], add_key(options, key_grids))
    for priority in sorted({reader.priority for reader in SHEET_READERS}, reverse=True):
        readers = [reader for reader in SHEET_READERS if reader.priority == priority]
        pairs = [(sheet, next((reader for reader in readers if reader.detect(sheet)), None)) for sheet in candidates]
        if detected := [(sheet, reader) for sheet, reader in pairs if reader]:
            return detected
    # The long reader either accepts a lone column of answers or reports which columns are missing.
    return [(max(candidates or sheets, key=_count_required_columns), LongReader())]


def _select_grade_grids(grids: Sequence[Grid]) -> list[Grid]:
    """Return the grade tables among `grids`, without the rows that a teacher has added for sums or remarks."""
    selected, others = [], []
    for grid in grids:
        if (header_index := find_grade_header(grid)) is None:
            others.append(grid)
            continue
        header, body = grid.rows[header_index][1], grid.rows[header_index + 1 :]
        indices = [index for index, name in enumerate(header) if normalize_column_name(name) in _ANSWER_COLUMNS]
        body = [(number, cells) for number, cells in body if any(cells[i].strip() for i in indices if i < len(cells))]
        selected.append(replace(grid, rows=[*grid.rows[: header_index + 1], *body]))
    for grid in others if selected else ():
        counts = (count_columns(cells, REQUIRED_COLUMNS) for _, cells in grid.rows[:MAX_HEADER_ROWS])
        if len(REQUIRED_COLUMNS) in counts:
            add_note("This sheet is not read, because the workbook has a sheet of grades.", grid.name)
    return selected


def _parse_text_rows(table: Table) -> Iterator[Answer]:
    """Yield the answers without points or judgements. Unless the table has targets, a row needs no question."""
    if any(row.get("target", "").strip() for _, row in table.rows):
        headers = {column: header for column, header in table.headers.items() if column != "max_score"}
        questions = [question for question, _ in parse_questions(Table(headers, table.rows))]
    else:
        questions = [_parse_question_without_targets(row) for _, row in table.rows]
    for (location, row), question in zip(table.rows, questions, strict=True):
        student, student_id = normalize_field(row.get("student", "")), normalize_field(row.get(STUDENT_ID, ""))
        answer_id = row.get("id", "").strip()
        yield Answer(answer_id, question, row["answer"], student, source=location, student_id=student_id)


def _parse_question_without_targets(row: Row) -> Question:
    text, reading_text = normalize_field(row.get("question", "")), normalize_field(row.get("text", ""))
    return Question(text, (), reading_text, row.get("question_id", ""))


def _parse_graded_rows(sheet: Sheet, table: Table) -> Iterator[Answer]:
    questions = parse_questions(table)
    bases = _compute_row_bases(sheet, questions) if is_grade_table(table.headers) else None
    if not bases:  # A grade table is exempt, since it may join several inputs that reuse ids.
        check_question_ids([question for question, _ in questions], [location for location, _ in table.rows])
    custom_kinds, mapped = (
        sheet.options.custom_kinds,
        select_mapped_columns(sheet.options.columns, sheet.original_header),
    )
    corrections = _extract_kind_corrections(table, custom_kinds)
    settings = TableSettings(table, [question for question, _ in questions], mapped, custom_kinds)
    input_headers = _get_input_headers(table, settings.column_names)
    for index, ((location, row), (_, max_score)) in enumerate(zip(table.rows, questions, strict=True)):
        question = settings.questions[index]
        history = read_history(row, bases[index], location) if bases else [_parse_teacher_judgement(row, location)]
        yield Answer(
            row.get("id", "").strip(),
            question,
            row["answer"],
            student=normalize_field(row.get("student", "")),
            max_score=max_score,
            judgement=history[-1],
            second_judgement=_parse_judgement(row, "label_2", "score_2", location),
            statements=_parse_statements(row, question, location),
            columns=_get_input_cells(row, input_headers, settings, index),
            source=location,
            previous_judgements=tuple(history[:-1]),
            student_id=normalize_field(row.get(STUDENT_ID, "")),
            kind_correction=corrections.get(index),
            is_from_grade_table=bool(bases),
        )


def _extract_kind_corrections(table: Table, custom_kinds: Collection[str]) -> dict[int, KindCorrection]:
    """Return the corrections by row index, and leave in the column `kind` only what a key has stated."""
    corrections = {}
    for index, (location, row) in enumerate(table.rows if has_kind_results(table.headers) else ()):
        source = row.get(KIND_SOURCE, f"{KindSource.INFERRED}: {row.get('kind')}")
        row["kind"], correction = read_kind_cells(row.get("kind"), source, location, custom_kinds)
        if correction:
            corrections[index] = correction
    return corrections


def _get_input_headers(table: Table, setting_names: Mapping[str, str]) -> dict[str, str]:
    """Return the output header of each input column. A user's column gets a prefix if a setting has its name."""
    result_columns = set(RESULT_COLUMNS) if is_grade_table(table.headers) else set()
    if not has_kind_results(table.headers):
        result_columns -= {"kind", "evidence"}
    if result_columns and ("missing", FEEDBACK_COLUMN) in pairwise(table.headers):
        result_columns.add(FEEDBACK_COLUMN)
    if result_columns and any(column.startswith(f"{RUBRIC_PREFIX}criterion") for column in table.headers):
        result_columns.update(filter(CRITERION_RESULT_COLUMN.fullmatch, table.headers))
    used_names = set(setting_names.values()) - {"kind"}
    return {
        column: setting_names.get(column) or (f"input_{column}" if column in used_names else header)
        for column, header in table.headers.items()
        if column not in result_columns and setting_names.get(column) != "kind"
        if not column.startswith(RUBRIC_PREFIX)
    }


def _get_input_cells(row: Row, headers: Mapping[str, str], settings: TableSettings, index: int) -> Row:
    """Every row gets its question's settings, so that deleting a row loses none. The kind is a result column."""
    cells = {header: "" if column in settings.column_names else row[column] for column, header in headers.items()}
    return cells | {name: cell for name, cell in settings.cells[index].items() if name != "kind"}


def _parse_statements(row: Row, question: Question, location: str) -> tuple[MarkedStatement, ...]:
    if not (cell := row.get(normalize_column_name(GOLD_STATEMENTS_COLUMN))):
        return ()
    lines = map(question.strip_markup, cell.splitlines())
    return parse_statements("\n".join(lines), question.strip_markup(row["answer"]), location)


def _compute_row_bases(sheet: Sheet, questions: Sequence[tuple[Question, float]]) -> list[GradeBasis]:
    """Return the key and maximum that each row of a grade table shows, before a separate key replaces them."""
    if sheet.options.key and sheet.count_columns("question", "question_id"):
        questions = parse_questions(GradeTableReader().read_without_key(sheet))
    return [compute_basis(question, max_score) for question, max_score in questions]


def _parse_teacher_judgement(row: Row, location: str) -> Judgement | None:
    if row.get("graded_by", "").strip().casefold() == "model":
        raise UserError(
            "The model graded this row, and without the columns model_label and model_score a correction cannot be "
            "distinguished from its grade. Put them back, or delete the column graded_by to accept all grades as a "
            "teacher's.",
            location,
            code="missing-model-columns",
        )
    return _parse_judgement(row, "label", "score", location)


def _parse_judgement(row: Row, label_column: str, score_column: str, location: str) -> Judgement | None:
    score = parse_number(row[score_column], score_column, location) if score_column in row else None
    return Judgement.from_parts(parse_label(row.get(label_column, "")), score)
