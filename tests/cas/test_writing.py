import os
import subprocess
import sys

import cassis
import numpy as np
import pytest
from cas_examples import dump_cas

from cas_pipeline.cas import Cas, DoubleArray, FSArray, get_type_system, load_cas, read_xmi, save_cas, write_xmi
from cas_pipeline.cas.descriptions import TOP, FeatureDescription, TypeDescription
from cas_pipeline.layers.dkpro import POS, Anomaly, DocumentMetaData, Lemma, SuggestedAction, Token

SYSTEM = get_type_system(
    (
        TypeDescription("my.Colour", "uima.cas.String", allowed_values=("red", "green")),
        TypeDescription(
            "my.Holder",
            TOP,
            (
                FeatureDescription("colour", "my.Colour"),
                FeatureDescription("numbers", "uima.cas.DoubleArray"),
                FeatureDescription("inline", "uima.cas.IntegerList"),
                FeatureDescription("shared", "uima.cas.IntegerList", multiple_references=True),
            ),
        ),
    )
)


def build_cas(*structures, text="Ein Test"):
    cas = Cas(text, typesystem=SYSTEM)
    cas.add_all(structures)
    return cas


def round_trip_xmi(cas):
    return read_xmi(write_xmi(cas), cas.typesystem)


@pytest.mark.parametrize("suffix", [".xmi", ".json"])
@pytest.mark.parametrize(
    ("create_structure", "feature", "expected", "actual"),
    [
        (lambda: DocumentMetaData(isLastSegment="false"), "DocumentMetaData:isLastSegment", "a Boolean", "'false'"),
        (lambda: Token(0, 1.5), "Token:end", "an integer of 32 bits", "1.5"),
        (lambda: Token(0, 2**31), "Token:end", "an integer of 32 bits", str(2**31)),
        (lambda: Lemma(0, 1, 7), "Lemma:value", "a string", "7"),
        (lambda: Token(0, 1, lemma="ein"), "Token:lemma", f"a {Lemma.uima_name}", "'ein'"),
        (lambda: Token(0, 1, lemma=POS(0, 1)), "Token:lemma", f"a {Lemma.uima_name}", "POS("),
        (lambda: Anomaly(0, 1, suggestions=[SuggestedAction()]), "Anomaly:suggestions", "a uima.cas.FSArray", "["),
        (lambda: SYSTEM.create("my.Holder", colour="blue"), "Holder:colour", "one of 'red', 'green'", "'blue'"),
        # In JSON the array is a separate structure.
        (
            lambda: SYSTEM.create("my.Holder", numbers=DoubleArray([1.0, None])),
            ("Holder:numbers", "DoubleArray:elements"),
            "a number",
            "None",
        ),
    ],
)
def test_an_invalid_value_is_reported_and_the_old_file_is_kept(
    create_structure, feature, expected, actual, suffix, tmp_path, raises_code
):
    file = tmp_path / f"a{suffix}"
    file.write_text("old")
    with raises_code("invalid-feature-value", expected=expected) as raised:
        save_cas(build_cas(create_structure()), file)
    assert raised.value.parameters["feature"].endswith(feature)
    assert raised.value.parameters["actual"].startswith(actual)
    assert file.read_text() == "old"


@pytest.mark.parametrize("suffix", [".xmi", ".json"])
def test_a_span_cannot_end_before_it_begins(suffix, tmp_path, raises_code):
    with raises_code("invalid-span", type_name=Token.uima_name, begin=3, end=1):
        save_cas(build_cas(Token(3, 1)), tmp_path / f"a{suffix}")
    assert not list(tmp_path.iterdir())


def test_numpy_values_are_written_as_python_values():
    numbers = DoubleArray(np.array([0.1 + 0.2, 5e-324]))
    cas = build_cas(Lemma(np.int64(0), np.int32(3), np.str_("ein")), SYSTEM.create("my.Holder", numbers=numbers))
    cas = round_trip_xmi(cas)
    assert [(lemma.text, lemma.value) for lemma in cas.select(Lemma)] == [("Ein", "ein")]
    assert cas.select("my.Holder")[0].numbers.elements == [0.1 + 0.2, 5e-324]


def test_an_annotation_without_a_sofa_is_in_the_view_of_its_referrer():
    cas, suggestion = Cas("plain"), SuggestedAction(2, 5, "Haus")
    cas.create_view("other", text="😀 Hau").add(Anomaly(2, 5, suggestions=FSArray([suggestion])))
    assert round_trip_xmi(cas).get_view("other").select(Anomaly)[0].suggestions.elements[0].text == "Hau"
    assert (suggestion.sofa, suggestion.type, suggestion.xmiID) == (None, None, None)


def test_a_view_that_is_shared_with_another_cas_gets_ids_of_its_own():
    first, second = Cas("eins"), build_cas(Token(0, 3))
    first.create_view("filler")
    first.create_view("question", text="Wer?").add(Token(0, 3))
    second.create_view("target", text="Sie").add(Token(0, 3))
    second.set_view(first.find_view("question").shallow_copy())
    assert second.get_view("target").select(Token)[0].xmiID == first.get_view("question").select(Token)[0].xmiID
    assert dump_cas(round_trip_xmi(second)) == dump_cas(second)


@pytest.mark.slow
def test_the_bytes_do_not_depend_on_the_hash_seed():
    program = """
from cas_pipeline.cas import Cas
from cas_pipeline.layers.dkpro import POS, Chunk, Lemma, Sentence, Token
cas = Cas("Ein Test")
cas.add_all({"a": POS, "b": Chunk, "c": Lemma, "d": Sentence, "e": Token}[key](0, 3) for key in set("abcde"))
print(cas.to_xmi(), cas.to_json())"""
    runs = [[sys.executable, "-c", program]] * 2
    outputs = [
        subprocess.check_output(run, env=os.environ | {"PYTHONHASHSEED": str(seed)}) for seed, run in enumerate(runs)
    ]
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("suffix", [".xmi", ".json.gz"])
@pytest.mark.parametrize("feature", ["inline", "shared"])
def test_a_long_list_does_not_overflow_the_stack(feature, suffix, tmp_path):
    node = SYSTEM.create("uima.cas.EmptyIntegerList")
    for number in range(5000):
        node = SYSTEM.create("uima.cas.NonEmptyIntegerList", head=number, tail=node)
    save_cas(build_cas(SYSTEM.create("my.Holder", **{feature: node})).deep_copy(), tmp_path / f"a{suffix}")
    SYSTEM.to_xml(tmp_path / "TypeSystem.xml")
    node, heads = getattr(load_cas(tmp_path / f"a{suffix}").select("my.Holder")[0], feature), []
    while hasattr(node, "head"):
        heads.append(node.head)
        node = node.tail
    assert heads == list(reversed(range(5000)))


def test_a_list_that_is_a_cycle_needs_a_feature_that_allows_references(raises_code):
    node = SYSTEM.create("uima.cas.NonEmptyIntegerList", head=1)
    node.tail = node
    loaded = round_trip_xmi(build_cas(SYSTEM.create("my.Holder", shared=node))).select("my.Holder")[0].shared
    assert loaded.tail is loaded
    with raises_code("invalid-feature-value", feature="my.Holder:inline"):
        write_xmi(build_cas(SYSTEM.create("my.Holder", inline=node)))


def test_other_readers_see_a_replacement_character_at_the_same_offsets():
    text = "a\x00\ufffd\ud83d😀\x0b Test"
    cas = build_cas(Lemma(7, 11, "\x1b[0m"), text=text)
    assert round_trip_xmi(cas).sofa_string == text
    cassis_cas = cassis.load_cas_from_xmi(cas.to_xmi(), cassis.load_typesystem(SYSTEM.to_xml()))
    assert cassis_cas.sofa_string == "a\ufffd\ufffd\ufffd😀\ufffd Test"
    assert [(lemma.get_covered_text(), lemma.value) for lemma in cassis_cas.select(Lemma.uima_name)] == [
        ("Test", "\ufffd[0m")
    ]


def test_an_edited_file_does_not_restore_the_wrong_characters():
    data = write_xmi(Cas("a\x01b\x02")).replace("a\ufffd".encode(), b"a ")
    assert read_xmi(data, SYSTEM).sofa_string == "a b\ufffd"


def test_a_plain_cassis_cas_can_be_saved(tmp_path):
    save_cas(cassis.Cas(sofa_string="a\x00", document_language="de"), tmp_path / "a.xmi.gz")
    cas = load_cas(tmp_path / "a.xmi.gz")
    assert (cas.sofa_string, cas.language) == ("a\x00", "de")


def test_the_suffix_must_name_a_format(tmp_path, raises_code):
    with raises_code("unknown-cas-format"):
        save_cas(Cas(), tmp_path / "a.txt")
