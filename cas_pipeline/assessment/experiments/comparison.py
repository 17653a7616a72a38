"""The comparison table for a paper, with one row per pipeline, as records, LaTeX and Markdown."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from jinja2 import Environment, PackageLoader, StrictUndefined

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.experiments.trial import Record
from cas_pipeline.learning.significance import RESAMPLE_COUNT

METRIC_TITLES = frozendict(
    accuracy="Accuracy",
    macro_f1="Macro F1",
    weighted_f1="Weighted F1",
    kappa="Kappa",
    pearson="Pearson r",
    rmse="RMSE",
    qwk="QWK",
)
_LABEL_METRICS = ("accuracy", "macro_f1", "weighted_f1", "kappa")
_SCORE_METRICS = ("pearson", "rmse", "qwk")
_TESTS = frozendict(
    accuracy=("mcnemar", "McNemar's test for accuracy"),
    pearson=("williams", "Williams's test for Pearson's r"),
    rmse=("squared_errors", "a paired t-test of the squared errors for RMSE"),
)
"""For a metric, the key of its significance test in metrics.json and the test's description."""
_LATEX_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    # At the start of a row, these would be parsed as arguments of the preceding line break.
    | {char: "{" + char + "}" for char in "[*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


@dataclass(frozen=True)
class Cell:
    value: float | None
    interval: Sequence[float] | None = None
    p: float | None = None
    is_significant: bool = False
    is_best: bool = False


@dataclass(frozen=True)
class Comparison:
    metric_names: tuple[str, ...]
    pipelines: list[tuple[str, list[Cell]]]
    baselines: list[tuple[str, list[Cell]]]
    caption: str

    @classmethod
    def from_metrics(cls, metrics: Mapping[str, Record], answers: Sequence[Answer], method: str, alpha: float) -> Self:
        names, records = _select_metrics(answers), list(metrics.values())
        columns = [_build_column(name, records) for name in names]
        pipelines = [(pipeline, list(cells)) for pipeline, *cells in zip(metrics, *columns, strict=True)]
        baselines = [
            (baseline, [Cell(record.get(name)) for name in names])
            for baseline, record in _select_baselines(records[0], names)
        ]
        return cls(names, pipelines, baselines, " ".join(_build_caption(metrics, names, answers, method, alpha)))

    def to_records(self) -> list[Record]:
        """Return the unrounded values. A metric is followed by its interval and p-value if any row has them."""
        rows = [*self.pipelines, *self.baselines]
        columns: dict[str, Sequence[object]] = {"pipeline": [name for name, _ in rows]}
        for metric, *cells in zip(self.metric_names, *(cells for _, cells in rows), strict=True):
            columns[metric] = [cell.value for cell in cells]
            if any(cell.interval for cell in cells):
                bounds = (cell.interval or (None, None) for cell in cells)
                columns[f"{metric}_low"], columns[f"{metric}_high"] = zip(*bounds, strict=True)
            if any(cell.p is not None for cell in cells):
                columns[f"{metric}_p"] = [cell.p for cell in cells]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def to_latex(self) -> str:
        return self._render_template("comparison.tex.jinja", lambda text: text.translate(_LATEX_ESCAPES))

    def to_markdown(self) -> str:
        return self._render_template("comparison.md.jinja", lambda text: re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", text))

    def _render_template(self, name: str, escape: Callable[[str], str]) -> str:
        environment = Environment(
            loader=PackageLoader(__package__, "."),
            variable_start_string="<<",  # The default braces are ambiguous next to those of LaTeX.
            variable_end_string=">>",
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters["escape_markup"] = lambda text: escape(" ".join(text.split()))
        environment.filters["format_value"] = "{:z.3f}".format
        titles = [METRIC_TITLES[metric] for metric in self.metric_names]
        return environment.get_template(name).render(table=self, titles=titles)


def _select_metrics(answers: Sequence[Answer]) -> tuple[str, ...]:
    """Exclude the metrics of labels that were only derived from scores, and vice versa."""
    judgements = [answer.judgement for answer in answers if answer.judgement]
    if not any(judgement.has_score for judgement in judgements):
        return _LABEL_METRICS
    has_labels = any(judgement.has_label for judgement in judgements)
    return _LABEL_METRICS[:2] + _SCORE_METRICS[:2] if has_labels else _SCORE_METRICS


def _build_column(metric: str, records: Sequence[Record]) -> list[Cell]:
    """Values that are equal at three decimals tie for best."""
    rounded = [round(record[metric], 3) for record in records if record[metric] is not None]
    best = (min if metric == "rmse" else max)(rounded) if len(rounded) > 1 else None
    cells = []
    for record in records:
        value, test = record[metric], record.get(_TESTS[metric][0], {}) if metric in _TESTS else {}
        interval, is_best = record["intervals"].get(metric), value is not None and round(value, 3) == best
        cells.append(Cell(value, interval, test.get("p"), bool(test.get("significant")), is_best))
    return cells


def _select_baselines(record: Record, metric_names: Sequence[str]) -> Iterator[tuple[str, Record]]:
    if "accuracy" in metric_names:
        yield "most frequent label", {"accuracy": record["majority"]}
    if human := record["human"]:
        yield "second rater" + ("" if human["n"] == record["n"] else f" (n = {human['n']:,})"), human


def _build_caption(
    metrics: Mapping[str, Record], metric_names: Sequence[str], answers: Sequence[Answer], method: str, alpha: float
) -> Iterator[str]:
    (baseline_name, baseline), *others = metrics.items()
    question_count = len({answer.question for answer in answers})
    questions = "one question" if question_count == 1 else f"{question_count:,} questions"
    yield f"Agreement with the gold grades on {len(answers):,} answers to {questions}; {method}."
    for pipeline, record in metrics.items():
        if ungraded_count := len(answers) - record["n"]:
            yield f"The figures of {pipeline} leave out {ungraded_count:,} that it could not grade."
    if failure_count := baseline["n"] + baseline["failed"] - len(answers):
        yield f"{failure_count:,} more could not be analysed."
    if "accuracy_sd" in baseline:
        yield "Figures are means over the seeds; intervals and tests are those of the first seed."
    yield f"In brackets: 95% percentile intervals from {RESAMPLE_COUNT:,} bootstrap resamples of the answers."
    if others:
        tests = ", ".join(_TESTS[metric][1] for metric in metric_names if metric in _TESTS)
        caveat = "; not adjusted for multiple comparisons" if others[1:] else ""
        yield f"Bold: the best pipeline. *: differs from {baseline_name} at p < {alpha:g} ({tests}{caveat})."
