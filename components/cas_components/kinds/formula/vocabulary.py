"""The words that surround formulas, from formula.toml in the package of a language."""

import re
from functools import cache, lru_cache
from typing import Literal

from pydantic import BaseModel

from cas_components.kinds.formula.notation import contains_name
from cas_components.lang import Language
from cas_components.lang.lexicon import WordSet
from cas_pipeline.text import fold_compatibility

type Cue = Literal[
    "expand", "factor", "simplify", "form", "solve", "rearrange", "integral", "derivative", "interval", "point",
    "vector", "integer", "example", "example_key", "formula", "unit", "code", "chemistry", "states", "structure",
    "ion", "second_derivative",
]  # fmt: skip
_EMPTY: frozenset[str] = frozenset()


class FormulaWords(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """Words are in the form of `fold_compatibility`. English formula.toml documents the fields."""

    separates_sets_by_semicolon: bool = False
    fillers: WordSet = _EMPTY
    operators: WordSet = _EMPTY
    energy_terms: WordSet = _EMPTY
    units: WordSet = _EMPTY
    affix: str = "(?!)"
    conclusion: str = "(?!)"
    signs: dict[str, str] = {}
    phrases: dict[str, str] = {}
    cues: dict[Cue, str] = {}


@cache
def load_words(language: Language) -> FormulaWords:
    return FormulaWords.model_validate(language.read_data("formula.toml"))


@lru_cache(maxsize=256)
def find_cues(question: str, language: Language) -> frozenset[Cue]:
    """Return the cues whose pattern matches at the start of a word of `question`."""
    text, cues = fold_compatibility(question), load_words(language).cues
    return frozenset(cue for cue, pattern in cues.items() if re.search(rf"(?<!\w)(?:{pattern})", text))


def replace_words(text: str, words: FormulaWords) -> str:
    """Return `text` with signs in place of words such as "or"."""
    for sign, pattern in words.signs.items():
        text = re.sub(rf"(?<![^\W\d_])(?:{pattern})(?![^\W\d_])", sign, text, flags=re.IGNORECASE)
    return text


def strip_frame(text: str, question: str, words: FormulaWords) -> str:
    """Return `text` without the sentence around its formula, if that has only fillers and words of `question`.

    A phrase such as "no solution" becomes its sign.
    """
    question_words = {word for word in re.findall(r"\w{3,}", fold_compatibility(question)) if not contains_name(word)}
    frame_words = (question_words | words.fillers) - words.operators
    text = re.sub(words.affix, "", text.rstrip(". "))
    for sign, pattern in words.phrases.items():
        if re.fullmatch(pattern, fold_compatibility(text)):
            return sign
    # A word before an operator is an operand, as in "mass * g".
    while match := re.match(r"([^\W\d_]{2,}(?:'\w+)?)(?:[:,;] ?| )", text):
        is_operand = re.match(r" (?:[+*/=·×^→<>:]|-[ >])", replace_words(text[match.end(1) :], words))
        if fold_compatibility(match[1]) not in frame_words or re.search("[A-Z]", match[1][1:]) or is_operand:
            break
        text = text[match.end() :]
    while match := re.search(r" (?:(\w{3,})|\((\w{3,})\))$", text):
        if fold_compatibility(match[1] or match[2]) not in (words.fillers if match[1] else frame_words):
            break
        text = text[: match.start()]
    return text.removeprefix("=").strip()
