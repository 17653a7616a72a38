"""Rendering a CAS as terminal text or as HTML. No type is treated specially, except those that store provenance."""
