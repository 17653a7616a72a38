"""Generated from typesystem/ontology.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, uima_type
from cas_pipeline.layers.assessment import FeatureSet, Target


@uima_type("cas_pipeline.type.ConceptMention")
class ConceptMention(Annotation):
    """Words that name a concept of the ontology, by any of its terms."""

    concept: str | None = None
    """The concept's name."""


@uima_type("cas_pipeline.type.RelationMention")
class RelationMention(Annotation):
    """Words that name a relation of the ontology."""

    relation: str | None = None
    """The relation's name."""
    preposition: str | None = None
    """The preposition that introduces the term's object, if any."""
    passive: bool = False
    """Whether the term is itself in the passive, as in 'is made by'."""


@uima_type("cas_pipeline.type.Claim")
class Claim(Annotation):
    """The triple that a clause expresses, in the ontology's names, whether true or not."""

    subject: str | None = None
    """Unset if it is a pronoun or omitted."""
    relation: str | None = None
    """A relation's name, or 'is a'."""
    object: str | None = None
    """Unset if it is a pronoun or omitted."""
    negated: bool = False
    aboutObject: bool = False
    """Whether the object is the topic of the clause, as in a passive."""
    supposed: bool = False
    """Whether it is a condition, a cause or a general truth, and so not asserted of this case."""


@uima_type("cas_pipeline.type.Extraction")
class Extraction(Annotation):
    """A statement that an extractor has found and judged. Each extractor writes its own subtype."""

    concept: str | None = None
    """The concept that it is about."""
    relation: str | None = None
    """Unset if the extractor does not determine it."""
    object: str | None = None
    """Unset if there is none, or the extractor does not determine it."""
    correct: bool = False
    extractor: str | None = None
    """dependencies, pattern or learning."""
    axiom: str | None = None
    """The axiom that decides it, in words."""
    reason: str | None = None
    """All the axioms that explain it, in plain words."""


@uima_type("cas_pipeline.type.GoldStatement")
class GoldStatement(Annotation):
    """A statement that a person has marked. Only the training of an engine may use it."""

    concept: str | None = None
    """The concept that it is about."""
    correct: bool = False


@uima_type("cas_pipeline.type.ExtractorChoice")
class ExtractorChoice(AnnotationBase):
    """Which extractors did best on held-out folds, for one concept and function."""

    concept: str | None = None
    correct: bool = False
    """The function: finding correct or incorrect statements."""
    choice: str | None = None
    """rules, learning, both or either."""


@uima_type("cas_pipeline.type.Requirement")
class Requirement(AnnotationBase):
    """A statement that a complete answer makes."""

    target: Target | None = None
    """The target that it belongs to."""
    concept: str | None = None
    object: str | None = None
    """Unset if any statement that follows from the axiom is sufficient."""
    axiom: str | None = None
    """The axiom of the statements that satisfy the requirement."""
    wording: str | None = None
    """For the student: the target's words, or else the axiom's."""


@uima_type("cas_pipeline.type.StatementFeatures")
class StatementFeatures(FeatureSet):
    """The counts of correct, incorrect and missing statements."""


@uima_type("cas_pipeline.type.RuleStatement")
class RuleStatement(Extraction):
    """A statement that a rule has found."""


@uima_type("cas_pipeline.type.LearnedStatement")
class LearnedStatement(Extraction):
    """A span that a model trained on teachers' statements has tagged."""


@uima_type("cas_pipeline.type.HeldOutStatement")
class HeldOutStatement(Extraction):
    """What the learned extractors find in a training answer when its fold is left out."""


@uima_type("cas_pipeline.type.Statement")
class Statement(Extraction):
    """A correct or incorrect statement of the answer, from the extractor that is chosen for it."""


@uima_type("cas_pipeline.type.DependencyStatement")
class DependencyStatement(RuleStatement):
    """A claim that follows from the ontology or contradicts it."""


@uima_type("cas_pipeline.type.PatternStatement")
class PatternStatement(RuleStatement):
    """The match of a user's regular expression."""
