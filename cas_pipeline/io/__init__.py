"""File input and output. This package has no knowledge of CASes or grading."""
