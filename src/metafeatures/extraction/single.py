"""The meta-features of one dataset."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.catalogue import Cost
from metafeatures.dataset import DEFAULT_MAX_ROWS, ColumnType, Dataset, Task
from metafeatures.errors import InputError
from metafeatures.extraction.engine import Results, run_plan
from metafeatures.extraction.plan import Hyperparameters, Measures, Plan, Summaries, make_plan


def extract(
    X: Any,
    y: Any = None,
    *,
    measures: Measures = "curated",
    summaries: Summaries = "curated",
    params: Hyperparameters | None = None,
    summary_params: Hyperparameters | None = None,
    max_cost: Cost | None = None,
    task: Task | None = None,
    types: Mapping[Any, ColumnType] | None = None,
    seed: int = 0,
    max_rows: int | None = DEFAULT_MAX_ROWS,
    n_jobs: int | None = None,
    timed: bool = False,
) -> "pd.Series[Any]":
    """Compute the meta-features of a table.

    Parameters
    ----------
    X, y
        The table and its target, if any; see `Dataset`. `y` may name a column of `X`. `X` may be
        a `Dataset`, which brings its own target and settings.
    measures
        One or more of: `curated`, `standard`, `all`, a group, a measure, an output such as
        `cor.mean`, or your own `@measure` function.
    summaries
        What reduces a vector: `curated`, `all`, names, or your own `@summary` functions. With
        None, vectors are returned whole, and those of columns as Series under the columns' names.
    params, summary_params
        Hyperparameters, by measure, group or summary: `{"landmarking": {"num_cv_folds": 5}}`.
    max_cost
        Leave out the measures whose declared cost is above `linear` or `model`.
    task, types, seed, max_rows, n_jobs
        See `Dataset`.
    timed
        Add `attrs["seconds"]`, the time in each measure. Shared work counts where it first runs.

    Returns
    -------
    Series
        Output name to value, with the same names for any table. `attrs["reasons"]` says why each
        NaN is one, `attrs["table"]` how the table was understood, and `attrs["notes"]` what was
        dropped, pooled or sampled.

    Examples
    --------
    >>> extract([[1, 10], [2, 30], [3, 20]], ["a", "a", "b"], measures=["nr_class", "max.mean"])
    nr_class     2.0
    max.mean    16.5
    dtype: float64
    """
    plan = make_plan(measures, summaries, params, summary_params, max_cost)
    data = as_dataset(X, y, task=task, types=types, seed=seed, max_rows=max_rows, n_jobs=n_jobs)
    return extract_planned(plan, data, timed=timed)


def output_names(
    measures: Measures = "curated",
    summaries: Summaries = "curated",
    *,
    summary_params: Hyperparameters | None = None,
    max_cost: Cost | None = None,
) -> list[str]:
    """The names that `extract` returns for this request, without computing anything.

    >>> output_names(["nr_inst", "cor"], ["min", "max"])
    ['nr_inst', 'cor.min', 'cor.max']
    """
    return make_plan(measures, summaries, None, summary_params, max_cost).names


def as_dataset(X: Any, y: Any = None, **settings: Any) -> Dataset:
    """`X` itself if it is a `Dataset`; otherwise a new one."""
    if not isinstance(X, Dataset):
        return Dataset(X, y, **settings)
    defaults = Dataset.__init__.__kwdefaults__ or {}
    given = [name for name, value in settings.items() if value != defaults.get(name)]
    if y is not None or given:
        raise InputError(f"X is a Dataset already: pass {(given or ['y'])[0]} to Dataset instead.")
    return X


def extract_planned(plan: Plan, data: Dataset, *, timed: bool = False) -> "pd.Series[Any]":
    """What `extract` returns, for a request that is already resolved."""
    results = run_plan(plan, data, progress=True)
    series = as_series(plan, results, describe(data), data.notes)
    if timed:
        series.attrs["seconds"] = {name: results.seconds[name] for name in plan.steps}
    return series


def describe(data: Dataset) -> dict[str, Any]:
    """How the table was understood, in values that JSON can hold."""
    order = data.column_numbers.argsort().tolist()
    kinds = [(str(data.names[j]), data.is_categorical[j]) for j in order]
    return {
        "rows": data.n_rows,
        "sample_rows": data.max_rows if data.is_sampled else data.n_rows,
        "task": data.task,
        "numeric": [name for name, is_categorical in kinds if not is_categorical],
        "categorical": [name for name, is_categorical in kinds if is_categorical],
    }


def as_series(
    plan: Plan, results: Results, table: dict[str, Any], notes: list[str]
) -> "pd.Series[Any]":
    """The outputs that were asked for, with their account in `attrs`."""
    values = (results.values[name] for name in plan.names)
    dtype = object if plan.has_whole_vectors else float
    series = pd.Series(np.fromiter(values, dtype), index=plan.names)
    series.attrs = {
        "table": table,
        "notes": notes + _sampling_notes(plan, table),
        "reasons": {name: results.reasons[name] for name in plan.names if name in results.reasons},
    }
    return series


def _sampling_notes(plan: Plan, table: dict[str, Any]) -> list[str]:
    if table["sample_rows"] == table["rows"]:
        return []
    names = [
        name
        for name, (measure, _, _) in plan.steps.items()
        if measure.cost != "linear" and table["task"] in measure.tasks
    ]
    sample = "a stratified sample of {sample_rows:,} of the {rows:,} rows".format(**table)
    return [f"Used {sample} for: {', '.join(names)}."] if names else []
