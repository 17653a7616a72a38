"""Relates a teacher's terms to tokens, and pairs the synonyms of an answer and a target."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from cas_components.lang.words import get_term_names
from cas_pipeline.cas import Cas, get_elements, within
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.lexicon import TermMention
lazy from cas_components.resources.wordnets.term_index import TermOccurrence

MAX_PAIRED_MENTIONS = 200


def align_occurrences(
    occurrences: Iterable[TermOccurrence], tokens: Sequence[Token]
) -> Iterator[tuple[TermOccurrence, list[Token]]]:
    """Yield each occurrence with its `tokens`. One that is only part of a token ('USA-Reise') is skipped."""
    begins, ends = [token.begin for token in tokens], [token.end for token in tokens]
    for occurrence in occurrences:
        runs = [tokens[bisect_right(ends, begin) : bisect_left(begins, end)] for begin, end in occurrence.spans]
        if all(run and _fills_tokens(span, run) for span, run in zip(occurrence.spans, runs, strict=True)):
            yield occurrence, [token for run in runs for token in run]


def _fills_tokens(span: tuple[int, int], tokens: Sequence[Token]) -> bool:
    """A tokenizer may leave punctuation on a token, as in 'Vitamin C.'."""
    first, last = tokens[0], tokens[-1]
    remainder = first.text[: max(0, span[0] - first.begin)] + last.text[span[1] - last.begin :]
    return not any(map(str.isalnum, remainder))


def get_tokens_by_rank(mention: TermMention) -> list[Token]:
    """Return the tokens of `mention`, the head first."""
    return sorted(get_elements(mention.tokens), key=lambda token: token is not mention.head)


class SynonymFinder(DeclarationGroup):
    """Finds the mentions of the answer and of a target that word one meaning differently."""

    def __init__(self) -> None:
        self.answer_mentions = Reads(TermMention, optional=True)
        self.target_mentions = Reads(TermMention, view="target", optional=True)

    def __call__(self, cas: Cas, target: Target) -> list[tuple[TermMention, TermMention]]:
        """Return pairs of a mention of the answer and a mention of `target`."""
        if not (answer_mentions := self.answer_mentions(cas)):
            return []
        target_mentions = within(self.target_mentions(cas), target)[:MAX_PAIRED_MENTIONS]
        return [
            (mention, other)
            for mention in answer_mentions[:MAX_PAIRED_MENTIONS]
            for other in target_mentions
            if mention.text != other.text and not set(get_term_names(mention)).isdisjoint(get_elements(other.names))
        ]
