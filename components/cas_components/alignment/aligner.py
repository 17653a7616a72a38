from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

from cas_components.alignment.candidates import (
    STRENGTHS,
    Candidate,
    find_chunk_candidates,
    find_stable_matching,
    find_token_candidates,
    find_triple_candidates,
)
from cas_components.lang.words import Word, get_tokens
from cas_components.linguistics.equivalents import Equivalent, EquivalentFinder
from cas_components.linguistics.scopes import ScopeBuilder
from cas_components.linguistics.words import NewUnitReader, NewWordReader
from cas_pipeline.cas import Annotation, Cas, get_elements
from cas_pipeline.cas.structures import get_span
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.alignment import Alignment, ChunkAlignment, SimilarWord, TokenAlignment, TripleAlignment
from cas_pipeline.layers.assessment import SelectedTarget, Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.focus import AlignmentScope
from cas_pipeline.text import lowercase


class Aligner(Engine):
    """Aligns the new tokens, chunks and dependency triples of the answer with those of each selected target.

    It lists all candidates with their evidence, and then finds a stable matching, in which each unit has at most one
    partner. The exception is a teacher's phrase, all of whose words align with its synonym.
    """

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    answer_words = NewWordReader()
    target_words = NewWordReader("target")
    answer_units = NewUnitReader()
    target_units = NewUnitReader("target")
    similar_words = Reads(SimilarWord, optional=True)
    find_equivalents = EquivalentFinder()
    build_scope = ScopeBuilder()
    alignments = Writes(TokenAlignment, ChunkAlignment, TripleAlignment)
    scopes = Writes(AlignmentScope)

    any_of_a_type: bool = False
    """If true, any two words of one semantic type align, even drei with vier or Bonn with Köln. By default, they
    must have the same meaning (12, zwölf), or one must be able to refer to the other (dort, Bonn)."""
    focus: Literal["off", "choices", "all"] = "off"
    """off: the new words are compared. choices: if the target picks an alternative or says yes or no, the answer's
    choice is compared with it, although its words are given. all: for other questions too, the words in focus replace
    the new words."""

    def process(self, cas: Cas) -> None:
        answer_words = self.answer_words(cas)
        for target in (selection.target for selection in self.selections(cas) if selection.target):
            if self.focus != "off" and (scope := self.build_scope(cas, target, self.focus == "all")):
                self._align_scope(cas, self.scopes.add(cas, scope), target)
            else:
                self._align_words(cas, answer_words, self.target_words(cas, target), target)

    def _align_scope(self, cas: Cas, scope: AlignmentScope, target: Target) -> None:
        """Two choices align with each other if they are the same, and never with another word."""
        choices = (scope.answerChoice, scope.targetChoice) if scope.answerChoice and scope.targetChoice else None
        answer_words, target_words = (
            reader.read_tokens(cas, [token for token in get_elements(tokens) if token not in (choices or ())])
            for reader, tokens in ((self.answer_words, scope.answerTokens), (self.target_words, scope.targetTokens))
        )
        choice = None
        if choices and scope.choice == "same":
            evidence = "token" if lowercase(choices[0].text) == lowercase(choices[1].text) else "choice"
            choice = Candidate(*choices, evidence, 1.0)
        self._align_words(cas, answer_words, target_words, target, choice)

    def _align_words(
        self,
        cas: Cas,
        answer_words: Sequence[Word],
        target_words: Sequence[Word],
        target: Target,
        choice: Candidate[Token] | None = None,
    ) -> None:
        answer_tokens, target_tokens = get_tokens(answer_words), get_tokens(target_words)
        tokens = {*answer_tokens, *target_tokens}
        similarities = self._read_similarities(cas, tokens)
        candidates = find_token_candidates(answer_words, target_words, similarities, self.any_of_a_type)
        equivalents = list(self.find_equivalents(cas, target))
        for equivalent in equivalents:
            left, right = (next(filter(tokens.__contains__, s), None) for s in (equivalent.answer, equivalent.target))
            if left and right and ((left, right) not in candidates or candidates[left, right].evidence == "similarity"):
                candidates[left, right] = Candidate(left, right, equivalent.evidence, STRENGTHS[equivalent.evidence])
        if choice:
            candidates[choice.answer, choice.target] = choice
            insort(answer_tokens, choice.answer, key=get_span)
            insort(target_tokens, choice.target, key=get_span)
        if candidates:
            sides = (self.answer_units, answer_tokens), (self.target_units, target_tokens)
            answer_chunks, target_chunks = (units.read_chunks(cas, side_tokens) for units, side_tokens in sides)
            answer_triples, target_triples = (units.read_triples(cas, side_tokens) for units, side_tokens in sides)
            write_matches = partial(self._write_matches, cas, target)
            matches = find_stable_matching(candidates.values())
            write_matches(TokenAlignment, [*matches, *_align_phrase_remainders(equivalents, matches, tokens)])
            chunk_candidates = find_chunk_candidates(answer_chunks, target_chunks, candidates)
            write_matches(ChunkAlignment, find_stable_matching(chunk_candidates))
            triple_candidates = find_triple_candidates(answer_triples, target_triples, candidates)
            write_matches(TripleAlignment, find_stable_matching(triple_candidates))

    def _read_similarities(self, cas: Cas, tokens: set[Token]) -> dict[tuple[Token, Token], float]:
        pairs = ((pair.answerToken, pair.targetToken, pair.similarity) for pair in self.similar_words(cas))
        return {(left, right): score for left, right, score in pairs if left in tokens and right in tokens}

    def _write_matches[U: Annotation](
        self, cas: Cas, target: Target, layer: type[Alignment], matches: Iterable[Candidate[U]]
    ) -> None:
        alignments: list[Any] = [
            layer(
                match.answer.begin, match.answer.end, target, match.answer, match.target, match.evidence, match.strength
            )
            for match in sorted(matches, key=lambda match: match.answer.begin)
        ]
        self.alignments.extend(cas, alignments)


def _align_phrase_remainders(
    equivalents: Sequence[Equivalent], matches: Sequence[Candidate[Token]], tokens: set[Token]
) -> Iterator[Candidate[Token]]:
    """Link the unaligned `tokens` of two synonyms to the pair of their tokens that is in `matches`."""
    synonyms = [equivalent for equivalent in equivalents if equivalent.evidence == "synonym"]
    unaligned: set[Token] = (
        tokens.difference(*((match.answer, match.target) for match in matches)) if synonyms else set()
    )
    for answer, target, evidence in synonyms:
        if match := next((match for match in matches if match.answer in answer and match.target in target), None):
            pairs = [(token, match.target) for token in answer if token in unaligned]
            pairs += [(match.answer, token) for token in target if token in unaligned]
            unaligned.difference_update(answer, target)
            yield from (Candidate(*pair, evidence, STRENGTHS[evidence]) for pair in pairs)
