"""The kind `date`: a date or a time."""
