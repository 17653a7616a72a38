"""Generated from typesystem/dkpro.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, DocumentAnnotation, FSArray, uima_type


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData")
class DocumentMetaData(DocumentAnnotation):
    """The identifiers and source of a document."""

    documentTitle: str | None = None
    documentId: str | None = None
    documentUri: str | None = None
    collectionId: str | None = None
    documentBaseUri: str | None = None
    isLastSegment: bool = False


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Div")
class Div(Annotation):
    """A part of a document, such as a paragraph. No sentence or token crosses its boundaries."""

    divType: str | None = None
    id: str | None = None


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence")
class Sentence(Annotation):
    """A sentence."""

    id: str | None = None


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token")
class Token(Annotation):
    """A word, number or punctuation mark."""

    lemma: Lemma | None = None
    pos: POS | None = None
    id: str | None = None


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma")
class Lemma(Annotation):
    """The dictionary form of a token."""

    value: str | None = None


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS")
class POS(Annotation):
    """The part of speech of a token."""

    PosValue: str | None = None
    """The language-specific tag, such as one of STTS or the Penn tag set."""
    coarseValue: str | None = None
    """The universal tag."""


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk")
class Chunk(Annotation):
    """A flat phrase."""

    chunkValue: str | None = None
    """The phrase type, such as NP."""


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency")
class Dependency(Annotation):
    """A dependency relation, with the offsets of its dependent. The root has its token at both ends."""

    Governor: Token | None = None
    Dependent: Token | None = None
    DependencyType: str | None = None
    flavor: str | None = None


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity")
class NamedEntity(Annotation):
    """A named entity."""

    value: str | None = None
    """The entity label of the recognizer, such as PER or GPE."""
    identifier: str | None = None


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.Anomaly")
class Anomaly(Annotation):
    """An error in the text."""

    description: str | None = None
    suggestions: FSArray[SuggestedAction] | None = None
    category: str | None = None


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SuggestedAction")
class SuggestedAction(Annotation):
    """A suggested replacement."""

    replacement: str | None = None
    certainty: float = 0.0


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.ROOT")
class ROOT(Dependency):
    """The relation that marks the root of a sentence."""


@uima_type("de.tudarmstadt.ukp.dkpro.core.api.anomaly.type.SpellingAnomaly")
class SpellingAnomaly(Anomaly):
    """A misspelt token. The first suggestion is its correction."""
