"""The terms of a target that a conflicting answer denies. A `Conflict` records only the first of each kind."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from cas_components.lang.words import Clause
from cas_components.meaning.comparison import Comparison
from cas_components.meaning.contradictions import find_antonym_conflicts, find_negation_conflicts, is_plain_negation
from cas_components.meaning.difference_lexicon import load_difference_lexicon
from cas_components.meaning.differences.candidates import DifferenceCandidate, DifferenceKind, create_candidate
from cas_pipeline.layers.meaning import Conflict
from cas_pipeline.pos_tags import VERB_TAGS

_KINDS_BY_CONFLICT: Mapping[str, DifferenceKind] = frozendict(number="number", roles="order")


def find_denials(comparison: Comparison, conflicts: Sequence[Conflict]) -> list[DifferenceCandidate]:
    """Return a difference for each unit of the target that `conflicts` deny.

    They are contradicting only if the answer has no other new term, which might restore the meaning of the target.
    """
    if {"negation", "roles"} <= {conflict.kind for conflict in conflicts}:  # They may cancel out.
        return []
    denials = [denial for conflict in conflicts for denial in _expand_conflict(comparison, conflict)]
    offsets = {denial.answer.begin for denial in denials if denial.answer}
    other_terms = [term for term in comparison.extra_terms if not (term.is_given or term.annotation.begin in offsets)]
    # In 'Sydney, not Canberra', the other term is the alternative that the answer prefers.
    is_correction = all(denial.kind == "negation" for denial in denials) and all(
        term.is_nominal and len(term.clause.terms) == 1 and not term.clause.negation_count for term in other_terms
    )
    return denials if is_correction or not other_terms else [denial._replace(effect="uncertain") for denial in denials]


def _expand_conflict(comparison: Comparison, conflict: Conflict) -> Iterator[DifferenceCandidate]:
    if conflict.kind == "negation" and is_plain_negation(comparison):
        for found in find_negation_conflicts(comparison):
            yield DifferenceCandidate("negation", found.answer, found.target, "contradicting")
        yield from _find_denied_list_items(comparison)
    elif conflict.kind == "antonym" and not _is_correlation(comparison):
        for found in find_antonym_conflicts(comparison):
            yield DifferenceCandidate("replacement", found.answer, found.target, "contradicting")
    elif conflict.kind == "hedge" and _offers_opposites(comparison, conflict):
        yield DifferenceCandidate("addition", conflict, conflict.targetUnit, "contradicting")
    elif kind := _KINDS_BY_CONFLICT.get(conflict.kind or ""):
        yield DifferenceCandidate(kind, conflict, conflict.targetUnit, "contradicting")
        if kind == "order" and any(word.form in comparison.lexicon.causal_words for word in comparison.target.words):
            # With exchanged roles, neither the cause nor the effect is right.
            for term in (term for clause in comparison.target.clauses for term in clause.terms[:1]):
                yield DifferenceCandidate(kind, conflict, term.annotation, "contradicting")


def _is_correlation(comparison: Comparison) -> bool:
    """Test for 'je kälter, desto langsamer', which keeps its meaning if both adjectives are replaced by opposites."""
    correlatives = load_difference_lexicon(comparison.language).correlation_words
    is_correlation = any(word.form in correlatives for word in comparison.target.words)
    return is_correlation and len({term.clause for term, _ in comparison.antonym_pairs}) == 2


def _offers_opposites(comparison: Comparison, hedge: Conflict) -> bool:
    """Test for 'higher or lower'. Other alternatives may be synonyms."""
    has_disjunction = any(word.form in comparison.lexicon.or_words for word in comparison.answer.words)
    antonyms = (term.antonyms for term in comparison.target.terms if term.annotation is hedge.targetUnit)
    return has_disjunction and any(keys & term.keys for keys in antonyms for term in comparison.extra_terms)


def _find_denied_list_items(comparison: Comparison) -> Iterator[DifferenceCandidate]:
    """In 'They do not need light, water or air', the negation extends over the commas."""
    clauses, lexicon = comparison.answer.clauses, comparison.lexicon
    connectives = {lexicon.and_word, *lexicon.or_words}
    for index, clause in enumerate(clauses):
        if not clause.is_negated:
            continue
        # A verb that carries the negation ends its sentence, and so follows the list.
        is_head_final = any(map(comparison.language.is_negator, clause.words))
        neighbors = reversed(clauses[:index]) if is_head_final else clauses[index + 1 :]
        items = [clause, *takewhile(lambda item: _is_list_item(comparison, item), neighbors)]
        if any(word.form in connectives for item in items for word in item.words):
            for term in (term for item in items for term in item.terms if not term.is_given):
                matches = (match for match in comparison.matches.get(term, ()) if not match.clause.negation_count)
                yield from (create_candidate("negation", term, match, is_contradicting=True) for match in matches)


def _is_list_item(comparison: Comparison, clause: Clause) -> bool:
    lexicon = comparison.lexicon
    contrast_words = {*lexicon.clause_boundaries, lexicon.only_word, "."} - {lexicon.and_word}
    words = clause.words[:-1] if clause.words[-1].form == "." else clause.words
    return not clause.negation_count and not any(word.pos in VERB_TAGS or word.form in contrast_words for word in words)
