from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from cas_components.grader_models.compatibility import FeatureState
from cas_pipeline.cas import Cas, get_elements, within
from cas_pipeline.engine import Learner, Reads, ReadsText, Writes
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.assessment import SelectedTarget, Target, TargetGrade
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.similarity import NormalForm, Replacement
from cas_pipeline.learning.latent_space import LatentSpace, TermVector, fit_lsa_space, fit_semantic_kernel
from cas_pipeline.text import is_punctuation

MAX_SPACE_ROWS = 500
"""The maximum number of answers, or of terms for the kernel, from which the space of one key is fitted."""
MIN_REPLACEMENT_WEIGHTS = frozendict(cosine=1, ilsa=0)
"""cosine uses only synonyms, ilsa all replacements, and the other measures none."""


class AnswerKeyPair(NamedTuple):
    key_id: str
    """A checksum of the question and the key."""
    measure: str
    key_vector: TermVector
    answer_vector: TermVector
    meanings: dict[str, TermVector]


class LatentSpaces(FeatureState):
    terms: dict[str, list[str]]
    """By `key_id`, for each key that has a space."""
    dimensions: list[int]
    bases: np.ndarray
    """The flattened and concatenated bases of all spaces."""

    @cached_property
    def by_key(self) -> dict[str, LatentSpace]:
        spaces, start = {}, 0
        for (key_id, terms), dimension_count in zip(self.terms.items(), self.dimensions, strict=True):
            stop = start + len(terms) * dimension_count
            basis = self.bases[start:stop].astype(float).reshape(len(terms), dimension_count)
            spaces[key_id], start = LatentSpace({term: index for index, term in enumerate(terms)}, basis), stop
        return spaces


class SimilarityScorer(Learner[list[AnswerKeyPair], LatentSpaces]):
    """Scores the answer by its similarity to each key, as a share of the points (Ince and Kutlu 2021).

    It uses no grades. A latent space is fitted for each key from the class's answers; a model stores it. A key without
    a space is compared by the plain cosine.
    """

    supervised = False
    pretrained = True
    state_version = 2

    question = ReadsText("question")
    selections = Reads(SelectedTarget)
    tokens = Reads(Token, Target, view="target")
    answer_forms = Reads(NormalForm)
    target_forms = Reads(NormalForm, view="target")
    replacements = Reads(Replacement, optional=True)
    grades = Writes(TargetGrade)

    measure: Literal["hybrid", "cosine", "lsa", "ilsa", "lsk"] = "hybrid"
    """cosine uses synonyms; lsa uses none; ilsa is lsa with synonyms and hypernyms; lsk is the latent semantic
    kernel. hybrid is cosine for short keys and ilsa for the others."""
    long_from: int = Field(10, ge=0)
    """A key with at least this many words is not short."""
    dimensions: int = Field(50, ge=1)
    """The number of LSA dimensions. LSA is used only with more distinct answers than this."""
    kernel_dimensions: int = Field(300, ge=1)
    """The number of dimensions of the latent semantic kernel."""

    def collect(self, cas: Cas) -> list[AnswerKeyPair]:
        return [self._build_pair(cas, selection.target) for selection in self.selections(cas) if selection.target]

    def fit(self, records: Sequence[list[AnswerKeyPair]]) -> LatentSpaces:
        groups = defaultdict(list)
        for pair in (pair for record in records for pair in record if pair.measure != "cosine" and pair.key_vector):
            groups[pair.key_id].append(pair)
        spaces = {key_id: space for key_id in sorted(groups) if (space := self._fit_space(groups[key_id])).term_indices}
        return LatentSpaces(
            terms={key_id: list(space.term_indices) for key_id, space in spaces.items()},
            dimensions=[space.basis.shape[1] for space in spaces.values()],
            bases=np.concatenate([[], *(space.basis.ravel() for space in spaces.values())]).astype(np.float32),
        )

    def migrate_state(self, fields: dict[str, object], version: int) -> dict[str, object]:
        return fields | {"feature_version": 1}

    def apply(self, state: LatentSpaces, cases: Sequence[Cas]) -> None:
        for cas in cases:
            for target in (selection.target for selection in self.selections(cas) if selection.target):
                pair = self._build_pair(cas, target)
                space = state.by_key.get(pair.key_id, LatentSpace())
                cosine = space.compute_cosine(pair.key_vector, pair.answer_vector)
                self.grades.add(cas, TargetGrade(target, share=round(min(max(cosine, 0), 1), 4)))

    def _fit_space(self, pairs: Sequence[AnswerKeyPair]) -> LatentSpace:
        """The result does not depend on the order of `pairs`."""
        if self.measure == "lsk":
            meanings = {term: vector for pair in pairs for term, vector in pair.meanings.items()}
            counts = Counter(term for pair in pairs for term in pair.meanings)
            frequent_terms = sorted(counts, key=lambda term: (-counts[term], term))[:MAX_SPACE_ROWS]
            return fit_semantic_kernel({term: meanings[term] for term in frequent_terms}, self.kernel_dimensions)
        vectors = (pair.answer_vector for pair in pairs if pair.answer_vector)
        by_checksum = {hash_values(sorted(vector.items())): vector for vector in vectors}
        answers = [by_checksum[checksum] for checksum in sorted(by_checksum)[:MAX_SPACE_ROWS]]
        if len(answers) <= self.dimensions:
            return LatentSpace()
        return fit_lsa_space([pairs[0].key_vector, *answers], self.dimensions)

    def _build_pair(self, cas: Cas, target: Target) -> AnswerKeyPair:
        measure: str = self.measure
        if measure == "hybrid":
            word_count = sum(not is_punctuation(token.text) for token in within(self.tokens(cas), target))
            measure = "cosine" if word_count < self.long_from else "ilsa"
        min_weight, key_forms = MIN_REPLACEMENT_WEIGHTS.get(measure, inf), within(self.target_forms(cas), target)
        replacements = {r.begin: r for r in self.replacements(cas) if r.target is target and r.weight >= min_weight}
        answer_vector: dict[str, float] = defaultdict(float)
        for form in self.answer_forms(cas):
            replacement = replacements.get(form.begin)
            for term in get_elements((replacement.by if replacement and replacement.by else form).terms):
                answer_vector[term] += replacement.weight if replacement else 1
        forms = [*key_forms, *self.answer_forms(cas)] if measure == "lsk" else []
        meanings = {term: _build_meaning_vector(form, term) for form in forms for term in get_elements(form.terms)}
        key_vector = Counter(term for form in key_forms for term in get_elements(form.terms))
        key_id = hash_values(self.question(cas), target.text)
        return AnswerKeyPair(key_id, measure, key_vector, dict(answer_vector), meanings)


def _build_meaning_vector(form: NormalForm, term: str) -> TermVector:
    """Formula 2: 2 for the word and its synonyms, 1 for hypernyms at distance 1, and 0.5 at distance 2."""
    farthest_first = zip(get_elements(form.hypernyms)[::-1], get_elements(form.distances)[::-1], strict=True)
    synonyms = dict.fromkeys([term, form.name or term, *get_elements(form.synonyms)], 2.0)
    return {hypernym: 2 / 2**distance for hypernym, distance in farthest_first if distance <= 2} | synonyms
