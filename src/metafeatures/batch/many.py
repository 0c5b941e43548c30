"""The meta-features of many datasets."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import nullcontext
from importlib.metadata import version
from typing import Any

import pandas as pd
from tqdm import tqdm

from metafeatures.batch.rows import Row, compute_rows
from metafeatures.batch.sources import Source, list_sources
from metafeatures.catalogue import Cost
from metafeatures.dataset import DEFAULT_MAX_ROWS, ColumnType, Task
from metafeatures.errors import InputError
from metafeatures.extraction.plan import Hyperparameters, Measures, Plan, Summaries, make_plan
from metafeatures.files import ReadOptions
from metafeatures.running import ResultStore

DEFAULT_TIME_LIMIT = 600.0


def extract_many(
    datasets: Any,
    *,
    target: str | int | None = None,
    measures: Measures = "curated",
    summaries: Summaries = "curated",
    params: Hyperparameters | None = None,
    summary_params: Hyperparameters | None = None,
    max_cost: Cost | None = None,
    task: Task | None = None,
    types: Mapping[Any, ColumnType] | None = None,
    seed: int = 0,
    max_rows: int | None = DEFAULT_MAX_ROWS,
    reading: ReadOptions | None = None,
    n_jobs: int = -1,
    client: Any = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    store: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Compute the meta-features of many datasets, in worker processes.

    Parameters
    ----------
    datasets
        A folder, or a list, a generator or a mapping from names, of any of: a file, a folder,
        `"openml:61"`, a table, a `Dataset`, or a pair of one of those and its target.
    target
        The name or position of the target column, for each dataset that comes without a target.
    measures, summaries, params, summary_params, max_cost, task, types, seed, max_rows
        As for `extract`.
    reading
        What to assume about the files, in place of guesses.
    n_jobs
        The number of worker processes; -1 is one for each core.
    client
        A Dask client or a scheduler's address, to run there instead.
    time_limit
        Seconds for each dataset.
    store
        A file that keeps results as they finish. A later run computes only what it lacks.
    progress
        Show a progress bar, in a terminal or a notebook.

    Returns
    -------
    DataFrame
        A row per dataset, in order. The last column, `error`, says why a dataset has no values.
        `attrs["datasets"]` holds each one's `attrs` from `extract`, and `attrs["made_by"]` the
        versions and settings.
    """
    plan = make_plan(measures, summaries, params, summary_params, max_cost)
    settings = {"task": task, "types": types, "seed": seed, "max_rows": max_rows}
    template = Source(None, None, target, settings, reading or ReadOptions())
    sources: Iterable[Source] = list_sources(datasets, template)
    if isinstance(datasets, Sized | os.PathLike):
        sources = list(sources)
    workers = {"n_jobs": n_jobs, "time_limit": time_limit, "client": client}
    rows = list(stream_rows(sources, plan, store, workers, progress=progress))

    blank = [math.nan] * len(plan.names)
    table = pd.DataFrame(
        [blank if row.values is None else row.values.tolist() for row in rows],
        index=pd.Index([row.name for row in rows], name="dataset", tupleize_cols=False),
        columns=plan.names,
    )
    table["error"] = pd.array([row.error for row in rows], object)
    table.attrs = {
        "made_by": made_by(plan, settings),
        "datasets": {row.name: row.values.attrs for row in rows if row.values is not None},
    }
    return table


def stream_rows(
    sources: Iterable[Source],
    plan: Plan,
    store: str | os.PathLike[str] | None,
    workers: dict[str, Any] | None,
    *,
    progress: bool,
) -> Iterator[Row]:
    """`compute_rows`, with the store opened and a progress bar."""
    if workers and workers["time_limit"] is not None and not workers["time_limit"] > 0:
        raise InputError(f"The time limit must be above 0 seconds, not {workers['time_limit']}.")
    total = len(sources) if isinstance(sources, Sized) else None
    with ResultStore(store) if store else nullcontext() as opened:
        rows = compute_rows(sources, plan, opened, workers)
        yield from tqdm(rows, "Extracting", total, unit="dataset", disable=not progress or None)


def made_by(plan: Plan, settings: Mapping[str, Any]) -> dict[str, Any]:
    """What an output needs to be made again. Only revised definitions are listed."""
    used = {name: (measure, given) for name, (measure, given, _) in plan.steps.items()}
    summaries = {
        name: (reduction.summary, reduction.arguments)
        for step in plan.steps.values()
        for name, reduction in step.reductions.items()
    }
    record = {"metafeatures": version("metafeatures"), **settings}
    for prefix, parts in (("", used), ("summary_", summaries)):
        record[f"{prefix}params"] = {name: given for name, (_, given) in parts.items() if given}
        record[f"{prefix}versions"] = {
            name: part.version for name, (part, _) in parts.items() if part.version > 1
        }
    return {key: value for key, value in record.items() if value != {}}
