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
_owed: dict[Any, int] = {}
_per_thread: set[Any] = set()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A context in which each BLAS library that is loaded by now has one thread.

    Most libraries have one setting for the process, which the last thread to leave restores.
    """
    global _n_holders
    with _lock:
        libraries = _libraries("scipy.linalg" in sys.modules)
        mine = {lib: n for lib in libraries.lib_controllers if (n := lib.num_threads or 1) > 1}
        if _n_holders:  # These were not changed by the other holders, so each thread has its own.
            _per_thread.update(mine)
        _set_threads(libraries, dict.fromkeys(mine, 1))
        _n_holders += 1
    try:
        yield
    finally:
        with _lock:
            _n_holders -= 1
            _owed.update({lib: mine.pop(lib) for lib in mine.keys() - _per_thread})
            if not _n_holders:
                mine |= _owed
                _owed.clear()
                _per_thread.clear()
            _set_threads(libraries, mine)


def _set_threads(libraries: Any, counts: dict[Any, int]) -> None:
    for library, count in counts.items():
        library.set_num_threads(count)
    if counts:
        # threadpoolctl ignores all other threads until the one that made a change leaves a context.
        with libraries.limit(limits=None):
            pass


@cache
def _libraries(with_scipy: bool) -> Any:
    """Finding them is slow, so it is done again only when SciPy has brought its own."""
    return ThreadpoolController().select(user_api="blas")
