from collections import Counter
from collections.abc import Collection, Sequence

from cas_components.features import create_feature_set
from cas_components.linguistics.scopes import ScopeReader
from cas_components.linguistics.words import NewUnitReader
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.alignment import Alignment, ChunkAlignment, TokenAlignment, TripleAlignment
from cas_pipeline.layers.assessment import ComicFeatures, Keyword, SelectedTarget, Target

MATCH_TYPES = ("token", "similarity", "type", "lemma", "synonym")
MATCH_TYPE_BY_EVIDENCE = frozendict(spelling="token", choice="token", compound="lemma")
"""For the evidence that the paper does not have."""


class ComicFeatureExtractor(Engine):
    """Computes the 13 features of Meurers et al. (2011), table 3, for each selected target.

    Shares range from 0 to 1, over the units that the aligner has compared. A share of zero units is 0.
    """

    selections = Reads(SelectedTarget)
    keywords = Reads(Keyword, Target, view="target")
    scopes = ScopeReader()
    answer_units = NewUnitReader()
    target_units = NewUnitReader("target")
    token_alignments = Reads(TokenAlignment)
    chunk_alignments = Reads(ChunkAlignment)
    triple_alignments = Reads(TripleAlignment)
    features = Writes(ComicFeatures)

    def process(self, cas: Cas) -> None:
        for target in (selection.target for selection in self.selections(cas) if selection.target):
            self.features.add(cas, create_feature_set(ComicFeatures, target, self._compute_features(cas, target)))

    def _compute_features(self, cas: Cas, target: Target) -> dict[str, float]:
        answer_tokens, target_tokens = self.scopes(cas, target)
        sides = (self.answer_units, answer_tokens), (self.target_units, target_tokens)
        token_links = [link for link in self.token_alignments(cas) if link.target is target]
        chunk_links = [link for link in self.chunk_alignments(cas) if link.target is target]
        triple_links = [link for link in self.triple_alignments(cas) if link.target is target]
        keyword_offsets = self.scopes.find_keyword_offsets(cas, target, self.keywords(cas))
        aligned_offsets: set[object] = {link.targetUnit.begin for link in token_links if link.targetUnit}
        type_counts = Counter(MATCH_TYPE_BY_EVIDENCE.get(link.evidence or "", link.evidence) for link in token_links)
        values = {
            "keyword_overlap": _compute_aligned_share(aligned_offsets, keyword_offsets),
            **_compute_overlaps("token", token_links, answer_tokens, target_tokens),
            **_compute_overlaps("chunk", chunk_links, *(units.read_chunks(cas, tokens) for units, tokens in sides)),
            **_compute_overlaps("triple", triple_links, *(units.read_triples(cas, tokens) for units, tokens in sides)),
            **{f"{name}_match": _compute_ratio(type_counts[name], len(token_links)) for name in MATCH_TYPES},
            "variety_of_match": sum(name in type_counts for name in MATCH_TYPES),
        }
        # If the question asks only for a choice, the right one is complete, although "Nein" has no chunk or triple.
        if token_links and (scope := self.scopes.find_scope(cas, target)) and scope.onlyChoice:
            values |= {name: 1.0 for name in values if name.endswith("_overlap")}
        return values


def _compute_overlaps(
    unit_name: str, links: Sequence[Alignment], answer_units: Collection[object], target_units: Collection[object]
) -> dict[str, float]:
    return {
        f"target_{unit_name}_overlap": _compute_aligned_share({link.targetUnit for link in links}, target_units),
        f"learner_{unit_name}_overlap": _compute_aligned_share({link.answerUnit for link in links}, answer_units),
    }


def _compute_aligned_share(aligned: set[object], units: Collection[object]) -> float:
    return _compute_ratio(len(aligned.intersection(units)), len(units))


def _compute_ratio(count: int, total: int) -> float:
    """Round to two decimals: four of TiMBL's metrics treat a value as a symbol, and cannot learn from a unique one."""
    return round(count / total, 2) if total else 0.0
