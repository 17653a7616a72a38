"""The chat APIs of servers, and the negotiation of the parameters that a server accepts."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, ClassVar

from pydantic import TypeAdapter, ValidationError

from cas_components.resources.language_model.base import Message
from cas_components.resources.language_model.http_client import HttpClient, RequestError, create_protocol_error
from cas_components.resources.language_model.replies import GeneratedToken, Reply

MAX_TOP_LOGPROBS = 20
"""The limit of OpenAI, Ollama and vLLM."""
REDUCED_TOP_LOGPROBS = 5
PROBE_MESSAGES = (Message("system", "Reply with one digit."), Message("user", "What is 1 + 1?"))
PROBE_MAX_TOKENS = 16
MIN_CONTEXT_TOKENS = 500

_INVALID_REQUEST_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_CONTENT, HTTPStatus.NOT_IMPLEMENTED)
_CONTEXT_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too long|maximum (model length|number of tokens)"
    r"|too many (input )?tokens|tokens \+ `max_new_tokens`|HTTP 413",
    re.IGNORECASE,
)
_TOKENS_ADAPTER = TypeAdapter(list[GeneratedToken])


class ContextOverflowError(Exception):
    """The prompt exceeds the context of the model."""


class ChatApi(ABC):
    """Sends conversations to the model `model_name` at `path`."""

    default_parameters: ClassVar[frozendict[str, object]]
    fallbacks: ClassVar[tuple[str, ...]]
    """What a server may reject, as error messages name it. What is least needed comes first."""

    def __init__(self, client: HttpClient, path: str, model_name: str) -> None:
        self._client, self._path, self._model_name = client, path, model_name
        self._applied_fallbacks: list[str] = []

    def negotiate_parameters(self) -> Reply:
        """Apply only the fallbacks that the server needs, and return its reply to a probe. Raises `RequestError`."""
        self._applied_fallbacks = []
        reply = self._probe_with_fallbacks()
        # A server's errors need not name the parameter, so only the last fallback is known to be necessary.
        for name in reversed(self._applied_fallbacks[:-1]):
            self._applied_fallbacks.remove(name)
            try:
                reply = self.send_probe()
            except RequestError:
                self._applied_fallbacks.append(name)
        return reply

    def send_probe(self, max_timeout: float = float("inf")) -> Reply:
        """Return the reply to a fixed conversation, which tells whether the server works. Raises `RequestError`."""
        return self._parse_response(self._post_messages(PROBE_MESSAGES, PROBE_MAX_TOKENS, max_timeout))

    def complete_chat(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        """Return the reply to `messages`. Raises `ContextOverflowError` or `RequestError`."""
        try:
            response = self._post_messages(messages, max_tokens)
        except RequestError as error:
            if error.status != HTTPStatus.TOO_MANY_REQUESTS and _CONTEXT_OVERFLOW.search(str(error)):
                raise ContextOverflowError from None
            raise
        if _is_prompt_truncated(response, messages):
            raise ContextOverflowError
        return self._parse_response(response)

    def _probe_with_fallbacks(self) -> Reply:
        try:
            return self.send_probe()
        except RequestError as error:
            remaining = [name for name in self.fallbacks if self._is_accepted(name)]
            named = [name for name in remaining if name in str(error).lower() and error.code == "server-error"]
            if not (candidates := named or (remaining if error.status in _INVALID_REQUEST_STATUSES else [])):
                raise
        self._applied_fallbacks.append(candidates[0])
        return self._probe_with_fallbacks()

    def _post_messages(self, messages: Sequence[Message], max_tokens: int, max_timeout: float = float("inf")) -> Any:
        parameters = {name: value for name, value in self.default_parameters.items() if self._is_accepted(name)}
        if self._is_accepted("logprobs"):
            top_count = MAX_TOP_LOGPROBS if self._is_accepted("top_logprobs") else REDUCED_TOP_LOGPROBS
            parameters |= {"logprobs": True, "top_logprobs": top_count}
        if not self._is_accepted("system") and messages[0].role == "system":
            messages = [Message("user", f"{messages[0].content}\n\n{messages[1].content}"), *messages[2:]]
        body = {"model": self._model_name, "messages": [message._asdict() for message in messages], "stream": False}
        return self._client.request_json(self._path, body | parameters | self._limit_reply(max_tokens), max_timeout)

    def _is_accepted(self, name: str) -> bool:
        return name not in self._applied_fallbacks

    def _parse_response(self, response: Any) -> Reply:
        try:
            return self._read_reply(response)
        except LookupError, TypeError, AttributeError:
            raise create_protocol_error() from None

    @abstractmethod
    def _limit_reply(self, max_tokens: int) -> dict[str, object]:
        """Return the parameters that limit the reply to `max_tokens`."""

    @abstractmethod
    def _read_reply(self, response: Any) -> Reply: ...


class OpenAiChatApi(ChatApi):
    """/chat/completions. llama.cpp and vLLM disable reasoning by the template's argument, others by the effort."""

    default_parameters = frozendict(
        temperature=0, reasoning_effort="none", chat_template_kwargs={"enable_thinking": False}
    )
    fallbacks = (
        *("chat_template_kwargs", "reasoning_effort", "top_logprobs", "logprobs"),
        *("temperature", "max_tokens", "system"),
    )

    def _limit_reply(self, max_tokens: int) -> dict[str, object]:
        return {"max_tokens" if self._is_accepted("max_tokens") else "max_completion_tokens": max_tokens}

    def _read_reply(self, response: Any) -> Reply:
        choice = response["choices"][0]
        message = choice["message"]
        if isinstance(content := message.get("content") or "", list):
            content = "".join(part.get("text", "") for part in content)
        reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
        tokens = _parse_tokens((choice.get("logprobs") or {}).get("content"))
        return Reply(str(content), str(reasoning), tokens, choice.get("finish_reason") != "length")


class OllamaChatApi(ChatApi):
    """Ollama's own /api/chat. Its /v1/chat/completions silently truncates a long prompt, with no way to refuse."""

    default_parameters = frozendict(truncate=False, think=False)
    fallbacks = ("think", "logprobs")

    def _limit_reply(self, max_tokens: int) -> dict[str, object]:
        # The default penalty steers the reply away from the scores that occur in the prompt.
        return {"options": {"num_predict": max_tokens, "temperature": 0, "repeat_penalty": 1}}

    def _read_reply(self, response: Any) -> Reply:
        content, reasoning = (str(response["message"].get(name) or "") for name in ("content", "thinking"))
        return Reply(
            content, reasoning, _parse_tokens(response.get("logprobs")), response.get("done_reason") != "length"
        )


def _parse_tokens(value: object) -> list[GeneratedToken]:
    """Return no tokens if `value` is malformed, so that the reply's text is parsed instead."""
    try:
        return _TOKENS_ADAPTER.validate_python(value)
    except ValidationError:
        return []


def _is_prompt_truncated(response: object, messages: Sequence[Message]) -> bool:
    """Return whether the server has read fewer tokens than `messages` have words, up to a plausible context size."""
    match response:
        case {"usage": {"prompt_tokens": int(token_count)}}:
            return MIN_CONTEXT_TOKENS <= token_count < sum(len(message.content.split()) for message in messages)
    return False
