from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_components.linguistics.numbers import is_number_word, number_value

CARDINALS = {
    "de": {"12": "12", "Zwölf": "12", "zwoelf": "12", "12,0": "12", "1.000": "1000", "1,000": "1", "1.5": "1.5",
           "0.125": "0.125", "1.234,5": "1234.5", "−3": "-3", "einundzwanzig": "21", "dreissig": "30", "eins": "1",
           "null": "0", "zweihundertdrei": "203"},
    "en": {"1,000": "1000", "1.000": "1", ".5": "0.5", "1,5": "1.5", "twenty-one": "21", "One": "1", "zero": "0"},
    "tr": {"1.000": "1000"},
    "fr": {"1,500": "1.5", "1 500": "1500"},
}  # fmt: skip
ORDINALS = {
    "de": ["zwölfte", "elfter", "dritten", "erstes", "einundzwanzigstem", "zweitens", "Drittel", "3.", "3te"],
    "en": ["first", "twelfth", "twenty-first", "thirds", "2nd"],
}
OTHER_WORDS = {
    "de": ["ein", "eine", "einen", "und", "erst", "achten!", "H2O", "1.2.2020", "", "-", "nan", "²", "Achtung"],
    "en": ["a", "o", "and", "point", "seconds", "1e5", "inf", "1,00,0", "someone"],
    "tr": ["kedi"],
}


@pytest.mark.parametrize(
    ("language", "word"), [(language, word) for language in CARDINALS for word in CARDINALS[language]]
)
def test_cardinals_have_value(language, word):
    assert number_value(word, language) == Decimal(CARDINALS[language][word])
    assert is_number_word(word, language)


@pytest.mark.parametrize("language", ORDINALS)
def test_ordinals_are_number_words_without_value(language):
    words = ORDINALS[language]
    assert [word for word in words if is_number_word(word, language) and number_value(word, language) is None] == words


@pytest.mark.parametrize("language", OTHER_WORDS)
def test_other_words_are_not_number_words(language):
    assert [word for word in OTHER_WORDS[language] if is_number_word(word, language)] == []


@given(st.decimals(-(10**9), 10**9, places=2))
def test_formatted_numbers_round_trip(value):
    english = f"{value:,}"
    assert number_value(english, "en") == value
    assert number_value(english.translate(str.maketrans(",.", ".,")), "de") == value
