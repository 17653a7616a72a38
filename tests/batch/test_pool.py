import os
import time

import psutil
import pytest

from cas_pipeline.batch.pool import WorkerLostError, WorkerPool, WorkerTimeoutError, run_in_background
from cas_pipeline.cli.output import format_flag
from cas_pipeline.errors import OptionRef, option_formatter

pytestmark = pytest.mark.slow


def test_worker_is_reused_until_a_timeout_or_a_crash():
    with WorkerPool(max_workers=1) as pool:
        first_pid = pool.run(os.getpid)
        with pytest.raises(ValueError, match="invalid literal"):
            pool.run(int, "x")
        assert pool.run(os.getpid) == first_pid != os.getpid()
        with pytest.raises(WorkerTimeoutError):
            pool.run(time.sleep, 60, timeout=0.1)
        with pytest.raises(WorkerLostError):
            pool.run(os._exit, 1)
        assert (last_pid := pool.run(os.getpid)) != first_pid
    assert not psutil.pid_exists(first_pid) and not psutil.pid_exists(last_pid)
    with pytest.raises(WorkerLostError):
        pool.run(os.getpid)


def test_worker_uses_the_option_formatter_of_each_call():
    with WorkerPool() as pool:
        with option_formatter.set(format_flag):
            assert pool.run(str, OptionRef("time_limit")) == "--time-limit"
        assert pool.run(str, OptionRef("time_limit")) == "the argument 'time_limit'"


def wait_for_pid(path, index):
    deadline = time.monotonic() + 60
    while len(pids := path.read_text().split()) <= index:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return int(pids[index])


def test_background_worker_is_restarted_until_the_block_ends(tmp_path):
    (log_path := tmp_path / "pids").touch()

    def log_pid_and_sleep():
        with log_path.open("a") as stream:
            stream.write(f"{os.getpid()}\n")
        time.sleep(60)

    with run_in_background(log_pid_and_sleep):
        psutil.Process(wait_for_pid(log_path, 0)).kill()
        second_pid = wait_for_pid(log_path, 1)
    assert not psutil.pid_exists(second_pid)
