"""The type system XML, from which cas_pipeline.layers is generated."""
