import pytest
from toy_engines import MajorityClassifier, Prediction

from cas_pipeline import process
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Inputs, Pipeline, Step
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.assessment import GoldGrade

GOLD = Inputs(frozenset({GoldGrade.uima_name}))


def annotate_labels(steps, labels):
    flow, cases = Flow(Pipeline(steps, inputs=GOLD), "en"), []
    for label in labels:
        cases.append(Cas("text", "en", flow.pipeline.typesystem))
        cases[-1].add(GoldGrade(label))
    return flow, flow.annotate(cases)


def list_predictions(jobs):
    return ["".join(prediction.label for prediction in job.cas.select(Prediction)) for job in jobs]


def test_each_state_replaces_the_layer_of_the_previous_state():
    flow, jobs = annotate_labels([MajorityClassifier()], "aabbb")
    flow.apply(jobs, flow.fit(jobs[:2]))
    assert list_predictions(jobs) == list("aaaaa")
    flow.apply(jobs, flow.fit(jobs))
    assert list_predictions(jobs) == list("bbbbb")


@pytest.mark.parametrize("learner_count", [1, 2])
def test_leaving_one_out_hides_its_own_label(learner_count):
    flow, jobs = annotate_labels([Step(str(key), MajorityClassifier()) for key in range(learner_count)], "aabb")
    flow.apply_left_out(jobs)
    assert list_predictions(jobs) == [label * learner_count for label in "bbaa"]


def test_running_never_fits(raises_code):
    with raises_code("missing-model"):
        process(Pipeline([MajorityClassifier()], inputs=GOLD), ["text"], "en")
    flow, jobs = annotate_labels([MajorityClassifier()], "a")
    with raises_code("missing-model"):
        flow.apply(jobs, {})
