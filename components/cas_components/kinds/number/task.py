"""What a question says about its answer: the form, the unit and the given values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from cas_components.lang import Language
from cas_components.linguistics.quantities.frames import STEM_LENGTH, WORD, collect_stems, get_stem, is_negation
from cas_components.linguistics.quantities.normalization import normalize_symbols, replace_number_words
from cas_components.linguistics.quantities.parser import ParsedQuantity, find_quantities
from cas_components.linguistics.quantities.units import ScaledUnit, find_unit_name, match_unit
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase, normalize_typography

MAX_QUESTION_LENGTH = 2000
"""Of a longer question only the end is read."""
_MAX_LABEL_LENGTH = 40
_LABEL = re.compile(r"([^\W\d]{4,}) (?:\w\w )?$")
_UNIT_START = re.compile(r"(?<![\w'/^°])[^\W\d_]|[%‰°$€£₺¥]")


class Cue(StrEnum):
    """A class of phrases in a question. number.toml has the pattern of each."""

    QUANTITY = auto()
    EXPLANATION = auto()
    EXAMPLE = auto()
    """Values other than the key may be right: "Name a prime number"."""
    FURTHER_PART = auto()
    """The question also asks for a choice or a word, so the words of the key count."""
    COUNT = auto()
    """The phrase before the noun that is counted."""
    WORDING = auto()
    ALGEBRA = auto()
    APPROXIMATION = auto()
    ROUNDING = auto()
    SIMPLIFICATION = auto()
    DENOMINATOR = auto()
    CONVERSION = auto()
    UNIT_REQUIRED = auto()
    DIFFERENCE = auto()
    DECREASE = auto()
    AGE = auto()
    ANGLE = auto()
    CHARGE = auto()
    DISTRIBUTION = auto()
    """The question may ask for a value per item."""
    MAGNIFICATION = auto()
    SPAN = auto()
    TIME = auto()
    LITERAL = auto()
    """The spelling of a number matters, as in the output of a program."""
    RATIO = auto()
    FORM_REQUEST = auto()
    """The question demands a notation, and does not merely mention one."""
    DECIMAL = auto()
    FRACTION = auto()
    IMPROPER_FRACTION = auto()
    MIXED_NUMBER = auto()
    PERCENTAGE = auto()
    SCIENTIFIC = auto()
    WORDS = auto()
    DIGITS = auto()
    ROMAN = auto()
    BINARY = auto()
    HEXADECIMAL = auto()
    WIDTH = auto()
    """The question prescribes a number of digits."""


@dataclass(frozen=True)
class Task:
    language: Language
    text: str
    """The question after `normalize_symbols`."""
    cues: frozenset[Cue]
    givens: tuple[ParsedQuantity, ...]
    standalone_units: tuple[ScaledUnit, ...]
    """The units that the question names without a number."""
    requested_unit: ScaledUnit | None
    """The unit that the question asks for, as in "How many metres"."""
    requested_scale: int
    """The multiplier that the question asks for, as in "How many million"; otherwise 1."""
    stems: frozenset[str]
    other_noun_stems: frozenset[str]
    """The stems of the nouns that the question counts itself, if it asks for the count of another noun."""
    label_stems: frozenset[str]
    """The stems of the words that name a given value, as in "diameter 10 cm", and are not in the last sentence."""
    negated_stems: frozenset[str]
    """The stems of the negations and of the words after them."""

    @property
    def named_units(self) -> frozenset[ScaledUnit]:
        return frozenset([*self.standalone_units, *(given.unit for given in self.givens if given.unit)])

    @property
    def last_sentence(self) -> str:
        return re.split(r"[.?!] ", self.text)[-1]

    def is_given(self, quantity: ParsedQuantity) -> bool:
        """Test whether the question has `quantity` in the same notation and unit."""
        return any(quantity.is_written_like(given) for given in self.givens)

    def contains_calculation(self, text: str) -> bool:
        """Test whether the normalized `text` has an operator and occurs in the question."""
        calculation, question = (re.sub(r"[ ()]", "", part).replace(":", "/") for part in (text.rstrip("."), self.text))
        has_operator = re.search(r"\d[-+*/^]", calculation)
        return bool(has_operator and re.search(rf"(?<![\d^]){re.escape(calculation)}(?!\d)", question))

    def has_compound_head(self, word: str) -> bool:
        """Test whether the lower-case `word` ends a word of the question, as "länder" ends "Bundesländer"."""
        return len(word) > STEM_LENGTH and bool(re.search(rf"{re.escape(word)}\b", lowercase(self.text)))

    def apply_scale(self, quantity: ParsedQuantity) -> ParsedQuantity:
        """Read 83 as 83 million if the question asks how many million."""
        if self.requested_scale == 1 or quantity.number.scale != 1 or abs(quantity.value) >= self.requested_scale:
            return quantity
        return replace(quantity, number=quantity.number.multiply(Fraction(self.requested_scale)))


@lru_cache(maxsize=1000)
def parse_task(question: str, language: Language) -> Task:
    question = normalize_typography(question[-MAX_QUESTION_LENGTH:])
    symbol_text, vocabulary = normalize_symbols(question, language), load_vocabulary(language)
    text = replace_number_words(symbol_text, language)
    givens = tuple(find_quantities(text, language, language.decimal_mark))
    mentions = list(_find_standalone_units(text, givens, language))
    requested_units = [unit for unit, is_requested in mentions if is_requested]
    return Task(
        language,
        symbol_text,
        frozenset(Cue(name) for name, pattern in vocabulary.cues.items() if pattern.search(question)),
        givens,
        tuple(unit for unit, _ in mentions),
        requested_units[0] if len(set(requested_units)) == 1 else None,
        _find_requested_scale(question, language),
        collect_stems(question, language),
        _find_other_noun_stems(text, givens, language),
        _find_label_stems(text, givens),
        _find_negated_stems(question, language),
    )


def _find_label_stems(text: str, givens: tuple[ParsedQuantity, ...]) -> frozenset[str]:
    labels = (_LABEL.search(text[max(0, given.begin - _MAX_LABEL_LENGTH) : given.begin]) for given in givens)
    last_sentence = re.split(r"[.?!] ", text)[-1]
    return frozenset(get_stem(label[1]) for label in labels if label) - set(map(get_stem, WORD.findall(last_sentence)))


def _find_negated_stems(question: str, language: Language) -> frozenset[str]:
    pairs = pairwise([*WORD.findall(lowercase(question)), ""])
    return collect_stems(" ".join(" ".join(pair) for pair in pairs if is_negation(pair[0], language)), language)


def _find_other_noun_stems(text: str, givens: tuple[ParsedQuantity, ...], language: Language) -> frozenset[str]:
    vocabulary = load_vocabulary(language)
    matches = vocabulary.cues[Cue.COUNT].finditer(text) if Cue.COUNT in vocabulary.cues else ()
    counted = [word for match in matches for word in WORD.findall(lowercase(text[match.end() :]))[:2]]
    if not counted or counted[0] in vocabulary.frame_words:
        return frozenset()
    nouns = (WORD.match(text, given.end + 1) for given in givens if not given.unit and given.value != 1)
    return frozenset(get_stem(noun[0]) for noun in nouns if noun).difference(map(get_stem, counted))


def _find_requested_scale(question: str, language: Language) -> int:
    vocabulary = load_vocabulary(language)
    words = (WORD.match(question, match.end()) for match in vocabulary.unit_request_before.finditer(question))
    return max((vocabulary.multipliers.get(lowercase(word[0]), 1) for word in words if word), default=1)


def _find_standalone_units(
    text: str, givens: tuple[ParsedQuantity, ...], language: Language
) -> Iterator[tuple[ScaledUnit, bool]]:
    """Yield each unit outside `givens`, and whether the question asks for it."""
    vocabulary, index = load_vocabulary(language), 0
    request_ends = {match.end() for match in vocabulary.unit_request_before.finditer(text)}
    request_ends |= {match.end() for match in re.finditer(r"(?:_{2,}|\.{3,}|= ?\?) ?|\[", text)}  # 3 km = ___ m
    while start := _UNIT_START.search(text, index):
        begin, index = start.span()
        if any(given.begin <= begin < given.end for given in givens):
            continue
        if not (match := match_unit(text, begin, language)):
            continue
        unit, index = match
        name = text[begin:index]
        is_requested = begin in request_ends or bool(vocabulary.unit_request_after.match(text, index))
        # Elsewhere, a short symbol is more likely a variable or a word.
        if is_requested or not name.isalpha() or find_unit_name(name, language) or text[begin - 1 : begin] == "(":
            yield unit, is_requested
