"""Equivalent spellings of a quantity pass, mutations do not, and no text raises an exception."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from cas_components.kinds.base import Outcome
from cas_components.kinds.number.engine import NumberKind
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.lang import get_language
from cas_components.linguistics.numbers import find_amounts
from cas_components.linguistics.quantities.parser import parse_quantity
from cas_pipeline.text import normalize_typography

CORRECT = Outcome(1.0)
LANGUAGES = st.sampled_from(["de", "en", "tr"])
DECIMALS = st.decimals(Decimal("0.01"), Decimal("999999.99"), places=2)
DASHES = st.sampled_from("-‐‑‒–—−﹣－")
UNIT_PAIRS = st.sampled_from([
    ("km", "m", 1000), ("kg", "g", 1000), ("h", "min", 60), ("m²", "cm^2", 10_000), ("W", "mW", 1000),
    ("g/cm³", "kg m^-3", 1000), ("m/s", "km/h", Decimal("3.6")), ("kJ/mol", "J/mol", 1000), ("l", "cm3", 1000),
])  # fmt: skip
FRAGMENTS = """0 1 2 3 10 12 1914 1,500 1.5 1/2 1/0 e 999 ^ ² ½ * / : - + ± = ≈ ( ) . , ... % ° € $ m km h min K °C kg
    x a in R not or and to between about million half zwei bis und ein Rest bir buçuk yüzde 'te ile arası ٣ ①"""
TEXTS = st.lists(st.sampled_from([*FRAGMENTS.split(), *[" "] * 25]), min_size=1, max_size=8).map("".join)


def get_outcome(answer, target, language="en", question="", tolerance=""):
    engine, question_key = NumberKind(), QuestionKey(get_language(language), question, (), tolerance=tolerance)
    key = engine.parse_key(KeyText(target), question_key)
    return key and engine.compare_answer(normalize_typography(answer), key, question_key)


def format_decimal(value, language, specification="f"):
    text = format(value, specification)
    return text if language == "en" else text.translate(str.maketrans(".,", ",."))


@given(DECIMALS, DASHES, LANGUAGES)
def test_equivalent_notations_pass(value, dash, language):
    mantissa, exponent = format_decimal(value, language, "e").split("e")
    spellings = [
        format_decimal(value, language, ",f"),
        format_decimal(value, language, ".4f"),
        f"{mantissa}e{exponent}",
        f"{mantissa} × 10^({exponent})",
    ]
    for spelling in spellings:
        assert get_outcome(dash + spelling, format_decimal(-value, language), language) == CORRECT


@given(st.integers(0, 9_999_999), LANGUAGES)
def test_number_words_have_their_value(value, language):
    words = num2words(value, lang=language).replace(",", "")
    assert parse_quantity(words, get_language(language)).value == value


@given(st.integers(1, 50), st.integers(1, 98), st.integers(2, 9))
def test_fractions_pass_unless_the_question_asks_to_simplify(whole, numerator, factor):
    value = whole + Fraction(numerator, 101)
    unreduced = f"{value.numerator * factor}/{value.denominator * factor}"
    assert get_outcome(f"{whole} {numerator}/101", str(value)) == get_outcome(unreduced, str(value)) == CORRECT
    assert get_outcome(unreduced, str(value), question="Simplify.") == Outcome(0.0, "not in lowest terms")


@given(DECIMALS, UNIT_PAIRS, LANGUAGES)
def test_converted_value_passes_and_unconverted_value_fails(value, units, language):
    unit, other_unit, factor = units
    number = format_decimal(value, language)
    assert (
        get_outcome(f"{format_decimal(value * factor, language)} {other_unit}", f"{number} {unit}", language) == CORRECT
    )
    assert get_outcome(f"{number} {other_unit}", f"{number} {unit}", language) == Outcome(0.0, "other unit")


@given(DECIMALS, DECIMALS, st.sampled_from(["", " m", " €", " %"]), LANGUAGES)
def test_mutations_do_not_pass(value, summand, unit, language):
    target = format_decimal(value, language) + unit
    answers = [format_decimal(other, language) + unit for other in (-value, value * 10, value + summand)]
    answers += [f"x ≠ {target}", f"> {target}", f"{target}, {answers[1]}", f"{target} + y"]
    assert CORRECT not in [get_outcome(answer, target, language) for answer in answers]


@given(TEXTS | st.text(max_size=20), TEXTS, TEXTS, LANGUAGES, st.sampled_from(["", "2%", "0.5 m", "x"]))
def test_arbitrary_text_gives_a_share_or_nothing(answer, target, question, language, tolerance):
    for key in (target, "12 m", "1-2", "3:4"):
        outcome = get_outcome(answer, key, language, question, tolerance)
        assert outcome is None or outcome.share in (0, 1)


@pytest.mark.parametrize("answer", ["9^9^9^9", "1e999999999", "9" * 199, "(" * 90 + "1" + ")" * 90, "1 " + "m^9 " * 45])
def test_extreme_answer_does_not_pass(answer):
    assert get_outcome(answer, "12") != CORRECT


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is –8.", [(-8, None)]),
        ("5–7 m", [(5, None), (7, "m")]),
        ("6.022 × 10^23 mol", [(6.022e23, "mol")]),
        ("1.6×10⁻¹⁹ J or 3e8 m/s", [(1.6e-19, "J"), (3e8, "m/s")]),
        ("10³ m", [(1000, "m")]),
        ("5 mW, 5 MW, 5 mV, 5 MV", [(5, "mW"), (5, "MW"), (5, "mV"), (5, "MV")]),
    ],
)
def test_prose_reader_finds_signs_powers_and_prefixes(text, expected):
    amounts = find_amounts(text, get_language("en"))
    assert [(amount.value, amount.unit and amount.unit.symbol) for amount in amounts] == expected
