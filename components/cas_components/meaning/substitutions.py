"""Conflicts in which an answer replaces a number or name of its target, or offers a second one."""

import math
import re
from collections.abc import Container, Iterator
from itertools import groupby, pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from cas_components.lang.words import Term
from cas_components.linguistics.term_equality import TermRelation
from cas_components.linguistics.term_equality.tokens import tokenize_term
from cas_components.meaning.comparison import MAX_CANDIDATES, Comparison, ConflictCandidate
from cas_components.meaning.key_matcher import KeyMatcher
from cas_components.meaning.utterances import Utterance
from cas_pipeline.layers.meaning import Quantity

MAX_SINGLE_CLAIM_TERMS = 3
"""A target with at most this many core terms makes a single claim."""
MAX_RANGE_GAP = 5
"""The most characters between the two numbers of a range, as in " and "."""
MAX_ROUNDING_ERROR = 0.05
"""The relative error up to which a number with trailing zeros may be a rounding of another."""
MIN_STEM_LENGTH = 4
MIN_DERIVATION_PREFIX_LENGTH = 7
"""Words with a shorter common prefix are often different terms: lactose, lactone."""
YEARS = range(1000, 2100)

_AMBIGUOUS_SEPARATOR = re.compile(r"\d[.,]\d{3}\b")


def find_number_conflicts(comparison: Comparison, has_tolerance: bool) -> Iterator[ConflictCandidate]:
    expected_terms = [term for term in comparison.missing_terms if term.quantity]
    extra_terms = comparison.extra_terms if expected_terms else []
    actual_terms = [term for term in extra_terms if term.quantity and not term.is_negated][:MAX_CANDIDATES]
    for expected in expected_terms:
        if any(_may_be_equal(actual.quantity, expected.quantity) for actual in actual_terms):
            continue
        for actual in (term for term in actual_terms if not _is_in_range(term, comparison.target)):
            units = {quantity.baseUnit for quantity in (actual.quantity, expected.quantity) if quantity}
            share_unit = len(units) == 1 and None not in units
            if _is_substitute(comparison, actual, expected) or (share_unit and not actual.is_given):
                is_decisive = _is_decisive(comparison, actual, expected) and not has_tolerance
                is_decisive = is_decisive and _is_other_value(comparison, actual, expected)
                yield ConflictCandidate("number", actual.annotation, expected.annotation, is_decisive)
        if expected.is_given or expected.keys == {"#1"}:
            continue
        for counted_term in comparison.target.terms[expected.index + 1 : expected.index + 2]:
            for noun in comparison.matches.get(counted_term, [])[:1]:
                if comparison.lexicon.indefinite_articles.intersection(noun.preceding_forms[-1:]):
                    yield ConflictCandidate("number", noun.annotation, expected.annotation)


def _is_in_range(actual: Term, target: Utterance) -> bool:
    """Test whether `actual` lies between two adjacent numbers that may be a range: 80 to 85 million."""
    quantities = [term.quantity for term in target.terms if term.quantity and not term.is_given]
    if not actual.quantity or len(quantities) != 2 or quantities[1].begin - quantities[0].end > MAX_RANGE_GAP:
        return False
    low, high = quantities
    return low.value < actual.quantity.value < high.value or low.baseValue < actual.quantity.baseValue < high.baseValue


def _is_other_value(comparison: Comparison, actual: Term, expected: Term) -> bool:
    """Test that no notation, conversion, rounding or bound can explain the difference between two numbers."""
    first, second = actual.quantity, expected.quantity
    if not (first and second) or first.baseUnit != second.baseUnit or first.baseUnit == "clock":
        return False
    if any(token.numeral_type == "ordinal" for token in tokenize_term(first.text, comparison.language)):
        return False  # 'The first boat' may be the boat with 0 marbles.
    # Another missing term may be a second number of a date, a bound or a unit that was not recognized.
    if any(not (term is expected or term.is_given or term.word.pos == "VERB") for term in comparison.missing_terms):
        return False
    pattern = comparison.language.term_rules.open_value_pattern
    if pattern.search(comparison.question.text) or pattern.search(comparison.target.text):
        return False
    return not (_may_be_rounded(first.baseValue, second.baseValue) or _may_be_other_notation(first, second))


def _may_be_rounded(first: float, second: float) -> bool:
    is_rounded = any(round(first, -digits) == second or round(second, -digits) == first for digits in range(12))
    return is_rounded and math.isclose(first, second, rel_tol=MAX_ROUNDING_ERROR)


def _may_be_other_notation(first: Quantity, second: Quantity) -> bool:
    """Test for the other decimal mark (1.500 and 1,500), and for a year without its century."""
    smaller, larger = sorted((first.value, second.value))
    is_short_year = int(larger) in YEARS and larger % 100 == smaller
    is_ambiguous = _AMBIGUOUS_SEPARATOR.search(f"{first.text} {second.text}") and math.isclose(1000 * smaller, larger)
    return is_short_year or bool(is_ambiguous)


def find_form_conflicts(comparison: Comparison) -> Iterator[ConflictCandidate]:
    """For 'Write 1/2 as a percentage', the answer 1/2 equals the target and is still wrong."""
    for actual, expected in comparison.wrong_form_pairs:
        yield ConflictCandidate("number" if actual.quantity else "name", actual.annotation, expected.annotation)


def _may_be_equal(first: Quantity | None, second: Quantity | None) -> bool:
    """Test for equality without the unit, after rounding, or on a 12-hour clock."""
    if first is None or second is None:
        return False
    if first.baseUnit != second.baseUnit or (first.unit is None) != (second.unit is None):
        return first.value == second.value and None in (first.unit, second.unit)
    if first.unit == "clock":
        return abs(first.value - second.value) == 12
    orders = (first.baseValue, second.baseValue), (second.baseValue, first.baseValue)
    return any(rounded % 1 and round(exact, digits) == rounded for rounded, exact in orders for digits in range(1, 7))


def find_name_conflicts(
    comparison: Comparison, synonyms: Container[object], matcher: KeyMatcher
) -> Iterator[ConflictCandidate]:
    """Find replaced names, and any noun that is the only replacement, since taggers miss many names and terms.

    `synonyms` contains the tokens that are aligned by meaning.
    """
    expected_terms = [term for term in comparison.missing_terms if not (term.quantity or term.word.token in synonyms)]
    actual_terms = [
        term
        for term in comparison.extra_terms[:MAX_CANDIDATES]
        if not (term.quantity or term.is_negated or term.word.token in synonyms)
    ]
    if not (expected_terms and actual_terms):
        return
    expected_terms = _remove_shared_stems(expected_terms, comparison.answer)
    actual_terms = _remove_shared_stems(actual_terms, comparison.target)
    for expected in (term for term in expected_terms if term.name_type):
        for actual in (term for term in actual_terms if term.name_type):
            types = {actual.name_type, expected.name_type}
            if (len(types) == 1 or "time" not in types) and _is_substitute(comparison, actual, expected):
                if (relation := _compare_names(comparison, actual, expected, matcher)).is_match:
                    continue
                is_dissimilar = len(types) == 1 and fuzz.ratio(actual.word.form, expected.word.form) < 70
                is_distinct = is_dissimilar or relation is TermRelation.DIFFERENT
                is_decisive = is_distinct and _is_decisive(comparison, actual, expected)
                yield ConflictCandidate("name", actual.annotation, expected.annotation, is_decisive)
    expected_terms = [term for term in expected_terms if not term.is_given] or expected_terms
    actual_terms = [term for term in actual_terms if not term.is_given] or actual_terms
    if len(expected_terms) == len(actual_terms) == 1:
        actual, expected = actual_terms[0], expected_terms[0]
        if (relation := _compare_names(comparison, actual, expected, matcher)).is_match:
            return
        if comparison.language.are_contrasting(actual.word.lemma, expected.word.lemma):
            is_decisive = relation is TermRelation.DIFFERENT and _is_decisive(comparison, actual, expected)
            yield ConflictCandidate("antonym", actual.annotation, expected.annotation, is_decisive)
        elif expected.is_nominal and (actual, expected) not in comparison.antonym_pairs:
            is_embedded = len(comparison.target.terms) == 1 < len(comparison.answer.terms) and not actual.is_given
            is_decisive = _is_other_word(comparison, actual, expected, matcher)
            if is_embedded or is_decisive or comparison.count_shared_neighbors(actual, expected) > 0:
                yield ConflictCandidate("name", actual.annotation, expected.annotation, is_decisive)


def _is_other_word(comparison: Comparison, actual: Term, expected: Term, matcher: KeyMatcher) -> bool:
    """Test whether the answer and the target are one word each, and neither is a misspelling or a derivation."""
    forms = actual.word.form, expected.word.form
    min_prefix_length = min(MIN_DERIVATION_PREFIX_LENGTH, *(len(comparison.language.stem(form)) for form in forms))
    is_derivation = Prefix.similarity(*forms) >= max(MIN_STEM_LENGTH, min_prefix_length)
    are_single = len(comparison.answer.terms) == len(comparison.target.terms) == 1
    return are_single and not is_derivation and matcher.is_word(forms[0])


def _compare_names(comparison: Comparison, actual: Term, expected: Term, matcher: KeyMatcher) -> TermRelation:
    """Compare the two words, and the names that contain them: 'USA' may stand for 'United States'."""
    names = _get_full_name(actual, comparison.answer), _get_full_name(expected, comparison.target)
    if (relation := matcher.compare_terms(*names)).is_match:
        return relation
    return matcher.compare_terms(actual.annotation.text, expected.annotation.text)


def _get_full_name(term: Term, utterance: Utterance) -> str:
    """Return the text of the run of capitalized words that contains `term`."""
    particles = utterance.language.term_rules.name_particles
    runs = groupby(utterance.words, lambda word: word.token.text[0].isupper() or word.form in particles)
    is_name, words = next((is_name, words) for is_name, run in runs if term.word in (words := list(run)))
    return " ".join(word.token.text for word in words) if is_name else term.annotation.text


def _remove_shared_stems(terms: list[Term], other: Utterance) -> list[Term]:
    """Remove the terms that `other` has in another inflection. Lemmas do not show this for names."""
    return [term for term in terms if other.language.stem(term.word.form) not in other.stems]


def _is_substitute(comparison: Comparison, actual: Term, expected: Term) -> bool:
    if actual.is_given and expected.is_given and comparison.choice == "same":
        return False
    if actual.is_given or expected.is_given:
        is_only_term = len(comparison.answer.terms) == 1
        return is_only_term or (expected.is_given and comparison.count_shared_neighbors(actual, expected) > 0)
    return (
        len(comparison.core_terms) <= 2 * MAX_SINGLE_CLAIM_TERMS
        or comparison.count_shared_neighbors(actual, expected) > 0
    )


def _is_decisive(comparison: Comparison, actual: Term, expected: Term) -> bool:
    """Test whether `expected` is the single claim of the target, and the answer adds only `actual`."""
    core_terms = comparison.core_terms
    other_facts = (term for term in core_terms if term is not expected and (term.quantity or term.name_type))
    is_single_claim = len(core_terms) <= MAX_SINGLE_CLAIM_TERMS and expected in core_terms
    return is_single_claim and comparison.matches.keys().isdisjoint(other_facts) and comparison.adds_only(actual)


def find_hedges(
    comparison: Comparison, synonyms: Container[object], matcher: KeyMatcher
) -> Iterator[ConflictCandidate]:
    """Find a core term next to a competitor: after 'or', or in a list where the target names one item."""
    lexicon, matches, core_terms = comparison.lexicon, comparison.matches, set(comparison.core_terms)
    answer_terms = comparison.answer.terms
    terms = [term for term in answer_terms if not term.is_given or not core_terms.isdisjoint(matches.get(term, ()))]
    for first, second in pairwise(terms):
        match, competitor = (first, second) if first in matches else (second, first)
        if match not in matches or competitor in matches or competitor.is_negated or competitor.word.token in synonyms:
            continue
        expected = matches[match][0]
        if expected not in core_terms or _may_be_equal(competitor.quantity, expected.quantity):
            continue
        following_terms = answer_terms[first.index + 1 : second.index + 1]
        separators = {form for term in following_terms for form in term.preceding_forms}
        are_comparable = _have_same_type(match, competitor) or not expected.antonyms.isdisjoint(competitor.keys)
        are_nominal = match.is_nominal and competitor.is_nominal
        if separators & lexicon.disjunctions:
            is_expected = any(lexicon.disjunctions.intersection(term.preceding_forms) for term in expected.clause.terms)
            is_short = len(terms) < 2 * MAX_SINGLE_CLAIM_TERMS and len(core_terms) <= MAX_SINGLE_CLAIM_TERMS
            are_candidates = are_comparable or is_short or (are_nominal and not comparison.missing_terms)
            is_hedge = are_candidates and not is_expected
        elif separators:
            clause_length = len(competitor.clause.terms)
            is_list = bool(separators & {*lexicon.conjunctions, "."}) and clause_length <= len(match.clause.terms)
            are_items = are_comparable or (are_nominal and clause_length == 1)
            is_hedge = is_list and are_items and len(core_terms) < MAX_SINGLE_CLAIM_TERMS
        else:  # Two adjacent names of a person are one name.
            is_bare = len(answer_terms) == len(terms) and len(core_terms) == 1
            is_hedge = is_bare and are_comparable and match.name_type != "person"
        if is_hedge:
            is_rival = are_comparable or not separators.isdisjoint({lexicon.and_word, *lexicon.disjunctions} - {"/"})
            is_decisive = is_rival and _is_second_candidate(comparison, competitor, matcher)
            yield ConflictCandidate("hedge", competitor.annotation, expected.annotation, is_decisive)


def _is_second_candidate(comparison: Comparison, competitor: Term, matcher: KeyMatcher) -> bool:
    """Test whether the target is one term, and the answer adds only `competitor`, which is no other name for it."""
    target = comparison.target
    is_single_term = len(target.terms) == 1 or (len(target.terms) == 2 and all(t.is_nominal for t in target.terms))
    if not (is_single_term and comparison.adds_only(competitor)):
        return False
    return not matcher.compare_terms(competitor.annotation.text, target.text).is_match


def _have_same_type(first: Term, second: Term) -> bool:
    share_name_type = first.name_type is not None and first.name_type == second.name_type
    return share_name_type or bool(first.quantity and second.quantity)
