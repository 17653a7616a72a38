"""The conformance suite detects each type of fault."""

from itertools import count

import pytest
import toy_engines as toy

from cas_pipeline.conformance import conformance
from cas_pipeline.engine import Engine, Pipeline, Writes

CALL_NUMBERS = count()


class CallCounter(Engine):
    """Keeps state between CASes."""

    counts = Writes(toy.Count)

    def process(self, cas):
        self.counts.add(cas, toy.Count(next(CALL_NUMBERS)))


def list_faults(*engines, hash_seeds=()):
    return conformance(Pipeline([engine() for engine in engines]), ["Anna sings", "so does Bo"], "en", hash_seeds)


def test_conforming_engines_have_no_faults():
    assert list_faults(toy.Splitter, toy.Caser, toy.UpperCounter) == []


@pytest.mark.parametrize(
    ("engines", "fault"),
    [
        ((toy.Splitter, toy.UndeclaredWriter), "writes or changes a layer that it does not declare"),
        ((toy.Splitter, toy.UndeclaredReader), "reads a layer that it does not declare"),
        ((toy.BatchCounter,), "gives a result that depends on other documents"),
        ((toy.AttributeWriter, toy.AttributeReader), "gives another result when its input has been through XMI"),
    ],
)
def test_each_fault_is_attributed_to_its_step(engines, fault):
    assert list_faults(*engines) == [f"{engines[-1].__name__} {fault}"]


def test_state_between_cases_is_detected():
    assert "CallCounter gives a result that depends on other documents" in list_faults(CallCounter)


@pytest.mark.slow
def test_a_dependence_on_the_hash_seed_is_detected():
    pipeline = Pipeline([toy.Splitter(), toy.Caser(), toy.TextHasher()])
    assert conformance(pipeline, ["Anna sings"], "en") == ["TextHasher gives another result under another hash seed"]


def test_an_empty_document_is_always_tested():
    [fault] = list_faults(toy.Splitter, toy.FirstTokenReader)
    assert fault.startswith("FirstTokenReader fails on a document or on an empty one: IndexError")


def test_an_empty_list_of_documents_tests_no_engine():
    [fault] = conformance(Pipeline([toy.Splitter()]), [], "en", hash_seeds=())
    assert fault == "Splitter writes nothing on these documents, so it has not been tested"


def test_an_engine_must_be_documented_and_exercised():
    assert list_faults(toy.UndocumentedEngine) == [
        "UndocumentedEngine has no docstring",
        "UndocumentedEngine does not document its parameter threshold",
        "UndocumentedEngine writes nothing on these documents, so it has not been tested",
    ]
