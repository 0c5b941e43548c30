import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from metafeatures.running import Worker


@pytest.fixture
def worker():
    with Worker() as worker:
        yield worker


def pid_of(worker):
    return worker.call(lambda _: os.getpid(), None).value


def has_ended(pid, seconds=20):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_an_exception_keeps_its_traceback_and_the_process(worker):
    def divide(by):
        return 1 / by

    before = pid_of(worker)
    outcome = worker.call(divide, 0)
    assert (outcome.item, outcome.value, outcome.failure.kind) == (0, None, "exception")
    assert str(outcome.failure) == "ZeroDivisionError: division by zero"
    assert "in divide" in outcome.failure.traceback
    assert pid_of(worker) == before != os.getpid()


@pytest.mark.parametrize(
    ("function", "item", "kind", "message"),
    [
        (sys.exit, 3, "exit", "sys.exit(3)"),
        (lambda code: os._exit(code), 7, "crash", "exit code 7"),
        (signal.raise_signal, signal.SIGTERM, "crash", "signal 15"),
        (bytearray, 2**62, "memory", "MemoryError"),
        (input, "", "exception", "EOFError"),
        (abs, threading.Lock(), "exception", "cannot pickle"),
        (lambda _: threading.Lock(), None, "exception", "cannot pickle"),
    ],
)
def test_each_way_to_fail_is_named_and_the_next_task_runs(worker, function, item, kind, message):
    failure = worker.call(function, item).failure
    assert failure.kind == kind
    assert message in failure.message
    assert worker.call(abs, -1).value == 1


def test_a_value_that_cannot_be_unpickled_is_a_failure(worker):
    class Fragile:
        def __reduce__(self):
            return int, ("x",)

    assert "invalid literal" in worker.call(lambda _: Fragile(), None).failure.message


def test_a_hang_is_killed_with_the_processes_that_it_started(worker):
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
    grandchild = worker.call(lambda command: subprocess.Popen(command).pid, sleeper).value
    child = pid_of(worker)
    outcome = worker.call(time.sleep, 600, time_limit=0.2)
    assert str(outcome.failure) == "did not finish within 0.2 s"
    assert outcome.seconds >= 0.2
    assert has_ended(child)
    assert has_ended(grandchild)
    assert pid_of(worker) != child


def test_imports_do_not_count_against_the_time_limit(tmp_path, monkeypatch):
    (tmp_path / "slow_import.py").write_text(
        "import os, time\n"
        "time.sleep(float(os.environ.get('DELAY', 0)))\n"
        "def double(x): return 2 * x\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    from slow_import import double

    with Worker(env={"DELAY": "1.5"}) as worker:
        assert worker.call(double, 2, time_limit=1).value == 4


def test_memory_beyond_the_limit_is_a_failure():
    def hoard(size):
        held = b"x" * size
        time.sleep(600)
        return len(held)

    with Worker(memory_limit=100_000_000) as worker:
        failure = worker.call(hoard, 150_000_000, time_limit=60).failure
        assert (failure.kind, failure.message) == ("memory", "used more than 100 MB of memory")
        assert worker.call(abs, -1).value == 1


def test_the_memory_of_a_process_that_the_task_started_counts():
    hoarder = [sys.executable, "-c", "import time; held = b'x' * 150_000_000; time.sleep(600)"]
    with Worker(memory_limit=100_000_000) as worker:
        assert worker.call(subprocess.call, hoarder, time_limit=60).failure.kind == "memory"


def test_a_worker_has_one_thread_unless_told_otherwise(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    with Worker(env={"OPENBLAS_NUM_THREADS": "2", "PYTHONHASHSEED": "0"}) as worker:
        assert worker.call(os.getenv, "OMP_NUM_THREADS").value == "1"
        assert worker.call(os.getenv, "OPENBLAS_NUM_THREADS").value == "2"
        assert worker.call(lambda _: sys.flags.hash_randomization, None).value == 0


def test_what_a_task_prints_goes_to_standard_error(worker, capfd):
    assert worker.call(lambda text: print(text) or os.write(1, b"raw"), "chatter").value == 3
    assert capfd.readouterr() == ("", "chatter\nraw")


def test_a_process_that_died_while_idle_costs_no_task(worker):
    child = pid_of(worker)
    psutil.Process(child).kill()
    assert has_ended(child)
    time.sleep(0.1)
    assert worker.call(abs, -1).value == 1


def test_a_busy_worker_refuses_a_second_task(worker):
    worker.submit(time.sleep, 600)
    assert worker.poll() is None
    with pytest.raises(RuntimeError, match="still running"):
        worker.submit(abs, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can stop a stuck orphan")
def test_a_stuck_worker_dies_with_a_script_that_has_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\n"
        "from metafeatures.running import Worker\n"
        "Worker().call(lambda n: print(os.getpid()) or sum(range(n)), 10**11)\n"
    )
    with subprocess.Popen([sys.executable, script], stderr=subprocess.PIPE) as parent:
        child = int(parent.stderr.readline())
        parent.kill()
    assert has_ended(child)
