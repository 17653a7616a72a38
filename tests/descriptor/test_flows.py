from dataclasses import replace

import pytest
from descriptor.samples import (
    AllParameters,
    CountConsumer,
    CountMerger,
    LineMultiplier,
    MarkLister,
    MarkWriter,
    PhraseReader,
    PrefixRouter,
    TokenRouter,
    format_aggregate,
    format_capabilities,
    format_controller,
    format_primitive,
)
from toy_engines import (
    CALLS,
    Caser,
    Count,
    MajorityClassifier,
    Prediction,
    Splitter,
    UndeclaredReader,
    UpperCounter,
    run_flow,
)

from cas_pipeline.cas import Cas, copy_cas, read_provenance
from cas_pipeline.descriptor import load_pipeline
from cas_pipeline.engine import Inputs, Pipeline, Step
from cas_pipeline.engine.flow import Flow
from cas_pipeline.engine.slicing import sliced
from cas_pipeline.layers.assessment import GoldGrade
from cas_pipeline.layers.dkpro import POS, Token


def run_pipeline(pipeline, *texts):
    return run_flow(Flow(pipeline, "en"), [Cas(text, typesystem=pipeline.typesystem) for text in texts])


def test_a_controller_routes_each_cas(write_file):
    inner = format_aggregate(split=Splitter, case=Caser, after=format_controller(PrefixRouter))
    pipeline = load_pipeline(write_file(format_aggregate(inner=inner, last=AllParameters)))
    whole, part = run_pipeline(pipeline, "A b", "split: A b")
    assert [len(cas.select(POS)) for cas in (whole, part)] == [2, 0]
    assert [record.signature.key for record in read_provenance(part).records] == ["split"]


def test_a_controller_reads_the_output_of_its_delegates():
    steps = [TokenRouter(), Step("digits", Splitter(pattern=r"\d+")), Step("words", Splitter())]
    assert [[t.text for t in cas.select(Token)] for cas in run_pipeline(Pipeline(steps), "a 1", "a b")] == [
        ["1"],
        ["a", "b"],
    ]


@pytest.mark.parametrize(
    ("text", "code", "parameters"),
    [
        ("Caser: a", "missing-layer", {"missing": "Token", "key": "Caser", "writer": "Splitter"}),
        ("Spliter: a", "unknown-delegate", {"delegate": "Spliter", "suggestion": "Did you mean 'Splitter'?"}),
        ("AllParameters>" * 10_001 + "AllParameters:", "endless-route", {}),
    ],
    ids=["order", "key", "endless"],
)
def test_an_invalid_route_fails_the_document(raises_code, text, code, parameters):
    with raises_code(code, **parameters):
        run_pipeline(Pipeline([PrefixRouter(), Splitter(), Caser(), AllParameters()]), text)


def test_routed_steps_do_not_use_the_context_cache():
    pipeline = Pipeline([PrefixRouter(), AllParameters(), Step("q", Splitter(), {"_InitialView": "question"})])
    cases = [Cas(text, typesystem=pipeline.typesystem) for text in ("q:", "AllParameters:")]
    for cas in cases:
        cas.create_view("question", text="the same")
    assert [len(cas.get_view("question").select(Token)) for cas in run_flow(Flow(pipeline, "en"), cases)] == [2, 0]


def test_a_step_that_is_no_longer_routed_keeps_its_annotations_as_stale():
    (cas,) = run_pipeline(Pipeline([Splitter(), Caser()]), "Splitter: A")
    (result,) = run_flow(Flow(Pipeline([PrefixRouter(), Splitter(), Caser()]), "en"), [cas])
    assert [token.pos for token in result.select(Token)] == result.select(POS) != []
    assert read_provenance(result).get_origin(result.select(POS)[0]).stale


def test_controllers_before_and_after_a_learner():
    steps = [Step("a/router", PrefixRouter()), Step("a/split", Splitter()), MajorityClassifier()]
    steps += [Step("b/router", TokenRouter()), Step("b/count", UndeclaredReader())]
    pipeline = Pipeline(steps, inputs=Inputs(frozenset({GoldGrade.uima_name})))
    cases = [Cas(text, typesystem=pipeline.typesystem) for text in ("a b", "")]
    for cas in cases:
        cas.add(GoldGrade(label="good"))
    flow = Flow(pipeline, "en")
    jobs = flow.annotate(cases)
    for _ in range(2):
        flow.apply(jobs, flow.fit(jobs))
    assert [(len(cas.select(Prediction)), len(cas.select(Count))) for cas in cases] == [(1, 0), (1, 1)]


def test_the_capability_language_flow_selects_the_first_matching_delegate(write_file, raises_code):
    def format_splitter(*languages):
        languages_xml = "".join(f"<language>{language}</language>" for language in languages)
        outputs = (
            f"<outputs><type>{Token.uima_name}</type></outputs><languagesSupported>{languages_xml}</languagesSupported>"
        )
        return format_primitive(Splitter.get_import_name(), format_capabilities(outputs))

    delegates = {
        "de": format_splitter("de"),
        "any": format_splitter("x-unspecified"),
        "case": Caser,
        "count": UpperCounter,
    }
    capabilities = format_capabilities(f"<outputs><type>{Token.uima_name}</type><type>{POS.uima_name}</type></outputs>")
    file = write_file(format_aggregate(capabilities, flow_tag="capabilityLanguageFlow", **delegates))
    keys = [[step.key for step in load_pipeline(file, language=language).steps] for language in ("de-AT", "tr")]
    assert keys == [["de", "case"], ["any", "case"]]
    with raises_code("missing-language"):
        load_pipeline(file)


def test_multipliers_split_and_merge(write_file):
    pipeline = load_pipeline(write_file(format_aggregate(lines=LineMultiplier, split=Splitter, totals=CountMerger)))

    def process_documents(pipeline):
        return Flow(pipeline, "en").process_documents(
            [Cas(t, typesystem=pipeline.typesystem) for t in ("a b\nc", "d")], {}
        )

    parts = [
        [len(cas.select(Token)) for cas in cases] for cases, _ in process_documents(sliced(pipeline, until="split"))
    ]
    assert parts == [[2, 1], [1]]
    merged = [(cas.sofa_string, cas.select(Count)[0].number) for (cas,), _ in process_documents(pipeline)]
    assert merged == [("a b | c", 3), ("d", 1)]


def test_consumers_receive_only_successful_documents(tmp_path, raises_code):
    pipeline = Pipeline([LineMultiplier(), Splitter(), CountConsumer(file=tmp_path / "counts")])
    with raises_code("engine-failed", error="boom") as failure:
        run_pipeline(pipeline, "a", "boom")
    assert failure.value.step == "Splitter"
    run_pipeline(pipeline, "a b\nc")
    pipeline.complete_collection()
    assert (tmp_path / "counts").read_text() == "[2, 1]"


@pytest.mark.parametrize(
    ("steps", "code", "key"),
    [
        ([Splitter(), LineMultiplier(), Caser()], "layer-lost-in-multiplier", "Caser"),
        ([LineMultiplier(), MajorityClassifier()], "misplaced-step", "LineMultiplier"),
        ([PrefixRouter(), MajorityClassifier()], "misplaced-step", "MajorityClassifier"),
        ([Splitter(), CountConsumer(), Caser()], "misplaced-step", "CountConsumer"),
        ([Splitter(), PrefixRouter()], "misplaced-step", "PrefixRouter"),
        ([PhraseReader()], "misplaced-step", "PhraseReader"),
        ([MarkWriter(), MarkLister()], "unknown-index", "MarkLister"),
    ],
)
def test_the_check_rejects_a_misplaced_component(raises_code, steps, code, key):
    with raises_code(code, key=key):
        Pipeline(steps).check()


def format_indexes(priorities, kind="sorted", feature="rank"):
    lists = "".join(
        f"<priorityList><type>sample.{a}</type><type>sample.{b}</type></priorityList>" for a, b in priorities
    )
    key = f"<fsIndexKey><featureName>{feature}</featureName><comparator>reverse</comparator></fsIndexKey>"
    index = f"<label>ranked</label><typeName>sample.Mark</typeName><kind>{kind}</kind><keys>{key}</keys>"
    parts = f"<typePriorities>{lists}</typePriorities>"
    parts += f"<fsIndexes><fsIndexDescription>{index}</fsIndexDescription></fsIndexes>"
    return format_aggregate(parts, mark=MarkWriter, list=MarkLister)


@pytest.mark.parametrize(
    ("descriptor", "orders"),
    [
        (format_indexes([("Apple", "Zebra")]), "1231 1231 3211"),
        (format_indexes([("Zebra", "Apple")], "set"), "2131 2131 321"),
    ],
    ids=["sorted", "set"],
)
def test_priorities_and_indexes_order_the_structures(write_file, descriptor, orders):
    assert run_pipeline(load_pipeline(write_file(descriptor)), "abc")[0].select(Token)[0].id == orders


@pytest.mark.parametrize(
    ("descriptor", "code", "suggestion"),
    [
        (format_indexes([("Apple", "Zebra"), ("Zebra", "Apple")]), "priority-cycle", None),
        (format_indexes([("Aple", "Zebra")]), "unknown-type", "Did you mean 'sample.Apple'?"),
        (format_indexes([], feature="rang"), "unknown-index-key", "Did you mean 'rank'?"),
    ],
    ids=["cycle", "type", "feature"],
)
def test_invalid_priorities_and_indexes_are_rejected(write_file, raises_code, descriptor, code, suggestion):
    with raises_code(code, suggestion=suggestion):
        load_pipeline(write_file(descriptor))


NESTED = Pipeline([Step("pre/split", Splitter()), Step("pre/case", Caser()), Step("prefix", UpperCounter())])


def test_a_sliced_run_stops_and_resumes(raises_code):
    (partial_result,) = run_pipeline(sliced(NESTED, until="pre"), "Carry on Here")
    assert (len(partial_result.select(POS)), partial_result.select(Count)) == (3, [])
    rest = sliced(NESTED, "prefix")
    (result,) = run_flow(Flow(rest, "en"), [copy_cas(partial_result, rest.typesystem)])
    assert (result.select(Count)[0].number, CALLS["Splitter", "Carry on Here"]) == (2, 1)
    with raises_code("missing-layer", missing="Token.pos", key="prefix"):
        run_pipeline(rest, "never split")


def test_invalid_slices_are_rejected(raises_code):
    with raises_code("unknown-step", suggestion="Did you mean 'pre/split'?"):
        sliced(NESTED, "pre/spilt")
    with raises_code("reversed-slice"):
        sliced(NESTED, "prefix", "pre")
    with raises_code("slice-in-route"):
        sliced(replace(NESTED, steps=(Step("pre/router", PrefixRouter()), *NESTED.steps)), until="pre/split")
