from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cas_components.lang.words import Word
from cas_components.linguistics.word_weights import WeightReader, compute_weighted_mean
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, get_elements, within
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Coverage, PartMatch, Target, TargetPart
from cas_pipeline.layers.meaning import Negation
from cas_pipeline.learning import FloatArray

CHANCE_LEVEL = 0.3
"""Up to this share of the required weight, a part earns no credit."""

type PartWeights = list[tuple[TargetPart, slice, FloatArray]]
"""Each part of a target, with the slice and the weights of its tokens."""


class PartMatcher(Engine):
    """Computes how much of each part of a target the answer covers, and the share of the part's points that it earns.

    A word that the answer has only under a negation earns nothing, unless the target negates it too.
    """

    coverages = Reads(Coverage)
    parts = Reads(TargetPart, view="target")
    weights = WeightReader("target")
    answer_words = WordReader()
    target_words = WordReader("target")
    answer_negations = Reads(Negation, optional=True)
    target_negations = Reads(Negation, view="target", optional=True)
    matches = Writes(PartMatch)

    demand: float = Field(0.55, gt=0)
    """For full credit, the weight of the matched words must reach this value times the square root of the part's
    weight. A part of one word thus requires that word, and a long part only some of its words."""

    def process_batch(self, cases: Sequence[Cas]) -> None:
        parts_by_target: dict[Target, PartWeights] = {}
        for cas in cases:
            negations = self.answer_negations(cas)
            negated_lemmas = _find_negated_lemmas(self.answer_words(cas), negations) if negations else set()
            for coverage in self.coverages(cas):
                if not (target := coverage.target):
                    continue
                if target not in parts_by_target:
                    parts_by_target[target] = self._read_part_weights(cas, target)
                by_form = np.array(get_elements(coverage.targetForms))
                by_meaning = np.array(get_elements(coverage.targetMeanings))
                token_credits = (by_form + 3 * by_meaning) / 4
                if negated_lemmas:
                    words = self.target_words(cas, target)
                    contradicted = negated_lemmas - _find_negated_lemmas(words, self.target_negations(cas))
                    token_credits *= [word.meaning_key not in contradicted for word in words]
                for part, indices, weights in parts_by_target[target]:
                    part_coverage = compute_weighted_mean((by_form[indices] + by_meaning[indices]) / 2, weights)
                    credit = self._compute_credit(token_credits[indices], weights)
                    self.matches.add(cas, PartMatch(target, part, round(part_coverage, 3), round(credit, 3)))

    def _read_part_weights(self, cas: Cas, target: Target) -> PartWeights:
        weights = self.weights(cas, target)
        demoted, parts = weights.demoted, within(self.parts(cas), target)
        return [(part, indices := weights.get_slice(part), demoted[indices]) for part in parts]

    def _compute_credit(self, token_credits: FloatArray, weights: FloatArray) -> float:
        required_weight = min(self.demand * weights.sum() ** 0.5, 0.9 * weights.sum())
        share = token_credits @ weights / (required_weight or 1)
        return float(min(max((share - CHANCE_LEVEL) / (1 - CHANCE_LEVEL), 0), 1))


def _find_negated_lemmas(words: Sequence[Word], negations: Sequence[Negation]) -> set[str]:
    """Return the lemmas that occur only under an odd number of negations."""
    negation_counts = Counter(token for negation in negations for token in get_elements(negation.scope))
    affirmed_lemmas = {word.meaning_key for word in words if negation_counts[word.token] % 2 == 0}
    return {word.meaning_key for word in words} - affirmed_lemmas
