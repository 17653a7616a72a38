"""`inception push` and `inception pull`: a project on an INCEpTION server, through its AERO API and pycaprio."""

import io
import json
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from pycaprio import Pycaprio
from pycaprio.core.exceptions import InceptionBadResponse
from pycaprio.core.objects import Project

from cas_pipeline.cas import write_xmi
from cas_pipeline.cas.sources import find_sources
from cas_pipeline.errors import OptionRef, UserError, suggest_choice
from cas_pipeline.inception.checks import find_violations
from cas_pipeline.inception.project import MANIFEST_NAME
from cas_pipeline.inception.schema import LAYER_FILE
from cas_pipeline.io.output_directory import FileStatus
from cas_pipeline.io.outputs import open_output_file
from cas_pipeline.sockets import is_loopback

CONNECT_TIMEOUT_SECONDS = 10
READ_TIMEOUT_SECONDS = 600
"""The export of a large project takes minutes."""
_BUILT_IN_TYPE_PREFIXES = ("uima.", "de.tudarmstadt.ukp.")
_REMEDIES_BY_STATUS = frozendict(
    {
        401: "Check the user's name and the password.",
        403: "The user needs the role ROLE_REMOTE, and must manage the project.",
        404: "Check the address, and that remote-api.enabled=true is in INCEpTION's settings.properties.",
    }
)


def push_documents(inputs: Iterable[Path], project: RemoteProject) -> tuple[int, int]:
    """Upload documents. Return the number sent, and the number skipped because the project has one of that name.

    Nothing is sent unless all documents pass INCEpTION's checks, and the project has their layers.
    """
    documents, used_types = {}, set()
    for source in find_sources(inputs):
        cas, name = source.load(), f"{source.stem.name}.xmi"
        if name in documents:
            raise UserError(
                t"Another document is called {name} too. Rename one of them.", str(source), code="duplicate-document"
            )
        if violations := "; ".join(find_violations(cas)[:3]):
            raise UserError(
                t"INCEpTION would refuse this document: {violations}. Push what 'inception export' wrote.",
                str(source),
                code="invalid-inception-document",
            )
        documents[name] = write_xmi(cas)
        used_types |= {structure.type.name for structure in cas.select_all_fs()}
    if not documents:
        raise UserError(
            "There are no documents. Give the directory that 'inception export' wrote.", code="no-documents"
        )
    existing_names = project.list_document_names()
    new_names = [name for name in documents if name not in existing_names]
    custom_types = {name for name in used_types if not name.startswith(_BUILT_IN_TYPE_PREFIXES)}
    if new_names and (layers := ", ".join(sorted(custom_types - project.list_layer_names()))):
        raise UserError(
            t"The project lacks these layers, which INCEpTION would drop silently: {layers}. "
            t"Import the export's {LAYER_FILE} under Settings, Layers.",
            project.url,
            code="missing-project-layers",
        )
    for name in new_names:
        try:
            project.add_document(name, documents[name])
        except UserError as error:
            message = t"{error.message} Push again to send the rest."
            raise UserError(message, project.url, name, code="upload-failed") from None
    return len(new_names), len(documents) - len(new_names)


def pull_project(project: RemoteProject, path: Path) -> None:
    """Write the project's export, with every annotator's and the curator's version as XMI, to the ZIP `path`."""
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise UserError(
            "A project is pulled into a ZIP. Give a file name that ends in .zip.", path, code="not-a-zip-name"
        )
    with open_output_file(path, "inception pull") as output:
        archive = project.export_archive("xmi")
        is_same_project = output.manifest.get_metadata(output.command) == project.identifier
        if output.get_status(path.name) is FileStatus.UNCHANGED and not is_same_project:
            output.create_backup(path.name, "The export of another project was replaced.")
        output.write(path.name, archive)
        output.manifest.set_metadata(output.command, project.identifier)


def validate_url(url: str, allow_http: bool = False) -> str:
    """Return `url` without a trailing slash. Errors do not repeat it, because it may contain a password."""
    if "@" in url:
        raise UserError(
            "The address must not contain a user or a password.",
            code="credentials-in-url",
            remedy=t"Give {OptionRef('user')}, and enter the password at the prompt.",
        )
    with suppress(ValueError):
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and not (parts.query or parts.fragment)
        ):
            if parts.scheme == "https" or allow_http or is_loopback(parts.hostname):
                return url.rstrip("/")
            raise UserError(
                "With http://, the password and the answers are sent unencrypted.",
                code="unencrypted-url",
                remedy=t"Use https://, or {OptionRef('allow_http', True)}.",
            )
    raise UserError(
        "This is not a server's address. Give one such as https://inception.example.org.", code="invalid-url"
    )


class RemoteProject:
    """`name` is the short name in the project's URL, its title or its number."""

    def __init__(self, url: str, name: str, user: str, password: str, allow_http: bool = False) -> None:
        if not (user and password):
            raise UserError("The server needs a user and a password. Give both.", code="missing-credentials")
        self.url, self._password = validate_url(url, allow_http), password
        self._api: Any = Pycaprio(self.url, (user, password)).api
        self._api.client.session = _DirectSession(user, password)
        with self._translate_errors():
            self._project = self._find_project(name, self._api.projects())
        self.identifier = f"{self.url}#{self._project.project_id}"
        """Identifies the project, whichever of its names was given."""

    def _find_project(self, name: str, projects: list[Project]) -> Project:
        for attribute in ("project_name", "project_title", "project_id"):
            if len(matches := [project for project in projects if str(getattr(project, attribute)) == name]) == 1:
                return matches[0]
        suggestion = suggest_choice(name, [str(project.project_name) for project in projects])
        raise UserError(t"The user manages no project '{name}'. {suggestion}", self.url, code="unknown-project")

    def list_document_names(self) -> set[str]:
        with self._translate_errors():
            return {document.document_name for document in self._api.documents(self._project)}

    def list_layer_names(self) -> set[str]:
        """The API has no request for layers, but an export lists them."""
        with zipfile.ZipFile(io.BytesIO(self.export_archive(None))) as archive:
            manifests = map(archive.read, filter(MANIFEST_NAME.fullmatch, archive.namelist()))
            return {layer["name"] for manifest in manifests for layer in json.loads(manifest)["layers"]}

    def add_document(self, name: str, xmi: bytes) -> None:
        with self._translate_errors():
            self._api.create_document(self._project, name, io.BytesIO(xmi), "xmi", "NEW")

    def export_archive(self, document_format: str | None) -> bytes:
        """Return the project's ZIP. Without a format, the export is faster and has annotations only in binary form."""
        with self._translate_errors():
            content = self._api.export_project(self._project, document_format)
            zipfile.ZipFile(io.BytesIO(content))
            return content

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except InceptionBadResponse as error:
            status = error.status_code
            server_text = " ".join(_read_messages(error.bad_response)).replace(self._password, "***")[:300]
            details = "".join(f" {text}" for text in (server_text, _REMEDIES_BY_STATUS.get(status)) if text)
            raise UserError(
                t"The server responded with status {status}.{details}", self.url, code="server-error"
            ) from None
        except requests.TooManyRedirects:
            raise UserError(
                t"The server redirects, which is not followed. Give its final address, and check that the API is "
                t"enabled. {_REMEDIES_BY_STATUS[403]}",
                self.url,
                code="server-redirect",
            ) from None
        except requests.exceptions.SSLError:
            raise UserError(
                "No trusted connection could be made. If the certificate is your organisation's own, name the "
                "authority's file in REQUESTS_CA_BUNDLE.",
                self.url,
                code="untrusted-server",
            ) from None
        except ValueError, KeyError, TypeError, zipfile.BadZipFile:
            message = t"The response does not come from INCEpTION's API. {_REMEDIES_BY_STATUS[404]}"
            raise UserError(message, self.url, code="unexpected-response") from None
        except requests.RequestException:
            raise UserError(
                "The server does not respond. Check the address, and that it runs.", self.url, code="server-unreachable"
            ) from None


class _DirectSession(requests.Session):
    """Connects only to the requested address: it uses no proxy from the environment, and follows no redirect."""

    def __init__(self, user: str, password: str) -> None:
        super().__init__()
        self.trust_env, self.max_redirects = False, 0
        self.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        self.auth = (user.encode(), password.encode())  # type: ignore[assignment]

    def request(self, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = CONNECT_TIMEOUT_SECONDS, READ_TIMEOUT_SECONDS
        return super().request(*arguments, **options)


def _read_messages(response: requests.Response) -> list[str]:
    try:
        return [str(entry["message"]) for entry in response.json()["messages"]]
    except ValueError, KeyError, TypeError:
        return []
