"""The answer key: questions with their targets, rubrics and points, in a table apart from the answers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from cas_pipeline.assessment.data.answers import Question
from cas_pipeline.assessment.data.markup import convert_html
from cas_pipeline.assessment.readers.columns import (
    ALIASES,
    COLUMN_ALIASES,
    POINTS_HEADERS,
    SETTING_NAMES,
    assemble_table,
    build_standard_table,
    get_target_columns,
    select_mapped_columns,
    standardize_header,
)
from cas_pipeline.assessment.readers.converted_dates import check_converted_dates
from cas_pipeline.assessment.readers.points import check_unmapped_points
from cas_pipeline.assessment.readers.questions import (
    create_missing_max_score_error,
    parse_max_score,
    parse_row_max_score,
)
from cas_pipeline.assessment.readers.rubrics.cells import RubricCollector, get_rubric_keys, has_rubric_cells
from cas_pipeline.assessment.readers.rubrics.detection import mark_rubric_columns
from cas_pipeline.assessment.readers.rubrics.headers import parse_rubric_header, resolve_rubric_headers
from cas_pipeline.assessment.readers.rubrics.missing_targets import check_missing_targets
from cas_pipeline.assessment.readers.setting_columns import SettingColumnFinder
from cas_pipeline.assessment.readers.settings import (
    KEY_PREFIX,
    SettingCells,
    SettingsCollector,
    format_setting_columns,
    get_setting_cells,
)
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.tables.cells import fold_text, is_missing
from cas_pipeline.io.tables.grid import Row, Table, count_columns
from cas_pipeline.io.tables.reading import GridWithHeader
from cas_pipeline.notes import add_note
from cas_pipeline.text import collapse_whitespace, normalize_field

KEY_ALIASES = frozendict(
    question=COLUMN_ALIASES["question"],
    target=(*COLUMN_ALIASES["target"], *ALIASES["key_target"]),
    question_id=(*COLUMN_ALIASES["question_id"], *ALIASES["key_question_id"]),
    text=COLUMN_ALIASES["text"],
    max_score=(*COLUMN_ALIASES["max_score"], "score", *POINTS_HEADERS, *ALIASES["key_max_score"]),
)

_QUESTION_NUMBER = re.compile(
    r"(?:question|task|response|answer|frage|aufgabe|antwort|soru|cevap|yanit|nr|no|[qfas#])?\.?"
    r"0*([0-9]+[a-z]?(?:\.[0-9]+)*)[.):]?(?:soru|frage|aufgabe)?"
)


def parse_question_number(name: str) -> str:
    """Return 3 for 'F3', 'Question 03' or '3. soru', and an empty string for any other kind of `name`."""
    match = _QUESTION_NUMBER.fullmatch(fold_text(name)) if len(name) < 30 else None
    return match[1] if match else ""


@dataclass(eq=False)
class KeyEntry:
    id: str
    question: str
    location: str
    targets: list[str] = field(default_factory=list)
    details: Row = field(default_factory=dict)
    """The cells `text` and `max_score`, if they are filled."""
    settings: Row = field(default_factory=dict)
    """A cell for each setting that the key has a column for. The names have `KEY_PREFIX`."""
    rubric: RubricCollector = field(default_factory=RubricCollector)

    @property
    def name(self) -> str:
        return self.id or self.question

    @property
    def max_score(self) -> float:
        return parse_row_max_score(self.details | self.rubric.get_cells(), self.location)

    def fill_row(self, row: Row) -> Row:
        """Return a copy of `row` in which the values of this entry replace those of the row."""
        targets = {f"target_{n}" if n > 1 else "target": text for n, text in enumerate(self.targets, 1)}
        cleared_targets = dict.fromkeys(get_target_columns(row) if targets else (), "")
        rubric = self.rubric.get_cells()
        cleared_rubric = dict.fromkeys(get_rubric_keys(row) if rubric else (), "")
        identity = {column: cell for column, cell in (("question_id", self.id), ("question", self.question)) if cell}
        return row | cleared_targets | cleared_rubric | identity | targets | rubric | self.details | self.settings


class AnswerKey:
    def __init__(self, entries: Sequence[KeyEntry], headers: Sequence[str]) -> None:
        self.entries = entries
        self.headers = headers
        """The headers as written, against which the user's column mapping is validated."""
        self._entries_by_name: dict[str, list[KeyEntry]] = defaultdict(list)
        self._entries_by_number: dict[str, list[KeyEntry]] = defaultdict(list)
        for entry in entries:
            for name in {_normalize_name(entry.id), _normalize_name(entry.question)} - {""}:
                self._entries_by_name[name].append(entry)
            if number := parse_question_number(entry.id):
                self._entries_by_number[number].append(entry)

    def find_entries(self, name: str) -> list[KeyEntry]:
        """Return the entries whose id or question text is `name`, or else the only one with its number."""
        if entries := self._entries_by_name.get(_normalize_name(name)):
            return entries
        entries = self._entries_by_number.get(parse_question_number(name), [])
        return entries if len(entries) == 1 else []

    def find_unanswered(self, questions: Iterable[Question]) -> list[KeyEntry]:
        """Return the entries that match none of `questions`."""
        answered = {entry for question in questions for entry in self._match_question(question.id, question.text)}
        return [entry for entry in self.entries if entry not in answered]

    def fill_table(self, table: Table) -> Table:
        """Return the long `table` with the values of each row's entry."""
        entries: dict[tuple[str, str], KeyEntry | None] = {}
        rows = []
        for location, row in table.rows:
            identity = row.get("question_id", "").strip(), row.get("question", "").strip()
            if identity not in entries:
                entries[identity] = self._resolve_entry(*identity, row, location)
            row = row | {column: row.get(column, "") for column in ("question", "target")}
            rows.append((location, entry.fill_row(row) if (entry := entries[identity]) else row))
        return assemble_table(rows, table.headers)

    def _match_question(self, question_id: str, text: str) -> Sequence[KeyEntry]:
        if not (question_id or text):
            return self.entries
        by_id, by_text = self.find_entries(question_id), self.find_entries(text)
        return [entry for entry in by_text if entry in by_id] or by_text or by_id

    def _resolve_entry(self, question_id: str, text: str, row: Row, location: str) -> KeyEntry | None:
        entries = self._match_question(question_id, text)
        if len(entries) == 1:
            return entries[0]
        if row.get("target", "").strip() or has_rubric_cells(row) or "model_label" in row:
            return None
        if entries:
            message = t"Several questions of the key fit this row. Say which in a column question_id."
            raise UserError(message, location, code="ambiguous-question")
        question = question_id or text
        hint = suggest_choice(question, [entry.name[:80] for entry in self.entries[:30]])
        message = t"The key has no question '{question:.80}'. Add it, or correct this row. {hint}"
        raise UserError(message, location, code="question-not-in-key")


def parse_key(
    sheets: Sequence[GridWithHeader], columns: Mapping[str, str], for_grading: bool, custom_kinds: Collection[str]
) -> AnswerKey:
    """Parse the key in `sheets` under the user's mapping `columns`. Points and settings are read only `for_grading`."""
    names = (*KEY_ALIASES, *SETTING_NAMES)
    columns = {
        name: header
        for name, header in columns.items()
        if name.rstrip("_0123456789") in names or parse_rubric_header(name)
    }
    rows, setting_cells = [], []
    for grid, header_index, original_header in sheets:
        table = _build_key_table((grid, header_index, original_header), columns, for_grading)
        rows += table.rows
        if not for_grading:
            continue
        setting_cells += _read_setting_cells(table, select_mapped_columns(columns, original_header), custom_kinds)
        check_converted_dates(table, is_key=True)
        check_unmapped_points(table, grid.name, columns)
        if "max_score" in table.headers and all(
            is_missing(row["max_score"]) and not has_rubric_cells(row) for _, row in table.rows
        ):
            add_note("The key's column of points is empty, so a question is worth 1 point by default.", grid.name)
    row_entries = _parse_entries(rows, for_grading)
    if not (entries := list(dict.fromkeys(row_entries))):
        raise UserError("There are no questions in the key. It needs one row for each.", grid.name, code="empty-key")
    _check_points(entries)
    if for_grading:
        _add_settings(row_entries, setting_cells, [location for location, _ in rows], custom_kinds)
    return AnswerKey(entries, [cell for _, _, header in sheets for cell in header])


def _build_key_table(sheet: GridWithHeader, columns: Mapping[str, str], for_grading: bool) -> Table:
    grid, header_index, original_header = sheet
    header = standardize_header(resolve_rubric_headers(original_header, columns), columns, KEY_ALIASES)
    required = ["question_id" if count_columns(header, ["question_id"]) else "question"]
    remedy = "A key has the columns question_id or question, and optionally target, a rubric, max_score and text."
    table = build_standard_table(grid, header_index, header, required, remedy)
    if not for_grading:
        return table
    table = mark_rubric_columns(table, grid.name)
    if "target" not in columns:
        check_missing_targets(table, grid.format_location(grid.rows[header_index][0]), is_key=True)
    return table


def _check_points(entries: Sequence[KeyEntry]) -> None:
    """Validate the rubrics. If one of `entries` states a max_score, each needs a max_score or a rubric."""
    has_points = any("max_score" in entry.details for entry in entries)
    for entry in entries:
        max_score = entry.max_score if "max_score" in entry.details else None
        if not (entry.rubric.parse_rubric(max_score).max_score or max_score) and has_points:
            raise create_missing_max_score_error(entry.name, entry.location)


def _read_setting_cells(table: Table, mapped: Mapping[str, str], custom_kinds: Collection[str]) -> list[SettingCells]:
    targets = {location: [row[column] for column in get_target_columns(row)] for location, row in table.rows}
    columns = SettingColumnFinder(table, list(targets), targets, mapped, custom_kinds).find_columns(table.headers)
    return [get_setting_cells(row, columns) for _, row in table.rows]


def _add_settings(
    entries: Sequence[KeyEntry], cells: Sequence[SettingCells], locations: Sequence[str], custom_kinds: Collection[str]
) -> None:
    """Validate the `cells` of each row of the key, and add them to the row's entry."""
    collectors = {entry: SettingsCollector(entry.targets, custom_kinds) for entry in entries}
    for entry, row_cells, location in zip(entries, cells, locations, strict=True):
        collectors[entry].add_row(row_cells, location)
    for entry, collector in collectors.items():
        entry.settings = {KEY_PREFIX + name: cell for name, cell in format_setting_columns(collector.cells).items()}


def _normalize_name(name: str) -> str:
    """Remove an editor's HTML, the number that a form puts before a question, and the final punctuation."""
    if name.startswith(("<p", "<div")):
        name = convert_html(name)
    return fold_text(re.sub(r"^\s*[0-9]+[.)]\s+(?=\S+\s)", "", name).strip().rstrip("?:*"))


def _parse_entries(rows: Iterable[tuple[str, Row]], with_points: bool) -> list[KeyEntry]:
    """Return the entry of each row. Further rows of a question add targets to the same entry."""
    entries: dict[str, KeyEntry] = {}
    row_entries = []
    for location, row in rows:
        question_id, text = normalize_field(row.get("question_id", "")), normalize_field(row.get("question", ""))
        if not question_id and parse_question_number(text):
            question_id, text = text, ""
        if not (question_id or text):
            message = "This row of the key names no question. Give its question_id or its wording."
            raise UserError(message, location, code="missing-question")
        details = {"text": normalize_field(row["text"])} if row.get("text", "").strip() else {}
        if with_points and not is_missing(row.get("max_score", "")):
            parse_max_score(row["max_score"], location)
            details["max_score"] = normalize_field(row["max_score"])
        entry = entries.setdefault(question_id or collapse_whitespace(text), KeyEntry(question_id, text, location))
        _check_consistent(entry, {"question": text, **details}, location)
        targets = filter(None, (normalize_field(row[column]) for column in get_target_columns(row)))
        entry.targets = list(dict.fromkeys([*entry.targets, *targets]))
        entry.details |= details
        entry.rubric.add_row(row, location)
        row_entries.append(entry)
    return row_entries


def _check_consistent(entry: KeyEntry, row: Row, location: str) -> None:
    previous = {"question": entry.question, **entry.details}
    for column, cell in row.items():
        if cell and collapse_whitespace(previous.get(column) or cell) != collapse_whitespace(cell):
            question, first_row = entry.name, entry.location.rpartition(", ")[2]
            message = t"'{question:.60}' has another {column} in {first_row}. Give each its own id."
            raise UserError(message, location, code="conflicting-question")
