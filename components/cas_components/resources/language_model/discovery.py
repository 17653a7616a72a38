"""Finding a server's API and selecting one of its models."""

from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from cas_components.resources.language_model.chat_api import ChatApi, OllamaChatApi, OpenAiChatApi
from cas_components.resources.language_model.http_client import HttpClient, RequestError
from cas_pipeline.errors import FatalError, OptionRef, suggest_choice

LISTING_TIMEOUT_SECONDS = 15
MAX_LISTED_CHOICES = 30
DEFAULT_MODEL_NAME = "default"
"""Requested if the URL names no model and the server has no list. A server with one model usually ignores the name."""

_NO_LIST_STATUSES = (
    *(HTTPStatus.OK, HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN),
    *(HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED),
)
_NO_LIST_SUGGESTION = "It offers no list of models. Bind its API's base URL, with a valid name as #MODEL."


class ServedModel(NamedTuple):
    api: ChatApi
    name: str
    fingerprint: str
    """Distinguishes models of one name, if the server tells: Ollama's digest, or llama.cpp's size in bytes."""
    suggestion: str
    """If the server does not list `name`, a sentence with the names that it does list, or with a remedy."""

    @property
    def version(self) -> str:
        return f"{self.name}@{self.fingerprint}" if self.fingerprint else self.name


def discover_model(client: HttpClient) -> ServedModel:
    """Return the model that the URL of `client` names, or else the server's only one.

    Raises:
        FatalError: The model is unknown or ambiguous.
        RequestError: The server is unusable.
    """
    path, fingerprints = _list_models(client)
    if fingerprints is None:
        name = client.url.model_name or DEFAULT_MODEL_NAME
        return ServedModel(OpenAiChatApi(client, f"{path}/chat/completions", name), name, "", _NO_LIST_SUGGESTION)
    name = _select_name(client, list(fingerprints))
    suggestion = _suggest_names(name, list(fingerprints)) if fingerprints and name not in fingerprints else ""
    root = path.removesuffix("/v1")
    if root != path and (digest := _find_ollama_digest(client, root, name)):
        return ServedModel(OllamaChatApi(client, f"{root}/api/chat", name), name, digest[:12], suggestion)
    api = OpenAiChatApi(client, f"{path}/chat/completions", name)
    return ServedModel(api, name, fingerprints.get(name, ""), suggestion)


def _list_models(client: HttpClient) -> tuple[str, dict[str, str] | None]:
    """Return the path of the API, and each model's fingerprint by name; None if the server offers no list."""
    paths = client.url.list_api_paths()
    for path in paths:
        try:
            response = client.request_json(f"{path}/models", max_timeout=LISTING_TIMEOUT_SECONDS)
        except RequestError as error:
            if error.status not in _NO_LIST_STATUSES:
                raise
            continue
        match response:
            case {"data": list() | None as entries} | (list() as entries):
                return path, dict(filter(None, map(_read_entry, entries or ())))
    return paths[0], None


def _read_entry(entry: object) -> tuple[str, str] | None:
    match entry:
        case {"id": str(name), "meta": {"size": int(size)}}:
            return name, str(size)
        case {"id": str(name)}:
            return name, ""
    return None


def _select_name(client: HttpClient, names: list[str]) -> str:
    url, name = client.url, client.url.model_name
    option = OptionRef("bind", {"llm": f"{url}#MODEL"})
    if not name and len(names) == 1:
        return names[0]
    if not name:
        model_count, choices = len(names), _suggest_names("", names)
        raise FatalError(
            t"The server {url} lists {model_count} models.",
            code="ambiguous-server-model" if names else "no-server-model",
            remedy=t"Name one with {option}. {choices}" if names else t"Load one, or name it with {option}.",
        )
    if listed_name := next((other for other in (name, f"{name}:latest") if other in names), None):
        return listed_name
    # A server with one model may ignore the name. One with several may accept aliases that it does not list.
    if len(names) == 1:
        suggestion = _suggest_names(name, names)
        raise FatalError(t"The server {url} has no model {name!r}. {suggestion}", code="unknown-server-model")
    return name


def _suggest_names(name: str, names: list[str]) -> str:
    suggestion = suggest_choice(name, names)
    if suggestion.count(",") < MAX_LISTED_CHOICES:
        return suggestion
    return f"The choices include: {', '.join(sorted(names)[:MAX_LISTED_CHOICES])}."


def _find_ollama_digest(client: HttpClient, root: str, name: str) -> str | None:
    """Return None unless the server is Ollama. llama.cpp may offer the same list, with empty digests."""
    with suppress(RequestError, LookupError, TypeError):
        models = client.request_json(f"{root}/api/tags", max_timeout=LISTING_TIMEOUT_SECONDS)["models"]
        return next((str(model["digest"] or "") for model in models if model["name"] == name), None)
    return None
