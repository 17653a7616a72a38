"""Reading and writing of CSV, xlsx and JSON Lines tables."""
