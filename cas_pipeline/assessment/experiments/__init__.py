"""Evaluation of pipelines against gold grades, and the export and analysis of their features."""
