"""Spread tasks over a Dask cluster, each in the same kind of worker process as on one machine."""

import logging
import math
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice, takewhile
from typing import Any

import cloudpickle

from metafeatures.errors import InputError, require_extra
from metafeatures.running.outcome import WAIT, Failure, Item, Outcome, Value
from metafeatures.running.pinned import PinnedFunction
from metafeatures.running.worker import POLL_SECONDS, Worker

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60
TASKS_PER_THREAD = 2  # One runs while the next is on its way.

_thread = threading.local()


def run_on_cluster(
    client: Any,
    function: Callable[[Item], Value],
    items: Iterable[Item],
    limit_of: Callable[[Item], float | None],
    memory_limit: int | None,
    env: Mapping[str, str] | None,
    stop: Callable[[], bool],
) -> Generator[Outcome[Item, Value], None, None]:
    """`run_tasks` for a Dask client, or a scheduler's address. A lost worker's tasks run again."""
    distributed = require_extra("distributed", "dask")
    with ExitStack() as stack:
        if isinstance(client, str):
            client = stack.enter_context(_connect(distributed, client))
        waiting, pending, wake = iter(items), dict[Any, Item](), threading.Event()
        stack.callback(_cancel, client, pending)
        count_threads = _ThreadCounter(client)
        # As bytes, so that Dask does not take a function or an item for a graph of tasks.
        pinned = None
        if isinstance(function, PinnedFunction):
            with warnings.catch_warnings(), _talking_to(client):
                # Scattering, which Dask advises, would lose the data with the worker that holds it.
                warnings.filterwarnings("ignore", "Sending large graph")
                pinned = client.submit(bytes, function.payload, pure=False), function.token
        while not stop():
            slots = TASKS_PER_THREAD * max(1, count_threads())
            ready = takewhile(lambda item: item is not WAIT, waiting)
            for item in islice(ready, max(0, slots - len(pending))):
                task = cloudpickle.dumps((None if pinned else function, item))
                settings = (limit_of(item), memory_limit, dict(env or {}), *(pinned or ()))
                with _talking_to(client):
                    future = client.submit(_run_in_child, task, *settings, pure=False)
                    future.add_done_callback(lambda _: wake.set())
                pending[future] = item
            if not pending:
                return
            wake.wait(POLL_SECONDS)
            wake.clear()
            for future in [future for future in pending if future.done()]:
                try:
                    with _talking_to(client):
                        value, failure, seconds = future.result()
                except distributed.KilledWorker as error:
                    value, failure, seconds = None, Failure("crash", str(error)), 0.0
                yield Outcome(pending.pop(future), value, failure, seconds)


class _ThreadCounter:
    """Counts a cluster's threads, and does not let a run wait in silence while there are none."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._empty_since: float | None = None
        # A client that manages its own cluster may be waiting for a job queue to start workers.
        self._patience = SECONDS_WITHOUT_WORKERS if client.cluster is None else math.inf

    def __call__(self) -> int:
        with _talking_to(self._client):
            count: int = sum(self._client.nthreads().values())
        if count:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            logging.getLogger(__name__).warning("The Dask cluster has no workers. Waiting for one.")
        elif time.monotonic() - self._empty_since > self._patience:
            raise InputError(
                f"The Dask cluster has had no workers for {self._patience:g} s. "
                f"Start one with: dask worker {self._client.scheduler.address}"
            )
        return count


@contextmanager
def _talking_to(client: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Dask reports a lost scheduler as one of many errors, depending on the moment.
        if client.status == "running" and not isinstance(error, OSError | CancelledError):
            raise
        raise InputError("The connection to the Dask scheduler was lost.") from error


def _cancel(client: Any, futures: Iterable[Any]) -> None:
    if client.status == "running":
        with suppress(InputError), _talking_to(client):
            client.cancel(list(futures))


def _connect(distributed: Any, address: str) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address!r}: {error}") from error


def _run_in_child(
    task: bytes,
    time_limit: float | None,
    memory_limit: int | None,
    env: dict[str, str],
    *pinned: Any,
) -> tuple[Any, Failure | None, float]:
    """Dask cannot stop a running task, so each of its threads keeps a child that can be killed."""
    if getattr(_thread, "limits", None) != (memory_limit, env):
        if hasattr(_thread, "worker"):
            _thread.worker.close()
        _thread.limits = memory_limit, env
        _thread.worker = Worker(memory_limit=memory_limit, env=env)
    function, item = cloudpickle.loads(task)
    function = PinnedFunction(*pinned) if pinned else function
    outcome = _thread.worker.call(function, item, time_limit=time_limit)
    return outcome.value, outcome.failure, outcome.seconds
