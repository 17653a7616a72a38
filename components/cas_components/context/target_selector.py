from typing import Literal

from rapidfuzz.distance import Levenshtein

from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.errors import UserError
from cas_pipeline.layers.assessment import SelectedTarget, Submission, Target
from cas_pipeline.text import lowercase


class TargetSelector(Engine):
    """Selects the targets that the answer is compared with."""

    submission = Reads(Submission, optional=True)
    targets = Reads(Target, view="target")
    selections = Writes(SelectedTarget)

    strategy: Literal["annotated", "nearest", "all"] = "annotated"
    """annotated: the target that an annotator has named, or else the nearest. nearest: the first target with the
    lowest edit distance to the answer. all: every target."""
    accept_placeholder: bool = False
    """If true, select the placeholder of a question without targets. If false, the answers to it fail."""

    def process(self, cas: Cas) -> None:
        if not (targets := list(filter(self._is_selectable, self.targets(cas)))):
            raise UserError(
                "The question has no target, which this pipeline or model requires. Add one, or use the pipeline "
                "standard, neural or llm, which can grade from a rubric or from graded answers.",
                code="missing-target",
            )
        self.selections.extend(cas, self._select_targets(cas, targets))

    def _is_selectable(self, target: Target) -> bool:
        return self.accept_placeholder if is_placeholder(target) else bool(target.text.strip())

    def _select_targets(self, cas: Cas, targets: list[Target]) -> list[SelectedTarget]:
        if self.strategy == "all":
            return [SelectedTarget(target, "all") for target in targets]
        submission = self.submission.first(cas)
        if self.strategy == "annotated" and submission and submission.annotatedTarget:
            for target in targets:
                if target.id == submission.annotatedTarget:
                    return [SelectedTarget(target, "annotated")]
        if len(targets) > 1:
            answer = lowercase(self.selections.text(cas))
            targets.sort(key=lambda target: Levenshtein.distance(answer, lowercase(target.text)))
        return [SelectedTarget(targets[0], "nearest")]
