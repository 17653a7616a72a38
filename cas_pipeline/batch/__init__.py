"""Running a pipeline over a collection of documents."""
