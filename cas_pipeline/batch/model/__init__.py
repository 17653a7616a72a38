"""Models: a pipeline and the states of its learners, as a directory of plain data."""

from cas_pipeline.batch.model.store import MODEL_FILE, Model, save_model

__all__ = ["MODEL_FILE", "Model", "save_model"]
