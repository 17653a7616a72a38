"""A group of pipelines runs each common step once."""

from additive_engines import Gazetteer, list_entities
from toy_engines import CALLS, Caser, Splitter

from cas_pipeline.cas import Cas
from cas_pipeline.engine import Pipeline
from cas_pipeline.engine.sharing import PipelineGroup
from cas_pipeline.layers.dkpro import Token


def test_common_steps_run_once_and_each_head_has_its_own_output():
    patterns = ("Merkel", "Berlin", "Merkel")
    group = PipelineGroup([Pipeline([Splitter(), Gazetteer(pattern=pattern)]) for pattern in patterns])
    CALLS.clear()
    [first], [second] = group.annotate([Cas("Merkel in Berlin")], "en")
    assert (group.head_indices, CALLS["Splitter", "Merkel in Berlin"]) == ([0, 1, 0], 1)
    assert (list_entities(first.cas), list_entities(second.cas)) == ([("Merkel", "PER")], [("Berlin", "PER")])
    assert first.cas.select(Token) == second.cas.select(Token) != []


def test_there_is_no_trunk_if_a_head_modifies_its_structures():
    assert PipelineGroup([Pipeline([Splitter()]), Pipeline([Splitter(), Caser()])]).trunk is None
