"""Spread a stream of tasks over workers."""

import threading
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import ExitStack
from itertools import islice

import joblib

from metafeatures.errors import InputError
from metafeatures.running.outcome import Item, Outcome, Value
from metafeatures.running.worker import POLL_SECONDS, Worker


def run_tasks(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    *,
    n_jobs: int = 1,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    env: Mapping[str, str] | None = None,
) -> Generator[Outcome[Item, Value], None, None]:
    """Run ``function`` on each item in worker processes, and yield the outcomes as they finish.

    A task that raises, exits, crashes or passes ``time_limit`` (seconds) or ``memory_limit``
    (bytes) fails alone. An item is drawn only when a worker is free and the outcomes so far have
    been yielded, so ``items`` may be endless or depend on them. ``n_jobs=-1`` uses every core.
    Closing the generator kills the workers.

    >>> [outcome.value for outcome in run_tasks(abs, [-1, -2])]
    [1, 2]
    """
    if n_jobs == 0:
        raise InputError("n_jobs must be a number of workers, or -1 for one on each core; got 0.")
    count = n_jobs if n_jobs > 0 else max(1, joblib.cpu_count() + 1 + n_jobs)
    waiting, wake = iter(items), threading.Event()
    with ExitStack() as stack:
        workers = [
            stack.enter_context(Worker(memory_limit=memory_limit, env=env, wake=wake))
            for _ in range(count)
        ]
        while True:
            wake.clear()
            for worker in workers:
                if outcome := worker.poll():
                    yield outcome
                if not worker.busy:
                    for item in islice(waiting, 1):
                        worker.submit(function, item, time_limit=time_limit)
            if not any(worker.busy for worker in workers):
                return
            wake.wait(POLL_SECONDS)
