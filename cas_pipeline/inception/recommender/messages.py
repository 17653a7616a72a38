"""The requests of INCEpTION's remote classifier, with its field names. Older versions omit the range and tag sets."""

from functools import lru_cache
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from cas_pipeline.cas import Cas, TypeSystem, get_type_system, read_xmi
from cas_pipeline.cas.descriptions import TypeDescriptions, merge_types
from cas_pipeline.cas.type_xml import parse_own_types
from cas_pipeline.errors import UserError
from cas_pipeline.io.decoding import parse_xml


class Range(BaseModel):
    """In UTF-16 code units. An undefined range is -1 to -1."""

    begin: int
    end: int


class Metadata(BaseModel):
    layer: str
    feature: str
    projectId: int
    anchoringMode: Literal["characters", "singleToken", "tokens", "sentences"]
    crossSentence: bool
    range: Range | None = None


class Document(BaseModel):
    xmi: str
    documentId: int | str | None = None
    userId: str | None = None

    def load_cas(self, type_system: TypeSystem) -> Cas:
        try:
            return read_xmi(self.xmi.encode(), type_system)
        except UserError as error:
            raise error.with_location(f"document {self.documentId}", error.location) from None


class Tag(BaseModel):
    tag: str


class FeatureHandle(BaseModel):
    type: str
    feature: str


class Tagset(BaseModel):
    tags: list[Tag]
    targets: list[FeatureHandle]


class RecommenderRequest(BaseModel):
    typeSystem: str
    metadata: Metadata
    tagsets: list[Tagset] | None = None

    @classmethod
    def parse_body(cls, body: bytes | bytearray) -> Self:
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            first_error = error.errors()[0]
            cause, field_path = first_error["msg"], ".".join(map(str, first_error["loc"]))
            raise UserError(
                t"{cause}. Send what INCEpTION's remote classifier sends.",
                "request",
                field_path,
                code="invalid-request",
            ) from None

    def load_type_system(self, additional_types: TypeDescriptions = ()) -> TypeSystem:
        return _parse_type_system(self.typeSystem, additional_types)

    def list_tags(self) -> list[str]:
        """Return the tags of the requested feature. Without tags, any value is allowed."""
        feature = FeatureHandle(type=self.metadata.layer, feature=self.metadata.feature)
        return [entry.tag for tagset in self.tagsets or () if feature in tagset.targets for entry in tagset.tags]


class PredictionRequest(RecommenderRequest):
    document: Document


class TrainingRequest(RecommenderRequest):
    documents: list[Document]


@lru_cache(maxsize=8)
def _parse_type_system(xml: str, additional_types: TypeDescriptions) -> TypeSystem:
    # Imports are not followed, so that a request cannot cause a file to be read.
    name = Path("typeSystem")
    return get_type_system(merge_types(parse_own_types(parse_xml(xml.encode(), name), name), additional_types))
