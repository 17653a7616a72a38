"""Cell text: normalization of headers and values, number parsing, formula escaping and CSV output."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from functools import lru_cache
from pathlib import Path

from cas_pipeline.errors import UserError
from cas_pipeline.io.files import replace_atomically
from cas_pipeline.text import fold_compatibility, normalize_compatibility

MISSING_MARKERS = frozenset({"", "na", "n/a", "nan", "null"})
"""How R, pandas and databases export a missing value. They do not apply to free text, where NA is a word."""

_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_UNIT = re.compile(r"\s*(p|pts?|points?|marks?|pkte?|punkte?|be|puan)\.?$", re.IGNORECASE)
_MIXED_FRACTION = re.compile(r"([0-9]{0,9})\s?([¼½¾])")
# Leading apostrophes are escaped too, so that removing one always restores the text.
_FORMULA = re.compile(r"'*(\s*[-=+@]|[\t\r])")
_COMPOUND_COLUMN = re.compile(r"(target|label|score)([0-9]+)|(question|max|graded|model)(id|score|by|label)")


class NumberCell(str):
    """A workbook's number as it is displayed, which may be rounded and localized."""

    exact_text: str
    """The unrounded value with a decimal point."""


class DateCell(str):
    """A workbook's date or time as it is displayed."""


def get_exact_text(cell: str) -> str:
    """Return the unrounded value of a `NumberCell`, and any other `cell` unchanged."""
    return cell.exact_text if isinstance(cell, NumberCell) else cell


def format_cell(value: object) -> str:
    """Return `value` as a user would type it: 7 instead of 7.0, and a date without a time of midnight."""
    match value:
        case None:
            return ""
        case str():
            # An export that truncates text can leave an unpaired surrogate, which cannot be encoded.
            return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case bool():
            return str(value).lower()
        case float():
            return "" if math.isnan(value) else f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)


@lru_cache(maxsize=4096)
def fold_text(text: str) -> str:
    """Return `text` without case, accents and spacing. YANLIŞ equals yanlis, and 1.0 equals 1."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i")).strip()
    if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", decomposed):
        return f"{float(decomposed.replace(',', '.')):g}"
    visible = "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf", "Cc"))
    # A hyphen between words is spacing, but B- differs from B.
    return re.sub(r"[\s_]|(?<=\w)-(?=\w)", "", visible.rstrip(".!") or visible)


@lru_cache(maxsize=4096)
def normalize_column_name(name: str) -> str:
    """Return the key of the column `name` in a row: max_score for 'Max Score', 'max-score' and 'maxScore'."""
    joined = re.sub(r"[\s_\-\ufeff\u200b]", "", fold_compatibility(name))
    if match := _COMPOUND_COLUMN.fullmatch(joined):
        return "_".join(filter(None, match.groups())).removesuffix("_1")
    return joined if joined.isalpha() else name.strip()


@lru_cache(maxsize=4096)
def normalize_header(header: str) -> str:
    """Return the letters and digits of `header` for alias lookup. 'Muster-Lösung:' equals 'MUSTERLOESUNG'."""
    return re.sub(r"(?<=[aou])e", "", re.sub(r"[\W_]", "", fold_text(header)))


def parse_aliases(aliases: str) -> tuple[str, ...]:
    """Return the normalized headers in the comma-separated list `aliases`."""
    return tuple(map(normalize_header, aliases.split(",")))


def is_missing(cell: str) -> bool:
    """Test whether `cell` is blank or a marker for a missing value, such as n/a."""
    return normalize_compatibility(cell).strip().casefold() in MISSING_MARKERS


def parse_number(cell: str, column: str, location: str) -> float | None:
    """Parse a number such as 1.5, 1,5, 1½ or 1,5 P. Return None for a missing value."""
    try:
        return _parse_number(cell)
    except ValueError:
        message = t"The {column} '{cell:.60}' is not a number. Write one such as 2 or 0.5, or nothing."
        raise UserError(message, location, code="invalid-number") from None


@lru_cache(maxsize=4096)
def _parse_number(cell: str) -> float | None:
    if is_missing(cell):
        return None
    without_unit = _UNIT.sub("", cell.strip()[:100])
    if match := _MIXED_FRACTION.fullmatch(without_unit):
        return int(match[1] or 0) + unicodedata.numeric(match[2])
    text = normalize_compatibility(without_unit)
    if len(text) > 50 or not _NUMBER.fullmatch(text):
        raise ValueError(text)
    return float(text.replace(",", "."))


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and escape_formula(text[1:]) == text else text


def write_csv(rows: Iterable[Mapping[str, object]], path: Path, columns: Sequence[str] | None = None) -> None:
    """Write comma-separated UTF-8 atomically. `columns` defaults to the keys of all `rows`, in order."""
    rows = list(rows)
    columns = columns or list(dict.fromkeys(name for row in rows for name in row))
    with replace_atomically(path) as temporary_path, temporary_path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(escape_formula, columns))
        writer.writerows([escape_formula(format_cell(row.get(name))) for name in columns] for row in rows)
