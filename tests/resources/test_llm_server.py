"""The server back end against a scripted server."""

import logging
import socket
import threading
from base64 import b64encode

import pytest
from fake_llm_server import DISCONNECT, HANG, FakeLlmServer, Response, create_error, create_reply, format_token

from cas_components.resources.language_model import LanguageModel
from cas_components.resources.language_model.base import Message, Prompt
from cas_components.resources.language_model.server import MAX_CONSECUTIVE_FAILURES
from cas_pipeline.errors import FatalError
from cas_pipeline.notes import collect_notes

REPLY, EXPECTED = create_reply({"1": 0.6, "0": 0.3, "2": 0.1}), pytest.approx((0.3, 0.6, 0.1))
PARSED = pytest.approx((0.125, 0.75, 0.125))


def open_backend(location):
    return LanguageModel.open("en", location).backend


def create_prompts(*answers, question="Why does ice float?"):
    return [Prompt((Message("system", question), Message("user", answer)), ("0", "1", "2")) for answer in answers]


def score_answers(location, *answers):
    return dict(open_backend(location).score_prompts(create_prompts(*answers)))


def list_models(server, *names, path="/v1/models"):
    server.pages = {path: Response({"data": [{"id": name} for name in names]})}


def fail_answer(server, answer, response):
    server.respond = lambda request: response if request.last_message == answer else REPLY


def test_a_request_holds_the_messages_and_asks_for_log_probabilities_without_reasoning(llm_server):
    assert score_answers(llm_server.url, "It is less dense.") == {0: EXPECTED}
    [request] = llm_server.prompt_requests
    assert request.body == {
        "model": "tiny",
        "messages": [
            {"role": "system", "content": "Why does ice float?"},
            {"role": "user", "content": "It is less dense."},
        ],
        "stream": False,
        "temperature": 0,
        "max_tokens": 4,
        "logprobs": True,
        "top_logprobs": 20,
        "reasoning_effort": "none",
        "chat_template_kwargs": {"enable_thinking": False},
    }


@pytest.mark.parametrize(
    ("location", "api_path"),
    [
        ("http://HOST/", "/v1"),
        (" HTTP://HOST/v1/ ", "/v1"),
        ("http://HOST/v1/chat/completions", "/v1"),
        ("http://HOST/v1/models", "/v1"),
        ("HOST", "/v1"),
        ("HOST/openai", "/openai/v1"),
        ("HOST/v1beta/openai/", "/v1beta/openai"),
        ("HOST", ""),
    ],
)
def test_the_api_is_found_from_any_form_of_its_url(llm_server, location, api_path):
    list_models(llm_server, "tiny", path=f"{api_path}/models")
    assert score_answers(location.replace("HOST", f"127.0.0.1:{llm_server.server_port}"), "a") == {0: EXPECTED}
    assert llm_server.prompt_requests[0].path == f"{api_path}/chat/completions"


@pytest.mark.parametrize(
    ("names", "fragment", "expected"),
    [
        (["only"], "", "only"),
        (["a", "org/b:8b"], "#org/b:8b", "org/b:8b"),
        (["a:latest", "b:latest"], "#b", "b:latest"),
        (["a", "b"], "#alias", "alias"),
        ([], "#unlisted", "unlisted"),
    ],
)
def test_the_model_is_the_named_one_or_the_only_one(llm_server, names, fragment, expected):
    list_models(llm_server, *names)
    backend = open_backend(llm_server.url + fragment)
    list(backend.score_prompts(create_prompts("a")))
    assert backend.version == llm_server.prompt_requests[0].body["model"] == expected


@pytest.mark.parametrize(
    ("names", "fragment", "code", "parameters"),
    [
        (["b", "a"], "", "ambiguous-server-model", {"choices": "Choose from: a, b."}),
        ([], "", "no-server-model", {}),
        (["qwen3"], "#qwen", "unknown-server-model", {"suggestion": "Did you mean 'qwen3'?"}),
        (["qwen3", "gemma"], "#qwen", "unknown-server-model", {"suggestion": "Did you mean 'qwen3'?"}),
    ],
)
def test_an_unknown_model_is_reported_with_the_choices(llm_server, raises_code, names, fragment, code, parameters):
    list_models(llm_server, *names)
    llm_server.respond = lambda request: create_error(404, "model not found")
    with raises_code(code, **parameters):
        score_answers(llm_server.url + fragment, "a")
    assert llm_server.prompt_requests == []


@pytest.mark.parametrize("status", [200, 403, 404, 405, 501])
@pytest.mark.parametrize(("fragment", "expected"), [("", "default"), ("#tiny", "tiny")])
def test_a_server_needs_only_chat_completions(llm_server, status, fragment, expected):
    llm_server.pages = dict.fromkeys(("/v1/models", "/models"), Response("<html>No list</html>", status))
    assert score_answers(llm_server.url + fragment, "a") == {0: EXPECTED}
    [request] = llm_server.prompt_requests
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", expected)


def test_a_server_without_a_list_may_require_the_name_of_the_model(llm_server, raises_code):
    llm_server.pages, llm_server.respond = {}, lambda request: create_error(404, "model not found")
    with raises_code("unknown-server-model", name="default"):
        score_answers(llm_server.url, "a")
    assert llm_server.prompt_requests == []


def test_two_paths_of_one_server_share_no_cached_results(llm_server):
    assert open_backend(f"{llm_server.url}/a/v1").cache_key != open_backend(f"{llm_server.url}/b/v1").cache_key


def test_another_model_under_the_same_name_has_another_version_and_cache_key(llm_server):
    llm_server.pages = {"/v1/models": Response({"data": [{"id": "model.gguf", "meta": {"size": 100}}]})}
    backend = open_backend(llm_server.url)
    assert (backend.version, backend.cache_key) == ("model.gguf@100", "model.gguf@100")
    llm_server.pages = {"/v1/models": Response({"data": [{"id": "model.gguf", "meta": {"size": 200}}]})}
    assert (backend.version, backend.cache_key) == ("model.gguf@200", "model.gguf@200")


def test_ollama_is_told_not_to_truncate(llm_server):
    reply = Response({"message": {"content": "1"}, "logprobs": [format_token({"1": 0.6, "0": 0.3, "2": 0.1})]})
    overflow = Response({"error": "the input length exceeds the context length"}, 400)
    llm_server.pages["/api/tags"] = Response({"models": [{"name": "tiny", "digest": "a8b389f0c7ccabba"}]})
    llm_server.respond = lambda request: overflow if request.last_message == "long" else reply
    assert open_backend(llm_server.url).version == "tiny@a8b389f0c7cc"
    assert score_answers(llm_server.url, "short", "long") == {0: EXPECTED, 1: None}
    assert {(request.path, request.body["truncate"]) for request in llm_server.prompt_requests} == {
        ("/api/chat", False)
    }


@pytest.mark.parametrize("names_parameter", [True, False])
@pytest.mark.parametrize(
    ("parameter", "is_rejected", "expected"),
    [
        ("chat_template_kwargs", lambda body: "chat_template_kwargs" in body, EXPECTED),
        ("reasoning_effort", lambda body: "reasoning_effort" in body, EXPECTED),
        ("top_logprobs", lambda body: body.get("top_logprobs", 0) > 5, EXPECTED),
        ("logprobs", lambda body: "logprobs" in body, PARSED),
        ("temperature", lambda body: "temperature" in body, EXPECTED),
        ("max_tokens", lambda body: "max_completion_tokens" not in body, EXPECTED),
        ("System role", lambda body: body["messages"][0]["role"] == "system", EXPECTED),
    ],
)
def test_a_rejected_parameter_is_given_up(llm_server, parameter, is_rejected, expected, names_parameter):
    def create_response(request):
        if is_rejected(request.body):
            return create_error(400, f"{parameter} is not supported" if names_parameter else "Invalid request")
        return REPLY if "logprobs" in request.body else create_reply(content="1")

    llm_server.respond = create_response
    assert score_answers(llm_server.url, "a") == {0: expected}
    [request] = llm_server.prompt_requests
    assert request.body["messages"][0]["content"].startswith("Why does ice float?")


def test_missing_log_probabilities_lower_the_certainty_with_a_note(llm_server):
    llm_server.respond = lambda request: create_reply(content="1")
    with collect_notes() as notes:
        assert score_answers(llm_server.url, "a", "b") == {0: PARSED, 1: PARSED}
    [note] = notes.format_lines()
    assert "no usable log-probabilities" in note


@pytest.mark.parametrize(
    ("unfinished_message", "probe_is_affected", "expected_limits"),
    [
        ({"content": "I would say"}, False, [4, 256]),
        ({"content": "<think>Well"}, True, [2048]),
        ({"content": None, "reasoning_content": "Well"}, True, [2048]),
        ({"content": ""}, True, [2048]),
        ({"content": "", "reasoning": "Well"}, False, [4, 2048]),
    ],
)
def test_a_model_that_starts_with_other_text_gets_more_tokens(
    llm_server, unfinished_message, probe_is_affected, expected_limits
):
    def create_response(request):
        if request.body["max_tokens"] < 100 and (probe_is_affected or not request.is_probe):
            return create_reply(finish_reason="length", **unfinished_message)
        return create_reply(content="I would say that it earns 1.")

    llm_server.respond = create_response
    assert score_answers(llm_server.url, "a") == {0: PARSED}
    assert [request.body["max_tokens"] for request in llm_server.prompt_requests] == expected_limits


@pytest.mark.parametrize(
    "response",
    [
        create_error(400, "request (2531 tokens) exceeds the available context size (2048 tokens), try increasing it"),
        Response({"message": "This model's maximum context length is 2048 tokens. However, you requested 3583."}, 400),
        Response("<html>Too large</html>", 413),
        create_reply({"1": 1}, usage={"prompt_tokens": 512}),
    ],
    ids=["llama.cpp", "vLLM", "reverse proxy", "silent truncation"],
)
def test_a_context_overflow_is_reported_for_its_prompt(llm_server, response):
    fail_answer(llm_server, long_answer := "word " * 600, response)
    assert score_answers(llm_server.url, "a", long_answer, "b") == {0: EXPECTED, 1: None, 2: EXPECTED}


@pytest.mark.parametrize(("content", "finish_reason"), [("I cannot grade this.", "stop"), ("<think>Well", "length")])
def test_a_reply_without_a_score_has_no_probabilities(llm_server, content, finish_reason):
    fail_answer(llm_server, "odd", create_reply(content=content, finish_reason=finish_reason))
    assert score_answers(llm_server.url, "odd", "a") == {0: (), 1: EXPECTED}


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (create_error(400, "The prompt was filtered."), "HTTP 400: The prompt was filtered"),
        (create_error(500, "Out of memory"), "HTTP 500: Out of memory"),
        (Response({"choices": []}), "not that of an OpenAI-compatible API"),
        (Response('{"choices": ['), "not that of an OpenAI-compatible API"),
        (DISCONNECT, "the connection has failed"),
    ],
)
def test_a_failure_for_one_answer_costs_only_that_answer(llm_server, response, cause):
    fail_answer(llm_server, "failing", response)
    with collect_notes() as notes:
        assert score_answers(llm_server.url, "failing", "a", "b") == {1: EXPECTED, 2: EXPECTED}
    [note] = notes.format_lines()
    assert cause in note


@pytest.mark.parametrize(
    ("response", "expected_delays"),
    [
        (create_error(429, "Slow down", Retry_After=7), [7, 7]),
        (create_error(429, "Slow down", Retry_After=86_400), [60, 60]),
        (create_error(429, "Slow down", Retry_After="soon"), [pytest.approx(2.25, abs=0.25)]),
        (create_error(503, "Loading model"), [pytest.approx(2.25, abs=0.25)]),
    ],
)
def test_a_temporary_error_is_retried_after_a_delay(llm_server, retry_delays, response, expected_delays):
    responses = iter([REPLY, response, response, REPLY])
    llm_server.respond = lambda request: next(responses)
    assert score_answers(llm_server.url, "a") == {0: EXPECTED}
    assert retry_delays == expected_delays


@pytest.mark.parametrize(
    ("response", "code", "attempt_count"),
    [
        (DISCONNECT, "server-unreachable", 2),
        (HANG, "server-timeout", 2),
        (create_error(401, "Invalid key"), "server-unauthorized", 1),
        (create_error(429, "Quota exceeded"), "server-rate-limit", 6),
        (create_error(502, "Bad gateway"), "server-error", 6),
    ],
)
def test_a_failing_server_ends_the_run_after_the_finished_results(
    llm_server, monkeypatch, response, code, attempt_count
):
    monkeypatch.setenv("CAS_PIPELINE_LLM_CONCURRENCY", "1")

    def create_response(request):
        return REPLY if len(llm_server.prompt_requests) <= 2 else response

    llm_server.respond = create_response
    backend, results = open_backend(llm_server.url), []
    monkeypatch.setenv("CAS_PIPELINE_LLM_TIMEOUT", "0.2" if response == HANG else "10")
    with pytest.raises(FatalError) as raised:
        for result in backend.score_prompts(create_prompts(*"abcdefg")):
            results.append(result)
    assert (raised.value.code, results) == (code, [(0, EXPECTED), (1, EXPECTED)])
    assert [request.last_message for request in llm_server.prompt_requests] == ["a", "b", *"c" * attempt_count]


def test_a_server_that_passes_only_its_health_check_ends_the_run(llm_server, raises_code):
    llm_server.respond = lambda request: REPLY if request.is_probe else DISCONNECT
    with raises_code("server-unreachable"):
        score_answers(llm_server.url, *map(str, range(MAX_CONSECUTIVE_FAILURES)))


def test_a_stopped_server_is_reported_when_the_resource_is_opened(retry_delays, raises_code):
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistening_socket.getsockname()[1]}"
        with raises_code("server-unreachable", url=url):
            open_backend(url)
    assert sum(retry_delays) < 3


def test_the_first_prompt_of_a_question_precedes_the_others_which_run_concurrently(llm_server, monkeypatch):
    monkeypatch.setenv("CAS_PIPELINE_LLM_CONCURRENCY", "3")
    barrier, lock, active, overlaps = threading.Barrier(3, timeout=10), threading.Lock(), set(), []

    def create_response(request):
        with lock:
            active.add(answer := request.last_message)
            overlaps.append(set(active))
        if answer.isdigit():
            barrier.wait()
        with lock:
            active.remove(answer)
        return REPLY

    llm_server.respond = create_response
    assert len(score_answers(llm_server.url, "first", *"123456")) == 7
    assert [overlap for overlap in overlaps if "first" in overlap] == [{"first"}]
    assert max(map(len, overlaps)) == 3


@pytest.mark.parametrize(
    ("variable", "value", "code"),
    [
        ("CAS_PIPELINE_LLM_CONCURRENCY", "0", "invalid-environment-variable"),
        ("CAS_PIPELINE_LLM_TIMEOUT", "nan", "invalid-environment-variable"),
        ("CAS_PIPELINE_LLM_API_KEY", "secret\nsecond line", "invalid-api-key"),
    ],
)
def test_an_invalid_environment_variable_is_reported(llm_server, monkeypatch, raises_code, variable, value, code):
    monkeypatch.setenv(variable, value)
    with raises_code(code) as raised:
        open_backend(llm_server.url)
    assert "secret" not in str(raised.value)


def test_the_settings_of_other_services_are_ignored(llm_server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login user password secret")
    with FakeLlmServer() as other_server:
        for name in ("OPENAI_BASE_URL", "OLLAMA_HOST", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, other_server.url)
        for name, value in {"OPENAI_API_KEY": "secret", "NETRC": str(tmp_path / "netrc"), "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        assert score_answers(llm_server.url, "a") == {0: EXPECTED}
    assert other_server.requests == []
    assert not any("Authorization" in request.headers for request in llm_server.requests)


def test_a_redirect_is_not_followed(llm_server, raises_code):
    with FakeLlmServer() as other_server:
        llm_server.respond = lambda request: Response("", 307, {"Location": f"{other_server.url}/v1/chat/completions"})
        with raises_code("server-redirect"):
            score_answers(llm_server.url, "a")
    assert other_server.requests == []


@pytest.mark.parametrize("status", [401, 403, 500])
@pytest.mark.parametrize(
    ("user_info", "expected"), [("", "Bearer secret"), ("anna:secret@", f"Basic {b64encode(b'anna:secret').decode()}")]
)
def test_credentials_are_sent_but_never_shown(llm_server, monkeypatch, caplog, status, user_info, expected):
    monkeypatch.setenv("CAS_PIPELINE_LLM_API_KEY", "secret\n")
    llm_server.respond = lambda request: create_error(status, f"{request.headers['Authorization']} (secret) is wrong")
    backend = open_backend(llm_server.url.replace("//", f"//{user_info}"))
    with caplog.at_level(logging.DEBUG), pytest.raises(FatalError) as raised:
        list(backend.score_prompts(create_prompts("a")))
    assert {request.headers["Authorization"] for request in llm_server.requests} == {expected}
    shown = f"{raised.value} {raised.value.parameters} {caplog.text} {backend.version} {backend.cache_key}"
    assert "secret" not in shown and expected not in shown
