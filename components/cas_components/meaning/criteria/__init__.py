"""Matches an answer with the criteria of a rubric."""
