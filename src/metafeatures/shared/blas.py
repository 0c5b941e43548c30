"""Hold BLAS to one thread, because it adds in an order that depends on its thread count."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_n_holders = 0
_limits: dict[bool, Any] = {}


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A context in which each BLAS library that is loaded by now has one thread.

    The setting belongs to the whole process, so the last thread to leave restores it.
    """
    global _n_holders
    with _lock:
        if (with_scipy := "scipy.linalg" in sys.modules) not in _limits:
            _limits[with_scipy] = _libraries(with_scipy).limit(limits=1, user_api="blas")
        _n_holders += 1
    try:
        yield
    finally:
        with _lock:
            _n_holders -= 1
            while _n_holders == 0 and _limits:
                _limits.popitem()[1].restore_original_limits()


@cache
def _libraries(with_scipy: bool) -> Any:
    """Finding them is slow, so it is done again only when SciPy has brought its own."""
    return ThreadpoolController()
