"""The command `serve`, in a subprocess."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import requests

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples/leseverstehen.csv"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("CAS_PIPELINE_", "DJANGO_"))}
SERVE = [sys.executable, "-m", "cas_pipeline", "serve", "--port", "0"]


@contextmanager
def start_server(*arguments):
    server = psutil.Popen([*SERVE, *map(str, arguments)], stdout=subprocess.PIPE, text=True, env=ENVIRONMENT)
    try:
        yield server, re.search(r"http://\S+/", server.stdout.readline())[0]
    finally:
        server.terminate()
        server.wait()


def run_failing_server(*arguments):
    result = subprocess.run([*SERVE, *map(str, arguments)], capture_output=True, text=True, env=ENVIRONMENT, timeout=60)
    assert result.returncode == 2 and "Traceback" not in result.stderr
    return result.stderr


@pytest.mark.slow
def test_no_answer_is_lost_when_the_server_is_killed_midway():
    options = ["--language", "de", "--students", "20", "--seconds", "4"]
    result = subprocess.run(
        [sys.executable, ROOT / "benchmarks/exam_site.py", EXAMPLE, *options],
        capture_output=True,
        text=True,
        env=ENVIRONMENT,
    )
    metrics = dict(re.findall(r"\| (.*) \| (.*) \|", result.stdout))
    assert (metrics["answers"], metrics["lost or ungraded"]) == ("120", "0"), result.stderr
    assert metrics["requests retried"] != "0"


@pytest.mark.slow
def test_it_is_private_by_default_and_leaves_no_process_behind(tmp_path):
    with start_server("--data", tmp_path / "site") as (server, address):
        assert requests.get(address).url == address + "login/?next=/"
        assert {item.laddr.ip for item in server.net_connections() if item.status == "LISTEN"} == {"127.0.0.1"}
        assert requests.get(address, headers={"Host": "elsewhere.example"}).status_code == 400
        assert {file.stat().st_mode & 0o077 for file in (tmp_path / "site").iterdir()} == {0}
        workers = server.children(recursive=True)
        server.kill()
        psutil.wait_procs(workers, timeout=10)
        assert workers and not [item for item in workers if item.is_running() and item.status() != "zombie"]


@pytest.mark.slow
def test_the_demo_database_is_deleted():
    with start_server("--demo") as (server, address), requests.Session() as browser:
        name, password = re.search(r"(\w+) with the password (\S+)", server.stdout.readline()).groups()
        token = browser.get(address + "login/").cookies["csrftoken"]
        page = browser.post(address + "login/", {"username": name, "password": password, "csrfmiddlewaretoken": token})
        assert "Deutsch als Fremdsprache" in page.text
        [database] = {file.path for file in server.open_files() if file.path.endswith(".sqlite3")}
    assert not Path(database).parent.exists()


@pytest.mark.slow
def test_a_database_of_a_later_release_is_rejected(tmp_path):
    assert "There is no user 'ann'" in run_failing_server("--data", tmp_path, "--reset-password", "ann")
    with sqlite3.connect(tmp_path / "site.sqlite3") as database:
        database.execute(
            "insert into django_migrations (app, name, applied) values ('web', '9999_later', '2030-01-01')"
        )
    assert "later release" in run_failing_server("--data", tmp_path)


@pytest.mark.parametrize(
    ("option", "message"),
    [(["--database", "mysql://x"], "postgresql://"), (["--url", "exams"], "without a path"), (["--demo"], "temporary")],
)
def test_invalid_options(command, option, message, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    status, output = command(f"serve --data site {' '.join(option)}")
    assert (status, option[0] in output, message in output) == (2, True, True)


@pytest.mark.slow
def test_a_damaged_database(tmp_path):
    (tmp_path / "site.sqlite3").write_text("This is no database. " * 100)
    assert "The database cannot be opened" in run_failing_server("--data", tmp_path)
