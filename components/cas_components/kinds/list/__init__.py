"""The kind `list`: a set of items."""
