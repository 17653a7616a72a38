"""Each line is `answer | term`. The cases are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_components.lang import get_language
from cas_components.linguistics.term_equality import TermRelation, compare_terms
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.engine.resources import load_resource

SAME = {
    "en": """
        the ureter. | ureter ; OXYGEN! | oxygen ; “Hamlet” | Hamlet ; vitamin c | Vitamin C ; dna | DNA ; no | No.
        carbon-dioxide | carbon dioxide ; carbondioxide | carbon dioxide ; xray | X-ray ; covid 19 | COVID-19
        It can´t fly | It cannot fly. ; it doesnt melt | It does not melt ; Ohms law | Ohm's law ; CO₂ | CO2
        colour | color ; haemoglobin | hemoglobin ; sulphur | sulfur ; aluminum | aluminium ; grey matter | gray matter
        Henry the Eighth | Henry VIII ; Henry 8 | Henry VIII ; henry viii | Henry VIII ; Henry the 8th | Henry VIII
        the Second World War | World War II ; WWII | World War II ; World War 2 | the Second World War
        world war one | World War I ; eight legs | 8 legs ; U.S.A. | the United States ; uk | the United Kingdom
        meiosys | meiosis ; Austira | Austria ; abducton | abduction ; hypotonik | hypotonic ; Canbera | Canberra
        mitochondira | mitochondria ; chlorophyl | chlorophyll ; transfer RNA | tRNA ; Sao Paulo | São Paulo
        Co2 | CO2 ; no it isn't | No, it is not. ; It releases CO2. | It releases carbon dioxide.
    """,
    "de": """
        der Zellkern | Zellkern ; Oesterreich | Österreich ; Koln | Köln ; Strasse | Straße ; Bismark | Bismarck
        Photosynthese | Fotosynthese ; Kalzium | Calcium ; Glucose | Glukose ; Mitochondrein | Mitochondrien
        Ludwig der Vierzehnte | Ludwig XIV. ; Ludwig 14 | Ludwig XIV. ; 2. Weltkrieg | der Zweite Weltkrieg
        Karl V | Karl der Fünfte ; BRD | Bundesrepublik Deutschland ; in dem Zellkern | im Zellkern ; ei | ei.
    """,
    "tr": """
        Ataturk | Atatürk ; ISTANBUL | İstanbul ; isik | ışık ; IŞIK | ışık ; cekirdek | çekirdek ; Ankarada | Ankara'da
        su kaynar | Su kaynar. ; 2.Mehmet | II. Mehmet
        İkinci Mehmet | II. Mehmet ; Birinci Dünya Savaşı | I. Dünya Savaşı
        ABD | Amerika Birleşik Devletleri ; tbmm | Türkiye Büyük Millet Meclisi ; mitokondir | mitokondri
    """,
}
PROBABLY_SAME = {
    "en": """
        WHO | World Health Organization ; North Atlantic Treaty Organization | NATO ; America | the United States
        Shakspear | William Shakespeare ; Austen | Jane Austen ; J. K. Rowling | Joanne Kathleen Rowling
        Charles Darwin | Darwin ; Everest | Mount Everest ; the Pacific | Pacific Ocean ; alkene | alkenes
        mitochondrion | mitochondria ; fe | Fe ; Elisabeth I | Elizabeth I ; COCl2 | CoCl2 ; ii | II
        parle | parlé ; parlons | parlions ; none | 0 ; b | B ; VIII | 8 ; the girl's toys | the girls toys
    """,
    "de": """
        Guttenberg | Johannes Gutenberg
        Göthe | Johann Wolfgang von Goethe ; Nitsche | Nietzsche ; Masse | Maße ; Mutter | Mütter
        die Mädchen | das Mädchen ; Chloroplast | Chloroplasten ; AKW | Atomkraftwerk ; BGB | Bürgerliches Gesetzbuch
    """,
    "tr": "sinir | sınır ; MEB | Millî Eğitim Bakanlığı ; Lozan | Lozan Antlaşması ; ribozomlar | ribozom",
}
UNKNOWN = {
    "en": """
        Sydney | Canberra ; meitosis | meiosis ; alknes | alkenes ; few | a few ; a typical cell | atypical cell
        Ocean | Pacific Ocean ; Carolina | North Carolina ; Jane | Jane Austen ; Emily Bronte | Charlotte Bronte
        Its | It's ; went | goes ; -8 | 8 ; 5! | 5 ; x-1 | x 1 ; 1 2 | 12 ; 3 | third ; pets | poets ; .5 | 5
        No bulbs are lit | No, bulbs are lit ; chromosome 10 | chromosome X ; R = U * I | U = R * I ; Henry | Henry VIII
        negative | A negative ; B | A, B ; Not Austen | Austen ; Sydney, Canberra | Canberra
        Victoria Falls | Lake Victoria ; 2³ | 23 ; Cl- | Cl ; ? | !
    """,
    "de": """
        Revolution | Französische Revolution ; den Mann beißt | der Mann ; Schiller | Goethe ; Wiese | Weise
        Sonnenstand | Sonnenstrand ; Kein Zellkern | Zellkern
    """,
    "tr": "Ankara'dan | Ankara'da ; buharlaşmıyor | buharlaşıyor ; Kore | Güney Kore ; hücresine | hücresinde",
}
DIFFERENT = {
    "en": """
        XAXA | XAXa ; iron(II) oxide | iron(III) oxide
        aa | Aa ; AaBB | AaBb ; Co | CO ; 5 MW | 5 mW ; mitosis | meiosis ; alkanes | alkenes ; ilium | ileum
        adduction | abduction ; efferent neurons | afferent neurons ; hypertonic | hypotonic ; Australia | Austria
        Nigeria | Niger ; mRNA | tRNA ; Henry VII | Henry VIII ; the First World War | World War II
        6 legs | eight legs ; South Pole | North Pole ; hexyne | hexene
    """,
    "de": "Sulfit | Sulfat ; Ethin | Ethen ; Ethanal | Ethanol ; exotherm | endotherm ; Ludwig XVI. | Ludwig XIV.",
    "tr": "mitoz | mayoz ; III. Selim | I. Selim ; hipertonik | hipotonik ; alkin | alken ; Avustralya | Avusturya",
}


def get_relation(answer, term, code="en", teacher_terms=None):
    return compare_terms(answer, term, get_language(code), load_resource(WordList, None, code), teacher_terms)


@pytest.mark.parametrize("code", ["en", "de", "tr"])
@pytest.mark.parametrize(
    ("expected", "cases"),
    list(zip(TermRelation, [SAME, PROBABLY_SAME, UNKNOWN, DIFFERENT], strict=True)),
    ids=list("SPUD"),
)
def test_relation(code, expected, cases):
    pairs = [case.strip() for line in cases[code].strip().splitlines() for case in line.split(" ; ")]
    relations = {pair: get_relation(*pair.split(" | "), code) for pair in pairs}
    assert {pair: relation.name for pair, relation in relations.items() if relation is not expected} == {}


def test_teacher_terms_count_in_both_directions(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term;synonyms;antonyms\nMitochondrium;Kraftwerk der Zelle;\nNukleus;Zellkern;Zellwand\n")
    terms = Wordnet.open("de", str(path))
    assert get_relation("das Kraftwerk der Zelle", "Mitochondrium", "de", terms) is TermRelation.SAME
    assert get_relation("Mitochondrium", "Kraftwerk der Zelle", "de", terms) is TermRelation.SAME
    assert get_relation("Sie liegt im Nukleus.", "Sie liegt im Zellkern.", "de", terms) is TermRelation.SAME
    assert get_relation("Zellkren", "Nukleus", "de", terms) is TermRelation.SAME
    assert get_relation("Zellwand", "Nukleus", "de", terms) is TermRelation.DIFFERENT


def test_language_without_rules_ignores_only_case_and_punctuation():
    french, wordlist = get_language("fr"), WordList({})
    assert compare_terms("les filles", "Les filles.", french, wordlist) is TermRelation.SAME
    assert compare_terms("ou", "où", french, wordlist) is TermRelation.UNKNOWN


@given(*[st.text("aAIVXİıß19²٣ .,'-!", max_size=12) | st.text(max_size=12)] * 2, st.sampled_from(["en", "de", "tr"]))
def test_any_text_has_a_relation(answer, term, code):
    assert get_relation(answer, term, code) in TermRelation
