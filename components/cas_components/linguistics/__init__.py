"""Algorithms and declaration groups that several engines share. Language rules are in `cas_components.lang`."""
