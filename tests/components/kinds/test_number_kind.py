"""The kind `number`, on the cases in number_cases.txt and through the pipeline."""

from pathlib import Path

import pytest
from kind_examples import find_verdicts, get_kind_result

from cas_components.kinds.number.engine import NumberKind
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.lang import get_language
from cas_components.linguistics.quantities.units import find_unit_name
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import normalize_typography


def read_case_blocks():
    text = Path(__file__).with_name("number_cases.txt").read_text(encoding="utf-8")
    return [block.splitlines() for block in text.split("\n\n")[1:]]


def format_outcome(outcome):
    return f"{outcome.share:g}" if outcome and outcome.is_decided else "?"


@pytest.mark.parametrize("block", read_case_blocks(), ids=lambda block: block[0])
def test_answers_get_the_expected_result(block):
    language, text, target, *tolerance = block[0].split(" | ")
    engine, question = NumberKind(), QuestionKey(get_language(language), text, (), tolerance="".join(tolerance))
    key = engine.parse_key(KeyText(target), question)
    expected = {answer: line[0] for line in block[1:] for answer in line[2:].split(" ; ")}
    outcomes = {answer: engine.compare_answer(normalize_typography(answer), key, question) for answer in expected}
    assert engine.infer_fit([key], question) == "certain"
    assert {answer: format_outcome(outcome) for answer, outcome in outcomes.items()} == expected


@pytest.mark.parametrize(
    ("question", "target", "expected"),
    [
        ("How far is it?", "about 12 m", "certain"),
        ("How many legs does a spider have?", "A spider has eight legs.", "certain"),
        ("Which bulb lights?", "bulb 1", "possible"),
        ("When was the war?", "1914-1918", "possible"),
        ("Name the factors.", "2,3", "possible"),
        ("Which mission landed?", "Apollo 11", None),
        ("Translate: acht", "eight", None),
        ("When does it end?", "3 pm", None),
        ("When does it end?", "14:30", None),
        ("When was it?", "4 July", None),
        ("Simplify 2a + 3a.", "5a", None),
        ("Give the formula for kinetic energy.", "E = 1/2 m v^2", None),
        ("Solve.", "x > 3", None),
        ("Why is the voltage 0 V?", "The 2 terminals are connected.", None),
    ],
)
def test_fit_is_inferred(question, target, expected):
    engine, question_key = NumberKind(), QuestionKey(get_language("en"), question, (KeyText(target),))
    key = engine.parse_key(KeyText(target), question_key)
    assert (key and engine.infer_fit([key], question_key)) == expected


def test_verdict_names_the_fault():
    verdict = find_verdicts("5 MW", "5 mW")["number"]
    assert (verdict.status, verdict.share, verdict.evidence) == ("decided", 0, "other unit")


def test_lines_of_a_calculation_are_steps():
    assert get_kind_result("number", "3x = 15\nx = 5", "x = 5") == 1
    assert get_kind_result("number", "x = 4\nx = 5", "x = 5") == "uncertain"


def test_settings_of_the_key_apply():
    assert get_kind_result("number", "9.7", "9.81", tolerance="2%") == 1
    assert get_kind_result("number", "9.7", "9.81", tolerance="2%", wrong_answers=("9.70",)) == 0
    assert get_kind_result("number", "a lot", "9.81") == "unparsed"


def test_language_without_vocabulary_reads_digits_and_symbols():
    assert get_kind_result("number", "1500 m", "1.5 km", language="fr") == 1
    assert get_kind_result("number", "plus de 1500 m", "1.5 km", language="fr") == "uncertain"


@pytest.mark.parametrize("code", ["de", "en", "tr"])
def test_every_unit_name_resolves(code):
    language = get_language(code)
    entries = [entry.split() for entry in load_vocabulary(language).unit_names if not entry.startswith("clock")]
    assert [name for _, *names in entries for name in names if not find_unit_name(name, language)] == []
