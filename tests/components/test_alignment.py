from pathlib import Path

import pytest
from comic_examples import analyze_answer, get_alignments, get_comic_features, get_covered_texts
from hypothesis import given
from hypothesis import strategies as st

from cas_components.alignment.candidates import Candidate, find_stable_matching
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import ComicFeatures, Given, SelectedTarget
from cas_pipeline.layers.dkpro import SpellingAnomaly
from cas_pipeline.layers.lexicon import SemanticType

THESAURUS = Path("/usr/share/mythes/th_de_DE_v2.dat")


def get_inexact_alignments(cas):
    return [link for link in get_alignments(cas) if link[2] != "token"]


def test_a_misspelled_word_aligns_and_the_text_is_unchanged():
    cas = analyze_answer("mit der Strasenbahn", "mit der Straßenbahn")
    assert cas.sofa_string == "mit der Strasenbahn"
    assert get_inexact_alignments(cas) == [("Strasenbahn", "Straßenbahn", "spelling")]
    assert get_comic_features(cas)["token_match"] == 1


def test_corrections_come_from_the_question_and_the_reading_text():
    cas = analyze_answer(
        "Die Wohnnung hat ein Blockheitzkraftwerk.", "x", "Was hat die Wohnung?", text="Ein Blockheizkraftwerk"
    )
    assert [a.suggestions.elements[0].replacement for a in cas.select(SpellingAnomaly)] == [
        "Wohnung",
        "Blockheizkraftwerk",
    ]
    assert get_covered_texts(cas, Given) == ["Die", "Wohnnung", "hat"]


@pytest.mark.parametrize(
    ("answer", "target", "language"),
    [
        ("Es sind drei Kinder.", "Es sind vier Kinder.", "de"),
        ("Er kommt am Montag.", "Er kommt am Dienstag.", "de"),
        ("Der Preis steigt.", "Der Preis sinkt.", "de"),
        ("Das Auto ist rot.", "Das Auto ist blau.", "de"),
        ("Sie wohnt in Köln.", "Sie wohnt in Bonn.", "de"),
        ("Das ist Herr Maier.", "Das ist Herr Meier.", "de"),
        ("Es war 1990.", "Es war 1999.", "de"),
        ("It is the positive terminal.", "It is the negative terminal.", "en"),
        ("It is a dog.", "It is a cat.", "en"),
    ],
)
def test_related_words_with_different_meanings_do_not_align(answer, target, language):
    assert get_inexact_alignments(analyze_answer(answer, target, language=language)) == []


def test_semantic_types():
    cas = analyze_answer("Angela Merkel fährt am Sonnabend mit zwölf Kindern nach Berlin.", "x")
    assert [(token.text, token.value, token.meaning) for token in cas.select(SemanticType)] == [
        ("Angela", "person", "angela"),
        ("Merkel", "person", "merkel"),
        ("Sonnabend", "time", "samstag"),
        ("zwölf", "number", "12"),
        ("Berlin", "place", "berlin"),
    ]


def test_pro_forms_align_with_names_and_any_of_a_type_aligns_more():
    assert get_inexact_alignments(analyze_answer("Wir wohnen dort.", "Wir wohnen in Berlin.")) == [
        ("dort", "Berlin", "type")
    ]
    lenient = analyze_answer("drei Kinder", "vier Kinder", settings={"aligner/any_of_a_type": True})
    assert get_inexact_alignments(lenient) == [("drei", "vier", "type")]


@pytest.mark.skipif(not THESAURUS.exists(), reason="Debian's mythes-de is absent")
def test_a_real_thesaurus_finds_synonyms():
    arguments = "Er kauft einen Wagen.", "Er kauft einen Pkw."
    assert get_inexact_alignments(analyze_answer(*arguments, bind={"wordnet": str(THESAURUS)})) == [
        ("Wagen", "Pkw", "synonym")
    ]


def test_pmi_replaces_vectors_if_a_corpus_is_bound(tmp_path):
    (corpus := tmp_path / "corpus.txt").write_text("Die Tasse ist ein Gefäß.\n" * 4 + "Ein Bild.\nEin Foto.\n" * 10)
    arguments = "die Tasse und das Bild", "das Gefäß und das Foto"
    assert ("Bild", "Foto", "similarity") in get_alignments(analyze_answer(*arguments))
    alignments = get_alignments(analyze_answer(*arguments, bind={"corpus": str(corpus)}))
    assert [link for link in alignments if link[2] == "similarity"] == [("Tasse", "Gefäß", "similarity")]


def test_a_repeated_word_goes_to_the_occurrence_with_the_same_neighbours():
    cas = analyze_answer("the switch", "the bulb and the switch", language="en")
    assert [link.targetUnit.begin for link in cas.select(TokenAlignment)] == [13, 17]


@pytest.mark.parametrize(
    ("annotated", "strategy", "expected"),
    [
        ("1", "annotated", [("1", "annotated")]),
        ("", "annotated", [("2", "nearest")]),
        ("1", "nearest", [("2", "nearest")]),
        ("1", "all", [("1", "all"), ("2", "all")]),
    ],
)
def test_target_selection(annotated, strategy, expected):
    cas = analyze_answer(
        "im Garten", ["hinter dem Haus", "in dem Garten"], annotated=annotated, settings={"selector/strategy": strategy}
    )
    assert [(annotation.target.id, annotation.reason) for annotation in cas.select(SelectedTarget)] == expected
    assert [annotation.target.id for annotation in cas.select(ComicFeatures)] == [name for name, _ in expected]


@given(st.dictionaries(st.tuples(st.integers(0, 4), st.integers(5, 9)), st.sampled_from([0.4, 0.8, 1.0])))
def test_the_matching_is_one_to_one_and_stable(strengths):
    matches = find_stable_matching(
        Candidate(answer_unit, target_unit, "", strength) for (answer_unit, target_unit), strength in strengths.items()
    )
    partners = {unit: match.strength for match in matches for unit in (match.answer, match.target)}
    assert len(partners) == 2 * len(matches)
    for (answer_unit, target_unit), strength in strengths.items():
        assert max(partners.get(answer_unit, 0), partners.get(target_unit, 0)) >= strength
