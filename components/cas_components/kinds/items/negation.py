"""Finds the mentions that an answer denies."""

import re
from typing import NamedTuple

from cas_components.kinds.items.mentions import Mention, ParsedAnswer
from cas_components.kinds.items.terms import ItemTerms


class Denial(NamedTuple):
    mentions: list[Mention]
    is_certain: bool


def find_denial(answer: ParsedAnswer, terms: ItemTerms) -> Denial:
    """Return the mentions in the scope of a negator, and whether every scope is unambiguous."""
    if _is_question_negated(terms):
        # "Wood and glass do not conduct" repeats the negation of the question, and "... conduct" omits it.
        if answer.negator_indices:
            return Denial([], all(_is_in_question_phrase(answer, index, terms) for index in answer.negator_indices))
        return Denial([], all(terms.is_frame_word(answer.tokens[index]) for index in answer.get_unmatched_indices()))
    clauses = [_find_clause(answer, index, terms) for index in answer.negator_indices]
    is_certain = len(set(clauses)) == len(clauses) and not _has_unknown_verb(answer, terms)
    denied: list[Mention] = []
    for index, clause in zip(answer.negator_indices, clauses, strict=True):
        scope = _find_scope(answer, index, clause, terms)
        is_exclusion = answer.tokens[index].folded in terms.vocabulary.exclusion_words
        if is_exclusion and scope == answer.mentions:
            return Denial([], False)  # "They cannot live without light and water."
        denied += scope
        is_certain &= not is_exclusion and (
            len(scope) == 1 or (bool(scope) and _covers_scope(answer, index, scope, terms))
        )
    return Denial(denied, is_certain)


def _is_question_negated(terms: ItemTerms) -> bool:
    return any(map(terms.vocabulary.negation_pattern.fullmatch, _list_question_words(terms)))


def _list_question_words(terms: ItemTerms) -> list[str]:
    return re.findall(r"[\w']+", f"{terms.key.instruction.text} {terms.key.frame}")


def _has_unknown_verb(answer: ParsedAnswer, terms: ItemTerms) -> bool:
    """Test for a verb with a negative suffix that is not about the question: 'iletmez' (does not conduct)."""
    matches = (terms.vocabulary.negation_pattern.fullmatch(answer.tokens[i].folded) for i in answer.negator_indices)
    stems = filter(None, (match.groupdict().get("verb") for match in matches if match))
    known_words = [*_list_question_words(terms), *terms.vocabulary.frame_verbs]
    return not all(any(word.startswith(stem) for word in known_words) for stem in stems)


def _is_in_question_phrase(answer: ParsedAnswer, index: int, terms: ItemTerms) -> bool:
    """Test whether the negator at `index` is, or directly precedes, a content word of the question."""
    token, *following = answer.tokens[index : index + 2]
    if terms.vocabulary.is_negation_postposed:
        return terms.is_question_word(token)
    return index + 1 in answer.get_unmatched_indices() and all(map(terms.is_question_word, following))


def _find_clause(answer: ParsedAnswer, index: int, terms: ItemTerms) -> range:
    """Return the token indices around `index`, up to the ends of the sentence and to words such as 'but'."""
    boundaries = [
        other
        for other, token in enumerate(answer.tokens)
        if token.sentence != answer.tokens[index].sentence or token.folded in terms.vocabulary.contrast_words
    ]
    start = max((other + 1 for other in boundaries if other < index), default=0)
    return range(start, min((other for other in boundaries if other > index), default=len(answer.tokens)))


def _find_scope(answer: ParsedAnswer, index: int, clause: range, terms: ItemTerms) -> list[Mention]:
    mentions = [mention for mention in answer.mentions if mention.start in clause]
    following = [mention for mention in mentions if mention.start > index]
    precedes_item = bool(following) and answer.tokens[following[0].start].field == answer.tokens[index].field
    if precedes_item and not terms.vocabulary.is_negation_postposed:
        return following
    return [mention for mention in mentions if mention.start < index]


def _covers_scope(answer: ParsedAnswer, index: int, scope: list[Mention], terms: ItemTerms) -> bool:
    """Test whether the negator at `index` is part of a sentence. In a bare list, it may deny only the nearest item."""
    last = scope[-1].start
    if last < index and not terms.vocabulary.conjunctions.isdisjoint(answer.tokens[last].separators.split()):
        return terms.vocabulary.is_negation_postposed or index - scope[-1].end > 0
    segment = answer.tokens[index].segment
    return any(answer.tokens[other].segment == segment for other in answer.get_unmatched_indices())
