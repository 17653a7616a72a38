"""Ontology-based extraction: the code that the engines in `cas_components.ontology` share."""
