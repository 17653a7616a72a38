"""Generated from typesystem/meaning.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, FSArray, StringArray, uima_type
from cas_pipeline.layers.assessment import FeatureSet, Target
from cas_pipeline.layers.dkpro import Token


@uima_type("cas_pipeline.type.Negation")
class Negation(Annotation):
    """A word that negates. Where two negate the same token, they cancel out."""

    kind: str | None = None
    """explicit (nicht), implicit (ohne, lack) or affix (un-, -less)."""
    scope: FSArray[Token] | None = None
    """The tokens that it negates; none for an affix."""
    base: str | None = None
    """For an affix, the word that it negates: möglich in unmöglich."""


@uima_type("cas_pipeline.type.Quantity")
class Quantity(Annotation):
    """A number in digits or words, with its unit if it has one."""

    value: float = 0.0
    """The number in the written unit: 1.5 for 1,5 km."""
    unit: str | None = None
    """The standard symbol, whatever its spelling in the text."""
    baseValue: float = 0.0
    """In the base unit: 1500 for 1,5 km, and 0.5 for 50 %."""
    baseUnit: str | None = None
    """The unit to which all units of the dimension are converted."""


@uima_type("cas_pipeline.type.Compound")
class Compound(Annotation):
    """A compound word."""

    parts: StringArray | None = None
    """In lower case and without linking elements; the last is the head."""


@uima_type("cas_pipeline.type.Antonyms")
class Antonyms(Annotation):
    """The antonyms of a token, and words that exclude it, as one colour excludes another. All are in lower case."""

    words: StringArray | None = None
    complements: StringArray | None = None
    """The antonyms whose negation means this word, as "not closed" means "open"."""


@uima_type("cas_pipeline.type.Conflict")
class Conflict(Annotation):
    """Words of the answer that conflict with a target. There is at most one of each kind for a target."""

    target: Target | None = None
    targetUnit: Annotation | None = None
    """The conflicting unit of the target."""
    kind: str | None = None
    """negation, number, name, antonym, alternative, hedge, roles or known_wrong."""
    decisive: bool = False
    """Whether it concerns the main claim of the target, and the answer says nothing else."""


@uima_type("cas_pipeline.type.Evasion")
class Evasion(Annotation):
    """An answer that does not attempt the question. An answer has at most one."""

    kind: str | None = None
    """empty, ignorance, question, pasted, heap or language."""
    decisive: bool = False
    """Whether the answer can earn no points."""


@uima_type("cas_pipeline.type.Difference")
class Difference(Annotation):
    """Words in which the answer differs from a target that it nearly equals. For an omission, the span is the whole
    answer."""

    target: Target | None = None
    targetUnit: Annotation | None = None
    """The differing unit of the target; none for an addition."""
    kind: str | None = None
    """order, comparative, negation, quantifier, number, replacement, omission, addition, function_word or
    inflection."""
    effect: str | None = None
    """contradicting if the answer does not claim targetUnit but something incompatible; equivalent if the whole answer
    means the target; else uncertain."""


@uima_type("cas_pipeline.type.Restatement")
class Restatement(AnnotationBase):
    """The answer has the terms of this target, apart from spelling, word order and words given in the question."""

    target: Target | None = None
    literal: bool = False
    """Whether the answer equals the target after only such changes as cannot alter the meaning."""


@uima_type("cas_pipeline.type.DifferenceFeatures")
class DifferenceFeatures(FeatureSet):
    """The kinds and effects of the differences between the answer and a target that it nearly equals."""
