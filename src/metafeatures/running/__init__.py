"""Run tasks in worker processes that may hang or crash, and keep their results as they finish."""

from metafeatures.running.outcome import WAIT, Failure, Outcome
from metafeatures.running.pinned import PinnedFunction
from metafeatures.running.runner import run_tasks
from metafeatures.running.store import ResultStore, result_key
from metafeatures.running.worker import Worker

__all__ = [
    "WAIT",
    "Failure",
    "Outcome",
    "PinnedFunction",
    "ResultStore",
    "Worker",
    "result_key",
    "run_tasks",
]
