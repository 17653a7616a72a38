"""UIMA's XML descriptors: reading, resolving, checking and writing them."""

from cas_pipeline.descriptor.cpe import Cpe, ErrorThreshold
from cas_pipeline.descriptor.loading import check_descriptor, check_syntax, is_cpe, load_cpe, load_pipeline
from cas_pipeline.descriptor.reading import list_built_in_descriptors
from cas_pipeline.descriptor.writing import generate_engine_descriptor, pipeline_descriptor

__all__ = [
    "Cpe",
    "ErrorThreshold",
    "check_descriptor",
    "check_syntax",
    "generate_engine_descriptor",
    "is_cpe",
    "list_built_in_descriptors",
    "load_cpe",
    "load_pipeline",
    "pipeline_descriptor",
]
