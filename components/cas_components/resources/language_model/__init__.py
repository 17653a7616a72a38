"""Chat models that choose among options: a local transformers model, or an OpenAI-compatible server."""

from functools import cache
from typing import Self

from cas_components.resources.language_model.base import Backend
from cas_components.resources.language_model.server_url import is_server_url
from cas_pipeline.engine import Resource
lazy from cas_components.resources.language_model.local import LocalBackend
lazy from cas_components.resources.language_model.server import ServerBackend

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"


class LanguageModel(Resource):
    """The name or directory of a chat model, or the URL of an OpenAI-compatible server. By default
    HuggingFaceTB/SmolLM3-3B, which runs on this computer."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    @property
    def version(self) -> str:  # type: ignore[override]
        return self.backend.version

    @classmethod
    def is_remote(cls, location: str) -> bool:
        return is_server_url(location)

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        if location and cls.is_remote(location):
            return cls(ServerBackend(location))
        return cls(_open_local_backend(location or DEFAULT_MODEL))


@cache
def _open_local_backend(location: str) -> LocalBackend:
    """Resources are cached by language, but one copy of the weights serves all languages."""
    return LocalBackend(location)
