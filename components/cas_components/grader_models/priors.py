"""The shipped model: the probability that an answer is correct, without any training data from the user."""

import math
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from cas_components.grader_models.answer_features import AnswerFeatures
from cas_components.grader_models.label_scale import GraderParameters
from cas_pipeline.errors import UserError
from cas_pipeline.io.decoding import read_text
from cas_pipeline.learning import FloatArray

MAX_LOGIT = 20
_MIN_LLM_SHARE = 0.01


class PriorPrediction(NamedTuple):
    target_index: int
    """The index of the target that the answer matches best."""
    logit: float
    """The log odds that the answer is correct."""
    share: float
    lexical_logit: float
    """`logit` without a language model's estimate."""

    @property
    def probability(self) -> float:
        return 1 / (1 + math.exp(-self.logit))


class Prior(BaseModel, frozen=True, extra="forbid", defer_build=True):
    """Logistic regression on the features for one target. The aliases are the names in files of release 0.1.0."""

    intercept: float
    target_count_weight: float = Field(validation_alias=AliasChoices("target_count_weight", "targets"))
    """The weight of the logarithm of the number of targets: with more targets, a chance match is more likely."""
    weights: dict[str, float]
    no_overlap_logit: float = Field(lt=0, validation_alias=AliasChoices("no_overlap_logit", "nothing"))
    """The median logit of answers that have nothing in common with the target."""

    def compute_logits(self, answer: AnswerFeatures) -> FloatArray:
        """Return one logit per target."""
        rows = answer.features[:, list(map(answer.feature_names.index, self.weights))]
        return self.intercept + self.target_count_weight * math.log(len(rows)) + rows @ list(self.weights.values())

    def predict(self, answer: AnswerFeatures, parameters: GraderParameters) -> PriorPrediction:
        """Without marks, the share rises linearly from 0 at `no_overlap_logit` to `max_incorrect_share` at logit 0."""
        logits = self.compute_logits(answer)
        target_index = int(np.argmax(logits.round(9)))
        logit = lexical_logit = min(max(float(logits[target_index]), -MAX_LOGIT), MAX_LOGIT)
        share, llm_share = answer.marked_shares[target_index], answer.llm_share
        if not math.isnan(llm_share):
            logit = _blend_logits(logit if answer.has_target else 0.0, llm_share, parameters)
            share = llm_share if share is None and not answer.has_target else share
        if share is None:
            share = 1.0 if logit > 0 else parameters.max_incorrect_share * max(1 - logit / self.no_overlap_logit, 0)
        return PriorPrediction(target_index, logit, share, lexical_logit)


def _blend_logits(logit: float, llm_share: float, parameters: GraderParameters) -> float:
    clipped = min(max(llm_share, _MIN_LLM_SHARE), 1 - _MIN_LLM_SHARE)
    return parameters.lexical_logit_weight * logit + parameters.llm_logit_weight * math.log(clipped / (1 - clipped))


def read_priors(path: Path | None) -> list[Prior]:
    """Read a file from tools/train_priors.py, or the shipped one if `path` is None."""
    path = path or Path(str(files(__package__) / "priors.json"))
    try:
        return TypeAdapter(list[Prior]).validate_json(read_text(path))
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise UserError(
            t"The file is not a list of priors ({cause}). Give a file from tools/train_priors.py.",
            path,
            code="invalid-priors",
        ) from None


def select_prior(priors: Sequence[Prior], feature_names: Sequence[str]) -> Prior:
    """Return the first prior whose features are all among `feature_names`."""
    missing_features = ""
    for prior in priors:
        if not (missing_features := ", ".join(sorted(prior.weights.keys() - set(feature_names)))):
            return prior
    raise UserError(
        t"The grader needs the features {missing_features}. Keep their extractors in the pipeline.",
        code="missing-prior-features",
    )
