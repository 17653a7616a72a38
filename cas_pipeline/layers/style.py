"""Generated from typesystem/style.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, DoubleArray, IntegerArray, StringArray, uima_type
from cas_pipeline.layers.assessment import FeatureSet


@uima_type("cas_pipeline.type.StyleFeatures")
class StyleFeatures(FeatureSet):
    """The features of authorship attribution and plagiarism detection."""


@uima_type("cas_pipeline.type.Attribution")
class Attribution(AnnotationBase):
    """The known authors, ranked by how much their style resembles the text's."""

    authors: StringArray | None = None
    """In descending order of similarity."""
    similarities: DoubleArray | None = None
    """One for each author, from -1 to 1."""


@uima_type("cas_pipeline.type.SharedPassage")
class SharedPassage(Annotation):
    """A span of the answer that also occurs in another text, possibly with small changes."""

    kind: str | None = None
    """The type of the other text: source, reading text, target or answer."""
    other: str | None = None
    """The other text's file name or id."""
    words: int = 0
    """The number of distinct shared words that occur neither in the question nor in a short target."""
    share: float = 0.0
    """The share of the answer's words that it matches, from 0 to 1."""
    marks: IntegerArray | None = None
    """The begin and end of each run of matching words in the answer."""
    otherMarks: IntegerArray | None = None
    """The same in the other text."""
    excerpt: str | None = None
    """The passage in the other text, with a few words around it."""
    excerptBegin: int = 0
    """The offset of the excerpt in the other text."""


@uima_type("cas_pipeline.type.SourcePassage")
class SourcePassage(SharedPassage):
    """A passage shared with a source, the reading text or a long target."""


@uima_type("cas_pipeline.type.ClassPassage")
class ClassPassage(SharedPassage):
    """A passage shared with another student's answer."""
