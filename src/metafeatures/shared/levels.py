"""The levels of the raw categorical columns: none pooled, and "missing" as a last one."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.kernels import kernel
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import ratio


class Levels(NamedTuple):
    """All the columns' levels end to end, so that a measure needs no loop over columns."""

    counts: Integers
    """The rows of each level."""
    column: Integers
    """The column of each level."""
    is_missing: Mask
    sizes: Integers
    """The number of levels in each column."""
    starts: Integers
    """Where each column's levels begin."""
    entropies: Vector
    """The entropy of each column, in bits."""
    codes: Integers
    """Each cell's level within its column, from 0, with a row for each column."""
    labels: tuple[NDArray[np.object_], ...]
    """The observed levels of each column."""

    def total(self, per_level: NDArray[Any]) -> Vector:
        """The sum over each column's levels."""
        return np.add.reduceat(per_level, self.starts, dtype=np.float64)

    def cell_mean(self, per_level: Vector) -> Vector:
        """The mean of a property of levels over each column's observed cells."""
        weights = self.counts * ~self.is_missing
        return ratio(self.total(weights * per_level), self.total(weights))

    def map_text(self, size: Callable[[str], int]) -> Vector:
        """`size` of each level's text; 0 for "missing"."""
        sizes = np.zeros(len(self.counts))
        sizes[~self.is_missing] = [size(str(label)) for labels in self.labels for label in labels]
        return sizes

    def joint_entropies(self, column: int, others: Integers) -> Vector:
        """The joint entropy of one column with each of `others`, in bits."""
        codes, n_rows = self.codes[column], self.codes.shape[1]
        sizes = np.bincount(codes)
        counts = np.arange(sizes.max() + 1)
        bits = counts / n_rows * np.log2(n_rows / np.maximum(counts, 1))
        tally, joint = np.zeros(self.sizes.max(), np.int64), np.zeros(len(others))
        _joint_entropies(self.codes, others, np.argsort(codes), sizes.cumsum(), bits, tally, joint)
        return joint


@shared
def column_levels(data: Dataset) -> Levels:
    """The levels of the raw categorical columns: none pooled, and "missing" as a last one."""
    if not data.is_categorical.any():
        raise Undefined("there is no categorical column")
    labels, raw = data.table.levels, data.table.codes.T
    n_observed = np.array(list(map(len, labels)), np.int32)
    codes = np.ascontiguousarray(np.where(raw < 0, n_observed[:, None], raw), np.int32)
    sizes = codes.max(axis=1).astype(np.intp) + 1
    counts = np.concatenate(list(map(np.bincount, codes)))
    starts, column = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
    is_missing = np.arange(len(column)) == (starts + n_observed)[column]
    entropies = np.add.reduceat(counts / data.n_rows * np.log2(data.n_rows / counts), starts)
    return Levels(counts, column, is_missing, sizes, starts, entropies, codes, labels)


@kernel
def _joint_entropies(
    codes: Integers,
    others: Integers,
    order: Integers,
    ends: Integers,
    bits: Vector,
    tally: Integers,
    joint: Vector,
) -> None:
    """Tally one level of the partner at a time, so that no table of levels by levels is held."""
    met = np.empty(len(tally) + 1, np.uint32)
    for j in range(len(others)):
        column, start = codes[others[j]], 0
        for end in ends:
            n_met = 0
            for i in range(start, end):
                level = np.uint32(column[order[i]])
                met[n_met] = level
                n_met += tally[level] == 0
                tally[level] += 1
            for i in range(n_met):
                joint[j] += bits[tally[met[i]]]
                tally[met[i]] = 0
            start = end
