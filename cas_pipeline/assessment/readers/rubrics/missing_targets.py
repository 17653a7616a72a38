"""Distinguishes a table without model answers from one that has them under an unknown header."""

from difflib import get_close_matches

from cas_pipeline.assessment.readers.columns import (
    COLUMN_ALIASES,
    get_setting_name,
    get_target_columns,
    group_cells_by_question,
    is_known_header,
)
from cas_pipeline.assessment.readers.rubrics.cells import RUBRIC_PREFIX, get_rubric_keys
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import normalize_header
from cas_pipeline.io.tables.grid import Table, parse_location
from cas_pipeline.notes import add_note

_RUBRIC_HINT = "A rubric has columns such as level_1 or criterion_1."


def check_missing_targets(table: Table, header_location: str, is_key: bool = False) -> None:
    """If `table` has no target column, report the unknown columns that may hold the targets.

    Raises:
        UserError: An unknown header resembles one for `target`, or a key with an unknown column has no rubric either.
    """
    if get_target_columns(table.headers):
        return
    has_rubric = bool(get_rubric_keys(table.headers))
    for column, header in table.headers.items():
        if is_known_header(header) or get_setting_name(header) or column.startswith(RUBRIC_PREFIX):
            continue
        is_similar = get_close_matches(normalize_header(header), ("target", *COLUMN_ALIASES["target"]), 1, 0.8)
        mapping = OptionRef("columns", {"target": header})
        if is_similar or (is_key and not has_rubric):
            raise UserError(
                t"There is no column 'target'. Rename '{header}' to 'target' if it holds the model answers.",
                header_location,
                code="missing-column",
                remedy=t"Or give {mapping}; if there are none, give {OptionRef('columns', {'target': ''})}. "
                t"{_RUBRIC_HINT}",
            )
        if not has_rubric and _is_text_per_question(table, column):
            message = f"There is no column 'target'. If '{header:.60}' holds the model answers, give {mapping}."
            add_note(f"{message} {_RUBRIC_HINT}", parse_location(header_location).table)


def _is_text_per_question(table: Table, column: str) -> bool:
    """Test whether `column` has one text for each question, and is not the same throughout, as a class's name is."""
    groups = group_cells_by_question(table, column)
    texts = {cell for cells in groups for cell in cells}
    return all(len(cells) == 1 for cells in groups) and len(texts) == len(groups) and any(" " in text for text in texts)
