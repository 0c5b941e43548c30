"""The tables of a meta-dataset, and the resumable loop that works through them."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import pandas as pd
from tqdm import tqdm

from metafeatures.dataset import Task, as_frame
from metafeatures.errors import InputError
from metafeatures.running import Failure, ResultStore, result_key, run_tasks


@dataclass(frozen=True, eq=False)
class TaskTable:
    """A raw table and its target. Tables from one source should name the same ``family``."""

    name: str
    X: Any
    y: Any
    family: str | None = None
    audit: bool = False
    task: Task | None = None
    """Needed only in a meta-dataset whose tasks are of mixed types."""

    def in_track(self, track_task: Task | Literal["mixed"]) -> Task:
        """Its type of task, in a meta-dataset of that type."""
        if (task := self.task or track_task) == "mixed":
            raise InputError(f"Among tasks of mixed types, {self.name!r} must state its own.")
        return task

    @cached_property
    def digest(self) -> str:
        """A digest of the cells, their order, and the columns' names and types."""
        digest = hashlib.sha256()
        for frame in (as_frame(self.X), as_frame(self.y)):
            digest.update(repr([(name, str(kind)) for name, kind in frame.dtypes.items()]).encode())
            digest.update(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes())
        return digest.hexdigest()


@dataclass(frozen=True)
class BuildOptions:
    """How a build runs; none of it changes the results.

    Results go to the SQLite file ``store`` as they finish, and are taken from it on a later run
    unless ``force`` is set. ``time_limit`` is in seconds for each table. ``client`` is a Dask
    client or a scheduler's address, to run there.
    """

    store: str | os.PathLike[str] | None = None
    n_jobs: int = 1
    time_limit: float | None = None
    progress: bool = True
    force: bool = False
    client: Any = None

    @property
    def workers(self) -> dict[str, Any]:
        """The options that are for ``run_tasks``."""
        return {"n_jobs": self.n_jobs, "time_limit": self.time_limit, "client": self.client}


class Request(NamedTuple):
    """The parts, learners or measures, that are still to be computed for a table."""

    table: TaskTable
    parts: list[str]


class Missing(NamedTuple):
    """Why a table has no result for a part or, where ``part`` is empty, for any."""

    table: str
    part: str
    failure: Failure

    def __str__(self) -> str:
        return f"{self.table}: {self.failure}"


def compute_parts(
    function: Callable[[Request], Mapping[str, Any]],
    tables: Sequence[TaskTable],
    versions: Mapping[str, object],
    options: BuildOptions,
    label: str,
) -> tuple[dict[str, dict[str, Any]], list[Missing]]:
    """Each table's result for each part in ``versions``, by table name; and what failed.

    A result is stored under the table's content and the part's version, so only new or changed
    parts are computed. ``function`` may give a ``Failure`` for a part, which is not stored.
    """
    names = pd.Index([table.name for table in tables])
    if names.has_duplicates:
        raise InputError(f"Several tables are named {names[names.duplicated()][0]!r}.")

    def key(table: TaskTable, part: str) -> str:
        return result_key(label, table.digest, table.task, part, versions[part])

    results, failures, requests = {}, [], []
    with ResultStore(options.store) as store:
        for table in tables:
            parts = {key(table, part): part for part in versions}
            stored = {} if options.force else store.get(parts)
            results[table.name] = {parts[found]: result for found, result in stored.items()}
            if missing := [part for part in versions if part not in results[table.name]]:
                requests.append(Request(table, missing))
        for outcome in tqdm(
            run_tasks(function, requests, **options.workers),
            desc=label,
            total=len(tables),
            initial=len(tables) - len(requests),
            unit="task",
            disable=not (options.progress and requests),
        ):
            table, computed = outcome.item.table, {}
            for part, result in (outcome.value or {"": outcome.failure}).items():
                if isinstance(result, Failure):
                    failures.append(Missing(table.name, part, result))
                else:
                    computed[part] = result
            store.put({key(table, part): result for part, result in computed.items()})
            results[table.name].update(computed)
    return {name: found for name, found in results.items() if len(found) == len(versions)}, failures
