from collections.abc import Sequence

from cas_components.lang.words import Term
from cas_components.linguistics.term_equality import TermRelation
from cas_components.meaning.comparison import Comparison, ComparisonReader, TermPair
from cas_components.meaning.key_matcher import KNOWN_WRONG, KeyMatcher, get_key_matcher
from cas_components.meaning.term_variants import is_term_variant
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.meaning import Conflict, Evasion, Restatement

MAX_OMITTED_TERMS = 6
"""A target that repeats more terms of the question makes a claim with them."""
_FACTOID_FORMS = ("when", "where", "who")


class RestatementFinder(Engine):
    """Finds the selected targets that the answer merely restates.

    A literal restatement equals the target, or a variant that its notation accepts, after changes that cannot alter
    the meaning. Any other restatement may change the order, the function words and the inflection, abbreviate a name
    and omit what the question gives. It must add nothing, and have neither a conflict with the target nor an evasion.
    """

    comparisons = ComparisonReader()
    conflicts = Reads(Conflict)
    evasions = Reads(Evasion)
    restatements = Writes(Restatement)
    wordlist = Uses(WordList)
    terms = Uses(Wordnet)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        wordlist, terms = self.wordlist(cases[0].language), self.terms(cases[0].language)
        attempts = [cas for cas in cases if not any(conflict.kind == KNOWN_WRONG for conflict in self.conflicts(cas))]
        for cas, target, comparison in self.comparisons(attempts, wordlist):
            matcher = get_key_matcher(comparison.question.text, comparison.language, wordlist, terms)
            relation = matcher.compare_with_target(comparison.answer.text, target.text)
            if relation is TermRelation.SAME:
                self.restatements.add(cas, Restatement(target, literal=True))
            elif not self._is_disputed(cas, target) and relation is not TermRelation.DIFFERENT:
                is_similar = relation.is_match or comparison.is_literal or is_term_variant(comparison, matcher)
                if is_similar or (self._is_paraphrase(cas, comparison) and not _is_reworded(comparison, matcher)):
                    self.restatements.add(cas, Restatement(target))

    def _is_disputed(self, cas: Cas, target: Target) -> bool:
        return bool(self.evasions(cas)) or any(conflict.target is target for conflict in self.conflicts(cas))

    def _is_paraphrase(self, cas: Cas, comparison: Comparison) -> bool:
        if not (comparison.language.has_rules and _adds_nothing(comparison)):
            return False
        if comparison.is_only_choice and comparison.choice == "same":
            return True
        question_type = self.comparisons.question_types.first(cas)
        is_complete = _is_complete(comparison, bool(question_type and question_type.value in _FACTOID_FORMS))
        return is_complete and _agrees_in_polarity(comparison) and _agrees_in_function_words(comparison)


def _is_reworded(comparison: Comparison, matcher: KeyMatcher) -> bool:
    """Test whether the answer to a task on spelling or grammar has a word of the target in another form."""
    pairs = comparison.unique_pairs if matcher.is_wording_task else ()
    return any(not actual.quantity and actual.word.form != expected.word.form for actual, expected in pairs)


def _find_complement_pairs(comparison: Comparison) -> list[TermPair]:
    """Return pairs such as 'not closed' and 'open'."""
    if not (comparison.answer.negations or comparison.target.negations):
        return []
    pairs = ((a, t) for a, t in comparison.antonym_pairs if a.keys & t.complements or t.keys & a.complements)
    return [(a, t) for a, t in pairs if a.is_negated != t.is_negated and (t.is_given or not a.is_given)]


def _states_choice(comparison: Comparison, term: Term) -> bool:
    """Test whether `term` is the yes or no on which the answer and the target agree."""
    is_polar = term.word.form in comparison.lexicon.polar_words or comparison.language.is_negation_particle(term.word)
    return is_polar and comparison.choice == "same"


def _adds_nothing(comparison: Comparison) -> bool:
    new_terms = {term for term in comparison.extra_terms if not term.is_given and not _states_choice(comparison, term)}
    max_length = len(comparison.target.terms) + len(comparison.question.terms) + 1
    if len(new_terms) > 2 or not 0 < len(comparison.answer.terms) <= max_length:
        return False
    return not new_terms or new_terms <= {term for term, _ in _find_complement_pairs(comparison)}


def _is_complete(comparison: Comparison, is_factoid: bool) -> bool:
    """If the question asks for a name or a number, the verb of the target is optional: 'She lives in Berlin'."""
    complements = {term for pair in _find_complement_pairs(comparison) for term in pair}
    missing, extra = (
        [term for term in terms if term not in complements and not _states_choice(comparison, term)]
        for terms in (comparison.missing_terms, comparison.extra_terms)
    )
    if required := [term for term in missing if not term.is_given]:
        others = [term for term in comparison.core_terms if term not in required]
        lacks_only_verb = [term.word.pos for term in required] == ["VERB"]
        if not (is_factoid and lacks_only_verb and others and all(term.is_nominal for term in others)):
            return False
    is_all_given = all(term.is_given for term in comparison.target.terms)
    if comparison.choice == "unclear" or len(missing) > MAX_OMITTED_TERMS or is_all_given:
        return not missing and complements.issuperset(comparison.extra_terms)
    # Replacing one word of the question with another is not an omission.
    return {term.is_nominal for term in extra}.isdisjoint(term.is_nominal for term in missing if term.is_given)


def _agrees_in_polarity(comparison: Comparison) -> bool:
    clauses, matches = [*comparison.answer.clauses, *comparison.target.clauses], comparison.matches
    if not any(clause.negation_count for clause in clauses):
        return True
    pairs = _find_complement_pairs(comparison)
    inverted_clauses, complements = {term.clause for term, _ in pairs}, {term for pair in pairs for term in pair}

    def is_denied(term: Term) -> bool:
        return term.clause.is_negated != (term.clause in inverted_clauses)

    for clause in clauses:
        shared_terms = [term for term in clause.terms if term in matches]
        if not all(is_denied(term) in map(is_denied, matches[term]) for term in shared_terms):
            return False
        # A negated clause that only one side has must come from the question.
        is_unmatched = not shared_terms and complements.isdisjoint(clause.terms)
        if clause.is_negated and is_unmatched and not comparison.question.negations:
            return False
    return True


def _agrees_in_function_words(comparison: Comparison) -> bool:
    """Prepositions, suffixes and pronouns may be omitted but not replaced, and 'or' is not 'and'."""
    lexicon = comparison.lexicon
    actual, expected = ({word.form for word in side.words} for side in (comparison.answer, comparison.target))
    added = actual - expected
    if added & lexicon.personal_pronouns and (expected - actual) & lexicon.personal_pronouns:
        return False
    if added & lexicon.disjunctions - {"/"} or (expected & lexicon.disjunctions and lexicon.and_word in added):
        return False
    for pair in comparison.unique_pairs:
        if not pair[0].quantity and not comparison.language.agree_in_inflection(pair[0].word, pair[1].word):
            return False
        modifiers = (term.word.form for term in pair if term.word.pos in ("ADJ", "ADV"))
        if len({bool(lexicon.superlative_pattern.search(form)) for form in modifiers}) > 1:
            return False
        prepositions = [{lexicon.prepositions.get(form) for form in term.preceding_forms} - {None} for term in pair]
        if all(prepositions) and prepositions[0] != prepositions[1]:
            return False
    return True
