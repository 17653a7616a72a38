"""Engine parameters, the static check, and the validation of documents."""

from toy_engines import Caser, Count, Linker, Splitter, UpperCounter

from cas_components.context.givenness import Givenness
from cas_components.grading.memory_based import MemoryBasedGrader
from cas_pipeline import process
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Inputs, Pipeline, Step, Writes
from cas_pipeline.engine.registry import find_engine
from cas_pipeline.layers.dkpro import Token


def test_a_pipeline_writes_a_custom_type():
    [cas] = process(Pipeline([Splitter(), Caser(), UpperCounter()]), ["Anna meets Bo"], "en")
    tags = [(token.text, token.pos.PosValue) for token in cas.select(Token)]
    assert tags == [("Anna", "upper"), ("meets", "lower"), ("Bo", "upper")]
    assert cas.select("toy.Count")[0].number == 2


def test_parameters_are_validated_at_construction(raises_code):
    with raises_code("unknown-parameter", parameter="ignorecase", suggestion="Did you mean 'ignore_case'?"):
        Givenness(ignorecase=True)
    with raises_code("invalid-parameter", engine="MemoryBasedGrader", parameter="k", value=0):
        MemoryBasedGrader(k=0)


def test_the_check_suggests_an_engine_for_an_unwritten_layer(raises_code):
    with raises_code("unwritten-layer", key="UpperCounter", layer="Token.pos") as raised:
        Pipeline([Splitter(), UpperCounter()]).check()
    assert "SpacyTagger" in raised.value.errors[0].parameters["engines"]


def test_the_check_names_a_writer_that_runs_too_late(raises_code):
    with raises_code("unwritten-layer", key="Caser", later_writer="Splitter"):
        Pipeline([Caser(), Splitter()]).check()


def test_layers_are_checked_by_view(raises_code):
    with raises_code("unwritten-layer", layer="Token in the view 'question'"):
        Pipeline([Splitter(), Linker()]).check()
    question_splitter = Step("question", Splitter(), {"_InitialView": "prompt"})
    Pipeline([Splitter(), question_splitter, Step("linker", Linker(), {"question": "prompt"})]).check()


def test_the_check_depends_on_the_language(raises_code):
    class GermanicSplitter(Splitter):
        languages = ("de", "en")

    Pipeline([GermanicSplitter()]).check("de")
    with raises_code("unsupported-language", language="fr", languages="de, en"):
        Pipeline([GermanicSplitter()]).check("fr")


def test_declared_inputs_are_verified_for_each_document(raises_code):
    pipeline = Pipeline([Caser()], inputs=Inputs(frozenset({Token.uima_name})))
    tokenized = Cas("Anna")
    tokenized.add(Token(0, 4))
    assert process(pipeline, [tokenized], "en")[0].select(Token)[0].pos.PosValue == "upper"
    assert tokenized.select(Token)[0].pos is None
    with raises_code("missing-layer", missing="Token", key="Caser"):
        process(pipeline, ["Anna"], "en")


def test_a_step_is_skipped_if_its_view_is_absent():
    [cas] = process(Pipeline([Step("text", Splitter(), {"_InitialView": "text"})]), ["Anna"], "en")
    assert cas.select(Token) == []


def test_a_language_conflict_is_an_error(raises_code):
    with raises_code("language-conflict", document_language="de", language="en"):
        process(Pipeline([Splitter()]), [Cas("Haus", "de-AT")], "en")


def test_a_span_outside_the_text_is_rejected(raises_code):
    class LongSpanWriter(Engine):
        tokens = Writes(Token, Count)

        def process(self, cas):
            self.tokens.add(cas, Token(0, 99))

    with raises_code("engine-failed", key="LongSpanWriter", exception="ValueError") as raised:
        process(Pipeline([LongSpanWriter()]), ["Anna"], "en")
    assert "4 characters" in raised.value.parameters["error"]


def test_unknown_names_get_a_suggestion(raises_code):
    with raises_code("unknown-engine", suggestion="Did you mean 'Givenness'?"):
        find_engine("giveness")
    with raises_code("unknown-resource", resource="wordnet"):
        Pipeline([Splitter()]).bind(wordnet="x")
