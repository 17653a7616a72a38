from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import log, log1p, sqrt

import numpy as np
from rapidfuzz.distance import LCSseq

from cas_components.features import create_feature_set
from cas_components.lang.words import Word, remove_punctuation
from cas_components.linguistics.clauses import find_negations
from cas_components.linguistics.word_weights import TokenWeights, WeightReader, compute_weighted_mean, get_exact_meaning
from cas_components.linguistics.words import WordReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas, DoubleArray, get_elements, within
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.assessment import Coverage, OverlapFeatures, PartMatch, Target, TargetPart
from cas_pipeline.layers.dkpro import Dependency
from cas_pipeline.learning import FloatArray

MIN_NGRAM_WORD_WEIGHT = 0.2


class OverlapFeatureExtractor(Engine):
    """Measures how much of a target the answer covers, and how much it adds. The features are language-independent."""

    coverages = Reads(Coverage)
    matches = Reads(PartMatch)
    parts = Reads(TargetPart, view="target")
    answer_words = WordReader()
    target_words = WordReader("target")
    answer_weights = WeightReader()
    target_weights = WeightReader("target")
    answer_relations = Reads(Dependency, optional=True)
    target_relations = Reads(Dependency, view="target", optional=True)
    features = Writes(OverlapFeatures)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        model = self.spacy(cases[0].language)
        summaries: dict[Target, _TextSummary] = {}
        for cas in cases:
            answer = _TextSummary(self.answer_words(cas), self.answer_weights(cas), self.answer_relations(cas), model)
            for coverage in self.coverages(cas):
                if not (target := coverage.target):
                    continue
                if target not in summaries:
                    words, weights = self.target_words(cas, target), self.target_weights(cas, target)
                    summaries[target] = _TextSummary(words, weights, within(self.target_relations(cas), target), model)
                summary = summaries[target]
                values = {
                    **_compute_coverage("recall", summary.weights, coverage.targetForms, coverage.targetMeanings),
                    **_compute_coverage("precision", answer.weights, coverage.answerForms, coverage.answerMeanings),
                    **_compare_texts(answer, summary),
                    **_summarize_parts([match for match in self.matches(cas) if match.target is target]),
                }
                values = {f"overlap.{name}": round(float(value), 4) for name, value in values.items()}
                self.features.add(cas, create_feature_set(OverlapFeatures, target, values))


class _TextSummary:
    def __init__(
        self, words: list[Word], weights: TokenWeights, relations: list[Dependency], model: SpacyModel
    ) -> None:
        self.weights, self.has_negation = weights, bool(find_negations(words))
        self.lemmas = [word.corrected_lemma for word in remove_punctuation(words)]
        self.bigrams = set(pairwise(self.lemmas))
        self.exact_meanings = set(filter(None, map(get_exact_meaning, words)))
        lemmas: dict[object, str] = {word.token: word.corrected_lemma for word in words if word.is_content}
        self.content_lemmas = list(lemmas.values())
        pairs = ((lemmas.get(relation.Governor), lemmas.get(relation.Dependent)) for relation in relations)
        self.dependency_pairs = {frozenset(pair) for pair in pairs if all(pair) and pair[0] != pair[1]}
        vectors = model.get_unit_vectors([word.correction or word.token.text for word in words])
        self.vector = _normalize_length(weights.information @ vectors)
        self.new_vector = _normalize_length(weights.demoted @ vectors)
        self.ngrams = _extract_character_ngrams(words, weights.information)
        self._words = words

    @cached_property
    def new_ngrams(self) -> set[str]:
        return _extract_character_ngrams(self._words, self.weights.new)


def _normalize_length(vector: FloatArray) -> FloatArray:
    return vector / (sqrt(vector @ vector) or 1)


def _extract_character_ngrams(words: Sequence[Word], weights: FloatArray) -> set[str]:
    forms = (
        f" {w.corrected_form} " for w, weight in zip(words, weights, strict=True) if weight > MIN_NGRAM_WORD_WEIGHT
    )
    return {form[start : start + 4] for form in forms for start in range(max(1, len(form) - 3))}


def _compute_coverage(
    prefix: str, weights: TokenWeights, form_scores: DoubleArray | None, meaning_scores: DoubleArray | None
) -> dict[str, float]:
    by_form, by_meaning = np.array(get_elements(form_scores)), np.array(get_elements(meaning_scores))
    demoted = weights.demoted
    return {
        f"{prefix}.all": compute_weighted_mean(by_form, weights.information),
        f"{prefix}.new": compute_weighted_mean(by_form, demoted),
        f"{prefix}.root": sqrt(compute_weighted_mean(by_form, demoted)),
        f"{prefix}.rare": compute_weighted_mean(by_form, demoted**3),
        f"{prefix}.given": compute_weighted_mean(by_form, weights.information - weights.new, default=0.5),
        f"{prefix}.meanings": compute_weighted_mean(by_meaning, demoted),
        f"{prefix}.met": log1p(by_form @ demoted),
        f"{prefix}.unmet": log1p((1 - by_meaning) @ demoted),
        f"{prefix}.worst": float(((1 - by_meaning) * demoted).max(initial=0)),
    }


def _compare_texts(answer: _TextSummary, target: _TextSummary) -> dict[str, float]:
    common_length = LCSseq.similarity(answer.content_lemmas, target.content_lemmas)
    shared_count = len(set(answer.content_lemmas) & set(target.content_lemmas))
    names_recall = _compute_recall(target.exact_meanings, answer.exact_meanings) if target.exact_meanings else 1
    return {
        "letters.recall": _compute_recall(target.new_ngrams or target.ngrams, answer.ngrams),
        "letters.cosine": sqrt(
            _compute_recall(target.ngrams, answer.ngrams) * _compute_recall(answer.ngrams, target.ngrams)
        ),
        "vectors.all": float(answer.vector @ target.vector),
        "vectors.new": float(answer.new_vector @ target.new_vector),
        "order.bigrams": _compute_recall(target.bigrams, answer.bigrams),
        "order.pairs": _compute_recall(target.dependency_pairs, answer.dependency_pairs),
        "order.sequence": common_length / (len(target.content_lemmas) or 1),
        "order.moved": 1 - min(common_length / (shared_count or 1), 1) if common_length else 0,
        "negation.added": answer.has_negation > target.has_negation,
        "negation.dropped": answer.has_negation < target.has_negation,
        "negation.both": answer.has_negation and target.has_negation,
        "names.lacking": 1 - names_recall,
        "size.answer": log1p(answer.weights.demoted.sum()),
        "size.target": log1p(target.weights.demoted.sum()),
        "size.shorter": max(log((len(target.lemmas) + 1) / (len(answer.lemmas) + 1)), 0),
        "given.answer": _compute_given_share(answer.weights),
        "given.target": _compute_given_share(target.weights),
    }


def _compute_given_share(weights: TokenWeights) -> float:
    return float(1 - weights.new.sum() / (weights.information.sum() or 1))


def _compute_recall[T](expected: set[T], actual: set[T]) -> float:
    return len(expected & actual) / len(expected) if expected else 0.0


def _summarize_parts(matches: Sequence[PartMatch]) -> dict[str, float]:
    points = np.array([(match.part and match.part.points) or 1.0 for match in matches])
    coverages = [match.coverage for match in matches]
    return {
        "parts.coverage": compute_weighted_mean(np.array(coverages), points),
        "parts.credit": compute_weighted_mean(np.array([match.credit for match in matches]), points),
        "parts.least": min(coverages, default=0),
        "parts.most": max(coverages, default=0),
        "parts.last": coverages[-1] if matches else 0,
    }
