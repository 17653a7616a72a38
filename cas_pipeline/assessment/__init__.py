"""Grading short answers: reading them, training, grading, evaluating and reporting."""
