import gc
import json

import pytest
from cas_examples import build_xmi, read_json
from hypothesis import given, settings
from hypothesis import strategies as st

from cas_pipeline.batch.processing import process
from cas_pipeline.cas import Cas, FSArray, copy_cas, get_type_system, load_cas, read_xmi, write_xmi
from cas_pipeline.cas.descriptions import FeatureDescription, TypeDescription, merge_types
from cas_pipeline.cas.formats.json_cas import write_json
from cas_pipeline.engine import Engine, Inputs, Pipeline, Reads, Writes
from cas_pipeline.errors import UserError
from cas_pipeline.layers.dkpro import POS, Anomaly, Chunk, Lemma, SuggestedAction, Token

TOKEN = '<seg:Token xmi:id="2" sofa="1" begin="{}" end="{}"/>'
TOKENS = Inputs(frozenset({Token.uima_name}))
ENTITY = b'<!DOCTYPE x [<!ENTITY e "expanded">]>\n<xmi:XMI'


def read_body(*arguments, **options):
    return read_xmi(build_xmi(*arguments, **options), get_type_system())


@pytest.mark.parametrize(
    ("version", "serialized", "expected"),
    [("1.1", "&#1;&#x1B;", "\x01\x1b"), ("1.0", "\x0c\x00", "\x0c\x00"), ("1.0", "&#55357;&#56832;", "😀")],
)
def test_forbidden_characters_of_other_writers(version, serialized, expected):
    cas = read_body(TOKEN.format(2, 6), text=f"{serialized}Test &amp;#1;", members="2", version=version)
    assert (cas.sofa_string, cas.select(Token)[0].text) == (f"{expected}Test &#1;", "Test")


def test_other_encodings():
    data = build_xmi("", text="Größe&#1;").decode()
    for encoding in ("UTF-16", "ISO-8859-1"):
        assert read_xmi(data.replace("UTF-8", encoding).encode(encoding), get_type_system()).sofa_string == "Größe\x01"


def test_a_text_over_ten_megabytes():
    assert len(read_body("", text="x" * 11_000_000).sofa_string) == 11_000_000


def test_features_as_child_elements():
    body = """<seg:Token xmi:id="2" sofa="1" begin="0"><end>3</end><lemma href="#3"/></seg:Token>
        <seg:Lemma xmi:id="3" sofa="1" begin="0" end="3"><value> ein &amp; </value></seg:Lemma>"""
    (token,) = read_body(body, members="2").select(Token)
    assert (token.text, token.lemma.value) == ("Ein", " ein & ")


def test_many_structures_of_one_type_refer_forwards_and_backwards():
    cas = Cas("x" * 2500)
    cas.add_all(Token(begin, begin + 1, Lemma(begin, begin + 1, str(begin))) for begin in range(2500))
    tokens = read_xmi(write_xmi(cas), cas.typesystem).select(Token)
    assert [token.lemma.value for token in tokens] == list(map(str, range(2500)))


def test_structures_added_after_loading_get_new_ids():
    cas = read_body(TOKEN.format(0, 3), members="2")
    cas.add_all([Token(4, 8), Token(4, 5)])
    assert len({structure.xmiID for structure in [*cas.select(Token), cas.get_sofa()]}) == 4


class Chunker(Engine):
    """Makes each token a chunk."""

    tokens = Reads(Token)
    chunks = Writes(Chunk)

    def process(self, cas):
        self.chunks.extend(cas, [Chunk(token.begin, token.end) for token in self.tokens(cas)])


UNKNOWN_ELEMENTS = """<seg:Token xmi:id="7" sofa="1" begin="3" end="7" pos="8" order="9" stem="10"/>
    <my:Noun xmi:id="8" sofa="1" begin="3" end="7" PosValue="NN"/>
    <my:Note xmi:id="9" about="7 8" count="7"><tags>a b</tags><tags>c</tags></my:Note>
    <my:Stem xmi:id="10" sofa="1" begin="3" end="5"/>"""
UNKNOWN_TYPES = (
    TypeDescription("my.Noun", POS.uima_name),
    TypeDescription("my.Stem"),
    TypeDescription(
        "my.Note",
        "uima.cas.TOP",
        tuple(
            FeatureDescription(name, f"uima.cas.{range_}")
            for name, range_ in [("about", "FSArray"), ("count", "Integer"), ("tags", "StringArray")]
        ),
    ),
    TypeDescription(
        Token.uima_name,
        features=(FeatureDescription("order", "uima.cas.Integer"), FeatureDescription("stem", "my.Stem")),
    ),
)


def test_an_unknown_type_gets_the_range_of_its_referrer():
    cas = read_body(UNKNOWN_ELEMENTS, text="😀 Test", members="7 8 9")
    assert [(pos.text, pos.PosValue) for pos in cas.select(POS)] == [("Test", "NN")]


@pytest.mark.parametrize("by_copying", [False, True])
def test_unknown_types_and_features_survive_a_pipeline(by_copying):
    (cas,) = process(
        Pipeline([Chunker()], inputs=TOKENS), [read_body(UNKNOWN_ELEMENTS, text="😀 Test", members="7 8 9")], "de"
    )
    system = get_type_system(UNKNOWN_TYPES)
    cas = copy_cas(cas, system) if by_copying else read_xmi(write_xmi(cas), system)
    (token,), (note,) = cas.select(Token), cas.select("my.Note")
    assert (token.order, token.stem.text, token.pos.type.name) == (9, "Te", "my.Noun")
    assert (note.about.elements, note.count, note.tags.elements) == ([token, token.pos], 7, ["a b", "c"])
    assert [chunk.text for chunk in cas.select(Chunk)] == ["Test"]


@pytest.mark.parametrize(("encoding", "begin"), [("UTF-16", 4), ("UTF-8", 7), ("UTF-32", 3)])
def test_a_json_header_may_declare_the_offset_encoding(encoding, begin):
    structures = [
        {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaID": "_InitialView", "sofaString": "ü😀 Test"},
        {"%ID": 2, "%TYPE": Token.uima_name, "@sofa": 1, "begin": begin, "end": begin + 4},
    ]
    content = {"%HEADER": {"%OFFSET_ENCODING": encoding}, "%FEATURE_STRUCTURES": structures}
    content["%VIEWS"] = {"_InitialView": {"%SOFA": 1, "%MEMBERS": [2]}}
    assert read_json(content).select(Token)[0].text == "Test"


@pytest.mark.parametrize(
    ("name", "data", "code", "location", "parameters"),
    [
        ("a.xmi", b"", "malformed-xml", 1, {}),
        ("a.xmi", build_xmi("")[:-20], "malformed-xml", 5, {}),
        ("a.xmi", build_xmi("<other:Token/>"), "malformed-xml", 3, {}),
        ("a.xmi", build_xmi("", "&e;").replace(b"<xmi:XMI", ENTITY), "doctype-not-allowed", None, {}),
        ("a.xmi", build_xmi("", "&e;"), "malformed-xml", 4, {}),
        ("a.xmi", build_xmi("", "\xe4").replace("ä".encode(), b"\xe4"), "undecodable-text", None, {}),
        ("a.xmi", b"<CAS/>", "not-xmi", None, {"root": "CAS"}),
        ("a.xmi", build_xmi('<my:A xmi:id="2">' + "<a>" * 100_000), "nesting-too-deep", "id 2", {}),
        (
            "a.xmi",
            build_xmi(TOKEN.format("x", 3)),
            "invalid-feature-value",
            "id 2",
            {"feature": f"{Token.uima_name}:begin", "expected": "an integer of 32 bits", "actual": "'x'"},
        ),
        ("a.xmi", build_xmi(TOKEN.format(3, 1)), "invalid-span", "id 2", {"begin": 3, "end": 1}),
        ("a.xmi", build_xmi(TOKEN.format(0, 3) * 2), "duplicate-xmi-id", "id 2", {}),
        (
            "a.xmi",
            build_xmi('<seg:Token xmi:id="2" lemma="5"/>'),
            "dangling-reference",
            "id 2",
            {"referrer": f"The feature {Token.uima_name}:lemma", "xmi_id": "5"},
        ),
        (
            "a.xmi",
            build_xmi('<seg:Token xmi:id="2" lemma="2"/>'),
            "invalid-feature-value",
            "id 2",
            {"feature": f"{Token.uima_name}:lemma", "expected": f"a {Lemma.uima_name}"},
        ),
        ("a.xmi", build_xmi("", members="5"), "dangling-reference", None, {"referrer": "The view '_InitialView'"}),
        ("a.xmi", build_xmi('<cas:View added_members="2"/>'), "delta-cas", None, {}),
        ("a.json", b'{\n"%VIEWS": ', "malformed-json", 2, {}),
        ("a.json", b"[" * 100_000, "nesting-too-deep", None, {}),
        ("a.json", b'{"name": "project"}', "not-json-cas", None, {}),
        ("a.json", b'{"%FEATURE_STRUCTURES": [{"%ID": 1}]}', "invalid-json-cas", "%FEATURE_STRUCTURES", {}),
        ("a.json", b'{"%TYPES": {"A": {"%SUPER_TYPE": "A"}}}', "cyclic-inheritance", None, {"names": "A"}),
        ("a.xmi.gz", b"\x1f\x8b\x08\x00 cut", "damaged-archive", None, {}),
        ("a.zip", b"PK cut", "damaged-archive", None, {}),
        ("a.ser", b"\xac\xed", "unknown-cas-format", None, {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_have_the_file_and_the_location(name, data, code, location, parameters, tmp_path, raises_code):
    (tmp_path / name).write_bytes(data)
    with raises_code(code, **parameters) as raised:
        load_cas(tmp_path / name)
    assert (raised.value.file, raised.value.location) == (str(tmp_path / name), location)
    assert gc.isenabled()


def test_deep_inheritance_is_rejected(raises_code):
    types = tuple(TypeDescription(f"T{depth}", f"T{depth - 1}" if depth else "uima.cas.TOP") for depth in range(2000))
    with raises_code("inheritance-too-deep", MAX_INHERITANCE_DEPTH=100):
        get_type_system(types)


def test_merging_keeps_multiple_references():
    unspecified, shared = (FeatureDescription("a", "uima.cas.FSArray", None, flag) for flag in (None, True))
    (merged,) = merge_types([TypeDescription("A", features=(unspecified,))], [TypeDescription("A", features=(shared,))])
    assert merged.features == (shared,)


def iter_json_slots(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from iter_json_slots(value[key])


@settings(max_examples=300)
@given(st.data())
def test_damaged_json_gives_a_cas_or_a_user_error(data):
    cas = Cas("Ein 😀", "de")
    cas.add(Anomaly(0, 3, "x", FSArray([SuggestedAction(0, 3, "Eine", 0.5)])))
    content = json.loads(write_json(cas))
    container, key = data.draw(st.sampled_from(list(iter_json_slots(content))))
    container[key] = data.draw(st.sampled_from([None, -1, 2, 1.5, True, "", "x", "3", [], [1, 2], [[]], {}, {"a": 1}]))
    try:
        loaded = read_json(content)
        assert read_xmi(write_xmi(loaded), loaded.typesystem).sofa_string == loaded.sofa_string
    except UserError as error:
        assert error.message.endswith((".", "!", "?"))
