"""The built-in descriptors: engines/ is generated from the classes, pipelines/ is written by hand."""
