"""The kind `sequence`: an order of items."""
