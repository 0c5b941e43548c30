"""Compute a row of meta-features for each source, reusing what a store already has."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metafeatures.batch.sources import Source
from metafeatures.catalogue import Contribution
from metafeatures.dataset import RULES_VERSION
from metafeatures.extraction.engine import Results, add_ranks, run_plan
from metafeatures.extraction.plan import Plan, Step
from metafeatures.extraction.single import as_series
from metafeatures.running import PinnedFunction, ResultStore, result_key, run_tasks

ACCOUNT = "(table)"
# A commit costs a good part of a small table, so those that finish this close together share one.
COMMIT_SECONDS = 0.2

Pieces = dict[str, Any]
"""What is stored for one dataset: the values and reasons of each measure, and the `ACCOUNT`."""


class Row(NamedTuple):
    """What became of one dataset: the Series that `extract` gives, or else the reason why not."""

    name: Hashable
    values: pd.Series[Any] | None
    error: str | None = None


class _Job(NamedTuple):
    position: int
    source: Source | None
    measures: list[str]


def compute_rows(
    sources: Iterable[Source],
    plan: Plan,
    store: ResultStore | None = None,
    workers: dict[str, Any] | None = None,
) -> Iterator[Row]:
    """A row per source, in order.

    `workers` are the options of `run_tasks`, under which a failure costs only its own row. With
    None, the work is done in this process and a failure raises.
    """
    step_keys = {name: _step_key(step) for name, step in plan.steps.items()} if store else {}
    step_keys[ACCOUNT] = ACCOUNT
    started: dict[int, tuple[Hashable, dict[str, str], Pieces]] = {}

    def jobs() -> Iterator[_Job]:
        for position, source in enumerate(sources):
            keys, known = _look_up(source, step_keys, store) if store else ({}, {})
            started[position] = source.name, keys, known
            names = [name for name in plan.steps if name not in known]
            yield _Job(position, source if names or ACCOUNT not in known else None, names)

    finished: dict[int, Row] = {}
    next_position = 0
    with _storing(store) as put:
        for position, pieces, error in _run(plan, jobs(), workers):
            name, keys, known = started.pop(position)
            if keys and pieces:
                put({keys[part]: piece for part, piece in pieces.items()})
            values = None if pieces is None else _assemble(plan, known | pieces)
            finished[position] = Row(name, values, error)
            while next_position in finished:
                yield finished.pop(next_position)
                next_position += 1


@contextmanager
def _storing(store: ResultStore | None) -> Iterator[Callable[[Pieces], None]]:
    """A function that stores results. A killed run loses at most `COMMIT_SECONDS` of them."""
    waiting: Pieces = {}
    due = 0.0

    def put(results: Pieces) -> None:
        nonlocal due
        waiting.update(results)
        if store and waiting and time.monotonic() >= due:
            store.put(waiting)
            waiting.clear()
            due = time.monotonic() + COMMIT_SECONDS

    try:
        yield put
    finally:
        due = 0.0
        put({})


def _run(
    plan: Plan, jobs: Iterator[_Job], workers: dict[str, Any] | None
) -> Iterator[tuple[int, Pieces | None, str | None]]:
    if workers is None:
        yield from ((job.position, _compute(plan.steps, job), None) for job in jobs)
        return
    compute = PinnedFunction.of(partial(_compute, plan.steps), "the measures")
    with closing(run_tasks(compute, jobs, **workers)) as outcomes:
        for outcome in outcomes:
            error = str(outcome.failure).removeprefix("InputError: ") if outcome.failure else None
            yield outcome.item.position, outcome.value, error


def _compute(steps: dict[str, Step], job: _Job) -> Pieces:
    if job.source is None:
        return {}
    data, table, notes = job.source.load()
    steps = {name: steps[name] for name in job.measures}
    results = run_plan(Plan(steps), data)
    pieces: Pieces = {ACCOUNT: (table, notes)}
    for name, step in steps.items():
        pieces[name] = [
            (output, _as_json(results.values[output]), results.reasons.get(output))
            for output in step.outputs
        ]
    return pieces


def _assemble(plan: Plan, pieces: Pieces) -> pd.Series[Any]:
    results = Results()
    for name in plan.steps:
        for output, value, reason in pieces[name]:
            results.values[output] = _from_json(value)
            if reason is not None:
                results.reasons[output] = reason
    add_ranks(plan, results)
    return as_series(plan, results, *pieces[ACCOUNT])


def _as_json(value: Any) -> Any:
    numbers = np.asarray(value).tolist()
    if not isinstance(value, pd.Series):
        return numbers
    return {"values": numbers, "labels": json.loads(json.dumps(value.index.tolist(), default=str))}


def _from_json(value: Any) -> Any:
    if isinstance(value, dict):
        labels = [tuple(label) if isinstance(label, list) else label for label in value["labels"]]
        return pd.Series(value["values"], pd.Index(labels), float)
    return np.array(value) if isinstance(value, list) else value


def _look_up(
    source: Source, step_keys: dict[str, str], store: ResultStore
) -> tuple[dict[str, str], Pieces]:
    with suppress(OSError):  # The reader words the error better, for this dataset's row alone.
        dataset_key = result_key(RULES_VERSION, source.digest())
        keys = {name: f"{dataset_key}:{key}" for name, key in step_keys.items()}
        found = store.get(keys.values())
        return keys, {name: found[key] for name, key in keys.items() if key in found}
    return {}, {}


def _step_key(step: Step) -> str:
    reductions = sorted(
        _identity(each.summary, each.arguments) for each in step.reductions.values()
    )
    return result_key(_identity(step.measure, step.arguments), reductions)


def _identity(contribution: Contribution, arguments: dict[str, Any]) -> tuple[str, int, str, str]:
    settings = repr(sorted((contribution.hyperparameters | arguments).items()))
    # Nobody raises the version of a function in a notebook, so its code stands in for that.
    code = "" if contribution.in_catalogue else contribution.digest()
    return contribution.name, contribution.version, settings, code
