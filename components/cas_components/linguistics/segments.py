"""Reads the separate texts that a view consists of."""

from cas_pipeline.assessment.data.placeholders import remove_placeholders
from cas_pipeline.cas import Annotation, Cas
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.rubric import CriterionText


class SegmentReader(DeclarationGroup):
    def __init__(self) -> None:
        self.targets, self.criteria = Reads(Target, optional=True), Reads(CriterionText, optional=True)

    def __call__(self, cas: Cas) -> list[Annotation]:
        """Return the targets and the criteria of the target view; nothing for another view."""
        return [*remove_placeholders(self.targets(cas)), *self.criteria(cas)]
