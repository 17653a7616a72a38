from pathlib import Path

import pytest
from descriptor.samples import (
    AllParameters,
    CountConsumer,
    LineMultiplier,
    MarkLister,
    MarkWriter,
    PhraseReader,
    PrefixRouter,
    TokenRouter,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from toy_engines import Caser, Linker, Splitter

from cas_pipeline.cas.descriptions import FeatureDescription, TypeDescription
from cas_pipeline.descriptor import check_syntax, generate_engine_descriptor, load_pipeline, pipeline_descriptor
from cas_pipeline.engine import Inputs, Pipeline, Step
from cas_pipeline.engine.indexes import Index, Indexes, IndexKey

TEXT = st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"], include_characters="\n\r\t"))
FLOATS = st.floats(allow_nan=False)
ENGINES = st.builds(
    AllParameters,
    text=TEXT,
    number=st.integers(),
    share=FLOATS,
    flag=st.booleans(),
    size=st.just("all") | st.integers(),
    limit=st.none() | st.integers(),
    file=st.none() | st.sampled_from([Path("a b/c.txt"), Path("/d")]),
    names=st.lists(TEXT, max_size=3).map(tuple),
    weights=st.lists(FLOATS, max_size=3),
)
INDEXES = Indexes(
    (("sample.Zebra", "sample.Apple"),), (Index("ranked", "sample.Mark", "set", (IndexKey("rank", True), IndexKey())),)
)
PIPELINES = [
    Pipeline([], "empty"),
    Pipeline([AllParameters(number=2**40, share=float("inf"), limit=None, text=" ")], "extremes"),
    Pipeline(
        [
            Step("q/split", Splitter(), {"_InitialView": "prompt"}),
            Splitter(),
            Step("link", Linker(), {"question": "prompt"}),
            Step("a", AllParameters(), resources={"words": "bound"}),
            Step("b", AllParameters(), resources={"words": "unbound"}),
        ],
        "views",
        Inputs(frozenset({"own.Thing", "own.Thing:size"}), frozenset({"prompt", "not used"})),
        (TypeDescription("own.Thing", features=(FeatureDescription("size", "uima.cas.Float"),)),),
        {"bound": "a_model"},
    ),
    Pipeline(
        [
            Step("router", PrefixRouter()),
            Step("x/y/router", TokenRouter(), {"_InitialView": "target"}),
            Step("x/y/split", Splitter(), {"_InitialView": "target"}),
            Step("x/y/engine", AllParameters().with_locations(words="a_model")),
            Splitter(),
            Linker(),
        ],
        "routes",
    ),
    Pipeline([LineMultiplier(), Splitter(), Caser(), CountConsumer()], "roles"),
    Pipeline([MarkWriter(), MarkLister()], "indexes", indexes=INDEXES),
    load_pipeline("comic"),
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(ENGINES)
def test_parameters_read_back_exactly(write_file, engine):
    assert load_pipeline(write_file(pipeline_descriptor(Pipeline([engine])))).steps[0].engine == engine


@pytest.mark.parametrize("pipeline", PIPELINES, ids=lambda pipeline: pipeline.name)
def test_pipelines_read_back_equal(write_file, pipeline):
    file = write_file(pipeline_descriptor(pipeline), f"{pipeline.name}.xml")
    assert load_pipeline(file, registered_only=True, modules=["toy_engines", "descriptor"]) == pipeline
    assert check_syntax(file) == []


def test_java_accepts_the_generated_descriptors(write_file, uima_check, tmp_path):
    for file in (Path(__file__).parents[2] / "typesystem").glob("*.xml"):
        write_file(file.read_bytes(), f"cas_pipeline/typesystem/{file.name}")
    files = [write_file(pipeline_descriptor(pipeline), f"{pipeline.name}.xml") for pipeline in PIPELINES]
    files += [
        write_file(generate_engine_descriptor(engine), f"{engine.__name__}.xml")
        for engine in (AllParameters, Linker, PrefixRouter, PhraseReader, LineMultiplier)
    ]
    assert uima_check("descriptor", tmp_path, *files) == []


def test_characters_that_xml_forbids_are_rejected(raises_code):
    with raises_code("invalid-xml-character"):
        pipeline_descriptor(Pipeline([AllParameters(text="\x00")]))
