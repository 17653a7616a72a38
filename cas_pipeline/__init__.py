"""UIMA-style pipelines in Python, and short answer grading built on them.

Each command has a function here. The imports are lazy, so that a command loads only the libraries that it uses.
"""

from cas_pipeline.errors import UserError
lazy from cas_pipeline.assessment.api import grade, train
lazy from cas_pipeline.assessment.experiments.evaluation import evaluate
lazy from cas_pipeline.assessment.experiments.feature_export import features
lazy from cas_pipeline.assessment.experiments.synthetic import synthesize
lazy from cas_pipeline.assessment.experiments.tag_clusters import cluster_tags
lazy from cas_pipeline.batch.processing import process
lazy from cas_pipeline.descriptor import load_pipeline
lazy from cas_pipeline.ontology.loading import check_ontology
lazy from cas_pipeline.reuse.authorship import authorship
lazy from cas_pipeline.reuse.plagiarism import plagiarism
lazy from cas_pipeline.running import convert, run

__all__ = [
    "UserError",
    "authorship",
    "check_ontology",
    "cluster_tags",
    "convert",
    "evaluate",
    "features",
    "grade",
    "load_pipeline",
    "plagiarism",
    "process",
    "run",
    "synthesize",
    "train",
]
