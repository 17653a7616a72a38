"""The URLs that users type, and the replies that servers send."""

import pytest
from fake_llm_server import format_token
from hypothesis import given
from hypothesis import strategies as st

from cas_components.resources.language_model.replies import GeneratedToken, Reply, read_choice
from cas_components.resources.language_model.server_url import ServerUrl, is_server_url

OPTIONS = ("0", "1", "2")


def read_tokens(*tokens, reasoning=""):
    generated = [GeneratedToken(**format_token(token)) for token in tokens]
    return read_choice(Reply("".join(token.text for token in generated), reasoning, generated, True), OPTIONS)


@pytest.mark.parametrize(
    ("location", "expected_url", "model_name", "is_local"),
    [
        ("localhost:11434", "http://localhost:11434", "", True),
        ("localhost:11434/api/chat#qwen3:8b", "http://localhost:11434", "qwen3:8b", True),
        ("[::1]:8080/v1/", "http://[::1]:8080/v1", "", True),
        ("0.0.0.0:8000", "http://0.0.0.0:8000", "", True),
        ("https://a:b@LLM.example/api/v1/chat/completions#org/m@q4", "https://llm.example/api/v1", "org/m@q4", False),
    ],
)
def test_a_url_is_normalized(location, expected_url, model_name, is_local):
    url = ServerUrl.parse(location)
    assert is_server_url(location)
    assert (str(url), url.model_name, url.is_local) == (expected_url, model_name, is_local)


@pytest.mark.parametrize(
    "location",
    ["HuggingFaceTB/SmolLM3-3B", "gpt2", "/models/v1", "./my.model/v1", r"C:\models", "C:/models", "file:/m"],
)
def test_a_name_or_directory_is_no_url(location):
    assert not is_server_url(location)


@pytest.mark.parametrize(
    "location",
    [
        "llm.example:8000",
        "a:secret@llm.example/v1",
        "ftp://a:secret@llm.example",
        "http:/localhost:8080",
        "http://",
        "http://localhost:99999",
        "http://a:secret/x@localhost",
        "https://llm.example/v1?key=secret",
    ],
)
def test_an_invalid_url_is_rejected_without_quoting_it(raises_code, location):
    assert is_server_url(location)
    with raises_code("invalid-server-url") as raised:
        ServerUrl.parse(location)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([{"1": 0.3, " 1": 0.2, "▁0": 0.2, "Ġ2": 0.1, "2\n": 0.2}], (0.2, 0.5, 0.3)),
        ([{"The": 0.9, "0": 0.03, "1": 0.01, "2": 0.01}], (0.6, 0.2, 0.2)),
        ([{"Score": 1}, {":": 1}, {" 2": 0.7, " 1": 0.2, " 0": 0.1}], (0.1, 0.2, 0.7)),
        ([{"**": 0.9, "1": 0.1}, {"0": 0.7, "1": 0.2, "2": 0.1}, {"**": 1}], (0.7, 0.2, 0.1)),
        ([{"<think>": 1}, {"\n\n": 1}, {"</think>": 1}, {"1": 0.7, "0": 0.2, "2": 0.1}], (0.2, 0.7, 0.1)),
        ([{"2": 0.8, "1": 0.1, "No": 0.02}], (0.01 / 0.91, 0.1 / 0.91, 0.8 / 0.91)),
        ([{"2": 0.8}], (0.05 / 0.9, 0.05 / 0.9, 0.8 / 0.9)),
    ],
    ids=["spaces", "other first token", "label", "markup", "empty reasoning", "unlisted option", "no alternatives"],
)
def test_probabilities_are_read_where_the_reply_states_its_option(tokens, expected):
    assert read_tokens(*tokens) == (pytest.approx(expected), False)


def test_the_probabilities_count_even_if_the_server_has_sampled_another_number():
    assert read_tokens({"3": 0.02, "1": 0.45, "0": 0.36, "2": 0.09}) == (pytest.approx((0.4, 0.5, 0.1)), False)


def test_the_certainty_after_reasoning_is_not_trusted():
    inline = read_tokens({"<think>": 1}, {"0": 0.9}, {"</think>": 1}, {"2": 1})
    assert inline == read_tokens({"2": 1}, reasoning="It is right.") == (pytest.approx((0.125, 0.125, 0.75)), True)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (" 2\n", "2"),
        ("**Punkte:** 1", "1"),
        ("1/2", "1"),
        ("0, because 2 facts are missing.", "0"),
        ('{"score": 2}', "2"),
        ("I would give it 1/2.", "1"),
        ("It names 1 of the 2 facts.\n\nFinal score: **1**", "1"),
        ("<think>Perhaps 0, or 1.</think>\n2", "2"),
        ("Perhaps 0, or 1.</think>2", "2"),
        ("<think>Score: 2", None),
        ("It could be 1 or 2.", None),
        ("It mentions CO2.", None),
        ("1.5", None),
        ("10", None),
        ("-1", None),
        ("7", None),
        ("", None),
    ],
)
def test_a_reply_without_log_probabilities_is_parsed(content, expected):
    choice = read_choice(Reply(content, "", [], is_complete=True), OPTIONS)
    assert (choice and OPTIONS[choice.probabilities.index(0.75)]) == expected


def test_a_number_in_an_unfinished_sentence_is_no_score():
    assert read_choice(Reply("It names 2 of the", "", [], is_complete=False), OPTIONS) is None


TEXTS = st.lists(st.sampled_from([*"012 :*/.\n", "<think>", "</think>", "a"]), max_size=4).map("".join)
CANDIDATES = st.fixed_dictionaries({"token": TEXTS, "logprob": st.none() | st.floats()})
TOKENS = st.builds(lambda token, others: GeneratedToken(**token, top_logprobs=others), CANDIDATES, st.lists(CANDIDATES))


@given(st.lists(TOKENS, max_size=3), TEXTS, st.booleans())
def test_any_reply_gives_a_distribution_or_nothing(tokens, suffix, is_complete):
    choice = read_choice(Reply("".join(token.text for token in tokens) + suffix, "", tokens, is_complete), OPTIONS)
    assert choice is None or (min(choice.probabilities) >= 0 and sum(choice.probabilities) == pytest.approx(1))
