"""The URL of a language model server, in the forms that users type."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.sockets import is_loopback

API_KEY_VARIABLE = "CAS_PIPELINE_LLM_API_KEY"
EXAMPLE_OPTION = OptionRef("bind", {"llm": "http://localhost:11434#MODEL"})

_SERVER_URL = re.compile(
    r"""(?!file:)[a-z][a-z0-9+.-]+:/    # A scheme. A Windows drive has one letter.
    | localhost([/#]|$)
    | [^/\\]+:\d{2,5}([/?#]|$)          # A host with a port.
    | [\w:@-]+(\.[\w-]+)+/(.+/)?v\d+([/?#]|$)  # A domain with an API version, unlike the name of a model.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OPERATION_PATH = re.compile(r"(/chat/completions|/completions|/models|/api/chat|/api/generate)?/*$")


def is_server_url(location: str) -> bool:
    """Return whether `location` is meant as a URL, and not as the name or directory of a model."""
    return bool(_SERVER_URL.match(location.strip()))


@dataclass(frozen=True)
class ServerUrl:
    """The parts of `[SCHEME://][USER:PASSWORD@]HOST[:PORT][/PATH][#MODEL]`. Messages show only `origin` and `path`."""

    origin: str
    path: str
    """Without a trailing slash, and without an operation such as /chat/completions."""
    model_name: str
    is_local: bool
    credentials: tuple[str, str] | None = field(repr=False)

    @classmethod
    def parse(cls, location: str) -> ServerUrl:
        """Raise `UserError` if `location` is invalid. The message never quotes it, because it may hold a password."""
        location = location.strip()
        try:
            parts = urlsplit(location if "://" in location else f"//{location}")
            host, _ = parts.hostname or "", parts.port
        except ValueError:
            raise _create_url_error("Its host or port is malformed.") from None
        is_local = is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")
        scheme = parts.scheme or ("http" if is_local else "")
        if scheme not in ("http", "https"):
            raise _create_url_error("It must start with http:// or https://.")
        if not host or re.search(r"\s", parts.netloc) or "@" in parts.path:
            raise _create_url_error("Its host or port is malformed.")
        if parts.query:
            raise _create_url_error(f"It must have no query string; an API key belongs in {API_KEY_VARIABLE}.")
        return cls(
            origin=f"{scheme}://{parts.netloc.rpartition('@')[2].lower()}",
            path=_OPERATION_PATH.sub("", parts.path),
            model_name=unquote(parts.fragment),
            is_local=is_local,
            credentials=None if parts.username is None else (unquote(parts.username), unquote(parts.password or "")),
        )

    def list_api_paths(self) -> list[str]:
        """Return the paths under which the server may offer /models and /chat/completions, the likeliest first."""
        if not self.path:
            return ["/v1", ""]
        return [self.path] if self.path.endswith("/v1") else [self.path, f"{self.path}/v1"]

    def __str__(self) -> str:
        return self.origin + self.path


def _create_url_error(cause: str) -> UserError:
    return UserError(
        t"The URL of the language model server is invalid. {cause}",
        code="invalid-server-url",
        remedy=t"An example is {EXAMPLE_OPTION}.",
    )
