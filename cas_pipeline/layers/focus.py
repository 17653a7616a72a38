"""Generated from typesystem/focus.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, FSArray, uima_type
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Token


@uima_type("cas_pipeline.type.QuestionType")
class QuestionType(Annotation):
    """The form of the whole question. A question has exactly one."""

    value: str | None = None
    """alternative, how, what, when, where, which, who, why, yes/no, several or other."""


@uima_type("cas_pipeline.type.QuestionPart")
class QuestionPart(Annotation):
    """One request of the question, without the sentences that only give context."""

    value: str | None = None
    """Its form: one of those of QuestionType, apart from several and other."""


@uima_type("cas_pipeline.type.Alternative")
class Alternative(Annotation):
    """One of the options that the question offers."""

    keywords: FSArray[Token] | None = None
    """The tokens that distinguish it from the other options."""


@uima_type("cas_pipeline.type.Focus")
class Focus(Annotation):
    """A part of an answer or target that addresses the question. It may repeat words of the question."""

    kind: str | None = None
    """choice for an alternative or a yes or no, and else phrase."""


@uima_type("cas_pipeline.type.AlternativeMention")
class AlternativeMention(Annotation):
    """Words of an answer or target that refer to an alternative of the question."""

    alternative: Alternative | None = None
    rejected: bool = False
    """Whether it is named only to be ruled out, as in: nicht im Neubau."""


@uima_type("cas_pipeline.type.Polarity")
class Polarity(Annotation):
    """The word by which an answer or target says yes or no. One that says both has two."""

    value: str | None = None
    """yes or no. To a negative question too, yes means that the statement holds without the negation."""
    explicit: bool = False
    """Whether it is a word such as ja, and not inferred from a sentence that echoes the question."""


@uima_type("cas_pipeline.type.AlignmentScope")
class AlignmentScope(AnnotationBase):
    """The tokens that the aligner has compared by focus. For a target that has none, it has compared the new tokens."""

    target: Target | None = None
    answerTokens: FSArray[Token] | None = None
    targetTokens: FSArray[Token] | None = None
    answerChoice: Token | None = None
    """The token that expresses the choice of the answer."""
    targetChoice: Token | None = None
    """The token that expresses the choice of the target."""
    choice: str | None = None
    """If the target makes a choice: whether the choice of the answer is the same, another or unclear."""
    onlyChoice: bool = False
    """Whether nothing but the two choices has been compared."""
