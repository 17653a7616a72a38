"""Engines that look words up: spelling, wordnets, semantic types and similarity."""
