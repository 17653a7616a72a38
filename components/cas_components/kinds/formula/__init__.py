"""The kind `formula`: a mathematical or chemical formula."""
