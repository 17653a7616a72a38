"""The kind `formula`, on the examples in formula_cases.txt and on generated ones."""

import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from kind_examples import find_verdicts, get_fits, get_kind_result

from cas_components.kinds.formula.engine import FormulaKind
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.lang import get_language


def read_cases():
    """Return the language, question, key and expected results by answer of each block in formula_cases.txt."""
    cases = []
    for line in Path(__file__).with_name("formula_cases.txt").read_text(encoding="utf-8").splitlines():
        if line[:2] in ("0 ", "1 ", "? "):
            cases[-1][-1].update(dict.fromkeys(line[2:].split(" :: "), line[0]))
        elif line and not line.startswith("#"):
            cases.append((*line.split(" :: "), {}))
    return [pytest.param(*case, id=case[2]) for case in cases]


def parse_key(key, question_text="", language="en"):
    question = QuestionKey(get_language(language), question_text, (KeyText(key),))
    return FormulaKind().parse_key(KeyText(key), question), question


def grade_answer(answer, key, question_text="", language="en"):
    """Return "1" or "0" if the outcome is decided, else "?"."""
    parsed_key, question = parse_key(key, question_text, language)
    assert parsed_key is not None
    engine = FormulaKind()
    outcome = engine.compare_answer(engine.normalize_answer(answer), parsed_key, question)
    return f"{outcome.share:g}" if outcome and outcome.is_decided else "?"


@pytest.mark.parametrize(("language", "question", "key", "expected"), read_cases())
def test_answers_get_the_expected_result(language, question, key, expected):
    assert {answer: grade_answer(answer, key, question, language) for answer in expected} == expected


@pytest.mark.parametrize(
    "keys",
    [
        "Aa | AaBb | Aa x Aa | XY | 2n = 46 | O+ | mRNA",
        "USA | DNA | WWII | WW2 | UK | WHO | K2 | B12 | H1N1 | PCs | TCP/IP | B-52 | COVID-19",
        "x = 3 | 12 tane | 4 secs | 3 pins | 5 m | 5m | A = 12 m² | 9.81 m/s^2 | 3 x 10^8 | 3x10^8 | 10⁻³ m | 17*6=102",
        "pH = 7 | 5 ± 0.1 m | 45° | (B)",
        "m/s² | Fe | pi | cost | log in | and/or | x-ray | to + V | A, C, D | Na > Mg | i++ | O(n^2) | print(x)",
        "The current is proportional to the voltage, so U = R * I. | Canberra",
    ],
)
def test_other_keys_are_no_formulas(keys):
    assert [key for key in keys.split(" | ") if parse_key(key, "What is it?")[0]] == []


@pytest.mark.parametrize(
    ("key", "question"),
    [("E = 1/2 m v^2", ""), ("x = 2 or x = -2", ""), ("x = 2, y = 3", ""), ("7a", "Simplify 3a + 4a."), ("NaCl", "")],
)
def test_no_other_kind_is_certain_of_a_formula(key, question):
    assert [kind for kind, fit in get_fits(key, question).items() if fit == "certain"] == ["formula"]


def test_stated_kind_needs_no_cue():
    assert get_kind_result("formula", "h*g*m", "mgh", kind="formula") == 1
    assert get_kind_result("formula", "Co", "CO", kind="formula") == 0


def test_language_without_words_compares_symbols():
    assert get_kind_result("formula", "R = U/I", "U = R * I", language="fr") == 1
    assert get_kind_result("formula", "(x+1)^2", "x^2 + 2x + 1", "Développez (x+1)^2.", language="fr") == 0


@pytest.mark.parametrize("key", ["P = U * I or P = I^2 R", "P = U * I / P = I^2 R", "P = U * I = I^2 R"])
def test_each_alternative_of_a_key_counts(key):
    assert [get_kind_result("formula", answer, key) for answer in ("P = IU", "P = RI²")] == [1, 1]


def test_known_wrong_form_does_not_reject_the_right_one():
    options = {"question": "Simplify 3x + 2x.", "wrong_answers": ("4x + x",)}
    assert [get_kind_result("formula", answer, "5x", **options) for answer in ("4x+x", "5*x")] == [0, 1]


def test_line_break_separates_steps():
    answers = ("2x < 6\nx < 3", "2x\n< 6")
    assert [get_kind_result("formula", answer, "x < 3", "Solve 2x + 1 < 7.") for answer in answers] == [1, "uncertain"]


@pytest.mark.parametrize("tolerance", ["0.05", "±0,05", "1%"])
def test_tolerance_applies_to_a_constant(tolerance):
    options = {"kind": "formula", "tolerance": tolerance}
    assert [get_kind_result("formula", answer, "2π", **options) for answer in ("6.3", "6.2")] == [1, 0]


def test_key_with_a_name_is_a_formula_only_if_one_is_asked_for():
    questions = ("Which gas do we exhale?", "Give the formula of the gas.")
    assert ["formula" in get_fits("carbon dioxide (CO2)", question) for question in questions] == [False, True]


def test_partial_credit_is_proposed_for_review():
    verdict = find_verdicts("x = 2 or x = 5", "x = 2 or x = -2", max_score=2)["formula"]
    assert (verdict.status, verdict.share, verdict.evidence) == ("uncertain", 0.5, "wrong solution")


@pytest.mark.parametrize(
    "answer",
    [
        "9^9^9^9",
        "(x+1)^999999",
        "(((x+9)^12)^12)^12 > 0",
        "(x-1)^6(x-999999999)^6 > 0",
        "99999999!!!!",
        "(" * 90 + "x" + ")" * 90,
        "x^" * 90 + "x",
        "√" * 150 + "x",
        "1/0",
        "__import__('os').getcwd()",
        "(" * 20 + "H" + ")999" * 20,
    ],
)
def test_oversized_answers_fail_in_bounded_time(answer):
    start = time.process_time()
    results = {grade_answer(answer, key) for key in ("x^2 + 1", "x > 3", "x = ±2", "H2O")}
    assert "1" not in results
    assert time.process_time() - start < 3


def test_parser_and_sympy_are_imported_only_when_needed():
    script = (
        "import sys; from cas_components.kinds.formula import engine; from cas_components.lang import get_language;"
        "question = engine.QuestionKey(get_language('en'), '', ()); kind = engine.FormulaKind();"
        "[kind.parse_key(engine.KeyText(key), question) for key in ('12 cm', '3/4', '50%', 'Louis XIV')];"
        "print('lark' in sys.modules); key = kind.parse_key(engine.KeyText('U = R * I'), question);"
        "print(kind.compare_answer('R = U/I', key, question).share, 'sympy' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["False", "1.0", "False"]


COEFFICIENTS = st.lists(st.integers(-30, 30).filter(bool), min_size=3, max_size=5)
TERM_SPELLINGS = st.sampled_from(["{:+}x^{}", "{:+}*x**{}", " {:+} · x^({})", "{:+}x^{{{}}}", "{:+}x<sup>{}</sup>"])


def write_polynomial(coefficients, spelling="{:+}x^{}"):
    return [spelling.format(coefficient, power) for power, coefficient in enumerate(coefficients, 1)]


@settings(max_examples=25)
@given(COEFFICIENTS, TERM_SPELLINGS, st.data())
def test_polynomial_passes_in_any_order_and_spelling(coefficients, spelling, data):
    answer = "".join(data.draw(st.permutations(write_polynomial(coefficients, spelling))))
    assert grade_answer(answer, "".join(write_polynomial(coefficients)), "Simplify.") == "1"


@settings(max_examples=25)
@given(COEFFICIENTS, st.integers(0, 2), st.integers(1, 5))
def test_polynomial_with_another_coefficient_fails(coefficients, index, change):
    mutated = [value + change * (position == index) for position, value in enumerate(coefficients)]
    assert grade_answer("".join(write_polynomial(mutated)), "".join(write_polynomial(coefficients))) == "0"


@settings(max_examples=25)
@given(st.integers(2, 9), st.integers(1, 9))
def test_rearranged_equation_passes_and_mutation_fails(factor, offset):
    key = f"y = {factor}x + {offset}"
    assert grade_answer(f"x = (y - {offset})/{factor}", key) == "1"
    assert grade_answer(f"x = (y + {offset})/{factor}", key) == "0"


@settings(max_examples=25)
@given(st.integers(-50, 50), st.integers(1, 50), st.booleans(), st.booleans())
def test_interval_passes_only_with_the_same_brackets(low, width, includes_low, includes_high):
    answer = f"{'(['[includes_low]}{low}; {low + width}{')]'[includes_high]}"
    assert grade_answer(answer, f"{low} ≤ x < {low + width}") == str(int(includes_low and not includes_high))


@settings(max_examples=25)
@given(st.integers(2, 30), st.integers(2, 30), st.integers(2, 30))
def test_chemical_formula_passes_only_with_the_same_counts(carbon, hydrogen, other):
    assume(other != hydrogen)
    subscripts, key = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"), f"C{carbon}H{hydrogen}"
    assert grade_answer(key.translate(subscripts), key) == "1"
    assert grade_answer(f"C{carbon}H{other}", key) == "0"


FRAGMENTS = st.sampled_from([*"xyeπ0129+-*/^=<≥±()[]{}|,;.!√²₂ '\\_∞→", "sin", "log", " or ", "H", "Fe", r"\frac"])
ARBITRARY_TEXT = st.text(max_size=30) | st.lists(FRAGMENTS, max_size=15).map("".join)


@settings(max_examples=25)
@given(ARBITRARY_TEXT)
def test_arbitrary_text_never_raises(text):
    keys = ("x^2 + 7", "y = 7x + 1", "x > 7", "x = ±7", "S(7|5)", "2Na + Cl2 -> 2NaCl")
    assert {grade_answer(text, key) for key in keys} <= {"0", "?"}
    question = QuestionKey(get_language("en"), text, (KeyText(text),), kind="formula")
    key = FormulaKind().parse_key(KeyText(text), question)
    outcome = key and FormulaKind().compare_answer("x + 7", key, question)
    assert outcome is None or 0 <= outcome.share <= 1
