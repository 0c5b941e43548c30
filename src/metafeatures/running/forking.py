"""Start a worker as a copy of this process, which saves importing every library again."""

import multiprocessing
import os
import sys
import warnings
from collections.abc import Mapping

from threadpoolctl import threadpool_limits

from metafeatures.running import child


class ForkedProcess:
    """A forked worker, with as much of `subprocess.Popen` as `Worker` uses. For Linux only."""

    def __init__(self, env: Mapping[str, str]) -> None:
        (requests, to_child), (from_child, replies) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")
        self._process = multiprocessing.get_context("fork").Process(
            target=self._serve, args=(requests, replies, env), daemon=True
        )
        # Python warns of other threads. Ours only wait on pipes, and hold no lock that it needs.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._process.start()
        os.close(requests)
        os.close(replies)
        assert self._process.pid
        self.pid = self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self, timeout: float | None = None) -> None:
        self._process.join(timeout)

    def kill(self) -> None:
        self._process.kill()

    def _serve(self, requests: int, replies: int, env: Mapping[str, str]) -> None:
        os.setsid()  # Ctrl-C is for the parent to handle.
        self.stdin.close()
        self.stdout.close()
        os.dup2(requests, 0)
        os.dup2(replies, 1)
        sys.stdout = sys.stderr
        os.environ.update(env)
        threadpool_limits(1)  # The libraries that are loaded have read the environment already.
        child.serve()
