from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse, serialize

from cas_pipeline.ontology.axioms import Axiom, Kind
from cas_pipeline.ontology.loading import read_ontology
from cas_pipeline.ontology.owl.entities import split_local_name

EXAMPLES = Path(__file__).parents[2] / "examples"
PREFIXES = """@prefix : <http://example.org/o#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
DECLARED = ":A a owl:Class . :r a owl:ObjectProperty . :on a owl:DatatypeProperty . :mass a owl:DatatypeProperty . "
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:owl="http://www.w3.org/2002/07/owl#">{}</rdf:RDF>"""


@pytest.fixture
def read_owl(tmp_path):
    def read_text(text, language="en", prologue=PREFIXES, encoding="utf-8"):
        path = tmp_path / "o.owl"
        path.write_text(prologue + text, encoding=encoding)
        return read_ontology(path, language)

    return read_text


def format_axioms(ontology):
    return ["|".join(axiom[:4]) for axiom in ontology.axioms]


def restrict_property(constraint, relation=":r"):
    return f"[ a owl:Restriction ; owl:onProperty {relation} ; owl:{constraint} ]"


def negate_class(operand):
    return f"[ owl:complementOf {operand} ]"


def test_the_teaching_example():
    english, german = (read_ontology(EXAMPLES / "teaching.owl", language) for language in ("en", "de"))
    assert {"only|professor|teaches|student", "disjoint|professor||student"} <= set(format_axioms(english))
    assert not any(axiom.kind is Kind.DENIAL for axiom in english.axioms)
    assert german.relations == {"unterrichtet": ["lehrt"]}
    assert german.axioms[0].reason == "Niemand ist zugleich Professor und Student."
    assert not english.notes


def test_the_german_myosin_example():
    german = read_ontology(EXAMPLES / "myosin/ontologie.ttl", "de")
    assert {"fact|Myosin|haftet an|Mikrofilament", "fact|ATP|fehlt|"} <= set(format_axioms(german))
    assert "denial|Elektronentransportkette|erzeugt|ATP" in format_axioms(german)
    assert "stellt her" in german.relations["erzeugt"]
    assert {pattern.correct for pattern in german.patterns} == {True, False}
    assert not german.notes


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (":B", "subclass|A||B"),
        ("owl:Thing", ""),
        (negate_class(":B"), "disjoint|A||B"),
        (negate_class(negate_class(":B")), "subclass|A||B"),
        (negate_class("[ owl:unionOf (:B :C) ]"), "disjoint|A||B disjoint|A||C"),
        (f"[ owl:intersectionOf (:B {restrict_property('hasValue :c')}) ]", "fact|A|r|c subclass|A||B"),
        (restrict_property("someValuesFrom :B"), "fact|A|r|B"),
        (restrict_property("someValuesFrom owl:Thing"), "fact|A|r|"),
        (restrict_property("minCardinality 1"), "fact|A|r|"),
        (restrict_property("minQualifiedCardinality 1 ; owl:onClass :B"), "fact|A|r|B"),
        (restrict_property("allValuesFrom :B"), "only|A|r|B"),
        (restrict_property("allValuesFrom [ owl:oneOf (:B) ]"), "only|A|r|B"),
        (restrict_property("allValuesFrom owl:Nothing"), "denial|A|r|"),
        (restrict_property(f"allValuesFrom {negate_class(':B')}"), "denial|A|r|B"),
        (negate_class(restrict_property("someValuesFrom [ owl:unionOf (:B :C) ]")), "denial|A|r|B denial|A|r|C"),
        (restrict_property("maxQualifiedCardinality 0 ; owl:onClass :B"), "denial|A|r|B"),
        (restrict_property("cardinality 0"), "denial|A|r|"),
        (restrict_property("hasValue true", ":on"), "fact|A|on|"),
        (restrict_property("hasValue false", ":on"), "denial|A|on|"),
        (negate_class(restrict_property("hasValue true", ":on")), "denial|A|on|"),
    ],
)
def test_a_necessary_condition(read_owl, condition, expected):
    ontology = read_owl(f"{DECLARED} :A rdfs:subClassOf {condition} .")
    assert (format_axioms(ontology), ontology.notes) == (expected.split(), [])


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (":A owl:equivalentClass :B", "subclass|A||B subclass|B||A"),
        (":a owl:sameAs :b", "subclass|a||b subclass|b||a"),
        (":a a :A ; :r :b ; :on false", "denial|a|on| fact|a|r|b subclass|a||A"),
        (f":a a {restrict_property('someValuesFrom :B')}", "fact|a|r|B"),
        (":a owl:differentFrom :b", "disjoint|a||b"),
        ("[] a owl:AllDifferent ; owl:distinctMembers (:a :b)", "disjoint|a||b"),
        ("[] a owl:AllDisjointClasses ; owl:members (:A :B :C)", "disjoint|A||B disjoint|A||C disjoint|B||C"),
        (":A owl:disjointUnionOf (:B :C)", "disjoint|B||C subclass|B||A subclass|C||A"),
        (f"{restrict_property('someValuesFrom :B')} owl:disjointWith :A", "denial|A|r|B"),
        (
            "[] a owl:NegativePropertyAssertion ; owl:sourceIndividual :a ; owl:assertionProperty :r ; "
            "owl:targetIndividual :b",
            "denial|a|r|b",
        ),
        (":r rdfs:domain :A ; rdfs:range :B", "domain|A|r| range||r|B"),
        (":on rdfs:domain :A ; rdfs:range xsd:boolean ; a owl:FunctionalProperty", "domain|A|on|"),
        (":r rdfs:subPropertyOf :s, owl:topObjectProperty", "subrelation||r|s"),
        (":r owl:equivalentProperty :s", "subrelation||r|s subrelation||s|r"),
        (":r owl:propertyDisjointWith :s ; owl:inverseOf :t", "exclusion||r|s inverse||r|t"),
        ("[] a owl:AllDisjointProperties ; owl:members (:r :s)", "exclusion||r|s"),
        (":r a owl:SymmetricProperty, owl:TransitiveProperty", "symmetric||r| transitive||r|"),
        (":r a owl:AsymmetricProperty, owl:FunctionalProperty", "asymmetric||r| functional||r|"),
        (":see a owl:AnnotationProperty ; rdfs:subPropertyOf :also ; rdfs:domain :B . :A :see :A", ""),
    ],
)
def test_a_statement(read_owl, statement, expected):
    ontology = read_owl(f"{DECLARED} {statement} .")
    assert (format_axioms(ontology), ontology.notes) == (expected.split(), [])
    assert {axiom.subject for axiom in ontology.axioms} <= {"", *ontology.concepts}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (
            f":A owl:equivalentClass [ owl:intersectionOf (:B {restrict_property('hasValue :c')}) ]",
            "fact|A|r|c subclass|A||B",
        ),
        (f":A rdfs:subClassOf {restrict_property('qualifiedCardinality 2 ; owl:onClass :B')}", "fact|A|r|B"),
        (f":A rdfs:subClassOf {negate_class(restrict_property('minCardinality 2'))}", ""),
        (f":A rdfs:subClassOf {negate_class(restrict_property('cardinality 1'))}", ""),
        (f":A rdfs:subClassOf {negate_class(restrict_property('allValuesFrom :B'))}", ""),
        (f":A rdfs:subClassOf {negate_class('[ owl:intersectionOf (:B :C) ]')}", ""),
        (
            f":A rdfs:subClassOf {negate_class(restrict_property('someValuesFrom [ owl:intersectionOf (:B :C) ]'))}",
            "",
        ),
        (f":A rdfs:subClassOf {restrict_property('someValuesFrom [ owl:unionOf (:B :C) ]')}", ""),
        (f":A rdfs:subClassOf {restrict_property('someValuesFrom :B', '[ owl:inverseOf :r ]')}", ""),
        (f":A rdfs:subClassOf {restrict_property('maxCardinality 1')}", ""),
        (f":A rdfs:subClassOf {restrict_property('minCardinality 0')}", ""),
        (f":A rdfs:subClassOf {restrict_property('minCardinality 1', ':mass')}", ""),
        (f":A rdfs:subClassOf {restrict_property('hasSelf true')}", ""),
        (f"{restrict_property('someValuesFrom :B')} rdfs:subClassOf :A", ""),
        (":a a owl:NamedIndividual ; :mass 1", ""),
        (":r owl:propertyChainAxiom (:r :r)", ""),
        (":r a owl:InverseFunctionalProperty", ""),
        (":A :undeclared :A", ""),
        (':A :question "q1"', ""),
    ],
)
def test_unsupported_constructs_are_noted(read_owl, statement, expected):
    ontology = read_owl(f"{DECLARED} {statement} .")
    assert format_axioms(ontology) == expected.split()
    assert [note for note in ontology.notes if note.startswith("Ignored")]


def test_a_union_is_disjoint_with_what_all_members_are(read_owl):
    ontology = read_owl(
        ":r rdfs:range [ owl:unionOf (:B :A) ] . :A rdfs:subClassOf :P . :X rdfs:subClassOf :Q ."
        ":P owl:disjointWith :Q, :Y . :X owl:disjointWith :B .",
        "de",
    )
    assert [axiom for axiom in format_axioms(ontology) if "oder" in axiom] == [
        "disjoint|A oder B||X",
        "range||r|A oder B",
        "subclass|A||A oder B",
        "subclass|B||A oder B",
    ]


def test_names_and_terms(read_owl):
    text = """:ETC a owl:Class ; rdfs:label "Atmungskette"@de, "chain", "respiratory chain"@en-GB ;
        skos:altLabel "ETC", "ETK"@de ; <http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> "ETS"@en .
        :RiverBank a owl:Class ; rdfs:label "bank" . :SavingsBank a owl:Class ; rdfs:label "bank" .
        :Cell a owl:Class ; rdfs:label "Zelle"@de . <http://example.org/other/Cell> a owl:Class ."""
    ontology = read_owl(text)
    assert ontology.concepts == {
        "respiratory chain": ["ETC", "ETS", "chain"],
        "bank (RiverBank)": ["bank"],
        "bank (SavingsBank)": ["bank"],
        "cell (Cell)": ["cell"],
        "cell (Cell 2)": ["cell"],
    }
    assert "none in 'en': 1" in ontology.notes[0]


def test_names_from_iris():
    names = "ATPSynthase hasATP is_part_of IsAbsent BulbA Terminal1 ETCs mRNA NaCl CO2 Gr%C3%BCn"
    words = "ATP synthase,has ATP,is part of,is absent,bulb A,terminal 1,ETCs,mRNA,NaCl,CO2,grün"
    assert [split_local_name(name, False) for name in names.split()] == words.split(",")


def test_annotations_stay_with_their_axiom(read_owl):
    condition = restrict_property("someValuesFrom :B")
    ontology = read_owl(f"""{DECLARED} :A rdfs:subClassOf {condition}, :C ; :wrongPattern "never" .
        [] a owl:Axiom ; owl:annotatedSource :A ; owl:annotatedProperty rdfs:subClassOf ;
        owl:annotatedTarget {condition} ; <http://example.org/x/question> "q1"@de ; :required true ;
        :pattern "always", "immer"@de ; rdfs:comment "Darum."@de, "That is why."@en .""")
    fact = Axiom(Kind.FACT, "A", "r", "B", "q1", True, "That is why.")
    assert ontology.axioms == [fact, Axiom(Kind.SUBCLASS, "A", object="C")]
    assert [pattern[:4] for pattern in ontology.patterns] == [("always", True, "A", fact), ("never", False, "A", None)]


def test_imports_are_followed_only_to_files_in_the_catalog(read_owl, tmp_path):
    (tmp_path / "my parts").mkdir()
    (tmp_path / "my parts/b.ttl").write_text(f"{PREFIXES} :b owl:imports :main . :B rdfs:subClassOf :C .")
    (tmp_path / "catalog-v001.xml").write_text("""<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
        <group xml:base=""><uri name="http://example.org/o#b" uri="my%20parts/b.ttl"/></group>
        <uri name="http://example.org/o#gone" uri="gone.owl"/></catalog>""")
    ontology = read_owl(":main a owl:Ontology ; owl:imports :b, :gone, <urn:other> . :A rdfs:subClassOf :B .")
    assert format_axioms(ontology) == ["subclass|A||B", "subclass|B||C"]
    assert [note.split()[2] for note in ontology.notes] == ["<http://example.org/o#gone>", "<urn:other>"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_xml_from_an_older_protege(read_owl, encoding):
    prologue = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE rdf:RDF [<!ENTITY o "http://example.org/o#">]>'
    ontology = read_owl(RDF.format('<owl:Class rdf:about="&o;Käfer"/>'), "de", prologue, encoding)
    assert ontology.concepts == {"Käfer": []}


def test_an_external_entity_is_not_read(read_owl, tmp_path, raises_code):
    (tmp_path / "part.xml").write_text("text")
    prologue = f'<!DOCTYPE rdf:RDF [<!ENTITY part SYSTEM "{(tmp_path / "part.xml").as_uri()}">]>'
    with raises_code("invalid-rdf", expected="well-formed XML"):
        read_owl(RDF.format("&part;"), prologue=prologue)


@pytest.mark.parametrize(
    ("text", "code", "detail"),
    [
        (
            '<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"/>',
            "unsupported-owl-syntax",
            "OWL/XML",
        ),
        ("Prefix(:=<urn:o#>)\nOntology()", "unsupported-owl-syntax", "functional syntax"),
        ("## Mine\nPrefix: : <urn:o#>\nOntology: <urn:o>", "unsupported-owl-syntax", "Manchester"),
        ("", "empty-ontology", ""),
        (RDF.format(""), "empty-ontology", ""),
        (RDF.format("<owl:Class>"), "invalid-rdf", "line 2"),
        (RDF.format("<owl:Class>" * 300 + "</owl:Class>" * 300), "ontology-too-deep", ""),
        (PREFIXES + ":A a owl:Class\n:B a owl:Class .", "invalid-rdf", "line 5"),
        (PREFIXES + ':A a owl:Class ; :pattern "(" .', "invalid-pattern", "at 'A'"),
        (PREFIXES + ":A owl:unionOf _:l . _:l rdf:first :B ; rdf:rest _:l .", "invalid-rdf-list", "cyclic"),
        (PREFIXES + ":A owl:unionOf _:l . _:l rdf:first :B .", "invalid-rdf-list", "unterminated"),
        (PREFIXES + ":A rdfs:subClassOf _:x . _:x owl:complementOf _:x .", "ontology-too-deep", "at 'A'"),
        (PREFIXES + f":A rdfs:subClassOf {'[ owl:complementOf ' * 5000} :B {']' * 5000} .", "ontology-too-deep", "50"),
    ],
    ids=lambda value: value[-25:],
)
def test_an_invalid_file(read_owl, raises_code, text, code, detail):
    with raises_code(code) as raised:
        read_owl(text, prologue="")
    assert raised.match(f"o.owl.*{detail}")


EQUIVALENT_TEMPLATES = [
    ("{0},is a,{1}", ":{0} rdfs:subClassOf :{1}"),
    ("{0},is not a,{1}", ":{0} owl:disjointWith :{1}"),
    ("{0},{3}s,{1}", ":{0} rdfs:subClassOf " + restrict_property("someValuesFrom :{1}", ":{3}s")),
    ("{0},{3}s,", ":{0} rdfs:subClassOf " + restrict_property("someValuesFrom owl:Thing", ":{3}s")),
    (
        "{0},does not {3},{1}",
        ":{0} rdfs:subClassOf " + negate_class(restrict_property("someValuesFrom :{1}", ":{3}s")),
    ),
    (
        "{0},{3}s only,{1}; {2}",
        ":{0} rdfs:subClassOf " + restrict_property("allValuesFrom [ owl:unionOf (:{1} :{2}) ]", ":{3}s"),
    ),
    ("{3}s,domain,{0}", ":{3}s rdfs:domain :{0}"),
    ("{3}s,range,{0}; {1}", ":{3}s rdfs:range [ owl:unionOf (:{0} :{1}) ]"),
    ("{3}s,implies,{4}s", ":{3}s rdfs:subPropertyOf :{4}s"),
    ("{3}s,inverse of,{4}s", ":{3}s owl:inverseOf :{4}s"),
    ("{3}s,is,transitive", ":{3}s a owl:TransitiveProperty"),
]
CHOICES = st.tuples(
    st.sampled_from(EQUIVALENT_TEMPLATES),
    st.permutations(["ant", "bee", "cat", "dog"]),
    st.permutations(["eat", "see", "like"]),
)


@given(choices=st.lists(CHOICES, max_size=12))
def test_table_turtle_and_xml_read_the_same(tmp_path_factory, choices):
    lines = [[form.format(*nouns[:3], *verbs) for form in forms] for forms, nouns, verbs in choices]
    turtle = PREFIXES + ":ant a owl:Class ." + "".join(f"{statement} .\n" for _, statement in reversed(lines))
    directory = tmp_path_factory.mktemp("same")
    (directory / "o.csv").write_text("\n".join(["concept,relation,object", "ant,,", *(row for row, _ in lines)]))
    (directory / "o.ttl").write_text(turtle)
    serialize(parse(turtle, RdfFormat.TURTLE), directory / "o.owl", RdfFormat.RDF_XML)
    table, from_turtle, from_xml = (read_ontology(directory / f"o.{suffix}", "en") for suffix in ("csv", "ttl", "owl"))
    table.axioms.sort()
    assert table == from_turtle == from_xml
    assert list(from_turtle.concepts) == list(read_ontology(directory / "o.ttl", "en").concepts)
