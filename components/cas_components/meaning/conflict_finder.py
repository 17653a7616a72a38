from collections.abc import Iterator, Sequence

from cas_components.lang import get_language
from cas_components.linguistics.term_equality import TermRelation
from cas_components.meaning.comparison import Comparison, ComparisonReader, ConflictCandidate
from cas_components.meaning.contradictions import find_antonym_conflicts, find_negation_conflicts
from cas_components.meaning.key_matcher import KNOWN_WRONG, KeyMatcher, get_key_matcher
from cas_components.meaning.roles import find_order_conflicts, find_role_conflicts
from cas_components.meaning.substitutions import (
    MAX_SINGLE_CLAIM_TERMS,
    find_form_conflicts,
    find_hedges,
    find_name_conflicts,
    find_number_conflicts,
)
from cas_components.meaning.term_variants import is_term_variant
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.assessment.data.placeholders import is_placeholder, remove_placeholders
from cas_pipeline.cas import Annotation, Cas
from cas_pipeline.engine import Engine, Reads, ReadsText, Uses, Writes
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.focus import AlternativeMention, Polarity
from cas_pipeline.layers.kinds import KeySettings, WrongAnswer
from cas_pipeline.layers.meaning import Conflict, Negation

_SYNONYM_EVIDENCE = ("synonym", "compound", "type")


class ConflictFinder(Engine):
    """Marks where the answer conflicts with each selected target, however many words they share.

    It finds a negated target, an antonym, another number, name or alternative, two candidates at once, swapped roles,
    and an answer that the key lists as wrong.
    """

    comparisons = ComparisonReader()
    question = ReadsText("question")
    alignments = Reads(TokenAlignment)
    mentions = Reads(AlternativeMention, optional=True)
    polarities = Reads(Polarity, optional=True)
    negations = Reads(Negation)
    wrong_answers = Reads(WrongAnswer, view="target", optional=True)
    settings = Reads(KeySettings, view="target", optional=True)
    conflicts = Writes(Conflict)
    wordlist = Uses(WordList)
    terms = Uses(Wordnet)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        wordlist, terms = self.wordlist(cases[0].language), self.terms(cases[0].language)
        known_wrong: dict[Cas, bool] = {}
        for cas, target, comparison in self.comparisons(cases, wordlist):
            matcher = get_key_matcher(comparison.question.text, comparison.language, wordlist, terms)
            text = comparison.answer.text
            if cas not in known_wrong:
                known_wrong[cas] = self._is_known_wrong(cas, text, matcher)
            if known_wrong[cas]:
                self.conflicts.add(cas, Conflict(0, len(text), target, target, KNOWN_WRONG, True))
            elif not (relation := matcher.compare_with_target(text, target.text)).is_match:
                candidates = self._find_candidates(cas, target, comparison, matcher)
                if relation is TermRelation.DIFFERENT:
                    candidates = _include_different_term(candidates, comparison, target)
                for kind, span, target_span, is_decisive in candidates:
                    self.conflicts.add(cas, Conflict(span.begin, span.end, target, target_span, kind, is_decisive))
        for cas in cases:
            if is_placeholder(placeholder := self.comparisons.targets.first(cas)) and self.wrong_answers(cas):
                matcher = get_key_matcher(self.question(cas), get_language(cas.language), wordlist, terms)
                if self._is_known_wrong(cas, text := self.conflicts.text(cas), matcher):
                    self.conflicts.add(cas, Conflict(0, len(text), placeholder, placeholder, KNOWN_WRONG, True))

    def _is_known_wrong(self, cas: Cas, text: str, matcher: KeyMatcher) -> bool:
        targets = [target.text for target in remove_placeholders(self.comparisons.targets(cas))]
        return matcher.is_known_wrong(text, targets, [answer.value or "" for answer in self.wrong_answers(cas)])

    def _find_candidates(
        self, cas: Cas, target: Target, comparison: Comparison, matcher: KeyMatcher
    ) -> list[ConflictCandidate]:
        """Return the first conflict of each kind."""
        first_by_kind: dict[str, ConflictCandidate] = {}
        for search in () if comparison.is_literal else self._start_searches(cas, target, comparison, matcher):
            if candidate := next(search, None):
                first_by_kind.setdefault(candidate.kind, candidate)
        return list(first_by_kind.values())

    def _start_searches(
        self, cas: Cas, target: Target, comparison: Comparison, matcher: KeyMatcher
    ) -> Iterator[Iterator[ConflictCandidate]]:
        if comparison.choice and (denial := self._find_denial_of_inferred_yes(cas, comparison)):
            if comparison.choice == "same" and not comparison.target.negations:
                yield iter([ConflictCandidate("negation", denial, target)])
        elif comparison.choice == "another":
            yield self._find_choice_conflicts(cas, comparison)
        if comparison.answer.negations or comparison.target.negations:
            yield find_negation_conflicts(comparison)
        yield find_number_conflicts(comparison, any(settings.tolerance for settings in self.settings(cas)))
        if comparison.extra_terms:
            links = (link for link in self.alignments(cas) if link.evidence in _SYNONYM_EVIDENCE)
            synonyms = {unit for link in links if link.target is target for unit in (link.answerUnit, link.targetUnit)}
            yield find_antonym_conflicts(comparison)
            if not is_term_variant(comparison, matcher):
                yield find_name_conflicts(comparison, synonyms, matcher)
                yield find_hedges(comparison, synonyms, matcher)
        if comparison.matches:
            yield find_role_conflicts(comparison)
            yield find_order_conflicts(comparison)
            yield find_form_conflicts(comparison)

    def _find_denial_of_inferred_yes(self, cas: Cas, comparison: Comparison) -> Annotation | None:
        """Return a negation that `Polarity` ignores in a clause that echoes the question, as in 'It cant see'."""
        offsets = {yes.begin for yes in self.polarities(cas) if yes.value == "yes" and not yes.explicit}
        for clause in comparison.answer.clauses if offsets else ():
            if not offsets.isdisjoint(word.token.begin for word in clause.words):
                start, end = clause.words[0].token.begin, clause.words[-1].token.end
                negations = [negation for negation in self.negations(cas) if start <= negation.begin < end]
                # The question may contain the affix: 'Is it invisible?'
                question = comparison.question.text.lower()
                return next((negation for negation in negations if negation.text.lower() not in question), None)
        return None

    def _find_choice_conflicts(self, cas: Cas, comparison: Comparison) -> Iterator[ConflictCandidate]:
        accepted = {mention.alternative for mention in self.mentions(cas) if not mention.rejected}
        is_hedge = len(accepted) > 1 or len({polarity.value for polarity in self.polarities(cas)}) > 1
        if (scope := comparison.scope) and scope.answerChoice and scope.targetChoice:
            kind, is_decisive = ("hedge", False) if is_hedge else ("alternative", comparison.is_only_choice)
            yield ConflictCandidate(kind, scope.answerChoice, scope.targetChoice, is_decisive)


def _include_different_term(
    candidates: list[ConflictCandidate], comparison: Comparison, target: Target
) -> list[ConflictCandidate]:
    """Add a conflict for an answer that is `target` with another term, unless one of `candidates` accounts for it."""
    is_decisive = len(comparison.core_terms) <= MAX_SINGLE_CLAIM_TERMS
    if any(candidate.is_decisive or candidate.kind == "number" or not is_decisive for candidate in candidates):
        return candidates
    others = [candidate for candidate in candidates if candidate.kind != "name"]
    answer = Annotation(0, len(comparison.answer.text))
    return [*others, ConflictCandidate("name", answer, target, is_decisive)]
