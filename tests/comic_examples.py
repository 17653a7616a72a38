"""Runs answers through a built-in pipeline, up to its grader."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import ComicFeatures, FeatureSet

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "leseverstehen.csv"


def create_answer(answer, target, question="", text="", annotated=""):
    """`target` is one text or a list of them, and `annotated` the id of a target, counted from "1"."""
    texts = [target] if isinstance(target, str) else target
    targets = tuple(Target(str(number), target_text) for number, target_text in enumerate(texts, 1))
    return Answer("1", Question(question, targets, text), answer, target_id=annotated)


@cache
def _load_flow(pipeline_name, language, settings, bindings):
    pipeline = load_pipeline(pipeline_name, settings=dict(settings), bind=dict(bindings))
    grader_index = pipeline.steps.index(pipeline.learners[-1])
    return Flow(replace(pipeline, steps=pipeline.steps[:grader_index]), language)


def analyze_answers(pipeline_name, answers, language="de", settings=None, bind=None, training_count=None):
    """Return the CASes as they reach the grader. tf.idf is fitted on the first `training_count` answers, or on all."""
    flow = _load_flow(pipeline_name, language, frozendict(settings or {}), frozendict(bind or {}))
    jobs = flow.annotate([create_answer_cas(answer, language) for answer in answers])
    flow.apply(jobs, flow.fit(jobs[:training_count]))
    return [job.cas for job in jobs]


def analyze_answer(answer, target, question="", language="de", text="", annotated="", **options):
    return analyze_answers("comic", [create_answer(answer, target, question, text, annotated)], language, **options)[0]


def analyze_weighted(answer, target, question="", language="de", settings=None):
    return analyze_answers("comic-weighted", [create_answer(answer, target, question)], language, settings)[0]


def get_alignments(cas, layer=TokenAlignment):
    return [(link.answerUnit.text, link.targetUnit.text, link.evidence) for link in cas.select(layer)]


def get_comic_features(cas):
    [feature_set] = cas.select(ComicFeatures)
    return dict(zip(feature_set.names, feature_set.values, strict=True))


def get_all_features(cas):
    feature_sets = cas.select(FeatureSet)
    return {name: value for row in feature_sets for name, value in zip(row.names, row.values, strict=True)}


def get_covered_texts(cas, layer, view="_InitialView"):
    return [annotation.text for annotation in cas.get_view(view).select(layer)]
