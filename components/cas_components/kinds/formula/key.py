"""Parses a key as chemistry or as mathematics, and infers whether its question asks for a formula."""

import re
from functools import lru_cache

from cas_components.kinds.question_key import QuestionKey
from cas_pipeline.text import normalize_typography
lazy from cas_components.kinds.formula.inference import FORMULA_CUES, is_math_key
lazy from cas_components.kinds.formula.mathematics import MathKey, parse_math_key
lazy from cas_components.kinds.formula.notation import contains_name
lazy from cas_components.kinds.formula.orbitals import Configuration, parse_configuration
lazy from cas_components.kinds.formula.reactions import ChemistryKey, is_chemistry_key, parse_chemistry_key
lazy from cas_components.kinds.formula.task import analyze_question
lazy from cas_components.kinds.formula.vocabulary import find_cues, load_words, replace_words, strip_frame

MAX_FORMULA_LENGTH = 300
_NO_FORMULA = re.compile(
    r"""(?<![\w\\]) (?:[^\W\d_]{2,}[,.]?\s){4} [^\W\d_]{2}                  # Five words in a row,
        | ^ (?!.*\b(?:sin|cos|tan|sqrt|log)) (?=.*[a-zß-öø-ſ]{4}|.*\s[a-z]{3}) [A-Za-zÀ-ÖØ-öø-ſ\s,.'-]+ $  # only words,
        | ^ (?=(?>.*?\b[^\W\d_]{4}){2}) [\w\s,.'()\[\]-]+ $               # two long words and no operator,
        | ^ [-+]? [\d.,/]+ $                                              # or a plain number.""",
    re.VERBOSE,
)
_WITHOUT_OPERATOR = re.compile(
    r"""[-+]? (?: [A-Za-zÀ-ÖØ-öø-ſ0-9\s.,;'"%€$£₺°?∧∨]        # Letters, digits and punctuation,
        | (?<=\d) [-/:] (?=\d)                               # a sign between digits,
        | [-/:(] (?=\s?[^\W\d]{4}) | (?<=[^\W\d]{4}) [-)!]   # or a sign beside a word.
        )++""",
    re.VERBOSE,
)
"""Words and numbers with their punctuation. They are a formula only if the question has a cue or an operator."""

type Alternative = MathKey | ChemistryKey | Configuration
type FormulaKey = tuple[Alternative, ...]
"""The alternatives of a key."""


def parse_formula_key(text: str, question: QuestionKey) -> FormulaKey | None:
    """Return the parsed key, or None if `text` is no formula. If `question` states its kind, any formula counts.

    Other kinds call this to yield keys such as "4a" and "x = 1 or x = 2".
    """
    if len(text) > MAX_FORMULA_LENGTH or (not question.kind and _NO_FORMULA.search(text)):
        return None
    return _parse_short_key(text, question)


@lru_cache(maxsize=256)
def _parse_short_key(text: str, question: QuestionKey) -> FormulaKey | None:
    words = load_words(question.language)
    text = strip_frame(normalize_typography(text), question.text, words)
    if formula := _parse_formula(text, question):
        return (formula,)
    parts = re.split(" / |∨", replace_words(text, words))
    alternatives = tuple(formula for part in parts if (formula := _parse_formula(part.strip(), question)))
    return alternatives if len(alternatives) == len(parts) > 1 else None


def _parse_formula(text: str, question: QuestionKey) -> Alternative | None:
    if configuration := parse_configuration(text):
        return configuration
    chemistry = parse_chemistry_key(text, load_words(question.language))
    cues = find_cues(question.text, question.language)
    if chemistry and (is_chemistry_key(chemistry, cues) or (question.kind and text.isalnum())):
        return chemistry
    has_context = cues & FORMULA_CUES or re.search(r"[=+^²³]|\b\d*[xy]\b|\d[a-z] ?[-*·×:/÷]", question.text)
    has_operator = not _WITHOUT_OPERATOR.fullmatch(replace_words(text, load_words(question.language)))
    if not (question.kind or has_context or has_operator or any(map(contains_name, re.findall("[A-Za-z]+", text)))):
        return None  # Without loading the parser.
    task = analyze_question(question.text, question.language)
    mathematics = parse_math_key(text, task)
    if question.kind:
        return mathematics or chemistry
    return mathematics if mathematics and is_math_key(mathematics, task) else None
