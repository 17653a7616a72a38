"""Runs the questions and answers of item_cases.txt through the kinds `list` and `sequence`."""

from fractions import Fraction
from pathlib import Path

import pytest
from kind_examples import get_fits, get_kind_result

KINDS = {"l": "list", "s": "sequence"}
STATUSES = {"?": "uncertain", "-": "unparsed"}
SETTING_PARSERS = {"max_score": float, "required": int, "kind": str, "wrong_answers": lambda text: (text,)}


def read_cases(path):
    """Return each question line with its answer lines."""
    cases = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            cases[-1][1].append(line.strip())
        elif line and not line.startswith("#"):
            cases.append((line, []))
    return cases


def parse_expected_result(text):
    return STATUSES.get(text) or pytest.approx(float(Fraction(text)))


@pytest.mark.parametrize(
    ("question_line", "answer_lines"),
    read_cases(Path(__file__).with_name("item_cases.txt")),
    ids=lambda value: value[:60] if isinstance(value, str) else "",
)
def test_case(question_line, answer_lines):
    language, fits, question, key, *settings = (
        field.strip().replace("\\n", "\n") for field in question_line.split("|")
    )
    options = {name: SETTING_PARSERS[name](value) for name, value in (setting.split("=") for setting in settings)}
    expected_fits = {KINDS[fit[0]]: "possible" if fit.endswith("?") else "certain" for fit in fits.split()}
    actual_fits = get_fits(key, question, language, **options)
    assert {kind: fit for kind, fit in actual_fits.items() if kind in KINDS.values()} == expected_fits

    expected = {
        answer: parse_expected_result(result) for result, answer in (line.split(" ", 1) for line in answer_lines)
    }
    kind = next(iter(expected_fits), None)
    actual = {
        answer: get_kind_result(kind, answer.replace("\\n", "\n"), key, question, language, **options)
        for answer in expected
    }
    assert actual == expected
