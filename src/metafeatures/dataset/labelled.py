"""Read a table together with its target: the one way in, for measures and for estimators."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers
from metafeatures.dataset.columns import ColumnType, Table, as_frame, type_columns
from metafeatures.dataset.leaks import find_leaks
from metafeatures.dataset.target import Target, Task, aligned, as_classes, split_target, type_target
from metafeatures.dataset.task import is_quantity
from metafeatures.dataset.views import select_columns
from metafeatures.errors import InputError


class Labelled(NamedTuple):
    """The rows that have a target, in the caller's order."""

    frame: pd.DataFrame
    """The caller's columns. One that gives the target away is emptied, so learners skip it."""
    table: Table
    """The typed columns, without those and without identifiers."""
    target: Target
    rows: Integers
    """Where the rows stood in the caller's table."""
    notes: list[str]

    @property
    def y(self) -> NDArray[Any]:
        """Each row's float, or its label: an array of objects, unless all are numbers or flags."""
        if self.target.task != "classification":
            return self.target.values
        return np.asarray(pd.Series(self.target.classes).infer_objects()).take(self.target.values)


def read_labelled(
    X: Any, y: Any = None, task: Task | None = None, types: Mapping[Any, ColumnType] | None = None
) -> Labelled:
    """Match `y` to the rows, drop those without a target, and settle the task and the predictors.

    The arguments are those of `Dataset`.

    >>> X = pd.DataFrame({"size": [1.5, 2.5, 3.5]}, index=["a", "b", "c"])
    >>> read_labelled(X, pd.Series({"c": "large", "b": None, "a": "small"})).y.tolist()
    ['small', 'large']
    """
    frame, y = split_target(X, y) if isinstance(y, str) else (as_frame(X), y)
    if frame.size == 0:
        raise InputError("The table is empty: {} rows and {} columns.".format(*frame.shape))
    notes: list[str] = []
    column = None if y is None or task == "unsupervised" else aligned(y, frame.index, notes)
    target = type_target(column, task, len(frame))
    rows = np.flatnonzero(target.observed())
    if len(rows) == 0:
        raise InputError("The target is missing in every row.")
    if len(rows) < len(frame):
        notes.append(f"Dropped {len(frame) - len(rows):,} of {len(frame):,} rows: no target.")
        frame, target = frame.iloc[rows], target.take(rows)

    table, identifiers = type_columns(frame, types or {})
    notes += table.notes
    notes += [f"Left out {name!r}: an identifier, as no value recurs." for name in identifiers]
    leaks = find_leaks(table, target, getattr(y, "name", None), types or {})
    left_out = [leak.position for leak in leaks if leak.is_certain]
    if len(table.names) > max(1, len(left_out)):  # A lone column is there to be described.
        for position, reason, is_certain in leaks:
            name = table.names[position]
            doubt = f"Kept {name!r}, though {reason}. Drop it if it is no true predictor."
            notes.append(f"Left out {name!r}: {reason}." if is_certain else doubt)
        if left_out:
            frame = _emptied(frame, [table.names[position] for position in left_out])
            table = select_columns(table, np.delete(np.arange(len(table.names)), left_out))
    is_open = task is None and target.task == "regression"
    if column is not None and is_open and not is_quantity(target.values, table):
        target = as_classes(column.iloc[rows])
    return Labelled(frame, table, target, rows, notes)


def _emptied(frame: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for position in np.flatnonzero(frame.columns.isin(names)).tolist():
        frame.isetitem(position, np.full(len(frame), np.nan))
    return frame
