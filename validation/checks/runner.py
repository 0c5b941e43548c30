"""Run named checks in order, with the contribution confined to child processes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Self, TypeVar, cast

from metafeatures.running import Worker

from ..trials.examination import Check

Subject = TypeVar("Subject")
Item = TypeVar("Item")
Value = TypeVar("Value")

TIME_LIMIT = 60.0  # Seconds a call. It leaves room for numba to compile on a first run.
MEMORY_LIMIT = 2_000_000_000


class Failed(Exception):
    """A check did not pass: what was seen, and what to do about it.

    A `fatal` failure ends the run. `check` files the failure under another check's name.
    """

    def __init__(
        self,
        seen: str,
        remedy: str,
        *,
        line: int | None = None,
        fatal: bool = False,
        check: str | None = None,
    ) -> None:
        super().__init__(f"{seen}\n{remedy}")
        self.line, self.fatal, self.check = line, fatal, check
        self._parts = seen, remedy

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._parts, vars(self)


def run_checks(checks: Iterable[Callable[[Subject], str]], subject: Subject) -> list[Check]:
    """Run each check: a function named for a property. It says what it saw, or raises `Failed`."""
    results = []
    for check in checks:
        try:
            results.append(Check(check.__name__, True, check(subject)))
        except Failed as failure:
            results.append(
                Check(failure.check or check.__name__, False, str(failure), failure.line)
            )
            if failure.fatal:
                break
    return results


def merged(results: Iterable[Check]) -> list[Check]:
    """One result per name: its first failure, or else its pass."""
    by_name: dict[str, Check] = {}
    for result in results:
        if result.name not in by_name or by_name[result.name].passed:
            by_name[result.name] = result
    return list(by_name.values())


class Child:
    """A child process in which a hang, a crash, an exit or a memory hog is a failed check.

    It guards against accidents. It is not a sandbox: the code runs with the caller's rights.
    """

    def __init__(
        self,
        time_limit: float = TIME_LIMIT,
        memory_limit: int = MEMORY_LIMIT,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.time_limit, self.memory_limit = time_limit, memory_limit
        self._worker = Worker(memory_limit=memory_limit, env=env)

    def call(self, function: Callable[[Item], Value], item: Item, doing: str) -> Value:
        """`function(item)`. `doing` starts the message of a failure, as in "On import"."""
        outcome = self._worker.call(function, item, time_limit=self.time_limit)
        failure = outcome.failure
        if failure is None:
            return cast("Value", outcome.value)
        if failure.kind == "timeout":
            check, remedy = "time_budget", "Look for a loop that never ends, or do less work."
        elif failure.kind == "memory":
            check, remedy = "memory_budget", "Work in blocks, and hold no rows-by-rows matrix."
        else:
            check, remedy = (
                "no_crash",
                "Return a value or raise an exception; do not exit or crash.",
            )
        raise Failed(f"{doing}: {failure}.", remedy, fatal=True, check=check)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._worker.close()


def child_pair(
    time_limit: float = TIME_LIMIT, memory_limit: int = MEMORY_LIMIT
) -> tuple[Child, Child]:
    """Two children that differ in hash seed and thread count. BLAS has one, as in `extract`."""
    other = {"PYTHONHASHSEED": "2", "OMP_NUM_THREADS": "2", "NUMBA_NUM_THREADS": "2"}
    return (
        Child(time_limit, memory_limit, {"PYTHONHASHSEED": "1"}),
        Child(time_limit, memory_limit, other),
    )
