"""A restricted grammar for quantities. `parser.parse_quantity` reads a whole text as one value and its unit."""
