import gc
import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from fake_llm_server import FakeLlmServer
from hypothesis import settings

from cas_pipeline.cli import main
from cas_pipeline.errors import UserError, UserErrorGroup

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
# As in the command line: BLAS threads slow down small matrices, and frequent collections traverse the language models.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)

OPTIONAL_MARKERS = frozendict(
    browser="requires Chromium",
    crf="requires the extra 'ontology'",
    dask="requires the extra 'dask'",
    java="requires Java, with Apache UIMA or Weka",
    neural="requires the extra 'neural'",
    ollama="requires the program ollama",
    slow="starts real processes, or takes several seconds",
    timbl="requires TiMBL",
    wordnets="requires the extras 'wordnets' and 'kenet'",
)
MARKERS_BY_FIXTURE = frozendict(uima_check="java", weka="java")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help=f"Also run the tests marked {', '.join(OPTIONAL_MARKERS)}.")


def pytest_configure(config):
    config.addinivalue_line("markers", "optional: has one of the markers below; runs with --all or -m optional")
    for name, description in OPTIONAL_MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {description}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        for fixture in MARKERS_BY_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARKERS_BY_FIXTURE[fixture])
        if any(marker.name in OPTIONAL_MARKERS for marker in item.iter_markers()):
            item.add_marker("optional")
    if not (config.option.all or config.option.markexpr):
        config.option.markexpr = "not optional"


@pytest.fixture(scope="session")
def raises_code():
    """Like `pytest.raises`, for a `UserError`, or a group that contains one, with the given code and parameters."""

    @contextmanager
    def expect_error(code, /, **parameters):
        with pytest.raises(UserError) as raised:
            yield raised
        errors = UserErrorGroup([raised.value]).errors
        actual = [(error.code, {name: error.parameters.get(name) for name in parameters}) for error in errors]
        assert (code, parameters) in actual, raised.value

    return expect_error


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in-process in `tmp_path`, and return its exit status and its combined output.

    Without --workers, the pipeline also runs in this process, where the language models are already loaded.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CAS_PIPELINE_WORKERS", "0")

    def run_command(line):
        monkeypatch.setattr(sys, "argv", ["cas-pipeline", *shlex.split(line)])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return exit_info.value.code, "".join(capsys.readouterr())

    return run_command


@pytest.fixture
def retry_delays(monkeypatch):
    """The seconds for which HTTP retries would have slept."""
    delays = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(time=time.time, sleep=delays.append))
    return delays


@pytest.fixture
def llm_server(monkeypatch, retry_delays):
    """A scripted language model server, which is reached at `llm_server.url`."""
    for name in ("API_KEY", "CONCURRENCY", "TIMEOUT"):
        monkeypatch.delenv(f"CAS_PIPELINE_LLM_{name}", raising=False)
    with FakeLlmServer() as server:
        yield server


@pytest.fixture(scope="session")
def shared():
    """The directory of third-party corpora and UIMA files next to the checkout."""
    directory = Path(__file__).resolve().parents[2] / "shared"
    if not directory.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return directory


@pytest.fixture(scope="session")
def uima_check(shared):
    """Validate files with Apache UIMA, as in `uima_check("load", types, *files)`, and return the failure lines.

    Java takes seconds to start, so pass many files in one call.
    """
    if not (shutil.which("java") and Path("/usr/share/java/uimaj-core.jar").exists()):
        pytest.skip("Java or Debian's libuima-core-java is absent")

    def list_failures(mode, *arguments):
        command = [shared / "tools" / "uima-check", mode, *arguments]
        process = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        failures = [line for line in process.stdout.splitlines() if line.startswith("FAIL")]
        assert process.stdout and bool(failures) == bool(process.returncode), process.stderr
        return failures

    return list_failures


@pytest.fixture(scope="session")
def weka():
    """Run a class of Debian's Weka, and return its standard output."""
    if not (shutil.which("java") and Path("/usr/share/java/weka.jar").exists()):
        pytest.skip("Java or Debian's weka is absent")

    def run_weka(*arguments):
        command = ["java", "-cp", "/usr/share/java/weka.jar", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return run_weka
