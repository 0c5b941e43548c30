"""Lay the numeric view out for split searches, once for all the trees of a dataset."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.kernels import kernel, subroutine
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import rounding_noise

ROW_BITS = 32
ROW_MASK = 2**ROW_BITS - 1
SMALLEST_STEP = np.float32(1e-7)
ROUNDING_NOISE = 1e-15
MAX_LOST_SHARE = 0.1


class SplitColumns(NamedTuple):
    """The 0/1 columns as a sparse matrix, and each other column as a sorted list of its rows."""

    values: Matrix
    """A row for each column."""
    slots: Integers
    """For each column, its row in `lists`; or for the i-th 0/1 column, `~i`."""
    rounded: Mask
    """Whether a column is read in single precision, as scikit-learn reads them all. That depends
    on its units, so it is only to give pymfe's numbers, and not if it would merge more than a
    tenth of the distinct values."""
    lists: Integers
    """Each entry is a value's rank, shifted left by `ROW_BITS`, plus its row."""
    mark_starts: Integers
    marks: Integers
    """Row after row, from `mark_starts`, the 0/1 columns where it holds the rarer value."""


@shared
def split_columns(data: Dataset, only: int | None = None) -> SplitColumns:
    """All the columns, or `only` one."""
    values = data.numeric.T if only is None else data.numeric.T[only : only + 1]
    ones = values == 1
    is_binary = (ones | (values == 0)).all(axis=1)
    others = np.flatnonzero(~is_binary)
    slots = np.where(is_binary, -is_binary.cumsum(), (~is_binary).cumsum() - 1)

    lists = (values[others] if len(others) < len(values) else values).argsort(axis=1)
    rounded = np.full(len(values), data.keep_order)
    tenths = lists[:, [data.n_rows // 10, -1 - data.n_rows // 10]]
    noise = rounding_noise(values[others[:, None], tenths].T) * (not data.keep_order)
    _add_ranks(values, others, lists, noise, rounded)

    ones = ones[is_binary]
    ones ^= 2 * ones.sum(axis=1, keepdims=True) > data.n_rows
    rows, marks = np.divmod(np.flatnonzero(ones.T), max(len(ones), 1))
    mark_starts = rows.searchsorted(np.arange(data.n_rows + 1))
    return SplitColumns(values, slots, rounded, lists, mark_starts, marks.astype(np.uint32))


@subroutine
def apart(low: float, high: float) -> bool:
    """Whether a split may fall between two values that are read in single precision."""
    return bool(np.float32(high) > np.float32(low) + SMALLEST_STEP)


@kernel
def _add_ranks(
    values: Matrix, columns: Integers, lists: Integers, noise: Vector, rounded: Mask
) -> None:
    for slot in range(len(columns)):
        column = columns[slot]
        rank = lost = 0
        low = values[column, lists[slot, 0]]
        for position in range(1, lists.shape[1]):
            high = values[column, lists[slot, position]]
            rank += high - low > noise[slot]
            lost += (high - low > ROUNDING_NOISE * abs(high)) & (not apart(low, high))
            lists[slot, position] += rank << ROW_BITS
            low = high
        rounded[column] &= lost <= MAX_LOST_SHARE * rank
