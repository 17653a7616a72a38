"""The site's only use of `GradingSession`: grading, the plagiarism check and the XMI export."""

import shutil
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.grading.agreement import AgreementEstimate, estimate_agreement
from cas_pipeline.assessment.grading.prediction import GradePrediction
from cas_pipeline.assessment.grading.review import ReviewPolicy
from cas_pipeline.assessment.grading.target_agreement import parse_agreement
from cas_pipeline.cas import Cas, StringArray
from cas_pipeline.layers.assessment import Grade
lazy from cas_pipeline.assessment.data.documents import create_answer_cas
lazy from cas_pipeline.assessment.grading.session import GradingSession
lazy from cas_pipeline.assessment.outputs.xmi_directory import XMI_DIRECTORY, AnswerXmiWriter
lazy from cas_pipeline.batch.inputs import SerializedCas
lazy from cas_pipeline.descriptor import load_pipeline
lazy from cas_pipeline.io.outputs import open_output_directory
lazy from cas_pipeline.reuse.plagiarism import PlagiarismResult, check_answers


class GradingConfig(NamedTuple):
    language: str
    pipeline: str
    resources: tuple[tuple[str, Path], ...] = ()
    """Pairs of a resource name and a file. Each is bound only if the pipeline uses a resource of that name."""
    agreement: float | None = None


class GradingResult(NamedTuple):
    predictions: list[GradePrediction]
    estimate: AgreementEstimate | None
    """None if the pipeline has no calibrated confidence."""


@lru_cache(maxsize=16)
def _get_session(config: GradingConfig) -> GradingSession:
    pipeline = load_pipeline(config.pipeline, language=config.language)
    used_names = {step.get_resource_name(key) for step in pipeline.steps for key in step.engine.get_resources()}
    bindings = {name: file for name, file in config.resources if name in used_names}
    session = GradingSession(pipeline, config.language, {"bind": bindings})
    # Every exam has a target, whereas the option is an error for a pipeline without a stopping rule.
    session.agreement = parse_agreement(config.agreement)
    return session


def grade_answers(config: GradingConfig, answers: Sequence[Answer], predict_graded: bool) -> GradingResult:
    session = _get_session(config)
    predictions = session.grade_answers(answers, predict_graded=predict_graded)
    return GradingResult(predictions, estimate_agreement(answers, predictions) if session.has_stopping_rule else None)


def find_plagiarism(language: str, answers: Sequence[Answer]) -> PlagiarismResult:
    return check_answers(_get_session(GradingConfig(language, "plagiarism")), answers)


def export_xmi(config: GradingConfig, answers: Sequence[Answer], predictions: Sequence[GradePrediction]) -> bytes:
    """Return a ZIP archive with recomputed layers and the stored `predictions`, which may predate later corrections."""
    results = _get_session(config).grade_to_cas(answers)
    with TemporaryDirectory() as temporary, open_output_directory(temporary, "export") as output:
        (directory := output.path / XMI_DIRECTORY).mkdir()
        writer = AnswerXmiWriter(output, answers)
        for answer, prediction in zip(answers, predictions, strict=True):
            result = results[answer.id]
            cas = result.load() if isinstance(result, SerializedCas) else create_answer_cas(answer, config.language)
            _replace_grade(cas, prediction, answer.max_score)
            writer.write(answer, SerializedCas.from_cas(answer.id, cas))
        return Path(shutil.make_archive(str(directory), "zip", directory)).read_bytes()


def _replace_grade(cas: Cas, prediction: GradePrediction, max_score: float) -> None:
    recomputed_grades = cas.select(Grade)
    for grade in recomputed_grades:
        cas.remove(grade)
    if prediction.score is not None:
        grade = Grade(
            target=recomputed_grades[0].target if recomputed_grades else None,
            label=prediction.label or None,
            share=prediction.score / max_score,
            confidence=prediction.confidence or 0.0,
            diagnosis=prediction.diagnosis or None,
            missing=StringArray(prediction.missing.split("; ") if prediction.missing else []),
            kind=prediction.kind or None,
            evidence=prediction.evidence or None,
        )
        cas.add(ReviewPolicy().mark_grade(grade, previous=prediction.review_reason))
