"""What the kinds `list` and `sequence` share: the items of a key, and their mentions in an answer."""
