import re
from collections.abc import Sequence

from cas_components.kinds.base import Fit, KindEngine, Outcome
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_pipeline.cas import uima_type
from cas_pipeline.engine import Writes
from cas_pipeline.layers.kinds import KindVerdict


@uima_type("org.example.ColorVerdict")
class ColorVerdict(KindVerdict):
    """The verdict on a CSS color."""


class ColorKind(KindEngine[str]):
    """Compares hexadecimal CSS colors, where #f00 equals #FF0000."""

    kind = "color"
    verdicts = Writes(ColorVerdict)

    def parse_key(self, key: KeyText, question: QuestionKey) -> str | None:
        if not re.fullmatch("#([0-9a-f]{3}){1,2}", color := key.text.lower()):
            return None
        return color if len(color) == 7 else re.sub(r"(\w)", r"\1\1", color)

    def infer_fit(self, keys: Sequence[str], question: QuestionKey) -> Fit:
        return Fit.CERTAIN

    def compare_answer(self, answer: str, key: str, question: QuestionKey) -> Outcome | None:
        if (color := self.parse_key(KeyText(answer), question)) is None:
            return None
        return Outcome(1) if color == key else Outcome(0, "other color")
