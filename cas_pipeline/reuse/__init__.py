"""Text reuse: plagiarism detection and authorship attribution."""
