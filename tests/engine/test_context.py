from hypothesis import given
from hypothesis import strategies as st
from toy_engines import CALLS, Caser, Link, Linker, RepetitionMarker, Splitter, run_flow

from cas_pipeline import process
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Pipeline, Step
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.assessment import Given
from cas_pipeline.layers.dkpro import Token

ON_QUESTION = {"_InitialView": "question"}
STEPS = [Splitter(), Step("q", Splitter(), ON_QUESTION), Step("q case", Caser(), ON_QUESTION), Linker()]


def create_document(answer, question):
    cas = Cas(answer, "en", Pipeline(STEPS).typesystem)
    cas.create_view("question", text=question)
    return cas


def test_a_question_is_analysed_once_across_batches():
    CALLS.clear()
    flow = Flow(Pipeline(STEPS), "en")
    texts = [("Anna", "who sings"), ("Bo sings", "who sings"), ("now", "when")]
    run_flow(flow, [create_document(answer, question) for answer, question in texts])
    [last] = run_flow(flow, [create_document("sings", "who sings")])
    assert CALLS["Splitter", "who sings"] == CALLS["Caser", "who sings"] == 1
    assert last.select(Link)[0].questionToken is last.get_view("question").select(Token)[1]


def test_the_results_of_process_share_nothing():
    first, second = process(Pipeline(STEPS), [create_document("a", "who sings"), create_document("b", "who sings")])
    first.get_view("question").select(Token)[0].pos.PosValue = "edited"
    assert second.get_view("question").select(Token)[0].pos.PosValue == "lower"


def test_answer_specific_edits_of_the_context_are_not_shared():
    first, second = process(
        Pipeline([*STEPS, RepetitionMarker()]),
        [create_document("sings", "who sings"), create_document("Bo", "who sings")],
    )
    assert [token.id for token in first.get_view("question").select(Token)] == [None, "repeated"]
    assert [token.id for token in second.get_view("question").select(Token)] == [None, None]
    assert second.get_view("question").select(Given) == []


def test_a_question_with_input_tokens_has_its_own_cache_entry():
    tokenized = create_document("who sings", "who sings")
    tokenized.get_view("question").add(Token(0, 9))
    plain, corrected = process(Pipeline(STEPS), [create_document("a", "who sings"), tokenized])
    assert [len(cas.get_view("question").select(Token)) for cas in (plain, corrected)] == [2, 1]


def test_a_failure_leaves_no_partial_result_in_the_cache(raises_code):
    flow = Flow(Pipeline(STEPS), "en")
    with raises_code("engine-failed", error="boom"):
        run_flow(flow, [create_document("a", "who sings"), create_document("b", "boom")])
    [cas] = run_flow(flow, [create_document("a", "who sings")])
    assert [token.pos.PosValue for token in cas.get_view("question").select(Token)] == ["lower", "lower"]


words = st.lists(st.sampled_from(["Anna", "sings", "who", "😀"]), max_size=3).map(" ".join)


@given(st.lists(st.tuples(words, words), max_size=6), st.booleans())
def test_the_cache_changes_no_result(pairs, edits_context):
    pipeline = Pipeline([*STEPS, RepetitionMarker()] if edits_context else STEPS)
    batched = process(pipeline, [create_document(*pair) for pair in pairs])
    separate = [process(pipeline, [create_document(*pair)])[0] for pair in pairs]
    assert [cas.to_xmi() for cas in batched] == [cas.to_xmi() for cas in separate]
