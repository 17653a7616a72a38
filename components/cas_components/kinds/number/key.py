"""Decides which keys are numbers, and how surely."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from cas_components.kinds.base import Fit
from cas_components.kinds.number.frame import find_doubt, find_unknown_words, list_content_words
from cas_components.kinds.number.statement import Shape, Statement, parse_statement
from cas_components.kinds.number.task import Cue, Task, parse_task
from cas_components.lang import Language
from cas_components.linguistics.quantities.frames import WORD, get_stem
from cas_components.linguistics.quantities.numerals import Notation, get_other_decimal_mark
from cas_components.linguistics.quantities.parser import ParsedQuantity
from cas_components.linguistics.quantities.units import ERA_SYMBOLS
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase

MAX_KEY_LENGTH = 100
MAX_KEY_WORD_COUNT = 12
MAX_NOUN_COUNT = 2
"""How many words that are not in the question may follow the number: "8 jointed legs"."""
MAX_TRAILING_WORD_COUNT = 4
MAX_CONTENT_WORD_COUNT = 3
"""It is doubled if the question asks for a quantity."""
MIN_FLOAT_DIGIT_COUNT = 10
_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
_FURTHER_CONTENT = re.compile(r"\(|[,;:] ?\w")
"""After the value: an optional part, which the key notation expands, or a second part of the answer."""
_FLOAT_NOISE = re.compile(r"(?:0{6,}|9{6,})\d{0,2}$")
_MAX_NOISE = Fraction(1, 10**6)
_YEARS = range(1000, 2200)
_CLOCK_TIME = re.compile(r"\b[0-2]?\d:[0-5]\d\b")
_DECADE = re.compile(r"\b[12]\d\d0'?s\b")
_ORDINAL = re.compile(r"\d\. [^\W\d]")
_TERM = re.compile(r"[\d.,/ -]+[a-z]{1,2}(?:\^\d)?")


@dataclass(frozen=True)
class NumberKey:
    statement: Statement
    other_reading: Statement | None
    """The key with the other decimal mark, if that changes its value."""
    task: Task
    fit: Fit | None

    @property
    def is_approximate(self) -> bool:
        return self.statement.is_approximate or Cue.APPROXIMATION in self.task.cues


def may_be_number(text: str, language: Language) -> bool:
    """Reject prose without reading the question."""
    if len(text) > MAX_KEY_LENGTH or text.count(" ") > MAX_KEY_WORD_COUNT * 2:
        return False
    if _DIGIT.search(text):
        return True
    words = WORD.findall(text)
    return len(words) <= MAX_KEY_WORD_COUNT and any(_may_be_number_word(word, language) for word in words)


@lru_cache(maxsize=50_000)
def _may_be_number_word(word: str, language: Language) -> bool:
    word, vocabulary = lowercase(word), load_vocabulary(language)
    is_listed = word in vocabulary.denominators or word in language.lexicon.other_numbers
    return is_listed or word.endswith(tuple(language.lexicon.other_numbers)) or language.parse_number(word) is not None


@lru_cache(maxsize=1000)
def parse_number_key(text: str, question: str, language: Language) -> NumberKey | None:
    """Return the key if `text` is one value, range or ratio with at most a short frame."""
    task = parse_task(question, language)
    if not (statement := _parse_key_statement(text, task, language.decimal_mark)):
        return None
    other_reading = _parse_key_statement(text, task, get_other_decimal_mark(language.decimal_mark))
    return NumberKey(
        statement, None if other_reading == statement else other_reading, task, _infer_fit(statement, task)
    )


def _parse_key_statement(text: str, task: Task, decimal_mark: str) -> Statement | None:
    statement = parse_statement(text, task, decimal_mark)
    statement = statement and _merge_equivalent_alternatives(statement, task)
    if not statement or not _has_valid_shape(statement) or not _has_valid_frame(statement, task):
        return None
    return replace(statement, quantities=tuple(map(_remove_float_noise, statement.quantities)))


def is_year(quantity: ParsedQuantity) -> bool:
    return not quantity.unit and quantity.number.resolution == 1 and int(quantity.value) in _YEARS


def is_period(statement: Statement, task: Task) -> bool:
    """Test for a range of years, such as 1914-1918, of which a single year is not an instance."""
    has_years = statement.shape is Shape.RANGE and all(map(is_year, statement.quantities))
    return has_years and (Cue.TIME in task.cues or Cue.QUANTITY not in task.cues)


def _merge_equivalent_alternatives(statement: Statement, task: Task) -> Statement:
    """Read "3/4 or 0.75" as its first value."""
    first, *others = statement.quantities
    is_alternative = task.language.lexicon.disjunctions.issuperset([*statement.words, *statement.symbols])
    if statement.shape is Shape.SEVERAL and is_alternative and all(map(first.is_equivalent, others)):
        return Statement(
            statement.text[: first.end], Shape.SINGLE, (first,), name=statement.name, source=statement.source
        )
    return statement


def _has_valid_shape(statement: Statement) -> bool:
    first, last = statement.quantities[0], statement.quantities[-1]
    match statement.shape:
        case Shape.SINGLE:
            return first.number.notation is not Notation.EXPRESSION
        case Shape.RANGE:
            return (end := last.convert_to(first.unit)) is not None and end > first.value
        case Shape.MARGIN:
            return last.convert_to(first.unit) is not None or bool(last.unit and not last.unit.dimension)
        case Shape.RATIO | Shape.REMAINDER:
            return all(quantity.value > 0 and not quantity.unit for quantity in statement.quantities)
    return False


def _has_valid_frame(statement: Statement, task: Task) -> bool:
    if statement.symbols or statement.is_unsolved or statement.has_conflicting_working or find_doubt(statement, task):
        return False
    if _FURTHER_CONTENT.search(statement.text, statement.quantities[-1].end) or statement.text.startswith("("):
        return False
    is_glued = statement.text[statement.quantities[-1].end :][:1].isalpha()  # 2x, 3rd
    unknown_words = find_unknown_words(statement, task)
    is_answer_sentence = Cue.QUANTITY in task.cues and not statement.is_in_words
    has_unknown_prefix = not is_answer_sentence and any(word in statement.words_before for word in unknown_words)
    is_short = len(unknown_words) <= MAX_NOUN_COUNT and len(statement.words_after) <= MAX_TRAILING_WORD_COUNT
    return is_short and not is_glued and not has_unknown_prefix


def _remove_float_noise(quantity: ParsedQuantity) -> ParsedQuantity:
    """Read 57.3099999999 as 57.31, and 0.30000000000000004 as 0.3."""
    number = quantity.number
    if number.significant_digit_count < MIN_FLOAT_DIGIT_COUNT or number.resolution >= number.scale:
        return quantity
    if not (noise := _FLOAT_NOISE.search(str(abs(number.value / number.resolution)))):
        return quantity
    resolution = min(number.resolution * 10 ** len(noise[0]), number.scale)
    value = round(number.value / resolution) * resolution
    is_noise = abs(value - number.value) <= resolution * _MAX_NOISE
    return replace(quantity, number=replace(number, value=value, resolution=resolution)) if is_noise else quantity


def _infer_fit(statement: Statement, task: Task) -> Fit | None:
    content_words, has_unit = list_content_words(statement.words, task), bool(statement.quantities[0].unit)
    max_word_count = MAX_CONTENT_WORD_COUNT * (2 if Cue.QUANTITY in task.cues else 1)
    if len(content_words) > (0 if Cue.EXPLANATION in task.cues else max_word_count):
        return None
    if _belongs_to_other_kind(statement, task):
        return None
    may_be_list = task.language.decimal_mark != "," and re.fullmatch(r"\d+,\d\d?", statement.text)
    if may_be_list or _may_be_date(statement, task):
        return Fit.POSSIBLE
    if Cue.QUANTITY in task.cues:
        return Fit.CERTAIN
    if statement.is_in_words and not has_unit:
        return None if statement.words else Fit.CERTAIN if task.givens else Fit.POSSIBLE
    is_label = any(get_stem(word) not in task.stems or word in statement.words_before[-1:] for word in content_words)
    is_equation = bool(statement.working) and not statement.name
    return Fit.POSSIBLE if is_equation or (is_label and not has_unit) else Fit.CERTAIN


def _may_be_date(statement: Statement, task: Task) -> bool:
    """Test for a period, a year with an era, and for "8.30" or "3/10" in reply to "when"."""
    first = statement.quantities[0]
    if first.unit:
        return first.unit.symbol in ERA_SYMBOLS
    return is_period(statement, task) or (Cue.TIME in task.cues and first.number.resolution < 1)


def _belongs_to_other_kind(statement: Statement, task: Task) -> bool:
    """Test for a date, a time of day, a term such as "5a", or a number word whose spelling is the subject."""
    language, unit = task.language, statement.quantities[0].unit
    calendar_words = load_vocabulary(language).calendar_words | set(map(lowercase, language.month_names))
    if not calendar_words.isdisjoint(statement.words_after[:1]) or _DECADE.search(statement.text):
        return True
    if _ORDINAL.search(statement.text) or (unit and unit.symbol in ("pm", "century")):
        return Cue.QUANTITY not in task.cues
    if statement.shape is Shape.RATIO and _CLOCK_TIME.search(statement.text):
        return Cue.RATIO not in task.cues
    if unit and _TERM.fullmatch(statement.text):
        return not task.cues.isdisjoint((Cue.ALGEBRA, Cue.SIMPLIFICATION))
    return statement.is_in_words and Cue.WORDING in task.cues
