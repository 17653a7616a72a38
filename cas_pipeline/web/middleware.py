"""The site's middleware."""

from collections.abc import Callable
from contextlib import ExitStack
from threading import Lock

from django.db import connection
from django.http import HttpRequest, HttpResponse

type Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def add_privacy_headers(get_response: Handler) -> Handler:
    """Forbid resources from other origins, and caching: the next student may use the same computer."""

    def handle_request(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"], response["Cache-Control"] = CONTENT_SECURITY_POLICY, "no-store"
        return response

    return handle_request


def serialize_writes[V: Callable[..., HttpResponse]](view: V) -> V:
    """Mark a view with short, frequent writes for `SerializeWritesMiddleware`."""
    vars(view)["serializes_writes"] = True
    return view


class SerializeWritesMiddleware:
    """On SQLite, runs the marked views one at a time, together with their session and user queries.

    SQLite allows one writer and makes the others poll, so waiting on a lock gives a higher throughput.
    """

    _lock = Lock()

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with ExitStack() as request.held_locks:
            return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Callable[..., HttpResponse], *_: object) -> None:
        if getattr(view, "serializes_writes", False) and connection.vendor == "sqlite":
            request.held_locks.enter_context(self._lock)
