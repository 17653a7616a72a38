from collections.abc import Sequence

import numpy as np

from cas_components.features import create_feature_set
from cas_components.resources.transformer import EntailmentModel, Precision
from cas_pipeline.cas import Cas, DoubleArray
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.assessment import EntailmentFeatures, RelationEmbedding, SelectedTarget, Target

FEATURE_NAMES = [f"entailment.{name}" for name in ("supported", "contradicted", "supported_odds", "contradicted_odds")]
RELATION_DIMENSIONS = 96
"""The hidden state is truncated to this length, as its dimensions are highly redundant."""


class EntailmentJudge(Engine):
    """Uses a natural language inference model to decide whether each target supports or contradicts the answer.

    This direction is more informative than the reverse, since correct answers often omit what the question gives.
    """

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    relations = Writes(RelationEmbedding)
    features = Writes(EntailmentFeatures)
    entailment = Uses(EntailmentModel)

    precision: Precision = "auto"
    """auto is bfloat16 if the processor or GPU supports it, and otherwise float32."""

    def process_batch(self, cases: Sequence[Cas]) -> None:
        pairs = [(cas, selection.target) for cas in cases for selection in self.selections(cas) if selection.target]
        texts = [(target.text, self.selections.text(cas)) for cas, target in pairs]
        inferences = self.entailment(cases[0].language).infer_pairs(texts, self.precision)
        for (cas, target), (log_probabilities, vector) in zip(pairs, inferences, strict=True):
            non_neutral, neutral = log_probabilities[[0, 2]], log_probabilities[1]
            row = np.append(np.exp(non_neutral), (non_neutral - neutral) / 5).astype(float).round(3)
            values = dict(zip(FEATURE_NAMES, row, strict=True))
            self.features.add(cas, create_feature_set(EntailmentFeatures, target, values))
            relation = DoubleArray(vector[:RELATION_DIMENSIONS].astype(float).round(3).tolist())
            self.relations.add(cas, RelationEmbedding(target, relation))
