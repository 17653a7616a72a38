"""Engines that relate a view to the question and its targets."""
