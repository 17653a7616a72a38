"""Of the examples, only the course for `serve --demo` is installed."""
