"""The part of INCEpTION's AERO API that push and pull use, according to its documentation and its controllers."""

import base64
import json
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

from inception_examples import create_zip

USER, PASSWORD = "anna", "größtes-geheimnis"
PROJECTS_PATH = "/inception/api/aero/v1/projects"


class FakeAeroServer(HTTPServer):
    """Has one project, and one annotator who has finished every document without a change."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/inception"
        self.documents, self.layers, self.types, self.requests = {}, [], b"", []
        self.fixed_response = None
        """A status, a body and headers that replace every response."""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def export_project(self, with_xmi):
        manifest = {
            "layers": self.layers,
            "source_documents": [{"name": name, "state": "ANNOTATION_FINISHED"} for name in self.documents],
            "annotation_documents": [{"name": name, "user": USER, "state": "FINISHED"} for name in self.documents],
        }
        files = {"exportedproject.json": json.dumps(manifest)}
        for name, xmi in self.documents.items():
            files |= {f"source/{name}": xmi, f"annotation_ser/{name}/{USER}.ser": b"\xac\xed"}
            if with_xmi:
                files[f"annotation/{name}/{USER}.zip"] = create_zip({f"{USER}.xmi": xmi, "TypeSystem.xml": self.types})
        return create_zip(files)


def _build_response(status, body=None, error=None):
    return status, json.dumps({"messages": [{"level": "ERROR", "message": error}] if error else [], "body": body})


class _Handler(BaseHTTPRequestHandler):
    server: FakeAeroServer

    def do_GET(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path))
        status, body, *headers = self.server.fixed_response or self._dispatch_request(urlsplit(self.path), content)
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_POST = do_GET

    def _dispatch_request(self, url, content):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode():
            return 401, ""
        match self.command, url.path.removeprefix(PROJECTS_PATH):
            case "GET", "":
                return _build_response(200, [{"id": 7, "name": "class-8b", "title": "Class 8b"}])
            case "GET", "/7/documents":
                return _build_response(
                    200,
                    [{"id": index, "name": name, "state": "NEW"} for index, name in enumerate(self.server.documents)],
                )
            case "POST", "/7/documents":
                return self._create_document(content)
            case "GET", "/7/export.zip":
                return 200, self.server.export_project(parse_qs(url.query).get("format") == ["xmi"])
        return 404, "<html>Not found</html>"

    def _create_document(self, content):
        form = message_from_bytes(
            f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + content, policy=policy.HTTP
        )
        fields = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.iter_parts()
        }
        name = fields["name"].decode()
        if fields["format"] != b"xmi" or fields["state"] != b"NEW" or name in self.server.documents:
            return _build_response(400, error=f"Cannot create [{name}]")
        self.server.documents[name] = fields["content"]
        return _build_response(201, {"id": len(self.server.documents), "name": name, "state": "NEW"})

    def log_message(self, *_):
        pass
