"""The notation of answer keys."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_components.lang import get_language
from cas_components.linguistics.key_notation import MAX_VARIANT_COUNT, expand_key


@pytest.mark.parametrize(
    ("language", "target", "expected"),
    [
        ("en", "to begin / to start", "to begin|to start"),
        ("en", "to begin/to start", "to begin|to start"),
        ("en", "big/large", "big|large"),
        ("en", "a/an", "a|an"),
        ("en", "evaporation OR vaporisation", "evaporation|vaporisation"),
        ("en", "1/2 OR 0.5", "1/2|0.5"),
        ("en", "he/she goes", "he goes|she goes"),
        ("en", "He is / was happy.", "He is happy.|He was happy."),
        ("en", "he/she lost his/her key", "he lost his key|she lost her key"),
        ("en", "cell membrane/plasma membrane", "cell membrane|plasma membrane"),
        ("en", "went/has gone", "went|has gone"),
        ("en", "has gone/went", "has gone"),
        ("en", "carbon dioxide/CO2", "carbon dioxide|CO2"),
        ("en", "(Jane) Austen", "Jane Austen|Austen"),
        ("en", "to withdraw (money)", "to withdraw money|to withdraw"),
        ("en", "colo(u)r", "colour|color"),
        ("en", "chloroplast(s)", "chloroplasts|chloroplast"),
        ("en", "12 (cm)", "12 cm|12"),
        ("en", "carbon dioxide (CO2)", "carbon dioxide CO2|carbon dioxide|CO2"),
        ("en", "DNA (deoxyribonucleic acid)", "DNA deoxyribonucleic acid|DNA|deoxyribonucleic acid"),
        ("en", "CO2 (gas)", "CO2 gas|CO2"),
        ("en", "Cambridge (UK)", "Cambridge UK|Cambridge"),
        ("en", "vitamin (B12)", "vitamin B12|vitamin"),
        ("en", "nucleus (accept nuclei, core)", "nucleus|nuclei|core"),
        ("en", "nucleus (accept any spelling)", "nucleus"),
        ("en", "heat (accept energy only if thermal)", "heat"),
        ("de", "Zellkern (auch: Nukleus)", "Zellkern|Nukleus"),
        ("de", "Verdunstung ODER Verdampfung", "Verdunstung|Verdampfung"),
        ("de", "der Wagen/das Auto", "der Wagen|das Auto"),
        ("de", "(Zell)kern", "Zellkern|kern"),
        ("de", "Chloroplast(en)", "Chloroplasten|Chloroplast"),
        ("tr", "yanıt VEYA cevap", "yanıt|cevap"),
        ("tr", "(Mustafa Kemal) Atatürk", "Mustafa Kemal Atatürk|Atatürk"),
        ("tr", "çekirdek (nükleus da kabul edilir)", "çekirdek|nükleus"),
        ("en", "mitosis [2]", "mitosis"),
        ("en", "t = (v − u)/a [1]", "t = (v − u)/a"),
        ("en", "big / large [1]", "big|large"),
        ("en", "!= [1]", "!="),
        ("fr", "grand / gros", "grand|gros"),
    ],
)
def test_accepted_variants(language, target, expected):
    assert expand_key(target, get_language(language)) == (tuple(expected.split("|")), (), ())


@pytest.mark.parametrize(
    ("language", "target", "accepted", "rejected"),
    [
        ("en", "chlorophyll (do not accept chloroplast)", ("chlorophyll",), ("chloroplast",)),
        ("en", "mass [allow weight; reject size or volume]", ("mass", "weight"), ("size", "volume")),
        ("de", "Masse (nicht: Gewicht)", ("Masse",), ("Gewicht",)),
        ("tr", "kütle (ağırlık kabul edilmez)", ("kütle",), ("ağırlık",)),
    ],
)
def test_rejected_answers(language, target, accepted, rejected):
    assert expand_key(target, get_language(language)) == (accepted, rejected, ())


@pytest.mark.parametrize(
    ("question", "target", "expected"),
    [
        ("Which gas do we exhale?", "carbon dioxide (CO2)", {"carbon dioxide", "CO2"}),
        ("Name the compound CO₂.", "carbon dioxide (CO2)", {"carbon dioxide"}),
        ("Give the formula of table salt.", "NaCl (sodium chloride)", {"NaCl"}),
        ("What does DNA stand for?", "deoxyribonucleic acid / DNA", {"deoxyribonucleic acid"}),
    ],
)
def test_question_selects_name_or_short_form(question, target, expected):
    accepted = expand_key(target, get_language("en"), question).accepted
    assert {variant for variant in accepted if variant in target} == expected


def test_alternative_that_may_be_elliptical_is_uncertain():
    variants = expand_key("cell / plasma membrane", get_language("en"))
    assert variants == (("cell", "plasma membrane", "cell membrane"), (), ("cell",))


@pytest.mark.parametrize(
    "target",
    [
        *("3/4", "3 / 4", "km/h", "100 km / h", "miles/hour", "0.042 L/(mol s)", "7/4/1776", "distance / time"),
        *("a/b", "dy/dx", "sin x / cos x", "v = s / t", "f(x)", "3 (x + 1)", "S(2|5)", "(2, 5)", "x = 2 OR x = 3"),
        *("Ca(OH)2", "iron(III) oxide", "iron (III) oxide", "NaCl (aq)", "Aa/aa", "(not) guilty", "(un)happy"),
        *("print(name)", "len(s)", "A OR B", "a AND b OR c", "https://example.org/a/b", "/usr/bin", "TCP/IP", "and/or"),
        *("a[1]", "[1, 2]", "[1]", "xs = [1]", "xs + [1]", "return [1]", "heat [1], light [1]"),
        *("red / green, blue", "(a) heat (b) light", "The rate rises / grows when the temperature goes up."),
        "The bulb (on the left) stays lit because it is still in a closed path with the battery and the switch.",
    ],
)
def test_text_without_notation_is_unchanged(target):
    assert expand_key(target, get_language("en")) == ((target,), (), ())


@given(
    st.lists(
        st.sampled_from([*"()/ ;,.[]-", " / ", " OR ", "he", "she", "big", "(to)", "accept ", "not ", "CO2", "İ"])
    ),
    st.sampled_from(["de", "en", "tr", "fr"]),
)
def test_variant_count_is_bounded(parts, language):
    assert 1 <= len(expand_key("".join(parts), get_language(language)).accepted) <= MAX_VARIANT_COUNT
