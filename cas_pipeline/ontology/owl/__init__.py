"""Reads OWL ontologies in RDF/XML or Turtle."""
