"""Find the reference's tasks that are most like a table, by its curated meta-features."""

from functools import cache
from typing import Any

import pandas as pd

from metafeatures.advice.inputs import choose_inputs, sample_like
from metafeatures.automl.problem import Problem
from metafeatures.data import reference_folder
from metafeatures.dataset import Dataset, Task
from metafeatures.extraction.single import extract_planned
from metafeatures.metadataset import MetaDataset
from metafeatures.metadataset.similarity import Neighbourhood


def meta_features(problem: Problem) -> "pd.Series[Any]":
    """Those of a sample as large as the reference's tables, with the whole table's row count."""
    reference = _reference(problem.task)
    sample = sample_like(reference, Dataset(problem.X, problem.y, task=problem.task, n_jobs=1))
    values = extract_planned(choose_inputs(reference, "curated").plan, sample)
    values["nr_inst"] = len(problem.y)
    return values


def nearest_tasks(task: Task, rows: "pd.Series[int]", values: "pd.Series[Any]") -> list[str]:
    """Of the tasks that ``rows`` gives the sizes of, the nearest first; none if none is near."""
    known = _reference(task).values
    known = known.loc[
        known.index.intersection(rows.index), known.columns.intersection(values.index)
    ]
    placement = Neighbourhood(known.assign(nr_inst=rows)).place(values)
    return [] if placement.is_unlike_any else list(placement.nearest.index)


@cache
def _reference(task: Task) -> MetaDataset:
    return MetaDataset.load(reference_folder() / task)
