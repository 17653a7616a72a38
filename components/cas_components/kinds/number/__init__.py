"""The kind `number`: a value and its unit."""
