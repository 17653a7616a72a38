from collections.abc import Sequence

import numpy as np

from cas_components.lang import Language, get_language
from cas_components.linguistics.term_mentions import SynonymFinder
from cas_components.linguistics.word_matching import WordTable, score_word_pairs
from cas_components.linguistics.words import WordReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Coverage, SelectedTarget, Target

ALIGNMENT_SCORES = frozendict(similarity=0.5, type=0.9, synonym=0.9)
"""By evidence. An alignment with any other evidence scores 1."""


class SoftMatcher(Engine):
    """Scores how well each word of the answer and of a target is matched by the other text, given words included.

    Unlike an alignment, a match is gradual, and one word can match several, as a compound matches its parts.
    """

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    answer_words = WordReader()
    target_words = WordReader("target")
    alignments = Reads(TokenAlignment, optional=True)
    find_synonyms = SynonymFinder()
    coverages = Writes(Coverage)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        model, language = self.spacy(cases[0].language), get_language(cases[0].language)
        tables: dict[Target, WordTable] = {}
        for cas in cases:
            answer_table = WordTable(self.answer_words(cas), model)
            for target in (selection.target for selection in self.selections(cas) if selection.target):
                if target not in tables:
                    tables[target] = WordTable(self.target_words(cas, target), model)
                self.coverages.add(cas, self._compute_coverage(cas, target, answer_table, tables[target], language))

    def _compute_coverage(
        self, cas: Cas, target: Target, answer_table: WordTable, target_table: WordTable, language: Language
    ) -> Coverage:
        by_form, by_vector = score_word_pairs(answer_table, target_table, language)
        for link in (link for link in self.alignments(cas) if link.target is target):
            if link.answerUnit in answer_table.row_by_token and link.targetUnit in target_table.row_by_token:
                cell = answer_table.row_by_token[link.answerUnit], target_table.row_by_token[link.targetUnit]
                by_form[cell] = max(by_form[cell], ALIGNMENT_SCORES.get(link.evidence or "", 1.0))
        for mention, other in self.find_synonyms(cas, target):
            by_form[np.ix_(answer_table.get_rows(mention), target_table.get_rows(other))] = 1.0
        by_meaning = np.maximum(by_form, by_vector)
        return Coverage(
            target,
            answerForms=answer_table.get_best_scores(by_form),
            answerMeanings=answer_table.get_best_scores(by_meaning),
            targetForms=target_table.get_best_scores(by_form.T),
            targetMeanings=target_table.get_best_scores(by_meaning.T),
        )
