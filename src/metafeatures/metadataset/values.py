"""The values of a meta-dataset: every measure on every table."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.catalogue import Contribution
from metafeatures.dataset import DEFAULT_MAX_ROWS, RULES_VERSION, Dataset
from metafeatures.errors import InputError, MeasureError, Undefined
from metafeatures.extraction.engine import run_plan
from metafeatures.extraction.plan import Measures, Plan, Step, Summaries, make_plan
from metafeatures.metadataset.costs import MeteredMemo
from metafeatures.metadataset.metadataset import MeasureColumns, MetaDataset
from metafeatures.metadataset.tasks import BuildOptions, Request, TaskTable, compute_parts
from metafeatures.running import Failure, result_key


def add_values(
    meta: MetaDataset,
    tables: Sequence[TaskTable],
    *,
    measures: Measures = "all",
    summaries: Summaries = ("mean", "sd"),
    max_rows: int | None = DEFAULT_MAX_ROWS,
    options: BuildOptions | None = None,
) -> MetaDataset:
    """``meta`` with the values of those ``measures`` that apply to its task type.

    Only a measure that is new, or whose module or version changed, is computed. A change in shared
    code is not seen: set ``options.force``. If measures crash, the other results are stored and
    one ``MeasureError`` names them all.
    """
    options = options or BuildOptions()
    plan = make_plan(measures, summaries)
    if plan.has_whole_vectors:
        raise InputError("A meta-dataset holds single numbers, so choose at least one summary.")
    by_name = {table.name: table for table in tables}
    if absent := [name for name in meta.tasks.index if name not in by_name]:
        raise InputError(f"The table of the task {absent[0]!r} is not among those given.")
    by_name = {
        n: replace(by_name[n], task=by_name[n].in_track(meta.task)) for n in meta.tasks.index
    }
    types = {table.task for table in by_name.values()}
    steps = {name: step for name, step in plan.steps.items() if types & {*step.measure.tasks}}
    current = {} if options.force else {name: m.version for name, m in meta.measures.items()}
    versions = {name: _version(step, max_rows) for name, step in steps.items()}
    versions = {name: version for name, version in versions.items() if version != current.get(name)}
    results, failures = compute_parts(
        partial(_compute, max_rows, {name: steps[name] for name in versions}),
        list(by_name.values()),
        versions,
        options,
        "values",
    )
    if failures:
        first = {failure.part or failure.table: failure for failure in reversed(failures)}
        raise MeasureError("\n".join(["Some values are missing:", *map(str, first.values())]))

    columns, values = dict(meta.measures), dict(meta.values.items())
    for name, version in versions.items():
        seconds, *outputs = np.array([results[task][name] for task in meta.tasks.index]).T
        # The median leaves out the calls that imported or compiled something.
        columns[name] = MeasureColumns(steps[name].outputs, version, round(np.median(seconds), 6))
        values.update(zip(steps[name].outputs, outputs, strict=True))
    return replace(meta, values=pd.DataFrame(values, meta.tasks.index)).with_measures(columns)


def _version(step: Step, max_rows: int | None) -> str:
    used = [step.measure, *(reduction.summary for reduction in step.reductions.values())]
    digest = result_key(RULES_VERSION, max_rows, *map(Contribution.digest, used))
    return f"{step.measure.version}-{digest[:12]}"


def _compute(max_rows: int | None, steps: Mapping[str, Step], request: Request) -> dict[str, Any]:
    """For each measure, its CPU seconds and then its outputs."""
    table = request.table
    data = Dataset(table.X, table.y, task=table.task, max_rows=max_rows, n_jobs=1)
    data.memo = memo = MeteredMemo()
    with suppress(Undefined):  # nearly every measure needs these views, so none is charged
        _ = data.numeric, data.numeric_observed, data.categorical
    results: dict[str, Any] = {}
    for name in request.parts:
        memo.restart()
        try:
            values = run_plan(Plan({name: steps[name]}), data).values
        except MeasureError as error:
            results[name] = Failure.from_exception(error)
        else:
            results[name] = [memo.seconds(), *(values[output] for output in steps[name].outputs)]
    return results
