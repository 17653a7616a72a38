"""Keys whose digits matter: Roman, binary and hexadecimal numerals, and identifiers with leading zeros."""

import re
from dataclasses import dataclass

from cas_components.kinds.base import Outcome
from cas_components.kinds.number.precision import CORRECT, OTHER_NUMBER
from cas_components.kinds.number.task import Cue, Task, parse_task
from cas_components.lang import Language
from cas_pipeline.text import fold_compatibility

_CANDIDATE = re.compile(r"[0-9a-fA-FxIVXLCDM#₁₂₆_() ]{1,80}\.?")
_NUMERALS = frozendict({
    Cue.ROMAN: re.compile(r"([ivxlcdm]+)"),
    Cue.BINARY: re.compile(r"(?:0b)?([01]+)(?:b|_2|_?\(2\))?"),
    Cue.HEXADECIMAL: re.compile(r"(?:0x|#|\$)?([0-9a-f]+)(?:h|_16|_?\(16\))?"),
})  # fmt: skip
_IDENTIFIER = re.compile(r"(0\d+)")
_DIGITS = re.compile(r"(\d+)")


@dataclass(frozen=True)
class NumeralKey:
    digits: str
    system: Cue | None
    """None for an identifier, such as a postal code."""
    task: Task


def parse_numeral_key(text: str, question: str, language: Language) -> NumeralKey | None:
    if not _CANDIDATE.fullmatch(text):
        return None
    task = parse_task(question, language)
    for system, pattern in _NUMERALS.items():
        if system in task.cues and (digits := _match_digits(pattern, text)) and _is_in_system(digits, system, task):
            return NumeralKey(digits, system, task)
    return NumeralKey(text, None, task) if _IDENTIFIER.fullmatch(text) else None


def compare_numeral(answer: str, key: NumeralKey) -> Outcome | None:
    """Compare the digits of `answer`. Return None if it is no numeral."""
    digits = _match_digits(_NUMERALS[key.system] if key.system else _DIGITS, answer)
    if digits is None:
        return Outcome(0.0, "other numeral system") if answer.removesuffix(".").isdecimal() else None
    if digits == key.digits:
        return CORRECT
    if digits.lstrip("0") != key.digits.lstrip("0"):
        return OTHER_NUMBER
    if key.system and Cue.WIDTH not in key.task.cues:
        return CORRECT
    return Outcome(0.0, "other leading zeros", False)


def _is_in_system(digits: str, system: Cue, task: Task) -> bool:
    """A question that names a system may also ask for a count or for a conversion from it."""
    if system is Cue.ROMAN or not digits.isdecimal():
        return True
    return Cue.DECIMAL not in task.cues and len(digits) > 1 and (system is Cue.BINARY or Cue.CONVERSION in task.cues)


def _match_digits(pattern: re.Pattern[str], text: str) -> str | None:
    compact_text = fold_compatibility(text.replace("₁₆", "_16").replace("₂", "_2")).replace(" ", "").removesuffix(".")
    return match[1] if (match := pattern.fullmatch(compact_text)) else None
