"""What each measure would cost alone, found while computing shared work only once."""

import time
from collections.abc import Hashable
from typing import Any


class MeteredMemo(dict[Hashable, Any]):
    """A ``Dataset.memo`` whose clock moves on by the cost of each stored result that is read.

    Without it, the first measure to need a fitted tree would pay for it and the rest look free.
    """

    def __init__(self) -> None:
        super().__init__()
        self._started: dict[object, tuple[float, int]] = {}
        self._spans: dict[Hashable, list[tuple[float, float]]] = {}
        self._read: list[tuple[float, float]] = []
        self._since = time.process_time()

    def restart(self) -> None:
        self._read.clear()
        self._since = time.process_time()

    def seconds(self) -> float:
        """CPU seconds since ``restart``, and those of the earlier work that was read since."""
        total, covered = 0.0, 0.0
        for start, end in sorted({*self._read, (self._since, time.process_time())}):
            total += max(0.0, end - max(start, covered))  # spans nest, and each moment counts once
            covered = max(covered, end)
        return total

    def __contains__(self, key: object) -> bool:
        found = super().__contains__(key)
        if not found:  # the caller is about to compute it
            self._started[key] = time.process_time(), len(self._read)
        return found

    def __setitem__(self, key: Hashable, value: Any) -> None:
        now = time.process_time()
        # A by-product, which nobody asked for, has cost all that the measure has done so far.
        start, position = self._started.pop(key, (self._since, 0))
        self._spans[key] = [(start, now), *set(self._read[position:])]
        super().__setitem__(key, value)

    def __getitem__(self, key: Hashable) -> Any:
        self._read += self._spans[key]
        return super().__getitem__(key)
