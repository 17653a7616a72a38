"""Ontology-based information extraction (Gutierrez et al. 2013)."""
