"""Engines that detect copied passages and attribute authorship."""
