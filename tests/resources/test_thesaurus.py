from pathlib import Path

import pytest

from cas_components.resources.wordnets import Wordnet

GERMAN = """ISO8859-1
köter|1
-|Hund|Köter (ugs.)|(der) Vierbeiner (ugs., scherzhaft)|Töle (derb)|Haustier (Oberbegriff)|Pudel (Unterbegriff)
haustier|2
-|Haustier|Tier (Oberbegriff)
-|Haustier|Maskottchen|Glücksbringer (Oberbegriff)
schwein|1
-|Schuft|Schwein (derb)
schon|2
-|bereits|schon
-|hübsch|schön
"""


@pytest.fixture
def open_thesaurus(tmp_path):
    def open_file(text, language="de", name="thesaurus.dat"):
        (tmp_path / name).write_bytes(text.encode("latin-1"))
        return Wordnet.open(language, str(tmp_path / name))

    return open_file


def open_debian_thesaurus(language, name):
    path = Path(f"/usr/share/mythes/th_{name}_v2.dat")
    if not path.is_file():
        pytest.skip(f"Debian's thesaurus for {name} is not installed")
    return Wordnet.open(language, str(path))


def test_no_wordnet_unless_one_is_bound():
    wordnet = Wordnet.open("de", None)
    assert not wordnet
    assert (wordnet.synonyms("Auto"), wordnet.antonyms("groß"), wordnet.hypernyms("Auto")) == (set(), set(), {})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markers(open_thesaurus, newline):
    wordnet = open_thesaurus(GERMAN.replace("\n", newline))
    assert wordnet.synonyms("Köter") == {"hund", "vierbeiner"}
    assert wordnet.synonyms("Schwein") == set()


def test_the_hypernym_chain_follows_one_meaning(open_thesaurus):
    assert open_thesaurus(GERMAN).hypernyms("Köter") == {"haustier": 1, "tier": 2}


def test_an_entry_without_its_umlauts_is_another_word(open_thesaurus):
    assert open_thesaurus(GERMAN).synonyms("schon") == {"bereits"}


@pytest.mark.parametrize(
    ("text", "language", "name", "code", "parameters", "line"),
    [
        (GERMAN, "en", "a.dat", "wordnet-language-mismatch", {"wordnet_languages": "'de'"}, None),
        (
            "UTF-8\nchat|1\n(nom)|matou\n",
            "de",
            "th_fr_FR_v2.dat",
            "wordnet-language-mismatch",
            {"wordnet_languages": "'fr'"},
            None,
        ),
        (GERMAN.replace("schon|2", "schon|3"), "de", "a.dat", "malformed-wordnet", {}, 9),
        (GERMAN.replace("ISO8859-1", "EBCDIC-9"), "de", "a.dat", "unknown-encoding", {"encoding": "EBCDIC-9"}, 1),
        ("UTF-8\n1\nhund|6\n", "de", "a.idx", "thesaurus-index", {"data_file": "a.dat"}, None),
    ],
)
def test_an_invalid_thesaurus_is_rejected(open_thesaurus, text, language, name, code, parameters, line, raises_code):
    with raises_code(code, **parameters) as raised:
        open_thesaurus(text, language, name)
    assert raised.value.location == line


def test_a_missing_file(tmp_path, raises_code):
    with raises_code("unreadable-file") as raised:
        Wordnet.open("de", str(tmp_path / "nowhere.dat"))
    assert raised.value.file == tmp_path / "nowhere.dat"


def test_openthesaurus():
    wordnet = open_debian_thesaurus("de", "de_DE")
    assert "auto" in wordnet.synonyms("Wagen", "NOUN") - wordnet.synonyms("wagen", "VERB")
    assert "wiegen" not in wordnet.synonyms("Wagen")
    assert "fahrzeug" not in wordnet.synonyms("Auto")
    assert [wordnet.hypernyms("Hund")[word] for word in ("haustier", "säugetier", "wirbeltier")] == [1, 2, 3]


def test_the_english_thesaurus():
    wordnet = open_debian_thesaurus("en", "en_US")
    assert "large" in wordnet.synonyms("big", "ADJ")
    assert "fall" in wordnet.antonyms("rise", "VERB") - wordnet.synonyms("rise")
    assert wordnet.synonyms("cold", "ADJ").isdisjoint({"icy", "hot"})
    assert wordnet.hypernyms("automobile", "NOUN")["self-propelled vehicle"] == 2
