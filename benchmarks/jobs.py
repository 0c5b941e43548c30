"""One cell of the tables that `width.py` prints, as its worker process measures it."""

import functools
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import calls
import commands
import growth
from tables import Shape
from timing import best_time, cpu_seconds, cpu_seconds_with_idle_workers, peak_allocation

WARM_UP = Shape(600, 6, 2)
REPEAT_SECONDS = 0.2
MOST_SECONDS = {"calls": 20, "peers": 5}
PREPARERS = {
    "calls": calls.ON_TABLES | calls.ONCE,
    "commands": commands.ON_TABLES | commands.ONCE,
    "growth": {label: need.prepare for label, need in growth.NEEDS.items()},
    "peers": dict(calls.PEERS.values()),
}


class Job(NamedTuple):
    part: str
    label: str
    shape: Shape
    seed: int


class OutOfTime(BaseException):
    """No `Exception`, which a peer might catch."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Looks at the clock now and then, because a CPU timer would make that clock coarse."""
    deadline = cpu_seconds() + seconds

    def look(*_: object) -> None:
        if cpu_seconds() > deadline:
            raise OutOfTime

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    try:
        with suppress(OutOfTime):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


make_input = functools.cache(calls.Input)


@functools.cache
def warm_up(part: str, label: str) -> None:
    PREPARERS[part][label](make_input(WARM_UP, 0))()


def measure(job: Job) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    call = PREPARERS[job.part][job.label](make_input(job.shape, job.seed))
    if job.part == "commands":
        return {"time": best_time(call, 0)}
    warm_up(job.part, job.label)
    if job.part == "growth":
        return {"time": best_time(call, REPEAT_SECONDS), "memory": peak_allocation(call)}
    clock = cpu_seconds_with_idle_workers if job.label.startswith("AutoML") else cpu_seconds
    with cpu_limit(MOST_SECONDS[job.part]):
        return {"time": best_time(call, REPEAT_SECONDS, clock)}
    return {"time": f"over {MOST_SECONDS[job.part]}"}
