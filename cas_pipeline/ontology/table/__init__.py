"""Reads ontologies from tables of concepts, terms and facts, for teachers who know no OWL."""
