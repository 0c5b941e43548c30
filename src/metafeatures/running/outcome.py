"""How a task ended."""

import traceback
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

WAIT: Any = object()
"""In place of an item: the next one depends on a task that is still running."""


@dataclass(frozen=True)
class Failure:
    """Why a task gave no value. It is plain text, so it can cross processes and be stored."""

    kind: Literal["exception", "timeout", "crash", "exit", "memory"]
    message: str
    traceback: str = ""

    @classmethod
    def from_exception(cls, error: BaseException) -> Self:
        trace = "".join(traceback.format_exception(error))
        if isinstance(error, SystemExit):
            return cls("exit", f"called sys.exit({error.code!r})", trace)
        kind: Literal["memory", "exception"]
        kind = "memory" if isinstance(error, MemoryError) else "exception"
        return cls(kind, f"{type(error).__name__}: {error}", trace)

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Outcome(Generic[Item, Value]):
    """A finished task: its item, its value or else its failure, and the wall time that it took."""

    item: Item
    value: Value | None
    failure: Failure | None
    seconds: float
