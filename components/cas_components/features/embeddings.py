from collections.abc import Sequence

import numpy as np

from cas_components.features import create_feature_set
from cas_components.linguistics.word_weights import TokenWeights, WeightReader, compute_weighted_mean
from cas_components.resources.transformer import Precision, SentenceModel, TokenEmbeddings, normalize_vectors
from cas_pipeline.cas import Cas, DoubleArray, within
from cas_pipeline.engine import Engine, Reads, ReadsText, Uses, Writes
from cas_pipeline.layers.assessment import EmbeddingFeatures, SelectedTarget, SentenceEmbedding, Target, TargetPart
from cas_pipeline.learning import FloatArray


class EmbeddingComparer(Engine):
    """Embeds the answer, and compares it with each target: as a whole, part by part and word by word."""

    question = ReadsText("question")
    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    parts = Reads(TargetPart, view="target")
    answer_weights = WeightReader()
    target_weights = WeightReader("target")
    embeddings = Writes(SentenceEmbedding)
    features = Writes(EmbeddingFeatures)
    encoder = Uses(SentenceModel)

    precision: Precision = "auto"
    """auto is bfloat16 if the processor or GPU supports it, and otherwise float32."""

    def process_batch(self, cases: Sequence[Cas]) -> None:
        targets = {cas: [selection.target for selection in self.selections(cas) if selection.target] for cas in cases}
        texts = [text for cas in cases for text in (self.selections.text(cas), self.question(cas) or "")]
        texts += [target.text for cas in cases for target in targets[cas]]
        embeddings = self.encoder(cases[0].language).encode_texts(texts, self.precision)
        vectors_by_target: dict[Target, _TextVectors] = {}
        for cas in cases:
            question = embeddings[self.question(cas) or ""].pool_text()
            answer = _TextVectors(embeddings[self.selections.text(cas)], self.answer_weights(cas), 0, question)
            self.embeddings.add(cas, SentenceEmbedding(None, DoubleArray(answer.text.astype(float).round(4).tolist())))
            for target in targets[cas]:
                if target not in vectors_by_target:
                    weights = self.target_weights(cas, target)
                    vectors_by_target[target] = _TextVectors(embeddings[target.text], weights, target.begin, question)
                values = _compare_vectors(answer, vectors_by_target[target], within(self.parts(cas), target))
                values = {f"embedding.{name}": round(float(value), 3) for name, value in values.items()}
                self.features.add(cas, create_feature_set(EmbeddingFeatures, target, values))


class _TextVectors:
    def __init__(self, embeddings: TokenEmbeddings, weights: TokenWeights, offset: int, question: FloatArray) -> None:
        self.weights, self.text = weights, embeddings.pool_text()
        self.words = embeddings.pool_spans(weights.begins - offset, weights.ends - offset)
        self.question_cosine = float(self.text @ question)
        self.orthogonal_to_question = normalize_vectors(self.text - self.question_cosine * question)
        self.new_words = normalize_vectors(weights.demoted @ self.words)


def _compare_vectors(answer: _TextVectors, target: _TextVectors, parts: Sequence[TargetPart]) -> dict[str, float]:
    cosines, weights = answer.words @ target.words.T, target.weights.demoted
    recall, precision = cosines.max(axis=0, initial=0), cosines.max(axis=1, initial=0)
    part_recalls = [compute_weighted_mean(recall[span], weights[span]) for span in map(target.weights.get_slice, parts)]
    return {
        "whole": float(answer.text @ target.text),
        "beyond_question": float(answer.orthogonal_to_question @ target.orthogonal_to_question),
        "new": float(answer.new_words @ target.new_words),
        "answer_question": answer.question_cosine,
        "target_question": target.question_cosine,
        "recall.all": compute_weighted_mean(recall, target.weights.information),
        "recall.new": compute_weighted_mean(recall, weights),
        "precision.all": compute_weighted_mean(precision, answer.weights.information),
        "precision.new": compute_weighted_mean(precision, answer.weights.demoted),
        "parts.mean": compute_weighted_mean(np.array(part_recalls), np.array([part.points or 1.0 for part in parts])),
        "parts.least": min(part_recalls, default=0),
        "parts.most": max(part_recalls, default=0),
    }
