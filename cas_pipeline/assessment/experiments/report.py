"""The HTML report of an evaluation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from cas_pipeline.assessment.data.answers import Answer, Judgement
from cas_pipeline.assessment.experiments import charts
from cas_pipeline.assessment.experiments.comparison import METRIC_TITLES
from cas_pipeline.assessment.experiments.extractors import RETRIEVAL_METRICS
from cas_pipeline.assessment.experiments.metrics import HUMAN_RATERS, compute_student_totals
from cas_pipeline.assessment.experiments.trial import Record, Trial
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.reports import render_report

_MAX_DETAILED_PIPELINES = 4
_MAX_ERRORS = 10

type _Result = tuple[Answer, Judgement, GradePrediction]


def write_report(
    path: Path, trials: Sequence[Trial], seed: int, metrics: Mapping[str, Record], **context: object
) -> None:
    """Write the report, with details for the first pipeline and the most accurate others."""
    ranked = sorted(trials[1:], key=lambda trial: -(metrics[trial.name]["accuracy"] or 0))
    detailed = [trial for trial in trials if trial is trials[0] or trial in ranked[: _MAX_DETAILED_PIPELINES - 1]]
    confusions = {
        trial.name: Counter((gold.label, result.label) for _, gold, result in trial.iter_results() if result.label)
        for trial in detailed
    }
    render_report(
        "evaluation.html",
        path,
        package=__package__,
        charts=charts,
        metric_titles=METRIC_TITLES,
        retrieval_titles=RETRIEVAL_METRICS,
        human_raters=HUMAN_RATERS,
        metrics=metrics,
        confusions=confusions,
        labels=sorted({label for counts in confusions.values() for pair in counts for label in pair}),
        errors={trial.name: _select_worst_errors(trial) for trial in detailed},
        curves={trial.name: curve for trial in detailed if len(curve := trial.compute_learning_curve(seed)) > 1},
        student_totals={trial.name: compute_student_totals(trial) for trial in detailed},
        simulation_panels=_group_simulated_draws(metrics),
        **context,
    )


def _group_simulated_draws(metrics: Mapping[str, Record]) -> dict[str, dict[str, list[Record]]]:
    """Return the draws by class size and pipeline."""
    panels: dict[str, dict[str, list[Record]]] = {}
    for name, record in metrics.items():
        for result in record["simulation"]["classes"] if "simulation" in record else ():
            panels.setdefault(f"{result['size']} answers to a question", {})[name] = result["draws"]
    return panels


def _select_worst_errors(trial: Trial) -> list[_Result]:
    """Return the results with a wrong label and the largest score error, weighted by confidence."""

    def compute_severity(result: _Result) -> float:
        answer, gold, prediction = result
        return (abs((prediction.score or 0) - gold.score) / answer.max_score + 0.1) * (prediction.confidence or 0)

    errors = [(answer, gold, result) for answer, gold, result in trial.iter_results() if gold.label != result.label]
    return sorted(errors, key=compute_severity, reverse=True)[:_MAX_ERRORS]
