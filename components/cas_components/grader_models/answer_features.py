"""Reads the input of the stacked grader from a CAS."""

import math
import re
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from cas_components.grader_models.criteria import CriteriaReader
from cas_components.grader_models.levels import StatedScale, read_stated_scale
from cas_components.lang.words import remove_punctuation
from cas_components.linguistics.words import WordReader
from cas_pipeline.assessment.data.feature_rows import FeatureRows
from cas_pipeline.assessment.data.normalization import normalize_answer
from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import DeclarationGroup, Reads, ReadsText
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.assessment import Coverage, Embedding, PartMatch, Submission, Target, TargetPart
from cas_pipeline.layers.rubric import Criterion, RubricLevel
from cas_pipeline.learning import FloatArray
from cas_pipeline.text import collapse_whitespace


class AnswerFeatures(NamedTuple):
    question: str
    """A checksum of the question's text, targets and reading text, followed by a space and the question's id."""
    target_lemmas: str
    text: str
    forms: str
    lemmas: str
    coverage: list[float]
    """How well the answer matches each word of each target."""
    embedding: FloatArray
    feature_names: tuple[str, ...]
    features: FloatArray
    """Like `relations` and `marked_shares`, it has one row per selected target."""
    relations: FloatArray
    marked_shares: list[float | None]
    """The share of the points that follows from the rubric's criteria or the target's marks, or None without either."""
    stated_scale: StatedScale = StatedScale()
    has_target: bool = True
    """False if the features compare the answer with a placeholder."""

    @property
    def llm_share(self) -> float:
        return get_llm_share(self.feature_names, self.features[0])

    @property
    def has_reference(self) -> bool:
        """Whether there is a target, a rubric or a language model's estimate to grade by."""
        return self.has_target or bool(self.stated_scale.rubric_shares) or not math.isnan(self.llm_share)


class AnswerReader(DeclarationGroup):
    def __init__(self) -> None:
        self.features, self.words, self.target_words = FeatureRows(), WordReader(), WordReader("target")
        self.question, self.reading_text = ReadsText("question"), ReadsText("text", optional=True)
        self.submission, self.embeddings = Reads(Submission, optional=True), Reads(Embedding, optional=True)
        self.targets, self.parts = Reads(Target, view="target"), Reads(TargetPart, view="target", optional=True)
        self.coverages, self.matches = Reads(Coverage, optional=True), Reads(PartMatch, optional=True)
        self.levels = Reads(RubricLevel, view="target", optional=True)
        self.rubric = CriteriaReader()

    def __call__(self, cas: Cas, patterns: tuple[str, ...]) -> tuple[AnswerFeatures, list[Target | None]]:
        """Return the features that match `patterns`, and the target of each row."""
        names, rows = self.features(cas, patterns)
        submission, words = self.submission.first(cas) or Submission(), remove_punctuation(self.words(cas))
        levels, criteria = self.levels(cas), self.rubric.criteria(cas)
        rubric_items: list[RubricLevel | Criterion] = [*levels, *criteria]
        rubric = (f"{item.points:g} {item.description}" for item in rubric_items)
        context = self.question(cas), self.targets.text(cas), self.reading_text(cas), *rubric
        checksum = hash_values(*(collapse_whitespace(text or "") for text in context))
        has_target = not any(map(is_placeholder, rows))
        target_lemmas = (token.lemma.value or "" for token in self.target_words.tokens(cas) if token.lemma)
        if not has_target:  # Unrelated questions may share a rubric, so their own words relate them.
            target_lemmas = (word for word in re.findall(r"\w+", self.question(cas) or "") or [checksum])
        answer = AnswerFeatures(
            question=f"{checksum} {submission.questionId or ''}",
            target_lemmas=" ".join(lemma.lower() for lemma in target_lemmas if lemma.isalnum()),
            text=normalize_answer(self.submission.text(cas)),
            forms=" ".join(word.corrected_form for word in words),
            lemmas=" ".join(word.corrected_lemma for word in words),
            coverage=self._read_coverage(cas),
            embedding=np.array(self._read_embedding(cas, None), np.float32),
            feature_names=names,
            features=np.array(list(rows.values())),
            relations=np.array([self._read_embedding(cas, target) if target else [] for target in rows], np.float32),
            marked_shares=[self._read_marked_share(cas, target, submission.maxScore) for target in rows],
            stated_scale=read_stated_scale(submission.maxScore or 1.0, levels, criteria),
            has_target=has_target,
        )
        return answer, list(rows)

    def _read_marked_share(self, cas: Cas, target: Target | None, max_score: float) -> float | None:
        if (criteria_share := self.rubric.compute_share(cas)) is not None:
            return criteria_share
        return compute_marked_share([match for match in self.matches(cas) if match.target is target], max_score)

    def _read_embedding(self, cas: Cas, target: Target | None) -> list[float]:
        embeddings = (embedding for embedding in self.embeddings(cas) if embedding.target is target)
        return [value for embedding in embeddings for value in get_elements(embedding.values)]

    def _read_coverage(self, cas: Cas) -> list[float]:
        by_target = {coverage.target: get_elements(coverage.targetMeanings) for coverage in self.coverages(cas)}
        values: list[float] = []
        for target in self.targets(cas):
            values += by_target[target] if target in by_target else [0.0] * len(self.target_words(cas, target))
        return values


def get_llm_share(feature_names: Sequence[str], features: FloatArray) -> float:
    """Return the share that a language model expects, or NaN if none was called for the answer."""
    is_called = (
        "llm.called" in feature_names and "llm.share" in feature_names and features[feature_names.index("llm.called")]
    )
    return float(features[feature_names.index("llm.share")]) if is_called else math.nan


def compute_marked_share(
    matches: Sequence[PartMatch], max_score: float, denied: Container[PartMatch] = ()
) -> float | None:
    """Return the share that the marks of one target give to its `matches`, or None if it has no marks.

    A part earns all, half or none of its points, and none if it is among `denied`. If `max_score` is below the sum of
    the marks, any parts can reach it.
    """
    parts = [
        (match.part.points, 0 if match in denied else round(2 * match.credit) / 2)
        for match in matches
        if match.part and match.part.points
    ]
    if not (total_points := sum(points for points, _ in parts)):
        return None
    required_points = total_points if max_score in (0, 1) else min(total_points, max_score)
    return min(sum(points * credit for points, credit in parts) / required_points, 1.0)
