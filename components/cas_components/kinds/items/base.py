"""The base class of the engines for the kinds `list` and `sequence`."""

from functools import cache

from cas_components.kinds.base import KindEngine
from cas_components.kinds.items.item_key import parse_item_key
from cas_components.kinds.items.splitting import normalize_lines
from cas_components.kinds.items.terms import ItemTerms
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.engine import Uses
lazy from cas_components.kinds.items.comparison import ItemComparer


class ItemKindEngine[Key](KindEngine[Key]):
    """A kind whose key has several items."""

    wordlist = Uses(WordList)
    terms = Uses(Wordnet)

    def normalize_answer(self, answer: str) -> str:
        return normalize_lines(answer)

    def parse_terms(self, key: KeyText, question: QuestionKey) -> ItemTerms | None:
        """Return the items of `key`, or None if it has none."""
        if (item_key := parse_item_key(key, question)) is None:
            return None
        comparer = ItemComparer(item_key, question.language, self.wordlist, self.terms)
        return ItemTerms(item_key, question, cache(comparer.compare_items))
