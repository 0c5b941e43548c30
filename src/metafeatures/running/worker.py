"""One reusable child process, which is replaced when a task kills it or has to be killed."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, Self

import cloudpickle
import psutil

from metafeatures.running import child
from metafeatures.running.forking import ForkedProcess
from metafeatures.running.outcome import Failure, Item, Outcome, Value
from metafeatures.running.pinned import PinnedFunction, evict

POLL_SECONDS = 0.05
_IMPORT_SECONDS = 60.0
_EVICT_SECONDS = 0.5
_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA")
} | {"VECLIB_MAXIMUM_THREADS": "1"}
_BOOT = (
    "import sys; sys.path[:] = sys.argv[1:]; from metafeatures.running.child import serve; serve()"
)


@dataclass
class _Running:
    item: Any
    time_limit: float | None
    since: float
    importing: bool = True
    failure: Failure | None = None
    pinned: str | None = None


class Worker:
    """Runs one task at a time in a child process that keeps its imports and state between tasks.

    The process starts with the first task and never imports ``__main__``. It has one BLAS, OpenMP
    and numba thread unless ``env`` says otherwise, prints to standard error, and dies with its
    parent. ``memory_limit`` bounds the resident memory of it and of any that it starts, in bytes.
    ``wake`` is set whenever there is news, so that one thread can wait on several workers.

    With ``fork``, the first process on Linux is a copy of this one, and so starts at once. That is
    safe only in a program of our own, which has run no OpenMP code and no threads of a user's.

    >>> with Worker() as worker:
    ...     worker.call(abs, -2, time_limit=10).value
    2
    """

    def __init__(
        self,
        *,
        memory_limit: int | None = None,
        env: Mapping[str, str] | None = None,
        wake: threading.Event | None = None,
        fork: bool = False,
    ) -> None:
        self._memory_limit = memory_limit
        self._next_weighing = 0.0
        self._env = {**_ONE_THREAD, "PYTHONUNBUFFERED": "1", **(env or {})}
        self.wake = wake or threading.Event()
        self._may_fork = fork and sys.platform == "linux"
        self._process: subprocess.Popen[bytes] | ForkedProcess | None = None
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._task: _Running | None = None
        self._pinned: str | None = None

    @property
    def busy(self) -> bool:
        """Whether a task was submitted whose outcome has not been collected."""
        return self._task is not None

    def call(
        self, function: Callable[[Item], Value], item: Item, *, time_limit: float | None = None
    ) -> Outcome[Item, Value]:
        """Run ``function(item)`` and wait for its outcome.

        ``time_limit`` is in seconds of wall time, not counting the start of the process or the
        import of the function's module.
        """
        self.submit(function, item, time_limit=time_limit)
        try:
            while (outcome := self.poll()) is None:
                self.wake.wait(POLL_SECONDS)
                self.wake.clear()
        except BaseException:
            self.close()
            raise
        return outcome

    def submit(
        self, function: Callable[[Item], object], item: Item, *, time_limit: float | None = None
    ) -> None:
        """Start ``function(item)`` without waiting. ``poll`` enforces the limits."""
        if self.busy:
            raise RuntimeError("This worker is still running a task.")
        if self._process is None or self._process.poll() is not None:
            self._start()
        assert self._process
        assert self._process.stdin
        self._task = _Running(item, time_limit, time.monotonic())
        if isinstance(function, PinnedFunction):
            self._task.pinned = function.token
            function = function.reference() if function.token == self._pinned else function
        self._pinned = None  # Until the process says that it has it.
        try:
            request = cloudpickle.dumps((function, item))
        except Exception as error:
            self._task.failure = Failure.from_exception(error)
            return
        with suppress(OSError):  # the process died, which poll reports
            child.send(self._process.stdin, request)

    def poll(self) -> Outcome[Any, Any] | None:
        """The submitted task's outcome, or None while it runs."""
        task = self._task
        if task is None:
            return None
        while not task.failure and not self._replies.empty():
            reply = self._replies.get()
            if reply is None:
                task.failure = self._crash()
            elif reply == child.STARTED:
                task.since, task.importing = time.monotonic(), False
                self._pinned = task.pinned
            else:
                try:
                    value, failure, seconds = pickle.loads(reply)
                except Exception as error:
                    task.failure = Failure.from_exception(error)
                else:
                    self._task = None
                    return Outcome(task.item, value, failure, seconds)
        seconds = time.monotonic() - task.since
        if failure := task.failure or self._broken_limit(task, seconds):
            self.close()
            return Outcome(task.item, None, failure, seconds)
        return None

    def evict(self) -> None:
        """Free the memory of the last `PinnedFunction`, and keep the process."""
        if self._pinned:
            self.call(evict, None, time_limit=_EVICT_SECONDS)

    def close(self) -> None:
        """Kill the process and any that it started. A later task gets a fresh one."""
        process, self._process, self._task, self._pinned = self._process, None, None, None
        if process is None:
            return
        if process.poll() is None and not sys.is_finalizing():  # psutil is gone by then
            for descendant in _process_tree(process.pid)[1:]:
                with suppress(psutil.Error):
                    descendant.kill()
        process.kill()
        process.wait()
        assert process.stdin
        with suppress(OSError):
            process.stdin.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(self) -> None:
        self.close()
        if self._may_fork:
            self._process, self._may_fork = ForkedProcess(self._env), False
        else:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **self._env},
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        self._replies = queue.SimpleQueue()
        arguments = (self._process.stdout, self._replies, lambda: self.wake.set())
        threading.Thread(target=_forward, args=arguments, daemon=True).start()

    def _crash(self) -> Failure:
        assert self._process
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=1)
        code = self._process.poll() or 0
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        return Failure("crash", f"the process died ({cause})")

    def _broken_limit(self, task: _Running, seconds: float) -> Failure | None:
        assert self._process
        if self._process.poll() is not None and self._replies.empty():
            return self._crash()  # a process that it forked may be holding the pipe open
        allowance = _IMPORT_SECONDS if task.importing else 0.0
        if task.time_limit is not None and seconds > task.time_limit + allowance:
            return Failure("timeout", f"did not finish within {task.time_limit:g} s")
        if self._memory_limit is not None and time.monotonic() >= self._next_weighing:
            self._next_weighing = time.monotonic() + POLL_SECONDS  # It reads every process's state.
            if _resident_bytes(self._process.pid) > self._memory_limit:
                megabytes = self._memory_limit / 1e6
                return Failure("memory", f"used more than {megabytes:,.0f} MB of memory")
        return None


def _process_tree(pid: int) -> list[psutil.Process]:
    """A process and its descendants. On Windows, a virtual environment's Python is a launcher."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def _resident_bytes(pid: int) -> int:
    total = 0
    for process in _process_tree(pid):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def _forward(
    stream: IO[bytes], replies: queue.SimpleQueue[bytes | None], wake: Callable[[], None]
) -> None:
    with stream:
        for reply in child.receive(stream):
            replies.put(reply)
            wake()
    replies.put(None)
    wake()
