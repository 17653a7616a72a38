"""The commands push and pull, against a fake of INCEpTION's API."""

import json
import shlex

import pytest
from backup_files import list_backups
from fake_aero_server import PASSWORD, USER, FakeAeroServer
from pandas import DataFrame

from cas_pipeline.cas import Cas, load_cas, save_cas
from cas_pipeline.inception.exporting import export_answers


@pytest.fixture(scope="module")
def export_directory(tmp_path_factory):
    table = DataFrame({"id": ["a", "ü"], "question": "Why?", "target": "It rains.", "answer": ["Rain 😀", "Sun."]})
    export_answers(table, "en", out=(directory := tmp_path_factory.mktemp("export")), per="answer")
    return directory


@pytest.fixture
def server(export_directory):
    with FakeAeroServer() as server:
        server.layers = json.loads((export_directory / "layers.json").read_bytes())
        server.types = (export_directory / "TypeSystem.xml").read_bytes()
        yield server
        server.shutdown()


@pytest.fixture
def run_inception(server, command, monkeypatch):
    monkeypatch.setenv("INCEPTION_PASSWORD", PASSWORD)

    def run_subcommand(line, url=server.url, project="class-8b"):
        remote = ["--url", url, "--project", project, "--user", USER] if url else []
        status, output = command(f"inception {line} {shlex.join(remote)}")
        assert PASSWORD not in output
        return status, output

    return run_subcommand


def test_pushed_documents_can_be_pulled_and_imported(run_inception, server, export_directory):
    assert run_inception(f"push {export_directory}") == (0, "Pushed 2 documents.\n")
    assert sorted(server.documents) == ["a.xmi", "ü.xmi"]
    assert "has 2 by the same name" in run_inception(f"push {export_directory}", project="Class 8b")[1]
    assert run_inception("pull --out project.zip", project="7")[0] == 0
    assert run_inception("import project.zip --out back", url=None)[0] == 0
    assert load_cas("back/a.xmi").sofa_string == "Rain 😀"


def test_pull_backs_up_a_foreign_file_once(run_inception, tmp_path):
    (tmp_path / "project.zip").write_text("user")
    assert [run_inception("pull --out project.zip", project=name)[0] for name in ("7", "class-8b")] == [0, 0]
    assert [path.read_text() for path in list_backups(tmp_path)] == ["user"]


def test_push_sends_nothing_if_a_document_or_layer_is_invalid(run_inception, server, export_directory):
    save_cas(Cas(" "), "blank.xmi")
    assert "has no text" in run_inception(f"push {export_directory} blank.xmi")[1]
    server.layers = []
    assert "lacks these layers" in run_inception(f"push {export_directory}")[1]
    assert server.documents == {}


def test_a_wrong_password_or_project_is_explained(run_inception, monkeypatch):
    assert "Did you mean 'class-8b'" in run_inception("pull --out p.zip", project="class8b")[1]
    monkeypatch.setenv("INCEPTION_PASSWORD", "wrong")
    assert "401. Check the user's name and the password" in run_inception("pull --out p.zip")[1]
    monkeypatch.delenv("INCEPTION_PASSWORD")
    assert "INCEPTION_PASSWORD" in run_inception("pull --out p.zip")[1]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ((200, "<html>Log in</html>"), "does not come from INCEpTION's API"),
        ((404, "<html/>"), "remote-api.enabled"),
        ((500, json.dumps({"messages": [{"message": f"No luck with {PASSWORD}"}]})), "No luck with ***"),
    ],
)
def test_unexpected_responses_are_explained(run_inception, server, tmp_path, response, message):
    server.fixed_response = response
    status, output = run_inception("pull --out p.zip")
    assert status == 2 and message in output and not (tmp_path / "p.zip").exists()


def test_requests_ignore_proxies_and_redirects(run_inception, server, monkeypatch):
    with FakeAeroServer() as other_server:
        monkeypatch.setenv("http_proxy", other_server.url)
        monkeypatch.setenv("no_proxy", "")
        server.fixed_response = 307, "", ("Location", other_server.url)
        assert "redirects" in run_inception("pull --out p.zip")[1]
        other_server.shutdown()
    assert len(server.requests) == 1 and other_server.requests == []


def test_an_address_with_a_password_or_without_encryption_is_refused(run_inception, server, monkeypatch):
    assert "--user" in run_inception("pull --out p.zip", url=server.url.replace("//", f"//{USER}:{PASSWORD}@"))[1]
    monkeypatch.setattr("cas_pipeline.inception.remote.is_loopback", lambda _: False)
    assert "--allow-http" in run_inception("pull --out p.zip")[1] and server.requests == []
    assert run_inception("pull --out p.zip --allow-http")[0] == 0
