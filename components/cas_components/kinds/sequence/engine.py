"""The kind `sequence`: items in one order."""

from collections.abc import Sequence

from cas_components.kinds.base import Fit, Outcome
from cas_components.kinds.items.base import ItemKindEngine
from cas_components.kinds.items.terms import ItemTerms
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.kinds.sequence.pairs import Pairs, compare_pairs, parse_pairs
from cas_pipeline.engine import Writes
from cas_pipeline.layers.kinds import SequenceVerdict
lazy from cas_components.kinds.items.inference import Ordering, infer_ordering
lazy from cas_components.kinds.items.mentions import parse_answer
lazy from cas_components.kinds.sequence.scoring import score_sequence

_CERTAIN_ORDERINGS = frozenset({Ordering.REQUIRED, Ordering.NATURAL})


class SequenceKind(ItemKindEngine[ItemTerms | Pairs]):
    """Compares the order of items, however they are numbered or separated, and the pairs of a matching task."""

    kind = "sequence"
    verdicts = Writes(SequenceVerdict)

    def parse_key(self, key: KeyText, question: QuestionKey) -> ItemTerms | Pairs | None:
        terms = self.parse_terms(key, question)
        if terms and infer_ordering(terms.key, question) is Ordering.REQUIRED and terms.has_options:
            return terms
        return parse_pairs(key.text, question) or terms

    def infer_fit(self, keys: Sequence[ItemTerms | Pairs], question: QuestionKey) -> Fit | None:
        orderings = {
            infer_ordering(key.key, question) if isinstance(key, ItemTerms) else Ordering.REQUIRED for key in keys
        }
        if orderings <= _CERTAIN_ORDERINGS:
            return Fit.CERTAIN
        return Fit.POSSIBLE if orderings - {Ordering.UNORDERED, None} else None

    def compare_answer(self, answer: str, key: ItemTerms | Pairs, question: QuestionKey) -> Outcome | None:
        if not isinstance(key, ItemTerms):
            return compare_pairs(answer, key, question)
        parsed = parse_answer(answer, key)
        has_item = parsed and any(mention.item_index is not None for mention in parsed.mentions)
        return score_sequence(parsed, key) if parsed and has_item else None
