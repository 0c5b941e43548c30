"""Compile inner loops, and run them side by side."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba

from metafeatures.dataset import Dataset

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")


def kernel(function: F) -> F:
    """Compile with numba: cached on disk, free of the GIL, and dividing by zero as NumPy does."""
    return cast("F", numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def map_threads(data: Dataset, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`function` of each item, in order, on the dataset's threads.

    Cut work into items by its size and never by the number of threads: sums then keep their
    order, and values are the same on any machine.
    """
    items = list(items)
    n_threads = min(_thread_count(data.n_jobs), len(items))
    if n_threads <= 1:
        return list(map(function, items))
    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))


def _thread_count(n_jobs: int | None) -> int:
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    # Pools of worker processes set OMP_NUM_THREADS, so that their workers do not compete.
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit if limit.isdigit() else vars(numba.config)["NUMBA_NUM_THREADS"])
