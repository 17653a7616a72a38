"""Runs the site: a Waitress server, and a worker process for the grading queue."""

import os
import socket
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import django
import psutil
from django.core.wsgi import get_wsgi_application
from platformdirs import user_data_path
from waitress import create_server
from waitress.server import BaseWSGIServer

from cas_pipeline.batch.pool import run_in_background
from cas_pipeline.errors import OptionRef, UserError, option_formatter
from cas_pipeline.sockets import create_server_socket, is_loopback
from cas_pipeline.web.installation import migrate_database, prepare_data_directory
from cas_pipeline.web.tasks.pool import format_site_option, task_pool

# These import the models, which requires `django.setup()`.
lazy from cas_pipeline.web.services.accounts import get_password_reset_path, get_setup_path
lazy from cas_pipeline.web.services.imports import create_demo_course
lazy from cas_pipeline.web.services.queue import poll_queue

THREAD_COUNT = 8
MAX_CONNECTIONS = 2000
MAX_REQUEST_MEGABYTES = 25
"""Up to this size a form can report that a file is too large. A larger request is not read."""


def serve_site(
    *,
    host: str,
    port: int,
    data: Path | None,
    database: str,
    url: str,
    demo: bool,
    reset_password: str,
    print_message: Callable[[str], None],
) -> None:
    """Serve until interrupted. The arguments are the options of the command `serve`."""
    _validate_options(data, database, url, demo)
    os.umask(0o077)  # The database holds students' answers.
    with ExitStack() as stack:
        if demo:
            data = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        prepare_data_directory(directory := data or user_data_path("cas-pipeline") / "site")
        listener = None if reset_password else stack.enter_context(create_server_socket(host, port))
        is_local = listener is None or is_loopback(listener.getsockname()[0])
        os.environ.update(
            CAS_PIPELINE_DATABASE="" if demo else database,
            CAS_PIPELINE_URL=url,
            CAS_PIPELINE_HOSTS="" if is_local or url else "*",
        )
        migrate_database()
        base_url = url.rstrip("/") or _format_base_url(host, listener.getsockname()[1] if listener else port)
        if listener is None:
            link = base_url + get_password_reset_path(reset_password)
            print_message(f"While the site runs, {reset_password} can choose a new password here, once:\n  {link}")
            return
        server = _create_server(listener, behind_proxy=bool(url) and is_local)
        print_message(_set_up_demo(base_url) if demo else _format_startup_message(base_url, directory))
        if not is_local and not url.startswith("https:"):
            advice = f"Put a proxy with HTTPS in front, and give {OptionRef('url')}."
            print_message(f"Passwords and answers cross the network unencrypted. {advice}")
        with task_pool, run_in_background(_run_queue_worker):
            server.run()


def _validate_options(data: Path | None, database: str, url: str, demo: bool) -> None:
    if demo and data:
        message = t"{OptionRef('demo')} uses a temporary database. Omit {OptionRef('data')}."
        raise UserError(message, code="conflicting-options")
    if database and not database.startswith(("postgresql://", "postgres://")):
        message = t"{OptionRef('database')} takes a URL such as postgresql://user:password@host/name."
        raise UserError(message, code="invalid-database-url", remedy="SQLite needs none.")
    parts = urlsplit(url)
    if url and not (parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/")):
        message = t"{OptionRef('url')} takes an address without a path, such as https://exams.example.org, not '{url}'."
        raise UserError(message, code="invalid-site-url")


def _format_base_url(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{name}]' if ':' in name else name}:{port}"


def _format_startup_message(base_url: str, directory: Path) -> str:
    message = f"The exam site is at {base_url}/ and keeps its files in {directory}. Ctrl+C stops it."
    if path := get_setup_path():
        message += f"\nCreate the administrator here. The link works once:\n  {base_url}{path}"
    return message


def _set_up_demo(base_url: str) -> str:
    """Create the example course, and return the startup message with its accounts."""
    accounts = "".join(f"\n  {name} with the password {password}" for name, password in create_demo_course().items())
    return f"The demonstration is at {base_url}/ and is deleted when Ctrl+C stops it. Sign in as{accounts}"


def _create_server(listener: socket.socket, behind_proxy: bool) -> BaseWSGIServer:
    warnings.filterwarnings("ignore", "No directory at")
    proxy = {"trusted_proxy": listener.getsockname()[0], "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    return create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREAD_COUNT,
        connection_limit=MAX_CONNECTIONS,
        backlog=MAX_CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=MAX_REQUEST_MEGABYTES * 2**20,
        ident="",
        **(proxy if behind_proxy else {}),
    )


def _run_queue_worker() -> None:
    # Lower the priority, so that grading does not delay students' requests.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    django.setup()
    with option_formatter.set(format_site_option):
        poll_queue()
