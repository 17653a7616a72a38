"""Views, layers, type systems and CAS files."""

from cas_pipeline.cas.base import INITIAL_VIEW
from cas_pipeline.cas.core import Cas, copy_cas, read_xmi
from cas_pipeline.cas.formats.xmi import write_xmi
from cas_pipeline.cas.provenance.reading import read_provenance
from cas_pipeline.cas.sources import load_cas, save_cas, save_typesystem
from cas_pipeline.cas.structures import (
    Annotation,
    AnnotationBase,
    DoubleArray,
    FSArray,
    IntegerArray,
    StringArray,
    Structure,
    by_span,
    get_elements,
    get_span,
    uima_type,
    within,
)
from cas_pipeline.cas.typesystem import TypeSystem, describe_types, get_type_system

__all__ = [
    "INITIAL_VIEW",
    "Annotation",
    "AnnotationBase",
    "Cas",
    "DoubleArray",
    "FSArray",
    "IntegerArray",
    "StringArray",
    "Structure",
    "TypeSystem",
    "by_span",
    "copy_cas",
    "describe_types",
    "get_elements",
    "get_span",
    "get_type_system",
    "load_cas",
    "read_provenance",
    "read_xmi",
    "save_cas",
    "save_typesystem",
    "uima_type",
    "within",
    "write_xmi",
]
