"""The kind `exact`."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kind_examples import find_verdicts, get_kind_result

from cas_components.kinds.exact.inference import is_exact_task
from cas_components.kinds.question_key import QuestionKey
from cas_components.lang import get_language

QUICK_CASE_COUNT = 9
"""The first questions need only the English word list."""


def read_cases():
    """Return the language, the question, the key and the expected result by answer, for each question."""
    cases = []
    for line in Path(__file__).with_name("exact_cases.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            result, answers = line.strip().split(": ", 1)
            cases[-1][-1].update(dict.fromkeys(answers.split(" ¦ "), result))
        elif line and not line.startswith("#"):
            cases.append((*line.replace("\\n", "\n").split(" | ", 2), {}))
    return [
        pytest.param(*case, id=case[1][:40], marks=[pytest.mark.slow] * (index >= QUICK_CASE_COUNT))
        for index, case in enumerate(cases)
    ]


def describe_result(answer, key, question, language):
    result = get_kind_result("exact", answer, key, question, language)
    return "none" if result is None else "review" if isinstance(result, str) else f"{round(result, 2):g}"


@pytest.mark.parametrize(("language", "question", "key", "expected"), read_cases())
def test_inferred_kind(language, question, key, expected):
    assert {answer: describe_result(answer, key, question, language) for answer in expected} == expected


@pytest.mark.parametrize(
    ("key", "answer", "expected"),
    [
        ("I have lost my keys.", "I've lost my keys", 1),
        ("I have lost my keys.", "I lost my keys.", 0),
        ("Paris", "paris", 1),
        ("Paris", "Pariss", 0),
        ("big / large", "Large.", 1),
        ("big / large", "huge", 0),
        ("colour", "color", 0),
        ("mW", "MW", 0),
        ("aa", "Aa", 0),
        ("007", "7", 0),
        ("-5", "5", 0),
        ("C++", "C", 0),
        ("B", "I do not know", 0),
    ],
)
def test_stated_kind_decides_every_answer(key, answer, expected):
    assert get_kind_result("exact", answer, key, "Write the answer.", kind="exact") == expected


def test_wrong_gap_is_reported_as_missing():
    verdict = find_verdicts("was, goes", "was, went", "She ___ (be) tired and ___ (go) to bed.")["exact"]
    assert (verdict.share, verdict.evidence, list(verdict.missing.elements)) == (0.5, "other inflection", ["went"])


def test_another_form_is_proposed_no_points():
    question = "Setze in den Konjunktiv I: Der Zeuge sagt, er ___ (wissen) von nichts."
    verdict = find_verdicts("wüsste", "wisse", question, "de")["exact"]
    assert (verdict.status, verdict.share) == ("uncertain", 0)


def test_error_in_a_sentence_with_several_points_is_reviewed():
    question = "Translate into English: Sie geht zur Schule."
    verdict = find_verdicts("She go to school.", "She goes to school.", question, max_score=3)["exact"]
    assert (verdict.status, verdict.share) == ("uncertain", 0.5)


@pytest.mark.parametrize(
    ("question", "key", "expected"),
    [
        ("She ___ tired and ___ to bed.", "was, went", True),
        ("Which are metals? a) iron b) sulfur c) zinc", "a, c", True),
        ("Write the plurals: child, mouse", "children, mice", True),
        ("Which prepositions describe a location?", "in, on, under", False),
        ("The states of matter are ___.", "solid, liquid, gas", False),
    ],
)
def test_keys_that_look_like_lists(question, key, expected):
    assert is_exact_task(key, QuestionKey(get_language("en"), question, ())) is expected


FRAGMENTS = [*"'\"()/,;.-_?= \n␣İß²", "___", "a)", " b) ", "he", "'s", "n't", " to ", "go", "Aa", "true", " OR ", "1."]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=8).map("".join)
INSTRUCTIONS = ["", "Translate into English: ", "Spell: ", "Punctuate: ", "Plural of ", "Python output: ", "Symbol: "]


@pytest.mark.parametrize("kind", ["", "exact"])
@pytest.mark.slow
@given(instruction=st.sampled_from(INSTRUCTIONS), question=TEXTS, key=TEXTS, answer=TEXTS)
def test_arbitrary_text_never_raises(kind, instruction, question, key, answer):
    verdicts = find_verdicts(answer, key, instruction + question, kind=kind)
    assert all(0 <= verdict.share <= 1 for verdict in verdicts.values())
