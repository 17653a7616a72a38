"""The kind `list`: distinct items in any order."""

from collections.abc import Sequence

from cas_components.kinds.base import Fit, Outcome
from cas_components.kinds.items.base import ItemKindEngine
from cas_components.kinds.items.terms import ItemTerms
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_pipeline.engine import Writes
from cas_pipeline.layers.kinds import ListVerdict
lazy from cas_components.kinds.items.inference import Ordering, infer_ordering
lazy from cas_components.kinds.items.mentions import parse_answer
lazy from cas_components.kinds.list.scoring import score_list


class ListKind(ItemKindEngine[ItemTerms]):
    """Counts the distinct items of the key that an answer names, in any order.

    Wrong, repeated and denied items earn nothing. An unknown item that could change the score makes it uncertain.
    """

    kind = "list"
    verdicts = Writes(ListVerdict)

    def parse_key(self, key: KeyText, question: QuestionKey) -> ItemTerms | None:
        # A known wrong answer supplies wrong items. As a key, it would reject every answer that shares enough items.
        return None if key.text in question.wrong_answers else self.parse_terms(key, question)

    def infer_fit(self, keys: Sequence[ItemTerms], question: QuestionKey) -> Fit | None:
        orderings = {infer_ordering(terms.key, question) for terms in keys}
        if orderings == {Ordering.UNORDERED}:
            return Fit.CERTAIN
        return Fit.POSSIBLE if orderings & {Ordering.UNORDERED, Ordering.AMBIGUOUS} else None

    def compare_answer(self, answer: str, key: ItemTerms, question: QuestionKey) -> Outcome | None:
        if answer.casefold() in map(str.casefold, question.wrong_answers):
            return Outcome(0.0, "known wrong answer")
        parsed = parse_answer(answer, key)
        return score_list(parsed, key) if parsed and parsed.mentions else None
