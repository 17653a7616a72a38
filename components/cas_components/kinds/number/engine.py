"""The kind `number`: a value and its unit."""

from collections.abc import Sequence

from cas_components.kinds.base import Fit, KindEngine, Outcome
from cas_components.kinds.number.key import NumberKey, is_year, may_be_number, parse_number_key
from cas_components.kinds.number.numeral_systems import NumeralKey, compare_numeral, parse_numeral_key
from cas_components.kinds.number.task import Cue
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_pipeline.engine import Writes
from cas_pipeline.layers.kinds import NumberVerdict
lazy from cas_components.kinds.formula.key import parse_formula_key
lazy from cas_components.kinds.number.comparison import compare_with_key


class NumberKind(KindEngine[NumberKey | NumeralKey]):
    """Compares a value and its unit, a range or a ratio, and checks the form that the question asks for."""

    kind = "number"
    verdicts = Writes(NumberVerdict)

    def parse_key(self, key: KeyText, question: QuestionKey) -> NumberKey | NumeralKey | None:
        text, language = key.text.strip(), question.language
        if numeral_key := parse_numeral_key(text, question.text, language):
            return numeral_key
        return parse_number_key(text, question.text, language) if may_be_number(text, language) else None

    def infer_fit(self, keys: Sequence[NumberKey | NumeralKey], question: QuestionKey) -> Fit | None:
        if not question.tolerance and _is_formula_question(keys, question):
            return None
        fits = {key.fit if isinstance(key, NumberKey) else Fit.CERTAIN for key in keys}
        if question.tolerance or (Fit.CERTAIN in fits and None not in fits):
            return Fit.CERTAIN
        return Fit.POSSIBLE if any(fits) else None

    def compare_answer(self, answer: str, key: NumberKey | NumeralKey, question: QuestionKey) -> Outcome | None:
        if isinstance(key, NumeralKey):
            return compare_numeral(answer, key)
        outcome = compare_with_key(answer, key, question.tolerance)
        is_date = not question.kind and Cue.TIME in key.task.cues and is_year(key.statement.quantities[0])
        return None if is_date and outcome and not outcome.is_decided else outcome  # The kind `date` may decide it.

    def normalize_answer(self, answer: str) -> str:
        """Separate the lines of a calculation with semicolons."""
        return super().normalize_answer("; ".join(answer.strip().splitlines()) if "=" in answer else answer)


def _is_formula_question(keys: Sequence[NumberKey | NumeralKey], question: QuestionKey) -> bool:
    """Test for a key whose variables look like units, such as "E = 1/2 m v^2"."""
    words = (word for key in keys if isinstance(key, NumberKey) for word in key.statement.words)
    has_noun = any(len(word) > 2 for word in words)
    return not has_noun and any(parse_formula_key(target.text, question) for target in question.targets)
