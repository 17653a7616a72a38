from collections.abc import Iterator, Sequence

from cas_components.lang import get_language
from cas_components.meaning.comparison import Comparison, ComparisonReader
from cas_components.meaning.differences.candidates import DifferenceCandidate
from cas_components.meaning.differences.comparatives import compare_comparatives
from cas_components.meaning.differences.denials import find_denials
from cas_components.meaning.differences.exchanges import find_order_differences
from cas_components.meaning.differences.replacements import find_grammar_differences, find_term_differences
from cas_components.resources.wordlist import WordList
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Coverage, Target
from cas_pipeline.layers.meaning import Conflict, Difference, Restatement

MAX_EXTRA_TERMS = 2
MAX_MISSING_TERMS = 3
"""An answer nearly equals a target within these limits. Terms that the question gives do not count."""
MAX_UNMATCHED_TOKENS = 7
"""The limit for each text in the cheap test that precedes the comparison of terms."""
MAX_TOKENS = 120
MAX_TARGETS = 2
"""Only the targets with the fewest unmatched tokens are compared."""
_SYNONYM_EVIDENCE = ("synonym", "compound", "type")


class DifferenceFinder(Engine):
    """Marks how the answer differs from the targets that it nearly equals, and whether that alters the meaning.

    It compares order, comparatives, negations, quantifiers, numbers, single terms, function words and inflection.
    An answer that is a literal restatement of a target has no differences.
    """

    comparisons = ComparisonReader()
    coverages = Reads(Coverage)
    alignments = Reads(TokenAlignment)
    conflicts = Reads(Conflict)
    restatements = Reads(Restatement)
    differences = Writes(Difference)
    wordlist = Uses(WordList)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        if not get_language(cases[0].language).has_rules:
            return
        targets_by_cas = {id(cas): self._select_similar_targets(cas) for cas in cases}
        similar_cases = [cas for cas in cases if targets_by_cas[id(cas)]]
        wordlist = self.wordlist(cases[0].language)
        comparisons = self.comparisons(similar_cases, wordlist, lambda cas, target: target in targets_by_cas[id(cas)])
        for cas, target, comparison in comparisons:
            for kind, span, target_span, effect in dict.fromkeys(self._find_differences(cas, target, comparison)):
                begin, end = (span.begin, span.end) if span else (0, len(comparison.answer.text))
                self.differences.add(cas, Difference(begin, end, target, target_span, kind, effect))

    def _select_similar_targets(self, cas: Cas) -> list[Target]:
        if any(restatement.literal for restatement in self.restatements(cas)):
            return []
        counts = {
            coverage.target: sum(unmatched)
            for coverage in self.coverages(cas)
            if coverage.target and (unmatched := _count_unmatched_tokens(coverage))
        }
        return sorted(counts, key=counts.__getitem__)[:MAX_TARGETS]

    def _find_differences(self, cas: Cas, target: Target, comparison: Comparison) -> Iterator[DifferenceCandidate]:
        conflicts = [conflict for conflict in self.conflicts(cas) if conflict.target is target]
        if comparative := compare_comparatives(comparison):
            yield comparative
            if comparative.effect != "uncertain":
                return
            # The searches for conflicts and exchanges do not understand converse comparisons.
            conflicts = [conflict for conflict in conflicts if conflict.kind in ("number", "hedge")]
        if _is_nearly_equal(comparison):
            yield from () if comparative else find_order_differences(comparison)
            yield from find_denials(comparison, conflicts)
            yield from find_term_differences(comparison, self._find_doubtful_tokens(cas, target, comparison))
            yield from find_grammar_differences(comparison)

    def _find_doubtful_tokens(self, cas: Cas, target: Target, comparison: Comparison) -> set[object]:
        """Return the extra tokens that may mean a word of `target`: synonyms, and unlisted words such as typos."""
        if not (words := [term.word for term in comparison.extra_terms if term.is_nominal]):
            return set()
        wordlist = self.wordlist(cas.language)
        links = (link for link in self.alignments(cas) if link.target is target and link.evidence in _SYNONYM_EVIDENCE)
        unlisted = {word.token for word in words if word.form not in wordlist and word.lemma not in wordlist}
        return {*unlisted, *(link.answerUnit for link in links)}


def _count_unmatched_tokens(coverage: Coverage) -> tuple[int, int] | None:
    """Return the counts for the answer and the target, or None if the texts cannot be nearly equal."""
    answer_scores, target_scores = get_elements(coverage.answerForms), get_elements(coverage.targetForms)
    counts = answer_scores.count(0), target_scores.count(0)
    if max(counts) > MAX_UNMATCHED_TOKENS or max(len(answer_scores), len(target_scores)) > MAX_TOKENS:
        return None
    return counts if counts[0] < len(answer_scores) else None


def _is_nearly_equal(comparison: Comparison) -> bool:
    extra_count, missing_count = (
        sum(not term.is_given for term in terms) for terms in (comparison.extra_terms, comparison.missing_terms)
    )
    matched_count = len(comparison.target.terms) - len(comparison.missing_terms)
    is_within_limits = extra_count <= MAX_EXTRA_TERMS and missing_count <= MAX_MISSING_TERMS
    return is_within_limits and matched_count >= max(extra_count, missing_count, 1)
