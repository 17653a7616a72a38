"""Engines that compute a grade from features."""
