"""Distinguishes the columns of settings from a user's own columns with the same headers.

In German 'Kind' is the child, and a table may have a 'type' of task, a 'wrong' count or a 'required' flag.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from cas_pipeline.assessment.data.answers import Question
from cas_pipeline.assessment.data.kinds import BUILT_IN_KINDS, find_similar_kind, parse_kind
from cas_pipeline.assessment.data.labels import LABEL_SHARES, get_canonical_label
from cas_pipeline.assessment.readers.columns import (
    get_setting_name,
    has_kind_results,
    is_grade_table,
    is_setting_column,
)
from cas_pipeline.assessment.readers.settings import (
    KEY_PREFIX,
    SettingCells,
    SettingsCollector,
    format_setting_columns,
    get_setting_cells,
    parse_item_count,
    parse_tolerance,
)
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.grid import Row, Table, parse_location
from cas_pipeline.notes import add_note

_ITEM_SEPARATOR = re.compile(r"[,;/\n]")
_MAX_ITEM_WORDS = 4


@dataclass(frozen=True)
class SettingColumnFinder[Q: Hashable]:
    """Decides by their values which columns of `table` hold settings."""

    table: Table
    questions: Sequence[Q]
    """For each row, a value that identifies its question."""
    targets: Mapping[Q, Sequence[str]]
    """The texts of each question's targets."""
    mapped_columns: Mapping[str, str]
    """The user's mapping, which overrides the values."""
    custom_kinds: Collection[str]

    def find_columns(self, candidates: Collection[str]) -> dict[str, list[str]]:
        """Return those of the `candidates` that hold settings, by setting name. A standard name precedes an alias."""
        found: dict[str, list[str]] = defaultdict(list)
        names = {column: name for column in candidates if (name := get_setting_name(self.table.headers[column]))}
        for column in sorted(names, key=lambda column: not column.startswith(names[column])):
            name = names[column]
            is_open = self.mapped_columns.get(name) != "" and (name == "wrong" or name not in found)
            if is_open and (column in self.mapped_columns or self._is_setting(name, column)):
                found[name].append(column)
        return dict(found)

    def _is_setting(self, name: str, column: str) -> bool:
        """Test `column`, and add a note if it is rejected although it may have been meant as the setting `name`."""
        values = self._collect_values(name, column)
        if not values:
            return column.startswith(name)
        is_constant = all(len(cells) == 1 for cells in values.values())
        if self._has_setting_values(name, column, values, is_constant):
            return True
        cells, header = {cell for cells in values.values() for cell in cells}, self.table.headers[column]
        is_flag = all(get_canonical_label(cell) in LABEL_SHARES or cell.isdecimal() for cell in cells)
        if name == "kind":
            is_suspicious = (is_constant and column == name) or 2 * sum(map(self._resembles_kind, cells)) >= len(cells)
        else:
            is_suspicious = not is_flag or (is_constant and all(map(str.isdecimal, cells)))
        if is_suspicious:
            add_note(
                f"The column '{header:.60}' is not read as the setting {name}, since values such as "
                f"'{min(cells, key=lambda cell: (self._resembles_kind(cell), cell)):.40}' do not fit. To read it, give "
                f"{OptionRef('columns', {name: header})}.",
                parse_location(self.table.rows[0][0]).table,
            )
        return False

    def _collect_values(self, name: str, column: str) -> dict[Q, set[str]]:
        """Return the distinct cells of each question that has any."""
        values: dict[Q, set[str]] = defaultdict(set)
        rows = {
            (question, row[column]): row for question, (_, row) in zip(self.questions, self.table.rows, strict=True)
        }
        for (question, _), row in rows.items():
            values[question].update(get_setting_cells(row, {name: [column]})[name])
        return {question: cells for question, cells in values.items() if cells}

    def _has_setting_values(self, name: str, column: str, values: Mapping[Q, set[str]], is_constant: bool) -> bool:
        pairs = [(cell, self.targets[question]) for question, cells in values.items() for cell in cells]
        if name == "wrong":
            is_count = all(cell.isdecimal() and not re.search(r"\d", " ".join(texts)) for cell, texts in pairs)
            return is_constant and not is_count
        if name == "required" and all(cell in ("0", "1") for cell, _ in pairs):
            states_list = self._has_stated_list()
            return is_constant and all(cell == "1" and (states_list or _is_item_list(texts)) for cell, texts in pairs)
        fits = [self._is_valid(name, cell, texts) for cell, texts in pairs]
        # An invalid cell among valid ones is a typo, and is reported when it is parsed.
        tolerates_typos = is_constant and not is_grade_table(self.table.headers) and (column == name or name != "kind")
        return any(fits) if tolerates_typos else all(fits) and (is_constant or name != "required")

    def _is_valid(self, name: str, cell: str, targets: Sequence[str]) -> bool:
        if name == "kind":
            is_known = parse_kind(cell, self.custom_kinds) in (*BUILT_IN_KINDS, *self.custom_kinds)
            may_be_child = self.table.headers.get("kind") == "Kind"
            return is_known or (not (may_be_child or is_grade_table(self.table.headers)) and self._resembles_kind(cell))
        try:
            if name == "tolerance":
                return bool(parse_tolerance(cell, targets))
            # A count that the targets cannot hold is something else, such as a pass mark.
            return parse_item_count(cell) <= len(re.findall(r"\w+", " ".join(targets)))
        except UserError:
            return not is_grade_table(self.table.headers) and any(map(str.isdecimal, cell))

    def _has_stated_list(self) -> bool:
        columns = [column for column, header in self.table.headers.items() if get_setting_name(header) == "kind"]
        return "list" in map(parse_kind, {row[column] for _, row in self.table.rows for column in columns})

    def _resembles_kind(self, cell: str) -> bool:
        return bool(find_similar_kind(cell, self.custom_kinds))


class TableSettings:
    """The settings in the long `table`, whose rows belong to `questions`. Those of a separate key take precedence.

    Attributes:
        questions: For each row, its question with the settings.
        cells: For each row, the settings of its question as they were typed, by column name.
        column_names: The standard name of each column of `table` that holds a setting.
    """

    def __init__(
        self, table: Table, questions: Sequence[Question], mapped: Mapping[str, str], custom_kinds: Collection[str]
    ) -> None:
        self._table, self._is_grade_table = table, is_grade_table(table.headers)
        self._own_columns = self._find_own_columns(questions, mapped, custom_kinds)
        self._key_columns: dict[str, list[str]] = defaultdict(list)
        for column in table.headers:
            if column.startswith(KEY_PREFIX) and is_setting_column(name := column.removeprefix(KEY_PREFIX)):
                self._key_columns[get_setting_name(name)].append(column)
        self.column_names = {
            column: name
            for columns in (self._own_columns, self._key_columns)
            for name, column in format_setting_columns(columns).items()
        }
        self.questions, self.cells = questions, [dict[str, str]()] * len(questions)
        if self.column_names:
            # A grade table may come from a pipeline with other kinds.
            self._merge_rows(None if self._is_grade_table else custom_kinds)

    def _find_own_columns(
        self, questions: Sequence[Question], mapped: Mapping[str, str], custom_kinds: Collection[str]
    ) -> dict[str, list[str]]:
        """The extra columns of a wide table describe the student, not the question."""
        table, result_columns = self._table, {"kind": ["kind"]} if has_kind_results(self._table.headers) else {}
        names = {column: get_setting_name(header) for column, header in table.headers.items()}
        candidates = [column for column, name in names.items() if name and name not in result_columns]
        if not candidates or parse_location(table.rows[0][0]).wide_row:
            return result_columns
        targets = {question: [target.text for target in question.targets] for question in set(questions)}
        finder = SettingColumnFinder(table, questions, targets, mapped, custom_kinds)
        return result_columns | finder.find_columns(candidates)

    def _merge_rows(self, custom_kinds: Collection[str] | None) -> None:
        # Most rows repeat their question's cells, so only the first row of each combination is parsed.
        get_cells, rows = itemgetter(*self.column_names), self._table.rows
        combinations = [(question, get_cells(row)) for question, (_, row) in zip(self.questions, rows, strict=True)]
        first_rows: dict[tuple[Question, object], tuple[str, SettingCells]] = {}
        for combination, (location, row) in zip(combinations, rows, strict=True):
            if combination not in first_rows:
                first_rows[combination] = location, self._get_cells(row)
        # A grade table may join inputs that disagree on a setting. Its rows then keep their own values.
        split_questions = _find_conflicts(first_rows) if self._is_grade_table else ()
        collectors: dict[Hashable, SettingsCollector] = {}
        collectors_by_combination = {}
        for (question, raw_cells), (location, cells) in first_rows.items():
            created = SettingsCollector([target.text for target in question.targets], custom_kinds)
            collector = collectors.setdefault((question, question in split_questions and raw_cells), created)
            collector.add_row(cells, location)
            collectors_by_combination[question, raw_cells] = collector
        results = {
            combination: (collector.apply_settings(combination[0]), format_setting_columns(collector.cells))
            for combination, collector in collectors_by_combination.items()
        }
        self.questions, self.cells = map(list, zip(*map(results.__getitem__, combinations), strict=True))

    def _get_cells(self, row: Row) -> SettingCells:
        """In a grade table, a blank cell of the key removes what an earlier key stated."""
        key_cells = get_setting_cells(row, self._key_columns)
        overrides = {name: texts for name, texts in key_cells.items() if texts or self._is_grade_table}
        return get_setting_cells(row, self._own_columns) | overrides


def _find_conflicts(rows: Mapping[tuple[Question, object], tuple[str, SettingCells]]) -> set[Question]:
    """Return the questions whose `rows` give different values for a setting."""
    variants = {
        (question, name, tuple(texts))
        for (question, _), (_, cells) in rows.items()
        for name, texts in cells.items()
        if texts
    }
    counts = Counter((question, name) for question, name, _ in variants)
    return {question for (question, _), count in counts.items() if count > 1}


def _is_item_list(targets: Sequence[str]) -> bool:
    items = [item for target in targets for item in _ITEM_SEPARATOR.split(target)]
    return len(items) > 1 and all(len(item.split()) <= _MAX_ITEM_WORDS for item in items)
