"""Turkish, with the default model. The safeguard cases are in guard_cases.txt."""

import pytest
from comic_examples import EXAMPLE, get_covered_texts
from hypothesis import given
from hypothesis import strategies as st

from cas_components.lang import get_language
from cas_components.lang.tr.morphology import find_negated_stem
from cas_components.lang.tr.orthography import fold_to_ascii, lowercase_turkish, restore_letters
from cas_components.lang.tr.tagger import create_pipeline, tag_word
from cas_components.linguistics.numbers import find_amounts
from cas_pipeline import grade, process
from cas_pipeline.assessment.data.normalization import Tolerance, normalize_answer
from cas_pipeline.layers.dkpro import Dependency, Sentence, Token
from cas_pipeline.notes import collect_notes

EXAM_FILE = EXAMPLE.with_name("sinav.csv")


def preprocess_text(text):
    [cas] = process("preprocess", [text], "tr")
    return cas, [(token.text, token.lemma.value, token.pos.coarseValue) for token in cas.select(Token)]


def test_suffixes_stay_on_token():
    cas, tokens = preprocess_text("TCP'nin tanımı 1974'te Ankara’da yazılmadı. Yıl 1981. Bu 3. sürüm mü?")
    assert get_covered_texts(cas, Sentence) == [
        "TCP'nin tanımı 1974'te Ankara’da yazılmadı.",
        "Yıl 1981.",
        "Bu 3. sürüm mü?",
    ]
    assert tokens[:5] == [
        ("TCP'nin", "TCP", "PROPN"),
        ("tanımı", "tanım", "NOUN"),
        ("1974'te", "1974", "NUM"),
        ("Ankara’da", "Ankara", "PROPN"),
        ("yazılmadı", "yaz", "VERB"),
    ]
    assert [tag for *_, tag in tokens[-5:]] == ["DET", "NUM", "NOUN", "AUX", "PUNCT"]
    assert not cas.select(Dependency)


@pytest.mark.parametrize("text", ["Ağ katmanında ışık", "ag katmaninda isik", "AĞ KATMANINDA IŞIK", "AG KATMANI ISIK"])
def test_lemma_is_independent_of_case_and_turkish_letters(text):
    assert [lemma for _, lemma, _ in preprocess_text(text)[1]] == ["ağ", "katman", "ışık"]


def test_dotted_and_dotless_i_are_distinct():
    assert [lowercase_turkish("ILIK"), lowercase_turkish("İLİK"), restore_letters("Internet")] == [
        "ılık",
        "ilik",
        "internet",
    ]
    capitalized, lowercase, dotted = (
        normalize_answer(word, Tolerance.CAPITALIZATION) for word in ("Işık", "ışık", "İşik")
    )
    assert capitalized == lowercase != dotted


@given(st.text("aeıioöuücçgğsşklmnrIİÇŞ'’1.-", min_size=1, max_size=60))
def test_restore_letters_changes_only_turkish_letters(word):
    assert fold_to_ascii(restore_letters(word)) == fold_to_ascii(word)
    assert all(tag_word(word, True))


def test_negative_verb_is_distinguished_from_noun():
    negative_forms = ["iletmez", "iletmiyor", "iletmeyen", "iletemedi", "iletmeyecek", "iletmemelidir"]
    assert set(map(find_negated_stem, negative_forms)) == {"ilet"}
    assert not any(map(find_negated_stem, ["iletme", "iletmesi", "iletmektedir", "iletmelidir", "pekmez", "malzeme"]))


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [("bin dokuz yüz yirmi üç", 1923, None), ("yüzde kırk", 40, "%"), ("iki buçuk metredir", 2.5, "m")],
)
def test_number_words_are_parsed(text, value, unit):
    assert [
        (amount.value, amount.unit and amount.unit.symbol) for amount in find_amounts(text, get_language("tr"))
    ] == [(value, unit)]


def test_lemma_accuracy_on_treebank(shared):
    lines = (shared / "corpora/ud-turkish-boun/tr_boun-ud-dev.conllu").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines[:3000] if line.partition("\t")[0].isdigit()]
    is_correct = [
        lowercase_turkish(tag_word(form, False)[1]) == lowercase_turkish(lemma)
        for _, form, lemma, tag, *_ in rows
        if tag != "PUNCT"
    ]
    assert sum(is_correct) / len(is_correct) > 0.92


@pytest.mark.slow
def test_comic_reports_missing_features_once():
    with collect_notes() as notes:
        assert grade(EXAM_FILE, "tr", pipeline="comic", workers=2).label.notna().all()
    assert sum("no parser" in line for line in notes.format_lines()) == 1


@pytest.mark.slow
def test_bound_model_replaces_default(tmp_path):
    (nlp := create_pipeline()).remove_pipe("cas_pipeline_turkish")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"LEMMA": "aynı", "POS": "NOUN"})
    nlp.to_disk(tmp_path)
    assert process("preprocess", ["Ağ"], "tr", bind={"spacy": str(tmp_path)})[0].select(Token)[0].lemma.value == "aynı"
    with collect_notes() as notes:
        grade(EXAM_FILE, "tr", pipeline="comic", bind={"spacy": str(tmp_path)}, workers=0)
    assert not any("no parser" in line for line in notes.format_lines())
