"""Read the target as `Dataset` does, with classes and errors as scikit-learn expects them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d

from metafeatures.arrays import Mask
from metafeatures.dataset import Task
from metafeatures.dataset.target import read_target
from metafeatures.errors import InputError


def as_target(y: Any, task: Task, n_rows: int) -> tuple[Mask, NDArray[Any], NDArray[Any] | None]:
    """Which rows have a target; their numbers, or positions in the sorted classes; the classes."""
    if y is None:
        raise InputError("AutoML requires y to be passed, but the target y is None.")
    if not hasattr(y, "dtype") or np.ndim(y) != 1:
        y = column_or_1d(np.asarray(y, dtype=object), warn=True)
    target = read_target(y, task, n_rows)
    labelled = target.observed()
    if (count := labelled.sum()) < 2:
        raise InputError(f"At least 2 rows need a target; here n_samples = {count}.")
    if task == "regression":
        return labelled, target.values[labelled], None
    classes, positions = np.unique(target.classes.tolist(), return_inverse=True)
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise InputError("Unknown label type: the target is continuous. Use AutoMLRegressor.")
    if len(classes) < 2:
        raise InputError(f"The target has only one class, {classes.tolist()[0]!r}.")
    if classes.dtype.kind == "U":
        classes = classes.astype(object)
    return labelled, positions[target.values[labelled]], classes
