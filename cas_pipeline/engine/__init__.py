"""Engines, their declared layers and resources, and pipelines of them."""

from cas_pipeline.engine.base import Engine
from cas_pipeline.engine.check import Inputs
from cas_pipeline.engine.declarations import DeclarationGroup, Reads, ReadsText, Writes, WritesText
from cas_pipeline.engine.pipeline import Pipeline
from cas_pipeline.engine.resources import Resource, Uses
from cas_pipeline.engine.roles import CasConsumer, CasMultiplier, CollectionReader, FlowController, Learner, State
from cas_pipeline.engine.step import Step

__all__ = [
    "CasConsumer",
    "CasMultiplier",
    "CollectionReader",
    "DeclarationGroup",
    "Engine",
    "FlowController",
    "Inputs",
    "Learner",
    "Pipeline",
    "Reads",
    "ReadsText",
    "Resource",
    "State",
    "Step",
    "Uses",
    "Writes",
    "WritesText",
]
