"""Read the target, and tell class labels from a quantity."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Vector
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

FEW_LABELS = 20


class Target(NamedTuple):
    task: Task
    values: NDArray[Any]
    """Positions in `classes` (-1 for a gap), or floats (NaN for a gap); zeros if unsupervised."""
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


def read_target(y: Any, task: Task | None, n_rows: int) -> Target:
    """Type `y` for `task`, or for the task that its values suggest."""
    if task not in (None, *TASKS):
        raise unknown_name("task", task, TASKS)
    if y is None and task not in (None, "unsupervised"):
        raise InputError(f"The task is {task}, but there is no target.")
    if y is None or task == "unsupervised":
        return Target("unsupervised", np.zeros(n_rows))

    column = _as_column(y)
    if len(column) != n_rows:
        raise InputError(f"X has {n_rows:,} rows, but y has {len(column):,}.")
    if task == "regression" or column_type(column) == "numeric":
        numbers = to_numbers(column) + 0.0
        finite = np.isfinite(numbers)
        if task == "regression" or (task is None and _is_quantity(numbers[finite])):
            return Target("regression", numbers)
        if not finite.all():
            column = column.where(finite)
    codes, classes = to_codes(column)
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"The target has {len(classes):,} classes; the limit is {MAX_CLASSES:,}. "
            "If it is a quantity, give it as numbers and set the task to regression."
        )
    return Target("classification", codes, classes)


def _as_column(y: Any) -> "pd.Series[Any]":
    if isinstance(y, pd.Series):
        return y
    if np.isscalar(y):
        raise InputError(f"y must hold a value for each row, not the single value {y!r}.")
    if isinstance(y, np.ndarray) and y.ndim == 1:
        return pd.Series(y, name="y", copy=False)
    frame = as_frame(y)
    if frame.shape[1] != 1:
        raise InputError(f"y must be one column, but it has {frame.shape[1]}.")
    return frame.iloc[:, 0].rename("y")


def _is_quantity(numbers: Vector) -> bool:
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= 2:
        return False
    if (values != np.round(values)).any():
        return True
    if len(values) <= FEW_LABELS:
        return len(values) > max(5, len(numbers) // 2)
    # Many whole numbers are labels only if they number the classes off, and each one recurs.
    numbered = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return not (numbered and counts.min() > 1)
