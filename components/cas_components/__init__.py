"""The analysis engines, one per module."""
