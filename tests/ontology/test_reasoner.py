from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from cas_pipeline import check_ontology
from cas_pipeline.ontology.axioms import IS_A, Axiom, Kind
from cas_pipeline.ontology.explanations import verbalize_axiom
from cas_pipeline.ontology.reasoner import Reasoner, Triple, find_contradictions

ONLY = Axiom(Kind.ONLY, "professor", "teaches", "student")
DISJOINT = Axiom(Kind.DISJOINT, "professor", "", "student")
DEAN = Axiom(Kind.SUBCLASS, "dean", "", "professor")


def judge_correctness(axioms, *triple):
    judgement = Reasoner(axioms).judge_triple(Triple(*triple))
    return judgement and judgement.correct


def test_the_papers_contradiction_is_derived_from_two_axioms():
    derived = find_contradictions([ONLY, DISJOINT], Reasoner([ONLY, DISJOINT]))
    assert derived[Triple("professor", "teaches", "professor")] == (ONLY, DISJOINT)
    assert judge_correctness([ONLY], "professor", "teaches", "professor") is None


def test_the_example_file_implies_the_contradiction_without_stating_it():
    report = check_ontology(Path(__file__).parents[2] / "examples/teaching.owl", "en")
    assert not [axiom for axiom in report.contents.axioms if axiom.kind is Kind.DENIAL and axiom.subject == "professor"]
    reasons = {row["statement"]: row["reason"] for row in report.contradictions}
    assert reasons["Professor teaches professor."].startswith("Professor teaches only student.")
    assert report.problems == []


def test_subclasses_inherit_and_negation_inverts_the_judgement():
    assert Reasoner([ONLY, DISJOINT, DEAN]).judge_triple(Triple("dean", "teaches", "dean")) == (
        False,
        (ONLY, DEAN, DISJOINT),
    )
    assert judge_correctness([ONLY, DISJOINT, DEAN], "dean", "teaches", "dean", True) is True
    assert judge_correctness([DISJOINT, DEAN], "dean", IS_A, "student") is False
    assert judge_correctness([DISJOINT, DEAN], "professor", IS_A, "dean") is None


def test_domain_and_range():
    axioms = [DISJOINT, Axiom(Kind.DOMAIN, "professor", "grades"), Axiom(Kind.RANGE, "", "grades", "student")]
    assert judge_correctness(axioms, "student", "grades", "student") is False
    assert judge_correctness(axioms, "professor", "grades", "professor") is False
    assert judge_correctness(axioms, "professor", "grades", "student") is None


def test_axioms_between_relations():
    axioms = [
        Axiom(Kind.FACT, "a", "feeds", "b"),
        Axiom(Kind.FACT, "b", "feeds", "c"),
        Axiom(Kind.INVERSE, "", "eats from", "feeds"),
        Axiom(Kind.SUBRELATION, "", "feeds", "helps"),
        Axiom(Kind.EXCLUSION, "", "harms", "helps"),
        Axiom(Kind.TRANSITIVE, "", "feeds"),
        Axiom(Kind.ASYMMETRIC, "", "feeds"),
    ]
    entailed = [("b", "eats from", "a"), ("a", "helps", "b"), ("a", "feeds", "c")]
    refuted = [("a", "harms", "b"), ("c", "feeds", "a"), ("a", "eats from", "b")]
    assert [judge_correctness(axioms, *triple) for triple in entailed + refuted] == [True] * 3 + [False] * 3


def test_a_functional_relation_has_one_object():
    axioms = [DISJOINT, Axiom(Kind.FACT, "Ann", "marries", "student"), Axiom(Kind.FUNCTIONAL, "", "marries")]
    assert judge_correctness(axioms, "Ann", "marries", "professor") is False


def test_an_inconsistent_statement_is_not_judged(tmp_path):
    (file := tmp_path / "o.csv").write_text("concept,relation,object\ncat,eats,fish\ncat,does not eat,fish\n")
    report = check_ontology(file, "en")
    assert report.problems == ["'Cat eats fish.' cannot hold. Cat does not eat fish."]
    assert judge_correctness(report.contents.axioms, "cat", "eats", "fish") is None


def test_denials_are_verbalized():
    assert verbalize_axiom(Axiom(Kind.DENIAL, "mRNA", "is made of", "DNA"), "en") == "mRNA is not made of DNA."
    assert (
        verbalize_axiom(Axiom(Kind.DENIAL, "Myosin", "löst sich von", "Aktin"), "de")
        == "Myosin löst sich nicht von Aktin."
    )


concepts, relations = st.sampled_from("abcd"), st.sampled_from("rs")
any_axiom = st.one_of(
    st.builds(Axiom, st.sampled_from([Kind.SUBCLASS, Kind.DISJOINT]), concepts, st.just(""), concepts),
    st.builds(Axiom, st.sampled_from([Kind.FACT, Kind.DENIAL, Kind.ONLY]), concepts, relations, concepts),
    st.builds(Axiom, st.sampled_from([Kind.SUBRELATION, Kind.EXCLUSION, Kind.INVERSE]), st.just(""), *[relations] * 2),
    st.builds(Axiom, st.sampled_from([Kind.SYMMETRIC, Kind.TRANSITIVE, Kind.ASYMMETRIC]), st.just(""), relations),
)


@given(st.lists(any_axiom.map(lambda axiom: Axiom(*axiom[:4])), min_size=3, max_size=12))
def test_the_axioms_of_a_proof_suffice_to_derive_it(axioms):
    for triple, proof in find_contradictions(axioms, Reasoner(axioms)).items():
        assert set(proof) <= set(axioms)
        assert judge_correctness(proof, *triple) is False
