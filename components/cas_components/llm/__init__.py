"""Engines that ask a language model, with their prompts and the cache of its results."""
