"""The sections of a flat document. Each has a heading, the text of one view, and metadata that restores the view.

The field names of the pydantic models are the keys of the JSON in exported documents.
"""

import json
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from cas_pipeline.assessment.data.answers import RubricItem
from cas_pipeline.cas import Cas
from cas_pipeline.cas.provenance.records import Author
from cas_pipeline.errors import UserError
from cas_pipeline.inception.schema import SEGMENT, Span
from cas_pipeline.io.checksums import hash_values

WHITESPACE = r"\s\u180e\u200b-\u200f\u2060\ufeff"
"""A superset of the characters that INCEpTION trims from a span, for a character class."""
SECTION_SEPARATOR = "\n\n"
is_whitespace = re.compile(f"[{WHITESPACE}]").match


class ModelGrade(BaseModel):
    """The features of a `Grade`, with the id of its target."""

    label: str | None
    share: float
    confidence: float
    review: bool
    diagnosis: str | None
    missing: list[str]
    target: str | None
    review_reason: str | None = None
    kind: str | None = None
    evidence: str | None = None
    basis: str | None = None


class AnswerMetadata(BaseModel):
    id: str
    question_id: str = ""
    student: str = ""
    max_score: float = Field(1.0, gt=0)
    target_id: str = ""
    form: str = ""
    comprehension: str = ""
    kind: str = ""
    tolerance: str = ""
    required: int = 0
    wrong_answers: tuple[str, ...] = ()
    teacher: tuple[str, float, bool] | None = None
    """The teacher's label and points, and whether the label was given rather than derived."""
    model: ModelGrade | None = None
    shown: tuple[str, float] | None = None
    """The label and points of the exported Grade annotation."""


class AuthorRows(NamedTuple):
    """The rows of one author in an exported layer."""

    author: Author
    engine: str
    checksums: str
    """Separated by spaces."""


class SectionMetadata(BaseModel):
    """The feature `data` of a heading's Segment. Offsets count code points from the start of the view."""

    view: Literal["text", "question", "target", "_InitialView"]
    length: int
    checksum: str
    originals: list[tuple[int, int]] = []
    """The offset and the code point of each character that was replaced by U+FFFD."""
    values: list[tuple[int, str]] = []
    """The feature values, such as lemmas, in which characters were replaced, each with its annotation's begin."""
    layers: dict[str, tuple[str, str]] = {}
    """Each layer's editor, if it has one, and its checksum. Without `authors`, the former is the layer's author."""
    authors: dict[str, list[AuthorRows]] = {}
    document: str = ""
    language: str = ""
    labels: dict[str, float] = {}
    targets: list[tuple[int, int, str | None]] = []
    """Empty if the question has none; its placeholder follows from `criteria`."""
    marks: list[tuple[int, float]] = []
    levels: tuple[RubricItem, ...] = ()
    criteria: tuple[RubricItem, ...] = ()
    answer: AnswerMetadata | None = None

    def serialize(self) -> str:
        return json.dumps(self.model_dump(exclude_defaults=True), separators=(",", ":"))


@dataclass(frozen=True, eq=False)
class Section:
    heading: Span
    metadata: SectionMetadata
    text: str
    """The original text of the view, without replacement characters."""

    @property
    def begin(self) -> int:
        return self.heading[1] + 1

    @property
    def end(self) -> int:
        return self.begin + self.metadata.length


def is_flat(cas: Cas) -> bool:
    """Return whether `inception export` has written the document."""
    return any(segment.data for segment in SEGMENT.select_from(cas))


def read_sections(flat: Cas) -> list[Section]:
    """Raise `UserError` if the Segment layer of `flat` is missing or does not match its text."""
    if not is_flat(flat):
        raise UserError(
            "This document has no Segment layer. If it comes from 'inception export', import layers.json into the "
            "project before the documents. Other projects are read by 'run' and 'convert'.",
            code="missing-segment-layer",
        )
    text = flat.sofa_string or ""
    data_by_heading = {
        (segment.begin, segment.end): segment.data for segment in SEGMENT.select_from(flat) if segment.data
    }
    try:
        sections = [_parse_section(text, heading, data) for heading, data in data_by_heading.items()]
        boundaries = [0, *(section.end + len(SECTION_SEPARATOR) for section in sections)]
        if boundaries != [*(section.heading[0] for section in sections), len(text)]:
            raise ValueError("The sections do not cover the text.")
    except ValueError, IndexError:
        raise UserError(
            "The text or its Segment layer has been changed. Reset the document in INCEpTION, or restore it.",
            code="changed-segment-layer",
        ) from None
    return sections


def _parse_section(text: str, heading: Span, data: str) -> Section:
    metadata = SectionMetadata.model_validate(json.loads(data))
    exported_text = text[heading[1] + 1 : heading[1] + 1 + metadata.length]
    if hash_values(exported_text) != metadata.checksum:
        raise ValueError("The text does not match its checksum.")
    characters = list(exported_text)
    for offset, code_point in metadata.originals:
        characters[offset] = chr(code_point)
    return Section(heading, metadata, "".join(characters))


def trim_span(text: str, begin: int, end: int) -> Span:
    while end > begin and is_whitespace(text[end - 1]):
        end -= 1
    while begin < end and is_whitespace(text[begin]):
        begin += 1
    return begin, end
