"""Scores whether an answer makes the claim of a criterion, and locates it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cas_components.lang.words import Term
from cas_components.linguistics.word_matching import WordTable, score_word_pairs
from cas_components.meaning.comparison import Comparison
from cas_components.meaning.criteria.wording import Span
from cas_components.meaning.differences.comparatives import compare_comparatives
from cas_components.meaning.roles import find_role_conflicts
from cas_components.meaning.utterances import Utterance, build_keys
from cas_pipeline.cas import get_elements
from cas_pipeline.learning import FloatArray, IntArray

SYNONYM_SCORE = 0.9
"""Also for the parts of a compound, if the answer has them all."""
NOUN_VECTOR_FACTOR = 0.5
"""Nouns with similar vectors are more often siblings than synonyms: oxygen, nitrogen."""
MIN_MATCH_SCORE = 0.45
"""From this score, a term of the answer is evidence for a term of the claim."""
DISTANCE_FACTORS = (1.0, 0.9, 0.7, 0.4)
"""The factor on a match by its distance in clauses from the clause that makes the claim."""
MAX_ANCHORS = 8
"""The number of clauses with the best matches that are tried as the one that makes the claim."""
MAX_ALTERNATIVE_TERMS = 2
STEEPNESS = 9
CONTRADICTED_PROBABILITY = 0.05
INCOMPLETE_PROBABILITY = 0.3
"""The most for an answer that lacks a number of the claim, or one of two nouns joined by 'and'."""


class Evidence(NamedTuple):
    probability: float
    span: Span = (0, 0)
    is_contradicted: bool = False


class AnswerTerms(NamedTuple):
    question: Utterance
    utterance: Utterance
    table: WordTable
    is_own_word: NDArray[np.bool_]
    """For each term, whether the rubric lacks it. One that the rubric has does not stand for another of its words."""


@dataclass
class Claim:
    """What a criterion, or one of its accepted items, requires."""

    utterance: Utterance
    table: WordTable
    terms: list[Term]
    """The terms of `utterance` that count."""
    weights: FloatArray
    compound_parts: Mapping[Term, Sequence[str]]

    @cached_property
    def alternatives(self) -> list[list[list[int]]]:
        """The groups of phrases of which one suffices, as in 'bus, train or bicycle'. A phrase lists term indices."""
        phrases: list[list[int]] = []
        for index, term in enumerate(self.terms):
            if not phrases or term.preceding_forms:
                phrases.append([])
            phrases[-1].append(index)
        groups: list[list[list[int]]] = []
        disjunctions = self.utterance.language.lexicon.or_words | {"/", "("}
        is_open = False
        for right, left in pairwise(reversed(phrases)):
            forms = self.terms[right[0]].preceding_forms
            continues = is_open and len(right) <= MAX_ALTERNATIVE_TERMS
            if is_open := not disjunctions.isdisjoint(forms) or (continues and forms == [","]):
                if not continues:
                    groups.append([right[:MAX_ALTERNATIVE_TERMS]])
                groups[-1].append(left[-MAX_ALTERNATIVE_TERMS:])
        return groups

    @cached_property
    def required_indices(self) -> list[int]:
        """The new terms without which the claim is not made: numbers, and nouns joined by 'and'."""
        and_word = self.utterance.language.lexicon.and_word
        indices = {index for index, term in enumerate(self.terms) if term.quantity}
        for index, (left, right) in enumerate(pairwise(self.terms)):
            if and_word in right.preceding_forms and left.is_nominal and right.is_nominal:
                indices.update((index, index + 1))
        return [index for index in sorted(indices) if not self.terms[index].is_given]

    def select_weights(self, scores: FloatArray) -> FloatArray:
        """Return the weights, with 0 for the alternatives that `scores` support less than another."""
        weights = self.weights.copy()
        for group in self.alternatives:
            best = max(group, key=lambda phrase: scores[phrase].mean())
            weights[[index for phrase in group for index in phrase if index not in best]] = 0
        return weights


def match_claim(claim: Claim, answer_terms: AnswerTerms) -> Evidence:
    """Return the evidence of the clause of the answer that supports `claim` best, together with its neighbours."""
    answer = answer_terms.utterance
    if not (claim.terms and answer.terms):
        return Evidence(0.0)
    comparison = Comparison(answer_terms.question, answer, claim.utterance, None)
    scores = _score_terms(claim, comparison, answer_terms)
    clause_numbers = {clause: number for number, clause in enumerate(answer.clauses)}
    clauses = np.array([clause_numbers[term.clause] for term in answer.terms])
    relevance = np.bincount(clauses, np.abs(scores) @ claim.weights)
    anchors = np.argsort(-relevance, kind="stable")[:MAX_ANCHORS]
    candidates = [_match_near_clause(claim, answer, scores, np.abs(clauses - anchor)) for anchor in anchors]
    best = max(candidates, key=lambda evidence: evidence.probability)
    if candidates[0].is_contradicted and best.probability <= 0.5:
        return candidates[0]
    if best.probability > 0.5 and _is_reversed(comparison):
        return Evidence(CONTRADICTED_PROBABILITY, best.span, is_contradicted=True)
    return best


def _score_terms(claim: Claim, comparison: Comparison, answer_terms: AnswerTerms) -> FloatArray:
    """Return scores with shape (answer terms, claim terms): up to 1 for support, and down to -1 for a denial."""
    answer, answer_table = comparison.answer, answer_terms.table
    by_form, by_vector = score_word_pairs(answer_table, claim.table, answer.language)
    cells = np.ix_(answer_table.get_term_rows(answer.terms), claim.table.get_term_rows(claim.terms))
    vector_factors = [NOUN_VECTOR_FACTOR if term.is_nominal else 1 for term in claim.terms]
    scores = np.maximum(by_form[cells], by_vector[cells] * np.outer(answer_terms.is_own_word, vector_factors))
    for column, expected in enumerate(claim.terms):
        if expected.quantity:
            scores[:, column] = 0
        synonyms = get_elements(expected.word.relations.synonyms) if expected.word.relations else []
        parts = [answer.find_terms(build_keys(part)) for part in claim.compound_parts.get(expected, ())]
        for terms, score in (
            (answer.find_terms(build_keys(*synonyms)), SYNONYM_SCORE),
            (chain(*parts) if all(parts) else (), SYNONYM_SCORE),
            (answer.find_terms(expected.antonyms), -1),
            (comparison.matches.get(expected, ()), 1),
        ):
            scores[[term.index for term in terms], column] = score
        for row in np.flatnonzero(np.abs(scores[:, column]) >= MIN_MATCH_SCORE):
            scores[row, column] *= -1 if _differs_in_polarity(answer.terms[row], expected) else 1
    return scores


def _differs_in_polarity(actual: Term, expected: Term) -> bool:
    """The scopes of two negations may differ: 'no current flows', 'current does not flow'."""
    return actual.is_negated != expected.is_negated and actual.clause.is_negated != expected.clause.is_negated


def _match_near_clause(claim: Claim, answer: Utterance, scores: FloatArray, distances: IntArray) -> Evidence:
    """`distances` has the number of clauses between each term of `answer` and the one that is to make the claim."""
    tolerance = len(claim.utterance.clauses) - 1
    factors = np.take(DISTANCE_FACTORS, np.maximum(distances - tolerance, np.sign(distances)), mode="clip")
    weighted = scores * factors[:, None]
    support = weighted.max(axis=0).clip(0)
    weights = claim.select_weights(support)
    denial = (-scores[_select_supporting_clauses(answer, weighted * (weights > 0), distances)]).max(axis=0, initial=0)
    is_denied = (denial >= MIN_MATCH_SCORE) & (denial > support) & (weights > 0)
    rows = np.where(is_denied, weighted.argmin(axis=0), weighted.argmax(axis=0))
    is_shown = ((support >= MIN_MATCH_SCORE) & (weights > 0)) | is_denied
    # A word that is matched only in another clause would make the span much longer.
    span = _cover_terms(answer, [answer.terms[row] for row in rows[is_shown] if distances[row] <= tolerance])
    probability = _compute_probability(np.where(is_denied, denial, support), weights)
    if is_denied.any():
        return Evidence(min(probability, CONTRADICTED_PROBABILITY), span, is_contradicted=probability > 0.5)
    if any(weights[index] and support[index] < MIN_MATCH_SCORE for index in claim.required_indices):
        probability = min(probability, INCOMPLETE_PROBABILITY)
    return Evidence(probability, span)


def _select_supporting_clauses(answer: Utterance, scores: FloatArray, distances: IntArray) -> list[bool]:
    """Return, for each term, whether its clause makes the claim or has the best match for one of its terms."""
    rows = [*scores.argmax(axis=0)[scores.max(axis=0) >= MIN_MATCH_SCORE], distances.argmin()]
    clauses = {answer.terms[row].clause for row in rows}
    return [term.clause in clauses for term in answer.terms]


def _compute_probability(scores: FloatArray, weights: FloatArray) -> float:
    """A logistic function of the coverage. A long claim needs a smaller share of its words than a short one."""
    total_weight = float(weights.sum()) or 1
    threshold = min(max(0.66 - 0.04 * total_weight, 0.45), 0.62)
    return 1 / (1 + math.exp(-STEEPNESS * (float(scores @ weights) / total_weight - threshold)))


def _is_reversed(comparison: Comparison) -> bool:
    """Test whether the answer has the words of the claim with a reversed comparison or with exchanged roles."""
    if comparative := compare_comparatives(comparison):
        return comparative.effect == "contradicting"
    return bool(comparison.matches) and any(find_role_conflicts(comparison))


def _cover_terms(answer: Utterance, terms: Sequence[Term]) -> Span:
    """Return the span of `terms` and of the negations that apply to them."""
    negations = [negation for negation, scope in answer.negations if not set(scope).isdisjoint(terms)]
    annotations = [*(term.annotation for term in terms), *negations]
    return (min(a.begin for a in annotations), max(a.end for a in annotations)) if annotations else (0, 0)
