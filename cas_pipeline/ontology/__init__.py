"""Ontologies as plain data: reading them, reasoning with them, and explaining the results. It uses no CAS."""
