import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from openpyxl import Workbook

from cas_pipeline.ontology.axioms import Axiom, Kind
from cas_pipeline.ontology.loading import read_ontology

MYOSIN = Path(__file__).parents[2] / "examples/myosin/ontology.csv"


@pytest.fixture
def read_table(tmp_path):
    def read_rows(*rows, header="concept,relation,object,terms", language="en", encoding="utf-8"):
        path = tmp_path / "facts.csv"
        path.write_text("\n".join([header, *rows]), encoding=encoding)
        return read_ontology(path, language)

    return read_rows


def format_axioms(ontology):
    return ["|".join(axiom[:4]) for axiom in ontology.axioms]


def test_the_myosin_example():
    ontology = read_ontology(MYOSIN, "en")
    assert "electron transport chain" in ontology.concepts["ETC"]
    assert {"sticks to", "falls off", "works", "is available", "accumulates"} <= ontology.relations.keys()
    assert not ontology.concepts.keys() & ontology.relations.keys()
    assert {
        "disjoint|nucleotide||structure",
        "exclusion||sticks to|falls off",
        "domain|structure|produces|",
        "fact|ETC|is halted|",
        "denial|ETC|produces|ATP",
        "denial|ADP|is replaced by|ATP",
    } <= set(format_axioms(ontology))
    assert not ontology.notes


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("ant,is an,insect", "subclass|ant||insect"),
        ("ant,Is,an insect", "subclass|ant||insect"),
        ("ant,is not a,bee", "disjoint|ant||bee"),
        ("ant,isn't a,bee", "disjoint|ant||bee"),
        ("ant,excludes,bee", "disjoint|ant||bee"),
        ("ant,eats,leaf", "fact|ant|eats|leaf"),
        ("ant,sleeps,", "fact|ant|sleeps|"),
        ("ant,does not carry,bee", "denial|ant|carries|bee"),
        ("ant,doesn’t catch,bee", "denial|ant|catches|bee"),
        ("ant,does not directly touch,bee", "denial|ant|directly touches|bee"),
        ("ant,does not supply,honey", "denial|ant|supplies|honey"),
        ("ant,cannot be eaten by,bee", "denial|ant|is eaten by|bee"),
        ("ant,won't fly,", "denial|ant|flies|"),
        ("ant,never sleeps,", "denial|ant|sleeps|"),
        ("ant,no longer has,wing", "denial|ant|has|wing"),
        ("ant,has,no wing", "denial|ant|has|wing"),
        ("ant,has no,wing", "denial|ant|has|wing"),
        ("ant,drinks,nothing", "denial|ant|drinks|"),
        ("cell,has,NO synthase", "fact|cell|has|NO synthase"),
        ("muscle,has,A band", "fact|muscle|has|A band"),
        ("ant,eats,only leaf", "only|ant|eats|leaf"),
        ("ant,eats only,leaf", "only|ant|eats|leaf"),
        ("eats,domain,animal", "domain|animal|eats|"),
        ("eats,range,food", "range||eats|food"),
        ("eats,implies,touches", "subrelation||eats|touches"),
        ("eats,inverse of,feeds", "inverse||eats|feeds"),
        ("touches,is,symmetric", "symmetric||touches|"),
        ("is open,excludes,is closed", "exclusion||is open|is closed"),
    ],
)
def test_a_row(read_table, row, expected):
    assert format_axioms(read_table(row, "thing,,")) == [expected]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Ameise;ist ein;Insekt", "subclass|Ameise||Insekt"),
        ("Ameise;ist keine;Biene", "disjoint|Ameise||Biene"),
        ("Ameise;ist;keine Biene", "disjoint|Ameise||Biene"),
        ("Ameise;schließt aus;Biene", "disjoint|Ameise||Biene"),
        ("Ameise;stellt nicht her;Honig", "denial|Ameise|stellt her|Honig"),
        ("Ameise;erzeugt;keinen Honig", "denial|Ameise|erzeugt|Honig"),
        ("Ameise;haftet nur an;Blatt", "only|Ameise|haftet an|Blatt"),
        ("frisst;Wertebereich;Futter", "range||frisst|Futter"),
    ],
)
def test_a_german_row_from_excel(read_table, row, expected):
    assert format_axioms(read_table(row, header="BEGRIFF;Beziehung;objekt", language="de", encoding="cp1252")) == [
        expected
    ]


def test_any_term_in_any_form_means_its_concept_or_relation(read_table):
    ontology = read_table(
        "Electron transport chains,do not make,atp,",
        "mitochondria,does not produce,ATP,",
        "ETC,,,electron transport chain",
        "ATP,,,adenosine triphosphate",
        "mitochondrion,,,power plant",
        "produces,,,makes",
    )
    assert format_axioms(ontology) == ["denial|ETC|produces|ATP", "denial|mitochondrion|produces|ATP"]
    assert ontology.relations == {"produces": ["makes"]}


def test_accents_may_be_stored_either_way(read_table):
    assert list(read_table("café,,", unicodedata.normalize("NFD", "Café,,")).concepts) == ["café"]


def test_punctuation_and_compatibility_characters_create_no_concept(read_table):
    ontology = read_table("CO2,is a,gas.", "CO₂,is a,ｇａｓ", "a.c.,flows.,", "```")
    assert format_axioms(ontology) == ["subclass|CO2||gas", "fact|a.c.|flows|"]
    assert list(ontology.concepts) == ["CO2", "gas", "a.c."]


def test_a_noun_and_a_verb_may_look_alike(read_table):
    ontology = read_table("light,is a,wave,ray", "bulb,lights,room,", "bulb,emits,light,", "lights,excludes,darkens,")
    assert ontology.concepts["light"] == ["ray"]
    assert list(ontology.relations) == ["lights", "emits", "darkens"]


def test_relation_status_propagates_across_rows(read_table):
    assert format_axioms(read_table("a,excludes,b", "b,is a,c", "x,c,y"))[:2] == ["exclusion||a|b", "subrelation||b|c"]


def test_a_shared_term_may_name_the_class(read_table):
    ontology = read_table("bulb A,is a,bulb,bulb", "bulb B,is a,bulb,bulb", "bulb,glows,,")
    assert format_axioms(ontology) == ["subclass|bulb A||bulb", "subclass|bulb B||bulb", "fact|bulb|glows|"]


def test_a_negative_term_is_taken_literally(read_table):
    assert format_axioms(read_table("is halted,,,does not work", "ETC,does not work,,")) == ["fact|ETC|is halted|"]


def test_a_known_state_may_be_spread_over_two_cells(read_table):
    assert format_axioms(read_table("is absent,,,lacks", "ATP,is,absent,", "ADP,is not,absent,")) == [
        "fact|ATP|is absent|",
        "denial|ADP|is absent|",
    ]


def test_lists_give_an_axiom_each(read_table):
    ontology = read_table('a; b,eats,x; y,"q1; q2\nq3"', header="concept,relation,object,question")
    expected = [(left, right, question) for left in "ab" for right in "xy" for question in ("q1", "q2", "q3")]
    assert [(axiom.subject, axiom.object, axiom.question) for axiom in ontology.axioms] == expected


def test_several_objects_of_only_are_alternatives(read_table):
    assert set(format_axioms(read_table("cow,eats only,hay; grass", "meat,is not a,hay; grass"))) >= {
        "only|cow|eats|grass or hay",
        "subclass|hay||grass or hay",
        "disjoint|grass or hay||meat",
    }


def test_annotations_and_patterns(read_table):
    header = "Concept,Relation,Object,Question,Required,Reason,Pattern,Wrong_Pattern,Notes"
    ontology = read_table(
        "ant,eats,leaf,q1,X,It is hungry.,munch(es)?,,ask Bo", "bee,,,,,Bees fly.,,walks,", header=header
    )
    fact = Axiom(Kind.FACT, "ant", "eats", "leaf", "q1", True, "It is hungry.")
    assert ontology.axioms == [fact]
    assert [pattern[:6] for pattern in ontology.patterns] == [
        ("munch(es)?", True, "ant", fact, "q1", "It is hungry."),
        ("walks", False, "bee", None, "", "Bees fly."),
    ]


def test_all_sheets_with_concepts_are_read(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me first"])
    workbook.create_sheet("terms").append(["concept", "synonym 1", "synonym 2"])
    workbook["terms"].append(["ant", "emmet", "pismire"])
    workbook.create_sheet("facts").append(["concept", "relation", "object", "required"])
    workbook["facts"].append(["emmet", "eats", "leaf", True])
    workbook.save(tmp_path / "ants.xlsx")
    ontology = read_ontology(tmp_path / "ants.xlsx", "en")
    assert ontology.concepts["ant"] == ["emmet", "pismire"]
    assert ontology.axioms == [Axiom(Kind.FACT, "ant", "eats", "leaf", required=True)]


@pytest.mark.parametrize(
    ("rows", "code", "line", "parameters"),
    [
        ([",eats,leaf"], "missing-concept", 2, {}),
        (["ant,,leaf"], "missing-relation", 2, {}),
        (["ant,is a,"], "missing-object", 2, {"relation": "is a"}),
        (["ant,eats; cuts,leaf"], "multiple-relations", 2, {}),
        (["ant,does not eat,no leaf"], "invalid-relation", 2, {}),
        (["ant,eats,no meat; leaf"], "mixed-negation", 2, {}),
        (["ant,not,leaf"], "invalid-relation", 2, {}),
        (["eats,does not imply,cuts"], "negated-keyword", 2, {"phrase": "implies"}),
        (["ant,eats,leaf", "eats,domian,ant"], "misspelled-keyword", 3, {"suggestion": "domain"}),
        (
            ["ant,eats,leaf", "eats,is a,leaf"],
            "mixed-concepts-and-relations",
            3,
            {"relation": "eats", "concept": "leaf"},
        ),
        (["ant,eats,leaf", "ant,implies,leaf"], "concept-as-relation", 3, {"concept": "ant"}),
        (["a,,,x", "b,,,x", "x,eats,leaf"], "ambiguous-term", 4, {"phrase": "x", "candidates": "'a' and 'b'"}),
        (["ant,is not a,emmet,emmet"], "self-exclusion", 2, {"name": "ant"}),
        (["does not eat,,,spurns", "ant,does not eat,meat"], "negated-relation-name", 2, {"relation": "eats"}),
        ([], "empty-ontology", None, {}),
    ],
)
def test_an_invalid_row(read_table, raises_code, rows, code, line, parameters):
    with raises_code(code, **parameters) as raised:
        read_table(*rows)
    assert raised.match(f"facts.csv, line {line}:" if line else "facts.csv:")


@pytest.mark.parametrize(
    ("header", "row", "code", "detail"),
    [
        ("concept,relaton", "ant,sleeps", "misspelled-ontology-column", "line 1: .*'relation'"),
        ("Begrif,Synonyme", "Ameise,Emse", "misspelled-ontology-column", "line 1: .*'Begriff'"),
        ("concept,wrong patern,pattern", "ant,a,b", "misspelled-ontology-column", "'wrong pattern'"),
        ("name,terms", "ant,emmet", "missing-column", "'concept'"),
        ("concept,Begriff", "ant,Ameise", "duplicate-column", "'concept'"),
        ("concept,relation,required", "ant,sleeps,perhaps", "invalid-required-flag", "line 2"),
        ("concept,pattern", "ant,(emmet", "invalid-pattern", "line 2"),
        ("concept,pattern", "ant,emmet|", "pattern-matches-empty", "line 2"),
        ("", "", "empty-table", "facts.csv"),
    ],
)
def test_an_invalid_table(read_table, raises_code, header, row, code, detail):
    with raises_code(code) as raised:
        read_table(row, header=header)
    assert raised.match(detail)


def test_a_missing_or_oversized_file(tmp_path, raises_code):
    with raises_code("unreadable-file") as raised:
        read_ontology(tmp_path / "none.csv", "en")
    assert raised.match("none.csv: ")
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(101 * 2**20)
    with raises_code("ontology-too-large"):
        read_ontology(tmp_path / "huge.csv", "en")


def test_importing_the_reader_loads_no_parser():
    code = "import sys, cas_pipeline.ontology.loading; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pyoxigraph", "simplemma", "regex", "networkx", "pandas"}.intersection(loaded)
