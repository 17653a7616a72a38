"""Provenance per annotation: what a run keeps, recomputes and reports result edits outside a pipeline."""

from pathlib import Path

import pytest
from additive_engines import Gazetteer, list_authors, list_content, reload_with_cassis, run_steps
from hypothesis import given
from hypothesis import strategies as st
from toy_engines import CALLS, Caser, Count, Link, Linker, Splitter, UpperCounter

from cas_pipeline import UserError, grade, process
from cas_pipeline.cas import Cas, copy_cas, load_cas, read_provenance, save_cas, save_typesystem, write_xmi
from cas_pipeline.descriptor import load_pipeline
from cas_pipeline.engine import Pipeline, Step
from cas_pipeline.engine.slicing import sliced
from cas_pipeline.layers.assessment import Grade, Target, TargetGrade
from cas_pipeline.layers.dkpro import POS, ROOT, Chunk, Dependency, Lemma, NamedEntity, Sentence, Token
from cas_pipeline.layers.origin import Provenance
from cas_pipeline.notes import collect_notes

RELEASED_XMI = Path(__file__).parents[1] / "released/0.1.0/xmi/002.xmi"
PREPROCESS = load_pipeline("preprocess")
PIPELINE = Pipeline([Splitter(), Caser(), UpperCounter()])


def rerun_pipeline(cas, pipeline=PIPELINE):
    """Run `pipeline` on `cas` after a round trip through cassis. Also return the names of the engines that ran."""
    CALLS.clear()
    return process(pipeline, [reload_with_cassis(cas)])[0], sorted({engine for engine, _ in CALLS})


@pytest.fixture
def cas():
    return process(PIPELINE, ["New York sleeps"], "en")[0]


def join_new_york(cas):
    new, york, _ = cas.select(Token)
    cas.remove(york)
    new.end = york.end


def test_an_annotation_names_its_engine(cas):
    assert read_provenance(cas).get_origin(cas.select(Count)[0]) == ("engine", "toy_engines.UpperCounter", False, ())


def test_an_unchanged_document_is_not_modified(cas):
    result, engines = rerun_pipeline(cas)
    assert engines == []
    assert result.to_xmi() == cas.to_xmi()


def test_a_corrected_token_is_kept_and_its_dependents_are_recomputed(cas):
    assert cas.select(Count)[0].number == 2
    join_new_york(cas)
    result, engines = rerun_pipeline(cas)
    assert engines == ["Caser", "UpperCounter"]
    assert [tag.text for tag in result.select(POS)] == ["New York", "sleeps"]
    assert [count.number for count in result.select(Count)] == [1]
    assert (list_authors(result, Token), list_authors(result, POS)) == (["unknown", "engine"], ["engine"] * 2)
    assert rerun_pipeline(result)[1] == []


def test_a_corrected_tag_survives_other_settings(cas):
    cas.select(POS)[2].PosValue = "upper"
    result, _ = rerun_pipeline(cas, Pipeline([Splitter(pattern=r"\w+"), Caser(), UpperCounter()]))
    assert [tag.PosValue for tag in result.select(POS)] == ["upper"] * 3
    assert list_authors(result, POS) == ["engine", "engine", "unknown"]
    assert [token.pos for token in result.select(Token)] == result.select(POS)


def test_other_settings_recompute_the_layer(cas):
    result, engines = rerun_pipeline(cas, Pipeline([Splitter(pattern=r"\w\w"), Caser(), UpperCounter()]))
    assert engines == ["Caser", "Splitter", "UpperCounter"]
    assert [token.text for token in result.select(Token)] == ["Ne", "Yo", "rk", "sl", "ee", "ps"]


def test_stale_annotations_stay_until_a_pipeline_has_their_step(cas):
    join_new_york(cas)
    result, _ = rerun_pipeline(cas, Pipeline([Splitter()]))
    provenance = read_provenance(result)
    assert [provenance.get_origin(annotation).stale for annotation in result.select(POS) + result.select(Count)] == [
        True
    ] * 4
    assert result.select(Provenance)[0].staleLayers == f"_InitialView/{POS.uima_name};_InitialView/toy.Count"
    recomputed, engines = rerun_pipeline(result)
    assert (engines, recomputed.select(Provenance)[0].staleLayers) == (["Caser", "UpperCounter"], None)


def test_the_layer_of_another_tool_is_used_and_not_duplicated():
    tokenized = Cas("New York sleeps", "en")
    tokenized.add_all([Token(0, 8), Token(9, 15)])
    result, engines = rerun_pipeline(tokenized)
    assert engines == ["Caser", "UpperCounter"]
    assert len(result.select(Token)) == 2
    assert list_authors(result, Token) == ["unknown"] * 2


def test_a_layer_that_a_person_has_emptied_stays_empty(cas):
    cas.remove(cas.select(Count)[0])
    assert rerun_pipeline(cas)[0].select(Count) == []


def test_engine_tokens_are_kept_while_an_external_relation_refers_to_them(cas):
    new, york, _ = cas.select(Token)
    cas.add(Dependency(new.begin, new.end, york, new, "compound"))
    result, _ = rerun_pipeline(cas, Pipeline([Splitter(pattern=r"\w\w"), Caser(), UpperCounter()]))
    assert result.select(Dependency)[0].Governor is result.select(Token)[1]


def test_a_changed_link_counts_as_an_edit_but_a_changed_target_does_not():
    pipeline = Pipeline([Splitter(), Step("q", Splitter(), {"_InitialView": "question"}), Linker()])
    document = Cas("sings", "en")
    document.create_view("question", text="who sings")
    shortened, relinked = process(pipeline, [document, document])
    shortened.get_view("question").select(Token)[1].end -= 1
    assert rerun_pipeline(shortened, pipeline)[0].select(Link) == []
    relinked.select(Link)[0].questionToken = relinked.get_view("question").select(Token)[0]
    result, _ = rerun_pipeline(relinked, pipeline)
    assert (result.select(Link)[0].questionToken.text, list_authors(result, Link)) == ("who", ["unknown"])


def test_splitting_a_sentence_deletes_nothing_and_is_reported(command):
    [cas] = process("preprocess", ["The children played and the dog slept."], "en")
    [sentence] = cas.select(Sentence)
    cas.remove(sentence)
    cas.add_all([Sentence(0, 19), Sentence(20, sentence.end)])
    with collect_notes() as notes:
        result = run_steps(reload_with_cassis(cas), Gazetteer(pattern="dog"))
    assert set(list_content(cas)) < set(list_content(result))
    assert "Stale annotations in 1 document: Chunk, Dependency, Lemma, POS." in notes.format_lines()[0]
    save_cas(result, "in/a.xmi")
    status, output = command("run preprocess in --out out")
    assert (status, "Existing layers kept in 1 document: Sentence." in output, "Stale" in output) == (0, True, False)
    assert [root.text for root in load_cas("out/a.xmi").select(ROOT)] == ["played", "slept"]


def test_the_summary_counts_documents_and_replace_recomputes_a_kept_layer(command):
    for name in "ab":
        cas = Cas("New York sleeps", "en")
        cas.add_all([Token(0, 8), Token(9, 15), Sentence(0, 15)])
        save_cas(cas, f"in/{name}.xmi")
    Path("in/c.txt").write_text("Paris wakes")
    _, output = command("run preprocess in --language en --out out")
    assert "Steps skipped in 2 documents, because their layers exist: segmenter." in output
    assert "Existing layers kept in 2 documents: Sentence, Token." in output
    assert command("run preprocess in --language en --out out --replace Token")[0] == 0
    assert [token.pos.text for token in load_cas("out/a.xmi").select(Token)] == ["New", "York", "sleeps"]
    status, output = command("run preprocess in --language en --out out --replace Tokens")
    assert (status, "Did you mean 'Token'?" in output) == (2, True)


def test_filled_tags_are_distinguished_from_those_of_an_annotator():
    cas = Cas("Die Kinder spielen")
    cas.add(POS(4, 10, "NE"))
    [first] = process("preprocess", [cas], "de")
    first.select(Lemma)[0].value = "die"
    first.select(Sentence)[0].id = "s1"
    [second] = process("preprocess", [reload_with_cassis(first)])
    assert list_authors(first, POS) == list_authors(second, POS) == ["engine", "unknown", "engine"]
    assert [token.pos.PosValue for token in second.select(Token)] == ["ART", "NE", "VVFIN"]
    assert [token.lemma.value for token in second.select(Token)] == ["die", "Kind", "spielen"]


def test_correcting_one_dependency_keeps_the_rest_of_the_parse():
    [cas] = process("preprocess", ["The children played."], "en")
    cas.select(Dependency)[0].DependencyType = "poss"
    [result] = process("preprocess", [reload_with_cassis(cas)])
    assert list_content(result) == list_content(cas)
    assert list_authors(result, Dependency) == ["unknown", "engine", "engine", "engine"]


def test_external_chunks_get_no_second_set():
    cas = Cas("The children played")
    cas.add(Chunk(13, 19, "VP"))
    assert [chunk.chunkValue for chunk in process("preprocess", [cas], "en")[0].select(Chunk)] == ["VP"]


@given(st.text("Ab ä.\n\t\r😀\x07\u00a0<&", max_size=20))
def test_saving_with_another_tool_changes_no_provenance(text):
    [cas] = process(PREPROCESS, [text], "en")
    [result] = process(Pipeline([]), [reload_with_cassis(cas)])
    provenance = read_provenance(result)
    origins = {
        provenance.get_origin(annotation)[::2]
        for layer in (Token, Lemma, Dependency)
        for annotation in result.select(layer)
    }
    assert origins <= {("engine", False)}


def test_annotations_of_a_type_that_the_type_system_lacks_keep_their_provenance(cas, tmp_path):
    save_cas(cas, tmp_path / "a.xmi")
    save_cas(run_steps(load_cas(tmp_path / "a.xmi"), Gazetteer(pattern="York")), tmp_path / "a.xmi")
    save_typesystem(cas.typesystem, tmp_path / "TypeSystem.xml")
    assert list_authors(load_cas(tmp_path / "a.xmi"), Count) == ["engine"]


@pytest.mark.parametrize(
    ("feature", "value", "message"),
    [
        ("steps", "2AAAA", "damaged"),
        ("hashes", "0A;", "damaged"),
        ("hashes", None, "damaged"),
        ("steps", "9", "Upgrade"),
    ],
)
def test_damaged_provenance_is_refused_with_a_remedy(cas, feature, value, message):
    setattr(cas.select(Provenance)[0], feature, value)
    with pytest.raises(UserError, match=f"{message}.*delete its Provenance element"):
        process(PIPELINE, [cas])


@pytest.fixture(scope="module")
def graded():
    answer = Cas("Ice is less dense than water.", "en")
    answer.create_view("question", text="Why does ice float?")
    answer.create_view("target", text=answer.sofa_string).add(Target(0, 29, "target", "1"))
    return process("standard", [answer])[0]


def test_provenance_adds_less_than_a_tenth_to_a_file(graded):
    for cas in (
        graded.deep_copy(),
        *process("preprocess", ["The children played in the garden. " * n for n in (1, 300)], "en"),
    ):
        size = len(write_xmi(cas))
        cas.remove(cas.select(Provenance)[0])
        assert size < 1.1 * len(write_xmi(cas))


def test_a_stale_grade_is_marked_and_never_output(graded, tmp_path, raises_code):
    edited = graded.deep_copy()
    edited.sofa_string = "Ice is more dense than water."
    marked = run_steps(edited, Gazetteer(pattern="Ice"))
    assert marked.select(Grade)[0].label == "correct"
    assert read_provenance(marked).get_origin(marked.select(Grade)[0]).stale
    save_cas(marked, tmp_path / "a.xmi")
    assert grade(tmp_path / "a.xmi", "en").label.tolist() == ["incorrect"]
    with raises_code("missing-layer") as raised:
        process(sliced(load_pipeline("standard"), "grader"), [marked])
    assert raised.value.parameters["missing"].startswith("an up-to-date")


def test_another_grader_replaces_the_grade(graded):
    [cas] = process("tasag", [graded])
    provenance = read_provenance(cas)
    engines = [
        provenance.get_origin(annotation).engine.rpartition(".")[2]
        for annotation in cas.select(TargetGrade) + cas.select(Grade)
    ]
    assert engines == ["SimilarityScorer", "MeanCombiner"]
    assert [annotation.share for annotation in process("standard", [cas])[0].select(Grade)] == [
        graded.select(Grade)[0].share
    ]


def test_released_layer_origins_name_the_engines():
    cas = load_cas(RELEASED_XMI)
    provenance = read_provenance(cas)
    assert provenance.get_origin(cas.select(POS)[0])[:3] == (
        "engine",
        "cas_components.preprocessing.tagger.SpacyTagger",
        False,
    )
    result = process(Pipeline([]), [cas])[0]
    assert result.select("LayerOrigin") == []
    assert list_authors(result, Token) + list_authors(result, Grade) == ["engine"] * 8


def test_a_released_file_is_recomputed_without_duplicates():
    cas = load_cas(RELEASED_XMI)
    [result] = process("standard", [cas])
    for view in ("_InitialView", "question", "target", "text"):
        old, new = (
            {
                name: len(structures)
                for name, structures in version.find_view(view).index.items()
                if "Origin" not in name and "Provenance" not in name
            }
            for version in (cas, result)
        )
        assert {name: count for name, count in new.items() if name != "cas_pipeline.type.DifferenceFeatures"} == old


def test_an_edited_layer_of_a_released_file_is_kept_and_its_dependents_are_stale():
    cas = load_cas(RELEASED_XMI)
    cas.select(POS)[0].PosValue = "XY"
    cas.remove(cas.select(Chunk)[0])
    assert read_provenance(cas).get_origin(cas.select(Grade)[0]).stale
    [result] = process("standard", [process(Pipeline([]), [cas])[0]])
    assert (result.select(POS)[0].PosValue, result.select(Chunk)) == ("XY", [])
    assert not read_provenance(result).get_origin(result.select(Grade)[0]).stale


@pytest.mark.parametrize("author", ["person", "tool"])
def test_released_layers_of_persons_and_tools_keep_their_author(author):
    cas = load_cas(RELEASED_XMI)
    for origin in cas.select("LayerOrigin"):
        if origin.viewName == "_InitialView" and origin.layer in (Lemma.uima_name, NamedEntity.uima_name):
            origin.author, origin.engine = author, None
    cas.add(NamedEntity(0, 4, "X"))
    [result] = process(Pipeline([Gazetteer(pattern="Mieten")]), process("preprocess", [cas]))
    assert set(list_authors(result, Lemma)) == {author}
    assert list_authors(result, NamedEntity) == [author, "engine"]


def test_every_analysis_of_a_graded_answer_keeps_its_author_through_cassis_and_json(graded, tmp_path):
    save_cas(graded, tmp_path / "a.json")
    expected = len(read_provenance(graded).owners)
    for cas in (copy_cas(reload_with_cassis(graded)), load_cas(tmp_path / "a.json")):
        provenance = read_provenance(cas)
        assert (len(provenance.owners), provenance.tombstones, list(provenance.iter_stale_layers(cas))) == (
            expected,
            {},
            [],
        )
    assert expected > 80


def test_an_edited_grade_is_kept_and_goes_to_review(graded, tmp_path):
    edited = graded.deep_copy()
    edited.select(Grade)[0].share = 0.5
    save_cas(edited, tmp_path / "a.xmi")
    assert grade(tmp_path / "a.xmi", "en")[["score", "review"]].values.tolist() == [[0.5, True]]


def test_a_stored_file_of_format_2_keeps_its_meaning():
    """The fingerprints, the encoding and the preset dictionary must not change."""
    cas = load_cas(Path(__file__).parents[1] / "cases/layers/provenance-2/document.xmi")
    provenance = read_provenance(cas)
    layers = (Sentence, Token, POS, Lemma, Dependency, Chunk, NamedEntity, "toy.Relation", "toy.Mention")
    assert {provenance.get_origin(annotation).author for layer in layers for annotation in cas.select(layer)} == {
        "engine"
    }
    editors = ("additive_engines.LabelMapper", "additive_engines.EntityLinker")
    assert provenance.get_origin(cas.select(NamedEntity)[0]) == ("engine", "additive_engines.Gazetteer", False, editors)
    assert provenance.get_origin(cas.select("toy.Relation")[0]).stale
    assert [layer.short_name for layer in provenance.tombstones] == ["NamedEntity"]
