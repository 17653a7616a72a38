"""Differences in single terms: replaced, omitted and added ones, their function words and their inflection."""

from collections.abc import Container, Iterator

from cas_components.lang.words import Term
from cas_components.linguistics.spelling import is_single_typo
from cas_components.meaning.comparison import Comparison
from cas_components.meaning.difference_lexicon import load_difference_lexicon
from cas_components.meaning.differences.candidates import DifferenceCandidate, DifferenceKind, create_candidate
from cas_pipeline.pos_tags import NOUN_TAGS

MIN_CONTEXT_TERMS = 2
"""A replaced noun contradicts the target only if the texts share this many terms."""
MIN_STEM_LENGTH = 4
MAX_SUFFIX_LENGTH = 2


def find_term_differences(comparison: Comparison, doubtful_tokens: Container[object]) -> Iterator[DifferenceCandidate]:
    """Pair each missing term with an extra one in its position. None of `doubtful_tokens` contradicts the target."""
    extra_terms, modifier = list(comparison.extra_terms), _find_missing_modifier(comparison)
    for expected in comparison.missing_terms:
        if expected is modifier:
            yield create_candidate("omission", None, expected)
        elif actual := _find_replacement(comparison, expected, extra_terms):
            extra_terms.remove(actual)
            is_contradicting = actual.word.token not in doubtful_tokens and _are_incompatible(
                comparison, actual, expected
            )
            yield create_candidate(
                _classify_term(comparison, expected, "replacement"), actual, expected, is_contradicting
            )
        elif not expected.is_given:
            kind = _classify_term(comparison, expected, "omission")
            yield create_candidate(kind, None, expected, _is_essential(comparison, expected))
    for actual in extra_terms:
        if not comparison.missing_terms and (opposite := _find_repeated_opposite(comparison, actual)):
            yield create_candidate(
                _classify_term(comparison, actual, "replacement"), actual, opposite, is_contradicting=True
            )
        elif not actual.is_given:
            yield create_candidate(_classify_term(comparison, actual, "addition"), actual, None)


def _find_missing_modifier(comparison: Comparison) -> Term | None:
    """Return the 'own' of 'own axis', if the answer lacks only that phrase and has one noun in its position."""
    missing, extra = (
        [t for t in terms if not t.is_given] for terms in (comparison.missing_terms, comparison.extra_terms)
    )
    if len(missing) != 2 or len(extra) != 1:
        return None
    modifier, noun = missing
    is_phrase = (
        modifier.word.pos in ("ADJ", "DET", "PRON") and noun.index == modifier.index + 1 and not noun.preceding_forms
    )
    return modifier if is_phrase and noun.is_nominal and extra[0].is_nominal else None


def _classify_term(comparison: Comparison, term: Term, default: DifferenceKind) -> DifferenceKind:
    if load_difference_lexicon(comparison.language).get_quantifier(term):
        return "quantifier"
    return "number" if term.quantity else default


def _find_replacement(comparison: Comparison, expected: Term, candidates: list[Term]) -> Term | None:
    """Return the candidate that has the most neighbors in common with `expected`, or a quantifier for a quantifier."""
    lexicon = load_difference_lexicon(comparison.language)
    if lexicon.get_quantifier(expected):
        return next((term for term in candidates if lexicon.get_quantifier(term)), None)
    positions = [expected, *filter(None, [_find_missing_modifier(comparison)])]
    counts = {term: sum(comparison.count_shared_neighbors(term, other) for other in positions) for term in candidates}
    return max(filter(counts.get, candidates), key=counts.__getitem__, default=None)


def _find_repeated_opposite(comparison: Comparison, actual: Term) -> Term | None:
    """Return the number or the opposite that `actual` replaces, if that is matched only because it occurs twice."""
    for term in () if actual.clause.negation_count else comparison.target.terms:
        is_opposite = (term.quantity and actual.quantity) or not term.antonyms.isdisjoint(actual.keys)
        counts = len(comparison.target.find_terms(term.keys)), len(comparison.matches.get(term, ()))
        if is_opposite and counts == (2, 1) and comparison.count_shared_neighbors(actual, term):
            return term
    return None


def _are_incompatible(comparison: Comparison, actual: Term, expected: Term) -> bool:
    lexicon = load_difference_lexicon(comparison.language)
    if actual.clause.negation_count or expected.clause.negation_count:
        return False
    if quantifier := lexicon.get_quantifier(expected):
        return quantifier != lexicon.get_quantifier(actual)
    if not expected.complements and any(key.endswith(tuple(actual.complements)) for key in expected.keys):
        return True  # 'impermeable' for 'semipermeable'
    is_only_change = _is_only_missing_term(comparison, expected) and comparison.adds_only(actual)
    has_context = len(comparison.answer.terms) - len(comparison.extra_terms) >= MIN_CONTEXT_TERMS
    if not (is_only_change and has_context) or actual.is_given:
        return False
    prepositions = comparison.lexicon.prepositions
    markers = [{prepositions[f] for f in term.preceding_forms if f in prepositions} for term in (actual, expected)]
    has_same_role = markers[0] == markers[1] or not all(markers)
    return has_same_role and _are_unrelated_nouns(actual, expected, lexicon.generic_nouns)


def _is_only_missing_term(comparison: Comparison, expected: Term) -> bool:
    markers = load_difference_lexicon(comparison.language).standard_markers
    missing = [term for term in comparison.missing_terms if not (term.is_given or term.word.form in markers)]
    return missing in ([expected], [_find_missing_modifier(comparison), expected])


def _are_unrelated_nouns(actual: Term, expected: Term, generic_nouns: Container[str]) -> bool:
    """An abbreviation, a symbol, a generic noun, a derivation and a compound may stand for the other noun."""
    terms = actual, expected
    if any(term.word.pos not in NOUN_TAGS or term.quantity or term.word.lemma in generic_nouns for term in terms):
        return False
    if any(not term.word.lemma.isalpha() or term.annotation.text[1:2].isupper() for term in terms):
        return False
    shorter, longer = sorted((term.word.lemma for term in terms), key=len)
    return shorter[: max(MIN_STEM_LENGTH, len(shorter) - MAX_SUFFIX_LENGTH)] not in longer


def _is_essential(comparison: Comparison, omitted: Term) -> bool:
    """Test whether `omitted` is the 'only' of a definition or the degree of a property, and nothing replaces it."""
    lexicon = load_difference_lexicon(comparison.language)
    if not (comparison.adds_only() and _is_only_missing_term(comparison, omitted)) or comparison.answer.negations:
        return False
    if lexicon.get_quantifier(omitted) == "only":
        return any(word.form in lexicon.definition_words for word in comparison.question.words)
    following = comparison.target.terms[omitted.index + 1 : omitted.index + 2]
    grades_property = any(lexicon.get_dimension(term) and term in comparison.matches for term in following)
    return grades_property and lexicon.get_degree(omitted) is not None


def find_grammar_differences(comparison: Comparison) -> Iterator[DifferenceCandidate]:
    """Yield the matched terms that have another inflection, or other function words before them."""
    for actual, expected in comparison.unique_pairs:
        is_typo = actual.word.lemma == actual.word.form != expected.word.lemma and is_single_typo(
            actual.word.form, expected.word.form
        )
        if not (actual.quantity or is_typo) and actual.word.corrected_form != expected.word.form:
            yield create_candidate("inflection", actual, expected)
        actual_forms, expected_forms = (set(filter(str.isalpha, term.preceding_forms)) for term in (actual, expected))
        if actual_forms - expected_forms and expected_forms - actual_forms:
            yield create_candidate("function_word", actual, expected)
