"""WN-LMF and GermaNet, through the real libraries."""

import gzip
import lzma
import sys

import pytest

from cas_components.resources import wordnets
from cas_components.resources.wordnets import Wordnet

pytestmark = pytest.mark.wordnets

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
<Lexicon id="t" label="Test" language="de" email="" license="CC0" version="1">
  <LexicalEntry id="w1"><Lemma writtenForm="Auto" partOfSpeech="n"/><Sense id="s1" synset="car"/></LexicalEntry>
  <LexicalEntry id="w2"><Lemma writtenForm="Wagen" partOfSpeech="n"/><Sense id="s2" synset="car"/></LexicalEntry>
  <LexicalEntry id="w3"><Lemma writtenForm="Fahrzeug" partOfSpeech="n"/><Sense id="s3" synset="vehicle"/></LexicalEntry>
  <LexicalEntry id="w4"><Lemma writtenForm="Gerät" partOfSpeech="n"/><Sense id="s4" synset="device"/></LexicalEntry>
  <LexicalEntry id="w5"><Lemma writtenForm="wagen" partOfSpeech="v"/><Sense id="s5" synset="dare"/></LexicalEntry>
  <LexicalEntry id="w6"><Lemma writtenForm="riskieren" partOfSpeech="v"/><Sense id="s6" synset="dare"/></LexicalEntry>
  <LexicalEntry id="w7"><Lemma writtenForm="groß" partOfSpeech="a"/>
    <Sense id="s7" synset="big"><SenseRelation relType="antonym" target="s8"/></Sense></LexicalEntry>
  <LexicalEntry id="w8"><Lemma writtenForm="klein" partOfSpeech="a"/><Sense id="s8" synset="small"/></LexicalEntry>
  <LexicalEntry id="w9"><Lemma writtenForm="riesig" partOfSpeech="a"/><Sense id="s9" synset="big"/></LexicalEntry>
  <LexicalEntry id="wa"><Lemma writtenForm="zögern" partOfSpeech="v"/><Sense id="sa" synset="waver"/></LexicalEntry>
  <Synset id="car" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="vehicle"/></Synset>
  <Synset id="vehicle" ili="" partOfSpeech="n"/>
  <Synset id="device" ili="" partOfSpeech="n"><SynsetRelation relType="hyponym" target="vehicle"/></Synset>
  <Synset id="dare" ili="" partOfSpeech="v"><SynsetRelation relType="antonym" target="waver"/></Synset>
  <Synset id="waver" ili="" partOfSpeech="v"/>
  <Synset id="big" ili="" partOfSpeech="a"/>
  <Synset id="small" ili="" partOfSpeech="a"/>
</Lexicon>
</LexicalResource>
"""
GERMANET = {
    ("nomen", "Artefakt"): {"s1": "Auto Wagen", "s2": "*Landfahrzeug", "s3": "Fahrzeug", "s51001": "GNROOT"},
    ("verben", "Allgemein"): {"s4": "wagen riskieren"},
    ("adj", "Ort"): {"s5": "groß riesig", "s6": "klein"},
}
RELATIONS = """<relations>
<con_rel name="has_hypernym" from="s1" to="s2" dir="revert" inv="has_hyponym"/>
<con_rel name="has_hypernym" from="s2" to="s3" dir="revert" inv="has_hyponym"/>
<con_rel name="has_hypernym" from="s3" to="s51001" dir="revert" inv="has_hyponym"/>
<lex_rel name="has_antonym" from="groß" to="klein" dir="both"/>
</relations>"""


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(wordnets, "user_cache_dir", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def lmf(tmp_path):
    path = tmp_path / "net.xml"
    path.write_text(LMF, encoding="utf-8")
    return path


def format_lexical_unit(word):
    artificial = "yes" if word.startswith("*") else "no"
    attributes = f'sense="1" source="core" namedEntity="no" artificial="{artificial}" styleMarking="no"'
    return f'<lexUnit id="{word}" {attributes}><orthForm>{word.lstrip("*")}</orthForm></lexUnit>'


@pytest.fixture
def germanet(tmp_path):
    directory = tmp_path / "GN_XML"
    directory.mkdir()
    for (category, field), synsets in GERMANET.items():
        units = {key: "".join(map(format_lexical_unit, words.split())) for key, words in synsets.items()}
        body = "".join(
            f'<synset id="{key}" category="{category}" class="{field}">{units[key]}</synset>' for key in units
        )
        (directory / f"{category}.{field}.xml").write_text(f"<synsets>{body}</synsets>", encoding="utf-8")
    (directory / "gn_relations.xml").write_text(RELATIONS, encoding="utf-8")
    return directory


@pytest.fixture(params=["lmf", "germanet"])
def location(request):
    return str(request.getfixturevalue(request.param))


def test_synonyms_are_kept_apart_by_word_class(location, capsys):
    wordnet = Wordnet.open("de", location)
    assert wordnet.synonyms("Wagen", "NOUN") == {"auto"}
    assert wordnet.synonyms("wagen", "VERB") == {"riskieren"}
    assert wordnet.synonyms("wagen") == {"auto", "riskieren"}
    assert wordnet.synonyms("wagen", "ADP") == set()
    assert wordnet.synonyms("riesig", "ADV") == {"gross"}
    assert capsys.readouterr() == ("", "")


def test_antonyms_hold_between_words_in_both_directions(location):
    wordnet = Wordnet.open("de", location)
    assert [wordnet.antonyms(word) for word in ("groß", "klein", "riesig")] == [{"klein"}, {"gross"}, set()]


def test_another_language_is_rejected_even_after_caching(location, raises_code):
    Wordnet.open("de", location)
    with raises_code("wordnet-language-mismatch", wordnet_languages="'de'", language="en"):
        Wordnet.open("en", location)


def test_the_library_is_needed_once(location, monkeypatch, cache_directory, raises_code):
    first = Wordnet.open("de", location)
    for module in ("wn", "germanetpy"):
        monkeypatch.setitem(sys.modules, module, None)
    again = Wordnet.open("de", location)
    assert (again.version, again.hypernyms("Auto")) == (first.version, first.hypernyms("Auto"))
    next(cache_directory.rglob("*.json")).write_text("{damaged")
    with raises_code("missing-extra", extra="wordnets"):
        Wordnet.open("de", location)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress])
def test_lmf_plain_or_compressed(lmf, compress):
    lmf.write_bytes(compress(LMF.encode()))
    wordnet = Wordnet.open("de", str(lmf))
    assert wordnet.hypernyms("Auto") == {"fahrzeug": 1, "gerät": 2}
    assert wordnet.antonyms("zögern") == {"wagen", "riskieren"}


def test_a_changed_file_is_parsed_again(lmf):
    before = Wordnet.open("de", str(lmf))
    lmf.write_text(LMF.replace('"Auto"', '"Pkw"'), encoding="utf-8")
    after = Wordnet.open("de", str(lmf))
    assert after.synonyms("Wagen", "NOUN") == {"pkw"}
    assert after.version != before.version


@pytest.mark.parametrize(
    "content",
    [
        LMF[:900].encode(),
        LMF.replace(' synset="car"', "").encode(),
        LMF.replace("<Synset ", "<Sinset ").encode(),
        b"<html></html>",
        gzip.compress(LMF.encode())[:200],
        gzip.compress(b"words"),
    ],
    ids=["cut off", "no attribute", "unknown element", "other XML", "cut off gzip", "other gzip"],
)
def test_broken_lmf(lmf, content, raises_code):
    lmf.write_bytes(content)
    with raises_code("malformed-wordnet") as raised:
        Wordnet.open("de", str(lmf))
    assert raised.value.file == lmf


def test_artificial_concepts_count_as_a_step_but_are_no_words(germanet):
    assert Wordnet.open("de", str(germanet)).hypernyms("Auto") == {"fahrzeug": 2}


def test_broken_germanet(germanet, raises_code):
    (germanet / "adj.Ort.xml").write_text("<synsets>")
    with raises_code("malformed-wordnet") as raised:
        Wordnet.open("de", str(germanet))
    assert "adj.Ort.xml" in raised.value.parameters["cause"]
    (germanet / "adj.Ort.xml").unlink()
    with raises_code("malformed-wordnet"):
        Wordnet.open("de", str(germanet))
    (germanet / "gn_relations.xml").unlink()
    with raises_code("unknown-wordnet-format"):
        Wordnet.open("de", str(germanet))
