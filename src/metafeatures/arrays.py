"""Names for the array types that the package passes around."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

T = TypeVar("T")


def read_only(value: T) -> T:
    """Lock an array, or the arrays in a tuple, so that no measure can disturb another."""
    if isinstance(value, np.ndarray):
        value.setflags(write=False)
    elif isinstance(value, tuple):
        for item in value:
            read_only(item)
    return value


def sorted_quantiles(ordered: Matrix, counts: Integers, shares: Vector) -> Matrix:
    """Linearly interpolated quantiles of sorted columns: a row per share.

    Only the first `counts[j]` cells of column j count. The arithmetic is NumPy's to the last
    bit, because a value that sits on a quantile must fall on the same side of it.
    """
    last = np.maximum(counts - 1, 0)
    positions = shares[:, None] * last
    below = positions.astype(np.intp)
    weight = positions - below
    columns = np.arange(ordered.shape[1])
    low, high = ordered[below, columns], ordered[np.minimum(below + 1, last), columns]
    return np.where(weight < 0.5, low + (high - low) * weight, high - (high - low) * (1 - weight))
