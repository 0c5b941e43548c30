"""Idle workers, kept for a while so that the next run need not import its libraries again."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from metafeatures.running.worker import Worker

IDLE_SECONDS = 30.0

_spares: dict[Worker, tuple[object, threading.Timer]] = {}


@contextmanager
def borrowed_worker(wake: threading.Event, **settings: Any) -> Iterator[Worker]:
    """A spare worker that is like a new one with these settings, or else a new one."""
    # On Linux, a worker dies with the thread that started it.
    origin = threading.current_thread(), Path.cwd(), [*sys.path]
    worker = _take((origin, settings)) or Worker(**settings)
    worker.wake = wake
    try:
        yield worker
    finally:
        if worker.busy:
            worker.close()
        else:
            worker.evict()
            timer = threading.Timer(IDLE_SECONDS, _retire, [worker])
            timer.daemon = True
            _spares[worker] = (origin, settings), timer
            timer.start()


# A forked process has its parent's pipes, and must leave them alone.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_spares.clear)


def _take(wanted: object) -> Worker | None:
    for worker, (kind, timer) in list(_spares.items()):
        if kind == wanted and _spares.pop(worker, None) is not None:
            timer.cancel()
            return worker
    return None


def _retire(worker: Worker) -> None:
    with suppress(KeyError):  # It was taken in the meantime.
        del _spares[worker]
        worker.close()
