import itertools
import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from metafeatures.errors import InputError
from metafeatures.running import run_tasks


def test_a_failure_costs_only_its_own_task():
    def work(item):
        faults = {1: lambda: os._exit(1), 3: lambda: time.sleep(600), 5: sys.exit}
        return faults.get(item, lambda: 10 // item)()

    outcomes = list(run_tasks(work, range(8), n_jobs=2, time_limit=2))
    assert len(outcomes) == 8
    assert {o.item: o.failure.kind if o.failure else o.value for o in outcomes} == {
        0: "exception",
        1: "crash",
        2: 5,
        3: "timeout",
        4: 2,
        5: "exit",
        6: 1,
        7: 1,
    }


def test_workers_are_reused_and_end_with_the_run():
    pids = {outcome.value for outcome in run_tasks(lambda _: os.getpid(), range(20), n_jobs=2)}
    assert len(pids) == 2
    assert not any(map(psutil.pid_exists, pids))


def test_a_slow_task_holds_up_no_other_and_closing_kills_it():
    before = psutil.Process().children()
    with closing(run_tasks(time.sleep, [600, 0, 0.01], n_jobs=2)) as outcomes:
        assert [next(outcomes).item, next(outcomes).item] == [0, 0.01]
    assert set(psutil.Process().children()) <= set(before)


def test_items_are_drawn_only_when_a_worker_is_free():
    endless = itertools.count()
    with closing(run_tasks(abs, endless)) as outcomes:
        assert [outcome.value for outcome in itertools.islice(outcomes, 3)] == [0, 1, 2]
    assert next(endless) == 3


def test_no_items_give_no_outcomes():
    assert list(run_tasks(abs, [], n_jobs=-1)) == []


def test_zero_workers_are_refused():
    with pytest.raises(InputError, match="n_jobs"):
        list(run_tasks(abs, [1], n_jobs=0))


FORKING = """
import os, sys, time, numpy, threadpoolctl
from metafeatures.running import run_tasks

def work(item):
    print("chatter")
    {1: lambda: os._exit(7), 2: lambda: time.sleep(600)}.get(item, int)()
    numpy.ones(1)
    threads = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
    return hasattr(sys, "marked"), threads

sys.marked = True
print("once")
for items in ([0, 1, 3], [2]):
    for outcome in run_tasks(work, items, time_limit=1, fork=True):
        print(outcome.value or outcome.failure)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_forked_worker_has_the_imports_and_fails_like_any_other():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    printed = subprocess.check_output([sys.executable, "-c", FORKING], env=environment, text=True)
    assert printed.splitlines() == [
        "once",
        "(True, {1})",
        "the process died (exit code 7)",
        "(False, {1})",
        "did not finish within 1 s",
    ]
