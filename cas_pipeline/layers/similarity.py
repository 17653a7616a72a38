"""Generated from typesystem/similarity.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, IntegerArray, StringArray, uima_type
from cas_pipeline.layers.assessment import Target


@uima_type("cas_pipeline.type.NormalForm")
class NormalForm(Annotation):
    """A word other than a stop word, a number, or a course term. All strings are in lower case, and Turkish letters are
    folded to ASCII."""

    terms: StringArray | None = None
    """Its terms for matching: its lemmas, those of its long form, or a number as a word."""
    reason: str | None = None
    """lemma, term, abbreviation or number."""
    name: str | None = None
    """Its lookup form in the wordnets."""
    synonyms: StringArray | None = None
    hypernyms: StringArray | None = None
    """The nearest first."""
    distances: IntegerArray | None = None
    """The number of edges to each hypernym."""


@uima_type("cas_pipeline.type.Replacement")
class Replacement(Annotation):
    """A normal form of the answer that is matched with one of a target."""

    target: Target | None = None
    by: NormalForm | None = None
    """The normal form of the target."""
    weight: float = 0.0
    """1 for a synonym, and 1/2^distance for a hypernym or hyponym."""
