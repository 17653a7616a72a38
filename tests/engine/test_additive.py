"""Engines add to layers, and stepwise runs over XMI equal entity aggregate."""

from itertools import permutations
from pathlib import Path

import pytest
from additive_engines import (
    CompletingGazetteer,
    EntityFilter,
    EntityLinker,
    EntityMerger,
    EntityRewriter,
    EventFinder,
    Gazetteer,
    LabelMapper,
    Mention,
    PassThrough,
    Relation,
    RelationFinder,
    TextCopier,
    TokenNumberer,
    list_authors,
    list_content,
    list_entities,
    run_steps,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_engines import CALLS, Caser, Splitter, UpperCounter

from cas_components.preprocessing.name_finder import SpacyNameFinder
from cas_pipeline import process, run
from cas_pipeline.cas import Cas, load_cas, read_provenance, read_xmi, write_xmi
from cas_pipeline.descriptor import generate_engine_descriptor
from cas_pipeline.engine import Inputs, Pipeline, Step
from cas_pipeline.layers.dkpro import POS, NamedEntity, Sentence, Token
from cas_pipeline.notes import collect_notes

TEXT = "Merkel took aspirin in Berlin."
PERSONS, LOCATIONS = Step("persons", Gazetteer()), Step("locations", Gazetteer(pattern="Berlin", label="LOC"))
INPUTS = Inputs(frozenset({NamedEntity.uima_name, Token.uima_name, f"{Token.uima_name}:pos", POS.uima_name}))


def run_over_xmi(cas, *steps, **options):
    document = cas if isinstance(cas, str) else read_xmi(write_xmi(cas), cas.typesystem)
    return process(Pipeline(steps, inputs=INPUTS), [document], "en", **options)[0]


def run_stepwise(cas, *steps):
    for step in steps:
        cas = run_over_xmi(cas, step)
    return cas


def create_annotated_cas(*entities):
    cas = Cas(TEXT, "en")
    cas.add_all([NamedEntity(TEXT.index(text), TEXT.index(text) + len(text), value) for text, value in entities])
    return cas


@pytest.mark.parametrize("order", list(permutations(["DrugTagger", "PersonTagger", "LocationTagger"])), ids="-".join)
def test_three_taggers_leave_three_entities_in_any_order_and_after_a_rerun(command, monkeypatch, order):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "cases/layers")
    Path("0").mkdir()
    Path("0/a.txt").write_text(TEXT)
    for index, name in enumerate(order * 2):
        assert index >= 3 or command(f"descriptor entities.{name} --out {name}.xml")[0] == 0
        summary = run(f"{name}.xml", str(index), "en", out=str(index + 1))
        assert summary.notes == ([f"Steps skipped as up to date in 1 document: {name}."] if index >= 3 else [])
    expected = [("Berlin", "LOC"), ("Merkel", "PER"), ("aspirin", "DRUG")]
    assert list_entities(load_cas("3/a.xmi")) == list_entities(load_cas("6/a.xmi")) == expected


def test_a_gazetteer_adds_to_an_external_entity_without_duplicating_it():
    cas = run_stepwise(create_annotated_cas(("Merkel", "PER"), ("aspirin", "DRUG")), PERSONS, LOCATIONS)
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER"), ("aspirin", "DRUG")]
    assert list_authors(cas, NamedEntity) == ["unknown", "unknown", "engine"]


def test_a_completing_engine_creates_no_duplicates():
    cas = run_stepwise(create_annotated_cas(("Berlin", "LOC")), CompletingGazetteer(), CompletingGazetteer())
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER")]


def test_a_changed_parameter_replaces_only_the_annotations_of_that_step():
    cas = run_stepwise(TEXT, PERSONS, LOCATIONS, Step("persons", Gazetteer(pattern="aspirin")))
    assert list_entities(cas) == [("Berlin", "LOC"), ("aspirin", "PER")]


def test_another_descriptor_with_the_same_engine_and_key_adds():
    cas = run_steps(TEXT, Gazetteer(), name="persons")
    cas = run_steps(cas, Gazetteer(pattern="Berlin", label="LOC"), name="locations")
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER")]


def test_a_step_is_recognized_under_another_key():
    cas = run_steps(run_stepwise(TEXT, PERSONS), Step("outer/names", Gazetteer()), name="aggregate")
    assert list_entities(cas) == [("Merkel", "PER")]


@pytest.mark.parametrize(
    ("editor", "expected"),
    [(EntityFilter(), [("Merkel", "PER")]), (LabelMapper(), [("Berlin", "MISC"), ("Merkel", "PERSON")])],
)
def test_filters_and_mappers_edit_stored_annotations_in_place(editor, expected):
    assert list_entities(run_stepwise(TEXT, PERSONS, LOCATIONS, editor)) == expected
    assert list_entities(run_stepwise(create_annotated_cas(("Merkel", "PER"), ("Berlin", "LOC")), editor)) == expected


def test_an_edited_annotation_names_its_author_and_its_editor():
    cas = run_stepwise(TEXT, PERSONS, LabelMapper())
    origin = read_provenance(cas).get_origin(cas.select(NamedEntity)[0])
    assert origin == ("engine", "additive_engines.Gazetteer", False, ("additive_engines.LabelMapper",))


def test_a_mapper_does_not_map_a_value_twice():
    cas = run_stepwise(create_annotated_cas(("Merkel", "PER")), LabelMapper(), LOCATIONS, LabelMapper())
    assert list_entities(cas) == [("Berlin", "MISC"), ("Merkel", "PERSON")]


def test_an_editor_with_new_settings_reports_that_its_input_is_edited_already():
    cas = run_stepwise(TEXT, PERSONS, LOCATIONS, EntityFilter())
    with collect_notes() as notes:
        cas = run_over_xmi(cas, EntityFilter(label="ORG"))
    assert "ran on their own earlier edits in 1 document: EntityFilter" in notes.format_lines()[0]
    cas = run_over_xmi(cas, PERSONS, LOCATIONS, EntityFilter(label="ORG"))
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER")]


def test_a_merged_external_annotation_survives_a_rerun_of_the_merger():
    cas = run_stepwise(create_annotated_cas(("Merkel", "PER"), ("took", "X")), EntityMerger())
    assert list_entities(run_over_xmi(cas, EntityMerger(label="OTHER"))) == [("Merkel took", "MERGED")]


def test_a_name_finder_keeps_the_relations_between_earlier_entities():
    cas = run_stepwise(TEXT, PERSONS, LOCATIONS, RelationFinder())
    [cas] = process("preprocess", [cas])
    with collect_notes() as notes:
        cas = process(
            Pipeline([SpacyNameFinder()], inputs=Inputs(frozenset({Token.uima_name, Sentence.uima_name}))), [cas]
        )[0]
    [relation] = cas.select(Relation)
    assert {relation.source, relation.target} < set(cas.select(NamedEntity))
    assert "Stale annotations in 1 document: Relation" in notes.format_lines()[0]


def test_relations_follow_entities_that_are_written_again():
    cas = run_stepwise(TEXT, PERSONS, LOCATIONS, RelationFinder(), Step("persons", Gazetteer(label="PERSON")))
    [relation] = cas.select(Relation)
    assert [relation.source, relation.target] == cas.select(NamedEntity)
    assert relation.source.value == "PERSON"


def test_an_entity_stays_while_an_external_relation_refers_to_it():
    cas = run_steps(TEXT, PERSONS, LOCATIONS, RelationFinder())
    cas.add(Relation(0, 1, *reversed(cas.select(NamedEntity))))
    cas = run_over_xmi(cas, Step("persons", Gazetteer(pattern="aspirin")))
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER"), ("aspirin", "PER")]


def test_a_deleted_or_corrected_entity_does_not_return():
    steps = [Step("names", Gazetteer(pattern="Merkel|aspirin|Berlin")), LabelMapper()]
    cas = run_over_xmi(TEXT, *steps)
    _, aspirin, berlin = cas.select(NamedEntity)
    cas.remove(aspirin)
    berlin.value = "LOC"
    expected = [("Berlin", "LOC"), ("Merkel", "PERSON")]
    assert list_entities(cas := run_over_xmi(cas, *steps)) == expected
    assert list_authors(cas, NamedEntity) == ["engine", "unknown"]
    assert (
        list_entities(run_over_xmi(cas, Step("names", Gazetteer(pattern="Berlin|aspirin|Merkel")), steps[1]))
        == expected
    )


def test_a_corrected_feature_value_on_an_external_entity_is_kept():
    cas = run_over_xmi(create_annotated_cas(("Merkel", "PER")), LabelMapper(label="MISC"))
    cas.select(NamedEntity)[0].value = "POLITICIAN"
    assert list_entities(run_over_xmi(cas, LabelMapper(label="MISC"))) == [("Merkel", "POLITICIAN")]


def test_replace_recomputes_a_layer_whoever_wrote_it():
    cas = run_over_xmi(create_annotated_cas(("aspirin", "DRUG")), PERSONS, LOCATIONS)
    cas.remove(cas.select(NamedEntity)[0])
    assert list_entities(cas := run_over_xmi(cas, PERSONS, replace="namedentity")) == [("Merkel", "PER")]
    assert list_entities(run_over_xmi(cas, LOCATIONS)) == [("Berlin", "LOC"), ("Merkel", "PER")]


@pytest.mark.parametrize(("step", "name"), [(PERSONS, "Token"), (EntityFilter(), "NamedEntity"), (PERSONS, "Entity")])
def test_replace_rejects_a_layer_that_no_step_creates(raises_code, step, name):
    with raises_code("unreplaceable-layer", name=name):
        run_over_xmi(TEXT, step, replace=[name])


def test_filling_a_feature_makes_no_reader_of_the_type_stale():
    with collect_notes() as notes:
        cas = run_stepwise(TEXT, Splitter(), Caser(), TokenNumberer())
    assert notes.format_lines() == []
    cas = run_over_xmi(cas, Splitter(pattern=r"[^ ]+"))
    assert [(token.id, token.pos.PosValue) for token in cas.select(Token)[:2]] == [("t1", "upper"), ("t2", "lower")]


@pytest.mark.parametrize("editor", [EntityLinker(), LabelMapper()])
def test_corrections_of_entities_that_another_step_has_edited_survive_a_rerun_of_their_writer(editor):
    cas = run_over_xmi(TEXT, Step("names", Gazetteer(pattern="Merkel|aspirin|Berlin")), editor)
    _, aspirin, berlin = cas.select(NamedEntity)
    cas.remove(aspirin)
    berlin.value = "LOC"
    cas = run_over_xmi(cas, Step("names", Gazetteer(pattern="Merkel|aspirin|Berlin|took")))
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER"), ("took", "PER")]


def test_a_mapper_maps_an_added_entity_and_duplicates_no_mapped_one():
    steps = [Step("names", Gazetteer(pattern="Merkel|aspirin")), LabelMapper()]
    cas = run_over_xmi(create_annotated_cas(("Merkel", "PER")), *steps)
    cas.remove(cas.select(NamedEntity)[1])
    cas.add(NamedEntity(23, 29, "PER"))
    assert list_entities(run_over_xmi(cas, *steps)) == [("Berlin", "PERSON"), ("Merkel", "PERSON")]


def test_an_editor_that_replaces_annotations_does_not_edit_them_twice():
    cas = run_stepwise(create_annotated_cas(("Merkel", "PER")), EntityRewriter(), LOCATIONS, EntityRewriter())
    assert list_entities(cas) == [("Berlin", "LOC!"), ("Merkel", "PER!")]


def test_an_added_entity_makes_only_the_readers_of_its_layer_run_again():
    cas = run_stepwise(TEXT, PERSONS, LOCATIONS, EntityFilter())
    cas.add(NamedEntity(12, 19, "DRUG"))
    with collect_notes() as notes:
        assert list_entities(run_over_xmi(cas, PERSONS, LOCATIONS)) == [("Merkel", "PER"), ("aspirin", "DRUG")]
    assert "in 1 document: the edits of EntityFilter to NamedEntity." in notes.format_lines()[0]


def test_descriptors_with_one_file_name_in_two_directories_are_different_steps(tmp_path):
    cas = TEXT
    for name, step_settings in [("persons", {}), ("locations", {"pattern": "Berlin", "label": "LOC"})]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "pipeline.xml").write_bytes(generate_engine_descriptor(Gazetteer))
        [cas] = process(tmp_path / name / "pipeline.xml", [cas], "en", settings=step_settings)
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER")]
    with collect_notes() as notes:
        [cas] = process(tmp_path / "persons/pipeline.xml", [cas], settings={"pattern": "aspirin"})
    assert list_entities(cas) == [("Berlin", "LOC"), ("aspirin", "PER")]
    assert "replaced what they had written with earlier settings" in notes.format_lines()[0]


def test_a_link_between_stacked_entities_is_kept_and_a_corrected_one_is_detected():
    stacked = Step("stacked", Gazetteer(label="ORG"))
    cas = run_stepwise(TEXT, PERSONS, stacked, RelationFinder(), EntityLinker())
    [relation] = cas.select(Relation)
    assert (relation.source.value, relation.target.value, list_authors(cas, Relation)) == ("PER", "ORG", ["engine"])
    relation.source, relation.target = relation.target, relation.source
    assert list_authors(cas, Relation) == ["unknown"]


def test_numpy_values_and_slots_keep_their_author_through_xmi():
    cas = run_over_xmi(run_stepwise(TEXT, PERSONS, EventFinder()), LOCATIONS)
    assert list_authors(cas, Mention) == ["engine"]
    cas.select(Mention)[0].slots.elements[0].target = cas.select(NamedEntity)[1]
    assert list_authors(cas, Mention) == ["unknown"]


def test_a_written_text_is_kept_once_it_has_external_annotations():
    cas = run_stepwise(TEXT, TextCopier(), TextCopier(prefix="A: "))
    cas.get_view("copy").add(NamedEntity(3, 9, "PER"))
    cas = run_over_xmi(cas, TextCopier(prefix="Answer: "))
    assert [entity.text for entity in cas.get_view("copy").select(NamedEntity)] == ["Merkel"]


def test_replace_keeps_what_the_same_run_wrote_before_a_multiplier():
    cas = run_over_xmi(
        create_annotated_cas(("aspirin", "DRUG")), LOCATIONS, PassThrough(), PERSONS, replace="NamedEntity"
    )
    assert list_entities(cas) == [("Berlin", "LOC"), ("Merkel", "PER")]


ENGINE_VARIANTS = {
    "persons": [Gazetteer(), Gazetteer(pattern="Merkel|Ada")],
    "locations": [Gazetteer(pattern="Berlin", label="LOC"), Gazetteer(pattern="Berlin|😀", label="GPE")],
    "capitals": [
        CompletingGazetteer(pattern="[A-Z][a-z]+", label="CAP"),
        CompletingGazetteer(pattern="B", label="LOC"),
    ],
    "filter": [EntityFilter(), EntityFilter(label="PER")],
    "mapper": [LabelMapper(), LabelMapper(label="LOC")],
    "linker": [EntityLinker(), EntityLinker(prefix="wiki:")],
    "merger": [EntityMerger(), EntityMerger(label="PER")],
    "rewriter": [EntityRewriter(), EntityRewriter(suffix="?")],
    "relations": [RelationFinder()] * 2,
    "splitter": [Splitter(), Splitter(pattern=r"\w")],
    "caser": [Caser()] * 2,
    "counter": [UpperCounter()] * 2,
    "numberer": [TokenNumberer()] * 2,
}
PREREQUISITES = {"caser": "splitter", "counter": "caser", "numberer": "splitter"}
texts = st.lists(st.sampled_from(["Merkel", "Ada", "Berlin", "in", "😀"]), max_size=6).map(" ".join)


@st.composite
def step_keys(draw):
    """Distinct keys in random order. A first gazetteer gives the editors a declared input."""
    keys = [draw(st.sampled_from(["persons", "locations"]))]
    for key in draw(st.lists(st.sampled_from(list(ENGINE_VARIANTS)), max_size=8)):
        chain = [key]
        while chain[0] in PREREQUISITES:
            chain.insert(0, PREREQUISITES[chain[0]])
        keys += chain
    return list(dict.fromkeys(keys))


def create_steps(keys, changed=()):
    return [Step(key, ENGINE_VARIANTS[key][key in changed]) for key in keys]


def create_document(text, has_external_entity):
    cas = Cas(text, "en")
    if has_external_entity:
        cas.add(NamedEntity(0, len(text.partition(" ")[0]), "PER"))
    return cas


@settings(max_examples=100)
@given(texts, step_keys(), st.booleans())
def test_stepwise_runs_over_xmi_equal_one_aggregate(text, keys, has_external_entity):
    document, steps = create_document(text, has_external_entity), create_steps(keys)
    aggregate, stepwise = run_over_xmi(document, *steps), run_stepwise(document, *steps)
    assert list_content(stepwise) == list_content(aggregate)
    assert list_authors(stepwise, NamedEntity) == list_authors(aggregate, NamedEntity)
    CALLS.clear()
    assert write_xmi(run_over_xmi(aggregate, *steps)) == write_xmi(aggregate)
    assert not CALLS


@settings(max_examples=100)
@given(texts, step_keys(), st.sets(st.sampled_from(list(ENGINE_VARIANTS))), st.booleans())
def test_a_rerun_with_other_settings_equals_a_new_run(text, keys, changed, is_stepwise):
    stored = (run_stepwise if is_stepwise else run_over_xmi)(text, *create_steps(keys))
    steps = create_steps(keys, changed)
    assert list_content(run_over_xmi(stored, *steps)) == list_content(run_over_xmi(text, *steps))


@given(texts, step_keys(), st.sets(st.sampled_from(list(ENGINE_VARIANTS))), st.data())
def test_an_added_and_a_corrected_entity_survive_every_rerun(text, keys, changed, data):
    keys = [key for key in keys if key not in ("filter", "merger", "rewriter", "mapper")]
    cas = run_over_xmi(text, *create_steps(keys))
    cas.add(NamedEntity(0, len(text), "ADDED"))
    corrected = data.draw(st.sampled_from(cas.select(NamedEntity)))
    rejected, corrected.value = (corrected.begin, corrected.end, corrected.value), "CORRECTED"
    expected = {
        (entity.begin, entity.end, entity.value)
        for entity in cas.select(NamedEntity)
        if entity.value in ("ADDED", "CORRECTED")
    }
    for cas_after in (run_over_xmi(cas, *create_steps(keys, changed)), run_stepwise(cas, *create_steps(keys, changed))):
        actual = [(entity.begin, entity.end, entity.value) for entity in cas_after.select(NamedEntity)]
        assert [actual.count(entity) for entity in expected] == [1] * len(expected)
        assert rejected not in actual


@given(texts, step_keys(), st.data())
def test_a_rerun_in_another_order_equals_a_new_run(text, keys, data):
    movable = [key for key in keys[1:] if key not in (*PREREQUISITES, "splitter")]
    reordered = [*(key for key in keys if key not in movable), *data.draw(st.permutations(movable))]
    stored, steps = run_over_xmi(text, *create_steps(keys)), create_steps(reordered)
    assert list_content(run_over_xmi(stored, *steps)) == list_content(run_over_xmi(text, *steps))
