"""A teacher's terms in plain text. The pairs and sentences are model-written."""

import pytest

from cas_components.linguistics.synonyms import are_synonyms, asks_for_synonym, unify_synonyms
from cas_components.resources.wordnets import Wordnet

TABLES = {
    "de": "Nukleus;Zellkern\nTrachea;Luftröhre\nMitochondrium;Kraftwerk der Zelle\nUSA;Vereinigte Staaten\n"
    "Bewegungsenergie;kinetische Energie\nAscorbinsäure;Vitamin C\nLegislative;gesetzgebende Gewalt\n"
    "zunehmen;ansteigen, größer werden\nsinken;abfallen\nEis;gefrorenes Wasser\nschnell;rasch",
    "en": "US;United States\nemit;give off\ndecompose;break down\nerythrocyte;red blood cell\nCO;carbon monoxide\n"
    "WHO;World Health Organization\nlarge;big\nLED;light-emitting diode",
    "tr": "alyuvar;eritrosit\nABD;Amerika Birleşik Devletleri\nartmak;yükselmek\nhücre zarı;plazma zarı\n"
    "özümleme;fotosentez\nyalıtkan;iletmez",
}


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    directory = tmp_path_factory.mktemp("terms")
    for language, rows in TABLES.items():
        (directory / f"{language}.csv").write_text(f"term;synonyms\n{rows}\n", encoding="utf-8")
    return {language: Wordnet.open(language, str(directory / f"{language}.csv")) for language in TABLES}


@pytest.mark.parametrize(
    ("language", "first", "second", "expected"),
    [
        ("de", "den Vereinigten Staaten", "USA", True),
        ("de", "usa", "Die Vereinigten Staaten.", True),
        ("de", "kinetischer Energie", "Bewegungsenergie", True),
        ("de", "Kraftwerke der Zelle", "Mitochondrien", True),
        ("de", "der gesetzgebenden Gewalt", "Legislative", True),
        ("de", "Vitamin-C", "Ascorbinsaeure", True),
        ("de", "Tracheen", "luftröhren", True),
        ("de", "steigt an", "nimmt zu", True),
        ("de", "angestiegen", "zugenommen", True),
        ("de", "fällt ab", "sinkt", True),
        ("de", "Vitamin D", "Ascorbinsäure", False),
        ("de", "Energie", "Bewegungsenergie", False),
        ("de", "Eisen", "gefrorenes Wasser", False),
        ("de", "nimmt ab", "steigt an", False),
        ("de", "wird groß", "nimmt zu", False),
        ("de", "schneller", "rasch", False),
        ("de", "nicht Zellkern", "Nukleus", False),
        ("en", "the U.S.", "United States", True),
        ("en", "red blood cells", "Erythrocytes", True),
        ("en", "broke down", "decomposed", True),
        ("en", "LEDs", "light emitting diodes", True),
        ("en", "Co", "carbon monoxide", False),
        ("en", "who", "World Health Organization", False),
        ("en", "white blood cells", "erythrocytes", False),
        ("en", "largest", "big", False),
        ("tr", "Eritrositlerdir.", "alyuvar", True),
        ("tr", "ABD'de", "Amerika Birleşik Devletleri'nde", True),
        ("tr", "hucre zarinda", "plazma zarında", True),
        ("tr", "yükselir", "artar", True),
        ("tr", "özümlemeyle", "fotosentezle", True),
        ("tr", "yükselmez", "artar", False),
        ("tr", "iletir", "yalıtkan", False),
        ("tr", "ABD'den", "Amerika Birleşik Devletleri'ne", False),
    ],
)
def test_synonyms_match_in_both_directions(terms, language, first, second, expected):
    assert are_synonyms(first, second, terms[language]) is expected
    assert are_synonyms(second, first, terms[language]) is expected


@pytest.mark.parametrize(
    ("language", "answer", "target", "expected"),
    [
        ("de", "Der Druck steigt stark an.", "Der Druck nimmt stark zu.", True),
        ("de", "Der Druck wird dann größer.", "Der Druck nimmt dann zu.", True),
        ("de", "Er liegt im Kraftwerk der Zelle.", "Er liegt in den Mitochondrien.", True),
        ("de", "Der Druck steigt nicht an.", "Der Druck nimmt zu.", False),
        ("de", "Er steigt an der Küste.", "Er nimmt der Küste zu.", False),
        ("de", "Das Virus zerstört der Nukleus.", "Das Virus zerstört den Zellkern.", False),
        ("en", "Fungi break the leaves down.", "Fungi decompose the leaves.", True),
        ("en", "It is an erythrocyte.", "It is a red blood cell.", True),
        ("en", "The US supplies the WHO.", "The World Health Organization supplies the United States.", False),
        ("tr", "Oksijeni eritrositler taşır.", "Oksijeni alyuvarlar taşır.", True),
        ("tr", "Basınç yükselmez.", "Basınç artar.", False),
    ],
)
def test_unified_texts_are_equal_only_if_they_differ_in_synonyms(terms, language, answer, target, expected):
    unified_answer, unified_target = unify_synonyms(answer, target, terms[language])
    assert (unified_answer == unified_target) is expected


def test_texts_are_unchanged_without_terms():
    assert unify_synonyms("Zellkern", "Nukleus", Wordnet()) == ("Zellkern", "Nukleus")
    assert not are_synonyms("Zellkern", "Zellkern", None)


@pytest.mark.parametrize(
    ("question", "target", "expected"),
    [
        ("Wie heißt das Kraftwerk der Zelle?", "Mitochondrium", True),
        ("Wofür steht USA?", "USA bedeutet Vereinigte Staaten.", True),
        ("Was macht der Zellkern?", "Der Nukleus steuert die Zelle.", False),
        ("Wo liegt die DNA?", "Im Nukleus.", False),
    ],
)
def test_question_that_asks_for_a_synonym_is_detected(terms, question, target, expected):
    assert asks_for_synonym(question, target, terms["de"]) is expected
