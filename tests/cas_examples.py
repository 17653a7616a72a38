"""Random type systems and CASes, and a comparison of CASes that is independent of the writers."""

import json

from cassis.cas import Sofa
from cassis.typesystem import FeatureStructure
from hypothesis import strategies as st

from cas_pipeline.cas import Cas, TypeSystem, get_type_system
from cas_pipeline.cas.descriptions import ANNOTATION, ANNOTATION_BASE, TOP, FeatureDescription, TypeDescription
from cas_pipeline.cas.formats.json_cas import JsonCasReader

XML_SAFE_TEXTS = st.text("ab <&>\"'\t\r\nü", min_size=1, max_size=8)
ARBITRARY_TEXTS = st.text(st.sampled_from('a1 <&]>"\r\n\x00\x1b\x85\ud800\ufffd\uffff😀') | st.characters(), max_size=8)
BITS_BY_INTEGER_TYPE = {"Byte": 8, "Short": 16, "Integer": 32, "Long": 64}
SCALARS = ["String", "Boolean", "Float", "Double", *BITS_BY_INTEGER_TYPE]
COLLECTIONS = [f"{name}Array" for name in (*SCALARS, "FS")] + ["FSList", "StringList", "IntegerList", "FloatList"]
PLAIN_NAMES = ["value", "text", "größe", *"abcdefghijklm"]
FEATURE_NAMES = ["type", "self", "class", *PLAIN_NAMES]


def build_xmi(body, text="Ein Test", members="", version="1.0"):
    """Return a document whose sofa has the id 1. The prefix `my` denotes the package `my`."""
    return (
        f'<?xml version="{version}" encoding="UTF-8"?>\n<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" '
        'xmlns:cas="http:///uima/cas.ecore" xmlns:tcas="http:///uima/tcas.ecore" xmlns:my="http:///my.ecore" '
        'xmlns:seg="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore" xmi:version="2.0">\n'
        f'{body}\n<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" sofaString="{text}"/>\n'
        f'<cas:View sofa="1" members="{members}"/></xmi:XMI>'
    ).encode()


def read_json(content, system=None):
    """Read bytes or a JSON value, by default with the types that it embeds."""
    reader = JsonCasReader(content if isinstance(content, bytes) else json.dumps(content).encode())
    return reader.fill_cas(Cas(typesystem=system or get_type_system(reader.read_types())))


@st.composite
def generate_types(draw, collections, feature_names):
    names = ["a.type.One", "b.type.Two", "Three", "a.cas.Four"][: draw(st.integers(1, 4))]
    unused_names, types = draw(st.permutations(feature_names)), []
    ranges = st.sampled_from([f"uima.cas.{name}" for name in SCALARS + collections] + [*names, TOP, ANNOTATION])
    for index, name in enumerate(names):
        supertype = draw(st.sampled_from([ANNOTATION, TOP, ANNOTATION_BASE, *names[:index]]))
        specifications = draw(st.lists(st.tuples(ranges, st.booleans()), min_size=2, max_size=4))
        features = [
            FeatureDescription(
                unused_names.pop(), range_, None, is_shared if range_.endswith(("Array", "List")) else None
            )
            for range_, is_shared in specifications
        ]
        types.append(TypeDescription(name, supertype, tuple(features)))
    return tuple(types)


@st.composite
def generate_cases(draw, strings=ARBITRARY_TEXTS, collections=COLLECTIONS, feature_names=FEATURE_NAMES):
    types = draw(generate_types(collections, feature_names))
    cas = Cas(draw(strings), typesystem=TypeSystem(types))
    views = [cas, *(cas.create_view(name, text=draw(strings)) for name in ["zwei", "drei"][: draw(st.integers(0, 2))])]
    structures = []
    for type_ in draw(st.lists(st.sampled_from(types), min_size=2, max_size=8)):
        view, structure = draw(st.sampled_from(views)), cas.typesystem.create(type_.name)
        if type_.name in cas.typesystem.get_subtype_names(ANNOTATION):
            structure.begin, structure.end = sorted(draw(st.integers(0, len(view.sofa_string))) for _ in "be")
        if type_.name in cas.typesystem.get_subtype_names(ANNOTATION_BASE):
            structure.sofa = view.get_sofa()
        if draw(st.integers(0, 3)) < 3:
            view.add(structure)
        structures.append(structure)
    for structure in structures:
        for feature in structure.type.all_features:
            if feature.name not in ("sofa", "begin", "end") and draw(st.integers(0, 4)) < 4:
                setattr(structure, feature.name, _draw_value(draw, feature.rangeType.name, cas, structures, strings))
    return cas


def _draw_value(draw, range_, cas, structures, strings):
    system, short_name = cas.typesystem, range_.removeprefix("uima.cas.")
    if short_name in BITS_BY_INTEGER_TYPE:
        return draw(
            st.integers(-(2 ** (BITS_BY_INTEGER_TYPE[short_name] - 1)), 2 ** (BITS_BY_INTEGER_TYPE[short_name] - 1) - 1)
        )
    if short_name in SCALARS:
        scalars = {"String": strings, "Boolean": st.booleans(), "Float": st.floats(width=32), "Double": st.floats()}
        return draw(scalars[short_name])
    if short_name not in COLLECTIONS:
        subtypes = system.get_subtype_names(range_)
        return draw(st.sampled_from([target for target in structures if target.type.name in subtypes] or [None]))
    element_name = short_name.removesuffix("Array").removesuffix("List")
    element = TOP if element_name == "FS" else f"uima.cas.{element_name}"
    values = [_draw_value(draw, element, cas, structures, strings) for _ in range(draw(st.integers(0, 3)))]
    if short_name.endswith("Array"):
        return system.create(range_, elements=[value & 255 for value in values] if element_name == "Byte" else values)
    node = system.create(f"uima.cas.Empty{short_name}")
    for value in values:
        node = system.create(f"uima.cas.NonEmpty{short_name}", head=value, tail=node)
    return node


def dump_cas(cas, order=lambda structure: structure.type.name):
    """Return the CAS as plain data. Structures are numbered in traversal order, so identity is compared too."""
    visited, indices = [], {}

    def convert_value(value):
        if isinstance(value, Sofa):
            return value.sofaID
        if isinstance(value, FeatureStructure):
            if id(value) not in indices:
                indices[id(value)] = len(visited)
                visited.append(value)
            return indices[id(value)]
        return list(map(convert_value, value)) if isinstance(value, list) else repr(value)

    def iter_features(structure):
        for name in (feature.name for feature in structure.type.all_features):
            value = getattr(structure, name)
            yield name, convert_value(list(value) if name == "elements" else value)  # cassis has "" for no strings.

    views = {
        view.sofa.sofaID: (view.sofa.sofaString, view.sofa.sofaURI, convert_value(sorted(view.get_all_fs(), key=order)))
        for view in cas.views
    }
    return views, [(structure.type.name, dict(iter_features(structure))) for structure in visited]
