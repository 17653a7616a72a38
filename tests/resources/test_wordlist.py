from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from cas_components.context.word_weigher import DEFAULT_INFORMATION, Frequencies
from cas_components.resources.wordlist import WordList
from cas_pipeline.engine.resources import load_resource

AFFIXES = """SET UTF-8
NEEDAFFIX h
ONLYINCOMPOUND o
FORBIDDENWORD d
PFX U Y 1
PFX U 0 un .
SFX A Y 2
SFX A 0 e [^e]
SFX A 0 er/B [^e]
SFX B Y 1
SFX B 0 en .
SFX P Y 1
SFX P aus äuser aus
"""


def open_word_list(directory, text, name="words.txt", encoding="utf-8"):
    (directory / name).write_bytes(text.encode(encoding))
    return WordList.open("de", str(directory / name))


def test_the_default_lists():
    german, english = load_resource(WordList, None, "de"), load_resource(WordList, None, "en")
    assert [word in german for word in ("Häusern", "MEIOSE", "vieleicht")] == [True, True, False]
    assert [word in english for word in ("colour", "color", "recieve")] == [True, True, False]
    assert english.is_common("battery") and not english.is_common("centaury")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Haus 1200\nfür 30\n", "utf-8"),
        ("1200\tHaus\r\n30\tfür\r\n", "utf-16"),
        ('Wort;Anzahl\r\n"Haus";1.200\r\n\r\n"für";30\r\n', "cp1252"),
        ("1\tHaus\t1200\n2\tfür\t30\n", "utf-8"),
        ('word,count,class\nHaus,"1,200",noun\nfür,30,other\n', "utf-8"),
        ("# counted\n  1000 Haus\n  200 haus\n  30 fu\u0308r\n", "utf-8-sig"),
    ],
)
def test_counts_before_or_after_the_word(tmp_path, text, encoding):
    words = open_word_list(tmp_path, text, encoding=encoding)
    assert [words.count(word) for word in ("haus", "für", "maus")] == [1200, 30, 0]


def test_a_plain_list_replaces_the_default(tmp_path):
    words = open_word_list(tmp_path, "Maße\nE-Mail\nH2O\n", name="custom.dic")
    assert [word in words for word in ("maße", "e-mail", "H2O", "Masse")] == [True, True, True, False]
    assert words.is_common("maße")


@pytest.mark.parametrize(
    ("text", "name", "code", "line"),
    [
        ("", "words.txt", "empty-word-list", None),
        ("Haus,Maus,Laus\n", "words.txt", "empty-word-list", None),
        ("Haus\nMaus\nLaus\nHund;Katze\n", "words.txt", "invalid-word-entry", 4),
        ("word,count\nMaus,n/a\n", "words.txt", "invalid-word-entry", 2),
        ("1\nHaus/P\n", "de.dic", "incomplete-hunspell-dictionary", None),
    ],
)
def test_an_invalid_list_is_rejected(tmp_path, text, name, code, line, raises_code):
    with raises_code(code) as raised:
        open_word_list(tmp_path, text, name)
    assert raised.value.location == line


def test_a_directory_is_rejected(tmp_path, raises_code):
    with raises_code("unreadable-file"):
        WordList.open("de", str(tmp_path))


def test_a_language_without_lists_has_neutral_defaults():
    words = WordList.open("af", None)
    assert ("huis" in words, words.is_common("huis"), words.find_near_words("huis")) == (False, False, ())
    assert Frequencies.open("af", None).get_information("huis") == DEFAULT_INFORMATION


def test_hunspell_affixes(tmp_path):
    (tmp_path / "de.aff").write_text(AFFIXES, encoding="utf-8")
    words = open_word_list(tmp_path, "5\nklar/AU\nHaus/P\nlinks/Ah\nArbeits/o\nunklarer/d\n", "de.dic")
    forms = ["klar", "klare", "klareren", "unklar", "unklare", "Häuser", "linkse"]
    assert [word for word in [*forms, "links", "Arbeits", "unklarer", "Unhaus", "klaren"] if word in words] == forms
    assert open_word_list(tmp_path, AFFIXES + "\n", "de.aff").version != words.version


@pytest.mark.slow
@pytest.mark.parametrize("location", ["/usr/share/dict/ngerman", "/usr/share/hunspell/de_DE.dic"])
def test_igerman98(location):
    if not Path(location).is_file():
        pytest.skip(f"{location} is not installed")
    words = WordList.open("de", location)
    assert all(word in words for word in ("Häusern", "gegangen", "schönste", "Äbtissinnen"))
    assert words.find_near_words("vieleicht") == ("vielleicht",)


SHORT_WORDS = st.text("abc", min_size=1, max_size=4)


@given(words=st.sets(SHORT_WORDS), typed=SHORT_WORDS)
def test_the_search_equals_a_linear_scan(words, typed):
    swapped = typed[1::-1] + typed[2:]
    neighbours = [word for word in sorted(words) if OSA.distance(word, typed) == 1]
    expected = [word for word in neighbours if word[0] == typed[0] or word == swapped]
    assert list(WordList(dict.fromkeys(words, 1)).find_near_words(typed)) == expected
