"""JSON requests to one server, with timeouts and retries. No request goes to another host."""

import os
from base64 import b64encode
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader, ReadTimeoutError
from urllib3.util import Retry

from cas_components.resources.language_model.server_url import API_KEY_VARIABLE, ServerUrl
from cas_pipeline.errors import FatalError

TIMEOUT_VARIABLE = "CAS_PIPELINE_LLM_TIMEOUT"
CONCURRENCY_VARIABLE = "CAS_PIPELINE_LLM_CONCURRENCY"
DEFAULT_TIMEOUT_SECONDS = 120
DEFAULT_CONCURRENCY = 4
CONNECT_TIMEOUT_SECONDS = 10
MAX_DETAIL_CHARACTERS = 300


class RequestError(Exception):
    """A request has failed after all retries. The message has no credentials. `status` is None without a response."""

    def __init__(self, cause: str, code: str, remedy: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.code, self.remedy, self.status = code, remedy, status

    def to_fatal_error(self, url: ServerUrl) -> FatalError:
        cause = str(self)
        return FatalError(
            t"The language model server {url} cannot be used: {cause}.", code=self.code, remedy=self.remedy
        )


class _LenientRetry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        """Return 0, which selects the exponential backoff, if `retry_after` is neither an integer nor a date."""
        with suppress(InvalidHeader):
            return super().parse_retry_after(retry_after)
        return 0


_RETRY_POLICY = _LenientRetry(
    connect=2,
    read=1,
    status=5,
    other=0,
    allowed_methods=None,
    status_forcelist=(408, 429, 500, 502, 503, 504, 529),
    backoff_factor=1,
    backoff_jitter=0.5,
    retry_after_max=60,
    raise_on_status=False,
)


class HttpClient:
    """Sends requests to the origin of `url`. Threads may share it."""

    def __init__(self, url: ServerUrl) -> None:
        self.url = url
        self.concurrency = _read_positive_number(CONCURRENCY_VARIABLE, DEFAULT_CONCURRENCY, int)
        self._session = requests.Session()
        for prefix in ("http://", "https://"):
            self._session.mount(prefix, HTTPAdapter(pool_maxsize=self.concurrency, max_retries=_RETRY_POLICY))
        self._session.trust_env = not url.is_local  # A proxy must not receive what is meant for this computer.
        self._session.auth = self._authorize_request  # Any value keeps requests from sending passwords from .netrc.

    def request_json(self, path: str, body: Any = None, max_timeout: float = float("inf")) -> Any:
        """POST `body` to `path`, or GET `path` if there is no body, and return the decoded response.

        Raises:
            RequestError: There is no response within the timeout, its status is not 2xx, or it is not JSON.
        """
        timeout = min(max_timeout, _read_positive_number(TIMEOUT_VARIABLE, DEFAULT_TIMEOUT_SECONDS, float))
        try:
            response = self._session.request(
                "GET" if body is None else "POST",
                self.url.origin + path,
                json=body,
                timeout=(min(timeout, CONNECT_TIMEOUT_SECONDS), timeout),
                allow_redirects=False,
            )
        except (requests.RequestException, ValueError) as error:
            raise _convert_exception(error, timeout) from None
        if not HTTPStatus.OK <= response.status_code < HTTPStatus.MULTIPLE_CHOICES:
            raise self._convert_response(response)
        try:
            return response.json()
        except ValueError, RecursionError:
            raise create_protocol_error() from None

    def _get_authorization(self) -> str:
        if self.url.credentials:
            return f"Basic {b64encode(':'.join(self.url.credentials).encode()).decode()}"
        api_key = os.environ.get(API_KEY_VARIABLE, "").strip()
        if not (api_key.isascii() and api_key.isprintable()):
            raise FatalError(t"{API_KEY_VARIABLE} must consist of printable ASCII characters.", code="invalid-api-key")
        return api_key and f"Bearer {api_key}"

    def _authorize_request(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if authorization := self._get_authorization():
            request.headers["Authorization"] = authorization
        return request

    def _convert_response(self, response: requests.Response) -> RequestError:
        status = response.status_code
        if response.is_redirect:
            target = urlsplit(urljoin(response.url, response.headers["Location"]))
            cause = self._sanitize_text(f"it redirects to {target.scheme}://{target.hostname}{target.path}")
            return RequestError(cause, "server-redirect", "Redirects are not followed. Bind the final URL.", status)
        if status == HTTPStatus.UNAUTHORIZED:  # The body is omitted, because some servers quote a part of the key.
            cause = "it rejects the credentials" if self._get_authorization() else "it requires an API key"
            return RequestError(cause, "server-unauthorized", f"Set {API_KEY_VARIABLE} to its API key.", status)
        cause = f"HTTP {status}: {self._sanitize_text(_extract_error_message(response))}".rstrip(".: ")
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            remedy = f"Check your quota, or decrease {CONCURRENCY_VARIABLE}, and run the same command again."
            return RequestError(cause, "server-rate-limit", remedy, status)
        return RequestError(cause, "server-error", "Check the URL, the model's name and the server's log.", status)

    def _sanitize_text(self, text: str) -> str:
        """Return the server's `text` as one short line, without the credentials that it may quote."""
        password = self.url.credentials[1] if self.url.credentials else ""
        for secret in filter(None, (self._get_authorization().partition(" ")[2], password)):
            text = text.replace(secret, "***")
        return "".join(filter(str.isprintable, " ".join(text.split())))[:MAX_DETAIL_CHARACTERS]


def create_protocol_error() -> RequestError:
    remedy = "Bind the base URL of its API, which usually ends in /v1."
    return RequestError(
        "its response is not that of an OpenAI-compatible API", "server-protocol", remedy, HTTPStatus.OK
    )


def _read_positive_number[N: (int, float)](variable: str, default: int, number_type: type[N]) -> N:
    value = os.environ.get(variable) or str(default)
    with suppress(ValueError):
        if 0 < (number := number_type(value)) < 10**6:
            return number
    expected = "integer" if number_type is int else "number"
    raise FatalError(t"{variable} must be a positive {expected}, not {value!r}.", code="invalid-environment-variable")


def _convert_exception(error: Exception, timeout: float) -> RequestError:
    reason = getattr(error.args[0], "reason", error.args[0]) if error.args else None
    if isinstance(reason, ReadTimeoutError):
        remedy = f"If it is only slow, increase {TIMEOUT_VARIABLE} or decrease {CONCURRENCY_VARIABLE}."
        return RequestError(f"it has not responded within {timeout:g} s", "server-timeout", remedy)
    if isinstance(error, requests.exceptions.SSLError):
        remedy = "Check whether it uses http:// or https://. For a private CA, set REQUESTS_CA_BUNDLE."
        return RequestError("the TLS handshake has failed", "server-tls", remedy)
    if isinstance(error, requests.exceptions.ProxyError):
        return RequestError("the proxy is unreachable", "server-unreachable", "Add the server's host to NO_PROXY.")
    remedy = "Check that it is running at this URL, and run the same command again."
    return RequestError("the connection has failed", "server-unreachable", remedy)


def _extract_error_message(response: requests.Response) -> str:
    try:
        body = response.json()
    except ValueError, RecursionError:
        return response.reason if "<" in response.text else response.text
    match body:
        case {"error": {"message": message}} | {"error": message} | {"message": message} | {"detail": message}:
            return str(message)
    return response.text
