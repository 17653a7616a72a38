"""Conflicts in which an answer denies its target, through a negation or an antonym."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cas_components.lang.words import Clause, Term
from cas_components.meaning.comparison import MAX_CANDIDATES, Comparison, ConflictCandidate, TermPair
from cas_components.meaning.difference_lexicon import load_difference_lexicon
from cas_components.meaning.roles import find_swapped_terms
from cas_pipeline.pos_tags import VERB_TAGS

MAX_MATCHES = 9
"""The limit of occurrences of one term that are examined."""


def find_negation_conflicts(comparison: Comparison) -> Iterator[ConflictCandidate]:
    answer, target = comparison.answer, comparison.target
    lexicon = load_difference_lexicon(comparison.language)
    for negation, scope in answer.negations:
        if terms := _find_denied_term(comparison, scope):
            if lexicon.exception_pattern.match(" ".join(w.form for w in answer.words if w.token.end > negation.begin)):
                continue
            is_decisive = _is_decisive(comparison, terms[1].clause) and is_plain_negation(comparison)
            yield ConflictCandidate("negation", negation, terms[1].annotation, is_decisive)
    states_lack = any(term.word.form in lexicon.lack_words for term in comparison.extra_terms)
    for negation, scope in () if states_lack else target.negations:
        if terms := _find_denied_term(comparison, scope):
            is_decisive = _is_decisive(comparison, terms[0].clause) and is_plain_negation(comparison)
            yield ConflictCandidate("negation", terms[1].annotation, negation, is_decisive)
    if answer.negations and target.negations and not comparison.extra_terms and not comparison.missing_terms:
        # The terms are the same, but the negation is in the other clause.
        flipped = [(a, t) for a, t in comparison.unique_pairs if a.clause.is_negated != t.clause.is_negated]
        if len({answer_term.clause.is_negated for answer_term, _ in flipped}) == 2:
            yield ConflictCandidate("negation", flipped[0][0].annotation, flipped[0][1].annotation)


def is_plain_negation(comparison: Comparison) -> bool:
    """Test whether only one text negates, and no condition, question, exception or second negation may cancel that.

    'No light, no growth', 'Isn't it Canberra?' and 'Nothing but light' deny nothing.
    """
    answer, target, lexicon = comparison.answer, comparison.target, comparison.lexicon
    if (answer.negations and target.negations) or "?" in answer.text:
        return False
    if any(word.form in lexicon.conditionals for side in (answer, target) for word in side.words):
        return False
    if target.negations:  # 'Water' may name what is lacking.
        return any(word.pos in VERB_TAGS for word in answer.words) or len(answer.terms) > 1
    if load_difference_lexicon(comparison.language).exception_pattern.search(" ".join(w.form for w in answer.words)):
        return False
    are_parallel = all(
        scope[0].clause.negation_count == 1 and any(term in comparison.matches and not term.is_given for term in scope)
        for _, scope in answer.negations
    )
    is_explicit = all(negation.kind == "explicit" for negation, _ in answer.negations)
    has_single_cue = sum(clause.negation_count for clause in answer.clauses) == 1
    return is_explicit and (has_single_cue or are_parallel) and not any(find_swapped_terms(comparison))


def _find_denied_term(comparison: Comparison, scope: Sequence[Term]) -> TermPair | None:
    """Return a negated term of `scope` and its affirmed match, unless the negation concerns something else."""
    matches = comparison.matches
    denied = [term for term in scope if term.is_negated and term in matches and _is_only_denied(comparison, term)]
    if not denied or any(a in scope or t in scope for a, t in comparison.antonym_pairs[:MAX_CANDIDATES]):
        return None
    new_terms = [term for term in denied if not term.is_given]
    question_terms = (other for term in denied for other in comparison.question.find_terms(term.keys))
    if not new_terms and (comparison.choice == "same" or any(term.is_negated for term in question_terms)):
        return None
    clause = denied[0].clause
    [(other_clause, _)] = Counter(m.clause for term in denied for m in matches[term][:MAX_MATCHES]).most_common(1)
    unmatched = [term for term in scope if term not in matches and not (new_terms and term.is_given)]
    is_covered = all(term.is_given or not clause.keys.isdisjoint(term.keys) for term in other_clause.terms)
    if unmatched and not (new_terms and (is_covered or len(new_terms) > len(unmatched))):
        return None
    has_other_subject = any(term.is_nominal and term not in matches for term in clause.terms[:3] if term not in scope)
    other_new_count = sum(not term.is_given for term in other_clause.terms)
    if not is_covered and (has_other_subject or other_new_count > max(2, 2 * len(new_terms))):
        return None
    term = (new_terms or denied)[0]
    return term, next((match for match in matches[term] if match.clause is other_clause), matches[term][0])


def _is_only_denied(comparison: Comparison, term: Term) -> bool:
    """Test whether the side of `term` never affirms it, and the other side never denies it."""
    matches = comparison.matches[term][:MAX_MATCHES]
    if any((m.clause.negation_count and m.negation_count != 2) or "#0" in m.clause.keys for m in matches):
        return False
    return all(occurrence.is_negated for occurrence in comparison.matches[matches[0]][:MAX_MATCHES])


def find_antonym_conflicts(comparison: Comparison) -> Iterator[ConflictCandidate]:
    """Two antonyms in one clause cancel out (warm air rises, cold air sinks), as do an antonym and swapped roles."""
    pairs = [pair for pair in comparison.antonym_pairs if _share_subject(*pair)]
    counts = Counter((a.clause, t.clause) for t, a in {t: a for a, t in pairs}.items())
    for answer_term, target_term in pairs:
        clause = target_term.clause
        if answer_term.is_negated != target_term.is_negated or counts[answer_term.clause, clause] == 2:
            continue
        if answer_term.is_given and target_term.is_given and comparison.choice == "same":
            continue
        if not any(term.clause is clause for _, term in find_swapped_terms(comparison)):
            is_decisive = not target_term.is_given and _is_decisive(comparison, clause, answer_term, target_term)
            yield ConflictCandidate("antonym", answer_term.annotation, target_term.annotation, is_decisive)


def _share_subject(answer_term: Term, target_term: Term) -> bool:
    is_isolated = len(answer_term.clause.terms) == 1 or len(target_term.clause.terms) == 1
    return is_isolated or not answer_term.clause.keys.isdisjoint(target_term.clause.keys)


def _is_decisive(comparison: Comparison, clause: Clause, *terms: Term) -> bool:
    """Test whether `clause` has most of the core of the target, and the texts differ only in `terms`."""
    if clause.words[0].form in comparison.lexicon.conditionals or not comparison.adds_only(*terms):
        return False
    missing = [term for term in comparison.missing_terms if term not in terms]
    has_extra = any(term not in terms for term in comparison.extra_terms)
    has_majority = 2 * sum(term.clause is clause for term in comparison.core_terms) > len(comparison.core_terms)
    return has_majority and all(term.is_given for term in missing) and not (missing and has_extra)
