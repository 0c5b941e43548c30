"""Find the target, match it to the rows, and type it."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from metafeatures.arrays import Integers, Mask
from metafeatures.dataset.columns import (
    Levels,
    as_frame,
    column_type,
    compact,
    to_codes,
    to_numbers,
)
from metafeatures.errors import InputError, unknown_name
from metafeatures.limits import MAX_CLASSES

Task: TypeAlias = Literal["classification", "regression", "unsupervised"]
TASKS: tuple[Task, ...] = get_args(Task)


class Target(NamedTuple):
    task: Task
    values: NDArray[Any]
    """Positions in `classes` (-1 if missing), or floats (NaN if missing); zeros if unsupervised."""
    classes: Levels = np.empty(0, object)

    def observed(self) -> Mask:
        return self.values >= 0 if self.task == "classification" else np.isfinite(self.values)

    def take(self, rows: Integers) -> "Target":
        if self.task != "classification":
            return self._replace(values=self.values[rows])
        codes, present = compact(self.values[rows], len(self.classes))
        return self._replace(values=codes, classes=self.classes[present])


def split_target(X: Any, name: str) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """The table without the column of this name, and that column."""
    frame = as_frame(X)
    matches = frame.columns.tolist().count(name)
    if matches == 0:
        raise unknown_name("target column", name, frame.columns)
    if matches > 1:
        raise InputError(f"{matches} columns are named {name!r}, so the target is ambiguous.")
    rest = frame.copy(deep=False)
    return rest, rest.pop(name)


def aligned(y: Any, index: "pd.Index[Any]", notes: list[str]) -> "pd.Series[Any]":
    """`y` as a column in the order of the rows: by label if it has theirs, or else by position."""
    column = as_column(y)
    if len(column) != len(index):
        raise InputError(f"X has {len(index):,} rows, but y has {len(column):,}.")
    labels = column.index
    if not isinstance(y, pd.Series | pd.DataFrame) or labels.equals(index):
        return column
    shared = labels.to_flat_index().isin(index.to_flat_index())
    if shared.all() and labels.is_unique:
        notes.append("Matched y to the rows by its index, which is in another order.")
        return column.iloc[labels.get_indexer(index)]
    positions = pd.RangeIndex(len(index))
    if shared.any() and not (labels.equals(positions) or index.equals(positions)):
        raise InputError(
            "The indexes of X and y differ, and their labels do not pair the rows. "
            "To match the rows by position, pass y.to_numpy()."
        )
    return column


def type_target(column: "pd.Series[Any] | None", task: Task | None, n_rows: int) -> Target:
    """The target for `task`. Without one, numbers are read as a quantity for the time being."""
    if task not in (None, *TASKS):
        raise unknown_name("task", task, TASKS)
    if column is None:
        if task not in (None, "unsupervised"):
            raise InputError(f"The task is {task}, but there is no target.")
        return Target("unsupervised", np.zeros(n_rows))
    if task == "regression" or column_type(column) == "numeric":
        numbers = to_numbers(column) + 0.0
        if task != "classification":
            return Target("regression", numbers)
        if not (finite := np.isfinite(numbers)).all():
            column = column.where(finite)
    return as_classes(column)


def as_classes(column: "pd.Series[Any]") -> Target:
    """The column as class labels."""
    codes, classes = to_codes(column)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"The target has {len(classes):,} classes; the limit is {MAX_CLASSES:,}. "
            "If it is a quantity, give it as numbers and set the task to regression."
        )
    return Target("classification", codes, classes)


def as_column(y: Any) -> "pd.Series[Any]":
    """`y` as a Series, which keeps any index that it has."""
    if isinstance(y, pd.Series):
        return y
    if np.isscalar(y):
        raise InputError(f"y must hold a value for each row, not the single value {y!r}.")
    if isinstance(y, np.ndarray | ExtensionArray) and y.ndim == 1:
        return pd.Series(y, name="y", copy=False)
    frame = as_frame(y)
    if frame.shape[1] != 1:
        raise InputError(f"y must be one column, but it has {frame.shape[1]}.")
    return frame.iloc[:, 0].rename("y")
