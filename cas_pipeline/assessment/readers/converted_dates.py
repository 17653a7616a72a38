"""Detects answers and targets, such as 3/4, that a spreadsheet has converted to a date or a time.

The typed text cannot be restored: 3 April may have been 3/4, 4/3, 3-4 or 3.4, depending on the spreadsheet's locale.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from cas_pipeline.assessment.readers.columns import get_target_columns
from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import DateCell
from cas_pipeline.io.tables.grid import Table
from cas_pipeline.languages import get_language, get_language_codes

_PARTIAL_DATE = re.compile(r"[0-9]{1,2}(?:-|\. ?)(?P<suffix>[^\W\d]{3})|(?P<prefix>[^\W\d]{3})[-. ][0-9]{2}")
"""How Excel displays two numbers that it has parsed as a date, and how it exports them to CSV."""
_FULL_DATE = re.compile(
    r"[0-9]{1,2}([./])[0-9]{1,2}\1[0-9]{4}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|([0-9]{2}\.){2}[0-9]{2}"
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}( 00:00:00)?"
)
"""How LibreOffice, Google Sheets and pandas export such a date."""
_EARLY_YEAR = re.compile(r"\b(1[0-9]{3}|200[0-9])\b|[./][0-9]{1,2}[./][05-9][0-9]$")
"""A spreadsheet adds the current year to a fraction, so a date before 2010 was typed as a date."""
_FRACTION = re.compile(r"[0-9]{1,2} ?/ ?[0-9]{1,2}\.?")
_NUMERIC = re.compile(r"[0-9]{1,2}( ?[-–/.,] ?[0-9]+)?\.?")
_RATIO = re.compile(r"[0-9]{1,2} ?: ?[0-9]\.?")
_ASKS_FOR_DATE = re.compile(
    r"\b(when (is|are|was|were|did|does|do|will)|(what|which) day|wann|welche[mnr] tag|ne zaman|hangi gün|dates?"
    r"|\w*datum|tarih\w*)\b",
    re.IGNORECASE,
)


def check_converted_dates(table: Table, is_key: bool = False) -> None:
    """Reject the answers and targets of `table` that are dates or times and do not fit their question."""
    targets = get_target_columns(table.headers)
    columns = targets if is_key else [*targets, "answer"]
    converted = [
        (location, column, cell)
        for location, row in table.rows
        for column in columns
        if isinstance(cell := row[column], DateCell) or (len(cell) < 20 and _has_date_form(cell))
        if _is_converted(row, column, targets)
    ]
    if converted:
        location, column, cell = converted[0]
        others = f" So were {len(converted) - 1:,} more cells, the next in {converted[1][0]}." if converted[1:] else ""
        raise UserError(
            t"The {column} '{cell}' was probably converted to a date or time by a spreadsheet, from a value such as "
            t"3/4 or 3:1.{others} Format the column as Text and retype the value; if it is a date, spell out the "
            t"month.",
            location,
            code="converted-date",
        )


@cache
def _get_month_names() -> frozenset[str]:
    """Return the month names and abbreviations of all languages, since the spreadsheet's locale is unknown."""
    names = [name for code in get_language_codes() for name in get_language(code).month_names]
    return frozenset({*names, *(name[:3] for name in names), "Mrz"})


@cache
def _compile_date_mention() -> re.Pattern[str]:
    return re.compile(
        rf"\b({'|'.join(_get_month_names())}|when|\w*(day|tag)|gün\w*"
        r"|month|monat|[0-9]{1,4}[-./][0-9]{1,2}[-./][0-9]{0,4})(?!\w)",
        re.IGNORECASE,
    )


def _is_partial_date(text: str) -> bool:
    match = _PARTIAL_DATE.fullmatch(text)
    return match is not None and (match["prefix"] or match["suffix"]) in _get_month_names()


@lru_cache(maxsize=4096)
def _has_date_form(text: str) -> bool:
    return bool(_is_partial_date(text) or _FULL_DATE.fullmatch(text))


def _is_converted(row: Mapping[str, str], column: str, targets: Sequence[str]) -> bool:
    """Test whether the date or time in `row[column]` contradicts the question and the row's other cells."""
    cell, question = row[column], row.get("question", "")
    if _ASKS_FOR_DATE.search(question) or _EARLY_YEAR.search(cell):
        return False
    other_columns = [name for name in (*targets, "answer") if name != column]
    typed_texts = [
        text
        for name in other_columns
        if not isinstance(row.get(name), DateCell) and (text := row.get(name, "").strip())
    ]
    is_time = ":" in cell and not _FULL_DATE.match(cell)
    if not is_time and any(map(_FRACTION.fullmatch, typed_texts)):
        return True
    is_answer = column == "answer"
    # An answer and its target are converted alike, so only an answer of another form shows that a date was meant.
    context = typed_texts if is_answer else [text for text in typed_texts if not _has_date_form(text)]
    if _compile_date_mention().search(" ".join([question, *context])):
        return False
    has_number = any(map((_RATIO if is_time else _NUMERIC).fullmatch, typed_texts))
    if _is_partial_date(cell):
        return isinstance(cell, DateCell) or has_number
    return isinstance(cell, DateCell) and is_answer and has_number
