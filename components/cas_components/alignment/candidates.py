"""Alignment candidates for tokens, chunks and triples, and their matching (Meurers et al. 2011, section 3)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cas_components.lang.words import Word
from cas_pipeline.cas import get_elements
from cas_pipeline.errors import UserError
from cas_pipeline.layers.dkpro import Chunk, Dependency, Token

STRENGTHS = frozendict(token=1.0, spelling=0.9, lemma=0.8, compound=0.7, synonym=0.6, type=0.5, similarity=0.4)
"""By evidence. For tokens, only the order matters. The strength of a similarity is multiplied by its score."""
MAX_CANDIDATES = 2_000_000


class Candidate[U](NamedTuple):
    """Two units that could be aligned."""

    answer: U
    target: U
    evidence: str
    strength: float
    tie_breaker: tuple[float, ...] = ()
    """Among candidates of equal strength, the smallest is preferred."""


type TokenCandidates = dict[tuple[Token, Token], Candidate[Token]]
type IndexKey = tuple[str, ...]


def find_stable_matching[U](candidates: Iterable[Candidate[U]]) -> list[Candidate[U]]:
    """Return the matching of Gale and Shapley (1962), strongest pair first.

    Both sides prefer candidates by strength, then by `tie_breaker`, then by their order in `candidates`. With one
    ranking for both sides, the stable matching is unique, and a greedy pass finds it.
    """
    matches: dict[U, Candidate[U]] = {}
    matched_targets = set()
    for candidate in sorted(candidates, key=lambda candidate: (-candidate.strength, candidate.tie_breaker)):
        if candidate.answer not in matches and candidate.target not in matched_targets:
            matches[candidate.answer] = candidate
            matched_targets.add(candidate.target)
    return list(matches.values())


def find_token_candidates(
    answer: Sequence[Word], target: Sequence[Word], similar: Mapping[tuple[Token, Token], float], any_of_a_type: bool
) -> TokenCandidates:
    """Return each pair of tokens for which there is evidence, with its strongest evidence."""
    index: dict[IndexKey, list[int]] = defaultdict(list)
    for j, word in enumerate(target):
        for key in _generate_index_keys(word):
            index[key].append(j)
    candidates: TokenCandidates = {}
    for i, word in enumerate(answer):
        for evidence, key in _generate_query_keys(word, any_of_a_type):
            for j in index.get(key, ()):
                if (pair := (word.token, target[j].token)) not in candidates:
                    tie_breaker = _compute_tie_breaker(answer, i, target, j)
                    candidates[pair] = Candidate(*pair, evidence, STRENGTHS[evidence], tie_breaker)
        if len(candidates) > MAX_CANDIDATES:
            raise UserError(
                t"Answer and target have over {MAX_CANDIDATES:,} pairs of matching words. Shorten one of them.",
                code="too-many-alignment-candidates",
            )
    for pair, score in similar.items():
        candidates.setdefault(pair, Candidate(*pair, "similarity", round(STRENGTHS["similarity"] * score, 4)))
    return candidates


def _generate_index_keys(word: Word) -> Iterator[IndexKey]:
    yield "form", word.form
    yield "lemma", word.lemma
    yield "casefolded", word.lemma.casefold()
    if word.correction:
        yield "correction", word.correction
    if word.relations:
        yield from (("synonym", synonym) for synonym in get_elements(word.relations.synonyms))
    if word.semantic_type and (type_name := word.semantic_type.value):
        yield "type", type_name
        yield "meaning", type_name, word.semantic_type.meaning or ""
        if word.semantic_type.meaning:
            yield "named", type_name


def _generate_query_keys(word: Word, any_of_a_type: bool) -> Iterator[tuple[str, IndexKey]]:
    """Yield each key with its evidence, the strongest first."""
    yield "token", ("form", word.form)
    yield "spelling", ("correction", word.form)
    if word.correction:
        yield "spelling", ("form", word.correction)
        yield "lemma", ("lemma", word.correction)
    yield "lemma", ("lemma", word.lemma)
    # Outside a sentence, the lemmatizer often returns a word's form as its lemma.
    yield "lemma", ("lemma", word.form)
    yield "lemma", ("form", word.lemma)
    yield "synonym", ("synonym", word.corrected_lemma.casefold())
    if word.relations:
        yield from (("synonym", ("casefolded", synonym)) for synonym in get_elements(word.relations.synonyms))
    if word.semantic_type and (type_name := word.semantic_type.value):
        if any_of_a_type:
            yield "type", ("type", type_name)
        elif word.semantic_type.meaning:
            yield "type", ("meaning", type_name, word.semantic_type.meaning)
            yield "type", ("meaning", type_name, "")
        else:
            yield "type", ("named", type_name)


def _compute_tie_breaker(answer: Sequence[Word], i: int, target: Sequence[Word], j: int) -> tuple[int, float]:
    """For a repeated word, prefer the occurrence with the same neighbours, then the same relative position."""
    same_before = i > 0 and j > 0 and answer[i - 1].lemma == target[j - 1].lemma
    same_after = i + 1 < len(answer) and j + 1 < len(target) and answer[i + 1].lemma == target[j + 1].lemma
    return -(same_before + same_after), abs(i / len(answer) - j / len(target))


def find_chunk_candidates(
    answer: Mapping[Chunk, Sequence[Token]], target: Mapping[Chunk, Sequence[Token]], token_candidates: TokenCandidates
) -> Iterator[Candidate[Chunk]]:
    """Yield the pairs of chunks in which at least half of the tokens of both chunks can be aligned."""
    answer_chunks = {token: chunk for chunk, tokens in answer.items() for token in tokens}
    target_chunks = {token: chunk for chunk, tokens in target.items() for token in tokens}
    groups: dict[tuple[Chunk, Chunk], list[Candidate[Token]]] = defaultdict(list)
    for (answer_token, target_token), candidate in token_candidates.items():
        if answer_token in answer_chunks and target_token in target_chunks:
            groups[answer_chunks[answer_token], target_chunks[target_token]].append(candidate)
    for (answer_chunk, target_chunk), candidates in groups.items():
        matches = find_stable_matching(candidates) if len(candidates) > 1 else candidates
        mean_size = (len(answer[answer_chunk]) + len(target[target_chunk])) / 2
        if len(matches) >= mean_size / 2:
            strength = round(sum(match.strength for match in matches) / mean_size, 4)
            yield Candidate(answer_chunk, target_chunk, matches[-1].evidence, strength, matches[0].tie_breaker)


def find_triple_candidates(
    answer: Sequence[Dependency], target: Sequence[Dependency], token_candidates: TokenCandidates
) -> Iterator[Candidate[Dependency]]:
    """Yield the pairs of dependencies with the same label whose governors and dependents can be aligned."""
    answer_relations = {relation.Dependent: relation for relation in answer}
    target_relations = {relation.Dependent: relation for relation in target}
    for (answer_token, target_token), dependents in token_candidates.items():
        left, right = answer_relations.get(answer_token), target_relations.get(target_token)
        if left and right and left.Governor and right.Governor and left.DependencyType == right.DependencyType:
            governors = token_candidates.get((left.Governor, right.Governor))
            if governors:
                weaker = min(governors, dependents, key=lambda candidate: candidate.strength)
                strength = round((governors.strength + dependents.strength) / 2, 4)
                yield Candidate(left, right, weaker.evidence, strength, dependents.tie_breaker)
