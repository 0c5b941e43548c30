"""What to measure on a new table, so that it can be compared with the known ones."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metafeatures.advice.results.features import encode_row
from metafeatures.advice.tables import require_target
from metafeatures.catalogue import measure_entries
from metafeatures.dataset import Dataset
from metafeatures.dataset.rows import stratified_sample
from metafeatures.dataset.target import Target
from metafeatures.errors import InputError, listed
from metafeatures.extraction.plan import Measures, Plan, make_plan
from metafeatures.extraction.single import extract_planned
from metafeatures.metadataset import MetaDataset

SIZES = {"nr_inst": "rows", "nr_attr": "columns", "nr_class": "classes"}
MAX_INDICATORS = 400
FEWEST_SAMPLED = 3000
FEWEST_LEVELS = 16  # What the learners' one-hot encoding keeps of a column.


class Inputs(NamedTuple):
    """What the meta-model reads, how to compute it, and what was left out of it."""

    plan: Plan
    columns: dict[str, list[str]]
    """The outputs of each measure in the plan, and of each feature that a user brought."""
    notes: list[str]


class Described(NamedTuple):
    """A new dataset as the meta-model sees it. `data` is None if only its features are known."""

    values: "pd.Series[float]"
    data: Dataset | None
    notes: list[str]


def choose_inputs(meta: MetaDataset, measures: Measures | None) -> Inputs:
    """The part of a request for which `meta` has values, made by today's definitions."""
    if measures is None:
        stored = [name for name in meta.measures if name in measure_entries()]
        measures = [output for name in stored for output in meta.measures[name].outputs]
    request = make_plan(measures) if measures else Plan()
    wanted = {
        name: step
        for name, step in request.steps.items()
        if meta.task in (*step.measure.tasks, "mixed")
    }
    steps = {
        name: step
        for name, step in wanted.items()
        if name in meta.measures
        and meta.measures[name].version.partition("-")[0] in ("", str(step.measure.version))
    }
    columns: dict[str, list[str]] = {}
    for output in request.names:
        if (name := output.partition(".")[0]) in steps and output in meta.values:
            columns.setdefault(name, []).append(output)
    if not (columns or meta.features):
        raise InputError("The meta-dataset has no values for any of the measures asked for.")
    lacking = ", ".join(name for name in wanted if name not in steps)
    notes = [f"Not used, as the meta-dataset has no current values: {lacking}."] if lacking else []
    plan = Plan(steps, [output for outputs in columns.values() for output in outputs])
    return Inputs(plan, {**columns, **meta.features}, notes)


def describe_new(
    meta: MetaDataset,
    inputs: Inputs,
    data: Dataset | None,
    features: Any,
    most_cells: int | None = None,
) -> Described:
    """Measure a new table and read its features, as far as the known datasets have either."""
    parts, notes = [], list(inputs.notes)
    if features is not None and not meta.features:
        raise InputError("This advisor was made from tables alone, so give it the new table.")
    if meta.features:
        if features is None:
            raise InputError(f"This advisor needs the features {listed(meta.features)}.")
        parts.append(encode_row(features, meta.features))
    if inputs.plan.names:
        if data is None:
            raise InputError("This advisor measures tables, so give it the new table.")
        _check_task(meta, data)
        sample = sample_like(meta, data, most_cells)
        parts.append(_measure(inputs.plan, data, sample))
        notes = data.notes + notes + _sampling_notes(meta, data, sample)
    return Described(pd.concat(parts), data, notes)


def _measure(plan: Plan, data: Dataset, sample: Dataset) -> "pd.Series[float]":
    """The general measures see the whole table, so that the advice is for its real size."""
    values = extract_planned(plan, sample)
    listing = measure_entries()
    general = {
        name: step
        for name, step in plan.steps.items()
        if name in listing and listing[name].group == "general"
    }
    names = [name for name in plan.names if name.partition(".")[0] in general]
    if names and sample.n_rows < data.n_rows:
        values[names] = extract_planned(Plan(general, names), data)
    return values


def _sampling_notes(meta: MetaDataset, data: Dataset, sample: Dataset) -> list[str]:
    notes = []
    if sample.encoding != data.encoding:
        notes.append(f"Measured with at most {sample.encoding.max_levels} levels a column.")
    if sample.n_rows < data.n_rows:
        notes.append(
            f"The advice is for all {data.n_rows:,} rows; {sample.n_rows:,} were measured."
        )
        if "nr_inst" in meta.measures and data.n_rows > (most := meta.values["nr_inst"].max()):
            notes.append(f"The largest known table has {most:,.0f} rows.")
    return notes


def _check_task(meta: MetaDataset, data: Dataset) -> None:
    if meta.task in ("classification", "regression"):
        require_target(data)
        if data.task != meta.task:
            raise InputError(
                f"The table is for {data.task}, but this advice is for {meta.task}. "
                "Set the task if its target was misread."
            )


def sample_like(meta: MetaDataset, data: Dataset, most_cells: int | None = None) -> Dataset:
    """`data`, cut to the rows of the largest known table, and to about `MAX_INDICATORS` levels.

    With `most_cells`, a wide table is cut further, but not below `FEWEST_SAMPLED` rows.
    Many measures drift with the number of rows, and no known table says what that drift means.
    Linear measures cost the cube of the levels, of which learners see only the commonest.
    """
    most = int(meta.values["nr_inst"].max()) if "nr_inst" in meta.measures else data.n_rows
    if most_cells is not None:
        most = min(most, max(FEWEST_SAMPLED, most_cells // data.n_columns))
    if data.n_rows > most:
        data = data.take(stratified_sample(Target(data.task, data.target), most, data.rng()))
    if not data.is_categorical.any():
        return data
    cap = data.encoding.max_levels or data.n_rows
    counts = [min(len(levels), cap) for levels in data.table.levels]
    if sum(counts) <= MAX_INDICATORS:
        return data
    while cap > FEWEST_LEVELS and sum(min(count, cap) for count in counts) > MAX_INDICATORS:
        cap -= 1
    return data.take(np.arange(data.n_rows), replace(data.encoding, max_levels=cap))
