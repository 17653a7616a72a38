"""Readers for the published corpora of short answers."""
