"""Pairwise inter-annotator agreement, on the documents that both annotators have a version of."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import TypedDict

from cas_pipeline.assessment.data.labels import get_canonical_label
from cas_pipeline.inception.rows import Row
from cas_pipeline.inception.schema import ALIGNMENT, GRADE, TRANSFERRED_LAYERS, ProjectLayer
from cas_pipeline.inception.unflatten import ImportedDocument
lazy from cas_pipeline.learning.figures import label_figures, score_figures


class PairAgreement(TypedDict):
    """One entry of agreement.json."""

    annotators: list[str]
    grades: dict[str, float | None]
    """The count `n` of answers that both have graded and, unless that is 0, `agreement`, `kappa` and `qwk`."""
    f1: dict[str, float]
    """By title, for each layer that one of the two has changed."""


@dataclass
class _PairStatistics:
    labels: list[tuple[str, ...]] = field(default_factory=list)
    shares: list[tuple[float, ...]] = field(default_factory=list)
    common_counts: Counter[str] = field(default_factory=Counter)
    total_counts: Counter[str] = field(default_factory=Counter)
    changed_layers: set[str] = field(default_factory=set)

    def add_document(self, first: ImportedDocument, second: ImportedDocument) -> None:
        for pair in zip(first.answers, second.answers, strict=True):
            self.changed_layers |= (changed_layers := pair[0].changed_layers | pair[1].changed_layers)
            judgements = [imported.answer.judgement for imported in pair if imported.answer.judgement]
            # A teacher's grade that neither has changed is no evidence of their agreement.
            if len(judgements) == 2 and GRADE.title in changed_layers:
                self.labels.append(tuple(get_canonical_label(judgement.label) for judgement in judgements))
                self.shares.append(tuple(judgement.score / pair[0].answer.max_score for judgement in judgements))
        for layer in TRANSFERRED_LAYERS:
            first_rows, second_rows = _collect_rows(first, layer), _collect_rows(second, layer)
            self.common_counts[layer.title] += len(first_rows & second_rows)
            self.total_counts[layer.title] += len(first_rows) + len(second_rows)

    def compute_agreement(self, annotators: tuple[str, str]) -> PairAgreement:
        grades: dict[str, float | None] = {"n": len(self.labels)}
        if self.labels:
            label_metrics = label_figures(*zip(*self.labels, strict=True))
            qwk = score_figures(*zip(*self.shares, strict=True))["qwk"]
            grades |= {"agreement": label_metrics["accuracy"], "kappa": label_metrics["kappa"], "qwk": qwk}
        titles = [title for title in sorted(self.changed_layers) if self.total_counts[title]]
        f1 = {title: 2 * self.common_counts[title] / self.total_counts[title] for title in titles}
        return {"annotators": list(annotators), "grades": grades, "f1": f1}


def _collect_rows(document: ImportedDocument, layer: ProjectLayer) -> set[tuple[int, Row]]:
    """Return the rows with their section's index. Alignments are compared by their words, not by their evidence."""
    rows = ((index, row) for index, section in enumerate(document.section_rows) for row in section[layer])
    return {(index, row._replace(values=()) if layer is ALIGNMENT else row) for index, row in rows}


class AgreementCounter:
    def __init__(self) -> None:
        self._statistics: dict[tuple[str, str], _PairStatistics] = defaultdict(_PairStatistics)

    def add_document(self, versions_by_annotator: Mapping[str, ImportedDocument]) -> None:
        for first, second in combinations(sorted(versions_by_annotator), 2):
            self._statistics[first, second].add_document(versions_by_annotator[first], versions_by_annotator[second])

    def compute_agreement(self) -> list[PairAgreement]:
        return [self._statistics[pair].compute_agreement(pair) for pair in sorted(self._statistics)]
