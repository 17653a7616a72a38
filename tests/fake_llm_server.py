"""A scripted OpenAI-compatible server on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log
from typing import NamedTuple

from cas_components.resources.language_model.chat_api import PROBE_MESSAGES

DISCONNECT, HANG = "disconnect", "hang"
"""Instead of a response, the server closes the connection, or waits until it is stopped."""


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict | None

    @property
    def last_message(self):
        return self.body["messages"][-1]["content"]

    @property
    def is_probe(self):
        return self.last_message.endswith(PROBE_MESSAGES[-1].content)


class Response(NamedTuple):
    body: object
    status: int = 200
    headers: dict = frozendict()


def create_error(status, message, **headers):
    return Response({"error": {"message": message}}, status, {name.replace("_", "-"): v for name, v in headers.items()})


def format_token(probabilities):
    """The first key of `probabilities` is the generated token."""
    candidates = [{"token": token, "logprob": log(probability)} for token, probability in probabilities.items()]
    return candidates[0] | {"top_logprobs": candidates}


def create_reply(*tokens, finish_reason="stop", usage=None, **message):
    """Each of `tokens` maps its candidates to their probabilities. Without any, the reply has only `content`."""
    message = {"content": "".join(next(iter(token)) for token in tokens)} | message
    logprobs = {"content": [format_token(token) for token in tokens]} if tokens else None
    choice = {"message": message, "logprobs": logprobs, "finish_reason": finish_reason}
    return Response({"choices": [choice], "usage": usage})


class FakeLlmServer(ThreadingHTTPServer):
    """`respond` maps each chat request to its response, and `pages` each path of a GET request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {"/v1/models": Response({"data": [{"id": "tiny"}]})}
        self.respond = lambda request: create_reply({"1": 0.6, "0": 0.3, "2": 0.1})
        self.requests, self.is_stopped = [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    @property
    def prompt_requests(self):
        return [request for request in self.requests if request.body and not request.is_probe]

    def __exit__(self, *_):
        self.is_stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(Request(self.path, dict(self.headers), None))
        self._send_response(self.server.pages.get(self.path, create_error(404, "Not found")))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request := Request(self.path, dict(self.headers), body))
        self._send_response(self.server.respond(request))

    def _send_response(self, response):
        if response == HANG:
            self.server.is_stopped.wait()
        if response in (HANG, DISCONNECT):
            return
        content = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in {"Content-Length": len(content), **response.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
