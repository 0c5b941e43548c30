"""A function that is sent to each worker process once, and stays there."""

import pickle
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import cloudpickle

from metafeatures.errors import InputError

_installed: dict[str, Callable[[Any], Any]] = {}


@dataclass(frozen=True)
class PinnedFunction:
    """Wraps a callable that holds a large table, or a cache worth keeping between tasks.

    A process holds one at a time.
    """

    payload: bytes | None = field(repr=False)
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(cls, function: Callable[[Any], Any], holding: str = "the task") -> Self:
        """``holding`` names the user's objects in it, for when they cannot be pickled."""
        try:
            return cls(cloudpickle.dumps(function))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"Cannot send {holding} to a worker process: {error}.") from error

    def reference(self) -> Self:
        """What to send to a process that has the function already."""
        return replace(self, payload=None)

    def __call__(self, item: Any) -> Any:
        return _install(self.payload, self.token)(item)

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpickling gives the function itself, so its imports do not count against a task's limit.
        return _install, (self.payload, self.token)


def _install(payload: bytes | None, token: str) -> Callable[[Any], Any]:
    if payload is not None and token not in _installed:
        evict()
        _installed[token] = pickle.loads(payload)
    return _installed[token]


def evict(_: object = None) -> None:
    """Free this process's pinned function."""
    _installed.clear()
