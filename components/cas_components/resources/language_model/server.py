"""The back end for OpenAI-compatible servers, such as Ollama, llama.cpp and vLLM."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from http import HTTPStatus

from cas_components.resources.language_model.base import Backend, Probabilities, Prompt
from cas_components.resources.language_model.chat_api import ContextOverflowError
from cas_components.resources.language_model.discovery import ServedModel, discover_model
from cas_components.resources.language_model.http_client import HttpClient, RequestError
from cas_components.resources.language_model.replies import PARSED_PROBABILITY, Choice, read_choice
from cas_components.resources.language_model.scheduling import map_by_prefix
from cas_components.resources.language_model.server_url import ServerUrl
from cas_pipeline.errors import FatalError
from cas_pipeline.notes import add_note

SHORT_REPLY_TOKENS = 4
LONG_REPLY_TOKENS = 256
"""For a second request, if the model starts with other text than an option."""
REASONING_REPLY_TOKENS = 2048
HEALTH_CHECK_TIMEOUT_SECONDS = 30
MAX_CONSECUTIVE_FAILURES = 10
"""Of requests that time out or end in a server error, although the server passes its health check."""

type _Outcome = Choice | ContextOverflowError | RequestError | None
"""An error concerns only one prompt. None means that the reply chooses no option."""


class ServerBackend(Backend):
    """A model on the server at `location`. Constructing it only requests the server's list of models."""

    def __init__(self, location: str) -> None:
        self._url = ServerUrl.parse(location)
        self._client = HttpClient(self._url)
        self._model = self._discover_model()
        self._first_token_limit: int | None = None

    @property
    def version(self) -> str:  # type: ignore[override]
        """Every run reads this first. The server is asked again, because a process may outlive the server's model."""
        if (model := self._discover_model()).version != self._model.version:
            self._model, self._first_token_limit = model, None
        return self._model.version

    @property
    def cache_key(self) -> str:
        """Without a fingerprint, two URLs may have different models of one name."""
        return self._model.version if self._model.fingerprint else f"{self._model.version} {self._url}"

    def score_prompts(self, prompts: Sequence[Prompt]) -> Iterator[tuple[int, Probabilities | None]]:
        if not prompts:
            return
        max_tokens = self._first_token_limit = self._first_token_limit or self._probe_token_limit()
        failure_count = 0
        outcomes = map_by_prefix(
            lambda index: self._score_prompt(prompts[index], max_tokens),
            [prompt.messages[:-1] for prompt in prompts],
            self._client.concurrency,
        )
        with closing(outcomes):
            for index, outcome in outcomes:
                is_server_failure = isinstance(outcome, RequestError) and (outcome.status or 500) >= 500
                failure_count = failure_count + 1 if is_server_failure else 0
                if isinstance(outcome, RequestError) and failure_count >= MAX_CONSECUTIVE_FAILURES:
                    raise outcome.to_fatal_error(self._url)
                _note_outcome(outcome)
                if isinstance(outcome, Choice):
                    yield index, outcome.probabilities
                elif isinstance(outcome, ContextOverflowError):
                    yield index, None
                elif outcome is None:
                    yield index, ()

    def _discover_model(self) -> ServedModel:
        try:
            return discover_model(self._client)
        except RequestError as error:
            raise error.to_fatal_error(self._url) from None

    def _probe_token_limit(self) -> int:
        """Negotiate the parameters, which makes the server load the model, and return the limit of a first request."""
        try:
            reply = self._model.api.negotiate_parameters()
        except RequestError as error:
            if self._model.suggestion and error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND):
                url, name, suggestion = self._url, self._model.name, self._model.suggestion
                message = t"The server {url} has no model {name!r}. {suggestion}"
                raise FatalError(message, code="unknown-server-model") from None
            raise error.to_fatal_error(self._url) from None
        return REASONING_REPLY_TOKENS if reply.has_reasoning else SHORT_REPLY_TOKENS

    def _score_prompt(self, prompt: Prompt, max_tokens: int) -> _Outcome:
        try:
            reply = self._model.api.complete_chat(prompt.messages, max_tokens)
        except ContextOverflowError as error:
            return error
        except RequestError as error:
            self._check_health(error)
            return error
        if (choice := read_choice(reply, prompt.options)) or reply.is_complete:
            return choice
        next_limit = REASONING_REPLY_TOKENS if reply.has_reasoning else LONG_REPLY_TOKENS
        return self._score_prompt(prompt, next_limit) if next_limit > max_tokens else None

    def _check_health(self, prompt_error: RequestError) -> None:
        """Raise `FatalError` unless the prompt itself has caused `prompt_error`."""
        if prompt_error.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise prompt_error.to_fatal_error(self._url) from None
        try:
            self._model.api.send_probe(HEALTH_CHECK_TIMEOUT_SECONDS)
        except RequestError as error:
            raise (prompt_error if error.code == prompt_error.code else error).to_fatal_error(self._url) from None


def _note_outcome(outcome: _Outcome) -> None:
    match outcome:
        case None:
            add_note("The language model's reply to some answers states no score. They need review.")
        case RequestError():
            add_note(f"The language model server has failed for some answers, which need review: {outcome}.")
        case Choice(is_parsed=True):
            add_note(
                "The language model server returns no usable log-probabilities, so the score in each reply is given "
                f"a probability of {PARSED_PROBABILITY}. More answers need review than with log-probabilities."
            )
