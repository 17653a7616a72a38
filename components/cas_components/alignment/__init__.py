"""Engines that align the answer with its targets."""
