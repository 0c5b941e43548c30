"""The clocks and gauges that the speed benchmarks share (Linux only)."""

import re
import resource
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import psutil

Call = Callable[[], object]


def cpu_seconds() -> float:
    """The CPU time of this process, and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cpu_seconds_with_idle_workers() -> float:
    """With the children that still live, too. It is coarser, and slow to read."""
    living = psutil.Process().children(recursive=True)
    return cpu_seconds() + sum(sum(child.cpu_times()[:4]) for child in living)


def best_time(call: Call, budget: float = 1.0, clock: Callable[[], float] = cpu_seconds) -> float:
    """The least time among the repeats that start within `budget` seconds."""
    times: list[float] = []
    while not times or (sum(times) < budget and len(times) < 50):
        started = clock()
        call()
        times.append(clock() - started)
    return min(times)


def peak_allocation(call: Call) -> int:
    """The most bytes that Python, NumPy and numba hold at once for the call."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def resident_bytes(field: str = "VmHWM") -> int:
    """This process's resident size: at its peak, or with `VmRSS` now."""
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])
