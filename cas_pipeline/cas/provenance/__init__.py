"""Provenance per annotation: its data model, the fingerprints that identify annotations, and its stored form."""
