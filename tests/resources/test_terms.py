import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from cas_components.resources.wordnets import Wordnet

TABLE = 'term,synonyms,hypernyms\nGlühlampe,"Birne, Glühbirne",Verbraucher\nLast,Verbraucher,Bauteil\n'


@pytest.fixture(scope="module")
def open_terms(tmp_path_factory):
    def open_table(text, encoding="utf-8"):
        path = tmp_path_factory.mktemp("terms") / "terms.csv"
        path.write_bytes(text.encode(encoding))
        return Wordnet.open("de", str(path))

    return open_table


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE, "utf-8"),
        (TABLE.replace("\n", "\r\n"), "utf-8-sig"),
        ("Physik 8b\r\n\r\nBegriff;Synonyme;Oberbegriff;Notiz\r\nGlühlampe;Birne, Glühbirne;Verbraucher;S. 12\r\n"
         ";;;\r\nLast;Verbraucher;Bauteil;\r\n", "cp1252"),
        ("Hypernym\tSynonym 1\tSynonym 2\tTerm\nVerbraucher\tBirne\tGlühbirne\tGlühlampe\n"
         "Bauteil\tVerbraucher\t-\tLast\n", "utf-16"),
        (TABLE.replace("Birne, ", "Birne\n"), "utf-8"),
    ],
    ids=["plain", "Excel UTF-8", "German Excel", "numbered columns", "a line break in a cell"],
)  # fmt: skip
def test_encodings_and_layouts(open_terms, text, encoding):
    wordnet = open_terms(text, encoding)
    assert wordnet.synonyms("Birne", "NOUN") == {"glühlampe", "glühbirne"}
    assert wordnet.synonyms("Last") == {"verbraucher"}
    assert wordnet.hypernyms("Glühbirne") == {"verbraucher": 1, "last": 1, "bauteil": 2}


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in (["Begriff", "Gegenteil"], ["exotherm", "endotherm"]):
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    assert Wordnet.open("de", str(tmp_path / "terms.xlsx")).antonyms("endotherm") == {"exotherm"}


def test_punctuation_inside_a_term_does_not_split_it(open_terms):
    wordnet = open_terms("term;synonyms\nEDC;1,2-Dichlorethan\nStundenkilometer;km/h / kmh\n")
    assert wordnet.synonyms("EDC") == {"1,2-dichlorethan"}
    assert wordnet.synonyms("kmh") == {"km/h", "stundenkilometer"}


def test_rows_are_separate_meanings(open_terms):
    assert open_terms("term,synonyms\nBank,Sitz\nBank,Geldinstitut\n").synonyms("Sitz") == {"bank"}


def test_depth_is_bounded_and_cycles_end(open_terms):
    wordnet = open_terms("term,hypernyms\na,b\nb,c\nc,d\nd,e\nx,y\ny,x\n")
    assert wordnet.hypernyms("a") == {"b": 1, "c": 2, "d": 3}
    assert wordnet.hypernyms("x") == {"y": 1}


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("", "empty-table", None),
        ("Auto,Wagen\n", "missing-column", None),
        ("term,synonyms\n", "no-terms", None),
        ("term,definition\nAuto,fährt\n", "no-relation-column", None),
        ("term,synonims,hypernyms\nAuto,Wagen,Fahrzeug\n", "misspelled-column", None),
        ("term,synonyms\nAuto,Wagen\n,Pkw\n", "missing-term", 3),
        ("term,synonyms,hypernyms\nAuto,Wagen,Pkw,Fahrzeug\n", "row-width-mismatch", 2),
    ],
)
def test_an_invalid_table_is_rejected(open_terms, text, code, line, raises_code):
    with raises_code(code) as raised:
        open_terms(text)
    assert line is None or f"line {line}" in str(raised.value)


@given(rows=st.lists(st.lists(st.sampled_from("abcde"), min_size=2, max_size=3), min_size=1, max_size=5))
def test_synonyms_are_the_words_that_share_a_row(open_terms, rows):
    wordnet = open_terms("term,synonyms\n" + "".join(f"{term},{';'.join(others)}\n" for term, *others in rows))
    for word in "abcde":
        assert wordnet.synonyms(word) == {other for row in rows if word in row for other in row} - {word}
