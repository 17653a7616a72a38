"""Damaged and unusual files, as editors and other tools produce them."""

from copy import deepcopy

import pytest
from cas_examples import XML_SAFE_TEXTS, build_xmi, generate_cases, read_json
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from cas_pipeline.cas import (
    Annotation,
    Cas,
    TypeSystem,
    copy_cas,
    describe_types,
    get_type_system,
    load_cas,
    read_xmi,
    write_xmi,
)
from cas_pipeline.cas.descriptions import ANNOTATION, TOP, FeatureDescription, TypeDescription
from cas_pipeline.cas.display.page import render_html_page
from cas_pipeline.cas.display.terminal import render_text
from cas_pipeline.cas.formats import records
from cas_pipeline.cas.formats.json_cas import write_json
from cas_pipeline.cas.sources import find_sources
from cas_pipeline.cas.type_xml import read_types, resolve_types, serialize_types
from cas_pipeline.errors import UserError

STRING = "uima.cas.String"
UNUSUAL_VALUES = [
    "",
    "0",
    "-1",
    "1 2",
    "9" * 20,
    "NaN",
    "x²",
    "__init__",
    "_unknown",
    "sofa",
    "xmlns",
    TOP,
    "uima.cas.Sofa",
]


def build_types(*names, owner="my.A"):
    return (TypeDescription(owner, features=tuple(FeatureDescription(name, STRING) for name in names)),)


def damage_xml(xml, random):
    root = etree.fromstring(xml)
    elements = list(root.iterdescendants())
    element, other = random.choice(elements), random.choice(elements)
    value = random.choice(random.choice([UNUSUAL_VALUES, [other.text or "", *other.values()]]))
    match random.choice(["remove", "repeat", "rename", "nest", "value", "value", "value"]):
        case "remove":
            element.getparent().remove(element)
        case "repeat":
            element.addnext(deepcopy(element))
        case "rename":
            element.tag = other.tag
        case "nest":
            element.append(deepcopy(other))
        case "value" if element.attrib:
            element.set(random.choice(element.keys()), value)
        case "value":
            element.text = value
    return etree.tostring(root)


def assert_usable_or_rejected(load):
    try:
        cas = load()
        data = write_xmi(cas)
    except UserError as error:
        assert error.message.endswith((".", "!", "?"))
        return
    assert read_xmi(data, cas.typesystem).sofa_string == copy_cas(cas).sofa_string == cas.sofa_string
    assert render_text(cas) and render_html_page(cas, "") and write_json(cas)


@settings(max_examples=60)
@given(generate_cases(XML_SAFE_TEXTS), st.randoms(use_true_random=True), st.booleans())
def test_damaged_xmi_gives_a_cas_or_a_user_error(cas, random, with_types):
    system = cas.typesystem if with_types else get_type_system()
    assert_usable_or_rejected(lambda: read_xmi(damage_xml(write_xmi(cas), random), system))


@settings(max_examples=60)
@given(generate_cases(XML_SAFE_TEXTS), st.randoms(use_true_random=True))
def test_a_damaged_type_system_gives_a_cas_or_a_user_error(tmp_path_factory, cas, random):
    root = etree.fromstring(damage_xml(serialize_types(describe_types(cas.typesystem)), random))
    file = tmp_path_factory.getbasetemp() / "types.xml"
    assert_usable_or_rejected(lambda: read_xmi(write_xmi(cas), TypeSystem(resolve_types(root, file))))


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-8", "utf-16"),
        ("UTF-16", "utf-16"),
        ("windows-1252", "cp1252"),
        ("windows-1254", "cp1254"),
    ],
)
def test_xml_is_found_and_read_in_any_encoding(declared, actual, tmp_path):
    for name, data in {"a.xml": build_xmi("", "Größe"), "TypeSystem.xml": serialize_types(build_types("höhe"))}.items():
        (tmp_path / name).write_bytes(data.decode().replace("UTF-8", declared).replace("\n", "\r\n").encode(actual))
    cas = load_cas(tmp_path)
    assert (cas.sofa_string, [feature.name for feature in cas.typesystem.get_type("my.A").features]) == (
        "Größe",
        ["höhe"],
    )


def test_json_in_utf_16_is_found_in_a_directory(tmp_path):
    (tmp_path / "a.json").write_bytes(write_json(Cas("Größe", " de ")).decode().encode("utf-16"))
    assert (load_cas(tmp_path).sofa_string, load_cas(tmp_path).language) == ("Größe", "de")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
def test_plain_text_is_read_in_any_encoding(encoding, tmp_path):
    (tmp_path / "a.txt").write_bytes("Işık\r\ndoğru".encode(encoding))
    assert next(find_sources([tmp_path])).load(language="tr-TR").sofa_string == "Işık\r\ndoğru"


def test_a_type_system_from_windows_imports_one_from_a_mac(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "b.xml").write_bytes(serialize_types(build_types("ho\u0308he")))
    importer = r'<typeSystemDescription><imports><import location="sub\b.xml "/></imports></typeSystemDescription>'
    (tmp_path / "a.xml").write_text(importer)
    assert read_types(tmp_path / "a.xml") == build_types("höhe")


def test_a_package_may_have_an_umlaut():
    cas = Cas("Tür", typesystem=TypeSystem(build_types("note", owner="prüfung.Wort")))
    cas.add(cas.typesystem.create("prüfung.Wort", end=3, note="gut"))
    [word] = read_xmi(write_xmi(cas), cas.typesystem).select("prüfung.Wort")
    assert (word.text, word.note) == ("Tür", "gut")


@pytest.mark.parametrize(
    ("types", "expected_in_cause"),
    [
        (build_types("__init__"), "'__init__'"),
        (build_types("xmiID"), "'xmiID'"),
        (build_types("begin"), "uima.cas.Integer"),
        ((TypeDescription(ANNOTATION, TOP, (FeatureDescription("note", STRING),)),), "predefined"),
        (build_types(*(f"f{index}" for index in range(998))), "1,000"),
    ],
)
def test_invalid_features_are_rejected(types, expected_in_cause, raises_code):
    with raises_code("invalid-type", type_name=types[0].name) as raised:
        TypeSystem(types)
    assert expected_in_cause in raised.value.parameters["cause"]


def test_a_type_may_have_a_thousand_features():
    system = TypeSystem(build_types(*(f"f{index}" for index in range(997))))
    assert read_xmi(build_xmi('<my:A xmi:id="2" f996="last"/>', members="2"), system).select("my.A")[0].f996 == "last"


@pytest.mark.parametrize(
    ("structure", "code", "parameters", "location"),
    [
        ({"m²": 1}, "invalid-xmi-name", {"name": "m²"}, None),
        ({"xmlns": "a"}, "invalid-xmi-name", {"name": "xmlns"}, None),
        ({"a": 1, "@a": 2}, "duplicate-feature", {}, "id 2"),
        ({"%TYPE": "uima.cas.View"}, "invalid-json-cas", {}, "%FEATURE_STRUCTURES"),
    ],
)
def test_json_never_converts_to_unreadable_xmi(structure, code, parameters, location, raises_code):
    content = {"%FEATURE_STRUCTURES": [{"%ID": 2, "%TYPE": "my.A"} | structure], "%VIEWS": {"v": {"%MEMBERS": [2]}}}
    with raises_code(code, **parameters) as raised:
        write_xmi(read_json(content))
    assert raised.value.location == location


def test_unusual_json_types_can_be_written_as_xml():
    feature = {"%RANGE": STRING, "%ELEMENT_TYPE": {}, "%MULTIPLE_REFERENCES_ALLOWED": []}
    content = {"%TYPES": {"A": {"%SUPER_TYPE": TOP, "%DESCRIPTION": "two\nlines\x01", "f": feature}}}
    assert b">two lines<" in serialize_types(describe_types(read_json(content).typesystem))


def test_too_many_structures_are_rejected_before_all_are_read(monkeypatch, raises_code):
    monkeypatch.setattr(records, "MAX_STRUCTURE_COUNT", 1500)
    body = "".join(f'<my:A xmi:id="{xmi_id}"/>' for xmi_id in range(2, 1500))
    assert read_xmi(build_xmi(body), get_type_system()).sofa_string == "Ein Test"
    for suffix in ("<my:A/>", "<my:A/>" * 1000 + "<never closed"):
        with raises_code("too-many-structures", MAX_STRUCTURE_COUNT=1500):
            read_xmi(build_xmi(body + suffix), get_type_system())
    with raises_code("too-many-structures", MAX_STRUCTURE_COUNT=1500):
        read_json(b"[" + b"{}," * 1500)


def test_thousands_of_views():
    content = {"%VIEWS": {f"v{index}": {} for index in range(5000)}}
    assert render_text(read_json(content)).count("== v") == 5000


def test_a_feature_called_text_does_not_hide_the_covered_text():
    ends = tuple(FeatureDescription(name, "my.A") for name in ("source", "text"))
    system = TypeSystem((TypeDescription("my.A", features=ends),))
    body = '<my:A xmi:id="2" sofa="1" end="3" source="2" text="3"/><my:A xmi:id="3" sofa="1" begin="4" end="8"/>'
    cas = read_xmi(build_xmi(body, members="2 3"), system)
    assert "Ein ----> Test" in render_text(cas) and "Test" in render_html_page(cas, "")


def test_stacked_annotations_are_drawn_up_to_a_limit():
    cas = Cas("Ein Test")
    cas.add_all([*(Annotation(0, 3) for _ in range(1000)), Annotation(4, 8)])
    text = render_text(cas)
    assert (text.count("[-]"), text.count("[--]"), "Annotation (1,001)" in text) == (30, 1, True)
