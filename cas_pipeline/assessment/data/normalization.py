"""Defines when two answers are duplicates, and when two cells differ only by a spreadsheet program's rewriting."""

import re
from collections.abc import Hashable
from enum import Enum, auto
from functools import lru_cache

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.data.markup import IMAGE_PLACEHOLDER
from cas_pipeline.io.tables.cells import fold_text
from cas_pipeline.text import collapse_whitespace

_WORD = re.compile(r"[^\W\d_]+")
_FINAL_STOP = re.compile(r"(?<=[^\W\d_]) ?[.!]+$")
_PUNCTUATION = re.compile(r"""(?:[.,;:?…]|(?<!\d)!)+(?=\s|$)|["„“”«»]""")
_DOTTED_I = str.maketrans("İı", "ii")
_BOOLEANS = frozendict(true=True, wahr=True, dogru=True, false=False, falsch=False, yanlis=False)
_NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]+)?")


class Tolerance(Enum):
    """The differences that `normalize_answer` ignores. Each level includes SPACING."""

    SPACING = auto()
    """Whitespace and Unicode composition. Answers that are equal at this level are duplicates."""
    CAPITALIZATION = auto()
    """Initial capitals and the final stop. Other capitals count: 'CO' is not 'Co', nor 'MW' 'mW'."""
    PUNCTUATION = auto()
    """CAPITALIZATION, 'the', and punctuation outside numbers and formulas. It defines near-duplicates."""
    CASE = auto()
    """All case. It is too coarse for sharing a grade, and keeps answers together in cross-validation."""


def normalize_answer(text: str, tolerance: Tolerance = Tolerance.SPACING) -> str:
    """Return a text that is equal for duplicate answers. Models and the site's database store the default form."""
    match tolerance:
        case Tolerance.SPACING:
            return collapse_whitespace(text)
        case Tolerance.CAPITALIZATION:
            return _WORD.sub(_lower_initial, _FINAL_STOP.sub("", collapse_whitespace(text)))
        case Tolerance.PUNCTUATION:
            text = normalize_answer(_PUNCTUATION.sub(" ", text.replace("’", "'")), Tolerance.CAPITALIZATION)
            return " ".join(token for token in re.findall(r"\w+|\S", text) if token != "the")
        case Tolerance.CASE:
            return collapse_whitespace(text).translate(_DOTTED_I).casefold()


def get_duplicate_key(answer: Answer, tolerance: Tolerance = Tolerance.SPACING) -> Hashable:
    """Return a key that is equal for answers to the same question whose texts are equal within `tolerance`."""
    text = answer.plain_text
    # Two images may differ even if their file names are equal.
    return answer.question, normalize_answer(text, tolerance), answer.id if IMAGE_PLACEHOLDER in text else ""


def _lower_initial(match: re.Match[str]) -> str:
    """A capital I may stand for the Turkish ı, so I, İ, ı and i are equal at the start of a word."""
    word = match[0]
    return word if word[1:] != word[1:].lower() else (word[0].translate(_DOTTED_I) + word[1:]).lower()


def normalize_cell_text(text: str) -> str:
    """Return `text` without leading apostrophes, extra spacing and the tail that exceeds a worksheet cell."""
    return collapse_whitespace(text[:30_000]).lstrip("'")[:20_000]


@lru_cache(maxsize=4096)
def normalize_cell_value(text: str) -> str | float:
    """Return the value that a spreadsheet parses from `text`: it saves 007, 1.50 and true as 7, 1,5 and WAHR."""
    text = normalize_cell_text(text)
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    is_boolean = len(text) <= 8 and text.isalpha() and fold_text(text) in _BOOLEANS
    return str(_BOOLEANS[fold_text(text)]).lower() if is_boolean else text


def is_resaved(cell: str, original: str) -> bool:
    """Return whether `cell` is `original`, unchanged or rewritten by a program, rather than retyped by a person."""
    if cell == original:
        return True
    value = normalize_cell_value(cell)
    if value != normalize_cell_value(original):
        return False
    # Spreadsheets write localized booleans in upper case, and pandas writes True and False.
    return value not in ("true", "false") or cell.isupper() or original.isupper() or cell in ("True", "False")
