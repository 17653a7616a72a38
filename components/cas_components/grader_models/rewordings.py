"""Identifies the ways in which an answer rewords a target, so that one grade settles each of them for the question."""

from cas_components.grader_models.answer_features import AnswerFeatures
from cas_pipeline.cas import Cas
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.meaning import Difference, Restatement


class RewordingReader(DeclarationGroup):
    def __init__(self) -> None:
        self.differences = Reads(Difference, optional=True)
        self.restatements = Reads(Restatement, optional=True)

    def __call__(self, cas: Cas, answer: AnswerFeatures) -> tuple[str, ...]:
        """Return a key for each difference from a target. A restatement is identified by the order of its terms."""
        keys = {_format_difference(difference) for difference in self.differences(cas)}
        if self.restatements(cas):
            target_lemmas = set(answer.target_lemmas.split())
            keys.add(
                f"restatement: {' '.join(word for word in answer.lemmas.lower().split() if word in target_lemmas)}"
            )
        return tuple(sorted(keys))


def _format_difference(difference: Difference) -> str:
    unit = difference.targetUnit
    replacement = "" if difference.kind == "omission" else difference.text.lower()
    return f"{difference.kind}, {difference.effect}: {f'{unit.begin}-{unit.end}' if unit else ''} > {replacement}"
