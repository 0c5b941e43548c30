"""Functions and workers that outlive a task, and streams that wait or stop."""

import itertools
import os
import time

from metafeatures.running import WAIT, PinnedFunction, Worker, run_tasks, spares


def test_a_pinned_function_keeps_its_state_until_its_process_or_its_place_is_lost():
    calls = []
    count = PinnedFunction.of(
        lambda fatal: os._exit(1) if fatal else (calls.append(0), len(calls))[1]
    )
    with Worker() as worker:
        assert [worker.call(count, fatal).value for fatal in (0, 0, 1, 0)] == [1, 2, None, 1]
        worker.evict()
        assert worker.call(count, False).value == 1
    assert PinnedFunction.of(abs)(-1) == 1


def test_a_kept_worker_serves_the_next_run_like_it_and_then_retires(monkeypatch):
    def process(**settings):
        (outcome,) = run_tasks(lambda _: os.getpid(), [0], keep_workers=True, **settings)
        return outcome.value

    monkeypatch.setattr(spares, "_spares", {})
    assert process() == process() != process(memory_limit=10**10)
    for worker in list(spares._spares):
        spares._retire(worker)
    assert not spares._spares


def test_items_may_wait_for_outcomes():
    done = []

    def items():
        yield -1
        while not done:
            yield WAIT
        yield -2 * done[0]

    done.extend(outcome.value for outcome in run_tasks(abs, items(), n_jobs=2))
    assert done == [1, 2]


def test_each_item_has_its_own_limit_and_stop_ends_an_endless_stream():
    seen = []
    outcomes = run_tasks(
        time.sleep,
        itertools.chain([0, 100], itertools.repeat(0)),
        time_limit=lambda seconds: 0.01 if seconds else None,
        stop=lambda: len(seen) == 2,
    )
    seen.extend(outcome.failure and outcome.failure.kind for outcome in outcomes)
    assert seen == [None, "timeout"]
