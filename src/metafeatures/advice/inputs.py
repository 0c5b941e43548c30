"""What to measure on a new table, so that it can be compared with the known ones."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from metafeatures.catalogue import measure_entries
from metafeatures.dataset import Dataset
from metafeatures.dataset.rows import stratified_sample
from metafeatures.dataset.target import Target
from metafeatures.errors import InputError
from metafeatures.extraction.plan import Measures, Plan, make_plan
from metafeatures.metadataset import MetaDataset

SIZES = {"nr_inst": "rows", "nr_attr": "columns", "nr_class": "classes"}
MAX_INDICATORS = 400
FEWEST_LEVELS = 16  # What the learners' one-hot encoding keeps of a column.


class Inputs(NamedTuple):
    """How to compute what the meta-model reads, and what was left out of it."""

    plan: Plan
    notes: list[str]


def choose_inputs(meta: MetaDataset, measures: Measures | None) -> Inputs:
    """The part of a request for which `meta` has values, made by today's definitions."""
    if measures is None:
        measures = [name for name in meta.values.columns if name.split(".")[0] in measure_entries()]
    request = make_plan(measures)
    wanted = {name: step for name, step in request.steps.items() if meta.task in step.measure.tasks}
    steps = {
        name: step
        for name, step in wanted.items()
        if name in meta.measures
        and meta.measures[name].version.partition("-")[0] in ("", str(step.measure.version))
    }
    outputs = [
        name for name in request.names if name in meta.values and name.split(".")[0] in steps
    ]
    if not outputs:
        raise InputError("The meta-dataset has no values for any of the measures asked for.")
    lacking = ", ".join(name for name in wanted if name not in steps)
    notes = [f"Not used, as the meta-dataset has no current values: {lacking}."] if lacking else []
    return Inputs(Plan(steps, outputs), notes)


def sample_like(meta: MetaDataset, data: Dataset) -> Dataset:
    """`data`, cut to the rows of the largest known table, and to about `MAX_INDICATORS` levels.

    Many measures drift with the number of rows, and no known table says what that drift means.
    Linear measures cost the cube of the levels, of which learners see only the commonest.
    """
    most = int(meta.values["nr_inst"].max()) if "nr_inst" in meta.values else data.n_rows
    if data.n_rows > most:
        data = data.take(stratified_sample(Target(data.task, data.target), most, data.rng()))
    cap = data.encoding.max_levels or data.n_rows
    counts = [min(len(levels), cap) for levels in data.table.levels]
    if sum(counts) <= MAX_INDICATORS:
        return data
    while cap > FEWEST_LEVELS and sum(min(count, cap) for count in counts) > MAX_INDICATORS:
        cap -= 1
    return data.take(np.arange(data.n_rows), replace(data.encoding, max_levels=cap))
