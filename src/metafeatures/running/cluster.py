"""Spread tasks over a Dask cluster, each in the same kind of worker process as on one machine."""

import threading
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import ExitStack
from itertools import islice
from typing import Any

import cloudpickle

from metafeatures.errors import InputError, require_extra
from metafeatures.running.outcome import Failure, Item, Outcome, Value
from metafeatures.running.worker import Worker

CONNECT_SECONDS = 10
TASKS_PER_THREAD = 2  # One runs while the next is on its way.

_thread = threading.local()


def run_on_cluster(
    client: Any,
    function: Callable[[Item], Value],
    items: Iterable[Item],
    time_limit: float | None,
    memory_limit: int | None,
    env: Mapping[str, str] | None,
) -> Generator[Outcome[Item, Value], None, None]:
    """`run_tasks` for a Dask client, or a scheduler's address. A lost worker's tasks run again."""
    distributed = require_extra("distributed", "dask")
    with ExitStack() as stack:
        if isinstance(client, str):
            client = stack.enter_context(_connect(distributed, client))
        waiting, pending = iter(items), dict[Any, Item]()
        stack.callback(lambda: client.cancel(list(pending)))
        while True:
            slots = TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))
            for item in islice(waiting, max(0, slots - len(pending))):
                # As bytes, so that Dask does not take an item for a graph of tasks.
                task = cloudpickle.dumps((function, item))
                limits = (time_limit, memory_limit, dict(env or {}))
                pending[client.submit(_run_in_child, task, *limits, pure=False)] = item
            if not pending:
                return
            for future in distributed.wait(list(pending), return_when="FIRST_COMPLETED").done:
                try:
                    value, failure, seconds = future.result()
                except distributed.KilledWorker as error:
                    value, failure, seconds = None, Failure("crash", str(error)), 0.0
                yield Outcome(pending.pop(future), value, failure, seconds)


def _connect(distributed: Any, address: str) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address!r}: {error}") from error


def _run_in_child(
    task: bytes, time_limit: float | None, memory_limit: int | None, env: dict[str, str]
) -> tuple[Any, Failure | None, float]:
    """Dask cannot stop a running task, so each of its threads keeps a child that can be killed."""
    if getattr(_thread, "limits", None) != (memory_limit, env):
        if hasattr(_thread, "worker"):
            _thread.worker.close()
        _thread.limits = memory_limit, env
        _thread.worker = Worker(memory_limit=memory_limit, env=env)
    outcome = _thread.worker.call(*cloudpickle.loads(task), time_limit=time_limit)
    return outcome.value, outcome.failure, outcome.seconds
