"""Splits an answer or a key into its result, the working before it and the words around it."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from cas_components.kinds.number.arithmetic import evaluate_arithmetic
from cas_components.kinds.number.task import Cue, Task
from cas_components.linguistics.quantities.frames import WORD
from cas_components.linguistics.quantities.normalization import normalize_symbols, replace_number_words
from cas_components.linguistics.quantities.numerals import Notation, Number
from cas_components.linguistics.quantities.parser import ParsedQuantity, find_quantities
from cas_components.linguistics.quantities.units import ScaledUnit
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase

MAX_STATEMENT_LENGTH = 200
_EQUALS = re.compile(r"(?<![<>])=(?!>)|≈")
_STEP_SEPARATOR = re.compile(r"[,;.] |;|[=-]+>|[→⇒⇔]|<=>|(?<=\d) (?=\d*[xyz] ?=)")
_NAME = re.compile(r"[^\W\d][\w' ]*(?:\([^()]*\))?")
"""The left side of a result: A, x_1, total area, P(A)."""
_PUNCTUATION = re.compile(r"""[\s.,;:!?()"'~]|/(?= ?[^\W\d]{2})|(?<=[^\W\d]{2})-(?=[^\W\d]{2})""")
_LOST_SUPERSCRIPT = re.compile(r"\* ?10-?\d")
"""As in "3 x 108", which may be a pasted 3 × 10⁸."""
_MAGNIFICATION_SIGN = re.compile(r"(^|^\D* |= ?)[*xX] ?(?=\d)|(?<=\d) ?[*xX](?=\.?$| [^\W\d])")
"""As in "x400" and "400x". The group is the text before a leading sign."""
_OPERATION = re.compile(r"[\d)] ?[-+*/:^]")


class Shape(Enum):
    SINGLE = auto()
    RANGE = auto()
    MARGIN = auto()
    """A value and its margin: 12 ± 0.5."""
    RATIO = auto()
    REMAINDER = auto()
    """A quotient and its remainder: 3 R 2."""
    SEVERAL = auto()


@dataclass(frozen=True)
class Statement:
    text: str
    """The normalized text of the result with its frame."""
    shape: Shape
    quantities: tuple[ParsedQuantity, ...]
    words_before: tuple[str, ...] = ()
    words_after: tuple[str, ...] = ()
    """The lower-case words after the beginning of the result."""
    symbols: str = ""
    """The characters outside the result that are neither words nor punctuation."""
    name: str = ""
    """The left side of the equation, if it is a name."""
    working: tuple[str, ...] = ()
    """The other sides of the equation, and earlier steps."""
    is_unsolved: bool = False
    """Whether the left side is a term in one variable: 2x = 6."""
    has_conflicting_working: bool = False
    """Whether the working is false, or states another result."""
    is_approximate: bool = False
    source: str = ""
    """The whole text, as written."""

    @property
    def is_in_words(self) -> bool:
        return not any(character.isnumeric() for character in self.source)

    @property
    def words(self) -> tuple[str, ...]:
        return self.words_before + self.words_after


def parse_statement(text: str, task: Task, decimal_mark: str) -> Statement | None:
    """Return the result that `text` states; None if it has no number or is too long."""
    if len(text) > MAX_STATEMENT_LENGTH:
        return None
    symbol_text = normalize_symbols(text, task.language)
    if Cue.CHARGE in task.cues:
        symbol_text = re.sub(r"^(\d) ?([+-])$", r"\2\1", symbol_text)
    if Cue.MAGNIFICATION in task.cues:
        symbol_text = _MAGNIFICATION_SIGN.sub(r"\1", symbol_text)
        symbol_text = load_vocabulary(task.language).magnification_suffix.sub("", symbol_text)
    digit_text = replace_number_words(symbol_text, task.language)
    parse = _parse_equation if _EQUALS.search(digit_text) else _parse_side
    if not (statement := parse(digit_text, task, decimal_mark)):
        return None
    has_approximation_word = not load_vocabulary(task.language).approximation_words.isdisjoint(statement.words)
    is_approximate = has_approximation_word or "≈" in digit_text or "~" in digit_text
    return replace(statement, is_approximate=is_approximate, source=text)


def _parse_equation(text: str, task: Task, decimal_mark: str) -> Statement | None:
    earlier_steps, last_step = _split_steps(text, task)
    if not (sides := [side.strip() for side in _EQUALS.split(last_step) if side.strip()]):
        return None
    name_index = next((index for index in (0, -1) if len(sides) > 1 and _is_name(sides[index])), None)
    name = "" if name_index is None else sides.pop(name_index)
    sides[-1:] = _split_answer_sentence(sides[-1], task, decimal_mark)
    parsed_sides = [_parse_side(side, task, decimal_mark) for side in sides]
    result_index = 0 if _rank_side(parsed_sides[0], task) > _rank_side(parsed_sides[-1], task) else -1
    if not (result := parsed_sides.pop(result_index)):
        return None
    del sides[result_index]
    assignments = [step.partition("=") for step in earlier_steps]
    earlier_values = [value.rpartition("=")[2].strip() for left, _, value in assignments if left.strip() == name]
    is_reassigned = any(side.endswith(f" {name}") for side in sides if name)  # a = 4 a = 3
    step_units = {quantity.unit for side in parsed_sides if side for quantity in side.quantities if quantity.unit}
    units = step_units | task.named_units
    return replace(
        result,
        name=name,
        working=(*earlier_steps, *sides),
        is_unsolved=bool(sides) and not name and _has_unknown(sides[0], parsed_sides[0]),
        has_conflicting_working=is_reassigned
        or any(_is_false_step(side, result, units, task, decimal_mark) for side in (*earlier_values, *sides)),
    )


def _split_answer_sentence(side: str, task: Task, decimal_mark: str) -> list[str]:
    """Separate a result from a sentence that repeats it: "4. Each child gets 4 sweets"."""
    quantities = list(find_quantities(side, task.language, decimal_mark))
    if len(quantities) == 2 and quantities[0].value == quantities[1].value:
        end = quantities[0].end
        if WORD.search(side, end, quantities[1].begin):
            return [side[:end], side[end:].lstrip(".,; ")]
    return [side]


def _is_false_step(side: str, result: Statement, units: Set[ScaledUnit], task: Task, decimal_mark: str) -> bool:
    """Where the decimal mark is a comma, a period may also multiply: 250.8 = 2000."""
    texts = {side, side.replace(".", "*")} if decimal_mark == "," else {side}
    values = (_parse_arithmetic(text, task, decimal_mark) or _parse_side(text, task, decimal_mark) for text in texts)
    return all(
        value and _contradicts_result(value, result) and not _is_unit_conversion(value, result, units)
        for value in values
    )


def _is_unit_conversion(side: Statement, result: Statement, units: Set[ScaledUnit]) -> bool:
    """Test whether `side` equals `result` if it omits one of `units`, or if its unit is a divisor: "50/20 s"."""
    [quantity], [final] = side.quantities, result.quantities
    if quantity.unit:
        is_fraction = quantity.number.notation is Notation.FRACTION
        units = {ScaledUnit().multiply(quantity.unit, -1)} if is_fraction else set()
    return any(replace(quantity, unit=unit).is_equivalent(final) for unit in units)


def _split_steps(text: str, task: Task) -> tuple[list[str], str]:
    """Return the equations before the last step, and that step: "2x = 6, so x = 3"."""
    steps, begin = [], 0
    word_separator = load_vocabulary(task.language).step_separator
    for separator in sorted([*_STEP_SEPARATOR.finditer(text), *word_separator.finditer(text)], key=re.Match.start):
        step, remainder = text[begin : separator.start()].strip(), text[separator.end() :]
        if not step or (_EQUALS.search(step) and _EQUALS.search(remainder)):
            steps += [step] if step else []
            begin = separator.end()
    return steps, text[begin:]


def _is_name(side: str) -> bool:
    """Test for a variable or a phrase such as "Answer: x". Numbers may be only subscripts and arguments."""
    side = side.rpartition(": ")[2] if not any(map(str.isdigit, side)) else side
    return bool(_NAME.fullmatch(side)) and not re.search(r" \d", side.partition("(")[0])


def _rank_side(side: Statement | None, task: Task) -> int:
    """Return how much `side` looks like a result: 2 for a new value, 1 for a value of the question, otherwise 0."""
    if not side or side.symbols or side.shape is not Shape.SINGLE:
        return 0
    [quantity] = side.quantities
    return 0 if quantity.number.notation is Notation.EXPRESSION else 1 if task.is_given(quantity) else 2


def _has_unknown(text: str, side: Statement | None) -> bool:
    """Test for a term in one variable. A term in several is a formula into which values are inserted."""
    return len({word for word in (side.words if side else WORD.findall(text)) if len(word) == 1 and word != "π"}) == 1


def _contradicts_result(side: Statement, result: Statement) -> bool:
    """Test whether two sides of an equation differ by more than rounding. Either may omit its unit."""
    if side.shape is not Shape.SINGLE or side.symbols or side.words or result.shape is not Shape.SINGLE:
        return False
    [quantity], [final] = side.quantities, result.quantities
    if quantity.is_equivalent(final):
        return False
    value = quantity.convert_to(final.unit) if quantity.unit and final.unit else quantity.value
    if value is None:
        return True
    is_exact = quantity.number.resolution >= 1 or (value.is_integer() and not quantity.number.resolution)
    if is_exact and quantity.unit == final.unit:
        return True
    return abs(value - final.value) * 2 > max(quantity.number.resolution, final.number.resolution)


def _parse_arithmetic(text: str, task: Task, decimal_mark: str) -> Statement | None:
    """Return the value of a calculation with at least two operands."""
    if not _OPERATION.search(text) or (_LOST_SUPERSCRIPT.search(text) and not task.contains_calculation(text)):
        return None
    if (value := evaluate_arithmetic(text.removesuffix("."), task.language, decimal_mark)) is None:
        return None
    return Statement(text, Shape.SINGLE, (ParsedQuantity(Number(value, Notation.EXPRESSION)),))


def _parse_side(text: str, task: Task, decimal_mark: str) -> Statement | None:
    if not (quantities := list(find_quantities(text, task.language, decimal_mark))):
        return None
    shape = _get_shape(text, quantities, task)
    has_operator = shape is Shape.SEVERAL or text.startswith("^", quantities[-1].end)
    is_ratio = shape is Shape.RATIO and not task.cues.isdisjoint((Cue.RATIO, Cue.SIMPLIFICATION))
    is_from_question = shape is not Shape.SINGLE and not is_ratio and task.contains_calculation(text)
    if (has_operator or is_from_question) and (calculation := _parse_arithmetic(text, task, decimal_mark)):
        return calculation
    frame = _blank_spans(text, quantities, is_joined=shape is not Shape.SEVERAL)
    if shape is Shape.SEVERAL and len(results := _drop_givens(text, quantities, task)) == 1:
        shape, quantities = Shape.SINGLE, results
        frame = re.sub(r"[-+*/](?=.*\w +$)", " ", frame[: results[0].end]) + frame[results[0].end :]  # 12 - 4 is 8
    before, after = (
        tuple(WORD.findall(lowercase(part))) for part in (frame[: quantities[0].begin], frame[quantities[0].begin :])
    )
    symbols = WORD.sub("", _PUNCTUATION.sub("", frame))
    shared = _share_unit(*quantities) if shape in (Shape.RANGE, Shape.MARGIN) else quantities
    return Statement(text, shape, tuple(task.apply_scale(quantity) for quantity in shared), before, after, symbols)


def _get_gaps(text: str, quantities: Sequence[ParsedQuantity]) -> list[str]:
    return [lowercase(text[first.end : second.begin].strip()) for first, second in pairwise(quantities)]


def _get_shape(text: str, quantities: Sequence[ParsedQuantity], task: Task) -> Shape:
    vocabulary, gaps = load_vocabulary(task.language), _get_gaps(text, quantities)
    if not gaps:
        return Shape.SINGLE
    if set(gaps) == {":"}:
        return Shape.RATIO
    if gaps == ["±"]:
        return Shape.MARGIN
    if gaps == ["r"]:
        return Shape.REMAINDER
    has_between_word = not vocabulary.between_words.isdisjoint(WORD.findall(lowercase(text)))
    is_pair = has_between_word and gaps[0] in vocabulary.pair_connectors
    is_range = is_pair or gaps[0] in ("-", "..", "...", *vocabulary.range_connectors)
    return Shape.RANGE if len(gaps) == 1 and is_range else Shape.SEVERAL


def _blank_spans(text: str, quantities: Sequence[ParsedQuantity], is_joined: bool) -> str:
    """Return `text` with spaces in place of `quantities`, and of the text between them if `is_joined`."""
    spans = [(quantities[0].begin, quantities[-1].end)] if is_joined else [(q.begin, q.end) for q in quantities]
    for begin, end in spans:
        text = text[:begin] + " " * (end - begin) + text[end:]
    return text


def _drop_givens(text: str, quantities: list[ParsedQuantity], task: Task) -> list[ParsedQuantity]:
    """Return the quantities of a sentence that are not from the question: 6 for "Half of 12 is 6"."""
    results = [quantity for quantity in quantities if not task.is_given(quantity)]
    lexicon = task.language.lexicon
    connectors = {lexicon.and_word, *lexicon.disjunctions}
    words = set(WORD.findall(lowercase(_blank_spans(text, quantities, is_joined=False)))) - connectors
    is_enumeration = any(
        gap.strip(",; ") in connectors or gap in (",", ";")
        for gap, pair in zip(_get_gaps(text, quantities), pairwise(quantities), strict=True)
        if any(quantity in results for quantity in pair)
    )
    # Without a content word, only a complete calculation relates the result to the question: not "6 is 12" for 6 + 6.
    has_content_word = not words <= load_vocabulary(task.language).frame_words
    has_measure = any(q.unit and q.unit.dimension for q in quantities if q not in results)
    is_complete = has_measure or len(quantities) - len(results) >= min(2, len(task.givens))
    if results and load_vocabulary(task.language).conclusion_marker.search(text, results[-1].end):
        return quantities
    return results if words and not is_enumeration and (has_content_word or is_complete) else quantities


def _share_unit(first: ParsedQuantity, second: ParsedQuantity) -> tuple[ParsedQuantity, ParsedQuantity]:
    """Give both ends of a range the unit and the multiplier that one has: "80 bis 85 Millionen"."""
    scaled = first.number.multiply(second.number.scale)
    number = scaled if first.number.scale == 1 and scaled.value <= second.value else first.number
    first = replace(first, number=number, unit=first.unit or second.unit)
    return first, replace(second, unit=second.unit or first.unit)
