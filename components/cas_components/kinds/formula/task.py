"""What the text of a question says about a mathematical answer: its cues, and the formulas that it gives."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cas_components.kinds.formula.expression import Expression
from cas_components.kinds.formula.notation import contains_name, is_word, normalize_math
from cas_components.kinds.formula.parser import FormulaSyntaxError, Statement, parse_statement
from cas_components.kinds.formula.vocabulary import Cue, FormulaWords, find_cues, load_words
from cas_components.lang import Language
from cas_pipeline.text import normalize_typography

MAX_QUESTION_LENGTH = 2000
MAX_STATEMENT_COUNT = 20
_OPERATORS = tuple("+-*/=<>≤≥^")


class Task(NamedTuple):
    text: str
    words: FormulaWords
    cues: frozenset[Cue]
    statements: tuple[Statement, ...]
    max_score: float = 1.0
    tolerance: str = ""

    @property
    def expressions(self) -> list[Expression]:
        return [side for statement in self.statements for side in statement.sides]


@lru_cache(maxsize=256)
def analyze_question(question: str, language: Language) -> Task:
    words, statements = load_words(language), []
    text = normalize_math(re.sub(words.affix, "", normalize_typography(question[-MAX_QUESTION_LENGTH:])))
    for clause in re.split(r"[.,;?](?: |$)|(?<! ): |_{2,}|\.{3}", text):
        for span in _find_spans(clause.split()):
            with suppress(FormulaSyntaxError):
                statements.append(parse_statement(span.strip("=!: ")))
    return Task(question, words, find_cues(question, language), tuple(statements[-MAX_STATEMENT_COUNT:]))


def _find_spans(tokens: list[str]) -> list[str]:
    """Return the runs of tokens that are not words."""

    def is_mathematical(index: int) -> bool:
        token = tokens[index].rstrip("!")
        if len(token) == 1 or not token.isalpha() or contains_name(token):
            return True
        previous, following = tokens[index - 1] if index else "", "".join(tokens[index + 1 : index + 2])
        return not is_word(token) and (previous.endswith(_OPERATORS) or following in _OPERATORS)

    runs = groupby(range(len(tokens)), is_mathematical)
    return [" ".join(tokens[index] for index in indices) for is_span, indices in runs if is_span]
