"""The classes of a target, with the types and errors that scikit-learn expects."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from metafeatures.dataset.target import Target
from metafeatures.errors import InputError


def as_problem_target(target: Target) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """Each row's number, or its position in the sorted classes; and those classes."""
    if (count := len(target.values)) < 2:
        raise InputError(f"At least 2 rows need a target; here n_samples = {count}.")
    if target.task == "regression":
        return target.values, None
    classes, positions = np.unique(target.classes.tolist(), return_inverse=True)
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise InputError("Unknown label type: the target is continuous. Use AutoMLRegressor.")
    if len(classes) < 2:
        raise InputError(f"The target has only one class, {classes.tolist()[0]!r}.")
    return positions[target.values], classes.astype(
        object
    ) if classes.dtype.kind == "U" else classes
