"""Commands in real processes, which hang, crash or are killed."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pandas as pd
import psutil
import pytest
from comic_examples import EXAMPLE
from faulty_engines import FaultyEngine, read_files, write_descriptor, write_texts
from toy_engines import Count, MajorityClassifier, Splitter

from cas_pipeline import evaluate, grade, run
from cas_pipeline.cas import Cas, load_cas, save_cas
from cas_pipeline.descriptor import pipeline_descriptor
from cas_pipeline.engine import Inputs, Pipeline
from cas_pipeline.layers.assessment import GoldGrade
from cas_pipeline.layers.dkpro import Lemma

resource = pytest.importorskip("resource", reason="these tests use POSIX signals and limits")
pytestmark = pytest.mark.slow
TEXTS = [f"text number {number}" for number in range(1000)]


def start_command(*arguments, **options):
    command = [sys.executable, "-m", "cas_pipeline", *map(str, arguments)]
    # A shell's background job ignores Ctrl+C, and child processes would inherit that.
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True, **options
    )


def wait_for_exit(process):
    output = process.communicate(timeout=200)[0]
    assert "Traceback" not in output
    return process.returncode, output


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def read_log(file):
    return [line.split(" ", 1) for line in file.read_text().splitlines()] if file.exists() else []


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def arguments(tmp_path):
    """The arguments of a run over 1,000 texts, up to the output directory."""
    pipeline = write_descriptor(tmp_path, log_file=str(tmp_path / "log"), delay_seconds=0.002)
    return ["run", pipeline, write_texts(tmp_path / "in", TEXTS), "--language", "en", "--out"]


@pytest.fixture
def expected_files(arguments, tmp_path):
    run(arguments[1], arguments[2], "en", out=tmp_path / "expected")
    (tmp_path / "log").unlink()
    return read_files(tmp_path / "expected")


def test_hang_crash_and_exception_each_fail_one_document(tmp_path):
    inputs = write_texts(tmp_path / "in", ["a", "hang", "b", "crash", "c", "raise", "d"])
    process = start_command(
        "run", write_descriptor(tmp_path), inputs, "--language", "en", "--out", tmp_path / "out", "--time-limit", 2
    )
    status, output = wait_for_exit(process)
    assert (status, "3 documents failed" in output) == (1, True)
    assert sorted(file.stem for file in tmp_path.glob("out/*.xmi")) == ["0000", "0002", "0004", "0006"]
    failures = pd.read_csv(tmp_path / "out/failures.csv")
    hang, crash, exception = failures.cause
    assert list(failures.code[:2]) == ["time-limit-exceeded", "worker-died"] and "--time-limit" in hang
    assert ("time limit of 2 s" in hang, "died" in crash, "requested failure" in exception) == (True, True, True)


def test_two_workers_write_the_same_bytes_even_if_one_is_killed(arguments, expected_files, tmp_path):
    process = start_command(*arguments, tmp_path / "out", "--workers", 2)
    wait_until(lambda: len({pid for pid, _ in read_log(tmp_path / "log")}) == 2)
    os.kill(int(read_log(tmp_path / "log")[-1][0]), signal.SIGKILL)
    assert wait_for_exit(process)[0] == 0
    assert read_files(tmp_path / "out") == expected_files


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_run_leaves_complete_files_and_resumes(arguments, expected_files, tmp_path, signal_number):
    process = start_command(*arguments, tmp_path / "out", "--workers", 1)
    wait_until((tmp_path / "out/0300.xmi").exists)
    workers = process.children(recursive=True)
    os.killpg(process.pid, signal_number) if signal_number == signal.SIGINT else process.kill()
    assert wait_for_exit(process)[0] != 0
    wait_until(lambda: all(map(has_exited, workers)))
    assert read_files(tmp_path / "out").items() < expected_files.items()
    (tmp_path / "log").unlink()
    assert wait_for_exit(start_command(*arguments, tmp_path / "out"))[0] == 0
    assert read_files(tmp_path / "out") == expected_files
    assert len(read_log(tmp_path / "log")) <= 750


def test_failed_write_leaves_no_partial_file(tmp_path):
    """RLIMIT_FSIZE simulates a full disk. It admits the descriptor for the workers, which has all built-in types."""
    inputs = write_texts(tmp_path / "in", ["small", "large " * 10_000, "small too"])
    arguments = ["run", write_descriptor(tmp_path), inputs, "--language", "en", "--out", tmp_path / "out"]
    status, output = wait_for_exit(
        start_command(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000)))
    )
    assert (status, "resume" in output) == (2, True)
    assert sorted(read_files(tmp_path / "out")) == ["0000.xmi", "TypeSystem.xml"]
    assert "Wrote 2 documents" in wait_for_exit(start_command(*arguments))[1]


def test_concurrent_runs_into_one_directory_are_serialized(arguments, expected_files, tmp_path):
    processes = [start_command(*arguments, tmp_path / "out") for _ in range(2)]
    assert [wait_for_exit(process)[0] for process in processes] == [0, 0]
    assert read_files(tmp_path / "out") == expected_files
    assert len(read_log(tmp_path / "log")) == len(TEXTS)


def test_changed_resource_file_invalidates_results(tmp_path):
    arguments = [
        "run",
        write_descriptor(tmp_path),
        write_texts(tmp_path / "in", ["a"]),
        "--language",
        "en",
        "--out",
        tmp_path / "out",
    ]
    for offset in (10, 20):
        (tmp_path / "offset").write_text(str(offset))
        assert wait_for_exit(start_command(*arguments, "--bind", f"offset={tmp_path / 'offset'}"))[0] == 0
        assert load_cas(tmp_path / "out/0000.xmi").select(Count)[0].number == 1 + offset


def test_grading_in_workers_gives_the_same_files(tmp_path):
    for workers in (0, 2):
        grade(EXAMPLE, "de", out=tmp_path / str(workers), xmi=True, workers=workers)
    assert read_files(tmp_path / "0") == read_files(tmp_path / "2")
    assert evaluate(EXAMPLE, "de", workers=1).rows == evaluate(EXAMPLE, "de").rows


def test_killed_training_resumes_from_its_checkpoints(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write_descriptor(tmp_path)
    (tmp_path / "learner.xml").write_bytes(
        pipeline_descriptor(create_learning_pipeline(log_file=str(tmp_path / "log"), delay_seconds=0.002))
    )
    pd.DataFrame({"question": "Q", "target": "T", "answer": TEXTS, "label": "correct"}).to_csv(tmp_path / "a.csv")
    arguments = [
        "train",
        tmp_path / "a.csv",
        "--language",
        "en",
        "--pipeline",
        tmp_path / "learner.xml",
        "--out",
        tmp_path / "model",
    ]
    process = start_command(*arguments)
    wait_until(lambda: len(list(tmp_path.glob("cache/cas-pipeline/unfinished/*/[!.]*"))) >= 2)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    (tmp_path / "log").unlink()
    assert "Learned from 1,000 answers" in wait_for_exit(start_command(*arguments))[1]
    assert len(read_log(tmp_path / "log")) <= 500
    assert list(tmp_path.glob("cache/cas-pipeline/unfinished/*/*")) == []


def create_learning_pipeline(**parameters):
    return Pipeline([FaultyEngine(**parameters), MajorityClassifier()], inputs=Inputs(frozenset({GoldGrade.uima_name})))


@pytest.mark.dask
def test_dask_cluster_writes_the_same_bytes_even_if_a_worker_is_killed(arguments, expected_files, tmp_path):
    pytest.importorskip("distributed")
    with ExitStack() as stack:

        def start_dask(*arguments):
            command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
            process = psutil.Popen(
                [*command, "--dashboard-address", "127.0.0.1:0"], cwd=tmp_path / "in", stderr=subprocess.DEVNULL
            )
            stack.callback(lambda: (process.kill(), process.wait()) if process.poll() is None else None)
            return process

        start_dask("scheduler", "--port", 0, "--scheduler-file", tmp_path / "scheduler.json")
        wait_until(
            lambda: (tmp_path / "scheduler.json").exists() and "address" in (tmp_path / "scheduler.json").read_text()
        )
        address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        workers = [start_dask("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        process = start_command(*arguments, tmp_path / "out", "--scheduler", address)
        wait_until(lambda: read_log(tmp_path / "log"))
        busy_pid = psutil.Process(int(read_log(tmp_path / "log")[-1][0])).ppid()
        next(worker for worker in workers if worker.pid == busy_pid).kill()
        assert wait_for_exit(process)[0] == 0
    assert read_files(tmp_path / "out") == expected_files


def test_workers_render_options_as_flags(tmp_path):
    inputs = write_texts(tmp_path / "in", ["a"])
    status, output = wait_for_exit(start_command("run", write_descriptor(tmp_path), inputs, "--out", tmp_path / "out"))
    assert (status, "--language" in output) == (1, True)
    assert pd.read_csv(tmp_path / "out/failures.csv").code.tolist() == ["missing-language"]


def test_workers_load_each_language_of_a_collection_outside_the_time_limit(tmp_path):
    for language, text in {"de": "Hunde bellten.", "en": "Dogs barked."}.items():
        save_cas(Cas(text, language), tmp_path / f"in/{language}.xmi")
    assert not run("preprocess", tmp_path / "in", out=tmp_path / "out", workers=1, time_limit=1).failures
    lemmas = [load_cas(tmp_path / f"out/{language}.xmi").select(Lemma)[0].value for language in ("de", "en")]
    assert lemmas == ["Hund", "dog"]


def test_engine_that_workers_cannot_import_is_refused(tmp_path, raises_code):
    class LocalEngine(Splitter):
        pass

    with raises_code("engine-not-importable"):
        run(Pipeline([LocalEngine()]), write_texts(tmp_path / "in", ["a"]), "en", out=tmp_path / "out", workers=1)
