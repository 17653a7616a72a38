"""The layers for negation, quantities, compounds and conflicts."""

import pytest
from comic_examples import get_alignments
from guard_examples import annotate_safeguards, find_unexpected_findings, get_findings, read_safeguard_cases
from hypothesis import given, settings
from hypothesis import strategies as st

from cas_components.lang import get_language
from cas_components.linguistics.numbers import find_amounts
from cas_pipeline import load_pipeline, process
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.cas import get_elements
from cas_pipeline.engine.slicing import sliced
from cas_pipeline.layers.meaning import Compound, Conflict, Negation, Quantity


@pytest.mark.parametrize("case", list(read_safeguard_cases()), ids=lambda case: case.question)
def test_safeguard_cases_have_expected_findings(case):
    assert find_unexpected_findings(case) == {}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Sie wohnt nicht in Bonn, sondern in Ulm.", [("nicht", "wohnt in Bonn")]),
        ("de", "Kaffee ohne Zucker schmeckt bitter.", [("ohne", "Zucker")]),
        ("de", "Das ist unmöglich und farblos.", [("unmöglich", "möglich"), ("farblos", "farbe")]),
        ("de", "Er ist nicht nur unter uns.", []),
        ("en", "No, snakes lack legs.", [("lack", "legs")]),
        ("en", "The important union is harmless.", [("harmless", "harm")]),
    ],
)
def test_negation_has_scope(language, text, expected):
    [cas] = annotate_safeguards([text], "x", language=language)
    negated = [
        (n.text, n.base or " ".join(token.text for token in get_elements(n.scope))) for n in cas.select(Negation)
    ]
    assert negated == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "zwölf Äpfel und ein Korb, 1,5 km weit", [("zwölf", 12, None), ("1,5 km", 1500, "m")]),
        ("de", "3 Millionen Euro für zwei Drittel", [("3 Millionen Euro", 3e6, "€"), ("zwei Drittel", 2 / 3, None)]),
        ("de", "CO2 von 1914-1918 bei -5 °C", [("1914", 1914, None), ("1918", 1918, None), ("-5 °C", -5, "°C")]),
        ("en", "$1,200 for 1 1/2 hours", [("$1,200", 1200, "$"), ("1 1/2 hours", 5400, "s")]),
        (
            "en",
            "two thousand and five, or 1/0",
            [("two thousand and five", 2005, None), ("1", 1, None), ("0", 0, None)],
        ),
    ],
)
def test_quantity_has_value_in_base_unit(language, text, expected):
    [cas] = annotate_safeguards([text], "x", language=language)
    assert [(q.text, pytest.approx(q.baseValue), q.baseUnit) for q in cas.select(Quantity)] == expected


def test_compound_aligns_with_all_parts_but_not_with_head_alone():
    all_parts, head = annotate_safeguards(
        ["Er trägt ein Schild mit Namen.", "Er trägt ein Schild."], "Ein Namensschild.", "Was trägt er?"
    )
    [compound] = all_parts.get_view("target").select(Compound)
    assert get_elements(compound.parts)[-1] == "schild"
    assert ("Schild", "Namensschild", "compound") in get_alignments(all_parts)
    assert "compound" not in [evidence for *_, evidence in get_alignments(head)]


def test_equal_quantities_align():
    [cas] = annotate_safeguards(["Sie läuft 1500 m."], "Sie läuft 1,5 km.", "Wie weit läuft sie?")
    assert get_alignments(cas) == [("1500", "1,5", "type")]


def test_conflict_refers_to_target_span():
    [cas] = annotate_safeguards(["In 1918."], ["In 1914.", "At the end of the war."], "When?", "en")
    conflicts = [(c.text, c.targetUnit.text, c.target.id, c.kind, c.decisive) for c in cas.select(Conflict)]
    assert conflicts == [("1918", "1914", "1", "number", True)]


def test_bound_terms_add_antonyms(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("term,antonyms\ndilate,constrict\n")
    pipeline = sliced(load_pipeline("standard", bind={"terms": str(terms)}), None, "analysis/restatements")
    answer = Answer("1", Question("What do the vessels do?", (Target("1", "They dilate."),)), "They constrict.")
    assert "antonym" in get_findings(process(pipeline, [create_answer_cas(answer, "en")])[0])


WORDS = "not no or and , . Paris Rome is by the open closed 3 km / - a"
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(TEXTS, TEXTS, TEXTS)
def test_target_restates_itself_and_arbitrary_answer_raises_no_error(target, answer, question):
    restatement, _ = annotate_safeguards([f"{target} Paris".upper(), answer], f"{target} Paris", question, "en")
    assert get_findings(restatement) == {"same"}


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text("0123456789 .,:/-%½°Ckm$ein", max_size=20), st.sampled_from(["de", "en"]))
def test_amounts_do_not_overlap(text, language):
    offsets = [offset for amount in find_amounts(text, get_language(language)) for offset in amount[:2]]
    assert offsets == sorted(offsets)
