"""Generated from typesystem/origin.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Structure, uima_type


@uima_type("cas_pipeline.type.Provenance")
class Provenance(Structure):
    """The author of each annotation of a CAS. Read it with cas_pipeline.cas.read_provenance."""

    steps: str | None = None
    """The format version, and the compressed table of the authors with their layers."""
    hashes: str | None = None
    """For each author, the fingerprints of its annotations."""
    staleLayers: str | None = None
    """The layers with stale annotations, each as view/type, separated by semicolons."""


@uima_type("cas_pipeline.type.LayerOrigin")
class LayerOrigin(Structure):
    """Provenance format 1: the author of a whole layer. A pipeline run converts it to Provenance."""

    viewName: str | None = None
    layer: str | None = None
    """The name of a type, or of a feature as type:feature."""
    author: str | None = None
    """person, tool or engine."""
    engine: str | None = None
    """The class of the engine that wrote it."""
    settings: str | None = None
    """A checksum of that engine's code, parameters and resources."""
    inputs: str | None = None
    """The layers that the engine read, each as view/layer, separated by semicolons."""
    inputDigest: str | None = None
    """A checksum of those layers."""
    contentDigest: str | None = None
    """A checksum of this layer's spans and plain values."""
    linkDigest: str | None = None
    """A checksum of what this layer refers to."""
