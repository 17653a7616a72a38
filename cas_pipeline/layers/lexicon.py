"""Generated from typesystem/lexicon.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, FSArray, IntegerArray, StringArray, uima_type
from cas_pipeline.layers.dkpro import Token


@uima_type("cas_pipeline.type.LemmaCounts")
class LemmaCounts(AnnotationBase):
    """The vocabulary of a view, for texts that are too long to annotate for every answer. The arrays are parallel."""

    forms: StringArray | None = None
    lemmas: StringArray | None = None
    counts: IntegerArray | None = None


@uima_type("cas_pipeline.type.LexicalRelations")
class LexicalRelations(Annotation):
    """The wordnet relations of a token's lemma. All words are in lower case."""

    synonyms: StringArray | None = None
    antonyms: StringArray | None = None
    hypernyms: StringArray | None = None
    distances: IntegerArray | None = None
    """The number of edges from the lemma to each hypernym."""


@uima_type("cas_pipeline.type.SemanticType")
class SemanticType(Annotation):
    """The semantic class of a token."""

    value: str | None = None
    """person, place, organisation, number or time."""
    meaning: str | None = None
    """The canonical value, such as 12 for both 12 and zwölf."""


@uima_type("cas_pipeline.type.TermMention")
class TermMention(Annotation):
    """Words that are a form of a term in the teacher's table."""

    head: Token | None = None
    """The token that represents the term in a comparison."""
    tokens: FSArray[Token] | None = None
    """Its tokens, without those between a verb and its separated particle."""
    names: StringArray | None = None
    """The terms that the words can be a form of, in lower case."""
    synonyms: StringArray | None = None
    """Their synonyms, in lower case."""
    given: bool = False
    """Whether the question contains one of the synonyms."""
