"""Engines that score an answer by its similarity to the keys, as TASAG does."""
