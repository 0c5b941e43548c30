"""Compile inner loops, and run them side by side."""

import functools
import hashlib
import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.event import Listener, register
from numba.extending import register_jitable

from metafeatures.dataset import Dataset
from metafeatures.threads import map_in_threads

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

UNCACHED = "to keep them for later runs, set NUMBA_CACHE_DIR to a writable folder"


def kernel(function: F) -> F:
    """Compile an inner loop with numba: free of the GIL, and dividing by zero as NumPy does.

    The machine code is cached on disk, wherever numba finds a folder that it may write to.
    """
    # numba names its cache after the function, and sees no change in the files that it calls into.
    # It also imports the module that filled the cache, and one file may run under several names.
    identity = _sources_digest(function.__code__.co_filename) + function.__module__
    function.__qualname__ += f"_{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    if not vars(numba.config)["DISABLE_JIT"]:
        with suppress(RuntimeError):  # No folder is writable.
            compiled.enable_caching()
    return cast("F", compiled)


def subroutine(function: F) -> F:
    """Let kernels call `function`, which must not allocate arrays.

    It gets no entry from Python and counts no references, so it compiles faster than a kernel
    and costs less to call.
    """
    register_jitable(_nrt=False, error_model="numpy")(function)
    return function


def map_threads(data: Dataset, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`function` of each item, in order, on the dataset's threads.

    Cut work into items by its size and never by the number of threads: sums then keep their
    order, and values are the same on any machine.
    """
    return map_in_threads(function, items, data.n_jobs)


@functools.cache
def _sources_digest(source: str) -> str:
    """A digest of the files of this package that `source` imports, directly or not."""
    here, texts, pending = Path(__file__).parent, {}, [Path(source)]
    while pending:
        if (path := pending.pop()) not in texts and path.is_file():
            texts[path] = path.read_bytes()
            for name in re.findall(rb"from metafeatures\.shared\.?([\w.]*) import", texts[path]):
                parts = name.decode().replace(".", "/")
                pending += [here / f"{parts}.py"] if name else here.rglob("*.py")
    return hashlib.sha256(b"".join(sorted(texts.values()))).hexdigest()


class _CompilationNotice(Listener):
    """Explains the wait on the first run after an install."""

    given = False

    def on_start(self, event: Any) -> None:
        if not self.given and event.data["dispatcher"].__module__.startswith("metafeatures."):
            self.given = True
            is_cached = event.data["dispatcher"].stats.cache_path is not None
            outlook = "later runs will skip this" if is_cached else UNCACHED
            logging.getLogger(__name__).info("Compiling inner loops; %s.", outlook)

    def on_end(self, event: Any) -> None:
        pass


register("numba:compile", _CompilationNotice())  # type: ignore[no-untyped-call]
