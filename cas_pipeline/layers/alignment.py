"""Generated from typesystem/alignment.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, uima_type
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Token


@uima_type("cas_pipeline.type.SimilarWord")
class SimilarWord(Annotation):
    """An answer token and a target token that a similarity measure rates as similar."""

    target: Target | None = None
    answerToken: Token | None = None
    targetToken: Token | None = None
    similarity: float = 0.0


@uima_type("cas_pipeline.type.Alignment")
class Alignment(Annotation):
    """A unit of the answer, matched with at most one unit of a target."""

    target: Target | None = None
    answerUnit: Annotation | None = None
    targetUnit: Annotation | None = None
    evidence: str | None = None
    """The type of match. For tokens: token, spelling, lemma, compound, synonym, type, similarity or choice."""
    strength: float = 0.0
    """The strength of the evidence, from 0 to 1."""


@uima_type("cas_pipeline.type.TokenAlignment")
class TokenAlignment(Alignment):
    """An alignment of two tokens."""


@uima_type("cas_pipeline.type.ChunkAlignment")
class ChunkAlignment(Alignment):
    """An alignment of two chunks."""


@uima_type("cas_pipeline.type.TripleAlignment")
class TripleAlignment(Alignment):
    """An alignment of two dependency relations."""
