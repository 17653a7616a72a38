"""The kind `exact`: an exact wording, a symbol, code or an option."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from cas_components.kinds.base import Fit, KindEngine, Outcome
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.lang import Language
from cas_components.linguistics.key_notation import expand_key, strip_trailing_mark
from cas_components.linguistics.question_topics import Topic, find_topics
from cas_components.resources.wordlist import WordList
from cas_pipeline.engine import Uses, Writes
from cas_pipeline.engine.resources import load_resource
from cas_pipeline.layers.kinds import ExactVerdict
from cas_pipeline.text import normalize_typography
lazy from cas_components.kinds.exact.gaps import GapsKey
lazy from cas_components.kinds.exact.inference import may_ask_for_wording, parse_closed_key
lazy from cas_components.kinds.exact.task import read_task
lazy from cas_components.kinds.exact.wording import WordingKey
lazy from cas_components.kinds.exact.wording_parser import WordingParser

MAX_INFERRED_KEY_LENGTH = 200
MIN_SENTENCE_WORDS = 4

_OPTION_LABEL = re.compile(r"(?<![^\s,;:?])[(\[]?[Bb] ?[)\].:-]")
_CLOSED_KEY_SHAPE = re.compile(r"^\S{1,8}$|^\(?\w\)|\w\([)\"']|[<=+]|^SELECT ")
_WEAK_TOPICS = frozenset({Topic.EVERYDAY, Topic.OPEN_ANSWER, Topic.LONG_FORM})


class ExactKey(Protocol):
    def compare_answer(self, answer: str) -> Outcome | None:
        """Return the outcome for `answer`, or None if it cannot be compared."""


class ExactKind(KindEngine[ExactKey]):
    """Compares gap fills, spelling, grammar and translation tasks, symbols, code, options and truth values.

    If the key states this kind, every difference that counts fails. If the kind is inferred, an answer fails only on
    positive evidence, such as another inflection; any other wording goes to review.
    """

    kind = "exact"
    verdicts = Writes(ExactVerdict)
    wordlist = Uses(WordList)

    def parse_key(self, key: KeyText, question: QuestionKey) -> ExactKey | None:
        text = strip_trailing_mark(key.text)
        if not question.kind and not _may_be_exact(text, question):
            return None
        task = read_task(question.text, question.language)
        text = normalize_typography(text.strip().replace("\n", "; ") if task.gap_count > 1 else text)
        if closed_key := parse_closed_key(text, task):
            return closed_key
        if any(parse_closed_key(variant, task) for variant in expand_key(text, question.language).accepted[1:]):
            return None  # The base class then parses each variant.
        if not question.kind and not may_ask_for_wording(text, task):
            return None
        return WordingParser(task, bool(question.kind), partial(self._load_wordlist, question)).parse_key(text)

    def infer_fit(self, keys: Sequence[ExactKey], question: QuestionKey) -> Fit | None:
        return Fit.CERTAIN

    def compare_answer(self, answer: str, key: ExactKey, question: QuestionKey) -> Outcome | None:
        outcome = key.compare_answer(answer)
        if question.kind and not (outcome and (outcome.is_decided or isinstance(key, GapsKey))):
            return Outcome(0.0, outcome.evidence if outcome else "other wording")
        is_sentence = isinstance(key, WordingKey) and key.variants[0].count(" ") + 1 >= MIN_SENTENCE_WORDS
        has_divisible_points = is_sentence and question.max_score > 1 and not question.kind
        if (
            has_divisible_points
            and outcome
            and outcome.is_decided
            and not outcome.share
            and answer not in question.text
        ):
            # With several points for a sentence, an error costs a part of them that only the teacher knows.
            return outcome._replace(share=0.5, is_decided=False)
        return outcome

    def _load_wordlist(self, question: QuestionKey, language: Language) -> WordList:
        """The bound word list is for the language of the question; another language gets its default list."""
        if language.code == question.language.code:
            return self.wordlist(language.code)
        return load_resource(WordList, None, language.code)


def _may_be_exact(key: str, question: QuestionKey) -> bool:
    """Reject prose before the modules and the rules of this kind are loaded."""
    if len(key) > MAX_INFERRED_KEY_LENGTH:
        return False
    has_shape = _CLOSED_KEY_SHAPE.search(key) or _OPTION_LABEL.search(question.text)
    return bool(has_shape or find_topics(question.text, question.language) - _WEAK_TOPICS)
