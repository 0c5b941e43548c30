"""Run pieces of work side by side, with results that do not depend on the number of threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

CELLS_PER_BLOCK = 1 << 19


def map_in_threads(function: Callable[[T], R], items: Iterable[T], n_jobs: int | None) -> list[R]:
    """`function` of each item, in order. Cut work into items by its size, never by `n_jobs`."""
    items = list(items)
    n_threads = min(thread_count(n_jobs), len(items))
    if n_threads <= 1:
        return list(map(function, items))
    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))


def column_slices(n_rows: int, n_columns: int) -> list[slice]:
    """Runs of columns, each enough work for a thread. A small table is one run."""
    step = max(1, CELLS_PER_BLOCK // max(1, n_rows))
    return [slice(start, min(start + step, n_columns)) for start in range(0, n_columns, step)]


def thread_count(n_jobs: int | None) -> int:
    """`n_jobs`, or else the limit that a pool of workers has set, or else the usable cores."""
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
