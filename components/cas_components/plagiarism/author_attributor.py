from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from cas_components.linguistics.style_profile import StyleProfileReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas, DoubleArray, StringArray
from cas_pipeline.engine import Learner, Reads, State, Uses, Writes
from cas_pipeline.errors import UserError
from cas_pipeline.layers.assessment import Submission
from cas_pipeline.layers.style import Attribution
from cas_pipeline.learning import FloatArray

CATEGORIES = (
    *(f"characters.grams_{n}" for n in (1, 2, 3, 4)),
    *(f"syntactic.pos_{n}" for n in (1, 2, 3)),
    *(f"stopwords.grams_{n}" for n in (1, 2)),
    "syntactic.chunk_tags",
    "lexical.word_1",
)
"""Longer word n-grams indicate the topic rather than the author."""


class AuthorSample(NamedTuple):
    author: str
    frequencies: dict[str, float]
    """The frequency of each element, relative to its category."""


class AuthorProfiles(State):
    names: list[str]
    elements: list[str]
    means: np.ndarray
    deviations: np.ndarray
    styles: np.ndarray
    """The mean z-scores of each author's texts, as unit vectors, with shape (authors, elements)."""


class AuthorAttributor(Learner[AuthorSample, AuthorProfiles]):
    """Ranks the known authors by Cosine Delta over the frequencies behind the style features.

    The author of a known text is its student. An empty text gets no attribution.
    """

    supervised = False

    submission = Reads(Submission, optional=True)
    profile = StyleProfileReader()
    attribution = Writes(Attribution)
    spacy = Uses(SpacyModel)

    elements: int = Field(2000, ge=1)
    """The number of elements to compare. Those that occur in the most known texts are used."""

    def collect(self, cas: Cas) -> AuthorSample:
        submission = self.submission.first(cas)
        return AuthorSample((submission and submission.student) or "", self._compute_frequencies(cas))

    def fit(self, records: Sequence[AuthorSample]) -> AuthorProfiles:
        samples = [record for record in records if record.author and record.frequencies]
        if len(names := sorted({sample.author for sample in samples})) < 2:
            raise UserError(
                "Attribution needs texts by at least two known authors, named in the column 'student'.",
                code="too-few-authors",
            )
        text_counts = Counter(element for sample in samples for element in sample.frequencies)
        elements = sorted(text_counts, key=lambda element: (-text_counts[element], element))[: self.elements]
        rows = np.array([_build_row(sample.frequencies, elements) for sample in samples])
        means, deviations = rows.mean(axis=0), rows.std(axis=0)
        deviations[deviations < 1e-12] = np.inf
        authors = np.array([sample.author for sample in samples])
        styles = [_normalize_length((rows[authors == name].mean(axis=0) - means) / deviations) for name in names]
        return AuthorProfiles(
            names=names, elements=elements, means=means, deviations=deviations, styles=np.array(styles)
        )

    def apply(self, state: AuthorProfiles, cases: Sequence[Cas]) -> None:
        for cas in cases:
            if frequencies := self._compute_frequencies(cas):
                z_scores = (_build_row(frequencies, state.elements) - state.means) / state.deviations
                similarities = (state.styles @ _normalize_length(z_scores)).round(6)
                order = np.argsort(-similarities, kind="stable")
                ranking = StringArray([state.names[index] for index in order])
                self.attribution.add(cas, Attribution(ranking, DoubleArray(similarities[order].tolist())))

    def _compute_frequencies(self, cas: Cas) -> dict[str, float]:
        profile = self.profile(cas, self.spacy(cas.language).nlp.Defaults.stop_words)
        totals = {category: profile.counts[category].total() for category in CATEGORIES if profile.words}
        return {
            f"{category}:{element}": count / total
            for category, total in totals.items()
            for element, count in profile.counts[category].items()
        }


def _build_row(frequencies: Mapping[str, float], elements: Sequence[str]) -> FloatArray:
    """The square root keeps one repeated word from dominating a short text."""
    return np.sqrt([frequencies.get(element, 0.0) for element in elements])


def _normalize_length(vector: FloatArray) -> FloatArray:
    return vector / (np.linalg.norm(vector) or 1)
