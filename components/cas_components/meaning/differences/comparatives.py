"""Comparisons on one scale, however they are worded: 'A is less dense than B' means 'B has a higher density than A'."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cas_components.lang.words import Clause, Term
from cas_components.meaning.comparison import Comparison
from cas_components.meaning.difference_lexicon import GENERIC_SCALE, DifferenceLexicon, load_difference_lexicon
from cas_components.meaning.differences.candidates import DifferenceCandidate
from cas_components.meaning.roles import assign_roles
from cas_components.meaning.utterances import Utterance

MAX_IMPLIED_STANDARD_TERMS = 2
"""An answer may leave so short a standard to the context: 'It is less dense'."""


class Comparative(NamedTuple):
    head: Term
    """The last gradable word."""
    scales: frozenset[str]
    direction: int
    """1 if the subject exceeds the standard, -1 if the standard exceeds it, and 0 if they are equal."""
    is_strict: bool
    """False for 'not larger than', which allows equality."""
    standard: frozenset[Term]
    """The terms for what the subject is compared with."""
    operators: frozenset[Term]
    """The terms that express the comparison itself."""


_COMPARATIVES: WeakKeyDictionary[Utterance, Comparative | None] = WeakKeyDictionary()
"""The cache of `_parse_comparative`, since a target is compared with many answers."""


def compare_comparatives(comparison: Comparison) -> DifferenceCandidate | None:
    """Return the difference between two comparisons of the same things on the same scale, if that is what differs."""
    if not (expected := _parse_comparative(comparison.target)) or not (actual := _parse_comparative(comparison.answer)):
        return None
    if actual.scales != expected.scales or not expected.is_strict:
        return None
    if not (orientation := _compute_orientation(comparison, actual, expected)):
        return None
    is_reworded = any(term not in comparison.matches for term in actual.operators | expected.operators)
    if orientation > 0 and not is_reworded and actual.direction == expected.direction:
        return None
    units = actual.head.annotation, expected.head.annotation
    if orientation * actual.direction != expected.direction:
        return DifferenceCandidate("comparative", *units, "contradicting")
    is_equivalent = actual.is_strict and _is_complete(comparison, actual, expected)
    return DifferenceCandidate("comparative", *units, "equivalent" if is_equivalent else "uncertain")


def _compute_orientation(comparison: Comparison, actual: Comparative, expected: Comparative) -> int | None:
    """Return -1 if subject and standard are exchanged, 1 if they are not, and None if other things are compared."""
    pairs = [(a, t) for a, t in comparison.unique_pairs if a not in actual.operators and t not in expected.operators]
    memberships = {(a in actual.standard, t in expected.standard) for a, t in pairs}
    is_converse = (True, False) in memberships or (False, True) in memberships
    if is_converse and (True, True) in memberships:
        return None
    extra = _select_operands(comparison.extra_terms, actual)
    missing = _select_operands(comparison.missing_terms, expected)
    if any(not (term.is_given or term in expected.standard or term.word.pos == "VERB") for term in missing):
        return None
    extra_nouns = [term for term in extra if term.is_nominal]
    has_other_subject = not is_converse and not actual.standard.issuperset(extra_nouns)
    has_replaced_noun = extra_nouns and any(term.is_nominal for term in missing)
    if has_other_subject or has_replaced_noun or any(not term.is_given for term in extra):
        return None
    return -1 if is_converse else 1


def _select_operands(terms: Sequence[Term], comparative: Comparative) -> list[Term]:
    return [term for term in terms if term.clause is comparative.head.clause and term not in comparative.operators]


def _is_complete(comparison: Comparison, actual: Comparative, expected: Comparative) -> bool:
    """Test whether the texts differ only in the wording of the comparison and in terms of the question."""
    verbs = {term for term in expected.head.clause.terms if term.word.pos == "VERB"}
    optional_terms = actual.operators | expected.operators | verbs
    if len(expected.standard) <= MAX_IMPLIED_STANDARD_TERMS:
        optional_terms |= {term for term in expected.standard if not (term.quantity or term.name_type)}
    subject_indices = [
        a.index
        for a, t in comparison.unique_pairs
        if t.is_nominal and t not in optional_terms | expected.standard and a not in actual.standard
    ]
    if subject_indices != sorted(subject_indices):
        return False
    unmatched = comparison.extra_terms + comparison.missing_terms
    has_other_negation = any(
        clause.negation_count and clause not in (actual.head.clause, expected.head.clause)
        for clause in comparison.answer.clauses + comparison.target.clauses
    )
    return not has_other_negation and all(term.is_given or term in optional_terms for term in unmatched)


def _parse_comparative(utterance: Utterance) -> Comparative | None:
    """Return the comparison of `utterance`, if it has exactly one."""
    if utterance not in _COMPARATIVES:
        lexicon = load_difference_lexicon(utterance.language)
        comparatives = list(filter(None, (_parse_clause(clause, utterance, lexicon) for clause in utterance.clauses)))
        _COMPARATIVES[utterance] = comparatives[0] if len(comparatives) == 1 else None
    return _COMPARATIVES[utterance]


def _parse_clause(clause: Clause, utterance: Utterance, lexicon: DifferenceLexicon) -> Comparative | None:
    if not (gradables := _find_gradable_terms(clause.terms, lexicon)):
        return None
    forms = {word.form for word in clause.words}
    standard = _find_standard(clause.terms, gradables[0], utterance, lexicon)
    if not (gradables := [term for term in gradables if term not in standard]):
        return None
    degrees = [degree for term in gradables if (degree := lexicon.get_degree(term))]
    is_equative = (
        bool(standard) and forms.isdisjoint(lexicon.standard_markers) and bool(forms & lexicon.equative_markers)
    )
    has_comparative_form = any(lexicon.comparative_pattern.search(term.word.form) for term in gradables)
    is_single = gradables[-1].index - gradables[0].index < 2 and forms.isdisjoint(utterance.language.lexicon.or_words)
    if not is_single or not (standard or has_comparative_form or forms & lexicon.degree_particles):
        return None
    if clause.is_negated and len(degrees) < len(gradables):  # 'Not the same' has no direction.
        return None
    sign = prod(degree.sign for degree in degrees)
    is_equality = len(degrees) < len(gradables) or (is_equative and not has_comparative_form)
    dimensions = {term: scale for term in clause.terms if (scale := lexicon.get_dimension(term))}
    particles = lexicon.standard_markers | lexicon.equative_markers | lexicon.degree_particles
    operators = frozenset({*gradables, *dimensions, *(term for term in clause.terms if term.word.form in particles)})
    return Comparative(
        head=gradables[-1],
        scales=frozenset({*dimensions.values(), *(degree.scale for degree in degrees)} - {GENERIC_SCALE}),
        direction=-sign if clause.is_negated else 0 if is_equality else sign,
        is_strict=is_equality or not clause.is_negated,
        standard=frozenset(standard) - operators,
        operators=operators,
    )


def _find_gradable_terms(terms: Sequence[Term], lexicon: DifferenceLexicon) -> list[Term]:
    """An adjective in the positive may instead belong to a thing that is compared: 'warm air', or the noun 'light'."""
    gradables: list[Term] = []
    nouns: list[Term] = []
    for previous, term, following in zip([None, *terms], terms, [*terms[1:], None], strict=False):
        if term.word.form in lexicon.equality_words:
            gradables.append(term)
        elif lexicon.get_degree(term):
            follows_degree = previous and (previous in gradables or previous.word.form in lexicon.degree_particles)
            if follows_degree or lexicon.comparative_pattern.search(term.word.form):
                gradables.append(term)
            elif not (following and following.is_nominal and not following.preceding_forms):
                (nouns if term.is_nominal else gradables).append(term)
    return gradables or nouns


def _find_standard(
    terms: Sequence[Term], first_gradable: Term, utterance: Utterance, lexicon: DifferenceLexicon
) -> Sequence[Term]:
    if lexicon.standard_case:
        return _find_standard_by_case(terms, utterance, lexicon)
    markers = lexicon.standard_markers | lexicon.equative_markers
    for index, term in enumerate(terms):
        if term.index > first_gradable.index and not markers.isdisjoint((term.word.form, *term.preceding_forms)):
            # A standard of one word is no verb, whatever its tag: 'than sound'.
            standard = terms[index:]
            is_single = sum(other.word.form not in markers for other in standard) == 1
            return [other for other in standard if is_single or other.word.pos != "VERB"]
    return []


def _find_standard_by_case(terms: Sequence[Term], utterance: Utterance, lexicon: DifferenceLexicon) -> Sequence[Term]:
    """Return the noun in `standard_case` or before an equative postposition, with its modifier."""
    roles = assign_roles(utterance)
    for index, (term, following) in enumerate(zip(terms, [*terms[1:], None], strict=True)):
        has_case = term in roles and roles[term].name == lexicon.standard_case
        if has_case or (following and following.word.form in lexicon.equative_markers):
            has_modifier = index and (lexicon.get_dimension(term) or terms[index - 1].word.pos == "ADJ")
            return terms[index - 1 if has_modifier else index : index + 1]
    return []
