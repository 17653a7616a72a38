"""Additive execution: which steps run on an annotated CAS, what they may replace, and who owns the result."""
