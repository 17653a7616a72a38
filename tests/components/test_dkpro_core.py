"""A document that DKPro Core has annotated passes through the engines and loads in Java again."""

import pytest
from additive_engines import list_authors

from cas_pipeline import process
from cas_pipeline.cas import get_span, load_cas, save_cas, save_typesystem
from cas_pipeline.cas.type_xml import read_types, serialize_types
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Grade, Target
from cas_pipeline.layers.dkpro import POS, Chunk, Dependency, Lemma, NamedEntity, Sentence, Token
from cas_pipeline.pos_tags import get_universal_pos

DKPRO_LAYERS = (Token, Sentence, POS, Lemma, Dependency)
TARGET = "John met Mary at the fun fair and fell in love."


@pytest.fixture(scope="module")
def original(shared):
    return load_cas(shared / "uima/xmi/dkpro-english/data.xmi")


@pytest.fixture(scope="module")
def graded(original):
    answer = original.deep_copy()
    answer.create_view("question", text="How did John and Mary get to know each other?")
    answer.create_view("target", text=TARGET).add(Target(0, len(TARGET), "target", "1"))
    return process("standard", [answer])[0]


def describe_layer(cas, layer):
    feature_names = ("PosValue", "coarseValue", "value", "DependencyType")
    return sorted((get_span(a), a.type.name, *(vars(a).get(name) for name in feature_names)) for a in cas.select(layer))


def test_dkpro_layers_are_kept_and_used(original, graded):
    assert [describe_layer(graded, layer) for layer in DKPRO_LAYERS] == [
        describe_layer(original, layer) for layer in DKPRO_LAYERS
    ]
    assert set(describe_layer(original, NamedEntity)) < set(describe_layer(graded, NamedEntity))
    assert {author for layer in DKPRO_LAYERS for author in list_authors(graded, layer)} == {"unknown"}
    assert set(list_authors(graded, Chunk)) == {"engine"}
    assert "a present" in [chunk.text for chunk in graded.select(Chunk)]
    assert len(graded.select(TokenAlignment)) >= 5 and graded.select(Grade)[0].label


def test_pos_subtypes_give_universal_tag(original):
    tags = [get_universal_pos(token) for token in original.select(Token)[:7]]
    assert tags == ["PROPN", "VERB", "ADP", "DET", "NOUN", "PUNCT", "PRON"]


def test_java_loads_result_with_dkpro_types(shared, original, graded, uima_check, tmp_path):
    """Java merges the files itself, and so refuses a type or feature that we declare differently."""
    directory = shared / "uima/typesystems/dkpro-core"
    # DKPro imports by name, and the check has no datapath: its files are flattened, without the built-in types.
    dkpro_types = [read_types(file, [directory]) for file in sorted(directory.rglob("*.xml"))]
    assert len(dkpro_types) == 14
    save_cas(graded, tmp_path / "graded.xmi")
    save_typesystem(graded.typesystem, tmp_path / "pipeline.xml")
    for index, types in enumerate(dkpro_types):
        (tmp_path / f"dkpro{index}.xml").write_bytes(serialize_types(types))
    imports = "".join(f'<import location="{file.name}"/>' for file in sorted(tmp_path.glob("*.xml")))
    (tmp_path / "merged.xml").write_text(
        f'<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><imports>{imports}</imports>'
        "</typeSystemDescription>"
    )
    assert uima_check("load", tmp_path / "merged.xml", tmp_path / "graded.xmi") == []
