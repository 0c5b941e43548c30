"""Spread a stream of tasks over workers."""

import threading
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import ExitStack
from itertools import islice
from typing import Any

from metafeatures.errors import InputError
from metafeatures.running.cluster import run_on_cluster
from metafeatures.running.outcome import WAIT, Item, Outcome, Value
from metafeatures.running.spares import borrowed_worker
from metafeatures.running.worker import POLL_SECONDS, Worker


def run_tasks(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    *,
    n_jobs: int = 1,
    client: Any = None,
    time_limit: float | Callable[[Item], float | None] | None = None,
    memory_limit: int | None = None,
    env: Mapping[str, str] | None = None,
    stop: Callable[[], bool] = lambda: False,
    keep_workers: bool = False,
    fork: bool = False,
) -> Generator[Outcome[Item, Value], None, None]:
    """Run ``function`` on each item in worker processes, and yield the outcomes as they finish.

    A task that raises, exits, crashes or passes ``time_limit`` (seconds) or ``memory_limit``
    (bytes) fails alone. An item is drawn only when a worker is free and the outcomes so far have
    been yielded, so ``items`` may be endless or depend on them. ``n_jobs=-1`` uses every core.
    With ``client``, a Dask client or a scheduler's address, the workers are on that cluster.
    Closing the generator stops the work, as does ``stop``, which is asked many times a second.

    ``time_limit`` may be a function of the item. ``items`` may give ``WAIT`` while a task runs.
    ``keep_workers`` leaves idle workers alive for a short while, for the next such call.
    ``fork`` is that of `Worker`.

    >>> [outcome.value for outcome in run_tasks(abs, [-1, -2])]
    [1, 2]
    """
    limit_of = time_limit if callable(time_limit) else lambda _: time_limit
    if client is not None:
        yield from run_on_cluster(client, function, items, limit_of, memory_limit, env, stop)
        return
    waiting, wake = iter(items), threading.Event()
    with ExitStack() as stack:
        hire: Any = borrowed_worker if keep_workers else Worker
        workers: list[Worker] = [
            stack.enter_context(hire(memory_limit=memory_limit, env=env, wake=wake, fork=fork))
            for _ in range(worker_count(n_jobs))
        ]
        while not stop():
            wake.clear()
            for worker in workers:
                if outcome := worker.poll():
                    yield outcome
                if not worker.busy:
                    for item in islice(waiting, 1):
                        if item is not WAIT:
                            worker.submit(function, item, time_limit=limit_of(item))
            if not any(worker.busy for worker in workers):
                return
            wake.wait(POLL_SECONDS)


def worker_count(n_jobs: int) -> int:
    """How many workers ``n_jobs`` asks for, as in scikit-learn: -1 is one on each core."""
    if n_jobs == 0:
        raise InputError("n_jobs must be a number of workers, or -1 for one on each core; got 0.")
    if n_jobs > 0:
        return n_jobs
    from joblib import cpu_count

    return max(1, int(cpu_count()) + 1 + n_jobs)
