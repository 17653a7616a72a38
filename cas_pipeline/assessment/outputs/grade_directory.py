"""Replaces grades.xlsx and grades.csv in an output directory without losing what a teacher has put into them."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

from cas_pipeline.assessment.data.answers import Answer, KindCorrection, Question
from cas_pipeline.assessment.data.judgements import fill_labels_and_scores
from cas_pipeline.assessment.data.kinds import apply_kind_corrections
from cas_pipeline.assessment.outputs.corrections import apply_corrections, check_corrections_matched, match_rows
from cas_pipeline.assessment.outputs.grade_table import Row
from cas_pipeline.assessment.outputs.input_groups import QuestionIndex, combine_answers
from cas_pipeline.assessment.outputs.saved_table import SavedTable, read_saved_table
from cas_pipeline.assessment.outputs.table_update import GRADES_CSV, GRADES_XLSX, TABLE_NAMES, TableState, TableUpdate
from cas_pipeline.assessment.outputs.workbook import write_workbook
from cas_pipeline.assessment.readers import assign_unique_ids
from cas_pipeline.assessment.readers.columns import MAX_TOTAL, STANDARD_COLUMN, get_setting_name
from cas_pipeline.assessment.readers.rubrics.cells import format_rubric_cells
from cas_pipeline.assessment.readers.rubrics.headers import parse_rubric_header
from cas_pipeline.assessment.readers.settings import format_question_settings
from cas_pipeline.assessment.readers.sheets import TableOptions
from cas_pipeline.assessment.readers.tables import RESULT_COLUMNS, parse_answers
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.output_directory import FileStatus, OutputDirectory
from cas_pipeline.io.outputs import STATE_DIRECTORY
from cas_pipeline.io.tables.cells import normalize_column_name, write_csv
from cas_pipeline.io.tables.grid import Grid
from cas_pipeline.notes import add_note

_STATE_NAME = f"{STATE_DIRECTORY}/grades.json"
_RESERVED_KEYS = frozenset({*RESULT_COLUMNS, *map(normalize_column_name, ("student_id", "attempt", MAX_TOTAL))})


class TablesChangedError(Exception):
    """A table was saved after it had been read. Nothing has been written."""


class GradeDirectory:
    """A snapshot of the grade tables in `output`. Call `merge_answers`, grade its result, and then call `write`."""

    def __init__(
        self,
        output: OutputDirectory,
        language: str,
        input_paths: Sequence[Path] = (),
        custom_kinds: Collection[str] = (),
    ) -> None:
        self._output, self._file_names = output, sorted(path.name for path in input_paths)
        self._input_tables = {find_table_name(path, output.path) for path in input_paths}
        self._digests = {name: output.get_digest(name) for name in TABLE_NAMES}
        self._statuses = {name: output.get_status(name) for name in TABLE_NAMES}
        options = TableOptions(custom_kinds=custom_kinds)
        self._tables = {
            name: read_saved_table(output.path / name, language, self._statuses[name] is FileStatus.FOREIGN, options)
            for name, digest in self._digests.items()
            if digest
        }
        self._sheets = {name: table.grades for name, table in self._tables.items() if table.grades}
        self._state = self._read_state() if self._sheets else TableState()
        if GRADES_XLSX in self._input_tables and GRADES_XLSX not in self._sheets:
            self._state.has_input_sheets = self._statuses[GRADES_XLSX] is FileStatus.FOREIGN
        self._added_columns = self._find_added_columns()
        self._matches: dict[str, dict[int, int]] = {}
        self.retained_ids: set[str] = set()
        """The ids of the answers that `merge_answers` took from the previous results rather than from the input."""

    def has_changed(self) -> bool:
        """Return whether a table has been saved since this snapshot was taken."""
        return any(self._output.get_digest(name) != digest for name, digest in self._digests.items())

    def read_workbook_answers(self, options: TableOptions) -> list[Answer]:
        """Return the answers in grades.xlsx as an input: those on the teacher's input sheets, or else the grades."""
        table, path = self._tables.get(GRADES_XLSX, SavedTable()), self._output.path / GRADES_XLSX
        grids = [table.grade_grid] if table.grade_grid and not self._state.has_input_sheets else table.other_grids
        if not (answers := list(parse_answers(grids or [Grid(str(path), [])], options))):
            raise UserError(
                "The file has no answers. A table needs one row for each, below its header.", path, code="no-answers"
            )
        if self._state.has_input_sheets and (workbook := table.workbook):
            constant_grids = [grid for grid in grids if not workbook.has_formulas(grid.title)]
            with suppress(UserError):
                if constant_grids and list(parse_answers(constant_grids, options)) == answers:
                    return answers
            raise UserError(
                "The answers or the key are on a sheet with formulas, so the grades cannot be added to this workbook.",
                path,
                code="input-has-formulas",
                remedy=t"Change {OptionRef('out')}.",
            )
        return answers

    def merge_answers(self, answers: Sequence[Answer], labels: Mapping[str, float] | None = None) -> list[Answer]:
        """Return the input's `answers` and the previous results that they do not replace, with all corrections."""
        input_sheets = self._input_tables.intersection(self._sheets)
        if input_sheets - ({GRADES_XLSX} if self._state.has_input_sheets else set()):
            answers = self._remove_added_columns(answers)
        else:
            rows = self._remove_added_columns(list(assign_unique_ids(self._get_previous_rows())))
            combined = combine_answers(answers, self._file_names, rows, self._state.groups)
            answers = fill_labels_and_scores(combined.answers, labels) if combined.retained_ids else combined.answers
            self._state.groups, self.retained_ids = combined.groups, combined.retained_ids
        # An input that is no grade table holds no corrections.
        names = [name for name in self._tables if name in self._sheets or name not in self._input_tables]
        self._matches = {name: match_rows(self._tables[name].rows, answers) for name in names}
        # An unedited grades.csv only repeats what grades.xlsx had before the teacher deleted or retyped rows there.
        is_csv_redundant = GRADES_XLSX in self._sheets and self._statuses[GRADES_CSV] is FileStatus.UNCHANGED
        for name in [GRADES_XLSX] if is_csv_redundant else names:
            check_corrections_matched(self._tables[name].rows, self._matches[name])
        tables = [(self._tables[name].rows, self._matches[name]) for name in names]
        answers = apply_kind_corrections(answers, _find_kind_corrections(answers, tables))
        return apply_corrections(answers, tables, labels)

    def write(self, rows: Sequence[Row], totals: Sequence[Row] = (), status_lines: Sequence[str] = ()) -> Sequence[Row]:
        """Replace both tables, with a backup of each that has an edit which cannot be carried over.

        Returns `rows` with the teacher's added columns. Raises `TablesChangedError` if the snapshot is out of date.
        """
        update = TableUpdate(self._tables, self._matches, self._state, self._added_columns, rows, totals)
        grades, workbook = update.grades, update.update_workbook(status_lines)
        output, digests = self._output, self._digests
        with output.stage_file(GRADES_CSV, merged_digest=digests[GRADES_CSV]) as csv_draft:
            write_csv(grades.rows, csv_draft, grades.columns)
            # The inner file is installed first. It is the one that is most likely to be open, and thus locked.
            with output.stage_file(GRADES_XLSX, merged_digest=digests[GRADES_XLSX]) as xlsx_draft:
                if workbook:
                    xlsx_draft.write_bytes(workbook)
                else:
                    write_workbook(grades.rows, xlsx_draft, update.totals.rows, status_lines)
                if self.has_changed():
                    raise TablesChangedError
                for name in self._tables:
                    if reason := update.describe_losses(name, self._statuses[name] is not FileStatus.UNCHANGED):
                        output.create_backup(name, reason)
        self._state.has_input_sheets &= workbook is not None
        state = replace(self._state, grades=grades.compute_baseline(), totals=update.totals.compute_baseline())
        output.write(_STATE_NAME, json.dumps(asdict(state)), merged_digest=output.get_digest(_STATE_NAME))
        if self.retained_ids:
            add_note(
                f"Answers kept from earlier runs, besides those of this input: {len(self.retained_ids):,}. To start "
                f"anew, change {OptionRef('out')}.",
                output.path / GRADES_XLSX,
            )
        return grades.rows

    def _get_previous_rows(self) -> list[Answer]:
        """Return the previous results in the order of grades.csv, since the workbook is the one that gets sorted."""
        # A table that was open during the previous run and saved afterwards lacks the rows which that run added.
        rows = max((self._tables[name].rows for name in self._sheets), key=len, default=[])
        indexes = {row.id: index for index, row in enumerate(self._tables.get(GRADES_CSV, SavedTable()).rows)}
        return sorted(rows, key=lambda row: indexes.get(row.id, len(indexes)))

    def _read_state(self) -> TableState:
        with suppress(OSError, ValueError, TypeError):
            return TableState(**json.loads((self._output.path / _STATE_NAME).read_bytes()))
        return TableState()

    def _find_added_columns(self) -> list[str]:
        """Return the teacher's columns. One that was deleted from either table is not among them."""
        headers = [list(sheet.columns) for sheet in self._sheets.values()]
        questions = {row.question for name in self._sheets for row in self._tables[name].rows}
        settings = {column for question in questions for column in format_question_settings(question)}
        rubric_columns = {column for question in questions for column in format_rubric_cells(question)}
        names = [
            name
            for name in dict.fromkeys(chain(*headers))
            if not _is_reserved(name) and get_setting_name(name) not in settings
            if parse_rubric_header(name) not in rubric_columns
        ]
        shared = {name for name in names if all(name in header for header in headers)}
        if baseline := self._state.grades:
            deleted = set(baseline["added_columns"]) - shared
            generated = baseline["checksums"].keys() - baseline["added_columns"]
            return [name for name in names if name not in generated and name not in deleted]
        # Without a baseline: the last column of every released format is `history`.
        trailing = {name for header in headers if "history" in header for name in header[header.index("history") :]}
        return [name for name in names if name in trailing or name not in shared]

    def _remove_added_columns(self, answers: Sequence[Answer]) -> list[Answer]:
        """The added columns are merged from both tables when they are written, not taken from the one that is read."""
        deleted = self._state.grades["added_columns"] if self._state.grades else ()
        if not (keys := set(map(normalize_column_name, (*self._added_columns, *deleted)))):
            return list(answers)

        def filter_cells(cells: Mapping[str, str]) -> dict[str, str]:
            return {name: cell for name, cell in cells.items() if normalize_column_name(name) not in keys}

        return [replace(answer, columns=filter_cells(answer.columns)) for answer in answers]


def find_table_name(path: Path, directory: Path) -> str | None:
    """Return the name of the grade table in `directory` that is the file `path`, if there is one."""
    names = (name for name in TABLE_NAMES if (directory / name).is_file())
    return next((name for name in names if path.is_file() and path.samefile(directory / name)), None)


def _find_kind_corrections(
    answers: Sequence[Answer], tables: Sequence[tuple[Sequence[Answer], Mapping[int, int]]]
) -> Iterator[tuple[Question, KindCorrection]]:
    """Yield the corrections in the rows of `tables`, each with the version of its question in `answers`."""
    questions = QuestionIndex(answers)
    for rows, matches in tables:
        for index, row in enumerate(rows):
            if row.kind_correction:
                # The row's student may have left the input.
                answer = answers[matches[index]] if index in matches else questions.find_example(row.question)
                yield from [(answer.question, row.kind_correction)] if answer else ()


def _is_reserved(column: str) -> bool:
    """Return whether the readers interpret `column`, so that keeping it would change the meaning of the table."""
    key = normalize_column_name(column)
    return key in _RESERVED_KEYS or STANDARD_COLUMN.fullmatch(key) is not None
