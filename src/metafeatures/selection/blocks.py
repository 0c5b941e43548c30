"""Turn raw columns into the scale-free blocks that the test works on."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from metafeatures.arrays import Matrix
from metafeatures.errors import InputError

SIGNIFICANT_BITS = 30  # About nine decimal digits.
ROUNDING = 1e-13  # A relative spread below this is no spread.
TAIL, FENCE = 0.01, 3  # The fences are three times the central 98% of the values beyond its ends.
FEWEST_MISSING = 5  # An indicator of fewer cells would fit single observations.


def as_matrix(values: ArrayLike, what: str, n_rows: int | None = None) -> Matrix:
    """Return `values` as floats with a row per observation, or say what is wrong with `what`."""
    try:
        if isinstance(values, pd.DataFrame | pd.Series):
            values = values.astype(np.float64)
        matrix = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be an array of numbers: {error}") from error
    if matrix.ndim not in (1, 2):
        raise InputError(f"{what} must have 1 or 2 dimensions, not {matrix.ndim}.")
    if n_rows is not None and len(matrix) != n_rows:
        raise InputError(f"{what} has {len(matrix)} rows, but the targets have {n_rows}.")
    return matrix[:, None] if matrix.ndim == 1 else matrix


def normal_scores(column: Matrix) -> Matrix:
    """Replace finite values by the normal quantiles of their ranks, and the others by 0."""
    defined = np.isfinite(column)
    ordered, position = np.unique(column[defined], return_inverse=True)
    scores = np.zeros(len(column))
    if len(ordered):
        # Rounding noise must make no ranks, so values this close to their neighbour tie with it.
        rises = np.diff(ordered, prepend=ordered[0]) > np.abs(ordered) * 2.0**-SIGNIFICANT_BITS
        level = _levels(ordered, rises)[position]
        counts = np.bincount(level)
        scores[defined] = ndtri((np.cumsum(counts) - counts / 2) / len(level))[level]
    return scores


def _levels(ordered: Matrix, rises: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Number the runs of tied values. Many tiny steps in a row are a real spread, not noise."""
    run = np.cumsum(rises)
    first = ordered[np.searchsorted(run, run)]
    spread = np.zeros(run[-1] + 1, dtype=bool)
    spread[run[ordered - first > np.abs(first) * 2.0**-SIGNIFICANT_BITS]] = True
    return np.cumsum(rises | spread[run])


def standard_scores(column: Matrix) -> Matrix:
    """Scale finite values to mean 0 and variance 1, and replace the others by 0.

    A wild value would hide all the rest, so it is first pulled in to a distant fence.
    """
    defined = np.isfinite(column)
    values, scores = column[defined], np.zeros(len(column))
    if not values.any():
        return scores
    ends = [math.ceil(TAIL * (len(values) - 1)), math.floor((1 - TAIL) * (len(values) - 1))]
    low, high = np.partition(values, ends)[ends]
    if low < high:
        values = values.clip(low - FENCE * (high - low), high + FENCE * (high - low))
    values = values / np.abs(values).max()
    if np.ptp(values) > ROUNDING:
        scores[defined] = (values - values.mean()) / values.std()
    return scores


def to_block(matrix: Matrix, scores: Callable[[Matrix], Matrix] = normal_scores) -> Matrix:
    """Return the centred scores of each column, then an indicator per pattern of missing cells."""
    missing = ~np.isfinite(matrix)
    n_missing = missing.sum(axis=0)
    incomplete = np.flatnonzero(np.minimum(n_missing, len(matrix) - n_missing) >= FEWEST_MISSING)
    patterns = {missing[:, index].tobytes(): index for index in incomplete}
    width = matrix.shape[1]
    block = np.empty((len(matrix), width + len(patterns)), order="F")
    for index in range(width):
        block[:, index] = scores(matrix[:, index])
    block[:, width:] = missing[:, list(patterns.values())]
    block -= block.mean(axis=0)
    return block
