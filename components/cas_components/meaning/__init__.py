"""Engines for the aspects of meaning that word overlap misses, and the comparison of terms that they share."""
